"""The verbs that study trees, and keep none: `steps`, `compare`, `tune` and `stability`."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from ...api.plots import plot_fit
from ...api.selection import compare, tune
from ...api.stability import stability
from ...api.steps import steps
from ...errors import RegtreeError
from ...inputs.checks import columns_named
from ..outputs import check_plot_outputs, plot_features
from ..parser import value
from ..tables import second_file, training
from ..terminal import Progress, note
from ..tree_options import estimator, pruning_options, testing_options, tree_options

EXAMPLES = [
    "steps points.csv --max-depth 2",
    "compare train.csv --test test.csv -o fits.svg",
    "tune houses.csv --vary min_samples_split=2:100 -o curve.svg",
    "tune houses.csv --vary min_gain=0,1,10 --vary min_samples_leaf=1,4,20",
    "stability houses.csv --target price --max-leaf-nodes 8 -o importances.svg",
]


def steps_options(parser: ArgumentParser) -> None:
    """Add the options of `steps`."""
    tree_options(parser)
    pruning_options(parser)


def run_steps(options: Namespace) -> None:
    """Print the story of a fit."""
    tree = estimator(options)
    table = training(options)
    held_out = second_file(options.prune_on, options, table)
    story = steps(
        tree, table.X, table.y, **table.roles, prune_on=held_out, method=options.prune_method
    )
    print(story)


def compare_options(parser: ArgumentParser) -> None:
    """Add the options of `compare`."""
    tree_options(parser)
    testing_options(parser)
    plot_features(parser.add_argument_group("plots").add_argument)


def run_compare(options: Namespace) -> None:
    """Print four kinds of model side by side."""
    check_plot_outputs(options)
    tree = estimator(options)
    table = training(options)
    features = columns_named(options.plot_features, table.feature_names)
    test = second_file(options.test, options, table)
    with Progress() as progress:
        result = compare(
            table.X,
            table.y,
            tree,
            test=test,
            **table.roles,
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
    source = f"on {options.test}" if test else f"by {options.folds}-fold cross-validation"
    note(f"Errors {source}:")
    print(result)


def tune_options(parser: ArgumentParser) -> None:
    """Add the options of `tune`."""
    tree_options(parser)
    parser.add_argument_group("tuning").add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="such as max_depth=1:8, min_samples_split=2:100:2 or min_gain=0,1,10; "
        "twice for a grid (default: min_samples_split=2:100, or a spline's leaves)",
    )
    testing_options(parser)


def run_tune(options: Namespace) -> None:
    """Print error against parameters."""
    check_plot_outputs(options)
    tree = estimator(options)
    usual = "max_leaf_nodes=1:20" if tree.leaf == "spline" else "min_samples_split=2:100"
    varied = grid(options.vary or [usual])
    table = training(options)
    test = second_file(options.test, options, table)
    with Progress() as progress:
        result = tune(
            tree,
            table.X,
            table.y,
            varied,
            test=test,
            **table.roles,
            folds=options.folds,
            watcher=progress,
        )
    for path in options.output:
        result.to_svg().save(path)
    print(result)


def grid(texts: Iterable[str]) -> dict[str, Iterable[object]]:
    """Return the values of each parameter. A range includes both ends.

    >>> grid(["max-depth=1:3", "min_gain=0,0.5"])
    {'max_depth': range(1, 4), 'min_gain': [0, 0.5]}
    """
    found: dict[str, Iterable[object]] = {}
    for text in texts:
        name, _, values = text.replace(" ", "").partition("=")
        name = name.replace("-", "_")
        if span := re.fullmatch(r"(\d{1,9}):(\d{1,9})(?::([1-9]\d{0,9}))?", values):
            found[name] = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
        elif values and ":" not in values:
            found[name] = list(map(value, values.split(",")))
        else:
            raise RegtreeError(
                f"Cannot read --vary {text!r}. Write it like max_depth=1:8 or min_gain=0,0.5,10."
            )
    return found


def stability_options(parser: ArgumentParser) -> None:
    """Add the options of `stability`."""
    tree_options(parser)
    add = parser.add_argument_group("resampling").add_argument
    add("--repeats", type=int, default=30, metavar="N", help="resamples to fit (default: 30)")
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="write the plot: svg, png or pdf",
    )


def run_stability(options: Namespace) -> None:
    """Print what changes from one resample to another."""
    check_plot_outputs(options)
    tree = estimator(options)
    table = training(options)
    with Progress() as progress:
        result = stability(tree, table.X, table.y, options.repeats, **table.roles, watcher=progress)
    for path in options.output:
        result.to_svg().save(path)
    print(result)


CODE = {
    "steps": (steps_options, run_steps),
    "compare": (compare_options, run_compare),
    "tune": (tune_options, run_tune),
    "stability": (stability_options, run_stability),
}
