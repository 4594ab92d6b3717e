"""Every kind of model trains and runs on a device that is not the CPU: on CUDA, and on a simulated one.

Its tensors say that they are on `meta` but keep their values. An operation that mixes them with the CPU's
fails, as it would on a GPU.
"""

from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode, _pop_mode_temporarily
from torch.utils._python_dispatch import (
    TorchDispatchMode,
    _disable_current_modes,
    return_and_correct_aliasing,
)
from torch.utils._pytree import tree_leaves, tree_map_only

from explicans.backbones import pretrained
from explicans.models import unwrap
from explicans.models.checker.detector.network import Asked
from explicans.models.kinds import KINDS, load_any
from explicans.models.logic_tools import logic_tools
from explicans.models.model import DataOptions
from explicans.models.train import train
from explicans.nn.devices import describe
from explicans.text.records import Pair, Step
from explicans.training.folder import read_manifest
from explicans.training.recipe import check_recipe

ELSEWHERE, CPU, aten = torch.device("meta"), torch.device("cpu"), torch.ops.aten
TAKE_CPU_INDICES = (aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_)


class Remote(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, inner):
        layout = {"strides": inner.stride(), "storage_offset": inner.storage_offset(), "dtype": inner.dtype}
        self = torch.Tensor._make_wrapper_subclass(cls, inner.shape, device=ELSEWHERE, **layout)
        self.inner = inner
        return self

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        return Device.__torch_dispatch__(None, func, types, args, kwargs)

    def tolist(self):
        return self.inner.tolist()


class Device(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = [one for one in tree_leaves((args, kwargs)) if isinstance(one, torch.Tensor)]
        remote, target = any(isinstance(one, Remote) for one in tensors), kwargs.get("device")
        if not remote and target != ELSEWHERE:
            return func(*args, **kwargs)
        packet = func.overloadpacket
        together = [args[0], *args[2:3]] if packet in TAKE_CPU_INDICES else tensors
        mixed = remote and any(one.ndim and not isinstance(one, Remote) for one in together)
        if mixed and packet not in (aten.copy_, aten._pack_padded_sequence):
            raise RuntimeError(f"{func} is given tensors on two devices")
        inner, options = tree_map_only(Remote, lambda one: one.inner, (args, kwargs))
        result = func(*inner, **options | ({"device": CPU} if target else {}))
        if target == CPU or (packet is aten.copy_ and not isinstance(args[0], Remote)):
            return result
        if packet is aten._pack_padded_sequence:
            return Remote(result[0]), result[1]
        return return_and_correct_aliasing(func, args, kwargs, tree_map_only(torch.Tensor, Remote, result))


class Constructors(TorchFunctionMode):
    """These would make a true `meta` tensor, without the values."""

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if func in (torch.tensor, torch.as_tensor) and str(kwargs.get("device")) == "meta":
            return func(*args, **kwargs | {"device": None}).to(ELSEWHERE)
        if func is torch.Tensor.new_tensor:
            return torch.tensor(args[1], dtype=kwargs.get("dtype", args[0].dtype)).to(args[0].device)
        if func in (torch.Tensor.__getitem__, torch.Tensor.__setitem__):
            places = args[1] if isinstance(args[1], tuple) else (args[1],)
            places = tuple(
                torch.tensor(at, dtype=None if at else int) if isinstance(at, list) else at for at in places
            )
            if func is torch.Tensor.__setitem__ and not isinstance(args[2], torch.Tensor):
                return func(args[0], places, torch.tensor(args[2], dtype=args[0].dtype))
            return func(args[0], places, *args[2:])
        return func(*args, **kwargs)


@pytest.fixture
def elsewhere(monkeypatch):
    stock = pretrained._stock

    def loaded_on_the_cpu(*args):  # transformers has its own use for `meta`
        with _disable_current_modes(), _pop_mode_temporarily():
            return stock(*args)

    @contextmanager
    def on_device():
        monkeypatch.setattr(pretrained, "_stock", loaded_on_the_cpu)
        monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: ELSEWHERE)
        monkeypatch.setattr(torch.accelerator, "device_count", lambda: 1)
        monkeypatch.setattr("explicans.backbones.embedder.choose_device", lambda _: CPU)  # it gives arrays
        monkeypatch.setattr(torch.random, "fork_rng", lambda **_: nullcontext())
        monkeypatch.setattr(torch._C, "_InferenceMode", lambda on: torch.no_grad() if on else nullcontext())
        monkeypatch.setattr(torch.__future__, "_overwrite_module_params_on_conversion", True)
        monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())
        monkeypatch.setattr("explicans.training.loop.PartialState", lambda cpu: single)
        with Device(), Constructors():
            yield ELSEWHERE

    from accelerate import PartialState

    single = PartialState(cpu=True)
    yield on_device
    logic_tools.cache_clear()  # or that device's copy of the general classifier would stay


