"""Draws report.png. Run it from the repository root, with Chromium on the PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import oddsfit

WIDTH, GAP = 992, 16


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        oddsfit.fit("examples/penguins.csv", target="sex").report(path := Path(folder, "r.html"))
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": 900})
        page.goto(path.as_uri())
        whole = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")

        def edges(selector):
            box = page.locator(selector).first.bounding_box()
            return round(box["y"]), round(box["y"] + box["height"])

        # The top of the page on the left, and its forest, curves and slider on the right.
        left = [(20, edges("#cautions")[1] + 36)]
        right = [(edges(".forest")[0] - 20, edges(".forest")[1] + 8)]
        right += [(edges(each)[0] - 14, edges(each)[1] + 16) for each in (".three", ".explorer")]
    height = max(sum(bottom - top for top, bottom in side) for side in (left, right))
    picture = Image.new("RGB", (2 * WIDTH + 3 * GAP, height + 2 * GAP), "#e9edf1")
    for place, side in enumerate((left, right)):
        x, y = GAP + place * (WIDTH + GAP), GAP
        picture.paste("white", (x, y, x + WIDTH, y + height))
        for top, bottom in side:
            picture.paste(whole.crop((0, top, WIDTH, bottom)), (x, y))
            y += bottom - top
    small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(Path(__file__).with_name("report.png"), optimize=True)


if __name__ == "__main__":
    main()
