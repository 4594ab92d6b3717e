"""A question, taken apart so that it can be said as a statement with an answer in its place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from explicans.text.words import join_words

BE = frozenset({"am", "is", "are", "was", "were"})
_DO = {"do": "VBP", "does": "VBZ", "did": "VBD"}  # with the form that each leaves to its verb
_HAVE = frozenset({"has", "have", "had"})
_MODALS = frozenset({"can", "could", "will", "would", "shall", "should", "may", "might", "must"})
AUXILIARIES = BE | _HAVE | _MODALS | set(_DO)
FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
PREPOSITIONS = frozenset({"IN", "TO"})
_ASKING = frozenset({"who", "whom", "whose", "what", "which", "when", "where", "why", "how"})
_ADVERBIAL = frozenset({"when", "where", "why", "how"})
_SUBORDINATE = frozenset({"when", "because", "if", "while", "after", "before", "although", "until", ","})
_REQUEST = re.compile(r"(?:please |(?:can|could) you )*(?:tell me|do you know|name|state|give|identify) ")
_NONE = {"any": "no", "anyone": "no one", "anybody": "nobody", "anything": "nothing"}
_HEDGES = frozenset({"approximately", "roughly", "exactly", "about", "around"})
_UNCONTRACTED = {"ca": "can", "wo": "will", "sha": "shall", "n't": "not", "'re": "are", "'ve": "have"}


class Word(NamedTuple):
    text: str
    tag: str = ""  # the Treebank's

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_nominal(self) -> bool:
        return (
            self.tag.startswith("NN") or self.tag in ("PRP", "CD", "EX") or self.lower in ("there", ")", '"')
        )


Words = list[Word]


@dataclass(frozen=True)
class Question:
    """ "In 1921, for whom did Marie build it?" is an `opening`, a `preposition`, the phrase that `asks`, an
    `auxiliary`, a `subject` and a `predicate`.

    Nothing asks in a question of yes or no. Where the subject is what is asked, there is only a predicate.
    """

    opening: Words
    preposition: Words
    asks: Words
    auxiliary: str
    subject: Words
    predicate: Words

    @property
    def is_adverbial(self) -> bool:
        """It asks for neither a subject nor an object."""
        return bool(self.preposition) or _is_adverbial(self.asks)

    def affirmed(self) -> str:
        words = self._clause([word for word in self.predicate if word.lower != "ever"])
        return join_words(["some" if word == "any" else word for word in words])

    def denied(self) -> str:
        subject, predicate = _texts(self.opening + self.subject), _texts(self.predicate)
        if self.subject[0].lower in _NONE:
            none = [Word(_NONE[self.subject[0].lower] if self.subject[1:2] != [Word("of", "IN")] else "none")]
            return replace(self, subject=none + self.subject[1:]).affirmed()
        if self.subject[0].lower in ("all", "both", "every", "everyone", "everybody", "everything"):
            return replace(self, subject=[Word("not"), *self.subject]).affirmed()
        if predicate[:1] == ["ever"]:
            return replace(self, predicate=[Word("never", "RB"), *self.predicate[1:]]).affirmed()
        if self.subject[0].lower == "there" and predicate[:1] in (["a"], ["an"], ["any"]):
            return join_words([*subject, self.auxiliary, "no", *predicate[1:]])
        denial = ["cannot"] if self.auxiliary == "can" else [self.auxiliary, "not"]
        return join_words([*subject, *denial, *predicate])

    def filled(self, filler: str, adverbial: bool) -> str:
        """With the `filler` where the asking phrase came from."""
        if not self.subject:
            return join_words([*_texts(self.opening), filler, *_texts(self.predicate)])
        at = _gap(self.predicate, self.auxiliary, adverbial)
        return join_words(self._clause([*self.predicate[:at], Word(filler), *self.predicate[at:]]))

    def _clause(self, predicate: Words) -> list[str]:
        from lemminflect import getInflection

        words = _texts(predicate)
        at = next((at for at, word in enumerate(predicate) if word.tag != "RB"), 0)
        if self.auxiliary not in _DO or "not" in words[:at] or not words:
            return [*_texts(self.opening + self.subject), self.auxiliary, *words]
        # "Did it open and close?" has two verbs.
        for verb in [at, *(n for n in range(at + 2, len(words)) if _is_second_verb(predicate, n))]:
            if self.auxiliary != "do":
                words[verb] = (*getInflection(words[verb], _DO[self.auxiliary]), words[verb])[0]
        return [*_texts(self.opening + self.subject), *words]


def parse_question(tagged: Sequence[Word]) -> Question | None:
    """None for what is no question of a known form."""
    words = _uncontracted(list(tagged))
    while words and words[-1].text in "?.!":
        words.pop()
    stops = [at + 1 for at, word in enumerate(words) if word.text in ".?!:"]
    words = words[max(stops, default=0) :]  # what comes before only sets the scene
    said = " ".join(word.lower for word in words)
    if re.search(rf" and (?:{'|'.join(_ASKING)})\b", said):  # two questions in one
        return None
    if (request := _REQUEST.match(said)) and len(rest := words[len(request[0].split()) :]) > 1:
        return _requested(rest)
    starts = [0, *(at + 1 for at, word in enumerate(words[:-1]) if word.text == ",")]
    for start in starts:
        cites = start and words[0].lower in ("according", "based")  # "to the text", which the text lacks
        if len(words) > start + 1 and (found := _parse([] if cites else words[:start], words[start:])):
            return found
    at = next((at for at, word in enumerate(words) if word.lower in _ASKING), None)
    if at and any(word.tag in FINITE for word in words[:at]):  # "The mill opened in which year?"
        end = at + 1 + len(_leading(words[at + 1 :], ("NN", "JJ")))
        return Question(words[:at], [], words[at:end], "", [], words[end:])
    return None


def _requested(words: Words) -> Question | None:
    """What follows "tell me" or "name", in which no subject and verb change places."""
    if words[0].lower not in _ASKING:
        head = takewhile(lambda word: word.lower not in ("who", "that", "which"), words)
        plain = words[0].tag in ("DT", "NNP") and not any(word.tag in FINITE for word in head)
        return Question([], [], [Word("what")], "is", words, []) if plain else None
    if words[0].lower in _ADVERBIAL - {"how"} and words[1].lower not in AUXILIARIES:
        return Question([], [], words[:1], "", words[1:], [])
    return _parse([], words) if words[1].tag in FINITE else None


def _parse(opening: Words, words: Words) -> Question | None:
    if words[0].lower in AUXILIARIES:
        auxiliary, rest = words[0].lower, words[1 + (words[1].lower == "not") :]
        if _texts(rest[:3]) == ["it", "true", "that"]:
            return Question(opening, [], [], auxiliary, rest[:1], rest[1:])
        at = _subject_end(auxiliary, rest, complete=True)
        return Question(opening, [], [], auxiliary, rest[:at], rest[at:]) if at else None
    first = int(words[0].tag in PREPOSITIONS or words[0].lower in _HEDGES)
    if words[first].lower not in _ASKING:
        return None
    verb = _first_verb(words, first)
    if verb is None:
        return None
    preposition = [Word(word.lower, word.tag) for word in words[:first] if word.lower not in _HEDGES]
    asks, auxiliary, rest = words[first:verb], words[verb].lower, words[verb + 1 :]
    adverbial = bool(preposition) or _is_adverbial(asks)
    denied = [rest.pop(0)] if adverbial and rest and rest[0].lower == "not" else []
    # In "how many of the visitors are children", they are the subject.
    among = (
        auxiliary in BE and "of" in _texts(asks) and not any(word.tag[:2] in ("VB", "EX") for word in rest)
    )
    among &= asks[-1].tag == "NNS"
    inverted = (
        auxiliary in AUXILIARIES and rest and (adverbial or (_is_inverted(auxiliary, rest) and not among))
    )
    if inverted and (at := _subject_end(auxiliary, rest, complete=False)):
        return Question(opening, preposition, asks, auxiliary, rest[:at], denied + rest[at:])
    return None if adverbial else Question(opening, [], asks, "", [], words[verb:])


def _first_verb(words: Words, first: int) -> int | None:
    """Where the asking phrase ends. A tagger takes "won" in "which team won" for a participle at times."""
    alone = words[first].lower in ("who", "whom")
    for at in range(first + 1, len(words)):
        word = words[at]
        helped = any(one.lower in AUXILIARIES for one in words[at + 1 : at + 3])
        if word.lower in AUXILIARIES or (word.tag in FINITE and not helped):
            return at - (words[at - 1].tag == "RB" and words[first].lower != "how" and at > first + 1)
        if alone and word.lower not in ("else", "of", "among") and at == first + 1:
            return at
    verbs = (at for at in range(first + 1, len(words)) if _can_be(words[at], "VBD", "VBZ"))
    return next(verbs, None)


def _is_adverbial(asks: Words) -> bool:
    words = [word.lower for word in asks]
    return bool(words) and words[0] in _ADVERBIAL and words[1:2] not in (["many"], ["much"])


def _is_inverted(auxiliary: str, rest: Words) -> bool:
    """As "what did Marie build" is, and "who did the work" and "who was elected" are not."""
    if rest[0].tag in PREPOSITIONS or (rest[0].tag[:2] in ("VB", "RB") and rest[0].lower != "there"):
        return False
    at = _subject_end(auxiliary, rest, complete=False)
    if auxiliary not in BE:
        return bool(at)
    describes = rest[0].tag in ("JJ", "JJR", "JJS", "RBR", "RBS") or _can_be(rest[0], "VBN")
    if rest[1:2] == [Word(",", ",")]:  # "which is older, this or that"
        return False
    if not any(word.is_nominal for word in rest) or (describes and [*rest, Word("")][1].tag in PREPOSITIONS):
        return False
    # In "who was the first woman elected to it", the participle is the subject's own.
    stranded = rest[-1].tag in PREPOSITIONS or at >= len(rest) - 1 or _gap(rest[at:], "", False) > 1
    return stranded or rest[0].tag != "DT" or rest[at].tag == "VBG" or rest[at].lower in ("called", "named")


def _subject_end(auxiliary: str, words: Words, complete: bool) -> int:
    """0 if there is none. After a form of "be", a `complete` clause must have a predicate left."""
    if words and (words[0].tag in ("PRP", "EX") or words[0].lower == "there"):
        return 1
    after_noun = [at for at in range(1, len(words)) if _follows_noun(words, at)]
    if auxiliary in BE:
        ends = _ends_before_be(words, after_noun, complete)
        return next(iter(ends), len(words) - complete)
    form = "VBN" if auxiliary in _HAVE else "VB"
    able = [at for at in after_noun if _can_be(words[at], form) and not _in_relative_clause(words, at)]
    able = [at for at in able if words[at].lower != "last" or not _leading(words[at + 1 :], ("NN",))]
    tagged = [at for at in able if words[at].tag.startswith("VB")]
    # Of "the mill fire start", the last that can be the verb is.
    likely = tagged or [at for at in able if at + 1 not in able] or [0]
    at = likely[0]
    while at > 1 and words[at - 1].tag == "RB":
        at -= 1
    return at


def _ends_before_be(words: Words, after_noun: list[int], complete: bool) -> list[int]:
    clause = next((at for at in after_noun if words[at].lower in _SUBORDINATE - {","}), len(words))
    near = [at for at in after_noun if at < clause and not _in_relative_clause(words, at)]
    opens = ("VBN", "VBG", "VBD", "RB", *(("JJ", "JJR", "DT") if complete else ()))
    ends = [at for at in near if words[at].tag in opens or (words[at].tag == "JJ" and at == len(words) - 1)]
    if complete:
        ends += [at for at in near if words[at].tag == "CD" and words[at - 1].tag != "NNP"]
        ends.sort()
        ends += [at for at in near if words[at].tag in PREPOSITIONS and words[at].lower != "of"]
        ends += [at for at in near if words[at].is_nominal and words[at].tag[:3] != words[at - 1].tag[:3]]
    elif words[-1].tag in PREPOSITIONS:
        ends.append(len(words) - 1)
    return [*ends, clause] if clause < len(words) else ends


def _follows_noun(words: Words, at: int) -> bool:
    before = next((word for word in reversed(words[:at]) if word.tag != "RB"), words[0])
    return before.is_nominal or (at == 1 and before.lower in ("this", "that", "these", "those"))


def _in_relative_clause(words: Words, at: int) -> bool:
    """No finite verb has come since a "that" or a "who", or it is that verb."""
    for word in reversed(words[1:at]):
        if word.tag in FINITE:
            return False
        if word.tag in ("WDT", "WP") or word.lower == "that":
            return True
    return False


def _gap(predicate: Words, auxiliary: str, adverbial: bool) -> int:
    """After a preposition that has no object; else at its clause's end, or an object after its verb."""
    end = next((at for at, word in enumerate(predicate) if word.lower in _SUBORDINATE), len(predicate))
    for at, word in enumerate(predicate[:end]):
        dangles = at + 1 == end or (predicate[at + 1].tag == "IN" and predicate[at + 1].lower != "of")
        if word.tag in PREPOSITIONS and dangles and (at + 1 == end or not adverbial):
            return at + 1
    if adverbial:
        return end
    at = len(_leading(predicate, ("RB",)))
    at += at < end and (auxiliary not in BE or predicate[at].tag.startswith("VB"))
    while at < end:
        chained = predicate[at].tag == "TO" and at + 1 < end and predicate[at + 1].tag == "VB"
        if chained and predicate[at - 1].lower not in ("use", "used", "take", "pay", "spend", "do"):
            at += 2
        elif predicate[at].tag in ("VBN", "VBG", "RP"):
            at += 1
        else:
            break
    given = _leading(predicate[at:end], ("DT", "PRP", "JJ", "NN", "POS"))  # "what did she give Pierre"
    timed = given and given[0].lower in ("last", "next", "each", "every", "this", "yesterday", "today")
    return at + (0 if timed or not at else len(given))


