"""Short statements with their PropBank frames, put together by a small grammar.

Web text has few sentences such as "rubber blocks heat", in which only the order of the words shows the verb.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from explicans.corpora.propbank import Annotated
from explicans.corpora.splits import split_of
from explicans.corpora.worldtree import read_cells, tables_in
from explicans.realize.inflection import article, is_plural, plural_of, verb_form
from explicans.syntax.lexicon import classes_of, lemma
from explicans.text.records import Frame

UNKNOWN_POS = ""

_FUNCTION_WORDS = {
    "DT": "a an the some all every each no this that these those another",
    "PRP": "it they them itself themselves",
    "PRP$": "its their",
    "IN": "in on at of by with near under inside during after before for over because due",
    "TO": "to",
    "CC": "and or",
}
_POS = {word: pos for pos, words in _FUNCTION_WORDS.items() for word in words.split()}
_MODIFIERS = ("ARGM-LOC", "ARGM-TMP", "ARGM-MNR", "ARGM-CAU")
_LINKS = (("because", "ARGM-CAU"), ("when", "ARGM-TMP"), ("if", "ARGM-ADV"))
_AUXILIARIES = {"be": "be.03", "have": "have.01", "do": "do.01"}
# By table, the columns of the subject, the verb and the object.
_COLUMNS = {
    "ACTION": ("AGENT/OBJECT", "ACTION2", "OBJECT/PROPERTY"),
    "AFFORDANCES": ("ACTOR/THING", "VERB", "PATIENT"),
    "CHANGE": ("ACTOR/WHO", "VERB", "WHAT"),
    "CHANGE-VEC": ("AGENT/OBJECT", "ACTION", "PATIENT"),
    "CONSUMERS-EATING": ("ORGANISM1", "eats/consumes", "ORGANISM2"),
    "CONTAINS": ("OBJECT/AGENT", "[FILL] contains", "WHAT IT CONTAINS"),
    "REQUIRES": ("OBJECT/AGENT/PROCESS", "VERB (requires)", "OBJECT"),
    "SOURCEOF": ("AGENT", "VERB (sourceof", "WHAT IT PROVIDES"),
    "TRANSFER": ("ACTOR/WHO", "VERB", "WHAT"),
}

_Words = list[tuple[str, str]]  # each with its Treebank tag


@dataclass(frozen=True)
class Event:
    """Phrases as synthetic_propbank.txt writes them. `verb` is a base form, perhaps with a particle."""

    subject: str
    verb: str
    patient: str = ""
    role: str = "ARG0"  # the subject's


def read_events(folder: Path, *, encoding: str | None = None) -> list[Event]:
    """What WorldTree's columns say is done to what, from the rows of the training split."""
    events = []
    for table in (table for table in tables_in(folder) if table.stem in _COLUMNS):
        for cells, _ in read_cells(table, encoding=encoding):
            if split_of(" ".join(cell for _, cell in cells)) != "train":
                continue
            subjects, verbs, patients = (_choices(cells, column) for column in _COLUMNS[table.stem])
            # An -ing form or a participle belongs to a definition, whose subject is in another column.
            bases = [lemma(verb, "V") for verb in verbs if "VERB" in classes_of(verb) and _is_present(verb)]
            events += [
                Event(subject, verb, patient)
                for subject in filter(_is_noun_phrase, subjects[:2])
                for verb in bases
                for patient in filter(_is_noun_phrase, patients[:2])
                if verb not in ("be", "become", "mean")  # their subjects are no ARG0
            ]
    return list(dict.fromkeys(events))


def _choices(cells: Sequence[tuple[str, str]], column: str) -> list[str]:
    named = [cell for name, cell in cells if name == column or name.startswith(f"{column},")]
    return [choice.strip().lower() for cell in named[:1] for choice in cell.split(";") if choice.strip()]


def _is_present(verb: str) -> bool:
    base = lemma(verb, "VBD")  # "lay" and "found" may be pasts
    return verb in (base, verb_form(base, "VBZ"))


