import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from sklearn.exceptions import ConvergenceWarning

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/lessons.md").read_text(encoding="utf-8")


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a lesson, draw its figures, check that the page shows each, and give what it printed."""
    plt.switch_backend("agg")
    plt.close("all")
    monkeypatch.setattr(plt, "show", lambda: None)

    def lesson(name):
        runpy.run_path(str(ROOT / f"examples/lesson_{name}.py"))
        assert plt.get_fignums()
        for number in plt.get_fignums():
            plt.figure(number).draw_without_rendering()
            picture = f"images/lesson_{name}_{number}.png"
            assert picture in PAGE
            assert (ROOT / "docs" / picture).exists()
        return capsys.readouterr().out

    yield lesson
    plt.close("all")


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.\d+", text)]


def test_the_curves_lesson_draws_both_curves(run):
    run("curves")
    assert len(plt.gcf().axes) == 2


def test_the_iris_lesson_gets_every_test_row_right(run):
    printed = run("iris")
    pairs = re.findall(r"true (\w+) +predicted (\w+)", printed)
    assert len(pairs) == 20
    assert all(truth == prediction for truth, prediction in pairs)
    assert "Steps taken: 10000" in printed


def test_the_blobs_lesson_gets_the_last_ten_right(run):
    truth, predicted = re.findall(r"\[[01 ]+\]", run("blobs"))
    assert truth == predicted


def test_the_middle_rate_wins_and_the_largest_warns_as_the_page_says(run):
    with pytest.warns(ConvergenceWarning) as caught:
        slow, right, wild = map(float, re.findall(r"loss (\S+)", run("rates")))
    assert right < min(slow, wild)
    assert [str(warning.message) in " ".join(PAGE.split()) for warning in caught] == [True]


def test_l2_brings_collinear_coefficients_together(run):
    first, second, first_l2, second_l2 = numbers(run("collinear"))
    assert first < 0 < second
    assert first_l2 == pytest.approx(second_l2, abs=0.2)


def test_a_curved_boundary_beats_a_straight_one(run):
    straight, curved, _ = map(int, re.findall(r"(\d+)%", run("curved")))
    assert curved > straight


def test_ascent_prints_what_svd_does(run):
    ascent, svd = map(numbers, run("pca").splitlines())
    assert len(ascent) == 4
    assert ascent == svd
