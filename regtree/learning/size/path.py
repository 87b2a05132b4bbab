"""The pruning path: as the penalty rises, branches collapse one after another, weakest first."""

from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from ...arithmetic.stats import ROUNDING
from ...model.nodes import Node, fold, walk
from ...model.paths import Place

Link = tuple[float, float, int]
"""Splits that collapse together: (-gain / extra leaves, their gain, their extra leaves)."""


def split_gain(branch: Node) -> float:
    """Return the drop in summed error that the branch's own split brings."""
    return branch.fit.gain([child.fit for child in branch.children])


def collapse_penalties(root: Node) -> list[float]:
    """Return, by node number, the penalty at which a node ceases to be a branch.

    A branch collapses at the penalty gain / extra leaves. Both count only the splits below it that
    outlast it, so it takes in the strongest of those for as long as they raise its own ratio.
    Each subtree hands up a heap of links. Small heaps pour into large, for O(n log**2 n) in all.
    """
    penalties = [0.0] * root.size
    parents: dict[int, int] = {}

    def links(place: Place, below: list[list[Link]]) -> list[Link]:
        if not below:
            return []
        for child in place.children:
            parents[child.number] = place.number
        *others, heap = sorted(below, key=len)
        for other in others:
            for link in other:
                heappush(heap, link)
        gain, extra = split_gain(place.node), len(below) - 1
        while heap and -heap[0][0] >= gain / extra:
            _, more_gain, more_leaves = heappop(heap)
            gain += more_gain
            extra += more_leaves
        heappush(heap, (-gain / extra, gain, extra))
        penalties[place.number] = max(gain, 0.0) / extra / root.fit.weight
        return heap

    fold(Place(root), links)
    for number, parent in sorted(parents.items()):  # a branch is gone as soon as one above it is
        penalties[number] = min(penalties[number], penalties[parent])
    return penalties


def strongest_first(root: Node) -> list[tuple[float, Place]]:
    """Return each branch with the penalty at which it collapses, from the last to go."""
    penalties = collapse_penalties(root)
    branches = [place for place in walk(Place(root)) if place.node.children]
    branches.sort(key=lambda place: -penalties[place.number])
    return [(penalties[place.number], place) for place in branches]


class Subtree(NamedTuple):
    """One step of the path: the least penalty that gives it, its size and its mean error."""

    penalty: float
    leaves: int
    training_error: float


def pruning_path(root: Node) -> list[Subtree]:
    """Return each subtree that some penalty gives, smallest first."""
    path = []
    leaves, error, last_penalty = 1, root.fit.error, inf
    for penalty, place in strongest_first(root):
        branch = place.node
        if penalty < last_penalty * (1 - ROUNDING):
            path.append(Subtree(penalty, leaves, max(error, 0.0) / root.fit.weight))
            last_penalty = penalty
        leaves += len(branch.children) - 1
        error -= split_gain(branch)
    if last_penalty > 0:
        path.append(Subtree(0.0, leaves, max(error, 0.0) / root.fit.weight))
    return path
