import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from torch import nn

from explicans.backbones.hub import pinned
from explicans.backbones.nli import NLIClassifier
from explicans.models import unwrap
from explicans.models.concluder.alternatives import universal
from explicans.models.concluder.choosing import Verdict, choose
from explicans.models.concluder.forms import linked
from explicans.models.concluder.mlp import MLPMethod
from explicans.models.concluder.network import Draft, Fixed, Method
from explicans.models.concluder.pointer.method import PointerMethod
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.concluder.text import TextMethod
from explicans.models.concluder.verifier.model import shared_verifier
from explicans.models.concluder.verifier.pipeline import VerifierPipeline
from explicans.models.explainer import Explainer
from explicans.models.model import Pipeline
from explicans.reasoning.objections import fallacy
from explicans.text.conclusions import Chain, Conclusion, as_steps
from explicans.text.errors import warn
from explicans.text.labels import LABELS
from explicans.text.language import warn_if_unreadable
from explicans.text.records import Pair, Step
from explicans.text.words import as_sentence, plain_sentence
from explicans.training.folder import Manifest, find_folder, read_manifest
from explicans.training.recipe import flatten

_EXACT_LOGIC = 1e-3  # a dev loss so low that the head gives each component its own label, up to rounding


class ConcluderPipeline(Pipeline[ConcluderRecipe, nn.Module]):
    def build(self) -> nn.Module:
        recipe = self.recipe
        kind = TextMethod if recipe.writer else PointerMethod if recipe.pointer else MLPMethod
        self.method: Method = kind(recipe, self.device)
        return self.method.network

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer.load(self.recipe.explainer, device=str(self.device))

    @cached_property
    def explainer_manifest(self) -> Manifest:
        return read_manifest(find_folder(self.recipe.explainer))

    @cached_property
    def classify(self) -> Callable[[Sequence[Pair]], NDArray[np.float64]]:
        """p(label | pair) [N, 3]. Where the explainer's classifier decides that, only it is loaded."""
        name, manifest = self.recipe.explainer, self.explainer_manifest
        settings = flatten(manifest.recipe)
        # The classifier weighs the prior's components, and a logic head then reads a label from each.
        passed_on = manifest.run.get("dev", {}).get("logic", 0.0) < _EXACT_LOGIC
        if not (settings.get("classifier.name") and settings.get("latent.mixture") and passed_on):
            return partial(unwrap(self.explainer).probabilities, seed=0)
        with pinned(manifest.backbone_revisions):
            classifier = NLIClassifier.shared(settings["classifier.name"], self.device)
            manifest.check_backbones(classifier, [classifier.name], name)
        return classifier.probabilities

    @cached_property
    def verifier(self) -> VerifierPipeline:
        return shared_verifier(self.recipe.verifier, self.device)

    def verify(self, steps: Sequence[Step]) -> list[float]:
        if not steps:
            return []
        texts = [text for step in steps for text in (*step.premises, step.conclusion or "")]
        warn_if_unreadable(texts, self.verifier.network.subwords.lacks(texts))
        chances = zip(steps, self._chances(steps), strict=True)
        return [0.0 if fallacy(step.premises, step.conclusion or "") else own for step, own in chances]

    def _chances(self, steps: Sequence[Step]) -> list[float]:
        stronger = [universal(step.premises, step.conclusion or "") for step in steps]
        more = [replace(step, conclusion=text) for step, text in zip(steps, stronger, strict=True) if text]
        found = self.verifier.probabilities([*steps, *more])
        others = iter(found[len(steps) :])
        return [max(own, next(others)) if text else own for own, text in zip(found, stronger, strict=False)]

    def verdicts(self, steps: Sequence[Step], fixed: Fixed) -> list[Verdict]:
        def others(some: Sequence[Step]) -> list[list[Draft]]:
            found = zip(some, self.method.other_drafts(list(map(canonical, some))), strict=True)
            return [[with_bare_name(step, draft) for draft in own] for step, own in found]

        return choose(steps, self.drafts(steps, fixed), others, self._chances)

    def drafts(self, steps: Sequence[Step], fixed: Fixed) -> list[Draft]:
        """Each step's first draft, unverified."""
        if not steps:
            return []
        self.method.check([plain(step) for step in steps])
        drafts = self.method.drafts([canonical(step) for step in steps], fixed)
        texts = [text for step in steps for text in step.premises]
        warn_if_unreadable(texts, self.method.lacks(texts))
        if cut := [step.place for step, draft in zip(steps, drafts, strict=True) if not draft.finished]:
            others = f", as did {len(cut) - 1:,} more" if len(cut) > 1 else ""
            warn(f"{cut[0]}: the conclusion reached search.max_tokens before it ended{others}")
        return list(map(with_bare_name, steps, drafts))

    def checked(self, steps: Sequence[Step], verdicts: Sequence[Verdict]) -> list[Conclusion]:
        conclusions = []
        chances = self.entailment(steps, [verdict.draft.text for verdict in verdicts])
        for step, (draft, confidence, reason, unsure), chance in zip(steps, verdicts, chances, strict=True):
            premises = step.premises
            order = sorted(range(len(premises)), key=lambda at: plain_sentence(premises[at]))
            parts = [p if p.premise is None else replace(p, premise=order[p.premise]) for p in draft.parts]
            drawn = Conclusion(premises, draft.text, chance, linked(premises), tuple(parts))
            conclusions.append(
                replace(drawn, follows=not reason, confidence=confidence, reason=reason, unsure=unsure)
            )
        return conclusions

    def entailment(self, steps: Sequence[Step], texts: Sequence[str]) -> list[float]:
        """An empty conclusion gets 0."""
        pairs = [as_pair(step, text) for step, text in zip(steps, texts, strict=True) if text]
        chances = iter(self.classify(pairs)[:, LABELS.index("entailment")] if pairs else ())
        return [float(next(chances)) if text else 0.0 for text in texts]

    def chains(self, chains: Sequence[Chain]) -> list[list[Conclusion]]:
        """Steps whose premises are ready are drawn together, whichever chain they are in."""
        levels: list[list[tuple[int, str, str]]] = []
        for number, chain in enumerate(chains):
            depths = dict.fromkeys(chain.leaves, -1)
            for (name, premises), place in zip(chain.steps.items(), chain.places, strict=True):
                depths[name] = 1 + max(depths[premise] for premise in premises)
                levels += [[]] * (depths[name] == len(levels))
                levels[depths[name]].append((number, name, place))
        known = [dict(chain.leaves) for chain in chains]
        found: dict[tuple[int, str], Conclusion] = {}
        for level in levels:
            steps = [
                Step(tuple(known[number][premise] for premise in chains[number].steps[name]), place=place)
                for number, name, place in level
            ]
            drawn = iter(self.verdicts(as_steps([step for step in steps if len(step.premises) > 1]), {}))
            verdicts = [next(drawn) if len(step.premises) > 1 else _passed_on(step) for step in steps]
            for (number, name, _), conclusion in zip(level, self.checked(steps, verdicts), strict=True):
                below = {
                    one: found[number, one] for one in chains[number].steps[name] if (number, one) in found
                }
                found[number, name], known[number][name] = _resting_on(below, conclusion), conclusion.text
        return [[found[number, name] for name in chain.steps] for number, chain in enumerate(chains)]


