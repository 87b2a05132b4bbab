"""Whole plots: fits, partitions, curves, predictions and importances."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from math import inf, log10, nextafter

from ...arithmetic.stats import Floats, median
from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.nodes import walk
from ...model.paths import Path
from ...model.predictions import Constant
from ...model.routing import follow
from ...model.schema import MISSING
from ...model.splits import Cut
from ...model.tree import Tree
from .axes import Axes, Axis, Point, axis_over, jittered, thinned
from .diagram import brief
from .svg import (
    ACCENT,
    INK,
    LINE,
    SERIES,
    Svg,
    colour,
    document,
    label,
    legend,
    share,
    shortened,
    tag,
    text_width,
)

WIDTH, HEIGHT, MOST_DOTS, MOST_STEPS = 640, 420, 3000, 40


class Figure:
    """One plot: axes with names, a title, and a key for its lines."""

    def __init__(
        self, x: Axis, y: Axis, names: tuple[str, str], title: str, note: str = ""
    ) -> None:
        left = 34 + min(max((text_width(text, 11) for _, text in y.ticks(7)), default=0), 120)
        self.axes = axes = Axes(left, 44, WIDTH - left - 24, HEIGHT - 92, x, y)
        self.key = left, HEIGHT + 10
        middle = axes.top + axes.height / 2
        self.parts = [
            label(shortened(title, 520, 15), left, 24, 15, "start", INK, bold=True),
            label(
                shortened(names[0], 300, 12) + note,
                left + axes.width / 2,
                HEIGHT - 12,
                12,
                fill=INK,
            ),
            tag(
                "g",
                label(shortened(names[1], 300, 12), 0, 0, 12, fill=INK),
                transform=f"translate(18 {middle}) rotate(-90)",
            ),
            axes.frame(11, 7),
        ]

    def curve(self, name: str, points: Sequence[Point], stroke: str) -> None:
        """Add a line, and its name to the key."""
        name, (x, y) = shortened(name, 300, 11), self.key
        if x + text_width(name, 11) + 21 > WIDTH:
            x, y = self.axes.left, y + 16
        self.parts.append(self.axes.line(points, stroke))
        self.parts += (
            tag("path", d=f"M{x:.0f} {y - 4}h16", stroke=stroke, stroke_width=2.5),
            label(name, x + 21, y, anchor="start"),
        )
        self.key = x + text_width(name, 11) + 36, y

    def mark(self, place: Point, text: str) -> None:
        """Ring a point and name it."""
        x, y = self.axes.place(*place)
        anchor = "start" if x < WIDTH / 3 else "end" if x > WIDTH * 0.8 else "middle"
        words = label(text, x, y - 16, 12, anchor, INK, bold=True)
        self.parts += (
            tag("circle", cx=x, cy=y, r=6, fill="none", stroke=INK, stroke_width=1.5),
            tag("g", words, stroke="#fff", stroke_width=5, paint_order="stroke"),
        )

    def svg(self) -> Svg:
        """Return the picture."""
        return document(WIDTH, self.key[1] + 14, self.parts)


def typical_row(data: Dataset) -> list[float]:
    """Return each feature's median, or its commonest level."""
    row = []
    for feature, column in zip(data.features, data.columns):
        present = sorted(value for value in column if value == value) or [MISSING]
        row.append(
            Counter(present).most_common(1)[0][0] if feature.kind == "category" else median(present)
        )
    return row


def breaks(
    tree: Tree, feature: int, axis: Axis, row: Floats, free: Sequence[int], smooth: int
) -> list[float]:
    """Return the places along an axis where the prediction can jump, with both ends.

    Only splits that the row can reach by changing the `free` features count. An equation also
    changes between the jumps, so it gets `smooth` even steps too.
    """
    if axis.levels:
        return [level - 0.5 for level in range(len(axis.levels) + 1)]

    def is_reached(path: Path) -> bool:
        return not path.last or path.last.feature in free or path.last.holds(row)

    places = {axis.low, axis.high}
    for path in filter(is_reached, walk(Path(tree.root), into=is_reached)):
        split = path.node.split
        if isinstance(split, Cut) and split.feature == feature:
            if axis.low < split.threshold < axis.high:
                places.add(split.threshold)
    if not isinstance(tree.root.fit.prediction, Constant):
        places |= {axis.low * (1 - i / smooth) + axis.high * (i / smooth) for i in range(1, smooth)}
    return sorted(places)


