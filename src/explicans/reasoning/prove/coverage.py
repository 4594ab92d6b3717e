"""Which words of a hypothesis a set of facts speaks of."""

from collections.abc import Collection, Sequence

from explicans.reasoning.prove.fact_similarities import Embed
from explicans.reasoning.prove.terms import Term, read
from explicans.text.function_words import DENIALS
from explicans.text.words import split_words

# A step brings these in to join what its premises say, so they are left to the verifier.
_JOINING = """cause because example use help make likely find happen occur become form produce result lead
call describe best much amount ability able way type order must get go take undergo stay remain after before
same different difference only often sometimes always now thing process role due therefore should
among during base similar locate together mostly experience combine"""
_JOINING_LEMMAS = frozenset(_JOINING.split())
_DENYING = DENIALS | {"n't", "neither", "nor", "without", "lack", "lacks", "unable", "opposite", "only"}
_ALIKE = 0.6  # the cosine from which one word may stand for another


class Coverage:
    """A word is covered by one of the same stem or of like meaning; a number or a name only by itself.

    Opposites are of like meaning to an embedder. Telling them apart is the verifier's work.
    """

    def __init__(self, hypothesis: str, facts: Sequence[str], embed: Embed) -> None:
        words = split_words(hypothesis)
        names = {word.lower() for word in words[1:] if word[0].isupper() and not hypothesis.isupper()}
        terms = [term for term in read(hypothesis).terms if term.lemma not in _JOINING_LEMMAS]
        own = [read(fact).terms for fact in facts]
        lemmas = list({term.lemma: None for some in (terms, *own) for term in some})
        vectors = dict(zip(lemmas, embed(lemmas), strict=True)) if lemmas else {}

        def covers(other: Term, term: Term) -> bool:
            exact = term.word in names or not term.word.isalpha()
            alike = not exact and vectors[other.lemma] @ vectors[term.lemma] >= _ALIKE
            return other.key == term.key or bool(alike)

        self._covering = {
            term.word: {at for at, some in enumerate(own) if any(covers(other, term) for other in some)}
            for term in terms
        }
        denying = {at for at, fact in enumerate(facts) if _DENYING.intersection(split_words(fact.lower()))}
        for word in (word.lower().replace("n't", "not") for word in words):
            if word in DENIALS:
                self._covering[word] = denying

    def missing(self, facts: Collection[int]) -> tuple[str, ...]:
        return tuple(word for word, covering in self._covering.items() if covering.isdisjoint(facts))
