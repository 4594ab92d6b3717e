"""A sentence as a formula: its clauses, its conditions, and the scope of its quantifiers."""

from collections.abc import Callable, Sequence
from functools import partial

from explicans.logic.formulas import (
    SUBJECT,
    And,
    ForAll,
    Formula,
    Term,
    atoms_of,
    every,
    free_variables,
    holds,
    implies,
    negated,
    same_as,
)
from explicans.logic.logical_form import BEFORE, Meaning
from explicans.logic.predicates import Mood
from explicans.logic.translation_state import Unreadable, combined
from explicans.logic.verb_phrases import VerbPhrases
from explicans.quantities.values import DATE
from explicans.syntax.anaphora import is_definite, pronoun_of
from explicans.syntax.clauses import subject_of, verb_group
from explicans.syntax.coordination import grouping
from explicans.syntax.factuality import (
    IF,
    IFF,
    ONLY_IF,
    UNLESS,
    conditions_of,
    connective,
    is_supposed,
    lead_of,
    purpose_of,
)
from explicans.syntax.lexicon import dictionary, listed, table
from explicans.syntax.noun_quantifiers import is_time, noun_lemma, quantifier_of
from explicans.syntax.parse import Parse, Token
from explicans.text.function_words import word_set

_YOU = 9_999  # the variable for the "you" of a rule
# Words that a formula stands for without naming them.
_ABSORBED = (
    "anyone",
    "dimensions",
    "happening",
    "idle",
    "kinds",
    "leading",
    "measuring",
    "placed",
    "placeholders",
)
_FORMAL = word_set("aged case early earlier exist false fewer late later less more same true")
_MOST_CONJUNCTS = 24  # each multiplies the formula's size by those of the other lists


def read(parse: Parse, previous: str | None = None, generic: bool = True) -> Meaning:
    """What cannot be read stays one atom, so that it proves only itself.

    Args:
        previous: the constant that a pronoun with no antecedent stands for.
        generic: "a dog barks" speaks of every dog, as it does in a rule and does not in a caption.
    """
    try:
        return _Sentence(parse, previous, generic).read()
    except Unreadable:
        words = (word.lower() for word in parse.words if word != ".")
        return Meaning(parse.text, parse, holds(" ".join(words)))


