"""The options of exported code."""

from argparse import ArgumentParser, Namespace

from ..estimator import RegressionTree


def code_options(parser: ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument_group("exported code").add_argument
    add(
        "--dialect",
        default="sqlite",
        help="for .sql: sqlite, duckdb or postgresql (default: sqlite)",
    )


def program(tree: RegressionTree, extension: str, options: Namespace) -> str:
    """Return the code that belongs in a file with this extension."""
    if extension == "sql":
        return tree.to_sql(options.dialect)
    if extension in ("c", "h"):
        return tree.to_c(header=extension == "h")
    return tree.to_python() if extension == "py" else tree.to_javascript()
