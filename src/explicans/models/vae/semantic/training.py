"""A new `semantic` network, with its words and its lessons."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from explicans.backbones.subwords import Subwords
from explicans.corpora.sentences import Entry
from explicans.models.vae.recipe import VAERecipe
from explicans.models.vae.semantic.families import families
from explicans.models.vae.semantic.lessons import Lesson, Lessons
from explicans.models.vae.semantic.network import SemanticNetwork
from explicans.text.records import Sentence
from explicans.text.words import plain_words, split_words
from explicans.training.batches import Examples


def new_network(recipe: VAERecipe, entries: Sequence[Entry]) -> SemanticNetwork:
    assert recipe.compact
    given = (entry.sentence.words if entry.sentence else split_words(entry.text) for entry in entries)
    counts = Counter(word for words in given for word in plain_words(words))
    ranks = Subwords(recipe.compact.name).tokenizer.get_vocab()
    whole = [one for one in sorted(ranks, key=ranks.get) if one.isascii() and one.isalpha() and len(one) > 1]
    found = families(counts, [word for word in whole if word.islower()])
    network = SemanticNetwork(recipe, [" ".join(word.text for word in own) for own in found.values()])
    network.lexicon.fill(found, counts)
    return network


def lessons(network: SemanticNetwork, sentences: Sequence[Sentence], recipe: VAERecipe) -> Examples[Lesson]:
    course = Lessons(network, sentences, recipe)
    lengths = [len(network.encoder.sequence(sentence)) for sentence in sentences]
    return Examples(
        course.listed(Random(recipe.training.seed)), lambda one: lengths[one.target], course.batch
    )
