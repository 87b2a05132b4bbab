"""The small plot of a node's rows, for a box of a diagram or on its own."""

from bisect import bisect_right
from itertools import pairwise, repeat
from math import inf, isnan, nan

from ...arithmetic.stats import Floats, median, picker
from ...inputs.dataset import Dataset
from ...model.paths import Place, Traffic
from ...model.predictions import Constant, Equation, Prediction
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
        plot = Plot(self, Place(node, number))
        across = self.tree.features[node.split.feature].name if node.split else ""
        plot.caption = ", ".join(filter(None, [across, plot.caption])) or "rows"
        up = label(shortened(self.tree.schema.target, height), 0, 0)
        parts = [
            moved(SIZE, height / 2, up, turn=-90),
            moved(LINE_HEIGHT, SIZE, plot.drawn(width - LINE_HEIGHT, height - SIZE)),
        ]
        if len(plot.dots) > MOST_DOTS:
            parts.append(label(f"a sample of {MOST_DOTS} rows", width - SIZE, SIZE, "end"))
        return document(width, height, parts)


class Plot:
    """What one node does, with the target going up: its split, its equation or its constant.

    One method chooses the axis `x`, and the dots, fits, cuts and bars that `drawn` then draws.
    """

    def __init__(self, plots: NodePlots, place: Place, is_closed: bool = False) -> None:
        self.plots, self.place, self.tree, self.data = plots, place, plots.tree, plots.data
        self.pick = picker(plots.traffic.through(place))
        self.targets = self.pick(self.data.targets)
        self.weights = self.data.weights and self.pick(self.data.weights)
        self.y = plots.shared
        if self.targets and not plots.is_pooled and not self.y.holds(median(sorted(self.targets))):
            self.y = axis_over(bulk(self.targets))  # a node of outliers gets its own scale
        self.caption = ""
        self.fits: list[list[Point]] = []
        self.cuts: list[float] = []
        self.bars: list[tuple[Point, Point]] = []  # each by two corners
        split = place.node.split
        if is_closed:
            self.show_distribution()
        elif isinstance(split, Cut):
            self.show_cut(split)
        elif isinstance(split, Groups):
            self.show_groups(split)
        else:
            self.show_leaf(place.node.fit.prediction)

    def scatter(self, x: Axis, places: Floats) -> None:
        """Give the rows their dots, at these places along an axis."""
        self.x = x
        self.dots = target_dots(self.tree, x, places, self.targets, self.weights)

    def scatter_against(self, feature: int) -> Floats:
        """Give the rows their dots along a feature, and return their values of it."""
        values = self.pick(self.data.columns[feature])
        self.scatter(feature_axis(self.tree.features[feature], values), values)
        return values

    def show_distribution(self) -> None:
        """Show a histogram of the targets on its side, with the prediction across it."""
        value, y = self.place.node.fit.value, self.y
        self.fits.append([(-0.5, value), (0.5, value)])
        if self.plots.is_pooled:
            self.scatter(level_axis([""]), [0.0] * len(self.targets))
            return
        self.x, self.dots = level_axis([""]), []
        ends, sums = y.steps(BINS), [0.0] * BINS
        for target, weight in zip(self.targets, self.weights or repeat(1)):
            if y.holds(target):
                sums[bisect_right(ends[1:-1], target)] += weight
            else:
                self.dots.append((0, target))
        for total, (low, high) in zip(sums, pairwise(ends)):
            if total:
                self.bars.append(((-0.5, low), (total / max(sums) - 0.5, high)))

    def show_cut(self, cut: Cut) -> None:
        """Show the rows against a number or a date, with the cut and each side's fit."""
        if missing := sum(map(isnan, self.scatter_against(cut.feature))):
            self.caption = f"{missing:,} missing, not drawn"
        if cut.threshold < inf:
            self.cuts.append(cut.threshold)
        sides = pairwise([self.x.low, cut.threshold, self.x.high])
        for child, (start, end) in zip(self.place.children, sides):
            if start < end:
                self.fits.append(self.fit_along(child, cut.feature, start, end))

    def fit_along(self, child: Place, feature: int, start: float, end: float) -> list[Point]:
        """Return a child's fit along a feature: its value, or the trend of its rows' equations."""
        fit, rows = child.node.fit, self.plots.traffic.through(child)
        if rows and not isinstance(fit.prediction, Constant):
            sample = self.data.subset(thinned(rows, MOST_DOTS))
            predicted = self.tree.predictions(sample.rows)
            points = trend(sample.columns[feature], predicted, sample.weights, SLICES)
            if len(points) > 1:
                return points
        return [(start, fit.value), (end, fit.value)]

    def show_groups(self, split: Groups) -> None:
        """Show a strip of dots for each level, grouped by child, with each child's value."""
        levels = self.tree.features[split.feature].levels
        names: dict[float, str] = {}  # by code, where infinity is for missing values
        for side, (group, child) in enumerate(zip(split.groups, self.place.node.children)):
            first = len(names)
            if side:
                self.cuts.append(first - 0.5)
            names |= {code: levels[int(code)] for code in sorted(group)}
            if split.learnt and split.missing == side:
                names[inf] = "missing"
            value = child.fit.value
            self.fits.append([(first - STRIP / 2, value), (len(names) - 1 + STRIP / 2, value)])
        x = level_axis(list(names.values()))
        if len(names) > NAMED_LEVELS:
            x, self.caption = Axis(x.low, x.high, levels=[""]), counted(len(names), "level")
        positions = {code: position for position, code in enumerate(names)}
        codes = self.pick(self.data.sortable[split.feature])
        self.scatter(x, [positions.get(code, nan) for code in codes])

    def show_leaf(self, prediction: Prediction) -> None:
        """Show the rows against the one feature that a leaf reads, or else its predictions."""
        features = self.tree.features
        regressors = set(range(len(features)))  # a user's own leaf may read any
        if isinstance(prediction, Equation):
            regressors = {term.feature for term in prediction.terms}
        if isinstance(prediction, Constant) or not regressors:
            self.show_distribution()
            return
        feature, *others = regressors
        if others or features[feature].kind == "category":
            self.caption = "predicted"
            self.scatter(self.y, self.tree.predictions(self.pick(self.data.rows)))
            self.fits.append([(value, value) for value in self.y.steps(1)])
        else:
            self.caption = features[feature].name
            self.scatter_against(feature)
            steps = self.x.steps(CURVE_STEPS)  # the leaf reads only one of a row's values
            self.fits.append([(x, prediction.predict([x] * len(features))) for x in steps])

    def drawn(self, width: float, height: float = PLOT_HEIGHT) -> str:
        """Draw the plot in a space of this size, from the origin."""
        x, y, palette = self.x, self.y, self.plots.palette
        ticks = y.ticks(TICKS)
        left = widest(ticks) + 2 * TOP
        below = 2 * LINE_HEIGHT if self.caption else LINE_HEIGHT + 2
        axes = Axes(left, TOP, max(width - left - SIZE, 1), height - TOP - below, x, y)
        axes.frame(ticks)
        axes.labels_below(labelled(x, TICKS, axes.width / (len(x.levels) or 1)))
        for bar in self.bars:
            axes.area(*bar, fill=palette.rows, opacity=0.6)
        axes.dots(self.dots, palette.rows, POOL_DOT if self.plots.is_pooled else ROW_DOT, MOST_DOTS)
        for cut in self.cuts:
            axes.dashes((cut, y.low), (cut, y.high))
        for fit in self.fits:
            axes.line(fit, palette.accent, class_="fit")
        caption = shortened(self.caption, width - SIZE)
        return "".join(axes.parts) + label(caption, width / 2, height - 4)
