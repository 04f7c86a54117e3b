import numpy as np
from numpy.testing import assert_allclose

from oddsfit.core import simd
from oddsfit.core.compiled import kernel


@kernel
def apply(x, exps, logs):
    for at in range(0, len(x), simd.WIDTH):
        lanes = simd.load(x, at, len(x) - at)
        simd.store(exps, at, len(x) - at, simd.exp(0.0 - lanes))
        simd.store(logs, at, len(x) - at, simd.log1p(lanes))


def test_exp_and_log1p_match_numpy_to_the_last_digits_and_write_nothing_past_the_end():
    x = np.concatenate([[0], np.geomspace(1e-300, 700, 5000), np.linspace(0, 30, 5000)])
    exps, logs = np.full((2, len(x) + 8), -1.0)
    apply(x, exps, logs)
    assert_allclose(exps, np.append(np.exp(-x), [-1] * 8), rtol=5e-16)
    assert_allclose(logs, np.append(np.log1p(x), [-1] * 8), rtol=7e-16)
