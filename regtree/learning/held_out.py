"""Pruning against rows that the tree did not see."""

from collections.abc import Iterable
from dataclasses import replace

from regtree.arithmetic.stats import ROUNDING
from regtree.data.dataset import Dataset
from regtree.learning.watcher import Watcher
from regtree.model.nodes import Branch, Fit, Leaf, Node
from regtree.model.predictions import Constant
from regtree.model.routing import visits
from regtree.model.tree import Tree


def losses(fit: Fit, data: Dataset, rows: Iterable[int], power: int, unit: float = 1.0) -> list[float]:
    """Return the error of a node's own prediction on each of these rows."""
    predict, X, y = fit.prediction.predict, data.rows, data.targets
    return [abs((y[row] - predict(X[row])) / unit) ** power for row in rows]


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
