"""Between clusters along a tree: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, section 6.2."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from explicans.metrics.latent.screening import Codes, Integers
from explicans.probes.cluster_membership import TOPIC, Cluster, ClusterLike, parse_clusters
from explicans.probes.corpus import CorpusLike, check_width
from explicans.probes.protocols import (
    Codec,
    Tagger,
    blocks_of,
    decoded,
    encoded,
    holds_meaning,
    own_words,
    require_decoder,
)
from explicans.probes.separation import grow_tree, sample_of
from explicans.probes.steering_plan import FurtherTrees, Move, TreeWalk
from explicans.probes.tagging import Heads, HeadTagger, tagged, tagger_for
from explicans.probes.topic_model import Topics
from explicans.realize.decoded_repair import Mend, filler, keeps, mending
from explicans.realize.faults import faults
from explicans.syntax.lexicon import lemma
from explicans.syntax.parse import Parser
from explicans.text.errors import InputError, quoted, warn
from explicans.text.inputs import Given, SentenceLike, as_given, checked_seed, text_of
from explicans.text.limits import MAX_STEERED
from explicans.text.records import Sentence
from explicans.text.result_base import Result, Results
from explicans.text.words import split_words

_CANDIDATES = 8  # target sentences tried as a goal
# In choosing them the steered block counts extra, for the smallest change there. The others count too: a
# verb from a like sentence is more often in the right form.
_OWN_WEIGHT = 5
_BEST = 3  # the merit of a trial that needs no other after it
_SAME = 1e-4  # two codes of the same words differ by no more, whatever their batches

_Writer = Callable[[Sequence[int], Codes], list[str]]  # decodes codes that belong to these rows


@dataclass(frozen=True)
class Step(Result):
    """One move, or several in a wide latent, and the sentence after them.

    A last step that `mends` comes from no tree: it goes to the code of the sentence with its grammar mended.
    """

    moves: list[Move]
    text: str
    mends: bool = False

    @property
    def dimension(self) -> int:
        return self.moves[0].dimension

    @property
    def threshold(self) -> float | None:
        return self.moves[0].threshold


@dataclass(frozen=True)
class Path(Result):
    """`sentence` is as given, `start` what its code decodes to, and `text` where the path ends.

    The first `walked` steps are the paper's walk, through `nodes` of `separability(...).tree`. `before` and
    `after` hold the head lemmas, in `sentence` and `text`, of the roles that were not steered.
    `words_kept` says whether all those roles' words are there, in a form that grammar asks for; between
    topics it is None. `faults` are those of grammar that rules find in `text` and not in `sentence`.
    """

    sentence: str
    start: str
    text: str
    arrived: bool
    steps: list[Step] = field(repr=False)
    walked: int = field(repr=False)
    nodes: list[int] = field(repr=False)
    before: dict[str, str] = field(repr=False)
    after: dict[str, str] = field(repr=False)
    began_there: bool = field(repr=False)
    code: Codes = field(compare=False, repr=False)
    words_kept: bool | None = field(default=None, repr=False)
    faults: list[str] = field(default_factory=list, repr=False)

    _derived = ("succeeded", "kept")

    @property
    def succeeded(self) -> bool:
        return self.arrived and not self.faults and self.words_kept is not False

    @property
    def kept(self) -> dict[str, bool]:
        return {role: self.after.get(role) == head for role, head in self.before.items()}


def steer(
    model: Codec,
    corpus: CorpusLike,
    sentences: SentenceLike | Iterable[SentenceLike],
    source: ClusterLike,
    target: ClusterLike,
    *,
    single_walk: bool = False,
    tagger: Tagger | None = None,
    topics: Topics | None = None,
    seed: int = 0,
) -> list[Path]:
    """Moves each sentence from `source` to `target`, each a (role, lemma) or a ("topic", number).

    With `single_walk` it takes the paper's walk along a decision tree's path. Otherwise it crosses only the
    thresholds that it must, and carries on over further dimensions until the decoded sentence, tagged again,
    is in the target. If the rest of the sentence does not fit the new words, one more step mends that, where
    the model can write the mended sentence. A text with no verb has no roles to steer, and is refused.
    """
    require_decoder(model)
    origin, goal = parse_clusters(source, target)
    tagger, given = tagger_for(model, tagger), as_given(sentences)
    if not given:
        return []
    inputs, head_tagger, originals = tagged(tagger, given), HeadTagger(tagger), list(map(text_of, given))
    roles = [cluster.role for cluster in (goal, origin) if cluster.role != TOPIC]
    for text, sentence in zip(originals, inputs, strict=True):
        if roles and "V" not in sentence.roles:
            raise InputError(f"{quoted(text)} has no verb, and so no role to steer")
        if not can_steer(model, sentence):
            raise InputError(
                f"{quoted(text)} has {len(sentence.words)} words; the limit for steering is {MAX_STEERED}"
            )
    sample = sample_of(model, corpus, (origin, goal), tagger, topics, checked_seed(seed))
    codes = encoded(model, inputs if getattr(model, "sees_roles", False) else given).copy()
    check_width(sample.codes, codes)

    restorers = [own_words(model, text, str(goal.content) if roles else "") for text in originals]

    def written(rows: Sequence[int], trials: Codes) -> list[str]:
        return [restorers[row](text) for row, text in zip(rows, decoded(model, trials), strict=True)]

    def within(cluster: Cluster, texts: Sequence[str], heads: Sequence[Heads] = ()) -> list[bool]:
        if sample.topics and cluster.role == TOPIC:
            return [topic == cluster.content for topic in sample.topics.assign(texts).tolist()]
        return [found.get(cluster.role) == cluster.content for found in heads or head_tagger.heads(texts)]

    def arrived(texts: Sequence[str]) -> list[bool]:
        return within(goal, texts)

    def merits(rows: Sequence[int], texts: Sequence[str]) -> list[int]:
        found = zip(rows, texts, arrived(texts), strict=True)
        return [_merit(inputs[row], goal, text, there, head_tagger.parser) for row, text, there in found]

    before = [sentence.heads for sentence in inputs]
    inside = within(origin, originals, before)
    if outside := [text for text, found in zip(originals, inside, strict=True) if not found]:
        warn(f"sentences that do not have {quoted(origin)}: {len(outside):,}, such as {quoted(outside[0])}")

    walk, starts = TreeWalk(grow_tree(sample, seed), sample), written(range(len(codes)), codes)
    nodes = [walk.nodes(code) for code in codes]
    steps: list[list[Step]] = [[] for _ in given]
    texts = list(starts)

    def follow(plans: dict[int, Iterator[list[Move]]], finished: Callable[[list[int]], set[int]]) -> None:
        """All sentences step together, so that each round is one batch."""
        while due := {row: moves for row, plan in plans.items() if (moves := next(plan, None))}:
            for row, moves in due.items():
                codes[row, [move.dimension for move in moves]] = [move.value for move in moves]
            for row, text in zip(due, written(list(due), codes[list(due)]), strict=True):
                texts[row] = text
                steps[row].append(Step(due[row], text))
            done = finished(list(due))
            plans = {row: plans[row] for row in due if row not in done}

    plan = walk.steps if single_walk else walk.least_steps
    follow({row: plan(code.copy()) for row, code in enumerate(codes)}, lambda _: set())
    walked = list(map(len, steps))
    if not single_walk and (rows := [row for row, there in enumerate(arrived(texts)) if not there]):
        further = FurtherTrees(sample, blocks_of(model, codes.shape[1]), roles)
        targets = sample.codes[sample.labels == 1]
        goals, endings = _goals(codes, rows, targets, further.own, written, merits)
        plans = {
            row: further.steps(codes[row].copy(), to, own_only=ending is not None)
            for row, to, ending in zip(rows, goals, endings, strict=True)
        }
        awaited = dict(zip(rows, endings, strict=True))

        def finished(moved: list[int]) -> set[int]:
            # Half way, a block can decode as both fillers at once. So where it is known what the whole move
            # gives, the path goes on until that sentence appears.
            unknown = [row for row in moved if awaited[row] is None]
            there = compress(unknown, arrived([texts[row] for row in unknown]))
            return {*there, *(row for row in moved if texts[row] == awaited[row])}

        follow(plans, finished)

    kept = [keeps(sentence, roles, text) for sentence, text in zip(inputs, texts, strict=True)]
    if not single_walk:
        mends: dict[int, Mend] = {}
        for row, text in enumerate(texts):
            if steps[row] and (mend := mending(inputs[row], goal.role, text, head_tagger.parser)):
                mends[row] = mend
        for row, step in _mending_steps(model, codes, mends, written, arrived):
            codes[row, [move.dimension for move in step.moves]] = [move.value for move in step.moves]
            texts[row] = step.text
            steps[row].append(step)

    def others(heads: Heads) -> Heads:
        return {role: head for role, head in heads.items() if role not in (origin.role, goal.role)}

    there, began = arrived(texts), within(goal, originals, before)
    before, after = list(map(others, before)), list(map(others, head_tagger.heads(texts)))
    known = originals, starts, texts, there, steps, walked, nodes, before, after, began, codes
    return Results(
        map(Path, *known, kept if roles else [None] * len(kept), head_tagger.faults(texts, inputs))
    )


def can_steer(model: Codec, sentence: Given) -> bool:
    """A model of meaning searches long for each point of a long sentence, and then garbles it."""
    return len(split_words(text_of(sentence))) <= MAX_STEERED or not holds_meaning(model)


def _merit(sentence: Sentence, goal: Cluster, text: str, there: bool, parser: Parser) -> int:
    """0 for a text outside the target, and more the less there is to hold against one inside it."""
    if goal.role not in sentence.roles:
        return _BEST if there else 0
    if not (words := filler(sentence, goal.role, text)):
        return int(there)
    if goal.role == "V":  # in the wrong form it may be tagged as no verb, and mending sees to that
        return _BEST if there or lemma(words[-1], "V") == goal.content else 0
    mend = mending(sentence, goal.role, text, parser)
    return there * (_BEST - bool(mend and faults([mend.right], parser, [sentence])[0]))


def _mending_steps(
    model: Codec,
    codes: Codes,
    mends: dict[int, Mend],
    written: _Writer,
    arrived: Callable[[Sequence[str]], list[bool]],
) -> Iterator[tuple[int, Step]]:
    """For each faulty row, the step to a code that decodes as the mended sentence, if that is found.

    The blocks that the mending changes take their new values. A flat code moves by the difference.
    """
    if not (rows := [row for row, mend in mends.items() if mend.needed]):
        return
    old, new = (encoded(model, some) for some in zip(*(mends[row][:2] for row in rows), strict=True))
    blocks = blocks_of(model, codes.shape[1])
    trials = codes[rows] if blocks else codes[rows] + new - old
    for inside in blocks.values():
        changed = np.abs(new - old)[:, inside].max(1, initial=0) > _SAME
        trials[np.ix_(changed, inside)] = new[np.ix_(changed, inside)]
    texts = written(rows, trials)
    for row, trial, text, there in zip(rows, trials, texts, arrived(texts), strict=True):
        moves = [Move(at, None, float(trial[at])) for at in np.flatnonzero(trial != codes[row]).tolist()]
        if there and moves and mends[row].is_written(text):
            yield row, Step(moves, text, mends=True)


def _goals(
    codes: Codes,
    rows: list[int],
    targets: Codes,
    own: Integers,
    written: _Writer,
    merits: Callable[[Sequence[int], Sequence[str]], list[int]],
) -> tuple[Codes, list[str | None]]:
    """For each of the `rows`, one of the closest `targets` to move towards.

    Best is one whose `own` dimensions alone bring the code there, and the resulting sentence comes with it.
    Next is one that itself decodes into the target, and last the closest.
    """
    is_own = np.isin(np.arange(codes.shape[1]), own)
    weighted = targets * np.where(is_own, _OWN_WEIGHT, 1).astype(np.float32)
    lengths = np.einsum("nd,nd->n", weighted, targets)
    orders = [np.argsort(lengths - 2 * (weighted @ codes[row])) for row in rows]
    chosen, best = np.array([order[0] for order in orders]), np.zeros(len(rows), int)
    endings: list[str | None] = [None] * len(rows)
    for borrowing in (True, False) if len(own) else (False,):
        # Many sentences have the same filler, which is worth one trial.
        fillers = targets[:, own] if borrowing else targets
        _, kinds = np.unique(fillers.round(3), axis=0, return_inverse=True)
        distinct = [order[np.sort(np.unique(kinds[order], return_index=True)[1])] for order in orders]
        for candidates in np.array(distinct).T[:_CANDIDATES]:
            waiting = np.flatnonzero(best < (_BEST if borrowing else 1))
            due, trials = [rows[at] for at in waiting], targets[candidates[waiting]]
            texts = written(due, np.where(is_own, trials, codes[due]) if borrowing else trials)
            for at, text, merit in zip(waiting, texts, merits(due, texts), strict=True):
                if merit > best[at]:
                    chosen[at], best[at], endings[at] = candidates[at], merit, text if borrowing else None
    return targets[chosen], endings


class Stop(NamedTuple):
    before: str
    text: str
    moves: list[Move]
    walking: bool  # on the first tree's path
    first: int  # the numbers of its steps, from 1
    last: int


def stops_of(path: Path) -> Iterator[Stop]:
    """Each step of the tree's walk is a stop. Later ones share the stop where the sentence next changes."""
    before, moves, first = path.start, [], 1
    for number, step in enumerate(path.steps, 1):
        moves += step.moves
        if (walking := number <= path.walked) or step.text != before or number == len(path.steps):
            yield Stop(before, step.text, moves, walking, first, number)
            before, moves, first = step.text, [], number + 1
