"""The exported query agrees with `predict` in real SQLite, DuckDB and PostgreSQL."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import psycopg
import pytest
import sqlglot
from numpy.testing import assert_allclose

import oddsfit
from oddsfit import InputError
from tests.loans import chances, loans

NAME, TABLE = 'it\'s "odd"; x %s', 'new "loans"'
LEVELS = ["O'Brien", 'say "hi"', "École", "Москва", "İzmir", "北京", "back\\slash", "a'); --"]


def with_odd_column(frame):
    return frame.with_columns(pl.Series(NAME, np.resize(LEVELS, frame.height)))


TRAINING = with_odd_column(loans(1500, gaps=True))
NEW = pl.concat(
    [
        with_odd_column(loans(60, seed=1, gaps=True)),
        pl.DataFrame(
            {
                "income": [0.0, -5.0, 1e5, None, 30.0, 30.0],
                "age": [0, 500, -3, None, 40, 40],
                "region": [" WEST\t", "Mars", "", None, "east\xa0", "NA"],
                "owner": ["YES", "true", "0", None, "perhaps", "no"],
                "term": ["1 year", "34 Years", "7", None, "2.5years", ""],
                "answer": ["Y", " n", "TRUE", None, "1", "no"],
                "children": [9, None, 0, None, 1, 2],
                NAME: ["ÉCOLE", "москва".upper(), "o'brien ", None, "москва", "other"],
            }
        ),
    ],
    how="diagonal",
).with_row_index("k")


@pytest.fixture(scope="module")
def postgres():
    """A server of our own, which listens only on a socket in a private folder."""
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if initdb is None:
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run(
            "pg_ctl",
            "-w",
            "-l",
            "log",
            "-o",
            f"-k {folder} -p 5432 -c listen_addresses=''",
            "start",
        )
        try:
            yield {"host": folder, "port": 5432, "user": "test", "dbname": "postgres"}
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(scope="module", params=["sqlite", "duckdb", "postgres"])
def database(request):
    """A function that scores NEW with a model's query."""
    dialect = request.param
    if dialect == "postgres":
        connection = psycopg.connect(**request.getfixturevalue("postgres"), autocommit=True)
    else:
        connection = (sqlite3 if dialect == "sqlite" else duckdb).connect(":memory:")
    types = {pl.String: "TEXT", pl.Float64: "DOUBLE PRECISION", pl.Date: "DATE"}

    def quoted(name):
        return '"' + name.replace('"', '""') + '"'

    def score(model):
        result = connection.execute(model.to_sql(dialect, table=TABLE))
        names = [each[0] for each in result.description]
        return pl.DataFrame(result.fetchall(), names, orient="row", infer_schema_length=None).sort(
            "k"
        )

    with closing(connection):
        columns = (f"{quoted(n)} {types.get(type(t), 'INTEGER')}" for n, t in NEW.schema.items())
        connection.execute(f"CREATE TABLE {quoted(TABLE)} ({', '.join(columns)})")
        marks = ", ".join(["%s" if dialect == "postgres" else "?"] * NEW.width)
        for row in NEW.with_columns(pl.col("opened").cast(pl.String)).rows():
            connection.execute(f"INSERT INTO {quoted(TABLE)} VALUES ({marks})", row)
        yield score


CASES = {
    "plain": {"target": "bad", "exclude": "grade"},
    "cleaned": {"target": "bad", "missing": "regression", "outliers": "iqr", "exclude": "grade"},
    "classes": {"target": "grade", "missing": "median", "exclude": "bad"},
    "lasso": {"target": "bad", "penalty": "lasso", "strength": 0.01, "exclude": "grade"},
    "components": {"target": "bad", "pca": 3, "exclude": "grade", "offset": "children"},
    "interactions": {"formula": f"bad ~ region * owner * age + C(children):`{NAME}`"},
    "functions": {
        "formula": "bad ~ log(income) + sqrt(age) + I(income / age) + I(age ** -1.5)"
        " + exp(-age / 9) + I(age > 40) + I(abs(age - 45) * (region != 'West'))"
        " + I(1 - (age - 2) / 3 ** children)"
    },
    "curves": {
        "formula": "bad ~ bs(log(income), df=5) + ns(age, 3):owner + poly(children, 2)",
        "missing": "regression",
        "outliers": "sigma",
    },
    "nothing": {"formula": "bad ~ 1"},
}


