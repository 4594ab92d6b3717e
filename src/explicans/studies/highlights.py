"""An explainer's highlights against the words that people marked."""

from collections.abc import Sequence

from explicans.corpora.highlights import MarksByPair
from explicans.metrics.plausibility import plausibility
from explicans.studies.evaluation import Evaluation
from explicans.text.records import Highlight, Pair


def score_highlights(
    pairs: Sequence[Pair], highlights: Sequence[Sequence[Highlight]], marks: MarksByPair, seed: int
) -> Evaluation:
    weights, new_words, marked = [], [], []
    for pair, words in zip(pairs, highlights, strict=True):
        places = [_place(pair, word) for word in words]
        given_marks = marks.get((pair.premise, pair.hypothesis), [])
        people = [[one[part][at] for part, at in places] for one in given_marks]
        if people := [one for one in people if any(one)]:
            given = {word.text.lower() for word in words if word.part == "premise"}
            weights.append([word.weight for word in words])
            new_words.append([word.text.lower() not in given for word in words])
            marked.append(people)
    evaluation = Evaluation()
    if unmarked := len(pairs) - len(marked):
        evaluation.notes.append(f"{unmarked:,} pairs have no marked word to score highlights on")
    if marked:
        own = plausibility(weights, marked, "occlusion|own-label", seed=seed)
        # People mostly mark what the hypothesis adds, so a rule that knows no model is far above chance.
        rule = plausibility(new_words, marked, "baseline:words-not-in-premise", seed=seed)
        evaluation.scores |= {f"highlight_{name}": score for name, score in own.items()}
        evaluation.scores |= {f"new_words_{name}": score for name, score in rule.items()}
        controls = {f"highlight_{name}": score for name, score in rule.items()}
        evaluation.add_control("the words that the premise lacks", controls)
    return evaluation


def _place(pair: Pair, word: Highlight) -> tuple[int, int]:
    """Which of the two texts the word is in, and after how many spaces."""
    part = int(word.part == "hypothesis")
    return part, (pair.premise, pair.hypothesis)[part].count(" ", 0, word.start)
