"""A sentence's main clause as words that can be changed, with its verb group kept in order.

A verb group is a chain of helpers and then the verb. The first of them is finite, and each sets the form of
the next. The first helper, or else "be", is the operator, which "not" follows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from explicans.text.inflection import base_of, classes_of, verb_form
from explicans.text.nominals import Person, guess_pos, person_of
from explicans.text.records import Sentence
from explicans.text.valency import OBJECT_BARE
from explicans.text.words import word_set

MODALS = word_set("can could will would shall should may might must ought")
NEGATION, MODAL = "ARGM-NEG", "ARGM-MOD"
# They stand beside the operator. The first group goes before a "not", and the rest after it.
_OUTER_ADVERBS = word_set("also probably still sometimes certainly therefore thus perhaps clearly")
MIDDLE_ADVERBS = _OUTER_ADVERBS | word_set(
    """always usually often rarely seldom generally normally typically mostly mainly already just only
    hardly never ever frequently commonly occasionally really actually"""
)
_FULL = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'d": "would", "'ll": "will", "n't": "not"}
_FULL |= {"ca": "can", "wo": "will", "sha": "shall"}
_BEFORE_NT = {"can": "ca", "will": "wo", "shall": "sha"}
_HELPERS = ("be", "have", "do", "get")
_JOINS = ("and", "or", "but", "/", ";")
FINITE = "finite"


@dataclass(eq=False)
class Token:
    """A word of the verb group has its `base`, and the `form` that the chain gives it."""

    text: str
    role: str
    pos: str = ""
    base: str = ""
    form: str = ""


def in_full(word: str) -> str:
    return _FULL.get(word, word)


def texts(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens]


def is_core(role: str) -> bool:
    return role.startswith("ARG") and not role.startswith("ARGM")


def is_helper(word: str) -> bool:
    full = in_full(word)
    return full in MODALS or ("VERB" in classes_of(full) and base_of(full) in _HELPERS)


def is_participle(word: str) -> bool:
    return "VERB" in classes_of(word) and word in (verb_form(base_of(word), tag) for tag in ("VBN", "VBG"))


def pos_of(sentence: Sentence) -> list[str]:
    """`guess_pos`, knowing from the sentence's frames which words are verbs."""
    words, pos = sentence.words, guess_pos(sentence.words)
    verbs = {frame.predicate for frame in sentence.frames}
    verbs |= {sentence.roles.index("V")} if "V" in sentence.roles else set()
    lets = False
    for at, word in enumerate(map(in_full, words)):
        before = next((one for one in range(at - 1, -1, -1) if pos[one] != "RB"), at)
        if word in MODALS and (at + 1 in verbs or sentence.roles[at] == MODAL or pos[at] != "NN"):
            pos[at] = "MD"
        elif at not in verbs:
            if sentence.frames and pos[at] in ("VBZ", "VBP") and not is_helper(word):
                pos[at] = "NN"
        elif word == base_of(word, "VB"):
            joined = words[before] in ("and", "or") and [tag for tag in pos[:at] if tag[:2] == "VB"][-1:] == [
                "VB"
            ]
            helped = words[before] in ("to", "do", "does", "did") or pos[before] == "MD"
            pos[at] = "VB" if before < at and (helped or joined or lets) else "VBP"
            if pos[at] == "VBP" and is_participle(word) and sentence.roles[at] != "V":  # "trees cut down"
                pos[at] = "VBN"
            pos[before] = "TO" if words[before] == "to" else pos[before]
        elif word.endswith("ing"):
            pos[at] = "VBG"
        elif word in ("are", "am") or (word.endswith("s") and word != "was"):
            pos[at] = "VBZ" if word.endswith("s") else "VBP"
        else:
            pos[at] = "VBN" if is_participle(word) else "VBD"
        lets = base_of(word) in OBJECT_BARE - {"have"} if at in verbs else lets and pos[at] != "WDT"
    return pos


def _is_middle(token: Token) -> bool:
    adverb = token.text in MIDDLE_ADVERBS or (token.text.endswith("ly") and "ADV" in classes_of(token.text))
    return token.role == NEGATION or (adverb and not is_core(token.role) and token.role != "V")


