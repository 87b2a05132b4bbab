"""Least squares by Cholesky's method.

The coefficients b that minimise |y - X b|**2 solve the normal equations (X'X) b = X'y. All that
they need is the *Gram matrix* of the columns of X followed by y: the dot product of each pair.
It is symmetric, so row i keeps only its first i + 1 entries.

>>> ones, x, y = [1, 1, 1], [0, 1, 2], [1, 3, 5]
>>> [round(b, 9) for b in coefficients(factor(gram([ones, x, y])))]
[1.0, 2.0]
"""

from collections.abc import Sequence
from math import dist, hypot, inf, sqrt
from operator import mul

from .stats import Floats, dot

Triangle = list[list[float]]
"""The lower half of a square matrix, such as [[4], [2, 5], [1, 0, 3]]."""

COLLINEAR = 1e-12
"""A column is redundant if earlier columns explain all but this share of its square."""


def gram(columns: Sequence[Floats]) -> Triangle:
    """Return the dot product of each column with itself and with each earlier one."""
    return [[dot(a, b) for b in columns[: i + 1]] for i, a in enumerate(columns)]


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
            shadows.append((product - sum(map(mul, shadows, earlier))) / earlier[-1])
        unexplained = row[-1] - sum(map(mul, shadows, shadows))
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
            column.append(-sum(map(mul, column, row[j:])) / row[-1])
        columns.append(column[::-1])
    return columns


def inverse(products: Triangle) -> list[list[float]]:
    """Return the whole inverse of a Gram matrix.

    >>> inverse([[1.0], [1.0, 2.0]])
    [[2.0, -1.0], [-1.0, 1.0]]
    """
    columns = inverse_columns(factor(products))
    return [[dot(a, b) for b in columns] for a in columns]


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
