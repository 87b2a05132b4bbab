"""Conditions, and the splits that are made of them: the one description of which rows go where.

Rules, explanations, diagrams and exported code all read the two kinds of condition. In a condition,
`missing` is whether a missing value passes; in a split, it is the child that takes one. That is
`learnt` if the branch saw missing values in training. If not, they go to the heaviest child.
"""

from dataclasses import dataclass
from math import inf, isnan

from .schema import Row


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
        return self.missing if isnan(value) else self.low <= value < self.high

    def both(self, other: Condition) -> Range:
        """Return the condition that passes what passes this one and the other."""
        assert isinstance(other, Range)
        low, high = max(self.low, other.low), min(self.high, other.high)
        missing = self.missing and other.missing
        return Range(self.feature, low, high, missing, self.learnt or other.learnt)


@dataclass(frozen=True, slots=True)
class Levels:
    """The value is one of these level codes or, if `negated`, any label but these.

    `seen` has the levels that passed in training. It changes only how the condition is worded.
    """

    feature: int
    codes: frozenset[float]
    negated: bool = False
    missing: bool = False
    learnt: bool = False
    seen: frozenset[float] = frozenset()

    def holds(self, row: Row) -> bool:
        """Tell whether the row passes."""
        value = row[self.feature]
        return self.missing if isnan(value) else (value in self.codes) != self.negated

    def both(self, other: Condition) -> Levels:
        """Return the condition that passes what passes this one and the other."""
        assert isinstance(other, Levels)
        if self.negated:
            codes = self.codes | other.codes if other.negated else other.codes - self.codes
        else:
            codes = self.codes - other.codes if other.negated else self.codes & other.codes
        negated, missing = self.negated and other.negated, self.missing and other.missing
        return Levels(
            self.feature, codes, negated, missing, self.learnt or other.learnt, other.seen
        )


type Condition = Range | Levels


@dataclass(frozen=True, slots=True)
class Cut:
    """value < threshold goes left. A threshold of infinity parts present from missing values."""

    feature: int
    threshold: float
    missing: int = 0
    learnt: bool = False

    def conditions(self) -> list[Condition]:
        """Return each child's condition."""
        return [
            Range(self.feature, high=self.threshold, missing=self.missing == 0, learnt=self.learnt),
            Range(self.feature, low=self.threshold, missing=self.missing == 1, learnt=self.learnt),
        ]


@dataclass(frozen=True, slots=True)
class Groups:
    """Each child takes one group of levels.

    Any other level goes to the child `other`. A multiway split has none: such a row stops at the
    branch and gets the branch's own prediction.
    """

    feature: int
    groups: tuple[frozenset[float], ...]
    other: int | None = 0
    missing: int = 0
    learnt: bool = False

    @property
    def is_multiway(self) -> bool:
        """Whether a level that no child takes stops at the branch."""
        return self.other is None

    def conditions(self) -> list[Condition]:
        """Return each child's condition."""
        conditions: list[Condition] = []
        for child, group in enumerate(self.groups):
            negated = child == self.other
            codes = self.rest().codes - group if negated else group
            missing = child == self.missing
            conditions.append(Levels(self.feature, codes, negated, missing, self.learnt, group))
        return conditions

    def rest(self) -> Levels:
        """Return the condition on the levels that are in no group."""
        return Levels(self.feature, frozenset().union(*self.groups), negated=True)


type Split = Cut | Groups
