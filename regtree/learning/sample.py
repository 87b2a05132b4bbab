"""The training rows that reach one node."""

from collections.abc import Sequence
from itertools import compress
from math import fsum

from regtree.arithmetic.stats import Floats, Weights, picker, weighted
from regtree.data.dataset import Dataset
from regtree.model.schema import Row

Rows = Sequence[int]
"""Positions in a dataset, such as [0, 4, 5]."""

WORTH_SHARING = 400
"""From this many rows, filtering the parent's sorted rows is quicker than sorting again."""


class Sample:
    """Some rows of a dataset: their `targets`, which ascend, their `weights` and their `X`."""

    __slots__ = ("_orders", "data", "rows", "targets", "weight", "weights")

    def __init__(self, data: Dataset, rows: Rows | None = None) -> None:
        self.data = data
        self.rows = list(range(len(data.targets))) if rows is None else sorted(rows)
        pick = picker(self.rows)
        self.targets: Floats = pick(data.targets)
        self.weights: Weights = None if data.weights is None else pick(data.weights)
        self.weight = float(len(self.rows)) if self.weights is None else fsum(self.weights)
        self._orders: dict[int, Rows] = {}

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
        if feature in self._orders:
            return self._orders[feature]
        column, rows = self.data.columns[feature], self.rows
        if not self.data.complete[feature]:
            rows = [row for row in rows if column[row] == column[row]]
        order = sorted(rows, key=column.__getitem__)
        if len(self.rows) >= 2 * WORTH_SHARING:
            self._orders[feature] = order
        return order

    def by_row(self, values: Floats) -> Floats:
        """Return the values times their weights, indexed by row of the dataset.

        Nodes are searched one at a time, so all of them write into the same list.
        """
        scratch = self.data.scratch
        for row, value in zip(self.rows, weighted(values, self.weights)):
            scratch[row] = value
        return scratch

    def hand_down(self, parts: Sequence["Sample"]) -> None:
        """Give large parts their share of the sorted rows, and let go of them here."""
        for part in parts:
            if len(part) >= max(WORTH_SHARING, len(self.data.targets) // 500, len(self) // 4):
                inside = [False] * len(self.data.targets)
                for row in part.rows:
                    inside[row] = True
                for feature, order in self._orders.items():
                    part._orders[feature] = tuple(compress(order, picker(order)(inside)))
        self._orders = {}
