"""What followed one verb, fitted to another: its preposition, an infinitive, a second object."""

from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile

from explicans.text import valency
from explicans.text.adjuncts import leads_phrase
from explicans.text.errors import quoted
from explicans.text.inflection import base_of, verb_form
from explicans.text.nominals import PREPOSITIONS, SUBORDINATORS, is_quality, person_of
from explicans.text.verb_group import MainClause, Token, texts
from explicans.text.words import join_words

_AFTER_THERE = ("be", "exist", "remain", "appear", "arise", "come", "live", "lie")
# After the rest, as in "uses fuel to move", an infinitive gives a purpose, which any verb can have.
_CAUSING = (valency.OBJECT_TO | valency.OBJECT_BARE) - {"use", "need", "require", "have"}
_AT_REST = {"to": "for", "into": "in", "onto": "on"}


def fit_complements(clause: MainClause, old_verb: str, asked: Collection[str] = ()) -> list[str]:
    """Changes `clause`, whose verb is new, and gives any doubt that remains. The user wrote `asked`."""
    verb, bare = clause.verb.base, len(clause.span("V")) == 1
    if clause.existential:
        return [] if verb in _AFTER_THERE else [f"{quoted(verb)} does not follow 'there'"]
    if clause.passive and bare and not valency.has_passive(verb):
        return [f"{quoted(verb)} has no passive"]
    doubt = "" if clause.passive else _fit_first(clause, old_verb, asked)
    if not doubt and verb != old_verb:
        doubt = _fit_second(clause, old_verb, asked)
    return [doubt] if doubt else []


def _fit_first(clause: MainClause, old_verb: str, asked: Collection[str]) -> str:
    verb, bare, phrase = clause.verb.base, len(clause.span("V")) == 1, clause.complement()
    lacking = "" if valency.stands_alone(verb) else f"{quoted(verb)} may need an object"
    if not phrase or (clause.at(phrase[0]) != clause.after_verb() and old_verb != "be"):
        # In "has an effect", the noun is no argument of the verb.
        light = any(token.role == "ARGM-PRR" for token in clause.tokens[clause.after_verb() :])
        return lacking if bare and not phrase and not light and verb != old_verb else ""
    first, own = phrase[0], phrase[0].role in asked
    governed = (
        first.text == valency.TAKES_PREPOSITION.get(old_verb) and not own and not _is_infinitive(phrase)
    )
    stays = bare and first.text == valency.TAKES_PREPOSITION.get(verb)
    doubled = not bare and first.text == clause.span("V")[-1].text
    if len(phrase) > 1 and ((governed and not stays) or doubled):
        clause.drop([first])
        phrase, first = phrase[1:], phrase[1]
    if not bare or verb == old_verb:
        return ""

    unfit = f"{quoted(verb)} may not take {quoted(join_words(texts(phrase)))}"
    quality = is_quality(texts(phrase), [token.pos for token in phrase])
    if _is_infinitive(phrase) or (first.pos == "VB" and old_verb in valency.OBJECT_BARE and not own):
        if verb in valency.TAKES_INFINITIVE:
            clause.insert(clause.at(first), [Token("to", first.role, "TO")] * (first.text != "to"))
            return ""
        if own or (verb in valency.INTRANSITIVE and first.text != "to"):
            return unfit
        if verb in valency.INTRANSITIVE:  # "sleeps to rest"
            return ""
        _inflect(clause, phrase[first.text == "to"], "VBG")
    elif old_verb in (*valency.TAKES_CLAUSE, *valency.LINKING) and _is_clause(phrase):
        return "" if verb in valency.TAKES_CLAUSE else unfit
    elif leads_phrase(first.text):
        if not lacking or own or stays or verb in valency.DESCRIBING:
            return ""
        if first.text not in PREPOSITIONS or len(phrase) == 1 or leads_phrase(phrase[1].text):
            return lacking
        clause.drop([first])  # "lives in water" becomes "needs water"
    elif quality:
        return unfit if verb not in valency.DESCRIBING and old_verb in valency.DESCRIBING else ""
    elif verb in valency.INTRANSITIVE - valency.LINKING and verb not in valency.NEEDS_PREPOSITION:
        return f"{quoted(verb)} takes no object; remove {first.role}"
    elif old_verb in _CAUSING and not own:
        _fit_infinitive(clause, old_verb)
    if verb in valency.NEEDS_PREPOSITION:
        first = clause.complement()[0]
        clause.insert(clause.at(first), [Token(valency.NEEDS_PREPOSITION[verb], first.role, "IN")])
    return ""


