from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

import torch
from accelerate.utils import send_to_device

from explicans.batch.streaming import chunks
from explicans.models import unwrap
from explicans.models.concluder import Concluder
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.logic_tools import logic_tools
from explicans.models.model import Pipeline
from explicans.models.prover.network import Candidates, Merges, Pools, ProverNetwork
from explicans.models.prover.recipe import ProverRecipe
from explicans.models.prover.vectors import Report, Vectors
from explicans.reasoning.conclude.soundness import Verified
from explicans.reasoning.prove.deduction import deduce
from explicans.reasoning.prove.fact_similarities import Floats, Pool, embedded_texts
from explicans.reasoning.prove.merge_features import Parts
from explicans.reasoning.prove.retrieval import FactIndex
from explicans.reasoning.prove.search import Scorers, Search
from explicans.reasoning.prove.step_verification import Reasoner, prove
from explicans.reasoning.prove.terms import rarities
from explicans.text.errors import InputError, quoted
from explicans.text.limits import MAX_FACT_TOKENS, MAX_LEAVES, check_tokens, has_words
from explicans.text.proofs import Problem, Proof
from explicans.text.records import Step
from explicans.training.folder import Manifest, find_folder, read_manifest

_CHUNK = 32


class ProverPipeline(Pipeline[ProverRecipe, ProverNetwork]):
    def build(self) -> ProverNetwork:
        self.vectors = Vectors(self.recipe.embedder.name, str(self.device), self.manifest.backbone_revisions)
        self.index = lru_cache(maxsize=4)(partial(FactIndex, embed=partial(self.vectors, keep=True)))
        self._checked: tuple[str, ...] = ()
        return ProverNetwork(self.recipe.scorers)

    @cached_property
    def concluder(self) -> Concluder:
        return Concluder.load(self.recipe.concluder, device=str(self.device))

    @cached_property
    def scorers(self) -> Scorers:
        return Scorers(
            self.vectors, rarities(self.manifest.vocabulary), self._leaf_chances, self._merge_scores
        )

    @property
    def identity(self) -> list[Manifest]:
        """Of all the models that decide a proof."""
        concluder = read_manifest(find_folder(self.recipe.concluder))
        verifier = ConcluderRecipe.model_validate(concluder.recipe).verifier
        return [self.manifest, concluder, read_manifest(find_folder(verifier))]

    def prove(
        self,
        problems: Sequence[Problem],
        corpus: tuple[str, ...] = (),
        use_all: bool = False,
        report: Report = lambda *_: None,
        origin: str = "the corpus",
    ) -> list[Proof]:
        """`origin` is what a message calls the corpus."""
        for problem in problems:
            if use_all and (count := len(problem.facts or corpus)) > MAX_LEAVES:
                advice = f"to use them all, the limit is {MAX_LEAVES}"
                raise InputError(f"{problem.place} has {count:,} facts; {advice}")
        self._check_lengths(corpus, origin)
        for facts, place in {problem.facts: problem.place for problem in reversed(problems)}.items():
            self._check_lengths(facts or (), place)
        self.vectors.report = report
        try:
            found = (self._proofs(some, corpus, use_all, report) for some in chunks(problems, _CHUNK))
            return [proof for some in found for proof in some]
        finally:
            self.vectors.report = lambda *_: None

    def _check_lengths(self, facts: tuple[str, ...], origin: str) -> None:
        """Before any work, and whether or not a proof would come to use the fact."""
        if facts and facts is not self._checked:
            for number, (text, ids) in enumerate(zip(facts, self.vectors.subwords(facts), strict=True), 1):
                check_tokens(len(ids), f"{origin}: fact {number:,}, {quoted(text)},", MAX_FACT_TOKENS)
            self._checked = facts

    def searches(
        self, problems: Sequence[Problem], corpus: tuple[str, ...], use_all: bool, withhold: bool = False
    ) -> list[Search]:
        """`withhold` bars a hypothesis from its own facts."""
        found = []
        for problem in problems:
            facts = problem.facts or corpus
            if use_all:
                places = list(range(len(facts)))
            else:
                index = self.index(facts)
                barred = index.stating(problem.hypothesis) if withhold else ()
                places = index.candidates(problem.hypothesis, barred)
            found.append((problem.hypothesis, facts, places))
        texts = (text for asked, facts, places in found for text in (asked, *(facts[at] for at in places)))
        self.vectors(embedded_texts(texts))
        return [Search(*one, self.scorers, use_all) for one in found]

    def _proofs(
        self, problems: Sequence[Problem], corpus: tuple[str, ...], use_all: bool, report: Report
    ) -> list[Proof]:
        def verify(steps: Sequence[Step]) -> list[Verified]:
            report("verifying steps", len(verified), None)  # how many will be needed is not known
            verified.extend(steps)
            return unwrap(self.concluder).verify(steps)

        report("choosing facts", 0, None)
        verified: list[Step] = []
        tools = logic_tools(str(self.device))
        deductions = [
            deduce(problem, self.index(problem.facts or corpus), tools, use_all) for problem in problems
        ]
        rest = [own for own in deductions if not own.found]
        asked = [own.problem for own in rest]
        informal = prove(asked, self.searches(asked, corpus, use_all), Reasoner(self._write, verify))
        finished = (own.finished(proof) for own, proof in zip(rest, informal, strict=True))
        return [own.found or next(finished) for own in deductions]

    def _write(self, steps: Sequence[Step]) -> list[str]:
        """The first draft alone: where it fails, another tree is a cheaper hope than a wider search."""
        drafts = zip(unwrap(self.concluder).drafts(steps, {}), steps, strict=True)
        return [one.text if has_words(one.text) else " and ".join(step.premises) for one, step in drafts]

    @torch.no_grad()
    def _leaf_chances(self, pool: Pool, retrieved: bool) -> Floats:
        pools = send_to_device(Pools.of([Candidates.of(pool, retrieved)]), self.device)
        return self.network.leaf_chances(pools)[0, 1:].cpu().numpy()

    @torch.no_grad()
    def _merge_scores(self, parts: Parts) -> Floats:
        return self.network.merge_scores(send_to_device(Merges.of([parts]), self.device))[0].cpu().numpy()
