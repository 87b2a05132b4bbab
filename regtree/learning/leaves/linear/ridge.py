"""One node's equation: its parent's, plus a ridge fit to what the parent leaves over.

The penalty pulls the correction to zero, and so the equation towards its parent's. A small node
borrows strength from above, and yet still has one plain equation.
"""

from math import ceil, exp, log, sumprod

from ....arithmetic.solver import Triangle, coefficients, factor, leftover, with_ridge
from ....arithmetic.stats import Floats, picker
from ...cart.sample import Sample
from .design import Design, Slopes, moments, root_weights, unit_sized

STRENGTHS = (256, 64, 16, 4, 1, 1 / 16, 1e-3, 1e-6, 1e-10)
"""The penalties to choose among. Strength k counts like k rows that agree with the parent."""

ROOT_SLOPES, NODE_SLOPES = 100, 20
"""How many slopes may change at the root, and at any other node. Time grows with their cube."""

ROWS_FOR_A_SLOPE = 3
"""With fewer rows than this for each regressor, a common penalty would drown those that matter, or
a weak one would let the equation pass through every row and swing wildly between them."""

OVERALL_SHARE = 0.2
"""A regressor's variance in a node is mixed with this much of its overall variance, 1. Otherwise
one that barely varies there could get a huge slope for free."""

OWN_SHARE = 0.8
"""This share of a slope's freedom to change is in proportion to its effect so far."""

HOPELESS = 4
"""Once the cost of a strength is this much over the least, weaker ones are not tried."""

EXACT = 1e-12
"""A fit that leaves this share of the squares is as exact as the solver can tell."""


def node_slopes(design: Design, sample: Sample) -> Slopes:
    """Return the slopes of a node."""
    if min(sample.targets) == max(sample.targets):
        return {}
    everything = list(range(len(design.columns)))
    if sample.parent:
        correction = Correction(design, sample, design.slopes(sample.parent.prediction))
        most = min(NODE_SLOPES, ceil(len(sample) / ROWS_FOR_A_SLOPE))
        is_narrow = len(everything) <= most
        return correction.made(everything if is_narrow else correction.promising()[:most])
    from_nothing = Correction(design, sample, {})
    most = min(ROOT_SLOPES, max(len(sample) // ROWS_FOR_A_SLOPE, NODE_SLOPES))
    if len(everything) <= most:
        return from_nothing.made(everything)
    # Too many: take in those that clearly explain what is left, for as long as there are any.
    chosen: list[int] = []
    slopes: Slopes = {}
    while len(chosen) < most:
        new = [j for j in Correction(design, sample, slopes).promising() if j not in chosen]
        if not new:
            break
        chosen += new[:NODE_SLOPES]
        slopes = from_nothing.made(chosen)
    return slopes


class Correction:
    """A change to some `slopes`, fitted to the `residuals` that they leave in a sample.

    The residuals are scaled to a variance of 1, by dividing them by `size`.
    """

    def __init__(self, design: Design, sample: Sample, slopes: Slopes) -> None:
        self.design = design
        self.sample = sample
        self.slopes = slopes
        self.residuals, self.size = unit_sized(design.residuals(slopes, sample), sample)

    def promising(self) -> list[int]:
        """Return the regressors that have a slope or explain more than luck, the strongest first.

        The luckiest of p useless regressors explains about 2 ln p rows' worth of the error.
        """
        rows, ((total,),) = moments([self.residuals], root_weights(self.sample))
        luck = 2 * log(len(self.design.columns)) * total / rows
        merits = {}
        for j, (square, product) in enumerate(self.design.products(self.residuals, self.sample)):
            beyond_luck = max(product * product / (square + OVERALL_SHARE * rows) - luck, 0.0)
            if merit := beyond_luck * self.size**2 + self.slopes.get(j, 0.0) ** 2 * square:
                merits[j] = merit
        return sorted(merits, key=merits.__getitem__, reverse=True)

    def made(self, free: list[int]) -> Slopes:
        """Return the slopes after a ridge fit in which the `free` ones may change."""
        pick, slopes = picker(self.sample.rows), dict(self.slopes)
        columns = [pick(self.design.columns[j].values) for j in free]
        rows, products = moments([*columns, self.residuals], root_weights(self.sample))
        variances = [mixed(row[-1] / rows) for row in products[:-1]]
        if self.sample.parent:
            so_far: Floats = [slopes.get(j, 0.0) for j in free]
        else:  # the root learns which slopes matter from a first fit that treats all alike
            so_far = averaged_ridge(products, variances, rows)
        penalties = penalties_for(variances, so_far)
        for j, change in zip(free, averaged_ridge(products, penalties, rows)):
            slopes[j] = slopes.get(j, 0.0) + change * self.size
        return slopes


def mixed(variance: float) -> float:
    """Return the variance that a regressor can be expected to have in a node's future rows."""
    return (1 - OVERALL_SHARE) * variance + OVERALL_SHARE


def penalties_for(variances: Floats, slopes: Floats) -> list[float]:
    """Return the penalties of strength 1. The more a slope matters, the more it may change."""
    effects = [abs(slope) * variance**0.5 for slope, variance in zip(slopes, variances)]
    if not any(effects):
        return list(variances)
    usual = sum(effects) / len(effects)
    freedoms = [1 - OWN_SHARE + OWN_SHARE * effect / usual for effect in effects]
    return [variance / freedom for variance, freedom in zip(variances, freedoms)]


def averaged_ridge(products: Triangle, penalties: Floats, rows: float) -> Floats:
    """Return the ridge coefficients, averaged over the strengths by how well each fits the data.

    A penalty P is a prior belief that coefficients are small. Under it the residuals have a
    probability, the *evidence*, and

        cost = -2 ln(evidence) = (n - 1) ln(penalised error) + ln det(X'X + P) - ln det(P).

    No change at all takes part too, as a penalty without limit.
    """
    total = products[-1][-1]
    if total <= 0 or not penalties:
        return []
    costs, fits = [(rows - 1) * log(total)], [[0.0] * len(penalties)]
    for strength in STRENGTHS:
        ridge = [strength * penalty for penalty in penalties]
        penalised = with_ridge(products, ridge)
        lower = factor(penalised)
        cost = (rows - 1) * log(max(leftover(lower), EXACT * total))
        for row, own, penalty in zip(lower, penalised, ridge):
            # The determinant is the product of the squared lengths. A redundant one is infinite.
            cost += log(max(min(row[-1] ** 2, own[-1]) / penalty, 1.0))
        if cost > min(costs) + HOPELESS:
            break
        costs.append(cost)
        fits.append(coefficients(lower))
    evidence = [exp((min(costs) - cost) / 2) for cost in costs]
    return [sumprod(evidence, each) / sum(evidence) for each in zip(*fits)]