@pytest.fixture(scope="module")
def models():
    return {name: oddsfit.fit(TRAINING, **options) for name, options in CASES.items()}


@pytest.mark.parametrize("case", CASES)
def test_the_query_agrees_with_predict(database, models, case):
    scored, model = database(models[case]), models[case]
    assert scored.columns == NEW.columns + model.predict(NEW).columns[:-1]
    found = scored.select(pl.col("^probability.*$").cast(pl.Float64))
    assert_allclose(found, chances(model, NEW), rtol=0, atol=1e-9)


def test_a_chosen_threshold_adds_the_prediction(database):
    model = oddsfit.fit(TRAINING, "bad ~ income + region", threshold=0.3)
    assert database(model)["prediction"].equals(model.predict(NEW)["prediction"])


def test_sqlite_reads_an_imported_csv_whose_cells_are_all_text():
    model = oddsfit.fit(TRAINING, "bad ~ income + C(children)")
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE data (income TEXT, children TEXT)")
        connection.execute("INSERT INTO data VALUES ('12.50', '2'), ('', 'NA')")
        found = [row[-1:] for row in connection.execute(model.to_sql("sqlite"))]
    assert_allclose(
        found, chances(model, pl.DataFrame({"income": [12.5, None], "children": [2, None]}))
    )


def test_a_thousand_terms_stay_within_sqlites_depth():
    table = pl.from_numpy(np.random.default_rng(0).normal(size=(20, 1200)), orient="row")
    model = oddsfit.fit(
        table.with_columns(y=pl.int_range(20) % 2), target="y", penalty="ridge", strength=9
    )
    with closing(sqlite3.connect(":memory:")) as connection:
        table.to_pandas().to_sql("data", connection, index=False)
        found = [row[-1:] for row in connection.execute(model.to_sql("sqlite"))]
    assert_allclose(found, chances(model, table), atol=1e-9)


@pytest.mark.parametrize("dialect", ["mysql", "bigquery", "snowflake", "tsql"])
def test_other_dialects_get_one_select(models, dialect):
    query = sqlglot.parse_one(models["interactions"].to_sql(dialect, "shop.loans"), dialect)
    assert query.named_selects == ["*", "probability"]


def test_what_sql_cannot_express_is_refused_by_name(models):
    model = oddsfit.fit(TRAINING, "bad ~ income", missing="interpolate", order_by="opened")
    with pytest.raises(InputError, match="--missing interpolate"):
        model.to_sql("sqlite")
    with pytest.raises(InputError, match='no SQL dialect "excel"'):
        models["plain"].to_sql("excel")


@pytest.mark.parametrize("pair", [(1, 0), ("yes", "no"), ("Ja", "Nein")])
def test_yes_and_no_match_in_any_spelling(database, pair):
    answer = pl.when(pl.col("age") > 40).then(pl.lit(pair[0])).otherwise(pl.lit(pair[1]))
    model = oddsfit.fit(TRAINING.with_columns(answer=answer), "bad ~ answer")
    expected = model.predict(NEW)["probability"]
    assert expected[-6] == expected[-4] == expected[-2] != expected[-5] == expected[-1]
    assert_allclose(database(model)["probability"].cast(float), expected, 1e-9)


def test_a_unit_is_taken_off(database):
    plain = oddsfit.fit(TRAINING.with_columns(term="age"), "bad ~ term")
    model = oddsfit.fit(TRAINING.with_columns(term=pl.format("{} years", "age")), "bad ~ term")
    expected = plain.predict({"term": [1, 34, 7, None, 2.5, None]})["probability"]
    assert_allclose(model.predict(NEW)["probability"][-6:], expected, 1e-9)
    assert_allclose(database(model)["probability"][-6:], expected, 1e-9)
