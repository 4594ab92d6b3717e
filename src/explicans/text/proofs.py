"""What a prover takes and gives: a hypothesis with its facts, and a tree of inferences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from explicans.text.errors import InputError
from explicans.text.inputs import listed
from explicans.text.limits import MAX_FACTS, checked_text


@dataclass(frozen=True)
class Inference:
    """The step from `premises` to `text`, which holds with the probability `confidence`.

    `name` and `sources` are their names in the notation: sent3 is the third fact, int1 a step's conclusion.
    """

    name: str
    text: str
    confidence: float
    sources: tuple[str, ...]
    premises: tuple[str, ...]


@dataclass(frozen=True)
class Proof:
    """The best tree, proved or not. Each step comes after those that it uses, and the last is the hypothesis.

    `missing` has the hypothesis's words that no fact in the tree covers. `confidence` is that of the weakest
    step, or 0 if a word is missing.
    """

    hypothesis: str
    proved: bool
    confidence: float
    steps: tuple[Inference, ...]
    missing: tuple[str, ...]

    @property
    def notation(self) -> str:
        """As EntailmentBank writes a proof: `sent1 & sent3 -> int1: text; int1 & sent2 -> hypothesis; `."""
        written = ""
        for step in self.steps:
            text = step.text.replace(";", ",").replace("->", "→")  # which would end the step, or start one
            label = step.name if step.name == "hypothesis" else f"{step.name}: {text}"
            written += f"{' & '.join(step.sources)} -> {label}; "
        return written


@dataclass(frozen=True)
class Problem:
    """`facts` is None for those of the corpus. `names` are theirs, if not sent1, sent2 and so on."""

    hypothesis: str
    facts: tuple[str, ...] | None = None
    names: tuple[str, ...] = ()
    place: str = field(default="the problem", compare=False, repr=False)

    def name(self, fact: int) -> str:
        return self.names[fact] if self.names else f"sent{fact + 1}"


ProblemLike = Problem | str | Sequence[Any]


class Line(NamedTuple):
    """A statement in an outline. `lasts` says of it, and of each above it, whether it is the last premise."""

    name: str
    text: str
    confidence: float | None  # None for a fact
    lasts: tuple[bool, ...]


def outline(steps: Sequence[Inference]) -> Iterator[Line]:
    """Each conclusion above its premises, from the hypothesis down."""
    by_name = {step.name: step for step in steps}

    def below(name: str, text: str, lasts: tuple[bool, ...]) -> Iterator[Line]:
        step = by_name.get(name)
        yield Line(name, text, step.confidence if step else None, lasts)
        if step:
            for at, (source, premise) in enumerate(zip(step.sources, step.premises, strict=True), 1):
                yield from below(source, premise, (*lasts, at == len(step.sources)))

    return below(steps[-1].name, steps[-1].text, ())


def verdict(proof: Proof) -> str:
    if proof.proved:
        return f"proved, with confidence {proof.confidence:.0%}"
    if proof.missing:
        return f"not proved: no fact in the best tree covers {', '.join(map(repr, proof.missing))}"
    weakest = min(proof.steps, key=lambda step: step.confidence)
    name = "the hypothesis" if weakest is proof.steps[-1] else weakest.name
    return f"not proved: the step to {name} is not verified"


def proof_row(proof: Proof) -> dict[str, Any]:
    """A proof's columns in a table, and its fields in the API."""
    found = {"proved": proof.proved, "confidence": proof.confidence, "proof": proof.notation}
    return {**found, "steps": list(map(asdict, proof.steps)), "missing": list(proof.missing)}


def row_proof(hypothesis: str, row: Mapping[str, Any]) -> Proof:
    """`proof_row` undone, also after a round trip through JSON."""
    steps = tuple(
        Inference(**step | {"sources": tuple(step["sources"]), "premises": tuple(step["premises"])})
        for step in row["steps"]
    )
    return Proof(hypothesis, row["proved"], row["confidence"], steps, tuple(row["missing"]))


def as_problems(problems: ProblemLike | Iterable[ProblemLike]) -> list[Problem]:
    given = [problems] if isinstance(problems, Problem | str) else listed(problems, "the problems")
    if len(given) > 1 and isinstance(given[0], str):
        given = [given]
    checked: dict[int, tuple[object, tuple[str, ...]]] = {}  # many hypotheses may share one long list

    def problem(item: Any, place: str) -> Problem:
        if isinstance(item, Problem):
            return item
        parts = [item, None] if isinstance(item, str) else listed(item, place)
        if len(parts) != 2:
            raise InputError(f"{place} must be a hypothesis and its facts, but has {len(parts)} items")
        hypothesis, facts = checked_text(parts[0], f"{place}: the hypothesis"), parts[1]
        if facts is not None and id(facts) not in checked:
            checked[id(facts)] = facts, checked_facts(facts, place)
        return Problem(hypothesis, None if facts is None else checked[id(facts)][1], place=place)

    return [problem(item, f"problem {number}") for number, item in enumerate(given, 1)]


def checked_facts(facts: Any, place: str) -> tuple[str, ...]:
    if isinstance(facts, Iterator):
        facts = islice(facts, MAX_FACTS + 1)
    given = [facts] if isinstance(facts, str) else listed(facts, f"{place}: the facts")
    if not given:
        raise InputError(f"{place} has no facts; give at least one")
    if len(given) > MAX_FACTS:
        raise InputError(f"{place} has more than {MAX_FACTS:,} facts, which is the limit")
    return tuple(checked_text(text, f"{place}: fact {number}") for number, text in enumerate(given, 1))
