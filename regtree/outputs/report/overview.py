"""The head of the page: what was fitted, on what, and how its errors compare with the mean's."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from math import sqrt

from ...inputs.dataset import Dataset
from ...model.held_out import Scores, scores
from ...model.losses import SquaredError
from ...model.paths import follow
from ...model.tree import Tree
from ..text.evaluation import evaluation
from ..text.facts import aims, shape, training_error
from ..text.notation import Notation, counted, figure, visible

Errors = tuple[str, str, str]
"""A measure's name, the tree's error, and that of one value for all rows; "" if it is unknown."""

SAME_ERROR = 1e-6
"""Errors that differ by less than this share of the targets' spread differ only by rounding."""


def facts(
    tree: Tree, parameters: Mapping[str, object], used: Collection[int]
) -> Iterator[tuple[str, str]]:
    """Yield a heading and a line for each thing that is known of the fit."""
    yield "Target", visible(tree.schema.target)
    for heading, line in aims(tree, parameters):
        yield heading, visible(line)
    for feature in tree.features:
        if feature.ordered:
            yield "Order", visible(f"{feature.name}: {' < '.join(feature.levels)}")
    if tree.root.fit.rows:
        weighted = f", weighted by {visible(tree.schema.weights)}" if tree.schema.weights else ""
        yield "Fitted on", Notation(tree).size(tree.root.fit) + weighted
    yield "Features", f"{len(tree.features):,}, of which the tree uses {len(used):,}"
    sizing = ", sized by cross-validation" if tree.sizes else ""
    yield "Tree", shape(tree) + sizing
    given = [
        f"{name}={value!r}"
        for name, value in parameters.items()
        if name not in ("monotonic_cst", "ordered")  # told above
    ]
    if given:
        yield "Parameters", ", ".join(given)


def errors(tree: Tree, data: Dataset | None) -> Iterator[Errors]:
    """Yield a heading, and then the errors on held-out, on training and on given rows."""
    root, measure = tree.root.fit, tree.loss.measure
    yield "error", "this tree", "the mean" if isinstance(tree.loss, SquaredError) else "one leaf"
    if tree.held_out:
        yield held_out_errors(tree, tree.held_out.scores)
    if root.rows and not (data and is_training(tree, data)):
        constant = figure(tree.training_error(root)) if tree.constants else ""
        yield f"training {measure}", figure(training_error(tree)), constant
    if data is not None:
        name = f"{measure} on the {counted(len(data.targets), 'given row')}"
        if is_training(tree, data):
            name = f"training {measure}"
        same_for_all = scores(tree.loss, data.targets, [root.value] * len(data.rows), data.weights)
        yield name, figure(evaluation(tree, data).error), figure(same_for_all.error)


def held_out_errors(tree: Tree, held_out: Scores) -> Errors:
    """Return the held-out error, beside that of one value for the same rows."""
    constant = ""
    if has_validated_constant(tree, held_out):
        constant = figure(tree.loss.typical(tree.sizes[0].cv_error))
    elif isinstance(tree.loss, SquaredError) and held_out.r_squared < 1:
        # R squared is 1 - (the tree's RMSE / the RMSE of these rows' own mean) ** 2.
        constant = figure(held_out.rmse / sqrt(1 - held_out.r_squared))
    return f"held-out {tree.loss.measure}", figure(held_out.error), constant


def has_validated_constant(tree: Tree, held_out: Scores) -> bool:
    """Tell whether the table of sizes starts with one value's error on the same held-out rows.

    That table caps the heaviest weights. So with weights, R squared is the better way to an RMSE.
    """
    root = tree.root.fit
    if isinstance(tree.loss, SquaredError) and root.weight != root.rows:
        return False
    return bool(tree.constants and tree.sizes) and held_out.rows == root.rows


def is_training(tree: Tree, data: Dataset) -> bool:
    """Tell whether these are the training rows: each leaf gets as many, with the same error.

    The error that an equation keeps need not be that of its final predictions, and is not compared.
    """
    if len(data.targets) != tree.root.fit.rows:
        return False
    arrivals = Counter(follow(tree.start, row) for row in data.rows)
    if any(tree.nodes[end].fit.rows != rows for end, rows in arrivals.items()):
        return False
    if not tree.constants:
        return True
    difference = abs(evaluation(tree, data).error - training_error(tree))
    return difference <= SAME_ERROR * Notation(tree).scale


def remarks(tree: Tree, data: Dataset | None) -> Iterator[str]:
    """Yield what a reader must know to judge the figures."""
    if tree.held_out:
        rows = counted(tree.held_out.scores.rows, "row")
        yield f"Held-out error is what to expect. It was measured on {rows}, each unseen."
        is_squared = isinstance(tree.loss, SquaredError)
        if is_squared and not has_validated_constant(tree, tree.held_out.scores):
            yield "Beside it is the error of those rows' own mean."
    else:
        yield (
            "This tree has no held-out error, and so no intervals. On new rows, expect more than "
            'its training error. To measure it, fit with pruning="cv" or call calibrated(X, y).'
        )
    if tree.loss.is_for_counts:
        yield (
            "Deviance is the usual error for counts. Luck makes up most of it where events are "
            "rare, so a few percent less than one leaf's can be a large gain."
        )
    if data is None:
        yield "This report was made without data, so it has no plots of rows."
    elif not is_training(tree, data):
        yield "The error on the given rows is held-out only if the tree saw none of them."
