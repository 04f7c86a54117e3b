"""The text that a reader sees first."""

import polars as pl
import pytest

import oddsfit
from oddsfit.present.findings import table_cells
from tests.manual import ROOT

PENGUINS = ROOT / "examples/penguins.csv"


@pytest.mark.parametrize("formula", ["sex ~ year + body_mass_g", "island ~ year + body_mass_g"])
def test_an_intercept_shows_no_odds_ratio_but_keeps_it_in_the_frame(formula):
    model = oddsfit.fit(PENGUINS, formula)
    lines = [line for line in model.summary().splitlines() if "Intercept" in line]
    assert {len(line.split("Intercept")[1].split()) for line in lines} == {4}  # coef, se, z, p
    assert model.coefficients()["odds_ratio"].null_count() == 0


@pytest.mark.parametrize(
    ("ratios", "shown"),
    [
        ((1.5, 0.99342, 2.25), ["1.500", "0.9934", "2.250"]),
        ((1.005734, 1.003587, 1.007886), ["1.00573", "1.00359", "1.00789"]),
        ((1.000003, 0.999987, 1.000019), ["1.0000030", "0.9999870", "1.0000190"]),
        ((7e134, 0.0, float("inf")), [">10,000", "<0.0001", ">10,000"]),
    ],
)
def test_odds_ratios_have_the_digits_that_tell_them_from_one(ratios, shown):
    row = dict(zip(("odds_ratio", "or_low", "or_high"), ratios, strict=True))
    assert table_cells([row], 0.95)[0][1] == shown


def test_a_summary_reads_at_a_prompt_as_it_prints():
    for each in (oddsfit.fit(PENGUINS, "sex ~ year"), oddsfit.describe(PENGUINS)):
        assert repr(each.summary()) == str(each.summary())


def test_equal_shares_are_not_described_as_a_range():
    table = pl.DataFrame({"make": [*"a" * 10, *"b" * 10, "c"], "y": [1] * 20 + [0]})
    assert "100% in its largest groups" in oddsfit.describe(table, target="y").summary()
