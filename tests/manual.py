"""Runs a page of the manual as its reader would: each block in order, in one folder."""

import contextlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])

_BLOCK_OR_HEADING = re.compile(r"(?ms)^( *)```(\w*)\n(.*?)^ *```$|^#+ ")
# These install, test or time the project, or need a cluster, so a test cannot run them.
_NOT_RUN = re.compile(
    r"(git|cd|make|pip|uv|pytest|source|\.|dask|python3? -m) |\.ci/|.* --scheduler "
)


def run_page(page):
    """Run its Python and shell blocks in the current folder, and return the Python names.

    A text block that follows one under the same heading must be lines that it printed.
    """
    shutil.copytree(ROOT / "examples", "examples", dirs_exist_ok=True)
    text, names, printed = page.read_text(encoding="utf-8"), {"__name__": "__main__"}, None
    for found in _BLOCK_OR_HEADING.finditer(text):
        indent, language, code = found.groups()
        code = code and re.sub(f"(?m)^{indent}", "", code)
        if language == "python":
            above = "\n" * text.count("\n", 0, found.start(3))  # A traceback names the page's line.
            printed = _python(compile(above + code, page, "exec"), names)
        elif language == "sh":
            printed = _shell(code)
        elif language == "text" and printed:
            assert not (missing := _lines(code) - _lines(printed) - {"..."}), (missing, printed)
            printed = None
        else:
            assert language in (None, "text", "json", "sql"), f"Name this block's language: {code}"
            printed = None
    return names


def _python(code, names):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    return printed.getvalue()


def _shell(code):
    lines = [line for line in code.replace("\\\n", "").splitlines() if not _NOT_RUN.match(line)]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", "\n".join(lines)],
        env=os.environ | {"PATH": path, "MPLBACKEND": "agg"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, f"{code}\n{done.stdout}"
    return done.stdout


def _lines(text):
    return {" ".join(line.split()) for line in text.splitlines()} - {""}
