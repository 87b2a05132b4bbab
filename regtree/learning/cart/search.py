"""The search for a node's best split: the best of each feature's best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ...arithmetic.stats import ROUNDING, picker
from ...inputs.dataset import Dataset, Rows
from ...model.nodes import Fit
from ...model.splits import Cut, Split
from .cut import Cuts, Sweep, cuts_between, threshold_between
from .leaf import LeafModel
from .sample import Sample


def runs(rows: Rows, ends: Cuts) -> list[Rows]:
    """Return the rows from each end to the next."""
    return [rows[start:end] for start, end in pairwise([0, *ends])]


class Candidate(NamedTuple):
    """A way to split a node: its rows in some order, the cuts that part them, and the gain."""

    gain: float
    rows: Rows
    cuts: Cuts
    splitter: Splitter
    sweep: Sweep

    def groups(self) -> list[Rows]:
        """Return the rows of each child."""
        return runs(self.rows, [*self.cuts, len(self.rows)])

    def children(self) -> list[tuple[Sample, Fit]]:
        """Return each child's sample, and what it would predict."""
        return self.sweep.children(self.groups())

    def split(self) -> Split:
        """Return the question that sends each row to its child."""
        return self.splitter.split(self.groups())


@dataclass
class Splitter:
    """Splits nodes on one feature, at a threshold. Subclasses make the other kinds of split."""

    data: Dataset
    feature: int

    def __post_init__(self) -> None:
        self.values = self.data.sortable[self.feature]

    def best(self, sweep: Sweep, min_rows: int, to_beat: float) -> Candidate | None:
        """Return this feature's best candidate, if it gains more than `to_beat`."""
        rows = sweep.sample.orderings[self.feature]
        cut = sweep.best_cut(self.values, rows, min_rows, to_beat)
        return Candidate(cut.gain, rows, [cut.left], self, sweep) if cut else None

    def split(self, groups: list[Rows]) -> Split:
        """Return the question that sends each of these groups of rows to its own child."""
        left, right = groups
        lower, upper = self.values[left[-1]], self.values[right[0]]
        threshold = threshold_between(lower, upper, self.data.features[self.feature].kind)
        return Cut(self.feature, threshold, missing=self.heaviest(groups))

    def heaviest(self, groups: list[Rows]) -> int:
        """Return the first of the heaviest groups. It takes any row that a split cannot place."""
        weights = self.data.weights
        if not weights:
            return groups.index(max(groups, key=len))
        totals = [sum(picker(rows)(weights)) for rows in groups]
        enough = max(totals) * (1 - ROUNDING)
        return next(group for group, total in enumerate(totals) if total >= enough)

    def candidates(self, sweep: Sweep, min_rows: int) -> Iterator[Candidate]:
        """Yield every candidate, for `steps` to show. Growth needs only the best."""
        rows = sweep.sample.orderings[self.feature]
        yield from self.scored(sweep, rows, cuts_between(self.values, rows, min_rows))

    def scored(self, sweep: Sweep, rows: Rows, cuts: Cuts) -> list[Candidate]:
        """Return a candidate for each of these cuts."""
        scored = sweep.scored(rows, cuts) if cuts else []
        return [Candidate(cut.gain, rows, [cut.left], self, sweep) for cut in scored]


@dataclass
class Search:
    """Finds the splits of one tree, with a splitter for each feature and a sweep for each node."""

    data: Dataset
    leaf_model: LeafModel
    splitters: Sequence[Splitter]
    sweep_for: Callable[[LeafModel, Sample, Fit], Sweep] = Sweep

    def __post_init__(self) -> None:
        self.list_of_row: list[list[int]] = [[]] * len(self.data.targets)  # for `hand_down`

    def best_split(self, sample: Sample, fit: Fit, min_rows: int) -> Candidate | None:
        """Return the candidate with the greatest gain, if there is any. Ties go to the first."""
        sweep = self.sweep_for(self.leaf_model, sample, fit)
        best, to_beat = None, -inf
        for feature in sample.orderings:
            if candidate := self.splitters[feature].best(sweep, min_rows, to_beat):
                best = candidate
                to_beat = best.gain + sweep.tolerance
        return best

    def hand_down(self, parent: Sample, children: Sequence[Sample]) -> None:
        """Deal out each ordering of the parent. Rows keep their order, so no child needs to sort.

        Each child has one list, and `list_of_row[row]` is that of the child which gets the row.
        """
        lists: list[list[int]] = [[] for _ in children]
        list_of_row = self.list_of_row
        for child, its_list in zip(children, lists):
            for row in child.rows:
                list_of_row[row] = its_list
        for feature, ordering in parent.orderings.items():
            values = self.splitters[feature].values
            for row in ordering:
                list_of_row[row].append(row)
            for child, its_list in zip(children, lists):
                if values[its_list[0]] != values[its_list[-1]]:  # or it has no cut to offer
                    child.orderings[feature] = tuple(its_list)
                its_list.clear()
