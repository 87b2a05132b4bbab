"""Multiway trees, as in ID3: a branch for each level.

More children always leave less squared error, so these trees compare *sample variances*, weighted
by the size of each group. Those do not fall by chance alone. Numbers are scored in the same way.
"""

from collections.abc import Iterator
from dataclasses import replace

from ...arithmetic.stats import Floats
from ...inputs.dataset import Rows
from ...model.nodes import Fit
from ...model.splits import Groups
from ..sample import Sample
from ..search import Candidate, Search
from ..sweep import Cuts, Sweep
from .categories import CategorySplitter, joined, level_rows


def sized_variance(error: float, rows: int) -> float:
    """Return a group's sample variance times its size: error * n / (n - 1), or 0 for one row."""
    return error * rows / (rows - 1) if rows > 1 else 0.0


class VarianceSweep(Sweep):
    """Scores cuts by the drop in `sized_variance`, from the errors that the `inner` sweep gives."""

    def __init__(self, inner: Sweep) -> None:
        super().__init__(inner.leaf_model, inner.sample, inner.fit, inner.scratch)
        self.inner = inner
        self.gain_ceiling = sized_variance(inner.fit.error, inner.fit.rows)

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        return self.inner.errors(rows, ends)

    def values(self, rows: Rows, ends: Cuts) -> Floats:
        return self.inner.values(rows, ends)

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        before = sized_variance(self.fit.error, len(rows))
        return [
            before - sized_variance(left, k) - sized_variance(right, len(rows) - k)
            for k, left, right in zip(cuts, *self.both_sides(self.errors, rows, cuts))
        ]


class MultiwaySearch(Search):
    """Searches with that score."""

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        return VarianceSweep(super().sweep(sample, fit))


class MultiwaySplitter(CategorySplitter):
    """Has one candidate, with a child for each level, unless some level has too few rows."""

    def candidates(self, sweep: Sweep) -> Iterator[Candidate]:
        levels = level_rows(self.values, sweep.sample.orderings[self.feature])
        if len(levels) < 2 or min(map(len, levels)) < self.min_rows:
            return
        before = sized_variance(sweep.fit.error, len(sweep.sample))
        after = sum(
            sized_variance(sweep.errors(rows, [len(rows)])[0], len(rows)) for rows in levels
        )
        luck = self.luck(sweep, len(levels))
        if not luck or before - after > luck:
            yield Candidate(before - after - luck, *joined(levels, 1), self, sweep)

    def best(self, sweep: Sweep, to_beat: float) -> Candidate | None:
        return next((each for each in self.candidates(sweep) if each.gain > to_beat), None)

    def split(self, groups: list[Rows]) -> Groups:
        return replace(super().split(groups), other=None)
