"""Mean leaves, and the best cut of one feature under squared error.

Take the node's mean from each of its n targets. If these residuals sum to S over the k rows on the
left of a cut, they sum to -S on the right. Moving each side to its own mean lowers the error by

    gain = S**2 / k + S**2 / (n - k) = S**2 * n / (k * (n - k)),

so one running sum scores every cut. With weights, S is a weighted sum, and k and n are weights.
"""

from functools import cached_property
from itertools import accumulate

from ..arithmetic.stats import Floats, less_mean, mean, picker, weighted
from ..inputs.dataset import Rows
from ..model.nodes import Fit
from ..model.predictions import Constant
from .leaf_model import LeafModel
from .sample import Sample
from .sweep import BestCut, Cuts, Scratch, Sweep, run_sums, runs


def best_cut(
    values: Floats,
    rows: Rows,
    residuals: Floats,
    factors: Floats,
    min_rows: int,
    to_beat: float,
    tolerance: float,
) -> BestCut | None:
    """Return the cut of these sorted rows with the greatest gain, if that is over `to_beat`.

    Only `rows` is sorted: it holds row numbers, by which `values` and `residuals` are looked up.
    `factors[k]` is n / (k * (n - k)). A later cut must win by more than the `tolerance`, so that
    rounding does not decide a tie.

    >>> flippers, residuals = [215, 190, 220, 195], [550, -750, 750, -550]
    >>> best_cut(flippers, [1, 3, 0, 2], residuals, gain_factors(4), 1, 0.0, 0.0)
    BestCut(gain=1690000.0, k=2)
    """
    best_gain, best_k = 0.0, 0
    left_sum = 0.0
    for k, row in enumerate(rows[: len(rows) - min_rows], start=1):
        left_sum += residuals[row]
        gain = left_sum * left_sum * factors[k]
        # No threshold can part a row from the next one, rows[k], if they have the same value.
        if gain > to_beat and k >= min_rows and values[row] != values[rows[k]]:
            best_gain, best_k = gain, k
            to_beat = gain + tolerance
    return BestCut(best_gain, best_k) if best_k else None


def gain_factors(n: int) -> Floats:
    """Return n / (k * (n - k)) for each size k of the left side, after a 0 for the empty side."""
    return [0.0] + [n / (k * (n - k)) for k in range(1, n)]


class RunningSumSweep(Sweep):
    """A sweep that scores cuts by the formula above, and so needs the factors."""

    def factors(self, rows: Rows) -> Floats:
        """Return the factor of each cut of these rows."""
        weights = self.sample.data.weights
        return weighted_factors(picker(rows)(weights)) if weights else self.even_factors

    @cached_property
    def even_factors(self) -> Floats:
        """Without weights, the factors are the same for every feature."""
        return gain_factors(len(self.sample))


class MeanSweep(RunningSumSweep):
    """Works out a node's residuals once, and hands them to `best_cut` for each feature."""

    exhaustive_levels = 0  # the best subset is always a cut of the levels in order of their means

    def __init__(self, leaf_model: LeafModel, sample: Sample, fit: Fit, scratch: Scratch) -> None:
        super().__init__(leaf_model, sample, fit, scratch)
        residuals = less_mean(sample.targets, fit.value, sample.weights)
        for row, residual in zip(sample.rows, weighted(residuals, sample.weights)):
            scratch[row] = residual
        self.residuals = scratch

    def best_cut(self, values: Floats, rows: Rows, min_rows: int, to_beat: float) -> BestCut | None:
        factors = self.factors(rows)
        return best_cut(values, rows, self.residuals, factors, min_rows, to_beat, self.tolerance)

    # The plain path ends here. The methods below serve the other kinds of split, and `steps`.

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> BestCut | None:
        ends = [*cuts, len(rows)]
        sums, weights = run_sums(self.residuals, rows, ends), self.run_weights(rows, ends)
        best = self.best_between(sums, weights, to_beat)
        return BestCut(best.gain, cuts[best.k - 1]) if best else None

    def ranked(self, rows: Rows, ends: Cuts, to_beat: float) -> list[Rows]:
        sums, weights = run_sums(self.residuals, rows, ends), self.run_weights(rows, ends)
        by_mean = picker(sorted(range(len(ends)), key=lambda run: sums[run] / weights[run]))
        if not self.best_between(by_mean(sums), by_mean(weights), to_beat):
            return []
        return list(by_mean(runs(rows, ends)))

    def best_between(self, sums: Floats, weights: Floats, to_beat: float) -> BestCut | None:
        """Sweep runs of rows, with these sums of residuals, as if each were one heavy row."""
        order = range(len(sums))
        return best_cut(order, order, sums, weighted_factors(weights), 1, to_beat, self.tolerance)

    def values(self, rows: Rows, ends: Cuts) -> Floats:
        sums = picker(ends)([0.0, *accumulate(picker(rows)(self.residuals))])
        return [self.fit.value + total / size for total, size in zip(sums, self.sizes(rows, ends))]

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        """Use Welford's update: each row moves the running mean, and adds to the error."""
        data = self.sample.data
        errors, total, centre = [0.0], 0.0, 0.0
        for row in rows:
            weight = data.weights[row] if data.weights else 1.0
            step = data.targets[row] - data.targets[rows[0]] - centre
            total += weight
            centre += step * weight / total
            errors.append(errors[-1] + step * step * weight * (total - weight) / total)
        return picker(ends)(errors)


def weighted_factors(weights: Floats) -> list[float]:
    """Return the factors of rows with these weights.

    Each side gets as much extra weight as is lost in rounding anyway. Without that, a side that
    weighs next to nothing could come out as weighing 0.
    """
    rounding = 1e-15 * sum(weights)
    _, *left_weights, total = accumulate(weights, initial=rounding)
    n = total + rounding
    return [0.0] + [n / (k * (n - k)) for k in left_weights]


class MeanLeaf(LeafModel):
    """Predicts the mean of its targets: the classic regression tree (CART)."""

    sweep_class = MeanSweep

    def fit(self, sample: Sample) -> Constant:
        return Constant(mean(sample.targets, sample.weights))
