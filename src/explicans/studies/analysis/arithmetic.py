"""The two tests of arithmetic as records, with the cases that a paired test can swap."""

from collections import defaultdict
from collections.abc import Sequence
from operator import eq

from explicans.probes import Consistency, Group
from explicans.probes.arithmetic_consistency import algorithm_1, six_steps
from explicans.studies.analysis.findings import judged
from explicans.studies.analysis.records import Arithmetic


def arithmetic(found: Consistency) -> Arithmetic:
    scores = {
        operator: judged(some, _cases([group for group in found.groups if group.operator == operator]))
        for operator, some in found.scores.items()
    }
    return Arithmetic(scores, found.groups, found.coverage, found.omissions)


def _cases(groups: Sequence[Group]) -> dict[str, list[float]]:
    """A case is a group of sentence pairs.

    The semantic scores hold each group against the others with its words, so those make one case together. It
    is weighted so that the mean of the cases is still the score.
    """
    if groups[0].topic is not None:
        return six_steps(groups)
    cases, alike = algorithm_1(groups, eq), defaultdict(list)
    for group in groups:
        alike[group.contents].append(group)
    for name in ("semantic_separability", "semantic_consistency"):
        totals = [sum(own) for some in alike.values() if (own := algorithm_1(some, eq)[name])]
        cases[name] = [total * len(totals) / len(cases[name]) for total in totals]
    return cases
