"""Stock transformers in float32 on our backbones, in sorted batches."""

import torch
from measuring import measured, serve, sorted_batches
from torch.nn.utils.rnn import pad_sequence
from transformers import (
    AutoModel,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    AutoTokenizer,
)
from transformers.modeling_outputs import BaseModelOutput

BATCH, BATCH_TOKENS = 32, 2_048


def explain(
    classifier: str, writer: str, pairs: list[list[str]], lengths: list[int], sizes: list[int]
) -> dict:
    """Each row ends after as many tokens as ours did."""
    nli, t5 = (
        AutoModelForSequenceClassification.from_pretrained(classifier),
        AutoModelForSeq2SeqLM.from_pretrained(writer),
    )
    nli_tokenizer, t5_tokenizer = map(AutoTokenizer.from_pretrained, (classifier, writer))

    @torch.inference_mode()
    def work(size: int) -> None:
        rows = [row % len(lengths) for row in range(size)]
        texts = [f"premise: {pairs[row][0]} hypothesis: {pairs[row][1]}" for row in rows]
        for batch in sorted_batches(list(map(len, t5_tokenizer(texts).input_ids)), BATCH):
            premises, hypotheses = zip(*(pairs[rows[at]] for at in batch), strict=True)
            nli(**nli_tokenizer(list(premises), list(hypotheses), padding=True, return_tensors="pt"))
            ends = torch.tensor([lengths[rows[at]] for at in batch])
            written = t5.generate(
                **t5_tokenizer([texts[at] for at in batch], padding=True, return_tensors="pt"),
                min_new_tokens=int(ends.max()),
                max_new_tokens=int(ends.max()),
                stopping_criteria=[lambda ids, scores, ends=ends, **_: ids.shape[1] > ends],
            )
            assert written.shape[1] == 1 + ends.max()
            t5_tokenizer.batch_decode(written, skip_special_tokens=True)

    work(2)
    return {"explain": [measured(lambda size=size: work(size), size) for size in sizes]}


def detect(model: str, cases: list[list], size: int) -> dict:
    """One pass over source and answer, a row at a time, so with no padding. The head is untrained."""
    detector = AutoModelForTokenClassification.from_pretrained(model, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(model)

    @torch.inference_mode()
    def work(size: int) -> None:
        for passages, text, question in cases[:size]:
            detector(**tokenizer("\n".join([question or "", *passages]), text, return_tensors="pt"))

    work(1)
    return {"detect": [measured(lambda: work(size), size)]}


def replay(read: dict, written: dict, folders: dict, rows: int) -> dict:
    """The passes of `recording.py`, all known beforehand, and none of the work between them."""
    models = {
        name: (AutoModelForSeq2SeqLM if name in written else AutoModel).from_pretrained(
            folder, dtype=torch.float32
        )
        for name, folder in folders.items()
    }

    def reading(model, texts: list[list[int]]) -> None:
        waiting = sorted(texts, key=len)
        while waiting:
            size = min(BATCH, max(BATCH_TOKENS // len(waiting[-1]), 1))
            ids = pad_sequence(list(map(torch.tensor, waiting[-size:])), batch_first=True, padding_value=-1)
            model(input_ids=ids.clamp(min=0), attention_mask=(ids >= 0).long())
            del waiting[-size:]

    def writing(model, drafts: list[list[int]], beams: int) -> None:
        for batch in sorted_batches([source for source, _, _ in drafts], BATCH):
            sources, ends, _ = torch.tensor([drafts[at] for at in batch]).T
            mask, longest = torch.arange(sources.max()) < sources[:, None], int(ends.max())
            model.generate(
                encoder_outputs=BaseModelOutput(0.1 * torch.randn(*mask.shape, model.config.d_model)),
                attention_mask=mask.long(),
                num_beams=beams,
                min_new_tokens=longest,
                max_new_tokens=longest,
            )

    @torch.inference_mode()
    def work(most: int | None = None) -> None:
        for name, texts in read.items():
            reading(models[name].encoder if name in written else models[name], texts[:most])
        for name, drafts in written.items():
            for beams in {one[2] for one in drafts}:
                writing(models[name], [one for one in drafts if one[2] == beams][:most], beams)

    work(2)
    return {"replay": [measured(work, rows)]}


if __name__ == "__main__":
    serve(explain, detect, replay)
