"""Edits that the bundled `slots` must refuse, since it would otherwise write something."""

import pytest

from explicans import InputError, Sentence, SentenceVAE


@pytest.fixture(scope="module")
def vae():
    return SentenceVAE.load(device="cpu")


def test_a_full_stop_is_no_text_for_a_role(vae):
    with pytest.raises(InputError, match="the text for ARG1 has no words"):
        vae.edit(Sentence(["wind", "moves", "sand"], ["ARG0", "V", "ARG1"]), {"ARG1": "."})


def test_words_outside_every_role_are_not_listed_as_one(vae):
    with pytest.raises(InputError, match="has no ARG1; it has no verb, and so no roles"):
        vae.edit(Sentence(["hello"], ["O"]), {"ARG1": "sand"})
