"""How SQL reads a table's cells, so that it sees the numbers and levels that `predict` sees."""

import math
import re
from collections.abc import Callable

from sqlglot import exp

from oddsfit.core.errors import InputError
from oddsfit.core.records.results import Label
from oddsfit.tables.days import as_days
from oddsfit.tables.labels import AS_DIGITS, SPACES, fold, spellings
from oddsfit.tables.reading.measures import is_unit
from oddsfit.tables.reading.options import Conventions, date_marks, number_marks
from oddsfit.tables.steps.variables import Category, Number

# Each reads the column `x` as a float, and as NULL where the database holds a stand-in for a gap.
_NUMBER = {
    # SQLite keeps an empty cell or "NA" as text in a number column, and would cast it to 0.
    "sqlite": "CASE WHEN CAST(x AS REAL) = x OR TYPEOF(x) = 'integer' THEN CAST(x AS REAL) END",
    "duckdb": "NULLIF(CAST(x AS DOUBLE), 'NaN')",
    "postgres": "NULLIF(CAST(x AS DOUBLE PRECISION), 'NaN')",
}
_DAYS = {
    "sqlite": "((ROUND(JULIANDAY(x) * 86400000) - 210866760000000) / 86400000.0)",
    "duckdb": "(EPOCH(CAST(x AS TIMESTAMP)) / 86400)",
    "postgres": "(CAST(EXTRACT(EPOCH FROM CAST(x AS TIMESTAMP)) AS DOUBLE PRECISION) / 86400)",
}
# TRIM alone removes only plain spaces. The others are written as codes, to survive copying.
_CODES = [ord(space) for space in SPACES]
_TRIM = {
    "sqlite": f"TRIM(CAST(x AS TEXT), CHAR({', '.join(map(str, _CODES))}))",
    "duckdb": f"TRIM(CAST(x AS TEXT), {' || '.join(f'CHR({code})' for code in _CODES)})",
    "postgres": "BTRIM(CAST(x AS TEXT), U&'" + "".join(f"\\{code:04X}" for code in _CODES) + "')",
}


def literal(value: float) -> exp.Expr:
    """A float with every digit. The exponent stops databases from reading it as a decimal."""
    text = repr(float(value))
    return exp.Literal(this=text if "e" in text else f"{text}e0", is_string=False)


class Cells:
    """Reads the columns of the table `t` in one dialect."""

    def __init__(self, dialect: str, conventions: Conventions) -> None:
        self.dialect, na = dialect, conventions.na
        self._binary = set(conventions.binary)
        self._units = {name: unit for name, unit in conventions.units if is_unit(unit)}
        self._marks = [mark for mark in number_marks(na) if math.isfinite(mark)]
        self._days = [as_days(mark) for mark in date_marks(na)]

    def number(self, variable: Number | Category) -> exp.Expr:
        """A number, or a date in days; NULL for a mark of missing, such as -999."""
        value, dated = self._stored(variable), isinstance(variable, Number) and variable.date
        if variable.name in self._binary:
            words = (
                exp.If(this=exp.Literal.string(w), true=literal(int(d)))
                for w, d in AS_DIGITS.items()
            )
            value = exp.Case(this=self._label(variable.name), ifs=list(words), default=value)
        for mark in self._days if dated else self._marks:
            value = exp.Nullif(this=value, expression=literal(mark))
        return value

    def _stored(self, variable: Number | Category) -> exp.Expr:
        if isinstance(variable, Number) and variable.date:
            if self.dialect not in _DAYS:
                raise InputError(
                    f'The date column "{variable.name}" can be written only for {", ".join(_DAYS)}.'
                )
            return self._filled_in(_DAYS[self.dialect], _column(variable.name))
        cell = _column(variable.name)
        if unit := self._units.get(variable.name):
            cell = self._label(variable.name)
            for word in (f"{unit}s", unit):
                cell = exp.func("REPLACE", cell, exp.Literal.string(word), exp.Literal.string(""))
            cell = exp.Nullif(this=exp.Trim(this=cell), expression=exp.Literal.string(""))
        if self.dialect in _NUMBER:
            return self._filled_in(_NUMBER[self.dialect], cell)
        return exp.cast(cell, "DOUBLE")

    def by_level(
        self,
        category: Category,
        value: Callable[[int], exp.Expr],
        otherwise: exp.Expr,
        skip: int | None = None,
    ) -> exp.Expr:
        """`value(code)` for each level but `skip`; `otherwise` for any other and NULL."""
        known = {key: code for key, code in spellings(category.levels).items() if code != skip}
        if not known:
            return otherwise
        ifs = [
            exp.If(this=form, true=value(code))
            for key, code in known.items()
            for form in _forms(key, category.levels[code])
        ]
        subject = self._label(category.name) if category.is_text else self.number(category)
        return exp.Case(this=subject, ifs=ifs, default=otherwise)

    def _label(self, name: str) -> exp.Expr:
        if self.dialect in _TRIM:
            return exp.Lower(this=self._filled_in(_TRIM[self.dialect], _column(name)))
        return exp.Lower(this=exp.Trim(this=exp.cast(_column(name), "TEXT")))

    def _filled_in(self, template: str, cell: exp.Expr) -> exp.Expr:
        """A template, as it is written, with the cell for `x`."""
        return exp.Var(this=re.sub(r"\bx\b", lambda _: cell.sql(self.dialect), template))


def _column(name: str) -> exp.Expr:
    # Qualified, because SQLite reads an unknown name in quotes as a string, without an error.
    return exp.column(name, "t", quoted=True)


def _forms(key: Label, level: Label) -> list[exp.Expr]:
    """What a folded cell is compared with.

    LOWER knows only ASCII in SQLite and in PostgreSQL's C locale, and databases differ on a few
    other letters. So each usual spelling of such a level goes through the database's own LOWER.
    """
    if not isinstance(key, str):
        return [literal(key)]
    if key.isascii():
        return [exp.Literal.string(key)]
    cases = (str, str.upper, str.title, str.capitalize, str.swapcase)
    forms = {key, *(case(text) for case in cases for text in (key, str(level)))}
    return [exp.Lower(this=exp.Literal.string(each)) for each in sorted(forms) if fold(each) == key]
