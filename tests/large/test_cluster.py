"""Fits on a real cluster of two worker processes, on loopback."""

import os

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

from oddsfit import LogisticRegression
from oddsfit.matrices.partitioned_loss import PartitionedLoss


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path_factory.mktemp("workers")),
    ) as started:
        yield started


def test_a_worker_killed_in_the_middle_of_a_pass_changes_nothing(cluster, monkeypatch, tmp_path):
    random = np.random.default_rng(0)
    X = random.normal(size=(8000, 4))
    y = X @ [1, -1, 0.5, 0] + random.logistic(size=8000) > 0
    blocks, over, last_words = da.from_array(X, (1000, 4)), PartitionedLoss.over, tmp_path / "pid"

    def fatal(loss, task, merge):
        def dying(part):
            try:
                with last_words.open("x") as file:
                    file.write(str(os.getpid()))
            except FileExistsError:
                return task(part)
            os._exit(1)

        return over(loss, dying if loss.passes >= 1 else task, merge)

    with Client(cluster) as client:
        calm = LogisticRegression(C=np.inf).fit(blocks, y).coefficients()
        before = client.run(os.getpid).values()
        monkeypatch.setattr(PartitionedLoss, "over", fatal)
        shaken = LogisticRegression(C=np.inf).fit(blocks, y).coefficients()
    assert int(last_words.read_text()) in before
    assert shaken.equals(calm)
    whole = LogisticRegression(C=np.inf).fit(X, y).coefficients()
    assert_allclose(shaken["coef", "se"], whole["coef", "se"], rtol=1e-6)
