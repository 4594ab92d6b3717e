"""The objective `semantic`: its logic on a tiny model, and its behaviour on the bundled one."""

from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch

from explicans import ExplicansWarning, InputError, Sentence, SentenceVAE, probes
from explicans.corpora.sentences import read_sentences
from explicans.models import unwrap
from explicans.models.model import DataOptions
from explicans.models.train import train
from explicans.models.vae.recipe import Noise
from explicans.models.vae.semantic.agreement import renumbered
from explicans.models.vae.semantic.augmentation import Variation
from explicans.models.vae.semantic.pursuit import held_lexemes
from explicans.models.vae.semantic.reranking import _with_articles
from explicans.models.vae.semantic.training_examples import CodeSampler, Kind
from explicans.models.vae.semantic.word_forms import lexemes
from explicans.nn.decoding import Decoded
from explicans.realize.faults import faults


@pytest.fixture(scope="module")
def sentences(toy_sentences):
    return [entry.sentence for entry in read_sentences(toy_sentences)]


@pytest.fixture(scope="module")
def toy(toy_vae):
    return SentenceVAE.load(toy_vae("semantic"), device="cpu")


@pytest.fixture(scope="module")
def bundled():
    return SentenceVAE.load("semantic", device="cpu")


def clause(subject, verb):
    words = subject.split()
    return Sentence([*words, verb], ["ARG0"] * len(words) + ["V"])


def test_a_family_has_a_words_forms_and_a_class_tells_them_apart():
    found = lexemes(["erupted", "leaves", "ground"], [])
    assert {one.text for one in found["erupt"]} == {"erupt", "erupts", "erupted", "erupting"}
    assert len({one.word_class for one in found["erupt"]}) == 4
    assert {one.text: one.plural for one in found["erupt"]}["erupts"] == "erupt"
    assert "leaves" in [one.text for one in found["leaf"]]
    assert "ground" in found and found["not"][0].weight > 1 > found["the"][0].weight


def test_a_block_depends_on_its_own_words_and_the_topic_on_all(toy):
    first, second = toy.encode([clause("the dog", "runs"), clause("a cat", "runs")])
    differing = {name for name, at in toy.blocks.items() if not np.allclose(first[at], second[at], atol=1e-5)}
    assert differing == {"ARG0", "topic"}
    assert not first[toy.blocks["ARG1"]].any()


def test_a_meaning_is_the_weighted_sum_of_its_words(toy):
    network = unwrap(toy).network
    lexicon, z = network.lexicon, torch.from_numpy(toy.encode(clause("the dog", "runs")))
    the, dog, runs = lexicon.meanings(torch.tensor(lexicon.vocabulary.ids(["the", "dog", "runs"])))
    verb, subject, *_, topic = network.encoder.parts(z).meanings[0]
    expected = torch.stack([runs, 0.15 * the + dog, runs + 0.15 * the + dog])
    torch.testing.assert_close(torch.stack([verb, subject, topic]), expected, atol=1e-3, rtol=0)


def test_the_code_leaves_out_a_verbs_number_but_not_its_tense(toy):
    runs, run, ran = toy.encode([clause("the dog", verb) for verb in ("runs", "run", "ran")])
    assert np.allclose(runs, run, atol=1e-3) and not np.allclose(runs, ran, atol=1e-3)


def test_a_bridge_is_a_third_sentence_and_near_an_end_that_end(toy, sentences):
    own = unwrap(
        SentenceVAE(type(unwrap(toy))(unwrap(toy).recipe, torch.device("cpu"), unwrap(toy).manifest))
    )
    own.network.lexicon.load_state_dict(unwrap(toy).network.lexicon.state_dict())
    course = CodeSampler(own.network, sentences)
    listed = course.listed(Random(0))
    assert Counter(one.kind for one in listed) == dict(zip(Kind, (72, 12, 12, 12), strict=True))
    bridges = [one for one in listed if one.kind is Kind.BETWEEN]
    assert {one.share < 0.25 for one in bridges} == {True, False}
    for one in bridges:
        assert one.target == one.first if one.share < 0.25 else one.target not in (one.first, one.second)
    ends = toy.encode([sentences[bridges[0].first], sentences[bridges[0].second]])
    expected = ends[0] + bridges[0].share * (ends[1] - ends[0])
    np.testing.assert_allclose(course.batch(bridges[:1], Random(0)).codes[0], expected, atol=1e-4)


def test_a_new_subject_takes_its_verb_along(bundled):
    given = [clause("the dog", "runs"), clause("a cat", "sings")]
    vary, random = Variation(unwrap(bundled).network.lexicon, given, Noise()), Random(0)
    found = {" ".join(vary(given[0], random).words) for _ in range(3_000)}
    assert {"the dog runs", "she runs", "they run", "the dog and a cat run"} <= found
    assert not {"she run", "they runs", "the dog and a cat runs"} & found


