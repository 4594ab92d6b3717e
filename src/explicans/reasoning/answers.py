"""The claims that an answer makes: "1921", to "When did the mill open?", says that it opened in 1921."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from explicans.text.limits import has_words
from explicans.text.phrases import passage, stem, stems
from explicans.text.quantities import find_quantities
from explicans.text.quantities.units import TIME
from explicans.text.questions import (
    AUXILIARIES,
    BE,
    FINITE,
    PREPOSITIONS,
    Question,
    Word,
    Words,
    parse_question,
)
from explicans.text.records import Passage
from explicans.text.words import as_sentence, join_words, plain_quotes, split_words

Tagger = Callable[[Sequence[list[str]]], list[list[str]]]  # sentences' words to their Treebank tags

_YES_OR_NO = re.compile(
    r"(?:(?P<yes>yes|yeah|yep|true|correct)|no|nope|false|incorrect|never|not at all)"
    r"[*_]*(?:\s*[,.;:!\u2013\u2014-]+[*_]*\s*|$| (?=(?:it|he|she|they|there)\b))",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(
    rf"\w+(?: (?:{'|'.join(AUXILIARIES)}|ca|wo)|'s|'re)(?P<denied>n't| ?not)?", re.IGNORECASE
)
_PREAMBLE = re.compile(r"(?:(?:the )?answer(?: is\b:?|:)|A:)\s*", re.IGNORECASE)
_DUMMY = re.compile(r"(?:it|that|they|there)(?: is| was| are| were|'s) ", re.IGNORECASE)
_CLAUSAL = frozenset(
    {"because", "since", "when", "after", "before", "while", "if", "so", "as", "that", "once"}
)
_TIMES = frozenset({"year", "month", "day", "date", "time", "century", "decade", "season"})
_MEASURES = frozenset({"percentage", "percent", "proportion", "share", "fraction"})
_MOVES = frozenset({"go", "move", "travel", "fly", "sail", "return", "flee", "emigrate", "send", "head"})
_POSSESSIVES = {"his": "he", "her": "she", "its": "it", "their": "they"}


@dataclass(frozen=True)
class Answered:
    """`text` is the claim that characters `start` to `end` of the `answer` make."""

    answer: str
    start: int
    end: int
    text: str
    bare: bool = False

    @property
    def words(self) -> str:
        """Those of `text`, without a full stop."""
        return plain_quotes(self.text).rstrip(".! ").strip()

    def saying(self, claim: str) -> "Answered":
        return replace(self, text=as_sentence(claim), bare=True)

    def place(self, start: int, end: int) -> Passage:
        """The answer's words for those of `text`. A bare answer is right or wrong as a whole."""
        own = self.answer[self.start : self.end]
        if self.bare:
            return passage(self.answer, self.start, self.start + len(own.rstrip(".!") or own))
        if own == self.text:
            return passage(self.answer, self.start + start, self.start + end)
        # Only its first word was replaced.
        shift, first = len(own) - len(self.text), len(re.split(r"\W", own)[0])
        start = start + shift if start + shift >= first else 0
        return passage(self.answer, self.start + start, self.start + max(end + shift, first))


def statements(question: str, answer: str, tag: Tagger) -> list[Answered]:
    """For one sentence of an answer. "Yes, it opened in 1921." makes two claims."""
    if not has_words(answer):
        return []
    start, end = len(answer) - len(answer.lstrip().lstrip("*_")), len(answer.rstrip().rstrip("*_"))
    if (preamble := _PREAMBLE.match(answer, start)) and has_words(answer[preamble.end() :]):
        start = preamble.end()

    def tagged(text: str) -> Words:
        words = split_words(text)
        return [Word(*pair) for pair in zip(words, tag([words])[0], strict=True)] if words else []

    whole, asked = Answered(answer, start, end, answer[start:end]), tagged(question)
    parsed = parse_question(asked)
    polar = _YES_OR_NO.match(answer, start, end)
    if parsed and not parsed.asks and (polar or _ELLIPSIS.fullmatch(whole.words)):
        return _yes_or_no(parsed, whole, polar, tagged)
    if polar and polar.end() == end and not parsed and any(word.tag in FINITE for word in asked[1:]):
        said = question.rstrip("?. ")  # "It opened in 1921?"
        return [whole.saying(said if polar["yes"] else f"It is not true that {said}")]
    # A tagger reads a sentence better with its full stop.
    own, words = whole.words, tagged(whole.text)[: len(split_words(whole.words))]
    if parsed and parsed.asks and len(words) > 1 and words[-1].lower in AUXILIARIES and not parsed.subject:
        own, words = own.rpartition(" ")[0] or own, words[:-1]  # "Marie did."
    if parsed and (dummy := _DUMMY.match(own)) and _is_complement(parsed, words[2:]):  # "It was Marie."
        own, words = own[dummy.end() :], words[2:]
    elif _is_sentence(words) and not _wants(parsed, words):
        return [_resolved(parsed, whole)]
    stated = parsed and _stated(parsed, _uncapitalised(own, words), words)
    return [whole.saying(stated or f'The answer to the question "{question}" is: {own}')]


