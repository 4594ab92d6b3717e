"""Reasons from scope: what stands under a condition, a report, a hedge or a plan is not asserted."""

from collections.abc import Sequence

from explicans.reasoning.explain.findings import MOSTLY, Finding, Parsed, Sentence, quoted
from explicans.reasoning.query_batching import CONTRADICTION, ENTAILMENT, NEUTRAL, Querying
from explicans.syntax.clauses import subject_of
from explicans.syntax.factuality import (
    IF,
    IFF,
    ONLY_IF,
    UNLESS,
    Scope,
    ancestry,
    conditions_of,
    connective,
    lead_of,
    own_extent,
    scopes,
)
from explicans.syntax.lexical_overlap import lemmas
from explicans.text.function_words import DENIALS, MODALS
from explicans.text.records import Passage
from explicans.text.words import as_sentence, join_words

_ABOUT_IT = 0.5  # of the hypothesis's words must be in a clause, for that to be what it speaks of
_ENDINGS = {
    "entailment": ", as the hypothesis says.",
    "contradiction": ", and the hypothesis goes against that.",
}
_KINDS = {"report": "something said or believed", "hedge": "a possibility", "plan": "a plan or a hope"}
_CONDITION, _OUTCOME = 0, 1
# By connective: what the truth of one side shows of the other.
_STEPS = {
    IF: {(_CONDITION, True): (_OUTCOME, True), (_OUTCOME, False): (_CONDITION, False)},
    UNLESS: {(_CONDITION, False): (_OUTCOME, True), (_OUTCOME, False): (_CONDITION, True)},
    ONLY_IF: {(_OUTCOME, True): (_CONDITION, True), (_CONDITION, False): (_OUTCOME, False)},
}
_STEPS[IFF] = _STEPS[IF] | _STEPS[ONLY_IF]
_UNASSERTED = {
    "condition": "With {word}, the premise only supposes {content}; it does not say whether that is so.",
    "outcome": "With {word}, the premise ties it to a condition, and does not say whether {content} is so.",
    "report": "With {word}, the premise only reports it, and does not say whether it is true.",
    "hedge": "With {word}, the premise leaves it uncertain, but the hypothesis states it as a fact.",
    "plan": "With {word}, the premise tells only of a plan or a hope, which may not come about.",
}


def by_scope(case: Parsed, label: str) -> Querying[Finding | None]:
    """`label` is the classifier's."""
    claim = case.claim.parse
    own = [scope.kind for scope in scopes(claim) if scope.kind not in ("fact", "failure")]
    guarded = bool(own) or any(
        token.lemma in MODALS - {"will", "can"} or token.lemma == "if" for token in claim.tokens
    )
    statements = [sentence for sentence in case.given if "?" not in sentence.parse.words]
    found = [(sentence, scope) for sentence in statements for scope in scopes(sentence.parse)]
    # With more to the premise than its rule, the hypothesis may be about the two together.
    least = _ABOUT_IT / 2 if case.is_compound else _ABOUT_IT
    about = [
        (sentence, scope)
        for sentence, scope in found
        if case.covers(_words(sentence, scope)) >= (least if scope.kind == "outcome" else _ABOUT_IT)
    ]
    if not about:
        return _outside(case, found, label)
    sentence, scope = max(about, key=lambda pair: case.covers(_words(*pair)))
    word, claimed = sentence.passage(scope.deciding), case.claim.whole
    if scope.kind in ("fact", "failure"):
        return None if guarded and "outcome" not in own else _asserted(sentence, scope, label, case)
    if guarded:
        return _alike(case, word, scope) if label == "entailment" else None
    if scope.top.index in scope.deciding:
        # It may be about the saying or the planning, or the premise may go on: "planned to go, and did".
        goes_on = any(own.lemma == "do" for own in sentence.parse.children(scope.top, "conj"))
        if claim.root.lemma == scope.top.lemma or (goes_on and label != "neutral"):
            return None
    top = sentence.parse.root if scope.kind == "condition" else scope.top
    whole, premise = sentence.passage(own_extent(sentence.parse, top)), case.pair.premise
    rest = f"{premise[: whole.start]} {premise[whole.end :]}".strip(" ,.;")
    rest = rest.removeprefix("and ").removeprefix("but ")
    if lemmas(rest) or (rest and label != "neutral"):
        if scope.kind in ("condition", "outcome"):
            return (yield from _with_rule(case, sentence, scope, rest, label))
        (belief,) = yield [(rest, case.pair.hypothesis)]
        if max(belief[ENTAILMENT], belief[CONTRADICTION]) > 0.5 or (
            label != "neutral" and (case.covers(rest) > 0 or scope.kind == "plan")
        ):
            text = f"{quoted(word)} alone would leave it open, but the premise adds {quoted(rest)}, which "
            text += "makes it so." if label == "entailment" else "rules it out."
            return None if label == "neutral" else Finding(label, text, word, claimed)
    infinitives = claim.children(claim.root, "xcomp") if claim.root.lemma == "go" else []
    predicate = infinitives[0] if infinitives else claim.root
    states_it = lemmas(predicate.text) <= lemmas(_words(sentence, scope))
    # "May be alive" still excludes "is dead", so a contradiction stands unless the words are the same.
    same = case.covers(whole.text) >= MOSTLY and not DENIALS & lemmas(f"{whole.text} {claim.text}")
    if not states_it or (label == "contradiction" and not (same and scope.top.lemma != "unlikely")):
        return None
    return Finding("neutral", _unasserted(sentence, scope), word, claimed)


