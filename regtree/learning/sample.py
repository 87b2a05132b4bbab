"""The training rows that reach one node."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import compress
from math import fsum
from operator import ne

from ..arithmetic.stats import Floats, Weights, picker, weighted
from ..inputs.dataset import Dataset
from ..model.schema import Row

Rows = Sequence[int]
"""Positions in a dataset, such as [0, 4, 5]."""

WORTH_SHARING = 24
"""Below this many rows, sorting again is quicker than sharing out the sorted rows."""


class Sample:
    """Some rows of a dataset: their `targets`, which ascend, their `weights` and their `X`."""

    __slots__ = ("data", "orders", "rows", "targets", "weight", "weights")

    def __init__(self, data: Dataset, rows: Rows | None = None) -> None:
        self.data = data
        self.rows = data.positions if rows is None else sorted(rows)
        self.targets: Floats = picker(self.rows)(data.targets)
        self.weights: Weights = data.weights and picker(self.rows)(data.weights)
        self.weight = float(len(self.rows)) if self.weights is None else fsum(self.weights)
        self.orders: list[Rows] = data.orders if rows is None else []

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def X(self) -> Sequence[Row]:
        """The rows' features, a row at a time."""
        return picker(self.rows)(self.data.rows)

    def column(self, feature: int) -> Floats:
        """Return the rows' values of one feature."""
        return picker(self.rows)(self.data.columns[feature])

    def missing(self, feature: int) -> Rows:
        """Return the rows that have no value of this feature."""
        column = self.data.columns[feature]
        return [row for row in self.rows if column[row] != column[row]]

    def order(self, feature: int) -> Rows:
        """Return the rows that have a value of this feature, by ascending value."""
        return self.orders[feature] if self.orders else self.data.ascending(feature, self.rows)

    def by_row(self, values: Floats) -> Floats:
        """Return the values times their weights, indexed by row of the dataset.

        Nodes are searched one at a time, so all of them write into the same list.
        """
        scratch = self.data.scratch
        for row, value in zip(
            self.rows, weighted(values, self.weights) if self.weights else values
        ):
            scratch[row] = value
        return scratch

    def hand_down(self, parts: Sequence["Sample"]) -> None:
        """Share out the sorted rows among the parts, so that they need not sort again."""
        if len(self.rows) < WORTH_SHARING:
            return
        homes, filling = self.data.homes, [list[int]() for _ in parts]
        for part, home in zip(parts, filling):
            for row in part.rows:
                homes[row] = home
        for order in self.orders:
            for row in order:
                homes[row].append(row)
            for part, home in zip(parts, filling):
                part.orders.append(tuple(home))
                home.clear()
        self.orders = []


def changes(column: Floats, order: Rows, least: int, distinct: int) -> Sequence[int]:
    """Return the places where sorted rows' value changes, that leave `least` rows on each side.

    Only these can be cut: no threshold parts two rows with the same value.

    >>> changes([5.0, 7.0, 7.0, 9.0], [0, 1, 2, 3], least=1, distinct=3)
    [1, 3]
    """
    last = len(order) - least
    if last < least or column[order[least - 1]] == column[order[last]]:
        return ()
    if distinct * 12 > len(order):
        values = picker(order[least - 1 : last + 1])(column)
        return list(compress(range(least, last + 1), map(ne, values, values[1:])))
    places, place = [], least  # few values in long runs: jump from the end of one run to the next
    value = column.__getitem__
    while (place := bisect_right(order, value(order[place - 1]), place, key=value)) <= last:
        places.append(place)
        place += 1
    return places
