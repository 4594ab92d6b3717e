"""What the logic of a pair says of its label, and why. Most pairs turn on words, and get no finding."""

from explicans.logic.candidate_conclusions import Statement
from explicans.logic.derivation import rule_of, stated
from explicans.logic.formulas import negated
from explicans.logic.theory import Theory, Tools
from explicans.realize.sentence_fusion import clauses_of
from explicans.reasoning.explain.comparisons import by_amounts, by_orders, by_threshold
from explicans.reasoning.explain.denials import by_denial
from explicans.reasoning.explain.factuality import by_scope
from explicans.reasoning.explain.findings import Finding, Parsed, quoted
from explicans.reasoning.explain.quantifiers import by_quantifiers
from explicans.reasoning.explain.roles import by_roles
from explicans.reasoning.explain.stereotypes import by_stereotype
from explicans.reasoning.query_batching import Querying
from explicans.syntax.factuality import scopes
from explicans.syntax.lexical_overlap import new_words
from explicans.text.records import passage

_SHARED = 0.6  # of the hypothesis's words; with fewer in the premise, the solver could settle nothing
_MOST_CLAUSES = 24
_STEPS = {
    "unification": "The rule {general} applies, because {particular} meets its condition",
    "abstraction": "What is said in {general} carries over, because {particular}",
    "elimination": "Given {general}, the fact {particular} leaves only one possibility",
    "chain": "{all} form a chain",
    "conjunction": "{all} each give a part of it",
}


def finding(case: Parsed | None, label: str, tools: Tools) -> Querying[Finding | None]:
    """`label` is the classifier's, which a finding with another label overrules."""
    if case is None:
        return None
    settled = _by_solver(case, label, tools)
    if settled and settled.text:
        return settled
    label = settled.label if settled else label
    if limited := by_threshold(case, label):
        return limited
    found = (
        (yield from by_scope(case, label)) or by_roles(case, label) or (yield from by_stereotype(case, label))
    )
    if not found or (settled and found.label != label):
        found = by_amounts(case, label) or by_quantifiers(case, label) or by_orders(case, label)
        found = found or by_denial(case, label)
    return found if found and (not settled or found.label == label) else settled


def _by_solver(case: Parsed, label: str, tools: Tools) -> Finding | None:
    """A caption's "a man plays" is about one man, so a generic reading may explain a label but not set it."""
    facts = [text for sentence in case.given for text in clauses_of(sentence.parse)]
    if case.covers(case.pair.premise) < _SHARED or len(facts) > _MOST_CLAUSES:
        return None
    for generic in (False, True) if len(facts) > 1 else (False,):
        theory = Theory.of(facts, case.claim.parse.text, tools, generic=generic)
        settled = theory.settle(thorough=False)
        shown = settled and ("entailment" if settled.holds else "contradiction")
        if settled and shown and (shown == label or not generic):
            if not settled.leaves[1:]:
                return Finding(shown)
            used, claim = [stated(theory, at) for at in settled.leaves], theory.claim
            conclusion = Statement(claim.text, negated(claim.asserted, not settled.holds), claim.form)
            general = max(used, key=lambda own: ("kind", "fact", "generic", "choice", "rule").index(own.form))
            particular = " and ".join(quoted(own.text) for own in used if own != general)
            every = " and ".join(quoted(statement.text) for statement in used)
            template = _STEPS[rule_of(theory, used, conclusion)]
            step = template.format(general=quoted(general.text), particular=particular, all=every)
            outcome = "the hypothesis" if settled.holds else "the opposite of the hypothesis"
            premise = passage(case.pair.premise, case.given[0].whole.start, case.given[-1].whole.end)
            return Finding(shown, f"{step}, so {outcome} follows.", premise, case.claim.whole)
        is_plain = len(facts) == 1 and not scopes(case.given[0].parse)
        if not settled and is_plain and label == "entailment" and (wider := _widened(case, theory)):
            return wider
    return None


def _widened(case: Parsed, theory: Theory) -> Finding | None:
    """After "no" or "all", to leave a word out is to claim more: "no intern has a (company) car"."""
    (fact,), premise = theory.facts, case.pair.premise
    left_out = [premise[word.start : word.end] for word in new_words(premise, case.pair.hypothesis)[0]]
    abridged = left_out and case.covers(premise) == 1
    if abridged and theory.support(fact.asserted, [theory.claim.formula], theory.presupposed):
        text = f"{quoted(' '.join(left_out))} limits the premise; without it the hypothesis claims more."
        return Finding("neutral", text, None, case.claim.whole)
    return None
