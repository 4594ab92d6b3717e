from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import explicans
from explicans.batch.items import Item, Results, Row, items_of
from explicans.batch.streaming import Job
from explicans.cli.printing import plain, show, tell
from explicans.cli.rows import RowOptions, deliver, row_command, streamed
from explicans.corpora.facts import DEFAULT_CORPUS, read_facts, read_problems
from explicans.io.opening import name_of
from explicans.io.tables import BadRow
from explicans.io.writing import check_output, refuse_overwrite, replacing
from explicans.models import unwrap
from explicans.text.errors import InputError
from explicans.text.limits import checked_text
from explicans.text.proofs import (
    DISPROVED,
    PROVED,
    UNKNOWN,
    Problem,
    Proof,
    note,
    outline,
    proof_row,
    remarks,
    row_proof,
    standings,
    verdict,
)

CHUNK = 16
_STYLES = {PROVED: "bold blue", DISPROVED: "bold red"}
_FACTS = (
    f"A list of facts, a document or a corpus; it replaces a row's own facts. [default: {DEFAULT_CORPUS}]"
)
_USE_ALL = "Every fact is a leaf, as in EntailmentBank's task 1: only the tree is searched for."
_NOTATION = "Print each tree on one line, in EntailmentBank's notation."
_BUILT_IN = (
    f"note: the facts are the built-in, model-written {DEFAULT_CORPUS}. Give your own with --facts FILE"
)
_MORE_FACTS = (
    f"note: the built-in {DEFAULT_CORPUS} are few. Give your own with --facts FILE, or run "
    "`explicans data get entailmentbank` and add --facts entailmentbank"
)


@row_command
def prove(
    asked: RowOptions,
    hypothesis: Annotated[str | None, Argument(metavar="HYPOTHESIS", help="In quotes.")] = None,
    facts: Annotated[str | None, Option("--facts", metavar="FILE", help=_FACTS)] = None,
    use_all: Annotated[bool, Option("--use-all", help=_USE_ALL)] = False,
    notation: Annotated[bool, Option("--notation", help=_NOTATION)] = False,
) -> None:
    """Prove or disprove a hypothesis from facts, step by step, or say what is missing.

    A file has the column hypothesis, and perhaps facts or EntailmentBank's context. For one hypothesis, the
    output may be an .svg file.
    """
    asked.require_one(hypothesis, "a hypothesis")
    picture = asked.output if asked.output and asked.output.suffix.lower() == ".svg" else None
    if picture and asked.source:
        raise InputError("an .svg file holds one proof, so give a hypothesis and not a file with -i")
    if notation and (asked.output or asked.as_json):
        raise InputError("--notation is for the terminal; with -o or --json it is in the column proof")
    if facts == asked.source == "-":
        raise InputError("standard input can hold the hypotheses or the facts, but not both")
    if picture:
        check_output(picture, [".svg"], None)
    refuse_overwrite(asked.output, facts)
    if asked.source:
        rows = read_problems(asked.source, facts is None, encoding=asked.encoding, keep_going=True)
        items = items_of(rows, lambda read: _item(read[1], read[0], read[1].place))
    else:
        items = [_item(Problem(checked_text(hypothesis, "the hypothesis")), {}, "")]
    corpus = read_facts(DEFAULT_CORPUS) if facts is None else read_facts(facts, asked.encoding)
    prover = cache(lambda: unwrap(explicans.Prover.load(asked.model, device=asked.device)))
    borrowed: set[str] = set()  # the labels of the hypotheses that had no facts of their own

    def run(problems: Sequence[Problem]) -> list[Row]:
        proofs = prover().prove(problems, corpus, use_all, origin=name_of(facts or DEFAULT_CORPUS))
        return list(map(proof_row, proofs))

    def note_borrowing(item: Item[Problem], row: Row) -> None:
        if item.value.facts is None:
            borrowed.add(row["label"])

    def display(item: Item[Problem], row: Row) -> None:
        proof = row_proof(item.value.hypothesis, row)
        if not notation:
            _show_tree(proof)
            return
        show(proof.notation)
        if not proof.proved:
            tell(f"{item.place}: {verdict(proof)}" if item.place else verdict(proof), "yellow")

    job = Job(run, CHUNK, lambda: (prover().identity, corpus, use_all), note=note_borrowing)
    with streamed(asked, items, job) as results:
        if picture:
            _draw(results, picture)
        else:
            deliver(asked, results, lambda row: [row], display, apart=not notation)
    if UNKNOWN in borrowed and facts in (None, DEFAULT_CORPUS):
        tell(_MORE_FACTS)
    elif borrowed and facts is None:
        tell(_BUILT_IN)


def _item(problem: Problem, cells: Row, place: str) -> Item[Problem]:
    return Item(problem, {"hypothesis": problem.hypothesis}, cells, place)


def _show_tree(proof: Proof) -> None:
    show(plain(verdict(proof), _STYLES.get(proof.label, "bold yellow")))
    for remark in remarks(proof):
        show(plain(remark, "yellow"))
    states = standings(proof)
    for name, text, step, lasts in outline(proof.steps):
        trunk = "".join("   " if last else "│  " for last in lasts[:-1])
        lead = plain(f"{trunk}{'└─' if lasts[-1] else '├─'} {name}  " if lasts else "", "dim")
        if step is None:
            show(lead, text)
        elif states[name] not in ("failed", "blocked"):
            show(lead, plain(text, "bold"), plain(f"  ({note(step)})", "blue"))
        else:
            show(lead, text, plain(f"  ({note(step)})", "yellow"))


def _draw(results: Results[Problem, Row], path: Path) -> None:
    from explicans.report.proof import proof_svg  # the report's package imports matplotlib

    with replacing(path) as partial:
        ((item, row),) = (outcome for outcome in results if not isinstance(outcome, BadRow))
        proof = row_proof(item.value.hypothesis, row)
        partial.write_bytes(proof_svg(proof))
    tell(f"wrote {path}: {verdict(proof)}")
