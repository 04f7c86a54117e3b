"""docs/researchers.md runs, and says what the fit finds."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs" / "researchers.md").read_text(encoding="utf-8")


def test_the_page_goes_from_file_to_report_in_ten_lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks, names = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), {}
    assert len(blocks[0].splitlines()) <= 10
    for block in blocks:
        exec(block, names)
    assert (tmp_path / "birthwt.html").stat().st_size
    smoke = names["model"].coefficients().filter(term="smoke").row(0, named=True)
    effect = names["model"].margins().filter(column="smoke")["effect"].item()
    assert f"{smoke['odds_ratio']:.2f} times the odds" in PAGE
    assert f"{smoke['or_low']:.2f} to {smoke['or_high']:.2f}), or {100 * effect:.0f} more" in PAGE
