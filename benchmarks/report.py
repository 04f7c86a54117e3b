"""The time from a CSV of 100k x 30 to its HTML report, as a whole run of the shell."""

import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks import data
from benchmarks.timing import best_time, show

TARGET = 10.0  # Seconds.
JOBS = {"two classes": (2, []), "lasso": (2, ["--penalty", "lasso"]), "three classes": (3, [])}


def main():
    print(f"| Model | Fit and report (target {TARGET:g} s) | Page |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table, page = Path(folder, "table.csv"), Path(folder, "report.html")
        for name, (classes, options) in JOBS.items():
            X, y = data.raw_units(100_000, 30, classes)
            pl.DataFrame(X).with_columns(y=y).write_csv(table, float_precision=5)
            command = [sys.executable, "-m", "oddsfit", "fit", table, "--target", "y", *options]
            command += ["--report", page]
            seconds = best_time(
                lambda command=command: subprocess.run(command, check=True, capture_output=True),
                least=2,
            )
            print(f"| {name} | {show(seconds)} | {page.stat().st_size / 1e3:.0f} kB |", flush=True)


if __name__ == "__main__":
    main()
