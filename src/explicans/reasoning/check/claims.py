"""A text as the claims that it makes, each worded so that it can be read alone."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from explicans.reasoning.check.citations import BY_NAME, CITATION, cited_by, cited_in, is_reference
from explicans.reasoning.check.pronouns import Mention, mentions, pronoun_of, referents
from explicans.reasoning.check.short_answers import answered
from explicans.reasoning.query_batching import Querying
from explicans.syntax.clauses import split_clauses
from explicans.syntax.parse import Parse, Parser
from explicans.syntax.terms import terms
from explicans.text.checks import Range
from explicans.text.document_structure import is_item, is_struck, with_lead_in
from explicans.text.function_words import DENIALS
from explicans.text.limits import has_words
from explicans.text.records import Passage
from explicans.text.sentences import trimmed

_REMEMBERED = 3  # clauses in which a pronoun's referent is looked for
_HEADING = 5  # words, at most, in a bare line that is taken for one
_ASKING_TITLE = re.compile(r"(?:what|why|how|who|where|when)\b[^,]*[^.!]$", re.I)
_QUESTION = re.compile(r"\?[\"'\u201d)]*$")


@dataclass(frozen=True)
class Statement:
    """`text` is the claim that the passage `said` makes, worded to be read alone.

    It also holds if one of its `alternatives` does: its whole sentence, or another reading of its pronoun.
    `origins` has, for each character of `text`, the start and end of what it stands for in `said`; or None
    where it is borrowed from outside, as a shared subject is.
    """

    said: Passage
    text: str
    origins: tuple[tuple[int, int] | None, ...]
    alternatives: tuple[str, ...] = ()
    bare: bool = False  # all but `said` is the wording of a question, or of a list's lead-in
    lender: Passage | None = None  # the lead-in or shared subject that `text` takes words from
    cited: tuple[int, ...] = ()
    parts: tuple["Statement", ...] = ()  # where several stretches of it each end in a citation

    @staticmethod
    def of(said: Passage) -> "Statement":
        return Statement(said, said.text, tuple((at, at + 1) for at in range(said.start, said.end)))

    def after(self, borrowed: str) -> "Statement":
        return replace(self, text=borrowed + self.text, origins=(None,) * len(borrowed) + self.origins)

    def before(self, borrowed: str) -> "Statement":
        return replace(self, text=self.text + borrowed, origins=self.origins + (None,) * len(borrowed))

    def uncited(self) -> "Statement":
        """A citation names the source, and is no part of what the source must say."""
        own = replace(self, alternatives=tuple(CITATION.sub("", one) for one in self.alternatives))
        for found in reversed(list(CITATION.finditer(self.text))):
            own = own.reworded(*found.span(), "")
        return own if has_words(own.text) else self

    def reworded(self, start: int, end: int, words: str) -> "Statement":
        own = self.place(start, end)
        origins = ((own.start, own.end) if own else None,) * len(words)
        text = self.text[:start] + words + self.text[end:]
        return replace(self, text=text, origins=self.origins[:start] + origins + self.origins[end:])

    def within(self, spans: Sequence[Range]) -> list[bool]:
        """For each character of `text`, whether what it stands for meets one of those spans."""
        return [any(own and start < own[1] and own[0] < end for start, end in spans) for own in self.origins]

    def place(self, start: int, end: int) -> Passage | None:
        """What characters `start` to `end` of `text` stand for."""
        if not (own := list(filter(None, self.origins[start:end]))):
            return None
        start, end = min(own)[0], max(own)[1]
        return Passage(start, end, self.said.text[start - self.said.start : end - self.said.start])


def find_claims(
    text: str, sentences: Sequence[Passage], parser: Parser, question: str | None = None
) -> Querying[list[Statement]]:
    """Questions and headings assert nothing."""
    found, earlier, lead_in = list[Statement](), list[list[Mention]](), None
    if question:  # which may name what the answer's first pronoun stands for
        (asked,) = parser([question])
        earlier.append(list(mentions(asked, range(len(asked.tokens)), question)))
    for sentence, parse in zip(sentences, parser([one.text for one in sentences]), strict=True):
        has_verb = any(token.is_finite for token in parse.tokens)
        if is_struck(text, sentence) or is_reference(sentence.text):
            continue
        if lead_in and not is_item(text, sentence) and text.endswith("\n\n", 0, sentence.start):
            lead_in = None
        if question and not lead_in and not sentence.text.endswith(":") and not (found and has_verb):
            for said, claim in answered(text, question, sentence, parser):
                if claim:  # it is right or wrong as a whole
                    whole = said.start, said.start + len(said.text.rstrip(".!") or said.text)
                    found.append(Statement(said, claim, (whole,) * len(claim), bare=True))
                else:
                    found += yield from _clauses(said, parser([said.text])[0], earlier)
        elif lead_in and not has_verb and not sentence.text.endswith(":"):  # "It has offices in:", "Leeds"
            # The lead-in is half a sentence, and is checked only with its items.
            if found and found[-1].said.end == lead_in.end:
                found.pop()
            found.append(_item(lead_in, sentence))
        else:
            qualifies = has_verb or any(
                token.xpos == "VBN" or token.lemma in DENIALS for token in parse.tokens
            )
            leads = sentence.text.endswith(":") and qualifies
            lead_in = sentence if leads else None
            if _asserts(text, sentence, has_verb, alone=len(sentences) == 1):
                found += yield from _clauses(sentence, parse, earlier)
    return [one.uncited() for one in found]


def with_citations(text: str, sentences: Sequence[Passage], found: Sequence[Statement]) -> list[Statement]:
    def cited(statement: Statement) -> Statement:
        said, parts, start = statement.said, list[Statement](), statement.said.start
        own = citations[bisect_right(sentences, said.start, key=lambda one: one.start) - 1]
        for end, number in (pair for pair in own if said.start < pair[0] <= said.end):
            words = CITATION.sub("", text[start:end]).strip(" ,;").removeprefix("and ")
            if sum(word.is_content for word in terms(words)) > 1:
                parts.append(Statement.of(Passage(start, start + len(words), words)))
                start = end
            if parts:
                parts[-1] = replace(parts[-1], cited=(*parts[-1].cited, number))
        return replace(statement, cited=cited_in(said, own), parts=tuple(parts) if parts[1:] else ())

    citations = cited_by(text, sentences)
    return list(map(cited, found))


def unchecked(text: str, sentences: Sequence[Passage], found: Sequence[Statement]) -> list[Passage]:
    """The sentences that made no claim, and any words that the claims of the others left out.

    A citation by name and year is among them, since "(Paris, 2024)" may be none.
    """
    read = bytearray(len(text))
    for part in (part for one in found for part in (one.said, one.lender) if part):
        read[part.start : part.end] = b"\1" * (part.end - part.start)
    for cited in re.finditer(BY_NAME, text):
        read[cited.start() : cited.end()] = bytes(len(cited[0]))
    skipped = []
    for sentence in sentences:
        for gap in re.finditer(b"\0+", read[sentence.start : sentence.end]):
            left = trimmed(text, sentence.start + gap.start(), sentence.start + gap.end())
            words = terms(CITATION.sub("", left.text))
            if (left == sentence and words) or any(one.is_content for one in words):
                skipped.append(left)
    return skipped


def _item(lead_in: Passage, item: Passage) -> Statement:
    """A short one is right or wrong as a whole, lead-in and all."""
    before, after = with_lead_in(lead_in.text, item.text)
    own = Statement.of(item).after(before)
    return replace(own.before(after), bare=len(item.text.split()) <= _HEADING, lender=lead_in)


def _asserts(text: str, sentence: Passage, has_verb: bool, alone: bool) -> bool:
    words = terms(sentence.text)
    if _QUESTION.search(sentence.text) or (not has_verb and sum(one.is_content for one in words) < 2):
        return False
    if alone or any(one.is_number for one in words):
        return True
    if _ASKING_TITLE.match(sentence.text) and len(words) <= _HEADING + 2:
        return False
    if sentence.text.endswith(":"):
        return has_verb
    if has_verb or sentence.text.endswith((".", "!")):
        return True
    # What is left is a heading, or a note such as "Free parking for guests" in a list.
    before = text[max(sentence.start - 8, 0) : sentence.start].rpartition("\n")[2].strip()
    return not before.startswith("#") and (bool(before) or len(words) > _HEADING)


def _clauses(sentence: Passage, parse: Parse, earlier: list[list[Mention]]) -> Querying[list[Statement]]:
    """Each with its shared subject and its opening pronoun resolved. `earlier` gains their mentions."""

    def part(first: int, last: int) -> Passage:
        start, end = parse.tokens[first].start, parse.tokens[last].end
        return Passage(sentence.start + start, sentence.start + end, sentence.text[start:end])

    clauses, whole = list[Statement](), Statement.of(sentence)
    for said, shared, link in split_clauses(parse):
        clause, first = Statement.of(part(said[0], said[-1])), parse.tokens[(shared or said)[0]]
        if link is not None:
            clause = replace(clause, said=part(link, said[-1]))
        if shared:
            subject = part(shared[0], shared[-1])
            clause = replace(clause.after(subject.text + " "), lender=subject)
        named, pronoun = list(mentions(parse, [*shared, *said], clause.text)), pronoun_of(parse, first)
        if pronoun and (meant := (yield from referents(pronoun, earlier[-_REMEMBERED:]))):
            words, *rivals = (one.text + "'s" * (first.xpos == "PRP$") for one in meant)
            words = words[0].upper() + words[1:] if first.text.istitle() else words
            readings = tuple(rival + clause.text[len(first.text) :] for rival in rivals)
            clause = replace(clause.reworded(0, len(first.text), words), alternatives=readings)
            if not clauses and not first.start:
                whole = whole.reworded(0, len(first.text), words)
            named = [replace(meant[0], is_subject=True), *(one for one in named if not one.is_subject)]
        clauses.append(clause)
        earlier.append(named)
    wholes = (whole.text,) if len(clauses) > 1 else ()
    return [replace(one, alternatives=one.alternatives + wholes) for one in clauses]
