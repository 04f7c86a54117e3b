"""Tables as plain text."""

from collections.abc import Iterable, Sequence

from oddsfit.core.words import printable

MAX_ROWS = 200  # A longer table is for a program to read.


class Text(str):
    """Text that a prompt or a notebook shows as it would print, without quotes or escapes."""

    def __repr__(self) -> str:
        return str(self)


def paragraphs(parts: Iterable[Iterable[str]]) -> Text:
    """Blocks of lines, with an empty line between them."""
    return Text("\n\n".join("\n".join(map(printable, lines)) for lines in parts))


def beyond_reading(ratio: float) -> str | None:
    """The bound that stands for an odds ratio too extreme for its digits to mean anything."""
    if 1e-4 <= ratio <= 1e4:
        return None
    return ">10,000" if ratio > 1 else "<0.0001"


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
