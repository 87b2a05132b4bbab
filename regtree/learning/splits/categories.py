"""Splits of a category: into two groups of levels, along an order, or into a branch for each level.

Under squared error the best two groups are a cut of the levels in order of their means (Fisher,
1958), so L levels need L - 1 cuts and not 2**(L - 1) - 1. Missing values count as one more level.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, combinations
from math import inf

from ...arithmetic.stats import Floats, picker
from ...inputs.dataset import Rows
from ...model.splits import Cut, Groups
from ..cart.cut import Cuts
from ..cart.search import Candidate, Splitter, runs
from ..leaves.sweep import GeneralSweep
from .missing import MissingSplitter

MOST_SUBSET_LEVELS = 10
"""Up to this many levels, it is quick enough to try all 511 groupings when there is a need to."""


def run_ends(values: Floats, rows: Rows) -> list[int]:
    """Return where each run of equal values ends among sorted rows.

    >>> run_ends([5.0, 7.0, 7.0, 9.0], [0, 1, 2, 3])
    [1, 3, 4]
    """
    ends, end, value_of = [], 0, values.__getitem__
    while end < len(rows):
        end = bisect_right(rows, values[rows[end]], end, key=value_of)
        ends.append(end)
    return ends


def level_rows(values: Floats, ordering: Rows) -> list[Rows]:
    """Return the rows of each level."""
    return runs(ordering, run_ends(values, ordering))


def joined(groups: Sequence[Rows], min_rows: int) -> tuple[Rows, Cuts]:
    """Return the groups' rows in one list, and the cuts between groups that leave enough rows."""
    rows = list(chain.from_iterable(groups))
    ends = accumulate(map(len, groups))
    return rows, [k for k in ends if min_rows <= k <= len(rows) - min_rows]


def groupings(levels: list[Rows], min_rows: int) -> Iterator[tuple[Rows, Cuts]]:
    """Yield every way to make two groups of the levels, `joined`. The first level goes left."""
    others = range(1, len(levels))
    for count in range(len(others)):
        for chosen in combinations(others, count):
            left = [row for level in (0, *chosen) for row in levels[level]]
            right = [row for level in others if level not in chosen for row in levels[level]]
            yield joined([left, right], min_rows)


@dataclass
class CategorySplitter(Splitter):
    """With `discounts_luck`, a gain counts only for what it has over that of `luck`."""

    discounts_luck: bool

    def luck(self, sweep: GeneralSweep, levels: int) -> float:
        """Return how much more so many levels can gain by luck than two can.

        If the targets are dealt out at random, the means of L levels explain (L - 1) / (n - 1) of
        the error on average. A different level in every row explains it all.
        """
        if not self.discounts_luck:
            return 0.0
        return (levels - 2) * sweep.fit.error / (len(sweep.sample) - 1)

    def arrangements(
        self, sweep: GeneralSweep, levels: list[Rows], min_rows: int, to_beat: float
    ) -> Iterator[tuple[Rows, Cuts]]:
        """Yield the orderings of the rows that are worth trying, each with its cuts.

        The levels must be `ranked`.
        """
        if len(levels) <= sweep.exhaustive_levels:
            yield from groupings(levels, min_rows)
            return
        rows, allowed = joined(levels, min_rows)
        yield rows, allowed
        # Fisher's rule holds only if the best cut is allowed. If that one leaves too few rows, any
        # grouping may be the next best. A tree that is wary of luck does without such a find.
        if len(allowed) + 1 < len(levels) <= MOST_SUBSET_LEVELS and not self.discounts_luck:
            best = sweep.best_among(*joined(levels, 1), to_beat)
            if best and best.left not in allowed:
                yield from groupings(levels, min_rows)

    def best(self, sweep: GeneralSweep, min_rows: int, to_beat: float) -> Candidate | None:  # type: ignore[override]
        ordering = sweep.sample.orderings[self.feature]
        ends = run_ends(self.values, ordering)
        if len(ends) < 2:
            return None
        best, luck = None, self.luck(sweep, len(ends))
        if luck:
            to_beat = max(to_beat, 0.0) + luck
        levels = sweep.ranked(ordering, ends, to_beat)
        if not levels:
            return None
        for rows, cuts in self.arrangements(sweep, levels, min_rows, to_beat):
            if cuts and (cut := sweep.best_among(rows, cuts, to_beat)):
                best = Candidate(cut.gain - luck, rows, [cut.left], self, sweep)
                to_beat = cut.gain + sweep.tolerance
        return best

    def candidates(self, sweep: GeneralSweep, min_rows: int) -> Iterator[Candidate]:  # type: ignore[override]
        ordering = sweep.sample.orderings[self.feature]
        levels = sweep.ranked(ordering, run_ends(self.values, ordering), -inf)
        for rows, cuts in self.arrangements(sweep, levels, min_rows, -inf):
            for candidate in self.scored(sweep, rows, cuts):
                yield candidate._replace(gain=candidate.gain - self.luck(sweep, len(levels)))

    def split(self, groups: list[Rows]) -> Groups:
        codes = [frozenset(picker(rows)(self.values)) for rows in groups]
        with_missing = [child for child, group in enumerate(codes) if inf in group]
        other = self.heaviest(groups)
        return Groups(
            self.feature,
            tuple(group - {inf} for group in codes),
            other,
            missing=with_missing[0] if with_missing else other,
            learnt=bool(with_missing),
        )


class OrderedSplitter(MissingSplitter):
    """An ordered category, such as S, M, L, is cut like a number along its levels' codes.

    Each level gets its side by the order, even if no row of the node has it.
    """

    def split(self, groups: list[Rows]) -> Groups:
        cut = super().split(groups)
        assert isinstance(cut, Cut)
        codes = frozenset(self.data.features[self.feature].codes.values())
        lower = frozenset(code for code in codes if code < cut.threshold)
        other = 0 if cut.threshold == inf else self.heaviest(groups)
        return Groups(self.feature, (lower, codes - lower), other, cut.missing, cut.learnt)


# Multiway trees, as in ID3. More children always leave less squared error, so these trees compare
# *sample variances*, weighted by the size of each group. Those do not fall by chance alone. Numbers
# are scored in the same way.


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
        left_over = self.before - gain
        return left_over / self.fit.weight if left_over > self.tolerance else 0.0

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
