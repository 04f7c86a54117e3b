"""A fit and an evaluation as plain text."""

import polars as pl

from oddsfit.core.results import Account, Metrics
from oddsfit.core.words import counts_by_name, listed, plural, printable
from oddsfit.present.text import MAX_ROWS, aligned
from oddsfit.workflow.fitted import Fitted

_METHODS = {
    "mle": "maximum likelihood",
    "firth": "Firth's penalised likelihood",
    "penalized": "penalised likelihood",
    "gradient": "gradient descent",
}


def summary_text(fitted: Fitted, coefficients: pl.DataFrame, notes: bool = True) -> str:
    """The rows used, the coefficient table, the measures of fit and, if wanted, the notes."""
    outcome, account = fitted.outcome, fitted.account
    method = _METHODS[fitted.estimate.method]
    if outcome.binary:
        title = f"Logistic regression of {outcome.target}, by {method}"
        event = f"Event: {outcome.target} = {outcome.classes[1]} (against {outcome.classes[0]})"
    else:
        title = f"Multinomial logistic regression of {outcome.target}, by {method}"
        event = f"Classes: {listed(outcome.classes[1:])}, each against {outcome.classes[0]}"
    used = f"Used {account.rows_used:,} of {plural(account.rows_read, 'row')}"
    if fitted.options.weights:
        used += f", which count for {account.n:,} cases"
    offset = [f"Offset: {outcome.offset.name}"] if outcome.offset else []
    parts = [
        [title, f"{used}.", *left_out(account), event, *offset],
        _coefficient_lines(coefficients, fitted.options.level),
        [_fit_line(fitted)],
    ]
    if fitted.cross_validation:
        parts.append(_metrics_lines(fitted.cross_validation, "Cross-validated"))
    if fitted.test:
        parts.append(_metrics_lines(fitted.test, "Tested"))
    if notes and fitted.notes:
        parts.append([f"Note: {note}" for note in fitted.notes])
    return "\n\n".join("\n".join(map(printable, lines)) for lines in parts)


def left_out(account: Account) -> list[str]:
    """A sentence for each way in which rows or columns were not fitted."""
    lines = []
    if account.rows_with_gaps:
        rows = plural(account.rows_with_gaps, "row")
        lines.append(f"Left out {rows} with a missing value: {counts_by_name(account.gaps)}.")
    if account.rows_without_weight:
        lines.append(f"Left out {plural(account.rows_without_weight, 'row')} of weight zero.")
    if account.rows_held_out:
        lines.append(f"Held out {account.rows_held_out:,} to test on.")
    if columns := account.columns_left_out:
        reasons = listed(f"{name} ({why})" for name, why in columns.items())
        lines.append(f"Left out {plural(len(columns), 'column')}: {reasons}.")
    return lines


def metrics_text(metrics: Metrics) -> str:
    """The figures of an evaluation, and its confusion matrix."""
    return "\n".join(map(printable, _metrics_lines(metrics, "Evaluated")))


def _metrics_lines(metrics: Metrics, verb: str) -> list[str]:
    title = f"{verb} on {plural(metrics.n, 'row')}"
    if metrics.threshold is not None:
        title += f", predicting {metrics.classes[1]} from probability {metrics.threshold:.3g}"
    figures = {
        "accuracy": metrics.accuracy,
        "precision": metrics.precision,
        "recall": metrics.recall,
        "F1": metrics.f1,
        "AUC": metrics.auc,
        "log-loss": metrics.log_loss,
        "Brier": metrics.brier,
    }
    values = ["-" if value is None else f"{value:.3f}" for value in figures.values()]
    confusion = [["", *(f"predicted {label}" for label in metrics.classes)]] + [
        [f"actual {label}", *(f"{count:,.0f}" for count in row)]
        for label, row in zip(metrics.classes, metrics.confusion_matrix, strict=True)
    ]
    lines = [*aligned([list(figures), values], labels=0), "", *aligned(confusion, labels=1)]
    return [title, *(f"  {line}".rstrip() for line in lines)]


def _coefficient_lines(table: pl.DataFrame, level: float) -> list[str]:
    labels = [name for name in ("class", "term") if name in table.columns]
    titles = {"coef": "coef", "se": "se", "z": "z", "p": "p", "odds_ratio": "odds ratio"}
    titles |= {"or_low": f"{100 * level:g}% low", "or_high": f"{100 * level:g}% high"}
    titles = {name: title for name, title in titles.items() if table[name].count()}
    rows = [
        [*(str(row[name]) for name in labels), *(_figure(name, row[name]) for name in titles)]
        for row in table.head(MAX_ROWS).iter_rows(named=True)
    ]
    lines = aligned([[*labels, *titles.values()], *rows], len(labels))
    if table.height > MAX_ROWS:
        lines.append(f"... and {table.height - MAX_ROWS:,} more, in --json and .coefficients().")
    return lines


def _figure(name: str, value: float | None) -> str:
    if value is None:
        return ""
    if name == "z":
        return f"{value:.2f}"
    if name == "p":
        return "<0.0001" if value < 1e-4 else f"{value:.4f}"
    if name not in ("coef", "se") and 0 < abs(value - 1) < 0.01:
        return f"{value:.6f}"  # An odds ratio for a small unit would otherwise read 1.000.
    return f"{value:#.4g}".rstrip(".") if value else "0"


def _fit_line(fitted: Fitted) -> str:
    estimate = fitted.estimate
    figures = {"Log-likelihood": estimate.loglik, "null": estimate.null_loglik}
    figures |= {"AIC": fitted.aic, "BIC": fitted.bic}
    return ", ".join(f"{name} {value:,.2f}" for name, value in figures.items() if value is not None)
