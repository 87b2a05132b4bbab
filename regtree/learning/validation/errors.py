"""From held-out predictions to each node's error, and to intervals.

Some nodes are harder to predict than others, so each has a *scale*: the mean size of its rows'
residuals. Divided by their scales, the residuals of all nodes are alike, and can share quantiles.
A few rows say little, so a node borrows from the others, and a node of many rows speaks for itself.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from math import sumprod
from operator import sub

from ...arithmetic.stats import Floats, magnitude, mean, picker, steady
from ...inputs.dataset import Dataset
from ...model.held_out import Dealing, HeldOut, Margins, rate_spread, scores
from ...model.nodes import walk
from ...model.paths import Place, Traffic
from ...model.tree import Tree
from ..cart.sample import Sample
from .drift import either_way, independent_misses

BORROWED_ROWS = 30
"""What a node borrows counts as this many more rows, or groups, at most."""

SHARED_STEPS, OWN_STEPS = 200, 40
"""The shared quantiles are kept at every half of a percent, and a node's own at every 2.5."""

COMMON = 0.02
"""A target is common if this share of the rows, beyond the first two, have exactly that value."""

WILDEST = 1e9
"""An equation can miss a far-off row by any amount. A prediction counts as at most this many times
the size of the targets, so that sums of its powers stay finite."""

type Measure = Callable[[Sample, Floats], Floats]
"""From some rows and their predictions to a number for each, such as its residual."""


def steady_weights(data: Dataset) -> list[float]:
    """Return a weight for each row, by which to judge held-out errors."""
    return steady(data.weights) if data.weights else [1.0] * len(data.targets)


def tamed(predicted: Floats, size: float) -> list[float]:
    """Return the predictions, none of them past the `WILDEST` for targets of this size."""
    wildest = WILDEST * size
    return [value if abs(value) < wildest else wildest for value in predicted]


def held_out_errors(
    tree: Tree,
    data: Dataset,
    predicted: Floats,
    guessed: Floats,
    independent: int,
    dealing: Dealing,
) -> HeldOut:
    """Return what is learnt from predictions of these rows that were made without seeing them.

    `guessed` has what one value for all rows would have predicted.
    """
    loss, weights = tree.loss, steady_weights(data)
    predicted, worth = tamed(predicted, magnitude(data.targets)), independent
    if data.times:
        residuals = list(map(sub, data.targets, predicted))
        worth = min(independent, independent_misses(residuals, data.times))
    misses = Misses(tree, data, predicted, worth)
    errors = misses.means(lambda sample, values: loss.errors(sample.targets, values), weights)
    exposed, dispersion = None, 0.0
    if exposures := data.exposures:  # an interval is for a share of the rows, not of the exposure
        weights = steady(data.row_weights or weights)
        dispersion = dispersion_of(data.targets, predicted, exposures)

        def in_spreads(sample: Sample, rates: Floats) -> Floats:
            rows = zip(sample.targets, rates, picker(sample.rows)(exposures))
            return [(y - rate) / rate_spread(rate, each, dispersion) for y, rate, each in rows]

        exposed = misses.margins(in_spreads, weights)
    repeats = Counter(data.targets).items()
    return HeldOut(
        scores(loss, data.targets, predicted, data.weights),
        tuple(map(loss.typical, errors)),
        misses.margins(lambda sample, values: list(map(sub, sample.targets, values)), weights),
        never_negative=min(data.targets) >= 0 and all(node.fit.value >= 0 for node in tree.nodes),
        independent=independent,
        dealing=dealing,
        baseline=loss.typical(mean(loss.errors(data.targets, guessed), data.weights)),
        common=tuple(sorted(y for y, rows in repeats if rows > 2 + COMMON * len(data.targets))),
        exposed=exposed,
        dispersion=dispersion,
    )


def dispersion_of(rates: Floats, predicted: Floats, exposures: Floats) -> float:
    """Return the d for which a count's squared miss is m + d m**2 on average, if m are expected."""
    rows = zip(rates, predicted, exposures)
    beyond_luck = sum((y - rate) ** 2 * exposure / rate - 1 for y, rate, exposure in rows)
    return max(beyond_luck, 0.0) / sumprod(predicted, exposures)