def spread_out(data: Dataset, feature: int, rows: Sequence[int]) -> Floats:
    """Return these rows' values, with levels spread across their strips."""
    values = [data.columns[feature][row] for row in rows]
    if data.features[feature].kind != "category":
        return values
    return jittered([value if value >= 0 else MISSING for value in values])


def fit_plot(trees: Mapping[str, Tree], data: Dataset, feature: int) -> Svg:
    """Return the data against one feature, with each tree's steps or broken line over it."""
    first, name, row = next(iter(trees.values())), data.features[feature].name, typical_row(data)
    rows, axis, curves = (
        thinned(range(len(data.targets)), MOST_DOTS),
        axis_over(data.columns[feature], data.features[feature]),
        {},
    )
    for title, tree in trees.items():
        if [(f.name, f.levels) for f in tree.features] != [
            (f.name, f.levels) for f in data.features
        ]:
            raise RegtreeError(
                "Trees that share a plot must have the same columns and levels. Fit them on the same table."
            )
        points = []
        edges = breaks(tree, feature, axis, row, [feature], smooth=150)
        for start, end in itertools.pairwise(edges):
            for x in start, nextafter(end, -inf):
                row[feature] = start + 0.5 if axis.levels else x
                points.append((x, tree.predict(row)))
        curves[title] = points
    heights = axis_over([*data.targets, *(y for points in curves.values() for _, y in points)])
    note = " (other features at their typical values)" * (len(row) > 1)
    figure = Figure(axis, heights, (name, first.target), f"{first.target} against {name}", note)
    figure.parts.append(
        figure.axes.dots(
            zip(spread_out(data, feature, rows), (data.targets[row] for row in rows)),
            "#7b8794",
            5,
            0.5,
        )
    )
    for place, (title, points) in enumerate(curves.items()):
        figure.curve(title, points, SERIES[place % len(SERIES)])
    return figure.svg()