def _is_noun_phrase(phrase: str) -> bool:
    words = phrase.split()[phrase.startswith(("a ", "an ", "the ")) :]
    nominal = all(word not in _POS and classes_of(word) & {"NOUN", "ADJ"} for word in words)
    verbal = any(word.endswith(("ing", "ed")) for word in words)
    return nominal and not verbal and 0 < len(words) <= 3 and "NOUN" in classes_of(words[-1])


def statements(more: Sequence[Event] = (), seed: int = 0) -> Iterator[Annotated]:
    """Without end, and none of them in the dev or test split. `more` join the packaged events."""
    grammar = _Grammar(more, Random(seed))
    while True:
        if split_of(" ".join((sentence := grammar.sentence()).words)) == "train":
            yield sentence


@cache
def _lexicon() -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            items = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            items += line.split(", ")
    return sections


def _events_of(item: str) -> list[Event]:
    words = item.split()
    at = next(index for index, word in enumerate(words) if word[0] in "*^~")
    end = at + 1 + (words[at + 1 : at + 2] in (["up"], ["down"], ["in"], ["away"]))
    mark, verb, patient = words[at][0], " ".join(words[at:end])[1:], " ".join(words[end:])
    event = Event(" ".join(words[:at]), verb, patient, "ARG1" if mark == "^" else "ARG0")
    return [event, Event(patient, verb, role="ARG1")] if mark == "~" else [event]


class _Draft:
    """A sentence as it grows. `spans` are those of its main frame."""

    def __init__(self) -> None:
        self.words: _Words = []
        self.spans: list[tuple[str, int, int]] = []
        self.others: list[tuple[str, list[tuple[str, int, int]]]] = []  # a roleset and its spans

    def add(self, role: str, words: _Words) -> None:
        span = (len(self.words), len(self.words) + len(words))
        if role in _AUXILIARIES:
            self.others.append((_AUXILIARIES[role], [("V", *span)]))
        elif role != "O":
            self.spans.append((role, *span))
        self.words += words

    def embed(self, role: str, link: tuple[str, str], clause: "_Draft") -> None:
        shift = len(self.words) + 1
        for roleset, spans in [("", clause.spans), *clause.others]:
            self.others.append((roleset, [(name, start + shift, end + shift) for name, start, end in spans]))
        self.add(role, [link, *clause.words])

    def annotated(self) -> Annotated:
        frames, rolesets = [], []
        for roleset, spans in [("", self.spans)] * bool(self.spans) + self.others:
            tags = ["O"] * len(self.words)
            for role, start, end in spans:
                tags[start:end] = [f"B-{role}", *[f"I-{role}"] * (end - start - 1)]
            frames.append(Frame(tags.index("B-V"), tags))
            rolesets.append(roleset)
        return Annotated([word for word, _ in self.words], [pos for _, pos in self.words], frames, rolesets)


