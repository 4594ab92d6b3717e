"""The manual's examples give the output that it shows, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

import explicans
from explicans.cli.main import app
from explicans.corpora.pairs import read_pairs
from explicans.io.writing import write_table
from explicans.models.model import Model
from explicans.models.train import load_recipe
from explicans.training.folder import BUNDLED

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

LONG = {"analyze", "evaluate", "ratings", "serve", "sweep", "train"}  # these are parsed, and not run
AT_HAND = {"science-facts", *(folder.name for folder in BUNDLED.iterdir())}
# What the manual supposes that its reader has.
FILES = {
    "pairs.csv": "premise,hypothesis\nA dog runs.,An animal moves.\n",
    "sentences.txt": "Wind causes erosion.\nA fern is a kind of plant.\n",
    "notes.txt": "Wind causes erosion.\n???\n",
}


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline(page, *kinds):
    return [child for token in tokens(page) for child in token.children or () if child.type in kinds]


def blocks(page, *languages):
    return [token for token in tokens(page) if token.type == "fence" and token.info in languages]


def commands(page):
    """The words after `explicans` in each shell line, and whether the line starts with it."""
    for block in blocks(page, "sh", "bash"):
        lines = block.content.replace("\\\n", " ").splitlines()
        for words in (shlex.split(line, comments=True) for line in lines):
            for at, word in enumerate(words):
                if Path(word).name == "explicans" and (not at or words[at - 1] in ("-m", "|", "&&")):
                    yield list(takewhile(lambda one: one not in ("|", ">", "&&"), words[at + 1 :])), not at


def resolved(words):
    """The command that the first words name, and the rest of them."""
    command = get_command(app)
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def is_quick(words):
    named = {value for flag, value in pairwise(words) if flag in ("--model", "--corpus")}
    return words[0] not in LONG and words[:2] != ["data", "get"] and named <= AT_HAND


def each(items):
    return pytest.mark.parametrize("page", [page for page in PAGES if any(items(page))], ids=lambda p: p.name)


@pytest.fixture(scope="module")
def loaded():
    return cache(Model.load.__func__)


@pytest.fixture
def desk(tmp_path, monkeypatch, loaded):
    """A folder to work in, where each model is loaded only once."""
    monkeypatch.setenv("EXPLICANS_FLOAT32", "1")  # which every machine has
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    write_table(tmp_path / "pairs.xlsx", [row.cells for row, _ in read_pairs(tmp_path / "pairs.csv")])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        Model, "load", classmethod(lambda cls, name=None, device=None: loaded(cls, name or cls._default))
    )


def examples(language):
    found = {f"{page.name}:{block.map[0] + 1}": block for page in PAGES for block in blocks(page, language)}
    return pytest.mark.parametrize("block", found.values(), ids=found)


class Checker(doctest.OutputChecker):
    """`...` stands for any text. A number may differ by one in its last place, as it can between machines."""

    def check_output(self, want, got, optionflags=0):
        parts = re.split(r"(\.\.\.|\d+\.\d+)", " ".join(want.split()))
        pattern = "".join(
            re.escape(part) if at % 2 == 0 else ".*?" if part == "..." else r"(\d+\.\d+)"
            for at, part in enumerate(parts)
        )
        found = re.fullmatch(pattern, " ".join(got.split()))
        return bool(found) and all(
            abs(float(shown) - float(real)) < 1.5 * 10 ** -len(shown.partition(".")[2])
            for shown, real in zip(
                (part for part in parts[1::2] if part != "..."), found.groups(), strict=True
            )
        )


@pytest.mark.parametrize(
    ("got", "same"),
    [("a 0.51  b c", True), ("a 0.53 b c", False), ("a 0.50 b", False), ("e 0.50 b c", False)],
)
def test_the_checker_can_fail(got, same):
    assert Checker().check_output("a 0.50\n... c", got) == same


def test_python_is_shown_with_its_output():
    assert not [page.name for page in PAGES if blocks(page, "python")], "write it as a pycon block"


@examples("pycon")
def test_a_python_session_gives_the_output_shown(block, desk):
    session, report = doctest.DocTestParser().get_doctest(block.content, {}, "the manual", None, 0), []
    assert any(example.want for example in session.examples)
    outcome = doctest.DocTestRunner(Checker(), verbose=False).run(session, out=report.append)
    assert not outcome.failed, report[0]


@pytest.mark.parametrize("name", [name for name in explicans.__all__ if name[0].isupper()])
def test_a_docstrings_example_gives_the_output_shown(name, desk):
    runner, report = doctest.DocTestRunner(Checker(), verbose=False), []
    names = {"RoleTagger": explicans.RoleTagger, name: getattr(explicans, name)}
    for example in doctest.DocTestFinder().find(names[name], globs=names):
        assert not runner.run(example, out=report.append).failed, report[0]


@examples("console")
def test_a_console_session_gives_the_output_shown(block, desk, cli):
    for example in re.split(r"^\$ ", block.content.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        program, *words = shlex.split(line, comments=True)
        assert program == "explicans"
        outcome = cli(*words)
        assert Checker().check_output(shown, outcome.stdout or outcome.stderr), outcome


@each(commands)
def test_shell_lines_parse_and_the_quick_ones_run(page, desk, cli):
    for words, alone in commands(page):
        if "--help" in words or (alone and is_quick(words)):
            outcome = cli(*words)
            assert outcome.status == 0, (words, outcome.stderr)
            assert outcome.stdout or "wrote" in outcome.stderr, words
            continue
        command, rest = resolved(words)
        assert not hasattr(command, "commands"), f"no such command: {words}"
        given = command.make_context("explicans", rest).params
        if "recipe" in given and not given["recipe"].endswith(".toml"):
            load_recipe(given["recipe"], given["settings"] or ())


@each(lambda page: inline(page, "code_inline"))
def test_commands_and_flags_in_the_prose_exist(page):
    for span in inline(page, "code_inline"):
        if re.match("explicans [a-z]", span.content):
            command, rest = resolved(span.content.split()[1:])
            assert command.name in span.content.split()[1:], span.content
            flags = {"--help", *(flag for one in command.params for flag in (*one.opts, *one.secondary_opts))}
            assert {word for word in rest if word.startswith("-") and word != "-"} <= flags, span.content


@each(lambda page: blocks(page, "toml"))
def test_recipes_are_accepted(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / "mine.toml").write_text(block.content)
        assert load_recipe(tmp_path / "mine.toml").kind


def anchors(page):
    """As GitHub names them."""
    headings = [text for token, text in pairwise(tokens(page)) if token.type == "heading_open"]
    titles = ["".join(child.content for child in heading.children) for heading in headings]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize(
    "page", [*PAGES, *sorted(BUNDLED.glob("*/README.md"))], ids=lambda page: f"{page.parent.name}/{page.name}"
)
def test_relative_links_lead_somewhere(page):
    broken = []
    for token in inline(page, "link_open", "image"):
        link = urlsplit(token.attrs.get("href") or token.attrs["src"])
        target = page.parent / unquote(link.path) if link.path else page
        found = target.exists() and (not link.fragment or unquote(link.fragment) in anchors(target))
        if not link.scheme and not found:
            broken.append(link.geturl())
    assert not broken
