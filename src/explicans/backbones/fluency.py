"""How well text reads to a pretrained language model that had no part in writing it."""

from collections.abc import Sequence

import torch

from explicans.backbones.pretrained import Backbone, load_backbone
from explicans.backbones.subwords import Subwords
from explicans.nn.tokens import Tokens, in_batches, pad, surprisal

_BATCH_TOKENS = 512


class Fluency:
    def __init__(self, name: str, device: torch.device) -> None:
        model = load_backbone("AutoModelForCausalLM", Backbone(name=name, tuning="frozen"))
        self.model, self.subwords, self.device = model.to(device).eval(), Subwords(name), device

    def perplexities(self, texts: Sequence[str]) -> list[float]:
        """Each text opens a document, and gets a full stop so that a fragment pays for being one."""
        rows = [[self.subwords.marks.bos, *self.subwords.bare(f"{text}.")] for text in texts]

        def run(batch: list[int]) -> list[float]:
            ids, mask = pad([rows[index] for index in batch]).to(self.device)
            logits, real = self.model(input_ids=ids[:, :-1], use_cache=False).logits, mask[:, 1:]
            nats = surprisal(logits[real], Tokens(ids[:, 1:], real))
            return (nats / real.sum(1)).exp().tolist()

        return in_batches([len(row) for row in rows], _BATCH_TOKENS, run)
