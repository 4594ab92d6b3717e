from weakref import WeakValueDictionary

import torch

from explicans.models import unwrap
from explicans.models.concluder.verifier.pipeline import VerifierPipeline
from explicans.models.concluder.verifier.recipe import VerifierRecipe
from explicans.models.model import Model
from explicans.training.folder import find_folder, read_manifest

_loaded: WeakValueDictionary[tuple[str, torch.device], VerifierPipeline] = WeakValueDictionary()


class Verifier(Model[VerifierPipeline]):
    """Users reach it through `Concluder.verify`."""

    _kind = _default = "verifier"
    _schema, _new_pipeline = VerifierRecipe, VerifierPipeline


def shared_verifier(name: str, device: torch.device) -> VerifierPipeline:
    """The one that another concluder of this process holds on that device, or else a new one."""
    key = read_manifest(find_folder(name)).weights_sha256, device
    _loaded[key] = verifier = _loaded.get(key) or unwrap(Verifier.load(name, device=str(device)))
    return verifier
