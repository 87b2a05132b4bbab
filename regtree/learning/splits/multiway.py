"""Multiway trees, as in ID3: a branch for each level.

More children always leave less squared error, so these trees compare *sample variances*, weighted
by the size of each group. Those do not fall by chance alone. Numbers are scored in the same way.
"""

from collections.abc import Iterator
from dataclasses import replace

from ...arithmetic.stats import Floats
from ...inputs.dataset import Rows
from ...model.splits import Groups
from ..cart.cut import Cuts
from ..cart.search import Candidate
from ..leaves.sweep import GeneralSweep
from .categories import CategorySplitter, joined, level_rows


def sized_variance(error: float, rows: int) -> float:
    """Return a group's sample variance times its size: error * n / (n - 1), or 0 for one row."""
    return error * rows / (rows - 1) if rows > 1 else 0.0


class VarianceSweep(GeneralSweep):
    """Scores cuts by the drop in `sized_variance`, from the errors that the `inner` sweep gives."""

    def __init__(self, inner: GeneralSweep) -> None:
        super().__init__(inner.leaf_model, inner.sample, inner.fit)
        self.inner = inner
        self.before = sized_variance(inner.fit.error, inner.fit.rows)

    def score(self, gain: float) -> float:
        return (
            (self.before - gain) / self.fit.weight if self.before - gain > self.tolerance else 0.0
        )

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        return self.inner.errors(rows, ends)

    def values(self, rows: Rows, ends: Cuts) -> Floats:
        return self.inner.values(rows, ends)

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        return [
            self.before - sized_variance(left, k) - sized_variance(right, len(rows) - k)
            for k, left, right in zip(cuts, *self.both_sides(self.errors, rows, cuts))
        ]


class MultiwaySplitter(CategorySplitter):
    """Has one candidate, with a child for each level, unless some level has too few rows."""

    def candidates(self, sweep: GeneralSweep, min_rows: int) -> Iterator[Candidate]:  # type: ignore[override]
        levels = level_rows(self.values, sweep.sample.orderings[self.feature])
        if len(levels) < 2 or min(map(len, levels)) < min_rows:
            return
        before = sized_variance(sweep.fit.error, len(sweep.sample))
        after = sum(
            sized_variance(sweep.errors(rows, [len(rows)])[0], len(rows)) for rows in levels
        )
        luck = self.luck(sweep, len(levels))
        if not luck or before - after > luck:
            yield Candidate(before - after - luck, *joined(levels, 1), self, sweep)

    def best(self, sweep: GeneralSweep, min_rows: int, to_beat: float) -> Candidate | None:  # type: ignore[override]
        return next(
            (each for each in self.candidates(sweep, min_rows) if each.gain > to_beat), None
        )

    def split(self, groups: list[Rows]) -> Groups:
        return replace(super().split(groups), other=None)
