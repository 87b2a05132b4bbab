"""Most features lose to one that was searched before, and a rough look at them can show that.

More rows never lower a fit's error. So take a block of an ordering, and leave its rows out.
What that gains is a ceiling on the gain of every cut within the block:

    ceiling = S**2 / k + T**2 / m + the block's own squared residuals,

where the k rows before the block have residuals that sum to S, and the m rows after it to T. Python
adds up a whole block in C, several times sooner than it can sweep the rows one by one. With
weights, every sum is weighted, and k and m are weights.
"""

from collections.abc import Sequence
from math import hypot, sqrt

from ..arithmetic.stats import Floats, picker
from ..inputs.dataset import Dataset, Rows, packed
from ..model.nodes import Fit
from .leaf_model import LeafModel
from .mean import MeanSweep
from .sample import Sample
from .search import Search, Splitter
from .sweep import BestCut, Sweep

BLOCK_SHARE = 0.4
"""A block holds about this share of the gain to beat. Larger ones would seldom stay under it."""

SMALLEST_BLOCK = 16
"""Smaller blocks take as long as the sweep itself."""

FEWEST_ROWS = 100
"""A smaller node seldom has a gain that allows blocks of that size."""


class ScreeningSweep(MeanSweep):
    """Finds the same cuts, but passes over a feature that is sure to lose.

    With weights, `root_errors` has the square root of each row's weighted error.
    """

    def __init__(self, search: "ScreeningSearch", sample: Sample, fit: Fit) -> None:
        super().__init__(search.leaf_model, sample, fit, search.scratch)
        self.root_errors = search.root_errors
        for row, weight in zip(sample.rows, sample.weights or ()):
            self.root_errors[row] = self.residuals[row] / sqrt(weight)

    def may_beat(self, rows: Rows, block: int, to_beat: float) -> bool:
        """Tell whether the ceiling of any block of so many rows is over `to_beat`."""
        pick, weights = picker(rows), self.sample.data.weights
        residuals = root_errors = pick(self.residuals)
        if weights:
            weights, root_errors = pick(weights), pick(self.root_errors)
        before, k = 0.0, 0.0
        for start in range(0, len(rows), block):
            inside = slice(start, start + block)
            size = sum(weights[inside]) if weights else block
            after = -before - sum(residuals[inside])  # all the residuals sum to 0
            m = self.sample.weight - k - size
            ceiling = hypot(*root_errors[inside]) ** 2
            if k > 0:
                ceiling += before * before / k
            if m > 0:
                ceiling += after * after / m
            if ceiling > to_beat:
                return True
            before = -after
            k += size
        return False

    def is_sure_to_lose(self, rows: Rows, to_beat: float) -> bool:
        """Tell whether a rough look shows that no cut of these rows gains over `to_beat`."""
        block = BLOCK_SHARE * len(rows) * to_beat / self.fit.error
        return block >= SMALLEST_BLOCK and not self.may_beat(rows, int(block), to_beat)

    def best_cut(self, values: Floats, rows: Rows, min_rows: int, to_beat: float) -> BestCut | None:
        if self.is_sure_to_lose(rows, to_beat):
            return None
        return super().best_cut(values, rows, min_rows, to_beat)


class ScreeningSearch(Search):
    """Screens the features of large nodes. It is for mean leaves."""

    def __init__(self, data: Dataset, leaf_model: LeafModel, splitters: Sequence[Splitter]) -> None:
        super().__init__(data, leaf_model, splitters)
        self.root_errors = packed(data.weights or [])  # more scratch space

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        if fit.rows < FEWEST_ROWS:
            return super().sweep(sample, fit)
        return ScreeningSweep(self, sample, fit)
