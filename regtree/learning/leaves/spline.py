"""Where the knots of a spline go: the places at which its straight lines meet.

For given knots, the best heights are a least-squares fit. The knots themselves have no formula. So
add one where it helps most, move each of them by a shrinking step while that helps, and repeat.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from math import inf, sqrt

from ...arithmetic.solver import NO_ROWS, Knots, Lines, Parabola, leftwards, lowest, rightwards
from ...arithmetic.stats import ROUNDING, Floats

TRIALS = 8
"""A new knot is tried at so many places in each piece."""

FEW = 12
"""Among more knots than this, one that is badly placed costs too little to be worth a search."""

SLIGHT = 0.003
"""A round of moves that gains under this share of the error is not repeated."""

COARSEST = 0.01
"""However poor the fit, steps shrink to this share of a knot's room."""

PRECISION = 1e-16
"""Floats cannot tell apart two errors that differ by this share of the total."""


class KnotSearch(Lines):
    """Places knots among rows that are in order of x.

    A `dot` is a share of a plot's width and height. Rows within one are a single reading, repeated.
    """

    def __init__(self, xs: Floats, ys: Floats, weights: Floats, dot: float) -> None:
        super().__init__(xs, ys, weights)
        self.places = sorted(set(xs))
        self.dot_width, self.dot_height = dot * (xs[-1] - xs[0]), dot * (max(ys) - min(ys))

    def series(self) -> Iterator[Knots]:
        """Yield the knots of 1, 2, 3... pieces, until they fit exactly or no more have room.

        A knot that was best among few may not be so among more. So a small size is also reached
        from the next one, by taking a knot away, and is yielded once that no longer improves on it.
        """
        knots = [self.xs[0], self.xs[-1]]
        while (error := self.error(knots)) > ROUNDING * self.total:
            on_rows = [self.near(knot, inf) for knot in knots]
            more = self.with_another(on_rows) or self.with_another(knots)
            if not more:
                break
            other = self.with_fewer(more) if len(knots) <= FEW else None
            if other and self.error(other) < (1 - SLIGHT) * error:
                knots = other
            else:
                yield knots
                knots = more
        yield knots

    def with_another(self, knots: Knots) -> Knots | None:
        """Return the knots with one more where it lowers the error most, if there is room."""
        if not all(self.allows(start, end) for start, end in pairwise(knots)):
            return None
        lefts, rights = self.sides(knots)
        offers = []
        for i, (start, end) in enumerate(pairwise(knots)):
            first, stop = bisect_right(self.places, start), bisect_left(self.places, end)
            stride = (stop - first) // TRIALS + 1
            for knot in self.places[first + stride // 2 : stop : stride]:
                offers.append((self.trial(lefts[i], start, knot, end, rights[i + 1]), knot))
        error, knot = min(offers, default=(inf, inf))
        return self.settled(sorted([*knots, knot])) if error < inf else None

    def with_fewer(self, knots: Knots) -> Knots | None:
        """Return the knots with two neighbours made one, where that raises the error least."""
        lefts, rights = self.sides(knots)
        offers = []
        for i in range(len(knots) - 3):
            start, first, second, end = knots[i : i + 4]
            for knot in first, first / 2 + second / 2, second:
                offers.append((self.trial(lefts[i], start, knot, end, rights[i + 3]), i, knot))
        error, i, knot = min(offers, default=(inf, 0, inf))
        return self.settled([*knots[: i + 1], knot, *knots[i + 3 :]]) if error < inf else None

    def settled(self, knots: Knots) -> Knots:
        """Move each knot a step to either side if that helps, and halve the step when little does.

        A step is a `share` of the room that the knot has. The better the fit, the finer it gets.
        """
        knots, share, error = list(knots), 1 / 8, self.error(knots)
        noise = PRECISION * self.total
        while share > min(sqrt(max(error, noise) / self.total) / 10, COARSEST):
            before, left = error, NO_ROWS
            _, rights = self.sides(knots)
            for i in range(1, len(knots) - 1):
                start, knot, end = knots[i - 1 : i + 2]
                step = share * (end - start)
                for aim in knot - step, knot + step:
                    moved = self.near(aim, step / 2)
                    its_error = self.trial(left, start, moved, end, rights[i + 1])
                    if its_error < error - noise:
                        error, knots[i] = its_error, moved
                        break
                left = rightwards(left, self.piece(start, knots[i]))
            if before - error <= SLIGHT * abs(error):
                share /= 2
        return knots

    def trial(
        self, left: Parabola, start: float, knot: float, end: float, right: Parabola
    ) -> float:
        """Return the error with one knot between `start` and `end`, given what lies beyond them."""
        if not (self.allows(start, knot) and self.allows(knot, end)):
            return inf
        left = rightwards(left, self.piece(start, knot))
        return lowest(left, leftwards(right, self.piece(knot, end)))[0]

    def allows(self, start: float, end: float) -> bool:
        """Tell whether rows pin a piece down: they span half of it, and are more than a dot."""
        first, last = bisect_left(self.xs, start), bisect_right(self.xs, end) - 1
        if first >= last or self.xs[last] - self.xs[first] < max((end - start) / 2, self.finest):
            return False
        return end - start > self.dot_width or abs(self.ys[last] - self.ys[first]) > self.dot_height

    def near(self, x: float, reach: float) -> float:
        """Return the nearest row's x if it is within reach. A knot there pins down two pieces."""
        place = bisect_left(self.xs, x, 1, len(self.xs) - 1)
        below, above = self.xs[place - 1], self.xs[place]
        nearest = below if x - below < above - x else above
        return nearest if abs(nearest - x) < reach else x
