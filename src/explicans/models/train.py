"""From a recipe and data to a model folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from explicans.backbones.hub import pinned
from explicans.models.kinds import kind_named
from explicans.models.model import DataOptions, TrainingData
from explicans.nn.devices import choose_device, describe
from explicans.text.errors import InputError, ModelError, warn
from explicans.training import folder as folders
from explicans.training.loop import Run, fit
from explicans.training.recipe import Recipe, check_recipe, flatten, read_recipe
from explicans.training.weights import blended, own_state, restore


def load_recipe(name: str | Path, settings: Sequence[str] = (), steps: int | None = None) -> Recipe:
    """Checked, before any download or training. `steps` past the recipe's last step lengthens it."""
    table = read_recipe(name, settings)
    if "kind" not in table:
        raise InputError("the recipe cannot be used: it needs the key kind, or extends")
    recipe = check_recipe(kind_named(table.get("kind")).schema, table)
    if steps and steps > recipe.training.steps:
        return load_recipe(name, [*settings, f"training.steps={steps}"])
    return recipe


def train(
    recipe: Recipe, options: DataOptions, folder: Path, *, steps: int | None = None, init: str | None = None
) -> folders.Manifest:
    """Train, or resume the run in `folder`; gives the manifest of the best weights.

    `steps` stops the run there without changing its schedules, so that it can go on later.
    """
    device = choose_device(options.device)
    start = folders.read_folder(folders.find_folder(init)) if init else None
    if start and start.manifest.kind != recipe.kind:
        raise ModelError(f"{init} is a model of kind {start.manifest.kind}, not {recipe.kind}")
    if recipe.training.init_share and not start:
        raise InputError("the recipe has training.init_share, so --init must name the model to start from")
    if (folder / folders.MANIFEST).exists() and not (folder / folders.CHECKPOINT).exists():
        advice = "train into a new folder, with --init to start from it"
        raise ModelError(f"{folder} holds a finished model; {advice}")
    with folders.sole_run(folder), pinned(start.manifest.backbone_revisions if start else {}):
        torch.manual_seed(recipe.training.seed)
        options = replace(options, vocabulary=start.manifest.vocabulary if start else (), start=init)
        data, manifest = kind_named(recipe.kind).training_data(recipe, options), folders.Manifest.of(recipe)
        first = _start_from(start, init, data, manifest.backbones) if start else {}
        _record_data(manifest, data, start.manifest.vocabulary if start else [])
        origin, checksums = start and start.manifest.weights_sha256, [file.sha256 for file in manifest.data]
        identity = {**flatten(manifest.recipe), "data": checksums, "--init": origin}
        identity["backbones"] = manifest.backbone_fingerprints
        del identity["training.steps"]

        def keep_best(step: int, dev: dict[str, float]) -> None:
            manifest.run = {"step": step, "dev": dev, "device": describe(device), "init_sha256": origin}
            weights = own_state(data.network)
            if start and (share := recipe.training.init_share):
                weights = blended(weights, first, share)
            folders.write_folder(folder, folders.Contents(manifest, weights, _card(manifest)))

        run = Run(data.network, data.train, data.dev, recipe.training, folder, identity, keep_best)
        fit(run, device, steps)
        return folders.read_manifest(folder)


def _start_from(
    start: folders.Contents, name: str | None, data: TrainingData, backbones: list[str]
) -> dict[str, torch.Tensor]:
    """Gives the weights that training starts with."""
    stale = getattr(data.network, "stale_parts", ())  # what the data has set anew, such as a grown vocabulary
    if data.vocabulary and start.manifest.vocabulary not in ([], data.vocabulary) and not stale:
        raise ModelError(f"{name} has another vocabulary than this data gives, so its weights do not fit")
    start.manifest.check_backbones(data.network, backbones, name)
    parts = getattr(data.network, "own_parts", ())  # what its objective adds, which the start may lack
    new = {key: value.clone() for key, value in own_state(data.network).items() if key.startswith(parts)}
    weights = new | {key: value for key, value in start.weights.items() if not key.startswith(stale)}
    restore(data.network, weights, name)
    return weights


def _record_data(manifest: folders.Manifest, data: TrainingData, earlier_vocabulary: list[str]) -> None:
    if skipped := {reason: count for reason, count in data.skipped.items() if count}:
        warn("rows skipped: " + ", ".join(f"{count:,} ({reason})" for reason, count in skipped.items()))
    manifest.record_backbones(data.network)
    manifest.data = [folders.DataFile.of(path) for path in data.files]
    manifest.rows = {"train": len(data.train.items), "dev": len(data.dev.items), **skipped}
    manifest.vocabulary = data.vocabulary or sorted({*data.shortlist, *earlier_vocabulary})


def _card(manifest: folders.Manifest) -> str:
    facts = {
        "Backbones": ", ".join(manifest.backbones) or "none",
        "Data": ", ".join(file.name for file in manifest.data),
        "Rows": ", ".join(f"{name} {count:,}" for name, count in manifest.rows.items()),
        "Weights": f"from step {manifest.run['step']:,}, trained on {manifest.run['device']}",
        "Dev figures": ", ".join(f"{name} {value:.4g}" for name, value in manifest.run["dev"].items()),
    }
    if share := manifest.recipe["training"].get("init_share"):
        facts["Blend"] = f"the weights are {share:.0%} those of --init; the dev figures are from before that"
    return (
        f"# An Explicans model: {manifest.kind}\n\n"
        + "".join(f"- {name}: {fact}\n" for name, fact in facts.items())
        + f"\n`{folders.MANIFEST}` has the full recipe and the data's checksums.\n"
        + "`explicans evaluate` scores the model.\n"
    )
