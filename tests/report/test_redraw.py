"""A results.json from the first release still gives its whole report."""

import json
import shutil
from pathlib import Path

import pytest

import explicans
from explicans import InputError
from explicans.report.folder import read_results, results_json

STORED = Path(__file__).parents[1] / "format_1" / "results.json"


def test_a_stored_analysis_is_drawn_whole_with_its_own_figures(cli, tmp_path):
    shutil.copy(STORED, tmp_path)
    (tmp_path / "projector").mkdir()
    (tmp_path / "projector/vectors-1.tsv").touch()
    status, stdout, stderr = cli("analyze", "--redraw", tmp_path, "-o", tmp_path)
    assert status == 0, stderr
    stored, page = json.loads(STORED.read_text()), (tmp_path / "report.html").read_text("utf-8")
    assert json.loads((tmp_path / "results.json").read_text()) == stored
    assert (tmp_path / "projector/vectors-1.tsv").exists()
    assert all(one["text"][:40] in " ".join(stdout.split()) for one in stored["models"][0]["findings"])

    sections = "findings scores map clusters arithmetic trees samples topics omissions"
    assert all(f'<h2 id="{name}">' in page for name in sections.split())
    figures = (
        "blocks clusters consistency dimensions metrics recall separability topic-consistency tree-1 tree-2"
    )
    assert sorted(path.stem for path in tmp_path.glob("figures/*.pdf")) == figures.split()
    tables = "consistency evidence hypotheses interpolation interpolations-1 metrics recall separability "
    tables += "steering topic-consistency topics traversals-1 walk-1"
    assert sorted(path.stem for path in tmp_path.glob("tables/*.csv")) == tables.split()
    assert "before grammar was checked" in page
    assert str(stored["models"][1]["families"]["content"]["scores"]["z_diff"]["value"]) in (
        (tmp_path / "tables/metrics.csv").read_text("utf-8")
    )


def test_nothing_of_a_new_analysis_is_lost_in_reading_it(compared):
    assert json.loads(results_json(read_results(compared.folder)[0])) == compared.results


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,tense", "is not the results.json of an analysis"),
        ("[1]", "is not the results.json"),
        ('{"format": 2}', "has format 2, and this release reads 1"),
        ('{"format": 1}', "is damaged: version: Field required"),
    ],
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "r.json").write_text(content)
    with pytest.raises(InputError, match=message):
        explicans.analyze(output=tmp_path / "out", redraw=tmp_path / "r.json")
    assert not (tmp_path / "out").exists()


def test_tables_that_the_user_typed_beside_an_old_analysis_are_not_replaced(tmp_path):
    shutil.copy(STORED, tmp_path)
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/metrics.tex").write_text("mine")
    with pytest.raises(InputError, match=r"metrics\.tex is not from an earlier analysis"):
        explicans.analyze(output=tmp_path, redraw=tmp_path)
