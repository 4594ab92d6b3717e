from collections.abc import Iterable
from pathlib import Path

from explicans.corpora.facts import DEFAULT_CORPUS, read_facts
from explicans.models.model import Model
from explicans.models.prover.pipeline import ProverPipeline
from explicans.models.prover.recipe import ProverRecipe
from explicans.text.proofs import ProblemLike, Proof, as_problems


class Prover(Model[ProverPipeline]):
    """From a hypothesis and facts to a proof or a disproof, or to what is missing."""

    _kind = _default = "prover"
    _schema, _new_pipeline = ProverRecipe, ProverPipeline

    def prove(
        self,
        problems: ProblemLike | Iterable[ProblemLike],
        *,
        corpus: str | Path = DEFAULT_CORPUS,
        use_all: bool = False,
    ) -> list[Proof]:
        """One proof for each problem.

        Args:
            problems: each a hypothesis and its facts, or None for those of `corpus`.
            corpus: a name or a file.
            use_all: every fact is a leaf, as in EntailmentBank's task 1, and only the tree is searched for.

        >>> facts = ["A trout is a kind of fish.", "A fish has gills.", "Ice is cold."]
        >>> (proof,) = Prover.load().prove([("A trout has gills.", facts)])
        >>> proof.label, proof.steps[0].sources, proof.steps[0].rule
        ('proved', ('sent1', 'sent2'), 'abstraction')
        """
        given = as_problems(problems)
        shared = read_facts(corpus) if any(problem.facts is None for problem in given) else ()
        return self._pipeline.prove(given, shared, use_all, origin=Path(corpus).name)
