from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from explicans.explorer import questions
from explicans.explorer.models import ServedModels
from explicans.explorer.queue import Queue
from explicans.models import unwrap
from explicans.probes import changed_words
from explicans.report.checks import Checked, check_page
from explicans.text.checks import Case, case_of, passages_in, shown_evidence
from explicans.text.limits import MAX_BATCH

router = APIRouter()


class Check(questions.RequestBody):
    sources: list[questions.SourceText] = Field(min_length=1, max_length=MAX_BATCH)
    # Of the files, and blank for what was typed.
    names: list[questions.Name] = Field([], max_length=MAX_BATCH)
    text: questions.CheckedText
    question: questions.Question = None

    def case(self) -> Case:
        """As for the command, a lone source may be a list of passages, written as JSON."""
        source = self.sources if self.sources[1:] else passages_in(self.sources[0])
        with questions.blaming("sources.0"):
            case = case_of(source, self.text, self.question, "the request")
        if len(self.sources) == 1:
            return case
        named = dict(enumerate(self.names))
        return replace(
            case, names=tuple(named.get(at) or case.name_of(at) for at in range(len(self.sources)))
        )


@router.post("/check")
async def check(asked: Check, queue: Queue) -> dict[str, Any]:
    """As /api/check, with progress, the passages that it read, and the report that `check -o` writes."""

    def job(models: ServedModels) -> dict[str, Any]:
        case = asked.case()
        with questions.blaming("text"):
            (found,) = unwrap(models.checker).check([case], queue.work.report)
        claims = [
            claim.to_dict()
            | {
                "evidence": shown_evidence(claim),
                "changes": changed_words(claim.text, claim.correction or ""),
            }
            for claim in found.claims
        ]
        passages = [
            {"name": case.name_of(at) if case.numbered else "", "text": text}
            for at, text in enumerate(case.passages)
        ]
        report = "".join(check_page([Checked(case, found, "the text")], "a text against its source"))
        return found.to_dict() | {"claims": claims, "passages": passages, "report": report}

    return await queue.run(job)
