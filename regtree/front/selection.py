"""Choosing a model: error against parameters, and kinds of model side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ..errors import RegtreeError
from ..inputs.checks import training_frame
from ..learning.growth import Watcher
from ..learning.settings import Settings
from ..learning.training import Trainer
from ..learning.validation import FOLDS, Validation
from ..model.held_out import Scores
from ..model.nodes import Fit, Leaf
from ..model.tree import Tree
from ..outputs.evaluation import Evaluation, evaluation
from ..outputs.notation import aligned, figure
from .datasets import given_rows, training_data_for
from .estimator import RegressionTree, checked_tree
from .evaluation import cross_validate
from .parameters import check_names, checked, whole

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
    test: object = None,
    sample_weight: object = None,
    groups: object = None,
    exposure: object = None,
    folds: int = 5,
    watcher: Watcher | None = None,
) -> Tuning:
    """Try every combination of the grid's values, by cross-validation or on `test`.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> tuning = tune(RegressionTree(), X, y, {"max_depth": range(3)}, test=(X, [5, 5, 9, 9]))
    >>> [trial.leaves for trial in tuning.trials], tuning.best.parameters
    ([1, 2, 3], {'max_depth': 1})
    """
    parameters, choices = checked_tree(tree).get_params(), combinations(grid)
    settings = [checked(parameters | choice) for choice in choices]
    frame = training_frame(X)
    data = training_data_for(parameters, frame, y, sample_weight, groups, exposure)
    trainer_on = partial(Trainer, choices=settings, folds=whole("folds", folds, 2), watcher=watcher)
    if test is None:
        validation = Validation(data, settings[0].random_state, folds)
        fold_trainers = list(validation.learnt(trainer_on))
    else:
        schema = Tree(Leaf(Fit.of(0.0)), data.features, named=frame.named)
        testing = given_rows(schema, test, "test")

    def held_out(model: Tree, chosen: Settings) -> Scores:
        if test is not None:
            return evaluation(model, testing)
        if model.held_out:  # choosing its size measured it
            return model.held_out.scores
        return validation.scores((each.tree(chosen) for each in fold_trainers), model.loss)

    trainer, trials = trainer_on(data), []
    for choice, chosen in zip(choices, settings):
        model = trainer.tree(chosen)
        training = evaluation(model, data)
        trials.append(Trial(choice, len(model.leaves), training.rmse, held_out(model, chosen).rmse))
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
    test: object = None,
    sample_weight: object = None,
    groups: object = None,
    exposure: object = None,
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
    trees, errors = {}, {}
    for name, kind in kinds.items():
        each = RegressionTree().set_params(**kind)
        trees[name] = each.fit(
            X, y, sample_weight, groups=groups, exposure=exposure, watcher=watcher
        )
        if test is not None:
            errors[name] = evaluation(each.model_, given_rows(each.model_, test, "test"))
        elif each.held_out_ and folds == FOLDS:  # choosing its size measured it
            errors[name] = each.held_out_
        else:
            errors[name] = cross_validate(
                each,
                X,
                y,
                sample_weight,
                groups=groups,
                exposure=exposure,
                folds=folds,
                watcher=watcher,
            )
    return Comparison(trees, errors)
