"""Pruning: by cost-complexity (Breiman et al., 1984), to a number of leaves, or on held-out rows.

The cost of a tree is its mean error plus a penalty for each leaf. As the penalty rises, branches
collapse one after another, weakest first.
"""

from collections.abc import Iterable
from dataclasses import replace
from heapq import heappop, heappush
from math import inf

from ..arithmetic.stats import ROUNDING
from ..inputs.dataset import Dataset
from ..model.nodes import Branch, Fit, Leaf, Node, bottom_up, trimmed, walk
from ..model.predictions import Constant
from ..model.tree import Tree, visits
from .watcher import NOBODY, Watcher

Penalties = dict[int, float]
"""For the `id` of each branch, the penalty at which it ceases to be a branch."""

FREE_LEAVES = 200
"""How many of a pruned tree's leaves `with_leaves` places in the best possible way."""


def gain(branch: Branch) -> float:
    """Return the drop in summed error that the branch's own split brings."""
    return branch.fit.error - sum([child.fit.error for child in branch.children])


def collapse_penalties(root: Node) -> Penalties:
    """Return the whole pruning path, in O(n log**2 n).

    A branch collapses at the penalty gain / extra leaves. Both count only the splits below it that
    outlast it, so it takes in the strongest of those for as long as they raise its own ratio.
    Each subtree hands up a heap of (-ratio, gain, extra leaves), and small heaps pour into large.
    """
    penalties: Penalties = {}
    heaps: list[list[tuple[float, float, int]]] = []
    for node in (nodes := bottom_up(root)):
        if not isinstance(node, Branch):
            heaps.append([])
            continue
        heap = heaps.pop()
        for _ in node.children[1:]:
            if len(other := heaps.pop()) > len(heap):
                heap, other = other, heap
            for link in other:
                heappush(heap, link)
        total, extra = gain(node), len(node.children) - 1
        while heap and -heap[0][0] >= total / extra:
            _, more, leaves = heappop(heap)
            total, extra = total + more, extra + leaves
        heappush(heap, (-total / extra, total, extra))
        heaps.append(heap)
        penalties[id(node)] = max(total, 0.0) / extra / root.fit.weight
    for node in reversed(nodes):  # a branch is gone as soon as one above it is
        for child in node.children:
            if isinstance(child, Branch):
                penalties[id(child)] = min(penalties[id(child)], penalties[id(node)])
    return penalties


def with_penalty(root: Node, penalty: float, watcher: Watcher = NOBODY) -> Node:
    """Return the smallest subtree of least cost.

    Bottom up, a branch stays if its best subtree costs less than it would as a leaf.
    """
    watcher.pruning(root, "penalty", penalty)
    price = penalty * root.fit.weight
    costs: list[float] = []
    kept = set()
    for node in bottom_up(root):
        cost = as_leaf = node.fit.error + price
        if isinstance(node, Branch):
            as_subtree = sum([costs.pop() for _ in node.children])
            if stays := as_subtree < as_leaf - ROUNDING * price:
                kept.add(id(node))
                cost = as_subtree
            watcher.decided(node, as_leaf, as_subtree, stays)
        costs.append(cost)
    return trimmed(root, lambda branch: id(branch) in kept)


