"""Checked training data, as the learning code sees it."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, isnan
from operator import eq, truediv

from ..arithmetic.stats import Floats, Weights, all_finite, picker
from ..model.schema import Features, Row, Schema

type Rows = Sequence[int]
"""Positions in a dataset, such as [0, 4, 5]."""


@dataclass(frozen=True)
class Dataset:
    """A column of floats for each feature, finite targets, and positive weights or none.

    Rows with the same number among `groups` are related. `times` says when each row happened. With
    `exposures`, a target is a rate, and its weight has been multiplied by its exposure. A search
    tries the features in the columns' order, unless there is another `feature_order`.
    """

    schema: Schema
    columns: Sequence[Floats]
    targets: Floats
    weights: Weights = None
    groups: Floats | None = None
    exposures: Floats | None = None
    times: Floats | None = None
    feature_order: Sequence[int] = ()

    @property
    def features(self) -> Features:
        """What each column is."""
        return self.schema.features

    @property
    def roles(self) -> list[Floats | None]:
        """The columns that are neither features nor the target."""
        return [self.weights, self.groups, self.exposures, self.times]

    @property
    def row_weights(self) -> Weights:
        """The weights before any exposures. An interval holds a share of these."""
        if not self.exposures:
            return self.weights
        return list(map(truediv, self.weights or self.exposures, self.exposures))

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
    def orderings(self) -> dict[int, Rows]:
        """For each feature, the rows by ascending value."""
        features = self.feature_order or range(len(self.columns))
        return {j: sorted(self.positions, key=self.sortable[j].__getitem__) for j in features}

    def present(self, feature: int, ordering: Rows) -> Rows:
        """Return the start of a feature's ordering: the rows that have a value."""
        return ordering[: bisect_left(ordering, inf, key=self.sortable[feature].__getitem__)]

    def subset(self, rows: Rows) -> Dataset:
        """Return these rows, in this order."""
        pick = picker(rows)

        def picked(values: Floats) -> Floats:
            return array("d", pick(values))  # a quarter of the memory of a list of floats

        columns, targets = list(map(picked, self.columns)), picked(self.targets)
        weights, groups, exposures, times = (column and picked(column) for column in self.roles)
        return Dataset(
            self.schema, columns, targets, weights, groups, exposures, times, self.feature_order
        )

    def without(self, feature: int) -> Dataset:
        """Return the data with one feature blanked, so that nothing is learnt from it."""
        columns = list(self.columns)
        columns[feature] = [0.0] * len(self.targets)
        return replace(self, columns=columns)

    def in_order(self) -> Dataset:
        """Return the rows by ascending target, with ties settled by the other columns.

        Learning starts from this order, so the order that the rows came in cannot change a digit.
        """
        rows = sorted(range(len(self.targets)), key=self.targets.__getitem__)
        ascending = picker(rows)(self.targets)
        if any(map(eq, ascending, ascending[1:])):
            others = filter(None, self.roles)
            keys = list(zip(self.targets, *self.sortable, *others))
            rows.sort(key=keys.__getitem__)
        return self.subset(rows)
