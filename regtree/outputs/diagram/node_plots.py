"""The small plot of a node's rows, for a box of a diagram or on its own."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, isnan, nan

from ...arithmetic.stats import Floats, median, picker
from ...inputs.dataset import Dataset, Rows
from ...model.paths import Place, Traffic
from ...model.predictions import Constant, Equation
from ...model.splits import Cut, Groups
from ...model.tree import Tree
from ..canvas import COLOUR, Palette, Svg, document, label, moved
from ..lettering import LINE_HEIGHT, SIZE, shortened
from ..plots.figure import Axes, labelled, widest
from ..plots.scales import (
    POOLED,
    STRIP,
    Axis,
    Point,
    axis_over,
    bulk,
    feature_axis,
    has_rare_events,
    level_axis,
    target_axis,
    target_dots,
    thinned,
    trend,
)
from ..text.notation import counted

PLOT_HEIGHT, TOP, TICKS = 100, 6, 3
"""A plot's height, the room above it, and about how many ticks it has."""

ROW_DOT, POOL_DOT = 3, 7
MOST_DOTS = 400
NAMED_LEVELS = 4
"""More strips than this leave no room for their names. The edges below have those."""

BINS, SLICES, CURVE_STEPS = 20, 4, 20
"""The bars of a histogram, and the points of a trend and of a line: all that a box can show."""


@dataclass(frozen=True)
class Plot:
    """What goes into a plot that has the target going up. A bar is given by two corners."""

    x: Axis
    y: Axis
    dots: Sequence[Point]
    fits: Sequence[Sequence[Point]]
    caption: str = ""
    cuts: Floats = ()
    bars: Sequence[tuple[Point, Point]] = ()


