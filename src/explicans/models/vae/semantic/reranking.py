"""Greedy decoding, and a wider search for the few rows where it has probably gone wrong.

The encoder is fixed and cheap, so a sentence can be checked: its code should be the one that it came from.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from math import inf

from torch import Tensor

from explicans.metrics.latent.screening import Codes
from explicans.models.tagger import bundled_parser
from explicans.models.vae.semantic.agreement import renumbered
from explicans.models.vae.semantic.decoder import Decoder, FormalStepper, LiteralStepper, SemanticStepper
from explicans.models.vae.semantic.encoder import Encoder
from explicans.models.vae.spans import ORDER, latest_marks
from explicans.models.vae.vocabulary import END, FIRST_ROLE, MARKS, START
from explicans.nn.decoding import Decoded, Search
from explicans.nn.tokens import pad, shifted
from explicans.realize.faults import article_slips, faults
from explicans.syntax.parse import Parse
from explicans.text.records import Sentence
from explicans.text.roles import ROLES

_BEAMS = 4
_STALE = 0.7  # how far the topic may be from the roles' sum, where a word has a length of 1
_SOUND = 4.0  # what passing the rules of grammar is worth, in nats
# A gap is the distance from a sentence's own code to z, over the length of z. Between sentences it is near 1.
_EXACT, _NEAR = 0.005, 0.6
# Log-probabilities. A tenth of right readings are below the first, and of midpoints below the second.
_UNSURE, _LOST = -0.4, -6.5
_WORD = 0.45  # a block that is missed by more than this has lost or gained a word, or has a wrong one
_MORE_TOKENS = 10
_LONGEST = 80  # words, past which a decoded sentence has run on


def with_second_look(
    decoder: Decoder, read_classes: Callable[[Codes], list[int]], z: Tensor, search: Search
) -> list[Decoded]:
    """Near a sentence's code the beam with the smallest gap wins, and elsewhere the likeliest sound one."""
    encoder = decoder.encoder
    stepper, wider = SemanticStepper(decoder, z), search.model_copy(update={"beams": _BEAMS})
    found = [best for best, *_ in stepper.search(search)]
    gaps, fresh, exact = _gaps(encoder, found, z), encoder.with_own_topic(z), stepper.exact.tolist()
    # Where the blocks are sums of whole words and their forms can be read, only the words' places are open.
    plans = (
        (row, read_classes(z[row].cpu().numpy()))
        for row, gap in enumerate(gaps)
        if exact[row] and gap > _EXACT
    )
    formal = {row: plan for row, plan in plans if 0 < len(plan) < search.max_tokens}
    # Once a role's block is replaced, the topic still holds the old words, which may overrule it.
    stale = ((fresh - z).norm(dim=1) > _STALE * encoder.scale).tolist()
    if rows := [row for row, gap in enumerate(gaps) if stale[row] and gap > _EXACT and row not in formal]:
        z = z.clone()
        for row, beam, gap in zip(rows, *_greedy(decoder, fresh[rows], search), strict=True):
            if gap < min(gaps[row], _NEAR):
                found[row], gaps[row], z[row] = beam, gap, fresh[row]

    parser, verdicts = bundled_parser(str(z.device)), dict[tuple[int, ...], bool]()

    def learn(options: Iterable[Decoded]) -> None:
        """The parser is asked about many at once."""
        unseen = (beam for beam in options if tuple(beam.tokens) not in verdicts)
        read = ((tuple(beam.tokens), _sentence(encoder, beam)) for beam in unseen)
        new = {key: sentence for key, sentence in read if 0 < len(sentence.words) <= _LONGEST}
        verdicts.update(zip(new, (not wrong for wrong in faults(list(new.values()), parser)), strict=True))

    def is_sound(beam: Decoded) -> bool:
        learn([beam])
        return verdicts.get(tuple(beam.tokens), False)

    def doubtful(beam: Decoded, gap: float) -> bool:
        least = -inf if gap <= _EXACT else _UNSURE if gap < _NEAR else _LOST
        return beam.log_probability < least or not is_sound(beam)

    def nearest(row: int, options: list[Decoded], reach: float = inf) -> Decoded:
        """Two numbers of a verb have one code. The rules err too, so they overrule only a near choice."""
        if min(apart := _gaps(encoder, options, z[[row]])) <= reach:
            options = list(compress(options, (gap <= min(apart) + _EXACT / 5 for gap in apart)))
        learn(options)
        return max(options, key=lambda beam: beam.log_probability + _SOUND * is_sound(beam))

    if formal:
        planned = FormalStepper(decoder, fresh[list(formal)], list(formal.values())).search(wider)
        for row, beams in zip(formal, planned, strict=True):
            found[row], gaps[row] = nearest(row, beams, _EXACT), 0.0

    settled = dict(_with_held_numbers(encoder, found, z))

    # A row that never ends is far from anything that the decoder knows, and a search would only take long.
    ended = [
        row for row, beam in enumerate(found) if beam.finished and row not in formal and row not in settled
    ]
    learn(found[row] for row in ended)
    rows = [row for row in ended if doubtful(found[row], gaps[row])]
    searched = SemanticStepper(decoder, z[rows]).search(wider) if rows else []
    learn(beam for beams in searched for beam in beams if beam.finished)
    for row, beams in zip(rows, searched, strict=True):
        options = [found[row], *(beam for beam in beams if beam.finished)]
        if gaps[row] < _NEAR:
            found[row] = nearest(row, options)
        else:
            found[row] = max(options, key=lambda beam: (is_sound(beam), _by_token(beam)))
    # Where the words are certain and the code has no trace of their numbers, the parser checks those.
    read = {
        row: _sentence(encoder, found[row])
        for row, gap in enumerate(gaps)
        if gap <= _EXACT and row not in settled
    }
    read = {row: own for row, own in read.items() if 0 < len(own.words) <= _LONGEST}
    for row, verbs in zip(read, renumbered(list(read.values()), parser), strict=True):
        found[row] = _with_verbs(encoder, found[row], verbs)
    literal = _literal(decoder, z, found, search, is_sound, [row for row in ended if exact[row]])
    # A code that is no sentence's own asks for no slip, so one that the corpus has taught is mended.
    rows = [row for row, beam in enumerate(found) if gaps[row] >= _NEAR and tuple(beam.tokens) in verdicts]
    for row, parse in zip(rows, parser([_sentence(encoder, found[row]).words for row in rows]), strict=True):
        found[row] = _with_articles(encoder, found[row], parse)
    return [
        settled.get(row) or _spelled_rightly(encoder, literal.get(row, beam))
        for row, beam in enumerate(found)
    ]


