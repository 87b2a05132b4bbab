"""The pruning path: as the penalty rises, branches collapse one after another, weakest first."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from ...arithmetic.stats import ROUNDING, picker
from ...errors import RegtreeError
from ...inputs.dataset import Dataset, Rows
from ...model.nodes import Fit, Leaf, Node, fold, walk
from ...model.paths import Place, Traffic
from ..cart.pruning import with_penalty

type Link = tuple[float, float, int]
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


class Use(NamedTuple):
    """A `fit` predicts these `rows` at any penalty under `highest`, down to `lowest`."""

    fit: Fit
    rows: Rows
    highest: float
    lowest: float


@dataclass
class Grown:
    """A tree as it was grown, which stands for all the smaller ones that a penalty can give.

    If it falls short of what was asked, it has a `refusal`. It still serves as the tree of a fold.
    """

    root: Node
    refusal: str = ""

    def delivered(self, penalty: float | None) -> Node:
        """Return the tree that the user gets, at a given penalty or unpruned."""
        if self.refusal:
            raise RegtreeError(self.refusal)
        return self.root if penalty is None else self.pruned(penalty)

    def path(self) -> list[Subtree]:
        """Return each of those, smallest first."""
        return pruning_path(self.root)

    def pruned(self, penalty: float) -> Node:
        """Return the one that this penalty gives."""
        return Leaf(self.root.fit) if penalty == inf else with_penalty(self.root, penalty).node

    def uses(self, data: Dataset, rows: Rows) -> Iterator[Use]:
        """Yield what predicts these rows at each penalty.

        A node does from when its parent is a branch, until it is one itself. Most never do, since
        they become branches along with their parents.
        """
        collapse = collapse_penalties(self.root)
        traffic = Traffic(self.root, data.subset(rows).rows)
        waiting = [(Place(self.root), inf)]
        while waiting:
            place, highest = waiting.pop()
            if reaching := traffic.through(place):
                fit, children = place.node.fit, place.children
                lowest = collapse[place.number] if children else -inf
                if lowest < highest:
                    yield Use(fit, picker(reaching)(rows), highest, lowest)
                if children and (stopping := traffic.ending_at(place)):  # at a multiway branch
                    yield Use(fit, picker(stopping)(rows), lowest, -inf)
                waiting += [(child, lowest) for child in children]
