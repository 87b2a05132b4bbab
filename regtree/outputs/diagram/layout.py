"""Where a diagram's boxes go, and how much of a tree fits into its room.

Boxes stand in levels. Places are worked out *across* a level and *along* the way from the root,
which are x and y, or y and x if the diagram runs sideways.
"""

from itertools import accumulate
from typing import NamedTuple

from ...inputs.arguments import whole
from ...model.nodes import fold, walk
from ...model.paths import Place
from ...model.tree import Tree
from ..lettering import text_width
from .diagram import Box, Diagram, DiagramOptions, Options
from .node_plots import PLOT_HEIGHT
from .words import NARROW_WRAP, WIDEST_WRAP, Style, Words

type Pair = tuple[float, float]


class Room(NamedTuple):
    """The space for a tree, in pixels, and the widths at which its text may be wrapped to fit."""

    width: float
    height: float
    wraps: tuple[int, ...] = (WIDEST_WRAP, 150, 125)


PAGE = Room(1050, 1470)
"""Shrunk from this size to the 17 by 24 cm of a printed page, text is still of 5 points."""

SLIDE = Room(1160, 560)
"""With a title and a legend, this fills a slide of 34 by 19 cm with text of 9 points."""

PIXELS_PER_MM = 4.4
"""Printed at this scale, the smallest text is 2.5 mm high, or just over 7 points."""

PRINTED_HEIGHT = 900
"""About 20 cm, which leaves a page room for the key and a caption. A poster has more."""

MOST_ENDS = 32

MARGIN = 6
"""The room around the whole picture."""

PADDING, LEADING = 5, 1.25
GAP, NUMBER_GAP = 9, 13
"""The room between neighbours, and that before a box, in which its number stands."""

SHORTEST_RUN, LONGEST_RUN, SLOPE = 20, 70, 1 / 12
"""An edge's curve is given more room, the further it has to go across."""

BRANCH_PLOT, LEAF_PLOT = 185, 70
"""The least width of a plot, without the labels beside it."""

BOLD, OWN_FONT, MONOSPACED = 1.1, 1.15, 0.62
"""How much wider bold text and the user's own font may be, and the em of a monospaced font."""


class Rectangle(NamedTuple):
    """A place in the picture."""

    x: float
    y: float
    width: float
    height: float


type Outline = tuple[list[float], list[float]]
"""How far a subtree reaches from its root's centre on each level: to the left, and to the right."""


def shifted(places: list[float], shift: float) -> list[float]:
    """Return places across a level, all moved by the same distance."""
    return [place + shift for place in places]


