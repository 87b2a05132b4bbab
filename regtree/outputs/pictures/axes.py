"""The small plotting kit that every plot uses: two axes, and marks between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor, isfinite, log10

from ...arithmetic.stats import Floats
from ...inputs.cells import seconds
from ...model.schema import DAY, Feature
from ..notation import date_text
from .svg import GRID, LINE, label, point, share, shortened, tag, text_width

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    """A range of values. With `levels`, level i stands at i. With `is_log`, values are logarithms."""

    low: float
    high: float
    is_date: bool = False
    levels: Sequence[str] = ()
    is_log: bool = False

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Return round values in the range, with their labels.

        >>> Axis(-0.2, 10.3).ticks(3)
        [(0.0, '0'), (5.0, '5'), (10.0, '10')]
        """
        if self.levels:
            return [(float(i), level) for i, level in enumerate(self.levels)][
                :: ceil(len(self.levels) / (2 * most))
            ]
        if self.is_log:
            marks = [
                (log10(m) + e, f"{m * 10.0**e:g}")
                for e in range(floor(self.low), ceil(self.high) + 1)
                for m in (1, 2, 5)
            ]
            marks = [mark for mark in marks if self.low <= mark[0] <= self.high]
            return marks if len(marks) <= most + 2 else [mark for mark in marks if mark[0] % 1 == 0]
        if self.is_date:
            return [(moment, date_text(moment)) for moment in self.dates(max(most * 2 // 3, 2))]
        rough = self.high / most - self.low / most
        if rough < max(abs(self.low) * 1e-15, 1e-300):
            return [(self.low, f"{self.low:.15g}")]
        power = floor(log10(rough))
        step = next(step for m in (1, 2, 5, 10) if (step := m * 10.0**power) >= rough)
        values = [
            round(k * step, -power) + 0.0
            for k in range(ceil(self.low / step), floor(self.high / step) + 1)
        ]
        if len(values) < 2 and most < 12:
            return self.ticks(most + 1)
        return [(value, f"{value:.15g}") for value in values]

    def dates(self, most: int) -> list[float]:
        """Return the starts of some years, months, days or hours in the range."""
        low, high = max(self.low, seconds(date.min)), min(self.high, seconds(date.max))
        if high - low > 62 * DAY:
            first, last = (int(date_text(moment // 1)[:4]) for moment in (low, high))
            months = next(
                m
                for m in (1, 2, 3, 6, 12, 24, 60, 120, 600, 6000, 60000)
                if m * 30.4 * DAY * most >= high - low
            )
            counts = range(first * 12 // months * months, last * 12 + 12, months)
            starts = [
                seconds(date(count // 12, count % 12 + 1, 1)) for count in counts if count >= 12
            ]
        else:
            step = next(
                s
                for s in (1, 15, 60, 900, 3600, 21600, DAY, 7 * DAY, 31 * DAY)
                if s * most >= high - low
            )
            starts = [float(k * step) for k in range(ceil(low / step), floor(high / step) + 1)]
        return [start for start in starts if low <= start <= high]


def axis_over(
    values: Iterable[float], feature: Feature | None = None, is_log: bool = False
) -> Axis:
    """Return an axis that holds these values with a little room, or all of a category's levels."""
    if feature and feature.kind == "category":
        return Axis(-0.5, len(feature.levels) - 0.5, levels=feature.levels)
    present = list(filter(isfinite, values)) or [0.0]
    low, high = min(present), max(present)
    room = high / 25 - low / 25 or abs(low) / 25 or 0.5
    return Axis(
        max(low - room, -1.7e308),
        min(high + room, 1.7e308),
        bool(feature and feature.kind == "date"),
        is_log=is_log,
    )


def thinned(rows: Sequence[int], most: int) -> Sequence[int]:
    """Return at most so many rows, evenly spread, so that a picture's size is bounded."""
    return rows if len(rows) <= most else [rows[i * len(rows) // most] for i in range(most)]


def jittered(values: Floats) -> list[float]:
    """Spread points across their level's strip. The golden ratio scatters them with no randomness."""
    return [value + (i * 0.618034 % 1 - 0.5) * 0.6 for i, value in enumerate(values)]


@dataclass(frozen=True)
class Axes:
    """A rectangle of the picture with an axis along two sides. Each method returns markup."""

    left: float
    top: float
    width: float
    height: float
    x: Axis
    y: Axis

    def place(self, x: float, y: float) -> Point:
        """Return where a pair of values falls, kept inside the rectangle."""
        across = min(max(share(x, self.x.low, self.x.high), 0.0), 1.0)
        up = min(max(share(y, self.y.low, self.y.high), 0.0), 1.0)
        return self.left + across * self.width, self.top + (1 - up) * self.height

    def frame(self, size: float, most: int, grid: bool = True) -> str:
        """Draw the axes and their ticks."""
        bottom, right, parts = self.top + self.height, self.left + self.width, []
        for value, text in self.y.ticks(most):
            y = self.place(self.x.low, value)[1]
            parts += [
                tag("path", d=f"M{point(self.left)} {point(y)}H{point(right)}", stroke=GRID)
            ] * grid
            parts.append(
                label(shortened(text, 110, size), self.left - 4, y + size / 3, size, "end")
            )
        ticks, free = self.x.ticks(most), -1e9
        for value, text in ticks:
            text = shortened(text, self.width / len(ticks), size) if self.x.levels else text
            half = text_width(text, size) / 2
            if (x := min(self.place(value, self.y.low)[0], right + 6 - half)) - half > free:
                parts.append(label(text, x, bottom + size + 3, size))
                free = x + half - 2
        corner = f"M{point(self.left)} {point(self.top)}V{point(bottom)}H{point(right)}"
        return "".join([*parts, tag("path", d=corner, fill="none", stroke=LINE)])

    def dots(self, points: Iterable[Point], fill: str, size: float, opacity: float = 0.6) -> str:
        """Draw points: each is a line of no length with round ends, which is SVG's shortest dot."""
        places = (self.place(x, y) for x, y in points if x == x and y == y)
        path = "".join(dict.fromkeys(f"M{x:.0f} {y:.0f}h0" for x, y in places))
        return (
            tag(
                "path",
                d=path,
                stroke=fill,
                stroke_width=size,
                stroke_linecap="round",
                opacity=opacity,
                class_="dots",
            )
            if path
            else ""
        )

    def line(
        self, points: Iterable[Point], stroke: str, size: float = 2, dashed: bool = False
    ) -> str:
        """Draw a line through points."""
        places = dict.fromkeys(" ".join(map(point, self.place(x, y))) for x, y in points if y == y)
        dashes = "4 3" if dashed else None
        return (
            tag(
                "path",
                d="M" + "L".join(places),
                fill="none",
                stroke=stroke,
                stroke_width=size,
                stroke_dasharray=dashes,
                stroke_linejoin="round",
            )
            if places
            else ""
        )

    def area(self, one: Point, other: Point, fill: str, stroke: str | None = None) -> str:
        """Draw a rectangle between two corners."""
        (left, right), (top, bottom) = map(sorted, zip(self.place(*one), self.place(*other)))
        return tag(
            "rect", x=left, y=top, width=right - left, height=bottom - top, fill=fill, stroke=stroke
        )


def histogram(values: Floats, axis: Axis, bins: int) -> list[int]:
    """Return how many values fall in each of so many equal parts of the axis.

    >>> histogram([1, 2, 9], Axis(0, 10), bins=2)
    [2, 1]
    """
    counts = [0] * bins
    for value in values:
        counts[min(int(share(value, axis.low, axis.high) * bins), bins - 1)] += 1
    return counts
