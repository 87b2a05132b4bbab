"""`regtree compare`: set the mean, a line and two kinds of tree side by side."""

from argparse import ArgumentParser, Namespace

from ...api.plots import plot_fit
from ...api.selection import compare
from ...inputs.checks import columns_named
from ..paths import check_plot_outputs
from ..pictures import plot_features
from ..tables import second_file, training
from ..terminal import Progress, note
from ..tree_options import estimator, testing_options, tree_options

EXAMPLES = ["compare train.csv --test test.csv -o fits.svg"]


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
    tree_options(parser)
    testing_options(parser)
    plot_features(parser.add_argument_group("plots").add_argument)


def run(options: Namespace) -> None:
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
