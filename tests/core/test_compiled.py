import re

from oddsfit.core import compiled

COMPILES = re.compile(r"^@(kernel|allocating_kernel|subroutine|compiled_methods|intrinsic)", re.M)


def test_compiled_code_that_other_kernels_import_names_the_cache():
    package = compiled._PACKAGE
    kernels = {path for path in package.rglob("*.py") if COMPILES.search(path.read_text("utf-8"))}
    imported = {
        package.joinpath(*module.split(".")).with_suffix(".py")
        for path in kernels
        for module in re.findall(r"^from oddsfit\.(\S+) import", path.read_text("utf-8"), re.M)
    }
    shared = {path for pattern in compiled._SHARED_SOURCES for path in package.glob(pattern)}
    assert package / "matrices/kernels/sweep.py" in imported & kernels
    assert imported & kernels <= shared
