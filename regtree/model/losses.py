"""Losses. A loss says what an error is: how much it costs to predict one number for another."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import log, nan, sqrt
from operator import sub

from ..arithmetic.stats import Floats, Weights, mean, picker, quantile, standard_error, weighted


class Loss(ABC):
    """A way to count errors."""

    name: str
    """What one row's error is called, such as "squared error"."""

    measure: str
    """What the `typical` error is called, such as "RMSE"."""

    aim = "one value"
    """What the constant with the least error is called, such as "the mean"."""

    aims_at_the_middle = True
    """Whether its predictions can be set beside those of a least-squares line."""

    is_for_counts = False
    """Whether targets are counts. They are learnt as rates, each weighted by its exposure."""

    unit = 1.0
    """What errors are counted in. Only a model of format version 1 can have another unit."""

    @abstractmethod
    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        """Return the error of each prediction."""

    def total(self, targets: Floats, predictions: Floats, weights: Weights = None) -> float:
        """Return the sum of the errors, each times its row's weight."""
        return sum(weighted(self.errors(targets, predictions), weights), 0.0)

    def typical(self, mean_error: float) -> float:
        """Return a mean error as people quote it."""
        return mean_error

    def predicted(self, target: str) -> str:
        """Return what a prediction of this target is called."""
        return f"predicted {target}"

    def actual(self, targets: Floats, weights: Weights) -> tuple[float, float]:
        """Return what a leaf aims at in these targets, with its standard error or else NaN."""
        return mean(targets, weights), standard_error(targets, weights)

    def checks(self, targets: Floats, predictions: Floats, weights: Weights) -> dict[str, float]:
        """Return any figures that show whether predictions aim too high or too low on the whole."""
        return {}


@dataclass(frozen=True)
class SquaredError(Loss):
    """(y - prediction)**2. The constant with the least squared error is the mean.

    >>> SquaredError().total([5, 5, 8], [6, 6, 6])
    6.0
    """

    name = "squared error"
    measure = "RMSE"
    aim = "the mean"

    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        return [residual * residual for residual in map(sub, targets, predictions)]

    def typical(self, mean_error: float) -> float:
        return sqrt(mean_error)


@dataclass(frozen=True)
class AbsoluteError(Loss):
    """|y - prediction|. The constant with the least absolute error is the median."""

    name = "absolute error"
    measure = "MAE"
    aim = "the median"

    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        return [abs(residual) for residual in map(sub, targets, predictions)]

    def actual(self, targets: Floats, weights: Weights) -> tuple[float, float]:
        return PinballLoss(0.5).actual(targets, weights)


@dataclass(frozen=True)
class PinballLoss(Loss):
    """q for each unit by which a prediction is too low, and 1 - q for each that it is too high.

    The constant with the least of this error is the q `quantile`.

    >>> PinballLoss(0.75).errors([4, 4], [0, 8])
    [3.0, 1.0]
    """

    quantile: float
    name = measure = "pinball loss"
    aims_at_the_middle = False

    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        under, over = self.quantile, self.quantile - 1
        residuals = map(sub, targets, predictions)
        return [residual * (under if residual >= 0 else over) for residual in residuals]

    @property
    def aim(self) -> str:  # type: ignore[override]
        return f"the {self.quantile:g} quantile"

    def predicted(self, target: str) -> str:
        return f"{self.quantile:g} quantile of {target}"

    def actual(self, targets: Floats, weights: Weights) -> tuple[float, float]:
        pick = picker(sorted(range(len(targets)), key=targets.__getitem__))
        return quantile(pick(targets), self.quantile, weights and pick(weights)), nan

    def checks(self, targets: Floats, predictions: Floats, weights: Weights) -> dict[str, float]:
        is_under = [float(y <= value) for y, value in zip(targets, predictions)]
        return {"share at or under the prediction": mean(is_under, weights)}


@dataclass(frozen=True)
class PoissonDeviance(Loss):
    """2 (y ln(y / prediction) - y + prediction), the usual error for counts and rates.

    One event too many is a small miss where ten were expected, and a large one where none were.

    >>> [round(error, 2) for error in PoissonDeviance().errors([11, 1, 0], [10, 0.1, 0.1])]
    [0.1, 2.81, 0.2]
    """

    name = "Poisson deviance"
    measure = "deviance"
    aim = "one rate"
    aims_at_the_middle = False
    is_for_counts = True

    def errors(self, targets: Floats, predictions: Floats) -> list[float]:
        return [
            max(2 * (y * (log(y) - log(rate)) - y + rate), 0.0) if y else 2 * rate
            for y, rate in zip(targets, predictions)
        ]

    def checks(self, targets: Floats, predictions: Floats, weights: Weights) -> dict[str, float]:
        return {
            "actual events": sum(weighted(targets, weights)),
            "predicted events": sum(weighted(predictions, weights)),
        }


LOSSES: dict[str, type[Loss]] = {
    loss.name: loss for loss in (SquaredError, AbsoluteError, PinballLoss, PoissonDeviance)
}
"""The losses that a saved model can have."""
