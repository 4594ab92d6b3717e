"""Matrix products for inference. On a CPU they go through the oneDNN that torch ships."""

import os
from collections.abc import Callable
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor

from explicans.nn.devices import has_bfloat16

_LEVELS = 254  # of 256, which leaves room for the rounding of zero


def rounds(device: torch.device) -> bool:
    """Whether the classifiers multiply in int8, on x86 from AVX2 on, or in bfloat16, on a GPU that has it."""
    if os.environ.get("EXPLICANS_FLOAT32", "0") not in ("", "0"):
        return False
    return _has_avx2() and _works(_rounded, 0.1) if device.type == "cpu" else has_bfloat16(device)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, gelu: bool = False) -> Tensor:
    """`F.linear`. That goes to Intel's MKL, which in float32 can have half oneDNN's speed on an AMD CPU."""
    exact = x.is_cpu and x.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    if exact and not torch.is_grad_enabled() and _is_amd() and x.numel() and _works(_fused, 1e-5):
        return _fused(x, weight, bias, gelu)
    return F.gelu(F.linear(x, weight, bias)) if gelu else F.linear(x, weight, bias)


def halved(weight: Tensor, bias: Tensor) -> Callable[[Tensor], Tensor]:
    """A frozen linear layer in bfloat16, which gives float32."""
    weight, bias = weight.bfloat16(), bias.float()
    return lambda x: F.linear(x.bfloat16(), weight) + bias


class Rounded:
    """A frozen linear layer in int8, with a scale for each output and for each row of its input.

    Sums of integers have no order, so a row's result is the same in any batch. The few inputs with the
    heaviest weights, which are also the largest, would take the whole scale, so `spared` of them are not
    rounded (Dettmers et al., 2022).
    """

    def __init__(self, weight: Tensor, bias: Tensor, spared: int = 0) -> None:
        weight = weight.float()
        sizes = weight.abs()
        self.spared = sizes.amax(0).topk(spared).indices
        self.spared_weight, self.bias = weight[:, self.spared].T.double(), bias.float()
        # AVX2 adds two neighbouring products in 16 bits, so two neighbouring weights share the range.
        sizes.index_fill_(1, self.spared, 0)
        self.scale = (sizes[:, 1:] + sizes[:, :-1]).amax(1).clamp_(min=1e-20) / 127
        whole = (weight / self.scale[:, None]).index_fill_(1, self.spared, 0).round_()
        self.sums, self.zeros = whole.sum(1) * self.scale, torch.zeros(len(whole), dtype=torch.long)
        self.weight = torch.ops.onednn.qlinear_prepack(whole.char(), None)

    def __call__(self, x: Tensor) -> Tensor:
        """[N, inputs] to [N, outputs], in float32."""
        x, exact = x.float(), self.bias
        if len(self.spared):  # in float64, or rounding would magnify what the order of addition changes
            exact = (x[:, self.spared].double() @ self.spared_weight).float() + self.bias
            x = x.index_fill(1, self.spared, 0)
        low = x.amin(1, keepdim=True)
        step = (x.amax(1, keepdim=True) - low).clamp_(min=1e-6) / _LEVELS
        lowest = (low / step).round_()
        whole = (x / step).sub_(lowest - 0.5).int().byte()
        y: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 0, self.weight, self.scale, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(exact, y.addcmul_(lowest, self.sums), step, out=y)


def _fused(x: Tensor, weight: Tensor, bias: Tensor | None, gelu: bool = True) -> Tensor:
    fused = torch.ops.mkldnn._linear_pointwise  # noqa: SLF001
    product: Tensor = fused(x, weight, bias, "gelu" if gelu else "none", [], "none")
    return product


def _rounded(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return F.gelu(Rounded(weight, bias)(x))


def _has_avx2() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


@cache
def _is_amd() -> bool:
    return "AMD" in torch.cpu.get_capabilities().get("cpu_name", "") and _has_avx2()


@cache
def _works(product: Callable[[Tensor, Tensor, Tensor], Tensor], tolerance: float) -> bool:
    """torch does not promise these operators, so each serves only where it agrees with the public ones."""
    x, weight, bias = (torch.arange(n, device="cpu").sin().view(-1, 8) for n in (24, 64, 8))
    try:
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            expected = F.gelu(F.linear(x, weight, bias[0]))
            return torch.allclose(product(x, weight, bias[0]), expected, atol=tolerance)
    except (AttributeError, RuntimeError, TypeError):
        return False
