import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans import InputError
from explicans.backbones.subwords import Subwords
from explicans.corpora.marked_grounds import MARKS, read_marked
from explicans.models import unwrap
from explicans.models.grounder import Grounder
from explicans.models.grounder.network import Example
from explicans.studies.controls import untrained
from explicans.studies.evaluate import evaluate
from explicans.studies.evaluation import Settings
from explicans.text.labels import LABELS
from explicans.text.records import Pair

WORDS = ["a", "The", "cat", "isn't", "runs", "[SEP]", ",", ".", " \n", "7", "é", "(", "\u200b"]
TEXT = st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join).filter(lambda t: any(map(str.isalnum, t)))


@pytest.fixture(scope="module")
def toy(trained):
    return Grounder.load(trained("grounder"), device="cpu")


def test_it_learns_the_marked_grounds(toy, toy_marked):
    scores = [evaluate(one, Settings(toy_marked)).scores["exact_ground"] for one in (toy, untrained(toy))]
    assert scores[0].value == 1 > 0.5 > scores[1].value


def test_the_loss_with_every_score_zero(toy):
    """Three words make six spans. Of those, two lack the middle word. Stopping is one more choice."""
    network = unwrap(untrained(toy)).network
    for weight in network.scorer.parameters():
        torch.nn.init.zeros_(weight)
    (words,), middle = network.read([Pair("the dog runs", "the cat runs")]), torch.tensor([[1, 1]])
    parts = network([Example(*words, LABELS.index("contradiction"), middle, middle, True)], None).parts
    expected = [math.log(7) + math.log(3) / 2, math.log(6), math.log(2)]
    assert [part.item() for part in parts.values()] == pytest.approx(expected)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(premise=TEXT, hypothesis=TEXT, label=st.sampled_from(LABELS))
def test_any_pair_has_proposals_whose_offsets_are_right(toy, premise, hypothesis, label):
    (proposals,) = unwrap(toy).propose([Pair(premise, hypothesis, label)])
    assert proposals
    for one in proposals:
        assert bool(one.given) == (label != "neutral")
        for text, words in [(hypothesis, one.claimed), *((premise, words) for words in one.given)]:
            assert text[words.start : words.end] == words.text != ""


def test_a_special_tokens_name_does_not_shift_the_subwords_after_it(tiny_nli):
    places = Subwords(str(tiny_nli)).places("[SEP] [SEP] dog", "cat")
    assert places[-4:] == [(0, 12, 15), (-1, 0, 0), (1, 0, 3), (-1, 0, 0)]


def test_pairs_without_marks_are_refused(toy_pairs):
    with pytest.raises(InputError, match="none of these pairs has marked grounds"):
        read_marked([toy_pairs / "train.csv"])


def test_every_packaged_mark_finds_its_pair(data):
    marked = read_marked([data / "esnli" / "esnli_dev_part.csv", data / "nli" / "mnli_dev.jsonl"])
    assert len(marked) == len(MARKS.read_text().splitlines())
