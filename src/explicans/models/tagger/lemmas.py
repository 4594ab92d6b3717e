"""A lemma as a change of ending, which is what the parser's lemma head classifies."""

from collections.abc import Iterable
from os.path import commonprefix

from explicans.syntax.lexicon import dictionary


def ending_rule(word: str, lemma: str) -> str:
    """From "flies" to "fly" is "ies y"."""
    word, lemma = word.lower(), lemma.lower()
    kept = len(commonprefix([word, lemma]))  # noqa: RUF071 - by characters is what is wanted
    return f"{word[kept:]} {lemma[kept:]}"


def chosen_lemma(word: str, upos: str, xpos: str, rules: Iterable[str]) -> str:
    """By the first of the `rules` that gives a lemma in the dictionary, which knows more irregular words."""
    lower = word.lower()
    changes = (rule.split(" ", 1) for rule in rules)
    found = [lower.removesuffix(old) + new for old, new in changes if lower.endswith(old)] or [lower]
    inflected = xpos in ("NNS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS")
    known = dictionary(lower).get(upos, ()) if inflected or found[0] != lower else ()
    best = next((own for own in found if own in known), (*known, found[0])[0]) or lower
    return word[: len(best)] if upos == "PROPN" and lower.startswith(best) else "I" if best == "i" else best
