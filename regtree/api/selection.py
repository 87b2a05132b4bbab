"""Choosing a model: error against parameters, and kinds of model side by side."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ..errors import RegtreeError
from ..inputs.arguments import whole
from ..inputs.checks import training_frame
from ..inputs.roles import given_rows
from ..learning.cart.growth import Watcher
from ..learning.settings import Settings
from ..learning.training import Trainer
from ..learning.validation.folds import FOLDS, Validation
from ..model.held_out import Scores
from ..model.nodes import Fit, Leaf
from ..model.schema import Schema
from ..model.tree import Tree
from ..outputs.text.evaluation import Evaluation, evaluation
from ..outputs.text.notation import figure
from ..outputs.text.tabular import Grid, Section, Tabular
from .estimator import RegressionTree, checked_tree
from .evaluation import cross_validate
from .parameters import check_names, checked, training_data_for

if TYPE_CHECKING:
    from ..outputs.canvas.svg import Svg

MAX_TRIALS = 10_000


class Trial(NamedTuple):
    """One choice of parameters, with the size and errors of its tree.

    The last two errors are in the tuning's `measure`, by which trials are compared.
    """

    parameters: dict[str, object]
    leaves: int
    training_rmse: float
    held_out_rmse: float
    training_error: float
    held_out_error: float

    def __str__(self) -> str:
        return ", ".join(f"{name}={shown(value)}" for name, value in self.parameters.items())


def shown(value: object) -> str:
    """Write a parameter's value."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True, repr=False)
class Tuning(Tabular):
    """Every trial, and whether its held-out error is "cross-validated" or from a "test".

    The `measure` is that of the trees' own loss or, if their losses differ, the RMSE.
    """

    trials: list[Trial]
    held_out: str
    measure: str

    @property
    def best(self) -> Trial:
        """The trial with the least held-out error; of equals, the one with the fewest leaves."""
        return min(self.trials, key=lambda trial: (trial.held_out_error, trial.leaves))

    def parts(self) -> Iterator[Section]:
        best, held_out = self.best, f"{self.held_out} {self.measure}"
        rows = [(*best.parameters, "leaves", f"training {self.measure}", held_out)]
        for trial in self.trials:
            errors = figure(trial.training_error), figure(trial.held_out_error)
            rows.append((*map(shown, trial.parameters.values()), str(trial.leaves), *errors))
        yield Grid(rows, left=0)
        yield f"Best: {best}, with {held_out} {figure(best.held_out_error)}."

    def to_svg(self) -> "Svg":
        """Return the errors against the first parameter, with a line for each value of others."""
        from ..outputs.plots.plots import curves_plot

        best = self.best
        first, *others = best.parameters
        curves: dict[str, list[tuple[object, float]]] = {}
        for trial in self.trials:
            value = trial.parameters[first]
            name = ", ".join(f"{other}={shown(trial.parameters[other])}" for other in others)
            curves.setdefault(name or self.held_out, []).append((value, trial.held_out_error))
            if not others:
                curves.setdefault("training", []).append((value, trial.training_error))
        measure = f"{self.held_out} {self.measure}" if others else self.measure
        mark = best.parameters[first], best.held_out_error
        return curves_plot(curves, (first, measure), mark, f"best: {best}")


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
    parameters = checked_tree(tree).get_params()
    choices = combinations(grid)
    settings = [checked(parameters | choice) for choice in choices]
    loss = settings[0].leaf.loss
    is_one_loss = all(each.leaf.loss == loss for each in settings)
    frame = training_frame(X)
    data = training_data_for(parameters | choices[0], frame, y, sample_weight, groups, exposure)
    trainer_on = partial(Trainer, choices=settings, folds=whole("folds", folds, 2), watcher=watcher)
    if test is None:
        validation = Validation(data, settings[0].random_state, folds)
        fold_trainers = list(validation.learnt(trainer_on))
    else:
        # The test rows are read once, by a stand-in that has the columns of every trial's tree.
        stand_in = Tree(
            Leaf(Fit.of(0.0)),
            Schema(
                data.features, named=frame.named, exposure=None if exposure is None else "exposure"
            ),
            loss,
        )
        testing = given_rows(stand_in, test, "test")

    def held_out(model: Tree, chosen: Settings) -> Scores:
        if test is not None:
            return evaluation(model, testing)
        if model.held_out:  # choosing its size measured it
            return model.held_out.scores
        return validation.scores((each.tree(chosen) for each in fold_trainers), model.loss)

    trainer = trainer_on(data)
    trials = []
    for choice, chosen in zip(choices, settings):
        model = trainer.tree(chosen)
        seen, unseen = evaluation(model, data), held_out(model, chosen)
        rmses = seen.rmse, unseen.rmse
        errors = (seen.error, unseen.error) if is_one_loss else rmses
        trials.append(Trial(choice, len(model.leaves), *rmses, *errors))
    kind = "cross-validated" if test is None else "test"
    return Tuning(trials, kind, loss.measure if is_one_loss else "RMSE")


