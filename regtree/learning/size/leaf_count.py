"""Trees with a given number of leaves: by growth, best first, or by pruning a larger one.

The pruning path skips some sizes, so pruning is a knapsack problem: for each node, find the most
that can be gained below it with 0, 1, 2... more leaves.
"""

from heapq import heappop, heappush
from itertools import count
from math import inf

from ...model.nodes import Node, fold, walk
from ...model.paths import Place, trimmed
from ..cart.growth import GrowingNode, Limits, Watcher, divide, frozen, planted
from ..cart.search import Search
from .path import split_gain, strongest_first

FREE_LEAVES = 200
"""To keep the time linear, all but the last so many leaves are taken from the pruning path."""


def with_leaves(root: Node, most: int) -> Node:
    """Return the subtree with the least training error among those with at most `most` leaves."""
    kept, spare = set(), most - 1
    for _, place in strongest_first(root):
        if spare - (len(place.children) - 1) < FREE_LEAVES:
            break
        kept.add(place.number)
        spare -= len(place.children) - 1

    shares: dict[int, list[list[int]]] = {}  # by branch, child and budget: the child's part of it

    def best_gains(place: Place, below: list[list[float]]) -> list[float]:
        if not below:
            return [0.0]
        price = 0 if place.number in kept else len(below) - 1
        gains = [-inf] * price + [split_gain(place.node)]
        for child_gains in below:
            gains, share = combined(gains, child_gains, spare)
            shares.setdefault(place.number, []).append(share)
        return [max(gain, 0.0) for gain in gains] if price else gains  # as a leaf, it gains 0

    gains = fold(Place(root), best_gains)
    budgets = {
        0: len(gains) - 1
    }  # more leaves never gain less, and are kept even if they gain nothing
    for place in walk(Place(root)):
        budget = budgets.get(place.number, 0)
        if place.number in kept or 0 < len(place.children) - 1 <= budget:
            kept.add(place.number)
            for child, share in reversed(list(zip(place.children, shares[place.number]))):
                budgets[child.number] = share[budget]
                budget -= share[budget]
    return trimmed(root, lambda place: place.number in kept)


def combined(first: list[float], second: list[float], most: int) -> tuple[list[float], list[int]]:
    """Share each budget between two tables of gains. Return the best totals and the second's part.

    >>> combined([0.0, 5.0], [0.0, 3.0, 9.0], most=2)
    ([0.0, 5.0, 9.0], [0, 0, 2])
    """
    totals = [-inf] * min(len(first) + len(second) - 1, most + 1)
    shares = [0] * len(totals)
    for share, extra in enumerate(second):
        for budget, value in zip(range(share, len(totals)), first):
            if value + extra > totals[budget]:
                totals[budget], shares[budget] = value + extra, share
    return totals, shares


GAIN_DIGITS = 10
"""Gains are compared to this many digits, so that rounding does not decide a tie."""


def grow_best_first(
    max_leaf_nodes: int, search: Search, limits: Limits, watcher: Watcher | None = None
) -> Node:
    """Return the tree that comes of making the best split on offer while there is room for it."""
    waiting: list[tuple[float, int, GrowingNode]] = []  # a heap
    arrivals = count()

    def offer(node: GrowingNode) -> None:
        if not node.reason:
            divide(node, search, limits)
        heappush(waiting, (-float(f"{node.gain:.{GAIN_DIGITS}g}"), next(arrivals), node))

    root = planted(search, limits)
    offer(root)
    leaves = 1
    while waiting:
        _, _, node = heappop(waiting)
        if leaves + len(node.children) - 1 > max_leaf_nodes:
            node.reason = f"its best split found no room in max_leaf_nodes={max_leaf_nodes}"
            node.children = []
        if node.children:
            leaves += len(node.children) - 1
        if watcher:
            watcher(node)
        del node.sample
        for child in node.children:
            offer(child)
    return frozen(root)
