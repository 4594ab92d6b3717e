from pathlib import Path
from typing import Annotated

from typer import Option

from explicans.cli import options
from explicans.cli.printing import tell
from explicans.corpora.catalog import locate


def train(
    recipe: options.Recipe,
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The model folder to write.")],
    steps: Annotated[int | None, Option(min=1, help="Stop after this step; the run can go on later.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change the recipe; may be repeated.")
    ] = None,
    init: Annotated[str | None, Option(metavar="MODEL", help="Start from this model's weights.")] = None,
    encoding: options.Encoding = None,
    device: options.Device = "auto",
    seed: Annotated[int | None, Option(min=0, help="Short for --set training.seed=N.")] = None,
) -> None:
    """Train a model. The same command resumes a run that was stopped.

    The recipes explainer, judge, tagger, slots, text and latent build the networks of the bundled models of
    the same names. To adapt one of these to your data, name it in --init too.
    """
    from explicans.models import train as training
    from explicans.models.model import DataOptions

    seeded = [] if seed is None else [f"training.seed={seed}"]
    checked = training.load_recipe(recipe, options.distinct_settings([*(settings or []), *seeded]), steps)
    sources = DataOptions([locate(name) for name in data], encoding, device)
    try:
        manifest = training.train(checked, sources, output, steps=steps, init=init)
    except KeyboardInterrupt:
        tell("stopped; the same command resumes from the last checkpoint")
        raise
    tell(f"{output} holds the best weights, from step {manifest.run['step']:,}")
