"""The tour in examples/ runs in a real kernel, on the bundled models."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_every_cell_runs_and_each_result_shows_itself():
    tour = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    NotebookClient(tour, timeout=None, resources={"metadata": {"path": EXAMPLES}}).execute()
    outputs = [output for cell in tour.cells for output in cell.get("outputs", [])]
    shown = [output.data["text/html"] for output in outputs if output.output_type == "execute_result"]
    expected = ["entailment", "<table", "correction", "copper conducts heat", "a beagle is a kind of dog"]
    expected += ["proved", "similarity", "heavy rain produces floods", "a salmon"]
    assert [part for part, html in zip(expected, shown, strict=True) if part not in html] == []
