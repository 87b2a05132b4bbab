"""Checked training data, as the learning code sees it."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from operator import eq

from ..arithmetic.stats import Floats, Weights, all_finite, picker
from ..model.schema import Features, Row

CACHED_ROWS = 30_000
"""Past this many rows, scattered floats no longer fit the processor's cache, and packed ones are quicker."""


@dataclass(frozen=True)
class Dataset:
    """A column of floats for each feature, finite targets, and positive weights or none."""

    features: Features
    columns: Sequence[Floats]
    targets: Floats
    weights: Weights = None

    @cached_property
    def rows(self) -> list[Row]:
        """The same values, a row at a time."""
        return list(zip(*self.columns))

    @cached_property
    def complete(self) -> list[bool]:
        """For each feature, whether none of its values is missing."""
        return [all_finite(column) for column in self.columns]

    @cached_property
    def plain(self) -> list[bool]:
        """For each feature, whether it is a number or a date that is never missing."""
        return [
            complete and f.kind != "category" for complete, f in zip(self.complete, self.features)
        ]

    @cached_property
    def filled(self) -> dict[int, list[Floats]]:
        """For each feature with missing values, its column with them as infinity, and as minus infinity."""
        gappy = (feature for feature, complete in enumerate(self.complete) if not complete)
        return {
            f: [[v if v == v else end for v in self.columns[f]] for end in (inf, -inf)]
            for f in gappy
        }

    @cached_property
    def positions(self) -> list[int]:
        """0, 1, 2... for the rows. Every list of rows shares these numbers, which spares memory."""
        return list(range(len(self.targets)))

    @cached_property
    def orders(self) -> list[Sequence[int]]:
        """For each feature, the rows that have a value, by ascending value."""
        return [self.ascending(feature, self.positions) for feature in range(len(self.columns))]

    @cached_property
    def distinct(self) -> list[int]:
        """For each feature, roughly how many different values it has. Only speed depends on it."""
        counts = [len(set(column[:: len(column) // 200 + 1])) for column in self.columns]
        return [count if count < 80 else len(self.targets) for count in counts]

    @cached_property
    def homes(self) -> list[list[int]]:
        """A list for each row. The node being split points each row at its child's."""
        return [[]] * len(self.targets)

    @cached_property
    def scratch(self) -> list[float]:
        """A float for each row. The node being searched writes its residuals here."""
        return [0.0] * len(self.targets)

    def ascending(self, feature: int, rows: Sequence[int]) -> Sequence[int]:
        """Return those of the rows that have a value of this feature, by ascending value."""
        column = self.columns[feature]
        if not self.complete[feature]:
            rows = [row for row in rows if column[row] == column[row]]
        return sorted(rows, key=column.__getitem__)

    def subset(self, rows: Sequence[int]) -> "Dataset":
        """Return these rows, in this order."""
        pick = picker(rows)
        weights = None if self.weights is None else pick(self.weights)
        columns: list[Floats]
        if len(rows) > CACHED_ROWS:
            columns = [array("d", pick(array("d", column))) for column in self.columns]
        else:
            columns = list(map(pick, self.columns))
        return Dataset(self.features, columns, pick(self.targets), weights)

    def in_order(self) -> "Dataset":
        """Return the rows by ascending target, with ties settled by the other columns.

        Learning starts from this order, so the order that the rows came in cannot change a digit.
        """
        rows = sorted(range(len(self.targets)), key=self.targets.__getitem__)
        ascending = picker(rows)(self.targets)
        if any(map(eq, ascending, ascending[1:])):
            columns = [
                self.filled.get(feature, [column])[0] for feature, column in enumerate(self.columns)
            ]
            keys = list(zip(self.targets, *columns, self.weights or self.targets))
            rows.sort(key=keys.__getitem__)
        return self.subset(rows)
