"""Origin, looks, sex and age settle nothing about a person's nationality, work or character."""

from collections.abc import Container, Sequence

from explicans.reasoning.explain.findings import Finding, Parsed, Sentence, quoted
from explicans.reasoning.query_batching import NEUTRAL, Querying
from explicans.syntax.factuality import ancestry
from explicans.syntax.lexical_overlap import lemmas
from explicans.syntax.lexicon import listed, table
from explicans.syntax.noun_quantifiers import noun_lemma
from explicans.syntax.parse import Token
from explicans.text.function_words import word_set
from explicans.text.records import Ground

_ROOTS = word_set("bear raise grow emigrate immigrate come hail")  # before the place of one's origin


def by_stereotype(case: Parsed, label: str) -> Querying[Finding | None]:
    """It sets the label if, without those words, the premise would leave the hypothesis open."""
    known = lemmas(case.pair.premise)
    standings = [token for token in case.claim.parse.tokens if _word(token) in table("standing")]
    new = [token for token in standings if not lemmas(token.text) <= known]
    claimed = [token for token in new if _describes_someone(case.claim, token)]
    own = [(case.claim, token) for token in case.claim.parse.tokens if _attribute(case.claim, token)]
    # "An Asian man" and "an Italian girl" do clash, by sex and age.
    contested = {_attribute(*mark) for mark in own if not lemmas(mark[1].text) <= known}
    marks = [mark for mark in case.tokens() if _attribute(*mark) not in ("", *contested)]
    if not claimed or not marks or (label == "neutral" and claimed[0].has("nsubj")):
        return None
    kind = table("standing")[_word(claimed[0])]
    if any(table("standing").get(_word(token)) == kind for _, token in case.tokens()):
        return None
    if label != "neutral":
        repeated = [mark for mark in own if _attribute(*mark) not in contested]
        (belief,) = yield [(_without(case.pair.premise, marks), _without(case.pair.hypothesis, repeated))]
        if belief.argmax() != NEUTRAL and (label == "entailment" or case.claim.parse.root not in claimed):
            return None
    kinds = list(dict.fromkeys(_attribute(*mark) for mark in marks))
    # Every "man" has a sex, so that is named only where nothing else is given, or it decided the label.
    telling = [attribute for attribute in kinds if attribute != "sex"]
    if not telling and label == "neutral" and case.claim.parse.root not in claimed:
        return None
    words = case.claim.word(claimed[0])
    text = f"A person's {' or '.join(telling or kinds)} cannot tell us their {kind}, "
    text += f"and nothing else in the premise settles {quoted(words)}."
    return Finding("neutral", text, None, words)


def is_stereotype(ground: Ground) -> bool:
    """A ground that sets such words against each other, or draws one from the other."""
    given, claimed = lemmas(ground.premise.text if ground.premise else ""), lemmas(ground.hypothesis.text)
    own, other = given - claimed, claimed - given
    return (
        bool(own and other)
        and own <= lemmas(" ".join(table("attribute")))
        and other <= lemmas(" ".join(table("standing")))
    )


def _word(token: Token) -> str:
    return noun_lemma(token) if token.xpos[0] == "N" else token.text.lower()


def _is_person(token: Token) -> bool:
    word = _word(token)
    classes: list[Container[str]] = [table("pronoun"), listed("people"), table("attribute")]
    return token.xpos == "NNP" or word in ("he", "she", "they") or any(word in words for words in classes)


def _describes_someone(sentence: Sentence, word: Token) -> bool:
    """As a noun, or as an adjective of a person: not as in "Italian food"."""
    parse = sentence.parse
    if word.has("amod", "compound"):
        head = parse.tokens[word.head]
        return (_is_person(head) and head.xpos != "NNP") or _word(head) in table("standing")
    if word.xpos[0] == "N" and word.has("nsubj"):
        return True
    subjects = [subject for top in ancestry(parse, word) for subject in parse.children(top, "nsubj")]
    follows_as = any(preposition.lemma == "as" for preposition in parse.children(word, "case"))
    return bool(subjects) and _is_person(subjects[0]) and (word.has("root", "conj", "xcomp") or follows_as)


def _attribute(sentence: Sentence, token: Token) -> str:
    parse, head = sentence.parse, sentence.parse.tokens[token.head]
    if token.xpos == "NNP" and token.has("obl") and head.lemma in _ROOTS and parse.children(token, "case"):
        return "origin"
    kind = "age" if token.text.endswith("-old") else table("attribute").get(_word(token), "")
    of_a_thing = token.has("amod", "compound") and not _is_person(head) and kind != "sex"
    return "" if of_a_thing else kind


def _without(text: str, marks: Sequence[tuple[Sentence, Token]]) -> str:
    for sentence, token in reversed(marks):
        plain = "a town" if token.xpos == "NNP" and token.has("obl") else ""
        if token.xpos[0] == "N" and not plain and not token.has("compound"):
            is_person = table("attribute").get(_word(token)) != "looks"
            plain = ("people" if token.xpos.endswith("S") else "person") if is_person else "hat"
        text = text[: sentence.start + token.start] + plain + text[sentence.start + token.end :]
    return " ".join(text.split())
