"""Edits of a sentence's roles that leave it English."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from explicans.realize.adjuncts import MODIFIERS, introduced, time_of
from explicans.realize.complements import fit_complements, kind_of, nominalised, stands_alone
from explicans.realize.conjugation import MODAL, NEGATION, MainClause, is_core
from explicans.realize.inflection import is_plural, verb_form, with_articles
from explicans.realize.nominals import Node, Person, head_of, in_case, in_number, nodes_of, person_of, texts
from explicans.syntax.lexicon import classes_of, lemma, listed, table
from explicans.syntax.parse import Parser
from explicans.text.errors import InputError, quoted
from explicans.text.function_words import (
    DENIALS,
    MODALS,
    PREPOSITIONS,
    PRONOUNS,
    SUBORDINATORS,
    in_full,
    leads_phrase,
)
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.words import join_words

Pronoun = Callable[[str], str]  # from a singular noun to "he", "she", "they" or "it"

_NEGATIONS = ("not", "n't", "never", "no", "hardly", "rarely", "seldom", "barely")
_POSITIVE = {"any": "some", "anything": "something", "anyone": "someone", "anybody": "somebody"}
_UNDER_NEGATION = {"no": "any", "nothing": "anything", "nobody": "anybody", "some": "any"}
_REFLEXIVES = [forms[3] for forms in PRONOUNS.values()]


class Edited(NamedTuple):
    """`doubts` say where the result may not be grammatical."""

    sentence: Sentence
    doubts: list[str]


def edited(
    sentence: Sentence,
    changes: Mapping[str, Sequence[str]],
    remove: Collection[str],
    parser: Parser,
    pronoun: Pronoun = lambda noun: table("pronoun").get(noun, "it"),
) -> Edited:
    """Each role of `changes` is replaced or added, and each of `remove` goes.

    Other words change only as grammar demands. An edit that has no grammatical result is an `InputError`.
    """
    shown, has_verb = quoted(join_words(sentence.words)), "V" in sentence.roles
    if both := [role for role in changes if role in remove]:
        raise InputError(f"{both[0]} cannot be both set and removed")
    if "O" in remove:
        raise InputError("O marks the words that have no role, and they cannot be removed")
    for role in (*remove, *changes):
        if role not in sentence.roles and not (has_verb and role in changes and role.startswith("ARG")):
            roles = ", ".join(own for own in dict.fromkeys(sentence.roles) if own != "O")
            found = f"its roles are {roles}" if roles else "it has no verb, and so no roles"
            raise InputError(f"{shown} has no {role}; {found}")
    if not has_verb and remove:
        raise InputError(f"{shown} has no verb, so no role can be removed")
    if not has_verb:
        return Edited(with_spans(sentence, changes), ["it has no verb"])
    editor = _Editor(MainClause(sentence, *parser([sentence.words])), changes.keys(), parser, pronoun)
    try:
        editor.apply({role: words for role, words in changes.items() if role != "O"}, remove)
    except InputError as error:
        raise InputError(f"in {shown}, {error}") from None
    unmarked = {role: words for role, words in changes.items() if role == "O"}
    return Edited(with_spans(editor.clause.sentence(), unmarked), list(filter(None, editor.doubts)))


def with_spans(sentence: Sentence, spans: Mapping[str, Sequence[str]]) -> Sentence:
    """Each role's first span replaced by the given words, and nothing mended."""
    words: list[str] = []
    roles: list[str] = []
    for run in runs_of(sentence.roles):
        new = spans[run.role] if run.role in spans and run.role not in roles else None
        words += new or sentence.words[run.start : run.end]
        roles += [run.role] * (len(words) - len(roles))
    return Sentence(words, roles)


