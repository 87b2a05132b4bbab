"""The options of exported code."""

from argparse import ArgumentParser, Namespace

from ..api.estimator import RegressionTree


def code_options(parser: ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument_group("exported code").add_argument
    add(
        "--dialect",
        default="sqlite",
        help="for .sql: sqlite, duckdb, postgresql, mysql or spark (default: sqlite)",
    )
    add("--node", action="store_true", help="for .sql: give the node's number, not the prediction")
    add(
        "--c-name",
        default="predict",
        metavar="NAME",
        help="for .c and .h: the function's name (default: predict)",
    )
    add(
        "--c-precision",
        choices=["double", "float"],
        default="double",
        help="for .c and .h: float suits microcontrollers (default: double)",
    )


def program(tree: RegressionTree, extension: str, options: Namespace) -> str:
    """Return the code that belongs in a file with this extension."""
    if extension == "sql":
        return tree.to_sql(options.dialect, node=options.node)
    if extension in ("c", "h"):
        return tree.to_c(options.c_name, options.c_precision, header=extension == "h")
    return tree.to_python() if extension == "py" else tree.to_javascript()
