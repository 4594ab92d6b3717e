import shutil

import pytest
import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BartConfig,
    BartForSequenceClassification,
)

from explicans import InputError, ModelError
from explicans.backbones.nli import NLIClassifier
from explicans.nn.tokens import pad
from explicans.text.records import Pair

PREMISES, HYPOTHESES = ["a dog runs", "the girl sleeps outside"], ["an animal moves outside", "ice"]


@pytest.fixture(scope="module")
def bart(tmp_path_factory, tiny_nli):
    """An encoder-decoder, whose labels have the capitals and the order of some real ones."""
    folder = shutil.copytree(tiny_nli, tmp_path_factory.mktemp("bart"), dirs_exist_ok=True)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    sizes = {"layers": 1, "ffn_dim": 16, "attention_heads": 2}
    config = BartConfig(
        vocab_size=len(tokenizer),
        d_model=16,
        init_std=0.5,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.sep_token_id,
        id2label=dict(enumerate(["CONTRADICTION", "NEUTRAL", "ENTAILMENT"])),
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    torch.manual_seed(0)
    BartForSequenceClassification(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize(("backbone", "order"), [("tiny_nli", [1, 2, 0]), ("bart", [2, 1, 0])])
def test_it_is_transformers_own_in_our_order_of_labels(request, backbone, order):
    folder = request.getfixturevalue(backbone)
    inputs = AutoTokenizer.from_pretrained(folder)(PREMISES, HYPOTHESES, padding=True, return_tensors="pt")
    expected = AutoModelForSequenceClassification.from_pretrained(folder)(**inputs).logits[:, order]
    classifier = NLIClassifier(str(folder)).train()
    found = classifier.probabilities(list(map(Pair, PREMISES, HYPOTHESES)))
    assert found == pytest.approx(expected.softmax(-1).detach().numpy(), abs=1e-5)
    ids = classifier.ids(PREMISES, HYPOTHESES)
    torch.testing.assert_close(classifier(pad(ids))[1][1], classifier(pad(ids[1:]))[1][0])


def test_other_labels_are_refused(tiny_bert):
    with pytest.raises(ModelError, match="not NLI's three"):
        NLIClassifier(str(tiny_bert))


def test_a_long_pair_is_refused(tiny_nli):
    with pytest.raises(InputError, match="row 3: the premise with the hypothesis comes to 604 subword"):
        NLIClassifier(str(tiny_nli)).probabilities([Pair("dog " * 600, "cat", place="row 3")])


def test_it_is_loaded_once_a_process(tiny_nli):
    first = NLIClassifier.shared(str(tiny_nli), torch.device("cpu"))
    assert NLIClassifier.shared(str(tiny_nli), torch.device("cpu")) is first


def test_bfloat16_is_used_only_on_request_and_only_rounds(tiny_nli, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"amx_bf16": True})
    classifier, pairs = NLIClassifier(str(tiny_nli)).eval(), list(map(Pair, PREMISES, HYPOTHESES))
    exact = classifier.probabilities(pairs)
    monkeypatch.setenv("EXPLICANS_BFLOAT16", "1")
    assert 0 < abs(classifier.probabilities(pairs) - exact).max() < 0.05
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    assert (classifier.probabilities(pairs) == exact).all()
