"""From text to levels: spellings that differ only in spaces or letter case become one."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice

import polars as pl

from oddsfit.tables.labels import SPACES, fold, stand_ins
from oddsfit.tables.reading.dates import is_date, is_month
from oddsfit.tables.reading.limits import MAX_CELL
from oddsfit.tables.reading.measures import has_unit, unread_values
from oddsfit.tables.reading.numbers import is_number
from oddsfit.tables.table import Table

# Fixed-width exports pad with zero bytes.
_TRIMMED = SPACES + "\0"
# Rows in which nearly every level has shown, and levels that are quicker to check one by one.
_EARLY, _FEW = 20_000, 200
# More levels than this are names or free text, where near matches mean nothing.
_COMPARED = 1_000


@dataclass(frozen=True)
class Levels:
    """A column of labels, and each spelling that was merged into another."""

    column: pl.Series
    merged: list[tuple[str, str]]


def tidy(cells: pl.Series) -> pl.Series:
    """The cells trimmed, with each accent and its letter as one character."""
    cells = cells.str.strip_chars(_TRIMMED)
    if cells.str.len_bytes().sum() == cells.str.len_chars().sum():
        return cells
    return cells.str.normalize("NFC")


def to_levels(cells: pl.Series, missing: Collection[str]) -> Levels:
    """An Enum of the labels that occur: in the order that an Enum declares, or else sorted.

    A level is shown in its commonest spelling, and ties go to the first in sorted order, so the
    order of the rows does not matter.

    >>> to_levels(pl.Series(["yes", "No ", "no", "NO", "no", "?"]), {"?"}).column.to_list()
    ['yes', 'no', 'no', 'no', 'no', None]
    """
    declared = cells.dtype == pl.Enum
    seen = cells.drop_nulls().unique()
    raw = (seen.sort() if declared else seen).cast(pl.String)
    spellings = tidy(raw)
    keys = fold(spellings)
    table = pl.DataFrame({"raw": raw, "spelling": spellings, "key": keys, "level": spellings})
    table = table.filter(~keys.is_in(list(missing)))
    merged = []
    if table["key"].n_unique() < table.height:
        table = table.with_columns(level=_commonest(table, cells))
        merged = table.filter(pl.col("spelling") != pl.col("level"))["spelling", "level"].rows()
    if not declared:
        table = table.sort("key")
    # Casting numbers the rows by their spelling. What was dropped as missing becomes null.
    column = cells.cast(pl.Enum(table["raw"]), strict=False)
    if not table["raw"].equals(table["level"]):
        levels = table["level"].cast(pl.Enum(table["level"].unique(maintain_order=True)))
        column = levels.gather(column.to_physical())
    return Levels(column.alias(cells.name), sorted(set(merged)))


def with_plain_answers(table: Table) -> Table:
    """The table with one level for yes and one for no in each column, however they were spelled.

    That depends on all of a column's levels, so it is not for a partition or for rows to score.
    """
    columns, notes = [], []
    for name, dtype in table.frame.schema.items():
        if not isinstance(dtype, pl.Enum) or not 2 <= len(dtype.categories) <= _FEW:
            continue
        levels = {fold(level): level for level in dtype.categories.to_list()}
        alike = stand_ins(levels)
        odd = {levels[key]: levels[alike[key]] for key in levels if alike.get(key, key) != key}
        if odd and name not in table.conventions.text:
            kept = pl.Enum(level for level in levels.values() if level not in odd)
            plain = dtype.categories.replace(odd).cast(kept)
            columns.append(plain.gather(table.frame[name].to_physical()).alias(name))
            pairs = (f'"{word}" as "{level}"' for word, level in odd.items())
            notes.append(f'"{name}": read {", ".join(pairs)}.')
    if not columns:
        return table
    return replace(table, frame=table.frame.with_columns(columns), notes=(*table.notes, *notes))


def clean_levels(cells: pl.Series, missing: Collection[str]) -> pl.Series | None:
    """The usual column, of a few tidy words that all show early, in one pass. Otherwise None."""
    labels = [label for label in cells.head(_EARLY).unique().head(_COMPARED) if label is not None]
    if not 0 < len(labels) <= _FEW or lookalikes(labels) or unread_values(labels):
        return None
    if not all(_is_tidy_word(label) and fold(label) not in missing for label in labels):
        return None
    levels = pl.Enum(sorted(labels, key=fold))
    if len(cells) > _EARLY:  # A query shares the rows out among the cores.
        column = cells.to_frame().lazy().cast(levels, strict=False).collect().to_series()
    else:
        column = cells.cast(levels, strict=False)
    return column if column.null_count() == cells.null_count() else None


def _is_tidy_word(label: str) -> bool:
    if len(label) > MAX_CELL or label != unicodedata.normalize("NFC", label.strip(_TRIMMED)):
        return False
    if not re.search(r"\d", label):
        return True
    return label.isascii() and not any(
        test(label) for test in (is_number, is_date, is_month, has_unit)
    )


def lookalikes(levels: Iterable[str]) -> tuple[str, str] | None:
    """Two levels that differ only in inner spaces, a final stop or the width of their letters."""
    seen: dict[str, str] = {}
    for level in islice(levels, _COMPARED):
        key = re.sub(r"\s+|[.,;!。]+$", "", unicodedata.normalize("NFKC", level)).casefold()
        if key in seen:
            return seen[key], level
        seen[key] = level
    return None


def _commonest(table: pl.DataFrame, cells: pl.Series) -> pl.Series:
    counts = cells.cast(pl.String).alias("raw").value_counts(name="rows")
    counted = table.join(counts, on="raw", maintain_order="left")
    counted = counted.with_columns(pl.col("rows").sum().over("spelling"))
    ranked = counted.sort("rows", "spelling", descending=[True, False])
    best = ranked.unique("key", keep="first")
    return table["key"].replace_strict(best["key"], best["spelling"])
