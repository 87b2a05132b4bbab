"""The plotting kit: two axes with marks between them, and the whole figure around those."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf, isnan, sqrt

from ..canvas.colours import COLOUR, FAINT, GRID, INK, SERIES
from ..canvas.lettering import LINE_HEIGHT, SIZE, abbreviated, shortened, text_width, wrapped
from ..canvas.svg import Svg, document, haloed, heading, label, moved, pixels, rectangle, tag
from .dots import Point, thinned
from .scales import Axis, Tick, share

WIDTH, HEIGHT = 550, 330
"""The size of the space between the axes, unless many levels need more."""

TOP, MARGIN, TITLE_SIZE = 44, 20, 15
TICKS = 7
MOST_DOTS = 3000
SWATCH = 21
"""The room for a line's colour before its name in the key."""


LABEL_WIDTH = 170
"""The widest that a level's name may be, beside an axis or aslant under one."""


def scale_notes(markup: str) -> list[str]:
    """Return the sentence that explains triangles, if there are any."""
    return ["A triangle marks rows beyond the scale."] if 'class="beyond"' in markup else []


def labelled(axis: Axis, most: int, width: float) -> Sequence[Tick]:
    """Return an axis's ticks, with the names of any levels shortened to this width."""
    ticks = axis.ticks(most)
    if not axis.levels:
        return ticks
    values, names = zip(*ticks)
    return list(zip(values, abbreviated(names, width)))


def widest(ticks: Iterable[Tick]) -> float:
    """Return the width of the widest label."""
    return max((text_width(text) for _, text in ticks), default=0.0)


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

    def frame(self, ticks: Iterable[Tick]) -> str:
        """Draw the two axes, and these ticks of the upright one with a line across for each."""
        parts = []
        for value, text in ticks:
            _, y = self.place(0, value)
            parts.append(tag("path", d=f"M{pixels(self.left, y)}h{self.width:.0f}", stroke=GRID))
            parts.append(label(text, self.left - 4, y + SIZE / 3, "end"))
        corner = f"M{pixels(self.left, self.top)}v{pixels(self.height)}h{pixels(self.width)}"
        return "".join(parts) + tag("path", d=corner, fill="none", stroke=FAINT)

    def labels_below(self, ticks: Iterable[Tick]) -> str:
        """Draw the ticks of the lower axis, without any that would run into the one before."""
        parts, free = [], -inf
        for value, text in ticks:
            half = text_width(text) / 2
            x, y = self.place(value, self.y.low)
            x = min(x, self.left + self.width + SIZE - half)  # the last may overhang by a letter
            if self.x.levels or x - half > free:
                parts.append(label(text, x, y + SIZE + 2))
                free = x + half
        return "".join(parts)

    def labels_aslant(self, ticks: Iterable[Tick]) -> str:
        """Draw the ticks of the lower axis at an angle, where there is room for all."""
        return "".join(
            moved(*self.place(value, self.y.low), label(text, -6, SIZE, "end"), turn=-45)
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


class Figure:
    """One plot. Marks are added to its `parts` and sentences to its `notes`."""

    def __init__(
        self, x: Axis, y: Axis, names: tuple[str, str], title: str, height: float = HEIGHT
    ) -> None:
        x_ticks, y_ticks = (labelled(axis, TICKS, LABEL_WIDTH) for axis in (x, y))
        width = max(WIDTH, LINE_HEIGHT * len(x_ticks))
        height = max(height, LINE_HEIGHT * len(y_ticks))
        is_aslant = x.levels and (widest(x_ticks) + SIZE) * len(x_ticks) > width
        slant = widest(x_ticks) / sqrt(2) if is_aslant else 0.0  # how far such a label reaches
        left = max(2 * MARGIN + widest(y_ticks), slant)
        self.axes = axes = Axes(left, TOP, width, height, x, y)
        self.width = left + width + MARGIN
        self.bottom = TOP + height + slant + 2 * MARGIN
        self.notes: list[str] = []
        across, up = shortened(names[0], width), shortened(names[1], height + TOP)
        title = shortened(title, width - MARGIN, TITLE_SIZE)
        self.parts = [
            heading(title, left, TOP - MARGIN, TITLE_SIZE, "start"),
            axes.frame(y_ticks),
            axes.labels_aslant(x_ticks) if is_aslant else axes.labels_below(x_ticks),
            label(across, left + width / 2, self.bottom - 6, fill=INK),
            moved(MARGIN, TOP + height / 2, label(up, 0, 0, fill=INK), turn=-90),
        ]

    def dots(self, points: Sequence[Point], fill: str, size: float = 5) -> None:
        """Add points, or a sample of them."""
        self.parts.append(self.axes.dots(points, fill, size, MOST_DOTS))
        self.note_sample(MOST_DOTS, len(points))

    def note_sample(self, most: int, rows: int) -> None:
        """Say so if only some of the rows have dots."""
        if rows > most:
            self.notes.append(f"The dots are a sample of {most:,} of the {rows:,} rows.")

    def curves(self, curves: Mapping[str, Iterable[Point]]) -> None:
        """Add lines, and a key to them."""
        x = self.width  # the first name starts a line
        names = abbreviated(list(curves), WIDTH / 2)
        colours = list(SERIES)
        if len(curves) > len(SERIES):  # the darker part of the scale
            colours = [COLOUR.at(0.2 + 0.8 * i / len(curves)) for i in range(len(curves))]
        for name, points, colour in zip(names, curves.values(), colours):
            if x + SWATCH + text_width(name) > self.width:
                x = self.axes.left
                self.bottom += LINE_HEIGHT
            self.parts += [
                self.axes.line(points, colour, stroke_linejoin="round", class_="fit"),
                tag("path", d=f"M{pixels(x, self.bottom - 4)}h16", stroke=colour, stroke_width=2.5),
                label(name, x + SWATCH, self.bottom, "start"),
            ]
            x += SWATCH + text_width(name) + MARGIN

    def mark(self, point: Point, text: str) -> None:
        """Ring a point and name it."""
        x, y = self.axes.place(*point)
        text = shortened(text, WIDTH - 2 * MARGIN)
        half = text_width(text) / 2
        middle = min(max(x, self.axes.left + half), self.width - MARGIN - half)
        self.parts += [
            tag("circle", cx=x, cy=y, r=6, fill="none", stroke=INK, stroke_width=1.5),
            haloed(heading(text, middle, y - LINE_HEIGHT, SIZE, "middle")),
        ]

    def svg(self) -> Svg:
        """Return the picture, with each of its notes once."""
        for note in dict.fromkeys(self.notes + scale_notes("".join(self.parts))):
            for line in wrapped(note, WIDTH):
                self.bottom += LINE_HEIGHT
                self.parts.append(label(line, self.axes.left, self.bottom, "start"))
        return document(self.width, self.bottom + LINE_HEIGHT, self.parts)
