"""A lemma as a change of ending, which is what the parser's lemma head classifies."""

from os.path import commonprefix


def ending_rule(word: str, lemma: str) -> str:
    """ "flies" and "fly" give "ies y"."""
    word, lemma = word.lower(), lemma.lower()
    stem = len(commonprefix([word, lemma]))  # noqa: RUF071 - by characters is what is wanted
    return f"{word[stem:]} {lemma[stem:]}"
