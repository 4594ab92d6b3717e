import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans import InputError, Sentence, probes


def texts(line):
    return [point.text for point in line.points]


def path_through(*sentences, start=None):
    points = [probes.Point(0.0, text, np.zeros(1)) for text in sentences]
    return probes.Interpolation(start or sentences[0], sentences[-1], "straight", points)


def test_probes_and_commands_import_no_torch():
    code = "import sys, explicans.cli.main; from explicans import probes; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_changed_words_ignore_case_and_a_full_stop():
    assert probes.changed_words("The sun melts ice.", "the sun warms old ice") == [
        ("the sun", "same"),
        ("melts", "removed"),
        ("warms old", "added"),
        ("ice", "same"),
    ]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.sampled_from("abc,")), st.lists(st.sampled_from("abc,")))
def test_changed_words_give_back_both_sentences(old, new):
    runs = probes.changed_words(" ".join(old), " ".join(new))
    assert " ".join(words for words, change in runs if change != "removed").split() == new
    assert " ".join(words for words, change in runs if change != "added").split() == old


def test_a_traversal_spans_three_standard_deviations_of_one_dimension(one_hot, corpus):
    (line,) = probes.traverse(one_hot, corpus, "heat causes rust", dimensions=16)  # V is "means"
    deviation = (1 / 3 * 2 / 3) ** 0.5
    moved = np.array([point.code for point in line.points]) - one_hot.encode(["heat causes rust"])
    assert moved[:, 16] == pytest.approx(np.arange(-3, 4) * deviation)
    assert not np.delete(moved, 16, axis=1).any()
    assert texts(line) == ["heat causes rust"] * 6 + ["heat means rust"]  # only 3 deviations pass 1
    assert (line.name, line.block, line.text) == ("dimension 16", "V", "heat causes rust")


def test_a_narrow_latent_is_traversed_along_its_widest_dimensions(one_hot, corpus):
    assert {line.dimension for line in probes.traverse(one_hot, corpus, "heat causes rust")} == {15, 16, 17}


def test_a_wide_latent_is_traversed_along_principal_directions(wide, corpus):
    (single,) = probes.traverse(wide, corpus, "heat causes rust", dimensions=[200])
    assert set(texts(single)) == {"heat causes rust"}
    lines = probes.traverse(wide, corpus, "heat causes rust", block="v")
    assert [line.name for line in lines] == ["V direction 1", "V direction 2"]  # three verbs span a plane
    assert {text for line in lines for text in texts(line)} == {
        f"heat {verb} rust" for verb in ("causes", "means", "needs")
    }
    step = lines[0].points[4].code - lines[0].points[3].code
    codes = wide.encode(corpus)[:, wide.blocks["V"]]
    largest = np.linalg.svd(codes - codes.mean(0), compute_uv=False)[0] / len(codes) ** 0.5
    assert np.linalg.norm(step) == pytest.approx(largest, rel=1e-4)


def test_neighbours_give_each_other_filler_once(wide, corpus):
    (line,) = probes.traverse(wide, corpus, "heat causes rust", along="neighbours", block="V")
    assert sorted(texts(line)) == ["heat means rust", "heat needs rust"]


def test_a_straight_path_has_nine_even_inner_points(one_hot):
    path = probes.interpolate(one_hot, "heat causes rust", "wind means frost", route="straight")
    assert [point.code[1] for point in path.points] == pytest.approx(np.linspace(0, 1, 11))
    assert texts(path) == ["heat causes rust"] * 6 + ["wind means frost"] * 5


def test_role_by_role_is_the_default_and_moves_only_what_differs(wide):
    path = probes.interpolate(wide, "heat causes rust", "wind causes frost")
    assert list(dict.fromkeys(texts(path))) == ["heat causes rust", "wind causes rust", "wind causes frost"]
    assert [point.moving for point in path.points] == [()] + [("ARG0",)] * 5 + [("ARG1",)] * 5


@pytest.mark.parametrize("points", [1, 2, 9, 30])
def test_a_path_ends_exactly_however_few_its_points(wide, points):
    ends = ["heat causes rust", "wind means frost"]
    path = probes.interpolate(wide, *ends, points=points)
    assert len(path.points) == points + 2
    assert np.array_equal([path.points[0].code, path.points[-1].code], wide.encode(ends))


def test_order_moves_with_a_role_that_appears(one_hot):
    def encode(sentences):
        codes = one_hot.encode(sentences)
        return np.c_[codes, codes.sum(1)]

    blocks = {**one_hot.blocks, "order": slice(27, 28)}
    model = SimpleNamespace(encode=encode, decode=one_hot.decode, blocks=blocks, tagger=one_hot.tagger)
    path = probes.interpolate(model, "heat causes", "wind causes frost")
    assert list(dict.fromkeys(point.moving for point in path.points)) == [(), ("ARG0",), ("ARG1", "order")]
    assert [point.code[27] - 2 for point in path.points] == pytest.approx([p.code[22] for p in path.points])


def test_a_jump_is_perfectly_smooth_and_the_other_scores_show_it():
    scores = probes.interpolation_scores(path_through("a b", "a b", "c d", start="A b."))
    assert {name: score.value for name, score in scores.items()} == {
        "smoothness": 1,
        "distinct": 2,
        "ends_exact": 1,
    }


def test_a_detour_lowers_smoothness():
    detour = path_through("a b", "x y", "", "a c", start="a z")  # 1/2 apart, by three steps of 1
    scores = probes.interpolation_scores([detour])
    assert [score.value for score in scores.values()] == pytest.approx([1 / 6, 3, 0])
    assert "smoothness" not in probes.interpolation_scores(path_through("a", "a"))


