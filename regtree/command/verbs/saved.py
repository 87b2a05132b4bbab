"""The verbs that show a saved model: `export` it, `evaluate` its errors, or `explain` a row."""

from argparse import ArgumentParser, Namespace
from functools import cache

from ...api.evaluation import evaluate
from ...api.trees import load
from ...errors import RegtreeError
from ...tables.table import Table, row_of, table_for
from ..file_options import data_options, file_format, model_option, target_option
from ..outputs import check_requests, output_options, write_and_print
from ..tables import noted

EXAMPLES = [
    "export tree.json -o tree.png -o tree.c",
    "evaluate tree.json test.csv --by-leaf",
    "explain tree.json new.csv --row 3",
]


def export_options(parser: ArgumentParser) -> None:
    """Add the options of `export`."""
    model_option(parser)
    output_options(parser)
    parser.add_argument(
        "--data", metavar="FILE", help="rows for --with-data, --highlight and plots"
    )
    target_option(parser)


def run_export(options: Namespace) -> None:
    """Write a saved model's outputs."""
    check_requests(options)
    tree = load(options.model)
    schema = tree.model_.schema

    def path() -> str:
        if options.data is None:
            raise RegtreeError("A saved model holds no rows. Name a file of them with --data.")
        return str(options.data)

    @cache
    def table() -> Table:
        return noted(table_for(path(), file_format(options), schema, options.target))

    def row(number: int) -> object:
        if options.with_data:
            return table().row(number)
        return row_of(path(), file_format(options), schema, number)  # it needs no target

    by_default = "nothing" if options.output or options.plot else "rules"
    write_and_print(tree, options, table, row, by_default)


def evaluate_options(parser: ArgumentParser) -> None:
    """Add the options of `evaluate`."""
    model_option(parser)
    data_options(parser)
    target_option(parser)
    parser.add_argument(
        "--weights",
        metavar="COL",
        help="the rows' weights (default: the column that the model had)",
    )
    parser.add_argument("--by-leaf", action="store_true", help="add a line for each leaf")


def run_evaluate(options: Namespace) -> None:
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


def explain_options(parser: ArgumentParser) -> None:
    """Add the options of `explain`."""
    model_option(parser)
    data_options(parser)
    parser.add_argument(
        "--row", type=int, default=1, metavar="N", help="which row, counting from 1 (default: 1)"
    )


def run_explain(options: Namespace) -> None:
    """Print the row's path."""
    tree = load(options.model)
    row = row_of(options.data, file_format(options), tree.model_.schema, options.row)
    print(tree.explain(row))


CODE = {
    "export": (export_options, run_export),
    "evaluate": (evaluate_options, run_evaluate),
    "explain": (explain_options, run_explain),
}
