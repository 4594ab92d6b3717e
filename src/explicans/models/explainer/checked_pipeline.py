"""Checked explanations: the label, then its grounds, then a reason that has passed."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from explicans.backbones.nli import NLIClassifier
from explicans.models import unwrap
from explicans.models.explainer.calibration import UNSURE_BELOW, Calibration
from explicans.models.explainer.highlights import highlight
from explicans.models.explainer.pipeline import ExplainerPipeline
from explicans.models.grounder import Grounder
from explicans.models.logic_tools import logic_tools
from explicans.models.tagger import bundled_parser
from explicans.reasoning.explain.findings import Finding, parsed
from explicans.reasoning.explain.grounds import find_grounds
from explicans.reasoning.explain.logic import finding
from explicans.reasoning.explain.prompts import prompt
from explicans.reasoning.explain.reasons import Case, Reason, write_reasons
from explicans.reasoning.query_batching import Probabilities, Query, answer
from explicans.syntax.parse import Parse
from explicans.text.function_words import GRAMMAR
from explicans.text.labels import LABELS
from explicans.text.language import UnreadableWarning
from explicans.text.records import Explanation, Ground, Highlight, Pair
from explicans.text.words import as_sentence, fingerprint


class Checking:
    """With `checked` in its recipe, an explainer is joined by a general classifier and perhaps a generator.

    Any other keeps to its own labels and its own drafts.
    """

    def __init__(self, own: ExplainerPipeline, load: Callable[[str], ExplainerPipeline]) -> None:
        self._load = load
        self.own, self.calibration = own, Calibration.bundled() if own.recipe.checked else None

    @cached_property
    def general(self) -> NLIClassifier | None:
        return (
            NLIClassifier.shared(self.calibration.classifier, self.own.device) if self.calibration else None
        )

    @cached_property
    def generator(self) -> ExplainerPipeline:
        checked = self.own.recipe.checked
        return self._load(checked.generator) if checked and checked.generator else self.own

    @cached_property
    def grounder(self) -> Grounder:
        return Grounder.load(device=str(self.own.device))

    def probabilities(self, pairs: Sequence[Pair], seed: int) -> Probabilities:
        return self.with_logic(pairs, self.classified(pairs, seed), seed)[0]

    def with_logic(
        self, pairs: Sequence[Pair], beliefs: Probabilities, seed: int
    ) -> tuple[Probabilities, list[Finding | None]]:
        """Where the logic sets another label than the classifiers do, the two trade probabilities."""
        if not self.calibration:
            return beliefs, [None] * len(pairs)
        tools, labels, beliefs = logic_tools(str(self.own.device)), beliefs.argmax(1), beliefs.copy()
        cases = zip(parsed(pairs, tools.parse), labels, strict=True)
        with warnings.catch_warnings(action="ignore", category=UnreadableWarning):  # it has been given
            found = answer(
                (finding(case, LABELS[at], tools) for case, at in cases), partial(self._classify, seed=seed)
            )
        for row, (own, at) in enumerate(zip(found, labels, strict=True)):
            ruled = LABELS.index(own.label) if own else at
            beliefs[row, [at, ruled]] = beliefs[row, [ruled, at]]
        return beliefs, found

    def _classify(self, questions: Sequence[Query], seed: int) -> Probabilities:
        asked = [
            Pair(as_sentence(given), as_sentence(claimed), place="a phrase") for given, claimed in questions
        ]
        classifier = None if self.calibration else self.own.network.classifier
        return classifier.probabilities(asked) if classifier else self.classified(asked, seed)

    def classified(self, pairs: Sequence[Pair], seed: int) -> Probabilities:
        small = self.own.network.classifier
        if not (self.calibration and self.general and small):
            return self.own.probabilities(pairs, seed)
        self.own.sources(pairs)  # for its limits and warnings
        return self.calibration.combine(
            pairs, small.log_probabilities(pairs), self.general.log_probabilities(pairs)
        )

    def highlights(self, pairs: Sequence[Pair], seed: int) -> list[dict[str, tuple[Highlight, ...]]]:
        if not self.calibration:
            return self.own.highlights(pairs, seed)
        return highlight(pairs, lambda variants: self.probabilities(variants, seed))

    def explain(self, given: Sequence[Pair], label: str | None, n: int, seed: int) -> list[list[Explanation]]:
        """`n` explanations of each pair. Offsets are into the texts as they are `given`."""
        self.own.check_takes([label])
        pairs = list(map(_collapsed, given))
        beliefs, findings = self.with_logic(given, self.classified(pairs, seed), seed)
        results = [_unexplained(row, label) for row in beliefs]
        found: list[list[Explanation]] = [[] for _ in pairs]
        for row, own in enumerate(findings):
            if own and own.text and own.label == results[row].label:
                results[row] = replace(results[row], grounds=(own.ground(given[row]),))
                found[row] = [replace(results[row], text=own.text, basis="logic")]
        with warnings.catch_warnings(action="ignore", category=UnreadableWarning):  # it has been given
            rows = [row for row, own in enumerate(found) if len(own) < n and results[row].basis != "none"]
            if rows:
                labelled = [replace(given[row], label=results[row].label) for row in rows]
                for row, grounds, reasons in zip(rows, *self._reasons(labelled, n, seed), strict=True):
                    results[row] = replace(results[row], grounds=tuple(grounds))
                    found[row] += [replace(results[row], **vars(reason)) for reason in reasons]
            # Where too few have passed, or none can, the explainer's own drafts make up the number.
            for name in LABELS:
                short = [row for row, own in enumerate(found) if len(own) < n and results[row].label == name]
                asked = name if self.own.takes_label else None
                drafted = self.own.explain([pairs[row] for row in short], [asked], n, seed)
                for row, (drafts,) in zip(short, drafted, strict=True):
                    said = {fingerprint(one.text) for one in found[row]}
                    spare = sorted(drafts.explanations, key=lambda one: fingerprint(one.text) in said)
                    found[row] += [replace(results[row], text=one.text) for one in spare]
        return [own[:n] for own in found]

    def _reasons(
        self, pairs: Sequence[Pair], n: int, seed: int
    ) -> tuple[list[list[Ground]], list[list[Reason]]]:
        """For each pair's own `label`."""
        classify = partial(self._classify, seed=seed)

        def propose(wanted: Sequence[tuple[Pair, Ground]], numbers: range) -> list[list[str]]:
            told = self.generator.recipe.rows.grounded
            requests = [replace(_collapsed(pair), focus=prompt(ground) * told) for pair, ground in wanted]
            distinct = list(dict.fromkeys(requests))
            drafts = dict(zip(distinct, self.generator.drafts(distinct, numbers, seed), strict=True))
            return [drafts[one] for one in requests]

        found = answer(map(find_grounds, pairs, unwrap(self.grounder).propose(pairs)), classify)
        texts = [text for pair in pairs for text in (pair.premise, pair.hypothesis)]
        parses = bundled_parser(str(self.own.device))(texts)
        cases = [
            Case(pair, grounds, _finite_verbs(parses[2 * row : 2 * row + 2]), exclusive)
            for row, (pair, (grounds, exclusive)) in enumerate(zip(pairs, found, strict=True))
        ]
        return [one.grounds for one in found], write_reasons(cases, propose, classify, n)


def _finite_verbs(parses: Sequence[Parse]) -> set[str]:
    verbs = [token for parse in parses for token in parse.tokens if token.upos == "VERB"]
    return {verb.text.lower() for verb in verbs if verb.is_finite or verb.xpos == "VB"} - GRAMMAR


def _collapsed(pair: Pair) -> Pair:
    return replace(pair, premise=" ".join(pair.premise.split()), hypothesis=" ".join(pair.hypothesis.split()))


def _unexplained(beliefs: Probabilities, asked: str | None) -> Explanation:
    """A true case can be made for the likeliest label, and for its rival where the classifier is unsure."""
    unsure, order = bool(beliefs.max() < UNSURE_BELOW), [LABELS[at] for at in np.argsort(-beliefs)]
    basis = "unchecked" if (asked or order[0]) in order[: 1 + unsure] else "none"
    named = dict(zip(LABELS, beliefs.tolist(), strict=True))
    return Explanation(asked or order[0], named, "", unsure=unsure, basis=basis)
