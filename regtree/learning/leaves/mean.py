"""Mean leaves: the classic regression tree (CART), which minimises squared error."""

from itertools import accumulate

from regtree.arithmetic.stats import ROUNDING, Floats, deviations, dot, mean, picker, weighted
from regtree.learning.leaf_model import Cuts, Gains, LeafModel, Sweep, contenders
from regtree.learning.sample import Rows, Sample
from regtree.model.nodes import Fit
from regtree.model.predictions import Constant

FEW_CUTS = 96
"""Up to this many cuts, scoring them all is quicker than ruling some out."""


class MeanLeaf(LeafModel):
    """Predicts the mean of its targets."""

    exhaustive_levels = 0  # the best subset is always a cut of the levels in order of their means

    def fit(self, sample: Sample) -> Constant:
        return Constant(mean(sample.targets, sample.weights))

    def fitted(self, sample: Sample, parent: Fit | None = None) -> Fit:
        rows, value = len(sample.rows), sample.targets[0]
        if value == sample.targets[-1]:
            return Fit(Constant(value), value, rows, sample.weight, 0.0)
        constant, residuals = self.fit(sample), deviations(sample.targets, sample.weights)
        error = dot(weighted(residuals, sample.weights), residuals)
        return Fit(constant, constant.value, rows, sample.weight, error)

    def is_pure(self, sample: Sample, fit: Fit) -> bool:
        return fit.error == 0

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        return MeanSweep(self, sample, fit)


class MeanSweep(Sweep):
    """Scores every cut from one running sum.

    Take the node's mean from each target. If the k rows on the left then sum to S, the n - k on
    the right sum to -S. Moving each side to its own mean lowers the squared error by

        gain = S**2 / k + S**2 / (n - k).

    With weights, S is a weighted sum, and k and n are sums of weights.
    """

    def __init__(self, leaf: LeafModel, sample: Sample, fit: Fit) -> None:
        super().__init__(leaf, sample, fit)
        centred = deviations(sample.targets, sample.weights)
        self.largest = max(centred[-1], -centred[0])
        self.residuals = sample.by_row(centred)

    def gains(self, rows: Rows, cuts: Cuts, floor: float | None) -> Gains:
        pick, weights = picker(rows), self.sample.data.weights
        sums = [0.0, *accumulate(pick(self.residuals))]
        counts: Floats = range(len(rows) + 1)
        total: float = len(rows)
        if weights is not None:
            # A speck of weight at each end keeps a side that weighs next to nothing from being 0.
            counts = list(accumulate(pick(weights), initial=self.sample.weight * 1e-15))
            total = counts[-1] + counts[0]

        def gains_at(cuts: Cuts) -> Floats:
            return [(s := sums[k]) * s * total / ((n := counts[k]) * (total - n)) for k in cuts]

        if floor is None or len(cuts) <= FEW_CUTS:
            return cuts, gains_at(cuts)

        def ceiling(a: int, b: int) -> float:
            # A row moves the sum by at most `largest`, so between two cuts it stays under a tent.
            left, right = counts[a], counts[b]
            peak = (abs(sums[a]) + abs(sums[b]) + (right - left) * self.largest) / 2
            return peak * peak * total / min(left * (total - left), right * (total - right))

        return contenders(cuts, gains_at, ceiling, floor, ROUNDING * self.fit.error, block=32)

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        # Welford's update: each row moves the running mean, and adds its share of the error.
        data = self.sample.data
        errors, total, centre, first = [0.0], 0.0, 0.0, data.targets[rows[0]]
        for row in rows:
            weight = 1.0 if data.weights is None else data.weights[row]
            step, total = data.targets[row] - first - centre, total + weight
            centre += step * weight / total
            errors.append(errors[-1] + step * step * weight * (total - weight) / total)
        return picker(ends)(errors)