def _is_second_verb(predicate: Words, at: int) -> bool:
    infinitive = any(word.tag == "TO" for word in predicate[:at])
    return predicate[at - 1].lower in ("and", "or") and predicate[at].tag == "VB" and not infinitive


def _can_be(word: Word, *forms: str) -> bool:
    from lemminflect import getAllLemmas, getInflection

    lemmas = getAllLemmas(word.text, "VERB").get("VERB", ()) if word.text.islower() else ()
    known = any(word.text in getInflection(lemma, form) for lemma in lemmas for form in forms)
    return known or word.tag in forms


def _leading(words: Words, tags: tuple[str, ...]) -> Words:
    return words[: next((at for at, word in enumerate(words) if not word.tag.startswith(tags)), len(words))]


def _uncontracted(words: Words) -> Words:
    for at, word in enumerate(words):
        if word.lower == "'s" and at and words[at - 1].lower in _ASKING:
            words[at] = Word("is", "VBZ")
        elif word.lower in _UNCONTRACTED and (
            word.lower[0] in "n'" or _texts(words[at + 1 :])[:1] == ["n't"]
        ):
            words[at] = Word(_UNCONTRACTED[word.lower], word.tag)
    return words


def _texts(words: Words) -> list[str]:
    return [word.text for word in words]
