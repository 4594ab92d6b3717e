"""From grounds to a reason: a generator drafts a sentence for each, and only one that passes is used."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise

from explicans.reasoning.explain.assertions import Assertion, readings, sentences
from explicans.reasoning.explain.vacuity import is_tautology, quotes_both
from explicans.reasoning.explain.wording_faults import as_written, is_well_formed
from explicans.reasoning.query_batching import CONTRADICTION, ENTAILMENT, Classifier, Query, Querying, answer
from explicans.syntax.lexical_overlap import is_subsequence, lemma_list, lemmas
from explicans.text.function_words import DENIALS, MINOR
from explicans.text.records import Ground, Pair
from explicans.text.words import fingerprint, split_words

# For each (pair, ground), the drafts of these numbers. A number always gives the same draft.
Propose = Callable[[Sequence[tuple[Pair, Ground]], range], Sequence[Sequence[str]]]

_FIRST_DRAFTS, _LATER_DRAFTS = 6, 8  # of a ground, in its first round and in each later one
_HAS = {"has", "have", "had"}
_EXCLUDES = re.compile(r"\b(?:can ?not|can't|either)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    pair: Pair
    grounds: Sequence[Ground]
    verbs: Set[str] = frozenset()  # the pair's finite ones, as they are spelled
    exclusive: bool = True  # the sides of its clash cannot both hold


@dataclass(frozen=True)
class Reason:
    text: str
    basis: str  # "generated" or "grounds"


@dataclass
class _Search:
    case: Case
    ground: Ground
    passed: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)  # fingerprints

    @property
    def pair(self) -> Pair:
        return self.case.pair

    @property
    def claimed(self) -> set[str]:
        return _deciding(self.ground.hypothesis.text, self.pair.premise)


def write_reasons(
    cases: Sequence[Case],
    propose: Propose,
    classify: Classifier,
    n: int = 1,
) -> list[list[Reason]]:
    """For each case, from one to `n` different reasons. The first does not depend on `n`."""
    searches = [[_Search(case, one) for one in case.grounds] for case in cases]
    numbers, first = range(_FIRST_DRAFTS), []
    for round in range(2 + n // 2):
        if pending := [one for own in searches for one in own if len(one.passed) < n]:
            drafts = propose([(one.pair, one.ground) for one in pending], numbers)
            answer((_sift(one, own, n) for one, own in zip(pending, drafts, strict=True)), classify)
        numbers = range(numbers.stop, numbers.stop + _LATER_DRAFTS)
        if round == 1:
            first = [_reason(own, 0) for own in searches]
    return [
        list(dict.fromkeys([best, *(_reason(own, number) for number in range(n)), _reason(own, None)]))[:n]
        for best, own in zip(first, searches, strict=True)
    ]


def plain_sentence(ground: Ground, pair: Pair) -> str:
    """It quotes the two texts, and asserts only what the classifier found."""
    claimed = " ".join(ground.hypothesis.text.split())
    if not ground.premise:
        return f'The premise does not say or imply "{claimed}".'
    given = " ".join(ground.premise.text.split())
    if ground.relation == "clashes" and fingerprint(given) == fingerprint(claimed):
        return f'Both have "{given}", but what the premise says around those words rules the hypothesis out.'
    if ground.relation == "clashes":
        return f'The premise says "{given}", but the hypothesis says "{claimed}".'
    if is_subsequence(lemma_list(pair.hypothesis, minor=True), lemma_list(given, minor=True)):
        return f'The premise says "{given}", and the hypothesis adds nothing to that.'
    if fingerprint(given) == fingerprint(pair.premise):
        return f'The premise as a whole supports "{claimed}".'
    return f'The premise says "{given}", which here implies "{claimed}".'


def _reason(searches: Sequence[_Search], number: int | None) -> Reason:
    """From each ground's sentence of that number. One unsupported phrase is reason enough for its label."""
    said: dict[int, str] = {}
    if number is not None:
        said = {at: one.passed[number % len(one.passed)] for at, one in enumerate(searches) if one.passed}

    def covered(at: int) -> bool:
        """A sentence about one ground may state another as well."""
        others = [lemmas(sentence, minor=True) for other, sentence in said.items() if other != at]
        return any(searches[at].claimed <= named for named in others)

    for at in sorted(said, key=lambda at: len(said[at])):
        if covered(at):
            del said[at]
    left = [one for at, one in enumerate(searches) if at not in said and not covered(at)]
    plain = [plain_sentence(one.ground, one.pair) for one in left if one.ground.premise or not said]
    return Reason(" ".join([*said.values(), *plain]), "grounds" if plain else "generated")


