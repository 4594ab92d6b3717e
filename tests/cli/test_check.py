"""The command around a checker that decides by shared words, so that every verdict is known beforehand."""

import errno
import io
import json
import os
import re
from dataclasses import asdict, replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import explicans
from explicans.io.tables import read_table
from explicans.io.writing import write_table
from explicans.text.checks import Check, Claim, Evidence, as_cases
from explicans.text.records import Passage

SOURCE = "The mill shut in 1921.\nIt  reopened\nin May."
TRUE, FALSE = "It reopened in May.", "The mill shut in 1931."


def passages(pattern, text, start=0, end=None):
    found = re.compile(pattern).finditer(text, start, end or len(text))
    return [Passage(*one.span(), one[0]) for one in found]


class Literal:
    """Doubts each word that the source lacks, and stops at a text that is in `fatal`."""

    def __init__(self):
        self.seen, self.fatal, self.manifest, self._pipeline = [], {}, "literal", self

    def check(self, cases, report, threshold):
        self.threshold = threshold
        return list(map(self.checked, cases))

    def checked(self, case):
        if case.text in self.fatal:
            raise self.fatal[case.text]
        self.seen.append(case)
        claims = [self.claim(case, one) for one in passages(r"\S[^.]*\.?", case.text)]
        worst = min(claims, key=lambda claim: claim.support)
        if case.text == "Unknown.":
            return Check("abstained", 1.0, False, [])
        claims = [replace(claim, miscited=case.text.endswith("[]")) for claim in claims]
        return Check(worst.label, worst.support, worst.label != "supported", claims)

    def claim(self, case, said):
        words = passages(r"\w+", case.text, said.start, said.end)
        doubted = [word for word in words if word.text not in "".join(case.passages)]
        lines = [
            Evidence.of(own, at)
            for at, text in enumerate(case.passages)
            for own in passages(r"\S[^.]*\.?", text)
        ]
        best = max(lines, key=lambda one: sum(w.text in one.text for w in words))
        label, support = ("contradicted", 0.1) if doubted else ("supported", 0.9)
        return Claim(said.start, said.end, said.text, label, support, [best], doubted, f"{len(doubted)} new")


@pytest.fixture(autouse=True)
def checker(monkeypatch, tmp_path):
    literal = Literal()
    monkeypatch.setitem(vars(explicans), "Checker", SimpleNamespace(load=lambda *_, **__: literal))
    monkeypatch.chdir(tmp_path)
    Path("source.txt").write_text(SOURCE)
    Path("text.md").write_text(f"It *reopened* in May. {FALSE}")
    return literal


def table(*claims, name="claims.csv", source=SOURCE):
    write_table(name, [{"id": at, "source": source, "claim": claim} for at, claim in enumerate(claims)])
    return name


def test_the_view_marks_doubted_words_without_colour(cli):
    assert cli("check", "source.txt", "text.md") == (
        0,
        """\
supported     It reopened in May.
  evidence    "It reopened in May."
  because     0 new

contradicted  The mill shut in [[1931]].
  evidence    "The mill shut in 1921."
  because     1 new

verdict       contradicted, but unsure  (1 of 2 claims supported; support 0.10)
""",
        "",
    )


def test_text_is_neither_markup_nor_control_codes(cli):
    odd = "[bold]a[/] :smile: \x1b[2Jb \u202ec"
    printed = cli("check", "-", "--claim", odd, "--question", odd, stdin=odd).stdout
    assert printed.count(r"[bold]a[/] :smile: \x1b[2Jb \u202ec") == 2 and "\x1b" not in printed


def test_json_holds_the_strings_that_its_offsets_count_in(cli, checker):
    row = json.loads(cli("check", "source.txt", "text.md", "--json", "--question", "What  then?").stdout)
    texts = {"source": SOURCE, "claim": f"{TRUE} {FALSE}", "question": "What then?"}
    assert checker.seen == as_cases(tuple(texts.values()))
    assert row == texts | asdict(checker.checked(checker.seen[0]))


