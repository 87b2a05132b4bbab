"""`regtree explain`: show how one row gets its prediction."""

from argparse import ArgumentParser, Namespace

from ...api.trees import load
from ...tables.table import row_of
from ..file_options import data_options, file_format, model_option

EXAMPLES = ["explain tree.json new.csv --row 3"]


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
    model_option(parser)
    data_options(parser)
    parser.add_argument(
        "--row", type=int, default=1, metavar="N", help="which row, counting from 1 (default: 1)"
    )


def run(options: Namespace) -> None:
    """Print the row's path."""
    tree = load(options.model)
    row = row_of(options.data, file_format(options), tree.model_.schema, options.row)
    print(tree.explain(row))
