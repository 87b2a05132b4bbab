"""`regtree stability`: show how much of a tree another sample would keep."""

from argparse import ArgumentParser, Namespace

from ...api.stability import stability
from ..outputs import check_plot_outputs
from ..tables import training
from ..terminal import Progress
from ..tree_options import estimator, tree_options

EXAMPLES = ["stability houses.csv --target price --max-leaf-nodes 8 -o importances.svg"]


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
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


def run(options: Namespace) -> None:
    """Print what changes from one resample to another."""
    check_plot_outputs(options)
    tree = estimator(options)
    table = training(options)
    with Progress() as progress:
        result = stability(tree, table.X, table.y, options.repeats, **table.roles, watcher=progress)
    for path in options.output:
        result.to_svg().save(path)
    print(result)
