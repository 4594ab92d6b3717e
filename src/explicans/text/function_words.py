"""The closed classes of words, each in one table. Stored models depend on the first three as they are."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


GRAMMAR = word_set(
    """a an the be am is are was were been being 's 're 'm 've do does did have has had this that these those
    there it its they them their who whom which and of to as while some very also each other another"""
)
# These decide a label now and then ("on" against "under"), but mostly come along with the words that do.
MINOR = word_set(
    """he him his she her hers we us our you your i me my one himself herself themselves itself in on at by
    for from with into onto up down out off over under through across along around near behind beside next
    above below inside outside towards toward past against between beneath during or but so if than then when
    where what how can could will would may might about all both however"""
)
DENIALS = word_set("no not never nobody nothing none noone")

MODALS = word_set("can could will would shall should may might must ought")
PREPOSITIONS = word_set(
    """aboard about above across after against along alongside amid among around as at atop before behind
    below beneath beside besides between beyond by despite down due during except for from in inside into like
    near of off on onto out outside over past per since than through throughout till to toward towards under
    underneath unlike until up upon via with within without"""
)
SUBORDINATORS = word_set(
    "because if unless although though while whereas when whenever where wherever once whether so"
)
# Nothing beside one of these is asserted by itself.
CONDITIONS = word_set("if unless either neither whether according provided suppose")
# "Nobody came and stayed" does not say that nobody stayed.
QUANTIFIERS = DENIALS | word_set("few only some most many half percent %")
# As a subject, an object, a possessive and a reflexive.
PRONOUNS = {
    "i": ("i", "me", "my", "myself"),
    "you": ("you", "you", "your", "yourself"),
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "her", "herself"),
    "it": ("it", "it", "its", "itself"),
    "we": ("we", "us", "our", "ourselves"),
    "they": ("they", "them", "their", "themselves"),
}
# What "n't" leaves of three modals, and the clitics.
BEFORE_NT = {"can": "ca", "will": "wo", "shall": "sha"}
_IN_FULL = {"n't": "not", "'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'d": "would", "'ll": "will"}
_IN_FULL |= {short: word for word, short in BEFORE_NT.items()}


def in_full(word: str) -> str:
    return _IN_FULL.get(word, word)


def leads_phrase(word: str) -> bool:
    return word in PREPOSITIONS or word in SUBORDINATORS
