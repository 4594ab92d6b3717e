"""A phrase as a place, a time, a manner, a cause or a purpose: the word that leads it, and its order."""

import re
from collections.abc import Sequence

from explicans.realize.nominals import in_case
from explicans.syntax.clauses import is_statement
from explicans.syntax.lexicon import classes_of, listed, table
from explicans.syntax.parse import Parse
from explicans.text.function_words import PREPOSITIONS, SUBORDINATORS, leads_phrase

# Their order after the verb's arguments, and what leads a noun phrase and a clause in each role.
MODIFIERS = {
    "ARGM-PRR": (0, "", ""),
    "ARGM-MNR": (1, "with", ""),
    "ARGM-COM": (1, "with", ""),
    "ARGM-DIR": (1, "to", ""),
    "ARGM-GOL": (1, "to", ""),
    "ARGM-LOC": (2, "in", "where"),
    "ARGM-TMP": (3, "during", "when"),
    "ARGM-PRP": (4, "for", "so that"),
    "ARGM-CAU": (4, "because of", "because"),
    "ARGM-ADV": (4, "", ""),
}
_PAST = re.compile(r"\b(?:yesterday|ago)\b|^last \w+$|^(?:in )?1\d\d\d$")
_FUTURE = re.compile(r"\btomorrow\b|^next \w+$")


def time_of(words: Sequence[str]) -> str:
    """ "past", "future", or nothing for a time that goes with any tense."""
    text = "" if words[0] in ("since", "from", "by", "until") else " ".join(words)
    return "past" if _PAST.search(text) else "future" if _FUTURE.search(text) else ""


def introduced(role: str, phrase: Parse, old: Sequence[str] = ()) -> list[str]:
    """ "The rain" as a cause is "because of the rain". What it replaces, `old`, may lend its leading word."""
    words, root, (_, of_noun, of_clause) = phrase.words, phrase.root, MODIFIERS.get(role, (0, "", ""))
    if leads_phrase(words[0]) or any(lead.xpos != "POS" for lead in phrase.children(root, "case", "mark")):
        return words
    if is_statement(phrase):
        lent = old[0] if old and old[0] in {*SUBORDINATORS, "as", "after", "before", "until"} - {"so"} else ""
        return [*(lent or of_clause).split(), *words]
    if lead := {("ARGM-PRP", "VB"): "to", ("ARGM-MNR", "VBG"): "by"}.get((role, phrase.tokens[0].xpos)):
        return [lead, *words]
    is_no_noun = len(words) == 1 and classes_of(words[0]) & {"ADJ", "ADV", "NOUN"} in (
        {"ADJ"},
        {"ADV"},
        {"ADJ", "ADV"},
    )
    if (
        root.upos in ("ADV", "ADJ")
        or is_no_noun
        or (role == "ARGM-TMP" and {words[0], words[-1]} & listed("bare_times"))
    ):
        return words
    usual = {"ARGM-LOC": table("place_preposition"), "ARGM-TMP": table("time_preposition")}.get(role, {})
    lent = old[0] if len(old) > 1 and old[0] in PREPOSITIONS - {"to", "due", "as", "in", "on", "at"} else ""
    lead = lent or usual.get(words[-1]) or ("in" if role == "ARGM-TMP" and root.upos == "NUM" else of_noun)
    return [*lead.split(), *in_case(words, subject=False)]
