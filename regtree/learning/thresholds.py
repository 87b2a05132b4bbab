"""Where to put a threshold between two neighbouring values, so that it is easy to read."""

from math import ceil

from ..arithmetic.stats import rounded
from ..model.schema import DAY, Kind

HOUR, MINUTE = 3600, 60


def threshold_between(lower: float, upper: float, kind: Kind = "number") -> float:
    """Return a round value near the midpoint, with lower < threshold <= upper.

    The tree stores the rounded value, so the one that is printed is the one that is used.

    >>> threshold_between(6, 7), threshold_between(0.0012, 0.0013)
    (6.5, 0.00125)
    >>> threshold_between(0, 3 * DAY, "date") / DAY
    2.0
    """
    middle = lower / 2 + upper / 2  # lower + upper could overflow
    if kind == "date":
        starts = (float(ceil(middle / step) * step) for step in (DAY, HOUR, MINUTE, 1))
        return next(start for start in starts if start <= upper)
    threshold = rounded(middle, tolerance=upper / 10 - lower / 10)
    return threshold if lower < threshold <= upper else upper + 0.0  # -0.0 + 0.0 is 0.0
