"""Where no rule fits: the premises spliced at words that they share, in each of several ways, and ranked.

A guess need not follow. The ranking is one hidden layer, which `benchmarks/fit_guesses.py` fits to the
conclusions of EntailmentBank's training steps.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explicans.probes.inference.atom_types import Atoms, Pairs
from explicans.probes.inference.clauses import DETERMINERS, Clause, Spliced, joined, replaced, subordinate
from explicans.text.function_words import PREPOSITIONS

RANKING = Path(__file__).with_suffix(".json")
_ANCHORS = 24  # the longest shared runs are tried


class Guess(NamedTuple):
    spliced: Spliced
    features: dict[str, float]


class _Anchor(NamedTuple):
    """A shared run's place in one premise."""

    clause: Clause
    start: int
    end: int

    @property
    def atoms(self) -> Atoms:
        return self.clause.atoms[self.start : self.end]

    def features(self) -> dict[str, float]:
        clause, atoms, first, last = self.clause, self.clause.atoms, self.atoms[0], self.atoms[-1]
        before, after = atoms[: self.start][-1:], atoms[self.end :][:1]
        return {
            "opens": self.start < 2,
            "closes": not after,
            "in subject": last in clause.subject,
            "in condition": first in clause.condition,
            "has verb": any(atom.role == "V" for atom in self.atoms),
            "cuts left": any(atom.within and atom.role == first.role for atom in before),
            "cuts right": any(atom.role == last.role for atom in after),
            "is a kind": bool(clause.kind),
            "is a rule": bool(clause.condition),
        }


def guesses(host: Clause, donor: Clause) -> Iterator[Guess]:
    anchors = sorted(_anchors(host, donor), key=lambda pair: pair[0].start - pair[0].end)[:_ANCHORS]
    same = [pair for own, other in anchors for pair in zip(own.atoms, other.atoms, strict=True)]
    vague = {atom.word for atom in host.atoms + donor.atoms if host.constant(atom, ["something", "else"])}
    premise = {atom.word for atom in host.condition + host.joints}
    for number, (own, other) in enumerate(anchors):
        ways = dict(_ways(own, other))
        if premise and own.atoms[0].word not in premise:
            ways |= {
                f"{way} outcome": [a for a in atoms if a.word not in premise] for way, atoms in ways.items()
            }
        if not number and host.condition and host.subject and donor.subject:
            ways |= {"applied": replaced(host.main, host.subject, donor.subject), "outcome": host.main}
            ways["sequel"] = joined(donor.atoms, "and", host.main)
        place = {"anchor": log(len(own.atoms)), "anchor's share": len(own.atoms) / len(same)}
        for name, anchor in (("host", own), ("donor", other)):
            place |= {f"{name} {key}": value for key, value in anchor.features().items()}
        for way, atoms in ways.items():
            if not any(atom.role == "V" for atom in atoms[1:]):
                continue
            features = {way: 1.0, **place, **_features(host.atoms, donor.atoms, atoms, same, vague)}
            yield Guess(Spliced(atoms, same), features)


def best(found: Sequence[Guess]) -> Spliced:
    inputs, output = _ranking()
    hidden = [
        sum(inputs[name] * value for name, value in own.features.items() if name in inputs) for own in found
    ]
    return found[int((np.maximum(np.array(hidden) + inputs["bias"], 0) @ output).argmax())].spliced


@cache
def _ranking() -> tuple[dict[str, np.ndarray], np.ndarray]:
    weights = {name: np.array(row) for name, row in json.loads(RANKING.read_text("utf-8")).items()}
    return weights, weights["output"]


def _anchors(host: Clause, donor: Clause) -> Iterator[tuple[_Anchor, _Anchor]]:
    """Each longest run of like atoms, from a content word to a content word."""
    like = {(i, j) for i, a in enumerate(host.atoms) for j, b in enumerate(donor.atoms) if a.is_like(b)}
    for i, j in sorted((i, j) for i, j in like if (i - 1, j - 1) not in like):
        length = next(at for at in count() if (i + at, j + at) not in like)
        if content := [at for at in range(length) if host.atoms[i + at].within]:
            start, end = content[0], content[-1] + 1
            yield _Anchor(host, i + start, i + end), _Anchor(donor, j + start, j + end)


def _ways(own: _Anchor, other: _Anchor) -> Iterator[tuple[str, Atoms]]:
    host, donor = own.clause, other.clause
    atoms, head, rest = host.atoms, host.atoms[: own.end], host.atoms[own.end :]
    phrase = atoms[own.start - (own.start > 0 and atoms[own.start - 1].form in DETERMINERS) : own.end]
    if tail := donor.atoms[other.end :]:
        yield "crossed", head + (subordinate(tail) if any(atom.role == "V" for atom in head) else tail)
        if rest:
            yield "inserted", head + subordinate(tail) + rest
            yield "appended", atoms + subordinate(tail)
    if other.atoms[-1] in donor.subject:
        yield "relative", joined(head, "that", donor.predicate) + rest
        yield "conjoined", joined(atoms, "and", donor.predicate)
    elif donor.subject:
        yield "subject", replaced(atoms, phrase, donor.subject)
        if host.subject and own.atoms[0] not in host.subject:
            yield "as subject", replaced(atoms, host.subject, donor.subject)
    roles = [atom.role for atom in donor.predicate]
    after = donor.predicate[roles.index("V") + 1 :] if "V" in roles else []
    if after and other.atoms[0] not in after:
        governed = after[1:] if after[1:] and after[0].form in PREPOSITIONS else after
        yield "object", replaced(atoms, phrase, donor.kind or governed)

    start, end = other.start, other.end  # widened to the whole of its role
    while start and donor.atoms[start - 1].role == other.atoms[0].role:
        start -= 1
    while start < other.start and donor.atoms[start].form in PREPOSITIONS:
        start += 1
    while end < len(donor.atoms) and donor.atoms[end].role == other.atoms[-1].role:
        end += 1
    if end - start > len(other.atoms):
        yield "fuller", replaced(atoms, phrase, donor.atoms[start:end])


def _features(host: Atoms, donor: Atoms, atoms: Atoms, same: Pairs, vague: set[object]) -> dict[str, float]:
    kept, shared = {atom.word for atom in atoms}, {atom.word for pair in same for atom in pair}
    total = len(host) + len(donor)

    def share(premise: Atoms) -> float:
        own = [atom.word in kept for atom in premise if atom.within and atom.word not in shared]
        return sum(own) / len(own) if own else 1.0

    return {
        "length": len(atoms) / total,
        "host's length": len(host) / total,
        "premises' length": log(total),
        "shortfall": max(0, 1 - len(atoms) / max(len(host), len(donor))),
        "host kept": share(host),
        "donor kept": share(donor),
        "least kept": min(share(host), share(donor)),
        "shared kept": sum(a.word in kept or b.word in kept for a, b in same) / len(same),
        "doubled": sum(a.word in kept and b.word in kept for a, b in same) / total,
        "vague": len(kept & vague) / total,
        "conditional": any(atom.form == "if" for atom in atoms),
        "one verb": sum(atom.role == "V" for atom in atoms) == 1,
    }
