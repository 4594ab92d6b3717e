"""What a clause says of its subject: its predicates, with their auxiliaries and denials."""

from collections.abc import Sequence

from explicans.logic.formulas import (
    OBJECT,
    SUBJECT,
    Formula,
    Term,
    either,
    every,
    implies,
    negated,
    substituted,
)
from explicans.logic.predicates import Mood, Verbs, measure
from explicans.logic.translation_state import Unreadable, combined
from explicans.syntax.anaphora import is_name, pronoun_of
from explicans.syntax.clauses import subject_of
from explicans.syntax.coordination import grouping, link_before, opener
from explicans.syntax.factuality import purpose_of
from explicans.syntax.lexicon import table
from explicans.syntax.noun_quantifiers import quantifier_of
from explicans.syntax.parse import Token

_OWN = 1_000  # added to a predicate's index, for a variable that no phrase uses


class VerbPhrases(Verbs):
    def predicates(self, tops: Sequence[Token], term: Term, mood: Mood) -> Formula:
        """A "not" reaches over the conjuncts that share its verb, as in "is not red or blue"."""
        parse, runs = self.parse, dict[Token, list[Token]]()
        auxiliaries, cases = dict[Token, tuple[Token, ...]](), dict[Token, str]()
        for before, top in zip([None, *tops], tops, strict=False):
            own, lent = tuple(parse.children(top, "aux", "cop")), auxiliaries[before] if before else ()
            # After "can" or "do", a verb that is tagged as a present tense is an infinitive.
            helped = top.xpos == "VBP" and any(word.xpos == "MD" or word.lemma == "do" for word in lent)
            finite = any(word.is_finite for word in own) or (top.is_finite and not helped)
            shared = [word for word in lent if not own or word.is_finite]
            auxiliaries[top] = own if finite else (*shared, *own)
            cases[top] = self.preposition(top)
            is_bare_noun = top.xpos[0] == "N" and not (own or cases[top])
            if is_bare_noun and before and before.xpos[0] == "N" and is_name(top) == is_name(before):
                cases[top] = cases[before]  # "is in France or Spain"
            link, run = link_before(parse, top), runs[next(reversed(runs))] if runs else []
            apart = link == "but" or (link == "nor" and not any(opener(parse, word) for word in run))
            if not before or finite or apart or self.is_denied(top):
                runs[top] = [top]
            else:
                run.append(top)

        def read(first: Token) -> Formula:
            denied = self.is_denied(first)

            def predicate(top: Token) -> Formula:
                its_mood = mood._replace(auxiliaries=auxiliaries[top])
                said = self._predicate(top, its_mood, cases[top], denied, tops)
                return substituted(said, _OWN + top.index, term)

            return negated(combined(grouping(parse, runs[first]), predicate), denied)

        return combined(grouping(parse, list(runs)), read)

    def _predicate(self, top: Token, mood: Mood, case: str, denied: bool, tops: Sequence[Token]) -> Formula:
        """Without its "not", which the caller puts before it."""
        parse, x = self.parse, _OWN + top.index
        modals = (word.lemma for word in mood.auxiliaries if word.xpos == "MD")
        stated = "".join(table("modality").get(lemma, lemma) for lemma in modals)
        stated = "might" if mood.has("may") and mood.has("have") else stated
        # "Must not" is "cannot", and "might not" denies nothing.
        modal = {"must": "can", "might": "might not"}.get(stated, stated) if denied else stated
        is_plain = modal == stated and not mood.modal and mood.gap is None and not self.occasion
        mood = mood._replace(modal=mood.modal + modal, denied=mood.denied or denied)
        # What hangs from the first of two verbs, and stands after the last, is said of both.
        shared = [word for word in self.dependents(tops[0]) if top != tops[0] and word.index > tops[-1].index]
        dependents = [*self.dependents(top), *shared]
        prepositions = (parse.children(top, "case") or parse.children(tops[0], "case")) if case else []
        tokens = self.below(top, [*prepositions, *dependents])
        try:
            found = self.comparison(top, x, tokens, mood) or self._simple(top, x, dependents, mood, case)
        except Unreadable:
            gap = [] if mood.gap is None else [(OBJECT, mood.gap)]
            found = self.opaque(mood.modal, tokens, [(SUBJECT, x), *gap])
        if is_plain and (case or modal or top.xpos[0] not in "NP"):  # a noun phrase remembers itself
            self.remember(found, x, top, sorted({*mood.auxiliaries, *tokens}, key=lambda token: token.index))
        necessary = [] if denied else self._necessity(top, x, mood)
        return every(negated(found, modal == "might not"), *necessary)

    def _necessity(self, top: Token, x: int, mood: Mood) -> list[Formula]:
        """Who does or can do what follows "to" has met the need, as in "must be 18 to vote"."""
        purpose = purpose_of(self.parse, top)
        is_need = (top.lemma == "need") != (mood.modal == "must")
        if purpose is None or purpose.index in self.handled or not is_need:
            return []
        self.handled.add(purpose.index)
        try:
            dependents = self.dependents(top)
            if top.lemma != "need":
                without_modal = Mood(tuple(word for word in mood.auxiliaries if word.xpos != "MD"))
                met = self._simple(top, x, dependents, without_modal, self.preposition(top))
            elif [own.deprel for own in dependents] == ["obj"]:
                met = self.prepositional("with", dependents[0], x)
            else:
                return []
            goals = (self.predicates(self.members(purpose), x, Mood(modal=modal)) for modal in ("", "can"))
            return [implies(either(*goals), met)]
        except Unreadable:
            return []
        finally:
            self.handled.discard(purpose.index)

    def _simple(self, top: Token, x: int, dependents: Sequence[Token], mood: Mood, case: str) -> Formula:
        if top.index in self.quantities:
            return measure(x, mood, self.amount(top, dependents))
        if top.xpos[0] in "VJR" and not case:
            return self._through_infinitive(top, x, dependents, mood) or self.verbal(top, x, dependents, mood)
        kind = quantifier_of(self.parse, top)
        if mood.modal or mood.gap is not None or (kind in ("no", "only", "all") and not case):
            raise Unreadable
        self.alone.add(top.index)
        if case:
            return self.prepositional(case, top, x)
        is_one = kind == "the" and self.parse.children(top, "det") and top.xpos != "NNS"
        subject = subject_of(self.parse, top)
        if subject and subject.upos == "NOUN" and quantifier_of(self.parse, subject) != "the":
            is_one = False  # "a cell is the unit of life" does not say that there is only one cell
        return self.identity(top, x) if is_one or pronoun_of(top) else self.description(top, x)

    def _through_infinitive(
        self, top: Token, x: int, dependents: Sequence[Token], mood: Mood
    ) -> Formula | None:
        """As in "is allowed to", "managed to" and "failed to"."""
        modal = table("modality").get(top.text.lower(), table("modality").get(top.lemma))
        if modal is None or mood.modal or [own.deprel for own in dependents] != ["xcomp"]:
            return None
        (inner,), denied = dependents, modal.endswith("not")
        has_to = any(mark.xpos == "TO" for mark in self.parse.children(inner, "mark"))
        if subject_of(self.parse, inner) or not has_to:
            return None
        if self.is_denied(inner):
            raise Unreadable
        inside = Mood((), modal.removesuffix("not"), mood.denied or denied, mood.gap)
        return negated(self.predicates(self.members(inner), x, inside), denied)
