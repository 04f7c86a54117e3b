"""A small made-up table with every kind of column, for tests of the table door."""

import datetime

import numpy as np
import polars as pl


def loans(rows=400, seed=0, gaps=False):
    """`bad` and `grade` depend on income, age and region. `gaps` empties a tenth of those."""
    random = np.random.default_rng(seed)
    age = random.integers(20, 70, rows)
    income = np.exp(random.normal(3, 0.5, rows) + age / 100).round(2)
    region = random.choice(["East", "North", "West"], rows, p=[0.25, 0.45, 0.3])
    score = 1.5 - 0.04 * income - 0.02 * age + 0.9 * (region == "West")
    days = random.integers(0, 900, rows).tolist()
    frame = pl.DataFrame(
        {
            "bad": np.where(random.logistic(size=rows) < score, "yes", "no"),
            "grade": np.array(["a", "b", "c"])[
                np.digitize(score + random.logistic(size=rows), [-1, 0.5])
            ],
            "income": income,
            "age": age,
            "region": region,
            "owner": random.choice(["no", "yes"], rows),
            "children": random.integers(0, 4, rows),
            "opened": [datetime.date(2022, 1, 1) + datetime.timedelta(day) for day in days],
        }
    )
    return frame.with_columns(
        pl.when(pl.Series(random.random(rows) > 0.1)).then(pl.col(name))
        for name in ("income", "age", "region")
        if gaps
    )


def coef(model, column="coef"):
    """A column of a model's coefficient table, by term."""
    table = model.coefficients()
    return dict(zip(table["term"], table[column], strict=True))


def chances(model, data):
    """Every probability that a model predicts, as an array."""
    return np.column_stack(
        [
            each
            for name, each in dict(model.predict(data).to_dict()).items()
            if "probability" in name
        ]
    )