class _Grammar:
    def __init__(self, more: Sequence[Event], random: Random) -> None:
        self.random, self.lexicon = random, _lexicon()
        packaged = [event for item in self.lexicon["events"] for event in _events_of(item)]
        self.transitive = [event for event in packaged if event.patient]
        self.intransitive = [event for event in packaged if not event.patient]
        self.more = list(more) or self.transitive
        phrases = (phrase for event in (*packaged, *more) for phrase in (event.subject, event.patient))
        self.nouns = list(dict.fromkeys(filter(None, phrases)))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def sentence(self) -> Annotated:
        draft, pick = _Draft(), self.random.choice
        if self.chance(0.06):
            draft.add("O", self.noun_phrase(pick(self.lexicon["nouns"]))[0])
            return draft.annotated()
        draft = self.copula() if self.chance(0.06) else self.clause()
        if self.chance(0.06):
            link, role = pick(_LINKS)
            draft.embed(role, (link, "WRB" if link == "when" else "IN"), self.clause())
        draft.add("O", [(".", ".")] * self.chance(0.5))
        return draft.annotated()

    def event(self) -> Event:
        """Some make no sense, so that the verb has to be told by its place and its ending."""
        pick = self.random.choice
        (events,) = self.random.choices([self.transitive, self.intransitive, self.more], [5, 3, 2])
        event = pick(events)
        if event.patient and self.chance(0.3):
            event = replace(event, verb=pick(self.lexicon["transitive"]))
        if self.chance(0.3):
            event = replace(event, subject=pick(self.lexicon["nouns"] if self.chance(0.4) else self.nouns))
        if event.patient and self.chance(0.3):
            event = replace(event, patient=pick(self.lexicon["nouns"] if self.chance(0.4) else self.nouns))
        return event

    def clause(self) -> _Draft:
        draft, event, pick = _Draft(), self.event(), self.random.choice
        passive = bool(event.patient) and event.verb != "have" and self.chance(0.22)
        subject, plural = self.noun_phrase(event.patient if passive else event.subject)
        draft.add("ARG1" if passive else event.role, subject)
        verb, *particle = event.verb.split()
        self.verb_group(draft, verb, plural, passive)
        if particle:
            draft.spans[-1] = ("V", len(draft.words) - 1, len(draft.words) + 1)
            draft.add("O", [(particle[0], "RP")])
        if passive and self.chance(0.9):
            draft.add("ARG0", [("by", "IN"), *self.noun_phrase(event.subject)[0]])
        elif event.patient and not passive:
            draft.add("ARG1", self.noun_phrase(event.patient)[0])
        if self.chance(0.2):
            (role,) = self.random.choices(_MODIFIERS, [4, 4, 3, 1])
            words = pick(self.lexicon[role]).split()
            draft.add(role, [(word, _POS.get(word, UNKNOWN_POS)) for word in words])
        return draft

    def verb_group(self, draft: _Draft, verb: str, plural: bool, passive: bool) -> None:
        tag = "VBD" if self.chance(0.35 if passive else 0.1) else "VBP" if plural else "VBZ"
        negated = self.chance(0.04)
        (first,) = self.random.choices(["", "modal", "have", "be"], [88, 6, 3, 3])
        chain = [(first, {"modal": "VB", "have": "VBN", "be": "VBG"}[first])] if first else []
        chain += [("be", "VBN")] * passive
        for number, (auxiliary, following) in enumerate(chain or [("do", "VB")] * negated):
            if auxiliary == "modal":
                draft.add("ARGM-MOD", [(self.random.choice(["can", "will", "may", "must"]), "MD")])
            else:
                draft.add(auxiliary, [(verb_form(auxiliary, tag, plural), tag)])
            if negated and number == 0:
                draft.add("ARGM-NEG", [("not", "RB")])
            tag = following
        draft.add("V", [(verb_form(verb, tag, plural), tag)])

    def copula(self) -> _Draft:
        draft, pick = _Draft(), self.random.choice
        subject, plural = self.noun_phrase(pick(self.lexicon["nouns"]))
        draft.add("ARG1", subject)
        draft.add("V", [("are", "VBP") if plural else ("is", "VBZ")])
        if self.chance(0.5):
            draft.add("ARG2", [(pick(self.lexicon["adjectives"]), "JJ")])
        else:
            kind = _nominal(pick(self.nouns).split()[-1:])
            draft.add("ARG2", [("a", "DT"), ("kind", "NN"), ("of", "IN"), *kind])
        return draft

    def noun_phrase(self, phrase: str) -> tuple[_Words, bool]:
        """In one of the forms that the noun allows, and whether that is plural."""
        words = phrase.split()
        given = words.pop(0) if words[0] in ("a", "an", "the") else ""
        if given in ("a", "an") and self.chance(0.5):
            words[-1], given, plural = plural_of(words[-1]), "", True
        else:
            plural = is_plural(words[-1])
        tagged = _nominal(words)
        tagged[-1] = (words[-1], "NNS" if plural else "NN")
        if len(words) == 1 and self.chance(0.08):
            tagged.insert(0, (self.random.choice(self.lexicon["adjectives"]), "JJ"))
        if given == "the" or self.chance(0.45 if given else 0.15):
            return [("the", "DT"), *tagged], plural
        return [(article(tagged[0][0]), "DT")] * bool(given) + tagged, plural


def _nominal(words: Sequence[str]) -> _Words:
    """A word that may be an adjective or a noun is left untagged."""
    return [
        (word, UNKNOWN_POS if "ADJ" in classes_of(word) else "NNS" if is_plural(word) else "NN")
        for word in words
    ]
