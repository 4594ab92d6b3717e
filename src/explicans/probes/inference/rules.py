"""The rules of inference, over two premises' atoms. Each gives the conclusion's atoms, or None."""

from collections.abc import Callable, Iterator
from itertools import permutations, takewhile

from explicans.probes.inference.atom_types import Atom, Atoms, Pairs
from explicans.probes.inference.clauses import (
    DETERMINERS,
    IDLE,
    Clause,
    Spliced,
    bare,
    equal,
    head_of,
    joined,
    occurrences,
    replaced,
)
from explicans.syntax.lexicon import listed
from explicans.text.function_words import DENIALS, MODALS, PREPOSITIONS, PRONOUNS, QUANTIFIERS

_IRREGULAR = sorted(listed("irregular_plurals"))
_VARIABLES = ("something", "anything", *sorted(listed("anyone", "placeholders") - DENIALS))


def applied(rule: Clause, fact: Clause) -> Spliced | None:
    """The rule's outcome, where the fact meets its condition. "Someone" or "a tenant" there is a variable."""
    condition = rule.condition[1:]
    if not condition or fact.condition:
        return None
    if same := equal(condition, fact.atoms):
        return Spliced(_outcome(rule, fact, fact.subject), same)
    for end in range(1, len(condition)):
        variable = bare(condition[:end])
        if not (same := equal(condition[end:], fact.predicate)):
            continue
        known = rule.constant(variable[0], _VARIABLES)
        if len(variable) == 1 and (known or variable[0].form in PRONOUNS):
            return Spliced(_outcome(rule, fact, variable), same + known)
        if condition[0].form == "a" and (known := equal(variable, fact.subject[-len(variable) :])):
            return Spliced(_outcome(rule, fact, variable), same + known)
    return None


def _outcome(rule: Clause, fact: Clause, variable: Atoms) -> Atoms:
    """With the fact's subject for a pronoun, or for the variable said again."""
    if fact.subject and (_refers(rule.subject) or equal(rule.subject, variable)):
        return replaced(rule.main, rule.subject, fact.subject)
    return rule.main


def _refers(phrase: Atoms) -> bool:
    return len(phrase) == 1 and phrase[0].form in ("it", "they", "he", "she")


def chained_rules(first: Clause, second: Clause) -> Spliced | None:
    """From "if p, q" and "if q, r". Within a rule, q's subject may be a pronoun."""
    if not (first.condition and second.condition):
        return None
    outcome, condition = first.main, second.condition[1:]
    starts = range(1, len(condition)) if _refers(first.subject) else ()
    named = (at for at in starts if equal(condition[:at], first.condition[1 : at + 1]))
    tried = [equal(outcome, condition), *(equal(first.predicate, condition[at:]) for at in named)]
    if not (same := next(filter(None, tried), [])):
        return None
    if first.before:
        return Spliced(_outcome(second, first, []) + first.condition, same)
    return Spliced(first.condition + first.joints + _outcome(second, first, []), same)


def chained(first: Clause, second: Clause) -> Spliced | None:
    """From "a causes b" and "b causes c", for any one relation. A hedge on either is kept."""
    for link, same in occurrences(second.subject, first.predicate):
        relation = _relation(first.predicate[: first.predicate.index(link[0])])
        own = _relation(second.predicate)[: len(relation)]
        denied = any(atom.form in DENIALS for atom in (*first.atoms, *second.subject))
        if link[-1] is not first.atoms[-1] or denied or not (alike := equal(relation, own)):
            continue
        cut = second.predicate.index(own[-1]) + 1
        if any(atom.form in MODALS for atom in second.predicate[:cut]) or not second.predicate[cut:]:
            return Spliced(replaced(second.atoms, second.subject, first.subject), same + alike)
        middle = first.predicate[first.predicate.index(relation[-1]) + 1 :]
        return Spliced(replaced(first.atoms, middle, second.predicate[cut:]), same + alike)
    return None


def _relation(predicate: Atoms) -> Atoms:
    return [atom for atom in predicate if atom.form not in IDLE and atom.form not in MODALS]


def relative(first: Clause, second: Clause) -> Spliced | None:
    """The second premise as a clause on the first one's object, which is its subject."""
    if not second.condition and (same := equal(first.object, second.subject)):
        return Spliced(joined(first.atoms, "that", second.predicate), same)
    return None


def narrowed(link: Clause, host: Clause) -> Spliced | None:
    """From "a is a kind of b": a, wherever the other premise has b."""
    atoms = host.subject if host.kind else host.atoms
    for term, known in _terms(link):
        if not (found := list(occurrences(term, atoms))):
            continue
        result = host.atoms
        for old, _ in found:
            if (
                host.subject == [host.atoms[0], *old] and host.subject[0].form == "the"
            ):  # "the whale", as a kind
                result = replaced(result, host.subject, link.subject)
            else:
                result = _substituted(result, old, link)
        return Spliced(result, [pair for _, same in found for pair in same] + link.link + known)
    return None