class MainClause:
    """Change `tokens`, `helpers`, a `base`, `past` or `person`, and then call `conjugate`."""

    def __init__(self, sentence: Sentence, pos: Sequence[str]) -> None:
        self.tokens = [Token(*word) for word in zip(sentence.words, sentence.roles, pos, strict=True)]
        self.verb = self.lead = self.span("V")[0]  # `lead` is the first of "absorbs and stores"
        while (at := self.at(self.lead)) > 2 and self._is_joined(at) and self._is_verb(self.tokens[at - 2]):
            self.lead = self.tokens[at - 2]
        self.helpers, self.subject, self.inverted = self._read_left()
        self._read_forms()
        self.existential = "there" in texts(self.tokens[: self.at(self.chain[0])][-1:])
        if not self.subject and self.verb.base in ("be", "exist", "remain"):
            later = [token for token in self.tokens[self.at(self.verb) :] if is_core(token.role)]
            if later and (self.existential or self.tokens[-1].text == "?"):
                self.subject, self.inverted = self.span(later[0].role), not self.existential
        self.person, self.past = self._read_finite()
        self.sharing, self.others = self._read_coordinated()
        self._emphatic = self.chain[0].base == "do" and bool(self.helpers) and not self.span(NEGATION)
        self._operator, self._host = self.operator, self._before(self.chain[0])

    @property
    def chain(self) -> list[Token]:
        return [*self.helpers, self.lead]

    @property
    def operator(self) -> Token | None:
        first = self.chain[0]
        helps = bool(self.helpers) and first.base != "get" and self.chain[1].form != "TO"
        return first if helps or first.base == "be" or first.form == "MD" else None

    @property
    def passive(self) -> bool:
        return bool(self.helpers) and self.helpers[-1].base in ("be", "get") and self.lead.form == "VBN"

    @property
    def finite(self) -> bool:
        return self.chain[0].form in (FINITE, "MD")

    def sentence(self) -> Sentence:
        return Sentence(texts(self.tokens), [token.role for token in self.tokens])

    def at(self, token: Token) -> int:
        return self.tokens.index(token)

    def span(self, role: str) -> list[Token]:
        """The role's first run of words."""
        first = next((at for at, token in enumerate(self.tokens) if token.role == role), len(self.tokens))
        return list(takewhile(lambda token: token.role == role, self.tokens[first:]))

    def after_verb(self) -> int:
        """Where an object goes."""
        shared = [token for token in self.sharing[:1] if self.at(token) == self.at(self.lead) + 2]
        at = max(map(self.at, [*self.span("V"), *shared]))
        while at + 1 < len(self.tokens) and self.tokens[at + 1].role == NEGATION:
            at += 1
        return at + 1

    def arguments(self) -> list[list[Token]]:
        """Those after the verb."""
        later = (token for token in self.tokens[self.after_verb() :] if is_core(token.role))
        return [list(run) for _, run in groupby(later, lambda token: token.role)]

    def complement(self) -> list[Token]:
        return next(iter(self.arguments()), [])

    def insert(self, at: int, tokens: Sequence[Token]) -> None:
        self.tokens[at:at] = tokens

    def drop(self, tokens: Sequence[Token]) -> None:
        self.tokens = [token for token in self.tokens if token not in tokens]

    def swap(self, old: Sequence[Token], new: Sequence[Token]) -> None:
        at = self.at(old[0])
        self.drop(old)
        self.insert(at, new)

    def add_helpers(self, helpers: Sequence[Token], place: int, form: str) -> None:
        """Before the chain's link `place`, which hands them its form and takes `form`."""
        link = self.chain[place]
        if helpers[0].form != "MD":
            helpers[0].form = link.form
        link.form = form
        self.insert(self.at(link), helpers)
        self.helpers[place:place] = helpers

    def drop_helpers(self, helpers: Sequence[Token]) -> None:
        for helper in list(helpers):
            heir = self.chain[self.chain.index(helper) + 1]
            heir.form = FINITE if helper.form == "MD" else heir.form if helper.form == "TO" else helper.form
            self.helpers.remove(helper)
            self.drop([helper])

    def negate(self, words: Sequence[Token]) -> None:
        """Puts them among the adverbs; `conjugate` finds them their operator."""
        middle = self._middle()
        outer = list(takewhile(lambda token: token.text in _OUTER_ADVERBS, middle))
        self.insert(self.at(self.chain[0]), words)
        self._arrange([*outer, *words, *middle[len(outer) :]])

    def add_adverbs(self, words: Sequence[Token]) -> None:
        middle = self._middle()
        self.insert(self.at(self.chain[0]), words)
        self._arrange([*words, *middle] if words[0].text in _OUTER_ADVERBS else [*middle, *words])

    def conjugate(self) -> None:
        """Gives or takes "do", puts "not" and adverbs by the operator, and inflects every verb."""
        middle = self._middle()
        self._support(any(in_full(token.text) == "not" for token in middle))
        if self.operator is not self._operator:
            self._arrange(middle)
        for token in self.sharing:
            token.form = self.lead.form
        for token in (*self.chain, *self.sharing, *self.others):
            self._inflect(token)
        for before, token in zip(self.tokens, self.tokens[1:], strict=False):
            if token.text == "n't" and token.role == NEGATION:
                if before is not self.operator or before.text in ("am", "may", "might") or "'" in before.text:
                    token.text = "not"
                else:
                    before.text = _BEFORE_NT.get(before.text, before.text)

    def _support(self, negated: bool) -> None:
        does = [token for token in self.helpers if token.base == "do"]
        rest = [token for token in self.chain if token not in does]
        helped = len(rest) > 1 and rest[0].base != "get" and rest[1].form != "TO"
        able = helped or rest[0].form == "MD" or (rest[0].base == "be" and bool(self.subject))
        needed = not able and self.finite and (negated or self.inverted or self._emphatic)
        if does and not needed:
            self.drop_helpers(does)
        elif needed and not does:
            self.add_helpers([Token("do", "O", base="do")], 0, "VB")

    def _middle(self) -> list[Token]:
        """The negation and the adverbs in and around the verb group."""
        start, end = self.at(self.chain[0]), self.at(self.lead)
        before = list(takewhile(_is_middle, reversed(self.tokens[:start])))[::-1] if self.subject else []
        after = takewhile(
            lambda token: token.role == NEGATION or (_is_middle(token) and token.text in MIDDLE_ADVERBS),
            self.tokens[end + 1 :] if self._operator is self.lead else [],
        )
        found = {*before, *filter(_is_middle, self.tokens[start:end]), *after, *self.span(NEGATION)}
        runs = [list(run) for role, run in groupby(self.tokens, lambda token: token.role) if "ARGM" in role]
        found.update(token for run in runs if found.intersection(run) for token in run)  # "most likely"
        return sorted(found.difference(self.chain), key=self.at)

    def _arrange(self, middle: Sequence[Token]) -> None:
        self.drop(middle)
        self._operator = operator = self.operator
        if operator is None:
            self.insert(self.at(self.chain[0]), middle)
            return
        outer = list(takewhile(lambda token: token.role != NEGATION, middle))
        outer = outer if operator.base == "do" and len(outer) < len(middle) and not self.inverted else []
        self.insert(self.at(self.subject[-1] if self.inverted else operator) + 1, middle[len(outer) :])
        self.insert(self.at(operator), outer)

    def _inflect(self, token: Token) -> None:
        if token.form in ("MD", "TO"):
            word = token.base
        elif token.form != FINITE:
            word = verb_form(token.base, token.form, like=token.text)
        elif not (self.subject or self.past or self.person == "singular"):
            word = token.base  # a command
        elif token.base == "be" and self.person == "first" and not self.past:
            word = "am"
        else:
            tag = "VBD" if self.past else "VBZ" if self.person == "singular" else "VBP"
            word = verb_form(token.base, tag, self.person == "plural", like=token.text)
        means = {"'s": ("is", "has"), "'d": ("would", "had")}.get(token.text, (in_full(token.text),))
        if not (token.text.startswith("'") and word in means and self._before(token) is self._host):
            token.text = word

    def _before(self, token: Token) -> Token | None:
        return self.tokens[at - 1] if (at := self.at(token)) else None

    def _is_joined(self, at: int) -> bool:
        return self.tokens[at - 1].text in _JOINS and self.tokens[at - 1].role == "O"

    @staticmethod
    def _is_verb(token: Token) -> bool:
        return token.role == "O" and "VERB" in classes_of(token.text) and token.pos[:2] not in ("IN", "RB")

    def _read_left(self) -> tuple[list[Token], list[Token], bool]:
        helpers: list[Token] = []
        before = self.tokens[: self.at(self.lead)]
        while before and not is_core((token := before[-1]).role):
            if token.role == "O" and token.text in _JOINS:  # earlier words are another verb's
                before = before[
                    : max((at + 1 for at, one in enumerate(before) if is_core(one.role)), default=0)
                ]
                break
            first = helpers[0].text if helpers else ""
            semi_modal = first == "to" and token.role in ("O", MODAL) and token.text.isalpha()
            loose = token.role in ("O", MODAL) and (is_helper(token.text) or token.text == "to")
            if loose or semi_modal or token.role == MODAL:
                helpers.insert(0, token)
            elif token.role == "O" and token.text in ("there", "it"):
                return helpers, [token] * (token.text == "it"), False
            elif token.role == "O" and token.text in ("not", "n't"):
                token.role = NEGATION
            before.pop()
        subject = list(takewhile(lambda token: token.role == before[-1].role, reversed(before)))[::-1]
        front = [token for token in before[: len(before) - len(subject)] if token.role != NEGATION][-1:]
        asks = self.tokens[-1].text == "?" or front == self.tokens[:1]
        if asks and front and front[0].role in ("O", MODAL) and is_helper(front[0].text):
            return [*front, *helpers], subject, True
        return helpers, subject, False

    def _read_forms(self) -> None:
        chain = self.chain
        for before, token, after in zip([None, *chain], chain, [*chain[1:], None], strict=False):
            word = in_full(token.text)
            if token.text in ("'s", "'d") and after and self._is_perfect(after):
                word = "has" if token.text == "'s" else "had"
            bare = before is not None and (before.form in ("MD", "TO") or before.base == "do")
            token.base = base_of(word, "VB" if bare else "VBD" if before else token.pos.replace("VBN", "VBD"))
            if after and word in (*MODALS, "to", "able"):
                token.base, token.form = word, "MD" if word in MODALS else "TO"  # "TO" words never change
            elif bare:
                token.form = "VB"
            elif word.endswith("ing") and word != token.base:
                token.form = "VBG"
            elif before or (word != verb_form(token.base, "VBD") and word != token.base and word[-1] == "n"):
                token.form = "VBN"
            else:
                token.form = FINITE
            token.pos = "VBD" if word == "had" else token.pos

    def _is_perfect(self, after: Token) -> bool:
        """Whether 's or 'd before this word is "have"."""
        rest = self.tokens[self.at(after) + 1 :]
        has_object = bool(rest) and is_core(rest[0].role) and rest[0].pos not in ("IN", "TO")
        participle = is_participle(after.text) and not after.text.endswith("ing")
        return participle and (has_object or after.text in ("been", "got", "gone"))

    def _read_finite(self) -> tuple[Person, bool]:
        """The verb shows the person more surely than the subject does, where it shows it at all."""
        first, word = self.chain[0], in_full(self.chain[0].text)
        words = texts(self.subject)
        person = (person_of(words, [t.pos for t in self.subject]) or "singular") if words else "plural"
        if first.form != FINITE:
            return person, False
        if word in ("was", "were"):
            return "plural" if word == "were" else "first" if person == "first" else "singular", True
        if word == first.base == verb_form(word, "VBD"):  # "put"
            return person, bool(words) and (person == "singular" or first.pos == "VBD")
        if word == first.base != base_of(word, "VBD") and person == "singular":  # "the cat lay"
            first.base = base_of(word, "VBD")
        if word == first.base and person == "singular" and words[0] in ("a", "an", "this", "that", "each"):
            return person, False  # the sentence's own slip
        if word in (first.base, "am", "are"):
            return "first" if person == "first" else "plural", False
        return ("singular", False) if word.endswith("s") else (person, True)

    def _read_coordinated(self) -> tuple[list[Token], list[Token]]:
        """Further verbs of the same subject: those that share the helpers, and those that are finite."""
        sharing: list[Token] = []
        others: list[Token] = []
        for at, token in enumerate(self.tokens):
            if token in self.chain or not (token is self.verb or self._is_verb(token)):
                continue
            passed = (one for one in self.tokens[:at] if one.text != "then" or one is self.lead)
            earlier = [one for one in passed if one is self.lead or not _is_middle(one)]
            later = at > self.at(self.lead)
            follows = earlier[-1].text in (*_JOINS, ",") if later else earlier[-1:] == self.subject[-1:]
            if not follows or not self.subject or token.text in MODALS:
                continue
            adjacent = later and len(earlier) > 1 and earlier[-2] in (self.lead, *sharing)
            if not adjacent and token.pos[:2] != "VB":
                continue
            token.base = base_of(token.text, token.pos)
            alike = later and bool(self.helpers) and token.text == verb_form(token.base, self.lead.form)
            if adjacent or alike:
                sharing.append(token)
            elif token.pos in ("VBZ", "VBP", "VB", "VBD") and self.past == (token.pos == "VBD"):
                token.form = FINITE
                others.append(token)
        return sharing, others
