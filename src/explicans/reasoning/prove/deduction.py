"""A proof or a disproof by the solver, from the facts that bear on a hypothesis."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from explicans.logic.abduction import needs
from explicans.logic.candidate_conclusions import Statement
from explicans.logic.derivation import derive, stated
from explicans.logic.formulas import TRUE, negated
from explicans.logic.paraphrases import rewordings
from explicans.logic.theory import Settled, Theory, Tools
from explicans.realize.predicate_transfer import word_of
from explicans.reasoning.conclude.soundness import ruling
from explicans.reasoning.prove.retrieval import FactIndex
from explicans.text.proofs import DISPROVED, LIKELY, PROVED, UNKNOWN, Inference, Problem, Proof

_ROUNDS = 32, 256  # facts that are read, where there are more than the last of these


def deduce(problem: Problem, index: FactIndex, tools: Tools, use_all: bool = False) -> "Deduction":
    """With `use_all`, a proof counts only if every fact is a leaf."""
    nearest = None
    for count in _ROUNDS if len(index.places) > _ROUNDS[-1] else _ROUNDS[-1:]:
        places = range(len(index.texts)) if use_all else index.linked(problem.hypothesis, count)
        deduction = Deduction(problem, index.texts, places, tools, nearest)
        nearest = nearest or deduction.theory
        if found := deduction.proof():
            break
    found = found or deduction.reworded_proof()
    if found and (not use_all or len(dict(_leaves(found))) == len(index.texts)):
        deduction.found = found
    return deduction


class Deduction:
    """`places` are those of the facts that are read, among `facts`.

    What is missing is sought in `nearest`, a theory of fewer facts, as hundreds use up the solver's budget.
    """

    def __init__(
        self,
        problem: Problem,
        facts: Sequence[str],
        places: Sequence[int],
        tools: Tools,
        nearest: Theory | None = None,
    ) -> None:
        self.problem, self.places, self.nearest = problem, sorted(places), nearest
        self.found: Proof | None = None
        # A pronoun may stand for the subject of the fact before, but only if that one is read too.
        follows = [place == before + 1 for before, place in pairwise([-1, *self.places])]
        self.theory = Theory.of([facts[place] for place in self.places], problem.hypothesis, tools, follows)
        self.conflicts = tuple(
            tuple(self.theory.facts[at].text for at in own) for own in self.theory.conflicts
        )

    def proof(self) -> Proof | None:
        settled = self.theory.settle()
        return settled and self._written(settled, ())

    def reworded_proof(self) -> Proof | None:
        """With phrases that mean the same taken as one."""
        theory, claim = self.theory, self.theory.claim
        found = rewordings(theory, [claim, *theory.nearest()])
        given = [*theory.given, *(rewording.law for rewording in found)]
        for goal in (claim.asserted, negated(claim.asserted)) if found else ():
            core = theory.support(goal, given, theory.granted) or []
            if used := [found[at - len(theory.given)] for at in core if at >= len(theory.given)]:
                linked = theory.with_laws([rewording.law for rewording in used])
                if linked.conflicts == theory.conflicts and (settled := linked.settle()):
                    self.theory = linked
                    return self._written(settled, tuple(pair for pair, _ in used if pair[0] != pair[1]))
        return None

    def finished(self, informal: Proof) -> Proof:
        """The verifier's best tree, with what the logic has against it and what a proof would need."""
        proof = replace(informal, conflicts=self.conflicts, exhausted=self.theory.solver.ran_out)
        if proof.label == LIKELY and (fault := self._fault(proof)):
            steps = (*proof.steps[:-1], replace(proof.steps[-1], confidence=0.0, fault=fault))
            proof = replace(proof, label=UNKNOWN, confidence=0.0, steps=steps)
        return replace(proof, needs=tuple(need.text for need in needs(self.nearest or self.theory)))

    def _fault(self, proof: Proof) -> str:
        """The leaves alone might hide an exception, a conflict or a later state of affairs."""
        theory, leaves = self.theory, [text for _, text in _leaves(proof)]
        usable = {theory.facts[at].text for at in theory.usable}
        for fact in theory.facts:
            if fact.text in leaves and (fact.text not in usable or fact.asserted == TRUE):
                return f"{fact.text!r} is contradicted, or of another time"
        for before, fact in pairwise(theory.facts):
            if fact.excepts and before.text in leaves:
                return f"{fact.text!r} may make an exception"
        return ruling(leaves, proof.steps[-1].text, theory.tools).fault

    def _written(self, settled: Settled, reworded: tuple[tuple[str, str], ...]) -> Proof:
        theory, claim, hypothesis = self.theory, self.theory.claim, self.problem.hypothesis
        opening = word_of(claim.parse.tokens[0])[0] if claim.parse else hypothesis[0]
        text = hypothesis if settled.holds else f"It is not true that {opening}{hypothesis[1:]}"
        goal = Statement(text, negated(claim.asserted, not settled.holds), claim.form)
        derived = derive(theory, settled.leaves, goal)
        names = {stated(theory, at): self.problem.name(self.places[at]) for at in settled.leaves}
        steps = []
        for number, (statement, premises, rule) in enumerate(derived, 1):
            name = f"int{number}" if number < len(derived) else "hypothesis" if settled.holds else "denial"
            sources, texts = tuple(names[own] for own in premises), tuple(own.text for own in premises)
            steps.append(Inference(name, statement.text, 1.0, sources, texts, rule))
            names[statement] = name
        label = PROVED if settled.holds else DISPROVED
        return Proof(hypothesis, label, 1.0, tuple(steps), conflicts=self.conflicts, reworded=reworded)


def _leaves(proof: Proof) -> list[tuple[str, str]]:
    """The name and the text of each fact that it uses."""
    derived = {step.name for step in proof.steps}
    premises = (pair for step in proof.steps for pair in zip(step.sources, step.premises, strict=True))
    return [(name, text) for name, text in premises if name not in derived]
