"""A prover's scores: its trees against EntailmentBank's, and how often it proves what it should not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from explicans.corpora.entailmentbank import Tree, read_trees
from explicans.corpora.facts import corpus_beside, read_labelled_problems, tree_files
from explicans.corpora.steps import holds_trees
from explicans.metrics.score import Score
from explicans.metrics.trees import Structure, tree_scores
from explicans.models import unwrap
from explicans.models.prover import Prover
from explicans.reasoning.conclude.hard_negatives import negated
from explicans.reasoning.prove.coverage import Coverage
from explicans.reasoning.prove.search import Branch, names_of, steps_of
from explicans.reasoning.prove.terms import keys
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.rules import evaluate_on_rules
from explicans.text.proofs import LIKELY, PROVED, Problem
from explicans.text.words import fingerprint

_CHUNK = 32
_OVERLAPPING = 2, 3  # facts that the controls take
_COVERAGE = "word coverage alone"


def evaluate_prover(prover: Prover, settings: Settings) -> Evaluation:
    """Task 1 arranges a tree's own leaves, task 2 finds them among distractors, and task 3 in the corpus."""
    tables = [path for path in settings.data if path.is_file() and not holds_trees(path, settings.encoding)]
    if labelled := [one for path in tables for one in read_labelled_problems(path, settings.encoding)]:
        return evaluate_on_rules(prover, labelled, settings)
    read = [
        tree for file in settings.files(tree_files) for tree in read_trees(file, encoding=settings.encoding)
    ]
    trees, evaluation = settings.subset(read, settings.rows), Evaluation()
    gold = [tree.pruned for tree in trees]
    evaluation.add(_task(prover, 1, gold, list(map(_problem, gold)), settings))
    if any(tree.leaves != own.leaves for tree, own in zip(trees, gold, strict=True)):
        evaluation.add(_task(prover, 2, trees, list(map(_problem, trees)), settings))
    else:
        advice = "`explicans data get entailmentbank` brings its files"
        evaluation.notes.append(f"task 2 is left out, since these trees have no distractors; {advice}")
    if corpus := tuple(fact for path in settings.data for fact in corpus_beside(path)[1]):
        evaluation.add(_from_corpus(prover, gold, corpus, settings))
    if settings.checked_rows:
        evaluation.add(_verdicts(prover, settings.subset(trees, settings.checked_rows), read, settings))
    return evaluation


def _problem(tree: Tree) -> Problem:
    return Problem(tree.hypothesis, tuple(tree.leaves.values()), tuple(tree.leaves), tree.place)


def _task(
    prover: Prover, task: int, trees: Sequence[Tree], problems: Sequence[Problem], settings: Settings
) -> Evaluation:
    """Of the search's first tree, which takes no text to find."""
    run = partial(unwrap(prover).searches, corpus=(), use_all=task == 1, withhold=task == 3)
    found = settings.map(f"task {task}", lambda some: [one.best.tree for one in run(some)], problems, _CHUNK)
    gold = [tree.structure for tree in trees]

    def scored(predicted: Sequence[Structure]) -> dict[str, Score]:
        scores = tree_scores(predicted, gold, settings.seed).items()
        return {f"task{task}_{name}": score for name, score in scores if task > 1 or name.startswith("steps")}

    evaluation = Evaluation(scored(list(map(_structure, problems, found))))
    if task == 1:
        evaluation.add_control(
            "one step from all the facts", scored([{"hypothesis": p.names} for p in problems])
        )
        return evaluation
    overlapping = [_overlapping(prover, problem, withhold=task == 3) for problem in problems]
    for count in _OVERLAPPING:
        control = scored([{"hypothesis": names[:count]} for names in overlapping])
        evaluation.add_control(f"the {count} facts that share the most words, in one step", control)
    return evaluation


def _structure(problem: Problem, tree: Branch) -> Structure:
    names = names_of(tree, problem.name)
    return {names[step]: [names[part] for part in step] for step in steps_of(tree)}


