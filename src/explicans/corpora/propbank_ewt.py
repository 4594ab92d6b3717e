"""PropBank publishes its English Web Treebank spans without words; this puts the treebank's words back."""

import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile

from explicans.text.errors import InputError

_POS, _ROLESET, _FIRST_FRAME = 4, 7, 8  # columns of a .gold_skel file


def join_archives(spans_zip: Path, words_zip: Path, folder: Path) -> None:
    """Write each split's roles as .jsonl, less the documents that have no spans, and its trees as .conllu."""
    for name, trees in _members(words_zip, r"en_ewt-ud-\w+\.conllu").items():
        (folder / f"{name.rpartition('-')[2]}.conllu").write_text(trees, encoding="utf-8")
    listings = _members(spans_zip, r"docs/evaluation/ewt\.\w+\.txt")
    skeletons = _members(spans_zip, r"data/google/ewt/.+\.gold_skel")
    treebank = _members(words_zip, r"not-to-release/sources/[^/]+/[^/]+\.conllu")
    for split in ("train", "dev", "test"):
        if f"ewt.{split}" not in listings:
            raise InputError(f"{spans_zip} has no docs/evaluation/ewt.{split}.txt; delete it and try again")
        # The dev list names a file NAME.xml.conllu, and the other two NAME.xml.
        files = listings[f"ewt.{split}"].split()
        documents = (PurePosixPath(file).name.removesuffix(".conllu") for file in files)
        lines = [
            json.dumps(sentence) + "\n"
            for name in documents
            if name in skeletons and name in treebank
            for sentence in join_document(skeletons[name], treebank[name])
        ]
        (folder / f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")


def join_document(skeleton: str, conllu: str) -> Iterator[dict[str, Any]]:
    """Sentences matched by order, less any that the two sources cut into different numbers of tokens."""
    for span_lines, word_lines in zip(_sentences(skeleton), _sentences(conllu), strict=False):
        rows = [line.split() for line in span_lines]
        # Ids such as 3-4 and 8.1 are contractions and elided words, not tokens.
        tokens = [line.split("\t")[1] for line in word_lines if re.match(r"\d+\t", line)]
        if len(tokens) != len(rows):
            continue
        predicates = [index for index, row in enumerate(rows) if row[_ROLESET] != "-"]
        frames = [
            {"predicate": at, "tags": _bio([row[column] for row in rows]), "roleset": rows[at][_ROLESET]}
            for column, at in enumerate(predicates, _FIRST_FRAME)
        ]
        name = next((line.split()[-1] for line in word_lines if line.startswith("# sent_id")), "")
        yield {"id": name, "tokens": tokens, "pos": [row[_POS] for row in rows], "frames": frames}


def _bio(brackets: list[str]) -> list[str]:
    """`(ARG0*`, `*)`, `*` is `B-ARG0`, `I-ARG0`, `O`."""
    tags, inside = [], "O"
    for cell in brackets:
        role = cell.strip("()*")
        tags.append(f"B-{role}" if role else inside)
        inside = "O" if cell.endswith(")") else f"I-{role}" if role else inside
    return tags


def _sentences(document: str) -> list[list[str]]:
    return [block.split("\n") for block in re.split(r"\n\s*\n", document.strip())]


def _members(archive: Path, pattern: str) -> dict[str, str]:
    """The text of each matching file, by its name less the last ending."""
    try:
        with ZipFile(archive) as files:
            names = [name for name in files.namelist() if re.search(f"(^|/){pattern}$", name)]
            return {PurePosixPath(name).stem: files.read(name).decode() for name in names}
    except BadZipFile:
        raise InputError(f"{archive} is not a whole zip archive; delete it and try again") from None
