"""Poisson leaves, for counts: claims, visits, failures.

A count arrives here as a rate, count / exposure, with its exposure as its weight. So a sum of
weighted targets is a number of events, and a sum of weights is an exposure. Rows with E events in
an exposure W are best fitted by the rate E / W, which leaves them the deviance

    2 sum(w y ln y) - 2 E ln(E / W).

The sum is the same however the rows are split, so only the second part matters to a gain.
"""

from copy import copy
from dataclasses import replace
from itertools import accumulate
from math import fsum, log, log2

from ...arithmetic.stats import Floats, mean, picker, weighted
from ...inputs.dataset import Dataset, Rows
from ...model.losses import PoissonDeviance
from ...model.nodes import Fit
from ...model.predictions import Constant
from ..leaf_model import LeafModel
from ..sample import Sample
from ..sweep import BestCut, Cuts, Sweep


def fit_of_rates(events: Floats, exposures: Floats) -> list[float]:
    """Return 2 E ln(E / W) for each pair, which is 0 where there is no event."""
    two_ln = 2 * log(2)  # `log2` takes half as long as `log`
    return [two_ln * e * log2(e / w) if e > 0 else 0.0 for e, w in zip(events, exposures)]


class PoissonSweep(Sweep):
    """Scores every cut from running sums of events and exposure."""

    exhaustive_levels = 0  # the best subset is always a cut of the levels in order of their rates

    def totals(self, rows: Rows, ends: Cuts) -> tuple[Floats, Floats]:
        """Return the events and the exposure of `rows[:end]`, for each end."""
        events = picker(ends)([0.0, *accumulate(picker(rows)(self.events))])
        return events, self.sizes(rows, ends)

    @property
    def events(self) -> Floats:
        """The events of each row of the dataset."""
        assert isinstance(self.leaf_model, PoissonLeaf)
        return self.leaf_model.events

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        (whole,) = fit_of_rates([self.fit.events or 0.0], [self.fit.weight])
        left, right = self.both_sides(lambda *side: fit_of_rates(*self.totals(*side)), rows, cuts)
        return [a + b - whole for a, b in zip(left, right)]

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> BestCut | None:
        # A rate is never 0, so rows without events have an error that no split can remove.
        return super().best_among(rows, cuts, to_beat) if self.fit.events else None

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        pick, weights = picker(rows), self.sample.data.weights
        each_alone = fit_of_rates(
            pick(self.events), pick(weights) if weights else [1.0] * len(rows)
        )
        best = picker(ends)(list(accumulate(each_alone, initial=0.0)))
        return [a - b for a, b in zip(best, fit_of_rates(*self.totals(rows, ends)))]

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

    def prepared(self, data: Dataset) -> "PoissonLeaf":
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
