"""Does arithmetic treat like pairs alike? Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022: Algorithm 1, and
the six steps of section 6.1.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, combinations_with_replacement, islice
from operator import eq

import numpy as np

from explicans.metrics.latent.factors import CONTENT_ROLES
from explicans.metrics.score import Score, mean
from explicans.probes.arithmetic import OPERATORS, Operator
from explicans.probes.corpus import CorpusLike, commonest, heads_of, with_roles
from explicans.probes.protocols import Codec, Tagger, decoded, require_decoder
from explicans.probes.tagging import HeadTagger, tagger_for
from explicans.probes.topic_model import NO_TOPIC, Topics, topics_for
from explicans.text.errors import InputError
from explicans.text.inputs import checked_count, checked_seed
from explicans.text.limits import MAX_POINTS
from explicans.text.result_base import Result

Measure = Callable[[Sequence["Group"]], dict[str, list[float]]]
Pairs = list[tuple[int, int]]
Similar = Callable[[str, str], bool]

_MIN_PAIRS = 5
_MIN_MEMBERS = 4  # which make six pairs
_MIN_GROUPS = 2  # one has no interval
_SHUFFLES = 20
_TOPIC_ROLES = ("ARG0", "V", "ARG1")
_OPERATORS = {name: OPERATORS[name] for name in ("add", "subtract", "product")}
_BOTH_ORDERS = {**_OPERATORS, "subtract_reversed": lambda first, second: second - first}


@dataclass(frozen=True)
class Group(Result):
    """Sentence pairs whose heads in `role` are `contents`, and each result's head there, if it has one.

    `topic` is the pairs' own, and `topics` the results'; Algorithm 1 has neither.
    """

    operator: str
    role: str
    contents: tuple[str, ...]
    results: list[str | None]
    topic: int | None = None
    topics: list[int] = field(default_factory=list)

    @property
    def mode(self) -> str | None:
        return next((head for head, _ in Counter(filter(None, self.results)).most_common(1)), None)

    @property
    def ratio(self) -> float:
        """The share of results that are the mode."""
        return self.results.count(self.mode) / len(self.results) if self.mode else 0.0

    @property
    def role_kept(self) -> float:
        return sum(head in self.contents for head in self.results) / len(self.results)

    @property
    def topic_kept(self) -> float:
        return self.topics.count(self.topic) / len(self.results) if self.topic is not None else 0.0


@dataclass(frozen=True)
class Consistency(Result):
    """`scores[operator][name]`, each a mean over `groups`. For chance, a role's results are shuffled.

    `coverage` is, for each role, the share of the sentences with that role that belong to a scored group.
    """

    scores: dict[str, dict[str, Score]]
    groups: list[Group] = field(repr=False)
    coverage: dict[str, float]
    omissions: list[str]


def consistency(
    model: Codec,
    corpus: CorpusLike,
    *,
    contents: int = 5,
    pairs: int = 6,
    similar: Similar = eq,
    tagger: Tagger | None = None,
    seed: int = 0,
) -> Consistency:
    """Algorithm 1's `semantic_separability`, `semantic_consistency`, `structural_separability` and
    `structural_consistency`, for add, subtract, subtract_reversed and product.

    Each role gives `contents` head lemmas, and each two of those a seeded sample of `pairs` sentence pairs.
    """
    contents = checked_count(contents, "the contents", 1, MAX_POINTS)
    experiment = _Experiment(model, corpus, pairs, tagger, seed)
    heads = {role: heads_of(experiment.corpus, role) for role in CONTENT_ROLES}
    rows = {role: commonest(found.items(), _MIN_MEMBERS) for role, found in heads.items()}
    coverage = {}
    for role in CONTENT_ROLES:
        chosen = _comparable(rows, role)[:contents]
        coverage[role] = sum(len(rows[role][head]) for head in chosen) / max(len(heads[role]), 1)
        for one, other in combinations_with_replacement(sorted(chosen), 2):
            experiment.add(Group("", role, (one, other), []), rows[role][one], rows[role][other])
    groups = experiment.run(_BOTH_ORDERS, None)
    signature = f"contents:{contents}|pairs:{pairs}|sim:{'lemma' if similar is eq else 'custom'}"
    return _scored(groups, lambda some: algorithm_1(some, similar), coverage, signature, seed)


def topic_consistency(
    model: Codec,
    corpus: CorpusLike,
    *,
    groups: int = 10,
    pairs: int = 6,
    topics: Topics | None = None,
    tagger: Tagger | None = None,
    seed: int = 0,
) -> Consistency:
    """Section 6.1's test of add, subtract and product, on pairs from one topic, for ARG0, V and ARG1.

    Where a pair shares the role's head, "V role_kept" and "V topic_kept" say how often the result keeps the
    head and the topic; "V topic_kept_across" is for pairs whose heads differ. Each role gives its `groups`
    largest groups of either kind.
    """
    groups = checked_count(groups, "the groups", _MIN_GROUPS, MAX_POINTS)
    experiment = _Experiment(model, corpus, pairs, tagger, seed)
    topics = topics_for(experiment.corpus, topics, seed)
    labels = topics.labels.tolist()
    coverage = {}
    for role in _TOPIC_ROLES:
        heads = heads_of(experiment.corpus, role)
        keyed = ((row, (labels[row], head)) for row, head in heads.items() if labels[row] != NO_TOPIC)
        rows = commonest(keyed, _MIN_MEMBERS)
        same = [(key, key) for key in list(rows)[:groups]]
        by_topic = ([key for key in rows if key[0] == topic][:groups] for topic in set(labels))
        within = (two for keys in by_topic for two in combinations(keys, 2))
        across = sorted(within, key=lambda two: -len(rows[two[1]]))[:groups]
        scored = {key for two in same + across for key in two}
        coverage[role] = sum(len(rows[key]) for key in scored) / max(len(heads), 1)
        for one, other in same + across:
            experiment.add(Group("", role, (one[1], other[1]), [], one[0]), rows[one], rows[other])
    operated = experiment.run(_OPERATORS, topics)
    return _scored(operated, six_steps, coverage, f"groups:{groups}|pairs:{pairs}|{topics.signature}", seed)


class _Experiment:
    """Groups of sentence pairs are added to it, and then each operator is applied to them all at once."""

    def __init__(self, model: Codec, corpus: CorpusLike, pairs: int, tagger: Tagger | None, seed: int):
        require_decoder(model)
        self.model, self.pairs = model, checked_count(pairs, "the pairs", _MIN_PAIRS, MAX_POINTS)
        self.tagger, seed = HeadTagger(tagger_for(model, tagger)), checked_seed(seed)
        self.corpus, self.random = with_roles(model, corpus, tagger), np.random.default_rng(seed)
        self.plan: list[tuple[Group, Pairs]] = []

    def add(self, group: Group, first: list[int], second: list[int]) -> None:
        self.plan.append((group, _draw(first, second, self.pairs, self.random)))

    def run(self, operators: Mapping[str, Operator], topics: Topics | None) -> list[Group]:
        if not self.plan:
            where = "one topic and one role" if topics else "one role"
            raise InputError(f"no head lemma occurs {_MIN_MEMBERS} times in {where}; use a larger corpus")
        first, second = np.array([pair for _, drawn in self.plan for pair in drawn]).T
        groups = []
        for name, apply in operators.items():
            texts = decoded(self.model, apply(self.corpus.codes[first], self.corpus.codes[second]))
            heads = iter(self.tagger.heads(texts))
            labels = iter(topics.assign(texts).tolist() if topics else [])
            for group, drawn in self.plan:
                results, own = [next(heads).get(group.role) for _ in drawn], list(islice(labels, len(drawn)))
                groups.append(replace(group, operator=name, results=results, topics=own))
        return groups


def _comparable(rows: dict[str, dict[str, list[int]]], role: str) -> list[str]:
    """An argument's heads that are common in two arguments go first: the semantic scores compare roles."""

    def second_count(head: str) -> int:
        return sorted(len(found.get(head, ())) for name, found in rows.items() if name != "V")[-2]

    return list(rows[role]) if role == "V" else sorted(rows[role], key=second_count, reverse=True)


