"""One node's equation: its parent's, plus a ridge fit to what the parent leaves over.

The penalty pulls the correction to zero, and so the equation towards its parent's. A small node
borrows strength from above, and yet still has one plain equation.
"""

from math import exp, log

from ....arithmetic.solver import Triangle, coefficients, factor, leftover, with_ridge
from ....arithmetic.stats import Floats, dot, picker
from ...sample import Sample
from .design import Design, Slopes, moments, root_weights, unit_sized

STRENGTHS = (256, 64, 16, 4, 1, 1 / 16, 1e-3, 1e-6, 1e-10)
"""The penalties to choose among. Strength k counts like k rows that agree with the parent."""

ROOT_SLOPES, NODE_SLOPES = 100, 20
"""How many slopes may change at the root, and at any other node. Time grows with their cube."""

ROWS_FOR_A_SLOPE = 3
"""With fewer rows than this for each regressor, a common penalty would drown those that matter."""

OVERALL_SHARE = 0.2
"""A regressor's variance in a node is mixed with this much of its overall variance, 1. Otherwise
one that barely varies there could get a huge slope for free."""

OWN_SHARE = 0.8
"""This share of a slope's freedom to change is in proportion to its effect in the parent."""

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
        slopes = design.slopes(sample.parent.prediction)
        if len(everything) <= NODE_SLOPES:
            return corrected(design, sample, slopes, everything)
        return corrected(design, sample, slopes, promising(design, sample, slopes)[:NODE_SLOPES])
    most = min(ROOT_SLOPES, max(len(sample) // ROWS_FOR_A_SLOPE, NODE_SLOPES))
    if len(everything) <= most:
        return corrected(design, sample, {}, everything)
    # Too many: take in those that clearly explain what is left, for as long as there are any.
    chosen: list[int] = []
    slopes = {}
    while len(chosen) < most:
        new = [j for j in promising(design, sample, slopes) if j not in chosen][:NODE_SLOPES]
        if not new:
            break
        chosen += new
        slopes = corrected(design, sample, {}, chosen)
    return slopes


def promising(design: Design, sample: Sample, slopes: Slopes) -> list[int]:
    """Return the regressors that have a slope or explain more than luck would, the strongest first.

    The luckiest of p useless regressors explains about 2 ln p rows' worth of the error.
    """
    pick, roots = picker(sample.rows), root_weights(sample)
    residuals, size = unit_sized(design.residuals(slopes, sample), sample)
    merits = {}
    for j, column in enumerate(design.columns):
        rows, ((square,), (product, total)) = moments([pick(column), residuals], roots)
        explained = product * product / (square + OVERALL_SHARE * rows)
        beyond_luck = max(explained - 2 * log(len(design.columns)) * total / rows, 0.0)
        if merit := beyond_luck * size * size + slopes.get(j, 0.0) ** 2 * square:
            merits[j] = merit
    return sorted(merits, key=merits.__getitem__, reverse=True)


def corrected(design: Design, sample: Sample, slopes: Slopes, free: list[int]) -> dict[int, float]:
    """Return the slopes after a ridge fit, to their residuals, in which the `free` ones change."""
    pick = picker(sample.rows)
    residuals, size = unit_sized(design.residuals(slopes, sample), sample)
    columns = [pick(design.columns[j]) for j in free]
    rows, products = moments([*columns, residuals], root_weights(sample))
    variances = [mixed(row[-1] / rows) for row in products[:-1]]
    penalties = penalties_for(variances, [slopes.get(j, 0.0) for j in free])
    new = dict(slopes)
    for j, change in zip(free, averaged_ridge(products, penalties, rows)):
        new[j] = new.get(j, 0.0) + change * size
    return new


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
    return [dot(evidence, each) / sum(evidence) for each in zip(*fits)]
