"""`infer`: which operation is applied, to which premises, and in what order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, permutations
from typing import TypeVar

from numpy.typing import ArrayLike

from explicans.metrics.latent.screening import Codes, checked_table
from explicans.probes.inference.atom_types import Atoms, Binder, regrouped
from explicans.probes.inference.blocks import BlockRules, Blocks
from explicans.probes.inference.clauses import Clause, Spliced
from explicans.probes.inference.fallback_splicing import best, guesses
from explicans.probes.inference.rules import RULES, joined_clauses
from explicans.probes.protocols import Encoder, blocks_of
from explicans.text.conclusions import INFORMAL
from explicans.text.errors import InputError, quoted
from explicans.text.limits import MAX_PREMISES
from explicans.text.result_base import Result

_RULES = ("abstraction", "chain", "conjunction", "unification")
_BRANCHES = 4  # steps that are tried, where more premises wait
_LIKELY = 0.6  # the least merit of a step by whole blocks

T = TypeVar("T")
_Step = tuple[str, T, T, T]  # its rule, its two premises and its conclusion


@dataclass(frozen=True)
class Transfer(Result):
    """Part of the conclusion's `role`, taken from `source_role` of code number `premise`.

    Both are None for what the operation adds, such as "and". O is the role of words that have none.
    `words` is the part's length, where it is known.
    """

    role: str
    premise: int | None
    source_role: str | None
    words: int | None = None


@dataclass(frozen=True)
class Inference(Result):
    """`rule` is that of the last operation, or "informal" for a guess. `moves` make up the conclusion."""

    code: Codes = field(compare=False, repr=False)
    rule: str
    moves: list[Transfer]


def infer(vae: Encoder, codes: ArrayLike, rule: str | None = None) -> Inference:
    """The code of a conclusion, from its premises' codes alone. It is not verified.

    With `semantic` an operation reaches a term inside a phrase or a condition. With any other model, or a
    code that is no sentence's, it moves whole blocks. A premise that no rule joins on is left out.

    Args:
        vae: a model with `blocks`.
        codes: two to five premises' codes [premises, D], in any order.
        rule: "abstraction", "chain", "conjunction" or "unification" (applying a rule); by default, the
            first that fits.

    >>> from explicans import SentenceVAE
    >>> vae = SentenceVAE.load("semantic")
    >>> step = infer(vae, vae.encode(["A lease is a contract.", "The breach of a contract is costly."]))
    >>> step.rule, vae.decode(step.code)
    ('abstraction', ['the breach of a lease is costly'])
    """
    if isinstance(codes, Sequence) and any(isinstance(own, str) for own in codes):
        raise InputError("infer takes codes and no text; pass vae.encode(premises)")
    table = checked_table(codes, "the premises' codes", "float32")
    if not 2 <= len(table) <= MAX_PREMISES:
        raise InputError(f"a conclusion needs 2 to {MAX_PREMISES} premises' codes, not {len(table):,}")
    if (width := getattr(vae, "width", table.shape[1])) != table.shape[1]:
        raise InputError(f"the codes have width {table.shape[1]:,}, but this model's have {width:,}")
    if not (blocks := blocks_of(vae, width)):
        raise InputError("inference on codes needs a model with blocks, such as semantic; this one is flat")
    if rule is not None and (rule := str(rule).lower()) not in _RULES:
        raise InputError(f"the rule {quoted(rule)} is unknown; choose from {', '.join(_RULES)}")
    binder: Binder | None = getattr(vae, "binder", None)
    if binder and all(premises := list(map(binder.unbind, table))):
        found = _by_atoms(binder, premises, rule)
    else:
        found = _by_blocks(BlockRules(vae, blocks), table, rule)
    if not found:
        advice = "" if binder else "; only whole blocks of this model can move, so try the model semantic"
        raise InputError(
            f"{rule or 'no rule'} {'does not fit' if rule else 'fits'} these premises' codes{advice}"
        )
    return found


def _folded(
    premises: list[T], steps: Callable[[Sequence[tuple[T, T]]], Iterator[_Step[T]]]
) -> tuple[str, T] | None:
    """Each conclusion takes its two premises' place, and the next step must use it.

    The best series uses the most premises, and of several steps does not end in a conjunction.
    """

    def series(pairs: Sequence[tuple[T, T]], left: list[T], depth: int) -> Iterator[tuple[int, bool, str, T]]:
        for rule, first, second, conclusion in islice(
            steps(pairs), _BRANCHES if left[2 - bool(depth) :] else 1
        ):
            rest = [own for own in left if own is not first and own is not second]
            yield depth, bool(depth) and rule != "conjunction", rule, conclusion
            yield from series(
                [pair for own in rest for pair in permutations((conclusion, own), 2)], rest, depth + 1
            )

    best = max(series(list(permutations(premises, 2)), premises, 0), key=lambda own: own[:2], default=None)
    return best and best[2:]


def _by_atoms(binder: Binder, premises: list[Atoms], rule: str | None) -> Inference | None:
    clauses = [
        Clause([replace(atom, source=(number, atom.role)) for atom in atoms], binder)
        for number, atoms in enumerate(premises)
    ]

    def concluded(spliced: Spliced, *given: Clause) -> Clause:
        return Clause(regrouped(spliced.atoms, [a for own in given for a in own.atoms], spliced.same), binder)

    def step(pairs: Sequence[tuple[Clause, Clause]]) -> Iterator[_Step[Clause]]:
        tried = ((name, pair, own(*pair)) for name, own in RULES if rule in (None, name) for pair in pairs)
        return ((name, *pair, concluded(made, *pair)) for name, pair, made in tried if made)

    found = _folded(clauses, step)
    if (
        not found
        and not rule
        and (options := [own for pair in permutations(clauses, 2) for own in guesses(*pair)])
    ):
        found = INFORMAL, concluded(best(options), *clauses)
    if not found and rule in (None, "conjunction"):
        found = "conjunction", clauses[0]
        for clause in clauses[1:]:
            found = "conjunction", concluded(joined_clauses(found[1], clause), found[1], clause)
    if not found:
        return None
    runs = groupby(found[1].atoms, lambda atom: (atom.role, atom.source or (None, None)))
    moves = [Transfer(role, premise, source, len(list(run))) for (role, (premise, source)), run in runs]
    return Inference(binder.bind(found[1].atoms), found[0], moves)


def _by_blocks(rules: BlockRules, codes: Codes, rule: str | None) -> Inference | None:
    def step(pairs: Sequence[tuple[Blocks, Blocks]]) -> Iterator[_Step[Blocks]]:
        made = ((merit, (name, *pair, own)) for pair in pairs for merit, name, own in rules.steps(*pair))
        fit = [own for own in made if rule == own[1][0] or (not rule and own[0] > _LIKELY)]
        return (own for _, own in sorted(fit, key=lambda own: -own[0]))

    if not (found := _folded([rules.premise(*own) for own in enumerate(codes)], step)):
        return None
    moves = [Transfer(role, *(source or (None, None))) for role, source in found[1].sources.items()]
    return Inference(found[1].code, found[0], moves)
