"""The regressors of one tree, on a common scale."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, sqrt

from regtree.arithmetic.stats import Floats, deviations, mean, weighted
from regtree.data.dataset import Dataset
from regtree.learning.leaves.regressors import Regressor
from regtree.model.schema import MISSING

ABSURD = 3
"""A value is absurd this many widths beyond the middle 98% of its column."""


class Design:
    """The regressors, each with mean 0 and variance 1.

    Every row is multiplied by the root of its weight, so that plain sums of products are weighted
    ones. The intercept's column, `ones`, holds those roots. `residuals` has those of the node
    that is `loaded`.
    """

    def __init__(self, data: Dataset, regressors: Sequence[Regressor]) -> None:
        self.data, self.regressors = data, regressors
        self.mean_weight = 1.0 if data.weights is None else mean(data.weights)
        self.ones = [sqrt(weight / self.mean_weight) for weight in data.weights or [1.0] * len(data.targets)]
        standard = [self.standardised(regressor.values) for regressor in regressors]
        self.columns, self.spreads = [column for column, _ in standard], [spread for _, spread in standard]
        self.residuals = [0.0] * len(data.targets)
        self.loaded: object = None

    def standardised(self, values: Floats) -> tuple[Floats, float]:
        """Return the values on the common scale, and the spread that they were divided by."""
        centred = weighted(deviations(values, self.data.weights), self.data.weights and self.ones)
        spread = hypot(*centred) / sqrt(len(centred)) or 1.0
        return [value / spread for value in centred], spread


def fences(ascending: Floats, widths: float) -> tuple[float, float]:
    """Return the bounds that lie so many widths beyond the middle 98% of the values."""
    tail = len(ascending) // 100 + 1
    low, high = ascending[tail], ascending[-1 - tail]
    if low >= high:
        return ascending[0], ascending[-1]
    return low - widths * (high - low), high + widths * (high - low)


def without_absurd_values(data: Dataset) -> Dataset:
    """Return the data with absurd numbers made missing, unless their rows' targets bear them out.

    One such value would set its column's scale, and flatten its slope for all the other rows.
    """
    if len(data.targets) < 10:
        return data
    (least, most), columns = fences(data.targets, 1), list(data.columns)
    for place, column in enumerate(columns):
        present = sorted(value for value in column if value == value)
        if data.features[place].kind == "number" and len(present) >= 10:
            low, high = fences(present, ABSURD)
            if present[0] < low or present[-1] > high:
                pairs = zip(column, data.targets)
                columns[place] = [x if low <= x <= high or not least <= y <= most else MISSING for x, y in pairs]
    return replace(data, columns=columns)