class _Editor:
    def __init__(self, clause: MainClause, asked: Collection[str], parser: Parser, pronoun: Pronoun) -> None:
        self.clause, self.asked, self.parser, self.pronoun = clause, asked, parser, pronoun
        self.doubts: list[str] = []
        self.regroup = False  # whether the verb group is to be written anew

    def apply(self, changes: Mapping[str, Sequence[str]], remove: Collection[str]) -> None:
        clause = self.clause
        verb, subject_role = clause.verb.lemma, clause.subject[0].role if clause.subject else ""
        for role in (role for role in remove if role != subject_role):
            self.remove(role)
        special = {"V": self.set_verb, MODAL: self.set_modal, NEGATION: self.set_negation}
        for role in sorted(changes, key=lambda role: (role not in special, role != "V", role)):
            words = with_articles(changes[role])
            if role in special:
                special[role](words)
                self.regroup = True
            elif role.startswith("ARGM"):
                self.set_modifier(role, words)
            elif clause.span(role):
                self.replace_argument(role, words)
            else:
                self.add_argument(role, words)
        doubt = fit_complements(clause, verb, self.asked) if "V" in changes else ""
        if doubt and not nominalised(clause, self.asked):
            self.doubts.append(doubt)
        if subject_role in remove:
            self.remove_subject(subject_role)
        if "ARGM-TMP" in changes and clause.finite and clause.subject:
            self.follow_time(time_of(changes["ARGM-TMP"]))
        if self.regroup:
            clause.conjugate()

    def phrase(self, role: str, words: Sequence[str]) -> list[Node]:
        """It is parsed before a modal, which is no evidence of its number."""
        return nodes_of(self.parser([[*words, "can", "help"]])[0], [role] * len(words))

    # The verb group

    def set_verb(self, words: Sequence[str]) -> None:
        """With any auxiliaries, negation and adverbs before it, and particles or further verbs after it."""
        clause, verb = self.clause, self.clause.verb
        (parse,) = self.parser([["they", *words, "it"]])
        nodes = nodes_of(parse, ["V"] * (len(words) + 1))[1:]
        at = next((at for at, node in enumerate(nodes) if node.relation not in ("aux", "advmod")), 0)
        for node in nodes[:at]:
            is_modal, is_adverb = in_full(node.text) in MODALS, node.relation == "advmod"
            node.role = (
                NEGATION
                if node.text in _NEGATIONS
                else MODAL
                if is_modal
                else "ARGM-ADV"
                if is_adverb
                else "O"
            )
        given = MainClause(Sentence(parse.words, ["ARG0", *(node.role for node in nodes), "ARG1"]), parse)
        is_base = given.verb.text == verb.lemma or (given.chain[0].xpos == "MD" and len(given.chain) == 2)
        new = lemma(given.verb.text, "VB" if is_base else "V")  # "lay" may be a form of "lie"
        clause.drop([node for node in clause.nodes if node.role in ("V", "C-V") and node is not verb])
        if auxiliaries := given.auxiliaries:
            keeps_modal = auxiliaries[0].xpos != "MD" and clause.chain[0].xpos == "MD"
            clause.drop(clause.auxiliaries[keeps_modal:])
            clause.add_auxiliaries(auxiliaries, len(clause.auxiliaries))
            clause.past = given.past
        elif new == verb.lemma and not clause.auxiliaries and given.verb.text != verb.text:
            clause.past = given.verb.text == verb_form(
                new, "VBD", given.verb.text == "were"
            )  # all that it can ask
        verb.lemma, rest = new, given.nodes[given.at(given.verb) + 1 : -1]
        clause.insert(clause.at(verb) + 1, rest)
        for before, node in pairwise(rest):
            if before.upos == "CCONJ":
                node.lemma, node.xpos = lemma(node.text, "V"), verb.xpos
                clause.sharing.append(node)
        if negation := given.span(NEGATION):
            self.set_negation(texts(negation))
        if adverbs := given.span("ARGM-ADV"):
            clause.add_adverbs(adverbs)
        if (classes := classes_of(given.verb.text)) and not classes & {"VERB", "AUX"}:
            self.doubts.append(f"{quoted(given.verb.text)} is not known as a verb")

    def set_modal(self, words: Sequence[str]) -> None:
        clause, negation = self.clause, [word for word in words if word in _NEGATIONS]
        own = [in_full(word) for word in words if word not in negation]
        own += ["to"] * (own == ["ought"])
        if not own or not (own[0] in MODALS or own[-1] == "to"):
            self.object_to(MODAL, f"{quoted(join_words(words))} is no modal, such as can, must or has to")
            own = list(words)
        self.require_statement(MODAL, bool(clause.span(MODAL)))
        self.drop_modal()
        inflects = own[-1] == "to" and own[0] not in (*MODALS, "used")  # "has to"
        first = (
            Node(own[0], MODAL, lemma(own[0], "V"), xpos="VB")
            if inflects
            else Node(own[0], MODAL, own[0], xpos="MD")
        )
        clause.add_auxiliaries([first, *(Node(word, MODAL, word, xpos="TO") for word in own[1:])], 0)
        if negation:
            self.set_negation(negation)

    def drop_modal(self) -> None:
        """With the "to" of "has to"."""
        auxiliaries = self.clause.auxiliaries
        ends = [
            at + 1 for at, node in enumerate(auxiliaries) if node.role == MODAL or node.xpos in ("MD", "TO")
        ]
        self.clause.drop(auxiliaries[: max(ends, default=0)])

    def set_negation(self, words: Sequence[str]) -> None:
        clause = self.clause
        own = [word for word in words if lemma(word, "V") != "do"] or list(words)  # "does not" is "not"
        if own[0] not in _NEGATIONS:
            self.object_to(
                NEGATION, f"{quoted(join_words(words))} is no negation, such as not, never or no longer"
            )
        self.require_statement(NEGATION, bool(clause.auxiliaries))
        for node in clause.complement()[:1]:  # one negation is enough
            node.text = _UNDER_NEGATION.get(node.text, node.text)
        clause.drop(clause.span(NEGATION))
        clause.add_adverbs([Node(word, NEGATION) for word in (["not"] if own == ["no"] else own)])

    def object_to(self, role: str, fault: str) -> None:
        """Other words may replace the role's, but cannot be added in it."""
        if not self.clause.span(role):
            raise InputError(fault)
        self.doubts.append(fault)

    def require_statement(self, role: str, fits_question: bool) -> None:
        if not self.clause.finite:
            raise InputError(f"{role} cannot be set: the verb {quoted(self.clause.verb.text)} has no tense")
        if self.clause.inverted and not fits_question:
            raise InputError(f"{role} cannot be added to this question")

    def follow_time(self, time: str) -> None:
        """ "Yesterday" asks for the past, and "tomorrow" for anything else."""
        clause, first = self.clause, self.clause.chain[0]
        is_perfect, is_ours = first.lemma == "have" and first.governs == "VBN", MODAL not in self.asked
        if time == "past" and first.xpos == "MD" and not (first.lemma in ("will", "shall") and is_ours):
            if first.lemma == "can" and is_ours:
                first.lemma, self.regroup = "could", True
            elif first.lemma not in ("could", "would") and clause.chain[1].lemma != "have":
                self.doubts.append(f"{quoted(first.lemma)} does not go with a past time")
        elif time == "past" and not clause.past:
            clause.drop([first] * (first.xpos == "MD" or is_perfect))
            clause.past = self.regroup = True
        elif time == "future" and (clause.past or is_perfect) and not clause.inverted:
            clause.drop([first] * is_perfect)
            self.set_modal(["will"])
            clause.sharing, clause.others, self.regroup = clause.sharing + clause.others, [], True

    # Arguments and modifiers

    def replace_argument(self, role: str, words: Sequence[str]) -> None:
        clause, old = self.clause, self.clause.span(role)
        if old[0] in clause.subject:
            self.set_subject(self.phrase(role, words if clause.existential else in_case(words, subject=True)))
            return
        is_linked, kind = clause.verb.lemma in listed("linking"), kind_of(old)
        keeps = kind in PREPOSITIONS or (old[0].text == "to" and classes_of(words[0]) == {"VERB"})
        keeps &= (
            len(old) > 1
            and not (is_linked or leads_phrase(words[0]))
            and ("V" not in self.asked or clause.passive)
        )
        particle = [node for node in old[1:][-1:] if node.xpos == "RP" and "V" not in self.asked]
        new = self.phrase(role, words if is_linked else in_case(words, subject=False))
        clause.swap(old, [*old[:keeps], *new, *particle])
        before = clause.nodes[clause.at(new[0]) - 1]
        if before.xpos == "RP" and len(new) == 1 and new[0].xpos == "PRP":  # "picks it up"
            clause.swap([before, *new], [*new, before])

    def set_subject(self, subject: list[Node]) -> None:
        """The verbs agree with it, as do pronouns that stand for it and a noun that "be" equates with it."""
        clause, self.regroup = self.clause, True
        old, was = clause.subject, clause.person
        clause.insert(clause.at((*old, clause.chain[0])[0]), subject)
        clause.drop(old)
        clause.subject, clause.person = (
            subject,
            person_of(subject) or ("plural" if was == "plural" else "singular"),
        )
        if clause.existential:
            return
        for node, after in pairwise([*clause.nodes[clause.at(subject[-1]) + 1 :], Node("", "O")]):
            if node.upos == "NOUN" and node.role != "V" and is_plural(node.text) == (was == "plural"):
                break  # a later pronoun might stand for this noun
            if node.role in self.asked:
                continue
            if node.text in _REFLEXIVES:
                node.text = self.pronouns(subject, clause.person)[3]
            elif node.xpos == "PRP$" and old:
                same = node.text == self.pronouns(old, was)[2] and node.text not in ("my", "your", "our")
                node.text = (
                    self.pronouns(subject, clause.person)[2] if same or after.text == "own" else node.text
                )
        complement, plural = clause.complement(), clause.person == "plural" and texts(subject) != ["you"]
        linked = clause.verb.lemma in ("be", "become") and complement and complement[0].role not in self.asked
        if linked and (was == "plural") != plural:
            clause.swap(complement, in_number(complement, plural))

    def pronouns(self, phrase: Sequence[Node], person: Person) -> tuple[str, ...]:
        head = head_of(phrase)
        if person == "plural" and head.text != "you":
            return PRONOUNS["we" if {"i", "we"} & set(texts(phrase)) else "they"]
        return PRONOUNS.get(head.text) or PRONOUNS[self.pronoun(head.text)]

    def add_argument(self, role: str, words: Sequence[str]) -> None:
        clause, verb, complement = self.clause, self.clause.verb.lemma, self.clause.complement()
        bare, words = len(clause.span("V")) == 1, in_case(words, subject=False)
        has_object = bool(complement) and not leads_phrase(complement[0].text)
        if role == "ARG0" and clause.passive:
            self.place(role, words if words[0] == "by" else ["by", *words])
        elif not (clause.subject or clause.existential) and (
            role == "ARG0" or (role == "ARG1" and complement)
        ):
            self.set_subject(self.phrase(role, in_case(words, subject=True)))
        elif role == "ARG0":
            if verb not in listed("ergative") or has_object or not (old := clause.subject):
                subject = clause.subject[0].role if clause.subject else "'there'"
                raise InputError(f"{quoted(verb)} has no place for ARG0; its subject is {subject}")
            self.set_subject(self.phrase(role, in_case(words, subject=True)))  # "heat melts ice"
            clause.insert(clause.after_verb(), self.phrase(old[0].role, in_case(texts(old), subject=False)))
        elif leads_phrase(words[0]):
            self.place(role, words)
        elif bare and verb in table("needs_preposition") and not complement:
            self.place(role, [table("needs_preposition")[verb], *words])
        elif role == "ARG1" and not clause.passive and not (bare and verb in listed("intransitive")):
            clause.insert(
                clause.at(complement[-1]) + 1 if has_object else clause.after_verb(), self.phrase(role, words)
            )
        elif role == "ARG2" and (
            verb in table("second_object") or (verb in listed("linking") and not complement)
        ):
            self.place(role, [*table("second_object").get(verb, "").split(), *words])
        else:
            raise InputError(
                f"{role} needs a preposition after {quoted(verb)}, as in 'to {join_words(words)}'"
            )

    def set_modifier(self, role: str, words: Sequence[str]) -> None:
        """It takes the old one's place, unless that is beside the verb and only an adverb can stand there."""
        clause, old, middle = self.clause, self.clause.span(role), listed("outer_adverbs", "inner_adverbs")
        new = introduced(role, self.parser([words])[0], texts(old))
        in_group = (
            old
            and clause.subject
            and clause.at(clause.subject[0]) < clause.at(old[0]) < clause.at(clause.verb)
        )
        is_adverb = len(words) == 1 and (words[0] in middle or words[0].endswith("ly"))
        if old and (is_adverb or not (in_group or old[0].text in middle)):
            clause.swap(old, self.phrase(role, new))
            return
        self.drop(old)
        if len(words) == 1 and words[0] in middle:
            clause.add_adverbs([Node(words[0], role, upos="ADV")])
            self.regroup = True
        elif role == "ARGM-DIS":
            clause.insert(0, [*self.phrase(role, words), Node(",", "O")])
        else:
            self.place(role, new)

    def place(self, role: str, words: Sequence[str]) -> None:
        """After the verb and its arguments: manner, then place, then time, and whole clauses last."""

        def rank(role: str, first: str) -> int:
            if is_core(role.removeprefix("C-")) or role == "C-V":
                return 0
            return len(MODIFIERS) if first in SUBORDINATORS else MODIFIERS.get(role, (1,))[0]

        clause, at = self.clause, self.clause.after_verb()
        for own, (first, *rest) in groupby(clause.nodes[at:], lambda node: node.role):
            if own == "O" and (first.upos == "CCONJ" or first.text == ";"):
                break
            # Words with no role right after the arguments are most likely part of them: "has an effect on x".
            is_stray = clause.at(first) == at and "PUNCT" not in (first.upos, (first, *rest)[-1].upos)
            if is_stray if own == "O" else rank(own, first.text) <= rank(role, words[0]):
                at = clause.at(first) + 1 + len(rest)
        clause.insert(at, self.phrase(role, words))

    def remove(self, role: str) -> None:
        clause, verb = self.clause, self.clause.verb.lemma
        gone = [node for node in clause.nodes if node.role in (role, f"C-{role}", f"R-{role}")]
        if role == "V":
            raise InputError("V cannot be removed: a sentence needs its verb")
        if role == MODAL:
            self.require_statement(role, False)
            self.drop_modal()
        elif role == NEGATION:
            for node in clause.complement()[:1]:
                node.text = _POSITIVE.get(node.text, node.text)
        elif gone and gone[0] in clause.complement() and not clause.passive and "V" not in self.asked:
            if verb in (*listed("linking"), "have", "mean", "consist"):
                raise InputError(f"{role} cannot be removed: {quoted(verb)} is incomplete without it")
            if not stands_alone(verb) and (role == "ARG1" or not clause.span("ARG1")):
                self.doubts.append(f"{quoted(verb)} may need an object")
        self.regroup |= role in (MODAL, NEGATION)
        self.drop(gone)

    def drop(self, gone: Sequence[Node]) -> None:
        """Commas, and the "then" of an "if", go with what they set off."""
        clause = self.clause
        clause.drop(gone)
        if {"if", "when"} & set(texts(gone)):
            clause.drop([node for node in clause.nodes[: clause.at(clause.chain[0])] if node.text == "then"])
        for before, node, after in zip(
            [None, *clause.nodes], clause.nodes, [*clause.nodes[1:], None], strict=False
        ):
            idle = any(own is None or own.text in ",;?!" for own in (before, after))
            clause.drop([node] * (bool(gone) and node.text in (",", ";") and node.role == "O" and idle))

    def remove_subject(self, role: str) -> None:
        """The object takes its place, in the passive."""
        clause, patient = self.clause, self.clause.complement()
        if DENIALS.intersection(texts(clause.subject)):
            raise InputError(f"{role} cannot be removed: the sentence would say the opposite without it")
        if clause.others:
            raise InputError(f"{role} cannot be removed: it is the subject of another verb too")
        unfit = clause.verb.lemma in listed("intransitive", "no_passive") or clause.passive or clause.inverted
        if unfit or not patient or kind_of(patient) != "noun" or patient[0].text in _REFLEXIVES:
            raise InputError(f"{role} cannot be removed: it is the subject, and nothing can take its place")
        clause.drop(patient)
        self.asked = {node.role for node in clause.nodes}  # no pronoun stood for the new subject
        self.set_subject(self.phrase(patient[0].role, in_case(texts(patient), subject=True)))
        clause.add_auxiliaries([Node("be", "O", "be", governs="VBN")], len(clause.auxiliaries))
