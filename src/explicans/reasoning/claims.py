"""A text as the claims that it makes, each worded so that it can be read alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from explicans.reasoning.answers import Tagger, statements
from explicans.reasoning.asking import Asking
from explicans.reasoning.pronouns import Mention, mentions, referents
from explicans.text.clauses import split_clauses
from explicans.text.records import Passage
from explicans.text.terms import terms
from explicans.text.words import split_words, word_spans

_REMEMBERED = 3  # clauses in which a pronoun's referent is looked for
_HEADING = 5  # words, at most, in a bare line that is taken for one
_POSSESSIVES = ("his", "her", "its", "their")
_SIGNPOST = re.compile(
    r"^(?:here|below)\b|\b(?:summar|overview|(?:key|main) (?:point|finding|takeaway))", re.I
)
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
    bare: bool = False  # all but `said` is the wording of a question

    @staticmethod
    def of(said: Passage) -> "Statement":
        return Statement(said, said.text, tuple((at, at + 1) for at in range(said.start, said.end)))

    def after(self, borrowed: str) -> "Statement":
        return replace(self, text=borrowed + self.text, origins=(None,) * len(borrowed) + self.origins)

    def reworded(self, start: int, end: int, words: str) -> "Statement":
        own = self.place(start, end)
        origins = ((own.start, own.end) if own else None,) * len(words)
        text = self.text[:start] + words + self.text[end:]
        return replace(self, text=text, origins=self.origins[:start] + origins + self.origins[end:])

    def place(self, start: int, end: int) -> Passage | None:
        """What characters `start` to `end` of `text` stand for."""
        if not (own := list(filter(None, self.origins[start:end]))):
            return None
        start, end = min(own)[0], max(own)[1]
        return Passage(start, end, self.said.text[start - self.said.start : end - self.said.start])


def find_claims(
    text: str, sentences: Sequence[Passage], tag: Tagger, question: str | None = None
) -> Asking[list[Statement]]:
    """Questions, headings and signposts such as "Here is a summary:" assert nothing."""
    found, earlier, lead_in = list[Statement](), list[list[Mention]](), ""
    for sentence, tags in zip(sentences, tag([split_words(one.text) for one in sentences]), strict=True):
        has_verb = any(one in ("VBD", "VBZ", "VBP", "MD") for one in tags)
        if question and not lead_in and not sentence.text.endswith(":") and not (found and has_verb):
            answered = list(_answers(question, sentence, tag))
            if [one.text for one in answered] != [sentence.text]:
                found += answered
                continue
        if lead_in and not has_verb and not sentence.text.endswith(":"):  # "It has offices in:", "Leeds"
            found.append(Statement.of(sentence).after(lead_in))
            continue
        leads = sentence.text.endswith(":") and has_verb and not _SIGNPOST.search(sentence.text)
        lead_in = f"{sentence.text[:-1]} " if leads else ""
        if not _asserts(text, sentence, has_verb, alone=len(sentences) == 1):
            continue
        clauses, whole = list[Statement](), Statement.of(sentence)
        for clause, own_tags in _clauses(sentence, tags):
            first, named = split_words(clause.text)[0], mentions(clause.text, own_tags)
            if meant := (yield from referents(clause.text, earlier[-_REMEMBERED:])):
                words, *rivals = (one.text + "'s" * (first.lower() in _POSSESSIVES) for one in meant)
                readings = tuple(rival + clause.text[len(first) :] for rival in rivals)
                clause = replace(clause.reworded(0, len(first), words), alternatives=readings)
                if not clauses and whole.text.startswith(first):
                    whole = whole.reworded(0, len(first), words)
                named = [replace(meant[0], is_subject=True), *(one for one in named if not one.is_subject)]
            clauses.append(clause)
            earlier.append(named)
        wholes = (whole.text,) if len(clauses) > 1 else ()
        found += [replace(one, alternatives=one.alternatives + wholes) for one in clauses]
    return found


def _answers(question: str, sentence: Passage, tag: Tagger) -> Iterator[Statement]:
    for one in statements(question, sentence.text, tag):
        places = (one.place(at, at + 1) for at in range(len(one.text)))
        origins = tuple((sentence.start + place.start, sentence.start + place.end) for place in places)
        said = Passage(
            sentence.start + one.start, sentence.start + one.end, sentence.text[one.start : one.end]
        )
        yield Statement(said, one.text, origins, bare=one.bare)


def _asserts(text: str, sentence: Passage, has_verb: bool, alone: bool) -> bool:
    words = terms(sentence.text)
    if _QUESTION.search(sentence.text) or (not has_verb and sum(one.is_content for one in words) < 2):
        return False
    if alone or any(one.is_number for one in words):
        return True
    if sentence.text.endswith(":"):
        return has_verb and not _SIGNPOST.search(sentence.text)
    if has_verb or sentence.text.endswith((".", "!")):
        return True
    # What is left is a heading, or a note such as "Free parking for guests" in a list.
    before = text[max(sentence.start - 8, 0) : sentence.start].rpartition("\n")[2].strip()
    return not before.startswith("#") and (bool(before) or len(words) > _HEADING)


def _clauses(sentence: Passage, tags: Sequence[str]) -> Iterator[tuple[Statement, list[str]]]:
    """Each with its words' tags."""
    spans = word_spans(sentence.text)

    def part(first: int, last: int) -> Passage:
        start, end = spans[first][0], spans[last][1]
        return Passage(sentence.start + start, sentence.start + end, sentence.text[start:end])

    for said, shared, link in split_clauses(split_words(sentence.text), tags):
        clause = Statement.of(part(said[0], said[-1]))
        if link is not None:
            clause = replace(clause, said=part(link, said[-1]))
        if shared:
            clause = clause.after(part(shared[0], shared[-1]).text + " ")
        yield clause, [tags[at] for at in (*shared, *said)]
