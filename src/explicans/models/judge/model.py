from collections.abc import Iterable

from explicans.batch.progress import tracked
from explicans.models.judge.pipeline import JudgePipeline
from explicans.models.judge.recipe import JudgeRecipe
from explicans.models.model import Model
from explicans.text.inputs import EXPLANATION, as_texts
from explicans.text.labels import LABELS


class Judge(Model[JudgePipeline]):
    """Says which label an explanation argues for, without seeing the premise or the hypothesis."""

    _kind = _default = "judge"
    _schema, _new_pipeline = JudgeRecipe, JudgePipeline

    def read(self, explanations: str | Iterable[str]) -> list[str]:
        """The label of each.

        Args:
            explanations: one text, or several.

        >>> Judge.load().read("A man cannot sit and run at once.")
        ['contradiction']
        """
        texts, read = as_texts(explanations, EXPLANATION), self._pipeline.probabilities
        return [LABELS[row.argmax()] for row in tracked("reading", lambda some: list(read(some)), texts, 512)]
