"""From held-out predictions to each node's error, and to intervals.

Some nodes are harder to predict than others, so each has a *scale*: the mean size of its rows'
residuals. Divided by their scales, the residuals of all nodes are alike, and can share quantiles.
"""

from bisect import bisect_left
from itertools import accumulate
from operator import sub

from ...arithmetic.stats import Floats, dot, magnitude, picker, steady
from ...inputs.dataset import Dataset
from ...model.held_out import HeldOut, scores
from ...model.nodes import Node, walk
from ...model.paths import Place
from ...model.routing import Traffic, follow
from ...model.tree import Tree

BORROWED_ROWS = 30
"""A few rows say little about their node's errors, so the parent's count as this many more rows."""

QUANTILES = 200
"""Quantiles are kept at every half of a percent."""

WILDEST = 1e9
"""An equation can miss a far-off row by any amount. A prediction counts as at most this many times
the size of the targets, so that sums of its powers stay finite."""


def steady_weights(data: Dataset) -> list[float]:
    """Return a weight for each row, by which to judge held-out errors."""
    return steady(data.weights) if data.weights else [1.0] * len(data.targets)


def held_out_errors(tree: Tree, data: Dataset, predicted: Floats) -> HeldOut:
    """Return what is learnt from predictions of these rows that were made without seeing them."""
    wildest = WILDEST * magnitude(data.targets)
    predicted = [value if abs(value) < wildest else wildest for value in predicted]
    residuals = list(map(sub, data.targets, predicted))
    traffic, weights = Traffic(tree.root, data.rows), steady_weights(data)
    errors = node_means(tree.root, traffic, tree.loss.errors(data.targets, predicted), weights)
    scales = node_means(tree.root, traffic, [abs(residual) for residual in residuals], weights)
    ratios = [
        residual / scales[follow(tree.start, row)] if residual else 0.0
        for residual, row in zip(residuals, data.rows)
    ]
    return HeldOut(
        scores(tree.loss, data.targets, predicted, data.weights),
        tuple(map(tree.loss.typical, errors)),
        tuple(scales),
        quantiles(ratios, weights),
        never_negative=min(data.targets) >= 0 and all(n.fit.value >= 0 for n in tree.nodes),
    )


def node_means(root: Node, traffic: Traffic, values: Floats, weights: Floats) -> list[float]:
    """Return, by node number, the mean of its rows' values, pulled towards its parent's."""
    borrowed = BORROWED_ROWS * sum(weights) / len(weights)
    means = [dot(values, weights) / sum(weights)] * root.size
    for parent in walk(Place(root)):
        for child in parent.children:
            pick = picker(traffic.through(child))
            total = dot(pick(values), pick(weights)) + borrowed * means[parent.number]
            means[child.number] = total / (sum(pick(weights)) + borrowed)
    return means


def quantiles(values: Floats, weights: Floats) -> tuple[float, ...]:
    """Return, for evenly spaced chances from 0 to 1, the value that a new one is below so often.

    The n values and a new one are equally likely to stand in any order. So the new one is below the
    k-th least with the chance k / (n + 1). Between two values, the answer is on a straight line.

    >>> quantiles([30, 10, 20], [1, 1, 1])[:: QUANTILES // 8]
    (10.0, 10.0, 10.0, 15.0, 20.0, 25.0, 30.0, 30.0, 30.0)
    """
    values, weights = zip(*sorted(zip(values, weights)))
    total = sum(weights)
    one = total / len(weights)  # what the new row is taken to weigh
    middles = [below - weight / 2 for below, weight in zip(accumulate(weights), weights)]
    chances = [(middle + one / 2) / (total + one) for middle in middles]
    found = []
    for step in range(QUANTILES + 1):
        chance = min(max(step / QUANTILES, chances[0]), chances[-1])
        above = bisect_left(chances, chance)
        value = values[above]
        if chances[above] > chance:
            share = (chances[above] - chance) / (chances[above] - chances[above - 1])
            value -= share * (value - values[above - 1])
        found.append(float(f"{value:.4g}"))  # more digits would only be noise
    return tuple(found)
