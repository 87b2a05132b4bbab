"""How good a tree is: its errors on some rows, and on rows that it did not see."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random

from .. import TYPE_CHECKING
from ..arithmetic.stats import picker
from ..errors import RegtreeError
from ..inputs.arguments import amount, whole
from ..inputs.checks import NamedList, training_frame
from ..inputs.dataset import Dataset
from ..inputs.frame import Frame
from ..inputs.roles import Roles, loosely_read, scoring_data
from ..learning.cart.growth import Watcher
from ..learning.training import Trainer
from ..learning.validation.folds import FOLDS, bunches_of, by_key
from ..outputs.text.evaluation import Evaluation, evaluation, held_out_evaluation, leaf_scores
from .estimator import RegressionTree, checked_tree, holding
from .parameters import checked, loaded, saved, seed, training_data_for

if TYPE_CHECKING:
    from typing import Unpack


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
    folds: int = FOLDS,
    watcher: Watcher | None = None,
    **roles: Unpack[Roles],
) -> Evaluation:
    """Return the errors when each row is predicted by such a tree that did not see it.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> round(cross_validate(RegressionTree(max_depth=0), X, y).rss, 9)
    32.0
    """
    parameters = checked_tree(tree).get_params()
    data = training_data_for(parameters, X, y, sample_weight, **roles)
    return held_out_evaluation(measured(parameters, data, watcher, folds).model_)


def measured(
    parameters: Mapping[str, object], data: Dataset, watcher: Watcher | None, folds: int = FOLDS
) -> RegressionTree:
    """Return the fitted tree with its held-out errors, whether or not it sizes itself."""
    trainer = Trainer(data, watcher, whole("folds", folds, 2))
    return holding(
        trainer.validated(checked(parameters)).training().tree, loaded(saved(parameters))
    )


def train_test_split(
    X: object,
    y: object,
    test_size: float = 0.25,
    random_state: int = 0,
    *,
    groups: object = None,
    time: object = "auto",
) -> tuple[Frame, Frame, list[float], list[float]]:
    """Return X_train, X_test, y_train and y_test, with a share of the rows held out.

    Those are the latest rows if there is a `time`, and otherwise they are drawn at random. The rows
    of a group, or else those of a moment or the copies of a row, stay on one side.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> [len(part) for part in train_test_split(X, y)]
    [3, 1, 3, 1]
    """
    frame = training_frame(X)
    data = loosely_read(frame, y, groups, time)
    bunches, times = bunches_of(data), data.times
    if times:
        bunches = bunches if data.groups else by_key(times)
        bunches.sort(key=lambda rows: -min(picker(rows)(times)))
    else:
        bunches.sort()
        Random(seed(random_state)).shuffle(bunches)
    if not 0 < amount("test_size", test_size) < 1 or len(bunches) < 2:
        raise RegtreeError(
            "test_size must be a share between 0 and 1, of two or more rows, groups or times."
        )
    held_out = set(bunches[0])
    for rows in bunches[1:-1]:  # the first is always held out, and the last never
        if len(held_out) + len(rows) / 2 <= round(len(frame) * test_size):
            held_out.update(rows)
        elif times:
            break
    training = [row for row in range(len(frame)) if row not in held_out]
    test = sorted(held_out)
    name = data.schema.target
    y_train, y_test = (NamedList(picker(rows)(data.targets), name) for rows in (training, test))
    return frame.subset(training), frame.subset(test), y_train, y_test
