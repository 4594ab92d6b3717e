from itertools import islice

from explicans.corpora.synthetic_rule_treebank import rule_trees
from explicans.syntax.factuality import ancestry
from explicans.syntax.parse import ROOT


def test_each_is_one_whole_tree_and_a_seed_fixes_them():
    trees = list(islice(rule_trees([]), 300))
    for tree in trees:
        assert [token.deprel for token in tree.tokens if token.head == ROOT] == ["root"]
        assert all(list(ancestry(tree, token))[-1] == tree.root for token in tree.tokens)
        assert not any("[" in word or "*" in word for word in tree.words)
    assert trees == list(islice(rule_trees([]), 300)) != list(islice(rule_trees([], seed=1), 300))


def test_a_passive_has_a_passive_subject():
    subjects = [
        subject.deprel
        for tree in islice(rule_trees([]), 300)
        for token in tree.tokens
        if token.deprel == "aux:pass"
        for subject in tree.children(tree.tokens[token.head], "nsubj")
    ]
    assert set(subjects) == {"nsubj:pass"}
