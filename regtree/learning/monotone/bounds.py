"""The bounds on a node's value, and what they take from the gain of a cut, under any loss."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from operator import add

from ...arithmetic.stats import Floats, weighted
from ...inputs.dataset import Rows
from ...model.losses import Loss
from ...model.nodes import Fit
from ...model.predictions import Constant
from ..sample import Sample
from ..sweep import BestCut, Cuts, Sweep, cuts_between


class BoundedSample(Sample):
    """A sample whose value must be from `low` to `high`.

    It has the `bounded` fit, and would otherwise have the `free` one.
    """

    __slots__ = ("bounded", "free", "high", "low")

    def __init__(self, sample: Sample, free: Fit, low: float, high: float, loss: Loss) -> None:
        super().__init__(sample.data, sample.rows, sample.parent)
        self.low, self.high = low, high
        self.free = self.bounded = free
        value = min(max(free.value, low), high)
        if value != free.value:
            error = loss.total(self.targets, [value] * len(self), self.weights)
            self.bounded = replace(free, prediction=Constant(value), value=value, error=error)


class MonotoneSweep(Sweep):
    """Scores one feature's cuts as the `inner` sweep does, less what the bounds take away.

    `direction` is 1 if the prediction must rise with the feature, -1 if it must fall, and else 0.
    """

    def __init__(self, inner: Sweep, feature_values: Floats, direction: int) -> None:
        super().__init__(inner.leaf_model, inner.sample, inner.fit, inner.scratch)
        self.inner = inner
        self.feature_values = feature_values
        self.direction = direction
        self.exhaustive_levels = inner.exhaustive_levels
        self.low, self.high = -inf, inf
        self.own_cost = 0.0  # the error that the bounds add to the node, before any cut
        if isinstance(inner.sample, BoundedSample):
            self.low, self.high = inner.sample.low, inner.sample.high
            self.own_cost = inner.sample.bounded.error - inner.sample.free.error

    def direction_between(self, last_left: int, first_right: int) -> int:
        """Return the direction at a cut. Missing values are in no order with the others."""
        if inf in (self.feature_values[last_left], self.feature_values[first_right]):
            return 0
        return self.direction

    def bounded(self, values: Floats) -> list[float]:
        """Return the nearest values within the bounds."""
        low, high = self.low, self.high
        return [low if value < low else high if value > high else value for value in values]

    def costs(self, rows: Rows, cuts: Cuts) -> list[float]:
        """Return the error that the bounds add to each cut; infinity if it is out of order."""
        left, right = self.both_sides(self.inner.values, rows, cuts)
        left_sizes, right_sizes = self.both_sides(self.sizes, rows, cuts)
        new_left, new_right = self.bounded(left), self.bounded(right)
        # Moving a mean or a rate costs each row what it would if that were its target. For a
        # quantile, that is the most that it can cost.
        errors = self.leaf_model.loss.errors
        on_left = weighted(errors(left, new_left), left_sizes)
        on_right = weighted(errors(right, new_right), right_sizes)
        costs = []
        for k, a, b, cost in zip(cuts, new_left, new_right, map(add, on_left, on_right)):
            is_reversed = (b - a) * self.direction_between(rows[k - 1], rows[k]) < 0
            is_useless = cost > 0 and a == b  # both sides are held at the same bound
            costs.append(inf if is_reversed or is_useless else cost)
        return costs

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        pairs = zip(self.inner.gains(rows, cuts), self.costs(rows, cuts))
        return [gain - cost + self.own_cost for gain, cost in pairs]

    def is_settled(self, rows: Rows, best: BestCut | None) -> bool:
        """Tell whether the best cut without constraints is also the best with them."""
        return best is None or (not self.own_cost and self.costs(rows, [best.k]) == [0.0])

    def best_cut(self, values: Floats, rows: Rows, min_rows: int, to_beat: float) -> BestCut | None:
        best = self.inner.best_cut(values, rows, min_rows, to_beat)
        if self.is_settled(rows, best):
            return best
        return super().best_among(rows, cuts_between(values, rows, min_rows), to_beat)

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> BestCut | None:
        best = self.inner.best_among(rows, cuts, to_beat)
        return best if self.is_settled(rows, best) else super().best_among(rows, cuts, to_beat)

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        return self.inner.errors(rows, ends)

    def ranked(self, rows: Rows, ends: Cuts, to_beat: float) -> list[Rows]:
        return self.inner.ranked(rows, ends, to_beat)

    def children(self, groups: Sequence[Rows]) -> list[tuple[Sample, Fit]]:
        """Return the children, each held within its own bounds."""
        free = super().children(groups)
        bounds = [(self.low, self.high)] * len(free)
        if direction := self.direction_between(groups[0][-1], groups[1][0]):
            middle = sum(self.bounded([fit.value for _, fit in free])) / 2
            bounds = [(self.low, middle), (middle, self.high)]
            if direction < 0:
                bounds.reverse()
        samples = [
            BoundedSample(sample, fit, low, high, self.leaf_model.loss)
            for (sample, fit), (low, high) in zip(free, bounds)
        ]
        return [(sample, sample.bounded) for sample in samples]
