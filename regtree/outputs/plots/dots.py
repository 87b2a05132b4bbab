"""What the dots of a plot stand for: single rows or, where events are rare, pools of rows.

Most insurance policies have no claim, and one claim in a month is a rate of 12 a year. So single
rows would show nothing of rates around 0.1. The events and exposures of many rows together do.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from math import isnan, nan
from typing import TypeVar

from ...arithmetic.stats import Floats, Weights, mean, picker, weighted
from ...model.tree import Tree
from .scales import Axis, axis_over, bulk

T = TypeVar("T")
Point = tuple[float, float]

GOLDEN_RATIO = 0.618034
"""Its multiples scatter evenly between 0 and 1, with no randomness."""

STRIP = 0.7
"""The share of a level's width that its dots and its fit take up."""

POOLED = "Events are rare, so a dot is the actual rate of many similar rows together."

POOL_EVENTS, MOST_POOLS = 50, 20
"""A rate from 50 events is off by about a seventh, which is steady enough to show a pattern."""

HEADROOM = 1.3
"""The rates of pools scatter around the predictions, so the axis goes beyond the highest one."""


def thinned(items: Sequence[T], most: int) -> Sequence[T]:
    """Return at most so many items, evenly spread, so that a picture's size is bounded."""
    return items if len(items) <= most else [items[i * len(items) // most] for i in range(most)]


def scattered(axis: Axis, values: Floats, stride: float = GOLDEN_RATIO) -> Floats:
    """Return where to draw values: levels spread across their strips, and unseen ones nowhere."""
    if not axis.levels:
        return values
    return [
        value + (i * stride % 1 - 0.5) * STRIP if axis.holds(value) else nan
        for i, value in enumerate(values)
    ]


def trend(places: Floats, values: Floats, weights: Weights, slices: int) -> list[Point]:
    """Return the mean value in slices of about equally many rows, in the order of their places.

    A slice stands at its middle row. Rows at the same place share a slice.

    >>> trend([1, 1, 2, 3], [10, 20, 30, 50], None, slices=2)
    [(1, 15.0), (3, 40.0)]
    """
    present = [row for row, place in enumerate(places) if not isnan(place)]
    present.sort(key=places.__getitem__)
    parts: dict[int, list[int]] = defaultdict(list)
    done = 0
    for _, equal in groupby(present, key=places.__getitem__):
        rows = list(equal)
        parts[(done + len(rows) // 2) * slices // len(present)] += rows
        done += len(rows)
    points = []
    for rows in parts.values():
        pick = picker(rows)
        middle = rows[len(rows) // 2]
        points.append((places[middle], mean(pick(values), weights and pick(weights))))
    return points


def has_rare_events(tree: Tree) -> bool:
    """Tell whether the tree predicts counts, of which a row has less than one on average."""
    fit = tree.root.fit
    return fit.events is not None and fit.events < fit.rows


def target_axis(tree: Tree, targets: Floats) -> Axis:
    """Return an axis for the dots of these targets."""
    if has_rare_events(tree):
        return axis_over([0.0, HEADROOM * max(node.fit.value for node in tree.nodes)])
    return axis_over(bulk(targets))


def target_dots(
    tree: Tree, x: Axis, places: Floats, targets: Floats, weights: Weights
) -> list[Point]:
    """Return the dots for some rows, which have these places along an axis."""
    if not has_rare_events(tree):
        return list(zip(scattered(x, places), targets))
    if x.levels:
        return [dot for dot in pool_each_place(places, targets, weights) if x.holds(dot[0])]
    events = sum(weighted(targets, weights))
    pools = min(int(events / POOL_EVENTS) + 2, MOST_POOLS)
    return trend(places, targets, weights, pools)


def pool_each_place(places: Floats, targets: Floats, weights: Weights) -> list[Point]:
    """Return the mean target of the rows at each place, such as each level."""
    return trend(places, targets, weights, slices=len(places))
