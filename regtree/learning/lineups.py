"""Line-ups: every two-way split is a cut in some line of the node's rows.

A plain number needs one line, the rows in its order. Missing values and categories are just other
ways to line the rows up, so one sweep serves them all.
"""

from collections.abc import Iterator
from itertools import accumulate, chain, combinations, pairwise
from math import inf

from ..arithmetic.stats import Floats, picker, rounded
from ..inputs.dataset import Dataset
from ..model.schema import DAY
from ..model.splits import Cut, Groups, Split
from .leaf_model import Cuts, Sweep
from .sample import Rows, Sample, changes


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


Lineup = tuple[Rows, Cuts]


def by_value(sample: Sample, feature: int) -> list[tuple[Rows, Floats]]:
    """Line the rows up by a number or date. Return each line with a column that ascends along it.

    Rows with a missing value stay together. They are tried as the highest value, then as the lowest.
    """
    order = sample.order(feature)
    if len(order) == len(sample.rows):
        return [(order, sample.data.columns[feature])]
    missing, (highest, lowest) = sample.missing(feature), sample.data.filled[feature]
    return [([*order, *missing], highest), ([*missing, *order], lowest)]


def level_rows(sample: Sample, feature: int) -> list[Rows]:
    """Return the rows of each level that the sample has. Missing values count as one more."""
    order = sample.order(feature)
    ends = [
        0,
        *changes(sample.data.columns[feature], order, 1, sample.data.distinct[feature]),
        len(order),
    ]
    levels = [order[start:end] for start, end in pairwise(ends) if end]
    return levels if len(order) == len(sample) else [*levels, sample.missing(feature)]


def by_rank(levels: list[Rows], least: int) -> Lineup:
    """Line up levels that are already in order, for cuts between one level and the next."""
    rows = list(chain.from_iterable(levels))
    return rows, [cut for cut in accumulate(map(len, levels)) if least <= cut <= len(rows) - least]


def by_subset(levels: list[Rows], least: int) -> Iterator[Lineup]:
    """Yield a line with a single cut for each way to make two groups of the levels."""
    for count in range(len(levels) - 1):
        for others in combinations(range(1, len(levels)), count):
            sides: list[list[int]] = [[*levels[0]], []]
            for position in range(1, len(levels)):
                sides[position not in others] += levels[position]
            yield by_rank([*sides], least)


def by_level(sweep: Sweep, levels: list[Rows], least: int, rival: float | None) -> Iterator[Lineup]:
    """Line the rows up by a category.

    Under squared error the best subset is a cut of the levels in order of their means (Fisher,
    1958), so L levels need L - 1 cuts instead of 2**(L - 1). That holds only while every cut is
    allowed. Given the gain of a `rival`, all subsets of up to ten levels are tried if the best cut
    would beat the rival but leaves too few rows.
    """
    levels = sorted(levels, key=sweep.rank)
    if len(levels) <= sweep.leaf.exhaustive_levels:
        yield from by_subset(levels, least)
        return
    rows, allowed = by_rank(levels, least)
    yield rows, allowed
    if rival is not None and len(allowed) < len(levels) - 1 and len(levels) <= 10:
        cuts, gains = sweep.gains(*by_rank(levels, 1), None)
        if (gain := max(gains)) > rival and cuts[gains.index(gain)] not in allowed:
            yield from by_subset(levels, least)


def split_into(
    data: Dataset, feature: int, groups: list[Rows], parts: list[Sample], multiway: bool
) -> Split:
    """Return the split that sends each group of a line-up, which is also a part, to its own child."""
    column, heaviest = data.columns[feature], 0
    for child, part in enumerate(parts):
        if part.weight > parts[heaviest].weight * (1 + 1e-12):
            heaviest = child
    missing, learnt, present = heaviest, False, groups
    if not data.complete[feature]:
        present = [[row for row in rows if column[row] == column[row]] for rows in groups]
        for child, rows in enumerate(groups):
            if len(present[child]) < len(rows):
                missing, learnt = child, True
    kind = data.features[feature].kind
    if kind == "category":
        levels = tuple(frozenset(picker(rows)(column)) for rows in present)
        return Groups(feature, levels, None if multiway else heaviest, missing, learnt)
    between = date_between if kind == "date" else threshold_between
    left, right = present
    return Cut(
        feature, between(column[left[-1]], column[right[0]]) if right else inf, missing, learnt
    )
