"""What `fit` and `export` print and write."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from ..api.estimator import RegressionTree
from ..api.rendering import CODE, PICTURES, content, extension_of
from ..errors import RegtreeError
from ..files import write
from ..outputs.text.notation import counted, sizes_text
from ..outputs.text.rules import rules_text
from ..tables.table import Table
from .code_options import code_options, program
from .paths import check_outputs, check_plot_file
from .pictures import check_plots, diagram_options, picture_options, plot
from .terminal import note

if TYPE_CHECKING:
    from ..outputs.diagram.options import DiagramOptions

SCREENFUL = 30
"""A terminal gets this many rules. More would push the summary off the screen."""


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


def check_requests(options: Namespace) -> None:
    """Refuse outputs that cannot be made, before the work of fitting."""
    check_outputs(options, [*options.output, *(path for _, path in options.plot)])
    for path in options.output:
        if extension_of(path) in ("png", "pdf"):
            check_plot_file(path)
    check_plots(options.plot)


def print_rules(tree: RegressionTree, is_asked_for: bool) -> None:
    """Print the rules. A terminal gets only the first few, unless they were asked for."""
    lines = rules_text(tree.model_).splitlines()
    if is_asked_for or not sys.stdout.isatty() or len(lines) <= SCREENFUL:
        print(*lines, sep="\n")
        return
    print(*lines[:SCREENFUL], sep="\n", flush=True)
    more = counted(len(lines) - SCREENFUL, "more line")
    note(f"... and {more}. See them all with --print rules, or write them with -o rules.txt.")


def for_report(drawing: "DiagramOptions", paths: list[str]) -> "DiagramOptions":
    """Return a report's options, with any that were given and that no diagram takes, to refuse."""
    from ..outputs.report.contents import REPORT_OPTIONS

    picture_options(parser := ArgumentParser())
    defaults = vars(parser.parse_args([]))
    has_diagram = any(extension_of(path) in PICTURES for path in paths)
    options = {
        name: value
        for name, value in drawing.items()
        if name in REPORT_OPTIONS or (value != defaults[name] and not has_diagram)
    }
    return cast("DiagramOptions", options)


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
    files: dict[str, str | bytes] = {}
    for path in options.output:
        extension = extension_of(path)
        if extension in CODE:
            files[path] = program(tree, extension, options)
        elif extension == "html":
            files[path] = content(tree, path, for_report(drawing, options.output))
        else:
            files[path] = content(tree, path, drawing)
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
