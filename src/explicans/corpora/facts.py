"""What is to be proved and from what: tables of hypotheses, and files or corpora of facts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from explicans.corpora.catalog import locate
from explicans.corpora.entailmentbank import SENTENCE_FILE, parse_context, task_file
from explicans.corpora.pairs import pair_files
from explicans.corpora.sentences import is_entailmentbank, is_plain, read_sentences
from explicans.io.documents import MARKED_UP, read_document
from explicans.io.opening import name_of
from explicans.io.tables import TABLE_ENDINGS, BadRow, Column, Row, RowReader, converted, read_table
from explicans.text.block_segmentation import in_list
from explicans.text.columns import MissingColumn, is_empty
from explicans.text.document_structure import readings
from explicans.text.errors import InputError
from explicans.text.input_rows import by_name
from explicans.text.inputs import FACT
from explicans.text.limits import MAX_FACT_FILE, checked_text
from explicans.text.proofs import DISPROVED, PROVED, UNKNOWN, Problem, as_problems, checked_facts
from explicans.text.sentences import split_sentences
from explicans.text.visible import Visible

DEFAULT_CORPUS = "science-facts"

_HYPOTHESIS = Column("hypothesis")
_TITLE = re.compile(r"(?:\w+ ){0,3}(?:facts|premises|rules|given|policy|terms|regulations):", re.IGNORECASE)
_FACTS = Column("facts", ("fact",), required=False, fallback="context")


def read_facts(source: str | Path, encoding: str | None = None) -> tuple[str, ...]:
    """Of EntailmentBank's folder only the file of facts is read: its trees hold their own conclusions."""
    found = Path(source) if str(source) == "-" else locate(source)
    if str(source) == "-" or found.is_fifo():
        with TemporaryDirectory() as folder:  # a file's kind is told by reading its start, and a pipe forgets
            copy = Path(folder, name_of(source))
            copy.write_text(read_document(source, MAX_FACT_FILE, encoding), "utf-8")
            return read_facts(copy)
    if (found / SENTENCE_FILE).is_file():
        found = found / SENTENCE_FILE
    return checked_facts(_facts_of(found, encoding), name_of(found))


def _facts_of(path: Path, encoding: str | None) -> Iterator[str]:
    if path.is_file() and (path.suffix.lower() in MARKED_UP or is_plain(path, encoding)):
        return statements(read_document(path, MAX_FACT_FILE, encoding))
    if path.is_file() and path.suffix.lower() in ("", *TABLE_ENDINGS):
        with suppress(MissingColumn):  # beside a column of facts, an explanation or a text is only a remark
            rows = read_table(path, [FACT], encoding=encoding)
            rows = chain([next(rows)], rows)
            return (checked_text(values["fact"], f"{row.place}: the fact") for row, values in rows)
    return (entry.text for entry in read_sentences(path, encoding=encoding))


def statements(text: str) -> Iterator[str]:
    """A list's lines, or a paragraph's sentences. A question states nothing; an item needs its lead-in."""
    text = Visible(text).text
    sentences = split_sentences(text, in_list)
    read = list(readings(text, sentences))
    leads = {reading.lead for reading in read}
    for number, (sentence, reading) in enumerate(zip(sentences, read, strict=True)):
        if number not in leads and not sentence.text.endswith("?"):
            titled = reading.lead is not None and _TITLE.fullmatch(sentences[reading.lead].text)
            yield sentence.text if titled else reading.text


@RowReader
def read_problems(
    path: str | Path, own_facts: bool, encoding: str | None
) -> Iterator[tuple[dict[str, Any], Problem] | BadRow]:
    """Each row's cells with its problem. Its facts are None unless `own_facts` and it has such a column."""

    rows = read_table(path, [_HYPOTHESIS, _FACTS], encoding=encoding, keep_going=True)
    return converted(rows, lambda row, _: (row.cells, _problem(row, own_facts)))


def given_problems(items: Any) -> list[Problem]:
    """As `as_problems`, and rows too."""
    return as_problems(by_name(items, [_HYPOTHESIS], _problem))


def _problem(row: Row, own_facts: bool = True) -> Problem:
    values = row.values([_HYPOTHESIS, _FACTS])
    hypothesis = checked_text(values["hypothesis"], f"{row.place}: the hypothesis")
    if not (own_facts and _FACTS.positions(list(row.cells))):
        return Problem(hypothesis, place=row.place)
    facts, names = _facts_in(values["facts"], row.place)
    if isinstance(facts, list) and any(map(is_empty, facts)):  # the others keep their numbers
        kept = {f"sent{number}": fact for number, fact in enumerate(facts, 1) if not is_empty(fact)}
        facts, names = list(kept.values()), tuple(kept)
    return Problem(hypothesis, checked_facts(facts, row.place), names, row.place)


def read_labelled_problems(path: Path, encoding: str | None) -> list[tuple[Problem, str]]:
    """Nothing, unless the table has the columns facts and label."""
    found = []
    for cells, problem in read_problems(path, True, encoding=encoding):
        labels = [cell for name, cell in cells.items() if name.strip().lower() == "label"]
        if not labels or problem.facts is None:
            break
        if (label := str(labels[0]).strip().lower()) not in (PROVED, DISPROVED, UNKNOWN):
            raise InputError(f"{problem.place}: the label must be proved, disproved or unknown")
        found.append((problem, label))
    return found


def _facts_in(cell: Any, place: str) -> tuple[Any, tuple[str, ...]]:
    """A list, a list as JSON, EntailmentBank's `sent1: text sent2: text`, or lines and sentences."""
    if is_empty(cell):
        return [], ()
    if not isinstance(cell, str):
        return cell, ()
    text = cell.strip()
    if re.match(r"sent\d+:", text):
        named = parse_context(text, place)
        return list(named.values()), tuple(named)
    if re.match(r"\[\s*[\"'\]]", text):
        try:
            return json.loads(text), ()
        except (ValueError, RecursionError):
            advice = 'write ["one fact", "another"] with double quotes, or a fact a line'
            raise InputError(f"{place}: the facts look like a list, but are not JSON; {advice}") from None
    return list(statements("\n".join(text.splitlines()))), ()


def tree_files(folder: Path, split: Literal["train", "dev", "test"]) -> list[Path]:
    """Of EntailmentBank's two tasks the second, whose trees are the first's with distractors."""
    if not is_entailmentbank(folder):
        return pair_files(folder, split)
    second = task_file(folder, 2, split)
    return [second if second.exists() else task_file(folder, 1, split)]


def corpus_beside(path: Path) -> tuple[Path | None, tuple[str, ...]]:
    """EntailmentBank's file of facts and what it holds, if this is a folder that has one."""
    file = path / SENTENCE_FILE
    return (file, read_facts(file)) if file.is_file() else (None, ())
