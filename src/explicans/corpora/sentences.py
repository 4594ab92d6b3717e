"""Sentences from any source: a user's text or table, or one of the public corpora."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from explicans.corpora.catalog import locate
from explicans.corpora.entailmentbank import SENTENCE_FILE, read_sentences_by_id, read_trees
from explicans.corpora.propbank import read_propbank
from explicans.corpora.treebanks import CONLLU, parse_of, read_blocks
from explicans.corpora.worldtree import read_rows, tables_in
from explicans.io.opening import first_line, name_of, open_text
from explicans.io.tables import OTHER_FORMATS, BadRow, Row, RowReader, converted, nonempty, read_table
from explicans.text.columns import MissingColumn, missing_column
from explicans.text.errors import InputError, quoted, warn
from explicans.text.inputs import SENTENCE
from explicans.text.limits import checked_text, checked_word, has_words
from explicans.text.records import Sentence
from explicans.text.roles import parse_role
from explicans.text.words import join_words

_SPLIT_FILES = ("train.jsonl", "dev.jsonl", "test.jsonl")
_GRIDS = (".csv", ".tsv", ".xlsx", ".xlsm")  # a first row that may or may not be a header
_RECORDS = (".json", ".jsonl", ".ndjson", ".parquet")
_SEPARATOR = re.compile(r"\t|[,;|](?! )")
_ROLE = re.compile(r"O|(?:[CR]-)?(?:V|ARG\S+)")


@dataclass(frozen=True)
class Entry:
    """`cells` are the input row's own columns. `sentence` is set where the file gives words and roles."""

    text: str
    place: str
    cells: dict[str, Any]
    sentence: Sentence | None = None

    @property
    def given(self) -> str | Sentence:
        return self.sentence or self.text


_Entries = Iterator[Entry | BadRow]


@RowReader
def read_sentences(path: str | Path, encoding: str | None) -> _Entries:
    """Each sentence of a file, a folder, a named corpus or standard input ("-"), in order, with repeats."""
    if str(path) == "-":
        entries = _line_entries("-", encoding)
    else:
        found = locate(path)
        entries = _folder_entries(found, encoding) if found.is_dir() else _file_entries(found, encoding)
    return nonempty(entries, f"{name_of(path)} holds no sentences")


def is_entailmentbank(folder: Path) -> bool:
    return all("proof" in first_record(folder / name) for name in ("dev.jsonl", "test.jsonl"))


def is_plain(path: Path, encoding: str | None) -> bool:
    """Whether the file is only text: no table, no records, and no words with their roles."""
    if path.suffix.lower() in (*_GRIDS, *_RECORDS, *OTHER_FORMATS, CONLLU):
        return False
    line = first_line(path, encoding)
    return not (_is_header(line) or first_record(path, encoding) or _with_roles(line))


def _folder_entries(folder: Path, encoding: str | None) -> _Entries:
    named = [folder / name for name in (SENTENCE_FILE, *_SPLIT_FILES) if (folder / name).is_file()]
    if files := named or sorted(folder.glob("esnli_*.csv")):
        for file in files:
            yield from _file_entries(file, encoding)
    elif any(folder.glob("*.tsv")) or any(folder.glob("tables/*.tsv")):
        for table in tables_in(folder):
            yield from (Entry(text, place, {}) for text, place in read_rows(table, encoding=encoding))
    else:
        corpora = "WorldTree, EntailmentBank, PropBank or e-SNLI"
        raise InputError(f"{folder} is not a {corpora} folder; name a file in it")


def _file_entries(path: Path, encoding: str | None) -> _Entries:
    name, ending = name_of(path), path.suffix.lower()
    keys = first_record(path, encoding).keys() if ending in (".json", ".jsonl") else set[str]()
    if keys >= {"context", "proof", "hypothesis"}:
        for tree in read_trees(path, encoding=encoding):
            yield from (Entry(text, f"{tree.place}, {leaf}", {}) for leaf, text in tree.leaves.items())
            yield from (Entry(step.conclusion or "", step.place, {}) for step in tree.steps)
    elif keys >= {"tokens", "pos", "frames"}:
        gold = enumerate(read_propbank(path, encoding=encoding), 1)
        texts = ((join_words(sentence.words), f"{name}, sentence {number}") for number, sentence in gold)
        yield from _with_words((Entry(text, place, {}) for text, place in texts), name)
    elif ending == CONLLU:
        blocks = read_blocks(path, encoding)
        yield from (Entry(parse_of(block).text, place, {}) for place, block in blocks)
    elif ending == ".json" and not SENTENCE.positions(list(keys)):
        sentences = read_sentences_by_id(path, encoding=encoding)
        yield from (Entry(text, f"{name}, entry {key}", {}) for key, text in sentences.items())
    elif ending == ".tsv" and "[SKIP]" in first_line(path, encoding):
        yield from (Entry(text, place, {}) for text, place in read_rows(path, encoding=encoding))
    elif path.name.startswith("esnli_") and ending == ".csv":  # each pair's first explanation
        rows = read_table(path, [SENTENCE], encoding=encoding)
        explanations = (Entry(values["sentence"], row.place, row.cells) for row, values in rows)
        yield from _with_words(explanations, name)
    elif ending in (*_GRIDS, *_RECORDS, *OTHER_FORMATS):
        yield from _table_entries(path, encoding)
    else:
        yield from _line_entries(path, encoding)


