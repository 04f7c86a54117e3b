"""The page in a real browser."""

import shutil

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

import oddsfit
from tests.loans import loans

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on the PATH")

FORMULA = "bad ~ income + age * owner + region + opened"
CELLS = ("#cleared", "#alarms", "#missed", "#found")
READINGS = (*CELLS, "#cutoff-text", "#recall", "#precision", "#specificity")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a model's report. Every test fails if its page fetches, complains or pops up."""
    events, pages = [], []

    def opened(model, width=1200, **settings):
        model.report(path := tmp_path / "report.html")
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True, **settings)
        page.on("request", lambda each: each.url == path.as_uri() or events.append(each.url))
        for kind in ("console", "pageerror"):
            page.on(kind, lambda each: events.append(str(each)))
        page.on("dialog", lambda each: (events.append(each.message), each.dismiss()))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert events == []


def read(page, selectors):
    return [page.inner_text(each) for each in selectors]


def test_the_slider_gives_the_confusion_matrix_of_each_cutoff(show):
    page = show(oddsfit.fit(loans(), FORMULA))
    before = page.locator("#on-roc").bounding_box()
    page.locator("#cutoff").fill("31")
    page.locator("#cutoff").press("ArrowLeft")
    metrics = oddsfit.fit(loans(), FORMULA, cv=5, threshold=0.3).fitted.cross_validation
    assert read(page, CELLS) == [str(count) for row in metrics.confusion_matrix for count in row]
    assert read(page, ["#cutoff-text", "#recall"]) == ["30%", f"{metrics.recall:.0%}"]
    after = page.locator("#on-roc").bounding_box()
    assert after["x"] > before["x"]
    assert after["y"] < before["y"]

    page.locator("#cutoff").press("End")
    assert read(page, ["#found", "#alarms", "#precision"]) == ["0", "0", "\N{EN DASH}"]
    assert not page.locator("#on-precision").is_visible()


def test_without_scripts_the_page_shows_the_models_own_cutoff(show):
    model = oddsfit.fit(loans(), FORMULA, cost_fp=1, cost_fn=3)
    still = show(model, java_script_enabled=False)
    assert not still.locator("#cutoff").is_visible()
    assert read(still, READINGS) == read(show(model), READINGS)


@pytest.mark.parametrize("target", ["bad", "grade"])
def test_names_and_levels_stay_text(show, target):
    script, image = "</title></script><script>alert(1)</script>", '"><img src=x onerror=alert(2)>'
    levels = ["{{ 7 * 7 }}", "'><b id=planted>&amp;", "<!-- 北京 $x$"]
    frame = loans().select(
        pl.col(target).replace({"yes": levels[1], "b": levels[1]}).alias(script),
        pl.col("income").alias(image),
        pl.col("region").replace(["East", "North", "West"], levels).alias("</style><u>"),
    )
    positive = {"positive": levels[1]} if target == "bad" else {}
    page = show(oddsfit.fit(frame, target=script, **positive))
    assert page.locator("img, u, #planted").count() == 0
    assert page.locator("script").count() == 1
    assert script in page.title()
    assert script in page.inner_text("h1")
    for text in (image, "</style><u>", *levels):
        assert text in page.inner_text("#forest")
        assert text in page.inner_text("#effects")
    assert f"</style><u>[T.{levels[2]}]" in page.inner_text("#details")


@pytest.mark.parametrize("width", [320, 768, 1400])
def test_nothing_is_wider_than_the_screen(show, width):
    name = "how_long_the_applicant_has_lived_at_their_present_address_in_whole_years"
    frame = loans().rename({"age": name}).with_columns(pl.col("region") + "ern" * 20)
    for target in ("bad", "grade"):
        page = show(oddsfit.fit(frame, f"{target} ~ {name} * owner + region + opened"), width)
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_dots_stand_where_the_axis_says(show):
    model = oddsfit.fit(loans(), "bad ~ region")
    page = show(model)

    def centre(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2

    one, two = (centre(page.locator(".forest .ticks").get_by_text(t, exact=True)) for t in "12")
    drawn = [2 ** ((centre(dot) - one) / (two - one)) for dot in page.locator(".forest .dot").all()]
    assert drawn == pytest.approx(model.coefficients()["odds_ratio"][1:], rel=0.01)


def test_it_prints_on_a_few_sheets_with_the_counts_and_no_slider(show):
    page = show(oddsfit.fit(loans(), FORMULA), width=680)
    page.emulate_media(media="print")
    assert not page.locator("#cutoff").is_visible()
    assert page.locator("#found").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 680
    assert 2 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 5