def plain(step: Step) -> Step:
    return Step(tuple(map(plain_sentence, step.premises)), plain_sentence(step.conclusion or ""), step.place)


def canonical(step: Step) -> Step:
    """In plain form, with its premises sorted, so that their order cannot change even a rounding error."""
    step = plain(step)
    return replace(step, premises=tuple(sorted(step.premises)))


def with_bare_name(step: Step, draft: Draft) -> Draft:
    """The generator reads lower case, so after "Ginger is a cat" it may begin with "a ginger"."""
    if draft.parts or not (found := re.match(r"an? (\w+) (?:is|has|can|does|\w+s) ", draft.text)):
        return draft
    name, given = found[1], "\n".join(step.premises)
    named = re.search(rf"^{name.capitalize()} is an? ", given, re.MULTILINE)
    common = re.search(rf"\b(?:an?|the) {name}\b", given, re.IGNORECASE)
    return draft._replace(text=draft.text[found.start(1) :]) if named and not common else draft


def as_pair(step: Step, text: str) -> Pair:
    """The premises as one text, each a sentence of it."""
    return Pair(" ".join(map(as_sentence, canonical(step).premises)), as_sentence(text), place=step.place)


def _resting_on(below: Mapping[str, Conclusion], conclusion: Conclusion) -> Conclusion:
    failed = [name for name, earlier in below.items() if not earlier.follows]
    if not (failed and conclusion.follows):
        return conclusion
    name = min(failed, key=lambda name: below[name].unsure)
    fault = "is not shown to follow" if below[name].unsure else "does not follow"
    return replace(
        conclusion, follows=False, reason=f"it rests on {name}, which {fault}", unsure=below[name].unsure
    )


def _passed_on(step: Step) -> Verdict:
    """A few of EntailmentBank's steps only reword a sentence."""
    warn(f"{step.place} has one premise, which is passed on unchanged")
    return Verdict(Draft(plain_sentence(step.premises[0])), 1.0, "")
