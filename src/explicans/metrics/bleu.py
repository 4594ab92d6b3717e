"""BLEU (Papineni et al., 2002), counted by sacreBLEU, with a bootstrap interval."""

import re
from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU

from explicans.metrics.score import Floats, Score, bootstrap, mean
from explicans.text.errors import InputError
from explicans.text.words import split_words


def bleu(outputs: Sequence[str], references: Sequence[Sequence[str]], *, seed: int = 0) -> Score:
    """Lower-cased corpus BLEU-4, as sacreBLEU has it. `references[i]` are the references of `outputs[i]`."""
    return _corpus_bleu(outputs, references, "13a", "bleu4|lower|tok:13a", seed)


def esnli_bleu(outputs: Sequence[str], references: Sequence[Sequence[str]], *, seed: int = 0) -> Score:
    """Corpus BLEU-4 on text prepared as Camburu et al. (2018) prepare it. They use explanations 1 and 2."""
    prepared = [[_esnli_text(text) for text in row] for row in references]
    return _corpus_bleu(
        [_esnli_text(text) for text in outputs], prepared, "none", "bleu4|lower|tok:esnli", seed
    )


def sentence_bleu1(outputs: Sequence[str], references: Sequence[Sequence[str]], *, seed: int = 0) -> Score:
    """The mean of each sentence's BLEU-1, from 0 to 1, which is what the papers on sentence VAEs report."""
    _check(outputs, references)
    scorer = BLEU(lowercase=True, max_ngram_order=1, effective_order=True, smooth_method="none")
    scores = [
        scorer.sentence_score(text, list(row)).score / 100
        for text, row in zip(outputs, references, strict=True)
    ]
    return mean(scores, "higher", "sentence-bleu1|lower|tok:13a", seed=seed)


def bleu_scores(outputs: Sequence[str], targets: Sequence[str], seed: int) -> dict[str, Score]:
    """Both kinds, against one reference each."""
    references = [[text] for text in targets]
    return {
        "bleu4": bleu(outputs, references, seed=seed),
        "bleu1": sentence_bleu1(outputs, references, seed=seed),
    }


def _corpus_bleu(
    outputs: Sequence[str], references: Sequence[Sequence[str]], tokenize: str, signature: str, seed: int
) -> Score:
    _check(outputs, references)
    scorer = BLEU(lowercase=True, tokenize=tokenize, effective_order=True)
    counted = (scorer.sentence_score(text, list(row)) for text, row in zip(outputs, references, strict=True))
    rows = [[*one.counts, *one.totals, one.sys_len, one.ref_len] for one in counted]

    def score(sums: Floats) -> float:
        counts = [int(value) for value in sums]
        return BLEU.compute_bleu(counts[:4], counts[4:8], counts[8], counts[9], smooth_method="none").score

    return bootstrap(
        rows, score, "higher", f"{signature}|refs:{max(map(len, references))}|smooth:none", seed=seed
    )


def _check(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> None:
    if not 0 < len(outputs) == len(references):
        raise InputError(
            f"BLEU needs references for each output; there are {len(outputs)} and {len(references)}"
        )
    if any(isinstance(row, str) or not row for row in references):
        raise InputError("each output needs a list of one or more references")


def _esnli_text(text: str) -> str:
    ascii_only = text.encode("ascii", "ignore").decode().strip()
    return " ".join(split_words(re.sub(r"\.(?!$)", " ; ", ascii_only)))
