"""The words that decide a label, found by asking a classifier about changed pairs.

The candidates are the phrases of the hypothesis with words that the premise lacks. Each is tested alone, in
the hypothesis without the others, and then against each phrase of the premise.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explicans.reasoning.asking import CONTRADICTION, ENTAILMENT, Asking, Probabilities, log_odds
from explicans.text.phrases import Phrase, Word, passage, stems
from explicans.text.records import Ground, Passage

_CANDIDATES = 6  # of a hypothesis; a longer one has its neighbouring phrases tested together
_CERTAIN = 5.0  # log odds beyond which more says nothing
_FINALISTS = 3
_PARTNERS = 5  # phrases of the premise that a candidate is tested against


def find_grounds(
    premise: Sequence[Phrase], hypothesis: Sequence[Phrase], label: str, hint: str = ""
) -> Asking[list[Ground]]:
    """A classifier finds a clash between almost any two activities, so those that a `hint` names go first."""
    if label == "contradiction":
        return _clashes(premise, hypothesis, stems(hint))
    return (_follows if label == "entailment" else _unsupported)(premise, hypothesis)


def _unsupported(premise: Sequence[Phrase], hypothesis: Sequence[Phrase]) -> Asking[list[Ground]]:
    """Each candidate that the premise does not entail; failing any, the one that it entails least."""
    candidates = _candidates(hypothesis)
    support = (yield from _alone(premise, candidates))[:, ENTAILMENT]
    found = [one for one, p in zip(candidates, support, strict=True) if p < 0.5 or p == support.min()]
    return [Ground("unsupported", None, run.passage) for run in _runs(found)]


def _clashes(
    premise: Sequence[Phrase], hypothesis: Sequence[Phrase], hinted: set[str]
) -> Asking[list[Ground]]:
    """The pair of phrases that contradict each other most. A new verb takes along the new words after it:
    one can stand and pedal, but not stand in a boat and pedal a bicycle.
    """
    premise, candidates = _predicates(premise), _candidates(_predicates(hypothesis))
    alone = log_odds((yield from _alone(premise, candidates)))[:, CONTRADICTION]
    best = [candidates[at] for at in np.argsort(-alone)[:3] if alone[at] > min(0, alone.max() - 1)]
    denied = {stem for one in best if one.only_denies for stem in stems(one.text)}

    def named(phrase: Phrase) -> bool:
        return bool(denied & stems(phrase.text)) or (not phrase.is_minor and phrase.new[0].stem in hinted)

    favoured = [*filter(named, premise)][:2]
    pairs = [
        (one, own) for own in best for one in dict.fromkeys([*favoured, *_partners(premise, own, new=True)])
    ]
    clash, *_ = yield from _tested(pairs, premise, candidates, CONTRADICTION, named)
    return [Ground("clashes", clash.given.passage, clash.claimed.passage)]


def _predicates(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Each new verb or adjective that has no noun, joined to the new phrase that completes it."""
    joined = [phrases[0]]
    for before, one in pairwise(phrases):
        bare = joined[-1] is before and any(word.new and word.letter in "VGM" for word in before.words[-2:])
        if (
            bare
            and before.words[-1].letter != "N"
            and one.new
            and not one.is_action
            and _adjacent(before, one)
        ):
            joined[-1] = _joined([before, one])
        else:
            joined.append(one)
    return joined


def _adjacent(before: Phrase, after: Phrase) -> bool:
    return not after.source[before.words[-1].end : after.words[0].start].strip()


def _follows(premise: Sequence[Phrase], hypothesis: Sequence[Phrase]) -> Asking[list[Ground]]:
    """Each candidate with the phrase or two that entail it best, or else with the whole premise."""
    whole = _whole(premise[0].source)
    if all(phrase.is_minor for phrase in hypothesis):  # it only leaves words out
        claimed = _whole(hypothesis[0].source)
        used = [phrase for phrase in premise if stems(phrase.text) & stems(claimed.text)] or premise
        part = passage(premise[0].source, used[0].words[0].start, used[-1].words[-1].end)
        enough = (yield [(part.text, claimed.text)])[0, ENTAILMENT] > 0.5
        return [
            Ground("follows", part if enough and stems(part.text) - stems(claimed.text) else whole, claimed)
        ]
    candidates, pairs = _runs([one for one in _candidates(hypothesis) if not one.is_minor]), []
    for candidate in candidates:
        some = _partners(premise, candidate, new=False)
        if not candidate.is_subject:  # it can rest on a verb with what comes after
            some += [_joined(two) for two in pairwise(premise) if two[0] in some and two[0].is_action]
        pairs += [(one, candidate) for one in some]
    tested = yield from _tested(pairs, premise, hypothesis, ENTAILMENT)
    # A phrase may entail only in its place, as "on a horse" does "riding". It must then be needed there.
    unaided = yield [(_without(premise), _without(hypothesis, keep=one)) for one in candidates]
    grounds, rest = list[Ground](), list[Word]()
    for candidate, needed in zip(candidates, unaided[:, ENTAILMENT] < 0.5, strict=True):
        own = (one for one in tested if one.claimed is candidate)
        if best := next((one for one in own if one.bare > 1 or (needed and one.placed > 1)), None):
            grounds.append(Ground("follows", best.given.passage, candidate.passage))
        else:
            rest += candidate.words
    if rest:
        grounds.append(Ground("follows", whole, passage(hypothesis[0].source, rest[0].start, rest[-1].end)))
    return grounds


class _Tested(NamedTuple):
    """A label's log odds for two phrases on their own, and in their sentences with no other new phrase."""

    given: Phrase
    claimed: Phrase
    bare: float
    placed: float
    score: float


