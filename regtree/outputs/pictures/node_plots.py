"""The small plot inside each box of a diagram that is drawn with data."""

from collections.abc import Sequence
from math import inf

from ...arithmetic.stats import mean
from ...inputs.dataset import Dataset
from ...model.nodes import Branch, Node
from ...model.predictions import Constant
from ...model.splits import Cut, Groups
from ...model.tree import Tree
from .axes import Axes, Axis, Point, axis_over, histogram, jittered, thinned
from .diagram import Box
from .svg import ACCENT, INK, text_width

DOTS = "#2f7fb5"
MOST_DOTS = 400
HEIGHT = 84


class NodePlots:
    """Draws every plot of one diagram, with the same scale for the target."""

    def __init__(self, tree: Tree, data: Dataset) -> None:
        self.tree, self.data = tree, data
        self.targets = axis_over(data.targets)
        self.margin = max(text_width(text, 9) for _, text in self.targets.ticks(3)) + 9

    def width(self, box: Box) -> float:
        """Return the least width of a box's plot."""
        return self.margin + (156 if box.kind == "branch" else 58 if is_constant(box.node) else 90)

    def draw(self, box: Box, left: float, top: float, width: float) -> str:
        """Return the plot for a box, in a space of this width and `HEIGHT`."""
        node, rows = box.node, thinned(box.rows, MOST_DOTS)

        def axes(x: Axis, height: float = HEIGHT - 22) -> Axes:
            return Axes(
                left + self.margin, top + 5, width - self.margin - 9, height, x, self.targets
            )

        y = [self.data.targets[row] for row in rows]
        if box.kind == "branch" and isinstance(node, Branch):
            x = [self.data.columns[node.split.feature][row] for row in rows]
            if isinstance(node.split, Groups):
                axis, points, marks = self.strips(node, node.split, x, y)
            else:
                axis, points, marks = self.scatter(node, node.split, x, y, rows)
            plot = axes(axis)
            return (
                plot.frame(9, 3)
                + plot.dots(points, DOTS, 3, 0.5)
                + "".join(
                    plot.line(line, INK, 1, dashed=True) if is_cut else plot.line(line, ACCENT)
                    for line, is_cut in marks
                )
            )
        if is_constant(node):
            return self.distribution(box, axes(Axis(0, 1, levels=[""]), HEIGHT - 12))
        plot, (low, high) = axes(self.targets), (self.targets.low, self.targets.high)
        predicted = [self.tree.predict(self.data.rows[row]) for row in rows]
        return (
            plot.frame(9, 3)
            + plot.line([(low, low), (high, high)], ACCENT, 1)
            + plot.dots(zip(predicted, y), DOTS, 3, 0.6)
        )

    def distribution(self, box: Box, plot: Axes) -> str:
        """Draw a histogram of a leaf's targets on its side, and the prediction across it."""
        counts = histogram([self.data.targets[row] for row in box.rows], self.targets, bins=20)
        edges = [self.targets.low * (1 - i / 20) + self.targets.high * (i / 20) for i in range(21)]
        bars = [
            plot.area((0, a), (count / max(counts), b), "#8fbbd9")
            for count, a, b in zip(counts, edges, edges[1:])
            if count
        ]
        value = box.node.fit.value
        return plot.frame(9, 3) + "".join(bars) + plot.line([(0, value), (1, value)], ACCENT)

    def scatter(
        self, node: Branch, cut: Cut, x: list[float], y: list[float], rows: Sequence[int]
    ) -> "Drawing":
        """Plan a number or date against the target, with the cut and each side's fit."""
        axis = axis_over([*x, cut.threshold], self.tree.features[cut.feature])
        marks = [
            ([(cut.threshold, self.targets.low), (cut.threshold, self.targets.high)], True)
        ] * (cut.threshold < inf)
        spans = (axis.low, min(cut.threshold, axis.high)), (cut.threshold, axis.high)
        for child, condition, (start, end) in zip(node.children, cut.conditions(), spans):
            side = [
                row
                for row in (self.data.rows[row] for row in rows)
                if condition.holds(row) and row[cut.feature] == row[cut.feature]
            ]
            if start < end:
                marks.append((trend(child, cut.feature, side, start, end), False))
        return axis, list(zip(x, y)), marks

    def strips(self, node: Branch, split: Groups, x: list[float], y: list[float]) -> "Drawing":
        """Plan a strip of points for each level, grouped by child, with each child's value."""
        levels, places, marks = self.tree.features[split.feature].levels, {}, []
        names: list[str] = []
        for child, group in enumerate(split.groups):
            start, value = len(names) - 0.5, node.children[child].fit.value
            for code in [*sorted(group), *[inf] * (split.learnt and split.missing == child)]:
                places[code] = len(names)
                names.append("missing" if code == inf else levels[int(code)])
            marks.append(([(start + 0.1, value), (len(names) - 0.6, value)], False))
            marks += [([(start, self.targets.low), (start, self.targets.high)], True)] * bool(child)
        across = jittered([places.get(inf if code != code else code, float("nan")) for code in x])
        return (
            Axis(-0.5, len(names) - 0.5, levels=names if len(names) <= 6 else [""]),
            list(zip(across, y)),
            marks,
        )


Drawing = tuple[Axis, list[Point], list[tuple[list[Point], bool]]]
"""The horizontal axis, the points, and lines, each with whether it is a cut and not a fit."""


def is_constant(node: Node) -> bool:
    """Tell whether a node predicts one value."""
    return isinstance(node.fit.prediction, Constant)


def trend(
    node: Node, feature: int, rows: list[Sequence[float]], start: float, end: float
) -> list[Point]:
    """Return a node's fit along one feature: its average prediction in a few slices of the rows."""
    if is_constant(node) or len(rows) < 2:
        return [(start, node.fit.value), (end, node.fit.value)]
    rows = sorted(rows, key=lambda row: row[feature])
    count = max(min(len(rows) // 8, 6), 2)
    slices = [rows[len(rows) * i // count : len(rows) * (i + 1) // count] for i in range(count)]
    points = [
        (mean([row[feature] for row in part]), mean(list(map(node.fit.prediction.predict, part))))
        for part in slices
    ]
    return (
        points if points[0][0] < points[-1][0] else [(start, node.fit.value), (end, node.fit.value)]
    )
