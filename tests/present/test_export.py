import csv
import io
import shutil
import subprocess

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import oddsfit
from oddsfit.present.export import as_csv, as_latex, as_markdown
from tests.loans import loans

AWKWARD = [
    "=1+1",
    "a|b",
    "a\\|b",
    "`x` **y** [z](w) <b>",
    "50% & $5 #1 a_b {c} ~^",
    r"\textbf{x}",
    "[T.2]",
    "*a--b",
    'say "no"',
]


def table_of(terms):
    return pl.DataFrame({"term": terms, "coef": [-1.5e-7] * len(terms), "p": [1e-9] * len(terms)})


def markdown_cells(text):
    tokens = MarkdownIt().enable("table").parse(text)
    return [
        [(part.type, part.content) for part in token.children]
        for token in tokens
        if token.type == "inline"
    ]


def test_csv_holds_the_whole_table_with_every_digit(tmp_path):
    model = oddsfit.fit(loans(), "grade ~ income + region")
    model.save_coefficients(tmp_path / "table.CSV")
    assert pl.read_csv(tmp_path / "table.CSV").equals(model.coefficients())


def test_csv_gives_a_spreadsheet_no_formula():
    terms = ["=1+1", "+1", "-x", "@a", " =1", "x[T.a;=1]", "a-b", "x[T.=]"]
    rows = list(csv.reader(io.StringIO(as_csv(table_of(terms)))))[1:]
    assert [row[0] for row in rows] == [
        *("'=1+1", "'+1", "'-x", "'@a", "' =1", "x[T.a;'=1]", "a-b", "x[T.=]")
    ]
    assert float(rows[0][1]) == -1.5e-7


@given(st.sampled_from(AWKWARD) | st.text("`|\\*_<>[]&a ", min_size=1).map(str.strip).filter(bool))
def test_markdown_shows_any_name_as_typed(term):
    cells = markdown_cells(as_markdown(table_of([term]), 0.95))
    assert cells[3:] == [[("code_inline", term)], [("text", "-1.500e-07")], [("text", "<0.0001")]]


def test_a_line_break_in_a_name_does_not_end_its_row():
    for write, lines in ((as_markdown, 3), (as_latex, 7)):
        assert len(write(table_of(["a\nb"]), 0.95).splitlines()) == lines


def test_columns_that_are_not_valid_are_left_out(tmp_path):
    model = oddsfit.fit(loans(), "bad ~ age", penalty="ridge", strength=0.1)
    model.save_coefficients(tmp_path / "table.md")
    assert (tmp_path / "table.md").read_text().startswith("| term | coef | odds ratio |\n")


def test_latex_escapes_what_it_would_obey():
    lines = as_latex(table_of([r"[a]_\b 5%"]), 0.95).splitlines()
    assert lines[4] == r"{[}a{]}\_\textbackslash{}b 5\% & $-1.500 \times 10^{-7}$ & $<0.0001$ \\"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH")
def test_latex_compiles_with_no_package(tmp_path):
    table = as_latex(table_of([name.replace("$", "") for name in AWKWARD]), 0.95)
    source = rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source)
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_an_unknown_suffix_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(oddsfit.InputError, match=r"\.csv, \.md or \.tex"):
        oddsfit.fit(loans(), "bad ~ age").save_coefficients(tmp_path / "table.doc")
    assert not list(tmp_path.iterdir())
