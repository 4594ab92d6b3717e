import pytest
import torch
from transformers import AutoTokenizer, DebertaV2Config, DebertaV2ForSequenceClassification

from explicans.backbones.nli import NLIClassifier
from explicans.nn.tokens import pad
from explicans.text.records import Pair

V3 = {
    "relative_attention": True,
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "position_buckets": 8,
    "max_relative_positions": 16,
}


@pytest.mark.parametrize("change", [{}, {"share_att_key": False}])
def test_the_classifier_gives_what_transformers_gives(tmp_path, tiny_bert, change, monkeypatch):
    monkeypatch.setenv("EXPLICANS_FLOAT32", "1")
    labels = dict(enumerate(["contradiction", "entailment", "neutral"]))
    shape = {"hidden_size": 24, "pooler_hidden_size": 24, "num_attention_heads": 3, "intermediate_size": 32}
    config = DebertaV2Config(
        vocab_size=50, num_hidden_layers=2, initializer_range=0.3, id2label=labels, **shape, **V3 | change
    )
    torch.manual_seed(0)
    stock = DebertaV2ForSequenceClassification(config).eval()
    stock.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    classifier = NLIClassifier(str(tmp_path))
    assert bool(classifier.deberta) == (not change)
    for lengths in ([1], [3, 5], [7, 12, 2], [40, 9], [130, 65]):  # past the last bucket, and in blocks
        tokens = pad([torch.randint(1, 50, (length,)).tolist() for length in lengths])
        expected = stock(tokens.ids, attention_mask=tokens.mask.long(), output_hidden_states=True)
        logits, state = classifier(tokens)
        torch.testing.assert_close(logits, expected.logits[:, [1, 2, 0]], atol=1e-4, rtol=1e-4)
        torch.testing.assert_close(state, expected.hidden_states[-1][:, 0], atol=1e-4, rtol=1e-4)
    pairs = [Pair("a dog runs outside", "ice"), Pair("ice", "ice melts")]
    for pair, states in zip(pairs, classifier.token_states(pairs, [2, 1]), strict=True):
        ids = torch.tensor(classifier.ids([pair.premise], [pair.hypothesis]))
        layers = stock(ids, output_hidden_states=True).hidden_states
        torch.testing.assert_close(states, torch.stack([layers[2][0], layers[1][0]], 1), atol=1e-4, rtol=1e-4)
