"""Why a draft is no conclusion, in words that a user can check against the premises."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations, takewhile

from explicans.reasoning.conclude.links import stray, stutters, term, terms, words_of
from explicans.text.conclusions import copies
from explicans.text.function_words import DENIALS, word_set
from explicans.text.limits import has_words
from explicans.text.words import plain_sentence

_NEVER_LAST = frozenset({"a", "an", "the", "and", "or", "than", "then", "if", "because", "its", ",", "/"})
_PLACES = frozenset({"inside", "outside"})  # which can be all that a rule asks
_CONDITION = re.compile(
    r"\b(?:if|(?<!is )when|whenever|once|provided|(?:as|so) long as)(?: that| both)? "  # "is when" defines
    r"(.+?)(?: then | ,(?! \S+ ,? ?and )|$)"
)
_CONNECTIVES = word_set("if when whenever once provided long unless without or only , ;")
_WHO = re.compile(r"\b(?:who|that|which) (.+)")
_HOLDING = "contains made includes consists full filled"  # these meet no condition
_HEDGES = frozenset({"if", "when", "can", "may", "might", "could", "would", "by"})
_ABSTRACT = frozenset({"something", "things"})  # such a rule is met in quite other words
_PARTIAL = re.compile(r"(?P<word>only|not all|not every) (?P<rest>.+)")
_MEMBER = re.compile(r"(?P<subject>.+?) (?:is|are|am|was|were) (?:an? (?:type|sort) of )?(?P<kind>.+)")
_NEEDING = re.compile(r"\b(?:only|if|when|must|need(?:s|ed)?|require[sd]?|necessary|used|helps?)\b")
_NECESSITIES = [
    re.compile(form)
    for form in (
        r"(?P<goal>.+?),? only (?:if|when) (?P<need>.+)",
        r"only (?P<need>.+?) (?:can|may|get|are) (?P<goal>.+)",
        r"(?P<need>.+?) (?:is|are) (?:required|needed|necessary) (?:to|for) (?P<goal>.+)",
        r"(?P<who>.+?) (?:must|needs? to|ha(?:s|ve) to|needs?|requires?) (?P<need>.+?) to (?P<goal>.+)",
        r"to (?P<goal>.+?) ?, (?P<who>.+?) (?:must|needs?) (?P<need>.+)",
        r"(?P<goal>.+?) requires? (?!\w+ing )(?P<need>.+)",  # what an action brings with it does follow
    )
]


def unlinked(premises: Sequence[str]) -> str:
    """What rules out every draft, or "" if nothing does."""
    apart = stray(premises, _PLACES)
    return f"no shared word links premise {apart[0] + 1} to premise 1" if apart else ""


def flaw(premises: Sequence[str], text: str) -> str:
    """What rules this draft out whatever the verifier says, or "" if nothing does."""
    if not has_words(text):
        return "no draft was written"
    if words_of(text)[-1] in _NEVER_LAST:
        return "the draft is garbled: it breaks off"
    if copied := [at for at, premise in enumerate(premises, 1) if _restates(premise, text, premises)]:
        return f"the draft adds nothing to the words of premise {copied[0]}"
    if copies(text, map(" and ".join, permutations(premises, 2))):
        return "the draft only puts two premises side by side"
    if beside := [at for at, premise in enumerate(premises, 1) if _beside(premise, text, premises)]:
        return f"the draft repeats premise {beside[0]} beside a claim of its own"
    if (most := _most(text)) and (spoken := set(map(_most, premises)) - {""}) and most not in spoken:
        return 'the draft moves "most" to another subject'
    if plural := _pluralised(premises, text):
        return f"the draft is garbled: it makes a plural of {plural!r}"
    return "the draft is garbled: it repeats itself" if stutters(text, premises) else ""


def fallacy(premises: Sequence[str], text: str) -> str:
    """A misuse of a rule that the verifier often overlooks and the words alone can show, or ""."""
    if condition := _skipped(premises, text):
        return f"no premise meets the condition {condition!r}"
    if denied := _overdenied(premises, text):
        return denied
    needed = _only_needed(premises, text)
    return needed and f"a premise makes {needed!r} necessary, and none makes it enough"


def _skipped(premises: Sequence[str], text: str) -> str:
    """A rule's condition that the step passes over while it uses the rule, or "".

    A premise may meet a condition in other words, so this is silent if any has a word to spare.
    """
    for at, rule in enumerate(premises):
        words = words_of(rule)
        # A relative clause ends where the words that the rule shares with the conclusion begin.
        tail = sum(takewhile(bool, map(str.__eq__, words[::-1], words_of(text)[::-1])))
        found = _CONDITION.search(" ".join(words)) or _WHO.search(" ".join(words[:-tail]))
        if not found or " or " in found[1]:
            continue
        stated, drawn = Counter(terms(rule)), set(terms(text))
        given = Counter(one for other in (*premises[:at], *premises[at + 1 :]) for one in set(terms(other)))
        if {one for one, count in given.items() if count == 1}.difference(stated, drawn, terms(_HOLDING)):
            continue
        parts = [part for part in re.split(" , and | and | , ", found[1]) if terms(part)]
        own = {part: {one for one in terms(part) if stated[one] == 1} for part in parts}
        unmet = [part for part, some in own.items() if some and some.isdisjoint({*given, *drawn})]
        outcome = stated.keys() - set(terms(found[1])) - given.keys()
        hedged = _HEDGES.intersection(words_of(text)) or _ABSTRACT.intersection(words)
        asserted = outcome and outcome <= drawn and found.re is _CONDITION and not hedged
        if unmet and (any(some & given.keys() for some in own.values()) or asserted):
            return unmet[0]
    return ""


def _overdenied(premises: Sequence[str], text: str) -> str:
    """A denial drawn from "only" or "not all", of something that another premise puts among its subject."""
    if not DENIALS.intersection(words_of(text)):
        return ""
    for rule, other in permutations(map(" ".join, map(words_of, premises)), 2):
        found, member = _PARTIAL.match(rule), _MEMBER.fullmatch(other)
        if not found or not member or DENIALS.intersection(words_of(other)):
            continue
        kind, subject = terms(member["kind"]), set(terms(member["subject"]))
        among = kind and kind == terms(found["rest"])[: len(kind)] and subject and subject <= set(terms(text))
        if among and (found["word"] != "only" or not DENIALS.intersection(words_of(rule))):
            return f"{found['word']!r} rules nothing out for {member['subject']!r}"
    return ""


def _only_needed(premises: Sequence[str], text: str) -> str:
    """A necessary condition that is met, where the step goes on to assert what it is necessary for."""
    drawn = set(terms(text))
    if _NEEDING.search(plain_sentence(text)) or DENIALS.intersection(words_of(text)):
        return ""
    for at, rule in enumerate(premises):
        others = " ".join((*premises[:at], *premises[at + 1 :]))
        found = next(filter(None, (form.fullmatch(plain_sentence(rule)) for form in _NECESSITIES)), None)
        if not found or _NEEDING.search(plain_sentence(others)):  # to need a thing is not to have it
            continue
        given, need = set(terms(others)), set(terms(found["need"]))
        goal = set(terms(" ".join(part for name, part in found.groupdict().items() if name != "need"))) - need
        if need and need <= given and goal - given and goal - given <= drawn <= goal | given - need:
            return found["need"]
    return ""


def doubt(premises: Sequence[str], text: str) -> str:
    """For a draft that the verifier refuses."""
    given = {"", *(one for premise in premises for one in terms(premise))}
    if new := [word for word in dict.fromkeys(words_of(text)) if term(word) not in given]:
        return f"no premise speaks of {', '.join(map(repr, new))}"
    return "the verifier refused the best draft"


def _beside(premise: str, text: str, premises: Sequence[str]) -> bool:
    """The true half of such a draft would carry the other half past the verifier."""
    own, drawn = words_of(plain_sentence(premise)), words_of(text)
    starts = [("and", *words_of(one)[:1]) for one in premises]
    first = drawn[: len(own)] == own and drawn[len(own) : len(own) + 2] in starts
    head, tail = drawn[: -len(own) - 1], drawn[-len(own) - 1 :]
    subject = any(words_of(one)[: len(head)] == head for one in premises)  # "fog and clouds are wet"
    return first or (tail == ("and", *own) and not subject)


def _most(text: str) -> str:
    """The subject of a sentence that begins with "most"."""
    return "".join(terms(text)[1:2]) if words_of(text)[:1] == ("most",) else ""


def _pluralised(premises: Sequence[str], text: str) -> str:
    """A name or a substance, as in "Copper is a metal", that the draft alone counts."""
    new = set(words_of(text)).difference(*map(words_of, premises))
    bare = (found[1].lower() for one in premises if (found := re.match(r"([A-Z]\w+) is an? ", one)))
    return next((word for word in bare if f"{word}s" in new), "")


def _restates(premise: str, text: str, premises: Sequence[str]) -> bool:
    """It has no content words but the premise's, and is no clause that another premise has set free."""
    own, drawn = set(terms(premise)), set(terms(text))
    if not drawn < own:
        return drawn == own
    if _CONNECTIVES.intersection(words_of(premise)):
        return "if" in words_of(premise) and "if" in words_of(text)
    others = [other for other in premises if other != premise]
    borrowed = set(words_of(text)).difference(words_of(premise)) & set(words_of(" ".join(others)))  # "my bag"
    return not borrowed and all(set(terms(other)) - own for other in others)


def merges(premises: Sequence[str], text: str) -> bool:
    """Whether it lists what the premises say, with a new "and", and so draws nothing from their link."""
    joins = words_of(text).count("and") > sum(words_of(premise).count("and") for premise in premises)
    return joins and set(terms(text)) - {"both"} == set(terms(" ".join(premises))) - {"both"}
