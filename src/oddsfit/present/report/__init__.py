"""One self-contained HTML page about a model, for a reader with no statistics."""

from oddsfit.present.report.page import render, write_report

__all__ = ["render", "write_report"]
