"""The plane of two features, divided into regions that are coloured as the diagram's leaves are."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from ...inputs.dataset import Dataset
from ...model.nodes import walk
from ...model.paths import Path, follow
from ...model.splits import Condition, Cut, Range
from ...model.tree import Tree
from ..canvas.colours import INK, MUTED, ink_on
from ..canvas.lettering import SIZE, listed, text_width
from ..canvas.svg import Svg, haloed, label, moved, tag, tooltip
from ..diagram.diagram import Diagram, Options
from ..diagram.tree_svg import LEGEND_HEIGHT, legend
from .figure import Axes, Figure
from .scales import Axis, Point, feature_axis, mean_of, scattered, thinned

Span = tuple[float, float]

MOST_DOTS = 1000
MOST_CUTS = 7
"""Where other features count too, more cuts of an axis would leave few rows in each cell."""

STRIDE = 0.414214
"""The root of 2, less 1, scatters dots upwards out of step with their scatter across."""

NUMBERS_WIDTH = 60
"""The room for a region's list of node numbers."""


class Region(NamedTuple):
    """A rectangle of the plane, what is predicted there, and the nodes that predict it."""

    x: Span
    y: Span
    value: float
    nodes: Sequence[int]


def partition_plot(tree: Tree, data: Dataset, across: int, up: int) -> Svg:
    """Return the regions, coloured by prediction, with the rows over them, coloured by target."""
    x, y = (feature_axis(tree.features[f], data.columns[f]) for f in (across, up))
    names = tree.features[across].name, tree.features[up].name
    figure = Figure(x, y, names, f"Predicted {tree.schema.target}")
    diagram = Diagram(tree, Options(), set())
    colour = diagram.shading.colour
    if all(node.split.feature in (across, up) for node in tree.nodes if node.split):
        regions = leaf_regions(tree, figure, across, up)
        note = "A region is a leaf, with its number and its mean prediction."
    else:
        regions = cell_regions(tree, data, figure, across, up)
        note = (
            "The tree splits on other features too, so one region can hold several leaves. "
            "It shows the mean prediction for its rows, and is blank if it has none."
        )
    figure.notes += [note, "A dot is a row, coloured by its target."]

    labels: list[str] = []
    for xs, ys, value, nodes in regions:
        numbers = " ".join(listed([f"#{number}" for number in nodes], NUMBERS_WIDTH))
        lines = diagram.value(value), numbers
        low, high = zip(xs, ys)
        figure.area(low, high, tooltip(lines), fill=colour(value), stroke=MUTED, class_="region")
        labels += labels_within(figure.place(*low), figure.place(*high), lines)
    points = list(zip(scattered(x, data.columns[across]), scattered(y, data.columns[up], STRIDE)))
    for point, target in thinned(list(zip(points, data.targets)), MOST_DOTS):
        if figure.holds(point):
            (cx, cy), fill = figure.place(*point), colour(target)
            figure.parts.append(
                tag("circle", cx=cx, cy=cy, r=2.5, fill=fill, stroke=ink_on(fill), stroke_width=0.4)
            )
    figure.note_sample(points, MOST_DOTS)
    figure.beyond(points)
    figure.parts += [haloed(*labels), moved(figure.left, figure.bottom, legend(diagram))]
    figure.bottom += LEGEND_HEIGHT
    return figure.svg()


def leaf_regions(tree: Tree, axes: Axes, across: int, up: int) -> Iterator[Region]:
    """Yield the rectangles of each leaf of a tree that splits on no other feature."""
    for path in walk(Path(tree.root)):
        if not path.node.children:
            xs = spans(axes.x, path.conditions.get(across, Range(across)))
            ys = spans(axes.y, path.conditions.get(up, Range(up)))
            for x, y in product(xs, ys):
                yield Region(x, y, path.node.fit.value, [path.number])


def spans(axis: Axis, condition: Condition) -> Iterator[Span]:
    """Yield the stretches of an axis on which a condition holds."""
    if isinstance(condition, Range):
        low, high = max(condition.low, axis.low), min(condition.high, axis.high)
        if low < high:
            yield low, high
        return
    for is_listed, run in groupby(range(len(axis.levels)), key=condition.codes.__contains__):
        if is_listed != condition.negated:
            codes = list(run)
            yield codes[0] - 0.5, codes[-1] + 0.5


def cell_regions(tree: Tree, data: Dataset, axes: Axes, across: int, up: int) -> Iterator[Region]:
    """Yield each cell that has rows, of the grid that the tree's cuts of two features make."""
    xs, ys = grid_lines(tree, across, axes.x), grid_lines(tree, up, axes.y)
    cells = defaultdict(list)
    for row, (x, y) in enumerate(zip(data.columns[across], data.columns[up])):
        if axes.holds((x, y)):
            cells[bisect_right(xs[:-1], x), bisect_right(ys[:-1], y)].append(row)
    predicted = tree.predictions(data.rows)
    for (i, j), rows in sorted(cells.items()):
        nodes = sorted({follow(tree.start, data.rows[row]) for row in rows})
        value = mean_of(rows, predicted, data.weights)
        yield Region((xs[i - 1], xs[i]), (ys[j - 1], ys[j]), value, nodes)


def grid_lines(tree: Tree, feature: int, axis: Axis) -> list[float]:
    """Return the ends of an axis and, between, its levels' borders or its feature's best cuts."""
    if axis.levels:
        return axis.steps(len(axis.levels))
    removed: dict[float, float] = defaultdict(float)
    for node in tree.nodes:
        if isinstance(node.split, Cut) and node.split.feature == feature:
            removed[node.split.threshold] += tree.error_removed(node)
    cuts = sorted(filter(axis.holds, removed), key=lambda cut: -removed[cut])
    return sorted({axis.low, *cuts[:MOST_CUTS], axis.high})


def labels_within(lower_left: Point, upper_right: Point, lines: Sequence[str]) -> Iterator[str]:
    """Draw those lines that fit into a rectangle, in its middle."""
    (left, bottom), (right, top) = lower_left, upper_right
    shown = [line for line in lines if text_width(line) <= right - left]
    shown = shown[: int((bottom - top) / SIZE)]
    for place, line in enumerate(shown, 1):
        y = (top + bottom) / 2 + (place - len(shown) / 2) * SIZE - 2
        yield label(line, (left + right) / 2, y, fill=INK)