def test_smoothness_moves_words_by_their_vectors():
    line = SimpleNamespace(encode=lambda words: [[float(word)] for word in words])
    path = path_through("0 10", "4 4 13", "1 12")
    # On a line the distance is the area between quantile functions: 4/2 + 6/6 + 3/3, then 3/2 + 8/6 + 1/3.
    expected = (1 / 2 + 2 / 2) / (4 + 19 / 6)
    assert probes.interpolation_scores(path, word_vectors=line)["smoothness"].value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("operator", "text", "total"),
    [
        ("add", "heat causes rust", 6),
        ("subtract", "rust", 0),
        ("product", "heat causes", 2),
        ("mean", "heat causes rust", 3),
    ],
)
def test_combine(one_hot, corpus, operator, text, total):
    result = probes.combine(one_hot, operator, "heat causes rust", "heat causes smoke", corpus=corpus)
    assert (result.text, result.code.sum(), len(result.traversals)) == (text, total, 3)
    assert all(np.array_equal(line.points[3].code, result.code) for line in result.traversals)


def test_analogy(wide):
    result = probes.analogy(wide, "heat causes rust", "heat means rust", "wind causes frost")
    assert (result.text, result.traversals) == ("wind means frost", [])


def test_nearest_ranks_by_cosine_without_repeats(one_hot):
    corpus = ["wind means frost", "heat causes smoke", "Heat causes smoke.", "nothing", "heat needs frost"]
    found = probes.nearest(one_hot, corpus, "heat causes rust", 9)
    assert [one.index for one in found] == [1, 4, 0, 3]
    assert [one.similarity for one in found] == pytest.approx([2 / 3, 1 / 3, 0, 0])
    assert probes.nearest(one_hot, corpus, "rain means rust", 1, block="V") == [
        probes.Neighbour(0, "wind means frost", 1.0)
    ]


def test_nothing_is_nearest_to_a_role_that_the_sentence_lacks(one_hot, corpus):
    with pytest.raises(InputError, match="the sentence has no ARG1"):
        probes.nearest(one_hot, corpus, "heat causes", block="arg1")
    with pytest.raises(InputError, match="the vector is zero"):
        probes.nearest(one_hot, corpus, np.zeros(one_hot.width))


def test_another_model_is_given_only_strings_and_the_corpus_keeps_its_spelling(one_hot):
    seen = []
    model = SimpleNamespace(encode=lambda given: seen.extend(given) or one_hot.encode(given))
    corpus = ["Heat causes rust.", ["wind", "means", "rain"], Sentence(["rain", "needs"], ["ARG1", "V"])]
    known = probes.encode_corpus(model, corpus, tagger=one_hot.tagger)
    assert seen == known.texts == ["Heat causes rust.", "wind means rain", "rain needs"]
    assert (known.sentences[2].roles, known.sentences[2].heads["V"]) == (["ARG1", "V"], "need")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dimensions": [27]}, "from 0 to 26"),
        ({"dimensions": [-1]}, "from 0 to 26"),
        ({"dimensions": [1], "block": "V"}, "not both"),
        ({"block": "ARG9"}, "its blocks are ARG0, V, ARG1"),
        ({"along": "sideways"}, "choose from"),
        ({"reach": float("nan")}, "reach"),
        ({"points": 10**9}, "1,000"),
        ({"corpus": "facts.txt"}, "is not a file, a folder or a corpus"),
        ({"corpus": []}, "corpus is empty"),
        ({"corpus": ["heat causes rust"] * 3}, "do not vary"),
        ({"corpus": probes.EncodedCorpus(["a", "b"], np.eye(2))}, "one model"),
        ({"sentence": " "}, "empty"),
        ({"sentence": np.full(27, np.nan)}, "NaN"),
        ({"model": SimpleNamespace(encode=len)}, "no decode"),
    ],
)
def test_bad_input_is_named(one_hot, corpus, options, message):
    with pytest.raises(InputError, match=message):
        probes.traverse(**{"model": one_hot, "corpus": corpus, "sentence": "heat causes rust", **options})


def test_faults_of_a_model_are_named(one_hot):
    flat = SimpleNamespace(encode=one_hot.encode, decode=lambda codes: ["one"])
    with pytest.raises(InputError, match="flat"):
        probes.interpolate(flat, "a", "b", route="roles")
    with pytest.raises(InputError, match="one string for each"):
        probes.interpolate(flat, "a", "b")
    with pytest.raises(InputError, match="3, for 2 sentences"):
        probes.EncodedCorpus(["a", "b"], np.eye(3))


def test_fillers_are_the_corpus_values_in_their_order_along_a_direction():
    class Line:
        """The role's value is a number, and the topic's is too."""

        blocks = {"ARG0": slice(0, 1), "ARG1": slice(1, 2), "topic": slice(2, 3)}  # noqa: RUF012

        def encode(self, texts):
            return [[float(text), 0, float(text)] for text in texts]

        def decode(self, codes):
            return [f"{code[0]:g}" for code in codes]

    (line,) = probes.traverse(Line(), ["1", "2", "4", "7", "20"], "4", points=5, reach=4)
    assert (line.block, [point.text for point in line.points]) == ("ARG0", ["1", "1", "4", "20", "20"])
    assert probes.interpolate(Line(), "1", "3", points=1).route == "straight"


def test_a_corpus_is_a_name_a_file_or_rows(one_hot, tmp_path):
    texts = ["heat causes rust", "wind means rain"]
    (path := tmp_path / "own.txt").write_text("\n".join(texts))
    for corpus in (path, str(path), [{"Sentence": text, "id": 1} for text in texts]):
        assert probes.encode_corpus(one_hot, corpus).texts == texts
    assert len(probes.topics("science-facts").labels) == 412
    with pytest.raises(InputError, match="is not a file, a folder or a corpus"):
        probes.encode_corpus(one_hot, texts[0])
