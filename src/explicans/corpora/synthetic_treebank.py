"""The generated statements as dependency trees, as far as their frames settle them."""

from dataclasses import replace

from explicans.corpora.propbank import Annotated
from explicans.syntax.parse import ROOT, UNKNOWN, Parse, Token
from explicans.text.records import Frame
from explicans.text.roles import spans_of

_IN_PHRASE = {"DT": "det", "JJ": "amod", "NN": "compound", "NNS": "compound"}
_BY_ROLE = {"ARGM-MOD": "aux", "ARGM-NEG": "advmod", "ARG0": "obl", "ARG1": "obj"}


def partial_tree(sentence: Annotated) -> Parse:
    """A word whose place is not settled keeps an unknown `deprel`, and training passes over it."""
    pos = sentence.pos
    tokens = [Token(at, word, xpos=pos[at] or UNKNOWN) for at, word in enumerate(sentence.words)]

    def attach(at: int, head: int, deprel: str) -> None:
        tokens[at] = replace(tokens[at], head=head, deprel=deprel)

    def phrase(start: int, end: int) -> int:
        """The head of a noun phrase. In "a kind of x" it stands before the preposition."""
        last = next((at - 1 for at in range(start + 1, end) if pos[at] == "IN"), end - 1)
        for at in range(start, last):
            attach(at, last, "case" if pos[at] == "IN" else _IN_PHRASE.get(pos[at], UNKNOWN))
        return last

    def clause(frame: Frame) -> int:
        verb, spans = frame.predicate, spans_of(frame.tags)
        subject, top = spans[0], verb
        auxiliaries = [at for at in range(subject.end, verb) if pos[at].startswith("VB")]
        passive = pos[verb] == "VBN" and sentence.words[auxiliaries[-1]] not in ("has", "have", "had")
        for span in spans[1:]:
            if span.role == "ARG2":
                top = phrase(span.start, span.end)
                attach(verb, top, "cop")
            elif span.role in _BY_ROLE:
                attach(phrase(span.start, span.end), verb, _BY_ROLE[span.role])
            elif span.role == "V" and span.end > verb + 1:
                attach(verb + 1, verb, "compound:prt")
        for at in auxiliaries:
            attach(at, verb, "aux:pass" if passive and at == auxiliaries[-1] else "aux")
        attach(phrase(subject.start, subject.end), top, "nsubj:pass" if passive else "nsubj")
        return top

    verbs = [frame for frame, roleset in zip(sentence.frames, sentence.rolesets, strict=True) if not roleset]
    root, *subordinate = map(clause, verbs) if verbs else [phrase(0, len(tokens))]
    attach(root, ROOT, "root")
    for top in subordinate:
        attach(top, root, "advcl")
    if pos[-1] == ".":
        attach(len(pos) - 1, root, "punct")
    return Parse(" ".join(sentence.words), tuple(tokens))
