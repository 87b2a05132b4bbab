"""From a column to what a plot shows of it: the span of its axis, its ticks, and its dots."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import ceil, floor, isfinite, isnan, log10, nan
from sys import float_info

from ...arithmetic.stats import Floats, Weights, mean, picker, weighted
from ...inputs.cells import seconds
from ...model.schema import DAY, Feature
from ...model.tree import Tree
from ..lettering import FLOAT_DIGITS, suffixed
from ..text.notation import date_text

type Tick = tuple[float, str]
"""A value and its label, such as (6e9, "6B")."""

FEWEST_FOR_BULK = 5
"""Among fewer different values than this, none can be called an outlier."""

FENCE = 3
"""An outlier lies outside the middle four fifths of the values by this many times their range."""

ROOM = 0.04
"""The share of an axis that is added at each end, so that no dot sits on the frame."""

MOST_LABELS = 60
"""An axis names every level, up to this many."""

FIVE_DIGITS = 10_000
MONTH = 30.4 * DAY
MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 600, 6000, 60000)
SECOND_STEPS = (1, 15, 60, 900, 3600, 21600, DAY, 7 * DAY, 31 * DAY)


def share(value: float, low: float, high: float) -> float:
    """Return how far a value is from low to high, from 0 to 1; a half if they are the same."""
    half_range = high / 2 - low / 2  # halves cannot overflow
    if not half_range:
        return 0.5
    return min(max((value / 2 - low / 2) / half_range, 0.0), 1.0)


def bulk(values: Iterable[float]) -> tuple[float, float]:
    """Return the least and the greatest value, apart from outliers that would squeeze the rest.

    >>> bulk([1, 2, 3, 4, 5, 9]), bulk([1, 2, 3, 4, 5, 900])
    ((1, 9), (1, 5))
    """
    ascending = sorted(set(filter(isfinite, values))) or [0.0]
    if len(ascending) >= FEWEST_FOR_BULK:
        tenth = ceil(len(ascending) / 10)
        low, high = ascending[tenth], ascending[-1 - tenth]
        reach = FENCE * (high - low)
        ascending = [value for value in ascending if low - reach <= value <= high + reach]
    return ascending[0], ascending[-1]


@dataclass(frozen=True)
class Axis:
    """A range of values. Of `levels`, number i stands at i.

    If `is_log`, values are logarithms. If `is_share`, ticks are written as percentages.
    """

    low: float
    high: float
    is_date: bool = False
    levels: Sequence[str] = ()
    is_log: bool = False
    is_share: bool = False

    def holds(self, value: float) -> bool:
        """Tell whether a value is on the axis."""
        return self.low <= value <= self.high

    def steps(self, count: int) -> list[float]:
        """Return the ends of so many equal parts."""
        return [self.low * (1 - i / count) + self.high * (i / count) for i in range(count + 1)]

    def ticks(self, most: int) -> Sequence[Tick]:
        """Return the levels, or about so many round values, with their labels.

        >>> Axis(-0.2, 10.3).ticks(3), Axis(0, 7e9).ticks(2)
        ([(0.0, '0'), (5.0, '5'), (10.0, '10')], [(0.0, '0'), (5000000000.0, '5B')])
        """
        if self.levels:
            return list(enumerate(self.levels))[:: ceil(len(self.levels) / MOST_LABELS)]
        if self.is_log:
            return self.log_ticks(most)
        if self.is_date:
            return [(moment, date_text(moment)) for moment in self.dates(most)]
        rough = self.high / most - self.low / most
        if rough < max(abs(self.low) / 10**FLOAT_DIGITS, float_info.min):
            return [(self.low, tick_text(self.low))]
        power = floor(log10(rough))
        step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power >= rough)
        values = [round(value, -power) + 0.0 for value in multiples(step, self.low, self.high)]
        if len(values) < 2:
            return self.ticks(most + 1)
        return [(v, f"{100 * v:g}%" if self.is_share else tick_text(v)) for v in values]

    def log_ticks(self, most: int) -> list[Tick]:
        """Return 1, 2 and 5 times the powers of ten or, if those are too many, only the powers."""
        powers = range(floor(self.low), ceil(self.high) + 1)
        factors = (1, 2, 5) if 3 * (self.high - self.low) <= most else (1,)
        values = [factor * 10.0**power for power in powers for factor in factors]
        return [(log10(v), tick_text(v)) for v in values if self.holds(log10(v))]

    def dates(self, most: int) -> list[float]:
        """Return the starts of some years, months, days or hours in the range."""
        low, high = max(self.low, seconds(date.min)), min(self.high, seconds(date.max))
        rough = (high - low) / most
        if high - low <= 2 * MONTH:
            return multiples(next(step for step in SECOND_STEPS if step >= rough), low, high)
        step = next(months for months in MONTH_STEPS if months * MONTH >= rough)
        first_year, last_year = (int(date_text(moment // 1)[:4]) for moment in (low, high))
        months = map(int, multiples(step, first_year * 12, last_year * 12 + 11))
        starts = [seconds(date(month // 12, month % 12 + 1, 1)) for month in months]
        return list(filter(self.holds, starts))


def multiples(step: float, low: float, high: float) -> list[float]:
    """Return the multiples of a step from low to high."""
    return [k * step for k in range(ceil(low / step), floor(high / step) + 1)]


def tick_text(value: float) -> str:
    """Write a tick. One of four digits, which may be a year, gets neither a suffix nor a comma."""
    if abs(value) < FIVE_DIGITS:
        return f"{value:.{FLOAT_DIGITS}g}"
    return suffixed(value, FLOAT_DIGITS, suffixed_from=FIVE_DIGITS)


def axis_over(values: Iterable[float], is_date: bool = False, is_log: bool = False) -> Axis:
    """Return an axis that holds all these values, with a little room."""
    listed = list(values)
    low, high = min(listed), max(listed)
    room = high * ROOM - low * ROOM or abs(low) * ROOM or 0.5
    low, high = max(low - room, -float_info.max), min(high + room, float_info.max)
    return Axis(low, high, is_date, is_log=is_log)


def level_axis(levels: Sequence[str]) -> Axis:
    """Return an axis with a strip for each level."""
    return Axis(-0.5, len(levels) - 0.5, levels=levels)


def feature_axis(feature: Feature, values: Iterable[float]) -> Axis:
    """Return an axis for all of a category's levels, or for the bulk of these values."""
    if feature.kind == "category":
        return level_axis(feature.levels)
    if feature.is_boolean:
        return level_axis(["no", "yes"])
    return axis_over(bulk(values), is_date=feature.kind == "date")


# Dots. Each is a row or, where events are rare, a pool of rows. Most insurance policies have no
# claim, and one claim in a month is a rate of 12 a year. So single rows would show nothing of rates
# around 0.1. The events and exposures of many rows together do.

type Point = tuple[float, float]

GOLDEN_RATIO = 0.618034
"""Its multiples scatter evenly between 0 and 1, with no randomness."""

STRIP = 0.7
"""The share of a level's width that its dots and its fit take up."""

POOLED = "Events are rare, so a dot is the actual rate of many similar rows together."

POOL_EVENTS, MOST_POOLS = 50, 20
"""A rate from 50 events is off by about a seventh, which is steady enough to show a pattern."""

HEADROOM = 1.3
"""The rates of pools scatter around the predictions, so the axis goes beyond the highest one."""


def thinned[T](items: Sequence[T], most: int) -> Sequence[T]:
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
    return [
        (places[rows[len(rows) // 2]], mean_of(rows, values, weights)) for rows in parts.values()
    ]


def mean_of(rows: Sequence[int], values: Floats, weights: Weights) -> float:
    """Return the mean value of some rows."""
    pick = picker(rows)
    return mean(pick(values), weights and pick(weights))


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