def _terms(link: Clause) -> Iterator[tuple[Atoms, Pairs]]:
    """ "A tool for cutting", and then "a tool"; "a man", and then "men", which has a meaning of its own."""
    kind = link.kind
    yield from ((kind[:at], []) for at in range(len(kind), 0, -1) if at == len(kind) or not kind[at].within)
    for one, other in (order for pair in _IRREGULAR for order in permutations(pair.split("/"))):
        if kind and (known := link.constant(kind[-1], [one])):
            yield [*kind[:-1], link.binder.atom(other)], known


def _substituted(atoms: Atoms, old: Atoms, link: Clause) -> Atoms:
    """A count noun takes the old one's determiner and number. A name or a mass noun keeps its own."""
    new, at = link.subject, atoms.index(old[0])
    before = atoms[at - 1] if at and atoms[at - 1].role == old[0].role else None
    modified = before and (before.within or before.form not in PREPOSITIONS | {"if", "when", "and"})
    head, was = head_of(bare(new)), head_of(old)
    if head and was and (new[0].form in ("a", "all", "every") or (head.can_be("NNS") and new[0].within)):
        plural = was.can_be("NNS")
        if (plural or modified) and (renumbered := link.binder.with_number(head, plural)):
            return replaced(atoms, old, [renumbered if own is head else own for own in bare(new)])
    is_mass = new[0].within and not new[0].spelling and not new[0].can_be("NNP")
    if before and before.form in DETERMINERS - ({"the", "all"} if is_mass else set()):
        old = [before, *old]
    return replaced(atoms, old, new)


def widened(link: Clause, host: Clause) -> Spliced | None:
    """From "a is a kind of b": b, where the other premise's object is a."""
    if link.kind and (same := equal(link.subject, host.object)):
        return Spliced(replaced(host.atoms, host.object, link.predicate[1:]), same)
    return None


def joined_predicates(first: Clause, second: Clause) -> Spliced | None:
    """Of one subject. A kind takes the other predicate as a clause, and what both say is said once."""
    if first.condition or second.condition or not (same := equal(first.subject, second.subject)):
        return None
    if equal(first.predicate, second.predicate):
        return None
    if first.subject[0].form in QUANTIFIERS or (second.link and not first.link):
        return None
    denies = [
        any(atom.form in DENIALS or atom.form == "n't" for atom in own.predicate) for own in (first, second)
    ]
    if denies == [True, False]:  # "do not bark and eat" could deny both
        return None
    if first.link and not second.link:
        return Spliced(joined(first.atoms, "that", second.predicate), same)
    shared = _common(first.predicate[:-1], second.predicate[:-1])
    while shared and shared[-1][0].role != "V" and shared[-1][0].form not in PREPOSITIONS:
        shared.pop()
    if not any(atom.role == "V" for atom, _ in shared) or any(atom.form in DENIALS for atom, _ in shared):
        return Spliced(joined(first.atoms, "and", second.predicate), same)
    ending = _common(first.predicate[: len(shared) : -1], second.predicate[: len(shared) : -1])
    while ending and ending[-1][0].form not in PREPOSITIONS:
        ending.pop()
    own, rest = first.atoms[: len(first.atoms) - len(ending)], second.predicate[len(shared) :]
    return Spliced([*own, Atom(rest[0].role, "and"), *rest], same + shared + ending)


def _common(first: Atoms, second: Atoms) -> Pairs:
    return list(takewhile(lambda pair: pair[0].is_like(pair[1]), zip(first, second, strict=False)))


def joined_subjects(first: Clause, second: Clause) -> Spliced | None:
    same = [] if equal(first.subject, second.subject) else _common(first.predicate, second.predicate)
    if (
        first.condition
        or second.condition
        or not 0 < len(same) == len(first.predicate) == len(second.predicate)
    ):
        return None
    atoms = replaced(first.atoms, first.subject, [*first.subject, Atom("O", "and"), *second.subject])
    head = head_of(first.predicate[2:]) if first.kind and first.predicate[1].form == "a" else None
    if head and (plural := first.binder.with_number(head, True)):
        atoms = [plural if atom is head else atom for atom in atoms if atom is not first.predicate[1]]
    return Spliced(atoms, same)


def joined_clauses(first: Clause, second: Clause) -> Spliced:
    return Spliced(joined(first.atoms, "and", second.atoms), [])


# In the order in which they are tried.
RULES: list[tuple[str, Callable[[Clause, Clause], Spliced | None]]] = [
    ("unification", applied),
    ("chain", chained_rules),
    ("conjunction", joined_subjects),
    ("conjunction", joined_predicates),
    ("chain", chained),
    ("abstraction", narrowed),
    ("abstraction", widened),
    ("chain", relative),
]
