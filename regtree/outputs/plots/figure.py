"""The plotting kit: two axes with marks between them, and the whole figure around those."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, pairwise
from math import inf, isnan, sqrt

from ..canvas import (
    COLOUR,
    FAINT,
    GRID,
    INK,
    SERIES,
    Svg,
    document,
    haloed,
    heading,
    label,
    moved,
    pixels,
    rectangle,
    tag,
)
from ..lettering import LINE_HEIGHT, SIZE, abbreviated, shortened, text_width, wrapped
from .scales import Axis, Point, Tick, share, thinned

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
    if not axis.levels:
        return axis.ticks(most)
    values, names = zip(*axis.ticks(most))
    return list(zip(values, abbreviated(names, width)))


def widest(ticks: Iterable[Tick]) -> float:
    """Return the width of the widest label."""
    return max((text_width(text) for _, text in ticks), default=0.0)


@dataclass
class Axes:
    """A rectangle of the picture with an axis along two sides. Its methods add to its `parts`."""

    left: float
    top: float
    width: float
    height: float
    x: Axis
    y: Axis
    parts: list[str] = field(default_factory=list)

    def path(self, steps: str, **style: str | float) -> None:
        """Draw a path, in SVG's notation."""
        self.parts.append(tag("path", d=steps, **style))

    def place(self, x: float, y: float) -> Point:
        """Return where a pair of values falls, kept inside the rectangle."""
        across = share(x, self.x.low, self.x.high)
        up = share(y, self.y.low, self.y.high)
        return self.left + across * self.width, self.top + (1 - up) * self.height

    def holds(self, point: Point) -> bool:
        """Tell whether a point is inside the rectangle."""
        return self.x.holds(point[0]) and self.y.holds(point[1])

    def frame(self, ticks: Iterable[Tick]) -> None:
        """Draw the two axes, and these ticks of the upright one with a line across for each."""
        for value, text in ticks:
            x, y = self.place(self.x.low, value)
            self.path(f"M{pixels(x, y)}h{self.width:.0f}", stroke=GRID)
            self.parts.append(label(text, x - 4, y + SIZE / 3, "end"))
        corner = f"M{pixels(self.left, self.top)}v{pixels(self.height)}h{pixels(self.width)}"
        self.path(corner, fill="none", stroke=FAINT)

    def labels_below(self, ticks: Iterable[Tick]) -> None:
        """Draw the ticks of the lower axis, without any that would run into the one before."""
        free = -inf
        for value, text in ticks:
            half = text_width(text) / 2
            x, y = self.place(value, self.y.low)
            x = min(x, self.left + self.width + SIZE - half)  # the last may overhang by a letter
            if self.x.levels or x - half > free:
                self.parts.append(label(text, x, y + SIZE + 2))
                free = x + half

    def dots(
        self, points: Sequence[Point], fill: str, size: float = 5, most: int = MOST_DOTS
    ) -> None:
        """Draw at most so many points, and a triangle on the frame for any that lie beyond it."""
        inside = thinned(list(filter(self.holds, points)), most)
        # A line of no length with round ends is SVG's shortest dot.
        steps = dict.fromkeys("M{:.0f} {:.0f}h0".format(*self.place(*point)) for point in inside)
        self.path(
            "".join(steps),
            stroke=fill,
            stroke_width=size,
            stroke_linecap="round",
            opacity=0.6,
            class_="dots",
        )
        self.beyond(points)

    def beyond(self, points: Sequence[Point]) -> None:
        """Draw a triangle on the frame for each point outside it, pointing to where that lies."""
        triangles = []
        for x, y in filterfalse(self.holds, points):
            if isnan(x) or isnan(y):
                continue
            if self.y.holds(y):
                outline = "l-6 -3v6z" if x > self.x.high else "l6 -3v6z"
            else:
                outline = "l-3 6h6z" if y > self.y.high else "l-3 -6h6z"
            triangles.append("M{:.0f} {:.0f}".format(*self.place(x, y)) + outline)
        if triangles:
            self.path("".join(dict.fromkeys(triangles)), fill=INK, class_="beyond")

    def line(self, points: Iterable[Point], stroke: str, size: float = 2, **style: str) -> None:
        """Draw a line through points. It has a gap at a NaN, and while it is off the scale."""
        steps, pen = "", ""
        for one, other in pairwise(points):
            heights = one[1], other[1]
            if any(map(isnan, heights)) or max(heights) < self.y.low or min(heights) > self.y.high:
                continue
            start, end = pixels(*self.place(*one)), pixels(*self.place(*other))
            if start != pen:
                steps += f"M{start}"
            if end != start:
                steps += f"L{end}"
            pen = end
        self.path(steps, fill="none", stroke=stroke, stroke_width=size, **style)

    def dashes(self, one: Point, other: Point) -> None:
        """Draw a thin, dashed line."""
        self.line([one, other], INK, 1, stroke_dasharray="4 3")

    def area(self, one: Point, other: Point, *content: str, **style: str | float) -> None:
        """Draw a rectangle from its lower left to its upper right corner."""
        left, bottom = self.place(*one)
        right, top = self.place(*other)
        self.parts.append(rectangle(left, top, right - left, bottom - top, *content, **style))


