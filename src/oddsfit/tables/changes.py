"""Count what replaying a design does to some rows, in words: nothing is changed unsaid."""

import polars as pl

from oddsfit.core.words import counts_by_name
from oddsfit.tables.aggregates import Aggregates
from oddsfit.tables.design import Design
from oddsfit.tables.expressions import Call, Cell, Curve, Expression
from oddsfit.tables.variables import Number


def describe_changes(design: Design, rows: pl.LazyFrame, offset: Number | None = None) -> list[str]:
    """One sentence for each kind of change that some row undergoes."""
    replay = design.replay(rows)
    kinds: dict[str, dict[str, pl.Expr]] = {
        "Filled missing values": {
            each.name: pl.col(each.name).null_count()
            for each in (*design.variables, offset)
            if each
        },
        "Treated unseen levels as missing, and filled them": {
            name: replay.found(name).null_count() - pl.col(name).null_count()
            for name in replay.categories
        },
        "Clipped outliers": {
            name: (~replay.number(Cell(name)).is_between(*number.clip)).sum()
            for name, number in replay.numbers.items()
            if number.clip
        },
        "Filled terms that have no value, such as the log of 0, with their median": {
            block.term: pl.any_horizontal(replay.number(part).is_null() for part in parts).sum()
            for block in design.blocks
            if (parts := filled_parts(block.number))
        },
    }
    counts = iter(Aggregates(rows).compute(e for each in kinds.values() for e in each.values()))
    found = {kind: {name: next(counts) for name in names} for kind, names in kinds.items()}
    return [f"{kind}: {counts_by_name(by)}." for kind, by in found.items() if any(by.values())]


def filled_parts(tree: Expression | None) -> list[Expression]:
    """The parts of a term that are filled where they have no value."""
    if isinstance(tree, Curve):
        return filled_parts(tree.of)
    if not isinstance(tree, Call):
        return []
    if tree.op == "fill":
        return [tree.args[0]]
    return [part for argument in tree.args for part in filled_parts(argument)]
