"""Choosing a model: error against parameters, and kinds of model side by side."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product
from math import dist, hypot, prod, sqrt
from typing import TYPE_CHECKING, NamedTuple

from ..errors import RegtreeError
from ..inputs.checks import held_out_data
from ..inputs.dataset import Dataset
from ..learning.growth import Watcher
from ..learning.training import train_each
from ..outputs.notation import aligned, figure
from .estimator import RegressionTree, dataset
from .evaluation import Evaluation, cross_validate, evaluate, fold_pairs
from .parameters import check_names, checked

if TYPE_CHECKING:
    from ..outputs.pictures.svg import Svg

MAX_TRIALS = 10_000


class Trial(NamedTuple):
    """One choice of parameters, with the size and errors of its tree."""

    parameters: dict[str, object]
    leaves: int
    training_rmse: float
    held_out_rmse: float

    def __str__(self) -> str:
        return ", ".join(f"{name}={shown(value)}" for name, value in self.parameters.items())


def shown(value: object) -> str:
    """Write a parameter's value."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Tuning:
    """Every trial, and whether its held-out error is "cross-validated" or from a "test"."""

    trials: list[Trial]
    held_out: str

    @property
    def best(self) -> Trial:
        """The trial with the least held-out error; of equals, the one with the fewest leaves."""
        return min(self.trials, key=lambda trial: (trial.held_out_rmse, trial.leaves))

    def __str__(self) -> str:
        best = self.best
        rows = [(*best.parameters, "leaves", "training RMSE", f"{self.held_out} RMSE")]
        rows += [
            (
                *map(shown, t.parameters.values()),
                str(t.leaves),
                figure(t.training_rmse),
                figure(t.held_out_rmse),
            )
            for t in self.trials
        ]
        return f"{aligned(rows, left=0)}\n\nBest: {best}, with {self.held_out} RMSE {figure(best.held_out_rmse)}."

    def to_svg(self) -> "Svg":
        """Return the errors against the first parameter. A grid has a line for each of the others' values."""
        from ..outputs.pictures.plots import curves_plot

        first = next(iter(self.best.parameters))
        curves: dict[str, list[tuple[object, float]]] = {}
        for trial in self.trials:
            rest = str(
                trial._replace(parameters={k: v for k, v in trial.parameters.items() if k != first})
            )
            curves.setdefault(rest or self.held_out, []).append(
                (trial.parameters[first], trial.held_out_rmse)
            )
            if not rest:
                curves.setdefault("training", []).append(
                    (trial.parameters[first], trial.training_rmse)
                )
        measure = "RMSE" if "training" in curves else f"{self.held_out} RMSE"
        return curves_plot(
            curves,
            (first, measure),
            (self.best.parameters[first], self.best.held_out_rmse),
            f"best: {self.best}",
        )


def tune(
    tree: RegressionTree,
    X: object,
    y: object,
    grid: Mapping[str, Iterable[object]],
    *,
    test: tuple[object, object] | None = None,
    sample_weight: object = None,
    folds: int = 5,
    watcher: Watcher | None = None,
) -> Tuning:
    """Try every combination of the grid's values, by cross-validation or on `test`, a pair (X, y).

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> tuning = tune(RegressionTree(), X, y, {"max_depth": range(3)}, test=(X, [5, 5, 9, 9]))
    >>> [trial.leaves for trial in tuning.trials], tuning.best.parameters
    ([1, 2, 3], {'max_depth': 1})
    """
    choices = combinations(grid)
    settings = [checked(tree.get_params() | choice) for choice in choices]
    data = dataset(tree, X, y, sample_weight)

    def errors(training: Dataset, *others: Dataset) -> Iterator[tuple[int, list[float]]]:
        for model in train_each(training, settings, watcher):
            yield (
                len(model.leaves),
                [dist(other.targets, model.predictions(other.rows)) for other in others],
            )

    if test is None:
        whole, count = list(errors(data, data)), len(data.targets)
        by_fold = [
            [error for _, (error,) in errors(*pair)]
            for pair in fold_pairs(data, folds, settings[0].random_state)
        ]
        held_out = [hypot(*each) for each in zip(*by_fold)]
    else:
        schema = (
            RegressionTree(max_depth=0, categorical=tree.categorical)
            .fit(X, y, sample_weight)
            .model_
        )
        testing = held_out_data(schema, *test)
        whole, count = list(errors(data, data, testing)), len(testing.targets)
        held_out = [each[1] for _, each in whole]
    trials = [
        Trial(choice, leaves, training[0] / sqrt(len(data.targets)), error / sqrt(count))
        for choice, (leaves, training), error in zip(choices, whole, held_out)
    ]
    return Tuning(trials, "cross-validated" if test is None else "test")


def combinations(grid: Mapping[str, Iterable[object]]) -> list[dict[str, object]]:
    """Return every choice of one value for each parameter."""
    check_names(grid)
    if (
        not grid
        or "categorical" in grid
        or not all(isinstance(v, Iterable) and not isinstance(v, str) for v in grid.values())
    ):
        raise RegtreeError(
            'The grid must give values for parameters other than categorical, such as {"max_depth": [2, 4]}.'
        )
    ranges = [list(islice(values, MAX_TRIALS + 1)) for values in grid.values()]
    if not 0 < prod(map(len, ranges)) <= MAX_TRIALS:
        raise RegtreeError(f"The grid must have 1 to {MAX_TRIALS:,} combinations.")
    return [dict(zip(grid, values)) for values in product(*ranges)]


@dataclass(frozen=True)
class Comparison:
    """Each kind of model by name: its tree, fitted on all the rows, and its held-out errors."""

    trees: dict[str, RegressionTree]
    errors: dict[str, Evaluation]

    def __str__(self) -> str:
        rows = [("model", "leaves", *self.errors["mean"].figures())]
        rows += [
            (name, str(tree.n_leaves_), *self.errors[name].figures().values())
            for name, tree in self.trees.items()
        ]
        return aligned(rows)


def compare(
    X: object,
    y: object,
    tree: RegressionTree | None = None,
    *,
    test: tuple[object, object] | None = None,
    sample_weight: object = None,
    folds: int = 5,
    watcher: Watcher | None = None,
) -> Comparison:
    """Compare the mean, a straight line, a regression tree and a model tree, on `test` or by cross-validation.

    Both trees take their limits from `tree`. Its leaf replaces "mean" or "linear", whichever it is like.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> list(compare(X, y).errors)
    ['mean', 'straight line', 'regression tree', 'model tree']
    """
    if isinstance(X, RegressionTree) or not isinstance(tree, RegressionTree | None):
        raise RegtreeError("compare takes the data first: compare(X, y, tree).")
    tree = tree or RegressionTree()
    given, is_constant = tree.get_params(), tree.leaf in ("mean", "median")
    shared = {name: given[name] for name in ("categorical", "random_state")} | {"max_depth": 0}
    kinds = {
        "mean": shared,
        "straight line": shared | {"leaf": "ols"},
        "regression tree": given | ({} if is_constant else {"leaf": "mean"}),
        "model tree": given | ({"leaf": "linear"} if is_constant else {}),
    }
    trees = {
        name: RegressionTree().set_params(**kind).fit(X, y, sample_weight, watcher=watcher)
        for name, kind in kinds.items()
    }
    errors = {
        name: evaluate(each, *test)
        if test
        else cross_validate(each, X, y, sample_weight, folds=folds, watcher=watcher)
        for name, each in trees.items()
    }
    return Comparison(trees, errors)
