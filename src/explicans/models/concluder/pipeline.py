import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from torch import nn

from explicans.logic.theory import Tools
from explicans.models.concluder.base_method import Draft, Fixed, Method
from explicans.models.concluder.latent import LatentMethod
from explicans.models.concluder.mlp import MLPMethod
from explicans.models.concluder.pointer.method import PointerMethod
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.concluder.selection import Selection, choose, flaw_of
from explicans.models.concluder.text_method import TextMethod
from explicans.models.concluder.verifier.model import shared_verifier
from explicans.models.concluder.verifier.pipeline import VerifierPipeline
from explicans.models.logic_tools import logic_tools
from explicans.models.model import Pipeline
from explicans.models.tagger import bundled_parser
from explicans.reasoning.conclude.provenance import trace
from explicans.reasoning.conclude.soundness import Sound, Verified, conjunction, ruling, sound_conclusion
from explicans.text.conclusions import INFORMAL, Chain, Conclusion, as_steps
from explicans.text.errors import warn
from explicans.text.language import warn_if_unreadable
from explicans.text.limits import has_words
from explicans.text.records import Step
from explicans.text.words import plain_sentence


class ConcluderPipeline(Pipeline[ConcluderRecipe, nn.Module]):
    def build(self) -> nn.Module:
        recipe = self.recipe
        kinds = (TextMethod, recipe.writer), (LatentMethod, recipe.infer), (PointerMethod, recipe.pointer)
        kind = next((own for own, chosen in kinds if chosen), MLPMethod)
        self.method: Method = kind(recipe, self.device)
        return self.method.network

    @cached_property
    def verifier(self) -> VerifierPipeline:
        return shared_verifier(self.recipe.verifier, self.device)

    @property
    def tools(self) -> Tools:
        return logic_tools(str(self.device))

    def verify(self, steps: Sequence[Step]) -> list[Verified]:
        """The solver's word stands where it has one."""
        if not steps:
            return []
        texts = [text for step in steps for text in (*step.premises, step.conclusion or "")]
        warn_if_unreadable(texts, self.verifier.network.subwords.lacks(texts))
        chances = self.verifier.probabilities(steps)
        self.tools.parse(texts)  # in one batch; it keeps them
        rulings = [ruling(step.premises, step.conclusion or "", self.tools) for step in steps]
        return [
            Verified(0.0 if ruled.fault else chance if ruled.rule == INFORMAL or ruled.unused else 1.0, ruled)
            for ruled, chance in zip(rulings, chances, strict=True)
        ]

    def verdicts(self, steps: Sequence[Step], fixed: Fixed) -> list[Selection]:
        """The other methods are there to be studied, so only a generator gives way to the solver."""

        def others(some: Sequence[Step]) -> list[list[Draft]]:
            found = zip(some, self.method.other_drafts(list(map(canonical, some))), strict=True)
            return [[with_bare_name(step, draft) for draft in beams] for step, beams in found]

        drafts = self.drafts(steps, fixed)
        if not self.recipe.writer:
            return choose(steps, drafts, others, self.verify)
        self.tools.parse([text for step in steps for text in step.premises])
        sound = [
            _selected(sound_conclusion(step.premises, self.tools, "" if flaw_of(step, draft) else draft.text))
            for step, draft in zip(steps, drafts, strict=True)
        ]
        rest = [at for at, verdict in enumerate(sound) if not verdict]
        chosen = iter(choose([steps[at] for at in rest], [drafts[at] for at in rest], others, self.verify))
        found = (verdict or next(chosen) for verdict in sound)
        return [
            (_selected(conjunction(step.premises, self.tools)) if verdict.reason else None) or verdict
            for step, verdict in zip(steps, found, strict=True)
        ]

    def conclusions(self, steps: Sequence[Step], verdicts: Sequence[Selection]) -> list[Conclusion]:
        """With their parts' premises numbered as they were given."""
        texts: list[str] = []
        for step, (draft, *_) in zip(steps, verdicts, strict=True):
            if not draft.parts and has_words(draft.text):
                texts += [draft.text, *step.premises]
        texts = list(dict.fromkeys(texts))
        parses = dict(zip(texts, bundled_parser(str(self.device), roles=True)(texts), strict=True))
        found = []
        for step, (draft, confidence, reason, unsure, rule, unused) in zip(steps, verdicts, strict=True):
            order = sorted(range(len(step.premises)), key=lambda at: plain_sentence(step.premises[at]))
            parts = tuple(
                part if part.premise is None else replace(part, premise=order[part.premise])
                for part in draft.parts
            )
            if not parts and draft.text in parses:
                parts = trace(parses[draft.text], [parses[text] for text in step.premises])
            verdict = Conclusion(step.premises, draft.text, parts, follows=not reason, confidence=confidence)
            found.append(replace(verdict, reason=reason, unsure=unsure, rule=rule, unused=unused))
        return found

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

    def chains(self, chains: Sequence[Chain]) -> list[list[Conclusion]]:
        """Steps whose premises are ready are drawn together, whichever chain they are in."""
        levels: dict[int, list[tuple[int, str, str]]] = defaultdict(list)  # the shallowest come first
        for number, chain in enumerate(chains):
            depths = dict.fromkeys(chain.leaves, -1)
            for (name, premises), place in zip(chain.steps.items(), chain.places, strict=True):
                depths[name] = 1 + max(depths[premise] for premise in premises)
                levels[depths[name]].append((number, name, place))
        known = [dict(chain.leaves) for chain in chains]
        found: dict[tuple[int, str], Conclusion] = {}
        for level in levels.values():
            steps = [
                Step(tuple(known[number][premise] for premise in chains[number].steps[name]), place=place)
                for number, name, place in level
            ]
            drawn = iter(self.verdicts(as_steps([step for step in steps if len(step.premises) > 1]), {}))
            verdicts = [next(drawn) if len(step.premises) > 1 else _passed_on(step) for step in steps]
            for (number, name, _), conclusion in zip(level, self.conclusions(steps, verdicts), strict=True):
                premises = chains[number].steps[name]
                below = {key: found[number, key] for key in premises if (number, key) in found}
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


def _selected(found: Sound | None) -> Selection | None:
    if not found:
        return None
    return Selection(Draft(plain_sentence(found.text)), 1.0, "", rule=found.rule, unused=found.unused)


def _resting_on(below: Mapping[str, Conclusion], conclusion: Conclusion) -> Conclusion:
    failed = [name for name, earlier in below.items() if not earlier.follows]
    if not (failed and conclusion.follows):
        return conclusion
    name = min(failed, key=lambda name: below[name].unsure)
    fault = "is not shown to follow" if below[name].unsure else "does not follow"
    reason = f"it rests on {name}, which {fault}"
    return replace(conclusion, follows=False, reason=reason, unsure=below[name].unsure)


def _passed_on(step: Step) -> Selection:
    """A few of EntailmentBank's steps only reword a sentence."""
    warn(f"{step.place} has one premise, which is passed on unchanged")
    return Selection(Draft(plain_sentence(step.premises[0])), 1.0, "")