def _fit_infinitive(clause: MainClause, old_verb: str) -> None:
    """ "Causes ice to melt" becomes "makes ice melt", "means ice melting" or "carries ice that melts"."""
    verb, tokens = clause.verb.base, [token for phrase in clause.arguments()[:2] for token in phrase]
    for at, (before, inner) in enumerate(pairwise(tokens), 1):
        marked = before.text == "to"
        if (
            inner.pos == "VB"
            and (marked or old_verb in valency.OBJECT_BARE)
            and (subject := tokens[: at - marked])
        ):
            break
    else:
        return
    if verb in valency.OBJECT_TO:
        clause.insert(clause.at(inner), [Token("to", inner.role, "TO")] * (not marked))
    elif verb in valency.OBJECT_BARE:
        clause.drop([before] * marked)
    elif verb in valency.OBJECT_ING or subject[-1].pos in ("PRP", "RB"):
        _inflect(clause, inner, "VBG")
    else:
        plural = person_of(texts(subject), [token.pos for token in subject]) == "plural"
        _inflect(clause, inner, "VBD" if clause.past else "VBP" if plural else "VBZ", plural)
        clause.insert(clause.at(inner), [Token("that", inner.role, "WDT")])


def _inflect(clause: MainClause, infinitive: Token, form: str, plural: bool = False) -> None:
    """It loses its "to", and so do the verbs joined to it."""
    verbs, tokens = [infinitive], clause.tokens[clause.at(infinitive) :]
    own = list(takewhile(lambda token: token.role == infinitive.role, tokens))
    for before, token in pairwise(token for token in own if token.pos != "TO"):
        if token.pos == "VB" and before.text in ("and", "or", ",", ";", "/"):
            verbs.append(token)
        elif token.pos == "VB":
            break
    for verb in verbs:
        before = clause.tokens[clause.at(verb) - 1]
        clause.drop([before] * (before.text == "to"))
        verb.text, verb.pos = verb_form(base_of(verb.text, "VB"), form, plural), form


def _fit_second(clause: MainClause, old_verb: str, asked: Collection[str]) -> str:
    """What follows the object, or a passive's verb."""
    verb, phrases = clause.verb.base, clause.arguments()
    if not clause.passive and (len(phrases) < 2 or leads_phrase(phrases[0][0].text)):
        return ""
    usual, source = valency.SECOND_OBJECT.get(verb), False
    for phrase in phrases[not clause.passive :]:
        first, pos = phrase[0], [token.pos for token in phrase]
        source |= first.text == "from"
        if (
            first.role in asked
            or first.role == "ARG0"
            or _is_infinitive(phrase)
            or pos[0][:2] in ("VB", "RB", "WD")
        ):
            continue
        if first.text in _AT_REST:
            if not (source or verb in valency.MOVING or usual in ("to", first.text)):
                first.text = _AT_REST[first.text]
        elif first.text == "of":
            first.text = "of" if verb in valency.TAKES_OF else "with"
        elif leads_phrase(first.text) or _is_clause(phrase):
            continue
        elif is_quality(texts(phrase), pos):
            if verb not in valency.OBJECT_QUALITY:
                return f"{quoted(verb)} may not take an object and then {quoted(join_words(texts(phrase)))}"
        elif old_verb in valency.NAMING and verb not in valency.NAMING | valency.TWO_OBJECTS:
            clause.insert(clause.at(first), [Token("as", first.role, "IN")])
        elif old_verb in valency.TWO_OBJECTS and verb not in valency.TWO_OBJECTS:
            if clause.passive or phrase is not phrases[1]:
                return f"{quoted(verb)} may not take two objects"
            clause.drop(phrases[0])  # "gives cows hay" becomes "carries hay to cows"
            lead = Token("to" if usual == "to" else "for", phrases[0][0].role, "IN")
            clause.insert(clause.at(phrase[-1]) + 1, [lead, *phrases[0]])
    return ""


def _is_infinitive(phrase: Sequence[Token]) -> bool:
    return len(phrase) > 1 and phrase[0].text == "to" and phrase[1].pos == "VB"


def _is_clause(phrase: Sequence[Token]) -> bool:
    """It opens as one does, or has a finite verb that belongs to no relative clause."""
    if phrase[0].text in ("how", "why", "whether", "if", "when"):
        return True
    rest = phrase[phrase[0].text == "that" :]
    plain = takewhile(lambda token: token.pos[:1] != "W" and token.text not in ("that", *SUBORDINATORS), rest)
    finite = any(token.pos in ("VBZ", "VBP", "VBD", "MD") for token in plain)
    return finite or (phrase[0].text, phrase[0].pos) == ("that", "IN")
