"""Most features lose to one that was searched before, and a rough look at them can show that.

More rows never lower a fit's error. So take a block of an ordering, and leave its rows out.
What that gains is a ceiling on the gain of every cut within the block:

    ceiling = S**2 / k + T**2 / m + the block's own squared residuals,

where the k rows before the block have residuals that sum to S, and the m rows after it to T. Python
adds up a whole block in C, several times sooner than it can sweep the rows one by one.
"""

from math import hypot

from ..arithmetic.stats import Floats, picker
from ..inputs.dataset import Rows
from ..model.nodes import Fit
from .mean import MeanSweep
from .sample import Sample
from .search import Search
from .sweep import BestCut, Sweep

BLOCK_SHARE = 0.4
"""A block holds about this share of the gain to beat. Larger ones would seldom stay under it."""

SMALLEST_BLOCK = 16
"""Smaller blocks take as long as the sweep itself."""

FEWEST_ROWS = 100
"""A smaller node seldom has a gain that allows blocks of that size."""


def may_beat(residuals: Floats, block: int, to_beat: float) -> bool:
    """Tell whether the ceiling of any block of so many residuals is over `to_beat`."""
    n = len(residuals)
    before = 0.0
    for k in range(0, n, block):
        inside = residuals[k : k + block]
        after = -before - sum(inside)  # all the residuals sum to 0
        m = n - k - block
        ceiling = hypot(*inside) ** 2
        if k > 0:
            ceiling += before * before / k
        if m > 0:
            ceiling += after * after / m
        if ceiling > to_beat:
            return True
        before = -after
    return False


class ScreeningSweep(MeanSweep):
    """Finds the same cuts, but passes over a feature that is sure to lose."""

    def is_sure_to_lose(self, rows: Rows, to_beat: float) -> bool:
        """Tell whether a rough look shows that no cut of these rows gains over `to_beat`."""
        block = BLOCK_SHARE * len(rows) * to_beat / self.fit.error
        if block < SMALLEST_BLOCK:
            return False
        return not may_beat(picker(rows)(self.residuals), int(block), to_beat)

    def best_cut(self, values: Floats, rows: Rows, min_rows: int, to_beat: float) -> BestCut | None:
        if self.is_sure_to_lose(rows, to_beat):
            return None
        return super().best_cut(values, rows, min_rows, to_beat)


class ScreeningSearch(Search):
    """Screens the features of large nodes. It is for mean leaves without weights."""

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        kind = ScreeningSweep if fit.rows >= FEWEST_ROWS else MeanSweep
        return kind(self.leaf_model, sample, fit, self.scratch)
