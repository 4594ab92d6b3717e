"""The models. Import their classes from `explicans`. This file imports no torch."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explicans.models.model import Model, P


def unwrap(model: "Model[P]") -> "P":
    """The pipeline behind a public class: the package's way to its recipe, network and inner operations."""
    return model._pipeline  # noqa: SLF001