class Figure(Axes):
    """One plot, with a title and named axes. What is put under it moves its `bottom` down."""

    def __init__(
        self, x: Axis, y: Axis, names: tuple[str, str], title: str, height: float = HEIGHT
    ) -> None:
        x_ticks, y_ticks = (labelled(axis, TICKS, LABEL_WIDTH) for axis in (x, y))
        width = max(WIDTH, LINE_HEIGHT * len(x_ticks))
        height = max(height, LINE_HEIGHT * len(y_ticks))
        is_aslant = x.levels and (widest(x_ticks) + SIZE) * len(x_ticks) > width
        slant = widest(x_ticks) / sqrt(2) if is_aslant else 0.0  # how far such a label reaches
        left = max(2 * MARGIN + widest(y_ticks), slant)
        super().__init__(left, TOP, width, height, x, y)
        self.right, self.bottom = left + width, TOP + height + slant + 2 * MARGIN
        self.notes: list[str] = []
        across, up = shortened(names[0], width), shortened(names[1], height + TOP)
        title = shortened(title, width - MARGIN, TITLE_SIZE)
        self.parts += [
            heading(title, left, TOP - MARGIN, TITLE_SIZE, "start"),
            label(across, left + width / 2, self.bottom - 6, fill=INK),
            moved(MARGIN, TOP + height / 2, label(up, 0, 0, fill=INK), turn=-90),
        ]
        self.frame(y_ticks)
        if is_aslant:
            for value, text in x_ticks:
                slanted = label(text, -6, SIZE, "end")
                self.parts.append(moved(*self.place(value, y.low), slanted, turn=-45))
        else:
            self.labels_below(x_ticks)

    def note_sample(self, points: Sequence[Point], most: int = MOST_DOTS) -> None:
        """Say so if only some of these points have dots."""
        if len(points) > most:
            self.notes.append(f"The dots are a sample of {most:,} of the {len(points):,} rows.")

    def curves(self, curves: Mapping[str, Iterable[Point]]) -> None:
        """Draw lines, and a key to them."""
        colours = list(SERIES)
        if len(curves) > len(SERIES):  # the darker part of the scale
            colours = [COLOUR.at(0.2 + 0.8 * i / len(curves)) for i in range(len(curves))]
        x = self.right  # the first name starts a line
        for name, points, colour in zip(
            abbreviated(list(curves), WIDTH / 2), curves.values(), colours
        ):
            if x + SWATCH + text_width(name) > self.right:
                x = self.left
                self.bottom += LINE_HEIGHT
            self.line(points, colour, stroke_linejoin="round", class_="fit")
            self.path(f"M{pixels(x, self.bottom - 4)}h16", stroke=colour, stroke_width=2.5)
            self.parts.append(label(name, x + SWATCH, self.bottom, "start"))
            x += SWATCH + text_width(name) + MARGIN

    def mark(self, point: Point, text: str) -> None:
        """Ring a point and name it."""
        x, y = self.place(*point)
        text = shortened(text, WIDTH - 2 * MARGIN)
        half = text_width(text) / 2
        middle = min(max(x, self.left + half), self.right - half)
        self.parts += [
            tag("circle", cx=x, cy=y, r=6, fill="none", stroke=INK, stroke_width=1.5),
            haloed(heading(text, middle, y - LINE_HEIGHT, SIZE, "middle")),
        ]

    def svg(self) -> Svg:
        """Return the picture, with its notes."""
        for note in self.notes + scale_notes("".join(self.parts)):
            for line in wrapped(note, WIDTH):
                self.bottom += LINE_HEIGHT
                self.parts.append(label(line, self.left, self.bottom, "start"))
        return document(self.right + MARGIN, self.bottom + LINE_HEIGHT, self.parts)
