"""Checked training data, as the learning code sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from operator import eq

from regtree.arithmetic.stats import Floats, Weights, all_finite, picker
from regtree.model.schema import Features, Row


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
    def distinct(self) -> list[int]:
        """For each feature, how many different values it has."""
        return [len(set(column)) for column in self.columns]

    @cached_property
    def scratch(self) -> list[float]:
        """A float for each row. The node being searched writes its residuals here."""
        return [0.0] * len(self.targets)

    def subset(self, rows: Sequence[int]) -> "Dataset":
        """Return these rows, in this order."""
        pick = picker(rows)
        weights = None if self.weights is None else pick(self.weights)
        return Dataset(self.features, list(map(pick, self.columns)), pick(self.targets), weights)

    def in_order(self) -> "Dataset":
        """Return the rows by ascending target, with ties settled by the other columns.

        Learning starts from this order, so the order that the rows came in cannot change a digit.
        """
        rows = sorted(range(len(self.targets)), key=self.targets.__getitem__)
        ascending = picker(rows)(self.targets)
        if any(map(eq, ascending, ascending[1:])):
            columns = [
                column if complete else [inf if value != value else value for value in column]
                for column, complete in zip(self.columns, self.complete)
            ]
            keys = list(zip(self.targets, *columns, self.weights or self.targets))
            rows.sort(key=keys.__getitem__)
        return self.subset(rows)
