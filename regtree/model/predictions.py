"""What a node predicts: a constant, an equation, or anything else with a `predict` method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf, isnan
from typing import Protocol

from .schema import Row
from .splits import Levels


class Prediction(Protocol):
    """Anything that turns a row into a number. Its `str` is what rules and diagrams show."""

    def predict(self, row: Row, /) -> float:
        """Return the prediction for one row."""


@dataclass(frozen=True, slots=True)
class Constant:
    """The same value for every row."""

    value: float

    def predict(self, row: Row) -> float:
        """Return the value."""
        return self.value


@dataclass(frozen=True, slots=True)
class Slope:
    """coefficient * ((value - centre) / step), where `fill` stands in for a missing value.

    The `step` of a date is a day, in seconds. That of a number is 1. `reach` bounds how many steps
    the training values are from the centre, and so says how many digits of the coefficient matter.
    `credit` is the part of the node's error that the term removes.
    """

    feature: int
    coefficient: float
    centre: float = 0.0
    fill: float = 0.0
    reach: float = 1.0
    credit: float = 0.0
    step: float = 1.0

    def contribution(self, row: Row) -> float:
        """Return what this term adds to the row's prediction."""
        value = row[self.feature]
        return self.coefficient * (
            ((self.fill if isnan(value) else value) - self.centre) / self.step
        )

    def added_to(self, totals: list[float], column: Sequence[float]) -> list[float]:
        """Return some rows' totals, each with its contribution."""
        if isnan(sum(column)):
            column = [self.fill if isnan(value) else value for value in column]
        coefficient, centre, step = self.coefficient, self.centre, self.step
        return [total + coefficient * ((x - centre) / step) for total, x in zip(totals, column)]


@dataclass(frozen=True, slots=True)
class Offset:
    """The coefficient where the row has one of some levels, and 0 elsewhere."""

    condition: Levels
    coefficient: float
    credit: float = 0.0

    @property
    def feature(self) -> int:
        """The position of the feature that the term reads."""
        return self.condition.feature

    def contribution(self, row: Row) -> float:
        """Return what this term adds to the row's prediction."""
        return self.coefficient if self.condition.holds(row) else 0.0


type Term = Slope | Offset


def level_effect(terms: Sequence[Offset], code: float) -> float:
    """Return what some terms of one feature add to a row with this level."""
    row = [code] * (terms[0].feature + 1)
    return sum([term.contribution(row) for term in terms])


@dataclass(frozen=True, slots=True)
class Equation:
    """The intercept plus the terms, clamped between `low` and `high`.

    If it `is_rounded`, its numbers have only the digits that matter, and are printed as they are.

    >>> line = Equation(1.0, (Slope(feature=0, coefficient=2.0),), high=100.0)
    >>> line.predict([3.0]), line.predict([1e6])
    (7.0, 100.0)
    """

    intercept: float
    terms: tuple[Term, ...] = ()
    low: float = -inf
    high: float = inf
    is_rounded: bool = False

    def predict(self, row: Row) -> float:
        """Return the equation's value for one row."""
        total = self.intercept
        for term in self.terms:
            total += term.contribution(row)
        return min(max(total, self.low), self.high)

    def predictions(self, column_of: Callable[[int], Sequence[float]], rows: int) -> list[float]:
        """Return the same for many rows. Going a column at a time is five times quicker."""
        totals = [self.intercept] * rows
        offsets: dict[int, list[Offset]] = {}
        for term in self.terms:
            if isinstance(term, Slope):
                totals = term.added_to(totals, column_of(term.feature))
            else:
                offsets.setdefault(term.feature, []).append(term)
        for feature, terms in offsets.items():
            column = column_of(feature)
            adds = {code: level_effect(terms, code) for code in set(column)}
            totals = [total + adds[code] for total, code in zip(totals, column)]
        low, high = self.low, self.high
        return [low if total < low else high if total > high else total for total in totals]
