"""Which of a model's scores bear on which question, and what each is called."""

from explicans.studies.analysis.records import Judged, Measured

METRICS = {
    "explicitness": "explicitness",
    "informativeness_error": "informativeness error",
    "z_diff": "z-diff",
    "z_min_var_error": "z-min-var error",
    "mig": "MIG",
    "modularity": "modularity",
    "disentanglement": "disentanglement",
    "completeness": "completeness",
    "block_disentanglement": "block disentanglement",
    "block_completeness": "block completeness",
}
MEANING = {
    "relatedness": "relatedness, Spearman",
    "passive_is_nearer": "nearer its passive",
    "analogy_exact": "analogy exact",
    "midpoint_is_between": "midpoint is between",
    "traversal_changes_one_role": "traversal changes one role",
}
FLUENCY = {
    "midpoint_perplexity_ratio": "midpoints' perplexity ratio",
    "noisy_perplexity_ratio": "noisy codes' perplexity ratio",
    "sample_perplexity_ratio": "samples' perplexity ratio",
    "midpoint_distinct": "midpoints distinct",
    "exact_match": "reconstruction exact",
}
STEERING = {
    "arrival_grammatical": "arrives, grammatical",
    "success": "arrives, grammatical, other words kept",
    "arrival": "arrives, grammatical or not",
    "survival_in_any_role": "other head words remain",
    "survival": "in the same role",
    "argument_kept": "ARG0 or ARG1 kept",
    "dimensions": "dimensions moved",
}
HYPOTHESES = (
    "Semantically separable",
    "Jointly separable by role and content",
    "Structurally consistent",
    "Semantically consistent",
)
CONTRASTS = {"lemmas": "two lemmas in one role", "roles": "one lemma in two roles"}
ROLE_FAMILIES = ("structure", "content")

Tests = dict[str, Judged | None]  # by name; None where one could not be run
_OPERATORS = ("add", "subtract", "product")


def hypothesis_tests(model: Measured) -> dict[str, Tests]:
    """The four of section 3 in Zhang et al. (2022), each with the tests that bear on it."""

    def trees(kind: str) -> Tests:
        found = {f"tree, {c.name}": c.scores["separability"] for c in model.contrasts if c.kind == kind}
        return {**found} or {f"tree, {CONTRASTS[kind]}": None}

    def operated(name: str, operators: tuple[str, ...], *, by_topic: bool = False) -> Tests:
        found = model.topic_consistency if by_topic else model.consistency
        shown = "topic kept by pairs with one verb" if by_topic else name.replace("_", " ")
        return {f"{shown}, {one}": found.scores[one].get(name) if found else None for one in operators}

    tests = (
        trees("lemmas") | operated("semantic_separability", ("add",)),
        trees("roles") | operated("structural_separability", ("add",)),
        operated("structural_consistency", _OPERATORS),
        operated("semantic_consistency", _OPERATORS) | operated("V topic_kept", _OPERATORS, by_topic=True),
    )
    return dict(zip(HYPOTHESES, tests, strict=True))


def questions(model: Measured) -> dict[str, Tests]:
    """The scores that models are compared on. Each is listed once, and they are fixed before any is seen."""
    families, steering = model.families.items(), model.tree.steering if model.tree else {}
    return {
        "Meaning": {title: model.meaning.get(name) for name, title in MEANING.items()},
        "Disentanglement": {
            f"{kind}, {title}": family.scores.get(name)
            for kind, family in families
            for name, title in METRICS.items()
        },
        "Factors read": {
            f"recall of {name}": factor.recall
            for kind, family in families
            for name, factor in family.factors.items()
            if kind not in ROLE_FAMILIES
        },
        "Fluency": {title: model.fluency.get(name) for name, title in FLUENCY.items() if "ratio" in name},
        "Reconstruction": {FLUENCY["exact_match"]: model.fluency.get("exact_match")},
        "Steering": {
            f"{mode.replace('_', ' ')}: {STEERING[name]}": scores.get(name)
            for mode, scores in steering.items()
            for name in ("arrival_grammatical", "success")
        },
        **hypothesis_tests(model),
        "Other clusters": {
            f"tree, {one.name}": one.scores["separability"]
            for one in model.contrasts
            if one.kind not in CONTRASTS
        },
    }
