"""BLEU (Papineni et al., 2002), counted by sacreBLEU, with a bootstrap interval."""

import re
from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU, BLEUScore

from explicans.metrics.score import Floats, Score, bootstrap, mean
from explicans.text.errors import InputError
from explicans.text.words import split_words

References = Sequence[Sequence[str]]  # one or more for each output


def bleu(outputs: Sequence[str], references: References, *, seed: int = 0) -> Score:
    """Lower-cased corpus BLEU-4, as sacreBLEU has it."""
    return _corpus_bleu(outputs, references, "13a", seed)


def esnli_bleu(outputs: Sequence[str], references: References, *, seed: int = 0) -> Score:
    """Corpus BLEU-4 on text prepared as Camburu et al. (2018) prepare it. They use explanations 1 and 2."""
    written, gold = list(map(_esnli_text, outputs)), [list(map(_esnli_text, row)) for row in references]
    return _corpus_bleu(written, gold, "esnli", seed)


def sentence_bleu1(outputs: Sequence[str], references: References, *, seed: int = 0) -> Score:
    """The mean of each sentence's BLEU-1, from 0 to 1, which is what the papers on sentence VAEs report."""
    scorer = BLEU(lowercase=True, max_ngram_order=1, effective_order=True, smooth_method="none")
    scores = [one.score / 100 for one in _scored(scorer, outputs, references)]
    return mean(scores, "higher", "sentence-bleu1|lower|tok:13a", seed=seed)


def bleu_scores(outputs: Sequence[str], targets: Sequence[str], seed: int) -> dict[str, Score]:
    """Both kinds, against one reference each."""
    references = [[text] for text in targets]
    bleu4, bleu1 = bleu(outputs, references, seed=seed), sentence_bleu1(outputs, references, seed=seed)
    return {"bleu4": bleu4, "bleu1": bleu1}


def _corpus_bleu(outputs: Sequence[str], references: References, tokens: str, seed: int) -> Score:
    scorer = BLEU(lowercase=True, tokenize="none" if tokens == "esnli" else tokens, effective_order=True)
    rows = [[*s.counts, *s.totals, s.sys_len, s.ref_len] for s in _scored(scorer, outputs, references)]

    def score(sums: Floats) -> float:
        counts = [int(value) for value in sums]
        return BLEU.compute_bleu(counts[:4], counts[4:8], counts[8], counts[9], smooth_method="none").score

    signature = f"bleu4|lower|tok:{tokens}|refs:{max(map(len, references))}|smooth:none"
    return bootstrap(rows, score, "higher", signature, seed=seed)


def _scored(scorer: BLEU, outputs: Sequence[str], references: References) -> list[BLEUScore]:
    if not 0 < len(outputs) == len(references):
        counts = f"{len(outputs)} and {len(references)}"
        raise InputError(f"BLEU needs references for each output; there are {counts}")
    if any(isinstance(row, str) or not row for row in references):
        raise InputError("each output needs a list of one or more references")
    return [scorer.sentence_score(text, list(row)) for text, row in zip(outputs, references, strict=True)]


def _esnli_text(text: str) -> str:
    ascii_only = text.encode("ascii", "ignore").decode().strip()
    return " ".join(split_words(re.sub(r"\.(?!$)", " ; ", ascii_only)))
