"""How much input is accepted. Anything larger is refused, never cut; docs/limits.md lists these."""

from explicans.text.errors import InputError, quoted
from explicans.text.visible import visible

MAX_CHARACTERS = 2_000  # one premise, hypothesis, explanation or sentence
MAX_SOURCE = 1_000_000  # characters in a source that claims are checked against
MAX_CHECKED = 100_000  # characters in the text that makes them
MAX_HTML = 20_000_000  # characters in a web page that holds either, with its markup
MAX_LINE = 4_000_000  # characters in one line of a file, or in one quoted cell
MAX_TOKENS = 512  # subwords in one input to a pretrained backbone
MAX_CLAIM_TOKENS = 180  # subwords in one sentence of a text to check
MAX_WORDS = 250  # in a sentence to tag, punctuation included
MAX_SENTENCE_TOKENS = 128  # subwords in a sentence for a VAE
MAX_STEERED = 60  # words in a sentence that `semantic` steers
MAX_DRAWS = 100_000  # samples of a VAE's prior in one call
MAX_SAMPLES = 100  # explanations of one pair
MAX_MODELS = 12  # side by side in one report
MAX_FACTORS = 20  # of the user's own in it
MAX_PREMISES = 5  # in one step
MAX_FACTS = 100_000  # that a hypothesis is proved from
MAX_FACT_FILE = 20_000_000  # characters in a list or a document of them
MAX_FACT_TOKENS = 256  # subwords in one of them
MAX_LEAVES = 25  # of them in one proof
MAX_POINTS = 1_000  # along one line of a probe, and any other count that a probe is given
MAX_RUNS = 1_000  # in one sweep

MAX_BODY = 4_000_000  # bytes in one request to the explorer
MAX_UPLOAD = 20_000_000  # bytes in a file that its page reads
MAX_BATCH = 100  # rows, sentences or points in one of its answers
MAX_WAITING = 200  # requests in its queue
MAX_MAPPED = 50_000  # sentences in its corpus


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def checked_text(text: object, name: str) -> str:
    """The text as it reads, with single spaces. `name` says where it is from: "row 3: the premise"."""
    if not has_words(collapsed := checked_word(text, name)):
        raise InputError(f"{name} has no words ({quoted(collapsed)})")
    return collapsed


def checked_premise(text: object, name: str) -> str:
    try:
        return checked_text(text, name)
    except InputError as error:
        if isinstance(text, str) and len(" ".join(text.split())) > MAX_CHARACTERS:
            advice = "to test a claim against a document, use `explicans check` or explicans.Checker"
            raise InputError(f"{error}; {advice}") from None
        raise


def checked_word(text: object, name: str) -> str:
    """As `checked_text`, for a piece of a sentence, which may be punctuation alone."""
    if text is not None and not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__} ({quoted(text)})")
    collapsed = " ".join(visible(text or "").split() or (text or "").split())
    if not collapsed:
        raise InputError(f"{name} is empty")
    if len(collapsed) > MAX_CHARACTERS:
        raise InputError(
            f"{name} has {len(collapsed):,} characters; the limit is {MAX_CHARACTERS:,} ({quoted(collapsed)})"
        )
    try:
        collapsed.encode()
    except UnicodeEncodeError:
        raise InputError(f"{name} holds bytes that are not valid text ({quoted(collapsed)})") from None
    return collapsed


def check_tokens(count: int, name: str, limit: int = MAX_TOKENS) -> None:
    if count > limit:
        raise InputError(f"{name} comes to {count:,} subword tokens; the limit is {limit:,}")
