"""Steps made from logical forms: each valid one with a fallacious twin in the same words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from explicans.corpora.wordings import (
    CLAUSES,
    EVENTS,
    NAMES,
    NOUNS,
    PREDICATES,
    SCALES,
    VERBS,
    WORDINGS,
    Split,
)
from explicans.text.records import Step

# By family: a valid form, then its fallacies. One that opens with > keeps the valid form's premises.
# A to D are nouns, P to R predicates, x to z individuals, p to s clauses, E to H events,
# S a scale, and V and W verbs.
FORMS = {
    "all": (
        "kind A B, all B P > all A P | kind B A, all B P > all A P | all A P, all B P > kind A B | > no A P",
        "kind A B, kind B C > kind A C | > kind C A | kind A B, kind C B > kind A C"
        " | kind B A, kind B C > kind A C",
        "is x A, all A P > is x P | is x P, all A P > is x A | is-not x A, all A P > is-not x P"
        " | > is-not x P | > is y P",
        "is x P, only A P > is x A | is x A, only A P > is x P | is x P, some A P > is x A",
        "is x P, anyone P Q > is x Q | is x Q, anyone P Q > is x P | is y P, anyone P Q > is x Q"
        " | is-not x P, anyone P Q > is-not x Q",
    ),
    "no": (
        "kind A B, no B P > no A P | > all A P | kind B A, no B P > no A P | no A B, no B P > no A P",
        "all A P, no B P > no A B | > kind A B | no A P, no B P > no A B | no A B, all B P > no A P",
        "is x A, no A P > is-not x P | > is x P | is-not x A, no A P > is x P | is-not x P, no A P > is x A",
        "is-not x P, all A P > is-not x A | > is x A | is-not x A, all A P > is-not x P",
    ),
    "some": (
        "some A B, all B P > some A P | > all A P | some A B, some B P > some A P"
        " | kind A B, some B P > some A P",
        "some A B, no B P > some-not A P | > no A P | > some A P | some A B, some-not B P > some-not A P",
        "kind A B, some A P > some B P | kind A B, some B P > all A P | is x A, some A P > is x P | > no B P",
        "most A B, all B P > most A P | some A B, all B P > most A P | > all A P | is x A, most A P > is x P",
    ),
    "modus ponens": (
        "if p q, true p > true q | if p q, true q > true p | if p q, false p > false q | > false q",
        "if-not p q, true p > false q | > true q | if-not p q, false p > true q"
        " | if-not p q, false q > true p",
    ),
    "modus tollens": (
        "if p q, false q > false p | if p q, false p > false q | > true p | if p q, true q > true p",
        "if p q, false q > false p | if p q, false p > false q | if p q, false p > true q",
        "or p q, false p > true q | > false q | or p q, true p > true q",
    ),
    "conditions": (
        "if-both p q r, true p, true q > true r | if-both p q r, true p > true r"
        " | if-both p q r, true p, true s > true r | if-both p q r, true q, false p > true r",
        "if-both p q r, true p > if q r | > true r | > true q",
        "if-either p q r, true q > true r | if-both p q r, true q > true r | > true p",
        "all-that A P Q, is x A, is x P > is x Q | all-that A P Q, is x A > is x Q"
        " | all-that A P Q, is x A, is y P > is x Q | all-that A P Q, is x A, is x R > is x Q",
        "unless p q, false p > true q | unless p q, true p > true q | > false q",
        "only-if p q, false p > false q | only-if p q, true p > true q | > true q",
    ),
    "if-then chain": (
        "if p q, if q r > if p r | > if r p | if p q, if r q > if p r | if q p, if q r > if p r | > true r",
        "if p q, if-not q r > if-not p r | > if p r | if q p, if-not q r > if-not p r",
    ),
    "comparison": (
        "more A B S, more B C S > more A C S | > more C A S | more A B S, more C B S > more A C S"
        " | more B A S, more B C S > more A C S",
        "more x y S, more y z S > more x z S | > more z x S | more x y S, more z y S > more x z S"
        " | more y x S, more y z S > more x z S",
    ),
    "part-of chain": (
        "part A B, part B C > part A C | > part C A | part A B, part C B > part A C"
        " | part B A, part B C > part A C",
    ),
    "cause chain": (
        "cause E F, cause F G > cause E G | > cause G E | cause E F, cause G F > cause E G"
        " | cause F E, cause F G > cause E G",
    ),
    "relation": (
        "kind A B, all B P > all A P | acts A B V, all B P > all A P | acts B A V, all B P > all A P"
        " | part A B, all B P > all A P",
        "kind A B, acts B C V > acts A C V | acts A B V, acts B C V > acts A C V | > acts C A V"
        " | acts A B W, acts B C V > acts A C V | acts A C V, acts B C V > kind A B",
        "acts A B V, kind C B > acts A C V | acts A B V, acts B C V > acts A C V"
        " | acts A B V, acts B C W > acts A C W | acts A B V, acts C B W > acts A C V",
    ),
    "three premises": (
        "kind A B, kind B C, all C P > all A P | kind A B, kind C B, all C P > all A P"
        " | kind A B, kind D C, all C P > all A P | > no A P",
        "is x A, kind A B, no B P > is-not x P | > is x P | is x A, kind B A, no B P > is-not x P",
        "if p q, if q r, true p > true r | if p q, if q r, true r > true p | if p q, if s r, true p > true r",
        "cause E F, cause F G, cause G H > cause E H | > cause H E"
        " | cause E F, cause G F, cause G H > cause E H",
    ),
}

_EVERYDAY = 0.55  # of training forms take everyday words, and not those of the lexicon
_KIND_OF = re.compile(r"an? ([a-z]+(?: [a-z]+)?) is a kind of ([a-z]+(?: [a-z]+)?)")
_PREDICATION = re.compile(r"an? [a-z]+ ([a-z]+s)((?: [a-z]+){1,4})")
_CAUSE = re.compile(r"((?:[a-z]+ ){1,3})(?:can cause|causes)((?: [a-z]+){1,3})")
_NO_TERM = re.compile(r"\b(?:kind|something|that|not|no|when|can|usually|sometimes|means|than|to|the)\b")


class Term(NamedTuple):
    """The forms that a wording can ask for. A clause has `does` and `does_not`, subject included."""

    bare: str = ""
    one: str = ""
    many: str = ""
    does: str = ""
    do: str = ""
    does_not: str = ""
    do_not: str = ""
    more: str = ""
    less: str = ""


class Twins(NamedTuple):
    family: str
    valid: Step
    fallacy: Step
    right: tuple[str, ...]  # the valid conclusion in every wording; the first is worded as its premises are
    wrong: tuple[str, ...]  # the fallacious one


@dataclass(frozen=True)
class Lexicon:
    nouns: list[str]
    predicates: list[str]  # in the infinitive
    events: list[str]
    kinds: dict[str, list[str]]  # what a noun truly is a kind of

    @staticmethod
    def written(split: Split) -> "Lexicon":
        return Lexicon(NOUNS[split].split("|"), PREDICATES[split].split("|"), EVENTS[split].split("|"), {})

    @staticmethod
    def of(sentences: Iterable[str]) -> "Lexicon":
        """From sentences worded as WorldTree's rows are, less the held-out words."""
        from lemminflect import getAllLemmas

        tables = NOUNS, PREDICATES, EVENTS
        held = {term for table in tables for term in f"{table['dev']}|{table['test']}".split("|")}
        kinds: dict[str, list[str]] = {}
        predicates, events = set(), set()
        for sentence in sorted({sentence.lower() for sentence in sentences}):
            if (found := _KIND_OF.fullmatch(sentence)) and held.isdisjoint(found.groups()):
                kinds.setdefault(found[1], []).append(found[2])
            elif found := _CAUSE.fullmatch(sentence):
                events |= {event.strip() for event in found.groups() if not _NO_TERM.search(event)}
            elif (found := _PREDICATION.fullmatch(sentence)) and not _NO_TERM.search(found[1] + found[2]):
                predicates |= {verb + found[2] for verb in getAllLemmas(found[1]).get("VERB", ())[:1]}
        nouns = {*kinds, *(kind for above in kinds.values() for kind in above)}
        return Lexicon(sorted(nouns), sorted(predicates - held), sorted(events - held), kinds)

    @property
    def suffices(self) -> bool:
        return min(len(self.nouns) - 4, len(self.predicates), len(self.events)) >= 5


