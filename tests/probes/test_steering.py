from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from explicans import ExplicansWarning, InputError, Sentence, probes

CAUSE, MEAN = ("V", "cause"), ("V", "mean")


def labelled(codes, verbs):
    sentences = [Sentence([f"s{row}"], ["V"], heads={"V": verb}) for row, verb in enumerate(verbs)]
    return probes.EncodedCorpus(sentences, codes)


def values(scores):
    return {name: score.value for name, score in scores.items()}


def test_a_perfect_code_is_separable_by_one_split(one_hot, corpus):
    found = probes.separability(one_hot, corpus + corpus, CAUSE, MEAN)
    assert values(found.scores) == {"separability": 1, "density": 1, "accuracy": 1}
    assert (found.counts, len(found.tree)) == ((36, 36), 3)  # copies count once
    assert (found.tree[0].dimension, found.tree[0].threshold) in ((15, 0.5), (16, 0.5))


def test_separability_matches_a_confusion_matrix_worked_out_by_hand():
    codes = np.repeat([[0, 0], [1, 1]], [35, 15], axis=0)  # 5 of the 20 "mean" look like "cause"
    scores = probes.separability(None, labelled(codes, ["cause"] * 30 + ["mean"] * 20), CAUSE, MEAN).scores
    assert list(values(scores).values()) == pytest.approx([(60 / 65 + 30 / 35) / 2, (1 + 15 / 20) / 2, 0.9])
    assert [score.chance for score in scores.values()] == pytest.approx([(42 / 65 + 12 / 35) / 2, 0.5, 0.6])


def test_noise_is_at_chance_although_a_tree_can_fit_it():
    codes = np.random.default_rng(0).normal(size=(400, 8))
    scores = probes.separability(None, labelled(codes, ["cause"] * 320 + ["mean"] * 80), CAUSE, MEAN).scores
    assert all(
        scores[name].value == pytest.approx(scores[name].chance, abs=0.06)
        for name in ("separability", "density")
    )


def test_the_walk_follows_the_tree_and_crosses_its_thresholds(one_hot):
    random = np.random.default_rng(0)
    codes = random.uniform(-1, 1, (300, 3))
    codes[:, 2] = 1e-4 * (codes[:, :2] > 0).all(1)  # collapsed: it separates, but no decoder would hear it

    def decode(some):
        return ["heat means rust" if (code[:2] > 0).all() else "heat causes rust" for code in some]

    model = SimpleNamespace(encode=lambda _: [[-0.5, -0.5, 0]], decode=decode, tagger=one_hot.tagger)
    known = labelled(codes, [text.split()[1][:-1] for text in decode(codes)])
    (path,) = probes.steer(model, known, "heat causes rust", CAUSE, MEAN, single_walk=True)
    assert sorted(step.dimension for step in path.steps) == [0, 1]
    assert [step.text for step in path.steps] == ["heat causes rust", "heat means rust"]
    assert all(abs(step.threshold) < 0.05 and step.moves[0].value > 0.3 for step in path.steps)
    tree = probes.separability(None, known, CAUSE, MEAN).tree
    assert all(
        b in (tree[a].below, tree[a].above) or a in (tree[b].below, tree[b].above)
        for a, b in pairwise(path.nodes)
    )
    assert (tree[path.nodes[0]].counts[1], tree[path.nodes[-1]].counts[0], path.arrived) == (0, 0, True)


