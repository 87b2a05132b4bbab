"""The command's verbs and options, and its help."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import NoReturn

from ... import __version__
from ...errors import RegtreeError
from ...learning.leaves import LEAF_MODELS
from .code_options import code_options
from .file_options import column_options, format_options

PLOTS = ("fit", "partition", "pruning", "predictions", "importances")


class Parser(ArgumentParser):
    """Reports a mistake in one line, like any other bad input."""

    def error(self, message: str) -> NoReturn:
        raise RegtreeError(f"{message}. See `{self.prog} --help`.")


def depth(text: str) -> int | str | None:
    """Read how deep to draw."""
    if text in ("all", "auto"):
        return None if text == "all" else text
    if not text.isdecimal():
        raise ArgumentTypeError("expected a depth, all or auto")
    return int(text)


def data(parser: Parser) -> None:
    """Add a file of rows, and how to read it."""
    parser.add_argument(
        "data", metavar="DATA", help="a CSV or other delimited text file, or - for standard input"
    )
    format_options(parser)


def model(parser: Parser) -> None:
    """Add a saved model."""
    parser.add_argument("model", metavar="MODEL", help="a model saved by `fit -o model.json`")


def target(parser: Parser) -> None:
    """Add the column of true values for a saved model."""
    parser.add_argument(
        "--target",
        metavar="COL",
        help="the true values (default: the column that the model was fitted to)",
    )


def learning(parser: Parser) -> None:
    """Add the data, its columns, and the estimator's parameters."""
    data(parser)
    column_options(parser)
    add = parser.add_argument_group(
        "the tree (with no limit given, it chooses its own size)", argument_default=SUPPRESS
    ).add_argument
    add(
        "--leaf",
        choices=list(LEAF_MODELS),
        help="what a leaf predicts; linear is the most accurate (default: mean)",
    )
    add("--max-depth", type=int, metavar="N", help="the most splits on a path")
    add("--max-leaf-nodes", type=int, metavar="N", help="the most leaves, grown best first")
    add(
        "--min-samples-split", type=int, metavar="N", help="the fewest rows in a node that is split"
    )
    add("--min-samples-leaf", type=int, metavar="N", help="the fewest rows in a leaf (tolN)")
    add(
        "--min-gain",
        type=float,
        metavar="X",
        help="the least drop in summed error for a split (tolS)",
    )
    add("--ccp-alpha", type=float, metavar="X", help="the cost-complexity penalty")
    add(
        "--pruning",
        choices=["auto", "cv", "1se", "none"],
        type=str.lower,
        help="how to choose the size (default: auto)",
    )
    add("--multiway", action="store_true", help="a branch for each level, as in ID3")
    add("--random-state", type=int, metavar="N", help="seeds the folds")


def held_out_pruning(parser: Parser) -> None:
    """Add pruning on a second file."""
    add = parser.add_argument_group("pruning on held-out rows").add_argument
    add("--prune-on", metavar="FILE", help="cut back the fitted tree where that helps on this file")
    add(
        "--prune-method",
        choices=["reduced_error", "merge"],
        default="reduced_error",
        help="(default: reduced_error)",
    )


def outputs(parser: Parser) -> None:
    """Add what to print and write."""
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="write by extension: json txt dot svg png pdf py js c h sql",
    )
    add(
        "--print",
        choices=["rules", "tree", "sizes", "nothing"],
        help="rules, the indented tree, or the cross-validation table",
    )
    add(
        "--plot",
        nargs=2,
        action="append",
        default=[],
        metavar=("KIND", "FILE"),
        help=f"write a plot as SVG: {', '.join(PLOTS)}",
    )
    plot_features(parser)
    code_options(parser)
    add = parser.add_argument_group("diagrams").add_argument
    add("--with-data", action="store_true", help="draw a plot of the rows in each box")
    add(
        "--highlight",
        type=int,
        metavar="ROW",
        help="mark the path of this row of the data, counting from 1",
    )
    add(
        "--show-depth",
        type=depth,
        default="auto",
        metavar="N",
        help="draw only this deep, or all (default: what stays legible)",
    )
    add(
        "--direction",
        choices=["top-down", "left-right"],
        default="top-down",
        help="(default: top-down)",
    )
    add("--title", help="a line above the diagram")
    add("--font", help="a font family")


def plot_features(parser: Parser) -> None:
    """Add the choice of features to plot."""
    parser.add_argument(
        "--plot-features",
        action="append",
        default=[],
        metavar="COLS",
        help="the features to plot (default: the most important)",
    )


