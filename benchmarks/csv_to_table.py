"""From a CSV file to a table of coefficients and standard errors, as whole processes.

    python -m benchmarks.csv_to_table [--rows N ...] [--repeats N] [--only NAME ...]

The file has 20 number columns in assorted units, 5 text columns of 3 to 12 levels, and a 0/1
target. Each program runs once on a small file to warm its caches; then they take turns, and the
median time counts. Memory is the peak resident set, which includes any pages of a mapped file.
"""

import argparse
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LEVELS = (3, 4, 6, 8, 12)
# Each peer prints its own table, then the figures that are checked against oddsfit's.
STATSMODELS = """
import sys
import pandas as pd
import statsmodels.formula.api as smf
data = pd.read_csv(sys.argv[1], engine=sys.argv[2])
fit = smf.logit("y ~ " + " + ".join(data.columns.drop("y")), data).fit(disp=False)
print(fit.summary())
print(fit.params["x0"], fit.bse["x0"])
"""
GLUM = """
import sys
import pandas as pd
from glum import GeneralizedLinearRegressor
data = pd.read_csv(sys.argv[1], engine=sys.argv[2])
y = data.pop("y")
data = data.astype({name: "category" for name in data.columns if name.startswith("c")})
model = GeneralizedLinearRegressor(family="binomial", alpha=0, drop_first=True, robust=False)
table = model.fit(data, y, store_covariance_matrix=True).coef_table()
print(table.to_string())
print(table.loc["x0", "coef"], table.loc["x0", "se"])
"""
PROGRAMS = {
    "oddsfit": ["-m", "oddsfit", "fit", "{}", "--target", "y"],
    "statsmodels": ["-c", STATSMODELS, "{}", "c"],
    "glum": ["-c", GLUM, "{}", "c"],
    "glum-pyarrow": ["-c", GLUM, "{}", "pyarrow"],
}


def write_file(path: Path, rows: int) -> None:
    import numpy as np
    import polars as pl

    random = np.random.default_rng(0)
    shared, score, columns = random.normal(size=rows), np.full(rows, -1.0), {}
    for number in range(20):
        values = 0.5 * shared + random.normal(size=rows)
        score += 0.2 * random.normal() * values
        columns[f"x{number}"] = ((values + number % 3) * 10 ** (number % 4)).round(4 - number % 4)
    for number, count in enumerate(LEVELS):
        codes = random.integers(count, size=rows)
        score += 0.3 * random.normal(size=count)[codes]
        columns[f"c{number}"] = pl.Series([f"level_{n:02}" for n in range(count)]).gather(codes)
    columns["y"] = (random.logistic(size=rows) < score).astype(int)
    pl.DataFrame(columns).write_csv(path)


def make_file(folder: str, rows: int) -> Path:
    """In a process of its own: a child's peak memory starts from its parent's."""
    path = Path(folder, f"{rows}.csv")
    if not path.exists():
        writer = multiprocessing.get_context("spawn").Process(target=write_file, args=(path, rows))
        writer.start()
        writer.join()
    return path


def run(name: str, path: Path, *more: str) -> tuple[float, float, str]:
    """Seconds, peak megabytes and output."""
    arguments = [str(path) if word == "{}" else word for word in PROGRAMS[name]]
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments, *more], stdout=subprocess.PIPE) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"{name} failed")
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, output


def compare(path: Path, names: list[str], repeats: int) -> None:
    fit = json.loads(run("oddsfit", path, "--json")[2])
    ours = next(row for row in fit["coefficients"] if row["term"] == "x0")
    runs = [{name: run(name, path) for name in names} for _ in range(repeats)]
    seconds = {name: statistics.median(turn[name][0] for turn in runs) for name in names}
    print(f"\n{fit['n']:,} rows, {path.stat().st_size / 1e6:.2f} MB, fitted by {fit['method']}\n")
    print("| Program | Seconds | Times oddsfit's | Peak MB | x0 differs by, in se | se ratio |")
    print("|---|---|---|---|---|---|")
    for name in names:
        check = "- | -"
        if name != "oddsfit":
            coef, se = map(float, runs[0][name][2].split()[-2:])
            check = f"{abs(coef - ours['coef']) / ours['se']:.0e} | {se / ours['se']:.4f}"
        ratio, peak = seconds[name] / seconds["oddsfit"], max(turn[name][1] for turn in runs)
        print(f"| {name} | {seconds[name]:.2f} | {ratio:.1f} | {peak:,.0f} | {check} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 200])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    given = parser.parse_args()
    names = list(dict.fromkeys(["oddsfit", *given.only]))
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            run(name, make_file(folder, 200))
        for rows in given.rows:
            compare(make_file(folder, rows), names, given.repeats)


if __name__ == "__main__":
    main()
