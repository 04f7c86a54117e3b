"""Small inputs on which libraries go wrong, with answers from 60-digit arithmetic."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from oddsfit import LogisticRegression

CASES = {
    path.stem: json.loads(path.read_text())
    for path in sorted((Path(__file__).parents[1] / "hard_cases").glob("*.json"))
}
NUMERIC = [name for name, case in CASES.items() if "proba" in case["expect"]]


@pytest.mark.parametrize("storage", [lambda X: X, np.ascontiguousarray, sparse.csr_array])
@pytest.mark.parametrize("name", NUMERIC)
def test_the_defaults_reach_the_optimum(name, storage):
    case, expect = CASES[name], CASES[name]["expect"]
    X = storage(pd.DataFrame(case["X"], columns=case["columns"], dtype=case["dtype"]))
    model = LogisticRegression(**case["params"] | {"C": float(case["params"]["C"])})
    model.fit(X, case["y"], sample_weight=case["sample_weight"])
    assert_allclose(model.predict_proba(X), expect["proba"], rtol=0, atol=expect["atol_proba"])
    if "coef" in expect:
        assert_allclose(model.coef_, expect["coef"], rtol=1e-7, atol=1e-12)
        assert_allclose(model.intercept_, expect["intercept"], rtol=1e-7)
        assert ((model.coef_ == 0) >= (np.array(expect["coef"]) == 0)).all() or not model.l1_ratio
