import shutil
from random import Random

import pytest
import torch
from sentencepiece import SentencePieceTrainer
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BartConfig,
    BartForSequenceClassification,
    XLNetConfig,
    XLNetForSequenceClassification,
)

from explicans import InputError, ModelError
from explicans.backbones import nli
from explicans.backbones.nli import NLIClassifier
from explicans.nn.products import rounds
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


@pytest.fixture(scope="module")
def xlnet(tmp_path_factory):
    """It reads the last position, and its tokenizer pads on the left. That is a SentencePiece file alone."""
    folder = tmp_path_factory.mktemp("xlnet")
    with (folder / "spiece.model").open("wb") as file:
        marks = {
            "control_symbols": ["<cls>", "<sep>", "<pad>", "<mask>"],
            "user_defined_symbols": ["<eop>", "<eod>"],
        }
        SentencePieceTrainer.train(
            sentence_iterator=iter(PREMISES + HYPOTHESES),
            model_writer=file,
            vocab_size=40,
            hard_vocab_limit=False,
            minloglevel=2,
            **marks,
        )
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "XLNetTokenizer"}')
    labels = dict(enumerate(["entailment", "neutral", "contradiction"]))
    config = XLNetConfig(
        vocab_size=40, d_model=16, n_layer=1, n_head=2, d_inner=16, initializer_range=0.5, id2label=labels
    )
    torch.manual_seed(0)
    XLNetForSequenceClassification(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize(
    ("backbone", "order"), [("tiny_nli", [1, 2, 0]), ("bart", [2, 1, 0]), ("xlnet", [0, 1, 2])]
)
def test_it_is_transformers_own_in_our_order_of_labels(request, backbone, order):
    folder = request.getfixturevalue(backbone)
    segments = {"return_token_type_ids": True} if backbone == "xlnet" else {}
    inputs = AutoTokenizer.from_pretrained(folder)(
        PREMISES, HYPOTHESES, padding=True, return_tensors="pt", **segments
    )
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


def sentences(count):
    random, words = Random(0), " ".join(PREMISES + HYPOTHESES).split()
    return [" ".join(random.choices(words, k=random.randint(1, 60))) for _ in range(count)]


def test_int8_only_rounds_and_is_used_only_from_avx2_on(tiny_deberta, monkeypatch):
    classifier, pairs = NLIClassifier(str(tiny_deberta)), list(map(Pair, PREMISES, HYPOTHESES))
    monkeypatch.setenv("EXPLICANS_FLOAT32", "1")
    exact = classifier.probabilities(pairs)
    monkeypatch.delenv("EXPLICANS_FLOAT32")
    assert (0 < abs(classifier.probabilities(pairs) - exact).max() < 0.02) == rounds(classifier.device)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "DEFAULT")
    assert (classifier.probabilities(pairs) == exact).all()


@pytest.mark.skipif(not rounds(torch.device("cpu")), reason="this CPU multiplies in float32")
def test_in_int8_a_pair_gives_the_same_bits_alone_or_in_any_batch():
    classifier = NLIClassifier("cross-encoder/nli-deberta-v3-xsmall")
    pairs = list(map(Pair, sentences(12), sentences(12)[::-1]))
    rows = classifier.ids([one.premise for one in pairs], [one.hypothesis for one in pairs])
    together, states = classifier(pad(rows), rounded=True)[0], classifier.token_states(pairs, [3])
    for pair, ids, logits, own in zip(pairs, rows, together, states, strict=True):
        assert torch.equal(classifier(pad([ids]), rounded=True)[0][0], logits)
        assert torch.equal(classifier.token_states([pair], [3])[0], own)


def test_no_pair_is_worked_twice_until_it_is_forgotten(tiny_nli, monkeypatch):
    classifier, worked = NLIClassifier(str(tiny_nli)), []
    forward, (a, b, c) = (
        classifier.forward,
        (Pair(text, "ice") for text in ("a dog", "the cat", "a girl runs")),
    )
    monkeypatch.setattr(classifier, "forward", lambda *given: worked.extend(given[0].ids) or forward(*given))
    monkeypatch.setattr(nli, "_REMEMBERED", 2)
    first = classifier.probabilities([a, b, a])
    assert (classifier.probabilities([c, b])[1] == first[1]).all()
    assert len(worked) == 3
    assert classifier.probabilities([a])[0] == pytest.approx(first[2], abs=1e-6)
    assert len(worked) == 4
