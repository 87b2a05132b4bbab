"""Mean leaves: the classic regression tree (CART), which minimises squared error."""

from collections.abc import Iterable
from itertools import accumulate
from math import inf, nan, sqrt
from operator import itemgetter

from ...arithmetic.stats import ROUNDING, Floats, deviations, mean, picker, squared_error
from ...model.nodes import Fit
from ...model.predictions import Constant
from ..leaf_model import Cuts, Gains, LeafModel, Sweep
from ..sample import Rows, Sample

LONG_RUN = 10
"""Where a value repeats more often than this, it is quicker to go from run to run than row by row."""

LONG, STRIDE = 250, 32
"""A sweep over more rows than the first looks for a chance to leap after each stride of the second."""


class MeanLeaf(LeafModel):
    """Predicts the mean of its targets."""

    exhaustive_levels = 0  # the best subset is always a cut of the levels in order of their means

    def fit(self, sample: Sample) -> Constant:
        return Constant(mean(sample.targets, sample.weights))

    def fitted(self, sample: Sample, parent: Fit | None = None) -> Fit:
        value = mean(sample.targets, sample.weights)
        error = (
            squared_error(sample.targets, sample.weights, value) if len(sample.rows) > 1 else 0.0
        )
        return Fit(Constant(value), value, len(sample.rows), sample.weight, error)

    def is_pure(self, sample: Sample, fit: Fit) -> bool:
        return fit.error == 0

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        return MeanSweep(self, sample, fit)


class MeanSweep(Sweep):
    """Scores every cut from one running sum.

    Take the node's mean from each target. If the k rows on the left then sum to S, the n - k on
    the right sum to -S. Moving each side to its own mean lowers the squared error by

        gain = S**2 / k + S**2 / (n - k) = S**2 * n / (k * (n - k)).

    `along` walks a plain number row by row. `gains` scores given cuts of any line-up; with weights,
    S is a weighted sum there, and k and n are sums of weights.
    """

    def __init__(self, leaf: LeafModel, sample: Sample, fit: Fit) -> None:
        super().__init__(leaf, sample, fit)
        self.residuals = sample.by_row(deviations(sample.targets, sample.weights, fit.value))
        self.factors: list[float] = []
        self.slack = ROUNDING * fit.error

    def along(
        self, column: Floats, rows: Rows, least: int, floor: float | None, distinct: int
    ) -> Gains:
        """Walk the rows, keeping S, and return each cut that beats the best so far: the `bar`.

        The inner loop is the whole method. The outer one only lets a long walk `leap` between strides.
        """
        n, factors = len(rows), self.factors
        if n > LONG_RUN * distinct or self.sample.weights:
            return super().along(column, rows, least, floor, distinct)
        if not factors:  # the same for every feature, and NaN where a side is too small
            factors += [nan] * (least - 1) + [
                n / (k * (n - k)) for k in range(least, n - least + 1)
            ]
        residuals, cuts, gains, bar = self.residuals, [], [], -inf if floor is None else floor
        running, start, stretch = 0.0, 0, zip(rows, factors)
        while True:
            if n > LONG:
                start, running = self.leap(rows, start, running, bar)
                stretch = zip(rows[start : start + STRIDE], factors[start : start + STRIDE])
            k = start
            for row, factor in stretch:
                running += residuals[row]
                if running * running * factor > bar:
                    k = rows.index(row, k) + 1  # rarely needed, so cheaper to find than to count
                    if column[row] != column[rows[k]]:
                        cuts.append(k)
                        gains.append(gain := running * running * factor)
                        bar = bar if floor is None else gain + self.slack
            if n <= LONG or (start := start + STRIDE) >= n:
                return cuts, gains

    def leap(self, rows: Rows, k: int, running: float, bar: float) -> tuple[int, float]:
        """Pass over the cuts after k whose gains cannot reach the bar. Return the new k and S.

        To reach it, |S| must reach `needed`. A row moves S by at most `largest`, and `needed` is an
        arch over k, so it falls no faster than the straight line to 0 at the last row.
        """
        residuals, n = self.residuals, len(rows)
        largest = max(residuals[self.sample.rows[-1]], -residuals[self.sample.rows[0]])
        while bar > 0 and k < n:
            needed = sqrt(bar * k * (n - k) / n)
            if (room := int((needed - abs(running)) / (largest + needed / (n - k)))) < STRIDE // 3:
                break
            running += sum(itemgetter(*rows[k : k + room])(residuals))
            k += room
        return k, running

    def gains(self, rows: Rows, cuts: Cuts, floor: float | None) -> Gains:
        pick, weights = picker(rows), self.sample.data.weights
        residuals = pick(self.residuals)
        if len(cuts) * LONG_RUN < len(rows):  # add up whole runs
            sums: Iterable[float] = accumulate(
                [sum(residuals[a:b]) for a, b in zip((0, *cuts), cuts)]
            )
        else:
            sums = picker(cuts)([0.0, *accumulate(residuals)])
        counts: Floats = cuts
        n: float = len(rows)
        if (
            weights
        ):  # a speck of weight at each end keeps a side that weighs next to nothing from being 0
            below = list(accumulate(pick(weights), initial=self.sample.weight * 1e-15))
            counts, n = picker(cuts)(below), below[-1] + below[0]
        return cuts, [s * s * n / (k * (n - k)) for s, k in zip(sums, counts)]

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
