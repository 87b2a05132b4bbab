"""Where a number or a date can be cut, and the threshold that stands for the cut."""

from bisect import bisect_right
from itertools import compress
from operator import ne

from regtree.arithmetic.stats import picker, rounded
from regtree.data.dataset import Dataset
from regtree.learning.leaf_model import Cuts
from regtree.learning.sample import Rows
from regtree.model.schema import DAY


def changes(data: Dataset, feature: int, order: Rows, first: int, last: int) -> Cuts:
    """Return the places from `first` to `last` where the sorted rows' value changes.

    Only these can be cut: no threshold parts two rows with the same value.
    """
    column, distinct = data.columns[feature], data.distinct[feature]
    if distinct == len(column) or last < first:
        return range(first, last + 1)
    if column[order[first - 1]] == column[order[last]]:
        return ()
    if distinct * 12 > len(order):
        values = picker(order[first - 1 : last + 1])(column)
        return list(compress(range(first, last + 1), map(ne, values, values[1:])))
    places, place = [], first  # few values in long runs: jump from the end of one run to the next
    value = column.__getitem__
    while (place := bisect_right(order, value(order[place - 1]), place, key=value)) <= last:
        places.append(place)
        place += 1
    return places


def threshold_between(lower: float, upper: float) -> float:
    """Return a short number near the midpoint, with lower < threshold <= upper.

    The tree stores the rounded number, so the one that is printed is the one that is used.

    >>> threshold_between(6, 7), threshold_between(0.0012, 0.0013)
    (6.5, 0.00125)
    """
    threshold = rounded(lower / 2 + upper / 2, tolerance=upper / 10 - lower / 10)
    return threshold if lower < threshold <= upper else upper + 0.0


def date_between(lower: float, upper: float) -> float:
    """Return the start of a day, or else of an hour, minute or second, next to the midpoint.

    >>> date_between(0.0, 1.0 * DAY) / DAY, date_between(0.0, 4.0 * DAY) / DAY
    (1.0, 2.0)
    """
    middle = (lower + upper) / 2
    starts = (-(-middle // step) * step + 0.0 for step in (DAY, 3600, 60, 1))
    return next(start for start in starts if start <= upper)
