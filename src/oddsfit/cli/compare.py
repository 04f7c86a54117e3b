"""`oddsfit compare`."""

from typing import Annotated, Any

import typer

import oddsfit
from oddsfit.cli.commands import Json, as_json
from oddsfit.cli.options import reading_options, takes
from oddsfit.core.options import DEFAULT_LEVEL


@takes(reading_options)
def compare(
    models: Annotated[list[str], typer.Argument(metavar="MODEL...", help="Files from fit --save.")],
    data: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The training table, if names do not show the nesting."),
    ] = None,
    json: Json = False,
    **reading: Any,
) -> None:
    """Test nested models against each other by their likelihood ratios."""
    from oddsfit.present.findings import table_lines

    rows = oddsfit.compare(*map(oddsfit.load, models), data=data, **reading).to_dicts()
    print(as_json(rows) if json else "\n".join(table_lines(rows, DEFAULT_LEVEL)))
