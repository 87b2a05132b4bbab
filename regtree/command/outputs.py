"""What the command prints and writes: the options that ask for it, their checks, and the files."""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from ..api.estimator import RegressionTree
from ..api.rendering import PICTURES, REPORT_OPTIONS, content, extension_of
from ..errors import RegtreeError
from ..files import write
from ..inputs.arguments import one_of
from ..inputs.checks import columns_named
from ..outputs.text.notation import counted, sizes_text
from ..outputs.text.rules import rules_text
from ..tables.table import Table
from .terminal import note

if TYPE_CHECKING:
    from ..outputs.diagram.diagram import DiagramOptions


PLOTS = ("fit", "residuals", "partition", "pruning", "predictions", "importances")

AS_GIVEN = "direction title font digits unit palette align_leaves slide width show".split()
"""The options of a diagram that go to the library as they are, if they are given."""

SCREENFUL = 30
"""A terminal gets this many rules. More would push the summary off the screen."""


# Options


def output_options(parser: ArgumentParser) -> None:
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


def depth(text: str) -> int | str | None:
    """Read how deep to draw."""
    if text in ("all", "auto"):
        return None if text == "all" else text
    if not text.isdecimal():
        raise ArgumentTypeError("expected a depth, all or auto")
    return int(text)


def label(text: str) -> tuple[str, str]:
    """Read a column and the name to draw for it."""
    column, equals, name = text.partition("=")
    if not equals:
        raise ArgumentTypeError("expected COL=NAME")
    return column, name


def picture_options(parser: ArgumentParser) -> None:
    """Add the options of plots and diagrams."""
    add = parser.add_argument_group("plots").add_argument
    add(
        "--plot",
        nargs=2,
        action="append",
        default=[],
        metavar=("KIND", "FILE"),
        help=f"write a plot as SVG, PNG or PDF: {', '.join(PLOTS)}",
    )
    plot_features(add)
    add = parser.add_argument_group("diagrams", argument_default=SUPPRESS).add_argument
    add(
        "--with-data",
        action="store_true",
        default=False,
        help="draw a plot of the rows in each box, or in the report",
    )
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
        help="draw only this deep, or all (default: what fits a page)",
    )
    add("--direction", choices=["top-down", "left-right"], help="(default: top-down)")
    add("--title", help="a line above the diagram, or the report's title")
    add("--font", help="a font family")
    add("--digits", type=int, metavar="N", help="significant digits of a prediction (default: 4)")
    add("--unit", help="the target's unit, such as kg or $")
    add("--palette", choices=["colour", "grey"], help="(default: colour)")
    add("--align-leaves", action="store_true", help="put all the leaves in one row")
    add("--slide", action="store_true", help="draw what can be read on a 16:9 slide, in that shape")
    add("--width", type=float, metavar="MM", help="fit this printed width, in millimetres")
    add("--show", metavar="PARTS", help="some of node,prediction,rows,error,notes (default: all)")
    add(
        "--label",
        type=label,
        action="append",
        default=[],
        metavar="COL=NAME",
        help="a name to draw for a column",
    )


def plot_features(add: Callable[..., object]) -> None:
    """Add the choice of features to plot."""
    add(
        "--plot-features",
        action="append",
        default=[],
        metavar="COLS",
        help="the features to plot (default: the most important)",
    )


def code_options(parser: ArgumentParser) -> None:
    """Add the options of exported code."""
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


# Checks on the files. They come first, so that a slip wastes no work.


def identity(path: str) -> object:
    """Return something that is equal for two names of one file."""
    try:
        status = os.fstat(sys.stdin.fileno()) if path == "-" else os.stat(path)
    except OSError, ValueError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def check_outputs(options: Namespace, paths: Sequence[str]) -> None:
    """Refuse outputs that would overwrite an input or each other, or have no folder."""
    inputs = (
        getattr(options, name, None)
        for name in ("data", "model", "test", "prune_on", "calibrate_on")
    )
    taken = {identity(path): "an input" for path in inputs if path is not None}
    for path in paths:
        if identity(path) in taken:
            raise RegtreeError(
                f"Writing {path!r} would overwrite {taken[identity(path)]}. Choose another name."
            )
        if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
            raise RegtreeError(
                f"Cannot write {path!r}: it must name a file in a folder that exists."
            )
        taken[identity(path)] = "another output"


def check_plot_file(path: str) -> None:
    """Refuse a file that cannot hold a plot, or that needs a converter which is absent."""
    from ..outputs.canvas import converter, format_of

    if format_of(path) != "svg":
        converter()


