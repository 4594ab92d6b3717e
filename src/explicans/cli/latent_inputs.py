"""What the commands on the latent space share: their model, their corpus and their input."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
from typer import Argument, Option

import explicans
from explicans import probes
from explicans.batch.items import Item, Items, Row, items_of
from explicans.batch.streaming import CHUNK
from explicans.cli.printing import progress
from explicans.cli.rows import RowOptions
from explicans.corpora.catalog import locate
from explicans.corpora.sentences import Entry, read_sentences
from explicans.io.tables import BadRow, Column, converted, read_table
from explicans.io.writing import refuse_overwrite
from explicans.probes.corpus import as_corpus
from explicans.probes.protocols import holds_meaning
from explicans.text.errors import ExplicansWarning, InputError
from explicans.text.inputs import Given, checked_sentence
from explicans.text.limits import checked_text

BUILT_IN = "science-facts"
FOR_TEXT, FOR_VECTORS = "semantic", "slots"
SOUND = "a plant needs water"  # for `Job.sound`
OneSentence = Annotated[str | None, Argument(metavar="SENTENCE", help="One sentence, in quotes.")]
Corpus = Annotated[str, Option("--corpus", metavar="FILE", help="A file, folder or corpus name.")]

_COLUMNS = (
    Column("first", ("start", "sentence1", "premise")),
    Column("second", ("end", "sentence2", "hypothesis")),
    Column("third", ("sentence3",)),
)


class Space:
    """A model and a corpus, each loaded on first use, so that bad input is refused before any waiting.

    A command that takes or gives vectors, and `edit`, has `slots` by default. The others have `semantic`.
    """

    def __init__(
        self, asked: RowOptions, corpus: str = BUILT_IN, tagged: bool = False, default: str = FOR_TEXT
    ) -> None:
        if asked.output and asked.output.exists():  # otherwise the corpus need not be found yet
            refuse_overwrite(asked.output, locate(corpus))
        self._asked, self._corpus, self._model = asked, corpus, asked.model or default
        self._tagged = tagged

    @cached_property
    def vae(self) -> "explicans.SentenceVAE":
        return explicans.SentenceVAE.load(self._model, device=self._asked.device)

    @cached_property
    def sentences(self) -> list[Given]:
        return list(read_corpus(self._corpus, self._asked.encoding))

    @cached_property
    def corpus(self) -> probes.EncodedCorpus:
        sentences, parts = self.sentences, []
        encode = probes.encode_corpus if self._tagged or holds_meaning(self.vae) else as_corpus
        with progress() as report, warnings.catch_warnings():
            if self._corpus == BUILT_IN:  # of words that the model lacks there, the user can mend nothing
                warnings.simplefilter("ignore", ExplicansWarning)
            for start in range(0, len(sentences), CHUNK):
                report("corpus", start, len(sentences))
                parts.append(encode(self.vae, sentences[start : start + CHUNK]))
        sentences = [sentence for part in parts for sentence in part.sentences]
        return probes.EncodedCorpus(sentences, np.concatenate([part.codes for part in parts]))


def read_corpus(corpus: str, encoding: str | None) -> Iterator[Given]:
    """With the file's own roles if it has them. Checked here, where a message can name the row."""
    for entry in read_sentences(corpus, encoding=None if corpus == BUILT_IN else encoding):
        checked_sentence(entry.given, entry.place)
        yield entry.given


def sentences_of(sentence: str | None, asked: RowOptions) -> Items[Given]:
    """The command's sentence, or those of its file."""
    asked.require_one(sentence is not None, "a sentence")
    if asked.source:
        return items_of(read_sentences(asked.source, encoding=asked.encoding, keep_going=True), _sentence)
    checked_sentence(text := checked_text(sentence, "the sentence"), "the sentence")
    return [Item(text, {"sentence": text}, {})]


def _sentence(entry: Entry) -> Item[Given] | BadRow:
    item = Item(entry.given, {"sentence": entry.text}, entry.cells, entry.place)
    try:
        checked_sentence(item.value, item.place)
    except InputError as error:
        return item.refused(error)
    return item


def operands_of(arguments: Sequence[str | None], asked: RowOptions) -> Items[Sequence[str]]:
    """The command's two or three sentences, or those of each row of a table."""
    columns = _COLUMNS[: len(arguments)]
    asked.require_one(arguments[0] is not None, f"{len(arguments)} sentences")
    if asked.source:
        rows = read_table(asked.source, columns, encoding=asked.encoding, keep_going=True)
        return converted(rows, lambda row, values: _operands(values, row.cells, row.place))
    if arguments[-1] is None:
        raise InputError(f"a sentence is missing; give {len(arguments)}, each in quotes")
    return [_operands({column.name: text for column, text in zip(columns, arguments, strict=True)}, {}, "")]


def _operands(values: Row, cells: Row, place: str) -> Item[Sequence[str]]:
    texts = {}
    for name, text in values.items():
        called = f"{place}: the {name} sentence" if place else f"the {name} sentence"
        texts[name] = checked_text(text, called)
        checked_sentence(text, called)
    # A column that only repeats a result is dropped here, or `merged` would keep it as `input_first`.
    others = {name: value for name, value in cells.items() if name not in texts}
    return Item(list(texts.values()), texts, others, place)
