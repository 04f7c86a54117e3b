"""The subcommands that fit and use a model. Results go to stdout, and notes to stderr."""

import sys
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

import oddsfit
from oddsfit.cli.options import fit_options, reading_options, resource_options, takes
from oddsfit.cli.usage import model_first, only_files
from oddsfit.core.errors import InputError
from oddsfit.core.files import atomic_path, writable
from oddsfit.core.words import printable
from oddsfit.large.files import Resources, find_files, is_several, may_be_large
from oddsfit.present.suffixes import SUFFIXES, suffix_of

Files = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE",
        help="CSV, TSV, xlsx or Parquet: one or more, a folder or a pattern; - for standard input.",
        callback=only_files,
    ),
]
Data = Annotated[
    str, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx or Parquet; - for standard input.")
]
ModelFile = Annotated[
    str, typer.Argument(metavar="MODEL", help="A file from fit --save.", callback=model_first)
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Threshold = Annotated[float | None, typer.Option(help="A cut-off in place of the model's.")]
Coefficients = Annotated[
    str | None, typer.Option(metavar="FILE", help="Write the coefficients as .csv, .md or .tex.")
]


@takes(fit_options, reading_options, resource_options)
def fit(
    files: Files,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the model as JSON.")
    ] = None,
    report: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write an HTML page that explains the model.")
    ] = None,
    coefficients: Coefficients = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Fit a model, and print its coefficients, odds ratios and p-values."""
    from oddsfit.model.fitting import fit_table

    check_outputs(*files, save=save, report=report, coefficients=coefficients)
    model = fit_table(_one_or_all(files), options, ["--report"] * (report is not None))
    if save is not None:
        model.save(save)
    if coefficients is not None:
        model.save_coefficients(coefficients)
    if report is not None:
        model.report(report)
    print_model(model, json)


def print_model(model: "oddsfit.Model", json: bool) -> None:
    """The summary or the JSON object, then the notes."""
    print(as_json(model.to_dict()) if json else model.summary(notes=False), flush=True)
    for note in model.notes if json else model.fitted.notes:
        print(f"Note: {printable(note)}", file=sys.stderr)


@takes(reading_options, resource_options)
def predict(
    model: ModelFile,
    files: Files,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="CSV, TSV, xlsx or Parquet."),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add each row's reasons.")] = False,
    threshold: Threshold = None,
    interval: Annotated[bool, typer.Option("--interval", help="Add confidence limits.")] = False,
    level: Annotated[float | None, typer.Option(help="Their level, if not the model's.")] = None,
    **reading: Any,
) -> None:
    """Write every row with its probability and prediction, as CSV unless -o says otherwise."""
    from oddsfit.tables.writing import check_format, write_table, write_tables

    output = None if output == "-" else output
    if output is not None:
        check_format(output)
    protect_inputs(output, model, *files)
    loaded, data, resources = oddsfit.load(model), _one_or_all(files), Resources.popped(reading)
    asked: dict[str, Any] = {"explain": explain, "threshold": threshold, "keep_input": True}
    asked |= {"interval": interval, "level": level}
    if may_be_large(data, resources):
        from oddsfit.model.partitioned import predictions_if_large

        if parts := predictions_if_large(loaded, data, asked, reading, resources):
            write_tables(parts, output)
            return
    write_table(loaded.predict(data, memory=resources.memory, **asked, **reading), output)


@takes(reading_options, resource_options)
def evaluate(
    model: ModelFile, files: Files, threshold: Threshold = None, json: Json = False, **reading: Any
) -> None:
    """Measure how well a model predicts rows whose target is known."""
    from oddsfit.present.summary import metrics_text

    metrics = oddsfit.load(model).evaluate(_one_or_all(files), threshold=threshold, **reading)
    print(as_json(metrics.to_dict()) if json else metrics_text(metrics))


def export(
    model: ModelFile,
    sql: Annotated[
        str | None, typer.Option(metavar="DIALECT", help="sqlite, duckdb, postgres, ...")
    ] = None,
    table: Annotated[str, typer.Option(metavar="NAME", help="The table to score.")] = "data",
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the query here.")
    ] = None,
    coefficients: Coefficients = None,
) -> None:
    """Print one SELECT that adds the model's probability to a table, or write its coefficients."""
    if sql is None and (output is not None or table != "data"):
        raise InputError("--table and --output need --sql DIALECT, such as postgres or sqlite.")
    if sql is None and coefficients is None:
        raise InputError("Say what to export, with --sql DIALECT or --coefficients FILE.")
    output = None if output == "-" else output
    check_outputs(model, query=output, coefficients=coefficients)
    loaded = oddsfit.load(model)
    query = "" if sql is None else f"{loaded.to_sql(sql, table)};\n"
    if coefficients is not None:
        loaded.save_coefficients(coefficients)
    if output is not None:
        with atomic_path(output) as temporary:
            temporary.write_bytes(query.encode())
        return
    # As bytes: a level that the terminal's encoding lacks must not change in the query.
    sys.stdout.buffer.write(query.encode())
    sys.stdout.flush()


def _one_or_all(files: list[str]) -> str | list[str]:
    return files[0] if len(files) == 1 else files


def check_outputs(*sources: str, **outputs: str | None) -> None:
    """Refuse a bad set of output files now, before the work and before any is written."""
    given = {option: path for option, path in outputs.items() if path is not None}
    if len({Path(path).resolve() for path in given.values()}) < len(given):
        raise InputError("Two outputs name the same file. Give each its own.")
    for option, path in given.items():
        protect_inputs(path, *sources)
        if option in SUFFIXES:
            suffix_of(path, option)
        writable(path)


def protect_inputs(output: str | None, *inputs: str) -> None:
    """Refuse to write over a file that the command reads."""
    if output is not None and (written := Path(output).expanduser()).is_file():
        paths = [Path(each).expanduser() for each in inputs]
        paths += [file.path for each in filter(is_several, inputs) for file in find_files(each)[0]]
        for path in paths:
            if path.is_file() and written.samefile(path):
                raise InputError(f"{output} is an input of this command. Write to another file.")


def as_json(result: Any) -> str:
    """Strict JSON in ASCII, with null for an odds ratio that overflows."""
    import json

    return json.dumps(msgspec.json.decode(msgspec.json.encode(result)), indent=2)
