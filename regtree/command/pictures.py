"""The command's options for diagrams and plots, and the files that they ask for."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ..api.estimator import RegressionTree
from ..errors import RegtreeError, suggestion
from ..inputs.checks import columns_named
from ..tables.table import Table
from .paths import check_plot_file

if TYPE_CHECKING:
    from ..outputs.diagram.options import DiagramOptions

PLOTS = ("fit", "residuals", "partition", "pruning", "predictions", "importances")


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
    add = parser.add_argument_group("diagrams").add_argument
    add(
        "--with-data",
        action="store_true",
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
    add(
        "--direction",
        choices=["top-down", "left-right"],
        default="top-down",
        help="(default: top-down)",
    )
    add("--title", help="a line above the diagram, or the report's title")
    add("--font", help="a font family")
    add("--digits", type=int, metavar="N", help="significant digits of a prediction (default: 4)")
    add("--unit", help="the target's unit, such as kg or $")
    add("--palette", choices=["colour", "grey"], default="colour", help="(default: colour)")
    add("--align-leaves", action="store_true", help="put all the leaves in one row")
    add("--slide", action="store_true", help="draw what can be read on a 16:9 slide, in that shape")
    add("--width", type=float, metavar="MM", help="fit this printed width, in millimetres")
    add(
        "--show",
        default="node,prediction,rows,error,notes",
        metavar="PARTS",
        help="some of node,prediction,rows,error,notes (default: all)",
    )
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


def check_plots(plots: Iterable[tuple[str, str]]) -> None:
    """Refuse a kind of plot that there is not, or a file that cannot hold one."""
    for kind, path in plots:
        if kind not in PLOTS:
            raise RegtreeError(f"There is no plot {kind!r}. {suggestion(kind, PLOTS)}")
        check_plot_file(path)


def diagram_options(
    options: Namespace, table: Callable[[], Table], row: Callable[[int], object]
) -> "DiagramOptions":
    """Return the options of the diagrams."""
    drawing: DiagramOptions = {
        "max_depth": options.show_depth,
        "direction": options.direction,
        "title": options.title,
        "font": options.font,
        "digits": options.digits,
        "unit": options.unit,
        "palette": options.palette,
        "align_leaves": options.align_leaves,
        "slide": options.slide,
        "width": options.width,
        "show": options.show,
        "labels": dict(options.label),
    }
    if options.with_data:
        drawing["data"] = table()
    if options.highlight is not None:
        drawing["highlight"] = row(options.highlight)
    return drawing


def plot(
    kind: str, path: str, tree: RegressionTree, table: Callable[[], Table], keys: list[str]
) -> str | bytes:
    """Return one of the `PLOTS`, in the format that its path asks for."""
    from ..api import plots
    from ..outputs.canvas.svg import format_of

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
