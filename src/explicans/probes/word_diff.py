"""Which words changed between two sentences."""

from difflib import SequenceMatcher
from typing import Literal

from explicans.text.words import fingerprint

Change = Literal["same", "removed", "added"]


def changed_words(before: str, after: str) -> list[tuple[str, Change]]:
    """Runs of words in reading order. Those not "removed", joined by spaces, are `after`.

    Case and the punctuation around a word are no change: decoders write neither capitals nor a full stop.
    """
    old, new = before.split(), after.split()
    was, now = ([fingerprint(word) or word for word in words] for words in (old, new))
    runs: list[tuple[str, Change]] = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if kind in ("replace", "delete"):
            runs.append((" ".join(old[start:end]), "removed"))
        if kind != "delete":
            runs.append((" ".join(new[new_start:new_end]), "same" if kind == "equal" else "added"))
    return runs