@pytest.fixture(params=["simulated", pytest.param("cuda", marks=pytest.mark.gpu)])
def on_device(request):
    if request.param == "cuda":
        return lambda: nullcontext(torch.device("cuda"))
    return request.getfixturevalue("elsewhere")


def test_the_device_refuses_to_mix_and_keeps_its_values(elsewhere):
    with elsewhere():
        there = torch.tensor([1.0, 2.0], device=ELSEWHERE)
        assert (there.device, (there * 2).tolist()) == (ELSEWHERE, [2.0, 4.0])
        with pytest.raises(RuntimeError, match="two devices"):
            there + torch.ones(2)


RECIPES = {
    "trained": dict.fromkeys(["explainer", "words", "attention", "judge", "judge-bilstm"], "pairs")
    | {"grounder": "marked"}
    | {"checker": "claims", "detector": "claims", "screen": "claims", "tagger": "propbank"},
    "toy_vae": dict.fromkeys(["slots", "semantic", "conditional", "optimus-supervised"], "sentences"),
    "toy_concluder": dict.fromkeys(["text", "latent-mlp"], "steps"),
    "toy_verifier": {"verifier": "steps"},
    "toy_prover": {"prover": "trees"},
}


MODELS = [(maker, name) for maker in RECIPES for name in RECIPES[maker]]
PAIR, FACTS = Pair("the dog runs", "an animal runs"), ["a dog is a kind of animal", "the animal runs outside"]
WORK = {  # each gives numbers, and perhaps texts
    "explainer": lambda own: [(list(one.probabilities.values()), one.text) for one in own.explain([PAIR])],
    "judge": lambda own: [(unwrap(own).probabilities(FACTS), None)],
    "screen": lambda own: [(unwrap(own).probabilities(FACTS), None)],
    "grounder": lambda own: [(side, None) for side in unwrap(own).faults(PAIR)],
    "checker": lambda own: [
        (one.support, one.label) for one in own.check([(FACTS, "A dog sings.")])[0].claims
    ],
    "detector": lambda own: [
        (one.odds, None) for one in unwrap(own).detect([Asked((*FACTS,), "a")]).values()
    ],
    "tagger": lambda own: [(0, own.tag(FACTS))],
    "vae": lambda own: [(z := own.encode(FACTS), own.decode(z))],
    "concluder": lambda own: [(0, own.conclude([FACTS]))],
    "verifier": lambda own: [(unwrap(own).probabilities([Step(tuple(FACTS), "a dog runs outside")]), None)],
    "prover": lambda own: [(0, own.prove([("a dog runs outside", FACTS)])[0].label)],
}


@pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")
@pytest.mark.parametrize(("maker", "name"), MODELS)
def test_a_step_of_training(request, on_device, tmp_path, maker, name):
    manifest = read_manifest(request.getfixturevalue(maker)(name))
    data = request.getfixturevalue(f"toy_{RECIPES[maker][name]}")
    recipe = check_recipe(KINDS[manifest.kind].schema, manifest.recipe)
    with on_device() as device:
        done = train(
            recipe, DataOptions(data if isinstance(data, list) else [data]), tmp_path / "run", steps=1
        )
    assert (done.run["step"], done.run["device"]) == (1, describe(device))


@pytest.mark.filterwarnings("ignore::explicans.ExplicansWarning")
@pytest.mark.parametrize(("maker", "name"), MODELS)
def test_inference_gives_what_the_cpu_gives(request, on_device, monkeypatch, maker, name):
    monkeypatch.setenv("EXPLICANS_FLOAT32", "1")
    folder = request.getfixturevalue(maker)(name)
    work = WORK[read_manifest(folder).kind]
    expected = work(load_any(folder, "cpu"))
    with on_device() as device:
        model = load_any(folder)
        assert unwrap(model).device.type == device.type
        found = work(model)
    assert [texts for _, texts in found] == [texts for _, texts in expected] != []
    for (ours, _), (theirs, _) in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-3)


@pytest.mark.parametrize("name", ["detector", "verifier"])
def test_bfloat16_is_near_float32(on_device, monkeypatch, name):
    """Of the bundled models, on the general classifier: the toy one's weights are too small to tell."""
    monkeypatch.setattr("explicans.nn.products.has_bfloat16", lambda _: True)
    found = []
    with on_device():
        for exact in "01":
            monkeypatch.setenv("EXPLICANS_FLOAT32", exact)
            ((value, _),) = WORK[name](load_any(name))
            found.append(value)
    assert 0 < np.abs(np.subtract(*found)).max() < 0.1
