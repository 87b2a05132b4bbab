"""Quantile leaves, which say what a given share of targets stay under. The median is one."""

from functools import cached_property
from heapq import heappop, heappop_max, heappush, heappush_max

from ...arithmetic.stats import Floats, picker, quantile
from ...inputs.dataset import Dataset, Rows
from ...model.losses import AbsoluteError, PinballLoss
from ...model.predictions import Constant
from ..cart.cut import Cuts
from ..cart.leaf import LeafModel
from ..cart.sample import Sample
from .sweep import GeneralSweep

FEW_ENDS = 3
"""For up to this many, fitting each side again is quicker than keeping a running quantile."""


TAIL_ROWS = 4
"""How many rows a leaf should have beyond its quantile, if the tree sizes itself. With fewer, the
quantile of a leaf's own rows is too near the middle for new ones."""


class QuantileSweep(GeneralSweep):
    """Scores every cut in O(n log n), with a running quantile."""

    exhaustive_levels = 10

    @cached_property
    def slopes(self) -> Floats:
        """The error of a prediction that is one unit under its target, and of one that is over."""
        return self.leaf_model.loss.errors([1.0, 0.0], [0.0, 1.0])

    def running(self, rows: Rows) -> tuple[list[int], list[float]]:
        """Return, after each row, a row whose target is the quantile so far, and the error.

        One heap holds the rows up to that `middle` one, and another those above it. A dataset is in
        order of its targets, so the heaps need only row numbers. `pull` is how fast the error falls
        as the prediction rises past the middle. While it is positive, the middle moves up a row.
        """
        targets, weights = self.sample.data.targets, self.sample.data.weights
        under, over = self.slopes
        lower: list[int] = []
        upper: list[int] = []
        middle, value = rows[0], targets[rows[0]]
        middles, errors = [], []
        error = pull = 0.0
        for row in rows:
            weight = weights[row] if weights else 1.0
            if row > middle:
                heappush(upper, row)
                error += under * weight * (targets[row] - value)
                pull += under * weight
                while pull > 0 and upper:
                    heappush_max(lower, middle)
                    middle = heappop(upper)
                    error -= pull * (targets[middle] - value)
                    value = targets[middle]
                    pull -= (under + over) * (weights[middle] if weights else 1.0)
            else:
                if row < middle:
                    heappush_max(lower, row)
                error += over * weight * (value - targets[row])
                pull -= over * weight
                while lower:
                    pull_below = pull + (under + over) * (weights[middle] if weights else 1.0)
                    if pull_below >= 0:
                        break
                    heappush(upper, middle)
                    middle = heappop_max(lower)
                    error += pull_below * (value - targets[middle])
                    value = targets[middle]
                    pull = pull_below
            middles.append(middle)
            errors.append(error)
        return middles, errors

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        if len(ends) <= FEW_ENDS:
            return super().errors(rows, ends)
        _, errors = self.running(rows[: ends[-1]])
        return picker(ends)([0.0, *errors])

    def values(self, rows: Rows, ends: Cuts) -> Floats:
        if len(ends) <= FEW_ENDS:
            return super().values(rows, ends)
        middles, _ = self.running(rows[: ends[-1]])
        return [self.sample.data.targets[middles[end - 1]] for end in ends]

    def rank(self, rows: Rows) -> float:
        (value,) = self.values(rows, [len(rows)])
        return value


class QuantileLeaf(LeafModel):
    """Predicts the value that has this `share` of its targets below it."""

    sweep_class = QuantileSweep

    def __init__(self, share: float = 0.5) -> None:
        self.share = share
        self.loss = PinballLoss(share)

    def fit(self, sample: Sample) -> Constant:
        ascending = Sample(sample.data, sorted(sample.rows))  # a dataset is in order of its targets
        return Constant(quantile(ascending.targets, self.share, ascending.weights))

    def floor(self, data: Dataset) -> int:
        tail = min(self.share, 1 - self.share)
        return max(min(round(TAIL_ROWS / tail), len(data.targets) // TAIL_ROWS), 1)


class MedianLeaf(QuantileLeaf):
    """Predicts the median, which shrugs off wild targets. Its error is twice the pinball loss."""

    sweep_class = QuantileSweep

    def __init__(self) -> None:
        self.share = 0.5
        self.loss = AbsoluteError()

    def floor(self, data: Dataset) -> int:
        return 1  # a median misses as often on one side as on the other
