"""The best cut of one feature, under squared error.

Take the node's mean from each of its n targets. If these residuals sum to S over the k rows on the
left of a cut, they sum to -S on the right. Moving each side to its own mean lowers the error by

    gain = S**2 / k + S**2 / (n - k) = S**2 * n / (k * (n - k)),

so one running sum scores every cut. With weights, S is a weighted sum, and k and n are weights.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress
from math import ceil, inf
from operator import ne
from typing import NamedTuple

from ...arithmetic.stats import ROUNDING, Floats, deviations, picker, rounded, weighted
from ...inputs.dataset import Rows
from ...model.nodes import Fit
from ...model.schema import DAY, Kind
from .leaf import LeafModel
from .sample import Sample

type Cuts = Sequence[int]
"""Ascending numbers of rows that go left, such as [1, 3]."""

type ByRow = Mapping[int, float] | Floats
"""Values that are looked up by a row's number."""


class ScoredCut(NamedTuple):
    """How much a cut lowers the node's error, and how many rows it sends left."""

    gain: float
    left: int


def best_cut(
    values: Floats,
    rows: Rows,
    residuals: Floats,
    sizes: Floats,
    min_rows: int,
    to_beat: float,
    tolerance: float,
    watcher: Callable[[float], None] | None = None,
) -> ScoredCut | None:
    """Return the cut of these sorted rows with the greatest gain, if that is over `to_beat`.

    `rows` has row numbers in order of their `values`, and `residuals` is in the same order.
    `sizes` has the weight of the first 0, 1, 2... rows, which without weights is their count.
    A later cut must win by more than the `tolerance`, so that rounding does not decide a tie.
    A `watcher` is shown every gain.

    >>> flippers, residuals = [215, 190, 220, 195], [-750.0, -550.0, 550.0, 750.0]
    >>> best_cut(flippers, [1, 3, 0, 2], residuals, [0, 1, 2, 3, 4], 1, -inf, 0.0)
    ScoredCut(gain=1690000.0, left=2)
    """
    n = sizes[-1]
    best_gain, best_left = -inf, 0
    running_sums = accumulate(residuals[: len(rows) - min_rows])
    for left, left_sum in enumerate(running_sums, start=1):
        k = sizes[left]
        gain = left_sum * left_sum * (n / (k * (n - k)))
        if watcher:
            watcher(gain)
        # No threshold can part two rows that have the same value.
        if gain > to_beat and left >= min_rows and values[rows[left - 1]] != values[rows[left]]:
            best_gain, best_left = gain, left
            to_beat = gain + tolerance
    return ScoredCut(best_gain, best_left) if best_left else None


class Sweep:
    """Scores the cuts of one node: a `sample`, to which the `leaf_model` has given this `fit`.

    This one is for mean leaves. Other kinds of leaf have subclasses.
    """

    def __init__(self, leaf_model: LeafModel, sample: Sample, fit: Fit) -> None:
        self.leaf_model = leaf_model
        self.sample = sample
        self.fit = fit
        self.tolerance = ROUNDING * fit.error  # gains that are closer than this are tied
        self.counts = list(map(float, range(fit.rows + 1)))

    @cached_property
    def residuals(self) -> ByRow:
        """Each row's target less the node's mean, times its weight."""
        sample = self.sample
        residuals = deviations(sample.targets, sample.weights)
        return dict(zip(sample.rows, weighted(residuals, sample.weights)))

    def sizes(self, rows: Rows) -> Floats:
        """Return the weight of the first 0, 1, 2... of the node's rows, in this order."""
        weights = self.sample.data.weights
        return running_weights(picker(rows)(weights)) if weights else self.counts

    def best_cut(
        self, values: Floats, rows: Rows, min_rows: int, to_beat: float
    ) -> ScoredCut | None:
        """Return the best cut of rows that are sorted by `values`, if it gains over `to_beat`."""
        residuals, sizes = picker(rows)(self.residuals), self.sizes(rows)
        return best_cut(values, rows, residuals, sizes, min_rows, to_beat, self.tolerance)

    def children(self, groups: Sequence[Rows]) -> list[tuple[Sample, Fit]]:
        """Return each group of the node's rows as a sample, with what it would predict."""
        samples = [self.sample.part(rows, self.fit) for rows in groups]
        return [(sample, self.leaf_model.fitted(sample)) for sample in samples]

    def scored(self, rows: Rows, cuts: Cuts) -> list[ScoredCut]:
        """Return these cuts with their gains, for `steps` to show. It watches the search."""
        residuals, sizes = picker(rows)(self.residuals), self.sizes(rows)
        gains = [0.0]
        best_cut(rows, rows, residuals, sizes, 1, inf, 0.0, watcher=gains.append)
        return [ScoredCut(gains[left], left) for left in cuts]


def running_weights(weights: Floats) -> list[float]:
    """Return the sum of the first 0, 1, 2... weights.

    Each end gets as much extra weight as is lost in rounding anyway. Without that, a side that
    weighs next to nothing could come out as weighing 0.
    """
    rounding = 1e-15 * sum(weights)
    sums = list(accumulate(weights, initial=rounding))
    sums[-1] += rounding
    return sums


def cuts_between(values: Floats, rows: Rows, min_rows: int) -> Cuts:
    """Return the cuts that part two different values and leave `min_rows` on each side.

    >>> cuts_between([5.0, 7.0, 7.0, 9.0], [0, 1, 2, 3], min_rows=1)
    [1, 3]
    """
    last = len(rows) - min_rows
    middle = picker(rows[min_rows - 1 : last + 1])(values)
    return list(compress(range(min_rows, last + 1), map(ne, middle, middle[1:])))


HOUR, MINUTE = 3600, 60


def threshold_between(lower: float, upper: float, kind: Kind = "number") -> float:
    """Return a round value near the midpoint, with lower < threshold <= upper.

    The tree stores the rounded value, so the one that is printed is the one that is used.

    >>> threshold_between(6, 7), threshold_between(0.0012, 0.0013)
    (6.5, 0.00125)
    >>> threshold_between(0, 3 * DAY, "date") / DAY
    2.0
    """
    middle = lower / 2 + upper / 2  # lower + upper could overflow
    if kind == "date":
        starts = (float(ceil(middle / step) * step) for step in (DAY, HOUR, MINUTE, 1))
        return next(start for start in starts if start <= upper)
    threshold = rounded(middle, tolerance=upper / 10 - lower / 10)
    return threshold if lower < threshold <= upper else upper + 0.0  # -0.0 + 0.0 is 0.0
