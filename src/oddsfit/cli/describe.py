"""The subcommand that looks at a table before any fit."""

import sys
from typing import Annotated, Any

import typer

import oddsfit
from oddsfit.cli.commands import Data, Json, as_json, protect_inputs
from oddsfit.cli.options import reading_options, takes
from oddsfit.core.words import printable


@takes(reading_options)
def describe(
    file: Data,
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Relate each column to these classes.")
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="CLASS", help="Which of two classes is the event.")
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the columns: .png, .svg or .pdf.")
    ] = None,
    json: Json = False,
    **reading: Any,
) -> None:
    """Show each column's type, gaps, range or levels, outliers and relation to the target."""
    protect_inputs(plot, file)
    found = oddsfit.describe(file, target, positive=positive, plot=plot, **reading)
    print(as_json(found.to_dict()) if json else found.summary(notes=False), flush=True)
    for note in found.notes:
        print(f"Note: {printable(note)}", file=sys.stderr)
