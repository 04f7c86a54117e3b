"""From a CSV file to a coefficient table, as whole processes: `python -m benchmarks.tables`.

Each program is run several times, and its best time and its peak memory are shown.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

NUMBERS, LEVELS = 20, (3, 5, 8, 12, 20)

STATSMODELS = """
import sys, pandas as pd, statsmodels.formula.api as smf
table = pd.read_csv(sys.argv[1])
print(smf.logit("y ~ " + " + ".join(table.columns[:-1]), table).fit(disp=0).summary())
"""
GLUM = """
import sys, pandas as pd
from glum import GeneralizedLinearRegressor
table = pd.read_csv(sys.argv[1], dtype={f"t{k}": "category" for k in range(5)})
y = table.pop("y")
model = GeneralizedLinearRegressor(family="binomial", alpha=0, drop_first=True).fit(table, y)
print(model.coef_table(table, y, robust=False))
"""
PROGRAMS = {
    "oddsfit": ["-m", "oddsfit", "fit", "--target", "y"],
    "pandas + statsmodels": ["-c", STATSMODELS],
    "pandas + glum": ["-c", GLUM],
}


def write_table(path: Path, rows: int) -> None:
    """20 number columns of mixed scales, 5 text columns, and a target that depends on them all."""
    random = np.random.default_rng(0)
    X = random.normal(size=(NUMBERS, rows))
    score = random.normal(0, 0.2, NUMBERS) @ X
    columns = {f"x{k}": (x * 10 ** (k % 4) + k).round(3) for k, x in enumerate(X)}
    for k, count in enumerate(LEVELS):
        count = min(count, rows // 50)
        codes = random.integers(count, size=rows)
        score += random.normal(0, 0.3, count)[codes]
        columns[f"t{k}"] = pl.Series([f"level {code}" for code in range(count)]).gather(codes)
    pl.DataFrame(columns | {"y": (random.logistic(size=rows) < score).astype(int)}).write_csv(path)


def run(arguments: list[str]) -> tuple[float, float]:
    """The seconds and the peak megabytes of one Python process."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    """Print a line for each size and program."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, repeats in ((200, 3), (1_000_000, 2)):
            # In a process of its own, since a child's peak memory starts from its parent's.
            script = f"from benchmarks.tables import *; write_table({str(path)!r}, {rows})"
            run(["-c", script])
            best = {
                name: min(run([*arguments, str(path)]) for _ in range(repeats))
                for name, arguments in PROGRAMS.items()
            }
            for name, (seconds, megabytes) in best.items():
                ratio = seconds / best["oddsfit"][0]
                print(
                    f"{rows:>9,} rows  {name:<21}{seconds:6.2f} s {ratio:5.1f}x {megabytes:6.0f} MB"
                )


if __name__ == "__main__":
    main()
