import os
import subprocess
import sys

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans.nn import products
from explicans.nn.products import Rounded

CPU = torch.device("cpu")
needs_int8 = pytest.mark.skipif(not products.rounds(CPU), reason="this CPU multiplies in float32")


def absent(*_):
    raise AttributeError("no such operator")


@pytest.mark.parametrize(
    "operator",
    [absent, lambda x, weight: x, lambda x, *_: torch.ones(len(x), 8)],
    ids=["gone", "other arguments", "other result"],
)
def test_where_torchs_private_operators_have_changed_the_public_ones_serve(monkeypatch, request, operator):
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", operator, raising=False)
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", operator, raising=False)
    monkeypatch.setattr(products, "_is_amd", lambda: True)
    products._works.cache_clear()
    request.addfinalizer(products._works.cache_clear)
    x, weight, bias = torch.ones(2, 3), torch.ones(4, 3), torch.ones(4)
    with torch.no_grad():
        assert products.linear(x, weight, bias, gelu=True).equal(F.gelu(torch.full((2, 4), 4.0)))
    assert not products.rounds(CPU)


@pytest.mark.skipif(not products._has_avx2(), reason="this CPU has no AVX2")
def test_the_pinned_torch_multiplies_in_int8(monkeypatch):
    monkeypatch.delenv("EXPLICANS_FLOAT32", raising=False)
    assert products.rounds(CPU)


def error(layer, x, weight):
    return float((layer(x) - x @ weight.T).norm() / (x @ weight.T).norm())


@needs_int8
@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(1, 200), st.integers(1, 70), st.sampled_from([1, 2, 5]), st.integers(0, 1))
def test_a_row_gives_the_same_bits_alone_or_in_any_batch(rows, outputs, threads, spared):
    torch.manual_seed(rows)
    weight, x = torch.randn(9 * outputs, 320), torch.randn(rows, 320) * 10 ** torch.randn(rows, 1)
    layer, before = Rounded(weight, torch.zeros(len(weight)), 16 * spared), torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        assert layer(x).equal(torch.cat([layer(row) for row in x.split(1)]))
    finally:
        torch.set_num_threads(before)
    assert error(layer, x, weight) < 0.03


@needs_int8
def test_a_constant_row_and_an_output_with_no_weights_are_right():
    layer = Rounded(torch.tensor([[1.0, 0.0], [0.0, 0.0]]), torch.tensor([0.0, 3.0]))
    found = layer(torch.tensor([[0.0, 0.0], [7.0, 7.0]]))
    torch.testing.assert_close(found, torch.tensor([[0.0, 3.0], [7.0, 3.0]]))


@needs_int8
def test_a_large_input_with_a_heavy_weight_does_not_drown_the_rest():
    torch.manual_seed(0)
    weight, x = torch.randn(32, 256), torch.randn(10, 256)
    weight[:, 7], x[:, 7] = 0, 300
    weight[0, 7] = 100
    spared, plain = (Rounded(weight, torch.zeros(32), count) for count in (1, 0))
    expected = (x @ weight.T)[:, 1:]
    errors = [(layer(x)[:, 1:] - expected).norm() / expected.norm() for layer in (spared, plain)]
    assert errors[0] < 0.02 < 0.2 < errors[1]


@needs_int8
def test_held_to_avx2_there_is_no_bfloat16_and_the_largest_sums_do_not_overflow():
    code = """
import torch
from explicans.nn.devices import has_bfloat16
from explicans.nn.products import Rounded, rounds
assert rounds(torch.device("cpu")) and not has_bfloat16(torch.device("cpu"))
x = torch.ones(40, 128).index_fill(1, torch.tensor(0), 0)
assert (Rounded(torch.ones(64, 128), torch.zeros(64))(x) - 127).abs().max() < 1.5
"""
    held = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
    subprocess.run([sys.executable, "-c", code], env=os.environ | held, check=True)
