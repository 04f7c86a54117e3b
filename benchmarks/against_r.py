"""Standard errors, profile intervals and Firth's estimate at 100,000 x 30, beside R.

    python -m benchmarks.against_r [--intervals 31]

It needs R with MASS and brglm2. Each side starts from a data frame in memory, and times the median
of several runs. R's `confint` takes minutes, so `--intervals N` has it profile only N coefficients,
spread over the table, and scales its time up; oddsfit always profiles them all.
"""

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import oddsfit

ROWS, COLUMNS = 100_000, 30

R_SCRIPT = """
suppressMessages({library(MASS); library(brglm2)})
arguments <- commandArgs(TRUE)
table <- as.data.frame(matrix(readBin(arguments[1], "double", 1e8), as.integer(arguments[2])))
chosen <- as.integer(arguments[-(1:2)])
report <- function(runs, job) {
  seconds <- numeric(runs)
  for (run in 1:runs) seconds[run] <- system.time(answer <- job())[["elapsed"]]
  cat(format(c(median(seconds), answer), digits = 15), "\\n")
}
report(3, function() coef(summary(glm(V1 ~ ., binomial, table)))[, 2])
fit <- glm(V1 ~ ., binomial, table)
report(1, function() t(suppressMessages(confint(fit, chosen))))
report(1, function() coef(glm(V1 ~ ., binomial, table, method = brglmFit, type = "AS_mean")))
"""


def make_table():
    """Correlated columns of different sizes, after a 0/1 outcome."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROWS, COLUMNS)) + 0.6 * rng.normal(size=(ROWS, 1))
    y = X @ rng.normal(0, 0.25, COLUMNS) - 1 > rng.logistic(size=ROWS)
    return np.column_stack([y, X * np.geomspace(0.1, 100, COLUMNS)])


def in_r(table, chosen):
    """For each job, its seconds and then its answer."""
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "table.bin"), Path(folder, "jobs.R")
        table.T.tofile(data)
        script.write_text(R_SCRIPT)
        command = ["Rscript", script, data, str(ROWS), *map(str, chosen + 1)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [np.array(line.split(), float) for line in output.splitlines()]


def in_oddsfit(frame, **options):
    seconds = []
    for _ in range(6):
        start = time.perf_counter()
        table = oddsfit.fit(frame, target="y", **options).coefficients()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:]), table


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--intervals", type=int, default=COLUMNS + 1)
    count = parser.parse_args().intervals
    if not shutil.which("Rscript"):
        print("Not run: R is not installed.")
        return
    chosen = np.linspace(0, COLUMNS, count).round().astype(int)
    table = make_table()
    frame = pl.DataFrame(table, ["y", *(f"x{j}" for j in range(COLUMNS))])
    errors, limits, firth = in_r(table, chosen)
    limits[0] *= (COLUMNS + 1) / count
    jobs = [
        ("fit with standard errors, glm", errors, {}, ["se"], slice(None)),
        ("profile intervals, confint", limits, {"ci": "profile"}, ["ci_low", "ci_high"], chosen),
        ("Firth's estimate, brglm2", firth, {"firth": True, "ci": "wald"}, ["coef"], slice(None)),
    ]
    print(f"{'job':32}{'R, s':>9}{'oddsfit, s':>12}{'times':>8}{'gap, in SEs':>13}")
    for name, theirs, options, columns, rows in jobs:
        seconds, ours = in_oddsfit(frame, **options)
        gaps = ours[columns].to_numpy()[rows] - theirs[1:].reshape(-1, len(columns))
        gap = np.abs(gaps / ours[["se"]].to_numpy()[rows]).max()
        print(f"{name:32}{theirs[0]:9.2f}{seconds:12.3f}{theirs[0] / seconds:8.0f}{gap:13.0e}")


if __name__ == "__main__":
    main()
