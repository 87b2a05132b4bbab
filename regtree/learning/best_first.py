"""Growth to a number of leaves. Then the order matters, and the greatest gain goes first."""

from heapq import heappop, heappush
from itertools import count

from ..model.nodes import Node
from .growth import GrowingNode, Limits, Watcher, divide, frozen, planted
from .search import Search

GAIN_DIGITS = 10
"""Gains are compared to this many digits, so that rounding does not decide a tie."""


def grow_best_first(
    search: Search, limits: Limits, max_leaf_nodes: int, watcher: Watcher | None = None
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
