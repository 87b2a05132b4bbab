"""Where a diagram's boxes go, and how much of a tree fits on a page.

Boxes stand in levels. Places are worked out *across* a level and *along* the way from the root,
which are x and y, or y and x if the diagram runs sideways.
"""

from itertools import accumulate
from typing import NamedTuple

from ...model.nodes import fold
from ...model.tree import Tree
from ..canvas.lettering import text_width
from .diagram import Box, Diagram, Options, Style, Words, best_branches, passed
from .node_plots import PLOT_HEIGHT


class Page(NamedTuple):
    """The room for a tree, and how many ends to try in it: the first that fits, or the last."""

    width: float
    height: float
    ends: tuple[int, ...]


PAPER = Page(1000, 1400, (32, 24, 20, 16, 14, 12, 10, 8))
"""Shrunk from this size to the 17 by 24 cm of a printed page, text is still of 5 points."""

SLIDE = Page(1080, 520, (12, 10, 8, 6, 5, 4))
"""With a title and a legend, this fills a slide of 34 by 19 cm with text of 9 points."""

PADDING, LEADING = 6, 1.3
GAP = 12
"""The room between neighbours, and before a box. A node's number stands in it."""

SHORTEST_RUN, LONGEST_RUN, SLOPE = 20, 70, 1 / 12
"""An edge's curve is given more room, the further it has to go across."""

BRANCH_PLOT, LEAF_PLOT = 165, 75
"""The least width of a plot, without the labels beside it."""

BOLD, OWN_FONT, MONOSPACED = 1.1, 1.15, 0.62
"""How much wider bold text and the user's own font may be, and the em of a monospaced font."""


class Rectangle(NamedTuple):
    """A place in the picture."""

    x: float
    y: float
    width: float
    height: float


class Outline(NamedTuple):
    """How far a subtree reaches to each side of its root's centre, on each level from its own."""

    lefts: list[float]
    rights: list[float]


class Layout:
    """The places of a diagram's boxes and of the words on their edges.

    An edge's words sit right before its box and count as part of it, so nothing can overlap.
    """

    def __init__(self, diagram: Diagram) -> None:
        self.diagram, self.options = diagram, diagram.options
        boxes = diagram.boxes
        self.box_sizes = {box: self.turned(*self.box_size(box)) for box in boxes}
        self.edge_sizes = {box: self.turned(*self.text_size(box.edge)) for box in boxes}
        self.offsets: dict[Box, float] = {boxes[0]: 0.0}  # from the parent's centre
        lefts, rights = fold(boxes[0], self.outline)
        self.centres = {boxes[0]: -min(lefts)}
        for box in boxes:
            for child in box.children:
                self.centres[child] = self.centres[box] + self.offsets[child]
        self.starts = self.band_starts()
        self.width, self.height = self.turned(max(rights) - min(lefts), self.starts[-1])

    def turned(self, across: float, along: float) -> tuple[float, float]:
        """Return x and y for across and along, or the other way round."""
        return (along, across) if self.options.is_sideways else (across, along)

    def room(self, text: str, style: Style) -> float:
        """Return the width to allow a line."""
        width = text_width(text, style.size * BOLD if style.is_bold else style.size)
        if self.options.font:
            return max(OWN_FONT * width, MONOSPACED * style.size * len(text))
        return width

    def text_size(self, words: Words) -> tuple[float, float]:
        """Return the width and the height of some lines, with padding."""
        if not words.lines:
            return 0.0, 0.0
        width = max(self.room(*line) for line in words.lines)
        height = sum(style.size * LEADING for _, style in words.lines)
        return width + 2 * PADDING, height + PADDING

    def box_size(self, box: Box) -> tuple[float, float]:
        """Return the width and the height of a box, with any plot."""
        width, height = self.text_size(box.words)
        if not self.options.plots:
            return width, height
        least = BRANCH_PLOT if box.children else LEAF_PLOT
        return max(width, self.options.plots.margin + least), height + PLOT_HEIGHT + 2

    def level(self, box: Box) -> int:
        """Return the level on which a box stands."""
        if self.options.align_leaves and not box.children:
            return self.diagram.depth
        return box.place.depth

    def outline(self, box: Box, below: list[Outline]) -> Outline:
        """Put a box's subtrees side by side, as close as they go, and return the outline of all."""
        lefts: list[float] = []
        rights: list[float] = []
        shifts = [0.0]
        for child in below:
            shift = max((a + GAP - b for a, b in zip(rights, child.lefts)), default=0.0)
            lefts += [left + shift for left in child.lefts[len(lefts) :]]
            rights[: len(child.rights)] = [right + shift for right in child.rights]
            shifts.append(shift)
        middle = shifts[-1] / 2
        self.offsets.update(zip(box.children, [shift - middle for shift in shifts[1:]]))
        half = max(self.box_sizes[box][0], self.edge_sizes[box][0]) / 2
        levels = 1 + self.level(box) - box.place.depth  # an aligned leaf keeps its way down clear
        return Outline(
            [-half] * levels + [left - middle for left in lefts],
            [half] * levels + [right - middle for right in rights],
        )

    def band_starts(self) -> list[float]:
        """Return where each level's three bands start: edges' curves, their words, and boxes."""
        bands = [0.0] * 3 * (self.diagram.depth + 1)

        def widen(band: int, size: float) -> None:
            bands[band] = max(bands[band], size)

        for box in self.diagram.boxes:
            depth = box.place.depth
            if depth:
                widen(3 * depth, min(SHORTEST_RUN + SLOPE * abs(self.offsets[box]), LONGEST_RUN))
            widen(3 * depth + 1, self.edge_sizes[box][1] + GAP)
            widen(3 * self.level(box) + 2, self.box_sizes[box][1])
        return [0.0, *accumulate(bands)]

    def box_place(self, box: Box) -> Rectangle:
        """Return where a box is."""
        breadth, length = self.box_sizes[box]
        corner = self.turned(self.centres[box] - breadth / 2, self.starts[3 * self.level(box) + 2])
        return Rectangle(*corner, *self.turned(breadth, length))

    def edge_place(self, box: Box) -> Rectangle:
        """Return where the words on the edge to a box are."""
        breadth, length = self.edge_sizes[box]
        end = self.starts[3 * box.place.depth + 2] - GAP
        corner = self.turned(self.centres[box] - breadth / 2, end - length)
        return Rectangle(*corner, *self.turned(breadth, length))

    def route(self, parent: Box, child: Box) -> list[tuple[float, float]]:
        """Return an edge's six points: its start, the four of its curve, and its end."""
        band = 3 * child.place.depth
        start, leave, arrive = self.starts[band - 1 : band + 2]
        middle, end = (leave + arrive) / 2, self.starts[3 * self.level(child) + 2]
        return [
            *(self.turned(self.centres[parent], along) for along in (start + GAP, leave, middle)),
            *(self.turned(self.centres[child], along) for along in (middle, arrive, end)),
        ]


def page_sized(tree: Tree, options: Options) -> Diagram:
    """Return the largest diagram that can be read on a page. A highlighted path is shown whole."""
    required = {0} | passed(tree, options.highlight)
    page = SLIDE if options.is_slide else PAPER
    for ends in page.ends:
        diagram = Diagram(tree, options, best_branches(tree, ends, required), most_children=ends)
        layout = Layout(diagram)
        if layout.width <= page.width and layout.height <= page.height:
            break
    return diagram
