"""What every whole plot has around its marks: named axes, a title, a key and notes."""

from collections.abc import Iterable, Mapping
from math import sqrt

from ..canvas.colours import COLOUR, INK, SERIES
from ..canvas.lettering import SIZE, abbreviated, shortened, text_width, wrapped
from ..canvas.svg import Svg, document, haloed, heading, label, moved, pixels, tag
from .axes import BEYOND, LABEL_WIDTH, Axes, Point, labelled, widest
from .scales import Axis

WIDTH, HEIGHT = 550, 330
"""The size of the space between the axes, unless many levels need more."""

TOP, MARGIN, TITLE_SIZE, NAME_SIZE = 44, 20, 15, 12
LINE_HEIGHT = 16
TICKS = 7
MOST_DOTS = 3000
SWATCH = 21
"""The room for a line's colour before its name in the key."""


def series_colours(count: int) -> list[str]:
    """Return a colour for each of so many lines. Many lines get the darker part of the scale."""
    if count <= len(SERIES):
        return list(SERIES[:count])
    return [COLOUR.at(0.2 + 0.8 * i / count) for i in range(count)]


class Figure:
    """One plot. Marks are added to its `parts`; what goes under them moves its `bottom` down."""

    def __init__(self, x: Axis, y: Axis, names: tuple[str, str], title: str) -> None:
        x_ticks, y_ticks = (labelled(axis, TICKS, LABEL_WIDTH, SIZE) for axis in (x, y))
        width = max(WIDTH, LINE_HEIGHT * len(x_ticks))
        height = max(HEIGHT, LINE_HEIGHT * len(y_ticks))
        is_aslant = x.levels and (widest(x_ticks) + SIZE) * len(x_ticks) > width
        slant = widest(x_ticks) / sqrt(2) if is_aslant else 0.0  # how far such a label reaches
        left = max(2 * MARGIN + widest(y_ticks), slant)
        self.axes = axes = Axes(left, TOP, width, height, x, y)
        self.width = left + width + MARGIN
        self.bottom = TOP + height + slant + 2 * MARGIN
        x_name, y_name = abbreviated(names, HEIGHT, NAME_SIZE)
        self.parts = [
            heading(shortened(title, width - MARGIN, TITLE_SIZE), left, TOP - MARGIN, TITLE_SIZE),
            axes.frame(y_ticks, SIZE),
            axes.labels_aslant(x_ticks) if is_aslant else axes.labels_below(x_ticks, SIZE),
            label(x_name, left + width / 2, self.bottom - 4, NAME_SIZE, fill=INK),
            moved(MARGIN, TOP + height / 2, label(y_name, 0, 0, NAME_SIZE, fill=INK), turn=-90),
        ]

    def dots(self, points: Iterable[Point], fill: str, size: float = 5) -> None:
        """Add points."""
        self.parts.append(self.axes.dots(points, fill, size, MOST_DOTS))

    def curves(self, curves: Mapping[str, Iterable[Point]]) -> None:
        """Add lines, and a key to them."""
        x = self.width  # the first name starts a line
        names = abbreviated(list(curves), WIDTH / 2)
        for name, points, colour in zip(names, curves.values(), series_colours(len(curves))):
            if x + SWATCH + text_width(name) > self.width:
                x = self.axes.left
                self.bottom += LINE_HEIGHT
            self.parts += [
                self.axes.line(points, colour, stroke_linejoin="round", class_="fit"),
                tag("path", d=f"M{pixels(x, self.bottom - 4)}h16", stroke=colour, stroke_width=2.5),
                label(name, x + SWATCH, self.bottom, anchor="start"),
            ]
            x += SWATCH + text_width(name) + MARGIN

    def mark(self, point: Point, text: str) -> None:
        """Ring a point and name it."""
        x, y = self.axes.place(*point)
        text = shortened(text, WIDTH, NAME_SIZE)
        half = text_width(text, NAME_SIZE) / 2
        middle = min(max(x, self.axes.left + half), self.width - MARGIN - half)
        self.parts += [
            tag("circle", cx=x, cy=y, r=6, fill="none", stroke=INK, stroke_width=1.5),
            haloed(heading(text, middle, y - LINE_HEIGHT, NAME_SIZE, "middle")),
        ]

    def note(self, text: str) -> None:
        """Add a sentence under the plot."""
        for line in wrapped(text, WIDTH):
            self.bottom += LINE_HEIGHT
            self.parts.append(label(line, self.axes.left, self.bottom, anchor="start"))

    def svg(self) -> Svg:
        """Return the picture."""
        if any('class="beyond"' in part for part in self.parts):
            self.note(BEYOND)
        return document(self.width, self.bottom + LINE_HEIGHT, self.parts)
