"""`regtree evaluate`: measure a saved model's errors on a file."""

from argparse import ArgumentParser, Namespace

from ...api.evaluation import evaluate
from ...api.trees import load
from ...tables.table import table_for
from ..file_options import data_options, file_format, model_option, target_option
from ..tables import noted

EXAMPLES = ["evaluate tree.json test.csv --by-leaf"]


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
    model_option(parser)
    data_options(parser)
    target_option(parser)
    parser.add_argument(
        "--weights",
        metavar="COL",
        help="the rows' weights (default: the column that the model had)",
    )
    parser.add_argument("--by-leaf", action="store_true", help="add a line for each leaf")


def run(options: Namespace) -> None:
    """Print the errors."""
    tree = load(options.model)
    form = file_format(options)
    table = noted(
        table_for(options.data, form, tree.model_.schema, options.target, weights=options.weights)
    )
    errors = evaluate(
        tree, table.X, table.y, table.weights, exposure=table.exposure, by_leaf=options.by_leaf
    )
    print(errors)