def _with_held_numbers(
    encoder: Encoder, found: Sequence[Decoded], z: Tensor
) -> Iterator[tuple[int, Decoded]]:
    """For each row whose trace of numbers fits its sentence, but for some verbs: with those renumbered."""
    tokens, plurals = pad([[*beam.tokens, END] for beam in found]).to(z.device), encoder.lexicon.plurals
    held, own = encoder.held_numbers(z), encoder.numbers(tokens)
    grouped = encoder.in_verb_group(latest_marks(shifted(tokens, START).ids))
    for row in (held.abs() == own.abs()).all(1).nonzero()[:, 0].tolist():
        ids = list(found[row].tokens)
        for at in (held[row] != own[row]).nonzero()[:, 0].tolist():
            plural = int(plurals[tokens.ids[row, at]])
            others = (
                [plural] if plural != tokens.ids[row, at] else (plurals == plural).nonzero()[:, 0].tolist()
            )
            if not grouped[row, at] or not (others := [id for id in others if id != tokens.ids[row, at]]):
                break
            ids[at] = others[-1]  # "is", and not "am"
        else:
            yield row, found[row]._replace(tokens=ids)


def _with_verbs(encoder: Encoder, beam: Decoded, verbs: dict[int, str]) -> Decoded:
    """Each takes its new form, if that has the same code."""
    lexicon = encoder.lexicon
    groups = lexicon.vocabulary.grouped(beam.tokens)
    words = [group for group in groups if group[0] >= MARKS]
    for at, verb in verbs.items():
        new = lexicon.vocabulary.known.get(verb, words[at][0])
        if lexicon.plurals[new] == lexicon.plurals[words[at][0]]:
            words[at][0] = new
    return beam._replace(tokens=[token for group in groups for token in group])


