"""Plots of fitted trees. Each returns SVG text that has `save(path)` and shows itself in a notebook."""

from collections.abc import Mapping, Sequence

from ..errors import RegtreeError
from ..inputs.checks import column_named, held_out_data
from ..outputs.notation import counted
from ..outputs.pictures import plots
from ..outputs.pictures.svg import Svg
from .estimator import RegressionTree


def leading(tree: RegressionTree, keys: Sequence[str | int], count: int) -> list[int]:
    """Return so many features: those asked for, and then the most important."""
    importances = tree.model_.importances()
    asked = [column_named(key, tree.feature_names_in_) for key in keys]
    features = list(
        dict.fromkeys([*asked, *sorted(range(len(importances)), key=lambda f: -importances[f])])
    )
    if len(features) < count:
        raise RegtreeError(
            f"This plot needs {count} features, and the tree has one. Plot the fit instead."
        )
    return features[:count]


def plot_fit(
    trees: RegressionTree | Sequence[RegressionTree] | Mapping[str, RegressionTree],
    X: object,
    y: object,
    feature: str | int | None = None,
) -> Svg:
    """Plot the data against one feature, with the fit of a tree, or of several, over it.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> trees = {f"depth {d}": RegressionTree(max_depth=d).fit(X, y) for d in (1, 2)}
    >>> "depth 2" in plot_fit(trees, X, y)
    True
    """
    if not isinstance(trees, Mapping):
        listed = [trees] if isinstance(trees, RegressionTree) else trees
        trees = {
            f"{number}: " * (len(listed) > 1) + counted(tree.n_leaves_, "leaf", "leaves"): tree
            for number, tree in enumerate(listed, 1)
        }
    if not trees:
        raise RegtreeError("There is no tree to plot.")
    last = list(trees.values())[-1]
    models = {name: tree.model_ for name, tree in trees.items()}
    return plots.fit_plot(
        models,
        held_out_data(last.model_, X, y),
        *leading(last, [] if feature is None else [feature], 1),
    )


def plot_partition(
    tree: RegressionTree, X: object, y: object, features: Sequence[str | int] = ()
) -> Svg:
    """Plot how the tree divides the plane of two features, by default its two most important."""
    return plots.partition_plot(
        tree.model_, held_out_data(tree.model_, X, y), *leading(tree, features, 2)
    )


def plot_predictions(tree: RegressionTree, X: object, y: object) -> Svg:
    """Plot predicted against actual values."""
    return plots.predictions_plot(tree.model_, held_out_data(tree.model_, X, y))


def plot_importances(tree: RegressionTree) -> Svg:
    """Plot `feature_importances_`."""
    return plots.importances_plot(tree.model_)


def plot_pruning(tree: RegressionTree) -> Svg:
    """Plot `cv_table_`: training and cross-validated error, with standard errors, against leaves."""
    return plots.pruning_plot(tree.model_)