def _yes_or_no(
    question: Question, whole: Answered, polar: re.Match[str] | None, tagged: Callable[[str], Words]
) -> list[Answered]:
    start = polar.end() if polar else whole.start
    rest = replace(whole, start=start, text=whole.answer[start : whole.end])
    elliptical = _ELLIPSIS.fullmatch(rest.words)  # "It did not."
    yes = bool(polar["yes"]) if polar else not (elliptical and elliptical["denied"])
    verdict = question.affirmed() if yes else question.denied()
    if not polar or elliptical or not has_words(rest.text):
        return [whole.saying(verdict)]
    if not _is_sentence(words := tagged(rest.text)):  # "No, in 1921."
        return [whole.saying(f"{verdict}, {'' if yes else 'but '}{_uncapitalised(rest.words, words)}")]
    word = replace(whole, end=whole.start + len(re.sub(r"[\W_]+$", "", polar[0])))
    return [word.saying(verdict), _resolved(question, rest)]


def _is_sentence(words: Words) -> bool:
    """It has a subject and a finite verb, outside any "because ..." or "the one who ...", and is no title."""
    if not words or all(word.text[0].isupper() for word in words if word.tag in FINITE):
        return False
    if words[0].lower in _CLAUSAL - {"that"} or words[0].tag in ("TO", "WRB", "WP"):
        comma = next((at for at, word in enumerate(words) if word.text == ","), len(words))
        return _is_sentence(words[comma + 1 :]) and words[comma + 1].tag != "CC"
    for at, word in enumerate(words):
        if word.tag in FINITE:
            return (at > 0 and words[at - 1].tag != "DT") or words[0].lower in ("this", "that")
        if word.tag in ("WDT", "WP", "WRB") or (word.lower in _CLAUSAL and at):
            return sum(word.tag in FINITE for word in words[at:]) > 1
    return False


def _wants(question: Question | None, words: Words) -> bool:
    """A reason is a sentence of its own, unless it says again what it is the reason for."""
    if question and question.subject and words[0].lower == "that" and words[1].tag not in FINITE:
        return True  # "What did it find?" "That sleep helps."
    if not question or not question.asks or question.asks[0].lower != "why":
        return False
    said = join_words([word.text for word in words])
    restates = stems(_joined(question.predicate[:1])) & stems(said)
    return not restates and not re.search(r"\b(?:because|due to|so that)\b", said)


def _is_complement(question: Question, words: Words) -> bool:
    """It is the answer itself, and not what is said of some "it" in the question."""
    if not words or not question.asks or any(word.tag.startswith("VB") for word in words):
        return False
    return question.asks[0].lower != "why" or words[0].lower in ("because", "due")


def _resolved(question: Question | None, sentence: Answered) -> Answered:
    """A sentence, with the question's words for the pronoun that it opens with."""
    own = sentence.text
    found = re.match(r"(?:he|she|it|they|his|her|its|their)\b", own, re.IGNORECASE)
    if found and question and (named := _referent(question, found[0].lower())):
        named += "'s" * (found[0].lower() in _POSSESSIVES)
        return replace(sentence, text=named[0].upper() + named[1:] + own[found.end() :])
    return sentence


def _referent(question: Question, pronoun: str) -> str:
    pronoun = _POSSESSIVES.get(pronoun, pronoun)
    if not question.subject and pronoun in ("he", "she"):
        return ""  # it is the one who is asked for
    letters = "".join(_letter(word) for word in question.predicate)
    others = [question.predicate[slice(*found.span())] for found in re.finditer(r"D?M*N+(?:SM*N+)?", letters)]
    phrases = [one for one in [question.subject, *others] if one and one[0].tag not in ("PRP", "EX")]

    def fits(phrase: Words) -> bool:
        head = next(
            (word for word, after in zip(phrase, [*phrase[1:], None], strict=True) if _is_head(word, after)),
            None,
        )
        plural = bool(head and head.tag.endswith("S")) or any(word.lower == "and" for word in phrase)
        named = all(word.tag == "NNP" for word in phrase)
        if pronoun == "it":
            return not plural and not named
        return plural if pronoun == "they" else named

    fitting = [
        *filter(fits, phrases[:1]),
        *filter(fits, phrases[1:] * (pronoun == "it" or not question.subject)),
    ]
    return _joined(next(iter(fitting + phrases[:1]), []))


