from itertools import chain
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from explicans.corpora.facts import statements
from explicans.explorer import questions
from explicans.explorer.models import ServedModels
from explicans.explorer.queue import Queue
from explicans.models import unwrap
from explicans.text.errors import InputError
from explicans.text.inputs import text_of
from explicans.text.limits import MAX_BATCH, MAX_FACT_FILE, MAX_FACTS
from explicans.text.proofs import Problem, Proof, checked_facts, outline, remarks, standings
from explicans.text.words import plain_sentence

router = APIRouter()


class Prove(questions.RequestBody):
    hypothesis: questions.Text
    facts: Annotated[str, Field(max_length=MAX_FACT_FILE)] | None = None  # None for the server's corpus
    without: list[str] = Field([], max_length=MAX_FACTS, fail_fast=True)
    added: list[questions.Text] = Field([], max_length=MAX_BATCH)


@router.post("/prove")
async def prove(asked: Prove, queue: Queue) -> dict[str, Any]:
    def job(models: ServedModels) -> dict[str, Any]:
        from explicans.report.proof import proof_svg  # imports matplotlib

        problem, struck = _problem(asked, models)
        (proof,) = unwrap(models.prover).prove([problem], report=queue.work.report)
        found = {"label": proof.label, "confidence": proof.confidence, "missing": proof.missing}
        return found | {
            "needs": proof.needs,
            "struck": struck,
            "remarks": remarks(proof),
            "tree": tree_of(proof),
            "svg": proof_svg(proof).decode(),
        }

    return await queue.run(job)


def _problem(asked: Prove, models: ServedModels) -> tuple[Problem, list[str]]:
    """And those of `without` that are facts. Each takes its copies along; the rest keep their numbers."""
    with questions.blaming("facts"):
        lines = "\n\n".join((asked.facts or "").splitlines())  # in the page's field, none runs on
        given = map(text_of, models.sentences) if asked.facts is None else statements(lines)
        facts = checked_facts(chain(given, asked.added), "the list")
    struck, given_count = set(map(plain_sentence, asked.without)), len(facts) - len(asked.added)
    plain = list(map(plain_sentence, facts[:given_count]))
    kept = {
        f"sent{at + 1}": text for at, text in enumerate(facts) if at >= given_count or plain[at] not in struck
    }
    if not kept:
        raise InputError("every fact is struck out; put one back")
    found = struck.intersection(plain)
    problem = Problem(asked.hypothesis, tuple(kept.values()), tuple(kept), "the list")
    return problem, [text for text in asked.without if plain_sentence(text) in found]


def tree_of(proof: Proof) -> dict[str, Any]:
    """Each statement with its `premises`."""
    above: list[dict[str, Any]] = []
    states = standings(proof)
    for name, text, step, lasts in outline(proof.steps):
        node: dict[str, Any] = {"name": name, "text": text, "premises": []}
        if step:
            node |= {
                "confidence": step.confidence,
                "state": states[name],
                "rule": step.rule,
                "fault": step.fault,
            }
        del above[len(lasts) :]
        if above:
            above[-1]["premises"].append(node)
        above.append(node)
    return above[0]
