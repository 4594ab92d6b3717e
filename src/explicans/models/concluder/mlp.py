"""From the premises' codes to the one that the VAE decodes: by the MLP of Zhang et al. (2022), figure 7, or
by attention.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from accelerate.utils import send_to_device
from torch import Tensor, nn

from explicans.models.concluder.attention import BlockAttention
from explicans.models.concluder.augmentation import Renamer
from explicans.models.concluder.base_method import CodeMethod, Splits, TaggedStep
from explicans.models.concluder.recipe import ConcluderRecipe, Perceptron
from explicans.nn.objective import Loss
from explicans.nn.tokens import masked_mean
from explicans.nn.transformer import Shape
from explicans.text.errors import ModelError, quoted
from explicans.text.records import Sentence, Step
from explicans.training.batches import Examples


class Codes(NamedTuple):
    z: Tensor  # [B, premises, D]
    mask: Tensor  # [B, premises]


def stacked(z: Tensor, counts: Sequence[int]) -> Codes:
    """From every step's premises' codes, end to end."""
    rows = nn.utils.rnn.pad_sequence(list(z.split(list(counts))), batch_first=True)
    return Codes(rows, torch.arange(rows.shape[1]) < torch.tensor(counts)[:, None])


class CodeNetwork(nn.Module, ABC):
    vae_sha256: Tensor

    def __init__(self, vae_sha256: str) -> None:
        super().__init__()
        self.register_buffer("vae_sha256", torch.tensor(list(bytes.fromhex(vae_sha256)), dtype=torch.uint8))

    @abstractmethod
    def infer(self, premises: Codes) -> Tensor: ...

    def forward(self, batch: tuple[Codes, Tensor], step: int | None) -> Loss:
        premises, conclusions = batch
        distance = (self.infer(premises).float() - conclusions).square().sum(1).mean()
        return Loss(distance, {"squared_distance": distance})


class MLPNetwork(CodeNetwork):
    """Concatenated codes would have an order and a fixed number. So each code, beside the mean of all,
    passes through the same layers, which give it a gain and a correction, and the results are averaged.
    """

    def __init__(self, shape: Perceptron, width: int, vae_sha256: str) -> None:
        super().__init__(vae_sha256)
        self.layers = nn.Sequential()
        for inputs in (2 * width, shape.hidden):
            self.layers.extend([nn.Linear(inputs, shape.hidden), nn.GELU(), nn.Dropout(shape.dropout)])
        self.to_weight, self.to_correction = nn.Linear(shape.hidden, width), nn.Linear(shape.hidden, width)
        for parameter in (*self.to_weight.parameters(), *self.to_correction.parameters()):
            nn.init.zeros_(parameter)  # so training starts from the mean of the codes

    def infer(self, premises: Codes) -> Tensor:
        z, mask = premises
        hidden = self.layers(torch.cat([z, masked_mean(z, mask)[:, None].expand_as(z)], dim=-1))
        return masked_mean(z * (1 + self.to_weight(hidden)) + self.to_correction(hidden), mask)


class AttentionNetwork(CodeNetwork):
    def __init__(self, shape: Shape, blocks: Mapping[str, slice], vae_sha256: str) -> None:
        super().__init__(vae_sha256)
        self.attention = BlockAttention(shape, blocks)

    def infer(self, premises: Codes) -> Tensor:
        return self.attention.forward(*premises)


class MLPMethod(CodeMethod):
    network: CodeNetwork

    def __init__(self, recipe: ConcluderRecipe, device: torch.device) -> None:
        super().__init__(recipe, device)
        vae, checksum = self.vae.network, self.vae.manifest.weights_sha256
        if recipe.mlp:
            self.network = MLPNetwork(recipe.mlp, vae.width, checksum)
        elif recipe.attention and vae.blocks:
            self.network = AttentionNetwork(recipe.attention, vae.blocks, checksum)
        else:
            raise ModelError(
                f"attention is over a code's blocks, and the VAE {quoted(recipe.vae, 200)} is flat"
            )

    def examples(self, train: list[Step], dev: list[Step]) -> Splits:
        rename = Renamer(train, self.recipe.noise.rename)
        self.check(train + dev)
        tagged = TaggedStep.of(train + dev, self._prepare)

        def key(sentence: Sentence) -> tuple[str, ...]:
            return *sentence.words, *sentence.roles

        sentences = {key(one): one for step in tagged for one in (*step.premises, step.conclusion) if one}
        known = dict(zip(sentences, self.vae.means(list(sentences.values())), strict=True))

        def codes(some: list[Sentence]) -> Tensor:
            renamed = iter(self.vae.means([sentence for sentence in some if key(sentence) not in known]))
            rows = [known[key(sentence)] if key(sentence) in known else next(renamed) for sentence in some]
            return torch.from_numpy(np.array(rows))

        def collate(batch: list[TaggedStep], _: Random) -> tuple[Codes, Tensor]:
            premises = codes([premise for step in batch for premise in step.premises])
            conclusions = codes([step.conclusion for step in batch if step.conclusion])
            return stacked(premises, [len(step.premises) for step in batch]), conclusions

        def augmented(batch: list[TaggedStep], random: Random) -> tuple[Codes, Tensor]:
            return collate([rename.tagged(step, random) for step in batch], random)

        return Examples(tagged[: len(train)], len, augmented), Examples(tagged[len(train) :], len, collate)

    @torch.inference_mode()
    def codes(self, steps: Sequence[Step]) -> Tensor:
        manifest = self.vae.manifest
        # Training leaves the encoder of `semantic` as it was, so its start's codes still hold.
        start = manifest.run.get("init_sha256") if self.vae.recipe.objective == "semantic" else None
        if bytes(self.network.vae_sha256.tolist()).hex() not in (manifest.weights_sha256, start):
            raise ModelError(
                f"the weights of the VAE {quoted(self.recipe.vae, 200)} have changed since this concluder "
                "was trained on its codes; restore the earlier VAE, or train again"
            )
        codes = stacked(self.premise_codes(steps), [len(step.premises) for step in steps])
        return self.network.infer(send_to_device(codes, self.device))
