"""The command's verbs and options, and its help."""

from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from ... import __version__
from ...errors import RegtreeError
from ...learning.leaves import LEAF_MODELS
from .code_options import code_options
from .file_options import column_options, format_options
from .pictures import picture_options, plot_features


class Parser(ArgumentParser):
    """Reports a mistake in one line, like any other bad input."""

    def error(self, message: str) -> NoReturn:
        raise RegtreeError(f"{message}. See `{self.prog} --help`.")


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
    add("--quantile", type=float, metavar="SHARE", help="for --leaf quantile (default: 0.5)")
    add("--increasing", action="append", metavar="COLS", help="more of this never predicts less")
    add("--decreasing", action="append", metavar="COLS", help="more of this never predicts more")
    add("--ordered", action="append", metavar="COL=A,B,C", help="a category's levels, lowest first")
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
        help="write by extension: json txt svg png pdf dot mmd py js c h sql html",
    )
    add(
        "--print",
        choices=["rules", "tree", "sizes", "nothing"],
        help="rules, the indented tree, or the cross-validation table",
    )
    code_options(parser)
    picture_options(parser)


def testing(parser: Parser) -> None:
    """Add how held-out error is measured."""
    parser.add_argument(
        "--test", metavar="FILE", help="measure on this file, not by cross-validation"
    )
    parser.add_argument("--folds", type=int, default=5, metavar="N", help="(default: 5)")
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="write the plot: svg, png or pdf",
    )


def for_predict(parser: Parser) -> None:
    """Add the options of `predict`."""
    parser.add_argument(
        "--keep", action="append", default=[], metavar="COLS", help="columns to carry along"
    )
    parser.add_argument(
        "--interval",
        type=float,
        metavar="SHARE",
        help="add bounds that hold this share of targets, such as 0.9",
    )
    parser.add_argument("--node", action="store_true", help="add the number of each row's node")
    parser.add_argument("-o", "--output", metavar="FILE", help="write the CSV here")


def for_fit(parser: Parser) -> None:
    """Add the options of `fit`."""
    parser.add_argument(
        "--calibrate-on", metavar="FILE", help="take errors and intervals from these unseen rows"
    )


def for_evaluate(parser: Parser) -> None:
    """Add the options of `evaluate`."""
    parser.add_argument(
        "--weights",
        metavar="COL",
        help="the rows' weights (default: the column that the model had)",
    )
    parser.add_argument("--by-leaf", action="store_true", help="add a line for each leaf")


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


class Verb(NamedTuple):
    """What a verb does, the functions that add its options, and some uses of it."""

    summary: str
    options: list[Callable[[Parser], None]]
    examples: list[str]


VERBS = {
    "fit": Verb(
        "fit a tree and print its rules",
        [learning, held_out_pruning, for_fit, outputs],
        [
            "fit houses.csv --target price -o tree.svg -o tree.json",
            "fit houses.csv --target price --leaf linear -o price.sql --dialect duckdb",
            "fit houses.csv --max-depth 3 --with-data -o tree.svg --plot fit fit.svg",
        ],
    ),
    "predict": Verb(
        "write a prediction for each row, as CSV",
        [model, data, for_predict],
        ["predict tree.json new.csv --keep id --interval 0.9"],
    ),
    "export": Verb(
        "write a saved model as a diagram, text or code",
        [model, outputs, for_export, target, format_options],
        ["export tree.json -o tree.png -o tree.c"],
    ),
    "evaluate": Verb(
        "measure a saved model's errors on a file",
        [model, data, target, for_evaluate],
        ["evaluate tree.json test.csv --by-leaf"],
    ),
    "explain": Verb(
        "show how one row gets its prediction",
        [model, data, for_explain],
        ["explain tree.json new.csv --row 3"],
    ),
    "steps": Verb(
        "narrate growth and pruning, node by node",
        [learning, held_out_pruning],
        ["steps points.csv --max-depth 2"],
    ),
    "compare": Verb(
        "set the mean, a line and two kinds of tree side by side",
        [learning, testing, plot_features],
        ["compare train.csv --test test.csv -o fits.svg"],
    ),
    "tune": Verb(
        "show error against a parameter, or a grid of two",
        [learning, for_tune, testing],
        [
            "tune houses.csv --vary min_samples_split=2:100 -o curve.svg",
            "tune houses.csv --vary min_gain=0,1,10 --vary min_samples_leaf=1,4,20",
        ],
    ),
    "explore": Verb(
        "open a page with controls for the tree",
        [learning, for_explore],
        ["explore houses.csv --target price"],
    ),
}


def examples(commands: list[str]) -> str:
    """Return the end of a help page."""
    return "examples:\n" + "\n".join(f"  regtree {command}" for command in commands)


def parser_for(chosen: str | None) -> Parser:
    """Return the parser. Only the options of the verb in hand are built, to start sooner."""
    parser = Parser(
        "regtree",
        description="Regression trees to read, draw and take anywhere.",
        epilog=examples([VERBS[name].examples[0] for name in ("fit", "predict", "export")]),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"regtree {__version__}")
    verbs = parser.add_subparsers(dest="verb", metavar="VERB")
    if chosen not in VERBS:
        for name, verb in VERBS.items():
            verbs.add_parser(name, help=verb.summary)
        return parser
    verb = VERBS[chosen]
    positional = {model: "MODEL", data: "DATA", learning: "DATA"}
    files = [name for add, name in positional.items() if add in verb.options]
    own = verbs.add_parser(
        chosen,
        description=f"{verb.summary[0].upper()}{verb.summary[1:]}.",
        epilog=examples(verb.examples),
        formatter_class=RawDescriptionHelpFormatter,
        usage=f"regtree {chosen} {' '.join(files)} [options]",
        prog=f"regtree {chosen}",
    )
    for add in verb.options:
        add(own)
    return parser