def combinations(grid: Mapping[str, Iterable[object]]) -> list[dict[str, object]]:
    """Return every choice of one value for each parameter."""
    check_names(grid)
    if (
        not grid
        or "categorical" in grid
        or "ordered" in grid
        or not all(isinstance(v, Iterable) and not isinstance(v, str) for v in grid.values())
    ):
        raise RegtreeError(
            "The grid must give values for parameters other than categorical and ordered, "
            'such as {"max_depth": [2, 4]}.'
        )
    ranges = [list(islice(values, MAX_TRIALS + 1)) for values in grid.values()]
    if not 0 < prod(map(len, ranges)) <= MAX_TRIALS:
        raise RegtreeError(f"The grid must have 1 to {MAX_TRIALS:,} combinations.")
    return [dict(zip(grid, values)) for values in product(*ranges)]


@dataclass(frozen=True, repr=False)
class Comparison(Tabular):
    """Each kind of model by name: its tree, fitted on all the rows, and its held-out errors."""

    trees: dict[str, RegressionTree]
    errors: dict[str, Evaluation]

    def parts(self) -> Iterator[Section]:
        baseline, *_ = self.errors.values()
        names = baseline.figures()
        rows = [("model", "leaves", *names)]
        for model, tree in self.trees.items():
            figures = self.errors[model].figures()
            rows.append((model, str(tree.n_leaves_), *(figures[name] for name in names)))
        yield Grid(rows)


def rivals(tree: RegressionTree) -> dict[str, dict[str, object]]:
    """Return the parameters of each model that `compare` sets beside this tree."""
    given = tree.get_params()
    if tree.leaf in ("poisson", "quantile"):  # the equations minimise another loss
        return {"constant": given | {"max_depth": 0, "pruning": None}, "regression tree": given}
    shared = {name: given[name] for name in ("categorical", "ordered", "random_state")}
    shared["max_depth"] = 0
    is_constant = tree.leaf in ("mean", "median")
    return {
        "mean": shared,
        "straight line": shared | {"leaf": "ols"},
        "regression tree": given if is_constant else given | {"leaf": "mean"},
        "model tree": given | {"leaf": "linear", "monotonic_cst": None} if is_constant else given,
    }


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
    """Compare the mean, a straight line, a regression tree and a model tree, on held-out rows.

    Both trees take their limits from `tree`, whose leaf replaces "mean" or "linear", whichever it
    is like. A Poisson or quantile tree is compared with the constant of its own kind.

    >>> X, y = [[1], [2], [3], [4]], [4, 6, 9, 9]
    >>> list(compare(X, y).errors)
    ['mean', 'straight line', 'regression tree', 'model tree']
    """
    if isinstance(X, RegressionTree) or not isinstance(tree, RegressionTree | None):
        raise RegtreeError("compare takes the data first: compare(X, y, tree).")
    trees, errors = {}, {}
    for name, kind in rivals(tree or RegressionTree()).items():
        each = RegressionTree().set_params(**kind)
        trees[name] = each.fit(
            X, y, sample_weight, groups=groups, exposure=exposure, watcher=watcher
        )
        if test is not None:
            errors[name] = evaluation(each.model_, given_rows(each.model_, test, "test"))
        elif each.held_out_ and each.held_out_.rows == each.model_.root.fit.rows and folds == FOLDS:
            errors[name] = each.held_out_  # choosing its size measured it on every row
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
