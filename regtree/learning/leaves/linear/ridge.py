"""One node's equation: its parent's, plus a ridge fit to what the parent leaves over.

The penalty pulls the correction to zero, and so the equation towards its parent's. A small node
borrows strength from above, and yet still has one plain equation.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from math import dist, exp, hypot, log, sqrt

from ....arithmetic.solver import (
    Triangle,
    coefficients,
    factor,
    inverse_diagonal,
    leftover,
    quick_gram,
    with_ridge,
    without_first,
)
from ....arithmetic.stats import Floats, deviations, dot, mean, picker, weighted
from ....inputs.dataset import Dataset
from ....model.nodes import Fit
from ....model.predictions import Constant
from ...sample import Sample
from ..regressors import Regressor

STRENGTHS = (256, 64, 16, 4, 1, 1 / 16, 1e-3, 1e-6, 1e-10)
"""The penalties to choose among. One of strength k counts like k rows that agree with the parent."""

ROOT_REGRESSORS, NODE_REGRESSORS = 100, 24
"""How many regressors may change at the root, and at any other node."""


class Design:
    """The regressors, each with mean 0 and variance 1.

    Every row is multiplied by the root of its weight, so that plain sums of products are weighted
    ones. The intercept's column, `ones`, holds those roots. `residuals` has those of the node
    that is `loaded`.
    """

    def __init__(self, data: Dataset, regressors: Sequence[Regressor]) -> None:
        self.data, self.regressors = data, regressors
        self.mean_weight = 1.0 if data.weights is None else mean(data.weights)
        self.ones = [
            sqrt(weight / self.mean_weight) for weight in data.weights or [1.0] * len(data.targets)
        ]
        standard = [self.standardised(regressor.values) for regressor in regressors]
        self.columns, self.spreads = (
            [column for column, _ in standard],
            [spread for _, spread in standard],
        )
        self.residuals = [0.0] * len(data.targets)
        self.loaded: object = None
        self.correlations: dict[tuple[int, int], float] = {}

    def correlation(self, i: int, j: int) -> float:
        """Return the correlation of two regressors over all the rows."""
        if (i, j) not in self.correlations:
            self.correlations[i, j] = quick_gram([self.columns[i], self.columns[j]])[1][0] / len(
                self.ones
            )
        return self.correlations[i, j]

    def standardised(self, values: Floats) -> tuple[Floats, float]:
        """Return the values on the common scale, and the spread that they were divided by."""
        centred = weighted(deviations(values, self.data.weights), self.data.weights and self.ones)
        spread = hypot(*centred) / sqrt(len(centred)) or 1.0
        return tuple([value / spread for value in centred]), spread


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft(Fit):
    """A node's fit while the tree grows. `terms.final_fits` makes an `Equation` of it.

    `slopes`, and `penalties` of strength 1, go by regressor of the design. The sample's residuals
    are `residuals` times `size`. `freedom` is the correction's effective number of coefficients.
    """

    design: Design
    sample: Sample
    slopes: dict[int, float]
    penalties: dict[int, float]
    residuals: Floats
    size: float
    freedom: float

    @property
    def estimated_error(self) -> float:
        """The error to expect on as many new rows, by generalised cross-validation."""
        return self.error / max(1 - 1.4 * self.freedom / self.rows, 0.01) ** 2

    def load(self, design: Design) -> Floats:
        """Return the residuals, indexed by row of the dataset."""
        if design.loaded is not self:
            design.loaded, by_row = self, design.residuals
            for row, residual in zip(self.sample.rows, self.residuals):
                by_row[row] = residual
        return design.residuals


def mixed(variance: float, overall: float = 1.0) -> float:
    """Return a regressor's variance in a node, mixed with a tenth of its overall variance.

    The mix keeps a regressor that barely varies in the node from getting a huge slope for free.
    """
    return 0.9 * variance + 0.1 * overall


def root_draft(design: Design, sample: Sample, targets: Floats | None = None) -> Draft:
    """Return the fit of a node with no parent, to the data's targets unless others are given.

    Where regressors are many for the rows, one penalty for all would drown the few that matter. So
    those that clearly do are first fitted alone, in a few rounds.
    """
    draft = None
    for _ in range(3 if 10 * len(design.columns) > len(sample) and len(design.columns) > 10 else 0):
        draft = drafted(design, sample, draft, targets, most=0)
    return drafted(design, sample, draft, targets, most=ROOT_REGRESSORS)


def drafted(
    design: Design,
    sample: Sample,
    parent: Draft | None,
    targets: Floats | None = None,
    most: int = NODE_REGRESSORS,
) -> Draft:
    """Return the parent's fit, corrected in at `most` so many regressors; 0 means the clear ones."""
    pick, rows = picker(sample.rows), len(sample)
    if parent:
        residuals, size = pick(parent.load(design)), parent.size
    else:
        everything, size = design.standardised(targets or design.data.targets)
        residuals = pick(everything)
    slopes = dict(parent.slopes) if parent else {}
    if min(sample.targets) == max(sample.targets) and not targets:
        residuals, slopes = (0.0,) * rows, {}
    residuals, size = rescaled(residuals, size)
    ones = pick(design.ones)
    columns = screened(design, sample, residuals, slopes, most)
    products = quick_gram([ones, *columns.values(), residuals])
    weight, centred = products[0][0], without_first(products)
    penalties = penalties_for(centred, [slopes.get(j, 0.0) for j in columns], weight, rows)
    changes, freedom = correction(centred, penalties, rows)
    shift = products[-1][0] / weight
    for (j, column), change, row in zip(columns.items(), changes, products[1:]):
        slopes[j] = slopes.get(j, 0.0) + change * size
        residuals = [r - change * x for r, x in zip(residuals, column)]
        shift -= change * row[0] / weight
    residuals, size = rescaled([r - shift * one for r, one in zip(residuals, ones)], size)
    value, error = mean(sample.targets, sample.weights), size * size * rows * design.mean_weight
    return Draft(
        Constant(value),
        value,
        rows,
        sample.weight,
        error,
        design=design,
        sample=sample,
        slopes=slopes,
        penalties=dict(zip(columns, penalties)),
        residuals=array("d", residuals),
        size=size,
        freedom=freedom,
    )


