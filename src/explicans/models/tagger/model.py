from collections.abc import Iterable

from explicans.models.model import Model
from explicans.models.tagger.pipeline import TaggerPipeline
from explicans.models.tagger.recipe import TaggerRecipe
from explicans.text.inputs import SentenceLike, as_sentences
from explicans.text.language import warn_if_unreadable
from explicans.text.records import Sentence


class RoleTagger(Model[TaggerPipeline]):
    """Finds a sentence's verbs and labels each one's arguments with PropBank roles."""

    _kind = _default = "tagger"
    _schema, _new_pipeline = TaggerRecipe, TaggerPipeline

    def tag(self, sentences: SentenceLike | Iterable[SentenceLike]) -> list[Sentence]:
        """A sentence is raw text or a list of words. One with no verb has no frames, and only `O` roles."""
        given = [item.words if isinstance(item, Sentence) else item for item in as_sentences(sentences)]
        tagged, texts = self._pipeline.tag(given), [" ".join(words) for words in given]
        warn_if_unreadable(texts, self._pipeline.network.subwords.lacks(texts))
        return tagged
