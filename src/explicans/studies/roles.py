"""The tagger's scores: against PropBank's spans, marked verbs or another labeller, or its role shares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from explicans.corpora.main_verb_labels import MarkedVerb, has_marked_verbs, read_marked_verbs
from explicans.corpora.propbank import Annotated, read_propbank
from explicans.corpora.sentences import read_sentences
from explicans.corpora.treebanks import CONLLU, read_treebank
from explicans.io.opening import first_line
from explicans.metrics.score import Score, mean, ratio
from explicans.metrics.spans import matches, span_scores
from explicans.models import unwrap
from explicans.models.tagger import RoleTagger
from explicans.studies.controls import beside_untrained
from explicans.studies.evaluation import Evaluation, Settings
from explicans.studies.parsing import evaluate_parser
from explicans.text.inputs import checked_sentence
from explicans.text.records import Sentence


def evaluate_tagger(tagger: RoleTagger, settings: Settings) -> Evaluation:
    """A folder with both trees and roles, as `propbank-ewt` has, is scored on both."""
    evaluation, parses = Evaluation(), bool(unwrap(tagger).network.parser)
    trees = [path / f"{settings.split}{CONLLU}" if path.is_dir() else path for path in settings.data]
    trees = [path for path in trees if path.suffix.lower() == CONLLU and path.exists()]
    others = [path for path in settings.data if not {path, path / f"{settings.split}{CONLLU}"} & set(trees)]
    others += [
        path for path in settings.data if path not in others and (path / f"{settings.split}.jsonl").exists()
    ]
    if others:
        evaluation.add(_evaluate_roles(tagger, replace(settings, data=others)))
    if trees and (parses or not others):
        gold = [tree for path in trees for tree in read_treebank(path, encoding=settings.encoding)]
        evaluation.add(evaluate_parser(tagger, settings.subset(gold, settings.rows), settings))
    return evaluation


def _evaluate_roles(tagger: RoleTagger, settings: Settings) -> Evaluation:
    files = [path / f"{settings.split}.jsonl" if path.is_dir() else path for path in settings.data]
    if all(_is_propbank(file, settings.encoding) for file in files):
        gold = [sentence for file in files for sentence in read_propbank(file, encoding=settings.encoding)]
        return beside_untrained(tagger, _against_spans, settings.subset(gold, settings.rows), settings)
    if all(has_marked_verbs(file, encoding=settings.encoding) for file in files):
        marked = [one for file in files for one in read_marked_verbs(file, encoding=settings.encoding)]
        return beside_untrained(tagger, _against_verbs, settings.subset(marked, settings.rows), settings)
    entries = [entry for path in settings.data for entry in read_sentences(path, encoding=settings.encoding)]
    given = [checked_sentence(e.given, e.place) for e in settings.subset(entries, settings.rows)]
    if len(with_roles := [one for one in given if isinstance(one, Sentence)]) == len(given):
        return beside_untrained(tagger, _agreement, with_roles, settings)
    note = "the data has no roles to score against, so these are the shares of sentences with each role"
    return Evaluation(_shares(settings.map("tagging", tagger.tag, given), settings.seed), [note])


def _is_propbank(file: Path, encoding: str | None) -> bool:
    return file.suffix == ".jsonl" and '"tokens"' in first_line(file, encoding)


def _against_spans(tagger: RoleTagger, gold: Sequence[Annotated], settings: Settings) -> dict[str, Score]:
    def given(chunk: Sequence[Annotated]) -> list[Sentence]:
        predicates = [[frame.predicate for frame in sentence.frames] for sentence in chunk]
        return unwrap(tagger).tag([sentence.words for sentence in chunk], predicates)

    own = settings.map("tagging", unwrap(tagger).tag, [sentence.words for sentence in gold])
    scores: dict[str, Score] = {}
    for mode, tagged in {"gold": settings.map("tagging given verbs", given, gold), "own": own}.items():
        found = span_scores([s.frames for s in tagged], [s.frames for s in gold], seed=settings.seed)
        scores |= {f"span_{name}_{mode}_predicates": score for name, score in found.items()}
    verbs = matches(map(_predicates, own), map(_predicates, gold), "predicates", settings.seed)
    return scores | {"predicate_f1": verbs["f1"]}


def _against_verbs(tagger: RoleTagger, marked: Sequence[MarkedVerb], settings: Settings) -> dict[str, Score]:
    def words_of(sentence: Sentence, role: str) -> list[str]:
        return [word for word, own in zip(sentence.words, sentence.roles, strict=True) if own == role]

    pairs = list(zip(settings.map("tagging", tagger.tag, [one.words for one in marked]), marked, strict=True))
    hits: dict[str, list[bool]] = defaultdict(list)
    for tagged, gold in pairs:
        for name in ["verb_found", f"verb_found_{gold.kind}"] if gold.kind else ["verb_found"]:
            hits[name].append(words_of(tagged, "V")[:1] == [gold.verb])
        if gold.roles:
            hits["roles_exact"].append(all(words_of(tagged, role) == own for role, own in gold.roles.items()))
    return {name: settings.mean(values, "higher", "sentences|main-frame") for name, values in hits.items()}


def _predicates(sentence: Sentence | Annotated) -> set[int]:
    return {frame.predicate for frame in sentence.frames}


def _agreement(tagger: RoleTagger, others: Sequence[Sentence], settings: Settings) -> dict[str, Score]:
    def verb(sentence: Sentence) -> int | None:
        return sentence.roles.index("V") if "V" in sentence.roles else None

    pairs = list(zip(settings.map("tagging", tagger.tag, others), others, strict=True))
    words = [(sum(a == b for a, b in zip(x.roles, y.roles, strict=True)), len(x.roles)) for x, y in pairs]
    return {
        "same_main_verb": settings.mean([verb(x) == verb(y) for x, y in pairs], "higher", "main-verb"),
        "same_role": ratio(words, "words|main-frame", settings.seed),
    }


def _shares(tagged: Sequence[Sentence], seed: int) -> dict[str, Score]:
    roles = Counter(role for sentence in tagged for role in dict.fromkeys(sentence.roles))
    return {
        f"share_{role}": mean([role in s.roles for s in tagged], "neither", "sentences|main-frame", seed=seed)
        for role, _ in roles.most_common()
    }
