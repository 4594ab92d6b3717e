import pytest
import torch
from transformers import AutoModelForSequenceClassification

from explicans.backbones.cached_deberta import CachedDeberta, Query
from explicans.backbones.nli import NLIClassifier
from explicans.nn.products import rounds

PREMISE, OTHER = [2, 11, 12, 13, 14, 15, 16, 17, 3], [2, 20, 21, 22, 3]
FIRST, SECOND = [2, 18, 19, 12, 3], [2, 23, 3]


@pytest.fixture
def encoder(tiny_deberta, monkeypatch):
    monkeypatch.setenv("EXPLICANS_FLOAT32", "1")
    torch.manual_seed(0)
    return CachedDeberta(NLIClassifier(str(tiny_deberta)).eval().deberta, rank=2, lowest=0)


def test_it_equals_transformers_under_the_same_mask_and_positions(encoder, tiny_deberta, monkeypatch):
    monkeypatch.setattr("explicans.backbones.cached_deberta._PREMISE_LENGTH", len(PREMISE) - 1)
    stock = AutoModelForSequenceClassification.from_pretrained(tiny_deberta).eval().deberta
    ids, size = torch.tensor([PREMISE + FIRST]), len(PREMISE)
    at = torch.tensor([*range(size), 0, *range(size, size + len(FIRST) - 1)])
    mask = torch.ones(1, len(at), len(at), dtype=torch.long)
    mask[0, :size, size:] = 0
    relative = stock.encoder.get_rel_pos(torch.zeros(1, len(at), 1))[:, at][:, :, at]
    expected = stock.encoder(stock.embeddings(ids), mask, relative_pos=relative).last_hidden_state[0, size:]
    found = encoder([Query([encoder.read(PREMISE)], [FIRST])])[-1]
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_a_hypothesis_sees_no_other_and_premises_have_no_order(encoder):
    for weights in encoder.up.values():
        torch.nn.init.normal_(weights)
    one, two = encoder.read(PREMISE), encoder.read(OTHER)
    alone = encoder([Query([one, two], [FIRST])])[-1]
    among = encoder([Query([one], [SECOND]), Query([two, one], [SECOND, FIRST])])[-1]
    torch.testing.assert_close(among[-len(FIRST) :], alone, atol=1e-4, rtol=0)
    assert not torch.allclose(encoder([Query([one], [FIRST])])[-1], alone, atol=1e-2)


def test_adapters_leave_a_cache_as_it_was(encoder):
    before = encoder.read(PREMISE)
    for weights in encoder.up.values():
        torch.nn.init.normal_(weights)
    assert all(map(torch.equal, before, encoder.read(PREMISE)))


@pytest.mark.skipif(not rounds(torch.device("cpu")), reason="this CPU multiplies in float32")
def test_int8_only_rounds_and_training_still_reaches_the_adapters(encoder, monkeypatch):
    def states():
        return encoder([Query([encoder.read(PREMISE), encoder.read(OTHER)], [FIRST, SECOND])])[-1]

    for weights in encoder.up.values():
        torch.nn.init.normal_(weights, std=0.1)
    exact = states().detach()
    monkeypatch.delenv("EXPLICANS_FLOAT32")
    with torch.no_grad():
        assert 0 < (states() - exact).norm() / exact.norm() < 0.1
    states()[:, 0].sum().backward()
    assert all(weights.grad.any() for weights in encoder.parameters())
