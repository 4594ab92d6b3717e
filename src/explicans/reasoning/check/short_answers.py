"""The claim that a bare answer makes: "1921", to "When did the mill open?", says that it opened in 1921."""

import re
from collections.abc import Iterator
from dataclasses import replace

from explicans.quantities import find_quantities
from explicans.quantities.units import TIME
from explicans.realize.inflection import verb_form
from explicans.syntax.clauses import is_statement, subject_of
from explicans.syntax.lexical_overlap import lemmas
from explicans.syntax.lexicon import lemma
from explicans.syntax.parse import Parse, Parser
from explicans.syntax.questions import Question, Tokens, alternatives, read_question
from explicans.text.function_words import in_full
from explicans.text.limits import has_words
from explicans.text.records import Passage, passage
from explicans.text.sentences import split_sentences
from explicans.text.words import as_sentence, join_words

_PREAMBLE = re.compile(r"[*_]*(?:(?:(?:the )?answer(?: is\b:?|:)|A:)[\s*_]*(?=\w))?", re.IGNORECASE)
_YES_OR_NO = re.compile(
    r"(?:(?P<yes>yes|true|correct)|no|false|incorrect|never)(?=[*_]*(?:\s*[,.;:!\u2013\u2014-]|$))",
    re.IGNORECASE,
)
_BY_DEFAULT = {"when": "in", "where": "in", "how": "by", "why": "because of"}


def answered(text: str, question: str, answer: Passage, parser: Parser) -> Iterator[tuple[Passage, str]]:
    """The parts of one sentence of `text`, each with the claim that it makes; "" for a sentence of its own.

    "Yes, it opened in 1921." has two.
    """
    start = _PREAMBLE.match(text, answer.start, answer.end).end()  # type: ignore[union-attr]
    said = passage(text, start, start + len(text[start : answer.end].rstrip("*_")))
    asked, own = parser([split_sentences(question)[-1].text, said.text])
    form, polar = read_question(asked), _YES_OR_NO.match(text, said.start, said.end)
    if form and form.asks and (short := _without_echo(own)):
        (own,) = parser([short])
    if form and not is_statement(own) and (claim := _chosen(form, own)):
        yield said, claim
    elif form and not form.asks and polar:
        claim = _stated(form, denied=not polar["yes"])
        rest = passage(text, said.end - len(re.sub(r"^[\W_]+", "", text[polar.end() : said.end])), said.end)
        (more,) = parser([rest.text]) if has_words(rest.text) else [None]
        if not more or (is_statement(more) and more.root.upos == "AUX"):  # "No, it didn't."
            yield said, claim
        elif is_statement(more):
            yield from [(passage(text, *polar.span()), claim), (rest, "")]
        else:  # "No, in 1921."
            yield said, f"{claim[:-1]}, {'' if polar['yes'] else 'but '}{_uncapitalised(more)}."
    elif _stands_alone(own):
        yield answer, ""
    elif is_statement(own) and not (form and _gives_a_reason(form, own)):
        yield said if start > answer.start else answer, ""
    elif form and form.asks:
        yield said, _stated(form, _filler(form, own))
    else:
        yield said, as_sentence(f'The answer to the question "{question}" is: {_uncapitalised(own)}')


def _stands_alone(answer: Parse) -> bool:
    """An instruction, or a value under its own label, says what it is about."""
    root = answer.root
    instructs = (
        root.xpos == "VB" and answer.children(root, "obj") and not answer.children(root, "nsubj", "mark")
    )
    return bool(instructs or re.search(r"[^\W\d]\**:\** ", answer.text))


def _without_echo(answer: Parse) -> str:
    """ "It was Marie." and "Marie did." say no more than "Marie"."""
    root, subject = answer.root, subject_of(answer, answer.root)
    if subject and root.is_finite and root.lemma == "do" and len(answer.children(root, "obj", "advmod")) == 0:
        return answer.words_of(answer.extent(subject))
    is_cleft = subject and subject.lemma == "it" and root.upos == "PROPN" and answer.children(root, "cop")
    return answer.words_of(range(2, len(answer.tokens))) if is_cleft else ""


def _chosen(question: Question, answer: Parse) -> str:
    """Where the question offers two answers, and this is one of them."""
    if not (offered := alternatives(question)):
        return ""
    rest, *both = offered
    shared = [len(lemmas(_words(one)) & lemmas(answer.text)) for one in both]
    if shared[0] == shared[1]:
        return ""
    taken, left = both if shared[0] > shared[1] else both[::-1]
    if not question.asks:
        return _stated(replace(question, predicate=[*rest, *taken]))
    compares = any(token.xpos in ("JJR", "RBR") for token in rest)
    return (
        _stated(replace(question, predicate=rest), _words(taken))[:-1]
        + f" than {_words(left)}" * compares
        + "."
    )


