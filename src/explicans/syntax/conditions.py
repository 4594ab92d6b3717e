"""What a rule asks for: its conditions, what it makes necessary, and whom "only" restricts it to."""

from collections.abc import Iterator

from explicans.syntax.clauses import subject_of
from explicans.syntax.parse import Parse, Token

_IF = ("if", "when", "whenever", "once", "provide")
_NEEDS = ("need", "require")
_LEADING = ("mark", "cc", "cc:preconj", "punct")


def condition_of(parse: Parse) -> Token | None:
    """The top of a clause with "if" or its like, or else of a relative clause on the subject."""
    root, subject = parse.root, subject_of(parse, parse.root)
    for clause in (token for token in parse.tokens if token.has("advcl", "ccomp")):
        leads = _leads(parse, clause)
        if leads[:2] == ["long", "as"] or (set(leads) & set(_IF) and leads[:2] != ["be", "when"]):
            return clause
    relatives = parse.children(subject, "acl:relcl") if subject and subject.index < root.index else []
    return next(iter(relatives), None)


def conjuncts(parse: Parse, top: Token) -> list[str]:
    """The words of each part that "and" or a comma sets off. With an "or" no part is asked for by itself."""
    tokens = parse.tokens[content(parse, top).start : content(parse, top).stop]
    if any(token.lemma == "or" for token in tokens):
        return []
    starts = sorted({tokens[0].index, *(parse.extent(own).start for own in tokens if own.has("conj"))})
    ends = [*starts[1:], tokens[-1].index + 1]
    return [parse.words_of(_trimmed(parse, range(*span))) for span in zip(starts, ends, strict=True)]


def content(parse: Parse, top: Token) -> range:
    """A clause or phrase, without the words that only lead it."""
    return _trimmed(parse, parse.extent(top))


def necessity_of(parse: Parse) -> range | None:
    """The words for what the sentence makes necessary, and not enough, for the rest."""
    root, subject = parse.root, subject_of(parse, parse.root)
    for clause in parse.children(root, "advcl"):
        leads = _leads(parse, clause)
        if ("only" in leads and set(leads) & set(_IF)) or ("unless" in leads and _is_denied(parse, root)):
            return content(parse, clause)
    if not subject:
        return None
    if (
        restriction_of(parse) == "only"
        or root.lemma == "necessary"
        or (root.lemma in _NEEDS and root.xpos == "VBN")
    ):
        return content(parse, subject)
    obliged = any(word.lemma == "must" for word in parse.children(root, "aux"))
    needed = (
        [root] if obliged else parse.children(root, "obj", "xcomp")[:1] * (root.lemma in (*_NEEDS, "have"))
    )
    if not needed or (root.lemma == "have" and not obliged and not needed[0].has("xcomp")):
        return None
    start = root.index if obliged else content(parse, needed[0]).start
    purposes = [at for at in _purposes(parse) if at != parse.extent(needed[0]).start or obliged]
    if not purposes and (root.lemma != "require" or needed[0].xpos == "VBG"):
        return None  # what an action brings with it does follow
    return _trimmed(parse, range(start, min([at for at in purposes if at > start] or [len(parse.tokens)])))


def restriction_of(parse: Parse) -> str:
    """ "only", "not all" or "not every", where the subject opens so."""
    words = [word.lower() for word in parse.words[:2]]
    if words[0] == "only" and words[1:] and words[1] not in _IF:
        return "only"
    return " ".join(words) if words in (["not", "all"], ["not", "every"]) else ""


def membership_of(parse: Parse) -> tuple[str, str] | None:
    """The two sides of "a merlot is a kind of red wine"."""
    root, subject = parse.root, subject_of(parse, parse.root)
    if not subject or not (copula := parse.children(root, "cop")) or _is_denied(parse, root):
        return None
    sorts = parse.children(root, "nmod") if root.lemma in ("kind", "type", "sort") else []
    kind = parse.extent(sorts[0]) if sorts else range(copula[0].index + 1, len(parse.tokens))
    return parse.words_of(parse.extent(subject)), parse.words_of(kind)


def _leads(parse: Parse, clause: Token) -> list[str]:
    """The lemmas that lead a clause, and the one before them."""
    start = max(parse.extent(clause).start - 1, 0)
    return [token.lemma for token in parse.tokens[start : content(parse, clause).start]]


def _purposes(parse: Parse) -> Iterator[int]:
    """Where each infinitive with "to" starts."""
    return (token.index for token in parse.tokens if token.xpos == "TO" and token.has("mark"))


def _is_denied(parse: Parse, top: Token) -> bool:
    subject = subject_of(parse, top)
    near = [*parse.children(top), *(parse.children(subject) if subject else ())]
    return any(token.lemma in ("not", "never", "no", "nobody") for token in near)


def _trimmed(parse: Parse, words: range) -> range:
    def only_leads(token: Token) -> bool:
        return token.has(*_LEADING) or token.xpos.startswith("W") or token.lemma in (*_IF, "only", "as")

    start, stop = words.start, words.stop
    while start < stop - 1 and only_leads(parse.tokens[start]):
        start += 1
    while start < stop - 1 and (parse.tokens[stop - 1].upos == "PUNCT" or parse.words[stop - 1] == "then"):
        stop -= 1
    return range(start, stop)
