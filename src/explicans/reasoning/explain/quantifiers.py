"""Reasons from all, no, some, only and except."""

from explicans.reasoning.explain.findings import MOSTLY, Finding, Parsed, Sentence, quoted
from explicans.syntax.clauses import subject_of
from explicans.syntax.lexical_overlap import lemmas
from explicans.syntax.lexicon import table
from explicans.syntax.noun_quantifiers import quantifier_of
from explicans.syntax.parse import Parse, Token

_EXCEPTION = "{given} allows no exception, and the hypothesis makes one for {claimed}."
_OPEN = "{given} does not say which ones, or what is true of the rest, so it need not cover {claimed}."
_DENIED = "{given} means at least one, and {claimed} denies that."
_WIDER = ("all", "most", "no", "not all", "the", "")
# By the label and the premise's quantifier: the reason, and the quantifiers that the hypothesis may have.
_REASONS: dict[str, dict[str, tuple[str, tuple[str, ...]]]] = {
    "entailment": {
        "all": ("What is said of {given} holds without exception, and so of {claimed}.", ()),
        "no": ("{given} allows no exception, and so it covers {claimed}.", ()),
        "not all": ("{given} means that there is at least one exception, as the hypothesis says.", ()),
        "most": ("{given} means at least some, which is all that {claimed} claims.", ("some",)),
        "only": ("{given} rules out all others, and the hypothesis says no more than that.", ()),
    },
    "contradiction": {
        "all": (_EXCEPTION, ()),
        "no": (_EXCEPTION, ()),
        "not all": ("{given} means that there is an exception, and {claimed} allows none.", ("all",)),
        "most": (_DENIED, ("no",)),
        "some": (_DENIED, ("no",)),
        "only": ("{given} rules out all others, and the hypothesis lets one in.", ()),
    },
    "neutral": {
        "not all": ("{given} means only that there is an exception; it does not say how many, or which.", ()),
        "most": (_OPEN, _WIDER),
        "some": (_OPEN, _WIDER),
        "only": ("{given} rules out all others; it does not say that it is true of each of them.", ()),
    },
}


def by_quantifiers(case: Parsed, label: str) -> Finding | None:
    findings = (_by_exception(case, own, label) or _by_subjects(case, own, label) for own in case.given)
    return next(filter(None, findings), None)


def _by_exception(case: Parsed, sentence: Sentence, label: str) -> Finding | None:
    for word in sentence.parse.tokens if label != "neutral" else ():
        exception = sentence.parse.tokens[word.head]
        if word.lemma == "except" and lemmas(exception.text) & lemmas(case.pair.hypothesis):
            ending = (
                "as the hypothesis says" if label == "entailment" else "and the hypothesis puts it back in"
            )
            text = f"{quoted(sentence.phrase(exception))} sets that one apart from the rest, {ending}."
            return Finding(label, text, sentence.phrase(exception), case.claim.whole)
    return None


def _by_subjects(case: Parsed, sentence: Sentence, label: str) -> Finding | None:
    parse, claim = sentence.parse, case.claim.parse
    subject, other = subject_of(parse, parse.root), subject_of(claim, claim.root)
    if not (subject and other) or case.covers(parse.text) < (MOSTLY if label == "neutral" else 0.5):
        return None
    given, claimed = sentence.phrase(subject), case.claim.phrase(other)
    kinds = _kind(parse, subject), _kind(claim, other)
    own, others = lemmas(given.text), lemmas(claimed.text)
    same_verb = parse.root.lemma == claim.root.lemma
    turned = subject.lemma in lemmas(claim.text) - others and parse.root.lemma in others
    if kinds == ("all", "all") and turned:
        text = f"The hypothesis turns it round: what is true of {quoted(given)} may be true of others too."
        return Finding("neutral", text, given, claimed)
    if kinds == ("only", "all") and own - {"only"} == others - {"every"} and same_verb:
        return Finding("neutral", _REASONS["neutral"]["only"][0].format(given=quoted(given)), given, claimed)
    template, wanted = _REASONS[label].get(kinds[0], ("", ()))
    # The hypothesis must say the same thing, of more or fewer of the same ones, or of one of another name.
    related = bool((own & others) - set(table("quantifier")))
    recounted = kinds[1] not in ("", "the", kinds[0])
    same_thing = same_verb or (related and recounted) or kinds[0] == "only"
    covered = (related or kinds[0] in ("only", "all", "no")) and (recounted or others - own)
    if template and same_thing and covered and kinds[1] in (wanted or kinds):
        return Finding(label, template.format(given=quoted(given), claimed=quoted(claimed)), given, claimed)
    return None


def _kind(parse: Parse, subject: Token) -> str:
    """ "A dog" and "only three" are about particular ones."""
    particular = (
        parse.children(subject, "nummod")
        or subject.lemma == "few"
        or parse.words[parse.extent(subject).start].lower() in ("a", "an", "another")
    )
    return "" if particular else quantifier_of(parse, subject).replace("any", "all")
