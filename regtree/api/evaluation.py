"""How good a tree is: its errors on some rows, and on rows that it did not see."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ..errors import RegtreeError
from ..inputs.arguments import amount, whole
from ..inputs.checks import Targets, numbers, training_frame
from ..inputs.dataset import Dataset
from ..inputs.frame import Frame
from ..inputs.roles import group_numbers, scoring_data
from ..learning.cart.growth import Watcher
from ..learning.settings import Settings
from ..learning.training import train
from ..learning.validation.errors import held_out_errors
from ..learning.validation.folds import Validation, by_key, copies_together
from ..model.tree import Tree
from ..outputs.text.evaluation import Evaluation, evaluation, leaf_scores
from .estimator import RegressionTree, checked_tree
from .parameters import checked, seed, training_data_for


def evaluate(
    tree: RegressionTree,
    X: object,
    y: object,
    sample_weight: object = None,
    *,
    exposure: object = None,
    by_leaf: bool = False,
) -> Evaluation:
    """Return a fitted tree's errors on these rows. With `by_leaf`, its `leaves` are filled in.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> evaluate(RegressionTree(max_depth=1).fit(X, y), X, y).rss
    2.0
    """
    model = checked_tree(tree).model_
    data = scoring_data(model, X, y, sample_weight, exposure)
    return replace(evaluation(model, data), leaves=leaf_scores(model, data) if by_leaf else ())


def cross_validate(
    tree: RegressionTree,
    X: object,
    y: object,
    sample_weight: object = None,
    *,
    groups: object = None,
    exposure: object = None,
    folds: int = 5,
    watcher: Watcher | None = None,
) -> Evaluation:
    """Return the errors when each row is predicted by such a tree that did not see it.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> round(cross_validate(RegressionTree(max_depth=0), X, y).rss, 9)
    32.0
    """
    parameters = checked_tree(tree).get_params()
    settings = checked(parameters)
    data = training_data_for(parameters, X, y, sample_weight, groups, exposure)
    folds = whole("folds", folds, 2)
    validation = Validation(data, settings.random_state, folds)
    if settings.cross_validates:  # choosing its size measures it
        held_out = train(data, settings, watcher, folds).tree.held_out
        assert held_out is not None
        found = held_out.scores
    else:
        found = validation.scores(fold_trees(validation, settings, watcher), settings.leaf.loss)
    return Evaluation(**vars(found), measure=settings.leaf.loss.measure)


def fold_trees(
    validation: Validation, settings: Settings, watcher: Watcher | None
) -> Iterator[Tree]:
    """Yield a tree for each fold, which has learnt from all the other rows."""
    return validation.learnt(lambda part: train(part, settings, watcher).tree)


def measured(tree: Tree, data: Dataset, settings: Settings, watcher: Watcher | None) -> Tree:
    """Return a tree with held-out errors. If need be, its training data is cross-validated."""
    if tree.held_out:
        return tree
    validation = Validation(data, settings.random_state)
    predicted = validation.predictions(fold_trees(validation, settings, watcher))
    return replace(tree, held_out=held_out_errors(tree, data, predicted))


def train_test_split(
    X: object,
    y: object,
    test_size: float = 0.25,
    random_state: int = 0,
    *,
    groups: object = None,
) -> tuple[Frame, Frame, list[float], list[float]]:
    """Return X_train, X_test, y_train and y_test, with a random share of the rows held out.

    The rows of a group, or else the copies of a row, stay on one side.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> [len(part) for part in train_test_split(X, y)]
    [3, 1, 3, 1]
    """
    frame = training_frame(X)
    targets = numbers(y, "y", len(frame))
    if groups is None:
        bunches = copies_together([repr(row) for row in zip(targets, *frame.cells)])
    else:
        bunches = by_key(group_numbers(groups, len(frame)))
    if not 0 < amount("test_size", test_size) < 1 or len(bunches) < 2:
        raise RegtreeError(
            "test_size must be a share between 0 and 1, of two or more rows or groups."
        )
    Random(seed(random_state)).shuffle(bunches)
    held_out = set(bunches[0])
    for rows in bunches[1:-1]:  # the first is always held out, and the last never
        if len(held_out) + len(rows) / 2 <= round(len(frame) * test_size):
            held_out.update(rows)
    training = [row for row in range(len(frame)) if row not in held_out]
    test = sorted(held_out)
    y_train, y_test = (Targets(targets[row] for row in rows) for rows in (training, test))
    y_train.name = y_test.name = getattr(y, "name", "y")
    return frame.subset(training), frame.subset(test), y_train, y_test