@pytest.mark.parametrize("ending", [".csv", ".jsonl", ".parquet", ".xlsx"])
def test_a_table_keeps_its_columns_and_line_breaks(cli, ending):
    assert cli("check", "-i", table(TRUE, FALSE), "-o", f"out{ending}").status == 0
    rows = [row.cells for row, _ in read_table(f"out{ending}", [])]
    assert list(rows[0]) == [
        "id",
        "source",
        "claim",
        "label",
        "support",
        "unsure",
        "claims",
        "skipped",
        "corrected",
    ]
    assert [(row["source"], row["label"]) for row in rows] == [
        (SOURCE, "supported"),
        (SOURCE, "contradicted"),
    ]


def test_excel_never_cuts_a_long_source(cli, checker):
    Path("long.txt").write_text(long := SOURCE * 1_000)
    assert "an Excel cell holds 32,767" in cli("check", "long.txt", "text.md", "-o", "out.xlsx").stderr
    assert not checker.seen
    outcome = cli("check", "-i", table(TRUE, source=long), "-o", "out.xlsx")
    assert outcome.status == 1
    assert "'source' is too long for an Excel cell" in outcome.stderr


@pytest.mark.parametrize("output", [[], ["--json"], ["-o", "out.csv"], ["-o", "out.html"]])
def test_strict_tells_a_verdict_from_an_error(cli, output):
    def status(*words):
        return cli("check", *words, *output, "--strict").status

    assert [status("source.txt", "--claim", claim) for claim in (TRUE, FALSE, "?")] == [0, 1, 2]
    assert [status("-i", table(TRUE, claim, TRUE)) for claim in (TRUE, FALSE, "?")] == [0, 1, 2]
    assert status("-i", table(FALSE, "?"), "--keep-going") == 2


def test_strict_does_not_take_a_crash_for_a_verdict(cli, checker):
    checker.fatal[TRUE] = MemoryError()
    outcome = cli("check", "source.txt", "--claim", TRUE, "--strict")
    assert outcome.status == 2
    assert "MemoryError" in outcome.stderr


@pytest.mark.parametrize("output", ["out.csv", "out.html"])
def test_a_resumed_run_remembers_an_unsupported_row(cli, checker, output):
    words = ["check", "-i", table(FALSE, *[TRUE] * 16, "It shut."), "-o", output, "--strict"]
    checker.fatal["It shut."] = KeyboardInterrupt()
    assert cli(*words).status == 130
    assert not Path("out.html").exists()  # part of a report would pass for the whole
    checker.fatal.clear()
    checker.seen.clear()
    assert cli(*words).status == 1
    assert [case.text for case in checker.seen] == [TRUE, "It shut."]
    resumed = Path(output).read_text("utf-8")
    assert cli(*words).status == 1
    assert Path(output).read_text("utf-8") == resumed


def test_a_report_lists_the_rows_that_it_lacks(cli):
    assert cli("check", "-i", table(TRUE, "?"), "-o", "out.html", "--keep-going").status == 1
    page = Path("out.html").read_text("utf-8")
    assert "1 not checked" in page
    assert "claims.csv, row 3: the text has no words" in page


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give a source and a text, or a file with -i"),
        (["source.txt"], "give a TEXT_FILE or --claim TEXT; a table of sources and claims goes after -i"),
        (["source.txt", "text.md", "--claim", TRUE], "but not both"),
        (["source.txt", TRUE], "does not exist; a claim itself goes after --claim"),
        ([SOURCE * 20, "--claim", TRUE], "does not exist; the source must be in a file"),
        (["https://example.org/a", "text.md"], "is an address; save the page"),
        (["-", "-"], "standard input can be the source or the text"),
        (["source.txt", "--claim", ""], "the claim is empty"),
        (["-i", "claims.csv", "--question", "Why?"], "a table has columns for them"),
        (["source.txt", "text.md", "-o", "out.pdf"], "must end in one of .html, "),
        (["--source", "source.txt", "text.md", "text.md"], "Repeat --source for each source"),
        (["source.txt", "text.md", "--threshold", "50"], "between 0 and 1"),
        (["source.txt", "text.md", "--column", "claim=a"], "--column"),
        (["-i", "claims.csv", "--column", "reply"], "--column takes source=, claim= or question="),
        (["page.html", "text.md", "-o", "page.html"], "is the input file"),
    ],
)
def test_a_mistake_is_named_before_any_work(cli, checker, words, message):
    Path("page.html").write_text(SOURCE)
    outcome = cli("check", *words)
    assert (outcome.status, checker.seen) == (1, [])
    assert message in outcome.stderr