def with_leaves(root: Node, most: int) -> Node:
    """Return the subtree with the least training error among those with at most `most` leaves.

    The pruning path skips some sizes, so this is a knapsack: for each node, the most that can be
    gained below it with 0, 1, 2... more leaves. To keep that linear, all but the last
    `FREE_LEAVES` are taken from the path.
    """
    penalties = collapse_penalties(root)
    branches = [node for node, _ in walk(root) if isinstance(node, Branch)]
    kept, spare = set(), most - 1
    for branch in sorted(branches, key=lambda branch: -penalties[id(branch)]):
        if spare - len(branch.children) + 1 < FREE_LEAVES:
            break
        kept.add(id(branch))
        spare -= len(branch.children) - 1

    best: dict[int, list[float]] = {}
    shares: dict[int, list[list[int]]] = {}  # for each child and budget, the child's part of it
    for node in bottom_up(root):
        gains = [0.0]
        if isinstance(node, Branch):
            price = 0 if id(node) in kept else len(node.children) - 1
            gains, shares[id(node)] = [-inf] * price + [gain(node)], []
            for child in node.children:
                gains, share = combined(gains, best.pop(id(child)), spare)
                shares[id(node)].append(share)
            if price:
                gains = [max(value, 0.0) for value in gains]
        best[id(node)] = gains

    budgets = {id(root): best[id(root)].index(max(best[id(root)]))}
    for branch in branches:
        budget = budgets.get(id(branch), 0)
        if id(branch) in kept or budget >= len(branch.children) - 1:
            kept.add(id(branch))
            for child, share in reversed(list(zip(branch.children, shares[id(branch)]))):
                budgets[id(child)] = share[budget]
                budget -= share[budget]
    return trimmed(root, lambda branch: id(branch) in kept)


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


def losses(
    fit: Fit, data: Dataset, rows: Iterable[int], power: int, unit: float = 1.0
) -> list[float]:
    """Return the error of a node's own prediction on each of these rows, kept finite."""
    predict, X, y = fit.prediction.predict, data.rows, data.targets
    sizes = [abs(y[row] - predict(X[row])) / unit for row in rows]
    return sizes if power == 1 else [size * size if size < 1e60 else 1e120 for size in sizes]


def reduced_error(tree: Tree, data: Dataset, watcher: Watcher) -> Node:
    """Bottom up, put a branch's own fit in place of its subtree unless that raises the error."""
    root, power, unit = tree.root, tree.power, tree.unit
    watcher.pruning(root, "reduced_error")
    done: list[tuple[Node, float]] = []  # pruned subtrees, with their held-out errors
    for node, through, ended in visits(root, data.rows):
        pruned: Node = Leaf(node.fit)
        error = as_leaf = sum(losses(node.fit, data, through, power, unit))
        if isinstance(node, Branch):
            children, errors = zip(*reversed([done.pop() for _ in node.children]))
            as_subtree = sum(errors) + sum(losses(node.fit, data, ended, power, unit))
            if stays := as_subtree < as_leaf * (1 - ROUNDING):
                pruned, error = replace(node, children=children), as_subtree
            watcher.decided(node, as_leaf, as_subtree, stays)
        done.append((pruned, error))
    return done[0][0]


def merge(tree: Tree, data: Dataset, watcher: Watcher) -> Node:
    """Prune as *Machine Learning in Action* does.

    Bottom up, sibling leaves become one leaf with the plain average of their values if that
    strictly lowers the error, or if no held-out row reaches them.
    """
    root, power, unit = tree.root, tree.power, tree.unit
    watcher.pruning(root, "merge")
    done: list[Node] = []
    for node, through, _ in visits(root, data.rows):
        children = tuple(reversed([done.pop() for _ in node.children]))
        pruned = replace(node, children=children) if isinstance(node, Branch) else node
        if children and all(isinstance(child, Leaf) for child in children):
            merged = averaged(pruned, power, unit)
            as_leaf = sum(losses(merged, data, through, power, unit))
            reached = data.subset(through)
            as_subtree = sum(
                sum(losses(end.fit, reached, rows, power, unit))
                for end, _, rows in visits(pruned, reached.rows)
            )
            stays = bool(through) and as_leaf >= as_subtree
            pruned = pruned if stays else Leaf(merged)
            watcher.decided(node, as_leaf, as_subtree, stays)
        done.append(pruned)
    return done[0]


def averaged(branch: Node, power: int, unit: float) -> Fit:
    """Return the branch's fit with the plain average of its children's values.

    Moving a mean by d adds d**2 to each row's squared error on average. For a median, d is a bound.
    """
    value = sum(child.fit.value for child in branch.children) / len(branch.children)
    fit = branch.fit
    error = fit.error + fit.weight * abs((value - fit.value) / unit) ** power
    return replace(fit, prediction=Constant(value), value=value, error=error)
