"""`from_sklearn`: a fitted scikit-learn tree as one of ours. scikit-learn is never imported."""

from array import array
from collections.abc import Iterable
from dataclasses import replace
from math import inf, nextafter
from typing import Any

from ..arithmetic.stats import ROUNDING
from ..errors import RegtreeError
from ..inputs.frame import as_list, check_unique
from ..model.losses import AbsoluteError, Loss, PoissonDeviance, SquaredError
from ..model.nodes import Branch, Fit, Leaf, Node
from ..model.predictions import Constant
from ..model.schema import Feature, Schema
from ..model.splits import Cut
from ..model.tree import Tree

LOSSES: dict[str, Loss] = {
    "squared_error": SquaredError(),
    "friedman_mse": SquaredError(),
    "absolute_error": AbsoluteError(),
    "poisson": PoissonDeviance(),
}
"""The loss of each criterion. Its mean is a node's "impurity", or for Poisson twice that."""

NO_CHILD = -1

WIDEST_STEP, LEAST_STEP = 2.0**-23, 2.0**-149
"""From one 32-bit float to the next is at most this share of it or, near 0, this much."""


def imported(tree: Any, feature_names: Iterable[str] | None, target: str) -> Tree:
    """Return the tree that predicts exactly as this `DecisionTreeRegressor` does."""
    check_regressor(tree)
    if feature_names is None:
        feature_names = getattr(tree, "feature_names_in_", None)
    names = [f"Feature{place}" for place in range(tree.n_features_in_)]
    if feature_names is not None:
        names = list(map(str, as_list(feature_names, "feature_names")))
        check_unique(names)
    if len(names) != tree.n_features_in_:
        raise RegtreeError(
            f"The tree has {tree.n_features_in_} features, but feature_names has {len(names)}."
        )
    loss = LOSSES.get(tree.criterion, SquaredError())
    features, named = tuple(map(Feature, names)), feature_names is not None
    return Tree(root_of(tree), Schema(features, str(target), named), loss)


def check_regressor(tree: Any) -> None:
    """Refuse all but one fitted tree with one numeric target."""
    kind = type(tree).__name__
    if hasattr(tree, "predict_proba"):
        raise RegtreeError(f"{kind} is a classifier. Give a tree that predicts a number.")
    if not hasattr(tree, "splitter"):
        raise RegtreeError(
            f"from_sklearn takes one DecisionTreeRegressor, not {kind}. Of a forest, give "
            "model.estimators_[0]; of gradient boosting, model.estimators_[0, 0]; of a "
            "pipeline, model[-1]; of a search, model.best_estimator_."
        )
    if not hasattr(tree, "tree_"):
        raise RegtreeError(f"This {kind} is not fitted yet. Call its fit(X, y) first.")
    if tree.n_outputs_ > 1:
        raise RegtreeError(f"This tree has {tree.n_outputs_} targets. Fit a tree for each.")


def root_of(tree: Any) -> Node:
    """Return the nodes that scikit-learn keeps in arrays. Children come after their parent there.

    If the criterion is none of our losses, then like nodes that are made by hand they get no
    rows, and so show no error.
    """
    arrays = tree.tree_
    nodes: dict[int, Node] = {}
    for index in reversed(range(arrays.node_count)):
        value = float(arrays.value[index, 0, 0])
        rows = int(arrays.n_node_samples[index]) if tree.criterion in LOSSES else 0
        weight = float(arrays.weighted_n_node_samples[index])
        error = float(arrays.impurity[index]) * weight
        if arrays.impurity[index] < ROUNDING * abs(arrays.impurity[0]):  # 0, but for rounding
            error = 0.0
        fit = Fit(Constant(value), value, rows, weight, error)
        if tree.criterion == "poisson":
            fit = replace(fit, error=2 * error, events=value * weight)
        children = arrays.children_left[index], arrays.children_right[index]
        if children[0] == NO_CHILD:
            nodes[index] = Leaf(fit)
        else:
            nodes[index] = Branch(fit, cut_of(arrays, index), tuple(map(nodes.pop, children)))
    return nodes[0]


def cut_of(arrays: Any, index: int) -> Cut:
    """Return the split of one branch."""
    threshold = first_to_go_right(float(arrays.threshold[index]))
    missing = 0 if arrays.missing_go_to_left[index] else 1
    sizes = arrays.n_node_samples[[arrays.children_left[index], arrays.children_right[index]]]
    # Whether training saw missing values is not recorded. If not, they take the larger child.
    learnt = threshold == inf or bool(sizes[missing] < max(sizes))
    return Cut(int(arrays.feature[index]), threshold, missing, learnt)


def first_to_go_right(threshold: float) -> float:
    """Return the least number that scikit-learn sends right of a threshold.

    It rounds a value to 32 bits, and sends it left if it is then at most the threshold. Rounding
    keeps the order, so bisection finds the one place where the side changes.

    >>> first_to_go_right(2.5)
    2.50000011920929
    """
    if threshold == inf:
        return inf
    reach = max(abs(threshold) * WIDEST_STEP, LEAST_STEP)
    left, right = threshold - reach, threshold + reach
    while nextafter(left, inf) < right:
        middle = (left + right) / 2
        if array("f", [middle])[0] <= threshold:  # the value in 32 bits
            left = middle
        else:
            right = middle
    return right