def testing(parser: Parser) -> None:
    """Add how held-out error is measured."""
    parser.add_argument(
        "--test", metavar="FILE", help="measure on this file, not by cross-validation"
    )
    parser.add_argument("--folds", type=int, default=5, metavar="N", help="(default: 5)")
    parser.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help="write the plot as SVG"
    )


def for_predict(parser: Parser) -> None:
    """Add the options of `predict`."""
    parser.add_argument(
        "--keep", action="append", default=[], metavar="COLS", help="columns to carry along"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the CSV here")


def for_export(parser: Parser) -> None:
    """Add the options of `export`."""
    parser.add_argument(
        "--data", metavar="FILE", help="rows for --with-data, --highlight and plots"
    )


def for_explain(parser: Parser) -> None:
    """Add the options of `explain`."""
    parser.add_argument(
        "--row", type=int, default=1, metavar="N", help="which row, counting from 1 (default: 1)"
    )


def for_tune(parser: Parser) -> None:
    """Add the options of `tune`."""
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="such as max_depth=1:8, min_samples_split=2:100:2 or min_gain=0,1,10; "
        "twice for a grid (default: min_samples_split=2:100)",
    )


def for_explore(parser: Parser) -> None:
    """Add the options of `explore`."""
    parser.add_argument("--port", type=int, default=0, help="(default: any free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


VERBS: dict[str, tuple[str, list[Callable[[Parser], None]], list[str]]] = {
    "fit": (
        "fit a tree and print its rules",
        [learning, held_out_pruning, outputs],
        [
            "fit houses.csv --target price -o tree.svg -o tree.json",
            "fit houses.csv --target price --leaf linear -o price.sql --dialect duckdb",
            "fit houses.csv --max-depth 3 --with-data -o tree.svg --plot fit fit.svg",
        ],
    ),
    "predict": (
        "write a prediction for each row, as CSV",
        [model, data, for_predict],
        ["predict tree.json new.csv --keep id"],
    ),
    "export": (
        "write a saved model as a diagram, text or code",
        [model, outputs, for_export, target, format_options],
        ["export tree.json -o tree.png -o tree.c"],
    ),
    "evaluate": (
        "measure a saved model's errors on a file",
        [model, data, target],
        ["evaluate tree.json test.csv"],
    ),
    "explain": (
        "show how one row gets its prediction",
        [model, data, for_explain],
        ["explain tree.json new.csv --row 3"],
    ),
    "steps": (
        "narrate growth and pruning, node by node",
        [learning, held_out_pruning],
        ["steps points.csv --max-depth 2"],
    ),
    "compare": (
        "set the mean, a line and two kinds of tree side by side",
        [learning, testing, plot_features],
        ["compare train.csv --test test.csv -o fits.svg"],
    ),
    "tune": (
        "show error against a parameter, or a grid of two",
        [learning, for_tune, testing],
        [
            "tune houses.csv --vary min_samples_split=2:100 -o curve.svg",
            "tune houses.csv --vary min_gain=0,1,10 --vary min_samples_leaf=1,4,20",
        ],
    ),
    "explore": (
        "open a page with controls for the tree",
        [learning, for_explore],
        ["explore houses.csv --target price"],
    ),
}


def examples(commands: list[str]) -> str:
    """Return the end of a help page."""
    return "examples:\n" + "\n".join(f"  regtree {command}" for command in commands)


def parser_for(verb: str | None) -> Parser:
    """Return the parser. Only the options of the verb in hand are built, to start sooner."""
    firsts = [shown[0] for _, _, shown in list(VERBS.values())[:3]]
    parser = Parser(
        "regtree",
        description="Regression trees to read, draw and take anywhere.",
        epilog=examples(firsts),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"regtree {__version__}")
    verbs = parser.add_subparsers(dest="verb", metavar="VERB")
    for name, (summary, groups, shown) in VERBS.items():
        if verb == name or verb not in VERBS:
            own = verbs.add_parser(
                name,
                help=summary,
                description=f"{summary[0].upper()}{summary[1:]}.",
                epilog=examples(shown),
                formatter_class=RawDescriptionHelpFormatter,
                usage=f"regtree {name}{' MODEL' * (model in groups)}{' DATA' * (name != 'export')} [options]",
                prog=f"regtree {name}",
            )
            for add in groups if verb == name else ():
                add(own)
    return parser
