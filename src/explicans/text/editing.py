"""Edits of a sentence's roles that leave it English. Words come and go in lower case."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from explicans.text import valency
from explicans.text.adjuncts import MODIFIER_ORDER, introduced, leads_phrase, time_of
from explicans.text.complements import fit_complements
from explicans.text.errors import InputError, quoted
from explicans.text.inflection import base_of, classes_of, is_plural
from explicans.text.nominals import (
    PREPOSITIONS,
    SUBORDINATORS,
    guess_pos,
    in_case,
    in_number,
    is_reflexive,
    person_of,
    pronouns_for,
    with_articles,
)
from explicans.text.records import Sentence
from explicans.text.roles import runs_of
from explicans.text.verb_group import (
    FINITE,
    MIDDLE_ADVERBS,
    MODAL,
    MODALS,
    NEGATION,
    MainClause,
    Token,
    in_full,
    is_core,
    is_helper,
    is_participle,
    pos_of,
    texts,
)
from explicans.text.words import join_words

PartsOfSpeech = Callable[[list[str]], Sequence[str]]  # Treebank tags, one a word

_NEGATIONS = (["not"], ["n't"], ["never"], ["no", "longer"])
_PAST_MODALS = {"can": "could"}
_UNDER_NEGATION = {"no": "any", "nothing": "anything", "nobody": "anybody"}
_POSITIVE = {"any": "some", "anything": "something", "anyone": "someone", "anybody": "somebody"}


class Edited(NamedTuple):
    """`doubts` say where the result may not be grammatical."""

    sentence: Sentence
    doubts: list[str]


def edited(
    sentence: Sentence,
    changes: Mapping[str, Sequence[str]],
    remove: Collection[str] = (),
    parts_of_speech: PartsOfSpeech | None = None,
) -> Edited:
    """Each role of `changes` is replaced or added, and each of `remove` goes.

    Other words change only as grammar demands. An edit that has no grammatical result is an `InputError`.
    """
    shown = quoted(join_words(sentence.words))
    if both := [role for role in changes if role in remove]:
        raise InputError(f"{both[0]} cannot be both set and removed")
    has_verb = "V" in sentence.roles
    for role in (*remove, *changes):
        addable = has_verb and role in changes and role.startswith("ARG")
        if role == "O" and role in remove:
            raise InputError("O marks the words that have no role, and they cannot be removed")
        if role not in sentence.roles and not addable:
            roles = ", ".join(own for own in dict.fromkeys(sentence.roles) if own != "O")
            found = f"its roles are {roles}" if roles else "it has no verb, and so no roles"
            raise InputError(f"{shown} has no {role}; {found}")
    if not has_verb and remove:
        raise InputError(f"{shown} has no verb, so no role can be removed")
    if not has_verb:
        return Edited(with_spans(sentence, changes), ["it has no verb"])
    pos = parts_of_speech(sentence.words) if parts_of_speech else pos_of(sentence)
    editor = _Editor(MainClause(_with_true_verb(sentence), pos), parts_of_speech or guess_pos)
    try:
        editor.apply({role: words for role, words in changes.items() if role != "O"}, remove)
    except InputError as error:
        raise InputError(f"in {shown}, {error}") from None
    unmarked = {role: words for role, words in changes.items() if role == "O"}
    return Edited(with_spans(editor.clause.sentence(), unmarked), editor.doubts)


def _with_true_verb(sentence: Sentence) -> Sentence:
    """In "they are large portions" a tagger may take the noun for the verb, but no -s form follows "be"."""
    words, roles, verb = sentence.words, list(sentence.roles), sentence.roles.index("V")
    start = max((at + 1 for at in range(verb) if is_core(roles[at]) and roles[at] != "ARG2"), default=0)
    be = next((at for at in range(start, verb) if roles[at] == "O" and base_of(words[at]) == "be"), None)
    joined = be is not None and {"and", "or", "but", "to"}.intersection(words[be:verb])
    if be is None or joined or not words[verb].endswith("s"):
        return sentence
    roles[be : verb + 1] = ["V", *["ARG2"] * (verb - be)]
    return Sentence(words, roles)


def with_spans(sentence: Sentence, spans: Mapping[str, Sequence[str]]) -> Sentence:
    """Each role's first span replaced by the given words, and nothing mended."""
    words: list[str] = []
    roles: list[str] = []
    for run in runs_of(sentence.roles):
        new = spans[run.role] if run.role in spans and run.role not in roles else None
        words += new or sentence.words[run.start : run.end]
        roles += [run.role] * (len(words) - len(roles))
    return Sentence(words, roles)


