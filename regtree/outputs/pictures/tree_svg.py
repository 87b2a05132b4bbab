"""A diagram as SVG, laid out here, with nothing installed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from .diagram import STYLES, Box, Diagram
from .node_plots import HEIGHT, NodePlots
from .svg import (
    ACCENT,
    FONT,
    INK,
    LINE,
    MUTED,
    RIBBON,
    Svg,
    document,
    ink_on,
    label,
    legend,
    point,
    tag,
    text_width,
    wrapped,
)

MARGIN, PADDING, GAP, EDGE_RUN, LEADING = 20, 8, 10, 30, 1.3


@dataclass
class Rectangle:
    """A size, and then a place."""

    width: float
    height: float
    x: float = 0.0
    y: float = 0.0


class Layout:
    """The sizes and places of a diagram's boxes and of the labels on their edges.

    A label sits right before its box and counts as part of it, so nothing can overlap.
    """

    def __init__(self, diagram: Diagram) -> None:
        self.diagram, options = diagram, diagram.options
        self.sideways = options.direction == "left-right"
        self.plots = options.data and NodePlots(diagram.tree, options.data)
        self.boxes = list(map(self.measured, diagram.boxes))
        self.labels = [
            Rectangle(max(self.room(line, 11) for line in box.edge) + 10, 14 * len(box.edge) + 3)
            if box.edge
            else Rectangle(0, 0)
            for box in diagram.boxes
        ]
        self.width, self.height = self.arranged()

    def room(self, text: str, size: float, bold: bool = False) -> float:
        """Return the width to allow a line. The user's own font may be wide, or monospaced."""
        width = text_width(text, size, bold)
        return max(1.15 * width, 0.62 * size * len(text)) if self.diagram.options.font else width

    def measured(self, box: Box) -> Rectangle:
        """Return a box's size."""
        width = max(self.room(line.text, *STYLES[line.style]) for line in box.lines) + 2 * PADDING
        height = sum(STYLES[line.style][0] * LEADING for line in box.lines) + PADDING + 2
        return (
            Rectangle(max(width, self.plots.width(box)), height + HEIGHT)
            if self.plots
            else Rectangle(width, height)
        )

    def arranged(self) -> tuple[float, float]:
        """Place every rectangle, and return the size of the whole."""

        def extents(
            rectangle: Rectangle,
        ) -> tuple[float, float]:  # across the levels, and along them
            return (
                (rectangle.height, rectangle.width)
                if self.sideways
                else (rectangle.width, rectangle.height)
            )

        parents = [box.parent for box in self.diagram.boxes]
        depths: list[int] = []
        for parent in parents:
            depths.append(0 if parent is None else depths[parent] + 1)
        breadths = [
            max(extents(box)[0], extents(edge)[0]) for box, edge in zip(self.boxes, self.labels)
        ]
        across = centres(parents, breadths, GAP)
        bands = [0.0] * (
            3 * max(depths) + 3
        )  # for each level: the edges' run, their labels, the boxes
        for node, (parent, depth) in enumerate(zip(parents, depths)):
            run = (
                0
                if parent is None
                else min(EDGE_RUN - 8 + abs(across[node] - across[parent]) / 12, 70)
            )
            sizes = (
                run,
                extents(self.labels[node])[1] + 7 * bool(depth),
                extents(self.boxes[node])[1],
            )
            for band, size in enumerate(sizes, 3 * depth):
                bands[band] = max(bands[band], size)
        starts = [0.0, *accumulate(bands)]
        self.level_ends = [starts[3 * depth + 3] for depth in depths]
        self.label_starts = [starts[3 * depth + 1] for depth in depths]
        for centre, depth, box, edge in zip(across, depths, self.boxes, self.labels):
            for rectangle, along in (
                (box, starts[3 * depth + 2]),
                (edge, starts[3 * depth + 2] - 7 - extents(edge)[1]),
            ):
                side = centre - extents(rectangle)[0] / 2
                rectangle.x, rectangle.y = (along, side) if self.sideways else (side, along)
        breadth = max(centre + each / 2 for centre, each in zip(across, breadths))
        return (starts[-1], breadth) if self.sideways else (breadth, starts[-1])

    def edge(self, node: int, parent: int) -> str:
        """Draw a ribbon from a parent to a child, as wide as the child's share of the rows."""
        box, start, end = self.diagram.boxes[node], self.boxes[parent], self.boxes[node]
        a, b = (
            (r.y + r.height / 2, r.x) if self.sideways else (r.x + r.width / 2, r.y)
            for r in (start, end)
        )
        leave, arrive = self.level_ends[parent], self.label_starts[node]
        middle = (leave + arrive) / 2
        stops = [(a[0], a[1] + 9), (a[0], leave), (a[0], middle), (b[0], middle), (b[0], arrive), b]
        texts = [" ".join(map(point, stop[::-1] if self.sideways else stop)) for stop in stops]
        path = "M{}L{}C{} {} {}L{}".format(*texts)
        stroke = RIBBON[box.highlighted]
        return tag(
            "path",
            d=path,
            fill="none",
            stroke=stroke,
            stroke_width=1.2 + 15 * box.share,
            class_="edge",
        )

    def edge_label(self, box: Box, place: Rectangle) -> str:
        """Draw the words on an edge."""
        middle, ink = place.x + place.width / 2, "#a34700" if box.highlighted else INK
        lines = [
            label(line, middle, place.y + 12.5 + 14 * i, fill=ink)
            for i, line in enumerate(box.edge)
        ]
        back = tag(
            "rect", x=place.x, y=place.y, width=place.width, height=place.height, rx=6, fill="#fff"
        )
        return tag("g", back + "".join(lines), class_="condition")

    def node(self, box: Box, place: Rectangle) -> str:
        """Draw a box."""
        is_branch = box.kind == "branch"
        outline = ACCENT if box.highlighted else LINE if is_branch else MUTED
        parts = [
            tag(
                "rect",
                x=place.x,
                y=place.y,
                width=place.width,
                height=place.height,
                rx=6,
                fill=box.fill,
                stroke=outline,
                stroke_width=2.5
                if box.highlighted
                else 1.5
                if box.kind == "hidden"
                else 1
                if is_branch
                else 0.6,
                stroke_dasharray="5 3" if box.kind == "hidden" else None,
            )
        ]
        y = place.y + 2
        for text, style in box.lines:
            size, bold = STYLES[style]
            ink = (INK if bold else MUTED) if is_branch else ink_on(box.fill)
            x, anchor = (
                (place.x + PADDING, "start")
                if style == "term"
                else (place.x + place.width / 2, "middle")
            )
            parts.append(label(text, x, y := y + size * LEADING, size, anchor, ink, bold))
        if self.plots:
            top = place.y + place.height - HEIGHT - 2
            parts.append(
                tag(
                    "rect",
                    x=place.x + 2,
                    y=top,
                    width=place.width - 4,
                    height=HEIGHT,
                    rx=4,
                    fill="#fff",
                )
            )
            parts.append(self.plots.draw(box, place.x, top, place.width))
        return tag("g", "".join(parts), class_=f"node {box.kind}")

    def parts(self) -> list[str]:
        """Draw the edges, with a highlighted path on top, and then the labels and boxes over them."""
        boxes = self.diagram.boxes
        order = sorted(enumerate(boxes), key=lambda item: item[1].highlighted)
        edges = [self.edge(node, box.parent) for node, box in order if box.parent is not None]
        labels = [self.edge_label(box, place) for box, place in zip(boxes, self.labels) if box.edge]
        return [*edges, *labels, *map(self.node, boxes, self.boxes)]


