"""Data in partitions: against dask-ml and Spark MLlib, and Parquet files larger than the bound.

    python -m benchmarks.large [dask-ml] [spark] [files] [csv]

Spark needs Java 17. `files` writes 5 GB to the temporary folder, and the fit as much again.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.data import correlated, independent
from benchmarks.timing import CORES, GAP, Timing, best_time, isolated, row, show

ROWS, COLUMNS, CHUNK = 2_000_000, 30, 250_000
PROBLEMS = {"independent": independent, "correlated": correlated}
FILE_ROWS, SIZES, BOUND = 1_000_000, (5, 10, 20), "1GB"
TARGET = 5
HAS_JAVA = bool(shutil.which("java"))


def objective(X, y, intercept, slopes):
    """With a ridge at C = 1, which all contestants are given."""
    return np.logaddexp(0, (X @ slopes + intercept) * (1 - 2 * y)).sum() + slopes @ slopes / 2


def loosest(name, fit, gap, first):
    """A contestant's time at the loosest tolerance that is accurate enough."""
    for tol in first / 10.0 ** np.arange(10):
        if gap(*fit(tol)) <= GAP:
            return Timing(name, best_time(partial(fit, tol), least=2), f"tol {tol:.0e}")
    return None


def chunked(X, y):
    import dask.array as da

    return da.from_array(X, (CHUNK, -1)).persist(), da.from_array(y, CHUNK).persist()


def ours(X, y, gap):
    from oddsfit import LogisticRegression

    data = chunked(X, y)
    model = LogisticRegression().fit(*data)
    assert gap(model.intercept_[0], model.coef_[0]) <= GAP
    return best_time(lambda: model.fit(*data))


def dask_ml(X, y, gap):
    """The faster of its Newton and L-BFGS solvers. Dask has the cores, so BLAS gets one thread."""
    from dask_ml.linear_model import LogisticRegression

    data = chunked(X, y)

    def fit(solver, tol):
        model = LogisticRegression(solver=solver, tol=tol).fit(*data)
        return model.intercept_, model.coef_

    # L-BFGS's tolerance is on a gradient that is summed over the rows.
    with threadpool_limits(1):
        found = [
            loosest(f"dask-ml {solver}", partial(fit, solver), gap, first)
            for solver, first in (("newton", 0.1), ("lbfgs", 1e4))
        ]
    return min(filter(None, found), key=lambda timing: timing.seconds, default=None)


@contextmanager
def spark_fit(*paths):
    """A function that fits Parquet files at a tolerance: in local mode, on a cached frame."""
    from pyspark.ml.classification import LogisticRegression
    from pyspark.ml.feature import VectorAssembler
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {"spark.driver.memory": "6g", "spark.ui.enabled": "false", "spark.log.level": "OFF"}
    settings["spark.ui.showConsoleProgress"] = "false"
    with SparkSession.builder.master(f"local[{CORES}]").config(map=settings).getOrCreate() as spark:
        frame = spark.read.parquet(*map(str, paths))
        assembler = VectorAssembler(inputCols=frame.columns[:-1], outputCol="features")
        rows = assembler.transform(frame).select("features", "y").cache()
        options = {"regParam": 1 / rows.count(), "standardization": False, "labelCol": "y"}

        def fit(tol):
            model = LogisticRegression(tol=tol, **options).fit(rows)
            return model.intercept, model.coefficients.toArray()

        yield fit


def spark(X, y, gap):
    """With the JVM warm."""
    with tempfile.TemporaryDirectory() as folder:
        pl.DataFrame(X).with_columns(y=y).write_parquet(path := Path(folder, "rows.parquet"))
        with spark_fit(path) as fit:
            return loosest("Spark MLlib", fit, gap, 1e-2)


def spark_on_files(paths):
    """From the start of the JVM to the coefficients, at the tolerance that such data need."""
    start = time.perf_counter()
    with spark_fit(*paths) as fit:
        fit(1e-3)
        return time.perf_counter() - start