def rescaled(residuals: Floats, size: float) -> tuple[Floats, float]:
    """Return the residuals with a mean square of 1, which `quick_gram` needs, and their new size."""
    root = hypot(*residuals) / sqrt(len(residuals))
    return tuple([r / root for r in residuals] if root else residuals), size * root


def screened(
    design: Design, sample: Sample, residuals: Floats, inherited: dict[int, float], most: int
) -> dict[int, Floats]:
    """Return the regressors that vary in the node: at most so many.

    First come those that clearly explain the residuals, and then those that matter to the parent.
    Taking simply the best correlated would pick the lucky ones, and flatter every split.
    """
    pick = picker(sample.rows)
    ones = pick(design.ones)
    (weight,), (total, square) = quick_gram([ones, residuals])
    columns, merits, clear = {}, {}, 2 * log(len(design.columns) + 1) * weight
    for j, values in enumerate(design.columns):
        column = pick(values)
        own = hypot(*column) ** 2
        moment = (own + weight - dist(column, ones) ** 2) / 2
        if (variance := (own - moment * moment / weight) / weight) > 1e-9 * (own / weight + 1):
            covariance = (own + square - dist(column, residuals) ** 2) / 2 - moment * total / weight
            explained = covariance**2 / mixed(variance)
            columns[j] = column
            merits[j] = (
                explained * (explained > clear),
                inherited.get(j, 0.0) ** 2 * variance,
                explained,
            )
    most = most or min(sum(any(merit[:2]) for merit in merits.values()), ROOT_REGRESSORS)
    best = sorted(columns, key=merits.__getitem__, reverse=True)[:most]
    return {j: columns[j] for j in sorted(best)}


def penalties_for(centred: Triangle, inherited: Floats, weight: float, rows: int) -> list[float]:
    """Return each regressor's penalty. The more it matters to the parent, the more it may change."""
    squares = [mixed(row[-1] / weight) for row in centred[:-1]]
    effects = [abs(slope) * sqrt(square) for slope, square in zip(inherited, squares)]
    usual = sum(effects) / max(len(effects), 1)
    freedoms = [0.2 + 0.8 * effect / usual if usual else 1.0 for effect in effects]
    return [square / freedom * weight / rows for square, freedom in zip(squares, freedoms)]


def correction(centred: Triangle, penalties: Floats, rows: int) -> tuple[Floats, float]:
    """Return the changes of the slopes, and the degrees of freedom that they use up.

    Read as a prior, each strength gives the residuals a probability, the *evidence*:

        -2 ln(evidence) = (n - 1) ln(penalised error) + ln det(X'X + P) - ln det(P).

    The changes are averaged over the strengths, and no change at all, in proportion to it.
    """
    total = centred[-1][-1]
    if total <= 1e-12 * rows or not penalties:
        return (), 1.0
    best, freedom = (rows - 1) * log(total), 1.0
    tried: list[tuple[float, Triangle]] = []
    likeliest, unchanged = None, best
    for strength in STRENGTHS:
        ridge = [strength * penalty for penalty in penalties]
        lower = factor(with_ridge(centred, ridge))
        cost = (rows - 1) * log(max(leftover(lower), 1e-12 * total))
        cost += sum(
            log(min(row[-1] ** 2, own[-1] + p) / p) for row, own, p in zip(lower, centred, ridge)
        )
        tried.append((cost, lower))
        if cost < best:
            best, likeliest = cost, (ridge, lower)
        elif cost > best + 4:
            break
    if likeliest:
        freedom += sum(1 - p * v for p, v in zip(likeliest[0], inverse_diagonal(likeliest[1])))
    odds = [(exp((best - cost) / 2), lower) for cost, lower in tried if cost < best + 10]
    whole = exp((best - unchanged) / 2) + sum(chance for chance, _ in odds)
    shares = [chance / whole for chance, _ in odds]
    return [dot(shares, each) for each in zip(*(coefficients(lower) for _, lower in odds))], freedom
