from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from explicans.batch.progress import tracked
from explicans.models import unwrap
from explicans.models.model import Model
from explicans.models.tagger.pipeline import TaggerPipeline, with_roles
from explicans.models.tagger.recipe import TaggerRecipe
from explicans.syntax.parse import Parse, Parser
from explicans.text.inputs import SentenceLike, as_sentences, sentence_items
from explicans.text.language import warn_if_unreadable
from explicans.text.records import Passage, Sentence
from explicans.text.result_base import Results
from explicans.text.visible import Visible

_CHUNK = 256  # sentences between reports of progress


class RoleTagger(Model[TaggerPipeline]):
    """Finds a sentence's verbs and labels each one's arguments with PropBank roles, and parses it."""

    _kind = _default = "tagger"
    _schema, _new_pipeline = TaggerRecipe, TaggerPipeline

    def tag(self, sentences: SentenceLike | Iterable[SentenceLike]) -> list[Sentence]:
        """The roles of each sentence. One with no verb has no frames, and only `O` roles.

        Args:
            sentences: each a text or a list of words. A list of strings is a list of sentences.

        >>> RoleTagger.load().tag("Bees collect nectar.")[0].heads
        {'ARG0': 'bee', 'V': 'collect', 'ARG1': 'nectar'}
        """
        return tracked("tagging", self._pipeline.tag, self._words(sentences), _CHUNK)

    def parse(self, sentences: SentenceLike | Iterable[SentenceLike], *, roles: bool = True) -> list[Parse]:
        """Each sentence's dependency tree, lemmas and features, with the roles that `tag` gives.

        A tagger that was trained with no parser gives its own roles on the bundled parser's tree.

        Args:
            sentences: as for `tag`. Offsets count in a text as it was given, or in words joined by spaces.
            roles: false leaves them out, which is faster.

        >>> (parse,) = RoleTagger.load().parse("Ice melted")
        >>> [(token.lemma, token.deprel, token.role) for token in parse.tokens]
        [('ice', 'nsubj', 'ARG1'), ('melt', 'root', 'V')]
        """
        items = sentence_items(sentences)
        shown = [Visible(item) if isinstance(item, str) else None for item in items]
        given = [text.text if text else words for text, words in zip(shown, self._words(items), strict=True)]
        found = tracked("parsing", lambda some: parsed(self._pipeline, some, roles), given, _CHUNK)
        return Results(_as_given(own, text) if text else own for own, text in zip(found, shown, strict=True))

    def _words(self, sentences: SentenceLike | Iterable[SentenceLike]) -> list[list[str]]:
        given = [item.words if isinstance(item, Sentence) else item for item in as_sentences(sentences)]
        texts = [" ".join(words) for words in given]
        warn_if_unreadable(texts, self._pipeline.network.subwords.lacks(texts))
        return given


def parsed(
    tagger: TaggerPipeline, sentences: Sequence[str | Sequence[str]], roles: bool = True
) -> list[Parse]:
    if tagger.network.parser:
        return tagger.parse(sentences, roles)
    trees = bundled_parser(str(tagger.device))(sentences)
    return list(map(with_roles, trees, tagger.tag([tree.words for tree in trees]))) if roles else trees


def bundled_parser(device: str, roles: bool = False) -> Parser:
    """What every rule of grammar reads. It loads on its first use, and is then shared."""
    return lambda sentences: _bundled(device).parse(sentences, roles) if sentences else []


@cache
def _bundled(device: str) -> TaggerPipeline:
    return unwrap(RoleTagger.load(device=device))


def _as_given(parse: Parse, text: Visible) -> Parse:
    if text.text == text.original:
        return parse
    places = (text.restored(Passage(token.start, token.end, "")) for token in parse.tokens)
    tokens = (
        replace(token, start=own.start, end=own.end) for token, own in zip(parse.tokens, places, strict=True)
    )
    return Parse(text.original, tuple(tokens), parse.frames)
