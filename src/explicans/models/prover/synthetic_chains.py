"""Generated problems like a user's own: a chain of links, among facts of the same form that lead nowhere.

EntailmentBank has few long chains, and few distractors that differ from a leaf by one name.
"""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

# How the chain starts, its links, and how it ends; then the hypothesis. A link is from {0} to {1}.
_KINDS = ["a {0} is a kind of {1}", "every {0} is a {1}", "all {0}s are {1}s", "{0}s are {1}s"]
_IF = ["if the {0} fails then the {1} fails", "when the {0} fails, the {1} fails"]
_IS_IN = ["{0} is in {1}", "the {0} is located in the {1}", "{0} is a part of {1}"]
_FORMS = [
    (["{0} is a {1}"], _KINDS, ["{0}s have {1}", "every {0} has {1}"], "{0} has {1}"),
    (_KINDS, _KINDS, ["{0}s do not need {1}", "no {0} needs {1}"], "a {0} does not need {1}"),
    (_KINDS, _KINDS, ["a {0} can {1}", "all {0}s can {1}"], "{0}s can {1}"),
    (["{0} is a {1}"], _KINDS, _KINDS, "{0} is a {1}"),
    (
        ["{0} has a {1}"],
        ["anyone with a {0} gets a {1}"],
        ["if someone has a {0}, they may {1}"],
        "{0} may {1}",
    ),
    (["the {0} {1} fails"], _IF, _IF, "the {1} fails"),
    (_IF, _IF, _IF, _IF[0]),
    (_IS_IN, _IS_IN, _IS_IN, "{0} is in {1}"),
    *(([link], [link], [link], link) for link in ("{0} causes {1}", "{0} is larger than {1}")),
]
WORDS_NEEDED = 32


class Generated(NamedTuple):
    hypothesis: str
    leaves: list[str]
    distractors: list[str]


def generate(nouns: Sequence[str], random: Random) -> Generated:
    starts, links, ends, goal = random.choice(_FORMS)
    words, length = iter(random.sample(nouns, WORDS_NEEDED)), random.choice((3, 3, 3, 4, 4, 5, 6))
    # Things at one place in their chains may share a word, as "north wing" and "south wing" do.
    heads = [f" {next(words)}" if random.random() < 0.3 else "" for _ in range(length)]

    def thing(at: int) -> str:
        return next(words) + heads[at]

    def link(at: int, source: str, target: str) -> str:
        return random.choice(starts if at == 0 else ends if at == length - 2 else links).format(
            source, target
        )

    def chain() -> tuple[list[str], list[str]]:
        path = list(map(thing, range(length)))
        return path, [link(at, *pair) for at, pair in enumerate(pairwise(path))]

    path, leaves = chain()
    distractors = chain()[1] if random.random() < 0.7 else []
    for _ in range(random.randint(0, 4)):
        at = random.randrange("{0}" not in goal, length - 1)
        if random.random() < 0.4 and "{0}" in goal:
            distractors.append(link(at, thing(at), path[at + 1]))
        else:  # a way out of the chain, which may go on for a link
            distractors.append(link(at, path[at], aside := thing(at + 1)))
            if random.random() < 0.4 and at < length - 2:
                distractors.append(link(at + 1, aside, thing(at + 2)))
    return Generated(goal.format(path[0], path[-1]), leaves, distractors)
