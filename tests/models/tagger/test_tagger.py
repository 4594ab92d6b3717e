from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans import ExplicansWarning, InputError, RoleTagger, Sentence, Span
from explicans.corpora.propbank import read_propbank
from explicans.models.model import DataOptions
from explicans.models.tagger.examples import augmented
from explicans.models.tagger.network import TAGS
from explicans.models.tagger.recipe import Noise
from explicans.models.tagger.viterbi import best_frames, best_tags
from explicans.models.train import load_recipe, train
from explicans.text.roles import spans_of
from explicans.training.folder import read_folder

WORDS = st.sampled_from(["the", "dog", "runs", "is", "because", "melts", "Xq", ",", "\u200b"])


@pytest.fixture(scope="module")
def tagger(trained):
    return RoleTagger.load(trained("tagger", "training.steps=150"), device="cpu")


def valid(tags, predicate):
    continued = all(after[:2] != "I-" or after[2:] == before[2:] for before, after in pairwise(["O", *tags]))
    return continued and [index for index, tag in enumerate(tags) if tag == "B-V"] == [predicate]


@pytest.mark.parametrize("seed", range(8))
def test_viterbi_finds_what_brute_force_does(seed):
    live = ["O", "B-V", "I-V", "B-ARG0", "I-ARG0", *TAGS[-2:]]
    columns = [TAGS.index(tag) for tag in live]
    scores = np.full((4, 4, len(TAGS)), -50, dtype=np.float32)
    scores[..., columns] = np.random.default_rng(seed).normal(size=(4, 4, len(live)))
    scores[..., 2::2] += 1  # I- tags tempt a decoder that ignores the constraints
    predicates, lengths = [0, 3, 1, 0], [4, 4, 3, 1]
    expected = [
        max(
            (list(tags) for tags in product(live, repeat=length) if valid(tags, predicate)),
            key=lambda tags, table=table: sum(table[word, TAGS.index(tag)] for word, tag in enumerate(tags)),
        )
        for table, predicate, length in zip(scores, predicates, lengths, strict=True)
    ]
    assert best_tags(scores, predicates, lengths) == expected


def test_a_core_role_that_would_come_twice_gives_way_where_it_is_less_sure():
    scores = np.full((2, 3, len(TAGS)), -9, dtype=np.float32)
    scores[:, [0, 2], TAGS.index("B-ARG1")] = 0
    scores[0, 0, TAGS.index("B-ARG0")] = scores[1, 2, TAGS.index("B-ARG2")] = -1
    assert best_frames(scores, [1, 1], [3, 3]) == [["B-ARG0", "B-V", "B-ARG1"], ["B-ARG1", "B-V", "B-ARG2"]]


def test_every_verb_has_a_frame_and_the_main_clause_gives_the_roles(tagger):
    (sentence,) = tagger.tag("The Dog runs because ice melts")
    assert sentence.words == ["The", "Dog", "runs", "because", "ice", "melts"]
    assert sentence.roles == ["ARG0", "ARG0", "V", "ARGM-CAU", "ARGM-CAU", "ARGM-CAU"]
    assert sentence.heads == {"ARG0": "dog", "V": "run", "ARGM-CAU": "melt"}
    assert sentence.frames[1].spans == [Span("ARG1", 4, 5, "ice"), Span("V", 5, 6, "melt")]


def test_no_verb_gives_no_frame_and_no_error(tagger):
    assert tagger.tag("the cat") == [Sentence(["the", "cat"], ["O", "O"])]
    assert tagger.tag([]) == []


def has_a_word(words):
    return any(map(str.isalnum, "".join(words)))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(sentences=st.lists(st.lists(WORDS, min_size=1, max_size=9).filter(has_a_word), min_size=1, max_size=4))
def test_any_words_give_valid_frames_whatever_their_batch(tagger, sentences):
    for words, sentence in zip(sentences, tagger.tag(sentences), strict=True):
        assert sentence.words == words
        assert all(
            valid(frame.tags, frame.predicate) and len(frame.tags) == len(words) for frame in sentence.frames
        )
        assert all(frame.tags.count(f"B-ARG{n}") < 2 for frame in sentence.frames for n in range(6))
        assert tagger.tag([words]) == tagger.tag(sentence) == [sentence]