def test_it_gives_back_sentences_unlike_its_training_data(bundled):
    texts = ["the waiter brought an umbrella", "my neighbour is painting her fence", "prices rose in march"]
    assert bundled.decode(bundled.encode(texts)) == texts


def test_the_verb_agrees_with_a_new_subject(bundled):
    one, many = bundled.encode(["an animal requires water", "tall trees block light"])
    one[bundled.blocks["ARG0"]] = many[bundled.blocks["ARG0"]]
    assert bundled.decode(one) == ["tall trees require water"]


def test_nearness_is_of_meaning_and_of_roles(bundled):
    texts = ["a wolf chased the deer", "the deer was chased by a wolf", "a coyote pursued the elk"]
    z = bundled.encode([*texts, "the deer chased a wolf", "a clerk filed the letter"])
    _, passive, like, swapped, unlike = z @ z[0] / np.linalg.norm(z, axis=1) / np.linalg.norm(z[0])
    assert passive > swapped > unlike and like > unlike + 0.15


def test_a_word_that_it_lacks_is_spelled_out_and_takes_a_known_ones_meaning(bundled):
    texts = ["the hydrogeologist measured the well", "mr okonkwo paid £ 1,250 at 9:45"]
    z = bundled.encode(texts)
    assert bundled.decode(z) == texts
    (known,) = bundled.stand_ins(texts[0]).values()
    (like,), topic = bundled.encode(texts[0].replace("hydrogeologist", known)), bundled.blocks["topic"]
    np.testing.assert_allclose(z[0, topic], like[topic], atol=1e-3)


def test_a_word_that_it_cannot_spell_is_read_as_a_known_one_with_a_warning(bundled):
    with pytest.warns(ExplicansWarning, match="'ρολόι' as '[a-z]+'"):
        (text,) = bundled.decode(bundled.encode("the old ρολόι measured the hours"))
    assert text.endswith("measured the hours") and text.isascii()


def test_a_past_tense_that_is_spelled_like_the_present_stays_past(bundled):
    texts = ["a car hit the wall", "a car hits the wall", "she put the kettle on", "knives cut bread"]
    assert bundled.decode(bundled.encode(texts)) == texts


def test_vectors_that_the_last_release_stored_decode_as_they_did(bundled):
    stored = np.load(Path(__file__).parents[2] / "format_1" / "semantic_vectors.npz")
    assert bundled.decode(stored["codes"]) == stored["decoded"].tolist()


def test_pursuit_finds_the_words_of_a_sum_and_tells_a_blend(bundled):
    lexicon = unwrap(bundled).network.lexicon
    ids = torch.tensor(lexicon.vocabulary.ids(["broth", "soup", "simmer", "ladle", "the"]))
    counts = torch.tensor([[1, 1, 2, 0, 0.15], [0.5, 0, 0, 0.5, 0]])
    held, exact = held_lexemes((counts @ lexicon.meanings(ids))[:, None], lexicon)
    assert held[0, 0].nonzero()[:, 0].tolist() == sorted(lexicon.lexeme[ids[:3]].tolist())
    assert exact.tolist() == [True, False]


def test_training_on_from_a_model_adds_words_and_keeps_its_codes(toy, toy_vae, sentences, tmp_path):
    corpus = tmp_path / "more.txt"
    corpus.write_text("the zebra gallops & ARG0 ARG0 V\na dog yodels & ARG0 ARG0 V\n")
    recipe = unwrap(toy).recipe
    recipe = recipe.model_copy(update={"training": recipe.training.model_copy(update={"steps": 2})})
    with pytest.warns(ExplicansWarning, match="too few rows"):
        train(recipe, DataOptions([corpus], device="cpu"), tmp_path / "grown", init=str(toy_vae("semantic")))
    grown = SentenceVAE.load(tmp_path / "grown", device="cpu")
    assert toy.stand_ins("zebra galloping") and not grown.stand_ins("zebra galloping")
    np.testing.assert_allclose(grown.encode(sentences), toy.encode(sentences), atol=1e-5)


def test_a_missing_article_is_given_back_but_is_not_written_unasked(bundled):
    texts = ["nose is a kind of organ", "a snow covers the hills"]
    assert bundled.decode(bundled.encode(texts[0])) == texts[:1]
    network = unwrap(bundled).network
    read = [Decoded(network.sequence(one)[:-1], True) for one in bundled.tagger.tag(texts)]
    parsed = zip(read, bundled.tagger.parse(texts), strict=True)
    mended = [network.vocabulary.text(_with_articles(network.encoder, *one).tokens) for one in parsed]
    assert mended == ["a nose is a kind of organ", "snow covers the hills"]


def test_a_row_decodes_alike_alone_and_in_a_batch(bundled):
    z = bundled.encode(["a violin has four strings", "the senator vetoed the bill"])
    z = np.stack([*z, z.mean(0)])
    assert bundled.decode(z) == [bundled.decode(row)[0] for row in z]


