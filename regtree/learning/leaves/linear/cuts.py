"""Where do two equations do better than one?

A cut is scored by a least-squares fit on each side, to the node's residuals and with only its few
strongest regressors. That is still slow, so only a few cuts of each feature are scored at first,
and the search closes in on the best one if the feature is in the running.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import accumulate
from math import inf, sqrt
from operator import add, itemgetter, mul, sub
from typing import TYPE_CHECKING

from ....arithmetic.solver import Triangle, factor, leftover, quick_gram
from ....arithmetic.stats import Floats, deviations, picker, weighted
from ....inputs.dataset import Rows
from ....model.nodes import Fit
from ...cart.cut import ByRow, Cuts, ScoredCut
from ...cart.sample import Sample
from ..sweep import GeneralSweep
from .design import Design, Slopes, root_weights, unit_sized

if TYPE_CHECKING:
    from . import LinearLeaf

REGRESSORS = 5
"""How many regressors the fit on each side has. Time grows with the square of this."""

FIRST_CUTS = (0.25, 0.5, 0.75)
"""The shares of the rows that go left in the first cuts to be scored."""

IN_THE_RUNNING = 0.9
"""A feature is searched further if its first cuts gain this share of the best gain so far."""

BLUR = 0.25
"""Noise blurs a bend. So the search ends at a stride of this many rows, times the error that is
left over the gain. For an exact fit, it goes on to the very row."""


class LinearSweep(GeneralSweep):
    """Scores the quartiles, and the best steps in the targets and residuals. Then it looks around.

    The `columns` of a side's fit are ones, regressors and residuals, each times the rows' root
    weights. The residuals are scaled to a variance of 1, and `unit` turns their errors back.
    """

    exhaustive_levels = 0
    scores_every_cut = False

    def __init__(self, leaf: LinearLeaf, sample: Sample, fit: Fit) -> None:
        super().__init__(leaf, sample, fit)
        design, pick, roots = leaf.design, picker(sample.rows), root_weights(sample)
        slopes = design.slopes(fit.prediction)
        residuals, size = unit_sized(design.residuals(slopes, sample), sample)
        self.residual_of = by_row(residuals, sample)
        self.deviation_of = by_row(deviations(sample.targets, sample.weights), sample)
        n = len(sample)
        self.step_scales = [0.0] + [1 / sqrt(k * (n - k)) for k in range(1, n)]
        strongest = self.strongest(design, slopes, residuals, size)
        regressors = [pick(design.columns[j].values) for j in strongest]
        columns = [weighted(each, roots) for each in ([1.0] * n, *regressors, residuals)]
        self.columns: list[ByRow] = [dict(zip(sample.rows, column)) for column in columns]
        self.whole = quick_gram(columns)
        self.worth = self.whole[0][0]  # the ones with themselves: how many rows there are
        self.squares = self.whole[-1][-1]  # the residuals with themselves
        self.unit = size * size * sample.weight / self.worth

    def strongest(
        self, design: Design, slopes: Slopes, residuals: Floats, size: float
    ) -> list[int]:
        """Return the regressors that explain most, by a slope or by a step in the residuals."""
        sample, merits = self.sample, {}
        for j, (square, _) in enumerate(design.products(residuals, sample)):
            rows = sample.orderings.get(design.feature_at(j))
            if rows and j in slopes:
                merits[j] = (slopes[j] / size) ** 2 * square
            if rows and j not in design.codes:
                # A step at the middle, where n residuals have added up to s, removes 4 s**2 / n.
                step = max(map(abs, running_sums(self.residual_of, rows)))
                merits[j] = merits.get(j, 0.0) + 4 * step**2 * len(rows) / sample.weight**2
        return sorted(merits, key=merits.__getitem__, reverse=True)[:REGRESSORS]

    def rank(self, rows: Rows) -> float:
        return running_sums(self.residual_of, rows)[-1] / self.weights(rows, [len(rows)])[0]

    def gain(self, left: Triangle) -> float:
        """Return the gain of the cut whose left side has this Gram matrix.

        The sides' standard deviations are averaged, and not their variances. That favours a cut
        with one side fitted well, which is the cut at a bend.
        """
        sides = left, combined(sub, self.whole, left)
        deviation = sum(side[0][0] * expected_deviation(side) for side in sides) / self.worth
        return (self.squares - self.worth * deviation**2) * self.unit

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        ordering = Ordering(self, rows)
        return [leftover(factor(ordering.gram(end))) * self.unit for end in ends]

    def scored(self, rows: Rows, cuts: Cuts) -> list[ScoredCut]:
        return [ScoredCut(gain, k) for k, gain in sorted(self.searched(rows, cuts, -inf).items())]

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> ScoredCut | None:
        scored, gains = zip(*sorted(self.searched(rows, cuts, to_beat).items()))
        return self.best_of(scored, gains, to_beat)

    def searched(self, rows: Rows, cuts: Cuts, to_beat: float) -> dict[int, float]:
        """Return the gains of the cuts that the search visits."""
        n, ordering = len(rows), Ordering(self, rows)
        steps = {
            self.best_step(values, rows, cuts) for values in (self.deviation_of, self.residual_of)
        }
        best, gain = ordering.best(steps | nearest(cuts, [share * n for share in FIRST_CUTS]))
        stride = n * FIRST_CUTS[0] / 2 if gain > IN_THE_RUNNING * to_beat else 0.0
        while stride > 0.5 and stride * gain > BLUR * (self.squares * self.unit - gain):
            best, gain = ordering.best(nearest(cuts, [best - stride, best + stride]))
            stride /= 2
        return ordering.gains

    def best_step(self, values: ByRow, rows: Rows, cuts: Cuts) -> int:
        """Return the cut that two constants would choose, for values that add up to zero."""
        scaled = list(map(mul, running_sums(values, rows), self.step_scales))
        sizes = list(map(abs, picker(cuts)(scaled)))
        return cuts[sizes.index(max(sizes))]


class Ordering:
    """A node's rows in some order, and what has been worked out so far about its cuts."""

    def __init__(self, sweep: LinearSweep, rows: Rows) -> None:
        self.sweep = sweep
        self.columns = list(map(itemgetter(*rows), sweep.columns))
        self.grams: dict[int, Triangle] = {}
        self.gains: dict[int, float] = {}

    def gram(self, end: int) -> Triangle:
        """Return the Gram matrix of the first so many rows, going on from the nearest known one."""
        start = max((known for known in self.grams if known <= end), default=0)
        more = quick_gram([column[start:end] for column in self.columns])
        self.grams[end] = combined(add, self.grams[start], more) if start else more
        return self.grams[end]

    def best(self, cuts: set[int]) -> tuple[int, float]:
        """Score these cuts too, and return the best so far with its gain."""
        for k in sorted(cuts - self.gains.keys()):
            self.gains[k] = self.sweep.gain(self.gram(k))
        best = max(self.gains, key=self.gains.__getitem__)
        return best, self.gains[best]


def by_row(values: Floats, sample: Sample) -> ByRow:
    """Return a value for each of a sample's rows, times the row's weight."""
    return dict(zip(sample.rows, weighted(values, sample.weights)))


def running_sums(values: ByRow, rows: Rows) -> list[float]:
    """Return the sum of the first k rows' values, for each k."""
    return [0.0, *accumulate(map(values.__getitem__, rows))]


def nearest(cuts: Cuts, places: Iterable[float]) -> set[int]:
    """Return the first cut at or after each place, or else the last cut."""
    return {cuts[min(bisect_left(cuts, place), len(cuts) - 1)] for place in places}


def combined(operation: Callable[[float, float], float], a: Triangle, b: Triangle) -> Triangle:
    """Add or subtract two matrices."""
    return [list(map(operation, row_a, row_b)) for row_a, row_b in zip(a, b)]


def expected_deviation(products: Triangle) -> float:
    """Return the standard deviation about a side's fit, which spends a row on each coefficient."""
    rows, coefficients = products[0][0], len(products) - 1
    return sqrt(leftover(factor(products)) / max(rows - coefficients, 1.0))