def check_plot_outputs(options: Namespace) -> None:
    """Refuse the outputs of a verb that writes only plots."""
    check_outputs(options, options.output)
    for path in options.output:
        check_plot_file(path)


def check_requests(options: Namespace) -> None:
    """Refuse any file or plot of `fit` or `export` that cannot be made."""
    check_outputs(options, [*options.output, *(path for _, path in options.plot)])
    for path in options.output:
        if extension_of(path) in ("png", "pdf"):
            check_plot_file(path)
    for kind, path in options.plot:
        one_of("plot", kind, PLOTS)
        check_plot_file(path)


# Making the files, and printing


def output(
    path: str, tree: RegressionTree, options: Namespace, drawing: dict[str, object]
) -> str | bytes:
    """Return what belongs in a file of -o, with those of the options that are for its kind."""
    extension = extension_of(path)
    if extension == "sql":
        return tree.to_sql(options.dialect, node=options.node)
    if extension in ("c", "h"):
        return tree.to_c(options.c_name, options.c_precision, header=extension == "h")
    if extension not in (*PICTURES, "html"):
        return content(tree, path, {})
    # A report refuses the options that it cannot obey, unless they are there for a diagram.
    if extension == "html" and any(extension_of(each) in PICTURES for each in options.output):
        drawing = {name: drawing[name] for name in drawing if name in REPORT_OPTIONS}
    return content(tree, path, cast("DiagramOptions", drawing))


def plot(
    kind: str, path: str, tree: RegressionTree, table: Callable[[], Table], keys: list[str]
) -> str | bytes:
    """Return one of the `PLOTS`, in the format that its path asks for."""
    from ..api import plots
    from ..outputs.canvas import format_of

    features = columns_named(keys, tree.feature_names_in_)
    if kind == "pruning":
        picture = plots.plot_pruning(tree)
    elif kind == "importances":
        picture = plots.plot_importances(tree)
    else:
        X, y, exposure = table().X, table().y, table().exposure
        roles = {"sample_weight": table().weights, "exposure": exposure}
        feature = features[0] if features else None
        if kind == "predictions":
            picture = plots.plot_predictions(tree, X, y, exposure=exposure)
        elif kind == "partition":
            picture = plots.plot_partition(tree, X, y, features, **roles)
        elif kind == "fit":
            picture = plots.plot_fit(tree, X, y, feature, **roles)
        else:
            picture = plots.plot_residuals(tree, X, y, feature, **roles, time=table().time)
    return picture.content(format_of(path))


def diagram_options(
    options: Namespace, table: Callable[[], Table], row: Callable[[int], object]
) -> dict[str, object]:
    """Return the options of diagrams and reports, as the library takes them."""
    drawing = {name: value for name, value in vars(options).items() if name in AS_GIVEN}
    drawing |= {"max_depth": options.show_depth, "labels": dict(options.label)}
    if options.with_data:
        drawing["data"] = table()
    if "highlight" in options:
        drawing["highlight"] = row(options.highlight)
    return drawing


def print_rules(tree: RegressionTree, is_asked_for: bool) -> None:
    """Print the rules. A terminal gets only the first few, unless they were asked for."""
    lines = rules_text(tree.model_).splitlines()
    if is_asked_for or not sys.stdout.isatty() or len(lines) <= SCREENFUL:
        print(*lines, sep="\n")
        return
    print(*lines[:SCREENFUL], sep="\n", flush=True)
    more = counted(len(lines) - SCREENFUL, "more line")
    note(f"... and {more}. See them all with --print rules, or write them with -o rules.txt.")


def write_and_print(
    tree: RegressionTree,
    options: Namespace,
    table: Callable[[], Table],
    row: Callable[[int], object],
    by_default: str,
) -> None:
    """Write the files and then print. All are made first, so that a mistake changes none.

    `table` and `row` fetch the data, and are called only if a picture needs it.
    """
    drawing = diagram_options(options, table, row)
    files = {path: output(path, tree, options, drawing) for path in options.output}
    for kind, path in options.plot:
        files[path] = plot(kind, path, tree, table, options.plot_features)
    shown = options.print or by_default
    if shown == "sizes" and not tree.cv_table_:
        raise RegtreeError(
            "This tree's size was not chosen by cross-validation. Fit it with --pruning cv."
        )
    for path, made in files.items():
        write(path, made)
    if shown == "rules":
        print_rules(tree, is_asked_for=bool(options.print))
    elif shown == "tree":
        print(tree.to_text())
    elif shown == "sizes":
        print(sizes_text(tree.model_))