def to_svg(diagram: Diagram) -> Svg:
    """Return the diagram with its title above, and its legend and footnotes below."""
    drawing, options = Layout(diagram), diagram.options
    notes = diagram.footnotes
    if options.data:
        notes = [
            *wrapped(
                f"Each plot has {diagram.tree.target} going up, and the fit in orange.", 560, 11
            ),
            *notes,
        ]
    titles = wrapped(options.title, max(drawing.width, 400) / 1.15, 17) if options.title else []
    notes_width = max((drawing.room(note, 11) + 24 for note in notes), default=0)
    title_width = max((drawing.room(title, 17, bold=True) for title in titles), default=0)
    width = max(drawing.width, 160 + notes_width, title_width) + 2 * MARGIN
    top = MARGIN + 22 * len(titles) + 10 * bool(titles)
    foot = top + drawing.height + 14
    parts = [
        label(title, width / 2, MARGIN + 14 + 22 * i, 17, fill=INK, bold=True)
        for i, title in enumerate(titles)
    ]
    parts.append(
        tag(
            "g",
            "\n".join(drawing.parts()),
            transform=f"translate({point((width - drawing.width) / 2)} {point(top)})",
        )
    )
    parts.append(
        legend(
            diagram.legend_title,
            diagram.number(diagram.low),
            diagram.number(diagram.high),
            MARGIN,
            foot,
        )
    )
    parts += [
        label(note, MARGIN + 184, foot + 11 + 15 * i, anchor="start")
        for i, note in enumerate(notes)
    ]
    return document(
        width, foot + max(44, 15 * len(notes)) + MARGIN - 6, parts, options.font or FONT
    )


@dataclass
class Outline:
    """One side of a subtree: how far it reaches on each level, deepest first, plus a common `shift`."""

    reaches: list[float]
    shift: float = 0.0

    def at(self, level: int) -> float:
        """Return the reach on a level, where the top one is 0."""
        return self.reaches[-1 - level] + self.shift

    def in_front_of(self, other: "Outline") -> "Outline":
        """Return this outline, continued by the other where that goes deeper. The longer is reused."""
        if len(self.reaches) >= len(other.reaches):
            return self
        for level in range(len(self.reaches)):
            other.reaches[-1 - level] = self.at(level) - other.shift
        return other


def centres(parents: Sequence[int | None], widths: Sequence[float], gap: float) -> list[float]:
    """Return each node's centre, with the leftmost edge at 0. Parents must come before children.

    >>> centres([None, 0, 0], [10, 20, 20], gap=4)
    [22.0, 10.0, 34.0]
    """
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents):
        if parent is not None:
            children[parent].append(node)
    offsets = [0.0] * len(parents)  # from the parent's centre
    outlines: dict[int, tuple[Outline, Outline]] = {}
    for node in reversed(range(len(parents))):
        left, right = Outline([]), Outline([])
        for child in children[node]:
            near, far = outlines.pop(child)
            shared = range(min(len(right.reaches), len(near.reaches)))
            near.shift += (
                push := max((right.at(i) + gap - near.at(i) for i in shared), default=0.0)
            )
            far.shift += push
            offsets[child], left, right = push, left.in_front_of(near), far.in_front_of(right)
        middle = offsets[children[node][-1]] / 2 if children[node] else 0.0
        for child in children[node]:
            offsets[child] -= middle
        for outline, edge in (left, -widths[node] / 2), (right, widths[node] / 2):
            outline.shift -= middle
            outline.reaches.append(edge - outline.shift)
        outlines[node] = left, right
    places = [-min(outlines[0][0].reaches) - outlines[0][0].shift]
    for node, parent in enumerate(parents):
        if parent is not None:
            places.append(places[parent] + offsets[node])
    return places