def test_explain_points_a_long_premise_here(cli):
    write_table("pairs.csv", [{"premise": SOURCE * 50, "hypothesis": TRUE}])
    for words in ([SOURCE * 50, TRUE], ["-i", "pairs.csv"]):
        assert "use `explicans check`" in cli("explain", *words).stderr
    assert "explicans check" not in cli("explain", TRUE, SOURCE * 50).stderr


@pytest.mark.parametrize("claims", [(TRUE, FALSE), (FALSE, TRUE)])
def test_every_claim_given_is_checked(cli, checker, claims):
    assert cli("check", "source.txt", "--claim", claims[0], "--claim", claims[1], "--strict").status == 1
    assert tuple(case.text for case in checker.seen) == claims


def test_a_table_with_two_columns_that_could_be_the_source_is_refused(cli):
    write_table("claims.csv", [{"source": "Gazette", "document": SOURCE, "claim": TRUE}])
    assert "'source' and 'document' both give the source" in cli("check", "-i", "claims.csv").stderr


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize(("number", "message"), [(errno.EPIPE, "pipe"), (errno.ENOSPC, "the disk is full")])
def test_an_output_that_fails_is_no_verdict(cli, monkeypatch, flags, number, message):
    class Failing(io.StringIO):
        def write(self, _):
            raise OSError(number, os.strerror(number))

    monkeypatch.setattr("sys.stdout", Failing())
    outcome = cli("check", "source.txt", "--claim", TRUE, "--strict", *flags)
    assert outcome.status == 2 and message in outcome.stderr and "Errno" not in outcome.stderr


def test_files_and_folders_are_passages_in_their_order(cli, checker):
    Path("docs/.git").mkdir(parents=True)
    for name, text in {"b10.txt": "Ten.", "b2.md": "*Two.*", "logo.png": "x", ".git/HEAD": "ref"}.items():
        Path("docs", name).write_text(text)
    outcome = cli("check", "--source", "docs", "--source", "source.txt", "text.md", "--threshold", "0.8")
    assert (checker.seen[0].passages, checker.threshold) == (("Two.", "Ten.", SOURCE), 0.8)
    assert '"The mill shut in 1921." (source.txt)' in outcome.stdout
    assert "logo.png is left out" in outcome.stderr
    row = json.loads(cli("check", "docs", "--claim", "Ten.", "--json").stdout)
    assert row["files"][row["claims"][0]["evidence"][0]["source"]] == str(Path("docs/b10.txt"))


def test_strict_passes_a_refusal_and_fails_a_wrong_citation(cli):
    statuses = [
        cli("check", "source.txt", "--claim", text, "--strict").status for text in ("Unknown.", f"{TRUE}[]")
    ]
    assert statuses == [0, 1]


def test_a_table_ends_with_its_rates(cli):
    outcome = cli("check", "-i", table(TRUE, TRUE, f"{TRUE} {FALSE}", "Unknown."), "--rates", "rates.json")
    assert re.search(r"4 answers +4 claims\nsupported +50% \(\d+ to \d+\) +75% ", outcome.stdout)
    figures = json.loads(Path("rates.json").read_text())
    assert (figures["answers"]["abstained"]["rate"], figures["claims"]["n"]) == (0.25, 4)
    outcome = cli("check", "-i", "claims.csv", "--json")
    assert len(list(map(json.loads, outcome.stdout.splitlines()))) == 4 and "4 answers" in outcome.stderr