def _draw(first: list[int], second: list[int], count: int, random: np.random.Generator) -> Pairs:
    """Different pairs of different sentences. In one list, (a, b) and (b, a) are the same pair."""
    size = len(second)
    total = size * (size - 1) // 2 if first is second else len(first) * size
    drawn = random.choice(total, min(count, total), replace=False).tolist()
    if first is second:  # each sentence with those up to half way round a ring
        return [(first[at % size], first[(at % size + at // size + 1) % size]) for at in drawn]
    return [(first[at // size], second[at % size]) for at in drawn]


def algorithm_1(groups: Sequence[Group], similar: Similar) -> dict[str, list[float]]:
    def agree(one: str | None, other: str | None) -> bool:
        return bool(one and other and similar(one, other))

    by_contents = defaultdict(list)
    for group in groups:
        by_contents[group.contents].append(group.mode)
    compared = [(key, agree(*two)) for key, modes in by_contents.items() for two in combinations(modes, 2)]
    alike = [group for group in groups if eq(*group.contents)]
    return {
        "semantic_separability": [same for key, same in compared if eq(*key)],
        "semantic_consistency": [same for _, same in compared],
        "structural_separability": [group.ratio * agree(group.contents[0], group.mode) for group in alike],
        "structural_consistency": [group.ratio for group in groups],
    }


def six_steps(groups: Sequence[Group]) -> dict[str, list[float]]:
    values = {}
    for role in _TOPIC_ROLES:
        own = [group for group in groups if group.role == role]
        values[f"{role} role_kept"] = [group.role_kept for group in own if eq(*group.contents)]
        values[f"{role} topic_kept"] = [group.topic_kept for group in own if eq(*group.contents)]
        values[f"{role} topic_kept_across"] = [group.topic_kept for group in own if not eq(*group.contents)]
    return values


def _scored(
    groups: list[Group], measure: Measure, coverage: dict[str, float], signature: str, seed: int
) -> Consistency:
    random = np.random.default_rng(seed)
    scores: dict[str, dict[str, Score]] = {}
    omissions = {}
    for operator in dict.fromkeys(group.operator for group in groups):
        own = [group for group in groups if group.operator == operator]
        shuffles = [measure(_shuffled(own, random)) for _ in range(_SHUFFLES)]
        scores[operator] = {}
        for name, values in measure(own).items():
            if len(values) < _MIN_GROUPS:
                omissions[name] = f"{name}: the corpus gives {len(values)} of the {_MIN_GROUPS} cases needed"
                continue
            chance = float(np.mean([shuffle[name] for shuffle in shuffles]))
            settings = f"{name}|{operator}|{signature}"
            scores[operator][name] = mean(values, "higher", settings, seed=seed, chance=chance)
    return Consistency(scores, groups, coverage, list(omissions.values()))


def _shuffled(groups: Sequence[Group], random: np.random.Generator) -> list[Group]:
    mixed = []
    for role in dict.fromkeys(group.role for group in groups):
        own = [group for group in groups if group.role == role]
        heads = [head for group in own for head in group.results]
        labels = [topic for group in own for topic in group.topics]
        order = iter(random.permutation(len(heads)).tolist())
        for group in own:
            dealt = list(islice(order, len(group.results)))
            topics = [labels[at] for at in dealt] if labels else []
            mixed.append(replace(group, results=[heads[at] for at in dealt], topics=topics))
    return mixed
