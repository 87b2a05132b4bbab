"""Least squares: by Cholesky's method, and further down for lines that meet.

The coefficients b that minimise |y - X b|**2 solve the normal equations (X'X) b = X'y. All that
they need is the *Gram matrix* of the columns of X followed by y: the dot product of each pair.
It is symmetric, so row i keeps only its first i + 1 entries.

>>> ones, x, y = [1, 1, 1], [0, 1, 2], [1, 3, 5]
>>> [round(b, 9) for b in coefficients(factor(gram([ones, x, y])))]
[1.0, 2.0]
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import ceil, dist, floor, hypot, inf, sqrt, sumprod, ulp
from operator import mul

from .stats import Floats, magnitude

type Triangle = list[list[float]]
"""The lower half of a square matrix, such as [[4], [2, 5], [1, 0, 3]]."""

COLLINEAR = 1e-12
"""A column is redundant if earlier columns explain all but this share of its square."""


def gram(columns: Sequence[Floats]) -> Triangle:
    """Return the dot product of each column with itself and with each earlier one."""
    return [[sumprod(a, b) for b in columns[: i + 1]] for i, a in enumerate(columns)]


def factor(products: Triangle) -> Triangle:
    """Return the triangle L for which L L' is this Gram matrix.

    Row i of L is column i in new coordinates: its shadows on the earlier columns' directions,
    and last the length of what they leave unexplained. A redundant column has no direction of
    its own. Its length is stored as infinity, so every division by it gives a coefficient of 0.
    """
    lower: Triangle = []
    for row in products:
        shadows: list[float] = []
        for product, earlier in zip(row, lower):
            shadows.append((product - sumprod(shadows, earlier[:-1])) / earlier[-1])
        unexplained = row[-1] - sumprod(shadows, shadows)
        shadows.append(sqrt(unexplained) if unexplained > COLLINEAR * row[-1] else inf)
        lower.append(shadows)
    return lower


def leftover(lower: Triangle) -> float:
    """Return the squared error of the fit: what the other columns leave of the last, y."""
    length = lower[-1][-1]
    return 0.0 if length == inf else length * length


def coefficients(lower: Triangle) -> list[float]:
    """Return the least-squares coefficients, from the last to the first: L'b = shadows of y."""
    *columns, target = lower
    rest = target[:-1]
    solution = []
    for column in reversed(columns):
        coefficient = rest.pop() / column[-1]
        rest = [value - coefficient * shadow for value, shadow in zip(rest, column)]
        solution.append(coefficient)
    return solution[::-1]


def inverse_columns(lower: Triangle) -> Triangle:
    """Return the columns of the inverse of L, each from the bottom up to the diagonal."""
    columns = []
    for j, start in enumerate(lower):
        column = [1 / start[-1]]
        for row in lower[j + 1 :]:
            column.append(-sumprod(column, row[j:-1]) / row[-1])
        columns.append(column[::-1])
    return columns


def inverse(products: Triangle) -> list[list[float]]:
    """Return the whole inverse of a Gram matrix.

    >>> inverse([[1.0], [1.0, 2.0]])
    [[2.0, -1.0], [-1.0, 1.0]]
    """
    columns = inverse_columns(factor(products))
    return [[sum(map(mul, a, b)) for b in columns] for a in columns]


def quick_gram(columns: Sequence[Floats]) -> Triangle:
    """Return `gram(columns)` about four times sooner, for columns of like size.

    `math.dist` runs in C, and a.b = (|a|**2 + |b|**2 - |a - b|**2) / 2.
    """
    squares = [hypot(*column) ** 2 for column in columns]
    return [
        [(own + other - dist(a, b) ** 2) / 2 for b, other in zip(columns, squares[:i])] + [own]
        for i, (a, own) in enumerate(zip(columns, squares))
    ]


def without_first(products: Triangle) -> Triangle:
    """Take the first column out of the others. If it is the intercept's, this centres them."""
    (square,), *rows = products
    shares = [row[0] / square for row in rows]
    return [[value - row[0] * share for value, share in zip(row[1:], shares)] for row in rows]


def with_ridge(products: Triangle, penalties: Floats) -> Triangle:
    """Add penalties along the diagonal. The fit then minimises error + sum(penalty * b**2)."""
    return [[*row[:-1], row[-1] + p] for row, p in zip(products, penalties)] + products[
        len(penalties) :
    ]


# Lines that meet. Their unknowns are the heights at the knots, and a row depends on just two of
# those. So the Gram matrix is tridiagonal, and is eliminated one piece at a time, from either end.

type Knots = list[float]
"""The least x, the bends and the greatest x, such as [0.0, 50.0, 120.0, 200.0]."""

type Piece = tuple[float, float, float, float, float, float]
"""The Gram matrix (u.u, u.v, v.v, u.y, v.y, y.y) of the rows between two knots. v rises from 0 at
the first to 1 at the second and u = 1 - v, so the line between heights g and h is g u + h v."""

type Parabola = tuple[float, float, float]
"""(a, b, c) is the least error of some rows, for each height h at one knot: a h**2 - 2 b h + c."""

NO_ROWS = (0.0, 0.0, 0.0)


