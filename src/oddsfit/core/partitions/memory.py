"""How much memory there is."""

import os
import re
from pathlib import Path

from oddsfit.core.errors import InputError

_UNITS = {"k": 1, "m": 2, "g": 3, "t": 4}
# What Linux lets a container use, under each version of control groups.
_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_UNKNOWN = 8 * 10**9


def parse_size(size: str | float) -> int:
    """A number of bytes, from a number or from text.

    >>> parse_size("1.5 GB"), parse_size("512MiB")
    (1500000000, 536870912)
    """
    found = re.fullmatch(r"(\d+\.?\d*) ?(?:([kmgt])(i?))?b?", str(size).strip().lower())
    if found is None:
        raise InputError(f'--memory is "{size}". Give a size such as 1GB or 800MB.')
    return int(float(found[1]) * (1024 if found[3] else 1000) ** _UNITS.get(found[2], 0))


def available() -> int:
    """The bytes that this process could take without pushing others out."""
    if free := re.search(r"MemAvailable: *(\d+)", _read("/proc/meminfo")):
        limits = (int(text) for text in map(_read, _LIMITS) if text.strip().isdigit())
        return min([1024 * int(free[1]), *limits])
    if hasattr(os, "sysconf"):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    return _UNKNOWN


def _read(path: str) -> str:
    try:
        return Path(path).read_text()
    except OSError:
        return ""
