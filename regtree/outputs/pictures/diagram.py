"""What a tree diagram shows: its boxes, their words and colours. The SVG and DOT writers read this."""

from dataclasses import dataclass, field
from heapq import heappop, heappush
from math import floor, inf, isfinite, log10
from typing import Literal, NamedTuple

from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.nodes import Branch, Node, walk
from ...model.paths import Path, Place
from ...model.predictions import Constant, Equation
from ...model.routing import Traffic
from ...model.schema import Row
from ...model.splits import Condition, Levels, Range
from ...model.tree import Tree
from ..notation import Notation, counted
from .svg import colour, share, wrapped

PLAIN_LEAVES, RICH_LEAVES = 32, 16
"""How many ends a diagram has by default: with plain leaves, and with equations or plots."""

LISTED_LEVELS = 12
MOST_LEVELS = 100
"""Past the first count, an edge that takes all other levels says just that. Past the second, any list is cut."""

STYLES = {"heading": (13, True), "term": (11, False), "note": (10.5, False)}
"""The size of each style of line, and whether it is bold."""


class Line(NamedTuple):
    """One line of text in a box."""

    text: str
    style: str


@dataclass
class Box:
    """A node, and the edge that leads to it: which rows take it, and their share of all rows."""

    node: Node
    number: int
    kind: Literal["branch", "leaf", "hidden"]
    parent: int | None
    edge: list[str]
    share: float
    highlighted: bool
    lines: list[Line] = field(default_factory=list)
    fill: str = "#ffffff"
    rows: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Options:
    """The options of `to_svg` and `to_dot`."""

    data: Dataset | None = None
    highlight: Row | None = None
    max_depth: int | Literal["auto"] | None = "auto"
    direction: str = "top-down"
    title: str | None = None
    font: str | None = None

    def __post_init__(self) -> None:
        if self.direction not in ("top-down", "left-right"):
            raise RegtreeError(
                f'direction must be "top-down" or "left-right", not {self.direction!r}.'
            )
        if self.max_depth not in ("auto", None) and not (
            isinstance(self.max_depth, int) and self.max_depth >= 0
        ):
            raise RegtreeError(
                f'max_depth must be 0 or more, "auto" or None, not {self.max_depth!r}.'
            )


def brief(value: float, scale: float = inf, digits: int = 5) -> str:
    """Write a number to a few digits, or more if it takes more to see differences of `scale`.

    >>> brief(4201.7544), brief(1e9 + 0.5, scale=0.5), brief(801.95, digits=3)
    ('4201.8', '1000000000.5', '802')
    """
    if value == 0 or abs(value) < scale * 1e-9 < inf:
        return "0"
    if not isfinite(value):
        return str(value)
    size = floor(log10(abs(value)))
    digits = min(max(digits, size - floor(log10(min(scale, abs(value)))) + 2), 17)
    return f"{value:.{max(digits, size + 1) if size < 15 else digits}g}"


def trimmed_zeros(text: str) -> str:
    """Drop the zeros that pad a number to four decimals."""
    return text.rstrip("0").removesuffix(".") if "." in text and "e" not in text else text


