"""What a tree diagram shows: its boxes, their words and their colours. Each writer reads this."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from ...model.nodes import Fit, walk
from ...model.paths import Path, Place
from ...model.predictions import Constant, Equation
from ...model.schema import Row
from ...model.splits import Condition, Levels, Range
from ...model.tree import Tree
from ..canvas.colours import COLOUR, FAINT, MUTED, RIBBON, WHITE, Palette, Shading
from ..canvas.lettering import abbreviated, brief, readable, significant, text_width, wrapped
from ..text.notation import Notation, counted
from .node_plots import NodePlots

DIGITS, ERROR_DIGITS = 4, 3

NAME_WIDTH, EDGE_WIDTH, NOTE_WIDTH = 190, 125, 560
"""The widths at which text is wrapped. Eight edges side by side fill a page."""

NARROW_TERM, WIDE_TERM, FEW_LEAVES = 140, 210, 4
"""The widths of an equation: eight narrow ones fill a page, and so do a few wide ones."""

EDGE_LINES, MOST_TERMS = 2, 5
"""How much is shown of a list of levels, and of an equation. A tooltip has the whole."""

TOOLTIP_LEVELS = 6
"""So many levels make a line of a tooltip. Graphviz cannot read one endless line."""

THINNEST_EDGE, WIDEST_EDGE = 1.2, 16.2


class Style(NamedTuple):
    """How a line of a box is set."""

    size: float
    is_bold: bool = False
    is_centred: bool = True


TITLE, HEADING = Style(17, is_bold=True), Style(13, is_bold=True)
TERM, NOTE = Style(10.5, is_centred=False), Style(10.5)

Line = tuple[str, Style]


@dataclass
class Words:
    """The lines that are shown, and for a tooltip the whole text, if they leave some out."""

    lines: list[Line]
    tooltip: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Box:
    """A node, with the edge that leads to it: which rows take that, and their `share` of all."""

    place: Place
    kind: Literal["branch", "leaf", "hidden"]
    words: Words
    edge: Words
    share: float
    is_highlighted: bool
    fill: str
    children: list["Box"] = field(default_factory=list)


@dataclass(frozen=True)
class Options:
    """How to draw a diagram. docs/diagrams.md describes the options that these come from."""

    plots: NodePlots | None = None
    highlight: Row | None = None
    is_sideways: bool = False
    title: str = ""
    font: str = ""
    digits: int | None = None
    unit: str = ""
    palette: Palette = COLOUR
    align_leaves: bool = False
    is_slide: bool = False


def passed(tree: Tree, row: Row | None) -> set[int]:
    """Return the nodes on a row's path."""
    return set() if row is None else {path.number for path in tree.steps(row)}


def best_branches(tree: Tree, ends: int, required: set[int]) -> set[int]:
    """Return the branches to open for about so many ends: those that remove the most error."""
    opened = set()
    spare = ends - 1  # the root is an end until it is opened
    # A heap gives its least first: the most error removed, then the least depth, then the leftmost.
    waiting = [(0.0, 0, 0, Place(tree.root))]
    while waiting:
        place = heappop(waiting)[-1]
        more = len(place.children) - 1
        if more <= spare or place.number in required:
            opened.add(place.number)
            spare -= more
            for child in place.children:
                if child.node.children:
                    removed = tree.error_removed(child.node)
                    heappush(waiting, (-removed, child.depth, child.number, child))
    return opened


def listed(items: Sequence[str], width: float) -> list[str]:
    """Write the first items, as many as fit into this width and at least one. Count the rest.

    >>> listed(["Leeds", "York", "Hull", "Bath"], 80)
    ['Leeds, York', 'and 2 more']
    """
    count = 1
    while count < len(items) and text_width(", ".join(items[: count + 1])) <= width:
        count += 1
    if count == len(items) - 1 and text_width(items[-1]) <= width / 2:
        count += 1  # the last takes no more room than to count it
    text = ", ".join(items[:count])
    return [text, f"and {len(items) - count:,} more"] if count < len(items) else [text]


