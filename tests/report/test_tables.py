"""One table, three ways."""

import csv
import re
import shutil
import subprocess

import pytest

from explicans.report.latex import document, latex
from explicans.report.table import Change, Row, Table
from explicans.report.tex_text import escaped
from explicans.studies.analysis.records import Judged

ODD = "\\input{x} 100% & $_#^~ [a] *b <c>|`d -- β-VAE café ñ 水 \U0001f600 \x01\udcff"


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("50% of a_b & {c} $1 #2", r"50\% of a\_b \& \{c\} \$1 \#2"),
        (r"\input{x}^~", r"\textbackslash{}input\{x\}\textasciicircum{}\textasciitilde{}"),
        ("[1]\n\n*a --- b", "{[}1{]} {*}a -{}-{}- b"),
        ("β-VAE cafe\u0301 Straße", r"$\beta$-VAE caf\'{e} Stra\ss{}e"),
        ("水\x01", r"\ifdefined\Umathchar 水\else{[U+6C34]}\fi{}{[U+0001]}"),
    ],
)
def test_users_text_is_printed_and_never_run(text, source):
    assert escaped(text) == source


def test_the_csv_has_the_figures_of_the_results_unrounded(compared):
    rows = rows_of(compared.folder / "tables/metrics.csv")
    (row,) = (
        one for one in rows if (one["family"], one["metric"], one["model"]) == ("content", "MIG", "perfect")
    )
    score = compared.perfect["families"]["content"]["scores"]["mig"]
    figures = [float(row[name]) for name in ("value", "low", "high", "chance", "n")]
    assert figures == [score["value"], *score["interval"], score["chance"], score["n"]]
    tests = rows_of(compared.folder / "tables/comparisons.csv")
    assert [float(one["Holm p"]) for one in tests] == [
        one["corrected"] for one in compared.results["comparisons"]
    ]


def test_no_cell_is_a_formula_to_a_spreadsheet(compared):
    cells = [
        cell
        for path in compared.folder.glob("tables/*.csv")
        for row in rows_of(path)
        for cell in row.values()
    ]
    assert any(cell.startswith("'=") for cell in cells)
    assert not [cell for cell in cells if re.match(r"\s*([=@+]|-(?![\d.e-]+$))", cell)]


def scores(models, rows):
    score = Judged(
        0.5, (-0.001, 0.75), 1200, "lower", "", 0.25, True, control=0.125, control_name="untrained"
    )
    lines = [
        Row((f"group {at // 30}", f"row {at}"), [score, *[None] * (models - 2), score]) for at in range(rows)
    ]
    return Table("t", ODD, ("group", "row"), [f"{ODD} {at}" for at in range(models)], lines, "{}", "model")


def test_a_score_stands_with_its_interval_chance_and_control():
    source = latex(scores(2, 1))
    assert (
        r"row 0 $\downarrow$ & 1,200 & \textbf{0.50} {\scriptsize {[}0.00, 0.75{]}} & 0.25 & 0.12 & "
        in source
    )
    assert "row & $n$ & score & chance & untrained & score" in source
    assert all(source.count(f"\\{rule}rule") == 1 for rule in ("top", "bottom"))


def test_a_table_too_wide_or_long_for_a_page_is_continued_and_loses_nothing():
    source = latex(scores(5, 60))
    labels = re.findall(r"\\label\{(.*?)\}", source)
    assert labels == ["tab:t", "tab:t-part-2", "tab:t-part-3", "tab:t-part-4"]
    assert source.count(r"\textbf{0.50}") == 120


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_compiles_and_fits(compared, tmp_path):
    if subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True, check=False).returncode:
        pytest.skip("booktabs is not installed")
    folder = shutil.copytree(compared.folder / "tables", tmp_path / "tables")
    words = Table("w", "", ("a", "b"), [ODD], [Row((ODD * 3, ODD), [Change("", f"{ODD} " * 9)])] * 9, "{}")
    for table in (scores(5, 60), words):
        (folder / f"{table.name}.tex").write_text(latex(table), "utf-8")
    (folder / "all.tex").write_text(
        document(path.stem for path in folder.glob("*.tex") if path.stem != "all")
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Float too large" not in done.stdout
