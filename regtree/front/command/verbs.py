"""One function for each verb. Each imports what only it needs."""

from argparse import Namespace
from functools import cache

from ...errors import RegtreeError
from ...inputs.checks import columns_named
from ...tables.table import Table, row_of, table_for
from ..loading import load
from .file_options import file_format, reproduction
from .job import (
    Progress,
    check_outputs,
    estimator,
    note,
    noted,
    roles,
    second_file,
    training,
)
from .pictures import check_plot_file
from .predicting import predict as predict
from .ranges import grid
from .reports import check_requests, report
from .summary import summary


def fit(options: Namespace) -> None:
    """Fit a tree, write its outputs and print its rules."""
    check_requests(options)
    tree, table = estimator(options), training(options)
    pruning = second_file(options.prune_on, options, table)
    unseen = second_file(options.calibrate_on, options, table)
    with Progress() as progress:
        tree.fit(table.X, table.y, **roles(table), watcher=progress)
    if pruning:
        tree = tree.pruned(
            pruning.X,
            pruning.y,
            options.prune_method,
            sample_weight=pruning.weights,
            exposure=pruning.exposure,
        )
    if unseen:
        tree = tree.calibrated(unseen.X, unseen.y, unseen.weights, exposure=unseen.exposure)
    note(str(summary(tree, table, options.prune_on)))
    report(tree, options, lambda: table, table.row, "rules")


def export(options: Namespace) -> None:
    """Write a saved model's outputs."""
    check_requests(options)
    tree = load(options.model)

    def path() -> str:
        if options.data is None:
            raise RegtreeError("A saved model holds no rows. Name a file of them with --data.")
        return str(options.data)

    @cache
    def table() -> Table:
        return noted(table_for(path(), file_format(options), tree.model_, options.target))

    def row(number: int) -> object:
        return (
            table().row(number)
            if options.with_data
            else row_of(path(), file_format(options), tree.model_, number)
        )

    report(tree, options, table, row, "nothing" if options.output or options.plot else "rules")


def evaluate(options: Namespace) -> None:
    """Print a saved model's errors."""
    from ..evaluation import evaluate

    tree = load(options.model)
    form = file_format(options)
    table = noted(
        table_for(options.data, form, tree.model_, options.target, weights=options.weights)
    )
    print(
        evaluate(
            tree, table.X, table.y, table.weights, exposure=table.exposure, by_leaf=options.by_leaf
        )
    )


def explain(options: Namespace) -> None:
    """Print one row's path."""
    tree = load(options.model)
    print(tree.explain(row_of(options.data, file_format(options), tree.model_, options.row)))


def steps(options: Namespace) -> None:
    """Print the story of a fit."""
    from ..narration import steps

    tree, table = estimator(options), training(options)
    held_out = second_file(options.prune_on, options, table)
    print(
        steps(
            tree, table.X, table.y, **roles(table), prune_on=held_out, method=options.prune_method
        )
    )


def check_plot_outputs(options: Namespace) -> None:
    """Refuse plots that cannot be written, before the work of making them."""
    check_outputs(options, options.output)
    for path in options.output:
        check_plot_file(path)


def compare(options: Namespace) -> None:
    """Print four kinds of model side by side."""
    from ..plotting import plot_fit
    from ..selection import compare

    check_plot_outputs(options)
    tree, table = estimator(options), training(options)
    features = columns_named(options.plot_features, table.feature_names)
    test = second_file(options.test, options, table)
    with Progress() as progress:
        result = compare(
            table.X,
            table.y,
            tree,
            test=test,
            **roles(table),
            folds=options.folds,
            watcher=progress,
        )
    for path in options.output:
        plot_fit(
            result.trees,
            table.X,
            table.y,
            *features[:1],
            sample_weight=table.weights,
            exposure=table.exposure,
        ).save(path)
    note(
        f"Errors on {options.test}:"
        if test
        else f"Errors by {options.folds}-fold cross-validation:"
    )
    print(result)


def tune(options: Namespace) -> None:
    """Print error against parameters."""
    from ..selection import tune

    check_plot_outputs(options)
    tree, varied, table = (
        estimator(options),
        grid(options.vary or ["min_samples_split=2:100"]),
        training(options),
    )
    test = second_file(options.test, options, table)
    with Progress() as progress:
        result = tune(
            tree,
            table.X,
            table.y,
            varied,
            test=test,
            **roles(table),
            folds=options.folds,
            watcher=progress,
        )
    for path in options.output:
        result.to_svg().save(path)
    print(result)


def explore(options: Namespace) -> None:
    """Serve the page until Ctrl-C."""
    from ..explorer import Explorer, serve

    explorer = Explorer(training(options), estimator(options).get_params(), reproduction(options))
    serve(explorer, options.port, open_browser=not options.no_browser)
