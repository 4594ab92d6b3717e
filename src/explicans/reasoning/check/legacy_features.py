"""What a checker from before the detector reads of each word. Stored weights depend on the fields' order."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explicans.reasoning.check.claim_examination import Finding
from explicans.reasoning.check.cross_encoder_features import Answers
from explicans.reasoning.query_batching import CONTRADICTION, NEUTRAL
from explicans.syntax.terms import Term, terms
from explicans.text.function_words import MINOR
from explicans.text.words import word_spans

_ROOT = 4  # letters by which "Danes" is like "Danish"


class WordFeatures(NamedTuple):
    """A word is new if the passages lack it. Its neighbours are the nearest content words."""

    content: float
    minor: float
    new: float
    new_root: float
    new_number: float
    new_name: float
    new_denial: float
    name: float
    not_in_source: float
    not_in_best: float
    frequency: float
    after_new: float
    before_new: float
    grammar_after_new: float
    grammar_before_new: float
    pair_before: float  # the passages have it with the word before it
    pair_after: float
    place: float
    length: float  # of the claim
    share_new: float
    new_among_many: float
    clashing_quantity: float
    missing_quantity: float
    holding_quantity: float
    in_ground: float  # by the grounder
    log_in_ground: float


def word_features(
    finding: Finding, answers: Answers, grounded: Sequence[Sequence[float]]
) -> list[tuple[Term, WordFeatures]]:
    """For each word that the claim has of its own, which a shared subject is not.

    `grounded` has, for each of its `split_words`, the chance of being at fault if neutral and if clashing.
    """
    index, words = finding.index, terms(finding.statement.text)
    given = [[one.key for one in terms(index.sentences[at].text)] for at in answers.seen]
    known, best = {key for own in given for key in own}, index.keys[finding.candidates[0].at]
    roots = {key[:_ROOT] for key in known}
    pairs = {pair for own in (*given, *(index.keys[at] for at in answers.seen)) for pair in pairwise(own)}
    news = [one.is_content and one.key not in known for one in words]
    share = sum(news) / (sum(one.is_content for one in words) or 1)

    ends = [end for _, end in word_spans(finding.statement.text)]
    unsupported = answers.together[[NEUTRAL, CONTRADICTION]].clip(min=1e-9)
    chances = np.reshape(grounded, (-1, 2)) @ (unsupported / unsupported.sum())

    def nearest_is_new(places: Sequence[int]) -> bool:
        return next((news[at] for at in places if words[at].is_content), False)

    def in_quantity(word: Term, relation: str) -> bool:
        spans = (one.hypothesis for one in finding.quantities if one.relation == relation)
        return any(span.start < word.end and word.start < span.end for span in spans)

    def features(at: int, word: Term) -> WordFeatures:
        content, new = word.is_content, news[at]
        after, before = nearest_is_new(range(at - 1, -1, -1)), nearest_is_new(range(at + 1, len(words)))
        chance = chances[min(bisect_right(ends, word.start), len(chances) - 1)] if len(chances) else 0.0
        return WordFeatures(
            content=content,
            minor=word.key in MINOR,
            new=new,
            new_root=new and word.key[:_ROOT] not in roots,
            new_number=new and word.is_number,
            new_name=new and word.is_name,
            new_denial=new and word.denies,
            name=content and word.is_name,
            not_in_source=content and word.key not in index.counts,
            not_in_best=content and word.key not in best,
            frequency=content * math.log1p(min(index.counts[word.key], 20)) / 2,
            after_new=content and after,
            before_new=content and before,
            grammar_after_new=not content and after,
            grammar_before_new=not content and before,
            pair_before=at > 0 and (words[at - 1].key, word.key) in pairs,
            pair_after=at + 1 < len(words) and (word.key, words[at + 1].key) in pairs,
            place=at / len(words),
            length=math.log(len(words)) - 2.5,
            share_new=share,
            new_among_many=new * share,
            clashing_quantity=in_quantity(word, "clashes"),
            missing_quantity=in_quantity(word, "unsupported"),
            holding_quantity=in_quantity(word, "follows"),
            in_ground=chance,
            log_in_ground=math.log(chance + 0.02) / 2,
        )

    return [
        (one, features(at, one))
        for at, one in enumerate(words)
        if finding.statement.place(one.start, one.end)
    ]
