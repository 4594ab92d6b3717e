"""Seeded edits to rate, beside plain replacement: python benchmarks/edits.py SENTENCES ... [--count 60]

Each file or corpus gives `--count` of its sentences that the test split holds.
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from random import Random

from explicans import InputError, Sentence, SentenceVAE
from explicans.corpora.sentences import read_sentences
from explicans.corpora.splits import split_of
from explicans.realize.editing import with_spans
from explicans.text.function_words import PREPOSITIONS
from explicans.text.words import join_words, plain_sentence, split_words

PHRASES = """a child, the children, these old machines, a box of tools, the leaves of a tree, salt and sand,
mice, fresh water, a octopus, some of the farmers, an engineer who builds dams, people, every student,
the women"""
VERBS = "carry, took, hidden, watches, making, brought, studies, kept, holding, saw, protect, chosen"
ADDITIONS = {
    "ARGM-NEG": ["not", "not", "never"],
    "ARGM-MOD": ["can", "must", "might"],
    "ARGM-LOC": ["in the city", "near the coast"],
    "ARGM-TMP": ["in winter", "at night", "yesterday", "often"],
    "ARGM-MNR": ["slowly", "with great care"],
    "ARGM-CAU": ["because of the storm", "the heat"],
}
KINDS = ("subject", "verb", "subject", "add", "remove", "negate", "object", "add", "verb", "both")
MOST_WORDS, PARTS = 16, 2


def edit_for(kind: str, sentence: Sentence, random: Random) -> tuple[dict[str, str], list[str]] | None:
    """A new verb is transitive, so it goes to a sentence with a direct object, or to a passive."""
    roles, verb = sentence.roles, sentence.roles.index("V")
    before, after = (
        [role for role in part if role in ("ARG0", "ARG1", "ARG2")] for part in (roles[:verb], roles[verb:])
    )
    agent = "ARG0" in after and sentence.words[roles.index("ARG0")] == "by"
    first = sentence.words[roles.index("ARG1")] if after[:1] == ["ARG1"] else ""
    direct = before[-1:] == ["ARG0"] and first not in ("", "that", *PREPOSITIONS)
    phrase, new_verb = (random.choice(text.replace("\n", " ").split(", ")) for text in (PHRASES, VERBS))
    if kind == "subject" and before:
        return {before[-1]: phrase}, []
    if kind in ("verb", "both") and (direct or agent):
        return {"V": new_verb} | ({before[-1]: phrase} if kind == "both" and before else {}), []
    if kind == "object" and (direct or agent):
        return {"ARG0" if agent else "ARG1": phrase}, []
    if kind == "remove" and (
        optional := [role for role in roles if role.startswith("ARGM")] + ["ARG0"] * agent
    ):
        return {}, [random.choice(sorted(set(optional)))]
    role = "ARGM-NEG" if kind == "negate" else random.choice(list(ADDITIONS)[1:])
    if kind in ("add", "negate") and role not in roles:
        return {role: random.choice(ADDITIONS[role])}, []
    return None


def edits(vae: SentenceVAE, source: str, count: int, seed: int) -> Iterator[dict[str, object]]:
    random, made = Random(seed), 0
    texts = sorted({plain_sentence(e.text) for e in read_sentences(source) if split_of(e.text) == "test"})
    texts = [text for text in texts if len(text.split()) <= MOST_WORDS and not set(text) & set(";/")]
    # Each seed has its own part of the sentences, so that one can be developed on and another reported.
    for text in Random(0).sample(texts, len(texts))[seed * len(texts) // PARTS :]:
        (sentence,) = vae.tagger.tag(text)
        kind = KINDS[made % len(KINDS)]
        if "V" not in sentence.roles or not (edit := edit_for(kind, sentence, random)):
            continue
        changes, remove = edit
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                new = vae.edit(text, changes, remove=remove)
            except InputError as error:
                new = f"refused: {error}"
        spans = {role: split_words(words) for role, words in changes.items()}
        possible = not remove and set(changes) <= set(sentence.roles)
        plain = join_words(with_spans(sentence, spans).words) if possible else None
        said = [str(warning.message) for warning in caught]
        yield {
            "sentence": text,
            "set": changes,
            "remove": remove,
            "text": new,
            "warnings": said,
            "plain": plain,
        }
        if (made := made + 1) == count:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, choices=range(PARTS), default=1)
    options = parser.parse_args()
    vae = SentenceVAE.load("slots", device="cpu")
    for source in options.sources:
        for row in edits(vae, source, options.count, options.seed):
            print(json.dumps(row))


if __name__ == "__main__":
    main()
