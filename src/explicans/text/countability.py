"""Nouns that need an article, and nouns that take no "a". The lists are model-written, and far from whole."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explicans.text.inflection import classes_of, is_plural
from explicans.text.nominals import PREPOSITIONS
from explicans.text.phrases import GRAMMAR, MINOR
from explicans.text.words import word_set

_COUNTED = word_set(
    """adult amount amphibian animal ant arm asteroid atom axis baby bag ball balloon battery beach beak bear
    bee bird boat body book bottle bowl box boy branch bridge bulb bus cactus canyon car carnivore cat
    cave cell characteristic chemical child circuit city cliff cloud coin comet community compass component
    compound computer conductor consumer container continent country cow crystal cup cycle decomposer desert
    device dinosaur dog door eagle ear earthquake ecosystem egg electron element engine environment event
    example eye factor factory farm farmer feather fern flower forest fossil fox frog fungus galaxy garden
    gene girl glacier hawk herbivore hill horse house human hurricane impact insect instrument insulator
    island lake landform lamp layer leaf leg lens lever lion lizard location lung machine magnet mammal method
    microscope mineral mirror mixture molecule mountain mouse mouth nest neutron nose nucleus nutrient object
    ocean omnivore organ organism owl oven parent particle pebble pencil person planet plant pond population
    predator prism process producer product property proton pulley rabbit reaction region reptile resource
    result river road robot rocket room root ruler satellite scientist seed shark ship snake solid spider
    squirrel star stem storm stream student substance surface system teacher telescope thermometer thing
    thunderstorm tool tornado trait tree turtle valley vegetable vehicle volcano wave whale wheel window
    wing wolf woman worm"""
)
_UNIQUE = word_set("sun equator hemisphere universe atmosphere")  # these take "the"
_UNCOUNTED = word_set(
    """advice air aluminum aluminium carbon chlorophyll clothing coal copper daylight dirt dust electricity
    equipment erosion evaporation evidence fluorescence fog friction furniture gasoline gold gravel gravity
    hail heat helium homework humidity hydrogen ice information knowledge lava lightning luggage machinery
    magma magnetism milk moisture mud nectar nitrogen oxygen photosynthesis pollen pollution precipitation
    radiation research rice sand scenery seawater sleet smog smoke snow steam sunlight sunshine thunder
    traffic vegetation warmth water weather wheat wildlife"""
)
_CLOSES = PREPOSITIONS | word_set("is was has does must that which then , )")
_OPENS = PREPOSITIONS - {"per", "as", "to", "than", "like"} | word_set("if then when because")
_SORTS = word_set("kind kinds type types sort sorts form forms species class classes variety unit units")
_MEASURES, _QUALITIES = word_set("amount population"), word_set("solid human adult chemical compound")
_PLAIN = (
    GRAMMAR | MINOR | PREPOSITIONS | word_set("every any no such either neither same more less most half")
)


class Slip(NamedTuple):
    """The phrase at `start` should open with `article`, or if that is empty, lose the one that it has."""

    start: int
    noun: str
    article: str


def article_slips(words: Sequence[str], roles: Sequence[str]) -> Iterator[Slip]:
    """Only where the phrase is plain: a noun, after at most two words that describe it."""
    if {"means", "synonymous", "called"}.intersection(words):  # words may be only mentioned
        return
    for at, noun in enumerate(words):
        last = at + 1 == len(words) or roles[at + 1] != roles[at]
        if roles[at] in ("V", "O") or not (last or words[at + 1] in _CLOSES):
            continue
        if noun in _UNCOUNTED and at and words[at - 1] in ("a", "an") and "of" not in words[at + 1 : at + 2]:
            yield Slip(at - 1, noun, "")
        elif noun in _COUNTED or noun in _UNIQUE:
            start = at
            while start and at - start < 2 and roles[start - 1] == roles[at] and _describes(words[start - 1]):
                start -= 1
            if _is_bare(words, roles, start) and "to" not in words[at + 1 : at + 2]:  # "from cell to cell"
                yield Slip(start, noun, "the" if noun in _UNIQUE else "a")


def _describes(word: str) -> bool:
    if word in _PLAIN or word.endswith("ing") or not word.isalpha():
        return False
    return "ADJ" in classes_of(word) or ("NOUN" in classes_of(word) and not is_plural(word))


def _is_bare(words: Sequence[str], roles: Sequence[str], start: int) -> bool:
    before = words[start - 1] if start else ""
    if before == "in" and words[start] in _MEASURES:
        return False
    if before == "of":
        return _SORTS.isdisjoint(words[: start - 1][-1:])
    quality = words[start] in _QUALITIES and before in ("is", "are", "be", "become", "becomes")
    return not start or before in _OPENS or (roles[start - 1] == "V" and not quality)
