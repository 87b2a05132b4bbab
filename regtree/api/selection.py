"""Choosing a model: error against parameters, and kinds of model side by side."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ..errors import MAX_REGRESSORS, RegtreeError
from ..inputs.arguments import whole
from ..inputs.dataset import Dataset
from ..inputs.roles import Roles, given_data, given_rows, parts_of
from ..learning.cart.growth import Watcher
from ..learning.training import Trainer, train
from ..learning.validation.folds import FOLDS
from ..model.held_out import Scores, scores
from ..model.tree import Tree
from ..outputs.text.evaluation import Evaluation, evaluation, held_out_evaluation
from ..outputs.text.facts import forward_remark, held_out_remarks
from ..outputs.text.notation import significant, visible
from ..outputs.text.tabular import Grid, Section, Tabular
from .estimator import RegressionTree, checked_tree, holding
from .evaluation import measured
from .parameters import DEFAULTS, check_names, checked, training_data_for

if TYPE_CHECKING:
    from typing import Unpack

    from ..outputs.canvas import Svg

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

    The `measure` is that of the trees' own loss or, if their losses differ, the RMSE. `time` is
    the column along which the folds went forward, if any.
    """

    trials: list[Trial]
    held_out: str
    measure: str
    time: str | None = None

    @property
    def best(self) -> Trial:
        """The trial with the least held-out error; of equals, the one with the fewest leaves."""
        return min(self.trials, key=lambda trial: (trial.held_out_error, trial.leaves))

    def parts(self) -> Iterator[Section]:
        best, held_out = self.best, f"{self.held_out} {self.measure}"
        rows = [(*best.parameters, "leaves", f"training {self.measure}", held_out)]
        for trial in self.trials:
            errors = significant(trial.training_error), significant(trial.held_out_error)
            rows.append((*map(shown, trial.parameters.values()), str(trial.leaves), *errors))
        yield Grid(rows, left=0)
        yield f"Best: {best}, with {held_out} {significant(best.held_out_error)}."
        if self.time:
            yield visible(forward_remark(self.time))

    def to_svg(self) -> Svg:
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
    folds: int = FOLDS,
    watcher: Watcher | None = None,
    **roles: Unpack[Roles],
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
    by_counts = {each.leaf.loss.is_for_counts: choice for each, choice in zip(settings, choices)}
    for choice in by_counts.values():  # counts have checks of their own
        data = training_data_for(parameters | choice, X, y, sample_weight, **roles)
    loss = settings[0].leaf.loss
    is_one_loss = all(each.leaf.loss == loss for each in settings)
    testing = None if test is None else given_data(data.schema, loss, *parts_of(test, "test"))
    trainer = Trainer(data, watcher, whole("folds", folds, 2), settings)
    trials = []
    for choice, chosen in zip(choices, settings):
        if testing:
            model = trainer.tree(chosen)
            unseen = scores_on(model, testing)
        else:
            validated = trainer.validated(chosen)
            model, unseen = validated.tree, validated.scores()
        seen = scores_on(model, data)
        rmses = seen.rmse, unseen.rmse
        errors = (seen.error, unseen.error) if is_one_loss else rmses
        trials.append(Trial(choice, len(model.leaves), *rmses, *errors))
    measure = loss.measure if is_one_loss else "RMSE"
    if test is None:
        return Tuning(trials, "cross-validated", measure, data.schema.time)
    return Tuning(trials, "test", measure)


def scores_on(tree: Tree, data: Dataset) -> Scores:
    """Return a tree's errors on some rows."""
    return scores(tree.loss, data.targets, tree.predictions(data.rows), data.weights)


def combinations(grid: Mapping[str, Iterable[object]]) -> list[dict[str, object]]:
    """Return every choice of one value for each parameter."""
    check_names(grid)
    if (
        not grid
        or grid.keys() & {"categorical", "ordered", "time"}
        or not all(isinstance(v, Iterable) and not isinstance(v, str) for v in grid.values())
    ):
        raise RegtreeError(
            "The grid must give values for parameters other than categorical, ordered and time, "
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
        constant, *_ = self.trees.values()  # it has held-out errors only if there was no test
        yield from map(visible, held_out_remarks(constant.model_))


def rivals(given: dict[str, object], data: Dataset) -> dict[str, dict[str, object]]:
    """Return the parameters of each model that `compare` sets beside a tree with these."""
    leaf = checked(given).leaf
    if not leaf.loss.aims_at_the_middle:  # as the equations do
        return {"constant": given | {"max_depth": 0, "pruning": None}, "regression tree": given}
    shared = {name: given[name] for name in ("categorical", "ordered", "random_state", "time")}
    stump = DEFAULTS | shared | {"max_depth": 0}
    numbers = sum(feature.kind != "category" for feature in data.features)
    free = given | {"monotonic_cst": None, "max_error": None}
    mean, linear = (free | {"leaf": name} for name in ("mean", "linear"))
    return {
        "mean": stump,
        "straight line": stump | {"leaf": "ols" if numbers <= MAX_REGRESSORS else "linear"},
        "regression tree": mean if leaf.has_equations else given,
        "model tree": given if leaf.has_equations else linear,
    }


def compare(
    X: object,
    y: object,
    tree: RegressionTree | None = None,
    *,
    test: object = None,
    sample_weight: object = None,
    folds: int = FOLDS,
    watcher: Watcher | None = None,
    **roles: Unpack[Roles],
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
    parameters = (tree or RegressionTree()).get_params()
    data = training_data_for(parameters, X, y, sample_weight, **roles)
    trees, errors = {}, {}
    for name, kind in rivals(parameters, data).items():
        if test is None:
            trees[name] = measured(kind, data, watcher, folds)
            errors[name] = held_out_evaluation(trees[name].model_)
        else:
            model = train(data, checked(kind), watcher).tree
            trees[name] = holding(model, kind)
            errors[name] = evaluation(model, given_rows(model, test, "test"))
    return Comparison(trees, errors)
