"""The API's results where Python's record holds arrays, or where a command's row is the model to follow."""

from pydantic import BaseModel, ConfigDict

from explicans.probes import Move
from explicans.text.proofs import Inference
from explicans.text.records import Explanation, Ground, Highlight, explanation_row


class Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Refusal(Answer):
    error: str


class ExplainRow(Answer):
    premise: str
    hypothesis: str
    label: str
    probabilities: dict[str, float]
    explanation: str
    highlights: tuple[Highlight, ...] | None = None
    unsure: bool = False
    basis: str = "unchecked"
    grounds: tuple[Ground, ...] = ()

    @staticmethod
    def of(pair: tuple[str, str], found: Explanation, checked: bool) -> "ExplainRow":
        return ExplainRow(premise=pair[0], hypothesis=pair[1], **explanation_row(found, checked))


class ProveRow(Answer):
    """The notation goes by both its names: the column's, `proof`, and the attribute's."""

    hypothesis: str
    label: str
    proved: bool
    confidence: float
    proof: str
    notation: str
    steps: list[Inference]
    missing: list[str]
    needs: list[str]
    conflicts: list[list[str]]
    reworded: list[list[str]]
    exhausted: bool


class EditRow(Answer):
    sentence: str
    text: str


class Point(Answer):
    position: float
    text: str
    moving: tuple[str, ...]
    replaced: bool


class Interpolation(Answer):
    start: str
    end: str
    route: str
    points: list[Point]


class Traversal(Answer):
    name: str
    text: str
    points: list[Point]
    dimension: int | None
    block: str | None


class Step(Answer):
    moves: list[Move]
    text: str
    mends: bool = False


class Path(Answer):
    sentence: str
    start: str
    text: str
    arrived: bool
    kept: dict[str, bool]
    walked: int
    nodes: list[int]
    steps: list[Step]