def twins(lexicon: Lexicon, split: Split, random: Random) -> Iterator[Twins]:
    """Without end, each form in turn."""
    everyday = Lexicon.written("train")
    while True:
        for family, forms in FORMS.items():
            for form in forms:
                valid, *fallacies = written_out(form)
                fallacy = random.choice(fallacies)
                words = everyday if split == "train" and random.random() < _EVERYDAY else lexicon
                terms, seed = _terms(words, split, random), random.random()
                holding, right = _worded(valid, terms, split, Random(seed))
                failing, wrong = _worded(fallacy, terms, split, Random(seed))
                yield Twins(family, holding, failing, right, wrong)


def written_out(form: str) -> list[str]:
    """The valid form and then its fallacies, each with its premises."""
    return [form.partition(">")[0] + step if step.startswith(">") else step for step in form.split(" | ")]


def _worded(form: str, terms: dict[str, Term], split: Split, random: Random) -> tuple[Step, tuple[str, ...]]:
    """A relation keeps its wording throughout half of the steps, as it does when people write them."""
    *premises, (relation, *letters) = statements = [part.split() for part in re.split("[,>]", form)]
    uniform, first, chosen = random.random() < 0.5, dict[str, str](), []
    for name, letter, *_ in statements:
        wordings = _wordings(split, name, letter)
        wording = wordings[int(random.random() * len(wordings))]
        chosen.append(first.setdefault(name, wording) if uniform else wording)
    *given, drawn = (w.format(*map(terms.get, one[1:])) for w, one in zip(chosen, statements, strict=True))
    every = [wording for name in WORDINGS for wording in _wordings(name, relation, letters[0])]
    echoed = [w for w, one in zip(chosen, premises, strict=False) if one[0] == relation and len(letters) > 1]
    conclusions = (wording.format(*map(terms.get, letters)) for wording in echoed[:1] + every)
    return Step(tuple(random.sample(given, len(given))), drawn), tuple(conclusions)