def _sift(search: _Search, drafts: Sequence[str], wanted: int) -> Querying[None]:
    """Of the new sentences that cover the ground, keep those that the classifier agrees with, best first."""
    for _, sentence, said in sorted(_covering(search, drafts), key=lambda one: one[0]):
        if len(search.passed) < wanted and (yield from _holds(said, search.ground.relation, search.pair)):
            search.passed.append(as_written(sentence, search.pair))


def _covering(search: _Search, drafts: Sequence[str]) -> Iterator[tuple[float, str, Assertion]]:
    """Each with a cost: for coming late, and for other words of the hypothesis that it drags in."""
    pair, ground, claimed = search.pair, search.ground, search.claimed
    given = _deciding(ground.premise.text, pair.hypothesis) if ground.premise else set()
    for number, sentence in enumerate(one for draft in drafts for one in sentences(draft)):
        is_empty = is_tautology(sentence) or quotes_both(sentence, pair.premise, pair.hypothesis)
        if is_empty or fingerprint(sentence) in search.seen:
            continue
        search.seen.add(fingerprint(sentence))
        for said in readings(sentence, ground.relation, pair.premise, pair.hypothesis):
            covers = claimed <= lemmas(said.claimed, minor=True) and given <= lemmas(said.given, minor=True)
            fair = search.case.exclusive or not _EXCLUDES.search(sentence)
            if covers and fair and is_well_formed(sentence, said, ground.relation, pair, search.case.verbs):
                dragged = lemmas(sentence) & lemmas(pair.hypothesis) - claimed
                yield 0.3 * number + 0.5 * len(dragged), sentence, said
                break


def _deciding(words: str, other: str) -> set[str]:
    """The stems of those `words` that the `other` text lacks; failing any, of all of them.

    A denial counts too, and so does a word such as "with" that leads to one of those.
    """
    new = lemmas(words) - lemmas(other) or lemmas(words, True) - lemmas(other, True) or lemmas(words)
    own = lemma_list(words, minor=True)
    leading = {one for one, after in pairwise(own[1:]) if one in MINOR and after in new}
    return new | leading | lemmas(words) & DENIALS


def _holds(said: Assertion, relation: str, pair: Pair) -> Querying[bool]:
    """Whether it is true, and of this pair: the two texts' words can be put together to say other things."""
    given, claimed = said.given, said.claimed
    if not given:  # it only says that the ground is unsupported, which is how the ground was found
        return True
    entailed: list[Query] = []
    if relation == "follows":
        entailed = [(claimed, given)] if said.mutual else []
    elif relation == "clashes":
        subject, sides = said.subject, {pair.premise: given, pair.hypothesis: claimed}
        if subject not in ("", "one"):  # each text that speaks of that subject must say that side of it
            speaking = [text for text in sides if lemmas(subject) <= lemmas(text)]
            entailed = [(text, f"{subject} is {sides[text]}") for text in speaking]
        if all(re.match(r"\w+ing\b", side) for side in (given, claimed)):
            entailed.append((f"a man is {given}", f"he is not {claimed}"))  # stricter than a contradiction
    elif not said.predicates:
        entailed = [(pair.premise, given), (pair.hypothesis, claimed)]
    else:
        entailed = [(pair.premise, given)] if len(lemmas(given)) > 1 else []
        if not _adjoin(given, claimed, pair.hypothesis):
            entailed.append((claimed, given))  # as puppies are dogs
    belief, *others = yield [(given, claimed), *entailed]
    if any(other[ENTAILMENT] < 0.5 for other in others):
        return False
    if relation == "clashes":
        return bool(belief[CONTRADICTION] > 0.5)
    return bool(belief[ENTAILMENT] > 0.5) == (relation == "follows")


def _adjoin(given: str, claimed: str, hypothesis: str) -> bool:
    """Whether the hypothesis says `claimed` of a word of `given`, just after that word or just before it."""
    words, said = (
        [one for word in split_words(text) for one in lemmas(word, minor=True) or {word.lower()} & _HAS]
        for text in (hypothesis, claimed)
    )
    beside = {one for one, after in pairwise(words) if [after] == said[:1]}
    beside |= {one for before, one in pairwise(words) if [before] == said[-1:]}
    return bool(beside & lemmas(given))