def test_the_longest_sentence_is_tagged_whole(tagger):
    assert len(tagger.tag("the dog runs because melts " * 50)[0].roles) == 250
    with pytest.raises(InputError, match=r"the sentence 'xyz xyz .*' comes to 602 subword tokens"):
        tagger.tag(["the dog runs", "xyz " * 200])


@pytest.mark.parametrize(
    ("text", "message"), [("le chat est sur la table", "not look like English"), ("a \u2603 melts", "lacks")]
)
def test_unreadable_text_draws_one_warning(tagger, text, message):
    with pytest.warns(ExplicansWarning, match=message) as caught:
        assert len(tagger.tag(["the dog runs", text, text + " x"])) == 3
    assert len(caught) == 1


def test_noise_keeps_each_word_in_its_role(toy_propbank):
    def roles(sentence, frame):
        return [(word, tag[2:]) for word, tag in zip(sentence.words, frame.tags, strict=True)]

    random, lengths = Random(0), set()
    original = read_propbank(toy_propbank / "train.jsonl")[3]
    by_verb = {original.words[frame.predicate]: roles(original, frame) for frame in original.frames}
    for _ in range(60):
        noisy = augmented(original, Noise(clause=0.5, bare=0.8), random)
        lengths.add(len(noisy.words))
        for frame in noisy.frames:
            assert valid(frame.tags, frame.predicate)
            assert set(roles(noisy, frame)) <= set(by_verb[noisy.words[frame.predicate]])
            assert len(spans_of(frame.tags)) > 1
    assert lengths == {2, 5, 6}


def test_a_second_stage_can_keep_a_share_of_its_start(trained, toy_recipes, toy_propbank, tmp_path):
    first, data = trained("tagger", "training.steps=150"), DataOptions([toy_propbank], device="cpu")

    def weights(share, init=str(first)):
        recipe = load_recipe(toy_recipes["tagger"], ["training.steps=3", f"training.init_share={share}"])
        train(recipe, data, tmp_path / str(share), init=init)
        return read_folder(tmp_path / str(share)).weights["to_tag.weight"].float()

    start, tuned = read_folder(first).weights["to_tag.weight"].float(), weights(0.0)
    assert (tuned - start).abs().max() > 5e-3
    np.testing.assert_allclose(weights(0.75), 0.75 * start + 0.25 * tuned, atol=1e-3)
    with pytest.raises(InputError, match="--init must name"):
        weights(0.5, None)


@pytest.fixture(scope="module")
def bundled():
    return RoleTagger.load()


@pytest.mark.parametrize("text", ["granite is a kind of rock", "Granite is a kind of rock."])
def test_bundled_a_copula(bundled, text):
    (sentence,) = bundled.tag(text)
    assert sentence.roles[:6] == ["ARG1", "V", "ARG2", "ARG2", "ARG2", "ARG2"]
    assert sentence.heads == {"ARG1": "granite", "V": "be", "ARG2": "kind"}


def test_bundled_auxiliaries_and_conditions_are_not_the_main_verb(bundled):
    (sentence,) = bundled.tag("if a pond freezes then the fish are trapped by the ice")
    assert (sentence.heads["V"], sentence.roles[0]) == ("trap", "ARGM-ADV")


def test_bundled_no_verb(bundled):
    assert not bundled.tag("the old stone bridge")[0].frames


def test_bundled_verbs_that_look_like_nouns(bundled):
    texts = ["a cat drinks milk", "rubber blocks heat", "Leaves absorb carbon dioxide.", "Rain falls."]
    assert [one.heads.get("V") for one in bundled.tag(texts)] == ["drink", "block", "absorb", "fall"]


def test_bundled_a_passive_has_the_roles_of_its_active(bundled):
    active, passive = bundled.tag(["Warm air melts the snow.", "The snow is melted by warm air."])
    assert active.heads == passive.heads == {"ARG0": "air", "V": "melt", "ARG1": "snow"}
