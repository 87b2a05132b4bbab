"""The small plotting kit that every plot uses: two axes, and marks between them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import inf, isnan, nan
from typing import TypeVar

from ...arithmetic.stats import Floats, Weights, mean, picker
from ..canvas.colours import FAINT, GRID, INK
from ..canvas.lettering import SIZE, abbreviated, text_width
from ..canvas.svg import label, moved, pixels, rectangle, tag
from .scales import Axis, Tick, share

T = TypeVar("T")
Point = tuple[float, float]

LABEL_WIDTH = 130
"""The widest that a level's name may be, beside an axis or aslant under one."""

GOLDEN_RATIO = 0.618034
"""Its multiples scatter evenly between 0 and 1, with no randomness."""

STRIP = 0.7
"""The share of a level's width that its dots and its fit take up."""

BEYOND = "A triangle marks rows beyond the scale."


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


def labelled(axis: Axis, most: int, width: float, size: float) -> Sequence[Tick]:
    """Return an axis's ticks, with the names of any levels shortened to this width."""
    ticks = axis.ticks(most)
    if not axis.levels:
        return ticks
    values, names = zip(*ticks)
    return list(zip(values, abbreviated(names, width, size)))


def widest(ticks: Iterable[Tick], size: float = SIZE) -> float:
    """Return the width of the widest label."""
    return max((text_width(text, size) for _, text in ticks), default=0.0)


@dataclass(frozen=True)
class Axes:
    """A rectangle of the picture with an axis along two sides. Its methods return markup."""

    left: float
    top: float
    width: float
    height: float
    x: Axis
    y: Axis

    def place(self, x: float, y: float) -> Point:
        """Return where a pair of values falls, kept inside the rectangle."""
        across = share(x, self.x.low, self.x.high)
        up = share(y, self.y.low, self.y.high)
        return self.left + across * self.width, self.top + (1 - up) * self.height

    def holds(self, point: Point) -> bool:
        """Tell whether a point is inside the rectangle."""
        return self.x.holds(point[0]) and self.y.holds(point[1])

    def frame(self, ticks: Iterable[Tick], size: float) -> str:
        """Draw the two axes, and these ticks of the upright one with a line across for each."""
        parts = []
        for value, text in ticks:
            _, y = self.place(0, value)
            parts.append(tag("path", d=f"M{pixels(self.left, y)}h{self.width:.0f}", stroke=GRID))
            parts.append(label(text, self.left - 4, y + size / 3, size, "end"))
        corner = f"M{pixels(self.left, self.top)}v{pixels(self.height)}h{pixels(self.width)}"
        return "".join(parts) + tag("path", d=corner, fill="none", stroke=FAINT)

    def labels_below(self, ticks: Iterable[Tick], size: float) -> str:
        """Draw the ticks of the lower axis, without any that would run into the one before."""
        parts, free = [], -inf
        for value, text in ticks:
            half = text_width(text, size) / 2
            x, y = self.place(value, self.y.low)
            x = min(x, self.left + self.width + size - half)  # the last may overhang by a letter
            if self.x.levels or x - half > free:
                parts.append(label(text, x, y + size + 3, size))
                free = x + half
        return "".join(parts)

    def labels_aslant(self, ticks: Iterable[Tick]) -> str:
        """Draw the ticks of the lower axis at an angle, where there is room for all."""
        return "".join(
            moved(*self.place(value, self.y.low), label(text, -6, SIZE, anchor="end"), turn=-45)
            for value, text in ticks
        )

    def dots(self, points: Iterable[Point], fill: str, size: float, most: int) -> str:
        """Draw at most so many points, and a triangle on the frame for any that lie beyond it."""
        inside: list[Point] = []
        outside: list[Point] = []
        for point in points:
            (inside if self.holds(point) else outside).append(point)
        places = (self.place(*point) for point in thinned(inside, most))
        # A line of no length with round ends is SVG's shortest dot.
        path = "".join(dict.fromkeys(f"M{x:.0f} {y:.0f}h0" for x, y in places))
        style = {"stroke": fill, "stroke_linecap": "round", "class_": "dots"}
        return tag("path", d=path, stroke_width=size, opacity=0.6, **style) + self.beyond(outside)

    def beyond(self, points: Sequence[Point]) -> str:
        """Draw a triangle on the frame for each point outside it, pointing to where that lies."""
        triangles = []
        for x, y in points:
            if isnan(x) or isnan(y) or self.holds((x, y)):
                continue
            if self.y.holds(y):
                outline = "l-6 -3v6z" if x > self.x.high else "l6 -3v6z"
            else:
                outline = "l-3 6h6z" if y > self.y.high else "l-3 -6h6z"
            triangles.append("M{:.0f} {:.0f}".format(*self.place(x, y)) + outline)
        path = "".join(dict.fromkeys(triangles))
        return tag("path", d=path, fill=INK, class_="beyond") if path else ""

    def line(self, points: Iterable[Point], stroke: str, size: float = 2, **style: str) -> str:
        """Draw a line through points. It has a gap at a NaN, and while it is off the scale."""
        path, pen = "", ""
        for one, other in pairwise(points):
            heights = one[1], other[1]
            if any(map(isnan, heights)) or max(heights) < self.y.low or min(heights) > self.y.high:
                continue
            start, end = pixels(*self.place(*one)), pixels(*self.place(*other))
            if start != pen:
                path += f"M{start}"
            if end != start:
                path += f"L{end}"
            pen = end
        return tag("path", d=path, fill="none", stroke=stroke, stroke_width=size, **style)

    def dashes(self, one: Point, other: Point) -> str:
        """Draw a thin, dashed line."""
        return self.line([one, other], INK, 1, stroke_dasharray="4 3")

    def area(self, one: Point, other: Point, **style: str | float) -> str:
        """Draw a rectangle from its lower left to its upper right corner."""
        left, bottom = self.place(*one)
        right, top = self.place(*other)
        return rectangle(left, top, right - left, bottom - top, **style)
