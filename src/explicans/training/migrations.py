"""What a folder of an earlier release needs in order to open."""

from typing import Any

RETIRED = ("explainer",)  # keys of a recipe that nothing reads
_POINTER_TRAINING = "tagger", "word_dropout", "fixing"
# The bundled explainer's weights, whose saved copies were checked before a recipe could say so.
_CHECKED = "e270508660475f846df9a96d1320942a59a5fbc240d35124125de94ad2932856"


def migrated(manifest: dict[str, Any]) -> dict[str, Any]:
    recipe = {key: value for key, value in dict(manifest["recipe"]).items() if key not in RETIRED}
    if manifest.get("weights_sha256") == _CHECKED:
        recipe.setdefault("checked", {"generator": "explainer-grounded"})
    if manifest.get("kind") == "checker":  # its heads weigh a cross-encoder's answers
        recipe["heads"] = {"detector": None, **recipe.get("heads", {})}
    if recipe.get("pointer"):  # less what only its training read
        recipe["pointer"] = {
            key: own for key, own in recipe["pointer"].items() if key not in _POINTER_TRAINING
        }
    return manifest | {"recipe": recipe}
