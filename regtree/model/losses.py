"""Losses. A loss says what an error is: how much it costs to predict one number for another."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import sqrt
from operator import sub

from ..arithmetic.stats import Floats, Weights, weighted


class Loss(ABC):
    """A way to count errors."""

    name: str
    """What one row's error is called, such as "squared error"."""

    measure: str
    """What the `typical` error is called, such as "RMSE"."""

    @abstractmethod
    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        """Return the error of each prediction."""

    def total(self, targets: Floats, predictions: Floats, weights: Weights = None) -> float:
        """Return the sum of the errors, each times its row's weight."""
        return sum(weighted(self.errors(targets, predictions), weights), 0.0)

    def typical(self, mean_error: float) -> float:
        """Return a mean error as people quote it."""
        return mean_error


@dataclass(frozen=True)
class SquaredError(Loss):
    """(y - prediction)**2. The constant with the least squared error is the mean.

    >>> SquaredError().total([5, 5, 8], [6, 6, 6])
    6.0
    """

    name = "squared error"
    measure = "RMSE"

    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        return [residual * residual for residual in map(sub, targets, predictions)]

    def typical(self, mean_error: float) -> float:
        return sqrt(mean_error)


@dataclass(frozen=True)
class AbsoluteError(Loss):
    """|y - prediction|. The constant with the least absolute error is the median."""

    name = "absolute error"
    measure = "MAE"

    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        return [abs(residual) for residual in map(sub, targets, predictions)]


LOSSES: dict[str, type[Loss]] = {loss.name: loss for loss in (SquaredError, AbsoluteError)}
"""The losses that a saved model can have."""
