"""A sentence as a formula."""

from collections.abc import Callable, Sequence

from explicans.logic.formulas import (
    SUBJECT,
    And,
    ForAll,
    Formula,
    Term,
    every,
    free_variables,
    holds,
    implies,
    negated,
    parts_of,
    same_as,
)
from explicans.logic.meanings import Meaning
from explicans.logic.noun_phrases import Unreadable, combined, is_time
from explicans.logic.verb_phrases import BEFORE, Mood, VerbPhrases
from explicans.quantities.values import DATE
from explicans.syntax.anaphora import is_definite, pronoun_of
from explicans.syntax.clauses import subject_of, verb_group
from explicans.syntax.coordination import grouping
from explicans.syntax.lexicon import listed
from explicans.syntax.parse import Parse, Token
from explicans.syntax.scope import IF, IFF, ONLY_IF, UNLESS, conditions_of, connective, is_supposed, lead_of

_ANYONE = 9_999  # the variable for the "you" of a rule


def read(parse: Parse, previous: str | None = None, generic: bool = True) -> Meaning:
    """What cannot be read stays one atom, so that it proves only itself.

    Args:
        previous: the constant that a pronoun with no antecedent stands for.
        generic: "a dog barks" speaks of every dog, as it does in a rule and does not in a caption.
    """
    try:
        return _Sentence(parse, previous, generic).read()
    except Unreadable:
        return Meaning(
            parse.text, parse, holds(" ".join(word.lower() for word in parse.words if word != "."))
        )