class Layout:
    """The places of a diagram's boxes and of the words on their edges.

    An edge's words sit right before its box and count as part of it, so nothing can overlap.
    """

    def __init__(self, diagram: Diagram) -> None:
        self.diagram, self.options = diagram, diagram.options
        self.boxes = boxes = diagram.boxes
        self.depth = diagram.depth
        self.box_sizes = {box: self.turned(*self.box_size(box)) for box in boxes}
        self.edge_sizes = {box: self.turned(*self.text_size(box.edge)) for box in boxes}
        self.offsets: dict[Box, float] = {boxes[0]: 0.0}  # from the parent's centre
        lefts, rights = fold(boxes[0], self.outline)
        self.centres = {boxes[0]: -min(lefts)}
        for parent, child in diagram.edges:
            self.centres[child] = self.centres[parent] + self.offsets[child]
        self.starts = self.band_starts()
        self.width, self.height = self.turned(max(rights) - min(lefts), self.starts[-1])

    def turned(self, across: float, along: float) -> Pair:
        """Return x and y for across and along, or the other way round."""
        return (along, across) if self.options.is_sideways else (across, along)

    def line_width(self, text: str, style: Style) -> float:
        """Return the width to allow a line."""
        width = text_width(text, style.size * BOLD if style.is_bold else style.size)
        if self.options.font:
            return max(OWN_FONT * width, MONOSPACED * style.size * len(text))
        return width

    def text_size(self, words: Words) -> Pair:
        """Return the width and the height of some lines, with padding."""
        if not words.lines:
            return 0.0, 0.0
        width = max(self.line_width(*line) for line in words.lines)
        height = sum(style.size * LEADING for _, style in words.lines)
        return width + 2 * PADDING, height + PADDING

    def box_size(self, box: Box) -> Pair:
        """Return the width and the height of a box, with any plot."""
        width, height = self.text_size(box.words)
        if not self.options.plots:
            return max(width, NUMBER_GAP), max(height, NUMBER_GAP)  # it may have no words
        least = BRANCH_PLOT if box.children else LEAF_PLOT
        return max(width, self.options.plots.margin + least), height + PLOT_HEIGHT + 2

    def level(self, box: Box) -> int:
        """Return the level on which a box stands."""
        if self.options.align_leaves and not box.children:
            return self.depth
        return box.path.depth

    def outline(self, box: Box, below: list[Outline]) -> Outline:
        """Put a box's subtrees side by side, as close as they go, and return the outline of all."""
        lefts: list[float] = []
        rights: list[float] = []
        shifts, shift = [], 0.0
        for its_lefts, its_rights in below:
            shift = max((right + GAP - left for right, left in zip(rights, its_lefts)), default=0.0)
            shifts.append(shift)
            lefts += shifted(its_lefts[len(lefts) :], shift)
            rights[: len(its_rights)] = shifted(its_rights, shift)
        middle = shift / 2
        self.offsets.update(zip(box.children, shifted(shifts, -middle)))
        half = max(self.box_sizes[box][0], self.edge_sizes[box][0]) / 2
        number = NUMBER_GAP / 2 if self.options.is_sideways else 0  # it then stands between boxes
        levels = 1 + self.level(box) - box.path.depth  # an aligned leaf keeps its way down clear
        return (
            [-half - number] * levels + shifted(lefts, -middle),
            [half] * levels + shifted(rights, -middle),
        )

    def band_starts(self) -> list[float]:
        """Return where each level's three bands start: edges' curves, their words, and boxes."""
        bands = [0.0] * 3 * (self.depth + 1)

        def widen(band: int, size: float) -> None:
            bands[band] = max(bands[band], size)

        for box in self.boxes:
            depth = box.path.depth
            if depth:
                widen(3 * depth, min(SHORTEST_RUN + SLOPE * abs(self.offsets[box]), LONGEST_RUN))
            widen(3 * depth + 1, self.edge_sizes[box][1] + NUMBER_GAP)
            widen(3 * self.level(box) + 2, self.box_sizes[box][1])
        return [0.0, *accumulate(bands)]

    def stretch(self, factor: float) -> None:
        """Move the boxes apart, for a tree so many times as wide."""
        self.width *= factor
        if self.options.is_sideways:
            self.starts = [start * factor for start in self.starts]
        else:
            self.centres = {box: centre * factor for box, centre in self.centres.items()}

    def rectangle(self, box: Box, size: Pair, start: float) -> Rectangle:
        """Return the rectangle of a size, across and along, that is in line with a box."""
        corner = self.turned(self.centres[box] - size[0] / 2, start)
        return Rectangle(*corner, *self.turned(*size))

    def box_place(self, box: Box) -> Rectangle:
        """Return where a box is."""
        return self.rectangle(box, self.box_sizes[box], self.starts[3 * self.level(box) + 2])

    def edge_place(self, box: Box) -> Rectangle:
        """Return where the words on the edge to a box are."""
        size = self.edge_sizes[box]
        return self.rectangle(box, size, self.starts[3 * box.path.depth + 2] - NUMBER_GAP - size[1])

    def route(self, parent: Box, child: Box) -> list[Pair]:
        """Return an edge's six points: its start, the four of its curve, and its end."""
        band = 3 * child.path.depth
        start, leave, arrive = self.starts[band - 1 : band + 2]
        middle, end = (leave + arrive) / 2, self.starts[3 * self.level(child) + 2]
        return [
            *(
                self.turned(self.centres[parent], along)
                for along in (start + PADDING, leave, middle)
            ),
            *(self.turned(self.centres[child], along) for along in (middle, arrive, end)),
        ]


def room_for(options: Options) -> Room:
    """Return the room in which a tree can be read: in print, on a slide, or on a page."""
    if options.width:
        width = options.width * PIXELS_PER_MM - 2 * MARGIN
        return Room(width, max(width, PRINTED_HEIGHT), (*PAGE.wraps, NARROW_WRAP, 80, 60))
    if options.is_slide and options.plots:  # or else there would be room for just one split
        return Room(1.25 * SLIDE.width, 1.25 * SLIDE.height)
    return SLIDE if options.is_slide else PAGE


def fits(diagram: Diagram) -> bool:
    """Tell whether a diagram fits into its room."""
    layout, room = Layout(diagram), room_for(diagram.options)
    return layout.width <= room.width and layout.height <= room.height


def wrap_to_fit(diagram: Diagram) -> bool:
    """Wrap a diagram's text ever narrower until it fits, and tell whether it came to."""
    for wrap in room_for(diagram.options).wraps:
        diagram.wrap = wrap
        diagram.describe(diagram.root)
        if fits(diagram):
            return True
    return False


def fitted(options: Options) -> Diagram:
    """Return as much of a tree as fits. Only if wrapping is not enough are branches closed.

    The root's split and a highlighted path are drawn even if they do not fit.
    """
    if len(options.tree.leaves) <= MOST_ENDS:
        diagram = Diagram(options, range(len(options.tree.nodes)))
        if wrap_to_fit(diagram):
            return diagram
    diagram = Diagram(options)
    diagram.opened = {0} | diagram.on_path
    diagram.wrap = max(room_for(options).wraps[-1], NARROW_WRAP)
    for most in range(MOST_ENDS, 1, -1):
        diagram.most_children = most
        diagram.describe(diagram.root)
        if fits(diagram):
            break
    diagram.open_while(lambda: len(diagram.ends) <= MOST_ENDS and fits(diagram))
    wrap_to_fit(diagram)  # no narrower than it has to be
    return diagram


def diagram_of(tree: Tree, given: DiagramOptions) -> Diagram:
    """Return the diagram that the options ask for: to a depth, or else as much as fits."""
    options, depth = Options(tree, given), given.get("max_depth", "auto")
    if depth == "auto":
        return fitted(options)
    limit = tree.depth if depth is None else whole("max_depth", depth, 0)
    opened = [place.number for place in walk(Place(tree.root)) if place.depth < limit]
    diagram = Diagram(options, opened)
    if options.width:
        wrap_to_fit(diagram)
    return diagram
