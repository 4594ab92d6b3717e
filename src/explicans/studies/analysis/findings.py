"""The figures in plain words, by rules that are the same for every model. docs/analyze.md states them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from explicans.metrics.latent.disentanglement import BLOCK_METRICS
from explicans.metrics.score import Score
from explicans.studies.analysis.own_factors import OWN
from explicans.studies.analysis.questions import hypothesis_tests
from explicans.studies.analysis.records import (
    Comparison,
    Family,
    Finding,
    Grade,
    Hypothesis,
    Judged,
    Measured,
    Tree,
)

MIN_CASES = 5  # resampling fewer gives an interval that is far too narrow
_STRICTER = 3.09 / 1.96  # from a 95% interval to 99.9% on one side, as the metrics ask: verdicts are many

VERDICTS: dict[Grade, str] = {
    "strong": "holds",
    "partial": "holds in part",
    "weak": "above chance, but weak",
    "chance": "not distinguishable from chance",
    "untested": "not tested",
}
_SUBJECTS = {"structure": "Which roles a sentence has", "content": "Which words fill the roles"}
_MEANS = {
    "relatedness": "Cosines follow the ratings with a Spearman of {:.2f}.",
    "passive_is_nearer": "{:.0%} of sentences are nearer their passive than their swapped form (chance 50%).",
    "analogy_exact": "{:.0%} of analogies are exact.",
    "midpoint_is_between": "{:.0%} of midpoints are between their ends.",
    "traversal_changes_one_role": "{:.0%} of traversals change one role alone.",
}
_WRITTEN = {"midpoint": "midpoints", "noisy": "noisy codes", "sample": "samples"}
_ALIGNED, _PARTLY_ALIGNED = 0.5, 0.2
_GIVEN_BACK = 0.25  # of pairs, which is about half of the sentences


def grade(score: Judged) -> Grade:
    """Strong is at least half of the way from chance to the best score possible."""
    if not score.distinguishable or score.chance is None:
        return "chance"
    best = 0 if score.direction == "lower" else 1
    return "strong" if abs(best - score.value) <= abs(best - score.chance) / 2 else "weak"


def overall(evidence: Mapping[str, Judged]) -> Grade:
    grades = set(map(grade, evidence.values()))
    if "strong" in grades:
        return "strong" if len(grades) == 1 else "partial"
    return "weak" if "weak" in grades else "chance" if grades else "untested"


def hypotheses(model: Measured) -> dict[str, Hypothesis]:
    found = {}
    for hypothesis, tests in hypothesis_tests(model).items():
        evidence = {name: score for name, score in tests.items() if score}
        enough = {name: score for name, score in evidence.items() if score.n >= MIN_CASES}
        verdict, skipped = overall(enough), [name for name in tests if name not in enough]
        if skipped and verdict == "strong":  # a test that was not run has not been passed
            verdict = "partial"
        found[hypothesis] = Hypothesis(verdict, evidence, skipped=skipped)
    return found


def findings(
    model: Measured, label_alone: Mapping[str, Judged], comparisons: Sequence[Comparison] = ()
) -> list[Finding]:
    def beside_control(finding: Finding, question: str, prefix: str = "") -> Finding:
        own = (row for row in comparisons if row.control and row.models[0] == model.name)
        rows = [row for row in own if row.question == question and row.test.startswith(prefix)]
        return replace(finding, text=f"{finding.text} {_trained(rows)}") if rows else finding

    found = list(_of_pairs(model, label_alone))
    for kind, family in model.families.items():
        if kind in _SUBJECTS or kind.startswith(OWN):
            finding = _of_family(_SUBJECTS[kind], family) if kind in _SUBJECTS else _of_own(family)
            found.append(beside_control(finding, "Disentanglement", f"{kind}, "))
    if model.meaning:
        found.append(beside_control(_of_meaning(model.meaning), "Meaning"))
    if "midpoint_distinct" in model.fluency:
        found.append(beside_control(_of_fluency(model.fluency), "Fluency"))
    if model.contrasts:
        found.append(_of_contrasts(model))
    if model.tree and model.tree.steering:
        found.append(_of_steering(model.tree))
    reason = next(iter(model.skipped.values()), "")
    return found or [Finding("Nothing could be measured", "untested", f"{reason[:1].upper()}{reason[1:]}.")]


def decoder_caveats(model: Measured) -> list[str]:
    """Off its own domain a decoder can fail every probe that writes, whatever the geometry."""
    ends = model.interpolation_scores.get("ends_exact")
    if not ends or ends.value >= _GIVEN_BACK:
        return []
    return [
        f"It gives back both sentences of only {_count(ends)} of {ends.n} pairs, so low scores "
        "in arithmetic and steering may be its decoder's fault."
    ]


def _trained(rows: Sequence[Comparison]) -> str:
    trained, untrained = rows[0].models
    won, lost = (sum(row.better == name for row in rows) for name in (trained, untrained))
    tests = f"{len(rows)} paired test{'s' if len(rows) > 1 else ''}"
    if not won and not lost:
        return f"It is not shown to be better than itself untrained, on {tests}."
    return f"It beats itself untrained on {won or 'none'} of {tests}{f', and loses {lost}' if lost else ''}."


def _of_meaning(scores: Mapping[str, Judged]) -> Finding:
    text = " ".join(form.format(scores[name].value) for name, form in _MEANS.items() if name in scores)
    return Finding("Meaning", overall({name: s for name, s in scores.items() if s.chance is not None}), text)


def _of_fluency(scores: Mapping[str, Judged]) -> Finding:
    """It has no chance to be graded against."""
    ratios = {what: scores.get(f"{name}_perplexity_ratio") for name, what in _WRITTEN.items()}
    shown = ", ".join(f"{what} {score.value:,.2f}" for what, score in ratios.items() if score)
    text = f"Perplexity over the corpus's, where 1 reads as well: {shown}."
    if (distinct := scores["midpoint_distinct"].value) < 0.9:
        text += f" Only {distinct:.0%} of the midpoints are distinct."
    return Finding("Fluency", "untested", text)


def _of_own(family: Family) -> Finding:
    recalls = {name: factor.recall for name, factor in family.factors.items()}
    shown = (
        f"{name} {one.value:.0%} (chance {one.chance:.0%}{'' if one.distinguishable else '; within luck'})"
        for name, one in recalls.items()
    )
    text, mig = f"Recall by a linear classifier: {', '.join(shown)}.", family.scores["mig"]
    text += f" Factors {_extent(mig)} one dimension each (MIG {mig.value:.2f})."
    return Finding("Your factors", overall(recalls), text)


def _of_family(subject: str, family: Family) -> Finding:
    scores, error = family.scores, family.scores["informativeness_error"]
    assert error.chance is not None
    if not error.distinguishable:
        if not (beaten := [name for name, score in scores.items() if score.distinguishable]):
            text = f"Not distinguishable from chance on all {len(scores)} scores."
            # The scores average over the factors, which can hide one that the figures below show.
            if read := [name for name, one in family.factors.items() if one.recall.distinguishable]:
                text += f" Taken factor by factor, recall is above chance for {', '.join(read)}."
            return Finding(subject, "chance", text)
        text = f"A linear classifier does no better than chance; only {', '.join(beaten)} is above it."
        return Finding(subject, "weak", text.replace("_", " "))
    text = (
        f"Can be read {'well' if grade(error) == 'strong' else 'in part'}: a linear classifier recalls "
        f"{1 - error.value:.0%} of the values, where chance is {1 - error.chance:.0%}. "
    )
    text += f"Factors {_extent(scores['mig'])} one dimension each (MIG {scores['mig'].value:.2f})"
    # A factor must keep to one block, and not share it with the others.
    if blocks := [(scores[name].value, name) for name in BLOCK_METRICS if name in scores]:
        value, name = min(blocks)
        text += f"; they {_extent(scores[name])} one block each ({name.replace('_', ' ')} {value:.2f})"
    return Finding(subject, grade(error), f"{text}.")


def _extent(score: Judged) -> str:
    if not score.distinguishable or score.value < _PARTLY_ALIGNED:
        return "do not have"
    return "have" if score.value >= _ALIGNED else "partly have"


def _of_pairs(model: Measured, label_alone: Mapping[str, Judged]) -> Iterator[Finding]:
    factors = model.factors()
    if "pair" not in model.families or not (label := factors.pop("label", None)):
        return
    recall, shares, best = label.recall, label.information, int(np.argmax(label.information))
    text = f"a linear classifier recalls {recall.value:.0%} of the labels"
    text += f", where chance is {recall.chance:.0%}."
    text = text.capitalize() if recall.distinguishable else f"Not distinguishable from chance: {text}"
    if shares[best]:
        rest = model.width - 1
        text += f" Dimension {best} holds most: {shares[best]:.0%} of the label's entropy."
        if others := sum(share >= shares[best] / 2 for share in shares) - 1:
            text += f" It is not alone: {others:,} of the other {rest:,} hold half as much or more."
    yield Finding("The label", grade(recall), text)

    read = {name: factor.recall for name, factor in factors.items() if factor.recall.distinguishable}
    both = {name: (code, label_alone[name]) for name, code in read.items() if name in label_alone}
    beyond = {name: code for name, (code, alone) in both.items() if code.interval[0] > alone.interval[1]}
    ranked = sorted(beyond, key=lambda name: label_alone[name].value - beyond[name].value)
    shown = (f"{name} ({beyond[name].value:.0%} against {label_alone[name].value:.0%})" for name in ranked)
    text = f"Recalled better from this code than from the gold label alone: {', '.join(shown)}."
    nothing = "No other factor is read better from this code than from the gold label alone."
    yield Finding("What else it holds", overall(beyond) if beyond else "chance", text if beyond else nothing)


def _of_contrasts(model: Measured) -> Finding:
    scores = {contrast.name: contrast.scores["separability"] for contrast in model.contrasts}
    words = {"strong": "Told apart", "weak": "Told apart weakly", "chance": "Not distinguishable from chance"}
    shown = {f"{name} ({score.value:.2f})": grade(score) for name, score in scores.items()}
    parts = {lead: [name for name in shown if shown[name] == key] for key, lead in words.items()}
    text = " ".join(f"{lead}: {', '.join(names)}." for lead, names in parts.items() if names)
    return Finding("Clusters, by a tree's F1", overall(scores), text)


def _of_steering(tree: Tree) -> Finding:
    single, carried = tree.steering["single_walk"]["arrival_grammatical"], tree.steering["carried_on"]
    arrival, survival = carried["arrival_grammatical"], carried.get("survival_in_any_role")
    text = (
        f"From {tree.clusters[0]} to {tree.clusters[1]}, {_count(single)} of {single.n} held-out sentences "
        "arrive by the paper's single walk with no fault of grammar that our rules find, and "
        f"{_count(arrival)} when it is carried on."
    )
    if faulty := _count(carried["arrival"]) - _count(arrival):
        text += f" Another {faulty} arrive{'s' if faulty == 1 else ''} with a fault of grammar."
    if survival:
        text += f" On arrival {survival.value:.0%} of the other roles' head words remain"
        text += f", {carried['survival'].value:.0%} in the same role."
    if arrival.n < MIN_CASES:
        return Finding("Steering", "untested", f"{text} Under {MIN_CASES} sentences are too few to judge by.")
    # A path that arrives by becoming another sentence has steered nothing.
    worst = min(arrival.value, survival.value if survival else 1)
    return Finding("Steering", "strong" if worst >= 0.5 else "weak" if worst else "chance", text)


def _count(share: Judged) -> int:
    return round(share.value * share.n)


def judge(score: Score, cases: Sequence[float] = ()) -> Judged:
    """For a probe's score. Those that have a chance are better when higher."""
    above = None
    if score.chance is not None:
        doubt = _STRICTER * (score.value - score.interval[0])
        above = score.n >= MIN_CASES and score.value - doubt > score.chance + 1e-9
    return Judged(**vars(score), distinguishable=above, cases=[round(float(case), 6) for case in cases])


def judged(scores: Mapping[str, Score], cases: Mapping[str, Sequence[float]] = {}) -> dict[str, Judged]:
    return {name: judge(score, cases.get(name, ())) for name, score in scores.items()}
