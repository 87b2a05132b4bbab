"""What the dots of a plot stand for: single rows or, where events are rare, pools of rows.

Most insurance policies have no claim, and one claim in a month is a rate of 12 a year. So single
rows would show nothing of rates around 0.1. The events and exposures of many rows together do.
"""

from ...arithmetic.stats import Floats, Weights, weighted
from ...model.tree import Tree
from .axes import Point, scattered, trend
from .scales import Axis, axis_over, bulk

POOLED = "Events are rare, so a dot is the actual rate of many similar rows together."

POOL_EVENTS, MOST_POOLS = 50, 20
"""A rate from 50 events is off by about a seventh, which is steady enough to show a pattern."""

HEADROOM = 1.3
"""The rates of pools scatter around the predictions, so the axis goes beyond the highest one."""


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
