"""Plots of fitted trees. Each is SVG text that shows itself in a notebook, and has `save(path)`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..errors import RegtreeError
from ..inputs.cells import learnt_column
from ..inputs.checks import column_named
from ..inputs.frame import as_list
from ..inputs.roles import given_data, name_of, scoring_data
from ..model.schema import Reading
from ..model.tree import Tree
from ..outputs.canvas import Svg
from ..outputs.plots import plots
from ..outputs.text.notation import counted
from .estimator import RegressionTree, checked_tree

type Trees = RegressionTree | Sequence[RegressionTree] | Mapping[str, RegressionTree]


def leading(tree: Tree, keys: Iterable[str | int]) -> list[int]:
    """Return the features that were asked for, and then the others from the most important."""
    names, importances = tree.schema.names, tree.importances()
    asked = [column_named(key, names) for key in keys]
    ranked = sorted(range(len(names)), key=lambda feature: -importances[feature])
    return list(dict.fromkeys([*asked, *ranked]))


def named(trees: Trees) -> dict[str, Tree]:
    """Return the trees by the names that they have in a key."""
    if isinstance(trees, Mapping):
        return {str(name): checked_tree(tree).model_ for name, tree in trees.items()}
    models = {}
    listed = trees if isinstance(trees, Sequence) else [trees]
    for number, tree in enumerate(map(checked_tree, listed), 1):
        size = counted(tree.n_leaves_, "leaf", "leaves")
        models[f"{number}: {size}" if len(listed) > 1 else size] = tree.model_
    return models


def plot_fit(
    trees: Trees,
    X: object,
    y: object,
    feature: str | int | None = None,
    *,
    sample_weight: object = None,
    exposure: object = None,
) -> Svg:
    """Plot the data against one feature, with the fit of a tree, or of several, over it.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> trees = {f"depth {d}": RegressionTree(max_depth=d).fit(X, y) for d in (1, 2)}
    >>> "depth 2" in plot_fit(trees, X, y)
    True
    """
    models = named(trees)
    if not models:
        raise RegtreeError("There is no tree to plot.")
    last = list(models.values())[-1]
    features = leading(last, [] if feature is None else [feature])
    return plots.fit_plot(models, scoring_data(last, X, y, sample_weight, exposure), features[0])


def plot_residuals(
    tree: RegressionTree,
    X: object,
    y: object,
    feature: str | int | None = None,
    *,
    sample_weight: object = None,
    exposure: object = None,
    time: object = None,
) -> Svg:
    """Plot each target less its prediction against a feature: time, or the most important.

    `time` is as for `fit`: a column's name or, where it is no column of X, each row's time.
    """
    model = checked_tree(tree).model_
    data = scoring_data(model, X, y, sample_weight, exposure)
    predicted = model.predictions(data.rows)
    if time is None and model.schema.time in model.schema.names:
        time = model.schema.time
    if feature is None and isinstance(time, (str, int)):
        feature = time
    if feature is not None or time is None:
        across = leading(model, [] if feature is None else [feature])[0]
        return plots.residuals_plot(model, data, predicted, across)
    cells = as_list(time, "time")
    if len(cells) != (rows := len(as_list(y, "y"))):
        raise RegtreeError(f"X has {rows} rows, but time has {len(cells)}.")
    column, _ = learnt_column(name_of(time) or model.schema.time or "time", cells, Reading())
    schema = replace(model.schema, features=(column,))
    timed = given_data(schema, model.loss, [[cell] for cell in cells], y, sample_weight, exposure)
    return plots.residuals_plot(model, timed, predicted, 0)


def plot_partition(
    tree: RegressionTree,
    X: object,
    y: object,
    features: Sequence[str | int] = (),
    *,
    sample_weight: object = None,
    exposure: object = None,
) -> Svg:
    """Plot how the tree divides the plane of two features, by default its two most important."""
    model = checked_tree(tree).model_
    if len(model.features) < 2:
        raise RegtreeError(
            "This plot needs 2 features, and the tree has one. Plot the fit instead."
        )
    across, up, *_ = leading(model, features)
    data = scoring_data(model, X, y, sample_weight, exposure)
    return plots.partition_plot(model, data, across, up)


def plot_predictions(tree: RegressionTree, X: object, y: object, *, exposure: object = None) -> Svg:
    """Plot predicted against actual values."""
    model = checked_tree(tree).model_
    return plots.predictions_plot(model, scoring_data(model, X, y, None, exposure))


def plot_importances(tree: RegressionTree) -> Svg:
    """Plot `feature_importances_`."""
    model = checked_tree(tree).model_
    return plots.shares_plot(model.schema.names, model.importances())


def plot_pruning(tree: RegressionTree) -> Svg:
    """Plot `cv_table_`: training and cross-validated error against the number of leaves."""
    return plots.pruning_plot(checked_tree(tree).model_)
