"""Whole plots: of a tree against its rows, of its importances, and of errors against size."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, pairwise, product
from math import inf, isnan, log10, nan, nextafter
from operator import sub
from typing import NamedTuple

from ...arithmetic.stats import Floats
from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.nodes import walk
from ...model.paths import Path, follow
from ...model.splits import Condition, Cut, Range
from ...model.tree import Size, Tree
from ..canvas import FAINT, INK, MUTED, SERIES, Svg, haloed, ink_on, label, moved, tag, tooltip
from ..diagram.diagram import Diagram, Options
from ..diagram.tree_svg import LEGEND_HEIGHT, legend
from ..lettering import SIZE, listed, text_width
from ..text.notation import significant
from .figure import Axes, Figure
from .scales import (
    POOLED,
    STRIP,
    Axis,
    Point,
    axis_over,
    bulk,
    feature_axis,
    has_rare_events,
    level_axis,
    mean_of,
    pool_each_place,
    scattered,
    target_axis,
    target_dots,
    thinned,
    trend,
)

CURVE_STEPS = 150
"""An equation is drawn through this many points, besides those at the cuts."""

FEWEST_SLICES, MOST_SLICES, SLICE_ROWS = 4, 20, 15
"""A mean prediction is taken in slices of about so many rows, for its line to be steady."""

MOST_BARS, BAR_STEP = 20, 24
BAR_ROOM = 1.15
"""The axis goes so far beyond the longest bar, to leave room for its figure."""

SMALL_SIZES, OTHER_SIZES = 60, 200
"""The pruning plot has each of the smallest trees, which its axis spreads out, and some others."""

WIDE_RANGE = 200
"""Values of a parameter that differ by more than this factor would crowd on an even axis."""


type Span = tuple[float, float]

COLOURED_DOTS = 1000
"""A partition has fewer dots than other plots, as each takes an element of its own."""

MOST_CUTS = 7
"""Where other features count too, more cuts of an axis would leave few rows in each cell."""

STRIDE = 0.414214
"""The root of 2, less 1, scatters dots upwards out of step with their scatter across."""

NUMBERS_WIDTH = 60
"""The room for a region's list of node numbers."""


# A tree against its rows


def fit_plot(trees: Mapping[str, Tree], data: Dataset, feature: int) -> Svg:
    """Return the data against one feature, with what each tree predicts over it."""
    columns = [(each.name, each.levels) for each in data.features]
    if any([(f.name, f.levels) for f in tree.features] != columns for tree in trees.values()):
        raise RegtreeError(
            "Trees that share a plot must have the same columns and levels. "
            "Fit them on the same table."
        )
    first, column = next(iter(trees.values())), data.columns[feature]
    name, target = data.features[feature].name, first.schema.target
    x, y = feature_axis(data.features[feature], column), target_axis(first, data.targets)
    figure = Figure(x, y, (name, target), f"{target} against {name}")
    dots = target_dots(first, x, column, data.targets, data.weights)
    figure.dots(dots, FAINT)
    figure.note_sample(dots)
    if has_rare_events(first):
        figure.notes.append(POOLED)
    elif len(columns) > 1 and len(trees) == 1:
        figure.dots(list(zip(scattered(x, column), first.predictions(data.rows))), SERIES[1], 2.5)
        figure.notes.append(
            "A row has a grey dot for its target, and a blue one for its prediction."
        )
    if len(columns) > 1:
        figure.notes.append("A line is the mean prediction for the rows at that place.")
    figure.curves({key: fit_line(tree, data, feature, x) for key, tree in trees.items()})
    return figure.svg()


def fit_line(tree: Tree, data: Dataset, feature: int, axis: Axis) -> list[Point]:
    """Return what a tree predicts along a feature: its very steps or lines, if it has no other."""
    if axis.levels or len(tree.features) > 1:
        return mean_line(data, feature, axis, tree.predictions(data.rows))
    cuts = [node.split.threshold for node in tree.nodes if isinstance(node.split, Cut)]
    steps = axis.steps(1 if tree.constants else CURVE_STEPS)
    places = sorted({*steps, *filter(axis.holds, cuts)})
    xs = [x for start, end in pairwise(places) for x in (start, nextafter(end, -inf))]
    return [(x, tree.predict([x])) for x in xs]