def _gives_a_reason(question: Question, answer: Parse) -> bool:
    """To "why", a sentence is the reason alone, unless it says again what it is the reason for."""
    asks_why = [token.lemma for token in question.asks] == ["why"]
    return asks_why and lemmas(question.parse.root.text).isdisjoint(lemmas(answer.text))


def _stated(question: Question, filler: str = "", denied: bool = False) -> str:
    auxiliary, root = question.auxiliary, question.parse.root
    helpers = [in_full(auxiliary.text.lower()), *["not"] * denied] if auxiliary else []
    predicate = [in_full(token.text) if token.lemma == "not" else token.text for token in question.predicate]
    if (
        auxiliary
        and auxiliary.lemma == "do"
        and root in question.predicate
        and "not" not in helpers + predicate
    ):
        verbs = [root, *(verb for verb in question.parse.children(root, "conj") if verb.xpos == "VB")]
        for at, token in enumerate(question.predicate):
            predicate[at] = verb_form(token.text, auxiliary.xpos) if token in verbs else token.text
        helpers = []
    predicate[question.gap : question.gap] = [filler] * bool(filler)
    # "According to the text" is not in the text.
    opening = [] if _words(question.opening[:1]).lower() in ("according", "based") else question.opening
    words = [*(token.text for token in (*opening, *question.subject)), *helpers, *predicate]
    if denied and question.subject[0].lemma in ("all", "both", "every", "everyone", "any", "anyone"):
        return f"It is not true that {_stated(question)[0].lower()}{_stated(question)[1:]}"
    return as_sentence(join_words(words))


def _filler(question: Question, answer: Parse) -> str:
    """The answer with what it leaves to the question: "in 1921" for "1921", and "12 crates" for "12"."""
    words, first, (asks, *rest) = _uncapitalised(answer), answer.tokens[0], question.asks
    amount = next((found for found in find_quantities(words) if not found.start), None)
    is_led = first.xpos in ("IN", "TO") and not (amount and not amount.placed)  # "about 40" is not
    counted = rest[1:] if asks.lemma == "how" and rest and rest[0].lemma in ("many", "much") else []
    if (
        counted
        and not lemmas(_words(counted)) & lemmas(words)
        and (answer.root.upos != "NOUN" or words == "none")
    ):
        words = f"{'no' if words == 'none' else words} {_words(counted)}"
    elif asks.lemma == "whose":
        words = f"{words.removesuffix(chr(39) + 's')}'s {_words(rest)}"
    elif [token.lemma for token in rest[1:2]] == ["of"] and amount:  # "what share of the visitors"
        words = f"{words} {_words(rest[1:])}"
    elif asks.lemma == "which" and rest and (answer.root.lemma == "one" or answer.root.upos == "ADJ"):
        words = f"the {words.removeprefix('the ').removesuffix(' one')} {_words(rest)}"
    elif (
        asks.lemma == "how"
        and rest[-1:]
        and rest[-1].upos == "ADJ"
        and rest[0].lemma not in ("many", "much")
        and amount
    ):  # "32 m tall"
        words += f" {rest[-1].text}" * (
            amount.end == len(words) and not question.is_adverbial and not words.isdigit()
        )
    before = [*question.preposition, *question.predicate[: question.gap][-1:]] or question.opening[-1:]
    if before and before[0].upos == "ADP":
        words = words.removeprefix(f"{before[0].lemma} ")
        return (
            words
            if not question.preposition or (is_led and first.lemma != before[0].lemma)
            else f"{_words(question.preposition).lower()} {words}".strip()
        )
    asks_a_time = (
        amount and amount.placed and rest and question.parse.root.upos == "VERB" and question.subject
    )
    if not (question.is_adverbial or asks_a_time) or is_led or (first.upos == "ADV" and not amount):
        return words
    if amount and asks.lemma != "why":
        lasts = [token.lemma for token in rest] == ["long"] and amount.values[0].kind == TIME
        takes = lemma(question.parse.root.text) in ("take", "last")
        lead = (
            amount.placed.split()[0] if amount.placed and not amount.lead else "for" * (lasts and not takes)
        )
    else:
        lead = "because" if is_statement(answer) else _BY_DEFAULT.get(asks.lemma, "") * (not rest)
    return f"{lead} {words}".strip()


def _uncapitalised(answer: Parse) -> str:
    """Without its full stop, and its first capital unless that is a name's."""
    words, first = answer.text.rstrip(".! "), answer.tokens[0]
    is_named = first.upos == "PROPN" or first.text == "I" or not first.text[1:].islower()
    return words if is_named and first.text != "A" else words[0].lower() + words[1:]


def _words(tokens: Tokens) -> str:
    return join_words([token.text for token in tokens])