def _with_articles(encoder: Encoder, beam: Decoded, parse: Parse) -> Decoded:
    vocabulary = encoder.lexicon.vocabulary
    groups = vocabulary.grouped(beam.tokens)
    places = [at for at, group in enumerate(groups) if group[0] >= MARKS]
    for _, start, article in sorted(article_slips(parse), key=lambda slip: -slip[1]):
        at = places[start]  # an article is put in, or else the one here is taken out
        groups[at : at if article else at + 1] = [vocabulary.ids(article.split())]
    return beam._replace(tokens=[token for group in groups for token in group])


def _spelled_rightly(encoder: Encoder, beam: Decoded) -> Decoded:
    """Letters go, unless the word before them is the one that stands in for what they spell."""
    vocabulary, tokens = encoder.lexicon.vocabulary, list[int]()
    for group in vocabulary.grouped(beam.tokens):
        tokens += group if group[1:] and vocabulary.ids(vocabulary.words(group)) == group else group[:1]
    return beam._replace(tokens=tokens)


def _greedy(decoder: Decoder, z: Tensor, search: Search) -> tuple[list[Decoded], list[float]]:
    found = [best for best, *_ in SemanticStepper(decoder, z).search(search)]
    return found, _gaps(decoder.encoder, found, z)


def _literal(
    decoder: Decoder,
    z: Tensor,
    found: Sequence[Decoded],
    search: Search,
    is_sound: Callable[[Decoded], bool],
    rows: list[int],
) -> dict[int, Decoded]:
    """Better readings, by row, where the blocks are sums of whole words and `found` has other words.

    That happens after arithmetic: a regular past tense's form, added to "drive", asks for "travelled",
    and a sum of two sequences of roles may end the sentence early.
    """
    encoder = decoder.encoder
    meanings = encoder.parts(z).meanings[:, :ORDER]

    def missed(sentences: Sequence[Decoded], rows: Sequence[int]) -> list[bool]:
        said = encoder.parts(_codes(encoder, sentences, z)).meanings[:, :ORDER]
        return [worst > _WORD for worst in (said - meanings[list(rows)]).norm(dim=-1).amax(1).tolist()]

    if not (rows := rows and list(compress(rows, missed([found[row] for row in rows], rows)))):
        return {}
    # Where no reading holds all the words it never ends, so it is not given long.
    most = min(max(len(found[row].tokens) for row in rows) + _MORE_TOKENS, search.max_tokens)
    wider, better = search.model_copy(update={"beams": _BEAMS, "max_tokens": most}), {}
    for row, beams in zip(rows, LiteralStepper(decoder, z[rows]).search(wider), strict=True):
        tried = zip(beams, missed(beams, [row]), strict=True)
        if sound := [beam for beam, wrong in tried if beam.finished and not wrong and is_sound(beam)]:
            better[row] = sound[0]
    return better


def _codes(encoder: Encoder, sentences: Sequence[Decoded], like: Tensor) -> Tensor:
    return encoder.forward(pad([[*beam.tokens, END] for beam in sentences]).to(like.device))


def _gaps(encoder: Encoder, sentences: Sequence[Decoded], z: Tensor) -> list[float]:
    """Without the topic."""
    codes, end = _codes(encoder, sentences, z), encoder.blocks["topic"].start
    gaps: Tensor = (codes - z)[:, :end].norm(dim=1) / z[:, :end].norm(dim=1).clamp(min=1e-6)
    return gaps.tolist()


def _by_token(beam: Decoded) -> float:
    return beam.log_probability / (len(beam.tokens) + 1)


def _sentence(encoder: Encoder, beam: Decoded) -> Sentence:
    """With the roles that the decoder itself marked."""
    vocabulary, role, roles = encoder.lexicon.vocabulary, "O", []
    for token, *_ in vocabulary.grouped(beam.tokens):
        if token >= MARKS:
            roles.append(role)
        elif token >= FIRST_ROLE:
            role = ROLES[token - FIRST_ROLE]
    return Sentence(vocabulary.words(beam.tokens), roles)
