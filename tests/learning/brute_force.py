"""The slow, plain oracle: try every split, and fit both sides again."""

from itertools import chain, combinations

import numpy as np


def squared(X, y, w):
    return float(w @ (y - np.average(y, weights=w)) ** 2)


def absolute(X, y, w):
    return min(float(w @ abs(y - centre)) for centre in set(y))


def pinball(share):
    def error(X, y, w):
        return min(float(w @ np.maximum(share * (y - q), (share - 1) * (y - q))) for q in set(y))

    return error


def poisson(X, y, w):
    some = y > 0
    return 2 * float(w[some] @ (y[some] * np.log(y[some] / np.average(y, weights=w))))


def least_squares(X, y, w):
    design = np.column_stack([np.ones(len(y)), np.array(X, dtype=float)]) * np.sqrt(w)[:, None]
    target = y * np.sqrt(w)
    return float(((target - design @ np.linalg.lstsq(design, target, rcond=1e-9)[0]) ** 2).sum())


def left_sides(values):
    present = sorted({value for value in values if value is not None})
    if present and isinstance(present[0], str):
        levels = [*present, None]
        return [set(side) for size in range(1, len(levels)) for side in combinations(levels, size)]
    prefixes = [set(present[:end]) for end in range(1, len(present) + 1)]
    return prefixes + [prefix | {None} for prefix in prefixes]


def least_error(X, y, weights, error, least=1):
    """The error after the best split, or before it if none is allowed."""
    X, y, w = np.array(X, dtype=object), np.array(y, dtype=float), np.array(weights, dtype=float)
    best = error(X, y, w)
    for values in X.T:
        for side in left_sides(values):
            left = np.array([value in side for value in values])
            if least <= left.sum() <= len(y) - least:
                best = min(best, sum(error(X[rows], y[rows], w[rows]) for rows in (left, ~left)))
    return best


def subtrees(node):
    """Every way to prune a tree, as (leaves, error)."""
    ways = [(0, 0.0)] if node.children else []
    for child in node.children:
        ways = [(a + b, e + f) for a, e in ways for b, f in subtrees(child)]
    return [(1, node.fit.error), *ways]


def cuts(X, y, w, gain):
    """Each cut of numbers as (gain, left rows), where `gain` takes the two sides' y and w."""
    sides = [values <= value for values in X.T for value in sorted(set(values))[:-1]]
    return [(gain((y[left], w[left]), (y[~left], w[~left])), left) for left in sides]


def nodes(X, y, w, gain, depth, rows):
    """The rows of each node of the greedy tree, with all its cuts' gains, parents first."""
    found = cuts(X[rows], y[rows], w[rows], gain) if depth else []
    if not found:
        return [(rows, [])]
    left = max(found, key=lambda cut: round(cut[0], 9))[1]
    below = (nodes(X, y, w, gain, depth - 1, rows[side]) for side in (left, ~left))
    return [(rows, [each for each, _ in found]), *chain.from_iterable(below)]