class Diagram:
    """The boxes, parents first and left to right, with the ends of the colour scale and footnotes."""

    def __init__(self, tree: Tree, options: Options) -> None:
        self.tree, self.options, self.notation = tree, options, Notation(tree)
        row = options.highlight
        self.on_path = set() if row is None else {path.number for path in tree.steps(row)}
        self.boxes = self.placed(self.opened())
        values = [box.node.fit.value for box in self.boxes if box.kind != "branch"]
        self.low, self.high = min(values), max(values)
        self.legend_title = f"predicted {tree.target}"
        for box in self.boxes:
            box.lines = self.lines(box)
            if box.kind != "branch":
                box.fill = colour(share(box.node.fit.value, self.low, self.high))
        if options.data:
            traffic = Traffic(tree.root, options.data.rows)
            for box in self.boxes:
                box.rows = traffic.through(Place(box.node, box.number))
        self.footnotes = [line for note in self.notes() for line in wrapped(note, 560, 11)]

    def number(self, value: float) -> str:
        """Write a prediction."""
        return brief(value, self.notation.scale)

    def opened(self) -> set[int]:
        """Return the branches whose children are shown. By default the heaviest go first."""
        root, depth = Place(self.tree.root), self.options.max_depth
        if depth != "auto":
            return {place.number for place in walk(root) if depth is None or place.depth < depth}
        is_rich = self.options.data or not self.tree.constants
        opened, spare = self.on_path | {0}, (RICH_LEAVES if is_rich else PLAIN_LEAVES) - 1
        waiting = [(0.0, 0, root)]
        while waiting:
            _, number, place = heappop(waiting)
            if place.children and (len(place.children) - 1 <= spare or number in opened):
                opened.add(number)
                spare -= len(place.children) - 1
                for child in place.children:
                    heappush(waiting, (-child.node.fit.weight, child.number, child))
        return opened

    def placed(self, opened: set[int]) -> list[Box]:
        """Return a box for each node that is shown."""
        boxes: list[Box] = []
        places: dict[int, int] = {}  # by a node's number, its place among the boxes
        for path in walk(Path(self.tree.root), into=lambda path: path.number in opened):
            if path.is_rest:
                continue
            node, number = path.node, path.number
            share = node.fit.weight / self.tree.root.fit.weight if node.fit.rows else 0.0
            box = Box(node, number, "leaf", None, [], share, number in self.on_path)
            if node.children:
                box.kind = "branch" if number in opened else "hidden"
            if path.parent and path.last:
                box.parent, box.edge = places[path.parent.number], self.edge(path.last, path.step)
            places[number] = len(boxes)
            boxes.append(box)
        return boxes

    def edge(self, condition: Condition, merged: Condition) -> list[str]:
        """Say which rows take an edge. Levels that cannot get this far are not listed."""
        if isinstance(merged, Levels):
            codes, negated = self.notation.passing(merged)
            labels = (
                self.tree.features[merged.feature].levels[int(code)] for code in codes[:MOST_LEVELS]
            )
            text = ", ".join(f"“{label}”" if "," in label else label for label in labels)
            if negated or (
                isinstance(condition, Levels) and condition.negated and len(codes) > LISTED_LEVELS
            ):
                text = "any other level"
            elif len(codes) > MOST_LEVELS:
                text += f" and {len(codes) - MOST_LEVELS:,} more"
        else:
            text = self.side(condition)
        lines = wrapped(text, 130 if len(text) < 120 else 240, 11) if text else []
        return lines + ["or missing" if lines else "missing"] * (
            condition.missing and condition.learnt
        )

    def side(self, condition: Condition) -> str:
        """Write one side of a cut."""
        assert isinstance(condition, Range)
        sign, threshold = ("<", condition.high) if condition.low == -inf else ("≥", condition.low)
        if threshold == inf:
            return "not missing" if sign == "<" else ""
        return f"{sign} {trimmed_zeros(self.notation.point(condition.feature, threshold))}"

    def lines(self, box: Box) -> list[Line]:
        """Return what a box says."""
        node, fit = box.node, box.node.fit
        value, rows = self.number(fit.value), counted(fit.rows, "row")
        spread = f"± {brief(self.tree.training_error(fit), self.notation.scale, digits=3)}"
        if box.kind == "branch" and isinstance(node, Branch):
            name = self.tree.features[node.split.feature].name
            lines = [Line(part, "heading") for part in wrapped(name, 190, 13)]
            lines += self.sizes(f"{value} {spread}", rows)
            last = Path(node).children[-1]
            if last.is_rest and self.notation.is_reachable([last.step]):
                lines.append(Line("other levels stop here", "note"))
            return lines
        lines = [Line(value, "heading"), *self.sizes(spread, rows)]
        if box.kind == "hidden":
            leaves = len([below for below in walk(node) if not below.children])
            return [*lines, Line(f"{counted(leaves, 'leaf', 'leaves')} hidden", "note")]
        terms = [
            Line(part, "term") for text in self.equation(node) for part in wrapped(text, 250, 11)
        ]
        return (
            [Line(f"mean {value}", "heading"), Line(f"{spread}, {rows}", "note"), *terms]
            if terms
            else lines
        )

    def sizes(self, spread: str, rows: str) -> list[Line]:
        """Return the lines on spread and rows: one where a plot makes the box wide, or else two."""
        if not self.tree.root.fit.rows:
            return []
        return [
            Line(text, "note")
            for text in ([f"{spread}, {rows}"] if self.options.data else [spread, rows])
        ]

    def equation(self, leaf: Node) -> list[str]:
        """Return a leaf's equation, a term a line; nothing for a constant."""
        prediction, notation = leaf.fit.prediction, self.notation
        if not isinstance(prediction, Equation):
            return [] if isinstance(prediction, Constant) else [str(prediction)]
        lines = [f"= {trimmed_zeros(notation.value(prediction.intercept))}"]
        for term, (coefficient, regressor) in zip(prediction.terms, notation.terms(prediction)):
            as_typed = regressor.replace(
                notation.names[term.feature], self.tree.features[term.feature].name, 1
            )
            lines.append(f"{trimmed_zeros(coefficient).replace('- ', '− ')} × {as_typed}")
        if notation.clamp(prediction):
            low, high = (
                trimmed_zeros(notation.value(limit)) for limit in (prediction.low, prediction.high)
            )
            lines.append(f"within {low} to {high}")
        return lines if prediction.terms else []

    def notes(self) -> list[str]:
        """Return what goes under the diagram."""
        notes = [
            f"± is the typical error, as {self.tree.loss.measure}. An edge is as wide as its share of the rows."
        ]
        if (shown := sum(box.kind == "leaf" for box in self.boxes)) < len(self.tree.leaves):
            notes.append(
                f"{len(self.tree.leaves) - shown:,} of {len(self.tree.leaves):,} leaves are hidden in the dashed boxes."
            )
        if self.options.highlight is not None:
            notes.append(
                f"The highlighted row is predicted as {self.number(self.tree.predict(self.options.highlight))}."
            )
        if fills := [
            f"{name} = {trimmed_zeros(fill)}" for name, fill in self.notation.fills(self.tree)
        ]:
            notes.append(f"In an equation, a missing value counts as: {', '.join(fills)}")
        return notes