class NodePlots:
    """Plots the rows that reach each node. Boxes share one scale for the target where they can."""

    def __init__(self, tree: Tree, data: Dataset, palette: Palette = COLOUR) -> None:
        self.tree, self.data, self.palette = tree, data, palette
        self.traffic = Traffic(tree.root, data.rows)
        self.is_pooled = has_rare_events(tree)
        self.shared = target_axis(tree, data.targets)
        self.margin = widest(self.shared.ticks(TICKS))

    def notes(self) -> list[str]:
        """Return what the reader of a diagram must know of its plots."""
        notes = [f"Each plot has {self.tree.schema.target} going up, and the fit as a line."]
        if self.is_pooled:
            notes.append(POOLED)
        elif len(self.data.targets) > MOST_DOTS:
            notes.append(f"The dots of a plot are a sample of at most {MOST_DOTS} rows.")
        return notes

    def svg(self, number: int, width: float = 260, height: float = 160) -> Svg:
        """Return the plot of the node with this number on its own, with its axes named."""
        node = self.tree.nodes[number]
        plot = self.plot(Place(node, number))
        across = self.tree.features[node.split.feature].name if node.split else ""
        plot = replace(plot, caption=", ".join(filter(None, [across, plot.caption])) or "rows")
        up = label(shortened(self.tree.schema.target, height), 0, 0)
        parts = [
            moved(SIZE, height / 2, up, turn=-90),
            moved(LINE_HEIGHT, SIZE, self.drawn(plot, width - LINE_HEIGHT, height - SIZE)),
        ]
        if len(plot.dots) > MOST_DOTS:
            parts.append(label(f"a sample of {MOST_DOTS} rows", width - SIZE, SIZE, "end"))
        return document(width, height, parts)

    def plot(self, place: Place) -> Plot:
        """Return the plot that shows what a node does: its split, its equation or its constant."""
        split, prediction = place.node.split, place.node.fit.prediction
        if isinstance(split, Cut):
            return self.scatter(place, split)
        if isinstance(split, Groups):
            return self.strips(place, split)
        regressors = set(range(len(self.tree.features)))
        if isinstance(prediction, Equation):
            regressors = {term.feature for term in prediction.terms}
        if isinstance(prediction, Constant) or not regressors:
            return self.distribution(place)
        if len(regressors) == 1 and self.tree.features[min(regressors)].kind != "category":
            return self.against_regressor(place, min(regressors))
        return self.against_prediction(place)

    def targets(self, rows: Rows) -> tuple[Axis, Floats]:
        """Return the upright axis and the rows' targets. A node of outliers gets its own axis."""
        targets = picker(rows)(self.data.targets)
        if not rows or self.is_pooled or self.shared.holds(median(sorted(targets))):
            return self.shared, targets
        return axis_over(bulk(targets)), targets

    def dots(self, x: Axis, places: Floats, rows: Rows) -> list[Point]:
        """Return the dots for some rows, which have these places along an axis."""
        pick, data = picker(rows), self.data
        weights = data.weights and pick(data.weights)
        return target_dots(self.tree, x, places, pick(data.targets), weights)

    def distribution(self, place: Place) -> Plot:
        """Return a histogram of the targets on its side, with the prediction across it."""
        rows, value = self.traffic.through(place), place.node.fit.value
        x, line = level_axis([""]), [(-0.5, value), (0.5, value)]
        y, targets = self.targets(rows)
        if self.is_pooled:
            return Plot(x, y, self.dots(x, [0.0] * len(rows), rows), [line])
        ends, sums = y.steps(BINS), [0.0] * BINS
        for row, target in zip(rows, targets):
            if y.holds(target):
                sums[bisect_right(ends[1:-1], target)] += (
                    self.data.weights[row] if self.data.weights else 1
                )
        bars = [
            ((-0.5, low), (total / max(sums) - 0.5, high))
            for total, low, high in zip(sums, ends, ends[1:])
            if total
        ]
        beyond = [(0, target) for target in targets if not y.holds(target)]
        return Plot(x, y, beyond, [line], bars=bars)

    def scatter(self, place: Place, cut: Cut) -> Plot:
        """Return a number or a date against the target, with the cut and each side's fit."""
        rows = self.traffic.through(place)
        y, _ = self.targets(rows)
        values = picker(rows)(self.data.columns[cut.feature])
        x = feature_axis(self.tree.features[cut.feature], values)
        spans = (x.low, cut.threshold), (cut.threshold, x.high)
        fits = [
            self.fit_along(child, cut.feature, start, end)
            for child, (start, end) in zip(place.children, spans)
            if start < end
        ]
        cuts = [cut.threshold] if cut.threshold < inf else []
        missing = sum(map(isnan, values))
        caption = f"{missing:,} missing, not drawn" if missing else ""
        return Plot(x, y, self.dots(x, values, rows), fits, caption, cuts)

    def fit_along(self, place: Place, feature: int, start: float, end: float) -> list[Point]:
        """Return a child's fit along a feature: its value, or the trend of its rows' equations."""
        fit, rows = place.node.fit, self.traffic.through(place)
        if rows and not isinstance(fit.prediction, Constant):
            sample = self.data.subset(thinned(rows, MOST_DOTS))
            predicted = self.tree.predictions(sample.rows)
            points = trend(sample.columns[feature], predicted, sample.weights, SLICES)
            if len(points) > 1:
                return points
        return [(start, fit.value), (end, fit.value)]

    def strips(self, place: Place, split: Groups) -> Plot:
        """Return a strip of points for each level, grouped by child, with each child's value."""
        rows, levels = self.traffic.through(place), self.tree.features[split.feature].levels
        y, _ = self.targets(rows)
        names: dict[float, str] = {}  # by code, where infinity is for missing values
        fits, starts = [], []
        for child, group in enumerate(split.groups):
            starts.append(len(names) - 0.5)
            names |= {code: levels[int(code)] for code in sorted(group)}
            if split.learnt and split.missing == child:
                names[inf] = "missing"
            value = place.node.children[child].fit.value
            fits.append(
                [(starts[-1] + (1 - STRIP) / 2, value), (len(names) - 1 + STRIP / 2, value)]
            )
        x, caption = level_axis(list(names.values())), ""
        if len(names) > NAMED_LEVELS:
            x, caption = Axis(x.low, x.high, levels=[""]), counted(len(names), "level")
        positions = {code: position for position, code in enumerate(names)}
        codes = picker(rows)(self.data.sortable[split.feature])
        dots = self.dots(x, [positions.get(code, nan) for code in codes], rows)
        return Plot(x, y, dots, fits, caption, starts[1:])

    def against_regressor(self, place: Place, feature: int) -> Plot:
        """Return the target against the one feature that a leaf reads, with the leaf's line."""
        rows, prediction = self.traffic.through(place), place.node.fit.prediction
        y, targets = self.targets(rows)
        values = picker(rows)(self.data.columns[feature])
        x = feature_axis(self.tree.features[feature], values)
        width = len(self.tree.features)  # the leaf reads only one of a row's values
        line = [(value, prediction.predict([value] * width)) for value in x.steps(CURVE_STEPS)]
        return Plot(x, y, list(zip(values, targets)), [line], self.tree.features[feature].name)

    def against_prediction(self, place: Place) -> Plot:
        """Return the target against a leaf's predictions, with the line on which they agree."""
        rows = self.traffic.through(place)
        y, targets = self.targets(rows)
        predicted = self.tree.predictions(picker(rows)(self.data.rows))
        diagonal = [(y.low, y.low), (y.high, y.high)]
        return Plot(y, y, list(zip(predicted, targets)), [diagonal], "predicted")

    def drawn(self, plot: Plot, width: float, height: float = PLOT_HEIGHT) -> str:
        """Draw a plot in a space of this size, from the origin."""
        ticks = plot.y.ticks(TICKS)
        left = widest(ticks) + 2 * TOP
        below = 2 * LINE_HEIGHT if plot.caption else LINE_HEIGHT + 2
        axes = Axes(left, TOP, max(width - left - SIZE, 1), height - TOP - below, plot.x, plot.y)
        axes.frame(ticks)
        axes.labels_below(labelled(plot.x, TICKS, axes.width / (len(plot.x.levels) or 1)))
        for bar in plot.bars:
            axes.area(*bar, fill=self.palette.rows, opacity=0.6)
        axes.dots(plot.dots, self.palette.rows, POOL_DOT if self.is_pooled else ROW_DOT, MOST_DOTS)
        for cut in plot.cuts:
            axes.dashes((cut, plot.y.low), (cut, plot.y.high))
        for fit in plot.fits:
            axes.line(fit, self.palette.accent, class_="fit")
        return "".join(axes.parts) + label(
            shortened(plot.caption, width - SIZE), width / 2, height - 4
        )
