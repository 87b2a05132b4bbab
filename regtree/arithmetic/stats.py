"""Statistics of lists of floats. Weights of `None` mean that every value counts once."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from math import frexp, fsum, hypot, isfinite, isqrt, ldexp, nan, sqrt, sumprod, ulp
from operator import itemgetter, mul

type Floats = Sequence[float]
type Weights = Floats | None

ROUNDING = 1e-10
"""Two sums of errors are equal up to rounding if they differ by less than this share."""

NEGLIGIBLE = ROUNDING / 1000
"""An error of this share in each term of a sum stays well within `ROUNDING`."""


def picker[T](positions: Sequence[int]) -> Callable[[Sequence[T] | Mapping[int, T]], Sequence[T]]:
    """Return a function that picks these positions from any list, at the speed of C.

    >>> picker([2, 0])("abc")
    ('c', 'a')
    """
    if len(positions) > 1:
        return itemgetter(*positions)
    return lambda values: tuple([values[i] for i in positions])


def weighted(values: Floats, weights: Weights) -> Floats:
    """Return each value times its weight."""
    return values if weights is None else list(map(mul, values, weights))


def mean(values: Floats, weights: Weights = None) -> float:
    """Return sum(w * v) / sum(w). The mean of equal values is exactly that value.

    >>> mean([0.1, 0.1, 0.1])
    0.1
    >>> mean([0, 10], weights=[3, 1])
    2.5
    """
    if values[0] == values[-1] and min(values) == max(values):
        return float(values[0])
    if weights is None:
        return fsum(values) / len(values)
    return fsum(map(mul, values, weights)) / fsum(weights)


def deviations(values: Floats, weights: Weights = None) -> list[float]:
    """Return each value less the mean.

    The mean of values near 1e9 is itself rounded at 1e-7. A second pass then takes out what the
    first one left.

    >>> deviations([1e9, 1e9 + 1])
    [-0.5, 0.5]
    """
    centre = mean(values, weights)
    centred = [value - centre for value in values]
    if ulp(centre) <= NEGLIGIBLE * abs(centred[0]):
        return centred
    rest = mean(centred, weights)
    return [value - rest for value in centred]


def squared_error(values: Floats, weights: Weights = None) -> float:
    """Return sum(w * (v - mean)**2), the error of predicting every value by the mean.

    >>> squared_error([5, 5, 8])
    6.0
    """
    centred = deviations(values, weights)
    return sumprod(weighted(centred, weights), centred)


def r_squared(actual: Floats, predicted: Floats, weights: Weights = None) -> float:
    """Return 1 - (the predictions' squared error) / (the mean's). For equal values, it is 1 or 0.

    >>> r_squared([1, 2, 3], [1, 2, 4])
    0.5
    """
    unit = magnitude(actual)  # so that no square overflows
    residuals = [(a - p) / unit for a, p in zip(actual, predicted)]
    error = sumprod(weighted(residuals, weights), residuals)
    total = squared_error([a / unit for a in actual], weights)
    if not total:
        return 0.0 if error else 1.0
    return 1 - error / total


def correlation(left: Floats, right: Floats, weights: Weights = None) -> float:
    """Return Pearson's correlation, or NaN if either list is constant.

    >>> round(correlation([1, 2, 3], [2, 4, 7]), 4)
    0.9934
    """
    roots = weights and [sqrt(weight) for weight in weights]
    a, b = (weighted(deviations(values, weights), roots) for values in (left, right))
    length_a, length_b = hypot(*a), hypot(*b)
    if not (length_a and length_b):
        return nan
    return max(-1.0, min(sumprod([v / length_a for v in a], [v / length_b for v in b]), 1.0))


def quantile(ascending: Floats, share: float, weights: Weights = None) -> float:
    """Return the value with this share of the weight below it; of two such values, their midpoint.

    >>> quantile([1, 2, 4, 100], 0.5), quantile([1, 2, 4, 100], 0.9)
    (3.0, 100.0)
    >>> quantile([1, 2, 4], 0.5, weights=[1, 1, 5])
    4.0
    """
    up_to = range(1, len(ascending) + 1) if weights is None else list(accumulate(weights))
    wanted, last = share * up_to[-1], len(ascending) - 1
    low = ascending[bisect_left(up_to, wanted * (1 - ROUNDING), hi=last)]
    high = ascending[bisect_right(up_to, wanted * (1 + ROUNDING), hi=last)]
    return float(low) if low == high else low / 2 + high / 2


def median(ascending: Floats, weights: Weights = None) -> float:
    """Return the value with half of the weight on each side."""
    return quantile(ascending, 0.5, weights)


def magnitude(values: Floats) -> float:
    """Return the power of two at or below the largest value. Dividing by it loses no digit.

    >>> magnitude([3.0, -100.0])
    64.0
    """
    largest = max(max(values), -min(values))
    return ldexp(0.5, frexp(largest)[1]) if largest else 1.0


def all_finite(values: Floats) -> bool:
    """Tell whether no value is NaN or infinite. A finite sum settles it in one quick pass."""
    return isfinite(sum(values)) or all(map(isfinite, values))


def rounded(value: float, tolerance: float, decimals: int = 4) -> float:
    """Round to `decimals` places, or to as many more as keep the change within `tolerance`.

    >>> rounded(3.14159265, tolerance=0.1), rounded(3.14159265, tolerance=1e-6)
    (3.1416, 3.141593)
    """
    while abs((short := round(value, decimals)) - value) > tolerance:
        decimals += 1
    return short + 0.0  # -0.0 + 0.0 is 0.0


def standard_error(values: Floats, weights: Weights = None) -> float:
    """Return the standard error of a weighted mean. With equal weights, it is s / sqrt(n).

    >>> standard_error([1, 3])
    1.0
    """
    n = len(values)
    if n < 2:
        return nan
    weights = weights or [1.0] * n
    centre, total = mean(values, weights), sum(weights)
    parts = weighted([value - centre for value in values], [weight / total for weight in weights])
    return sqrt(sumprod(parts, parts) * n / (n - 1))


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
    return (sum(weights) / hypot(*weights)) ** 2 if any(weights) else 1.0
