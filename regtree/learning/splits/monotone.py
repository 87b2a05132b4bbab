"""Monotone constraints: a prediction that can only rise, or only fall, as a feature rises.

A split on such a feature must put its children's values in order. That alone is not enough, since a
leaf on the left could still pass one on the right. So the midpoint of the two values becomes a
bound: everything below the lower child stays under it, and everything below the other stays over.
Every node keeps within its bounds, branches too, so the order survives any pruning.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import inf
from operator import add

from ...arithmetic.stats import Floats, weighted
from ...errors import RegtreeError
from ...inputs.dataset import Rows
from ...model.losses import Loss
from ...model.nodes import Fit
from ...model.predictions import Constant
from ..cart.cut import Cuts, ScoredCut, cuts_between
from ..cart.sample import Sample
from ..cart.search import Candidate, Splitter
from ..leaves.sweep import GeneralSweep, run_sums

NEEDS_CONSTANTS = (
    "A monotone constraint needs constant leaves, or a spline. Two equations that each rise can "
    "still drop at the threshold between them, so no guarantee would hold."
)


class BoundedSample(Sample):
    """A sample whose value must be from `low` to `high`.

    It has the `bounded` fit, and would otherwise have the `free` one.
    """

    def __init__(self, sample: Sample, free: Fit, low: float, high: float, loss: Loss) -> None:
        super().__init__(sample.data, sample.rows, sample.parent, sample.depth)
        if not isinstance(free.prediction, Constant):
            raise RegtreeError(NEEDS_CONSTANTS)
        self.low, self.high = low, high
        self.free = self.bounded = free
        value = min(max(free.value, low), high)
        if value != free.value:
            error = loss.total(self.targets, [value] * len(self), self.weights)
            self.bounded = replace(free, prediction=Constant(value), value=value, error=error)


class MonotoneSweep(GeneralSweep):
    """Scores one feature's cuts as the `inner` sweep does, less what the bounds take away.

    `direction` is 1 if the prediction must rise with the feature, -1 if it must fall, and else 0.
    """

    def __init__(self, inner: GeneralSweep, feature_values: Floats, direction: int) -> None:
        super().__init__(inner.leaf_model, inner.sample, inner.fit)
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
        left_sizes, right_sizes = self.both_sides(self.weights, rows, cuts)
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

    def score(self, gain: float) -> float:
        return self.inner.score(gain)

    def is_settled(self, rows: Rows, best: ScoredCut | None) -> bool:
        """Tell whether the best cut without constraints is also the best with them."""
        return best is None or (not self.own_cost and self.costs(rows, [best.left]) == [0.0])

    def best_cut(
        self, values: Floats, rows: Rows, min_rows: int, to_beat: float
    ) -> ScoredCut | None:
        best = self.inner.best_cut(values, rows, min_rows, to_beat)
        if self.is_settled(rows, best):
            return best
        return super().best_among(rows, cuts_between(values, rows, min_rows), to_beat)

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> ScoredCut | None:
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


class MonotoneMeanSweep(MonotoneSweep):
    """Finds the same cuts for mean leaves, nearly three times sooner, from one running sum."""

    def best_cut(
        self, values: Floats, rows: Rows, min_rows: int, to_beat: float
    ) -> ScoredCut | None:
        """Sweep as `cart` does. Bounds can only lower the gain that it finds."""
        residuals, sizes = self.inner.residuals, self.sizes(rows)
        best, n = None, sizes[-1]
        left_sum = 0.0
        for left, row in enumerate(rows[: len(rows) - min_rows], start=1):
            k = sizes[left]
            left_sum += residuals[row]
            has_chance = left_sum * left_sum * (n / (k * (n - k))) > to_beat
            if has_chance and left >= min_rows and values[row] != values[rows[left]]:
                gain = self.gain(rows, left, left_sum, sizes)
                if gain > to_beat:
                    best = ScoredCut(gain, left)
                    to_beat = gain + self.tolerance
        return best

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> ScoredCut | None:
        return self.best_of(cuts, self.gains(rows, cuts), to_beat)

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        sums, sizes = accumulate(run_sums(self.inner.residuals, rows, cuts)), self.sizes(rows)
        return [self.gain(rows, k, left_sum, sizes) for k, left_sum in zip(cuts, sums)]

    def gain(self, rows: Rows, k: int, left_sum: float, sizes: Floats) -> float:
        """Return the gain of cut k, or -infinity if it is out of order or of no use.

        Where n residuals sum to S, moving their prediction by d gains 2 d S - n d**2.
        """
        if left_sum * self.direction > 0 and self.direction_between(rows[k - 1], rows[k]):
            return -inf
        left_size, right_size = sizes[k], sizes[-1] - sizes[k]
        low, high = self.low - self.fit.value, self.high - self.fit.value
        left, right = left_sum / left_size, -left_sum / right_size
        left_move = low if left < low else high if left > high else left
        right_move = low if right < low else high if right > high else right
        if left_move == right_move and (left, right) != (left_move, right_move):
            return -inf  # both sides are held at the same bound
        on_left = left_move * (2 * left_sum - left_size * left_move)
        on_right = right_move * (-2 * left_sum - right_size * right_move)
        return on_left + on_right + self.own_cost


class MonotoneSplitter(Splitter):
    """Has another splitter search with a `MonotoneSweep` of the given kind."""

    def __init__(self, inner: Splitter, direction: int, kind: type[MonotoneSweep]) -> None:
        super().__init__(inner.data, inner.feature)
        self.inner, self.direction, self.kind = inner, direction, kind
        feature = inner.data.features[inner.feature]
        if direction and feature.kind == "category" and not feature.ordered:
            raise RegtreeError(
                f"The levels of {feature.name!r} have no order for a prediction to follow. "
                "Give them one with `ordered` (--ordered), or take the constraint off."
            )

    def best(self, sweep: GeneralSweep, min_rows: int, to_beat: float) -> Candidate | None:  # type: ignore[override]
        if sweep.fit.error == 0:
            return None  # all the node's error comes from a bound
        return self.inner.best(self.kind(sweep, self.values, self.direction), min_rows, to_beat)

    def candidates(self, sweep: GeneralSweep, min_rows: int) -> Iterator[Candidate]:  # type: ignore[override]
        scored = self.inner.candidates(self.kind(sweep, self.values, self.direction), min_rows)
        return (candidate for candidate in scored if candidate.gain > -inf)
