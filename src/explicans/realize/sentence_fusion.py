"""Sentences put together from the words of others. Nothing here says whether they follow."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from explicans.realize.predicate_transfer import Phrase, agreeing, noun_phrase, word_of
from explicans.syntax.clauses import finite_verb, subject_of
from explicans.syntax.factuality import IF, conditions_of, connective
from explicans.syntax.parse import Parse, Token
from explicans.text.words import join_words


def clauses_of(parse: Parse) -> list[str]:
    """The clauses that a sentence asserts side by side, as after ", and" or ";". A rule stays whole."""
    cuts = [0]
    for top in parse.children(parse.root, "conj", "parataxis"):
        start = parse.extent(top).start
        lead = [word.lower() for word in parse.words[max(start - 1, 0) : start + 2]]
        fronted = any(own.index < parse.root.index for own in conditions_of(parse, parse.root))
        if subject_of(parse, top) and (
            ";" in lead or ("," in lead and {"and", "but"} & set(lead) and not fronted)
        ):
            cuts.append(start)
    parts = [parse.tokens[start:stop] for start, stop in pairwise([*cuts, len(parse.tokens)])]
    starts = [
        next((own.index for own in part if not own.has("cc", "punct")), part[0].index)
        for part in parts
        if part
    ]
    return [
        parse.words_of(range(start, part[-1].index + 1)).rstrip(" ,;")
        for start, part in zip(starts, filter(None, parts), strict=True)
    ]


def with_kind(place: Phrase, kind: Phrase | str) -> str:
    """The sentence of `place`, with another noun phrase or a name standing there."""
    parse, top = place.parse, place.top
    leads = [own for own in parse.children(top, "det") if isinstance(kind, str) or own.lemma in ("a", "an")]
    gone = {token.index for token in (*place.tokens, *leads)}
    plural, is_subject = top.xpos.endswith("S"), top.has("nsubj")
    cut_short = any(
        own.index not in gone and own.lemma == "of"
        for child in parse.children(top, "nmod")
        for own in parse.children(child)
    )
    if cut_short or (isinstance(kind, str) and plural and is_subject):
        return ""
    words = kind if isinstance(kind, str) else noun_phrase(kind, plural, bare=not leads and not is_subject)
    return _text(
        [
            words if at == min(gone) else word_of(token)
            for at, token in enumerate(parse.tokens)
            if at == min(gone) or at not in gone
        ]
    )


def chained(first: Parse, second: Parse) -> Iterator[str]:
    """The first's condition, with the second's outcome."""
    conditions = [
        [own for own in conditions_of(parse, parse.root) if connective(parse, own) == IF]
        for parse in (first, second)
    ]
    if all(conditions):
        condition, left_out = first.extent(conditions[0][0]), second.extent(conditions[1][0])
        outcome = [word_of(token) for token in second.tokens if token.index not in left_out]
        while outcome[0] in (",", "then"):
            del outcome[0]
        yield f"{_text([word_of(first.tokens[at]) for at in condition])}, then {_text(outcome)}"


def joined(parses: Sequence[Parse], parallel: bool) -> Iterator[str]:
    """With one subject and several predicates, or several subjects and one predicate.

    With `parallel`, only if they have the same verb, and predicates of the same class.
    """
    subjects, rests, verbs = list[list[str]](), list[list[str]](), list[Token]()
    for parse in parses:
        subject, verb = subject_of(parse, parse.root), finite_verb(parse, parse.root)
        if not (subject and verb) or verb.index < (cut := parse.extent(subject).stop):
            return
        words = [word_of(token) for token in parse.tokens if token.text != "."]
        subjects, rests, verbs = [*subjects, words[:cut]], [*rests, words[cut:]], [*verbs, verb]
    first, verb = parses[0], verbs[0]
    one_verb = all((own.lemma, own.deprel) == (verb.lemma, verb.deprel) for own in verbs)
    one_verb = one_verb and all(rest[0] == own.text for rest, own in zip(rests, verbs, strict=True))
    one_verb = one_verb and len({parse.root.xpos[0] for parse in parses}) == 1
    if all(own == subjects[0] for own in subjects) and (one_verb or not parallel):
        # The verb is said once, unless a denial would then reach over the "and".
        if one_verb and not any({"not", "n't", "no"} & set(rest) for rest in rests):
            yield _text([*subjects[0], verb.text, *_listed([rest[1:] for rest in rests])])
        yield _text([*subjects[0], *_listed(rests)])
    elif (
        one_verb and all(rest[1:] == rests[0][1:] for rest in rests) and not first.children(first.root, "det")
    ):
        yield _text([*_listed(subjects), agreeing(verb, plural=True), *rests[0][1:]])


def _listed(parts: Sequence[Sequence[str]]) -> list[str]:
    return [*[word for part in parts[:-1] for word in (",", *part)][1:], "and", *parts[-1]]


def _text(words: Sequence[str]) -> str:
    return join_words(words).strip(" ,.")
