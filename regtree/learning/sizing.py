"""Choosing the penalty by cross-validation, with one tree grown for each fold."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import inf, sqrt
from random import Random

from ..arithmetic.stats import ROUNDING, dot, picker, weighted
from ..inputs.dataset import Dataset
from ..model.losses import Loss
from ..model.nodes import Node, fold
from ..model.paths import Place
from ..model.routing import Traffic
from ..model.tree import Size
from .held_out_pruning import row_errors
from .pruning_path import collapse_penalties, pruning_path

FOLDS = 5


def folds(rows: int, count: int, seed: int) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the training rows and the held-out rows of each fold.

    Rows are in order of their targets. Each run of `count` neighbours is dealt out at random, one
    to a fold, so every fold spans the whole range of the target.
    """
    random, count = Random(seed), min(count, rows)
    dealt: list[int] = []
    while len(dealt) < rows:
        dealt += sorted(range(count), key=lambda _: random.random())
    for number in range(count):
        training = [row for row in range(rows) if dealt[row] != number]
        yield training, [row for row in range(rows) if dealt[row] == number]


def size_table(
    root: Node, data: Dataset, grown: Callable[[Dataset], Node], loss: Loss, seed: int
) -> list[Size]:
    """Return the pruning path of `root`, with the cross-validated error of each step.

    A subtree is the best over a stretch of penalties. The folds' trees are pruned at the geometric
    middle of that stretch.
    """
    path = pruning_path(root)
    middles = [inf, *(sqrt(a[0]) * sqrt(b[0]) for a, b in pairwise(path))][::-1]
    sums, squares = [0.0] * len(path), [0.0] * len(path)
    for training, held_out in folds(len(data.targets), FOLDS, seed):
        tree = grown(data.subset(training))
        for place, error, square in error_steps(tree, data.subset(held_out), middles, loss):
            sums[len(path) - place] += error
            squares[len(path) - place] += square
    table, weight = [], root.fit.weight
    for step, error, square in zip(path, accumulate(sums), accumulate(squares)):
        variance = max(square / weight - (error / weight) ** 2, 0.0)
        table.append(Size(*step, max(error, 0.0) / weight, sqrt(variance / root.fit.rows)))
    return table


def error_steps(
    root: Node, data: Dataset, penalties: Sequence[float], loss: Loss
) -> list[tuple[int, float, float]]:
    """Yield (k, change in the sum of the rows' errors, change in the sum of their squares).

    Each change applies under the first k of the ascending penalties. The root's own error applies
    under all. Where a branch stays, its children's errors take the place of its own.
    """

    def totals(node: Node, rows: list[int]) -> tuple[float, float]:
        errors = row_errors(node.fit, loss, data, rows)
        heavy = weighted(errors, picker(rows)(data.weights)) if data.weights else errors
        return sum(heavy), dot(heavy, errors)

    collapse, traffic, steps = collapse_penalties(root), Traffic(root, data.rows), []

    def own_totals(place: Place, below: list[tuple[float, float]]) -> tuple[float, float]:
        own = totals(place.node, traffic.through(place))
        if below and (count := bisect_left(penalties, collapse[place.number])):
            errors, squares = zip(*below, totals(place.node, traffic.ending_at(place)))
            steps.append((count, sum(errors) - own[0], sum(squares) - own[1]))
        return own

    at_root = fold(Place(root), own_totals)
    return [*steps, (len(penalties), *at_root)]


def chosen(table: Sequence[Size], one_se: bool) -> Size:
    """Return the smallest tree of least error or, if `one_se`, within a standard error of it."""
    best = min(table, key=lambda size: size.cv_error)
    allowed = best.cv_error + ROUNDING * table[0].cv_error + (best.standard_error if one_se else 0)
    return next(size for size in table if size.cv_error <= allowed)
