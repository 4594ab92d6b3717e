"""From a backbone's name to its generator."""

from collections.abc import Sequence

from explicans.backbones.generators.generator import PretrainedGenerator
from explicans.backbones.generators.t5 import T5Generator
from explicans.backbones.pretrained import Backbone, load_backbone, read_config
from explicans.backbones.subwords import Subwords


def load_generator(
    backbone: Backbone, latent_width: int = 0, shortlist: Sequence[str] = ()
) -> PretrainedGenerator:
    """A T5 takes its tuned path, and any other model the plain one, which imports transformers."""
    if read_config(backbone.name).model_type == "t5":
        model = load_backbone("AutoModelForSeq2SeqLM", backbone, walked=lambda _: True).float()
        return T5Generator(model, Subwords(backbone.name), latent_width, shortlist)
    from explicans.backbones.generators.huggingface import load_plain

    return load_plain(backbone, latent_width)
