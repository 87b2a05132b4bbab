"""Choosing the penalty by cross-validation, with one tree grown for each fold."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import inf, sqrt
from random import Random

from ..arithmetic.stats import ROUNDING, dot, picker, weighted
from ..inputs.dataset import Dataset
from ..model.nodes import Branch, Node, walk
from ..model.tree import Size, visits
from .pruning import collapse_penalties, gain, losses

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
    for fold in range(count):
        training = [row for row in range(rows) if dealt[row] != fold]
        yield training, [row for row in range(rows) if dealt[row] == fold]


def pruning_path(root: Node) -> list[tuple[float, int, float]]:
    """Return the penalty, leaves and mean training error of each subtree on the path, smallest first."""
    penalties = collapse_penalties(root)
    branches = [node for node, _ in walk(root) if isinstance(node, Branch)]
    path, leaves, error, last = [], 1, root.fit.error, inf
    for branch in sorted(branches, key=lambda branch: -penalties[id(branch)]):
        if (penalty := penalties[id(branch)]) < last * (1 - ROUNDING):
            path.append((penalty, leaves, max(error, 0.0) / root.fit.weight))
            last = penalty
        leaves, error = leaves + len(branch.children) - 1, error - gain(branch)
    return path if last == 0 else [*path, (0.0, leaves, max(error, 0.0) / root.fit.weight)]


def size_table(
    root: Node, data: Dataset, grown: Callable[[Dataset], Node], power: int, seed: int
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
        for place, error, square in error_steps(tree, data.subset(held_out), middles, power):
            sums[len(path) - place] += error
            squares[len(path) - place] += square
    table, weight = [], root.fit.weight
    for step, error, square in zip(path, accumulate(sums), accumulate(squares)):
        variance = max(square / weight - (error / weight) ** 2, 0.0)
        table.append(Size(*step, max(error, 0.0) / weight, sqrt(variance / root.fit.rows)))
    return table


def error_steps(
    root: Node, data: Dataset, penalties: Sequence[float], power: int
) -> Iterator[tuple[int, float, float]]:
    """Yield (k, change in the sum of the rows' errors, change in the sum of their squares).

    Each change applies under the first k of the ascending penalties. The root's own error applies
    under all. Where a branch stays, its children's errors take the place of its own.
    """

    def totals(node: Node, rows: list[int]) -> tuple[float, float]:
        errors = losses(node.fit, data, rows, power)
        heavy = weighted(errors, picker(rows)(data.weights)) if data.weights else errors
        return sum(heavy), dot(heavy, errors)

    collapse = collapse_penalties(root)
    done: list[tuple[float, float]] = []
    for node, through, ended in visits(root, data.rows):
        below = [done.pop() for _ in node.children]
        done.append(own := totals(node, through) if through else (0.0, 0.0))
        if below and through and (place := bisect_left(penalties, collapse[id(node)])):
            errors, squares = zip(*below, totals(node, ended)) if ended else zip(*below)
            yield place, sum(errors) - own[0], sum(squares) - own[1]
    yield len(penalties), *done[0]


def chosen(table: Sequence[Size], one_se: bool) -> Size:
    """Return the smallest tree of least error or, if `one_se`, within a standard error of it."""
    best = min(table, key=lambda size: size.cv_error)
    allowed = best.cv_error + ROUNDING * table[0].cv_error + (best.standard_error if one_se else 0)
    return next(size for size in table if size.cv_error <= allowed)
