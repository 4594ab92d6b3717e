"""The grounder's first proposal against marked grounds, beside taking the words that the other text lacks."""

from collections.abc import Iterable

from explicans.corpora.marked_grounds import Marked, read_marked
from explicans.corpora.splits import split_of
from explicans.metrics.score import Score
from explicans.models import unwrap
from explicans.models.grounder import Grounder
from explicans.studies.evaluation import Evaluation, Settings
from explicans.syntax.lexical_overlap import new_words
from explicans.text.words import word_spans

Bounds = tuple[int, int]  # in characters


def evaluate_grounder(grounder: Grounder, settings: Settings) -> Evaluation:
    """Only on the pairs that training holds out, since all the marks are of one file's pairs."""
    marked = read_marked(settings.data, settings.encoding)
    held = [row for row in marked if split_of(row.pair.premise) == "dev"]
    held = settings.subset(held or marked, settings.rows)

    def scored(found: Iterable[list[Bounds]]) -> dict[str, Score]:
        exact = [ground in _gold(row) for ground, row in zip(found, held, strict=True)]
        return {"exact_ground": settings.mean(exact, "higher", "first-proposal|any-marked")}

    proposed = settings.map("grounds", unwrap(grounder).propose, [row.pair for row in held], 64)
    first = [[(side.start, side.end) for side in (*best.given[:1], best.claimed)] for best, *_ in proposed]
    evaluation = Evaluation(scored(first))
    evaluation.add_control("from the first new word to the last", scored(map(_new, held)))
    return evaluation


def _new(row: Marked) -> list[Bounds]:
    found = new_words(row.pair.premise, row.pair.hypothesis)[0 if row.given else 1 :]
    return [(words[0].start, words[-1].end) if words else (0, 0) for words in found]


def _gold(row: Marked) -> list[list[Bounds]]:
    sides = (word_spans(row.pair.premise), row.given), (word_spans(row.pair.hypothesis), row.claimed)
    bounds = [[(words[first][0], words[last][1]) for first, last in spans] for words, spans in sides if spans]
    return list(map(list, zip(*bounds, strict=True)))
