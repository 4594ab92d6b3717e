import pytest
import torch
import torch.nn.functional as F

from explicans.nn import products


def absent(*_):
    raise AttributeError("_linear_pointwise")


@pytest.mark.parametrize(
    "operator",
    [absent, lambda x, weight: x, lambda x, weight, *_: x @ weight.T],
    ids=["gone", "other arguments", "other result"],
)
def test_where_torchs_private_operators_have_changed_the_public_ones_serve(monkeypatch, request, operator):
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", operator, raising=False)
    monkeypatch.setattr(products, "_is_amd", lambda: True)
    monkeypatch.setattr(products, "has_bfloat16", lambda _: True)
    products._has_operators.cache_clear()
    request.addfinalizer(products._has_operators.cache_clear)
    x, weight, bias = torch.ones(2, 3), torch.ones(4, 3), torch.ones(4)
    with torch.no_grad():
        assert products.linear(x, weight, bias, gelu=True).equal(F.gelu(torch.full((2, 4), 4.0)))
    assert not products.rounds(torch.device("cpu"))
