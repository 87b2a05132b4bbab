"""What every verb needs: notes and progress, its tables and parameters, and safe outputs."""

import csv
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from time import monotonic
from typing import Any

from ...errors import RegtreeError
from ...learning.growth import GrowingNode
from ...outputs.notation import visible
from ...tables.table import ROLES, Table, table_for, training_table
from ..estimator import RegressionTree, name_of
from ..parameters import DEFAULTS, checked
from .file_options import file_format

PATIENCE = 1.0
"""How many seconds pass before progress is shown."""


def note(text: str) -> None:
    """Print a line to standard error."""
    print(text, file=sys.stderr)


class Progress:
    """One line on a terminal, rewritten as work goes on and wiped at the end."""

    def __init__(self) -> None:
        self.due = monotonic() + PATIENCE if sys.stderr.isatty() else float("inf")
        self.trees = self.rows = self.done = self.splits = self.shown = 0

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self.shown:
            print("\r" + " " * self.shown, end="\r", file=sys.stderr, flush=True)

    def show(self, text: str) -> None:
        """Show the text, if it is time to."""
        if monotonic() >= self.due:
            self.due, self.shown = monotonic() + 0.2, max(self.shown, len(text))
            print("\r" + text.ljust(self.shown), end="", file=sys.stderr, flush=True)

    def read(self, rows: int) -> None:
        """Show how far a file has been read."""
        self.show(f"Reading: {rows:,} rows")

    def __call__(self, node: GrowingNode) -> None:
        """Show how far a tree has grown."""
        if node.depth == 0:
            self.trees += 1
            self.rows = node.fit.rows
            self.done = self.splits = 0
        if node.children:
            self.splits += 1
        else:
            self.done += node.fit.rows
        if monotonic() >= self.due:
            done = f"{self.done / self.rows:.0%} of rows in leaves"
            self.show(f"Growing tree {self.trees}: {self.splits:,} splits, {done}")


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


def estimator(options: Namespace) -> RegressionTree:
    """Return an estimator with the parameters that were given."""
    given = {name: getattr(options, name) for name in DEFAULTS if name in options}
    del given["categorical"]  # reading the table sees to that
    given["ordered"] = orders(options) or None
    rising, falling = (getattr(options, name, []) for name in ("increasing", "decreasing"))
    if set(rising) & set(falling):
        raise RegtreeError("No column can be both --increasing and --decreasing.")
    given["monotonic_cst"] = dict.fromkeys(rising, 1) | dict.fromkeys(falling, -1) or None
    if given.get("pruning") == "none":
        given["pruning"] = None
    checked(DEFAULTS | given)
    return RegressionTree().set_params(**given)


def noted(table: Table) -> Table:
    """Tell the user what was left out of a table."""
    for line in table.notes:
        note(visible(line))
    return table


def training(options: Namespace) -> Table:
    """Return DATA as a table to learn from."""
    with Progress() as progress:
        table = training_table(
            options.data,
            file_format(options),
            options.target,
            options.features,
            options.ignore,
            [*options.categorical, *orders(options)],
            progress.read,
            **{role: getattr(options, role) for role in ROLES},
        )
    return noted(table)


def roles(table: Table) -> dict[str, Any]:
    """Return the arguments that go with a table's X and y, for whatever learns from them."""
    return {"sample_weight": table.weights, "groups": table.groups, "exposure": table.exposure}


def second_file(path: str | None, options: Namespace, table: Table) -> Table | None:
    """Return a file of rows to score, prune or calibrate on, read as the training file was."""
    if path is None:
        return None
    schema = replace(
        RegressionTree(max_depth=0).fit(table.X, table.y, table.weights).model_,
        exposure=name_of(table.exposure),
    )
    try:
        return noted(table_for(path, replace(file_format(options), skip_lines=()), schema))
    except RegtreeError as error:
        only_data = " --skip-lines is only for DATA, so delete such lines from this file."
        advice = only_data if "--skip-lines" in str(error) else ""
        raise RegtreeError(f"In {path!r}: {error}{advice}") from None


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