def test_an_analogy_keeps_its_words_where_the_forms_do_not_add_up(bundled):
    denied = probes.analogy(bundled, "dogs bark", "dogs do not bark", "cats like milk")
    assert denied.text == "cats do not like milk"
    with pytest.warns(ExplicansWarning, match="changed no word"):  # "drove" is not of the class of "walked"
        kept = probes.analogy(bundled, "i walk to work", "i walked to work", "she drives to school")
    assert kept.text == "she drives to school"


def test_a_traversed_verb_keeps_its_tense_and_comes_from_like_sentences(bundled):
    corpus = ["a cat chases a mouse", "the sun warms the sea", "a cook stirs the soup", "smoke rises"]
    corpus += ["a plant depends on light", "glass is made of sand", "the baby sleeps"]
    (line,) = probes.traverse(bundled, corpus, "the lawyer questioned the witness", block="V", count=1)
    verbs = {point.text.removeprefix("the lawyer ").removesuffix(" the witness") for point in line.points}
    assert {"questioned"} < verbs <= {"questioned", "chased", "warmed", "stirred"}
    assert bundled.decode([point.code for point in line.points]) == [point.text for point in line.points]


def test_a_code_that_decodes_to_more_than_can_be_encoded_is_still_traversed(bundled, monkeypatch):
    corpus = probes.encode_corpus(bundled, ["a cat chases a mouse", "the sun warms the sea", "smoke rises"])
    monkeypatch.setattr(bundled, "decode", lambda z: ["owls hunt " + "small mice and " * 50] * len(z))
    (line,) = probes.traverse(bundled, corpus, corpus.codes[0], block="V", count=1, points=2)
    assert [point.text[:9] for point in line.points] == ["owls hunt"] * 2


def test_a_sum_is_read_as_the_mean_and_a_product_as_nothing(bundled):
    given = "a cat drinks milk", "a cow eats grass"
    assert probes.combine(bundled, "add", *given).text == probes.combine(bundled, "mean", *given).text != ""
    with pytest.warns(ExplicansWarning, match="stands for no sentence"):
        assert probes.combine(bundled, "product", *given).text == ""
    with pytest.warns(ExplicansWarning, match="nothing is left"):
        assert probes.combine(bundled, "subtract", given[0], given[0]).text == ""


def test_a_difference_loses_what_both_have(bundled):
    words = probes.combine(bundled, "subtract", "the old chef cooked pasta", "the old man bought bread").text
    assert "old" not in words and words.endswith("chef cooked pasta")


def test_a_path_has_the_users_own_word_and_not_its_stand_in(bundled):
    path = probes.interpolate(bundled, "the hydrogeologist measured the well", "a dog barks", points=1)
    assert path.points[0].text == "the hydrogeologist measured the well"


def test_an_analogy_warns_of_a_change_to_a_role_that_the_third_lacks(bundled):
    with pytest.warns(ExplicansWarning, match="ARG1 changes, and the third has none"):
        probes.analogy(bundled, "cows eat hay", "cows eat corn", "dogs bark")


def test_no_garbled_word_of_the_corpus_stands_in(bundled):
    read = bundled.stand_ins(["curie", "curacao", "curacoa"])
    assert read and all(word.isascii() for word in read.values())


def test_a_path_has_no_broken_sentence_and_each_point_decodes_as_its_text(bundled):
    ends = "i stuffed the peppers with rice", "he bowled well but dropped an easy catch"
    path = probes.interpolate(bundled, *ends)
    texts, z = [point.text for point in path.points], bundled.encode(ends)
    assert (texts[0], texts[-1]) == ends and set(texts) - set(ends)
    assert bundled.decode([point.code for point in path.points]) == texts
    raw = bundled.decode(np.linspace(*z, 11))
    assert raw != texts and all(
        point.replaced or point.text == own for point, own in zip(path.points, raw, strict=True)
    )
    swapped = probes.interpolate(bundled, "dogs chase cats", "cats chase dogs", points=4).points
    assert [point.text[:4] for point in swapped] == ["dogs"] * 3 + ["cats"] * 3
    assert not any(faults(bundled.tagger.tag(texts), bundled.tagger.parse))


def test_a_role_too_long_to_read_back_draws_a_warning_and_is_not_steered(bundled):
    words = ["rain", "causes", *["deep", "floods", "and"] * 20, "mud"]
    sentence = Sentence(words, ["ARG0", "V", *["ARG1"] * 61], heads={"V": "cause"})
    with pytest.warns(ExplicansWarning, match="has a role too long"):
        bundled.encode(sentence)
    with pytest.raises(InputError, match="has 63 words; the limit for steering is 60"):
        probes.steer(bundled, [], sentence, ("V", "cause"), ("V", "mean"))


def test_a_verb_takes_its_subjects_number_unless_the_subject_may_be_an_act(bundled):
    texts = ["the verse come before the coda", "laying eggs takes time", "the dog barks and run away"]
    assert renumbered(bundled.tagger.tag(texts), bundled.tagger.parse) == [{2: "comes"}, {}, {4: "runs"}]
