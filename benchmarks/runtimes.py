"""The general classifier in each int8 runtime, on one core: python benchmarks/runtimes.py TEXT_FILE

It needs onnx, onnxruntime, openvino and torchao. Install them with --no-deps, which leaves out OpenVINO's
telemetry, and add flatbuffers and ml_dtypes. Each runtime gets its best case: one shape, and positions that
are projected beforehand.
"""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.deberta import FrozenDeberta, linears
from explicans.backbones.nli import NLIClassifier
from explicans.cli.allocator import reuse_freed_memory
from explicans.nn.tokens import pad

GENERAL, BATCH_TOKENS = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", 800


class Linear(nn.Linear):
    """With `packed`, its weights are bytes, from which OpenVINO knows to round the inputs too."""

    def __init__(self, layers: tuple, packed: bool) -> None:
        weight = torch.cat([one.weight for one in layers]).float()
        super().__init__(*weight.shape[::-1], device="meta")
        self.bias = nn.Parameter(torch.cat([one.bias for one in layers]).float())
        self.scale = weight.abs().amax(1, keepdim=True) / 127 if packed else None
        self.weight = nn.Parameter((weight / self.scale + 128).round().byte() if packed else weight, False)

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight if self.scale is None else (self.weight.float() - 128) * self.scale
        return F.linear(x, weight, self.bias)


class Graph(nn.Module):
    """Our walk, in operators that every runtime has."""

    def __init__(self, frozen: FrozenDeberta, length: int, packed: bool = False) -> None:
        super().__init__()
        at, self.frozen = torch.arange(length), frozen
        buckets = frozen.buckets(at[:, None] - at)
        self.buckets, window = buckets - buckets.min(), slice(buckets.min(), buckets.max() + 1)
        projected = frozen.positions(torch.device("cpu"))
        self.positions = [[part[window].permute(1, 2, 0).contiguous() for part in own] for own in projected]
        self.layers = nn.ModuleList(
            nn.ModuleList(Linear(part, packed) for part in (own[:3], own[3:4], own[4:5], own[5:]))
            for own in map(linears, frozen.encoder.layer)
        )

    def forward(self, x: Tensor) -> Tensor:
        heads, eps = self.frozen.config.num_attention_heads, self.frozen.config.layer_norm_eps
        shape = int(x.shape[0]), heads, -1, -1

        def normed(part: nn.Module, x: Tensor) -> Tensor:
            own = part.LayerNorm
            return F.layer_norm(x, (len(own.weight),), own.weight.data.float(), own.bias.data.float(), eps)

        for layer, own, positions in zip(self.frozen.encoder.layer, self.layers, self.positions, strict=True):
            queries, keys, values = own[0](x).unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
            bias = (queries @ positions[0]).gather(3, self.buckets.expand(shape))
            bias = bias + (keys @ positions[1]).gather(3, self.buckets.T.expand(shape)).transpose(2, 3)
            mixed = F.scaled_dot_product_attention(queries, keys, values, bias, scale=(3 * 64) ** -0.5)
            x = normed(layer.attention.output, x + own[1](mixed.transpose(1, 2).flatten(2)))
            x = normed(layer.output, x + own[3](F.gelu(own[2](x))))
        return x


def runtimes(frozen: FrozenDeberta, ids: Tensor, folder: Path) -> Iterator[tuple[str, Callable]]:
    """Each gives the last layer's states."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    import openvino
    from onnxruntime.quantization import quantize_dynamic
    from torchao.quantization import Int8DynamicActivationInt8WeightConfig, quantize_

    onnxruntime.disable_telemetry_events()
    tokens, x = pad(ids.tolist()), frozen.embedded(ids)
    yield "ours, float32", lambda: list(frozen.states(tokens))[-1]
    yield "ours, int8", lambda: list(frozen.states(tokens, rounded=True))[-1]

    path, graph = str(folder / "graph.onnx"), Graph(frozen, ids.shape[1])
    torch.onnx.export(graph, (x,), path, input_names=["x"], dynamo=False)
    quantize_dynamic(path, path, ["MatMul"], per_channel=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    yield "ONNX Runtime", lambda: session.run(None, {"x": x.numpy()})[0]

    packed = Graph(frozen, ids.shape[1], packed=True)
    torch.onnx.export(packed, (x,), path, dynamo=False, do_constant_folding=False)
    settings = {"INFERENCE_NUM_THREADS": 1, "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128}
    for precision in ("f32", "bf16"):
        model = openvino.Core().compile_model(path, "CPU", settings | {"INFERENCE_PRECISION_HINT": precision})
        yield f"OpenVINO, the rest in {precision}", lambda model=model: model(x.numpy())[0]

    quantize_(graph, Int8DynamicActivationInt8WeightConfig())
    yield "torchao", lambda: graph(x)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    reuse_freed_memory()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    classifier = NLIClassifier(GENERAL)
    text = classifier.subwords.bare(Path(sys.argv[1]).read_text("utf-8")[:10_000])
    opening, closing = classifier.subwords([""])[0]
    for length in list(map(int, sys.argv[2:])) or [40, 300, 800]:
        runs = [text[row * length :][: length - 2] for row in range(BATCH_TOKENS // length)]
        ids, exact = torch.tensor([[opening, *run, closing] for run in runs]), None
        with TemporaryDirectory() as folder:
            for name, run in runtimes(classifier.deberta, ids, Path(folder)):
                states, seconds = torch.as_tensor(run()).flatten(), []
                for _ in range(3):
                    began = time.process_time()
                    run()
                    seconds.append(time.process_time() - began)
                exact = states if exact is None else exact
                error = (states - exact).norm() / exact.norm()
                rate = ids.numel() / min(seconds)
                print(f"{length} tokens, {name}: {rate:,.0f} a second, states off by {error:.1%}", flush=True)
