from explicans.syntax.coordination import with_whole_pairs
from explicans.syntax.parse import ROOT, Parse, Token


def test_a_pair_is_not_joined_where_that_would_make_a_cycle():
    """The noun after "and" is already the head of the one after "between"."""
    words = [
        ("rain", "NN", ROOT, "root"),
        ("between", "IN", 2, "case"),
        ("dusk", "NN", 4, "nmod"),
        ("and", "CC", 4, "cc"),
        ("dawn", "NN", 0, "conj"),
    ]
    tokens = (
        Token(at, text, text, xpos=xpos, head=head, deprel=rel)
        for at, (text, xpos, head, rel) in enumerate(words)
    )
    parse = Parse("rain between dusk and dawn", tuple(tokens))
    assert with_whole_pairs(parse) == parse
