"""The same answer, to the last bit, however the process is run."""

import multiprocessing
import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from joblib import Parallel, delayed
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.data import correlated
from oddsfit import LogisticRegression
from oddsfit.core.threads import workers

X, y = correlated(120_000, 40)


def fit(_=None):
    return LogisticRegression().fit(X, y).coef_


def test_the_number_of_threads_does_not_change_the_answer():
    with threadpool_limits(1):
        alone = fit()
    assert_array_equal(fit(), alone)


def test_a_limit_of_one_thread_is_obeyed():
    with threadpool_limits(1):
        assert set(workers.map(lambda _: threading.get_ident(), 1000)) == {threading.get_ident()}


def test_fits_in_several_threads_agree_and_leave_blas_as_it_was():
    expected, before = fit(), threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        for coef in pool.map(fit, range(8)):
            assert_array_equal(coef, expected)
    assert threadpool_info() == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_fit_works_after_fork():
    expected = fit()
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        context.Process(target=lambda: results.put(fit()), daemon=True).start()
    assert_array_equal(results.get(timeout=60), expected)


def test_a_fit_works_in_joblib():
    for model in Parallel(2)(delayed(LogisticRegression().fit)(X, y) for _ in range(2)):
        assert_array_equal(model.coef_, fit())


def run(code, **environment):
    command = [sys.executable, "-c", "import numpy as np, oddsfit\n" + code]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


FIT = """
from oddsfit.matrices.kernels import sweep
X, y = np.array([[0.0], [0], [0], [1], [1], [1]]), [0, 0, 1, 0, 1, 1]
model = oddsfit.LogisticRegression(C=np.inf).fit(X, y)
print(np.exp(model.coef_).round(9), len(sweep.stats.cache_hits))
"""


def test_a_fit_works_where_no_cache_can_be_written():
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert run(FIT, **nowhere) == "[[4.]] 0"


def test_a_later_process_compiles_nothing():
    fit()
    assert run(FIT) == "[[4.]] 1"
