"""Paths as users type them, and writing that explains a failure and leaves what was there."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from oddsfit.core.errors import InputError


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary path, with the suffix of `path`, that replaces `path` if the block succeeds.

    An existing file keeps its permissions, and a symbolic link keeps pointing at it. A device or
    a pipe, such as /dev/stdout, cannot be replaced and is written directly.
    """
    with _explained(path):
        target = writable(path)
        if target.exists() and not target.is_file():
            yield target
            return
        suffix, target = target.suffix, target.resolve()
        temporary = target.with_name(f".oddsfit-{secrets.token_hex(8)}{suffix}")
        temporary.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def writable(path: str | os.PathLike[str]) -> Path:
    """The path, unless it is plain already that no file can be written there."""
    target = expanded(path)
    with _explained(path):
        if target.is_dir():
            raise InputError(f"{path} is a folder. Name a file to write.")
        if not target.exists() and not target.resolve().parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
    return target


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def expanded(path: str | os.PathLike[str]) -> Path:
    """With a leading ~ as the home folder. pathlib's own method raises on a file "~name.csv"."""
    return Path(os.path.expanduser(os.fsdecode(path)))  # noqa: PTH111


@contextmanager
def standard_output() -> Iterator[None]:
    """Flush what the block prints, and explain a failure such as a full disk."""
    try:
        sys.stdout.flush()
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try the rest again as it exits.
        raise InputError(f"Cannot write to standard output: {error.strerror}.") from None
