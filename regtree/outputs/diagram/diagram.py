"""What a tree diagram shows: its options, boxes, colours and notes. Each writer reads this."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal, TypedDict

from ...errors import RegtreeError
from ...inputs.arguments import amount, one_of, whole
from ...inputs.checks import prediction_row
from ...inputs.roles import given_rows
from ...model.nodes import walk
from ...model.paths import Path
from ...model.tree import Tree
from ..canvas import FAINT, MUTED, PALETTES, RIBBON, WHITE
from ..lettering import flowed, listed, readable, text_width
from ..plots.scales import share
from .node_plots import NodePlots
from .words import NOTE_WIDTH, PARTS, Line, Wording, Words, styled

NARROWEST = 45
"""A diagram of fewer millimetres could not hold two boxes. The width may be in another unit."""

THINNEST_EDGE, WIDEST_EDGE = 1.2, 16.2

INDENT = "    "


class DiagramOptions(TypedDict, total=False):
    """The options of every method that draws. docs/diagrams.md describes them."""

    data: object
    highlight: object
    max_depth: int | Literal["auto"] | None
    direction: str
    title: str | None
    font: str | None
    digits: int | None
    unit: str | None
    palette: str
    align_leaves: bool
    slide: bool
    show: Iterable[str]
    labels: Mapping[str, str] | None
    width: float | None


def check_option_names(given: DiagramOptions) -> None:
    """Refuse an option that no diagram has."""
    for name in given:
        one_of("option", name, DiagramOptions.__annotations__)


def relabelled(tree: Tree, labels: object) -> Tree:
    """Return the tree with other names for some of its features, or for its target."""
    if not isinstance(labels, Mapping):
        raise RegtreeError('labels must give each column a name, as in {"sq_ft": "Floor area"}.')
    schema = tree.schema
    for column in labels:
        one_of("column", column, [*schema.names, schema.target])
    features = tuple(replace(f, name=str(labels.get(f.name, f.name))) for f in tree.features)
    target = str(labels.get(schema.target, schema.target))
    return replace(tree, schema=replace(schema, features=features, target=target))


def shown_parts(show: object) -> list[str]:
    """Return the parts to show, which may be given as one text with commas."""
    if isinstance(show, str):
        show = show.replace(",", " ").split()
    if not isinstance(show, Iterable):
        raise RegtreeError(f"show must list some of: {', '.join(PARTS)}.")
    return [one_of("part to show", part, PARTS) for part in show]


class Options:
    """The options, checked and with their defaults, and the `tree` under any labels."""

    def __init__(self, tree: Tree, given: DiagramOptions) -> None:
        check_option_names(given)
        self.tree = relabelled(tree, given["labels"]) if given.get("labels") else tree
        self.title = str(given.get("title") or "")
        self.font = str(given.get("font") or "")
        self.unit = str(given.get("unit") or "")
        self.show = shown_parts(given.get("show", PARTS))
        self.palette = PALETTES[one_of("palette", given.get("palette", "colour"), PALETTES)]
        direction = given.get("direction", "top-down")
        self.is_sideways = one_of("direction", direction, ("top-down", "left-right")) != "top-down"
        self.align_leaves = given.get("align_leaves")
        self.is_slide, self.width = given.get("slide"), given.get("width")
        if self.width is not None and amount("width", self.width) < NARROWEST:
            raise RegtreeError(f"width is in millimetres, and must be {NARROWEST} or more.")
        if self.width and self.is_slide:
            raise RegtreeError("A slide has no printed width. Leave out one of the two.")
        digits, row, data = given.get("digits"), given.get("highlight"), given.get("data")
        self.digits = None if digits is None else whole("digits", digits, 1)
        self.highlight = None if row is None else prediction_row(tree.schema, row)
        self.plots = None
        if data is not None:
            self.plots = NodePlots(self.tree, given_rows(tree, data, "data"), self.palette)


@dataclass(eq=False)
class Box:
    """A node, with the words on the edge that leads to it. A closed branch has no children."""

    path: Path
    edge: Words
    words: Words = Words([])
    children: list[Box] = field(default_factory=list)

    @property
    def kind(self) -> str:
        """Whether it is an open "branch", a "hidden" one or a "leaf"."""
        if self.children:
            return "branch"
        return "hidden" if self.path.node.children else "leaf"


class Diagram(Wording):
    """The boxes of the root and of the nodes whose parents are `opened`.

    A multiway branch shows only the `most_children` that have the most rows. After a change to
    either, or to `wrap`, `describe` brings the boxes up to date.
    """

    def __init__(self, options: Options, opened: Iterable[int] = ()) -> None:
        tree = options.tree
        super().__init__(tree, options.show, options.digits, options.unit)
        self.options, self.opened, self.most_children = options, set(opened), len(tree.nodes)
        values = [leaf.fit.value for leaf in tree.leaves]
        self.low, self.high = min(values), max(values)
        steps = [] if options.highlight is None else tree.steps(options.highlight)
        self.on_path = {path.number for path in steps}
        self.root = Box(Path(tree.root), Words([]))
        self.describe(self.root)

    @property
    def boxes(self) -> list[Box]:
        """All the boxes, parents first and left to right."""
        return list(walk(self.root))

    @property
    def ends(self) -> list[Box]:
        """The leaves and the closed branches."""
        return [box for box in self.boxes if not box.children]

    @property
    def edges(self) -> list[tuple[Box, Box]]:
        """Each parent with each of its children."""
        return [(parent, child) for parent in self.boxes for child in parent.children]

    @property
    def depth(self) -> int:
        """The depth of the deepest box."""
        return max(box.path.depth for box in self.boxes)

    def describe(self, top: Box) -> None:
        """Give a box its words and its children, and likewise all the boxes below it."""
        for box in walk(top):
            box.children = []
            if not box.path.node.children:
                box.words = self.leaf_words(box.path)
            elif box.path.number in self.opened:
                ways = box.path.children
                box.children = [Box(path, self.edge_words(path)) for path in self.drawn(ways)]
                surplus = len(box.path.node.children) - len(box.children)
                box.words = self.branch_words(box.path, ways[-1], surplus)
            else:
                box.words = self.hidden_words(box.path)

    def drawn(self, ways: list[Path]) -> list[Path]:
        """Return the children for which there is room: the highlighted one, and the commonest."""
        paths = [path for path in ways if not path.is_rest]
        paths.sort(key=lambda path: (path.number not in self.on_path, -path.node.fit.weight))
        return sorted(paths[: self.most_children], key=lambda path: path.number)

    def open_while(self, fits: Callable[[], bool]) -> None:
        """Open each branch with which the diagram still fits, from the one that gains the most."""
        waiting = self.ends
        while waiting := [box for box in waiting if box.kind == "hidden"]:
            box = max(waiting, key=lambda box: self.tree.error_removed(box.path.node))
            waiting.remove(box)
            self.opened.add(box.path.number)
            self.describe(box)
            if not fits():
                self.opened.remove(box.path.number)
                self.describe(box)
            waiting += box.children

    # Colours

    def colour(self, value: float) -> str:
        """Return the colour of a prediction. The scale spans all the leaves, shown or not."""
        return self.options.palette.at(share(value, self.low, self.high))

    def fill(self, box: Box) -> str:
        """Return the colour of a box."""
        return WHITE if box.children else self.colour(box.path.node.fit.value)

    def border(self, box: Box) -> tuple[str, float]:
        """Return the colour and the width of the line around a box."""
        if box.path.number in self.on_path:
            return self.options.palette.accent, 2.5
        return FAINT if box.children else MUTED, 1.0

    def ribbon(self, box: Box) -> tuple[str, float]:
        """Return the colour and the width of the edge that leads to a box."""
        colour = self.options.palette.path if box.path.number in self.on_path else RIBBON
        return colour, THINNEST_EDGE + (WIDEST_EDGE - THINNEST_EDGE) * self.share(box.path.node.fit)

    # Around the tree

    def number(self, box: Box) -> list[Line]:
        """Return a box's number, if that is asked for or the key refers to it."""
        is_shown = "node" in self.show or any(self.entries(box))
        return styled([f"#{box.path.number}"] if is_shown else [])

    def legend(self) -> tuple[str, str, str]:
        """Return the title of the colour scale, and the words at its two ends."""
        return self.tree.predicted, self.value(self.low), self.value(self.high)

    def entries(self, box: Box) -> Iterator[list[str]]:
        """Yield in full what a box and its edge leave out. That is for paper, with no tooltips."""
        if self.options.width and "notes" in self.show:
            if box.edge.whole:
                name = self.tree.features[box.path.step.feature].name
                yield [f"To #{box.path.number}, {name}: ", *box.edge.whole]
            if box.words.whole:
                yield [f"#{box.path.number} ", *box.words.whole]

    def key(self, width: float) -> Iterator[str]:
        """Yield the lines of all those entries, each of which hangs from its first."""
        for box in self.boxes:
            for entry in self.entries(box):
                first, *rest = flowed(entry, width - text_width(INDENT))
                yield from [first, *(INDENT + line for line in rest)]

    def notes(self) -> list[str]:
        """Return the sentences that go under the diagram. Which error it shows is always said."""
        tree, notes = self.tree, []
        if tree.root.fit.rows and "error" in self.show:
            kind = "held-out error" if tree.held_out else "training error: expect more on new rows"
            notes.append(f"{tree.loss.measure} is {kind}.")
        if "notes" not in self.show:
            return notes
        if tree.root.fit.rows:
            notes.append(f"An edge is as wide as its share of the {self.weight_name}.")
        hidden = len(tree.leaves) - [box.kind for box in self.boxes].count("leaf")
        if hidden:
            notes.append(f"{hidden:,} of {len(tree.leaves):,} leaves are hidden.")
        if self.options.highlight is not None:
            predicted = self.value(tree.predict(self.options.highlight))
            notes.append(f"The highlighted row is predicted as {predicted}.")
        fills = [f"{name} = {readable(fill)}" for name, fill in self.notation.fills()]
        if fills:
            shown = " ".join(listed(fills, inf if self.options.width else NOTE_WIDTH))
            notes.append(f"In an equation, a missing value counts as: {shown}")
        return notes
