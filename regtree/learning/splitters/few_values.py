"""A number with few values, such as a month. Going from run to run finds the same cut sooner."""

from bisect import bisect_right

from ...arithmetic.stats import Floats
from ...inputs.dataset import Rows
from ..search import Candidate, Splitter
from ..sweep import Sweep

LONG_RUN = 10
"""A run costs about as much to sweep as this many single rows."""

LOOKED_AT = 200
"""How many values of a column are enough to tell that it has few. Only speed depends on it."""


def has_few_values(column: Floats) -> bool:
    """Tell whether most of some evenly spread values are repeats."""
    values = column[:: len(column) // LOOKED_AT + 1]
    return 2 * len(set(values)) < len(values)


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


class FewValuesSplitter(Splitter):
    """Splits as any number does."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.distinct = len(set(self.values))

    def best(self, sweep: Sweep, to_beat: float) -> Candidate | None:
        rows = sweep.sample.orderings[self.feature]
        if len(rows) < LONG_RUN * self.distinct:
            return super().best(sweep, to_beat)
        last = len(rows) - self.min_rows
        cuts = [k for k in run_ends(self.values, rows) if self.min_rows <= k <= last]
        cut = sweep.best_among(rows, cuts, to_beat) if cuts else None
        return Candidate(cut.gain, rows, [cut.k], self, sweep) if cut else None
