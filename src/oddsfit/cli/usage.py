"""What the shell says about itself: examples, help, and the remedy for a bad command line."""

from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

EXAMPLES = {
    "describe": "oddsfit describe loans.csv --target bad",
    "fit": 'oddsfit fit loans.csv --formula "bad ~ income + region" --save model.json',
    "show": "oddsfit show model.json --report report.html --data loans.csv",
    "compare": "oddsfit compare small.json large.json",
    "predict": "oddsfit predict model.json new.csv -o scored.csv",
    "evaluate": "oddsfit evaluate model.json held_out.csv",
    "export": "oddsfit export model.json --sql postgres --table loans",
}


class _BareSwitches:
    """Help shows no <bool> beside a switch, which would read as a value to give it."""

    def get_params(self, ctx: Any) -> Any:
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for parameter in parameters:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return parameters


class Command(_BareSwitches, TyperCommand):
    """A subcommand."""


class Group(_BareSwitches, TyperGroup):
    """The `oddsfit` command."""


def usage_problem(error: typer.TyperException, command: str) -> str:
    """The parser's complaint as a sentence, and a command line that works."""
    problem = error.format_message()
    problem += "" if problem.endswith((".", "?")) else "."
    if command not in EXAMPLES:
        return f"{problem} Start with one of {', '.join(EXAMPLES)}, or see oddsfit --help."
    if "extra argument" in problem:
        problem += " Each value follows its own option, in quotes if it has spaces."
    return f"{problem} See oddsfit {command} --help. For example: {EXAMPLES[command]}"
