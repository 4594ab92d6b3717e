"""What the solver says of one step: a conclusion that is sound, or why a draft is not."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from explicans.logic.abduction import unmet_conditions
from explicans.logic.candidate_conclusions import (
    Statement,
    individuals_of,
    joins,
    properties_of,
    splices,
    subjects_of,
)
from explicans.logic.derivation import rule_of, stated
from explicans.logic.formulas import SAME, atoms_of, every
from explicans.logic.links import is_order
from explicans.logic.logical_form import ANIMATE, Meaning
from explicans.logic.paraphrases import rewordings
from explicans.logic.theory import Theory, Tools
from explicans.text.conclusions import INFORMAL
from explicans.text.words import as_sentence

_MET = 0.9  # how surely an NLI model must find a condition met in other words


class Sound(NamedTuple):
    text: str
    rule: str
    unused: tuple[int, ...]


class Ruling(NamedTuple):
    """`fault` is empty where the solver has nothing against the step, which may be for want of reading it."""

    rule: str = INFORMAL
    fault: str = ""
    unused: tuple[int, ...] = ()


class Verified(NamedTuple):
    chance: float  # that the step holds and needs every premise
    ruling: Ruling


def sound_conclusion(premises: Sequence[str], tools: Tools, draft: str = "") -> Sound | None:
    """One that takes as many of the premises as any does, and at least two.

    A generator's `draft` is the first choice if it is such a one, since it is better at number and articles.
    """
    theory = Theory.of(premises, None, tools)
    if found := _inference(theory, draft) or _join(theory, parallel=True):
        return found
    laws = [own.law for own in rewordings(theory, theory.facts)]
    return _inference(theory.with_laws(laws), draft) if laws else None


def conjunction(premises: Sequence[str], tools: Tools) -> Sound | None:
    """Of any two things that are said of one subject. It is sound, but says little."""
    return _join(Theory.of(premises, None, tools), parallel=False)


def ruling(premises: Sequence[str], conclusion: str, tools: Tools) -> Ruling:
    theory = Theory.of(premises, conclusion, tools)
    settled = theory.settle(thorough=False)
    if theory.conflicts:
        return Ruling(fault=_contradiction(theory.conflicts[0]))
    if settled and not settled.holds:
        return Ruling(fault="the premises show the opposite")
    if settled:
        sound = _sound(theory, settled.leaves, Statement.of(theory.claim))
        return Ruling(sound.rule, unused=sound.unused)
    if unmet := [own.text for own in unmet_conditions(theory)]:
        # A premise may meet a condition in other words, or common knowledge may.
        given = " ".join(as_sentence(fact.text) for fact in theory.facts if not fact.is_rule)
        beliefs = tools.entails([(given, as_sentence(own)) for own in unmet]) if given else [0.0]
        weakest = unmet[beliefs.index(min(beliefs))]
        return Ruling(fault=f"no premise meets the condition {weakest!r}" if min(beliefs) < _MET else "")
    return Ruling(fault=_backwards(theory) or _left_open(theory))


def _backwards(theory: Theory) -> str:
    """The conclusion and a rule give a premise, as "it rains" gives "the road is wet"."""
    for at, fact in enumerate(theory.facts):
        others = [own for own in range(len(theory.facts)) if own != at]
        given = [theory.claim.formula, *(theory.formulas[own] for own in others)]
        core = theory.support(fact.asserted, given, every(*fact.presupposed)) or []
        if 0 in core and any(theory.facts[others[place - 1]].is_rule for place in core[1:]):
            return f"it runs a rule backwards: premise {at + 1} is needed for it, but is not enough"
    return ""


def _left_open(theory: Theory) -> str:
    """Where the conclusion has only the premises' predicates, and their logic is what the step turns on."""
    claim, facts = theory.claim, theory.facts
    claimed = _predicates(claim)
    counts = Counter(name for meaning in (*facts, claim) for name in _predicates(meaning))
    if not claimed or any(counts[name] == 1 for name in claimed):
        return ""
    denies = claim.denies and any(fact.denies for fact in facts) and min(counts.values()) > 1
    rules = [fact for fact in facts if fact.form == "rule"]
    asked = {said.formula for said in properties_of(rules) if said.is_required}
    outcomes = {said.formula for said in claim.properties.values() if not said.is_required}
    is_condition = bool(outcomes) and outcomes <= asked
    compares = any(map(is_order, claimed))
    is_undecided = any(
        _predicates(fact) & claimed and (fact.form == "choice" or fact.text.lower().startswith("some "))
        for fact in facts
    )
    return "the premises leave it open" if denies or is_condition or compares or is_undecided else ""


def _predicates(meaning: Meaning) -> set[str]:
    return {atom.name for atom in atoms_of(meaning.asserted)} - {ANIMATE, SAME}


def _contradiction(places: Sequence[int]) -> str:
    *first, last = (str(at + 1) for at in places)
    if not first:
        return f"premise {last} contradicts itself"
    return f"premises {', '.join(first)} and {last} contradict one another"


def _inference(theory: Theory, draft: str) -> Sound | None:
    subjects = dict.fromkeys([*subjects_of(theory.facts), *individuals_of(theory.facts)])
    properties = sorted(properties_of(theory.facts), key=lambda own: -len(own.phrase.tokens))
    signs = (False, True) if any(fact.denies for fact in theory.facts) else (False,)
    paired = [subject.being(own, denied) for denied in signs for subject in subjects for own in properties]
    found = _best(theory, [*paired, *_read(theory, splices(theory.facts))])
    drafted = _best(theory, _read(theory, [draft]))
    if not drafted or (found and (drafted.rule == "conjunction" or len(found.unused) < len(drafted.unused))):
        return found
    return drafted


def _join(theory: Theory, parallel: bool) -> Sound | None:
    groups = (some for size in range(len(theory.facts), 1, -1) for some in combinations(theory.facts, size))
    return _best(theory, _read(theory, (text for some in groups for text in joins(some, parallel))))


def _read(theory: Theory, texts: Iterable[str]) -> list[Statement]:
    return list(map(Statement.of, theory.admit(texts)))


def _best(theory: Theory, candidates: Sequence[Statement]) -> Sound | None:
    """Of those that need the most premises, the first; or a later one that says all that and more."""
    granted = theory.presupposed
    cores = {own: theory.support(own.formula, theory.given, granted) or [] for own in candidates}
    most = max(map(len, cores.values()), default=0)
    if most < 2:
        return None
    best, *others = (own for own, core in cores.items() if len(core) == most)
    for other in others:
        gives_best = theory.support(best.formula, [other.formula], granted)
        if gives_best and not theory.support(other.formula, [best.formula], granted):
            best = other
    return _sound(theory, [theory.usable[at] for at in cores[best]], best)


def _sound(theory: Theory, leaves: Sequence[int], conclusion: Statement) -> Sound:
    rule = rule_of(theory, [stated(theory, at) for at in leaves], conclusion)
    return Sound(conclusion.text, rule, tuple(at for at in range(len(theory.facts)) if at not in leaves))