def rightwards(left: Parabola, piece: Piece) -> Parabola:
    """Carry a parabola across a piece, by choosing the best height for the knot left behind."""
    uu, uv, vv, uy, vy, yy = piece
    a, b, c = left[0] + uu, left[1] + uy, left[2] + yy
    return max(vv - uv * uv / a, COLLINEAR * vv), vy - uv * b / a, c - b * b / a


def leftwards(right: Parabola, piece: Piece) -> Parabola:
    """Do the same from the other side."""
    uu, uv, vv, uy, vy, yy = piece
    return rightwards(right, (vv, uv, uu, vy, uy, yy))


def lowest(left: Parabola, right: Parabola) -> tuple[float, float]:
    """Return the least error of the rows on both sides of a knot, and the height that gives it.

    >>> lowest((1, 0, 0), (1, 4, 16))  # h**2 + (h - 4)**2
    (8.0, 2.0)
    """
    a, b, c = left[0] + right[0], left[1] + right[1], left[2] + right[2]
    return c - b * b / a, b / a


class Lines:
    """The best lines that meet at any knots, through rows that are in order of x.

    Running sums of 1, x, x**2, y, xy and y**2 give any piece in one step. A narrow piece is a tiny
    difference of large sums, which floats would lose. So each column is counted in whole numbers of
    a very small unit, and Python adds those exactly.

    >>> lines = Lines([0, 1, 2, 3], [0, 4, 2, 0], weights=[1, 1, 1, 1])
    >>> lines.heights([0, 1, 3]), lines.error([0, 1, 3])
    ([0.0, 4.0, 0.0], 0.0)
    """

    COUNTS = 2.0**60

    def __init__(self, xs: Floats, ys: Floats, weights: Floats) -> None:
        self.xs, self.ys = xs, ys
        self.sizes = magnitude(xs), magnitude(ys), magnitude(weights)
        x, y, w = (
            [ceil(value / size * self.COUNTS) for value in column]
            for column, size in zip((xs, ys, weights), self.sizes)
        )
        wx, wy = list(map(mul, w, x)), list(map(mul, w, y))
        terms = w, wx, map(mul, wx, x), wy, map(mul, wx, y), map(mul, wy, y)
        self.sums = [list(accumulate(column, initial=0)) for column in terms]
        self.finest = ulp(self.sizes[0] / 4)  # the narrowest piece: a few dozen units
        self.recent: dict[tuple[float, float], Piece] = {}
        self.total = self.piece(xs[0], xs[-1])[-1]

    def rows(self, start: float, end: float) -> tuple[int, int]:
        """Return where the rows between two knots start and stop. One at a bend goes right."""
        stop = bisect_left(self.xs, end) if end < self.xs[-1] else len(self.xs)
        return bisect_left(self.xs, start), stop

    def weight(self, start: float, end: float) -> float:
        """Return their weight."""
        first, stop = self.rows(start, end)
        return (self.sums[0][stop] - self.sums[0][first]) / self.COUNTS * self.sizes[2]

    def piece(self, start: float, end: float) -> Piece:
        """Return their Gram matrix. With knots at a and b, v is (x - a) / (b - a)."""
        if piece := self.recent.get((start, end)):
            return piece
        first, stop = self.rows(start, end)
        w, x, xx, y, xy, yy = [running[stop] - running[first] for running in self.sums]
        (x_size, y_size, w_size), counts = self.sizes, self.COUNTS
        a, b = floor(start / x_size * counts), ceil(end / x_size * counts)
        per_w, per_y, width = w_size / counts, y_size / counts, b - a
        v, vv, square = x - a * w, xx - a * (2 * x - a * w), width * width
        piece = self.recent[start, end] = (
            (w * square - 2 * v * width + vv) / square * per_w,
            (v * width - vv) / square * per_w,
            vv / square * per_w,
            (b * y - xy) / width * per_y * per_w,
            (xy - a * y) / width * per_y * per_w,
            yy * per_y * per_y * per_w,
        )
        return piece

    def sides(self, knots: Knots) -> tuple[list[Parabola], list[Parabola]]:
        """Return the error of the rows to the left of each knot, and of those to its right."""
        self.recent = {ends: self.piece(*ends) for ends in pairwise(knots)}
        lefts = list(accumulate(self.recent.values(), rightwards, initial=NO_ROWS))
        rights = list(accumulate(reversed(self.recent.values()), leftwards, initial=NO_ROWS))
        return lefts, rights[::-1]

    def heights(self, knots: Knots) -> list[float]:
        """Return the best height at each knot."""
        return [height for _, height in map(lowest, *self.sides(knots))]

    def error(self, knots: Knots) -> float:
        """Return the squared error that those leave."""
        lefts, _ = self.sides(knots)
        return lowest(lefts[-1], NO_ROWS)[0]


def rising(values: Floats, weights: Floats) -> list[float]:
    """Return the nearest values that never fall: wherever they do, neighbours share their mean.

    >>> rising([1, 4, 2, 5], [1, 1, 1, 1])
    [1, 3.0, 3.0, 5]
    """
    pools: list[tuple[float, float, int]] = []  # each with its mean, its weight and its length
    for value, weight in zip(values, weights):
        length = 1
        while pools and pools[-1][0] > value:
            earlier, its_weight, its_length = pools.pop()
            value += (earlier - value) * its_weight / (weight + its_weight)
            weight += its_weight
            length += its_length
        pools.append((value, weight, length))
    return [value for value, _, length in pools for _ in range(length)]
