import torch
import torch.nn.functional as F

from explicans.backbones.pretrained import Backbone
from explicans.models.vae.optimus import PretrainedDecoder, PretrainedEncoder
from explicans.models.vae.vocabulary import MARKS
from explicans.nn.tokens import pad


def plain_gpt2(gpt, x, memory):
    """One row, head by head. Each layer's `memory` is a key and a value that every position sees."""
    x = x + gpt.wpe.weight[1 : 1 + len(x)]
    for block, slot in zip(gpt.h, memory, strict=True):
        queries, keys, values = block.attn.c_attn(block.ln_1(x)).chunk(3, dim=-1)
        keys, values = torch.cat([slot[None], keys]), torch.cat([slot[None], values])
        hidden = torch.ones(len(x), len(x) + 1).triu(2).bool()
        heads = [
            (queries[:, h] @ keys[:, h].T / 4).masked_fill(hidden, -torch.inf).softmax(-1) @ values[:, h]
            for h in (slice(0, 16), slice(16, 32))
        ]
        x = x + block.attn.c_proj(torch.cat(heads, dim=-1))
        x = x + block.mlp.c_proj(F.gelu(block.mlp.c_fc(block.ln_2(x)), approximate="tanh"))
    return gpt.ln_f(x)


@torch.no_grad()
def test_z_enters_gpt2_as_memory_and_embedding(tiny_gpt2):
    torch.manual_seed(0)
    decoder = PretrainedDecoder(Backbone(name=str(tiny_gpt2), tuning="full"), 6).eval()
    gpt, z, ids = decoder.model.transformer, torch.randn(2, 6), torch.randint(256, (2, 5))
    states = decoder.states(ids + MARKS, z, decoder.new_cache(z))
    for row in range(2):
        x = gpt.wte.weight[ids[row]] + decoder.to_input.weight @ z[row]
        memory = (decoder.to_memory.weight @ z[row]).view(2, 32)
        torch.testing.assert_close(states[row], plain_gpt2(gpt, x, memory), atol=1e-4, rtol=1e-4)
        assert not torch.allclose(states[row], plain_gpt2(gpt, x, 0 * memory), atol=1e-2)


@torch.no_grad()
def test_the_encoder_gives_berts_own_pooled_state_whatever_the_padding(tiny_bert):
    encoder = PretrainedEncoder(Backbone(name=str(tiny_bert), tuning="full")).eval()
    texts = ["the dog runs", "a cat is a kind of animal"]
    ours = encoder.pooled(pad([encoder.vocabulary.ids(text.split()) for text in texts]))
    for text, state in zip(texts, ours, strict=True):
        theirs = encoder.model(**encoder.vocabulary.tokenizer(text, return_tensors="pt")).pooler_output[0]
        torch.testing.assert_close(state, theirs, atol=1e-5, rtol=1e-4)
