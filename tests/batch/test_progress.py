import sys

import pytest

from explicans import InputError
from explicans.batch import progress
from explicans.batch.progress import tracked


@pytest.fixture
def prompt(monkeypatch):
    monkeypatch.setattr(sys, "ps1", ">>> ", raising=False)
    monkeypatch.setattr(progress, "_DELAY", 0)


def sizes(some):
    if "bad" in some:
        raise InputError(f"item {some.index('bad') + 1}")
    return [len(some)] * len(some)


def test_a_program_gets_one_run_and_no_bar(capsys):
    assert tracked("counting", sizes, list("abcde"), 2) == [5] * 5
    assert capsys.readouterr() == ("", "")


def test_a_person_gets_a_bar(prompt, capsys):
    assert tracked("counting", sizes, list("abcde"), 2) == [2, 2, 2, 2, 1]
    out, err = capsys.readouterr()
    assert not out and "counting" in err and "/5" in err


def test_a_fault_keeps_its_number_in_the_whole_input(prompt):
    with pytest.raises(InputError, match="item 4"):
        tracked("counting", sizes, ["a", "b", "c", "bad"], 2)
