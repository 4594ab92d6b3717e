"""The bodies of requests. All that needs no model is checked here, so that a refusal waits in no queue."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field, model_validator

from explicans.probes.cluster_membership import parse_clusters
from explicans.text.checks import Case, case_of, checked_document, checked_passages
from explicans.text.conclusions import checked_step
from explicans.text.errors import InputError
from explicans.text.inputs import checked_sentence
from explicans.text.labels import parse_label
from explicans.text.limits import (
    MAX_BATCH,
    MAX_CHARACTERS,
    MAX_CHECKED,
    MAX_PREMISES,
    MAX_SOURCE,
    checked_premise,
    checked_text,
)
from explicans.text.proofs import checked_facts
from explicans.text.roles import ROLES, parse_role

MAX_REACH = 100  # standard deviations


class FieldError(InputError):
    """A fault that only a model could find, in one field of the request."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FieldError(field, str(error)) from None


def _sentence(text: str) -> str:
    checked_sentence(text, "the sentence")
    return checked_text(text, "the sentence")


Text = Annotated[str, AfterValidator(lambda text: checked_text(text, "the text"))]
SentenceText = Annotated[str, AfterValidator(_sentence)]
SourceText = Annotated[str, AfterValidator(lambda text: checked_document(text, "the text", MAX_SOURCE))]
CheckedText = Annotated[str, AfterValidator(lambda text: checked_document(text, "the text", MAX_CHECKED))]
Question = Annotated[str, AfterValidator(lambda text: text.strip() and checked_text(text, "the text"))] | None
Label = Annotated[str, AfterValidator(parse_label)]
Role = Annotated[str, AfterValidator(parse_role)]
Name = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Count = Annotated[int, Field(ge=1, le=MAX_BATCH)]
Spans = Annotated[dict[Role, SentenceText], Field(max_length=len(ROLES))]


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class InSpace(RequestBody):
    """The page may choose among the server's VAEs. No route under /api/ may."""

    model: Name | None = None


class Pair(RequestBody):
    premise: Annotated[str, AfterValidator(lambda text: checked_premise(text, "the text"))]
    hypothesis: Text

    def texts(self) -> tuple[str, str]:
        return self.premise, self.hypothesis


class Explain(Pair):
    label: Label | None = None
    highlights: bool = False
    seed: Seed = 0
    checked: bool = True


class ExplainBatch(RequestBody):
    pairs: list[Pair] = Field(max_length=MAX_BATCH)
    samples: Count = 1
    label: Label | None = None
    highlights: bool = False
    seed: Seed = 0
    checked: bool = True

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if (rows := len(self.pairs) * self.samples) > MAX_BATCH:
            raise InputError(f"the pairs and samples come to {rows:,} rows; the limit is {MAX_BATCH}")
        return self


def _checked_source(source: object) -> object:
    checked_passages(source, "the text")
    return source


class Check(RequestBody):
    source: Annotated[str | dict[str, Any] | list[str | dict[str, Any]], AfterValidator(_checked_source)]
    text: CheckedText = Field(validation_alias=AliasChoices("text", "claim"))  # Python's name, or the table's
    question: Question = None
    threshold: float = Field(0.5, gt=0, lt=1)

    def case(self) -> Case:
        return case_of(self.source, self.text, self.question, "the request")


class Sentences(RequestBody):
    sentences: list[SentenceText] = Field(max_length=MAX_BATCH)


class Decode(RequestBody):
    z: list[Annotated[list[float], Field(fail_fast=True)]] = Field(max_length=MAX_BATCH)


class Sample(RequestBody):
    n: Count
    seed: Seed = 0


class OneSentence(RequestBody):
    sentence: SentenceText


class Edit(OneSentence):
    changes: Spans = {}
    remove: list[Role] = Field([], max_length=len(ROLES))


class Nearest(OneSentence):
    count: Count = 5
    block: Name | None = None


class Interpolate(RequestBody):
    start: SentenceText
    end: SentenceText
    route: Literal["straight", "roles"] | None = None
    points: Count = 9


class Traverse(OneSentence):
    along: Literal["dimensions", "principal", "neighbours"] | None = None
    dimensions: Annotated[list[int], Field(max_length=10)] | None = None
    block: Name | None = None
    count: int = Field(3, ge=1, le=10)
    points: int = Field(7, ge=2, le=15)
    reach: float = Field(3.0, gt=0, le=MAX_REACH)


class Steer(OneSentence):
    source: tuple[Name, Name | int]
    target: tuple[Name, Name | int]
    single_walk: bool = False
    seed: Seed = 0

    @model_validator(mode="after")
    def _differ(self) -> Self:
        parse_clusters(self.source, self.target)
        return self


class Conclude(RequestBody):
    premises: list[Text] = Field(max_length=MAX_PREMISES)
    fixed: Spans = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_step(self) -> Self:
        checked_step(self.premises, "the step")
        return self


class Prove(RequestBody):
    hypothesis: Text
    facts: Annotated[list[str], Field(fail_fast=True)] | None = None
    use_all: bool = False

    @model_validator(mode="after")
    def _has_facts(self) -> Self:
        if self.facts is not None:
            checked_facts(self.facts, "the request")
        return self
