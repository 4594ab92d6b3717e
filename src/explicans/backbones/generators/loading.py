"""From a backbone's name to its generator."""

from collections.abc import Sequence

from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM

from explicans.backbones.generators.cache import cache_keyword
from explicans.backbones.generators.generator import PretrainedGenerator
from explicans.backbones.generators.plain import CausalGenerator, Seq2SeqGenerator
from explicans.backbones.generators.t5 import T5Generator
from explicans.backbones.hub import backbone_folder
from explicans.backbones.pretrained import Backbone, from_folder, load_backbone
from explicans.backbones.subwords import Subwords
from explicans.text.errors import ModelError, quoted


def load_generator(
    backbone: Backbone, latent_width: int = 0, shortlist: Sequence[str] = ()
) -> PretrainedGenerator:
    """A T5 takes its tuned path, and any other model the plain one."""
    config = from_folder(AutoConfig.from_pretrained, backbone.name, backbone_folder(backbone.name))
    seq2seq, named = config.is_encoder_decoder, f"the generator {quoted(backbone.name, 200)}"
    # transformers would load a BERT as a causal model too, and let it see the tokens that it is to predict.
    if type(config) in MODEL_FOR_MASKED_LM_MAPPING and not (seq2seq or getattr(config, "is_decoder", False)):
        advice = "name a sequence-to-sequence or causal model"
        raise ModelError(f"{named} is a {config.model_type} encoder; {advice}")
    model = load_backbone(AutoModelForSeq2SeqLM if seq2seq else AutoModelForCausalLM, backbone)
    subwords = Subwords(backbone.name)
    if subwords.tokenizer.eos_token_id is None or not cache_keyword(model):
        raise ModelError(f"{named} lacks an end token or a key/value cache, and decoding needs both")
    if config.model_type == "t5":
        return T5Generator(model, subwords, latent_width, shortlist)
    return (Seq2SeqGenerator if seq2seq else CausalGenerator)(model, subwords, latent_width)
