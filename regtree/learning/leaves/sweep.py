"""The general sweep, which scores the cuts of any kind of leaf for any kind of split.

Every two-way split is a *cut* of the node's rows in some order. This sweep fits both sides of every
cut. That takes n**2 steps, so each built-in leaf model has a subclass that does better. The one for
mean leaves is here too.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from operator import sub

from ...arithmetic.stats import Floats, mean, picker
from ...inputs.dataset import Rows
from ..cart.cut import ByRow, Cuts, ScoredCut, Sweep, best_cut, cuts_between, running_weights
from ..cart.search import runs


class GeneralSweep(Sweep):
    """A subclass need only have quicker `errors`, or quicker `gains`."""

    exhaustive_levels = 5
    """Every subset of up to this many levels is tried. More are put in order of `rank`."""

    scores_every_cut = True
    """Whether `errors` is quick enough for all the cuts of a node."""

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the error of a leaf that is fitted to `rows[:end]`, for each end."""
        return [fit.error for end in ends for _, fit in self.children([rows[:end]])]

    def values(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the value of a leaf that is fitted to `rows[:end]`, for each end."""
        return [fit.value for end in ends for _, fit in self.children([rows[:end]])]

    def weights(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the weight of `rows[:end]`, for each end."""
        return picker(ends)(self.sizes(rows))

    def run_weights(self, rows: Rows, ends: Cuts) -> Floats:
        """Return the weight of the rows from each end to the next."""
        weights = self.sample.data.weights
        return run_sums(weights, rows, ends) if weights else list(map(sub, ends, [0, *ends]))

    def both_sides(
        self, measure: Callable[[Rows, Cuts], Floats], rows: Rows, cuts: Cuts
    ) -> tuple[Floats, Floats]:
        """Return the `errors`, `values` or `weights` to the left of each cut, and to its right."""
        n = len(rows)
        return measure(rows, cuts), measure(rows[::-1], [n - k for k in reversed(cuts)])[::-1]

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        """Return the gain of each cut."""
        error = self.fit.error
        return [error - a - b for a, b in zip(*self.both_sides(self.errors, rows, cuts))]

    def score(self, gain: float) -> float:
        """Return what `steps` shows for a cut with this gain: the error that it leaves."""
        left_over = self.fit.error - gain
        return left_over if abs(left_over) > self.tolerance else 0.0

    def scored(self, rows: Rows, cuts: Cuts) -> list[ScoredCut]:
        return list(map(ScoredCut, self.gains(rows, cuts), cuts))

    def best_cut(
        self, values: Floats, rows: Rows, min_rows: int, to_beat: float
    ) -> ScoredCut | None:
        cuts = cuts_between(values, rows, min_rows)
        return self.best_among(rows, cuts, to_beat) if cuts else None

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> ScoredCut | None:
        """Return the first of these cuts with the greatest gain, if that is over `to_beat`."""
        return self.best_of(cuts, self.gains(rows, cuts), to_beat)

    def best_of(self, cuts: Cuts, gains: Floats, to_beat: float) -> ScoredCut | None:
        """Return the same, given the gains."""
        greatest = max(gains, default=to_beat)
        if greatest <= to_beat:
            return None
        enough = greatest - self.tolerance
        return ScoredCut(greatest, next(k for k, gain in zip(cuts, gains) if gain >= enough))

    @cached_property
    def residuals(self) -> ByRow:
        """What the node's fit leaves of each target."""
        sample = self.sample
        return dict(
            zip(sample.rows, map(sub, sample.targets, sample.predicted(self.fit.prediction)))
        )

    def ranked(self, rows: Rows, ends: Cuts, to_beat: float) -> list[Rows]:
        """Return the runs of rows that end here, a level in each, in order of `rank`.

        A sweep that can soon tell that no grouping of them gains over `to_beat` may return none.
        """
        return sorted(runs(rows, ends), key=self.rank)

    def rank(self, rows: Rows) -> float:
        """Return the number by which a level with these rows is put in order: its mean residual."""
        pick, weights = picker(rows), self.sample.data.weights
        return mean(pick(self.residuals), weights and pick(weights))


def run_sums(values: ByRow, rows: Rows, ends: Cuts) -> list[float]:
    """Return the sum of the rows' values from each end to the next.

    >>> run_sums([1.0, 2.0, 4.0], [2, 0, 1], ends=[2, 3])
    [5.0, 2.0]
    """
    picked = picker(rows)(values)
    return [sum(picked[start:end]) for start, end in pairwise([0, *ends])]


class MeanSweep(GeneralSweep):
    """Scores every cut as `cart` does. A run of rows, such as a level, counts as one heavy row."""

    residuals, best_cut, scored = Sweep.residuals, Sweep.best_cut, Sweep.scored

    exhaustive_levels = 0  # the best subset is always a cut of the levels in order of their means

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> ScoredCut | None:
        ends = [*cuts, len(rows)]
        sums, weights = run_sums(self.residuals, rows, ends), self.run_weights(rows, ends)
        best = self.best_between(sums, weights, to_beat)
        return ScoredCut(best.gain, cuts[best.left - 1]) if best else None

    def ranked(self, rows: Rows, ends: Cuts, to_beat: float) -> list[Rows]:
        sums, weights = run_sums(self.residuals, rows, ends), self.run_weights(rows, ends)
        by_mean = picker(sorted(range(len(ends)), key=lambda run: sums[run] / weights[run]))
        if not self.best_between(by_mean(sums), by_mean(weights), to_beat):
            return []
        return list(by_mean(runs(rows, ends)))

    def best_between(self, sums: Floats, weights: Floats, to_beat: float) -> ScoredCut | None:
        """Return the best cut between runs that have these sums of residuals."""
        order = range(len(sums))
        return best_cut(order, order, sums, running_weights(weights), 1, to_beat, self.tolerance)

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        """Use Welford's update: each row moves the running mean, and adds to the error."""
        data = self.sample.data
        errors, total, centre = [0.0], 0.0, 0.0
        for row in rows:
            weight = data.weights[row] if data.weights else 1.0
            step = data.targets[row] - data.targets[rows[0]] - centre
            total += weight
            centre += step * weight / total
            errors.append(errors[-1] + step * step * weight * (total - weight) / total)
        return picker(ends)(errors)
