"""How much can be learnt from rows of unequal weight."""

from math import hypot, isqrt

from .stats import Floats

HEAVY = 5
"""How many times as much as the other heavy rows one row may weigh, in `steady`."""


def steady(weights: Floats) -> list[float]:
    """Return the weights, with a cap that keeps one row's luck from deciding for all.

    The cap is `HEAVY` times the weight of the row that is sqrt(n) places from the heaviest.
    """
    cap = HEAVY * sorted(weights)[-isqrt(len(weights))]
    return [min(weight, cap) for weight in weights]


def rows_worth(weights: Floats) -> float:
    """Return how many equal rows would tell as much: (sum w)**2 / sum(w**2), of steady weights.

    >>> rows_worth([3, 3, 3, 3]), round(rows_worth([1, 1, 4, 4]), 1)
    (4.0, 2.9)
    """
    weights = steady(weights)
    return (sum(weights) / hypot(*weights)) ** 2
