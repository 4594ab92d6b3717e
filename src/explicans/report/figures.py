"""Which figures an analysis has, by the names of their files."""

import re
from collections.abc import Iterator

from matplotlib.figure import Figure

from explicans.report.dot_plot import Cells, dot_plot
from explicans.report.maps import block_map, dimension_map, factors_of
from explicans.report.trees import tree_figure
from explicans.report.tsne_plot import tsne_plot
from explicans.studies.analysis.records import Analysis

FILES = re.compile(
    r"(metrics|recall|separability|(topic-)?consistency|dimensions|blocks|clusters|tree-\d+)\.(svg|png)"
)
METRICS = {
    "explicitness": "explicitness",
    "informativeness_error": "informativeness \u2193",
    "z_diff": "z-diff",
    "z_min_var_error": "z-min-var \u2193",
    "mig": "MIG",
    "modularity": "modularity",
    "disentanglement": "disentanglement",
    "completeness": "completeness",
    "block_disentanglement": "block disentanglement",
    "block_completeness": "block completeness",
}
_KEPT = {"role_kept": "same {}: word kept", "topic_kept": "same {}: topic kept"}
_KEPT |= {"topic_kept_across": "different {}: topic kept"}


def score_tables(analysis: Analysis) -> dict[str, Cells]:
    """The figures that are scores, which the page also gives as numbers."""
    models = analysis.models
    recalls = {model.name: {n: one.recall for n, one in factors_of(model).items()} for model in models}
    return {
        "metrics": {
            (title, model.name, name): family.scores[metric]
            for metric, title in METRICS.items()
            for model in models
            for name, family in model.families.items()
            if metric in family.scores
        },
        "recall": {
            (name, factor, ""): score
            for name, scores in (*recalls.items(), ("(the gold label alone)", analysis.label_alone))
            for factor, score in scores.items()
        },
        "separability": {
            (" / ".join(contrast.clusters), model.name, name): score
            for model in models
            for contrast in model.contrasts
            for name, score in contrast.scores.items()
        },
        "consistency": {
            (name.replace("_", " "), model.name, operator.replace("_", ", ")): score
            for model in models
            if model.consistency
            for operator, scores in model.consistency.scores.items()
            for name, score in scores.items()
        },
        "topic-consistency": {
            (title.format(role), model.name, operator): scores[f"{role} {name}"]
            for name, title in _KEPT.items()
            for role in ("ARG0", "V", "ARG1")
            for model in models
            if model.topic_consistency
            for operator, scores in model.topic_consistency.scores.items()
            if f"{role} {name}" in scores
        },
    }


def draw_figures(analysis: Analysis) -> Iterator[tuple[str, str, Figure]]:
    """Each with its name and its description. To be used inside `styled`."""
    for name, cells in score_tables(analysis).items():
        if cells:
            description = f"Scores against chance: {name}. The table below has the same numbers."
            yield name, description, dot_plot(cells, 3 if name == "topic-consistency" else 4)
    if mapped := [model for model in analysis.models if model.families]:
        yield "dimensions", "A heat map of dimensions against factors.", dimension_map(mapped)
    if blocked := [model for model in mapped if model.blocks]:
        yield "blocks", "A heat map of blocks against factors.", block_map(blocked)
    if scattered := [model for model in analysis.models if model.clusters]:
        yield "clusters", "t-SNE plots of role-content clusters.", tsne_plot(scattered)
    for number, model in enumerate(analysis.models, 1):
        if model.tree:
            yield f"tree-{number}", "The top of a decision tree.", tree_figure(model.tree)