class _Sentence(VerbPhrases):
    def read(self) -> Meaning:
        parse, meaning = self.parse, self.meaning
        subject = subject_of(parse, parse.root) if parse.tokens else None
        conjuncts = sum(token.has("conj") for token in parse.tokens)
        if not subject or parse.words[-1] == "?" or conjuncts > _MOST_CONJUNCTS:
            raise Unreadable
        tops = self.members(parse.root)
        conditional = any(conditions_of(parse, top) or purpose_of(parse, top) for top in tops)
        if conditional and any(pronoun_of(token) == "you" for token in parse.tokens):
            self.you = _YOU
        found = self._under(self._wide(subject, conditional))
        found = ForAll(_YOU, found) if self.you == _YOU else found
        meaning.asserted = every(found, *dict.fromkeys(self.asides))
        read = {at for top in self.handled for at in parse.extent(parse.tokens[top])}
        unread = {token.lemma for token in parse.tokens if token.index not in read}
        if free_variables(meaning.formula) or unread & {"if", "unless"} or self._has_lost_words():
            raise Unreadable
        self._describe(subject, conditional)
        return meaning

    def clauses(self, first: Token, implied: Term | None = None, gap: Term | None = None) -> Formula:
        """A clause and those joined to it. `implied` is the subject of one that has none."""
        parse, members, groups = self.parse, self.members(first), dict[Token, list[Token]]()
        for top in members:
            if top == first or subject_of(parse, top):
                groups[top] = []
            groups[next(reversed(groups))].append(top)
        # A condition before them all, or after them all, governs them all.
        outer = [
            own for own in conditions_of(parse, first) if not first.index < own.index < members[-1].index
        ]

        def clause(top: Token) -> Formula:
            inner = [[own for own in conditions_of(parse, verb) if own not in outer] for verb in groups[top]]
            if sum(map(bool, inner)) > 1:
                raise Unreadable
            outcome = partial(self._clause, groups[top], implied, gap)
            return self._conditional(top, max(inner, key=len), outcome, implied)

        joined = grouping(parse, list(groups))
        return self._conditional(first, outer, lambda: combined(joined, clause), implied)

    def modifying(self, clause: Token, term: Term) -> Formula:
        parse, extent = self.parse, self.parse.extent(clause)
        linking = [
            own
            for own in parse.tokens[extent.start : extent.stop]
            if own.xpos.startswith("W") or (own.lemma == "that" and own.has("nsubj", "obj", "obl"))
        ]
        pronouns = [own for own in linking[:1] if own.index < clause.index]
        later = (word for word in linking[1:] if pronouns and word.has("nsubj"))
        pronouns += [word for word in later if parse.tokens[word.head] in self.members(clause)]
        subject = subject_of(parse, clause)
        is_complement = clause.deprel == "acl" and (subject or parse.children(clause, "mark"))
        try:
            if is_complement or any(word.xpos == "WRB" for word in pronouns):
                raise Unreadable
            self.bound |= {own.index: term for own in pronouns}
            return self.clauses(clause, term, term if subject and not pronouns else None)
        except Unreadable:
            return self.opaque("", self.below(clause, parse.children(clause)), [(SUBJECT, term)])

    def known(self, top: Token, child: Token) -> list[Formula]:
        leads = {self.parse.words[at].lower() for at in lead_of(self.parse, child)}
        asks = any(self.parse.tokens[at].xpos.startswith("W") for at in self.parse.extent(child)[:2])
        is_fact = top.lemma in listed("factive") and child.has("ccomp") and leads <= {"that"} and not asks
        return [self.clauses(child)] if is_fact and not self.is_denied(top) else []

    def _has_lost_words(self) -> bool:
        """A parse that went wrong can leave a word where no rule looks, and with it a condition."""
        kept = set[str]()
        for atom in atoms_of(self.meaning.formula):
            texts = [atom.name, *atom.marks, *(amount.role for amount in atom.amounts)]
            texts += (str(term) for _, term in atom.roles)
            kept.update(word for text in texts for word in text.split())
        kept |= {*listed(*_ABSORBED), *table("modality"), *table("quantifier"), *_FORMAL}
        spoken_for = {*self.quantities, *self.antecedents, *self.conceded}
        content = (token for token in self.parse.tokens if token.xpos[0] in "NVJC")
        for token in (token for token in content if token.index not in spoken_for):
            word = token.text.lower().removeprefix("non-")
            forms = {word, token.lemma.lower(), noun_lemma(token), *dictionary(word).get("VERB", ())}
            idle = self.wording(token).replace(" ", "_") in listed("idle")
            if not (forms & kept or idle or token.has("cc", "aux", "cop", "mark", "case", "fixed")):
                return True
        return False

    def _wide(self, subject: Token, conditional: bool) -> list[Token]:
        """The phrases that must be quantified before all else, since words outside them depend on them."""
        parse = self.parse
        wide = {noun for at, noun in self.antecedents.items() if noun and at not in parse.extent(noun)}
        stands_for_another = pronoun_of(subject) or subject.index in self.antecedents or subject.has("expl")
        if not stands_for_another and (conditional or any(not is_supposed(parse, noun) for noun in wide)):
            wide.add(subject)
        return sorted(wide, key=lambda noun: (parse.extent(noun).stop, -noun.index))

    def _under(self, nouns: Sequence[Token]) -> Formula:
        """The whole sentence, in the scope of those."""
        parse = self.parse
        if not nouns:
            return self.clauses(parse.root)
        noun, kind, supposed = nouns[0], quantifier_of(parse, nouns[0]), is_supposed(parse, nouns[0])
        is_only_if = kind == "only" and conditions_of(parse, parse.root)
        if is_only_if or (supposed and kind not in ("", "some", "any", "the")):
            raise Unreadable

        def rest(term: Term) -> Formula:
            self.bound[noun.index] = term
            found = self._under(nouns[1:])
            del self.bound[noun.index]
            return found

        if supposed and kind != "the":  # "if someone calls, they pay" is about everyone
            self.terms[noun.index] = x = noun.index
            among = combined(grouping(parse, self.members(noun)), lambda own: self.description(own, x))
            return ForAll(x, implies(among, rest(x)))
        generic = noun.has("nsubj") and self._is_generic(parse.tokens[noun.head], noun)
        return self.quantified(noun, rest, generic)

    def _is_generic(self, top: Token, subject: Token) -> bool:
        """A timeless clause about "dogs" or "a dog" is about them all."""
        parse, verbs, kind = self.parse, verb_group(self.parse, top), quantifier_of(self.parse, subject)
        if not verbs or is_supposed(parse, top):
            return False
        placed = bool(parse.children(top, "case"))
        if kind == "any" or conditions_of(parse, top) or (top.xpos[0] == "N" and not placed):
            return True
        dated = any(own.values[0].kind == DATE for own in self.quantities.values())
        under_way = _is_past(verbs, top) or any(own.xpos == "VBG" for own in verbs)
        return self.generic and not (dated or under_way or (placed and kind == "some"))

    def _conditional(
        self, top: Token, conditions: Sequence[Token], outcome: Callable[[], Formula], implied: Term | None
    ) -> Formula:
        parse, subject = self.parse, subject_of(self.parse, top)
        self.handled.update(at for own in conditions for at in (own.index, *lead_of(parse, own)))
        found = outcome()
        for clause in conditions:
            link = connective(parse, clause)
            condition = self.clauses(clause, self.terms.get(subject.index) if subject else implied)
            if link == IFF:
                found = same_as(condition, found)
            elif link == ONLY_IF:
                found = implies(found, condition)
            else:
                found = implies(negated(condition, link == UNLESS), found)
            if link in (IF, IFF):
                self._keep(clause, condition)
            is_season = is_time(clause) and self.preposition(clause) and not self.members(clause)[1:]
            if link == IF and is_season and not self.is_denied(clause):
                # What holds "if a place is in summer" holds "in summer".
                self.occasion = self.opaque(self.preposition(clause), self.below(clause)).name
                found, self.occasion, self.meaning.has_occasion = every(found, outcome()), "", True
        return found

    def _keep(self, clause: Token, condition: Formula) -> None:
        """Each clause of "if the alarm rings and the door is open" may be what a proof lacks."""
        parse, tops, extent = self.parse, self.members(clause), self.parse.extent(clause)
        parts = condition.parts if isinstance(condition, And) and tops[1:] else (condition,)
        are_clauses = len(parts) == len(tops) and all(subject_of(parse, top) for top in tops)
        if are_clauses and self.antecedents.keys().isdisjoint(extent):
            stops = [*(parse.extent(top).start for top in tops[1:]), extent.stop]
            for part, top, stop in zip(parts, tops, stops, strict=True):
                if not free_variables(part):
                    text = parse.words_of(range(lead_of(parse, top).stop, stop))
                    self.meaning.conditions[part] = text.strip(" ,")

    def _clause(self, tops: Sequence[Token], implied: Term | None, gap: Term | None) -> Formula:
        """One subject, and the predicates that share it."""
        parse, top = self.parse, tops[0]
        adverbials = ((verb, clause) for verb in tops for clause in parse.children(verb, "advcl"))
        beside = [formula for verb, clause in adverbials for formula in self._beside(verb, clause)]
        subject, dummy = next(iter(parse.children(top, "nsubj")), None), parse.children(top, "expl")
        if top.lemma in ("true", "case", "false") and (inner := parse.children(top, "ccomp", "csubj")):
            denied = self.is_denied(top) != (top.lemma == "false")
            is_qualified = any(word not in inner and not word.has("det") for word in self.dependents(top))
            if tops[1:] or parse.children(top, "aux") or is_qualified:
                raise Unreadable
            return negated(self.clauses(inner[0]), denied)
        if parse.children(top, "csubj") or not (subject or dummy or implied is not None):
            raise Unreadable
        if subject is None:
            term: Term = "it" if dummy or implied is None else implied
            return every(self.predicates(tops, term, Mood()), *beside)
        none = quantifier_of(parse, subject) == "no" and subject.index not in self.antecedents
        if top.lemma in ("be", "exist") and any(own.lemma == "there" for own in dummy):
            return every(self._existence(tops, subject, none), *beside)
        is_joint = any(word.lemma in listed("reciprocal", "joint") for word in self.below(top))
        if self.members(subject)[1:] and is_joint:
            raise Unreadable
        generic = self._is_generic(top, subject)
        of_a_kind = generic and any({own.lemma, own.text} & listed("of_kinds") for own in tops)
        # In "can enter, but only with a badge", the first half is not asserted by itself.
        if (of_a_kind and not is_definite(parse, subject)) or any(map(self._is_restriction, tops[1:])):
            raise Unreadable

        def said(term: Term) -> Formula:
            return negated(self.predicates(tops, term, Mood(denied=none, gap=gap)), none)

        return every(self.quantified(subject, said, generic), *beside)

    def _is_restriction(self, conjunct: Token) -> bool:
        spanned = (self.parse.tokens[at] for at in self.parse.extent(conjunct))
        words = [token.text.lower() for token in spanned if token.text != ","]
        return words[0] == "but" and (
            words[1] == "only" or (words[1] == "not" and bool(self.preposition(conjunct)))
        )

    def _existence(self, tops: Sequence[Token], subject: Token, none: bool) -> Formula:
        denied, places = self.is_denied(tops[0]), self.dependents(tops[0])
        modal = any(own.lemma not in ("will", "have") for own in self.parse.children(tops[0], "aux"))
        if tops[1:] or modal or not all(own.has("obl") for own in places):
            raise Unreadable

        def placed(term: Term) -> Formula:
            parts = (self.prepositional(self.preposition(place), place, term) for place in places)
            return negated(every(*parts), none)

        return negated(self.quantified(subject, placed, denied=denied), denied)

    def _beside(self, top: Token, clause: Token) -> list[Formula]:
        """What "because", "although", "before" and their like add to a clause that stands without them."""
        parse, link, subject = self.parse, connective(self.parse, clause), subject_of(self.parse, top)
        modal = any(own.xpos == "MD" and own.lemma != "will" for own in parse.children(top, "aux"))
        particular = subject and (is_definite(parse, subject) or pronoun_of(subject))
        stands = subject_of(parse, clause) and not (modal or self.is_denied(top))
        links = ("although", "because", "when", "before", "after") if particular else ("although",)
        if link != "even if" and not (stands and link in links):
            return []
        self.handled.update([clause.index, *lead_of(parse, clause)])
        if link == "even if":
            self.conceded.update(parse.extent(clause))
            return []
        if link == "although":
            return [self.clauses(clause)]
        events = self._event(top), self._event(clause)
        if link == "before":  # "left before it began" leaves open whether it did
            return [holds(BEFORE, *events)]
        relation = holds(BEFORE, *reversed(events)) if link == "after" else holds(link, *events)
        return [relation, self.clauses(clause)]

    def _event(self, top: Token) -> str:
        """A constant for what a clause tells of."""
        denial = ["not"] if self.is_denied(top) else []
        tokens = self.below(top, [*self.dependents(top), *self.parse.children(top, "nsubj", "case")])
        nouns = (self.antecedents.get(token.index) or token for token in tokens)
        words = (token.lemma.lower() for token in nouns if not token.has("det", "punct"))
        return " ".join(["that", *words, *denial])

    def _describe(self, subject: Token, conditional: bool) -> None:
        parse, meaning, root = self.parse, self.meaning, self.parse.root
        term = self.terms.get(subject.index)
        verbs, kind = verb_group(parse, root), quantifier_of(parse, subject)
        if isinstance(term, str) and not conditional and not parse.children(subject, "conj"):
            meaning.subject = term
        is_modal = bool(verbs) and verbs[0].xpos == "MD" and verbs[0].lemma != "will"
        if is_modal and any(own.lemma == "have" for own in verbs[1:-1]):
            meaning.tense = "past"  # "should have gone"
        elif verbs and not conditional and not is_modal:
            meaning.is_state = root.xpos[0] != "V" or root.lemma in ("have", "own")
            meaning.topic = subject.lemma.lower(), root.lemma.lower()
            if verbs[0].lemma == "will":
                meaning.tense = "future"
            elif _is_past(verbs, root):
                meaning.tense = "past"
        is_general = isinstance(meaning.asserted, ForAll)
        modifiers = parse.children(subject, "acl", "nmod")
        narrowed = kind == "any" or any(self.preposition(modifier) != "of" for modifier in modifiers)
        ors = (token for token in parse.tokens if token.lemma == "or" and token.index not in self.quantities)
        has_unless = any(token.lemma == "unless" for token in parse.tokens)
        is_nominal = root.xpos[0] == "N" and not parse.children(root, "case")
        if has_unless or any(not is_supposed(parse, token) for token in ors):
            meaning.form = "choice"
        elif conditional or kind == "only" or (narrowed and is_general):
            meaning.form = "rule"
        elif is_nominal and not self.is_denied(root) and kind != "no":
            meaning.form = "kind"
        elif is_general:
            meaning.form = "generic"


def _is_past(verbs: Sequence[Token], top: Token) -> bool:
    return verbs[0].xpos == "VBD" or (verbs[0].lemma == "have" and verbs[0] != top)
