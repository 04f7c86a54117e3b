"""What an xlsx file says of its sheets that fastexcel does not: size, merges and bare formulas."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree import ElementTree

from oddsfit.core.errors import InputError
from oddsfit.tables.reading import limits

_CELL = rb"([A-Z]{1,3})([0-9]{1,9})"
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z0-9]+:%s"' % _CELL)
_MERGE = re.compile(rb'mergeCell ref="%s:%s"' % (_CELL, _CELL))
# The end of a formula that no value follows, and the cell that has one. Empty text is a result.
_NO_RESULT = rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>|<v></v>)?</c>"
_UNSAVED = re.compile(
    rb'<c r="%s"(?![^<>]*t="str")[^<>]*>(?:<f[^<>]*>[^<]*)?%s' % (_CELL, _NO_RESULT)
)
# Bytes that are searched at a time, and that the next search repeats: more than a cell takes.
_BLOCK, _OVERLAP = 2**24, 2**16


class Merge(NamedTuple):
    """The first and last row and column of some merged cells, counted from 0."""

    top: int
    bottom: int
    left: int
    right: int


@dataclass(frozen=True)
class Markup:
    """A sheet's merged cells; and by column, the rows of formulas with no saved result."""

    merges: set[Merge] = field(default_factory=set)
    unsaved: dict[int, set[int]] = field(default_factory=dict)


def read_markup(data: bytes, sheet: str) -> Markup:
    """Search the sheet's XML, which takes a fraction of the time that parsing it again would."""
    found, block = Markup(), b""
    if not data.startswith(b"PK"):
        return found
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (part := _part(archive, sheet)) is None:
            return found
        with archive.open(part) as stream:
            while more := stream.read(_BLOCK):
                block = block[-_OVERLAP:] + more
                for left, top, right, bottom in _MERGE.findall(block):
                    found.merges.add(Merge(int(top) - 1, int(bottom) - 1, _at(left), _at(right)))
                for column, row in _UNSAVED.findall(block) if b"</f>" in block else ():
                    found.unsaved.setdefault(_at(column), set()).add(int(row) - 1)
    return found


def check_size(data: bytes, name: str) -> None:
    """Refuse a workbook that is past a limit, before it is unpacked."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked(name, sum(part.file_size for part in archive.infolist()), len(data))
        for part in archive.namelist():
            if not part.startswith("xl/worksheets/"):
                continue
            with archive.open(part) as stream:
                corner = _DIMENSION.search(stream.read(4096))
            if corner and (_at(corner[1]) + 1) * int(corner[2]) > limits.MAX_SHEET_CELLS:
                raise InputError(
                    f"{name} has a sheet that reaches cell {(corner[1] + corner[2]).decode()}, "
                    f"past the limit of {limits.MAX_SHEET_CELLS:,} cells. "
                    "Delete the stray cells there, or save the table as CSV."
                )


def _part(archive: zipfile.ZipFile, sheet: str) -> str | None:
    """The sheet's file in the archive. Other kinds of workbook have none."""
    try:
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{part}"))
            for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
    except (KeyError, ElementTree.ParseError):
        return None
    entries = (each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    ids = {value for each in entries for key, value in each.items() if key.endswith("}id")}
    targets = (link.get("Target", "") for link in links if link.get("Id") in ids)
    parts = (target[1:] if target.startswith("/") else f"xl/{target}" for target in targets)
    return next((part for part in parts if part in archive.namelist()), None)


def _at(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))) - 1