def _with_words(found: Iterable[Entry], name: str) -> _Entries:
    """The published corpora have empty explanations, and sentences such as `***`."""
    wordless = 0
    for entry in found:
        if has_words(entry.text):
            yield replace(entry, text=checked_text(entry.text, f"{entry.place}: the sentence"))
        else:
            wordless += 1
    if wordless:
        warn(f"{name}: sentences with no words are skipped: {wordless:,}")


def _table_entries(path: Path, encoding: str | None) -> _Entries:
    """A table can do without a sentence column if it has a single column, or words and roles."""
    name, is_grid = name_of(path), path.suffix.lower() not in _RECORDS
    rows = read_table(path, [replace(SENTENCE, required=is_grid)], encoding=encoding, keep_going=True)
    try:
        return converted(chain([next(rows)], rows), _row_entry)
    except MissingColumn:
        rows = read_table(path, [], encoding=encoding, keep_going=True)
        first = next(rows)
        if isinstance(first, BadRow) or (len(first[0].cells) > 1 and not _tagged_row(first[0])):
            raise
    rows, (top, *others) = chain([first], rows), first[0].cells
    if not others:
        is_sentence, advice = len(top.split()) > 1, "head the column 'sentence' to be sure"
        kind = "a sentence" if is_sentence else "a header"
        warn(f"{name}: the first row, {quoted(top)}, is read as {kind}; {advice}")
        if is_sentence:
            rows = chain([(Row({top: top}, f"{name}, first row"), {})], rows)
            return converted(rows, lambda row, _: _row_entry(Row({"sentence": row.cells[top]}, row.place)))
    return converted(rows, _row_entry)


def _row_entry(row: Row, _: object = None) -> Entry:
    sentence, values = _tagged_row(row), list(row.cells.values())
    if positions := SENTENCE.positions(list(row.cells)):
        text = values[positions[0]]
    elif sentence:
        text = join_words(sentence.words)
    elif len(values) == 1 and isinstance(values[0], str):
        text = values[0]
    else:
        raise missing_column(list(row.cells), [SENTENCE], row.place)
    return Entry(checked_text(text, f"{row.place}: the sentence"), row.place, row.cells, sentence)


def _tagged_row(row: Row) -> Sentence | None:
    # CSV and Excel have no lists: a cell holds one as JSON.
    words, roles = (_from_json(row.cells.get(name)) for name in ("words", "roles"))
    return _tagged(words, roles, row.place) if isinstance(words, list) and isinstance(roles, list) else None


def _tagged(words: list[Any], roles: list[Any], place: str) -> Sentence:
    if len(words) != len(roles):
        raise InputError(f"{place} has {len(words)} words but {len(roles)} roles")
    try:
        return Sentence([checked_word(word, "a word") for word in words], list(map(parse_role, roles)))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _line_entries(path: str | Path, encoding: str | None) -> _Entries:
    name = name_of(path)
    with open_text(path, encoding) as stream:
        lines = ((number, line.strip()) for number, line in enumerate(stream, 1) if line.strip())
        for index, (number, line) in enumerate(lines):
            if index == 0 and _is_header(line):
                if not Path(path).is_file():  # a pipe cannot be read again from its header
                    advice = "give a sentence a line, or name the file"
                    raise InputError(f"{name} starts with a table's header; {advice}")
                yield from _table_entries(Path(path), encoding)
                return
            yield from converted([(Row({"sentence": line}, f"{name}, line {number}"), line)], _line_entry)


def _line_entry(row: Row, line: str) -> Entry:
    place = row.place
    if isinstance(cells := _from_json(line), dict):  # piped from a command run with --json
        return _row_entry(Row(cells, place))
    if tagged := _with_roles(line):
        text = checked_text(line.rpartition("&")[0], f"{place}: the sentence")
        return Entry(text, place, {}, _tagged(*tagged, place))
    return Entry(checked_text(line, f"{place}: the sentence"), place, {})


def _is_header(line: str) -> bool:
    return bool(SENTENCE.positions([cell.strip('"') for cell in _SEPARATOR.split(line)]))


def _with_roles(line: str) -> tuple[list[str], list[str]] | None:
    words, _, roles = map(str.split, line.rpartition("&"))
    # "blood types A & O" is plain text; several roles that miss their words by one are a fault to report.
    tagged = words and roles and all(map(_ROLE.fullmatch, roles)) and (len(roles) > 1 or len(words) == 1)
    return (words, roles) if tagged else None


def _from_json(value: object) -> object:
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def first_record(path: Path, encoding: str | None = None) -> dict[str, Any]:
    record = _from_json(first_line(path, encoding))
    return record if isinstance(record, dict) else {}
