import pytest

from oddsfit.tables.reading import ReadOptions, read_table


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save text or bytes as loans.csv, and read it."""
    monkeypatch.chdir(tmp_path)

    def read(content, *, columns=None, kinds=None, after=None, forgiving=False, **options):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "loans.csv").write_bytes(data)
        earlier = {"kinds": after.kinds, "conventions": after.conventions} if after else {}
        arguments = {"columns": columns, "kinds": kinds, "forgiving": forgiving, **earlier}
        return read_table("loans.csv", ReadOptions(**options), **arguments)

    return read


@pytest.fixture
def column(read):
    """Read cells as the column "x" of a file, beside a column that gives no clue."""

    def column(*cells, sep="\t", **arguments):
        text = f"x{sep}y\n" + "".join(f'"{cell}"{sep}a\n' for cell in cells)
        return read(text, **arguments).frame["x"].to_list()

    return column