def _outside(case: Parsed, found: Sequence[tuple[Sentence, Scope]], label: str) -> Finding | None:
    """A clause that is only said of a noun is asserted, whatever hangs over the main verb."""
    for sentence, scope in found if label != "neutral" else ():
        for aside in sentence.parse.tokens if scope.kind in ("report", "hedge", "plan") else ():
            words, word = sentence.phrase(aside), quoted(sentence.passage(scope.deciding))
            said = f"{sentence.parse.words[aside.head]} {words.text}"
            if aside.deprel == "acl:relcl" and case.covers(said) >= _ABOUT_IT:
                text = f"{quoted(words)} stands outside {word}, so it is a fact"
                return Finding(label, text + _ENDINGS[label], words, case.claim.whole)
    return None


def _alike(case: Parsed, word: Passage, scope: Scope) -> Finding | None:
    """Both texts hold back in the same way."""
    own = next((own for own in scopes(case.claim.parse) if own.kind == scope.kind), None)
    if not own or scope.kind not in _KINDS or (other := case.claim.passage(own.deciding)).text == word.text:
        return None
    text = f"{quoted(word)} and {quoted(other)} both give it only as {_KINDS[scope.kind]}"
    return Finding("entailment", f"{text}, so the hypothesis claims no more.", word, other)


def _words(sentence: Sentence, scope: Scope) -> str:
    """Those that are under it, less any clause that is only said of a noun or set beside the verb."""
    parse = sentence.parse
    asides = [own for own in parse.tokens if own.has("appos", "parataxis") or own.deprel == "acl:relcl"]
    apart = parse.children(scope.top, "advcl") if scope.kind in ("outcome", "hedge", "plan", "fact") else []
    left_out = {at for own in (*asides, *apart) if own != scope.top for at in parse.extent(own)}
    return " ".join(parse.words[at] for at in scope.under if at not in left_out)


def _unasserted(sentence: Sentence, scope: Scope) -> str:
    parse = sentence.parse
    clause = next(iter(conditions_of(parse, scope.top)), scope.top) if scope.kind == "outcome" else scope.top
    content = quoted(sentence.passage(range(lead_of(parse, clause).stop, own_extent(parse, clause).stop)))
    word = quoted(sentence.passage(scope.deciding))
    return _UNASSERTED[scope.kind].format(word=word, content=content)


def _with_rule(
    case: Parsed, sentence: Sentence, scope: Scope, rest: str, label: str
) -> Querying[Finding | None]:
    """The premise says more than its rule. The classifier matches words; the connective gives the step."""
    parse, claimed = sentence.parse, case.claim.whole
    clause = scope.top if scope.kind == "condition" else conditions_of(parse, scope.top)[0]
    link, lead, extent = connective(parse, clause), lead_of(parse, clause), own_extent(parse, clause)
    condition = sentence.passage(range(lead.stop, extent.stop))
    rule = quoted(sentence.passage(range(lead.start, extent.stop)))
    top = next(above for above in ancestry(parse, clause) if above.has("root", "conj") and above != clause)
    outcome = [parse.words[at] for at in own_extent(parse, top) if not lead.start <= at < extent.stop]
    sides = condition.text, join_words(outcome).strip(" ,.").removeprefix("then ")
    beliefs = yield [(rest, side) for side in sides]
    truths = [{ENTAILMENT: True, CONTRADICTION: False}.get(int(row.argmax())) for row in beliefs]
    for (side, truth), (other, follows) in _STEPS[link].items():
        if truths[side] is truth:
            given = f"{as_sentence(rest)} {as_sentence(sides[other])}" if follows else sides[other]
            (belief,) = yield [(given, case.pair.hypothesis)]
            if belief.argmax() != NEUTRAL:
                shown = "entailment" if (belief.argmax() == ENTAILMENT) == follows else "contradiction"
                drawn = f"{quoted(sides[other])} is {'true' if follows else 'false'}"
                text = f"Since {quoted(rest)}, the rule with {rule} means that {drawn}"
                return Finding(shown, text + _ENDINGS[shown], condition, claimed)
    # The classifier finds contradictions too freely to overrule a label by one, unless a word denies.
    known = True in truths or (False in truths and DENIALS & lemmas(rest))
    backwards = known and not any(truths[side] is truth for side, truth in _STEPS[link])
    if label == "neutral" or backwards:
        text = f"The premise has the condition {rule}, and {quoted(rest)} does not settle the matter."
        if backwards:
            text = f"A rule with {rule} runs one way only, so {quoted(rest)} does not settle it."
        return Finding("neutral", text, sentence.passage(lead), claimed)
    if scope.kind == "outcome" and link == IF:
        text = f"The rule with {rule} applies, since {quoted(rest)}"
        return Finding(label, text + _ENDINGS[label], condition, claimed)
    return None


def _asserted(sentence: Sentence, scope: Scope, label: str, case: Parsed) -> Finding | None:
    if label == "neutral":
        return None
    word, subject = sentence.passage(scope.deciding), subject_of(sentence.parse, scope.top)
    if word.text.lower() == "even if":
        text = f"{quoted(word)} says that it holds whatever happens"
    elif scope.kind == "failure":
        text = f"{quoted(f'{word.text} to')} means that it was not done"
    elif subject and subject.index in scope.under:
        text = f"{quoted(f'{word.text} to')} means that it was done"
    else:
        content = sentence.passage(scope.under).text.removeprefix("that ")
        text = f"{quoted(word)} presents {quoted(content)} as a fact"
    return Finding(label, text + _ENDINGS[label], word, case.claim.whole)
