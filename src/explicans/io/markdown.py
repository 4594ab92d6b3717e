"""Markdown as the HTML that GitHub shows for it."""

import re
from collections import defaultdict

from markdown_it import MarkdownIt

from explicans.io.html import STRUCK_TAGS
from explicans.text.errors import InputError

_DEPTH = 100  # of open blocks, past which the parser drops the rest. A list takes two.
# Any other tag is text, as in "use the <script> tag".
_TAGS = """a abbr b big blockquote br caption center cite code dd details dfn div dl dt em figcaption figure
    font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p picture pre q samp small source span strong sub
    summary sup table tbody td tfoot th thead time tr tt u ul var wbr"""
_TAG = re.compile(r"<(?:(?P<closes>/)?(?P<name>[a-z][a-z\d-]*+)(?=[\s/>]|$)|!--|[!?])|-->", re.IGNORECASE)
_STYLED = re.compile(r"(<[a-z][^<>]*?\s)(?:style|hidden)\b", re.IGNORECASE)
_LESS_THAN = "\ufdd0"  # a noncharacter, which stands in for a "<" that opens no tag


def markdown_html(markdown: str, name: str) -> str:
    parser = MarkdownIt(options_update={"maxNesting": _DEPTH}).enable(["table", "strikethrough"])
    # A footnote of one word would pass for the address of a link.
    tokens = parser.parse(re.sub(r"(?m)^ {,3}(?=\[\^[^\]\n]+\]:)", r"\\", _with_stray_tags_as_text(markdown)))
    if any(token.level >= _DEPTH - 1 for token in tokens):
        raise InputError(f"{name} has lists or quotations nested too deeply; the limit is {_DEPTH // 2 - 1}")
    page = parser.renderer.render(tokens, parser.options, {})
    while (unstyled := _STYLED.sub(r"\1data-ignored", page)) != page:
        page = unstyled
    return str(page.replace(_LESS_THAN, "&lt;"))


def _with_stray_tags_as_text(markdown: str) -> str:
    """A comment or a striking tag that is never closed would take the rest of the document with it."""
    characters, opened, allowed = list(markdown), defaultdict[str, list[int]](list), set(_TAGS.split())
    for tag in _TAG.finditer(markdown):
        name = (tag["name"] or "").lower() or ("comment" if "--" in tag[0] else "")
        closes, paired = tag["closes"] or tag[0] == "-->", name in STRUCK_TAGS or "--" in tag[0]
        if paired and closes and opened[name]:
            characters[opened[name].pop()] = "<"
        elif name not in allowed and tag[0] != "-->":
            characters[tag.start()] = _LESS_THAN
            if paired and not closes:
                opened[name].append(tag.start())
    return "".join(characters)