def partition_plot(tree: Tree, data: Dataset, across: int, up: int) -> Svg:
    """Return the plane of two features, coloured by prediction, with the rows coloured by target."""
    x, y = (axis_over(data.columns[feature], tree.features[feature]) for feature in (across, up))
    note = " (other features at their typical values)" * (len(tree.features) > 2)
    figure = Figure(
        x, y, (tree.features[across].name, tree.features[up].name), f"Predicted {tree.target}", note
    )
    row, low, high = typical_row(data), min(data.targets), max(data.targets)
    xs, ys = (
        breaks(tree, feature, axis, row, [across, up], MOST_STEPS)
        for feature, axis in ((across, x), (up, y))
    )
    xs, ys = ([edges[i] for i in (*thinned(range(len(edges) - 1), 150), -1)] for edges in (xs, ys))
    cells, borders, before = list[str](), list[list[Point]](), list[int]()
    for left, right in itertools.pairwise(xs):
        stops, start, shade = [], ys[0], ""
        for step, (bottom, top) in enumerate(itertools.pairwise(ys)):
            row[across], row[up] = left / 2 + right / 2, bottom / 2 + top / 2
            stops.append(follow(tree.start, row))
            if (here := colour(share(tree.predict(row), low, high))) != shade:
                cells += [figure.axes.area((left, start), (right, bottom), shade, shade)] * bool(
                    shade
                )
                start, shade = bottom, here
            borders += [[(left, bottom), (right, bottom)]] * (step > 0 and stops[-2] != stops[-1])
            borders += [[(left, bottom), (left, top)]] * bool(before and before[step] != stops[-1])
        cells.append(figure.axes.area((left, start), (right, ys[-1]), shade, shade))
        before = stops
    figure.parts += [*cells, *(figure.axes.line(border, INK, 1) for border in borders)]
    rows = thinned(range(len(data.targets)), MOST_DOTS // 3)
    for row_number, a, b in zip(
        rows, spread_out(data, across, rows), spread_out(data, up, rows[::-1])[::-1]
    ):
        if a == a and b == b:
            cx, cy = figure.axes.place(a, b)
            figure.parts.append(
                tag(
                    "circle",
                    cx=cx,
                    cy=cy,
                    r=3,
                    fill=colour(share(data.targets[row_number], low, high)),
                    stroke=INK,
                    stroke_width=0.5,
                )
            )
    figure.parts.append(
        legend(
            "dots: actual, areas: predicted",
            brief(low, high - low or inf),
            brief(high, high - low or inf),
            figure.key[0],
            HEIGHT - 4,
        )
    )
    figure.key = 0, HEIGHT + 36
    return figure.svg()


def predictions_plot(tree: Tree, data: Dataset) -> Svg:
    """Return predicted against actual values, with the line on which they agree."""
    points = [
        (data.targets[row], tree.predict(data.rows[row]))
        for row in thinned(range(len(data.targets)), MOST_DOTS)
    ]
    axis = axis_over(value for pair in points for value in pair)
    figure = Figure(
        axis,
        axis,
        (f"actual {tree.target}", f"predicted {tree.target}"),
        "Predicted against actual",
    )
    figure.parts.append(figure.axes.dots(points, SERIES[1], 5, 0.5))
    figure.curve("exactly right", [(axis.low, axis.low), (axis.high, axis.high)], ACCENT)
    return figure.svg()


def importances_plot(tree: Tree) -> Svg:
    """Return a bar for each of the 20 most important features."""
    ranked = sorted(zip(tree.importances(), tree.features), key=lambda pair: -pair[0])[:20]
    names = [shortened(feature.name, 220, 12) for _, feature in ranked]
    left = max(text_width(name, 12) for name in names) + 28
    parts = [
        label("Share of the error that each feature removes", 20, 28, 15, "start", INK, bold=True)
    ]
    for place, ((importance, _), name) in enumerate(zip(ranked, names)):
        y, length = 46 + 24 * place, (WIDTH - left - 70) * importance / (ranked[0][0] or 1)
        parts += (
            label(name, left - 8, y + 13, 12, "end", INK),
            tag("rect", x=left, y=y, width=length, height=17, fill=SERIES[1]),
        )
        parts.append(label(f"{importance:.1%}", left + length + 6, y + 13, anchor="start"))
    return document(WIDTH, 58 + 24 * len(ranked), parts)


def pruning_plot(tree: Tree) -> Svg:
    """Return training and cross-validated error against the number of leaves."""
    if not tree.sizes:
        raise RegtreeError(
            "This tree's size was not chosen by cross-validation. Fit it with --pruning cv, and prune no more."
        )
    sizes = [
        tree.sizes[i]
        for i in sorted({*range(min(len(tree.sizes), 60)), *thinned(range(len(tree.sizes)), 200)})
    ]
    xs = [log10(size.leaves) for size in sizes]
    errors = Axis(
        0.0, axis_over(e for size in sizes for e in (0.0, size.cv_error + size.standard_error)).high
    )
    kind = f"mean {tree.loss.name}"
    figure = Figure(
        axis_over(xs, is_log=True),
        errors,
        ("leaves", kind),
        "Choosing the size (dashed: the least error plus one SE)",
    )
    for x, size in zip(xs, sizes):
        figure.parts.append(
            figure.axes.line(
                [
                    (x, size.cv_error - size.standard_error),
                    (x, size.cv_error + size.standard_error),
                ],
                LINE,
                1,
            )
        )
    figure.curve(
        "cross-validated ± 1 SE", [(x, size.cv_error) for x, size in zip(xs, sizes)], ACCENT
    )
    figure.curve("training", [(x, size.training_error) for x, size in zip(xs, sizes)], SERIES[1])
    best = min(tree.sizes, key=lambda size: size.cv_error)
    figure.parts.append(
        figure.axes.line(
            [(x, best.cv_error + best.standard_error) for x in (xs[0], xs[-1])], INK, 1, dashed=True
        )
    )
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
    """Return errors against a parameter, with a ring round the best. Values that are not numbers stand in a row."""
    values = list(dict.fromkeys(x for points in curves.values() for x, _ in points))
    places: dict[object, float] = {x: float(x) for x in values if isinstance(x, (int, float))}
    ordered = sorted(places.values())
    if len(places) < len(values) or (
        2 < len(ordered) < 12 and ordered[0] == 0 and ordered[1] < ordered[-1] / 200
    ):
        places, axis = (
            {x: float(i) for i, x in enumerate(values)},
            Axis(-0.5, len(values) - 0.5, levels=list(map(str, values))),
        )
    elif is_log := 0 < min(places.values()) < max(places.values()) / 200:
        places = {x: log10(place) for x, place in places.items()}
        axis = axis_over(places.values(), is_log=is_log)
    else:
        axis = axis_over(places.values())
    figure = Figure(
        axis,
        axis_over(y for points in curves.values() for _, y in points),
        names,
        f"{names[1]} against {names[0]}",
    )
    for place, (name, points) in enumerate(curves.items()):
        stroke = (
            SERIES[place] if len(curves) <= len(SERIES) else colour(0.2 + 0.8 * place / len(curves))
        )
        figure.curve(name, sorted((places[x], y) for x, y in points), stroke)
    figure.mark((places[best[0]], best[1]), note)
    return figure.svg()
