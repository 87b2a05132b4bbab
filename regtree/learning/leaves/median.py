"""Median leaves, which minimise absolute error and so shrug off wild targets."""

from heapq import heappop, heappush

from ...arithmetic.stats import Floats, median, picker
from ...inputs.dataset import Rows
from ...model.losses import AbsoluteError
from ...model.predictions import Constant
from ..leaf_model import LeafModel
from ..sample import Sample
from ..sweep import Cuts, Sweep


class MedianSweep(Sweep):
    """Scores every cut in O(n log n), with a running median.

    One heap holds the targets up to the median m, and another those above it. Then

        error = sum(upper) - sum(lower) + m * (weight(lower) - weight(upper)),

    and both differences can be kept up as targets arrive and move from heap to heap.
    """

    exhaustive_levels = 10

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        if len(ends) <= 3:
            return super().errors(rows, ends)
        data, pick = self.sample.data, picker(rows[: ends[-1]])
        weights = [1.0] * ends[-1] if data.weights is None else pick(data.weights)
        lower: list[tuple[float, float]] = []  # (-target, weight), so that the largest is on top
        upper: list[tuple[float, float]] = []
        errors, gap, surplus = [0.0], 0.0, 0.0
        for target, weight in zip(pick(data.targets), weights):
            target -= self.fit.value
            if lower and target > -lower[0][0]:
                heappush(upper, (target, weight))
                gap, surplus = gap + target * weight, surplus - weight
            else:
                heappush(lower, (-target, weight))
                gap, surplus = gap - target * weight, surplus + weight
            while surplus < 0 and upper:
                target, weight = heappop(upper)
                heappush(lower, (-target, weight))
                gap, surplus = gap - 2 * target * weight, surplus + 2 * weight
            while surplus >= 2 * lower[0][1] and len(lower) > 1:
                negated, weight = heappop(lower)
                heappush(upper, (-negated, weight))
                gap, surplus = gap - 2 * negated * weight, surplus - 2 * weight
            errors.append(gap - lower[0][0] * surplus)
        return picker(ends)(errors)

    def rank(self, rows: Rows) -> float:
        return self.leaf_model.fitted(Sample(self.sample.data, rows)).value


class MedianLeaf(LeafModel):
    """Predicts the median of its targets."""

    loss = AbsoluteError()
    sweep_class = MedianSweep

    def fit(self, sample: Sample) -> Constant:
        ascending = Sample(sample.data, sorted(sample.rows))  # a dataset is in order of its targets
        return Constant(median(ascending.targets, ascending.weights))