def test_in_a_wide_latent_one_walk_fails_and_carrying_on_arrives(wide, corpus):
    sentences = [text for text in corpus if "causes" in text]
    walks = probes.steer(wide, corpus, sentences, CAUSE, MEAN, single_walk=True)
    assert set(values(probes.steering_scores(walks)).values()) == {0}
    paths = probes.steer(wide, corpus, sentences, source=CAUSE, target=MEAN)
    assert [path.text for path in paths] == [text.replace("causes", "means") for text in sentences]
    scores = probes.steering_scores(paths)
    assert [scores[name].value for name in ("arrival", "survival", "argument_kept")] == [1, 1, 1]
    assert scores["survival"].chance == pytest.approx(5 / 35, abs=0.06)  # 5 of the 35 others share a noun
    assert 30 < scores["dimensions"].value < 84
    for path in paths:
        code = wide.encode([path.sentence])[0]
        for step in path.steps:
            for move in step.moves:
                assert 168 <= move.dimension < 336
                assert (code[move.dimension] > move.threshold) != (move.value > move.threshold)
                code[move.dimension] = move.value
            assert wide.decode([code]) == [step.text]
        assert len(path.steps) <= 8
        assert np.array_equal(code, path.code)


def test_other_roles_stay_although_they_tell_the_clusters_apart(wide, themed):
    (path,) = probes.steer(wide, themed, "Heat causes rain.", CAUSE, MEAN)
    assert (path.text, path.kept) == ("heat means rain", {"ARG0": True, "ARG1": True})


def test_a_path_does_not_stop_at_a_blend_of_two_fillers(wide, corpus):
    def word(block):
        return " ".join(one for one, row in (("means", 7), ("causes", 6)) if wide.table[row] @ block > 0.3)

    clear = wide.word
    wide.word = lambda block: word(block) or clear(block)
    (path,) = probes.steer(wide, corpus, "heat causes rust", CAUSE, MEAN)
    assert "heat means causes rust" in [step.text for step in path.steps]
    assert path.text == "heat means rust"


@pytest.mark.parametrize(
    ("can_write", "expected"), [(True, "frosts mean rust"), (False, "frosts means rust")]
)
def test_a_last_step_mends_the_verb_only_if_its_code_decodes_so(can_write, expected):
    verbs = ["cause", "means", "mean"]  # the corpus lacks the third

    def read(text):
        words = text.split()
        return Sentence(words, ["ARG0", "V", "ARG1"], heads={"V": words[1].removesuffix("s")})

    def encode(texts):
        return np.eye(3)[[verbs.index(text.split()[1]) for text in texts]]

    def decode(codes):
        return [f"frosts {verbs[code[: 2 + can_write].argmax()]} rust" for code in codes + np.eye(3)[1] / 10]

    tagger = SimpleNamespace(tag=lambda texts: list(map(read, texts)))
    model = SimpleNamespace(encode=encode, decode=decode, tagger=tagger, blocks={"V": slice(0, 3)})
    known = [f"noun{number} {verb} rust" for number in range(12) for verb in verbs[:2]]
    (path,) = probes.steer(model, known, "frosts cause rust", CAUSE, MEAN)
    assert (path.text, path.steps[-1].mends, decode(path.code[None])) == (expected, can_write, [expected])
    (walk,) = probes.steer(model, known, "frosts cause rust", CAUSE, MEAN, single_walk=True)
    assert not any(step.mends for step in walk.steps)


def test_arguments_are_steered_in_a_flat_latent(wide, corpus):
    flat = SimpleNamespace(encode=wide.encode, decode=wide.decode)
    clusters = ("arg1", "Rust"), ("ARG1", "frost")
    with pytest.raises(InputError, match="pass tagger="):
        probes.steer(flat, corpus, "heat needs rust", *clusters)
    (path,) = probes.steer(flat, corpus, "heat needs rust", *clusters, tagger=wide.tagger)
    assert (path.text, path.kept) == ("heat needs frost", {"ARG0": True, "V": True})


def test_a_lemma_is_steered_into_another_role(wide, corpus):
    (path,) = probes.steer(wide, corpus, "heat needs rust", ("ARG0", "heat"), ("ARG1", "heat"))
    assert path.arrived
    assert path.text.endswith("needs heat")


