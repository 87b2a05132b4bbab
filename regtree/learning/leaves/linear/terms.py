"""From drafts to the equations that users see: few terms, short numbers, and a clamp."""

from dataclasses import replace
from itertools import compress
from math import inf
from operator import sub

from ....arithmetic.solver import Triangle, inverse, quick_gram, with_ridge, without_first
from ....arithmetic.stats import dot, mean, picker, rounded, squared_error, weighted
from ....errors import MAX_REGRESSORS
from ....model.nodes import Fit, Node, Part, assembled, flattened
from ....model.predictions import Equation, Offset
from ...sample import Sample
from ..regressors import Regressor, equation
from .ridge import Design, Draft, mixed

MARGIN, BORROWED_ROWS, JOINTLY = 0.05, 100, 30


def final_fits(root: Node, design: Design, clamp: bool) -> Node:
    """Return the tree with an `Equation` at every node.

    A node's clamp is the range of its targets, widened by `MARGIN`. Few rows understate that range,
    so it is averaged with the parent's clamp, which counts as `BORROWED_ROWS` rows.
    """
    parts: list[Part] = []
    above: list[tuple[tuple[float, float] | None, frozenset[int]]] = [(None, frozenset())]
    for draft, split, children in flattened(root):
        assert isinstance(draft, Draft)
        (outer, split_on), sample = above.pop(), draft.sample
        room = MARGIN * (max(sample.targets) - min(sample.targets))
        low, high = min(sample.targets) - room, max(sample.targets) + room
        if outer:
            pull = BORROWED_ROWS / (BORROWED_ROWS + draft.rows)
            low, high = low + pull * (outer[0] - low), high + pull * (outer[1] - high)
        total = squared_error(sample.targets, sample.weights)
        # Rounding may move a prediction by a thousandth of its typical error.
        tolerance = (max(draft.error, 1e-14 * total) / sample.weight) ** 0.5 / 1000
        slopes = [
            (design.regressors[j], slope / design.spreads[j])
            for j, slope in earned(design, draft, split_on, total).items()
        ]
        line = equation(sample, draft.value, slopes, total - draft.error, tolerance)
        if clamp and slopes:
            line = replace(
                line, low=rounded(low, room / 20, -15), high=rounded(high, room / 20, -15)
            )
        parts.append(
            (measured(sample, line, [regressor for regressor, _ in slopes]), split, children)
        )
        above += [((low, high), split_on | {split.feature})] * children if split else []
    return assembled(parts)


def measured(sample: Sample, line: Equation, regressors: list[Regressor]) -> Fit:
    """Return an equation with its error, working a column at a time."""
    pick, values = picker(sample.rows), [line.intercept] * len(sample)
    for term, regressor in zip(line.terms, regressors):
        if isinstance(term, Offset):
            for place in compress(range(len(values)), pick(regressor.values)):
                values[place] += term.coefficient
            continue
        slope, centre = term.coefficient * regressor.scale, term.centre / regressor.scale
        values = [total + slope * (x - centre) for total, x in zip(values, pick(regressor.values))]
    low, high = line.low, line.high
    values = [low if value < low else high if value > high else value for value in values]
    residuals = list(map(sub, sample.targets, values))
    error = dot(weighted(residuals, sample.weights), residuals)
    return Fit(line, mean(values, sample.weights), len(sample), sample.weight, error)


def earned(
    design: Design, draft: Draft, split_on: frozenset[int], total: float
) -> dict[int, float]:
    """Return the slopes that earn their place: dropping one would cost more than one row's noise.

    A regressor that the path has made constant goes. One that is constant only by luck stays in
    the running, since it may vary in new rows. To bound the work, only `JOINTLY` terms are weighed
    together, numbers first, and the others each alone.
    """
    pick, rows = picker(draft.sample.rows), draft.rows
    noise = max(draft.error, 1e-14 * total) / design.mean_weight / max(rows - draft.freedom, 1)
    ones, slopes, columns, alone = pick(design.ones), draft.slopes, {}, {}
    for j in sorted(j for j in slopes if slopes[j]):
        column, regressor = pick(design.columns[j]), design.regressors[j]
        (weight,), (moment, square) = quick_gram([ones, column])
        variance = (square - moment * moment / weight) / weight
        if (
            regressor.feature not in split_on
            or variance > 1e-9
            or len(set(pick(regressor.values))) > 1
        ):
            columns[j], alone[j] = (
                column,
                slopes[j] ** 2 * weight * (variance + mixed(variance) / rows),
            )
    ranked = sorted(columns, key=lambda j: (design.regressors[j].condition is not None, -alone[j]))
    together, others = ranked[:JOINTLY], ranked[JOINTLY:MAX_REGRESSORS]
    products = quick_gram([ones, *(columns[j] for j in together)])
    # One more row, with the node's covariance mixed with the overall one, stands for rows to come.
    weight, centred = products[0][0], without_first(products)
    moments = [
        [
            own + mixed(own / weight, design.correlation(i, j)) * weight / rows
            for j, own in zip(together, row)
        ]
        for i, row in zip(together, centred)
    ]
    kept = eliminated({j: slopes[j] for j in together}, moments, noise)
    kept |= {j: slopes[j] for j in others if alone[j] > noise}
    return dict(sorted(kept.items()))


def eliminated(start: dict[int, float], moments: Triangle, noise: float) -> dict[int, float]:
    """Drop the weakest term and let the others make up for it, for as long as that costs only noise.

    With V the inverse of X'X, dropping term k changes the fitted values by b[k]**2 / V[k][k].
    """
    kept, slopes = list(start), list(start.values())
    specks = {j: 1e-10 * row[-1] for j, row in zip(kept, moments)}  # so that twins can be inverted
    covariance = inverse(with_ridge(moments, list(specks.values())))
    while kept:
        costs = [
            b * b * (1 / (covariance[k][k] or inf) - 30 * specks[kept[k]])
            for k, b in enumerate(slopes)
        ]
        if min(costs) > noise:
            break
        k = costs.index(min(costs))
        pivot, dropped = covariance.pop(k), slopes.pop(k)
        own = pivot.pop(k) or inf
        del kept[k]
        slopes = [slope - dropped * shared / own for slope, shared in zip(slopes, pivot)]
        for row in covariance:
            share = row.pop(k) / own
            row[:] = [value - share * shared for value, shared in zip(row, pivot)]
    return dict(zip(kept, slopes))
