"""The shell: parse options, call, print."""

from oddsfit.cli.app import main

__all__ = ["main"]
