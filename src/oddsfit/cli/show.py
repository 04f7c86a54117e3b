"""`oddsfit show`."""

from typing import Annotated, Any

import typer

import oddsfit
from oddsfit.cli.commands import Json, ModelFile, check_outputs, print_model, protect_inputs
from oddsfit.cli.options import reading_options, takes
from oddsfit.core.errors import InputError


@takes(reading_options)
def show(
    model: ModelFile,
    report: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write an HTML page that explains the model.")
    ] = None,
    data: Annotated[
        str | None, typer.Option(metavar="FILE", help="The training table, which a report needs.")
    ] = None,
    json: Json = False,
    **reading: Any,
) -> None:
    """Print a saved model as fit did, or write its report."""
    if report is not None and data is None:
        raise InputError("A model's file holds no rows. Give the training table with --data FILE.")
    if report is None and any(value is not None for value in (data, *reading.values())):
        raise InputError("--data and the options that read it need --report FILE.")
    check_outputs(model, report=report)
    loaded = oddsfit.load(model)
    if report is not None and data is not None:
        protect_inputs(report, data)
        loaded.report(report, data, **reading)
    print_model(loaded, json)
