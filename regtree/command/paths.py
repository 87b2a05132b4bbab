"""Checks on the files to be written. They come first, so that a slip wastes no work."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from ..errors import RegtreeError


def identity(path: str) -> object:
    """Return something that is equal for two names of one file."""
    try:
        status = os.fstat(sys.stdin.fileno()) if path == "-" else os.stat(path)
    except (OSError, ValueError):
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
    from ..outputs.canvas.svg import converter, format_of

    if format_of(path) != "svg":
        converter()


def check_plot_outputs(options: Namespace) -> None:
    """Refuse plots that cannot be written, before the work of making them."""
    check_outputs(options, options.output)
    for path in options.output:
        check_plot_file(path)