def _is_head(word: Word, after: Word | None) -> bool:
    return word.tag.startswith("NN") and not (after and after.tag.startswith(("NN", "POS")))


def _letter(word: Word) -> str:
    return {"DT": "D", "PRP$": "D", "JJ": "M", "POS": "S"}.get(word.tag, "N" if word.tag[:2] == "NN" else ".")


def _stated(question: Question, answer: str, words: Words) -> str | None:
    if not question.asks:
        return _chosen(question, answer)
    asks = [word.lower for word in question.asks]
    if "or" in asks or any(
        word.text in ",:" for word in question.predicate[-6:]
    ):  # "Which is older, A or B?"
        cut = next((at for at, word in enumerate(question.predicate) if word.text in ",:"), None)
        if any(word.lower == "or" for word in question.predicate[cut:]) and cut is not None:
            options = re.split(r",? or |, ", _joined(question.predicate[cut + 1 :]))
            others = [one for one in options if not stems(answer) <= stems(one)]
            than = f"than {' and '.join(others)}" * any(
                w.tag in ("JJR", "RBR") for w in question.predicate[:cut]
            )
            question = replace(question, predicate=[*question.predicate[:cut], *[Word(than)] * bool(than)])
    verb = question.predicate[0].lower if question.predicate else ""
    if verb in ("happened", "happens") and not question.subject and _joined(question.predicate[1:2]) == "to":
        return None
    if answer == "never" and question.subject and question.auxiliary:
        return question.denied()
    if asks == ["where"] and stem(verb) in _MOVES and words[0].tag not in (*PREPOSITIONS, "RB"):
        return question.filled(f"to {answer}", adverbial=False)
    if verb == "do" and asks == ["what"] and words[0].tag.startswith("VB"):  # "What did she do?" "Resigned."
        return f"{_joined(question.opening + question.subject)} {answer} {_joined(question.predicate[1:])}"
    led = words[0].tag in PREPOSITIONS and not _opens_with_bound(answer)
    filler = _filler(question, answer, words)
    if question.preposition:
        return question.filled(filler if led else f"{question.preposition[0].text} {filler}", adverbial=True)
    stranded = question.predicate[-1:] if question.subject else question.opening[-1:]
    if stranded and stranded[0].tag in PREPOSITIONS:
        return question.filled(filler.removeprefix(f"{stranded[0].lower} "), adverbial=True)
    timed = (
        asks[0] in ("what", "which") and asks[-1] in _TIMES and bool(question.subject and question.predicate)
    )
    if asks[0] == "how" and len(asks) > 1 and asks[1] not in ("many", "much"):
        return _measured(question, answer, led)
    if question.is_adverbial or timed:
        preposition = (
            "" if led and asks != ["why"] else _preposition("when" if timed else asks[0], answer, words)
        )
        return question.filled(f"{preposition} {answer}".strip(), adverbial=True)
    return question.filled(filler, adverbial=asks[-1] == "times" or asks[-2:-1] in (["a"], ["per"]))


def _filler(question: Question, answer: str, words: Words) -> str:
    """The answer with what it leaves to the question: "12" is "12 crates", and "blue" is "the blue crate"."""
    first, *rest = question.asks
    counts = first.lower == "how"
    noun = rest[counts:]
    if not noun or stems(_joined(noun)) & stems(answer):
        return answer
    things = _joined(noun)
    if first.lower == "whose":
        return f"{answer} {things}" if answer.endswith(("'s", "s'")) else f"{answer}'s {things}"
    if noun[0].lower in _MEASURES:
        return f"{answer} {_joined(noun[1:])}".strip()
    if counts:
        if answer.lower() == "none" and noun[0].lower != "of":
            return f"no {things}"
        if rest[0].lower == "much":
            return answer if things in ("money", "time") else f"{answer} of {things.removeprefix('of ')}"
        return (
            answer if words[-1].tag == "NNS" or words[-1].lower in ("once", "twice") else f"{answer} {things}"
        )
    if noun[0].lower != "of" and words[-1].lower in ("one", "ones") and len(words) > 1:
        return f"{answer.rpartition(' ')[0]} {things}"
    described = first.lower == "which" and noun[0].lower not in {*_TIMES, "of", "colour", "color"}
    if described and words[-1].tag in ("JJ", "JJS") and answer.islower():
        return f"the {answer.removeprefix('the ')} {things}"
    return answer


