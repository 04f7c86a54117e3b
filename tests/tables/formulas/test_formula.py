"""Formulas make formulaic's columns under formulaic's names, and refuse everything else."""

import formulaic
import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

import oddsfit
from oddsfit import InputError
from oddsfit.core.options import FitOptions
from oddsfit.tables.reading import read_table
from oddsfit.tables.sample import Sample
from oddsfit.workflow.fitting.plan import make_plan, specify, usable_rows
from oddsfit.workflow.fitting.setup import learn_steps
from tests.loans import chances, coef, loans

TABLE = loans().with_columns(pl.col("age").alias("age in years"), pl.col("age").alias("a.b"))


def columns_of(formula):
    table, options = read_table(TABLE), FitOptions(formula=formula)
    plan = make_plan(specify(table, options)[0], *usable_rows(table, [], options), options)
    sample = Sample.of(table)
    design, _ = learn_steps(plan, sample)
    values = design.matrix(sample.rows, sample.height).block(slice(None))
    return dict(zip(design.names, values.T, strict=True))


@pytest.mark.parametrize(
    "terms",
    [
        "income * region * owner",
        "region:owner",
        "region + region:owner",
        "0 + region + owner",
        "income:region + income:owner",
        "(income + age + owner)**2 - income:age",
        "region / income",
        "C(children) * age + children",
        "log(income) + np.sqrt(age) + I(income / age - 2 * age**2) + I(-age)",
        "`age in years` + log(`age in years`)",
        "poly(income, 3) + poly(age, 2, raw=True):owner",
        "bs(income, df=6) + bs(age, knots=[30, 50], degree=2)",
        "cr(income, df=4) + cr(age, df=3)",
    ],
)
def test_columns_equal_formulaics(terms):
    expected = formulaic.model_matrix(terms, TABLE.to_pandas()).drop(
        columns="Intercept", errors="ignore"
    )
    found = columns_of(f"bad ~ {terms}")
    if "raw" in terms:  # formulaic counts raw powers from 0, and all other bases from 1.
        assert_allclose(np.sort([*found.values()], axis=0), np.sort(expected.T, axis=0), atol=1e-9)
        return
    assert set(found) == set(expected.columns)
    for name, values in found.items():
        assert_allclose(values, expected[name], atol=1e-10, err_msg=name)


def test_r_spellings_and_comparisons_mean_what_they_say():
    found = columns_of(
        "bad ~ I((age + 1)^2) + log(a.b) + I(30 <= age < 50) + I((region == 'west') | (age > 60))"
    )
    age, west = TABLE["age"].to_numpy(), (TABLE["region"] == "West").to_numpy()
    expected = [(age + 1) ** 2, np.log(age), (age >= 30) & (age < 50), west | (age > 60)]
    assert_allclose([*found.values()], expected)


def test_a_natural_spline_is_straight_past_its_ends_and_a_b_spline_level():
    far = pl.DataFrame({"age": [80, 90, 100]})
    p = chances(oddsfit.fit(TABLE, "bad ~ ns(age, 3)"), far).ravel()
    assert np.diff(np.log(p / (1 - p)), 2) == pytest.approx(0, abs=1e-9)
    assert np.ptp(chances(oddsfit.fit(TABLE, "bad ~ bs(age, df=4)"), far)) == 0


def test_a_boolean_counts_as_one_or_zero_in_arithmetic():
    table = TABLE.with_columns(owns=pl.col("owner") == "yes")
    by_hand = oddsfit.fit(table.cast({"owns": int}), "bad ~ I(owns * age)")
    assert coef(oddsfit.fit(table, "bad ~ I(owns * age)")) == pytest.approx(coef(by_hand))


def test_a_dot_stands_for_the_other_columns():
    table = loans().with_row_index("id")
    dotted = oddsfit.fit(table, "bad ~ . - grade")
    assert coef(dotted) == pytest.approx(coef(oddsfit.fit(table, target="bad", exclude="grade")))


def test_an_intercept_alone_is_the_log_odds_of_the_event():
    model, share = oddsfit.fit(TABLE, "bad ~ 1"), (TABLE["bad"] == "yes").mean()
    assert_allclose(chances(model, TABLE), np.full((400, 1), share))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("bad ~ incme", 'Did you mean "income"'),
        ("bad ~ log(incme)", 'Did you mean "income"'),
        ("bad ~ . - incme", 'Did you mean "income"'),
        ("income + age", "must start with the target"),
        ("bad + grade ~ age", "must start with the target"),
        ("", "must start with the target"),
        ("bad ~ age +", "cannot be read"),
        ("bad ~ (age", "cannot be read"),
        ("bad ~ age | region", "cannot use |"),
        ("bad ~ bad + age", "both sides"),
        ("bad ~ 2:age", "I\\(...\\)"),
        ("bad ~ log(region)", "is text"),
        ("bad ~ I(region == 'Mars')", "no level 'Mars'"),
        ("bad ~ print(age)", "formulas know only"),
        ("bad ~ I(age.mean())", "formulas know only"),
        ("bad ~ C(region, Treatment('West'))", "--reference"),
        ("bad ~ log(children)", 'row \\d+: log\\(children\\) has no value where "children" is 0'),
        ("bad ~ poly(children, 4)", "only 4 distinct"),
        ("bad ~ poly(age, 1000)", "between 1 and 10"),
        ("bad ~ bs(age, knots=[5])", "inside the column's range"),
        ("bad ~ bs(age, df=age)", "plain values"),
        ("bad ~ 0", "no intercept and no term"),
        ("bad ~ " + "(" * 11 + "age" + ")" * 11, "nests more than 10"),
        ("bad ~ " + "*".join(["age"] * 30), "more than 20,000 terms"),
        ("bad ~ (age + income + region + owner)**9", "more than 20,000 terms"),
        ("bad ~ " + "+".join(["age"] * 20_000), "longer than 50,000"),
        ("bad ~ " + "log(" * 9 + "age" + ")" * 9, "too long"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_formula_gets_one_clear_line(formula, message):
    with pytest.raises(InputError, match=message) as raised:
        oddsfit.fit(TABLE, formula)
    assert "\n" not in str(raised.value)
