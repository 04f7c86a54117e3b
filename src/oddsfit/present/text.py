"""Tables as plain text."""

from collections.abc import Sequence

from oddsfit.core.words import printable

MAX_ROWS = 200  # A longer table is for a program to read.


def aligned(rows: Sequence[Sequence[str]], labels: int) -> list[str]:
    """Columns of equal width: the first `labels` to the left, the others to the right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, cells)) for cells in zip(*rows, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - _width(cell))
        return cell + padding if place < labels else padding + cell

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in rows]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
