"""Every command that takes a file gives the clean file's result for each way that people save one."""

import csv
import io
import json
from functools import cache
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from typer.main import get_command

from explicans.cli.main import app
from explicans.models.model import Model
from explicans.text.labels import LABELS
from explicans.text.words import plain_quotes
from explicans.training.folder import find_folder, read_manifest

ODD = ["the dog's café, it runs", "N/A", "null"]
WHO = ("dog", "cat", "girl", "boy", "bird", "man")
SAID = [
    f"the {who} {does}{where}"
    for who, does, where in product(WHO, ("runs", "sings", "swims"), ("", " outside", " because ice melts"))
]
PAIRS = [[text, "the dog is tired", label, text] for text, label in zip(ODD, LABELS, strict=True)]
TABLES = {
    "sentences": [["id", "sentence"], *([number, text] for number, text in enumerate(ODD))],
    "corpus": [["id", "sentence"], *([number % 2, text] for number, text in enumerate([*ODD, *SAID]))],
    "clauses": [["note", "sentence"], *([text, "the dog runs outside"] for text in ODD)],
    "operands": [["first", "second", "third"], ODD],
    "vectors": [["note", "z"], *([text, json.dumps([number - 0.5] * 8)] for number, text in enumerate(ODD))],
    "pairs": [["premise", "hypothesis"], *(row[:2] for row in PAIRS)],
    "labelled": [["premise", "hypothesis", "label", "explanation"], *PAIRS],
    "steps": [["premise_1", "premise_2"], *([text, "a dog is a kind of animal"] for text in ODD)],
    "solved": [["premise_1", "premise_2", "conclusion"], *([text, "the dog runs", text] for text in ODD)],
    "claims": [["source", "claim"], *([text, "the dog runs"] for text in ODD)],
    "problems": [["hypothesis", "facts"], *(["the dog runs", text] for text in ODD)],
    "rated": [
        ["premise", "hypothesis", "label", "explanation", "gold_label", "rating"],
        *([*row, "neutral", rating] for row, rating in zip(PAIRS, (1, 0.5, 0), strict=True)),
    ],
}


