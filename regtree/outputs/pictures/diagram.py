"""What a tree diagram shows: its boxes, their words and colours. The SVG and DOT writers read this."""

from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from math import floor, inf, isfinite, log10
from typing import Literal, NamedTuple

from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.nodes import Branch, Node, walk
from ...model.predictions import Constant, Equation
from ...model.schema import Row
from ...model.splits import Condition, Levels, Range, narrowed
from ...model.tree import Tree, visits
from ..notation import Notation, counted
from ..rules import is_for_unseen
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
        path = [] if row is None else [tree.root, *(node for _, node in tree.path(row))]
        self.on_path = {id(node) for node in path}
        self.boxes = self.placed(self.opened())
        values = [box.node.fit.value for box in self.boxes if box.kind != "branch"]
        self.low, self.high = min(values), max(values)
        self.legend_title = f"predicted {tree.target}"
        for box in self.boxes:
            box.lines = self.lines(box)
            if box.kind != "branch":
                box.fill = colour(share(box.node.fit.value, self.low, self.high))
        if options.data:
            boxes = {id(box.node): box for box in self.boxes}
            for node, through, _ in visits(tree.root, options.data.rows):
                if id(node) in boxes:
                    boxes[id(node)].rows = through
        self.footnotes = [line for note in self.notes() for line in wrapped(note, 560, 11)]

    def number(self, value: float) -> str:
        """Write a prediction."""
        return brief(value, self.notation.scale)

    def opened(self) -> set[int]:
        """Return the `id` of each branch whose children are shown. By default the heaviest go first."""
        tree, depth = self.tree, self.options.max_depth
        if depth != "auto":
            return {id(node) for node, level in walk(tree.root) if depth is None or level < depth}
        is_rich = self.options.data or not isinstance(tree.root.fit.prediction, Constant)
        opened, spare = set(self.on_path), (RICH_LEAVES if is_rich else PLAIN_LEAVES) - 1
        waiting: list[tuple[float, int, Node]] = [(0.0, 0, tree.root)]
        arrivals = count(1)
        while waiting:
            node = heappop(waiting)[-1]
            if node.children and (
                len(node.children) - 1 <= spare or node is tree.root or id(node) in opened
            ):
                opened.add(id(node))
                spare -= len(node.children) - 1
                for child in node.children:
                    heappush(waiting, (-child.fit.weight, next(arrivals), child))
        return opened

    def placed(self, opened: set[int]) -> list[Box]:
        """Return a box for each node that is shown."""
        boxes: list[Box] = []
        stack: list[tuple[Node, int | None, dict[int, Condition], list[str]]] = [
            (self.tree.root, None, {}, [])
        ]
        while stack:
            node, parent, path, edge = stack.pop()
            weight, lit = node.fit.weight / self.tree.root.fit.weight, id(node) in self.on_path
            if not isinstance(node, Branch) or id(node) not in opened:
                boxes.append(
                    Box(node, "hidden" if node.children else "leaf", parent, edge, weight, lit)
                )
                continue
            for condition, child in reversed(list(zip(node.split.conditions(), node.children))):
                below = narrowed(path, condition)
                stack.append(
                    (child, len(boxes), below, self.edge(condition, below[condition.feature]))
                )
            boxes.append(Box(node, "branch", parent, edge, weight, lit))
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
        spread = f"± {brief(self.tree.spread(fit), self.notation.scale, digits=3)}"
        if box.kind == "branch" and isinstance(node, Branch):
            name = self.tree.features[node.split.feature].name
            lines = [Line(part, "heading") for part in wrapped(name, 190, 13)]
            lines += self.sizes(f"{value} {spread}", rows)
            if node.is_multiway and not is_for_unseen(node.ways()[-1][0], self.notation):
                lines.append(Line("other levels stop here", "note"))
            return lines
        lines = [Line(value, "heading"), *self.sizes(spread, rows)]
        if box.kind == "hidden":
            leaves = sum(not below.children for below, _ in walk(node))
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
            f"± is the typical error, as {self.tree.measure}. An edge is as wide as its share of the rows."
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