class Misses:
    """How the held-out predictions miss, node by node. The rows make `independent` bunches.

    Those predictions come from the leaves of other trees. A branch's `own` is measured on its rows
    instead. So is a leaf's if it does worse than they did, since it will do no better on new rows.
    """

    def __init__(self, tree: Tree, data: Dataset, predicted: Floats, independent: int) -> None:
        self.whole = Sample(data, data.positions)
        self.loss = tree.loss
        self.predicted = predicted
        self.independent = independent
        self.places = list(walk(Place(tree.root)))
        traffic = Traffic(tree.root, data.rows)
        self.rows = [traffic.through(place) for place in self.places]
        size = magnitude(data.targets)
        self.own: dict[int, tuple[Sample, Floats]] = {}
        for place, rows in zip(self.places, self.rows):
            if rows:
                sample = Sample(data, rows)
                own = tamed(sample.predicted(place.node.fit.prediction), size)
                held_out_error = self.loss.total(sample.targets, picker(rows)(predicted))
                if place.node.children or self.loss.total(sample.targets, own) > held_out_error:
                    self.own[place.number] = sample, own

    def means(self, measure: Measure, weights: Floats) -> list[float]:
        """Return, by node number, the mean of a measure over its rows.

        A leaf's is pulled towards that of all the leaves under its parent. A node may have seen
        its rows, which flatters a small one, so its own is pulled up to that of the leaves below.
        """
        most = BORROWED_ROWS * sum(weights) / self.independent

        def pulled(values: Floats, node: int, towards: float) -> float:
            its_weights = picker(self.rows[node])(weights)
            own = sum(its_weights)
            borrowed = most * most / (most + own)  # or a loud neighbour would drown a quiet leaf
            return (sumprod(values, its_weights) + borrowed * towards) / (own + borrowed)

        of_leaves = measure(self.whole, self.predicted)
        means = [mean(of_leaves, weights)] * len(self.places)
        for parent in self.places:
            for child in parent.children:
                values = picker(self.rows[child.number])(of_leaves)
                means[child.number] = pulled(values, child.number, means[parent.number])
        for node, (sample, predicted) in self.own.items():
            values = measure(sample, predicted)
            own = mean(values, picker(sample.rows)(weights))
            means[node] = max(own, pulled(values, node, means[node]))
        return means

    def margins(self, measure: Measure, weights: Floats) -> Margins:
        """Return each node's scale and ratios, for residuals that are measured in this way."""
        scales = self.means(lambda *rows: list(map(abs, measure(*rows))), weights)
        ratios = list(measure(self.whole, self.predicted))
        residuals = [picker(rows)(ratios) for rows in self.rows]
        for place in self.places:  # parents first, so a row's leaf has the last word
            scale = scales[place.number] or 1.0
            for row, residual in zip(self.rows[place.number], residuals[place.number]):
                ratios[row] = residual / scale
        one = sum(weights) / self.independent
        shared = quantiles(ratios, weights, one, SHARED_STEPS)
        lent, own = shared[1:-1], {}
        for node, rows in enumerate(self.rows):
            its_weights = picker(rows)(weights)
            if scales[node] and sum(its_weights) > BORROWED_ROWS * one:
                values = measure(*self.own[node]) if node in self.own else residuals[node]
                mixed = [value / scales[node] for value in values] + list(lent)
                lent_weights = [BORROWED_ROWS * one / len(lent)] * len(lent)
                own[node] = quantiles(mixed, [*its_weights, *lent_weights], one, OWN_STEPS)
        found = Margins(tuple(scales), shared, own)
        return either_way(found, self.loss) if self.whole.data.times else found


def quantiles(values: Floats, weights: Floats, one: float, steps: int) -> tuple[float, ...]:
    """Return, for evenly spaced chances from 0 to 1, the value that a new one is below so often.

    The n values and a new one are equally likely to stand in any order. So the new one is below the
    k-th least with the chance k / (n + 1). But these rows also chose the tree's size, which
    flatters them, so one more is imagined beyond each end: (k + 1) / (n + 3). Between two values,
    the answer is on a straight line. `one` is what a row weighs, with the rest of its group.

    >>> quantiles([30, 10, 20], [1, 1, 1], one=1, steps=6)
    (10.0, 10.0, 10.0, 20.0, 30.0, 30.0, 30.0)
    """
    values, weights = zip(*sorted(zip(values, weights)))
    total = sum(weights) + 3 * one
    chances = [
        (up_to + (3 * one - own) / 2) / total for up_to, own in zip(accumulate(weights), weights)
    ]
    found = []
    for step in range(steps + 1):
        chance = min(max(step / steps, chances[0]), chances[-1])
        above = bisect_left(chances, chance)
        value = values[above]
        if chances[above] > chance:
            share = (chances[above] - chance) / (chances[above] - chances[above - 1])
            value -= share * (value - values[above - 1])
        found.append(float(f"{value:.4g}"))  # more digits would only be noise
    return tuple(sorted(found))
