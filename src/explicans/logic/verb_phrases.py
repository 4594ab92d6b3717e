"""What a clause says of its subject."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from explicans.logic.formulas import (
    OBJECT,
    SUBJECT,
    Amount,
    Atom,
    Formula,
    Term,
    every,
    holds,
    negated,
    substituted,
)
from explicans.logic.noun_phrases import HAVE, MEASURE, NounPhrases, Unreadable, combined, is_time
from explicans.syntax.anaphora import is_name, pronoun_of
from explicans.syntax.clauses import subject_of
from explicans.syntax.coordination import grouping, link_before, opener
from explicans.syntax.lexicon import dictionary, listed, table
from explicans.syntax.parse import Token
from explicans.syntax.scope import ancestry, is_supposed

MORE, BEFORE = "more", "before"  # how the name of an order begins


class Mood(NamedTuple):
    """What a verb has from its auxiliaries, or from those of the conjunct before it."""

    auxiliaries: tuple[Token, ...] = ()
    modal: str = ""
    denied: bool = False  # under a "not" or a "no", so that "any" is "some"
    gap: Term | None = None  # the object that "books Ann wrote" leaves out


class VerbPhrases(NounPhrases):
    occasion = ""  # a time that every verb is read with

    def predicates(self, tops: Sequence[Token], term: Term, mood: Mood) -> Formula:
        """A "not" reaches over the conjuncts that share its verb, as in "is not red or blue"."""
        runs: dict[Token, list[Token]] = {}
        moods, cases = dict[Token, Mood](), dict[Token, str]()
        for before, top in zip([None, *tops], tops, strict=False):
            own = tuple(self.parse.children(top, "aux", "cop"))
            lent = moods[before].auxiliaries if before else ()
            helped = any(word.xpos == "MD" or word.lemma == "do" for word in lent)
            finite = any(word.is_finite for word in own) or (
                top.is_finite and not (helped and top.xpos == "VBP")
            )
            moods[top] = mood._replace(
                auxiliaries=own if finite else (*(w for w in lent if not own or w.is_finite), *own)
            )
            shares_case = (
                before
                and not own
                and top.xpos[0] == before.xpos[0] == "N"
                and is_name(top) == is_name(before)
            )
            cases[top] = self.preposition(top) or (cases[before] if before and shares_case else "")
            link, last = link_before(self.parse, top), next(reversed(runs), top)
            apart = link == "but" or (
                link == "nor" and not any(opener(self.parse, own) for own in runs.get(last, ()))
            )
            if not before or finite or apart or self.is_denied(top):
                runs[top] = [top]
            else:
                runs[last].append(top)

        def run(first: Token) -> Formula:
            denied = self.is_denied(first)
            return negated(
                combined(
                    grouping(self.parse, runs[first]),
                    lambda top: self._predicate(top, term, moods[top], cases[top], denied, tops),
                ),
                denied,
            )

        return combined(grouping(self.parse, list(runs)), run)

    def _predicate(
        self, top: Token, term: Term, mood: Mood, case: str, denied: bool, tops: Sequence[Token]
    ) -> Formula:
        x, words = 1000 + top.index, [own.lemma.lower() for own in mood.auxiliaries if own.xpos == "MD"]
        modal = mood.modal + "".join(table("modality").get(word, word) for word in words)
        if "may" in words and any(own.lemma == "have" for own in mood.auxiliaries):
            modal = "might"
        turned = denied and modal == "might"  # "might not" denies no more than "might" does
        if denied and modal in ("must", "might") and words:
            modal = "can" if modal == "must" else "might not"
        mood = mood._replace(modal=modal, denied=mood.denied or denied)
        # What stands after the last of two verbs, or hangs from the first, is said of both.
        dependents = [
            *self.dependents(top),
            *(own for own in self.dependents(tops[0]) if top != tops[0] and own.index > tops[-1].index),
        ]
        cases = [
            own
            for at in self.parse.children(top, "case") or self.parse.children(tops[0], "case")[: bool(case)]
            for own in self.below(at)
        ]
        tokens = sorted({*cases, *self.below(top, dependents)}, key=lambda token: token.index)
        is_noun = top.xpos[0] in "NP" and not case
        try:
            found = self._comparison(top, x, tokens, mood) or self._plain(top, x, dependents, mood, case)
        except Unreadable:
            found = self.opaque(
                modal, tokens, [(SUBJECT, x), *([(OBJECT, mood.gap)] if mood.gap is not None else [])]
            )
        if (
            not mood.modal.startswith("might not")
            and (not is_noun or modal)
            and mood.gap is None
            and modal == mood.modal
            and not self.occasion
            and not (denied and words and modal == "can" and "must" in words)
        ):
            self.remember(found, x, top, sorted({*mood.auxiliaries, *tokens}, key=lambda token: token.index))
        return negated(substituted(found, x, term), turned)

    def _plain(self, top: Token, x: int, dependents: Sequence[Token], mood: Mood, case: str) -> Formula:
        if top.index in self.quantities:
            return Atom(
                f"{mood.modal} {MEASURE}".strip(), ((SUBJECT, x),), amounts=(self.amount(top, dependents),)
            )
        if top.xpos[0] in "VJR" and not case:
            return self._through_infinitive(top, x, dependents, mood) or self._verbal(
                top, x, dependents, mood
            )
        if mood.modal or mood.gap is not None or (self.quantifier(top) in ("no", "only", "all") and not case):
            raise Unreadable
        # The other conjuncts are read as predicates, and so must not be read with this one.
        self.apart.add(top.index)
        if case:
            return self.prepositional(case, top, x)
        if pronoun_of(top) or (
            self.quantifier(top) == "the" and self.parse.children(top, "det") and top.xpos != "NNS"
        ):
            return self.identity(top, x)
        return self.restriction(top, x)

    def _through_infinitive(
        self, top: Token, x: int, dependents: Sequence[Token], mood: Mood
    ) -> Formula | None:
        """ "is allowed to", "managed to", "failed to"."""
        word = top.text.lower()
        modal = table("modality").get(word, table("modality").get(top.lemma))
        if modal is None or mood.modal or [own.deprel for own in dependents] != ["xcomp"]:
            return None
        (inner,) = dependents
        if not any(own.xpos == "TO" for own in self.parse.children(inner, "mark")) or subject_of(
            self.parse, inner
        ):
            return None
        denied = modal in ("not", "cannot")
        if self.is_denied(inner):
            raise Unreadable
        inside = Mood((), modal.removesuffix("not"), mood.denied or denied, mood.gap)
        return negated(self.predicates(self.members(inner), x, inside), denied)

    def _verbal(self, top: Token, x: int, dependents: Sequence[Token], mood: Mood) -> Formula:
        parse, word = self.parse, top.text.lower()
        be = any(own.lemma in ("be", "get") for own in mood.auxiliaries)
        perfect = any(own.lemma == "have" for own in mood.auxiliaries)
        participle = dictionary(word).get("VERB", [""])[0] if word.endswith("ed") else ""
        is_verb, lemma = top.xpos[0] == "V" or bool(participle), participle or top.lemma.lower()
        if not is_verb and word.startswith("non-") and not dependents:
            return negated(holds(word[4:], x))
        passive = (is_verb and top.xpos[0] != "V") or (
            top.xpos in ("VBN", "VBD")
            and (
                be
                or (top.xpos == "VBN" and not perfect and (top.has("acl", "amod") or bool(mood.auxiliaries)))
            )
        )
        verb = next((own for own in (*mood.auxiliaries, top) if own.is_finite), top)
        has_object = any(own.has("obj") for own in dependents)
        roles: list[tuple[str, Term]] = [(("to" if has_object else OBJECT) if passive else SUBJECT, x)]
        roles += [] if mood.gap is None else [(OBJECT, mood.gap)]
        # "Is free on Sundays" does not say that it is free, nor "may park in bay 2" that one may park.
        loose = is_verb and not mood.modal and lemma not in listed("of_each", "needs_complement")
        timeless = loose and (verb.xpos == "VBD" or perfect or not (be or verb.xpos == "MD"))
        slots, fixed, marks, amounts, also = (
            dict[str, Token](),
            list[Token](),
            set[str](),
            list[Amount](),
            list[Formula](),
        )
        name = [mood.modal, f"to {lemma}" if is_verb else lemma if top.xpos == "JJ" else word]
        notes = [self.occasion] if self.occasion else []
        nouns = [own for own in dependents if own.has("obj", "obl")]
        self.handled.update(own.index for noun in nouns for own in self.exceptions(noun))
        # A parser cannot tell whether a time goes with the verb or with the noun before it.
        times = [own for noun in nouns for own in parse.children(noun, "nmod") if self._says_when(own)]
        self.handled.update(own.index for own in times)
        self.lifted.update(at for own in times for at in parse.extent(own))
        dependents = [*(own for own in dependents if own.index not in self.handled), *times]
        for child in dependents:
            preposition, words = self.preposition(child), [parse.tokens[at] for at in parse.extent(child)]
            role = (
                OBJECT
                if child.has("obj")
                else "to"
                if child.has("iobj")
                else SUBJECT
                if passive and preposition == "by"
                else preposition
            )
            plain = preposition in listed("plain_prepositions")
            counter = next(
                (
                    own
                    for own in parse.children(child, "nummod")
                    if own.index in self.quantities and own.index < child.index
                ),
                None,
            )
            if child.deprel == "compound:prt":
                name.append(child.text.lower())
            elif child.index in self.quantities and not child.has("advcl", "ccomp", "xcomp"):
                amounts.append(self.amount(child))
                notes += (
                    []
                    if (loose and timeless) or (len(dependents) == 1 and _measures(top))
                    else [f"{amounts[-1].role} amount"]
                )
            elif counter and child.has("obj", "obl") and not parse.children(child, "conj"):
                counted = self.opaque(
                    role,
                    [
                        own
                        for own in self.below(child)
                        if own.index not in self.quantities and own.lemma not in listed("unmeasured")
                    ],
                ).name
                amounts.append(Amount(counted, self.quantities[counter.index].values))
                notes += [] if loose and amounts[-1].values[0].core.low > 0 else [counted]
                if not notes and role not in slots:
                    self.handled.add(counter.index)
                    slots[role] = child
            elif child.has("obl", "nmod") and is_time(child):
                (marks.add if timeless and (plain or not preposition) else notes.append)(
                    self.opaque("", words).name
                )
            elif child.has("obl", "nmod") and preposition in ("before", "after") and not mood.modal:
                also.append(self._order(top, x, child, preposition, dependents, passive))
                notes += [] if loose else [self.opaque("", words).name]
            elif child.has("obl") and preposition == "without" and mood.denied:
                also.append(self.prepositional(preposition, child, x))
            elif (
                child.has("obj", "iobj", "obl")
                and role not in ("", "between", *slots, *dict(roles))
                and (plain or not preposition)
            ):
                slots[role] = child
                notes += [] if role in (SUBJECT, OBJECT) or loose else [role]
            elif (
                child.has("advmod") and (loose or child.lemma == "very") and all(map(_is_plain_adverb, words))
            ):
                marks.add(" ".join(own.text.lower() for own in words))
            elif (
                child.has("advcl")
                and loose
                and [own.xpos for own in parse.children(child, "mark")][-1:] == ["TO"]
                and not any(map(pronoun_of, words))
            ):
                marks.add(self.opaque("", words).name)
            else:
                fixed += words
                also += self.known(top, child) if not mood.modal else []
        if amounts and len(dependents) == 1 and _measures(top):
            across = lemma if lemma in ("wide", "deep", "thick") else ""
            amount = amounts[0]._replace(role=f"{across} {amounts[0].role}".strip())
            return Atom(f"{mood.modal} {MEASURE}".strip(), ((SUBJECT, x),), amounts=(amount,))
        if (
            lemma in listed("placed")
            and list(slots) in (["in"], ["on"], ["at"])
            and len(dependents) == 1
            and not mood.modal
        ):
            return self.prepositional(*next(iter(slots.items())), x)
        if also and len(dependents) == 1 and lemma in listed("happening"):
            return every(*also)
        said = self.opaque(" ".join(filter(None, [*name, *sorted(notes)])), fixed, roles)
        atom = replace(said, marks=frozenset(marks), amounts=tuple(amounts))
        general = verb.xpos != "VBD" and not is_supposed(parse, top) and atom.name != HAVE and not mood.denied

        def filled(waiting: Sequence[tuple[str, Token]], found: tuple[tuple[str, Term], ...]) -> Formula:
            if not waiting:
                return replace(atom, roles=tuple(sorted(found, key=lambda pair: pair[0])))
            (role, noun), *rest = waiting
            bounded = any(own.index in self.quantities for own in parse.children(noun, "nmod", "acl", "amod"))
            generic = (
                not self.quantifier(noun)
                and role != SUBJECT
                and (lemma in listed("of_each") or (bounded and general and noun.xpos == "NNS"))
            )
            return self.quantified(
                noun, lambda term: filled(rest, (*found, (role, term))), generic, mood.denied
            )

        return every(filled(list(slots.items()), atom.roles), *also)

    def _says_when(self, noun: Token) -> bool:
        preposition, quantity = self.preposition(noun), self.quantities.get(noun.index)
        timed = (
            quantity.values[0].is_time if quantity else is_time(noun) or preposition in ("before", "after")
        )
        return (
            timed
            and preposition in ("", "in", "on", "at", "during", "before", "after")
            and noun.deprel != "nmod:poss"
        )

    def known(self, top: Token, child: Token) -> list[Formula]:
        """The clause after a verb such as "confirmed"."""
        return []

    def _order(
        self, top: Token, x: int, other: Token, preposition: str, dependents: Sequence[Token], passive: bool
    ) -> Formula:
        rest = [
            own
            for own in self.below(top, [own for own in dependents if own != other])
            if top.lemma not in listed("happening")
        ]
        name = self.opaque(f"{BEFORE} being" if passive and rest else BEFORE, rest).name
        return self.quantified(
            other, lambda term: holds(name, *((x, term) if preposition == "before" else (term, x)))
        )

    def _comparison(self, top: Token, x: int, tokens: Sequence[Token], mood: Mood) -> Formula | None:
        """ "is taller than", "runs faster than", "has more money than": an order, named by its other words."""
        parse = self.parse
        than = next(
            (own for own in tokens if own.text.lower() == "than" and own.index not in self.quantities), None
        )
        if not than or any(
            own.has("acl", "ccomp", "xcomp") and own != top for own in ancestry(parse, than) if own in tokens
        ):
            return None
        standard = parse.tokens[than.head]
        other = (
            subject_of(parse, standard)
            if standard.lemma in ("do", "be") and not self.dependents(standard)
            else standard
        )
        rest = [own for own in tokens if own.index not in parse.extent(standard)]
        if (
            not other
            or other.xpos[0] not in "NP"
            or not any(own.xpos in ("JJR", "RBR") for own in rest)
            or mood.gap is not None
        ):
            raise Unreadable
        margin = [
            own
            for own in rest
            if own.index in self.quantities or own.text.lower() in ("much", "far", "slightly")
        ]
        words = [
            own.lemma.lower()
            for own in rest
            if own not in margin and own.text.lower() not in ("more", "less", "fewer")
        ]
        turned = any(own.text.lower() in ("less", "fewer") for own in rest) != ("late" in words)
        if {"early", "late"} & set(words):
            words = [BEFORE, *(word for word in words if word not in ("early", "late", *listed("happening")))]
        else:
            words = [MORE, *words]
        name = " ".join([*words, *filter(None, [mood.modal])])
        order = self.quantified(
            other,
            lambda term: holds(name, *((term, x) if turned else (x, term))),
            generic=not self.quantifier(other),
            denied=mood.denied,
        )
        return every(order, self.opaque(mood.modal, tokens, [(SUBJECT, x)])) if margin else order


def _measures(top: Token) -> bool:
    return top.lemma in listed("measuring", "dimensions") or top.text.lower() == "aged"


def _is_plain_adverb(token: Token) -> bool:
    word = token.text.lower()
    return (
        word == "very"
        or word in listed("plain_adverbs")
        or (word.endswith("ly") and word not in listed("weakening"))
    )