def delimited(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\r\n", **dialect}).writerows(rows)
    return text.getvalue().encode(encoding)


def changed(rows, change):
    return [rows[0], *([change(cell) if isinstance(cell, str) else cell for cell in row] for row in rows[1:])]


def titled(rows):
    return [["Our data, second try"], [], rows[0], rows[1], [""] * len(rows[0]), *rows[2:], []]


def marked_with_loose_headers(rows):
    return "csv", delimited([[f" {name.upper()} " for name in rows[0]], *rows[1:]], "utf-8-sig")


def windows_1252_with_semicolons_a_title_and_curly_quotes(rows):
    rows = changed(rows, lambda cell: cell.title() if cell in LABELS else cell.replace("'", "\u2019"))
    return "csv", delimited(titled(rows), "cp1252", delimiter=";")


def utf_16_with_tabs_and_line_breaks(rows):
    rows = changed(rows, lambda cell: cell.upper() if cell in LABELS else cell.replace(" ", "\n", 1))
    return "txt", delimited(rows, "utf-16", delimiter="\t")


def workbook_with_a_title_and_numbered_labels(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in titled(changed(rows, lambda cell: LABELS.index(cell) if cell in LABELS else cell)):
        book.active.append(row)
    book.save(content)
    return "xlsx", content.getvalue()


def named_encoding(rows):
    return "csv", delimited(rows, "utf-16-be"), "--encoding=utf-16-be"


def clean(rows):
    return "csv", delimited(rows, lineterminator="\n")


FORMS = [
    marked_with_loose_headers,
    windows_1252_with_semicolons_a_title_and_curly_quotes,
    utf_16_with_tabs_and_line_breaks,
    workbook_with_a_title_and_numbered_labels,
    named_encoding,
]

# A command, with FILE for the table and a toy model's name in braces.
TINY = "--set=training.steps=1 --set=training.warmup_steps=0"
BRIEF = "--cases=20 --skip=control --skip=meaning --skip=fluency"
CASES = [
    ("pairs", "explain -i FILE --model {explainer} --json"),
    ("claims", "check -i FILE --model {checker} --json"),
    ("problems", "prove -i FILE --model {prover} --json"),
    ("sentences", "tag -i FILE --model {tagger} --json"),
    ("steps", "conclude -i FILE --model {text} --json"),
    ("steps", "conclude --chain -i FILE --model {text} --json"),
    ("sentences", "encode -i FILE --model {unsupervised} --json"),
    ("vectors", "decode -i FILE --model {unsupervised} --json"),
    ("clauses", "edit -i FILE --set V=sings --model {slots} --json"),
    ("operands", "interpolate -i FILE --points 1 --model {unsupervised} --json"),
    ("operands", "combine add -i FILE --no-traverse --model {unsupervised} --json"),
    ("operands", "analogy -i FILE --model {unsupervised} --json"),
    ("sentences", "traverse -i FILE --corpus FILE -n 1 --points 2 --model {unsupervised} --json"),
    ("sentences", "nearest -i FILE --corpus FILE --model {unsupervised} --json"),
    (
        "corpus",
        "steer TEXT --from V=run --to V=sing --corpus FILE --single-walk --model {unsupervised} --json",
    ),
    ("corpus", "topics --corpus FILE --json"),
    ("corpus", "serve --port 0 --corpus FILE"),
    ("corpus", f"analyze FILE --factor id --model {{unsupervised}} --tagger {{tagger}} {BRIEF} -o out"),
    ("labelled", "evaluate {judge} --data FILE --json"),
    ("labelled", "evaluate FILE --judge {judge} --json"),
    ("sentences", "evaluate {unsupervised} --data FILE --json"),
    ("solved", "evaluate {text} --data FILE --json"),
    ("labelled", f"train RECIPE --data FILE -o out {TINY}"),
    ("labelled", f"sweep RECIPE --data FILE --held-out COPY --seeds 1 --no-plot -o out {TINY} --json"),
    ("labelled", "ratings export FILE --data FILE -o out.jsonl"),
    ("rated", "ratings score FILE --json"),
]


@pytest.fixture(scope="module")
def loaded():
    return cache(Model.load.__func__)


@pytest.fixture(scope="module")
def expected():
    return {}


@pytest.fixture
def run(cli, loaded, trained, toy_vae, toy_concluder, toy_prover, toy_recipes, tmp_path, monkeypatch):
    makers = {"slots": toy_vae, "unsupervised": toy_vae, "text": toy_concluder, "prover": toy_prover}
    seen = []

    def load(cls, name=None, device=None):
        return loaded(cls, find_folder(name or cls._default).resolve())

    def served(models, hosts):
        seen.extend(models.sentences)
        return SimpleNamespace(run=lambda sockets: None)

    monkeypatch.setattr("explicans.explorer.server.build_server", served)
    monkeypatch.setattr(Model, "load", classmethod(load))

    def result(table, command, form):
        ending, content, *options = form(TABLES[table])
        (tmp_path / form.__name__).mkdir()
        monkeypatch.chdir(tmp_path / form.__name__)
        names = {"FILE": f"data.{ending}", "COPY": f"copy.{ending}"}
        for name in names.values():
            Path(name).write_bytes(content)
        names |= {"RECIPE": toy_recipes["judge"], "TEXT": "the dog runs outside"}
        words = [
            makers.get(word[1:-1], trained)(word[1:-1]) if word[0] == "{" else names.get(word, word)
            for word in command.split()
        ]
        seen.clear()
        outcome = cli(*words, *options)
        assert outcome.status == 0, outcome.stderr
        if words[0] == "train":
            found = [read_manifest(Path("out")).weights_sha256]
        elif words[0] == "serve":
            found = seen
        elif words[0] == "analyze":
            found = json.loads(Path("out/results.json").read_text())["models"]
        elif "out.jsonl" in words:
            found = list(map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines()))
        else:  # the input's own columns pass through as they were saved
            found = [
                {key: value for key, value in row.items() if key.strip().lower() not in TABLES[table][0]}
                for row in map(json.loads, outcome.stdout.splitlines())
            ]
        assert found and all(found)
        return json.loads(plain_quotes(json.dumps(found, ensure_ascii=False)))

    return result


@pytest.mark.parametrize(
    ("table", "command", "form"),
    [
        pytest.param(table, command, form, id=f"{command.partition(' --')[0]}-{form.__name__}")
        for (table, command), form in product(CASES, FORMS)
        if not command.startswith("analyze") or form is named_encoding  # each analysis takes seconds
        # In these a line break counts: it is quoted back, or it parts two facts.
        if table not in ("claims", "problems") or form is not utf_16_with_tabs_and_line_breaks
    ],
)
def test_each_form_gives_the_clean_files_result(table, command, form, run, expected):
    if command not in expected:
        expected[command] = run(table, command, clean)
    assert run(table, command, form) == expected[command]


def test_every_command_that_reads_a_table_is_among_the_cases():
    def readers(command):
        if any("--encoding" in one.opts for one in command.params):
            yield command.name
        for child in getattr(command, "commands", {}).values():
            yield from readers(child)

    assert set(readers(get_command(app))) == {case.removeprefix("ratings ").split()[0] for _, case in CASES}
