"""From knots to trees: which splines to offer, their short equations, and the branches above."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise
from math import ceil, inf, isfinite, isnan, sqrt, ulp
from typing import NamedTuple

from ...arithmetic.solver import Knots, rising
from ...arithmetic.stats import NEGLIGIBLE, ROUNDING, Floats, mean, picker, weighted
from ...errors import RegtreeError
from ...inputs.dataset import Dataset, Rows
from ...model.nodes import Branch, Fit, Leaf, Node
from ...model.predictions import Equation, Slope
from ...model.schema import DAY
from ...model.splits import Cut
from ..cart.cut import HOUR, MINUTE
from ..cart.leaf import MeanLeaf
from ..cart.sample import Sample
from ..size.path import Grown, Subtree, Use
from .regressors import round_date, shortest
from .spline import KnotSearch

DOT = 0.01
"""Rows within this share of a plot's width and height are taken for one set point. A piece among
them would follow their noise, and could run backwards."""

MOST_OFFERED, MOST_NEEDED = 40, 100
"""With no limit on leaves, the most pieces that validation is offered, and that max_error gets."""

LUCK, SPARE = 3, 6
"""A knot beats luck if it lowers n ln(error) by 3 ln(n). Some help only together, so 6 more are
tried. Validation is offered at most twice as many as beat luck, so a noisy line stays straight."""

ROUNDS, MOVES = 24, (0, 5)
"""To bring a spline within `max_error`, the rows are weighed anew so many times. That is tried with
the knots still, and with them moving in the first rounds. Later they would chase a few rows."""

RESCALE = "The range of the feature, or a slope, is too large for a float. Rescale the feature."


class Spline(NamedTuple):
    """Some `knots`, and the `lines` between them."""

    knots: Knots
    lines: list[Equation]

    def parts(self, xs: Floats) -> Iterator[tuple[Equation, slice]]:
        """Yield each line with its part of these ascending values."""
        ends = [0, *(bisect_left(xs, knot) for knot in self.knots[1:-1]), len(xs)]
        return zip(self.lines, map(slice, ends, ends[1:]))

    def halves(self) -> tuple[Spline, Spline]:
        """Return what lies on each side of the middle knot."""
        knots, lines, half = self.knots, self.lines, len(self.lines) // 2
        return Spline(knots[: half + 1], lines[:half]), Spline(knots[half:], lines[half:])


def splines(data: Dataset, direction: int, most: int | None, max_error: float | None) -> Grown:
    """Return the splines of up to `most` pieces, or just the first that is within `max_error`."""
    if len(data.features) > 1 or data.features[0].kind == "category":
        names = ", ".join(map(repr, data.schema.names))
        raise RegtreeError(
            f"A spline takes one feature, a number or a date, and was given {names:.200}. "
            'Choose one (--features), or use leaf="linear" (--leaf linear), which takes any.'
        )
    if len(set(data.sortable[0]) - {inf}) < 2:  # no line can be drawn
        fit = MeanLeaf().fitted(Sample(data, data.positions))
        miss = max(abs(target - fit.value) for target in data.targets)
        why_not = "" if max_error is None else refusal(max_error, miss, "at any size")
        return Grown(Leaf(fit), why_not)
    if max_error is not None:
        fitter = Fitter(data, direction, dot=0.0)
        spline, why_not = fitter.within(max_error, most or MOST_NEEDED)
        return Splines(data, fitter, [spline], why_not)
    fitter = Fitter(data, direction, DOT)
    series = islice(fitter.search.series(), most) if most else fitter.offered()
    return Splines(data, fitter, [fitter.shortened(fitter.search, knots) for knots in series])


def refusal(max_error: float, least: float, size: str) -> str:
    """Say so if a `max_error` is out of reach. The least is rounded up, so it can be asked for."""
    if least <= max_error:
        return ""
    return (
        f"The spline cannot come within max_error={max_error:g} of every row. The least possible "
        f"is about {shortest(least * 1.005, least * 0.005):g}, {size}."
    )


class Fitter:
    """Fits splines to the rows that have a value. Their targets are measured from a `level`."""

    def __init__(self, data: Dataset, direction: int, dot: float) -> None:
        self.direction, self.dot, self.step = direction, dot, data.features[0].step
        self.level = mean(data.targets, data.weights)
        ys = [target - self.level for target in data.targets]
        rows = zip(data.columns[0], ys, data.weights or [1.0] * len(ys))
        present = [row for row in rows if not isnan(row[0])]
        present.sort(key=lambda row: (row[0], -direction * row[1]))  # so `rising` pools equal xs
        self.weights: Floats
        self.xs, self.ys, self.weights = zip(*present)
        if not isfinite(self.xs[-1] - self.xs[0]):
            raise RegtreeError(RESCALE)
        self.actual = KnotSearch(self.xs, self.ys, self.weights, dot)
        self.search = self.search_with(self.weights) if direction else self.actual

    def monotone(self, values: Floats, weights: Floats) -> Floats:
        """Return the nearest values that keep to the direction, if there is one."""
        if not (sign := self.direction):
            return values
        return [sign * value for value in rising([sign * value for value in values], weights)]

    def search_with(self, weights: Floats) -> KnotSearch:
        """Return a search on monotone targets, which spends no knot on going the wrong way."""
        return KnotSearch(self.xs, self.monotone(self.ys, weights), weights, self.dot)

    def offered(self) -> list[Knots]:
        """Return the knots for validation to choose among: those that beat luck, and a few."""
        n, found, scores = len(self.xs), [], []
        for bends, knots in enumerate(islice(self.search.series(), MOST_OFFERED)):
            found.append(knots)
            scores.append(self.actual.error(knots) * n ** (LUCK * bends / n))
            sure = scores.index(min(scores))
            if bends == sure + SPARE:
                break
        return found[: 2 * sure + 1]

    def within(self, max_error: float, most: int) -> tuple[Spline, str]:
        """Return the first spline that misses no row by more, or else the nearest and a refusal."""
        allowed = max(max_error, ROUNDING * (max(self.ys) - min(self.ys)))
        for knots in islice(self.search.series(), most):
            spline, miss = self.closest(knots, allowed, hopeless=allowed)
            if miss <= allowed:
                return spline, ""
        spline, miss = self.closest(knots, allowed, hopeless=inf)
        size = f"unless max_leaf_nodes is over {most}" if len(knots) > most else "at any size"
        return spline, refusal(max_error, miss, size)

    def closest(self, first_knots: Knots, enough: float, hopeless: float) -> tuple[Spline, float]:
        """Return the spline of this size whose largest miss is least, and that miss.

        By Lawson's method, the rows that are missed most gain weight, and are fitted again. No
        largest miss can be under the typical one, so that tells when the size is `hopeless`.
        """
        least = inf
        for moves in MOVES:
            knots, search, weights = first_knots, self.search, self.weights
            for turn in range(ROUNDS):
                spline = self.shortened(search, knots)
                misses = [
                    abs(line.predict([x]) - self.level - y)
                    for line, part in spline.parts(self.xs)
                    for x, y in zip(self.xs[part], self.ys[part])
                ]
                if (largest := max(misses)) < least:
                    best, least = spline, largest
                if least <= enough or search.error(knots) > hopeless**2 * sum(weights):
                    break
                weights = weighted([1 + (miss / largest) ** 4 for miss in misses], weights)
                search = self.search_with(weights)
                if turn < moves:
                    knots = search.settled(knots)
        return best, least

    def shortened(self, search: KnotSearch, knots: Knots) -> Spline:
        """Return the best spline on these knots, with no digit that the rows cannot vouch for.

        Each line starts where the one before it ends, so the lines that are printed still meet.
        """
        weight = search.weight(knots[0], knots[-1])
        typical = sqrt(max(search.error(knots), ROUNDING * search.total) / weight)
        knots = self.round_knots(knots, search.heights(knots), typical / 10)
        error = search.error(knots)
        if error < NEGLIGIBLE * search.total:  # exact, but for the rounding of floats
            error = ROUNDING**2 * search.total
        tolerance = sqrt(error / weight / len(self.xs)) / 3  # of the standard error of a mean
        certainties = [left[0] + right[0] for left, right in zip(*search.sides(knots))]
        heights = [self.level + h for h in self.monotone(search.heights(knots), certainties)]
        width = knots[1] - knots[0]
        origin = self.round_x(knots[0], width / 2)
        along = (origin - knots[0]) / width
        height = shortest(heights[0] + along * (heights[1] - heights[0]), tolerance)
        lines = []
        for (start, end), aim in zip(pairwise([origin, *knots[1:]]), heights[1:]):
            line = self.line(start, height, end, aim, tolerance)
            lines.append(line)
            sizes = abs(height) + abs(aim - height) * (1 + abs(end) / (end - start))
            height = shortest(line.predict([end]), 2 * ulp(sizes))  # 0.3, not 0.30000000000000004
        return Spline(knots, lines)

    def line(
        self, start: float, height: float, end: float, aim: float, tolerance: float
    ) -> Equation:
        """Return the line from one point to within the tolerance of another."""
        width = (end - start) / self.step
        if not isfinite(slope := (aim - height) / width):
            raise RegtreeError(RESCALE)
        slope = shortest(slope, tolerance / width)
        terms = (Slope(0, slope, start, reach=width, step=self.step),) if slope else ()
        return Equation(height, terms, is_rounded=True)

    def round_knots(self, knots: Knots, heights: Floats, tolerance: float) -> Knots:
        """Round each bend as far as moves the curve by the tolerance, but never up past a row."""
        bends, points = [], zip(knots, heights)
        slopes = [((h - g) / (b - a), b - a) for (a, g), (b, h) in pairwise(points)]
        for knot, (before, left), (after, right) in zip(knots[1:], slopes, slopes[1:]):
            leeway = min(left, right) / 20
            if abs(after - before) * leeway > tolerance:
                leeway = tolerance / abs(after - before)
            bend = self.round_x(knot, leeway)
            if bend > self.xs[bisect_left(self.xs, knot)]:  # or a piece could be left with none
                bend = self.round_x(knot - leeway / 2, leeway / 2)
            bends.append(bend)
        return [knots[0], *bends, knots[-1]]

    def round_x(self, x: float, leeway: float) -> float:
        """Return a short number near x, or the start of a year, month, day, hour or minute."""
        if self.step != DAY:
            return shortest(x, leeway)
        starts = round_date(x, leeway), *(round(x / unit) * unit for unit in (DAY, HOUR, MINUTE))
        return float(next((start for start in starts if abs(start - x) <= leeway), ceil(x)))


class Splines(Grown):
    """A series of splines, smallest first. A penalty picks one of them, as it would a subtree."""

    def __init__(
        self, data: Dataset, fitter: Fitter, series: list[Spline], refusal: str = ""
    ) -> None:
        self.fitter, self.series, self.refusal = fitter, series, refusal
        gaps = [row for row, x in enumerate(data.columns[0]) if isnan(x)]
        self.missing = MeanLeaf().fitted(Sample(data, gaps)) if gaps else None
        self.root = self.tree(series[-1])

    @cached_property
    def steps(self) -> list[tuple[float, float, Spline]]:
        """Each spline that some penalty picks, with the highest and the lowest that do.

        A knot stays while it gains more than the penalty. One that gains more than the knot before
        it comes and goes with that one, so the two share their gains.
        """
        errors = [self.error(spline, fill=inf) for spline in reversed(self.series)]
        gains = [smaller - larger for larger, smaller in pairwise(errors)]
        shared = [max(gain, 0.0) for gain in rising(gains, [1.0] * len(gains))]
        spans = zip(pairwise([inf, *reversed(shared), 0.0]), self.series)
        return [(high, low, spline) for (high, low), spline in spans if high > low]

    def path(self) -> list[Subtree]:
        return [
            Subtree(low, len(spline.lines), self.error(spline, self.stand_in(spline)))
            for _, low, spline in self.steps
        ]

    def pruned(self, penalty: float) -> Node:
        return self.tree(next(spline for _, low, spline in self.steps if penalty >= low))

    def uses(self, data: Dataset, rows: Rows) -> Iterator[Use]:
        """Yield what predicts these rows at each penalty. One with no value judges no knot."""
        column = data.columns[0]
        rows = sorted((row for row in rows if not isnan(column[row])), key=column.__getitem__)
        xs = picker(rows)(column)
        for high, low, spline in self.steps:
            for line, part in spline.parts(xs):
                yield Use(Fit(line, 0.0), rows[part], high, low or -inf)

    def error(self, spline: Spline, fill: float) -> float:
        """Return a spline's mean squared error. A `fill` of infinity leaves out missing values."""
        pieces = zip(spline.lines, spline.knots, spline.knots[1:])
        return sum(self.fit(*piece, fill).error for piece in pieces) / self.root.fit.weight

    def stand_in(self, spline: Spline) -> float:
        """Return what a missing value counts as: the middle of the piece that most rows lead to."""
        weight = self.fitter.actual.weight
        while len(spline.lines) > 1:
            spline = max(spline.halves(), key=lambda half: weight(half.knots[0], half.knots[-1]))
        start, end = spline.knots
        middle = self.fitter.round_x(start / 2 + end / 2, (end - start) / 4)
        return middle if middle < end else start

    def fit(self, line: Equation, start: float, end: float, fill: float) -> Fit:
        """Return a line with its error on the rows between two knots, and any that count as so."""
        actual, level = self.fitter.actual, self.fitter.level
        first, stop = actual.rows(start, end)
        rows, weight = stop - first, actual.weight(start, end)
        uu, uv, vv, uy, vy, yy = actual.piece(start, end)
        g, h = line.predict([start]) - level, line.predict([end]) - level
        error = yy - 2 * (g * uy + h * vy) + g * g * uu + 2 * g * h * uv + h * h * vv
        if error <= NEGLIGIBLE * yy:
            error = 0.0
        average = (uy + vy) / weight
        value, spread = level + average, yy - average * (uy + vy)
        if line.terms and isinstance(slope := line.terms[0], Slope):
            slope = replace(slope, fill=fill, credit=max(spread - error, 0.0))
            line = replace(line, terms=(slope,))
        if (missing := self.missing) and start <= fill < end:
            rows += missing.rows
            weight += missing.weight
            value += (missing.value - value) * missing.weight / weight
            error += missing.error + missing.weight * (missing.value - line.predict([fill])) ** 2
        return Fit(line, value, rows, weight, error)

    def tree(self, spline: Spline, fill: float | None = None) -> Node:
        """Return a balanced tree. A branch's own line joins its ends, so pruning leaves no jump."""
        fill = self.stand_in(spline) if fill is None else fill
        lines, start, end = spline.lines, spline.knots[0], spline.knots[-1]
        if len(lines) == 1:
            return Leaf(self.fit(lines[0], start, end, fill))
        left, right = spline.halves()
        chord = self.fitter.line(start, lines[0].predict([start]), end, lines[-1].predict([end]), 0)
        fit = self.fit(replace(chord, is_rounded=False), start, end, fill)
        knot, learnt = right.knots[0], bool(self.missing) and start <= fill < end
        cut = Cut(0, knot, missing=int(fill >= knot), learnt=learnt)
        return Branch(fit, cut, (self.tree(left, fill), self.tree(right, fill)))
