"""Conditions: the one description of which rows go where.

Rules, explanations, diagrams and exported code all read these two classes. Each says what becomes
of a missing value: `missing` is whether one passes, and `learnt` whether training rows decided it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from regtree.model.schema import Row


@dataclass(frozen=True, slots=True)
class Range:
    """low <= value < high.

    >>> Range(0, low=3.5).both(Range(0, high=6.5)).holds([5.0])
    True
    """

    feature: int
    low: float = -inf
    high: float = inf
    missing: bool = False
    learnt: bool = False

    def holds(self, row: Row) -> bool:
        """Tell whether the row passes."""
        value = row[self.feature]
        return self.missing if value != value else self.low <= value < self.high

    def both(self, other: "Condition") -> "Range":
        """Return the condition that passes what passes this one and the other."""
        assert isinstance(other, Range)
        low, high = max(self.low, other.low), min(self.high, other.high)
        missing = self.missing and other.missing
        return Range(self.feature, low, high, missing, self.learnt or other.learnt)


@dataclass(frozen=True, slots=True)
class Levels:
    """The value is one of these level codes or, if `negated`, any label but these."""

    feature: int
    codes: frozenset[float]
    negated: bool = False
    missing: bool = False
    learnt: bool = False

    def holds(self, row: Row) -> bool:
        """Tell whether the row passes."""
        value = row[self.feature]
        return self.missing if value != value else (value in self.codes) != self.negated

    def both(self, other: "Condition") -> "Levels":
        """Return the condition that passes what passes this one and the other."""
        assert isinstance(other, Levels)
        if self.negated:
            codes = self.codes | other.codes if other.negated else other.codes - self.codes
        else:
            codes = self.codes - other.codes if other.negated else self.codes & other.codes
        negated, missing = self.negated and other.negated, self.missing and other.missing
        return Levels(self.feature, codes, negated, missing, self.learnt or other.learnt)


Condition = Range | Levels


def narrowed(path: Mapping[int, Condition], condition: Condition) -> dict[int, Condition]:
    """Return a path's conditions, one for each feature, with one more merged in."""
    earlier = path.get(condition.feature)
    return {**path, condition.feature: earlier.both(condition) if earlier else condition}