def test_topics_come_from_the_words_and_can_be_steered_between(wide, themed):
    topics = probes.topics([*themed, "unrelated"], 2)
    first = topics.labels[0]
    assert topics.labels.tolist() == [first] * 18 + [1 - first] * 18 + [-1]
    assert set(topics.themes[first]) == {"heat", "wind", "rain", "causes"}
    assert topics.assign(["rain causes heat", "", "zebra"]).tolist() == [first, -1, -1]
    clusters = ("topic", first), ("topic", 1 - first)
    (path,) = probes.steer(wide, [*themed, "unrelated"], themed[0], *clusters, topics=topics)
    assert path.arrived
    assert topics.assign(path.text) == [1 - first]


def test_an_encoded_corpus_is_not_tagged_or_encoded_again(wide, corpus):
    known = probes.encode_corpus(wide, corpus)
    before, wide.encoded, wide.tagger.seen = known.codes.copy(), 0, []
    probes.steer(wide, known, known.sentences[0], CAUSE, MEAN)
    assert (wide.encoded, wide.tagger.seen) == (1, ["heat causes heat", "heat means heat"])
    assert np.array_equal(known.codes, before)


def test_a_sentence_already_there_is_no_arrival(wide, corpus):
    with pytest.warns(ExplicansWarning, match="do not have 'V=cause': 1"):
        paths = probes.steer(wide, corpus, ["heat means rust", "heat causes rust"], CAUSE, MEAN)
    assert (paths[0].steps, probes.steering_scores(paths)["arrival"].n) == ([], 1)
    assert probes.steer(wide, corpus, [], CAUSE, MEAN) == []


def test_a_text_with_no_verb_is_refused(wide, corpus):
    with pytest.raises(InputError, match="'heat and rust' has no verb"):
        probes.steer(wide, corpus, ["heat causes rust", "heat and rust"], CAUSE, MEAN)


@pytest.mark.parametrize(
    ("change", "kept", "faults"),
    [
        (lambda text: text, True, []),
        (lambda text: text.replace("means rust", "means smoke"), False, []),
        (lambda text: text + " of the" * ("means" in text), True, ["it ends at 'the'"]),
    ],
)
def test_success_needs_the_other_words_and_grammar(wide, corpus, change, kept, faults):
    decode = wide.decode
    wide.decode = lambda codes: list(map(change, decode(codes)))
    (path,) = probes.steer(wide, corpus, "heat causes rust", CAUSE, MEAN)
    assert (path.arrived, path.words_kept, path.faults) == (True, kept, faults)
    scores = values(probes.steering_scores(path))
    assert (scores["arrival_grammatical"], scores["success"]) == (not faults, kept and not faults)


def test_a_decoder_that_writes_nothing_never_arrives(wide, corpus):
    wide.decode = lambda codes: [""] * len(codes)
    (path,) = probes.steer(wide, corpus, "heat causes rust", CAUSE, MEAN)
    assert (path.arrived, path.kept) == (False, {"ARG0": False, "ARG1": False})


def test_survival_counts_only_arrivals(wide, corpus):
    (path,) = probes.steer(wide, corpus, "heat causes rust", CAUSE, MEAN)
    paths = [
        path,
        replace(path, after={"ARG0": "heat"}),
        replace(path, after={}),
        replace(path, arrived=False),
    ]
    scores = values(probes.steering_scores(paths))
    assert [scores["arrival"], scores["survival"], scores["argument_kept"]] == pytest.approx(
        [3 / 4, 1 / 2, 2 / 3]
    )


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (("V", "means"), r"0 sentences with 'V=means'.* mean \(36\)"),
        (("VERB", "mean"), "role 'VERB' is unknown"),
        (CAUSE, "two different"),
        ("V=mean", "a cluster is a pair"),
        (("topic", "biology"), "a topic is a number"),
        (("topic", 20), "0 to 19"),
    ],
)
def test_a_bad_cluster_is_named(one_hot, corpus, target, message):
    with pytest.raises(InputError, match=message):
        probes.steer(one_hot, corpus, "heat causes rust", CAUSE, target)


@pytest.mark.parametrize("corpus", [["one"], ["heat causes rust"] * 50])
def test_too_few_sentences_for_topics(corpus):
    with pytest.raises(InputError, match="too few or too alike"):
        probes.topics(corpus)
