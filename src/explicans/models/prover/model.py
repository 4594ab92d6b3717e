from collections.abc import Iterable
from functools import partial
from pathlib import Path

from explicans.batch.progress import tracked
from explicans.corpora.facts import DEFAULT_CORPUS, given_problems, read_facts
from explicans.models.model import Model
from explicans.models.prover.pipeline import ProverPipeline
from explicans.models.prover.recipe import ProverRecipe
from explicans.text.proofs import ProblemLike, Proof, checked_facts


class Prover(Model[ProverPipeline]):
    """From a hypothesis and facts to a proof or a disproof, or to what is missing."""

    _kind = _default = "prover"
    _schema, _new_pipeline = ProverRecipe, ProverPipeline

    def prove(
        self,
        problems: ProblemLike | Iterable[ProblemLike],
        *,
        corpus: str | Path | Iterable[str] = DEFAULT_CORPUS,
        use_all: bool = False,
    ) -> list[Proof]:
        """One proof for each problem.

        Args:
            problems: each a hypothesis and its facts, or None for those of `corpus`.
            corpus: a name, a file or the facts themselves.
            use_all: every fact is a leaf, as in EntailmentBank's task 1, and only the tree is searched for.

        >>> facts = ["A trout is a kind of fish.", "A fish has gills.", "Ice is cold."]
        >>> (proof,) = Prover.load().prove([("A trout has gills.", facts)])
        >>> proof.label, proof.steps[0].sources, proof.steps[0].rule
        ('proved', ('sent1', 'sent2'), 'abstraction')
        """
        given, is_named = given_problems(problems), isinstance(corpus, str | Path)
        shared: tuple[str, ...] = ()
        if any(problem.facts is None for problem in given):
            shared = read_facts(str(corpus)) if is_named else checked_facts(corpus, "the corpus")
        origin = Path(str(corpus)).name if is_named else "the corpus"
        prove = partial(self._pipeline.prove, corpus=shared, use_all=use_all, origin=origin)
        return tracked("proving", prove, given, 4)
