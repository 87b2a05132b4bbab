"""A quicker way to the same cuts, for mean leaves. It adds nothing but speed."""

from itertools import accumulate
from math import inf

from ...arithmetic.stats import Floats
from ...inputs.dataset import Rows
from ..mean import MeanSweep
from ..screening import ScreeningSweep
from ..sweep import BestCut, Cuts, run_sums
from .bounds import MonotoneSweep


class MonotoneMeanSweep(MonotoneSweep):
    """Finds the same cuts for mean leaves, from one running sum of residuals."""

    inner: MeanSweep

    def best_cut(self, values: Floats, rows: Rows, min_rows: int, to_beat: float) -> BestCut | None:
        """Sweep as `mean.best_cut` does. Bounds can only lower the gain that it finds."""
        if isinstance(self.inner, ScreeningSweep) and self.inner.is_sure_to_lose(rows, to_beat):
            return None
        residuals, factors = self.inner.residuals, self.inner.factors(rows)
        sizes = self.running_sizes(rows)
        best_gain, best_k = 0.0, 0
        left_sum = 0.0
        for k, row in enumerate(rows[: len(rows) - min_rows], start=1):
            left_sum += residuals[row]
            has_chance = left_sum * left_sum * factors[k] > to_beat
            if has_chance and k >= min_rows and values[row] != values[rows[k]]:
                gain = self.gain(rows, k, left_sum, sizes)
                if gain > to_beat:
                    best_gain, best_k = gain, k
                    to_beat = gain + self.tolerance
        return BestCut(best_gain, best_k) if best_k else None

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> BestCut | None:
        return self.best_of(cuts, self.gains(rows, cuts), to_beat)

    def gains(self, rows: Rows, cuts: Cuts) -> Floats:
        sums, sizes = (
            accumulate(run_sums(self.inner.residuals, rows, cuts)),
            self.running_sizes(rows),
        )
        return [self.gain(rows, k, left_sum, sizes) for k, left_sum in zip(cuts, sums)]

    def gain(self, rows: Rows, k: int, left_sum: float, sizes: Floats) -> float:
        """Return the gain of cut k, or -infinity if it is out of order or of no use.

        Where n residuals sum to S, moving their prediction by d gains 2 d S - n d**2.
        """
        if left_sum * self.direction > 0 and self.direction_between(rows[k - 1], rows[k]):
            return -inf
        left_size, right_size = sizes[k], sizes[-1] - sizes[k]
        if not right_size:  # its weight is lost in rounding
            return -inf
        low, high = self.low - self.fit.value, self.high - self.fit.value
        left, right = left_sum / left_size, -left_sum / right_size
        left_move = low if left < low else high if left > high else left
        right_move = low if right < low else high if right > high else right
        if left_move == right_move and (left, right) != (left_move, right_move):
            return -inf  # both sides are held at the same bound
        on_left = left_move * (2 * left_sum - left_size * left_move)
        on_right = right_move * (-2 * left_sum - right_size * right_move)
        return on_left + on_right + self.own_cost
