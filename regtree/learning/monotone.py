"""Monotone constraints: a prediction that can only rise, or only fall, as a feature rises.

A split on such a feature must put its children's values in order. That alone is not enough, since a
leaf on the left could still pass one on the right. So the midpoint of the two values becomes a
bound: everything below the lower child stays under it, and everything below the other stays over.
Every node keeps within its bounds, branches too, so the order survives any pruning.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from operator import add, sub

from ..arithmetic.stats import Floats, weighted
from ..errors import RegtreeError
from ..inputs.checks import column_named
from ..inputs.dataset import Rows
from ..model.nodes import Fit
from ..model.predictions import Constant
from .sample import Sample
from .search import Candidate, Search, Splitter
from .sweep import BestCut, Cuts, Sweep, cuts_between

Constraints = tuple[tuple[str | None, int], ...]
"""Pairs of a column and its direction. Where the columns are None, there is one for each, in order."""


def directions_of(constraints: Constraints, names: Sequence[str]) -> list[int]:
    """Return the direction of each feature."""
    directions = [0] * len(names)
    for place, (key, direction) in enumerate(constraints):
        if key is None and len(constraints) != len(names):
            raise RegtreeError(
                f"monotonic_cst has {len(constraints)} values for {len(names)} features."
            )
        directions[place if key is None else column_named(key, names)] = direction
    return directions


class BoundedSample(Sample):
    """A sample whose value must be from `low` to `high`. Unbounded, it would have the `free` fit."""

    __slots__ = ("free", "high", "low")

    def __init__(self, sample: Sample, free: Fit, low: float, high: float) -> None:
        super().__init__(sample.data, sample.rows, sample.parent)
        self.free, self.low, self.high = free, low, high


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
        if isinstance(inner.sample, BoundedSample):
            self.low, self.high = inner.sample.low, inner.sample.high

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
            is_reversed = (b - a) * self.direction < 0 and self.direction_between(
                rows[k - 1], rows[k]
            )
            costs.append(inf if is_reversed or (cost and a == b) else cost)
        return costs

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        return list(map(sub, self.inner.gains(rows, cuts), self.costs(rows, cuts)))

    def is_settled(self, rows: Rows, best: BestCut | None) -> bool:
        """Tell whether the best cut without constraints is also the best with them."""
        return best is None or self.costs(rows, [best.k]) == [0.0]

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

    def rank(self, rows: Rows) -> float:
        return self.inner.rank(rows)

    def children(self, groups: Sequence[Rows]) -> list[tuple[Sample, Fit]]:
        """Return the children, each held within its own bounds."""
        free = super().children(groups)
        bounds = [(self.low, self.high)] * len(free)
        if direction := self.direction_between(groups[0][-1], groups[1][0]):
            middle = sum(self.bounded([fit.value for _, fit in free])) / 2
            bounds = [(self.low, middle), (middle, self.high)]
            if direction < 0:
                bounds.reverse()
        return [
            (BoundedSample(sample, fit, low, high), self.moved(sample, fit, low, high))
            for (sample, fit), (low, high) in zip(free, bounds)
        ]

    def moved(self, sample: Sample, fit: Fit, low: float, high: float) -> Fit:
        """Return the fit with its value within these bounds."""
        value = min(max(fit.value, low), high)
        if value == fit.value:
            return fit
        error = self.leaf_model.loss.total(sample.targets, [value] * len(sample), sample.weights)
        return replace(fit, prediction=Constant(value), value=value, error=error)


class MonotoneSplitter(Splitter):
    """Has another splitter search with a `MonotoneSweep`."""

    def __init__(self, inner: Splitter, direction: int) -> None:
        super().__init__(inner.data, inner.feature, inner.min_rows)
        self.inner, self.direction = inner, direction

    def best(self, sweep: Sweep, to_beat: float) -> Candidate | None:
        return self.inner.best(MonotoneSweep(sweep, self.values, self.direction), to_beat)

    def candidates(self, sweep: Sweep) -> Iterator[Candidate]:
        scored = self.inner.candidates(MonotoneSweep(sweep, self.values, self.direction))
        return (candidate for candidate in scored if candidate.gain > -inf)


class MonotoneSearch(Search):
    """Searches as the `inner` search does, with a direction for each feature."""

    def __init__(self, inner: Search, constraints: Constraints) -> None:
        directions = directions_of(constraints, [feature.name for feature in inner.data.features])
        for feature, direction in zip(inner.data.features, directions):
            if direction and feature.kind == "category" and not feature.ordered:
                raise RegtreeError(
                    f"The levels of {feature.name!r} have no order for a prediction to follow. "
                    "Give them one with `ordered`, or take the constraint off."
                )
        if not isinstance(inner.leaf_model.fit(Sample.whole(inner.data)), Constant):
            raise RegtreeError(
                "A monotone constraint needs constant leaves. Two equations that each rise can "
                "still drop at the threshold between them, so no guarantee would hold."
            )
        splitters = list(map(MonotoneSplitter, inner.splitters, directions))
        super().__init__(inner.data, inner.leaf_model, splitters)
        self.inner = inner

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        return self.inner.sweep(sample, sample.free if isinstance(sample, BoundedSample) else fit)

    def best_split(self, sample: Sample, fit: Fit) -> Candidate | None:
        if isinstance(sample, BoundedSample) and sample.free.error == 0:
            return None  # all its error comes from a bound
        return super().best_split(sample, fit)