def _wordings(split: Split, relation: str, subject: str) -> list[str]:
    names = [relation, "all"] if relation == "kind" else [relation]
    wordings = [wording for name in names for wording in WORDINGS[split][name].split("|")]
    return [wording for wording in wordings if subject not in "xyz" or ".many" not in wording]


def _terms(lexicon: Lexicon, split: Split, random: Random) -> dict[str, Term]:
    nouns = random.sample(lexicon.nouns, 9)
    if random.random() < 0.5:  # true premises, so that belief is seen to be no guide either way
        for at in (0, 1):
            if above := [noun for noun in lexicon.kinds.get(nouns[at], ()) if noun not in nouns]:
                nouns[at + 1] = random.choice(above)
    predicates = list(map(_predicate, random.sample(lexicon.predicates, 5)))
    names = random.sample([*NAMES[split].split("|"), *(f"the {noun}" for noun in nouns[4:])], 3)
    subjects = [f"the {noun}" for noun in nouns[:4]] if random.random() < 0.7 else [names[0]] * 4
    bare, more, less = random.choice(SCALES[split].split("|")).split(",")
    terms = {"S": Term(bare, more=more, less=less)}
    terms |= zip("QRP", predicates[2:], strict=True)
    terms |= zip("ABCD", map(_noun, nouns), strict=False)
    terms |= zip("EFGH", map(Term, random.sample(lexicon.events, 4)), strict=True)
    terms |= zip("VW", map(_predicate, random.sample(VERBS[split].split("|"), 2)), strict=True)
    terms |= zip("xyz", (Term(name, name) for name in names), strict=True)
    for letter, subject, verb in zip("pqrs", subjects, predicates, strict=False):
        terms[letter] = Term(does=f"{subject} {verb.does}", does_not=f"{subject} {verb.does_not}")
    if split == "train" and not lexicon.kinds and random.random() < 0.7:
        clauses = (clause.split(",") for clause in random.sample(CLAUSES.split("|"), 4))
        terms |= zip("pqrs", (Term(does=yes, does_not=no) for yes, no in clauses), strict=True)
    return terms


def _noun(bare: str) -> Term:
    *modifiers, head = bare.split()
    one = f"{'an' if bare[0] in 'aeio' else 'a'} {bare}"
    many = " ".join([*modifiers, _inflected(head, "NNS")])
    return Term(bare, one, many, f"is {one}", f"are {many}", f"is not {one}", f"are not {many}")


def _predicate(bare: str) -> Term:
    verb, _, rest = bare.partition(" ")
    if verb == "be":
        return Term(does=f"is {rest}", do=f"are {rest}", does_not=f"is not {rest}", do_not=f"are not {rest}")
    does = f"{_inflected(verb, 'VBZ')} {rest}".strip()
    return Term(does=does, do=bare, does_not=f"does not {bare}", do_not=f"do not {bare}")


def _inflected(word: str, tag: str) -> str:
    from lemminflect import getAllInflections

    return str(getAllInflections(word).get(tag, [word.removesuffix("s") + "s"])[0])
