"""Splits: how a branch shares out rows among its children.

`missing` is the child that takes a missing value. It is `learnt` if the branch saw some in
training; if not, it is the heaviest child.
"""

from dataclasses import dataclass

from regtree.model.conditions import Condition, Levels, Range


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

    def conditions(self) -> list[Condition]:
        """Return each child's condition."""
        conditions: list[Condition] = []
        for child, group in enumerate(self.groups):
            negated = child == self.other
            codes = self.rest().codes - group if negated else group
            missing = child == self.missing
            conditions.append(Levels(self.feature, codes, negated, missing, self.learnt))
        return conditions

    def rest(self) -> Levels:
        """Return the condition on the levels that are in no group."""
        return Levels(self.feature, frozenset().union(*self.groups), negated=True)


Split = Cut | Groups
