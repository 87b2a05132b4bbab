"""How good a tree is: its errors on some rows, and on rows that it did not see."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import hypot, sqrt
from random import Random

from ..arithmetic.stats import Floats, correlation, dot, mean, r_squared
from ..errors import RegtreeError
from ..inputs.checks import Targets, held_out_data, numbers, training_frame
from ..inputs.dataset import Dataset
from ..inputs.frame import Frame
from ..learning.growth import Watcher
from ..learning.sizing import folds as dealt_folds
from ..learning.training import train
from ..outputs.notation import aligned, figure
from .estimator import RegressionTree, dataset
from .parameters import amount, checked, whole


@dataclass(frozen=True)
class Evaluation:
    """The errors of some predictions. `rss` is the sum of squared residuals."""

    rows: int
    rss: float
    rmse: float
    mae: float
    r_squared: float
    correlation: float

    def figures(self) -> dict[str, str]:
        """Return each measure as text, by name."""
        measures = {
            "RSS": self.rss,
            "RMSE": self.rmse,
            "MAE": self.mae,
            "R squared": self.r_squared,
            "correlation": self.correlation,
        }
        return {
            name: figure(value) if value == value else "none" for name, value in measures.items()
        }

    def __str__(self) -> str:
        return aligned([("rows", str(self.rows)), *self.figures().items()])


def scored(actual: Floats, predicted: Floats) -> Evaluation:
    """Return the errors of these predictions."""
    residuals = [a - p for a, p in zip(actual, predicted)]
    rmse, mae = hypot(*residuals) / sqrt(len(actual)), mean(list(map(abs, residuals)))
    return Evaluation(
        len(actual),
        dot(residuals, residuals),
        rmse,
        mae,
        r_squared(actual, predicted),
        correlation(actual, predicted),
    )


def evaluate(tree: RegressionTree, X: object, y: object) -> Evaluation:
    """Return a fitted tree's errors on these rows.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> evaluate(RegressionTree(max_depth=1).fit(X, y), X, y).rss
    2.0
    """
    data = held_out_data(tree.model_, X, y)
    return scored(data.targets, tree.model_.predictions(data.rows))


def train_test_split(
    X: object, y: object, test_size: float = 0.25, random_state: int = 0
) -> tuple[Frame, Frame, list[float], list[float]]:
    """Return X_train, X_test, y_train and y_test, with a random share of the rows held out.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> [len(part) for part in train_test_split(X, y)]
    [3, 1, 3, 1]
    """
    frame = training_frame(X)
    targets, count = numbers(y, "y", len(frame)), len(frame)
    if not 0 < amount("test_size", test_size) < 1 or count < 2:
        raise RegtreeError("test_size must be a share between 0 and 1, of two rows or more.")
    rows = list(range(count))
    Random(whole("random_state", random_state, 0)).shuffle(rows)
    held = min(max(round(count * test_size), 1), count - 1)
    parts = sorted(rows[held:]), sorted(rows[:held])
    y_train, y_test = (Targets(targets[row] for row in part) for part in parts)
    y_train.name = y_test.name = getattr(y, "name", "y")
    return frame.subset(parts[0]), frame.subset(parts[1]), y_train, y_test


def fold_pairs(data: Dataset, folds: int, seed: int) -> Iterator[tuple[Dataset, Dataset]]:
    """Yield the training data and the held-out data of each fold."""
    if len(data.targets) < 2:
        raise RegtreeError("Cross-validation needs at least two rows.")
    for training, held_out in dealt_folds(len(data.targets), whole("folds", folds, 2), seed):
        yield data.subset(training), data.subset(held_out)


def cross_validate(
    tree: RegressionTree,
    X: object,
    y: object,
    sample_weight: object = None,
    *,
    folds: int = 5,
    watcher: Watcher | None = None,
) -> Evaluation:
    """Return the errors when each row is predicted by a tree, with these parameters, that did not see it.

    Weights shape the fits; the errors count each row once.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> round(cross_validate(RegressionTree(max_depth=0), X, y).rss, 9)
    32.0
    """
    settings = checked(tree.get_params())
    actual: list[float] = []
    predicted: list[float] = []
    for training, held_out in fold_pairs(
        dataset(tree, X, y, sample_weight), folds, settings.random_state
    ):
        actual += held_out.targets
        predicted += train(training, settings, watcher).tree.predictions(held_out.rows)
    return scored(actual, predicted)
