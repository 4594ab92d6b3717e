"""A verb group's code has no number, so the parser checks the decoder's choice of one."""

from collections.abc import Sequence

from explicans.realize.inflection import verb_form
from explicans.realize.nominals import nodes_of, person_of
from explicans.syntax.lexicon import classes_of, lemma
from explicans.syntax.parse import Parse, Parser, Token
from explicans.text.records import Sentence

_OTHER_NUMBER = {"is": "are", "are": "is", "was": "were", "were": "was"}


def renumbered(sentences: Sequence[Sentence], parser: Parser) -> list[dict[int, str]]:
    """For each sentence, the verbs that must change, by their places.

    The parser expects sound text, and may misread a verb of the wrong number. So one changes only if it does
    not agree as it stands, and does agree when it is changed.
    """
    doubted = []
    for row, (sentence, parse) in enumerate(
        zip(sentences, parser([own.words for own in sentences]), strict=True)
    ):
        for token, role in zip(parse.tokens, sentence.roles, strict=True):
            leads = role == "V" and not parse.children(token, "aux", "mark")
            if role in ("V", "O") and (token.is_finite or leads) and not _agrees(parse, token):
                doubted += [(row, token.index, other) for other in _other_number(token.text)]
    changed = [
        [*sentences[row].words[:at], word, *sentences[row].words[at + 1 :]] for row, at, word in doubted
    ]
    found: list[dict[int, str]] = [{} for _ in sentences]
    for (row, at, word), parse in zip(doubted, parser(changed), strict=True):
        if _agrees(parse, parse.tokens[at]):
            found[row][at] = word
    return found


def _other_number(word: str) -> list[str]:
    if word in _OTHER_NUMBER:
        return [_OTHER_NUMBER[word]]
    forms = [verb_form(lemma(word, "V"), tag) for tag in ("VBZ", "VBP")]
    return [form for form in forms if form != word] if word in forms else []


def _agrees(parse: Parse, verb: Token) -> bool:
    if not verb.is_finite:  # but an imperative has no subject to agree with
        return verb.xpos == "VB" and verb.index == 0
    clause = parse.tokens[verb.head] if verb.has("aux", "cop") else verb
    while not (subjects := parse.children(clause, "nsubj", "csubj")) and clause.has("conj"):
        clause = parse.tokens[clause.head]
    if not subjects:
        return False
    subject = subjects[0]
    if subject.text in ("that", "which", "who") and clause.has("acl"):
        subject = parse.tokens[clause.head]
    if any(parse.tokens[at].text.endswith("ing") for at in parse.extent(subject)):
        return True  # "laying eggs" may be one act, or many eggs
    if subject.upos != "PRON" and not classes_of(subject.text) and not parse.children(subject, "conj"):
        return True  # the ending of an unknown word does not show its number
    nodes = nodes_of(parse, ["O"] * len(parse.tokens))
    person = "singular" if subject.has("csubj") else person_of(nodes, nodes[subject.index])
    is_singular = verb.xpos == "VBZ" or verb.text == "was"
    return person is None or is_singular == (person == "singular" or (person, verb.text) == ("first", "was"))