def _measured(question: Question, answer: str, led: bool) -> str:
    """For "how long", "how old", "how often" and their like."""
    quality, found = question.asks[1].lower, find_quantities(answer)
    lasting = quality == "long" and len(question.asks) == 2 and not led
    lasting &= not found or found[0].values[0].kind == TIME
    verb = next((word.lower for word in question.predicate if word.tag != "RB"), "")
    if len(question.asks) > 2 and not answer.endswith(question.asks[-1].text):  # "how long ago"
        return question.filled(f"{answer} {_joined(question.asks[2:])}", adverbial=True)
    if question.auxiliary in BE and (not verb or verb in ("when", "if") or question.predicate[0].tag == "IN"):
        if quality == "far" and (at := [word.lower for word in question.subject]).count("from"):
            cut = at.index("from")
            question = replace(question, subject=question.subject[:cut], predicate=question.subject[cut:])
        sized = quality in ("long", "tall", "high", "wide", "deep", "thick", "old")
        ends = bool(found) and found[-1].end == len(answer) and not answer.isdigit()
        return question.filled(f"{answer} {quality}" if sized and ends else answer, adverbial=False)
    if verb in ("take", "last") or any(word.lower in ("take", "last") for word in question.predicate[:2]):
        return question.filled(answer, adverbial=False)
    return question.filled(f"for {answer}" if lasting else answer, adverbial=True)


def _preposition(asks: str, answer: str, words: Words) -> str:
    """That which an answer to "when", "where", "why" or "how" has left out."""
    first = words[0]
    if asks == "why":
        if re.match(r"(?:because|since|as|so|to|for|due|owing|thanks|in order|out of)\b", answer):
            return ""
        return "because" if _is_sentence(words) else "because of"
    if (first.tag in ("RB", "WRB") and not find_quantities(answer)) or first.lower in (
        "every",
        "last",
        "next",
    ):
        return ""
    if asks == "when":
        found = find_quantities(answer)
        if found and found[0].placed and not found[0].start:
            return "" if found[0].lead else found[0].placed.split()[0]
        if words[-1].lower in ("ago", "later", "earlier", "yesterday", "today") or (
            found and not found[0].placed
        ):
            return ""
        return "on" if re.search(r"days?\b", answer) else "in"
    return "in" if asks == "where" else "by" if len(words) > 1 or first.tag[:2] in ("NN", "VB") else ""


def _opens_with_bound(answer: str) -> bool:
    """Its "about" or "over" is part of an amount."""
    return any(not one.start and not one.placed for one in find_quantities(answer))


def _chosen(question: Question, answer: str) -> str | None:
    """ "Is the door red or blue?" "Blue." The options are taken to be of one length."""
    words = question.predicate
    at = next((at for at, word in enumerate(words) if word.lower == "or"), None)
    if at is None:
        return None
    right = words[at + 1 :]
    if at == 1 and len(right) > 1 and words[0].tag == right[0].tag:  # "approve or reject the plan"
        verb = right[0] if stems(answer) & stems(right[0].text) else words[0]
        known = stems(answer) & stems(verb.text)
        return replace(question, predicate=[verb, *right[1:]]).affirmed() if known else None
    alike = [n for n in range(at) if right and words[n].lower == right[0].lower]
    start = alike[-1] if alike else max(at - len(right), question.auxiliary not in BE)
    chosen = [one for one in (words[start:at], right) if stems(answer, True) <= stems(_joined(one), True)]
    return replace(
        question, predicate=words[:start] + (chosen[0] if len(chosen) == 1 else [Word(answer)])
    ).affirmed()


def _uncapitalised(answer: str, words: Words) -> str:
    """Its first word, unless that is a name or opens a title."""
    first = words[0]
    titled = first.tag == "DT" and any(word.tag in FINITE and word.text[0].isupper() for word in words)
    named = first.tag.startswith("NNP") or first.text[1:] != first.lower[1:] or first.text == "I"
    return answer if named or titled else answer[0].lower() + answer[1:]


def _joined(words: Words) -> str:
    return join_words([word.text for word in words])
