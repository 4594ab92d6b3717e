"""Every streaming reader names a bad row, and can go on past it."""

import numpy as np
import pytest

from explicans.corpora.pairs import read_pairs
from explicans.corpora.sentences import read_sentences
from explicans.corpora.steps import read_steps
from explicans.io.tables import BadRow
from explicans.io.vectors import read_vectors
from explicans.text.errors import InputError

PAIR = '{"premise": "a", "hypothesis": "b"}\n'


@pytest.mark.parametrize(
    ("read", "name", "content", "place", "cells"),
    [
        (read_pairs, "f.csv", "premise,hypothesis\na,b\n,x\nc,d\n", "row 3", ["", "x"]),
        (read_pairs, "f.csv", "premise,hypothesis\na,b\nx,y,z\nc,d\n", "row 3", ["x", "y", "z"]),
        (read_pairs, "f.csv", 'premise,hypothesis\na,b\n"x,y\nc,d\n', "row 3", ['"x', "y"]),
        (read_pairs, "f.csv", 'premise,hypothesis\na,b\n"x,y\nc,6"\n', "row 3", ['"x', "y"]),
        (read_pairs, "f.jsonl", PAIR + "{oops\n" + PAIR, "line 2", []),
        (read_pairs, "f.jsonl", PAIR + '{"premise": "x"}\n' + PAIR, "line 2", ["x"]),
        (read_sentences, "f.txt", "ice floats\nx & V V\nfog is wet\n", "line 2", ["x & V V"]),
        (read_sentences, "f.csv", "id,text\n1,a\n2,\n3,c\n", "row 3", ["2", ""]),
        (read_steps, "f.csv", "premise_1,premise_2\na,b\nx,@1\nc,d\n", "row 3", ["x", "@1"]),
        (read_vectors, "f.csv", "id,z\n1,[1]\n2,[NaN]\n3,[3]\n", "row 3", ["2", "[NaN]"]),
        (read_vectors, "f.npy", [[1], [np.inf], [3]], "vector 2", []),
    ],
)
def test_a_bad_row_is_raised_or_given_in_its_place(tmp_path, read, name, content, place, cells):
    path = tmp_path / name
    path.write_text(content) if isinstance(content, str) else np.save(path, content)
    before, bad, after = read(path, keep_going=True)
    assert [isinstance(item, BadRow) for item in (before, bad, after)] == [False, True, False]
    assert list(bad.cells.values()) == cells
    rows = read(path)
    next(rows)
    with pytest.raises(InputError, match=f"^{name}, {place}") as raised:
        next(rows)
    assert str(raised.value) == str(bad.error)


def test_a_bad_first_row_is_no_fault_of_the_file(tmp_path):
    (tmp_path / "f.csv").write_text("sentence\na,b\nice floats\n")
    bad, good = read_sentences(tmp_path / "f.csv", keep_going=True)
    assert (bad.cells, good.text) == ({"sentence": "a", "column_2": "b"}, "ice floats")
    with pytest.raises(InputError, match="no premise column"):
        list(read_pairs(tmp_path / "f.csv", keep_going=True))
