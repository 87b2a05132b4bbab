"""`regtree fit`: fit a tree, write its outputs and print its rules."""

from argparse import ArgumentParser, Namespace

from ...api.parameters import training_data_for
from ...api.rendering import extension_of
from ..outputs import check_requests, output_options, write_and_print
from ..summary import summary
from ..tables import second_file, training
from ..terminal import Progress, note
from ..tree_options import estimator, pruning_options, tree_options

EXAMPLES = [
    "fit houses.csv --target price -o tree.svg -o tree.json",
    "fit houses.csv --target price --leaf linear -o price.sql --dialect duckdb",
    "fit houses.csv --max-depth 3 --with-data -o tree.svg --plot fit fit.svg",
    "fit policies.csv --target claims --leaf poisson --exposure years -o report.html",
]


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
    tree_options(parser)
    pruning_options(parser)
    parser.add_argument_group("calibration").add_argument(
        "--calibrate-on", metavar="FILE", help="take errors and intervals from these unseen rows"
    )
    output_options(parser)


def run(options: Namespace) -> None:
    """Fit the tree, prune and calibrate it on any other files, and give the outputs."""
    check_requests(options)
    tree = estimator(options)
    table = training(options)
    pruning = second_file(options.prune_on, options, table)
    unseen = second_file(options.calibrate_on, options, table)
    has_report = "html" in map(extension_of, options.output)
    with Progress() as progress:
        if has_report and not pruning and not unseen and len(table.y) > 1:
            from ...api.evaluation import measured

            # Whoever gets a report must know what to expect, even of a tree with limits.
            data = training_data_for(tree.get_params(), table.X, table.y, **table.roles)
            tree = measured(tree.get_params(), data, progress)
        else:
            tree.fit(table.X, table.y, **table.roles, watcher=progress)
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
    note(summary(tree, table, options.prune_on))
    write_and_print(tree, options, lambda: table, table.row, "rules")
