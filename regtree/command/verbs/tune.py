"""`regtree tune`: show error against a parameter, or a grid of two."""

from argparse import ArgumentParser, Namespace

from ...api.selection import tune
from ..paths import check_plot_outputs
from ..ranges import grid
from ..tables import second_file, training
from ..terminal import Progress
from ..tree_options import estimator, testing_options, tree_options

EXAMPLES = [
    "tune houses.csv --vary min_samples_split=2:100 -o curve.svg",
    "tune houses.csv --vary min_gain=0,1,10 --vary min_samples_leaf=1,4,20",
]


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
    tree_options(parser)
    parser.add_argument_group("tuning").add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="such as max_depth=1:8, min_samples_split=2:100:2 or min_gain=0,1,10; "
        "twice for a grid (default: min_samples_split=2:100)",
    )
    testing_options(parser)


def run(options: Namespace) -> None:
    """Print error against parameters."""
    check_plot_outputs(options)
    tree = estimator(options)
    varied = grid(options.vary or ["min_samples_split=2:100"])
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
