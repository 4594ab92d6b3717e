"""What followed one verb, fitted to another: its preposition, an infinitive, a second object."""

from collections.abc import Collection, Sequence

from explicans.realize.conjugation import MainClause
from explicans.realize.inflection import verb_form
from explicans.realize.nominals import Node, head_of, person_of, texts, under
from explicans.syntax.lexicon import listed, table
from explicans.syntax.parse import FINITE
from explicans.text.errors import quoted
from explicans.text.function_words import PREPOSITIONS, leads_phrase
from explicans.text.words import join_words


def stands_alone(verb: str) -> bool:
    return verb in listed("object_optional", "ergative", "intransitive") - listed("needs_complement")


def kind_of(phrase: Sequence[Node]) -> str:
    """ "infinitive", "clause", "quality", "noun", or the preposition that leads it."""
    head = head_of(phrase)
    verb = (*under(head, phrase, "aux", "cop"), head)[0]
    if verb.xpos == "VB" and not under(head, phrase, "nsubj") and phrase[0].text != "whether":
        return "infinitive"
    if verb.xpos in (*FINITE, "VB") or under(head, phrase, "nsubj"):
        return "clause"
    return phrase[0].text if leads_phrase(phrase[0].text) else "quality" if head.upos == "ADJ" else "noun"


def fit_complements(clause: MainClause, old: str, asked: Collection[str] = ()) -> str:
    """Changes `clause`, whose verb was `old`, and gives any doubt that remains. The user wrote `asked`."""
    verb, bare, phrase = clause.verb.lemma, len(clause.span("V")) == 1, clause.complement()
    if clause.passive:
        has_none = verb in listed("intransitive") or verb in (*table("needs_preposition"), "have")
        if verb != old and phrase and phrase[0].text == "of" and phrase[0].role not in asked:
            return f"{quoted(verb)} may not take {quoted(join_words(texts(phrase)))}"
        return f"{quoted(verb)} has no passive" * (bare and has_none)
    if verb == old or clause.existential:
        return f"{quoted(verb)} cannot follow 'there'" * (verb != old and verb not in listed("intransitive"))
    lacking = "" if stands_alone(verb) or not bare else f"{quoted(verb)} may need an object"
    if not phrase:  # in "has an effect", the noun is no argument of the verb
        return "" if clause.span("ARGM-PRR") else lacking
    kind, own, first = kind_of(phrase), phrase[0].role in asked, phrase[0]
    prepositions = table("takes_preposition") | table("needs_preposition")
    wanted = prepositions.get(verb) if bare else clause.span("V")[-1].text
    if kind in PREPOSITIONS and len(phrase) > 1:
        if bare and (
            kind == wanted
            or own
            or not (kind == prepositions.get(old) or lacking or verb in table("needs_preposition"))
        ):
            return ""
        if bare or kind in (wanted, prepositions.get(old)):
            clause.drop([first])  # "lives in water" becomes "needs water"
            kind, first = "noun", phrase[1]
    if not bare:
        return ""
    unfit = f"{quoted(verb)} may not take {quoted(join_words(texts(phrase)))}"
    if kind == "infinitive":
        if verb in listed("takes_infinitive", "intransitive"):
            clause.insert(clause.at(first), [Node("to", first.role)] * (first.text != "to"))
        elif not own:
            _inflect(clause, head_of(phrase), "VBG")
        return unfit * (own and verb not in listed("takes_infinitive"))
    if kind == "quality":
        return "" if verb in listed("linking", "describing") else unfit
    if kind == "noun" and verb in table("needs_preposition"):
        clause.insert(clause.at(first), [Node(table("needs_preposition")[verb], first.role)])
    elif kind == "noun" and verb in listed("intransitive") - listed("linking"):
        return f"{quoted(verb)} takes no object; remove {first.role}"
    if not own and old in listed("object_to", "object_bare") and _fit_infinitive(clause, verb):
        return ""
    return (
        unfit * (verb not in listed("takes_clause")) if kind == "clause" else _fit_second(clause, old, asked)
    )


def nominalised(clause: MainClause, asked: Collection[str]) -> bool:
    """Makes an object of a clause that the verb cannot take: "holds the idea that ice melts"."""
    phrase, verb = clause.complement(), clause.verb.lemma
    if not phrase or phrase[0].role in asked or kind_of(phrase) != "clause" or phrase[0].xpos[:1] == "W":
        return False
    if clause.passive or verb in listed("intransitive") or verb in table("needs_preposition"):
        return False
    first = phrase[0]
    lead = "the question whether" if first.text in ("if", "whether") else "the idea that"
    clause.insert(clause.at(first), [Node(word, first.role) for word in lead.split()])
    if first.relation == "mark":
        clause.drop([first])
    return True


def _fit_infinitive(clause: MainClause, verb: str) -> bool:
    """ "Causes ice to melt" becomes "makes ice melt", "means ice melting" or "carries ice that melts"."""
    words = [node for phrase in clause.arguments()[:2] for node in phrase]
    tops = under(clause.verb, words, "xcomp", "ccomp", "advcl") + under(head_of(words), words, "acl")
    verbs = ((*under(top, words, "aux", "cop"), top)[0] for top in tops)
    if not (inner := next((node for node in verbs if node.xpos == "VB"), None)):
        return False
    if not (subject := [node for node in words[: words.index(inner)] if node.xpos != "TO"]):
        return False
    if verb in listed("object_to", "object_bare"):
        _inflect(clause, inner, "VB", "to" * (verb in listed("object_to")))
    elif verb in listed("object_ing") or subject[-1].upos == "PRON":
        _inflect(clause, inner, "VBG")
    else:
        plural = person_of(subject) == "plural"
        _inflect(clause, inner, "VBD" if clause.past else "VBP" if plural else "VBZ", "that")
    return True


def _inflect(clause: MainClause, infinitive: Node, form: str, lead: str = "") -> None:
    """Its "to" gives way to `lead`, and the verbs joined to it change with it."""
    for verb in (
        infinitive,
        *(node for node in under(infinitive, clause.nodes, "conj") if node.xpos == "VB"),
    ):
        before = clause.nodes[clause.at(verb) - 1]
        clause.drop([before] * (before.text == "to"))
        verb.text, verb.xpos = verb_form(verb.lemma, form), form
    clause.insert(clause.at(infinitive), [Node(lead, infinitive.role)] * bool(lead))


def _fit_second(clause: MainClause, old: str, asked: Collection[str]) -> str:
    """ "Gives cows hay" becomes "carries hay to cows"."""
    verb = clause.verb.lemma
    first, second, *_ = [*clause.arguments(), *[list[Node]()] * 2]
    if second and second[0].role not in asked and second[0].text == table("second_object").get(old) == "to":
        second[0].text = "to" if table("second_object").get(verb) == "to" else "for"
    if (
        not second
        or second[0].role in asked
        or verb in listed("two_objects")
        or kind_of(second) not in ("noun", "quality")
    ):
        return ""
    if head_of(first).relation != "iobj":
        return f"{quoted(verb)} may not take an object and then {quoted(join_words(texts(second)))}"
    clause.drop(first)
    lead = Node("to" if table("second_object").get(verb) == "to" else "for", first[0].role)
    clause.insert(clause.at(second[-1]) + 1, [lead, *first])
    return ""
