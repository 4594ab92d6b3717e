import pytest
import torch

from explicans.models.vae.constrained_decoding import Spelling, Spellings
from explicans.models.vae.vocabulary import END, MARKS
from explicans.nn.decoding import Search, decode

A, B, C, D, E = range(MARKS, MARKS + 5)
WORDS = [(A,), (A, C, D), (B, C)]


def test_a_word_must_be_finished_before_anything_else():
    allowed = Spellings(WORDS).allowed([(), (A,), (A, C), (B,), (B, C)], MARKS + 5)
    assert [set((row[MARKS:].nonzero()[:, 0] + MARKS).tolist()) for row in allowed] == [
        {A, B},
        {A, B, C},
        {D},
        {C},
        {A, B},
    ]
    assert allowed[:, END].tolist() == [True, True, False, False, True]


class Babbling:
    def __init__(self, rows):
        self.rows, self.random = rows, torch.Generator().manual_seed(0)

    def start(self):
        logits = torch.randn(self.rows, MARKS + 5, generator=self.random)
        return logits.index_fill(1, torch.arange(1, MARKS), -torch.inf)

    def step(self, tokens):
        return self.start()

    def reorder(self, rows):
        self.rows = len(rows)


@pytest.mark.parametrize("beams", [1, 3])
def test_whatever_is_decoded_is_made_of_the_words(beams):
    found = decode(Spelling(Babbling(40), Spellings(WORDS)), END, Search(beams=beams))
    texts = [
        "".join("abcde"[id - MARKS] for id in one.tokens) for row in found for one in row if one.finished
    ]
    assert {word for text in texts for word in text.replace("a", " a").replace("b", " b").split()} == {
        "a",
        "acd",
        "bc",
    }
