"""Checked training data, as the learning code sees it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, isnan
from operator import eq

from ..arithmetic.stats import Floats, Weights, all_finite, picker
from ..model.schema import Features, Row

Rows = Sequence[int]
"""Positions in a dataset, such as [0, 4, 5]."""


@dataclass(frozen=True)
class Dataset:
    """A column of floats for each feature, finite targets, and positive weights or none.

    `groups`, if there are any, has a number for each row. Rows with the same number are related.
    """

    features: Features
    columns: Sequence[Floats]
    targets: Floats
    weights: Weights = None
    groups: Floats | None = None

    @cached_property
    def rows(self) -> list[Row]:
        """The same values, a row at a time."""
        return list(zip(*self.columns))

    @cached_property
    def complete(self) -> list[bool]:
        """For each feature, whether none of its values is missing."""
        return [all_finite(column) for column in self.columns]

    @cached_property
    def sortable(self) -> list[Floats]:
        """The columns with infinity for a missing value, so that those sort last and are equal."""
        return [
            column if complete else [inf if isnan(value) else value for value in column]
            for column, complete in zip(self.columns, self.complete)
        ]

    @cached_property
    def positions(self) -> list[int]:
        """0, 1, 2... for the rows. Every list of rows shares these numbers, which spares memory."""
        return list(range(len(self.targets)))

    @cached_property
    def orderings(self) -> list[Rows]:
        """For each feature, the rows by ascending value."""
        return [sorted(self.positions, key=column.__getitem__) for column in self.sortable]

    def present(self, feature: int, ordering: Rows) -> Rows:
        """Return the start of a feature's ordering: the rows that have a value."""
        return ordering[: bisect_left(ordering, inf, key=self.sortable[feature].__getitem__)]

    def subset(self, rows: Rows) -> "Dataset":
        """Return these rows, in this order."""
        pick = picker(rows)
        return Dataset(
            self.features,
            [pick(column) for column in self.columns],
            pick(self.targets),
            pick(self.weights) if self.weights else None,
            pick(self.groups) if self.groups else None,
        )

    def in_order(self) -> "Dataset":
        """Return the rows by ascending target, with ties settled by the other columns.

        Learning starts from this order, so the order that the rows came in cannot change a digit.
        """
        rows = sorted(range(len(self.targets)), key=self.targets.__getitem__)
        ascending = picker(rows)(self.targets)
        if any(map(eq, ascending, ascending[1:])):
            others = [column for column in (self.weights, self.groups) if column]
            keys = list(zip(self.targets, *self.sortable, *others))
            rows.sort(key=keys.__getitem__)
        return self.subset(rows)