class Diagram:
    """The boxes of the root and of the nodes whose parents are `opened`.

    Of a multiway branch, only the `most_children` that have the most rows are drawn.
    """

    def __init__(
        self, tree: Tree, options: Options, opened: set[int], most_children: int | None = None
    ) -> None:
        self.tree = tree
        self.options = options
        self.opened = opened
        self.most_children = most_children
        self.notation = Notation(tree)
        self.shading = Shading(tree, options.palette)
        self.on_path = passed(tree, options.highlight)
        self.weight_name = "rows"
        if any(node.fit.weight != node.fit.rows for node in tree.nodes):
            self.weight_name = "exposure" if tree.schema.exposure else "weight"
        self.left_out = {child for number in opened for child in self.surplus(number)}
        boxes: dict[int, Box] = {}
        expanded = opened - self.left_out
        for path in walk(Path(tree.root), into=lambda path: path.number in expanded):
            if not path.is_rest and path.number not in self.left_out:
                boxes[path.number] = self.box(path)
                if path.parent:
                    boxes[path.parent.number].children.append(boxes[path.number])
        self.boxes = list(boxes.values())  # parents first, and left to right
        self.depth = max(box.place.depth for box in self.boxes)

    def surplus(self, number: int) -> list[int]:
        """Return the children of a node for which there is no room. None is on the highlight."""
        if self.most_children is None:
            return []
        children = sorted(
            Place(self.tree.nodes[number], number).children,
            key=lambda child: (child.number not in self.on_path, -child.node.fit.weight),
        )
        return [child.number for child in children[self.most_children :]]

    def box(self, path: Path) -> Box:
        """Return the box at the end of a path, as yet without children."""
        fit, fill = path.node.fit, self.shading.colour(path.node.fit.value)
        kind: Literal["branch", "leaf", "hidden"]
        if not path.node.children:
            kind, words = "leaf", self.leaf_words(path)
        elif path.number in self.opened:
            kind, words, fill = "branch", self.branch_words(path), WHITE
        else:
            kind, words = "hidden", self.hidden_words(path)
        place = Place(path.node, path.number, path.depth)
        edge = self.edge_words(path.step, path.last) if path.last else Words([])
        return Box(place, kind, words, edge, self.share(fit), path.number in self.on_path, fill)

    def share(self, fit: Fit) -> float:
        """Return a node's share of the rows, or of their weight."""
        return min(fit.weight / self.tree.root.fit.weight, 1.0) if fit.rows else 0.0

    def border(self, box: Box) -> tuple[str, float]:
        """Return the colour and the width of the line around a box."""
        if box.is_highlighted:
            return self.options.palette.accent, 2.5
        return FAINT if box.kind == "branch" else MUTED, 1.0

    def ribbon(self, box: Box) -> tuple[str, float]:
        """Return the colour and the width of the edge that leads to a box."""
        colour = self.options.palette.path if box.is_highlighted else RIBBON
        return colour, THINNEST_EDGE + (WIDEST_EDGE - THINNEST_EDGE) * box.share

    # Numbers

    def value(self, value: float) -> str:
        """Write a prediction."""
        if self.options.digits:
            return self.with_unit(significant(value, self.options.digits))
        return self.with_unit(brief(value, self.notation.scale, DIGITS))

    def with_unit(self, number: str) -> str:
        """Add the target's unit. A currency sign goes before the digits."""
        unit = self.options.unit
        if len(unit) == 1 and unicodedata.category(unit) == "Sc":
            return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
        return f"{number} {unit}" if unit else number

    def size_lines(self, path: Path) -> list[Line]:
        """Return what a box says of its rows and its error; nothing if it was made by hand."""
        tree, fit = self.tree, path.node.fit
        if not fit.rows:
            return []
        rows, share = counted(fit.rows, "row"), self.share(fit)
        percent = f"{share:.0%}" if share >= 0.01 else "<1%"
        if self.weight_name == "rows":
            texts = [f"{rows}, {percent}"]
        else:
            texts = [rows, f"{percent} of {self.weight_name}"]
        error = tree.held_out.errors[path.number] if tree.held_out else tree.training_error(fit)
        digits = min(self.options.digits or DIGITS, ERROR_DIGITS)
        figure = brief(error, self.notation.scale, digits)
        if fit.events is None:
            figure = self.with_unit(figure)
        else:  # a deviance has no unit
            texts += [
                f"events {brief(fit.events, 1, DIGITS)}",
                f"exposure {brief(fit.weight, 1, DIGITS)}",
            ]
        return [(text, NOTE) for text in (*texts, f"{tree.loss.measure} {figure}")]

    # Boxes

    def branch_words(self, path: Path) -> Words:
        """Return what an open branch says: the feature that it asks about, and its own fit."""
        assert path.node.split
        name = self.tree.features[path.node.split.feature].name
        lines = [(part, HEADING) for part in wrapped(name, NAME_WIDTH, HEADING.size)]
        lines += [(self.value(path.node.fit.value), NOTE), *self.size_lines(path)]
        if surplus := self.surplus(path.number):
            lines.append((f"{counted(len(surplus), 'rarer level')} not drawn", NOTE))
        last = path.children[-1]
        if last.is_rest and self.notation.is_reachable([last.step]):
            lines.append(("other levels stop here", NOTE))
        return Words(lines)

    def hidden_words(self, path: Path) -> Words:
        """Return what a closed branch says."""
        leaves = [node for node in walk(path.node) if not node.children]
        hidden = f"{len(leaves):,} leaves hidden"
        value = self.value(path.node.fit.value)
        return Words([(value, HEADING), *self.size_lines(path), (hidden, NOTE)])

    def leaf_words(self, path: Path) -> Words:
        """Return what a leaf says: its value, and the start of any equation."""
        prediction, value = path.node.fit.prediction, self.value(path.node.fit.value)
        if isinstance(prediction, Equation):
            equation = self.equation_words(prediction)
        elif isinstance(prediction, Constant):
            equation = Words([])
        else:
            equation = Words([(part, TERM) for part in wrapped(str(prediction), NAME_WIDTH)])
        title = f"mean {value}" if equation.lines else value
        return Words([(title, HEADING), *self.size_lines(path), *equation.lines], equation.tooltip)

    def equation_words(self, equation: Equation) -> Words:
        """Return an equation, a term to a line; nothing if it has no terms."""
        if not equation.terms:
            return Words([])
        notation, terms = self.notation, []
        for term, (coefficient, regressor) in zip(equation.terms, notation.terms(equation)):
            name = self.tree.features[term.feature].name
            as_typed = regressor.replace(notation.names[term.feature], name, 1)
            terms.append(f"{readable(coefficient).replace('- ', '− ')} × {as_typed}")
        width = WIDE_TERM if len(self.tree.leaves) <= FEW_LEAVES else NARROW_TERM
        shown = abbreviated(terms[:MOST_TERMS], 2 * width, TERM.size)
        if len(terms) > MOST_TERMS:
            shown.append(f"and {counted(len(terms) - MOST_TERMS, 'more term')}")
        start = f"= {readable(notation.constant(equation.intercept, equation))}"
        clamp = notation.clamp(equation)
        texts = start, *shown, readable(clamp).removeprefix("kept ")
        lines = [(part, TERM) for text in texts for part in wrapped(text, width, TERM.size)]
        return Words(lines, [] if shown == terms else [start, *terms, clamp])

    # Edges

    def edge_words(self, step: Condition, last: Condition) -> Words:
        """Say which rows take an edge, as the rules do. The branch above names the feature."""
        words = self.levels(step) if isinstance(step, Levels) else self.side(step)
        if last.missing and last.learnt:
            words.lines.append(("or missing" if words.lines else "missing", NOTE))
        return words

    def side(self, condition: Range) -> Words:
        """Write one side of a cut; nothing if only missing values take it."""
        test = self.notation.bounds(condition).removeprefix(self.notation.names[condition.feature])
        text = readable(test.strip().removeprefix("is ").replace(">=", "≥").replace("<=", "≤"))
        return Words([(text, NOTE)] if text else [])

    def levels(self, condition: Levels) -> Words:
        """Write the first few of the levels that pass, or of those that do not."""
        codes, negated = self.notation.passing(condition)
        levels = self.tree.features[condition.feature].levels
        names = [levels[int(code)] for code in codes]
        names = [f"“{name}”" if "," in name else name for name in names]
        if negated and names:
            names[0] = f"not in {names[0]}"
        elif negated:
            names = ["not missing"]
        texts = listed(names, EDGE_LINES * EDGE_WIDTH)
        lines = [(part, NOTE) for text in texts for part in wrapped(text, EDGE_WIDTH, NOTE.size)]
        if len(texts) == 1:
            return Words(lines)
        starts = range(0, len(names), TOOLTIP_LEVELS)
        return Words(lines, [", ".join(names[i : i + TOOLTIP_LEVELS]) for i in starts])

    # Around the tree

    def legend(self) -> tuple[str, str, str]:
        """Return the title of the colour scale, and the words at its two ends."""
        low, high = self.value(self.shading.low), self.value(self.shading.high)
        return self.tree.predicted, low, high

    def notes(self) -> list[str]:
        """Return the sentences that go under the diagram."""
        tree, measure = self.tree, self.tree.loss.measure
        notes = []
        if tree.root.fit.rows:
            if tree.held_out:
                notes.append(
                    f"{measure} is held-out error: the whole tree's, on new rows that reach a box."
                )
            else:
                notes.append(f"{measure} is training error: expect more on new rows.")
            notes.append(f"An edge is as wide as its share of the {self.weight_name}.")
        hidden = len(tree.leaves) - len([box for box in self.boxes if box.kind == "leaf"])
        if hidden:
            where = "not drawn" if self.left_out else "in the dashed boxes"
            notes.append(f"{hidden:,} of {len(tree.leaves):,} leaves are {where}.")
        if self.options.highlight is not None:
            predicted = self.value(tree.predict(self.options.highlight))
            notes.append(f"The highlighted row is predicted as {predicted}.")
        fills = [f"{name} = {readable(fill)}" for name, fill in self.notation.fills(tree)]
        if fills:
            first_fills = " ".join(listed(fills, NOTE_WIDTH))
            notes.append(f"In an equation, a missing value counts as: {first_fills}")
        return notes