class _Sentence(VerbPhrases):
    def __init__(self, parse: Parse, previous: str | None, generic: bool) -> None:
        super().__init__(parse, previous)
        self._generic = generic

    def read(self) -> Meaning:
        parse, meaning, root = self.parse, self.meaning, self.parse.root
        subject = subject_of(parse, root)
        conditions = [own for top in self.members(root) for own in conditions_of(parse, top)]
        if not subject or "?" in parse.words[-1:]:
            raise Unreadable
        if conditions and any(pronoun_of(token) == "you" for token in parse.tokens):
            self.you = _ANYONE
        found = self._with_wide_scope(self._wide(subject, bool(conditions)))
        found = ForAll(_ANYONE, found) if self.you == _ANYONE else found
        meaning.asserted = every(found, *dict.fromkeys(self.asides))
        led = {at for clause in parse.tokens if clause.index in self.handled for at in parse.extent(clause)}
        unread = any(
            token.lemma.lower() in ("if", "unless") and token.index not in led for token in parse.tokens
        )
        if unread or free_variables(meaning.formula):
            raise Unreadable
        self._describe(subject, bool(conditions))
        return meaning

    def _describe(self, subject: Token, conditional: bool) -> None:
        parse, meaning, root = self.parse, self.meaning, self.parse.root
        verbs, links = verb_group(parse, root), {token.lemma.lower() for token in parse.tokens}
        if (
            isinstance(term := self.terms.get(subject.index), str)
            and not conditional
            and not parse.children(subject, "conj")
        ):
            meaning.subject = term
        if not conditional and verbs:
            meaning.topic = subject.lemma.lower(), root.lemma.lower()
            meaning.tense = (
                "future"
                if verbs[0].lemma == "will"
                else "past"
                if verbs[0].xpos == "VBD" or verbs[0].lemma == "have" != root.lemma
                else "present"
            )
        kind = self.quantifier(subject)
        narrowed = kind in ("only", "any") or any(
            self.preposition(own) != "of" for own in parse.children(subject, "acl", "nmod")
        )
        if "unless" in links or any(
            own.lemma == "or" and not is_supposed(parse, own) for own in parse.tokens
        ):
            meaning.form = "choice"
        elif conditional or (narrowed and isinstance(meaning.asserted, ForAll)) or kind == "only":
            meaning.form = "rule"
        elif (
            root.xpos[0] == "N"
            and not parse.children(root, "case")
            and not self.is_denied(root)
            and kind != "no"
        ):
            meaning.form = "kind"
        elif isinstance(meaning.asserted, ForAll):
            meaning.form = "generic"

    def _wide(self, subject: Token, conditional: bool) -> list[Token]:
        """The phrases that must be quantified before all else, since words outside them depend on them."""
        parse = self.parse
        wide = {noun for at, noun in self.antecedents.items() if noun and at not in parse.extent(noun)}
        needs_subject = conditional or any(not is_supposed(parse, noun) for noun in wide)
        if (
            needs_subject
            and not pronoun_of(subject)
            and subject.index not in self.antecedents
            and not subject.has("expl")
        ):
            wide.add(subject)
        return sorted(wide, key=lambda noun: (parse.extent(noun).stop, -noun.index))

    def _with_wide_scope(self, nouns: Sequence[Token]) -> Formula:
        if not nouns:
            return self.clauses(self.parse.root)
        noun, kind, supposed = nouns[0], self.quantifier(nouns[0]), is_supposed(self.parse, nouns[0])
        if (kind == "only" and conditions_of(self.parse, self.parse.root)) or (
            supposed and kind not in ("", "some", "any", "the")
        ):
            raise Unreadable

        def rest(term: Term) -> Formula:
            self.bound[noun.index] = term
            found = self._with_wide_scope(nouns[1:])
            del self.bound[noun.index]
            return found

        if supposed and kind != "the":  # "if someone calls, they pay" is about everyone
            self.terms[noun.index] = noun.index
            among = combined(
                grouping(self.parse, self.members(noun)), lambda own: self.restriction(own, noun.index)
            )
            return ForAll(noun.index, implies(among, rest(noun.index)))
        return self.quantified(
            noun, rest, noun.has("nsubj") and self._is_generic(self.parse.tokens[noun.head], noun)
        )

    def _is_generic(self, top: Token, subject: Token) -> bool:
        """A timeless clause about "dogs" or "a dog" is about them all."""
        verbs = verb_group(self.parse, top)
        if not verbs or is_supposed(self.parse, top):
            return False
        if self.quantifier(subject) == "any" or conditions_of(self.parse, top):
            return True
        placed = bool(self.parse.children(top, "case")) and self.quantifier(subject) == "some"
        under_way = (
            verbs[0].xpos == "VBD"
            or any(own.xpos == "VBG" for own in verbs)
            or (verbs[0].lemma == "have" and verbs[0] != top)
        )
        under_way |= any(own.values[0].kind == DATE for own in self.quantities.values())
        classifying = top.xpos[0] == "N" and not self.parse.children(top, "case")
        return (self._generic or classifying) and not placed and (classifying or not under_way)

    def clauses(self, first: Token, implied: Term | None = None, gap: Term | None = None) -> Formula:
        """A clause and those joined to it. `implied` is the subject of one that has none."""
        parse, groups = self.parse, dict[Token, list[Token]]()
        for top in self.members(first):
            if top == first or subject_of(parse, top):
                groups[top] = []
            groups[next(reversed(groups))].append(top)
        last = self.members(first)[-1]
        outer = [own for own in conditions_of(parse, first) if not first.index < own.index < last.index]
        self.handled.update(own.index for own in outer)

        def one(top: Token) -> Formula:
            inner = [
                [own for own in conditions_of(parse, member) if own not in outer] for member in groups[top]
            ]
            if sum(map(bool, inner)) > 1:
                raise Unreadable
            return self._conditional(
                top,
                [own for some in inner for own in some],
                lambda: self._clause(groups[top], implied, gap),
                implied,
            )

        return self._conditional(first, outer, lambda: combined(grouping(parse, list(groups)), one), implied)

    def _conditional(
        self, top: Token, conditions: Sequence[Token], outcome: Callable[[], Formula], implied: Term | None
    ) -> Formula:
        parse, subject = self.parse, subject_of(self.parse, top)
        self.handled.update(own.index for own in conditions)
        self.handled.update(at for own in conditions for at in lead_of(parse, own))
        found = outcome()
        for clause in conditions:
            term = self.terms.get(subject.index) if subject else implied
            condition, link = self.clauses(clause, term), connective(parse, clause)
            self._keep_conditions(clause, condition if link in (IF, IFF) else None)
            said = (
                implies(found, condition)
                if link == ONLY_IF
                else implies(negated(condition, link == UNLESS), found)
            )
            found = same_as(condition, found) if link == IFF else said
            if (
                link == IF
                and is_time(clause)
                and self.preposition(clause)
                and not self.is_denied(clause)
                and len(self.members(clause)) == 1
            ):
                # What holds "if a place is in summer" holds "in summer".
                self.occasion = self.opaque(self.preposition(clause), self.below(clause)).name
                found, self.occasion, self.meaning.has_occasion = every(found, outcome()), "", True
        return found

    def _keep_conditions(self, clause: Token, formula: Formula | None) -> None:
        """Each clause of "if the alarm rings and the door is open" may be what a proof lacks."""
        parse, tops = self.parse, self.members(clause)
        parts = parts_of(formula) if isinstance(formula, And) and tops[1:] else (formula,)
        extent = parse.extent(clause)
        if (
            formula
            and len(parts) == len(tops)
            and all(subject_of(parse, top) for top in tops)
            and self.antecedents.keys().isdisjoint(extent)
        ):
            starts = [lead_of(parse, top).stop for top in tops]
            stops = [*(parse.extent(top).start for top in tops[1:]), extent.stop]
            for part, start, stop in zip(parts, starts, stops, strict=True):
                if part and not free_variables(part):
                    self.meaning.conditions[part] = parse.words_of(range(start, stop)).strip(" ,")

    def _clause(self, tops: Sequence[Token], implied: Term | None, gap: Term | None) -> Formula:
        parse, top = self.parse, tops[0]
        subject = next(iter(parse.children(top, "nsubj")), None)
        beside = [
            own
            for member in tops
            for clause in parse.children(member, "advcl")
            for own in self._beside(member, clause)
        ]
        if top.lemma in ("true", "case", "false") and (inner := parse.children(top, "ccomp", "csubj")):
            self.handled.add(inner[0].index)
            denied = self.is_denied(top) != (top.lemma == "false")
            if (
                len(tops) > 1
                or [own for own in self.dependents(top) if not own.has("det")]
                or parse.children(top, "aux")
            ):
                raise Unreadable
            return negated(self.clauses(inner[0]), denied)
        if parse.children(top, "csubj") or (
            subject is None and implied is None and not parse.children(top, "expl")
        ):
            raise Unreadable
        if subject is None:
            return every(
                self.predicates(
                    tops, "it" if implied is None or parse.children(top, "expl") else implied, Mood()
                ),
                *beside,
            )
        none = self.quantifier(subject) == "no" and subject.index not in self.antecedents
        if any(own.text.lower() == "there" for own in parse.children(top, "expl")) and top.lemma in (
            "be",
            "exist",
        ):
            denied = self.is_denied(top)
            places = self.dependents(top)
            if (
                len(tops) > 1
                or any(not own.has("obl") for own in places)
                or any(own.lemma not in ("will", "have") for own in parse.children(top, "aux"))
            ):
                raise Unreadable
            found = self.quantified(
                subject,
                lambda term: negated(
                    every(*(self.prepositional(self.preposition(own), own, term) for own in places)), none
                ),
                denied=denied,
            )
            return every(negated(found, denied), *beside)
        if self.members(subject)[1:] and any(own.lemma in listed("reciprocal") for own in self.below(top)):
            raise Unreadable

        def said(term: Term) -> Formula:
            return negated(self.predicates(tops, term, Mood(denied=none, gap=gap)), none)

        return every(self.quantified(subject, said, self._is_generic(top, subject)), *beside)

    def _beside(self, top: Token, clause: Token) -> list[Formula]:
        """What "because", "although", "before" and their like add to a clause that stands without them."""
        parse, link = self.parse, connective(self.parse, clause)
        if link == "even if":
            self.handled.update([clause.index, *lead_of(parse, clause)])
        stands = (
            subject_of(parse, clause)
            and not self.is_denied(top)
            and not parse.children(top, "aux")[:1]
            * any(own.xpos == "MD" and own.lemma != "will" for own in parse.children(top, "aux"))
        )
        subject = subject_of(parse, top)
        if (
            not stands
            or link not in ("although", "because", "when", "before", "after")
            or not subject
            or (link != "although" and not (is_definite(parse, subject) or pronoun_of(subject)))
        ):
            return []
        self.handled.update([clause.index, *lead_of(parse, clause)])
        first, second = (self._event(own) for own in (top, clause))
        if link in ("before", "after"):
            order = holds(BEFORE, *((first, second) if link == "before" else (second, first)))
            return [order] if link == "before" else [order, self.clauses(clause)]  # "left before it began"
        return [self.clauses(clause), *([] if link == "although" else [holds(link, first, second)])]

    def _event(self, top: Token) -> str:
        """A constant for what a clause tells of."""
        tokens = self.below(top, [*self.dependents(top), *self.parse.children(top, "nsubj", "case")])
        antecedents = (self.antecedents.get(token.index) or token for token in tokens)
        return (
            "that "
            + " ".join(own.lemma.lower() for own in antecedents if not own.has("det", "punct"))
            + " not" * self.is_denied(top)
        )

    def known(self, top: Token, child: Token) -> list[Formula]:
        leads = {self.parse.words[at].lower() for at in lead_of(self.parse, child)}
        asks = any(self.parse.tokens[at].xpos.startswith("W") for at in self.parse.extent(child)[:2])
        is_fact = top.lemma in listed("factive") and child.has("ccomp") and leads <= {"that"} and not asks
        return [self.clauses(child)] if is_fact and not self.is_denied(top) else []

    def modifying(self, clause: Token, term: Term) -> Formula:
        parse, extent = self.parse, self.parse.extent(clause)
        pronoun = next(
            (
                own
                for own in parse.tokens[extent.start : clause.index]
                if own.xpos.startswith("W") or (own.lemma == "that" and own.has("nsubj", "obj", "obl"))
            ),
            None,
        )
        pronouns = [
            own
            for own in parse.tokens[extent.start : extent.stop]
            if pronoun
            and own.xpos in ("WP", "WDT")
            and own.has("nsubj")
            and parse.tokens[own.head] in self.members(clause)
        ]
        try:
            if (clause.deprel == "acl" and (subject_of(parse, clause) or parse.children(clause, "mark"))) or (
                pronoun and pronoun.xpos == "WRB"
            ):
                raise Unreadable
            self.bound |= {own.index: term for own in (pronoun, *pronouns) if own}
            return self.clauses(clause, term, term if not pronoun and subject_of(parse, clause) else None)
        except Unreadable:
            return self.opaque("", self.below(clause, parse.children(clause)), [(SUBJECT, term)])
