"""The records that pass between readers, models and metrics."""

from dataclasses import asdict, dataclass, field
from typing import Any

from explicans.text.result_base import Result


@dataclass(frozen=True)
class Pair:
    """A premise and a hypothesis, with the gold label and explanations where they are known."""

    premise: str
    hypothesis: str
    label: str | None = None
    explanations: tuple[str, ...] = ()
    place: str = field(default="", compare=False, repr=False)  # for messages: "pairs.csv, row 3"
    focus: str = field(default="", repr=False)  # the ground that a generator is to write about


@dataclass(frozen=True)
class Highlight(Result):
    """A word of the "premise" or "hypothesis". Without it, the label's log odds fall by `weight`."""

    part: str
    start: int
    end: int
    text: str
    weight: float


@dataclass(frozen=True)
class Passage(Result):
    """`text` is characters `start` to `end` of the string that was given."""

    start: int
    end: int
    text: str


def passage(text: str, start: int, end: int) -> Passage:
    return Passage(start, end, text[start:end])


@dataclass(frozen=True)
class Ground(Result):
    """Words of the hypothesis that decide a label: "clashes" with, or "follows" from, words of the premise,
    or else "unsupported", with no `premise`.
    """

    relation: str
    premise: Passage | None
    hypothesis: Passage


@dataclass(frozen=True)
class Explanation(Result):
    """`text` makes the case for `label`. `probabilities` is the model's belief, whatever was asked for.

    `basis` says where `text` is from: "logic", the pair's structure; "generated", a draft that passed;
    "grounds", which states them plainly; "unchecked"; or "none", a draft for a label that no true case
    can be made for.
    """

    label: str
    probabilities: dict[str, float]
    text: str
    highlights: tuple[Highlight, ...] | None = field(default=None, repr=False)  # on request
    grounds: tuple[Ground, ...] = field(default=(), repr=False, kw_only=True)
    unsure: bool = field(default=False, kw_only=True)
    basis: str = field(default="unchecked", kw_only=True)


def explanation_row(found: Explanation, checked: bool) -> dict[str, Any]:
    """As a file and the HTTP API give it: without what was not asked for."""
    cells = asdict(found) | {"explanation": found.text}
    names = ["label", "probabilities", "explanation", *["unsure", "basis", "grounds"] * checked, "highlights"]
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name in names
        if (value := cells[name]) is not None
    }


@dataclass(frozen=True)
class Span(Result):
    """`words[start:end]` fill `role`; `head` is the lemma of their head word, where it is known."""

    role: str
    start: int
    end: int
    head: str = ""


@dataclass(frozen=True)
class Frame(Result):
    """One predicate, by its index among the words, and a BIO tag for each word."""

    predicate: int
    tags: list[str]
    spans: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Sentence(Result):
    """Words with the main frame's role for each, every frame, and the main frame's head lemma by role."""

    words: list[str]
    roles: list[str]
    frames: list[Frame] = field(default_factory=list)
    heads: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    """Premises, and the conclusion that follows from them where it is known."""

    premises: tuple[str, ...]
    conclusion: str | None = None
    place: str = field(default="", compare=False, repr=False)