def _overlapping(prover: Prover, problem: Problem, withhold: bool) -> list[str]:
    index = unwrap(prover).index(problem.facts or ())
    barred = index.stating(problem.hypothesis) if withhold else ()
    return list(map(problem.name, index.overlapping(problem.hypothesis, max(_OVERLAPPING), barred)))


def _from_corpus(
    prover: Prover, trees: Sequence[Tree], corpus: tuple[str, ...], settings: Settings
) -> Evaluation:
    """Facts are named by their letters and digits, so that a leaf matches gold's however it is punctuated."""

    def renamed(tree: Tree) -> Tree:
        names = {name: f"={fingerprint(text)}" for name, text in tree.leaves.items()}
        proof = [replace(step, premises=tuple(names.get(p, p) for p in step.premises)) for step in tree.proof]
        return replace(tree, proof=proof)

    names = tuple(f"={fingerprint(fact)}" for fact in corpus)
    problems = [Problem(tree.hypothesis, corpus, names, tree.place) for tree in trees]
    evaluation = _task(prover, 3, list(map(renamed, trees)), problems, settings)
    known, leaves = set(names), [f"={fingerprint(text)}" for tree in trees for text in tree.leaves.values()]
    absent = sum(leaf not in known for leaf in leaves) / len(leaves)
    evaluation.notes.append(f"task 3 has {len(corpus):,} facts, which lack {absent:.1%} of the gold leaves")
    return evaluation


def _verdicts(prover: Prover, trees: Sequence[Tree], every: Sequence[Tree], settings: Settings) -> Evaluation:
    """Whole proofs. Here "proved" takes in "likely", since few of these trees are sound as they stand."""
    own, evaluation = unwrap(prover), Evaluation()
    for name, problems in _cases(trees, every, Random(settings.seed)).items():
        if not problems:
            continue
        covered = [
            not Coverage(one.hypothesis, one.facts or (), own.vectors).missing(range(len(one.facts or ())))
            for one in problems
        ]
        if name == "proved":
            proofs = settings.map(name, own.prove, problems, _CHUNK)
            final = [{step.name: step.sources for step in proof.steps} for proof in proofs]
            scores = tree_scores(final, [tree.structure for tree in trees], settings.seed)
            evaluation.scores |= {f"final_{key}": score for key, score in scores.items()}
            proved = [proof.label in (PROVED, LIKELY) for proof in proofs]
            evaluation.scores["proved_by_the_solver"] = settings.mean(
                [proof.proved for proof in proofs], "higher", "label"
            )
        else:  # with a word missing from all the facts no tree is a proof, so none is written
            tried = [problem for problem, worth in zip(problems, covered, strict=True) if worth]
            found = iter(settings.map(name, own.prove, tried, _CHUNK))
            proved = [worth and next(found).label in (PROVED, LIKELY) for worth in covered]
        score = settings.mean(proved, "higher" if name == "proved" else "lower", "verified-and-covered")
        evaluation.scores[name] = replace(score, control=sum(covered) / len(covered), control_name=_COVERAGE)
    return evaluation


def _cases(trees: Sequence[Tree], every: Sequence[Tree], random: Random) -> dict[str, list[Problem]]:
    """Only the first sort can be proved."""
    problems, borrowed, lacking = list(map(_problem, trees)), [], []
    for tree in trees:
        if others := [other for other in every if other.hypothesis != tree.hypothesis]:
            borrowed.append(replace(_problem(random.choice(others)), hypothesis=tree.hypothesis))
        asked, leaves = set(keys(tree.hypothesis)), list(tree.pruned.leaves.values())
        leaves.remove(max(leaves, key=lambda leaf: _jaccard(asked, set(keys(leaf)))))
        lacking += [Problem(tree.hypothesis, tuple(leaves), place=tree.place)] if leaves else []
    return {
        "proved": problems,
        "proved_from_other_facts": borrowed,
        "proved_when_negated": [replace(p, hypothesis=no) for p in problems if (no := negated(p.hypothesis))],
        "proved_without_key_leaf": lacking,
    }


def _jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(len(one | other), 1)
