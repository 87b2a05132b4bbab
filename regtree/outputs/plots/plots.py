"""Whole plots: fits, predictions, importances, and errors against a size or a parameter."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import inf, log10, nan, nextafter

from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.schema import UNSEEN
from ...model.splits import Cut
from ...model.tree import Tree
from ..canvas.colours import FAINT, INK, SERIES
from ..canvas.lettering import abbreviated, text_width
from ..canvas.svg import Svg, document, heading, label, rectangle
from .axes import STRIP, Point, scattered, thinned, trend
from .dots import POOLED, has_rare_events, pool_each_place, target_axis, target_dots
from .figure import MARGIN, NAME_SIZE, TITLE_SIZE, TOP, WIDTH, Figure
from .scales import Axis, axis_over, feature_axis, level_axis

CURVE_STEPS = 150
"""An equation is drawn through this many points, besides those at the cuts."""

FEWEST_SLICES, MOST_SLICES, SLICE_ROWS = 4, 20, 15
"""A mean prediction is taken in slices of about so many rows, for its line to be steady."""

MOST_BARS, BAR_HEIGHT, BAR_STEP = 20, 17, 24
SMALL_SIZES, OTHER_SIZES = 60, 200
"""The pruning plot has each of the smallest trees, which its axis spreads out, and some others."""

WIDE_RANGE = 200
"""Values of a parameter that differ by more than this factor would crowd on an even axis."""


def fit_plot(trees: Mapping[str, Tree], data: Dataset, feature: int) -> Svg:
    """Return the data against one feature, with what each tree predicts over it."""
    columns = [(each.name, each.levels) for each in data.features]
    if any([(f.name, f.levels) for f in tree.features] != columns for tree in trees.values()):
        raise RegtreeError(
            "Trees that share a plot must have the same columns and levels. "
            "Fit them on the same table."
        )
    first, name = next(iter(trees.values())), data.features[feature].name
    x = feature_axis(data.features[feature], data.columns[feature])
    y = target_axis(first, data.targets)
    figure = Figure(x, y, (name, first.schema.target), f"{first.schema.target} against {name}")
    figure.dots(target_dots(first, x, data.columns[feature], data.targets, data.weights), FAINT)
    if has_rare_events(first):
        figure.note(POOLED)
    elif len(columns) > 1 and len(trees) == 1:
        across = scattered(x, data.columns[feature])
        figure.dots(zip(across, first.predictions(data.rows)), SERIES[1], size=2.5)
        figure.note("Each row has a grey dot for its target, and a blue one for its prediction.")
    if len(columns) > 1:
        figure.note("A line is the mean prediction for the rows at that place.")
    figure.curves({key: fit_line(tree, data, feature, x) for key, tree in trees.items()})
    return figure.svg()


def fit_line(tree: Tree, data: Dataset, feature: int, axis: Axis) -> list[Point]:
    """Return what a tree predicts along a feature. If it has others, that depends on the rows."""
    if axis.levels:
        return level_means(tree, data, feature)
    if len(tree.features) == 1:
        return exact_line(tree, axis)
    slices = min(max(len(data.targets) // SLICE_ROWS, FEWEST_SLICES), MOST_SLICES)
    return trend(data.columns[feature], tree.predictions(data.rows), data.weights, slices)


def exact_line(tree: Tree, axis: Axis) -> list[Point]:
    """Return the steps, or the broken line, of a tree that has one feature."""
    cuts = [node.split.threshold for node in tree.nodes if isinstance(node.split, Cut)]
    steps = axis.steps(1 if tree.constants else CURVE_STEPS)
    places = sorted({*steps, *filter(axis.holds, cuts)})
    xs = [x for start, end in pairwise(places) for x in (start, nextafter(end, -inf))]
    return [(x, tree.predict([x])) for x in xs]


def level_means(tree: Tree, data: Dataset, feature: int) -> list[Point]:
    """Return a dash across each level's strip, at the mean prediction for its rows."""
    means = pool_each_place(data.columns[feature], tree.predictions(data.rows), data.weights)
    points = []
    for code, height in means:
        if code != UNSEEN:
            points += [(code - STRIP / 2, height), (code + STRIP / 2, height), (nan, nan)]
    return points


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
        figure.note("Events are rare, so a dot is all the rows of one leaf together.")
    else:
        figure.dots(zip(data.targets, predicted), SERIES[1])
    figure.curves({"exactly right": [(axis.low, axis.low), (axis.high, axis.high)]})
    return figure.svg()


def importances_plot(tree: Tree) -> Svg:
    """Return a bar for each of the most important features."""
    ranked = sorted(zip(tree.importances(), tree.features), key=lambda pair: -pair[0])[:MOST_BARS]
    names = abbreviated([feature.name for _, feature in ranked], WIDTH / 2, NAME_SIZE)
    left = max(text_width(name, NAME_SIZE) for name in names) + 2 * MARGIN
    longest = WIDTH - left
    title = "Share of the error that each feature removes"
    parts = [heading(title, MARGIN, TOP - MARGIN, TITLE_SIZE)]
    for place, ((importance, _), name) in enumerate(zip(ranked, names)):
        top, length = TOP + BAR_STEP * place, longest * importance / (ranked[0][0] or 1)
        parts += [
            label(name, left - 8, top + NAME_SIZE, NAME_SIZE, "end", INK),
            rectangle(left, top, length, BAR_HEIGHT, fill=SERIES[1]),
            label(f"{importance:.1%}", left + length + 6, top + NAME_SIZE, anchor="start"),
        ]
    return document(WIDTH + 3 * MARGIN, TOP + BAR_STEP * len(ranked) + MARGIN, parts)


def pruning_plot(tree: Tree) -> Svg:
    """Return training and cross-validated error against the number of leaves."""
    if not tree.sizes:
        raise RegtreeError(
            "This tree's size was not chosen by cross-validation. "
            "Fit it with --pruning cv, and prune no more."
        )
    shown = {*tree.sizes[:SMALL_SIZES], *thinned(tree.sizes, OTHER_SIZES)}
    sizes = sorted((log10(size.leaves), size) for size in shown)
    x = axis_over((place for place, _ in sizes), is_log=True)
    lowest = min(min(size.training_error, size.cv_error - size.standard_error) for size in shown)
    highest = max(size.cv_error + size.standard_error for size in shown)
    y = axis_over([max(lowest, 0.0), highest])
    figure = Figure(x, y, ("leaves", f"mean {tree.loss.name}"), "Choosing the size")
    for place, size in sizes:
        bar = [(place, size.cv_error + side * size.standard_error) for side in (-1, 1)]
        figure.parts.append(figure.axes.line(bar, FAINT, 1))
    held_out = [(place, size.cv_error) for place, size in sizes]
    training = [(place, size.training_error) for place, size in sizes]
    figure.curves({"cross-validated ± 1 SE": held_out, "training": training})
    best = min(tree.sizes, key=lambda size: size.cv_error)
    limit = best.cv_error + best.standard_error
    figure.parts.append(figure.axes.dashes((x.low, limit), (x.high, limit)))
    figure.note("The dashed line is the least error plus one standard error (SE).")
    for size in tree.sizes:
        if size.leaves == len(tree.leaves):
            figure.mark((log10(size.leaves), size.cv_error), f"chosen: {size.leaves}")
    return figure.svg()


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
