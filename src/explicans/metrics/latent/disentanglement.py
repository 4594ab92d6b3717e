"""Every metric on the true factors, on shuffles of them for chance, and on halves for the interval."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explicans.metrics.latent import dci, screening
from explicans.metrics.latent.draws import Draw, draw, shuffled, sides
from explicans.metrics.latent.information import BINS, Histogram, Information, overlaps
from explicans.metrics.latent.interventions import BATCHES, PAIRS, interventions
from explicans.metrics.latent.published import published_scores
from explicans.metrics.latent.readout import MAX_INPUTS, read_out
from explicans.metrics.latent.screening import UNSCORED, Blocks, Codes, Factors, Integers, omission
from explicans.metrics.score import Direction, Floats, Score
from explicans.text.errors import InputError, quoted, warn
from explicans.text.inputs import checked_seed

_DCI = ("disentanglement", "completeness", "informativeness_error")
METRICS = ("z_diff", "z_min_var_error", "mig", "modularity", "explicitness", *_DCI)
BLOCK_METRICS = ("block_disentanglement", "block_completeness")

SHUFFLES = 19  # noise beats them all once in 20
HALVES = 10
PAIRED_HALVES = 20  # for tests between models, whose corrected level lies far out in the tail of t
_T_INTERVAL = {HALVES: 2.262, PAIRED_HALVES: 2.093}  # Student's t at 97.5%
_Values = dict[str | int, float]  # each metric by its name, and each factor's recall by its number
_T_VERDICT = 3.610  # at 99.9%, 18 degrees of freedom: a report gives one model up to 20 verdicts


@dataclass(frozen=True)
class Audit:
    """The matrices have a row for each dimension, zero if it is pruned, and a column for each factor."""

    scores: dict[str, Score]
    recalls: dict[str, Score]  # of each factor that was scored: how well a linear classifier reads it
    above_chance: frozenset[Score]  # those of both that are distinguishable from chance
    rotated: dict[str, float]  # disentanglement and completeness of the codes turned at random
    information: Floats  # [D, K]: the share of a factor's entropy that a dimension holds
    importance: Floats  # [D, K]; a column sums to one
    omissions: list[str]
    halves: dict[Score, list[float]]  # each of both on random halves, which the seed and factors alone decide


def disentanglement(
    codes: ArrayLike,
    factors: Factors,
    seed: int = 0,
    *,
    blocks: Blocks | None = None,
    published: bool = False,
) -> dict[str, Score]:
    """The eight metrics of `codes` [N, D] against `factors`, {name: N values}; None is not scored.

    `blocks`, {name: slice or dimensions}, adds `block_disentanglement` and `block_completeness`.
    Whatever cannot be scored is named in a warning.

    With `published` the estimators are those of the metrics' own papers, for the seven in Table 3 of Zhang et
    al. (2022). They score noise well above 0, so read each beside its `chance`.
    """
    if published:
        if blocks:
            raise InputError("the published estimators have no scores for blocks; leave out one of the two")
        table = screening.checked_table(codes, "the codes", np.float32)
        return published_scores(table[:, screening.live_dimensions(table)], factors, checked_seed(seed))
    audit = audit_latent(codes, factors, seed, blocks=blocks)
    if audit.omissions:
        warn("left out of the scores:" + "".join(f"\n  {line}" for line in audit.omissions))
    return audit.scores


def audit_latent(
    codes: ArrayLike, factors: Factors, seed: int = 0, *, blocks: Blocks | None = None, paired: bool = False
) -> Audit:
    """`disentanglement` with the evidence behind it. Omissions are listed and not warned of."""
    random = np.random.default_rng(checked_seed(seed))
    table = screening.checked_table(codes, "the codes")
    count, width = table.shape
    if count < screening.MIN_ROWS:
        raise InputError(f"there are {count} codes; scoring needs at least {screening.MIN_ROWS}")
    columns = screening.checked_factors(factors, count)
    members = screening.block_members(blocks, width)

    live = screening.live_dimensions(table)
    pruned = tuple(np.setdiff1d(np.arange(width), live).tolist())
    standard = screening.standardised(table, live)
    repeats = screening.repeated_rows(standard, random)
    rows = np.setdiff1d(np.arange(count), repeats)
    if len(rows) < screening.MIN_ROWS:
        raise InputError(f"only {len(rows)} of the codes differ; scoring needs at least {screening.MIN_ROWS}")
    standard = standard[rows]
    names, labels, omissions = usable({name: [own[row] for row in rows] for name, own in columns.items()})
    inside = {name: np.isin(live, dimensions) for name, dimensions in members.items()}

    scorer = _Scorer(standard, labels, np.array([mask for mask in inside.values() if mask.any()], float))
    values, information, importance = scorer.score(draw(labels, random), random)
    shuffles = [scorer.score(draw(shuffled(labels, random), random), random)[0] for _ in range(SHUFFLES)]
    every_row = usable(columns)[1] if len(repeats) else labels

    def on_half(number: int) -> _Values:
        """Drawn from all rows by a generator of its own, so that every code gets the same sentences."""
        own = np.random.default_rng([seed, number + 1])
        return scorer.score(draw(labels, own, lambda: sides(every_row, own)[rows]), own)[0]

    halves = list(map(on_half, range(PAIRED_HALVES if paired else HALVES)))

    asked = METRICS + (BLOCK_METRICS if members else ())
    left_out = {
        "rows that repeat an earlier code": tuple(repeats.tolist()),
        "constant or collapsed dimensions": pruned,
        "blocks with no live dimension": tuple(name for name, mask in inside.items() if not mask.any()),
        "metrics that need two factors, or two blocks": tuple(name for name in asked if name not in values),
    }
    omissions += [omission(None, some, reason) for reason, some in left_out.items() if some]
    settings = (
        f"factors:{','.join(map(str, names))}|min-count:{screening.min_count(len(rows))}"
        f"|max-values:{screening.MAX_VALUES}|bins:{BINS}|lda:{MAX_INPUTS}|batches:{BATCHES}x{PAIRS}"
        f"|shuffles:{SHUFFLES}|halves:{len(halves)}|seed:{seed}"
    )
    above_chance, on_halves = set(), {}

    def scored(key: str | int, signature: str, rows: NDArray[np.bool_]) -> Score:
        direction: Direction = "lower" if str(key).endswith("_error") else "higher"
        chances, halved = (np.array([run[key] for run in runs]) for runs in (shuffles, halves))
        interval = _interval(str(key), values[key], halved)
        score = Score(values[key], interval, int(rows.sum()), direction, signature, float(chances.mean()))
        on_halves[score] = halved.tolist()
        if _beats(score, chances):
            above_chance.add(score)
        return score

    used, level = labels != UNSCORED, f"blocks:{len(scorer.blocks)}|"
    scores = {
        name: scored(name, f"{name}|{level if name in BLOCK_METRICS else ''}{settings}", used.any(0))
        for name in asked
        if name in values
    }
    recalls = {name: scored(k, f"recall|of:{name}|{settings}", used[k]) for k, name in enumerate(names)}
    shares, weights = np.zeros((2, width, len(names)))
    shares[live], weights[live] = information.mutual / np.diag(information.overlap), importance
    rotated = scorer.rotated(draw(labels, random), random)
    return Audit(scores, recalls, frozenset(above_chance), rotated, shares, weights, omissions, on_halves)


def usable(factors: dict[str, list[Hashable]]) -> tuple[tuple[str, ...], Integers, list[str]]:
    """The factors that can be scored, their labels [K, N], and what is left out."""
    labels, omissions = {}, {}
    for name, values in factors.items():
        numbers, omissions[name] = screening.numbered(name, values)
        if numbers is not None:
            labels[name] = numbers
    if not labels:
        reasons = "; ".join(line for some in omissions.values() for line in some)
        raise InputError(f"no factor can be scored ({reasons})")
    # No code could tell apart a factor and another that determines it. Of two equals, the first stays.
    names, overlap = list(labels), overlaps(np.stack(list(labels.values())))
    for index, name in reversed(list(enumerate(names))):
        for other, shared in zip(names, overlap[:, index], strict=True):
            if other != name and other in labels and shared > 0.9 * overlap[index, index]:
                omissions[name] = [omission(name, (), f"it follows from {quoted(other)}")]
                del labels[name]
                break
    return tuple(labels), np.stack(list(labels.values())), [o for some in omissions.values() for o in some]


class _Scorer:
    """Holds what does not change from draw to draw."""

    def __init__(self, codes: Codes, labels: Integers, blocks: Floats) -> None:
        self.codes, self.columns, self.blocks = codes, np.ascontiguousarray(codes.T), blocks  # blocks: [B, D]
        self.histograms = [Histogram(self.columns, factor != UNSCORED) for factor in labels]
        self.variances = [codes[factor != UNSCORED].var(0) for factor in labels]

    def score(self, drawn: Draw, random: np.random.Generator) -> tuple[_Values, Information, Floats]:
        information = Information.of(self.histograms, drawn.labels)
        readouts = [read_out(self.columns, *given) for given in zip(self.variances, drawn.folds, strict=True)]
        importance = dci.importances(readouts)
        values: _Values = {
            "mig": information.mig(),
            "explicitness": float(np.mean([readout.auc for readout in readouts])),
            "informativeness_error": 1 - float(np.mean([readout.recall for readout in readouts])),
        }
        values.update(enumerate(readout.recall for readout in readouts))
        levels = {"": importance} | ({"block_": self.blocks @ importance} if len(self.blocks) > 1 else {})
        for level, matrix in levels.items():
            values[f"{level}completeness"] = dci.completeness(matrix)
        if len(readouts) > 1:
            for level, matrix in levels.items():
                values[f"{level}disentanglement"] = dci.disentanglement(matrix)
            values["modularity"] = information.modularity()
            values["z_diff"], values["z_min_var_error"] = interventions(self.codes, drawn.folds, random)
        return {name: min(max(value, 0.0), 1.0) for name, value in values.items()}, information, importance

    def rotated(self, drawn: Draw, random: np.random.Generator) -> dict[str, float]:
        """Where dimensions far outnumber factors, importances rarely collide, whatever the axes."""
        turn = np.linalg.qr(random.standard_normal((len(self.columns),) * 2, np.float32))[0]
        columns = turn @ self.columns
        variances = (columns[:, factor != UNSCORED].var(1) for factor in drawn.labels)
        importance = dci.importances(list(map(partial(read_out, columns), variances, drawn.folds)))
        values = {"completeness": dci.completeness(importance)}
        return values | ({"disentanglement": dci.disentanglement(importance)} if len(drawn.folds) > 1 else {})


def _beats(score: Score, shuffles: Floats) -> bool:
    """Better than every shuffle and than 99.9% of a normal fit to them, with chance outside the interval."""
    leads = (score.value - shuffles) * (1 if score.direction == "higher" else -1)
    margin = _T_VERDICT * shuffles.std(ddof=1) * np.sqrt(1 + 1 / SHUFFLES)
    inside = score.interval[0] <= shuffles.mean() <= score.interval[1]
    return bool(leads.min() > 1e-9 and leads.mean() > margin and not inside)


def _interval(name: str, value: float, halves: Floats) -> tuple[float, float]:
    """Random halves vary as whole new samples would, and unlike a bootstrap they repeat no sentence."""
    # Half of the rows can miss, every time, information that all of them detect: that is doubt too.
    around_value = np.sqrt(np.mean((halves - value) ** 2))
    spread = around_value if name in ("mig", "modularity") else halves.std(ddof=1)
    margin = _T_INTERVAL[len(halves)] * float(spread)
    return max(value - margin, 0.0), min(value + margin, 1.0)
