"""Deciding whether a column holds numbers, dates or labels, and making it so."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from oddsfit.core.errors import AmbiguousError, InputError
from oddsfit.tables.days import MICROSECONDS_A_DAY
from oddsfit.tables.labels import AS_DIGITS, NO, YES, answers, fold
from oddsfit.tables.reading import dates, limits, measures, numbers
from oddsfit.tables.reading.doubts import Clues
from oddsfit.tables.reading.frames import as_labels
from oddsfit.tables.reading.levels import clean_levels, lookalikes, to_levels
from oddsfit.tables.reading.missing import MISSING, MISSING_VALUE, SPREADSHEET_ERRORS
from oddsfit.tables.reading.options import MONTHS, Kind, ReadOptions, date_marks, number_marks
from oddsfit.tables.reading.spellings import Spellings, argument, in_quotes

# Typing errors are few. More odd spellings than both of these make a column of codes.
MOST_TYPOS, _TYPO_SHARE = 5, 0.1
# So many different values are measurements, even where most rows say "unknown".
MANY_VALUES = 20
# "3+", "<5", "10-19", "5 or more": beside a few plain numbers, these are the levels of a scale.
BAND = r"^(?:[<>≤≥]=? ?[0-9.]+|[0-9.]+ ?(?:\+|(?:-|to) ?[0-9.]+|(?:or )?(?:more|less)))$"
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


@dataclass
class Typist:
    """Types the columns of one input, and keeps what that showed.

    Attributes:
        where: From a position to the row as the user sees it.
        notes: What was done that the user might not expect. A model saves them, so they quote
            no cell but a level.
        decimals: The decimal marks that columns of text were read with.
        date_orders: The orders that dates such as 01/02/2024 were read in.
        units: By column, the sign or unit of its numbers, or `MONTHS`.
    """

    options: ReadOptions
    clues: Clues
    where: Callable[[int], str]
    notes: list[str] = field(default_factory=list)
    decimals: set[str] = field(default_factory=set)
    date_orders: set[str] = field(default_factory=set)
    units: dict[str, str] = field(default_factory=dict)

    def typed(self, column: pl.Series, kind: Kind | None) -> pl.Series:
        """The column as `kind`, or as the kind that its cells show."""
        dtype = column.dtype
        if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
            raise InputError(
                f'"{column.name}" holds {dtype.base_type()} values, not numbers, dates or labels. '
                "Leave it out, or convert it first."
            )
        if dtype == pl.String and kind in (None, "text"):
            levels = clean_levels(column, MISSING_VALUE | self._also_missing())
            if levels is not None:
                return levels
        if dtype == pl.Duration:
            self._note(column, "durations were read as days")
            column = column.dt.total_microseconds() / MICROSECONDS_A_DAY
        elif dtype == pl.Boolean and kind == "number":
            column = column.cast(pl.Int64)
        if column.dtype.is_numeric() and kind != "text":
            column = self._checked(column)
            if kind != "date":
                return column
        elif dtype in (pl.Date, pl.Datetime) and kind in (None, "date"):
            return self._unmarked(_naive(column))
        elif dtype in (pl.Enum, pl.Categorical, pl.Boolean) and kind is None:
            kind = "text"
        if kind == "text":
            return self._labels(column if dtype == pl.Enum else as_labels(column))
        column = as_labels(column)
        values = self._values(column, kind)
        return self._labels(column) if values is None else values

    def _values(self, column: pl.Series, kind: Kind | None) -> pl.Series | None:
        """Text as numbers or dates; None if it is labels."""
        text = Spellings(column, MISSING_VALUE | self._also_missing(), self.where)
        if text.cells.is_empty():
            return column.clear(len(column)).cast(pl.Date if kind == "date" else pl.Float64)
        if (text.cells.str.len_bytes() > limits.MAX_CELL).any():
            self._check_length(column)
        if kind == "number" and (words := fold(text.cells)).is_in(["true", "false"]).all():
            return text.spread((words == "true").cast(pl.Int64))
        if kind == "number" and column.name in self.clues.earlier.binary:
            digits = fold(text.cells).replace_strict(AS_DIGITS, default=None)
            text.cells = digits.fill_null(text.cells)
        elif kind is None and are_answers(text.cells):
            return None
        written = text.cells
        if kind != "date":
            text.cells, unit = measures.without_unit(written)
            fits = numbers.fits(text.cells)
            is_number = fits["."] | fits[","]
            # "1 year", "2 years", "never" is a scale.
            scale = unit and not is_number.all() and written.n_unique() <= MANY_VALUES
            if kind or (not scale and self._mostly(text, is_number, "numbers")):
                if not kind and self._are_codes(text):
                    return None
                values = self._checked(self._numbers(text, fits, expected=bool(kind)))
                if unit:
                    self.units[column.name] = unit
                    self._note(column, f"read as numbers, in the unit {unit}")
                return values
        text.cells = written
        if not (is_date := dates.fits(written)).all():
            text.cells = dates.from_months(written, expected=bool(kind))
            is_date = dates.fits(text.cells)
        if kind or self._mostly(text, is_date, "dates"):
            if not text.cells.equals(written):
                self.units[column.name] = MONTHS
                self._note(column, "each month was read as its first day")
            return self._unmarked(self._dates(text, expected=bool(kind)))
        return None

    def _mostly(self, text: Spellings, good: pl.Series, what: str) -> bool:
        """Whether these are values with at most some bad cells, rather than labels."""
        if good.all() or not good.any():
            return good.all()
        odd = text.cells.filter(~good).unique()
        values = text.cells.filter(good).n_unique()
        if values <= MANY_VALUES and odd.str.contains(BAND).all():
            return False
        majority = text.rows(good) >= text.rows(~good)
        if len(odd) <= max(MOST_TYPOS, _TYPO_SHARE * values):
            return majority or values > MANY_VALUES
        if majority:
            others = f"{text.rows(~good):,} cells are not {what}"
            self._note(text.column, f"read as labels, because {others}")
        return False

    def _are_codes(self, text: Spellings) -> bool:
        if len(text.cells) > 1 and text.cells.str.contains("^[0-9]+-$").all():
            return True  # Ages "50-", "55-" are bands, not debts.
        codes = text.cells.str.contains(numbers.CODE)
        if not codes.any() or text.cells.str.contains("[.,]").any():
            return False
        self._note(text.column, "read as labels, to keep codes with leading zeros or many digits")
        return True

    def _numbers(self, text: Spellings, fits: dict[str, pl.Series], *, expected: bool) -> pl.Series:
        if (bad := ~(fits["."] | fits[","])).any():
            raise text.error(bad, f"not a number. {_remedy(text, expected)}")
        decimal = self._decimal(text, fits)
        values = numbers.values(text.cells, decimal)
        if text.cells.str.contains(r"[^0-9.,'() eE+-]").any():
            self._check_units(text, values)
        return text.spread(values)

    def _decimal(self, text: Spellings, fits: dict[str, pl.Series]) -> str:
        """The column's decimal mark: as told, as its own cells show, or as its file does."""
        cells, decimal = text.cells, self.options.decimal
        if not cells.str.contains("[.,]").any():
            return "."
        possible = [mark for mark in numbers.MARKS if fits[mark].all()]
        if decimal and decimal not in possible:
            raise text.error(~fits[decimal], f'not a number with --decimal "{decimal}". Fix it.')
        if not possible:
            rare, usual = sorted(numbers.MARKS, key=lambda mark: text.rows(fits[mark]))
            raise text.error(
                ~fits[usual],
                f"but {text.cite(~fits[rare])}. Write the column with one decimal mark.",
            )
        if decimal is None and len(possible) == 1:
            decimal = possible[0]
        if decimal is None:
            used = [mark for mark in numbers.MARKS if cells.str.contains(mark, literal=True).any()]
            decimal = self.clues.decimal(used[0]) if len(used) == 1 else None
            if decimal is None:
                doubt = text.error(
                    cells.str.contains("[.,]"),
                    "where the mark could be a decimal mark or part thousands. "
                    'Say which mark is decimal with --decimal "." or --decimal ",".',
                )
                raise AmbiguousError(str(doubt))
            if decimal not in used:
                self._note(text.column, f'"{used[0]}" was taken to part thousands (see --decimal)')
        self.decimals.add(decimal)
        return decimal

    def _check_units(self, text: Spellings, values: pl.Series) -> None:
        units = numbers.units(text.cells)
        percent = (units == "%").fill_null(False)
        if percent.any():
            odd, usual = ~percent & (values != 0), percent
            self._note(text.column, "percentages were read as fractions, so 5% is 0.05")
        else:
            usual = (units == units.drop_nulls().mode().min()).fill_null(False)
            odd = ~usual & units.is_not_null()
        if odd.any():
            raise text.error(odd, f"but {text.cite(usual)}. Write the column in one unit.")
        if usual.any():
            self.units[text.column.name] = units.filter(usual)[0]

    def _checked(self, column: pl.Series) -> pl.Series:
        """Numbers in 64 bits, with null for NaN and for the user's marks of missing."""
        marks = number_marks(self.options.na)
        if column.dtype == pl.Float32:  # Its -99.9 is not the -99.9 of 64 bits.
            marks = pl.Series(marks, dtype=pl.Float32).to_list()
        if column.dtype not in (pl.Float64, pl.Int64):
            whole = column.dtype.is_integer() and column.dtype not in (pl.UInt64, pl.Int128)
            column = column.cast(pl.Int64 if whole else pl.Float64)
        if marks:
            column = column.set(column.cast(pl.Float64).is_in(marks).fill_null(False), None)
        if column.dtype == pl.Float64 and not math.isfinite(column.sum()):
            if (infinite := column.is_infinite()).any():
                row = infinite.arg_true()[0]
                raise InputError(
                    f'{self.where(row)}: "{column.name}" is infinite. '
                    f'Fix the cell, or treat it as missing with --na "{column[row]}".'
                )
            column = column.fill_nan(None)
        return column

    def _unmarked(self, column: pl.Series) -> pl.Series:
        """Dates, with null for the user's marks of missing."""
        if not (marks := date_marks(self.options.na)):
            return column
        marked = column.cast(pl.Datetime("us")).is_in(marks)
        return pl.select(pl.when(~marked).then(column).alias(column.name)).to_series()

    def _dates(self, text: Spellings, *, expected: bool) -> pl.Series:
        cells, found = text.cells, dates.readings(text.cells)
        told = self.options.date_order
        orders = [told] if told else dates.plausible_orders(cells, found)
        order, moments = orders[0], found[orders[0]]
        if expected and moments.has_nulls():
            moments = moments.fill_null(dates.from_numbers(cells.cast(pl.Float64, strict=False)))
        if moments.has_nulls():
            bad = moments.is_null()
            other_way = any((bad & reading.is_not_null()).any() for reading in found.values())
            how = f" with the {_ORDER_NAMES[order]}" * other_way
            raise text.error(bad, f"not a date{how}. {_remedy(text, expected)}")
        if any(not found[other].equals(found[order]) for other in orders[1:]):
            settled = self.clues.date_order(orders)
            if settled is None:
                doubt = text.error(
                    pl.select(pl.any_horizontal(found[o] != moments for o in orders)).to_series(),
                    f"which could have the {' or the '.join(_ORDER_NAMES[o] for o in orders)}. "
                    f"Say which with {' or '.join(f'--date-order {o}' for o in orders)}.",
                )
                raise AmbiguousError(str(doubt))
            orders, moments = [settled], found[settled].fill_null(moments)
        if len(orders) == 1 and cells.str.contains(dates.OPEN_ORDER).any():
            self.date_orders.add(orders[0])
        if cells.str.contains(dates.SHORT_YEAR).any():
            first = dates.FIRST_SHORT_YEAR
            self._note(text.column, f"two-digit years were read as {first} to {first + 99}")
        return text.spread(dates.simplest(moments))

    def _labels(self, column: pl.Series) -> pl.Series:
        usual = {""} if column.name in self.options.text else MISSING
        levels = to_levels(column, usual | self._also_missing())
        names = levels.column.dtype.categories  # type: ignore[attr-defined]
        if (names.str.len_bytes() > limits.MAX_CELL).any():
            self._check_length(column.cast(pl.String))
        if levels.merged:
            pairs = [f"{in_quotes(odd)} as {in_quotes(level)}" for odd, level in levels.merged[:3]]
            more = f" and {len(levels.merged) - 3:,} more" * (len(levels.merged) > 3)
            self._note(column, f"read {', '.join(pairs)}{more}")
        if column.name not in self.options.text and (what := measures.unread_values(names)):
            self._note(column, f"{what} were read as labels; write plain numbers or full dates")
        if alike := lookalikes(names):
            self._note(
                column, f"{' and '.join(map(in_quotes, alike))} look alike but are two levels"
            )
        if levels.column.null_count() > column.null_count():
            lost = set(column.filter(levels.column.is_null()).drop_nulls().unique())
            if "NA" in lost and len(names) and names.str.contains("^[A-Z]{2}$").all():
                keep = f"--text {argument(column.name)}"
                self._note(column, f'"NA" was read as missing; if it is a code, say {keep}')
            if SPREADSHEET_ERRORS.intersection(map(fold, lost)):
                self._note(column, "spreadsheet errors were read as missing")
        return levels.column

    def _check_length(self, column: pl.Series) -> None:
        if (long := column.str.len_chars() > limits.MAX_CELL).any():
            raise limits.long_cell(self.where(long.arg_true()[0]))

    def _also_missing(self) -> set[str]:
        return {fold(spelling) for spelling in self.options.na}

    def _note(self, column: pl.Series, what: str) -> None:
        self.notes.append(f'"{column.name}": {what}.')


def is_binary(column: pl.Series) -> bool:
    """Whether a typed column holds only the numbers 0 and 1."""
    if not column.dtype.is_numeric() or column.is_empty() or column[0] not in (0, 1, None):
        return False
    if column.min() not in (0, 1) or column.max() not in (0, 1):
        return False
    return column.dtype.is_integer() or column.n_unique() <= 2 + column.has_nulls()


def are_answers(cells: pl.Series) -> bool:
    """Whether these all say yes or no, and some in words."""
    if fold(cells[0]) not in YES + NO:
        return False
    keys = set(fold(cells.unique()))
    return keys <= answers(keys).keys() and not keys.isdisjoint(AS_DIGITS)


def _remedy(text: Spellings, expected: bool) -> str:
    if expected:
        return "Fix the cell, or treat it as missing with {na}."
    labels = f"read the column as labels with --text {argument(text.column.name)}"
    return f"Fix the cell, treat it as missing with {{na}}, or {labels}."


def _naive(column: pl.Series) -> pl.Series:
    """Dates, or moments in microseconds and UTC."""
    if column.dtype == pl.Date:
        return column
    if getattr(column.dtype, "time_zone", None):
        column = column.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    return dates.simplest(column.dt.cast_time_unit("us"))
