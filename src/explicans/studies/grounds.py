"""The grounder's first proposal against marked grounds, beside taking the words that the other text lacks."""

from collections.abc import Sequence

from explicans.corpora.marked_grounds import Marked, read_marked
from explicans.corpora.splits import split_of
from explicans.metrics.score import Score
from explicans.models import unwrap
from explicans.models.grounder import Grounder
from explicans.studies.evaluation import Evaluation, Settings
from explicans.syntax.phrases import new_words
from explicans.text.words import word_spans

Bounds = tuple[int, int]  # in characters


def evaluate_grounder(grounder: Grounder, settings: Settings) -> Evaluation:
    """Only on the pairs that training holds out, since all the marks are of one file's pairs."""
    marked = read_marked(settings.data, settings.encoding)
    held = settings.subset(
        [row for row in marked if split_of(row.pair.premise) == "dev"] or marked, settings.rows
    )
    proposed = settings.map("grounds", unwrap(grounder).propose, [row.pair for row in held], 64)
    own = [[(one.start, one.end) for one in (*best.given[:1], best.claimed)] for best, *_ in proposed]
    evaluation = Evaluation(_scores(own, held, settings))
    evaluation.add_control(
        "from the first new word to the last", _scores(list(map(_new, held)), held, settings)
    )
    return evaluation


def _new(row: Marked) -> list[Bounds]:
    found = new_words(row.pair.premise, row.pair.hypothesis)[0 if row.given else 1 :]
    return [(words[0].start, words[-1].end) if words else (0, 0) for words in found]


def _scores(found: Sequence[list[Bounds]], marked: Sequence[Marked], settings: Settings) -> dict[str, Score]:
    exact = [one in _gold(row) for one, row in zip(found, marked, strict=True)]
    return {"exact_ground": settings.mean(exact, "higher", "first-proposal|any-marked")}


def _gold(row: Marked) -> list[list[Bounds]]:
    sides = [
        [(words[first][0], words[last][1]) for first, last in spans]
        for words, spans in (
            (word_spans(row.pair.premise), row.given),
            (word_spans(row.pair.hypothesis), row.claimed),
        )
        if spans
    ]
    return list(map(list, zip(*sides, strict=True)))