def on_cluster(paths):
    """Two worker processes on this machine: a whole fit, and what the scheduler adds to a task."""
    from distributed import Client, LocalCluster

    import oddsfit
    from oddsfit.core.partitions.cluster import OnDask

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster):
        oddsfit.fit(paths[:1], target="y")  # The workers load their libraries.
        start = time.perf_counter()
        oddsfit.fit(paths, target="y")
        print(f"| fit, {len(paths)}M rows, two workers | {show(time.perf_counter() - start)} |")
        tasks = OnDask(range(1000))
        print(f"| an empty task | {show(best_time(lambda: tasks.merged(max, '')) / len(tasks))} |")


def against(peer):
    from oddsfit import LogisticRegression

    for name, make in PROBLEMS.items():
        X, y = make(ROWS, COLUMNS)
        best = LogisticRegression(tol=1e-8).fit(X, y)
        least = objective(X, y, best.intercept_[0], best.coef_[0])

        def gap(intercept, slopes, X=X, y=y, least=least):
            return objective(X, y, intercept, slopes) / least - 1

        mine, theirs = (isolated(partial(each, X, y, gap)) for each in (ours, peer))
        detail = theirs.detail if theirs else ""
        print(row(f"{ROWS:,} x {COLUMNS}, {name}", mine, theirs, TARGET, detail), flush=True)


def table(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((COLUMNS, FILE_ROWS))
    y = np.linspace(-0.6, 0.6, COLUMNS) @ X + rng.logistic(size=FILE_ROWS) > 0
    return pl.DataFrame({f"x{j}": values for j, values in enumerate(X)} | {"y": y.astype(int)})


def write(job):
    """In another process: a command's peak would count that of the process that starts it."""
    subprocess.run([sys.executable, "-c", f"from benchmarks.large import *; {job}"], check=True)


def write_parquet(folder, count):
    for seed in range(count):
        table(seed).write_parquet(Path(folder, f"part-{seed}.parquet"), compression="snappy")


def write_csv(path, count):
    with Path(path).open("wb") as file:
        for seed in range(count):
            table(seed).write_csv(file, include_header=not seed, float_precision=6)


def command(label, *arguments):
    """Print the wall time and the peak memory of a run of the shell."""
    start = time.perf_counter()
    words = [sys.executable, "-m", "oddsfit", *map(str, arguments), "--memory", BOUND]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert not status, words
    seconds, peak = time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6
    print(f"| {label} | {show(seconds)} | {peak:.0f} MB |", flush=True)


def files():
    with tempfile.TemporaryDirectory() as folder:
        write(f"write_parquet({folder!r}, {max(SIZES)})")
        os.sync()
        paths = [Path(folder, f"part-{seed}.parquet") for seed in range(max(SIZES))]
        model = Path(folder, "model.json")
        for count in SIZES:
            label = f"fit, {count}M x {COLUMNS}, Parquet"
            command(label, "fit", *paths[:count], "--target", "y", "--save", model)
        command(f"evaluate, {max(SIZES)}M rows", "evaluate", model, *paths)
        output = Path(folder, "scored.parquet")
        command(f"predict, {SIZES[0]}M rows", "predict", model, *paths[: SIZES[0]], "-o", output)
        if HAS_JAVA:
            seconds = isolated(partial(spark_on_files, paths[: SIZES[0]]))
            print(f"| Spark MLlib, {SIZES[0]}M rows of Parquet | {show(seconds)} |", flush=True)
        isolated(partial(on_cluster, paths[: SIZES[0]]))


def csv():
    with tempfile.TemporaryDirectory() as folder:
        write(f"write_csv({str(path := Path(folder, 'rows.csv'))!r}, {SIZES[0]})")
        command(f"fit, {SIZES[0]}M x {COLUMNS}, one CSV file", "fit", path, "--target", "y")


def main(chosen=()):
    warnings.simplefilter("ignore")
    # The commands go first, while this process is small.
    parts = {"files": files, "csv": csv}
    parts |= {"dask-ml": partial(against, dask_ml), "spark": partial(against, spark)}
    for name, part in parts.items():
        if name == "spark" and not HAS_JAVA:
            print("Spark is not run: Java is not installed.")
        elif not chosen or name in chosen:
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