def mended(sentence: Sentence, like: Sentence | None = None) -> Sentence:
    """A decoder's sentence with its verb in the form that its subject and helpers ask for, and "a" or "an".

    `like` is a sound sentence that it was made from, whose tense and voice it keeps.
    """
    if "V" not in sentence.roles:
        return sentence
    clause = MainClause(sentence, pos_of(sentence))
    words, pos = texts(clause.subject), [token.pos for token in clause.subject]
    clause.person = (person_of(words, pos) if words else None) or clause.person
    if like and "V" in like.roles:
        model = MainClause(like, pos_of(like))
        if [token.base for token in model.helpers] == [token.base for token in clause.helpers]:
            clause.lead.form, clause.past = model.lead.form, model.past
        if texts(model.subject) == words:
            clause.person = model.person
    clause.conjugate()
    result = clause.sentence()
    return Sentence(with_articles(result.words), result.roles)


class _Editor:
    def __init__(self, clause: MainClause, parts_of_speech: PartsOfSpeech) -> None:
        self.clause, self.parts_of_speech = clause, parts_of_speech
        self.doubts: list[str] = []
        self.regroup = False  # whether the verb group is to be written anew
        self.asked: Collection[str] = ()

    def apply(self, changes: Mapping[str, Sequence[str]], remove: Collection[str]) -> None:
        clause, self.asked = self.clause, changes.keys()
        verb, subject_role = clause.verb.base, clause.subject[0].role if clause.subject else ""
        for role in sorted(remove, key=lambda role: role == subject_role):
            if role != subject_role:
                self.remove(role)
        special = {"V": self.set_verb, MODAL: self.set_modal, NEGATION: self.set_negation}
        for role in sorted(changes, key=lambda role: (role not in special, role != "V", role)):
            words = with_articles(changes[role])
            if role in special:
                special[role](words)
            elif clause.span(role):
                self.replace(role, words)
            elif is_core(role):
                self.add_argument(role, words)
            else:
                self.add_modifier(role, words)
        if "V" in changes:
            self.doubts += fit_complements(clause, verb, self.asked)
        if subject_role in remove:
            self.remove_subject()
        if "ARGM-TMP" in changes:
            self.follow_time(time_of(changes["ARGM-TMP"]))
        if self.regroup:
            clause.conjugate()

    def phrase(self, role: str, words: Sequence[str]) -> list[Token]:
        # It is tagged before a modal, which is no evidence of its number.
        pos = self.parts_of_speech([*words, "can", "help"]) if is_core(role) else guess_pos(words)
        return [Token(word, role, tag) for word, tag in zip(words, pos, strict=False)]

    # The verb group

    def set_verb(self, words: Sequence[str]) -> None:
        clause, self.regroup = self.clause, True
        at = _verb_among(words)
        given = MainClause(
            Sentence(list(words), [_group_role(word) for word in words[:at]] + ["V"] * (len(words) - at)),
            [""] * len(words),
        )
        verb, same = clause.verb, given.verb.base == clause.verb.base
        clause.drop([token for token in clause.tokens if token.role in ("V", "C-V") and token is not verb])
        if given.helpers:
            keeps_modal = given.helpers[0].form != "MD" and clause.chain[0].form == "MD"
            clause.drop_helpers(clause.helpers[keeps_modal:])
            helpers = [token for token in given.helpers if not (keeps_modal and token.base == "do")]
            if helpers:
                clause.add_helpers(helpers, len(clause.helpers), given.verb.form)
            clause.past = given.past
        elif same and not clause.helpers and given.finite and given.verb.text != verb.text:
            clause.past = given.past  # the same verb in another form can only ask for another tense
        verb.base = given.verb.base
        rest = given.tokens[at + 1 :]
        clause.insert(clause.at(verb) + 1, rest)
        for before, token in pairwise(rest):
            if before.text in ("and", "or") and "VERB" in classes_of(token.text):
                token.base = base_of(token.text)
                clause.sharing.append(token)
        if negation := given.span(NEGATION):
            self.set_negation(texts(negation))
        if adverbs := [token for token in given.tokens[:at] if token.role == "ARGM-ADV"]:
            clause.add_adverbs(adverbs)
        if not (classes_of(given.verb.text) & {"VERB", "AUX"}) and classes_of(given.verb.text):
            self.doubts.append(f"{quoted(given.verb.text)} is not known as a verb")

    def set_modal(self, words: Sequence[str]) -> None:
        clause = self.clause
        negation = [word for word in words if word in ("not", "n't", "never")]
        own = [in_full(word) for word in words if word not in negation]
        own += ["to"] * (own == ["ought"])
        if not own or not (own[0] in MODALS or own[-1] == "to"):
            fault = f"{quoted(join_words(words))} is no modal, such as can, must or has to"
            if not clause.span(MODAL):
                raise InputError(fault)
            self.doubts.append(fault)
            own = list(words)
        self.require_statement(MODAL, clause.span(MODAL))
        if clause.inverted:
            clause.chain[0].base = own[0]
        else:
            self.drop_modal()
            clause.drop_helpers([token for token in clause.helpers if token.base == "do"])
            fixed = own[0] in MODALS or own[-1] != "to" or own[0] == "used"
            first = Token(own[0], MODAL, base=own[0] if fixed else base_of(own[0]), form="MD" * fixed)
            clause.add_helpers([first, *(Token(w, MODAL, base=w, form="TO") for w in own[1:])], 0, "VB")
        self.regroup = True
        if negation:
            self.set_negation(negation)

    def drop_modal(self) -> None:
        """With the "to" of "has to", where the tagger takes that for a modal."""
        clause = self.clause
        ends = [
            at + 1 for at, token in enumerate(clause.helpers) if token.role == MODAL or token.form == "MD"
        ]
        if ends:
            end = ends[-1] + (clause.chain[ends[-1]].text == "to")
            clause.drop_helpers(clause.helpers[:end])
            clause.chain[0].form = FINITE

    def set_negation(self, words: Sequence[str]) -> None:
        clause = self.clause
        own = [word for word in words if not is_helper(word)] or list(words)  # "does not" is "not"
        own = ["not"] if own == ["no"] else own
        if own not in _NEGATIONS and own[0] not in ("not", "never", "hardly", "rarely", "seldom", "barely"):
            fault = f"{quoted(join_words(words))} is no negation, such as not, never or no longer"
            if not clause.span(NEGATION):
                raise InputError(fault)
            self.doubts.append(fault)
        self.require_statement(NEGATION, clause.helpers)
        for token in clause.complement()[:1]:  # one negation is enough
            token.text = _UNDER_NEGATION.get(token.text, token.text)
        clause.drop(clause.span(NEGATION))
        clause.negate([Token(word, NEGATION, "RB") for word in own])
        self.regroup = True

    def require_statement(self, role: str, unless: object) -> None:
        if not self.clause.finite:
            raise InputError(f"{role} cannot be set: the verb {quoted(self.clause.verb.text)} has no tense")
        if self.clause.inverted and not unless:
            raise InputError(f"{role} cannot be added to this question")

    def follow_time(self, time: str) -> None:
        """ "Yesterday" asks for the past, and "tomorrow" for anything else."""
        clause, first = self.clause, self.clause.chain[0]
        if not clause.finite or not clause.subject:
            return
        if time == "past" and not clause.past:
            if first.form == "MD" and (first.base not in ("will", "shall") or MODAL in self.asked):
                if first.base in _PAST_MODALS and MODAL not in self.asked:
                    first.base, self.regroup = _PAST_MODALS[first.base], True
                elif first.base not in ("could", "would") and clause.chain[1].base != "have":
                    self.doubts.append(f"{quoted(first.base)} does not go with a past time")
                return
            if first.form == "MD" or (clause.helpers and first.base == "have" and clause.operator):
                clause.drop_helpers([first])
            clause.past = self.regroup = True
        elif time == "future" and first.form != "MD" and not clause.inverted:
            if perfect := bool(clause.helpers) and first.base == "have" and clause.chain[1].form == "VBN":
                clause.drop_helpers([first])
            if clause.past or perfect:
                self.set_modal(["will"])
                for token in clause.others:
                    token.form = "VB"

    # Arguments and modifiers

    def replace(self, role: str, words: Sequence[str]) -> None:
        clause, old = self.clause, self.clause.span(role)
        if old[0] in clause.subject:
            self.set_subject(role, words, old)
        elif is_core(role):
            lead = old[0].text
            infinitive = lead == "to" and len(old) > 1 and old[1].pos == "VB"
            keeps = lead in PREPOSITIONS and len(old) > 1 and not leads_phrase(words[0])
            keeps &= "V" not in self.asked or clause.passive
            keeps &= clause.verb.base not in valency.LINKING and lead not in ("about", "over", "up")
            keeps &= not infinitive or (words[0] == base_of(words[0]) and classes_of(words[0]) == {"VERB"})
            cased = words if clause.verb.base == "be" else in_case(words, subject=False)
            particle = [token for token in old[1:][-1:] if token.pos == "RP" and "V" not in self.asked]
            clause.swap(old, [*old[:keeps], *self.phrase(role, cased), *particle])
        elif role.startswith("ARGM"):
            middle = bool(clause.subject) and clause.at(clause.subject[0]) < clause.at(old[0])
            middle &= clause.at(old[0]) < clause.at(clause.lead) or old[0].text in MIDDLE_ADVERBS
            is_adverb = len(words) == 1 and (words[0] in MIDDLE_ADVERBS or words[0].endswith("ly"))
            if (middle and not is_adverb) or (not middle and len(words) == 1 and words[0] in MIDDLE_ADVERBS):
                self.remove(role, old)
                self.add_modifier(role, words, texts(old))
            else:
                clause.swap(old, self.phrase(role, introduced(role, words, self.parts_of_speech, texts(old))))
        else:
            clause.swap(old, self.phrase(role, words))

    def set_subject(self, role: str, words: Sequence[str], old: Sequence[Token]) -> None:
        new = self.phrase(role, words if self.clause.existential else in_case(words, subject=True))
        self.clause.swap(old, new)
        self.agree_with(new)

    def agree_with(self, subject: list[Token]) -> None:
        """The verbs, pronouns that stand for the subject, and a noun that "be" equates with it."""
        clause, self.regroup = self.clause, True
        old, was = clause.subject, clause.person
        words, pos = texts(subject), [token.pos for token in subject]
        clause.subject = subject
        clause.person = person_of(words, pos) or ("plural" if was == "plural" else "singular")
        if clause.existential:
            return
        now = pronouns_for(words, pos, clause.person)
        before = pronouns_for(texts(old), [token.pos for token in old], was) if old else now
        for token, after in pairwise([*clause.tokens[clause.at(subject[-1]) + 1 :], Token("", "O")]):
            if (
                token.pos.startswith("NN")
                and token.role != "V"
                and is_plural(token.text) == (was == "plural")
            ):
                break  # a later pronoun might stand for this noun
            if token.role in self.asked:
                continue
            same = token.text == before[2] and before[0] not in ("i", "you", "we")
            if is_reflexive(token.text):
                token.text = now[3]
            elif token.pos == "PRP$" and (same or after.text == "own"):
                token.text = now[2]
        complement, plural = clause.complement(), clause.person == "plural" and words != ["you"]
        linked = clause.verb.base in ("be", "become") and complement and complement[0].role not in self.asked
        if linked and (was == "plural") != plural:
            own = in_number(texts(complement), [token.pos for token in complement], plural)
            if own != texts(complement):
                clause.swap(complement, self.phrase(complement[0].role, own))

    def add_argument(self, role: str, words: Sequence[str]) -> None:
        clause, verb, complement = self.clause, self.clause.verb.base, self.clause.complement()
        bare, led = len(clause.span("V")) == 1, leads_phrase(words[0])
        objectless = bare and verb in valency.INTRANSITIVE
        words = in_case(words, subject=False)
        if role == "ARG0" and clause.passive:
            self.place(role, words if words[0] == "by" else ["by", *words])
        elif (
            not clause.subject
            and not clause.existential
            and role in ("ARG0", "ARG1")
            and (role == "ARG0" or complement)
        ):
            new = self.phrase(role, in_case(words, subject=True))
            clause.insert(clause.at(clause.chain[0]), new)
            self.agree_with(new)
        elif role == "ARG0":
            has_object = bool(complement) and not leads_phrase(complement[0].text)
            if verb not in valency.ERGATIVE or has_object or not clause.subject:
                raise InputError(
                    f"{quoted(verb)} has no place for ARG0; its subject is {self.subject_role()}"
                )
            old = clause.subject  # "ice melts" becomes "heat melts ice"
            self.set_subject(role, words, old)
            clause.insert(clause.after_verb(), self.phrase(old[0].role, in_case(texts(old), subject=False)))
        elif led:
            self.place(role, words)
        elif bare and verb in valency.NEEDS_PREPOSITION and not complement:
            self.place(role, [valency.NEEDS_PREPOSITION[verb], *words])
        elif role == "ARG1" and not clause.passive and not objectless:
            indirect = complement if complement and not leads_phrase(complement[0].text) else []
            clause.insert(
                clause.at(indirect[-1]) + 1 if indirect else clause.after_verb(), self.phrase(role, words)
            )
        elif role == "ARG2" and (
            verb in valency.SECOND_OBJECT or (verb in valency.LINKING and not complement)
        ):
            self.place(role, [*valency.SECOND_OBJECT.get(verb, "").split(), *words])
        else:
            raise InputError(
                f"{role} needs a preposition after {quoted(verb)}, as in 'to {join_words(words)}'"
            )

    def subject_role(self) -> str:
        return self.clause.subject[0].role if self.clause.subject else "'there'"

    def add_modifier(self, role: str, words: Sequence[str], old: Sequence[str] = ()) -> None:
        clause = self.clause
        if len(words) == 1 and words[0] in MIDDLE_ADVERBS:
            clause.add_adverbs(self.phrase(role, words))
            self.regroup = True
        elif role == "ARGM-DIS":
            clause.insert(0, [*self.phrase(role, words), Token(",", "O")])
        else:
            self.place(role, introduced(role, words, self.parts_of_speech, old))

    def place(self, role: str, words: Sequence[str]) -> None:
        """After the verb and its arguments: manner, then place, then time, and whole clauses last."""

        def rank(role: str, first: str) -> int:
            if is_core(role.removeprefix("C-")) or role == "C-V":
                return 0
            return len(MODIFIER_ORDER) if first in SUBORDINATORS else MODIFIER_ORDER.get(role, 1)

        tokens, at = self.clause.tokens, self.clause.after_verb()
        own, start = rank(role, words[0]), at
        for run in runs_of([token.role for token in tokens[start:]]):
            first = tokens[start + run.start].text
            if run.role == "O" and first in ("and", "but", "or", ";"):
                break
            # Words with no role right after the arguments are most likely part of them: "has an effect on x".
            stray = (
                start + run.start == at
                and first[0].isalnum()
                and tokens[start + run.end - 1].text[0].isalnum()
            )
            if stray if run.role == "O" else rank(run.role, first) <= own:
                at = start + run.end
        self.clause.insert(at, self.phrase(role, words))

    def remove(self, role: str, only: Sequence[Token] = ()) -> None:
        clause = self.clause
        gone = only or [token for token in clause.tokens if token.role in (role, f"C-{role}", f"R-{role}")]
        if role == "V":
            raise InputError("V cannot be removed: a sentence needs its verb")
        if role in (MODAL, NEGATION):
            self.regroup = True
            if role == MODAL:
                self.require_statement(role, False)
                self.drop_modal()
            for token in clause.complement()[:1] if role == NEGATION else []:
                token.text = _POSITIVE.get(token.text, token.text)
        elif is_core(role) and gone[0] in clause.complement() and not clause.passive:
            verb = clause.verb.base
            if "V" in self.asked:
                pass  # it is for the new verb to need one
            elif verb in valency.LINKING or verb in ("have", "mean", "consist"):
                raise InputError(f"{role} cannot be removed: {quoted(verb)} is incomplete without it")
            elif not valency.stands_alone(verb) and not (role != "ARG1" and clause.span("ARG1")):
                self.doubts.append(f"{quoted(verb)} may need an object")
        elif role == "ARGM-LOC" and clause.verb.text in ("located", "situated", "based", "put"):
            self.doubts.append(f"{quoted(clause.verb.text)} needs a place")
        opened = any(token.text in ("if", "when") for token in gone)
        clause.drop(gone)
        self.tidy(opened)

    def tidy(self, lost_condition: bool) -> None:
        """Commas, and the "then" of an "if", go with what they set off."""
        clause = self.clause
        front = clause.tokens[: clause.at(clause.subject[0])] if clause.subject else []
        clause.drop([token for token in front if token.text == "then" and lost_condition])
        tokens = clause.tokens
        padded = zip([None, *tokens], tokens, [*tokens[1:], None], strict=False)
        for before, token, after in list(padded):
            if token.text in (",", ";") and token.role == "O":
                doubled = any(one is None or one.text in ",;?!" for one in (before, after))
                if doubled:
                    clause.drop([token])

    def remove_subject(self) -> None:
        """The object takes its place, in the passive."""
        clause, verb, patient = self.clause, self.clause.verb.base, self.clause.complement()
        role = self.subject_role()
        direct = bool(patient) and not leads_phrase(patient[0].text) and patient[0].text != "that"
        unfit = verb in valency.INTRANSITIVE | valency.NO_PASSIVE or clause.passive or clause.inverted
        if not direct or unfit or clause.others or clause.existential or is_reflexive(patient[0].text):
            raise InputError(f"{role} cannot be removed: it is the subject, and nothing can take its place")
        clause.drop(patient)
        new = self.phrase(patient[0].role, in_case(texts(patient), subject=True))
        clause.swap(clause.subject, new)
        clause.subject = []  # no pronoun stood for the new one
        self.agree_with(new)
        clause.add_helpers([Token("be", "O", base="be")], len(clause.helpers), "VBN")


def _group_role(word: str) -> str:
    if word in ("not", "n't", "never"):
        return NEGATION
    return MODAL if in_full(word) in MODALS else "O" if is_helper(word) else "ARGM-ADV"


def _verb_among(words: Sequence[str]) -> int:
    """Past any helpers and adverbs: "has not eaten up" gives 2, and "is full of" 0."""

    def skipped(word: str) -> bool:
        adverb = word in MIDDLE_ADVERBS or (word.endswith("ly") and "VERB" not in classes_of(word))
        return adverb or word in ("not", "n't")

    verbs = [at for at, word in enumerate(words) if not skipped(word)] or [0]
    for at, following in pairwise(verbs):
        word, after = in_full(words[at]), words[following]
        bare = word in MODALS or (is_helper(word) and base_of(word) == "do")
        if not (is_helper(word) and ("VERB" in classes_of(after) if bare else is_participle(after))):
            return at
    return verbs[-1]
