"""What a prover takes and gives: a hypothesis with its facts, and a tree of inferences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from explicans.text.conclusions import FOLLOWS, INFORMAL
from explicans.text.errors import InputError
from explicans.text.input_rows import Row, by_name, listed
from explicans.text.inputs import FACT, SENTENCE
from explicans.text.limits import MAX_FACTS, checked_text
from explicans.text.result_base import Result

PROVED, DISPROVED, LIKELY, UNKNOWN = "proved", "disproved", "likely", "unknown"

_WEAK = 0.75  # a verified step at or below this is marked


@dataclass(frozen=True)
class Inference(Result):
    """The step from `premises` to `text`, which holds with the probability `confidence`.

    `name` and `sources` are their names in the notation: sent3 is the third fact, int1 a step's conclusion.
    `rule` is "informal" unless the solver has shown the step, and `fault` is what the logic has against it.
    """

    name: str
    text: str
    confidence: float
    sources: tuple[str, ...]
    premises: tuple[str, ...]
    rule: str = INFORMAL
    fault: str = ""


@dataclass(frozen=True)
class Proof(Result):
    """A verdict with its tree. Each step comes after those that it uses.

    `label` is "proved" or "disproved" by the solver, "likely" by the verifier alone, or "unknown". For the
    last two the tree is the best that was found, `missing` has the hypothesis's words that none of its facts
    covers, and `needs` has statements that together would complete a proof. `confidence` is that of the
    weakest step.
    """

    hypothesis: str
    label: str
    confidence: float
    steps: tuple[Inference, ...]
    missing: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    conflicts: tuple[tuple[str, ...], ...] = ()  # facts that contradict one another, and were set aside
    reworded: tuple[tuple[str, str], ...] = ()  # phrases that the proof takes to mean the same
    exhausted: bool = False  # the solver's budget ran out, so a proof may yet exist

    _derived = ("proved", "notation")

    @property
    def proved(self) -> bool:
        return self.label == PROVED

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


ProblemLike = Problem | str | Sequence[Any] | Mapping[str, Any]


class Line(NamedTuple):
    """A statement in an outline. `lasts` says of it, and of each above it, whether it is the last premise."""

    name: str
    text: str
    step: Inference | None  # None for a fact
    lasts: tuple[bool, ...]


def outline(steps: Sequence[Inference]) -> Iterator[Line]:
    """Each conclusion above its premises, from the hypothesis down."""
    by_name = {step.name: step for step in steps}

    def below(name: str, text: str, lasts: tuple[bool, ...]) -> Iterator[Line]:
        step = by_name.get(name)
        yield Line(name, text, step, lasts)
        if step:
            for at, (source, premise) in enumerate(zip(step.sources, step.premises, strict=True), 1):
                yield from below(source, premise, (*lasts, at == len(step.sources)))

    return below(steps[-1].name, steps[-1].text, ())


def standings(proof: Proof) -> dict[str, str]:
    """Each step is "sound", "verified", "weak", "failed", or "blocked" by a failed one that it rests on."""
    found: dict[str, str] = {}
    for step in proof.steps:
        is_last = step is proof.steps[-1]
        if step.confidence <= FOLLOWS or (is_last and proof.missing):
            found[step.name] = "failed"
        elif any(found.get(source) in ("failed", "blocked") for source in step.sources):
            found[step.name] = "blocked"
        elif is_last and proof.label == UNKNOWN:
            found[step.name] = "failed"
        elif note(step) == step.rule:
            found[step.name] = "sound"
        else:
            found[step.name] = "weak" if step.confidence <= _WEAK else "verified"
    return found


def verdict(proof: Proof) -> str:
    if proof.label == LIKELY:
        proviso = f"it would be proved if {' and '.join(proof.needs)}" if proof.needs else "it is not proved"
        return f"likely, with confidence {proof.confidence:.0%}: {proviso}"
    if proof.label != UNKNOWN:
        return proof.label
    if proof.needs:
        return f"unknown: it would follow if {' and '.join(proof.needs)}"
    if proof.missing:
        return f"unknown: no fact in the best tree covers {', '.join(map(repr, proof.missing))}"
    weakest = min(proof.steps, key=lambda step: step.confidence)
    name = "the hypothesis" if weakest is proof.steps[-1] else weakest.name
    return f"unknown: {weakest.fault or f'the step to {name} is not verified'}"


def remarks(proof: Proof) -> list[str]:
    """What a reader must know beside the verdict."""
    found = [f"taking {first!r} and {second!r} to mean the same" for first, second in proof.reworded]
    for facts in proof.conflicts:
        fault = "these facts contradict one another" if facts[1:] else "this fact contradicts itself"
        found.append(f"set aside, since {fault}: {', '.join(map(repr, facts))}")
    return [*found, "the solver's budget ran out, so a proof may yet exist"] if proof.exhausted else found


def note(step: Inference) -> str:
    """Its rule if the solver has shown it, and otherwise the verifier's confidence."""
    if step.confidence > FOLLOWS:
        return step.rule if step.rule != INFORMAL and step.confidence == 1 else f"{step.confidence:.0%}"
    return f"{step.confidence:.0%}: {step.fault or 'does not follow'}"


def proof_row(proof: Proof) -> dict[str, Any]:
    """A proof's columns in a table, and its fields in the API."""
    first = {"label": proof.label, "proved": proof.proved, "confidence": proof.confidence}
    fields = {name: value for name, value in asdict(proof).items() if name != "hypothesis"}
    return first | {"proof": proof.notation} | fields


def row_proof(hypothesis: str, row: Mapping[str, Any]) -> Proof:
    """`proof_row` undone, also after a round trip through JSON."""
    steps = tuple(
        Inference(**step | {"sources": tuple(step["sources"]), "premises": tuple(step["premises"])})
        for step in row["steps"]
    )
    lists = (tuple(row["missing"]), tuple(row["needs"]))
    conflicts, reworded = tuple(map(tuple, row["conflicts"])), tuple(map(tuple, row["reworded"]))
    return Proof(
        hypothesis, row["label"], row["confidence"], steps, *lists, conflicts, reworded, row["exhausted"]
    )


def as_problems(problems: ProblemLike | Iterable[ProblemLike]) -> list[Problem]:
    given = [problems] if isinstance(problems, Problem | str) else listed(problems, "the problems")
    # Strings alone are so many hypotheses, unless a tuple pairs one with its fact.
    several = not isinstance(problems, tuple) and all(isinstance(item, str) for item in given)
    if len(given) > 1 and isinstance(given[0], str) and not several:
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


def _fact_in(row: Row) -> Any:
    column = FACT if FACT.positions(list(row.cells)) else SENTENCE
    return row.values([column])[column.name]


def checked_facts(facts: Any, place: str) -> tuple[str, ...]:
    if isinstance(facts, Iterator):
        facts = islice(facts, MAX_FACTS + 1)
    facts = by_name(facts, [FACT, SENTENCE], _fact_in)
    given = [facts] if isinstance(facts, str) else listed(facts, f"{place}: the facts")
    if not given:
        raise InputError(f"{place} has no facts; give at least one")
    if len(given) > MAX_FACTS:
        raise InputError(f"{place} has more than {MAX_FACTS:,} facts, which is the limit")
    return tuple(checked_text(text, f"{place}: fact {number}") for number, text in enumerate(given, 1))
