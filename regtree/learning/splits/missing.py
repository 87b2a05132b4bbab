"""A number or a date with missing values. Those rows stay together, and are tried on each side."""

from collections.abc import Iterator
from math import inf

from ...inputs.dataset import Rows
from ...model.splits import Cut, Split
from ..cart.cut import Sweep, cuts_between, threshold_between
from ..cart.search import Candidate, Splitter


class MissingSplitter(Splitter):
    """Among `values` a missing one is infinity, so a node's ordering has those rows last."""

    def missing_first(self, sweep: Sweep) -> tuple[Rows, int]:
        """Return the node's rows with the missing ones first, and how many those are."""
        rows = sweep.sample.orderings[self.feature]
        present = self.data.present(self.feature, rows)
        return [*rows[len(present) :], *present], len(rows) - len(present)

    def best(self, sweep: Sweep, min_rows: int, to_beat: float) -> Candidate | None:
        on_right = super().best(sweep, min_rows, to_beat)
        rows, missing = self.missing_first(sweep)
        if missing in (0, len(rows)):
            return on_right
        if on_right:
            to_beat = on_right.gain - sweep.tolerance
        cut = sweep.best_cut(self.values, rows, min_rows, to_beat)
        if not cut or cut.left == missing:  # missing against present was tried on the right
            return on_right
        on_left = Candidate(cut.gain, rows, [cut.left], self, sweep)
        if not on_right or on_left.gain > on_right.gain + sweep.tolerance:
            return on_left
        return min(on_right, on_left, key=self.last_on_left)  # of equals, the lower threshold

    def last_on_left(self, candidate: Candidate) -> float:
        """Return the greatest value that goes left."""
        return self.values[candidate.rows[candidate.cuts[0] - 1]]

    def split(self, groups: list[Rows]) -> Split:
        left, right = groups
        if inf not in (self.values[left[0]], self.values[right[-1]]):
            return super().split(groups)
        side = 0 if self.values[left[0]] == inf else 1
        lower, upper = self.values[left[-1]], self.values[right[0]]
        kind = self.data.features[self.feature].kind
        threshold = inf if upper == inf else threshold_between(lower, upper, kind)
        return Cut(self.feature, threshold, missing=side, learnt=True)

    def candidates(self, sweep: Sweep, min_rows: int) -> Iterator[Candidate]:
        yield from super().candidates(sweep, min_rows)
        rows, missing = self.missing_first(sweep)
        if missing:
            cuts = cuts_between(self.values, rows, min_rows)
            yield from self.scored(sweep, rows, [k for k in cuts if k > missing])