def _tested(
    pairs: Sequence[tuple[Phrase, Phrase]],
    premise: Sequence[Phrase],
    hypothesis: Sequence[Phrase],
    label: int,
    favoured: Callable[[Phrase], bool] = lambda _: False,
) -> Asking[list[_Tested]]:
    """The likeliest of the `pairs`, best first. Only each candidate's best few are tested in their places."""
    bare = log_odds((yield [(given.text, claimed.text) for given, claimed in pairs]))[:, label]
    ranked = []
    for (given, claimed), odds in zip(pairs, bare.clip(max=_CERTAIN), strict=True):
        prior = (
            2 * _alike(given, claimed)
            - 4 * (given.is_minor and not claimed.only_denies)
            + 4 * favoured(given)
            + 2 * favoured(claimed)
        )
        ranked.append(_Tested(given, claimed, odds, 0.0, odds + prior))
    kept: list[_Tested] = []
    for one in sorted(ranked, key=lambda one: -one.score):
        kept += [one] * (sum(other.claimed is one.claimed for other in kept) < _FINALISTS)
    placed = yield [(_without(premise, one.given), _without(hypothesis, one.claimed)) for one in kept]
    gains = log_odds(placed)[:, label].clip(max=_CERTAIN)
    tested = [
        one._replace(placed=gain, score=one.score + gain) for one, gain in zip(kept, gains, strict=True)
    ]
    return sorted(tested, key=lambda one: -one.score)


def _runs(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Neighbours are joined, but a subject not to its verb."""
    runs = [phrases[0]]
    for before, one in pairwise(phrases):
        if not _adjacent(before, one) or (one.is_action and runs[-1].is_subject and not runs[-1].is_action):
            runs.append(one)
        else:
            runs[-1] = _joined([runs[-1], one])
    return runs


def _candidates(hypothesis: Sequence[Phrase]) -> list[Phrase]:
    """With no new word, as when two roles change places, the hypothesis is its own candidate."""
    new = [
        _joined(hypothesis[at : at + 2]) if _lacks_its_object(hypothesis[at : at + 2]) else phrase
        for at, phrase in enumerate(hypothesis)
        if phrase.new
    ]
    size = -(-len(new) // _CANDIDATES)
    return [_joined(new[at : at + size]) for at in range(0, len(new), size)] if new else [_joined(hypothesis)]


def _lacks_its_object(two: Sequence[Phrase]) -> bool:
    """The first is a bare denial, as "nobody" is, of the shared words that follow."""
    return two[0].only_denies and two[0].words[-1].new and not two[-1].new


def _alone(premise: Sequence[Phrase], candidates: Sequence[Phrase]) -> Asking[Probabilities]:
    """The premise against the hypothesis with each candidate as the only new thing in it."""
    if len(candidates) == 1:
        return np.full((1, 3), 1 / 3)
    return (yield [(premise[0].source, _without(candidates, keep=one)) for one in candidates])


def _without(phrases: Sequence[Phrase], keep: Phrase | None = None) -> str:
    """Their text less the new phrases, but one; or less only their new words, where those are modifiers."""
    text = phrases[0].source
    for phrase in reversed(phrases):
        if phrase.is_minor or (keep and phrase.words[0] in keep.words):
            continue
        modifies = not phrase.words[-1].new and all(word.letter in "MNR" for word in phrase.new)
        start, end = (phrase.new[0], phrase.new[-1]) if modifies else (phrase.words[0], phrase.words[-1])
        subject = "someone" if start.start == 0 and end.letter == "N" and not modifies else ""
        text = f"{text[: start.start].rstrip()} {subject}".rstrip() + text[end.end :]
    return text.strip() or "someone"


def _partners(premise: Sequence[Phrase], candidate: Phrase, new: bool) -> list[Phrase]:
    """Of a long premise, those that share a word with the candidate or stand near the hypothesis's words."""
    if not candidate.new:
        return [_joined(premise)]
    major = [one for one in premise if any(word.letter in "MNVGRx" for word in one.words) or one.new]
    pool = [one for one in major if one.new or not new] or major or list(premise)
    shared = [w.start for one in premise for w in one.words if not w.new and w.letter in "MNVG"]
    own = {word.stem for word in candidate.words if word.letter in "MNVG"}

    def distance(phrase: Phrase) -> float:
        if own.intersection(word.stem for word in phrase.words):
            return 0
        near = sum(1 / (1 + abs(phrase.words[0].start - at) / 20) for at in shared)
        return 1 / (1 + near + 2 * _alike(phrase, candidate))

    return sorted(pool, key=distance)[:_PARTNERS]


def _alike(one: Phrase, other: Phrase) -> float:
    """How far their new words fill one place: subject, verb or neither, of one class, beside one word."""
    classes = [{word.letter.replace("G", "V") for word in phrase.new} for phrase in (one, other)]
    kept = [{w.stem for w in phrase.words if not w.new and w.letter not in "DAO"} for phrase in (one, other)]
    place = (one.is_subject == other.is_subject) + (("V" in classes[0]) == ("V" in classes[1]))
    return (
        place + len(classes[0] & classes[1]) / max(len(classes[0] | classes[1]), 1) + bool(kept[0] & kept[1])
    )


def _joined(phrases: Sequence[Phrase]) -> Phrase:
    return Phrase(phrases[0].source, tuple(word for phrase in phrases for word in phrase.words))


def _whole(text: str) -> Passage:
    return passage(text, len(text) - len(text.lstrip()), len(text.rstrip().rstrip(".!?")))
