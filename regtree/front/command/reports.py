"""What `fit`, `export` and `predict` print and write."""

from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...errors import RegtreeError, suggestion
from ...files import write
from ...inputs.checks import columns_named
from ...tables.table import Table
from ..estimator import RegressionTree
from ..rendering import CODE, content, extension_of
from .code_options import program
from .job import check_outputs
from .options import PLOTS

if TYPE_CHECKING:
    from ..drawing import DiagramOptions


def check_requests(options: Namespace) -> None:
    """Refuse outputs that cannot be made, before the work of fitting."""
    check_outputs(options, options.output, [path for _, path in options.plot])
    for path in options.output:
        extension_of(path)
    for kind, _ in options.plot:
        if kind not in PLOTS:
            raise RegtreeError(f"There is no plot {kind!r}. {suggestion(kind, PLOTS)}")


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


def report(
    tree: RegressionTree,
    options: Namespace,
    table: Callable[[], Table],
    row: Callable[[int], object],
    shown: str,
) -> None:
    """Write the files and then print. All are made before any is written, so a mistake changes none."""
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
    files = {
        path: program(tree, extension_of(path), options)
        if extension_of(path) in CODE
        else content(tree, path, drawing)
        for path in options.output
    }
    files |= {path: plot(kind, tree, table, options.plot_features) for kind, path in options.plot}
    shown = options.print or shown
    if shown == "sizes" and not tree.cv_table_:
        raise RegtreeError(
            "This tree's size was not chosen by cross-validation. Fit it with --pruning cv."
        )
    for path, made in files.items():
        write(path, made)
    if shown == "rules":
        tree.print_rules()
    elif shown == "tree":
        print(tree.to_text())
    elif shown == "sizes":
        from ...outputs.notation import sizes_text

        print(sizes_text(tree.model_))
