"""The words that decide a label. Spans are proposed, and the classifier is asked about changed pairs."""

from collections.abc import Sequence
from typing import NamedTuple

from explicans.reasoning.explain.stereotypes import is_stereotype
from explicans.reasoning.query_batching import CONTRADICTION, ENTAILMENT, Querying
from explicans.syntax.lexical_overlap import lemmas, only_change
from explicans.text.records import Ground, Pair, Passage, passage

_RIVAL = 0.25  # a clash must be this likely, beside the best, to take its place
_CONTEXT = 3  # words that a ground may have beside a lone change
_FURTHER = 0.1  # and a part of an entailment this likely, to be stated beside the others


class Proposal(NamedTuple):
    """Clashes are rivals. Other proposals do not overlap, and each one's `likelihood` is that of there being
    another ground once those before it are taken.
    """

    claimed: Passage
    given: Sequence[Passage]  # its likeliest partners in the premise, best first; none for neutral
    likelihood: float
    exclusive: bool = True  # of a clash: its sides cannot both hold, rather than merely differ


class Found(NamedTuple):
    grounds: list[Ground]
    exclusive: bool = True


def find_grounds(pair: Pair, proposals: Sequence[Proposal]) -> Querying[Found]:
    """For the pair's own `label`.

    Where one change is all that parts the two sentences, that decides the label: a ground must hold it, and
    little else.
    """
    search = {"contradiction": _clash, "entailment": _follows, "neutral": _unsupported}[str(pair.label)]
    fair = [
        one for one in proposals if not (one.given and is_stereotype(Ground("", one.given[0], one.claimed)))
    ]
    found = yield from search(pair, fair or proposals)
    change = only_change(pair.premise, pair.hypothesis)
    if not change or (len(found.grounds) == 1 and _is_about(found.grounds[0], *change)):
        return found
    first = found.grounds[0]
    return found._replace(grounds=[Ground(first.relation, first.premise and change[0], change[1])])


def _is_about(ground: Ground, given: Passage, claimed: Passage) -> bool:
    def holds(span: Passage, changed: Passage) -> bool:
        overlaps = span.start < changed.end and changed.start < span.end
        more = len(span.text.split()) - len(changed.text.split())
        return overlaps and lemmas(changed.text) <= lemmas(span.text) and more <= _CONTEXT

    return holds(ground.hypothesis, claimed) and (not ground.premise or holds(ground.premise, given))


def _clash(pair: Pair, proposals: Sequence[Proposal]) -> Querying[Found]:
    """The first that is still a contradiction out of its sentences. Where there is none, or its sides merely
    differ, no one clash decides the label, and the ground is all the rivals together.
    """
    rivals = [one for one in proposals if one.likelihood >= _RIVAL * proposals[0].likelihood]
    for one in rivals:
        if one.exclusive and (yield [(one.given[0].text, one.claimed.text)])[0, CONTRADICTION] > 0.5:
            return Found([Ground("clashes", one.given[0], one.claimed)])
    given = _covering(pair.premise, [one.given[0] for one in rivals])
    claimed = _covering(pair.hypothesis, [one.claimed for one in rivals])
    return Found([Ground("clashes", given, claimed)], exclusive=False)


def _unsupported(pair: Pair, proposals: Sequence[Proposal]) -> Querying[Found]:
    """The likely spans that the premise does not entail; failing any, the whole hypothesis."""
    likely = [one.claimed for one in proposals if one is proposals[0] or one.likelihood > 0.5]
    support = (yield [(pair.premise, one.text) for one in likely])[:, ENTAILMENT]
    found = [one for one, p in zip(likely, support, strict=True) if p < 0.5] or [_whole(pair.hypothesis)]
    return Found([Ground("unsupported", None, one) for one in sorted(found, key=lambda one: one.start)])


def _follows(pair: Pair, proposals: Sequence[Proposal]) -> Querying[Found]:
    """The best span, and each further one that has a word which the premise lacks."""
    new, grounds = lemmas(pair.hypothesis) - lemmas(pair.premise), list[Ground]()
    for one in proposals:
        if not grounds or (one.likelihood > _FURTHER and new & lemmas(one.claimed.text)):
            grounds.append(Ground("follows", (yield from _source(pair, one)), one.claimed))
            new -= lemmas(one.claimed.text)
    return Found(sorted(grounds, key=lambda one: one.hypothesis.start))


def _source(pair: Pair, proposal: Proposal) -> Querying[Passage]:
    """A partner that entails the span. Failing that, all of them together, if the hypothesis no longer
    follows without them; or else the whole premise.
    """
    for given in proposal.given:
        if (yield [(given.text, proposal.claimed.text)])[0, ENTAILMENT] > 0.5:
            return given
    together = _covering(pair.premise, proposal.given)
    rest = pair.premise[: together.start] + pair.premise[together.end :]
    if lemmas(rest) and (yield [(rest, pair.hypothesis)])[0, ENTAILMENT] < 0.5:
        return together
    return _whole(pair.premise)


def _covering(text: str, passages: Sequence[Passage]) -> Passage:
    return passage(text, min(one.start for one in passages), max(one.end for one in passages))


def _whole(text: str) -> Passage:
    return passage(text, len(text) - len(text.lstrip()), len(text.rstrip().rstrip(".!?")))
