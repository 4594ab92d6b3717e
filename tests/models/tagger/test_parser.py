import json
from itertools import product

import numpy as np
import pytest

from explicans import InputError, RoleTagger
from explicans.corpora.treebanks import conllu_of, read_treebank
from explicans.models import unwrap
from explicans.models.model import DataOptions
from explicans.models.tagger.arcs import best_tree
from explicans.models.train import load_recipe, train
from explicans.studies.parsing import tree_scores

TREE = """\
# sent_id = one
1-2	don't	_	_	_	_	_	_	_	_
1	do	do	AUX	VB	_	3	aux	_	_
2	n't	not	PART	RB	_	3	advmod	_	Note=kept
3	run	run	VERB	VB	_	0	root	_	_

"""


@pytest.fixture(scope="module")
def tagger():
    return RoleTagger.load(device="cpu")


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = word if word < 0 else heads[word]
        return word < 0

    return list(heads).count(-1) == 1 and all(map(reaches_root, range(len(heads))))


@pytest.mark.parametrize("seed", range(40))
def test_the_best_tree_is_the_best_of_all_trees(seed):
    size = 1 + seed % 5
    scores = np.random.default_rng(seed).normal(size=(size, size)).astype(np.float32)
    trees = filter(is_tree, product(range(-1, size), repeat=size))
    best = max(
        trees, key=lambda tree: sum(scores[at, at if head < 0 else head] for at, head in enumerate(tree))
    )
    assert best_tree(scores) == list(best)


@pytest.mark.parametrize(
    ("text", "root", "subject"),
    [
        ("a magnet attracts iron", "attract", "magnet"),
        ("Which lease did the tenant sign?", "sign", "tenant"),
        ("Keep receipts for six years", "keep", None),
        (
            "If the Tenant fails to repair the Premises within thirty days of a notice under clause 4, the "
            "Landlord may enter them and recover the cost of the works as a debt.",
            "enter",
            "Landlord",
        ),
    ],
)
def test_facts_questions_items_and_legal_sentences_are_parsed(tagger, text, root, subject):
    (parse,) = tagger.parse(text)
    subjects = [token.text for token in parse.children(parse.root, "nsubj")]
    assert (parse.root.lemma, subjects) == (root, [subject] if subject else [])
    assert [token.role for token in parse.tokens] == tagger.tag(text)[0].roles


def test_offsets_count_in_the_text_as_it_was_given(tagger):
    text = "  Bees  col\u00adlect nectar."
    (parse,) = tagger.parse(text)
    assert [text[token.start : token.end] for token in parse.tokens] == [
        "Bees",
        "col\u00adlect",
        "nectar",
        ".",
    ]
    assert parse.root.lemma == "collect"


def test_a_sentence_parses_alike_alone_and_in_a_batch(tagger):
    texts = ["Ice melts.", "The old mill that stood by the weir was sold to a baker in 1921.", "Why?"]
    assert tagger.parse(texts) == [tagger.parse(text)[0] for text in texts]


def test_conllu_reads_back_as_it_was_written(tagger, tmp_path):
    (parse,) = tagger.parse("The ice didn't melt.")
    (tmp_path / "a.conllu").write_text(conllu_of(parse))
    (read,) = read_treebank(tmp_path / "a.conllu")
    assert read.text == parse.text
    assert {score.value for score in tree_scores([read], [parse]).values()} == {1}


def test_attachment_is_scored_by_the_word(tmp_path):
    wrong = TREE.replace("3\taux", "2\taux").replace("advmod", "obj")
    (tmp_path / "a.conllu").write_text(TREE.replace("\taux", "\taux:pass") + wrong + TREE)
    subtyped, parsed, gold = read_treebank(tmp_path / "a.conllu")
    scores = tree_scores([parsed, subtyped], [gold, gold])
    assert [scores[name].value for name in ("uas", "las", "upos")] == pytest.approx([5 / 6, 4 / 6, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TREE.replace("\t", " "), "ten columns"),
        (TREE.strip() + "\n" + TREE, "empty line"),
        (TREE.replace("3\taux", "9\taux"), "none of"),
    ],
)
def test_a_damaged_treebank_is_named(tmp_path, text, message):
    (tmp_path / "a.conllu").write_text(text)
    with pytest.raises(InputError, match=rf"a\.conllu, line 1.*{message}"):
        read_treebank(tmp_path / "a.conllu")


def test_an_empty_treebank_is_refused(tmp_path):
    (tmp_path / "a.conllu").write_text("# a comment\n")
    with pytest.raises(InputError, match="holds no sentences"):
        read_treebank(tmp_path / "a.conllu")


def test_tag_keeps_a_treebanks_tokens_and_comments(cli, tmp_path):
    (tmp_path / "a.conllu").write_text(TREE + "1\t..." + "\t_" * 8 + "\n")
    assert cli("tag", "-i", tmp_path / "a.conllu", "-o", tmp_path / "b.conllu").status == 0
    written = (tmp_path / "b.conllu").read_text()
    assert written.startswith("# sent_id = one\n1-2\tdon't") and "Note=kept|Role=ARGM-NEG" in written
    assert read_treebank(tmp_path / "b.conllu")[0].words == ["do", "n't", "run"]
    assert cli("tag", "Ice melts.", "--conllu").stdout.startswith("# text = Ice melts.\n1\tIce\tice\tNOUN")


def test_a_parser_is_added_without_changing_roles_and_goes_with_its_encoder(
    cli, trained, toy_recipes, toy_propbank, toy_treebank, tmp_path
):
    start, text = trained("tagger", "training.steps=150"), "the dog runs because ice melts"
    assert "no parser of its own" in cli("evaluate", start, "--data", toy_treebank).stderr
    recipe = load_recipe(toy_recipes["tagger"], ["parser.hidden=16", "training.steps=120"])
    train(recipe, DataOptions([toy_treebank], device="cpu"), tmp_path / "parser", init=str(start))
    old, new = (RoleTagger.load(folder, device="cpu") for folder in (start, tmp_path / "parser"))
    assert new.tag(text) == old.tag(text)
    assert [token.role for token in old.parse(text)[0].tokens] == old.tag(text)[0].roles
    rows = cli("evaluate", tmp_path / "parser", "--data", toy_treebank, "--json").stdout.splitlines()
    (las,) = (row for row in map(json.loads, rows) if row["name"] == "las")
    assert las["value"] > 0.9 > las["control"]
    recipe = load_recipe(toy_recipes["tagger"], ["training.steps=2"])
    train(
        recipe, DataOptions([toy_propbank], device="cpu"), tmp_path / "again", init=str(tmp_path / "parser")
    )
    assert not unwrap(RoleTagger.load(tmp_path / "again", device="cpu")).network.parser
