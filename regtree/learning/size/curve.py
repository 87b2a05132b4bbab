"""How the error on held-out rows depends on the penalty for a leaf."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf, sqrt, sumprod
from sys import float_info

from ...arithmetic.stats import picker, weighted
from ...model.losses import Loss
from ..validation.errors import steady_weights
from ..validation.folds import Validation
from .other_rows import row_errors
from .path import Grown


class Curve:
    """The held-out error at any penalty, from a tree that was `grown` for each fold.

    As the penalty falls, finer predictions take the place of coarser ones. Each such change moves
    the sums of the errors and of their squares, so running sums give them at every penalty at once.
    """

    def __init__(self, validation: Validation, grown: Sequence[Grown], loss: Loss) -> None:
        data, self.independent = validation.data, validation.independent
        weights = steady_weights(data)
        # A fold's tree pays its share for a leaf. A few very heavy rows could make it weigh more.
        full = sum(data.weights or weights) / sum(weights)
        self.rates = [
            full * sum(picker(fold.training)(weights)) / each.root.fit.weight
            for fold, each in zip(validation.folds, grown)
        ]
        held_out_weight = sum(picker(validation.held_out)(weights))
        shares = [weight / held_out_weight for weight in weights]
        changes = []
        for fold, each, rate in zip(validation.folds, grown, self.rates):
            for fit, rows, highest, lowest in each.uses(data, fold.held_out):
                errors = row_errors(fit, loss, data, rows)
                shared = weighted(errors, picker(rows)(shares))
                error, square = sum(shared), sumprod(shared, errors)
                changes.append((-highest / rate, error, square))
                if lowest >= 0:
                    changes.append((-lowest / rate, -error, -square))
        self.rising, errors_added, squares_added = zip(*sorted(changes))  # negated, for `bisect`
        self.errors = list(accumulate(errors_added))
        self.squares = list(accumulate(squares_added))

    def step(self, penalty: float) -> int:
        """Return the last change that has been made by this penalty."""
        return bisect_left(self.rising, -min(penalty, float_info.max)) - 1

    def error(self, penalty: float) -> float:
        """Return the mean held-out error at this penalty."""
        return max(self.errors[self.step(penalty)], 0.0)

    def standard_error(self, penalty: float) -> float:
        """Return how far that mean may be off."""
        variance = self.squares[self.step(penalty)] - self.error(penalty) ** 2
        return sqrt(max(variance, 0.0) / self.independent)

    @property
    def penalties(self) -> list[float]:
        """A penalty from each stretch over which the error stays the same."""
        return middles(sorted({-each for each in self.rising} - {inf} | {0.0}, reverse=True))


def middles(penalties: Sequence[float]) -> list[float]:
    """Return the geometric middle of each stretch above one of these falling penalties.

    >>> middles([9.0, 1.0, 0.0])
    [inf, 3.0, 0.0]
    """
    return [inf] + [sqrt(a) * sqrt(b) for a, b in pairwise(penalties)]
