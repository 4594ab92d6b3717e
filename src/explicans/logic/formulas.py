"""First-order formulas over the words of a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from explicans.quantities.values import Value

Term: TypeAlias = str | int  # a constant, or a variable's number
SUBJECT, OBJECT = "subject", "object"
SAME = "="


class Amount(NamedTuple):
    role: str  # the words that tie it to its clause
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Atom:
    """It implies any atom of its name that has only some of its `roles`, `marks` and `amounts`.

    So what cannot be left out without changing the claim belongs in the name.
    """

    name: str
    roles: tuple[tuple[str, Term], ...] = ()
    marks: frozenset[str] = frozenset()
    amounts: tuple[Amount, ...] = ()


@dataclass(frozen=True)
class Not:
    part: "Formula"


@dataclass(frozen=True)
class And:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class ForAll:
    variable: int
    part: "Formula"


@dataclass(frozen=True)
class Exists:
    variable: int
    part: "Formula"


Formula: TypeAlias = Atom | Not | And | Or | ForAll | Exists
TRUE = And(())


def holds(name: str, *terms: Term) -> Atom:
    """An atom of a subject, and perhaps an object."""
    return Atom(name, tuple(zip((SUBJECT, OBJECT), terms, strict=False)))


def every(*parts: Formula) -> Formula:
    flat = tuple(own for part in parts for own in (part.parts if isinstance(part, And) else (part,)))
    return flat[0] if len(flat) == 1 else And(flat)


def either(*parts: Formula) -> Formula:
    return parts[0] if len(parts) == 1 else Or(parts)


def negated(formula: Formula, denied: bool = True) -> Formula:
    if not denied:
        return formula
    return formula.part if isinstance(formula, Not) else Not(formula)


def implies(condition: Formula, outcome: Formula) -> Formula:
    return Or((Not(condition), outcome))


def same_as(first: Formula, second: Formula) -> Formula:
    return And((implies(first, second), implies(second, first)))


def closed(formula: Formula) -> Formula:
    """For all values of its free variables."""
    for variable in sorted(free_variables(formula)):
        formula = ForAll(variable, formula)
    return formula


def parts_of(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, Atom):
        return ()
    return formula.parts if isinstance(formula, And | Or) else (formula.part,)


def atoms_of(formula: Formula) -> Iterator[Atom]:
    if isinstance(formula, Atom):
        yield formula
    for part in parts_of(formula):
        yield from atoms_of(part)


def free_variables(formula: Formula) -> set[int]:
    if isinstance(formula, Atom):
        return {term for _, term in formula.roles if isinstance(term, int)}
    inner = set[int]().union(*map(free_variables, parts_of(formula)))
    return inner - {formula.variable} if isinstance(formula, ForAll | Exists) else inner


def substituted(formula: Formula, variable: int, term: Term) -> Formula:
    if isinstance(formula, Atom):
        return replace(
            formula, roles=tuple((role, term if own == variable else own) for role, own in formula.roles)
        )
    if isinstance(formula, And | Or):
        return type(formula)(tuple(substituted(part, variable, term) for part in formula.parts))
    if not isinstance(formula, Not) and formula.variable == variable:
        return formula
    return replace(formula, part=substituted(formula.part, variable, term))
