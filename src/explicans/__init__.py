"""Explain natural language inferences, and measure and steer the latent space of explanations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from explicans.syntax.parse import Parse, Token
from explicans.text.checks import Check, Claim
from explicans.text.conclusions import Conclusion, Part
from explicans.text.errors import ExplicansError, ExplicansWarning, InputError, ModelError
from explicans.text.proofs import Inference, Proof
from explicans.text.records import Explanation, Frame, Ground, Highlight, Passage, Sentence, Span

if TYPE_CHECKING:
    from explicans import metrics, probes
    from explicans.models.checker import Checker
    from explicans.models.concluder import Concluder
    from explicans.models.explainer import Explainer
    from explicans.models.judge import Judge
    from explicans.models.prover import Prover
    from explicans.models.tagger import RoleTagger
    from explicans.models.vae import SentenceVAE
    from explicans.report.analyze_api import analyze

__all__ = [
    "Check",
    "Checker",
    "Claim",
    "Concluder",
    "Conclusion",
    "Explainer",
    "Explanation",
    "ExplicansError",
    "ExplicansWarning",
    "Frame",
    "Ground",
    "Highlight",
    "Inference",
    "InputError",
    "Judge",
    "ModelError",
    "Parse",
    "Part",
    "Passage",
    "Proof",
    "Prover",
    "RoleTagger",
    "Sentence",
    "SentenceVAE",
    "Span",
    "Token",
    "analyze",
    "metrics",
    "probes",
]

# Imported on first use: torch takes seconds, and `--help` and the metrics do without it.
_MODELS = {
    "Checker": "checker",
    "Concluder": "concluder",
    "Explainer": "explainer",
    "Judge": "judge",
    "Prover": "prover",
    "RoleTagger": "tagger",
    "SentenceVAE": "vae",
}


def __getattr__(name: str) -> Any:
    if name in _MODELS:
        return getattr(import_module(f"explicans.models.{_MODELS[name]}"), name)
    if name == "analyze":
        return import_module("explicans.report.analyze_api").analyze
    if name in __all__:
        return import_module(f"explicans.{name}")
    raise AttributeError(f"module 'explicans' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
