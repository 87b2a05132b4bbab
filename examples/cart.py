"""A whole regression tree (CART) on one page. It uses nothing from regtree.

A row is a pair (features, target), such as ([190], 3600).
"""

from itertools import pairwise
from statistics import fmean
from typing import NamedTuple


class Leaf(NamedTuple):
    value: float


class Branch(NamedTuple):
    feature: int
    threshold: float
    left: Leaf | Branch
    right: Leaf | Branch


def error(rows):
    """Return the squared error of predicting every row's target by their mean."""
    mean = fmean(y for _, y in rows)
    return sum((y - mean) ** 2 for _, y in rows)


def sides(rows, feature, threshold):
    """Return the rows that go left, and those that go right."""
    left = [(x, y) for x, y in rows if x[feature] < threshold]
    right = [(x, y) for x, y in rows if x[feature] >= threshold]
    return left, right


def candidates(rows):
    """Yield each feature with each midpoint between two of its values."""
    for feature in range(len(rows[0][0])):
        values = sorted({x[feature] for x, _ in rows})
        for lower, upper in pairwise(values):
            yield feature, (lower + upper) / 2


def grow(rows, max_depth):
    """Return the tree that makes the best split, and then does the same on each side."""
    splits = list(candidates(rows))
    if max_depth == 0 or error(rows) == 0 or not splits:
        return Leaf(fmean(y for _, y in rows))
    feature, threshold = min(splits, key=lambda split: sum(map(error, sides(rows, *split))))
    left, right = sides(rows, feature, threshold)
    return Branch(feature, threshold, grow(left, max_depth - 1), grow(right, max_depth - 1))


def predict(node, x):
    """Return the value of the leaf that these features lead to."""
    while isinstance(node, Branch):
        node = node.left if x[node.feature] < node.threshold else node.right
    return node.value


if __name__ == "__main__":
    print(grow([([190], 3600), ([195], 3800), ([215], 4900), ([220], 5100)], max_depth=1))
