"""A phrase as a place, a time, a manner, a cause or a purpose: the word that leads it, and its order."""

import re
from collections.abc import Callable, Sequence

from explicans.text.inflection import base_of, classes_of
from explicans.text.nominals import PREPOSITIONS, SUBORDINATORS, in_case
from explicans.text.words import word_set

# After the verb's arguments, which rank 0.
MODIFIER_ORDER = {
    "ARGM-PRR": 0,
    "ARGM-MNR": 1,
    "ARGM-LOC": 2,
    "ARGM-TMP": 3,
    "ARGM-PRP": 4,
    "ARGM-CAU": 4,
    "ARGM-ADV": 4,
}

_LEADS = {
    "ARGM-LOC": "in",
    "ARGM-TMP": "during",
    "ARGM-MNR": "with",
    "ARGM-COM": "with",
    "ARGM-DIR": "to",
    "ARGM-GOL": "to",
    "ARGM-PRP": "for",
    "ARGM-PNC": "for",
    "ARGM-CAU": "because of",
}
_CLAUSE_LEADS = {"ARGM-LOC": "where", "ARGM-TMP": "when", "ARGM-CAU": "because", "ARGM-PRP": "so that"}
_BY_NOUN = {
    "ARGM-LOC": {
        "on": """beach farm table floor roof wall road street island moon earth mars land ground hill
            mountain shelf bridge coast surface stage bus train lawn planet""",
        "at": "home school work station airport party sea university door market zoo",
    },
    "ARGM-TMP": {
        "at": "night noon midnight dawn dusk sunrise sunset o'clock am pm weekends",
        "on": "monday tuesday wednesday thursday friday saturday sunday mondays saturdays sundays",
        "in": """spring summer autumn fall winter morning afternoon evening past future january february
            march april may june july august september october november december""",
    },
}
_ADVERBS = word_set(
    """here there everywhere nowhere somewhere anywhere outdoors indoors upstairs downstairs abroad
    overhead underground underwater nearby away back north south east west upstream downstream today
    tonight tomorrow yesterday now then soon later earlier again daily twice forever overnight well fast
    hard together alone next thanks owing according using"""
)
_OPENS_A_TIME = ("every", "each", "last", "next", "this", "that", "all", "most", "some", "twice", "once")
_TIMES = "night|week|weekend|month|year|century|time|spring|summer|autumn|fall|winter|[a-z]+day"
_PAST = re.compile(rf"\b(?:yesterday|ago)\b|^last (?:{_TIMES})\b|^(?:in )?1\d\d\d$")
_FUTURE = re.compile(rf"\btomorrow\b|^next (?:{_TIMES})\b")


def leads_phrase(word: str) -> bool:
    return word in PREPOSITIONS or word in SUBORDINATORS


def time_of(words: Sequence[str]) -> str:
    """ "past", "future", or nothing for a time that goes with any tense."""
    text = "" if words[0] in ("since", "from", "by", "until") else " ".join(words)
    return "past" if _PAST.search(text) else "future" if _FUTURE.search(text) else ""


def introduced(
    role: str,
    words: Sequence[str],
    parts_of_speech: Callable[[list[str]], Sequence[str]],
    old: Sequence[str] = (),
) -> list[str]:
    """ "The rain" as a cause is "because of the rain". What it replaces, `old`, may lend its leading word."""
    first, last, given = words[0], words[-1], list(words)
    adverb = {first, last} & _ADVERBS or last == "ago" or ("ADV" in classes_of(last) and last.endswith("ly"))
    led = any(map(leads_phrase, words[:1])) or (
        len(words) > 2 and "ADV" in classes_of(first) and leads_phrase(words[1])
    )
    if led or (role == "ARGM-TMP" and (first in _OPENS_A_TIME or last == "times")):
        return given
    pos = parts_of_speech(given)
    if (
        len(words) > 1
        and {"VBZ", "VBP", "VBD", "MD"}.intersection(pos[1:])
        and not {"that", "which"} & set(words)
    ):
        lead = old[0] if old and old[0] in (*SUBORDINATORS, "as", "after", "before", "until") else ""
        return [*("so that" if lead == "so" else lead or _CLAUSE_LEADS.get(role, "")).split(), *words]
    verbal = "VERB" in classes_of(first) and (pos[0][:2] == "VB" or classes_of(first) == {"VERB"})
    if role in ("ARGM-PRP", "ARGM-PNC") and verbal and base_of(first, "VB") == first:
        return ["to", *words]
    if role == "ARGM-MNR" and verbal and first.endswith("ing"):
        return ["by", *words]
    if adverb or (classes_of(last) and "NOUN" not in classes_of(last) and not last.endswith("ing")):
        return given
    usual = next((lead for lead, nouns in _BY_NOUN.get(role, {}).items() if last in nouns.split()), "")
    usual = "in" if role == "ARGM-TMP" and re.fullmatch(r"\d{4}", last) else usual
    lent = old[0] if len(old) > 1 and old[0] in PREPOSITIONS - {"to", "due", "as", "in", "on", "at"} else ""
    return [*(lent or usual or _LEADS.get(role, "")).split(), *in_case(words, subject=False)]
