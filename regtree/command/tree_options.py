"""The options of every verb that fits a tree, and the estimator that they ask for."""

import csv
from argparse import SUPPRESS, ArgumentParser, Namespace

from ..api.estimator import RegressionTree
from ..api.parameters import DEFAULTS, checked
from ..errors import RegtreeError
from ..learning.leaves import LEAVES
from .file_options import column_options, data_options

TIME_WORDS = {"auto": "auto", "none": None}
"""What --time takes besides a column, and the parameter that each stands for."""


def tree_options(parser: ArgumentParser) -> None:
    """Add the data, its columns, and the estimator's parameters."""
    data_options(parser)
    column_options(parser)
    add = parser.add_argument_group(
        "the tree (with no limit given, it chooses its own size)", argument_default=SUPPRESS
    ).add_argument
    add(
        "--leaf",
        choices=list(LEAVES),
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
    add("--max-error", type=float, metavar="X", help="for --leaf spline: the most to miss a row by")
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
    add(
        "--jobs",
        dest="n_jobs",
        type=int,
        default=-1,
        metavar="N",
        help="processes that grow trees (default: every core, for a large job)",
    )


def pruning_options(parser: ArgumentParser) -> None:
    """Add pruning on a second file."""
    add = parser.add_argument_group("pruning on held-out rows").add_argument
    add("--prune-on", metavar="FILE", help="cut back the fitted tree where that helps on this file")
    add(
        "--prune-method",
        choices=["reduced_error", "merge"],
        default="reduced_error",
        help="(default: reduced_error)",
    )


def testing_options(parser: ArgumentParser) -> None:
    """Add how held-out error is measured."""
    add = parser.add_argument_group("held-out error").add_argument
    add("--test", metavar="FILE", help="measure on this file, not by cross-validation")
    add("--folds", type=int, default=5, metavar="N", help="(default: 5)")
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="write the plot: svg, png or pdf",
    )


def orders(options: Namespace) -> dict[str, list[str]]:
    """Return the levels of each ordered column. A level that has a comma goes in double quotes."""
    found = {}
    for text in getattr(options, "ordered", []):
        name, _, levels = text.partition("=")
        if not levels.strip():
            raise RegtreeError(f"Cannot read --ordered {text!r}. Write it like size=S,M,L.")
        (cells,) = csv.reader([levels], skipinitialspace=True)
        found[name] = [cell.strip() for cell in cells]
    return found


def directions(options: Namespace) -> dict[str, int]:
    """Return 1 for each increasing column, and -1 for each decreasing one."""
    rising = getattr(options, "increasing", [])
    falling = getattr(options, "decreasing", [])
    if set(rising) & set(falling):
        raise RegtreeError("No column can be both --increasing and --decreasing.")
    return dict.fromkeys(rising, 1) | dict.fromkeys(falling, -1)


def estimator(options: Namespace) -> RegressionTree:
    """Return an estimator with the parameters that were given."""
    given = {name: getattr(options, name) for name in DEFAULTS if name in options}
    del given["categorical"]  # reading the table sees to that, and to a column of times
    given["time"] = TIME_WORDS.get(options.time, "auto")
    given["ordered"] = orders(options) or None
    given["monotonic_cst"] = directions(options) or None
    if given.get("pruning") == "none":
        given["pruning"] = None
    checked(DEFAULTS | given)  # refuse a bad value before the file is read
    return RegressionTree().set_params(**given)
