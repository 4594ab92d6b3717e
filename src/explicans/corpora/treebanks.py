"""Treebanks in CoNLL-U."""

from collections.abc import Iterator
from pathlib import Path

import conllu

from explicans.corpora.opening import open_text
from explicans.syntax.parse import UNKNOWN, Parse, Token


def read_treebank(path: Path, *, encoding: str | None = None) -> Iterator[Parse]:
    with open_text(path, encoding) as lines:
        for sentence in conllu.parse("".join(lines)):
            text, tokens = "", []
            for index, row in enumerate(sentence.filter(id=lambda number: isinstance(number, int))):
                feats = "|".join(f"{k}={v}" for k, v in (row["feats"] or {}).items()) or UNKNOWN
                tokens.append(
                    Token(
                        index,
                        row["form"],
                        row["lemma"],
                        row["upos"],
                        row["xpos"] or UNKNOWN,
                        feats,
                        row["head"] - 1,
                        row["deprel"],
                        len(text),
                        len(text) + len(row["form"]),
                    )
                )
                text += row["form"] + ("" if (row["misc"] or {}).get("SpaceAfter") == "No" else " ")
            yield Parse(text.rstrip(), tuple(tokens))
