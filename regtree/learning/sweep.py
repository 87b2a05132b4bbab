"""A sweep scores the cuts of one node.

Every two-way split is a *cut* of the node's rows in some order: cut k sends the first k rows left.
The sweep here works for any leaf model, by fitting both sides of every cut. That takes n**2 steps,
so each built-in leaf model has a subclass that does better.
"""

from collections.abc import Callable, MutableSequence, Sequence
from functools import cached_property
from itertools import accumulate, compress, pairwise
from operator import ne, sub
from typing import TYPE_CHECKING, NamedTuple

from ..arithmetic.stats import ROUNDING, Floats, mean, picker
from ..inputs.dataset import Rows
from ..model.nodes import Fit
from .sample import Sample

if TYPE_CHECKING:
    from .leaf_model import LeafModel

Cuts = Sequence[int]
"""Ascending numbers of rows that go left, such as [1, 3]."""

Scratch = MutableSequence[float]
"""A place for a float for each row of the dataset."""


class BestCut(NamedTuple):
    """A cut, and its gain: how much it lowers the node's error."""

    gain: float
    k: int


def cuts_between(values: Floats, rows: Rows, min_rows: int) -> Cuts:
    """Return the cuts that part two different values and leave `min_rows` on each side.

    >>> cuts_between([5.0, 7.0, 7.0, 9.0], [0, 1, 2, 3], min_rows=1)
    [1, 3]
    """
    last = len(rows) - min_rows
    middle = picker(rows[min_rows - 1 : last + 1])(values)
    return list(compress(range(min_rows, last + 1), map(ne, middle, middle[1:])))


def runs(rows: Rows, ends: Cuts) -> list[Rows]:
    """Return the rows from each end to the next."""
    return [rows[start:end] for start, end in pairwise([0, *ends])]


def run_sums(values: Floats, rows: Rows, ends: Cuts) -> list[float]:
    """Return the sum of the rows' values from each end to the next.

    >>> run_sums([1.0, 2.0, 4.0], [2, 0, 1], ends=[2, 3])
    [5.0, 2.0]
    """
    picked = picker(rows)(values)
    return [sum(picked[start:end]) for start, end in pairwise([0, *ends])]


class Sweep:
    """Scores the cuts of a `sample`, to which the `leaf_model` has given this `fit`.

    The search lends its `scratch` to one sweep at a time.
    """

    exhaustive_levels = 5
    """Every subset of up to this many levels is tried. More are put in order of `rank`."""

    def __init__(self, leaf_model: "LeafModel", sample: Sample, fit: Fit, scratch: Scratch) -> None:
        self.leaf_model = leaf_model
        self.sample = sample
        self.fit = fit
        self.scratch = scratch
        self.gain_ceiling = fit.error  # no cut can remove more than all of the error
        self.tolerance = ROUNDING * fit.error  # gains that are closer than this are tied

    def children(self, groups: Sequence[Rows]) -> list[tuple[Sample, Fit]]:
        """Return each group of the node's rows as a sample, with what it would predict."""
        samples = [Sample(self.sample.data, rows, parent=self.fit) for rows in groups]
        return [(sample, self.leaf_model.fitted(sample)) for sample in samples]

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the error of a leaf that is fitted to `rows[:end]`, for each end."""
        return [fit.error for end in ends for _, fit in self.children([rows[:end]])]

    def values(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the value of a leaf that is fitted to `rows[:end]`, for each end."""
        return [fit.value for end in ends for _, fit in self.children([rows[:end]])]

    def running_sizes(self, rows: Rows) -> Floats:
        """Return the weight of `rows[:k]`, for every k from 0."""
        weights = self.sample.data.weights
        return [0.0, *accumulate(picker(rows)(weights))] if weights else range(len(rows) + 1)

    def sizes(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the weight of `rows[:end]`, for each end."""
        return picker(ends)(self.running_sizes(rows)) if self.sample.weights else ends

    def run_weights(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the weight of the rows from each end to the next."""
        weights = self.sample.data.weights
        return run_sums(weights, rows, ends) if weights else list(map(sub, ends, [0, *ends]))

    def both_sides(
        self, measure: Callable[[Rows, Cuts], Floats], rows: Rows, cuts: Cuts
    ) -> tuple[Floats, Floats]:
        """Return the `errors` or the `values` to the left of each cut, and those to its right."""
        n = len(rows)
        return measure(rows, cuts), measure(rows[::-1], [n - k for k in reversed(cuts)])[::-1]

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        """Return the gain of each cut."""
        error = self.fit.error
        return [error - a - b for a, b in zip(*self.both_sides(self.errors, rows, cuts))]

    def worth_scoring(self, rows: Rows, cuts: Cuts) -> Cuts:
        """Return the cuts for `steps` to show, if scoring them all would be too slow."""
        return cuts

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> BestCut | None:
        """Return the first of these cuts with the greatest gain, if that is over `to_beat`."""
        return self.best_of(cuts, self.gains(rows, cuts), to_beat)

    def best_of(self, cuts: Cuts, gains: Floats, to_beat: float) -> BestCut | None:
        """Return the same, given the gains."""
        greatest = max(gains, default=to_beat)
        if greatest <= to_beat:
            return None
        enough = greatest - self.tolerance
        return BestCut(greatest, next(k for k, gain in zip(cuts, gains) if gain >= enough))

    def best_cut(self, values: Floats, rows: Rows, min_rows: int, to_beat: float) -> BestCut | None:
        """Return the best cut of rows that are sorted by `values`, if it gains over `to_beat`."""
        cuts = cuts_between(values, rows, min_rows)
        return self.best_among(rows, cuts, to_beat) if cuts else None

    @cached_property
    def residuals(self) -> Floats:
        """What the node's fit leaves of each target, by row of the dataset."""
        predict = self.fit.prediction.predict
        for row, target, features in zip(self.sample.rows, self.sample.targets, self.sample.X):
            self.scratch[row] = target - predict(features)
        return self.scratch

    def ranked(self, rows: Rows, ends: Cuts, to_beat: float) -> list[Rows]:
        """Return the runs of rows that end here, a level in each, in order of `rank`.

        A sweep that can soon tell that no grouping of them gains over `to_beat` may return none.
        """
        return sorted(runs(rows, ends), key=self.rank)

    def rank(self, rows: Rows) -> float:
        """Return the number by which a level with these rows is put in order: its mean residual."""
        pick, weights = picker(rows), self.sample.data.weights
        return mean(pick(self.residuals), weights and pick(weights))
