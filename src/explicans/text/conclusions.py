"""What a concluder takes and gives: steps, chains of steps, and conclusions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import listed
from explicans.text.limits import MAX_PREMISES, checked_text
from explicans.text.records import Step
from explicans.text.result_base import Result
from explicans.text.words import fingerprint

FOLLOWS = 0.5  # a step follows if the verifier's probability is above this
INFORMAL = "informal"  # the rule of a step that the solver has not shown

StepLike = Step | Sequence[str] | Mapping[str, Any]
SolvedLike = Step | tuple[Sequence[str], str] | Mapping[str, Any]


@dataclass(frozen=True)
class Part(Result):
    """Words that fill `role` in a conclusion, taken from `source_role` of `premises[premise]`.

    Both are None for words that the model added, or that the user `fixed`.
    """

    text: str
    role: str
    premise: int | None = None
    source_role: str | None = None
    fixed: bool = False


@dataclass(frozen=True)
class Conclusion(Result):
    """`text` is the best draft, even where it does not follow. `reason` then says why it does not.

    It is `unsure` where only the draft is at fault, so that some other conclusion may still follow.
    `rule` names the step if the solver has shown it, and `confidence` is then 1; otherwise they are
    "informal" and the step verifier's probability. `unused` has the indices of premises that were not needed.
    """

    premises: tuple[str, ...]
    text: str
    parts: tuple[Part, ...] = field(default=(), repr=False)
    follows: bool = field(default=False, kw_only=True)
    confidence: float = field(default=0.0, kw_only=True)
    reason: str = field(default="", kw_only=True)
    unsure: bool = field(default=False, kw_only=True)
    rule: str = field(default=INFORMAL, kw_only=True)
    unused: tuple[int, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Chain:
    """Named steps in order. Each lists the names of its premises, which are leaves or earlier steps."""

    steps: Mapping[str, tuple[str, ...]]
    leaves: Mapping[str, str]
    places: Sequence[str]
    references: Sequence[str | None] = ()  # each step's own conclusion, where the source gives one
    id: str = ""
    cells: Sequence[Mapping[str, Any]] = ()  # each step's other columns, if it is from a table


def as_steps(steps: StepLike | Iterable[StepLike]) -> list[Step]:
    given = [steps] if isinstance(steps, Step | str) else listed(steps, "the steps")
    if given and isinstance(given[0], str):
        given = [given]
    return [checked_step(item, f"step {number}") for number, item in enumerate(given, 1)]


def as_solved(steps: SolvedLike | Iterable[SolvedLike]) -> list[Step]:
    """Steps with their conclusions. One premise is enough here."""
    given = [steps] if isinstance(steps, Step | str) else listed(steps, "the steps")
    if len(given) == 2 and isinstance(given[1], str):
        given = [given]
    return [_solved(item, f"step {number}") for number, item in enumerate(given, 1)]


def _solved(item: Any, place: str) -> Step:
    if isinstance(item, Step):
        place, item = item.place or place, (item.premises, item.conclusion)
    if len(parts := listed(item, place) if not isinstance(item, str) else [item]) != 2:
        raise InputError(f"{place} must be (premises, conclusion), with the premises in a list")
    premises = [parts[0]] if isinstance(parts[0], str) else parts[0]
    step = checked_step(premises, place, fewest=1)
    return replace(step, conclusion=checked_text(parts[1], f"{place}: the conclusion"))


def checked_step(item: Any, place: str, fewest: int = 2) -> Step:
    if isinstance(item, Step):
        place, item = item.place or place, item.premises
    texts = listed(item, place)
    if not fewest <= len(texts) <= MAX_PREMISES:
        found = f"one premise ({quoted(texts[0])})" if len(texts) == 1 else f"{len(texts):,} premises"
        raise InputError(f"{place} has {found}; a conclusion needs {fewest} to {MAX_PREMISES}")
    premises = tuple(checked_text(text, f"{place}: premise {number}") for number, text in enumerate(texts, 1))
    return Step(premises, place=place)


def as_chain(steps: Mapping[str, StepLike] | Iterable[StepLike]) -> Chain:
    if isinstance(steps, Mapping):
        return checked_chain((key, checked_step(one, f"step {quoted(key)}")) for key, one in steps.items())
    return checked_chain(enumerate(as_steps(steps), 1))


def checked_chain(named: Iterable[tuple[object, Step]]) -> Chain:
    """A premise written `@name` is the conclusion of that step."""
    given = [(f"@{str(name).strip().removeprefix('@')}", step) for name, step in named]
    names = {name for name, _ in given}
    steps: dict[str, tuple[str, ...]] = {}
    leaves: dict[str, str] = {}
    for name, step in given:
        if name in steps:
            raise InputError(f"{step.place}: the name {quoted(name[1:])} is already taken")
        for number, premise in enumerate(step.premises, 1):
            if not premise.startswith("@"):
                leaves[premise] = premise
            elif premise not in steps:
                fault = "this step itself" if premise == name else "a later step"
                raise InputError(
                    f"{step.place}: premise {number}, {quoted(premise)}, names "
                    f"{fault if premise in names else 'no step'}; only earlier steps can be used"
                )
        steps[name] = step.premises
    return Chain(steps, leaves, [step.place for _, step in given])


def copies(text: str, premises: Iterable[str]) -> bool:
    return fingerprint(text) in map(fingerprint, premises)