def mean_line(data: Dataset, feature: int, axis: Axis, values: Floats) -> list[Point]:
    """Return the mean of the rows' values along a feature: in slices, or a dash for each level."""
    column = data.columns[feature]
    if not axis.levels:
        slices = min(max(len(values) // SLICE_ROWS, FEWEST_SLICES), MOST_SLICES)
        return trend(column, values, data.weights, slices)
    points = []
    for code, height in pool_each_place(column, values, data.weights):
        if axis.holds(code):  # an unseen level has no place
            points += [(code - STRIP / 2, height), (code + STRIP / 2, height), (nan, nan)]
    return points


def residuals_plot(tree: Tree, data: Dataset, predicted: Floats, feature: int) -> Svg:
    """Return each row's target less its prediction against one feature, with their mean."""
    column, name = data.columns[feature], data.features[feature].name
    residuals = list(map(sub, data.targets, predicted))
    x = feature_axis(data.features[feature], column)
    line = mean_line(data, feature, x, residuals)
    dots = list(zip(scattered(x, column), residuals))
    # A miss that two neighbouring rows share is the fit's, and is never left off as an outlier.
    neighbours = pairwise(sorted(filter(lambda dot: x.holds(dot[0]), dots)))
    heights = [*bulk(residuals), *(min(a, b, key=abs) for (_, a), (_, b) in neighbours)]
    note = f"The largest residual is {significant(max(residuals, key=abs), 3)}."
    if has_rare_events(tree):
        dots, heights = [], [height for _, height in line if not isnan(height)]
        note = "Events are rare, so single rows would show nothing, and have no dots."
    names = name, f"actual less {tree.predicted}"
    figure = Figure(x, axis_over([0.0, *heights]), names, f"Residuals against {name}")
    figure.dots(dots, SERIES[1])
    figure.note_sample(dots)
    figure.dashes((x.low, 0), (x.high, 0))
    figure.curves({"mean residual": line})
    figure.notes.append(note)
    return figure.svg()


def predictions_plot(tree: Tree, data: Dataset) -> Svg:
    """Return predicted against actual values, with the line on which they agree."""
    predicted = tree.predictions(data.rows)
    axis = target_axis(tree, [*data.targets, *predicted])
    names = (
        f"actual {'rate of ' if tree.schema.exposure else ''}{tree.schema.target}",
        tree.predicted,
    )
    figure = Figure(axis, axis, names, "Predicted against actual")
    if has_rare_events(tree):
        leaves = pool_each_place(predicted, data.targets, data.weights)
        figure.dots([(actual, rate) for rate, actual in leaves], SERIES[1], size=8)
        figure.notes.append("Events are rare, so a dot is all the rows of one leaf together.")
    else:
        dots = list(zip(data.targets, predicted))
        figure.dots(dots, SERIES[1])
        figure.note_sample(dots)
    figure.curves({"exactly right": [(axis.low, axis.low), (axis.high, axis.high)]})
    return figure.svg()


# Importances, and errors against size or a parameter


def shares_plot(names: Sequence[str], shares: Floats, resampled: Sequence[Floats] = ()) -> Svg:
    """Return a bar for each of the largest importances, and a dot for it in each resample."""
    others = resampled or [()] * len(names)
    ends = [max([share, *its_others]) for share, its_others in zip(shares, others)]
    shown = sorted(range(len(names)), key=lambda i: (-shares[i], -ends[i]))[:MOST_BARS][::-1]
    x = Axis(0, BAR_ROOM * max(ends) or 1, is_share=True)
    y = level_axis([names[i] for i in shown])
    axis_names = "share of the error that the tree removes", "feature"
    figure = Figure(x, y, axis_names, "Importance of each feature", BAR_STEP * len(shown))
    for place, i in enumerate(shown):
        figure.area((0, place - STRIP / 2), (shares[i], place + STRIP / 2), fill=SERIES[-1])
        figure.dots(list(zip(others[i], scattered(y, [place] * len(others[i])))), INK, 3.5)
        end, middle = figure.place(ends[i], place)
        text = f"{min(others[i]):.0%} to {max(others[i]):.0%}" if resampled else f"{shares[i]:.1%}"
        figure.parts.append(haloed(label(text, end + 6, middle + 4, "start")))
    if resampled:
        figure.notes.append("A bar is the tree of all the rows, and a dot that of one resample.")
    if len(shown) < len(names):
        figure.notes.append(f"These are the first {len(shown)} of {len(names):,} features.")
    return figure.svg()


def pruning_plot(tree: Tree) -> Svg:
    """Return training and cross-validated error against the number of leaves."""
    if not tree.sizes:
        raise RegtreeError(
            "This tree's size was not chosen by cross-validation. "
            "Fit it with --pruning cv, and prune no more."
        )
    shown = {*tree.sizes[:SMALL_SIZES], *thinned(tree.sizes, OTHER_SIZES)}
    sizes = sorted(shown, key=lambda size: size.leaves)
    training = [size_point(tree, size, size.training_error) for size in sizes]
    held_out = [size_point(tree, size, size.cv_error) for size in sizes]
    bars = [
        [size_point(tree, size, size.cv_error + side * size.standard_error) for side in (-1, 1)]
        for size in sizes
    ]
    x = axis_over((place for place, _ in training), is_log=True)
    y = axis_over(error for _, error in chain(training, *bars))
    figure = Figure(x, y, ("leaves", tree.loss.measure), "Choosing the size")
    for bar in bars:
        figure.line(bar, FAINT, 1)
    figure.curves({"cross-validated ± 1 SE": held_out, "training": training})
    best = min(tree.sizes, key=lambda size: size.cv_error)
    limit = tree.loss.typical(best.cv_error + best.standard_error)
    figure.dashes((x.low, limit), (x.high, limit))
    figure.notes.append("The dashed line is the least error plus one standard error (SE).")
    for size in tree.sizes:
        if size.leaves == len(tree.leaves):
            figure.mark(size_point(tree, size, size.cv_error), f"chosen: {size.leaves}")
    return figure.svg()


def size_point(tree: Tree, size: Size, mean_error: float) -> Point:
    """Return where a mean error goes in the pruning plot, which has it as people quote it."""
    return log10(size.leaves), tree.loss.typical(max(mean_error, 0.0))


def curves_plot(
    curves: Mapping[str, Sequence[tuple[object, float]]],
    names: tuple[str, str],
    best: tuple[object, float],
    note: str,
) -> Svg:
    """Return errors against a parameter, with a ring round the best."""
    points = [point for curve in curves.values() for point in curve]
    x, places = parameter_axis(list(dict.fromkeys(value for value, _ in points)))
    y = axis_over(error for _, error in points)
    figure = Figure(x, y, names, f"{names[1]} against {names[0]}")
    figure.curves(
        {name: sorted((places[value], e) for value, e in curve) for name, curve in curves.items()}
    )
    figure.mark((places[best[0]], best[1]), note)
    return figure.svg()


def parameter_axis(values: Sequence[object]) -> tuple[Axis, Mapping[object, float]]:
    """Return an axis, and each value's place on it: even, by its logarithm, or else in a row."""
    numbers: dict[object, float] = {v: v for v in values if isinstance(v, (int, float))}
    positive = [number for number in numbers.values() if number > 0]
    is_wide = positive and max(positive) > WIDE_RANGE * min(positive)
    if len(numbers) == len(values) and not is_wide:
        return axis_over(numbers.values()), numbers
    if len(positive) == len(values):
        logarithms = {value: log10(number) for value, number in numbers.items()}
        return axis_over(logarithms.values(), is_log=True), logarithms
    return level_axis(list(map(str, values))), {value: i for i, value in enumerate(values)}


# The plane of two features, in regions that are coloured as the diagram's leaves are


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
    diagram = Diagram(Options(tree, {}))
    colour = diagram.colour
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
    for point, target in thinned(list(zip(points, data.targets)), COLOURED_DOTS):
        if figure.holds(point):
            (cx, cy), fill = figure.place(*point), colour(target)
            figure.parts.append(
                tag("circle", cx=cx, cy=cy, r=2.5, fill=fill, stroke=ink_on(fill), stroke_width=0.4)
            )
    figure.note_sample(points, COLOURED_DOTS)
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
