"""Edits through the bundled `slots` and tagger."""

import pytest
import torch

from explicans import ExplicansWarning, InputError, Sentence, SentenceVAE
from explicans.models import unwrap
from explicans.models.vae.network import Batch
from explicans.models.vae.vocabulary import END, MARKS
from explicans.nn.decoding import decode
from explicans.nn.tokens import pad


@pytest.fixture(scope="module")
def vae():
    return SentenceVAE.load(device="cpu")


def test_a_full_stop_is_no_text_for_a_role(vae):
    with pytest.raises(InputError, match="the text for ARG1 has no words"):
        vae.edit(Sentence(["wind", "moves", "sand"], ["ARG0", "V", "ARG1"]), {"ARG1": "."})


def test_words_outside_every_role_are_not_listed_as_one(vae):
    with pytest.raises(InputError, match="has no ARG1; it has no verb, and so no roles"):
        vae.edit(Sentence(["hello"], ["O"]), {"ARG1": "sand"})


@pytest.mark.parametrize(
    ("text", "changes", "remove", "expected"),
    [
        ("An animal requires water.", {"ARG0": "plants"}, (), "plants require water"),
        ("The cook bought rice.", {"V": "sells", "ARGM-NEG": "not"}, (), "the cook did not sell rice"),
        ("Bees cannot collect nectar in winter.", {}, "argm-tmp", "bees cannot collect nectar"),
        (
            "The café was closed by the owner.",
            {"ARGM-TMP": "at noon"},
            ["ARG0"],
            "the café was closed at noon",
        ),
    ],
)
def test_an_edit_is_english(vae, text, changes, remove, expected):
    assert vae.edit(text, changes, remove=remove) == expected


def test_a_doubtful_edit_draws_a_warning(vae):
    with pytest.warns(ExplicansWarning, match="may not be grammatical: 'sleep' takes no object"):
        assert vae.edit("the dog eats meat", {"V": "sleep"}) == "the dog sleeps meat"


def test_the_command_removes_a_role(cli):
    assert cli("edit", "a hen does not fly", "--remove", "argm-neg").stdout == "a hen [flies]\n"
    assert "--remove ROLE" in cli("edit", "a hen does not fly").stderr


@pytest.mark.parametrize("beams", [1, 2])
def test_a_reserved_piece_is_never_written(vae, monkeypatch, beams):
    own = unwrap(vae)
    unused = MARKS + own.network.vocabulary.subwords.vocabulary()["[unused908]"]
    sequence = own.network.sequence(Sentence(["wind", "moves", "sand"], ["ARG0", "V", "ARG1"]))
    tokens = pad([[*sequence[:-3], unused, *sequence[-2:]]])
    search = own.recipe.search.model_copy(update={"beams": beams})
    monkeypatch.setattr(own, "recipe", own.recipe.model_copy(update={"search": search}))
    with torch.no_grad():
        z = own.network.posterior(Batch(tokens, tokens)).mean
        assert unused in decode(own.network.stepper(z), END, search)[0][0].tokens
    (text,) = vae.decode(z.numpy())
    assert text.startswith("wind moves")
    assert "[" not in text
