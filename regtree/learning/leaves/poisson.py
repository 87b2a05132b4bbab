"""Poisson leaves, for counts: claims, visits, failures.

A count arrives here as a rate, count / exposure, with its exposure as its weight. So a sum of
weighted targets is a number of events, and a sum of weights is an exposure. Say that one side of a
cut has E events, where the node's rate would make us expect M. Giving each side its own rate lowers
the deviance by

    gain = 2 E ln(E / M) for the left side + the same for the right.

Logarithms are slow, and most cuts can be ruled out without one. Since ln x <= x - 1, the gain is at
most 2 S**2 (1 / M_left + 1 / M_right), where S = E - M. That is the running sum of `cart.cut`.
"""

from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from math import fsum, log
from operator import sub

from ...arithmetic.stats import Floats, mean, picker, weighted
from ...inputs.dataset import Dataset, Rows
from ...model.losses import PoissonDeviance
from ...model.nodes import Fit
from ...model.predictions import Constant
from ..cart.cut import ByRow, Cuts, ScoredCut
from ..cart.leaf import LeafModel
from ..cart.sample import Sample
from .sweep import GeneralSweep, run_sums


def side_gain(events: float, expected: float) -> float:
    """Return 2 E ln(E / M), which is 0 where there is no event.

    >>> round(side_gain(4, 2) + side_gain(0, 2), 3)
    5.545
    """
    return 2 * events * log(events / expected) if events > 0 and expected > 0 else 0.0


class PoissonSweep(GeneralSweep):
    """Scores every cut from running sums of events and exposure."""

    exhaustive_levels = 0  # the best subset is always a cut of the levels in order of their rates

    @property
    def events(self) -> Floats:
        """The events of each row of the dataset."""
        assert isinstance(self.leaf_model, PoissonLeaf)
        return self.leaf_model.events

    @property
    def own_rate(self) -> float:
        """The node's rate, before it is pulled towards its parent's."""
        return (self.fit.events or 0.0) / self.fit.weight

    @cached_property
    def residuals(self) -> ByRow:
        """How many more events each row has than expected."""
        rate, sample = self.own_rate, self.sample
        excess = weighted([target - rate for target in sample.targets], sample.weights)
        return dict(zip(sample.rows, excess))

    def best_cut(
        self, values: Floats, rows: Rows, min_rows: int, to_beat: float
    ) -> ScoredCut | None:
        if not self.fit.events:  # a rate is never 0, so there is an error, but no cut removes it
            return None
        rate, residuals, exposures = self.own_rate, self.residuals, self.sizes(rows)
        whole = exposures[-1]
        best_gain, best_k = 0.0, 0
        needed = to_beat * rate / (2 * whole)  # for a cut to have a chance
        left_sum = 0.0
        for k, row in enumerate(rows[: len(rows) - min_rows], start=1):
            left_sum += residuals[row]
            exposure = exposures[k]
            has_chance = left_sum * left_sum > needed * exposure * (whole - exposure)
            if has_chance and k >= min_rows and values[row] != values[rows[k]]:
                left, right = rate * exposure, rate * (whole - exposure)
                gain = side_gain(left + left_sum, left) + side_gain(right - left_sum, right)
                if gain > to_beat:
                    best_gain, best_k = gain, k
                    to_beat = gain + self.tolerance
                    needed = to_beat * rate / (2 * whole)
        return ScoredCut(best_gain, best_k) if best_k else None

    # The methods below serve the other kinds of split, constraints, and `steps`.

    def totals(self, rows: Rows, ends: Cuts) -> tuple[Floats, Floats]:
        """Return the events and the exposure of `rows[:end]`, for each end."""
        events, exposures = run_sums(self.events, rows, ends), self.run_weights(rows, ends)
        return list(accumulate(events)), list(accumulate(exposures))

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        rate = self.own_rate
        (*events, all_events), (*exposures, all_exposure) = self.totals(rows, [*cuts, len(rows)])
        return [
            side_gain(left, rate * size)
            + side_gain(all_events - left, rate * (all_exposure - size))
            for left, size in zip(events, exposures)
        ]

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> ScoredCut | None:
        return super().best_among(rows, cuts, to_beat) if self.fit.events else None

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        """The deviance of some rows is what they would gain by each having a rate of its own."""
        rate, weights = self.own_rate, self.sample.data.weights
        alone = [
            side_gain(self.events[row], rate * (weights[row] if weights else 1)) for row in rows
        ]
        apart = picker(ends)([0.0, *accumulate(alone)])
        together = [
            side_gain(events, rate * size) for events, size in zip(*self.totals(rows, ends))
        ]
        return list(map(sub, apart, together))

    def values(self, rows: Rows, ends: Cuts) -> Floats:
        assert isinstance(self.leaf_model, PoissonLeaf)
        return [self.leaf_model.rate(*each, self.fit) for each in zip(*self.totals(rows, ends))]

    def rank(self, rows: Rows) -> float:
        (events,), (exposure,) = self.totals(rows, [len(rows)])
        return events / exposure


class PoissonLeaf(LeafModel):
    """Predicts a rate: events for one unit of exposure."""

    loss = PoissonDeviance()
    sweep_class = PoissonSweep
    events: Floats  # by row of the dataset
    one_event: float

    def prepared(self, data: Dataset) -> PoissonLeaf:
        leaf = copy(self)
        leaf.events = weighted(data.targets, data.weights)
        # Where weights or units make the counts less than whole, one event is less too.
        leaf.one_event = min(mean([events for events in leaf.events if events] or [1.0]), 1.0)
        return leaf

    def rate(self, events: float, exposure: float, parent: Fit | None) -> float:
        """Return the rate as if one more event had been seen, in the time that the parent expects.

        So no rate is 0, and a short exposure cannot give a wild one. A root that has seen no event
        is given half of one.
        """
        if parent is None:
            return (events or self.one_event / 2) / exposure
        return (events + self.one_event) / (exposure + self.one_event / parent.value)

    def fit(self, sample: Sample) -> Constant:
        return Constant(self.rate(events_of(sample), sample.weight, sample.parent))

    def fitted(self, sample: Sample) -> Fit:
        return replace(super().fitted(sample), events=events_of(sample))


def events_of(sample: Sample) -> float:
    """Return how many events a sample has."""
    return fsum(weighted(sample.targets, sample.weights))
