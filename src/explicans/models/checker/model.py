from collections.abc import Iterable

from explicans.batch.progress import progress
from explicans.corpora.claims import given_cases
from explicans.models.checker.pipeline import CheckerPipeline
from explicans.models.checker.recipe import CheckerRecipe
from explicans.models.model import Model
from explicans.text.checks import CaseLike, Check, checked_threshold
from explicans.text.result_base import Results


class Checker(Model[CheckerPipeline]):
    """Says which claims of a text its source supports, with the evidence, the doubted words and a reason."""

    _kind = _default = "checker"
    _schema, _new_pipeline = CheckerRecipe, CheckerPipeline

    def check(self, items: CaseLike | Iterable[CaseLike], *, threshold: float = 0.5) -> list[Check]:
        """A verdict on each text, with one on each of its claims.

        Args:
            items: each a source and a text, and perhaps the question that the text answers. A source is
                text, a list of passages, or records: a dict, or a list of dicts.
            threshold: the support that a claim must exceed. A higher one is stricter.

        >>> Checker.load().check(("The mill shut in 1921.", "The mill shut in 1931."))[0].label
        'contradicted'
        """
        with progress() as report:
            return Results(self._pipeline.check(given_cases(items), report, checked_threshold(threshold)))
