"""The command's options for diagrams and plots, and the files that they ask for."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ...errors import RegtreeError, suggestion
from ...inputs.checks import columns_named
from ...tables.table import Table
from ..estimator import RegressionTree

if TYPE_CHECKING:
    from ..drawing import DiagramOptions

PLOTS = ("fit", "partition", "pruning", "predictions", "importances")


def depth(text: str) -> int | str | None:
    """Read how deep to draw."""
    if text in ("all", "auto"):
        return None if text == "all" else text
    if not text.isdecimal():
        raise ArgumentTypeError("expected a depth, all or auto")
    return int(text)


def picture_options(parser: ArgumentParser) -> None:
    """Add the options of plots and diagrams."""
    add = parser.add_argument_group("plots").add_argument
    add(
        "--plot",
        nargs=2,
        action="append",
        default=[],
        metavar=("KIND", "FILE"),
        help=f"write a plot as SVG: {', '.join(PLOTS)}",
    )
    plot_features(parser)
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


def plot_features(parser: ArgumentParser) -> None:
    """Add the choice of features to plot."""
    parser.add_argument(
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


def check_plot_file(path: str) -> None:
    """Refuse a file that cannot hold a plot."""
    if not path.lower().endswith(".svg"):
        raise RegtreeError(f"Plots are SVG, so end {path!r} in .svg.")


def diagram_options(
    options: Namespace, table: Callable[[], Table], row: Callable[[int], object]
) -> "DiagramOptions":
    """Return the options of the diagrams."""
    drawing: DiagramOptions = {
        "max_depth": options.show_depth,
        "direction": options.direction,
        "title": options.title,
        "font": options.font,
    }
    if options.with_data:
        drawing["data"] = table().X, table().y
    if options.highlight is not None:
        drawing["highlight"] = row(options.highlight)
    return drawing


def plot_files(
    tree: RegressionTree, table: Callable[[], Table], options: Namespace
) -> dict[str, str | bytes]:
    """Return the content of each plot's file."""
    return {path: plot(kind, tree, table, options.plot_features) for kind, path in options.plot}


def plot(kind: str, tree: RegressionTree, table: Callable[[], Table], keys: list[str]) -> str:
    """Return one of the `PLOTS`."""
    from .. import plotting

    features = columns_named(keys, tree.feature_names_in_)
    if kind == "fit":
        return plotting.plot_fit(
            tree, table().X, table().y, tree.feature_names_in_[features[0]] if features else None
        )
    if kind == "partition":
        return plotting.plot_partition(tree, table().X, table().y, features)
    if kind == "predictions":
        return plotting.plot_predictions(tree, table().X, table().y)
    return plotting.plot_pruning(tree) if kind == "pruning" else plotting.plot_importances(tree)
