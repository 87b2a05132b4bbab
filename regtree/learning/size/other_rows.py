"""Pruning on rows that the tree did not see."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from ...arithmetic.stats import ROUNDING, picker, weighted
from ...errors import RegtreeError
from ...inputs.dataset import Dataset, Rows
from ...model.losses import Loss
from ...model.nodes import Fit, Leaf, Node, fold, node_of
from ...model.paths import Place, Traffic
from ...model.predictions import Constant
from ...model.tree import Tree
from ..cart.pruning import Pruned
from ..cart.sample import Sample

LARGEST_ERROR = 1e150
"""An equation can miss a far-off row by any amount. Up to this error, a square stays finite."""


def row_errors(fit: Fit, loss: Loss, data: Dataset, rows: Rows) -> list[float]:
    """Return the error of a node's own prediction on each of these rows."""
    sample = Sample(data, rows)
    errors = loss.errors(sample.targets, sample.predicted(fit.prediction))
    return [error if error < LARGEST_ERROR else LARGEST_ERROR for error in errors]


def total_error(fit: Fit, loss: Loss, data: Dataset, rows: Rows) -> float:
    """Return the sum of those errors, each times its row's weight."""
    weights = data.weights and picker(rows)(data.weights)
    return sum(weighted(row_errors(fit, loss, data, rows), weights))


def reduced_error(tree: Tree, data: Dataset) -> Pruned:
    """Bottom up, put a branch's own fit in place of its subtree unless that raises the error."""
    traffic = Traffic(tree.root, data.rows)

    def prune(place: Place, below: list[Pruned]) -> Pruned:
        node = place.node
        as_leaf = total_error(node.fit, tree.loss, data, traffic.through(place))
        as_subtree = total_error(node.fit, tree.loss, data, traffic.ending_at(place))
        as_subtree += sum(child.cost for child in below)
        stays = as_subtree < as_leaf * (1 - ROUNDING)
        children = [child.node for child in below] if stays else []
        return Pruned(node_of(node.fit, node.split, children), as_leaf, as_subtree, below)

    return fold(Place(tree.root), prune)


def merge(tree: Tree, data: Dataset) -> Pruned:
    """Prune as *Machine Learning in Action* does.

    Bottom up, sibling leaves become one leaf with the plain average of their values if that
    strictly lowers the error, or if no held-out row reaches them.
    """
    traffic = Traffic(tree.root, data.rows)

    def prune(place: Place, below: list[Pruned]) -> Pruned:
        node = node_of(place.node.fit, place.node.split, [child.node for child in below])
        as_subtree = total_error(node.fit, tree.loss, data, traffic.ending_at(place))
        as_subtree += sum(child.cost for child in below)
        if not below or any(child.children for child in node.children):
            return Pruned(node, inf if below else as_subtree, as_subtree, below)
        merged, rows = averaged(node, tree.loss), traffic.through(place)
        as_leaf = total_error(merged, tree.loss, data, rows)
        stays = rows and as_leaf >= as_subtree
        return Pruned(node if stays else Leaf(merged), as_leaf, as_subtree, below)

    return fold(Place(tree.root), prune)


def averaged(branch: Node, loss: Loss) -> Fit:
    """Return the branch's fit with the plain average of its children's values.

    Moving a mean by d adds d**2 to each row's squared error on average. For a median, d is a bound.
    """
    fit = branch.fit
    value = sum(child.fit.value for child in branch.children) / len(branch.children)
    error = fit.error + loss.total([fit.value], [value], [fit.weight])
    return replace(fit, prediction=Constant(value), value=value, error=error)


def pruning_method(method: str, tree: Tree) -> Callable[[Tree, Dataset], Pruned]:
    """Return the way of pruning on held-out rows that has this name."""
    if method not in ("reduced_error", "merge"):
        raise RegtreeError(f'method must be "reduced_error" or "merge", not {method!r}.')
    if method == "merge" and not tree.constants:
        raise RegtreeError('"merge" averages constant leaves. For these, use "reduced_error".')
    return merge if method == "merge" else reduced_error
