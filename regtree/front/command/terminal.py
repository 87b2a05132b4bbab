"""Notes and progress, which go to standard error."""

import sys
from time import monotonic

from regtree.learning.growth import Bud, Limits
from regtree.learning.leaf_model import LeafModel
from regtree.learning.watcher import Watcher

PATIENCE = 1.0
"""How many seconds pass before progress is shown."""


def note(text: str) -> None:
    """Print a line to standard error."""
    print(text, file=sys.stderr)


class Progress(Watcher):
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

    def growing(self, root: Bud, leaf: LeafModel, limits: Limits) -> None:
        self.trees, self.rows, self.done, self.splits = self.trees + 1, root.fit.rows, 0, 0
        self.show(f"Growing tree {self.trees} on {self.rows:,} rows")

    def settled(self, bud: Bud) -> None:
        self.done += bud.fit.rows if bud.stop else 0
        self.splits += not bud.stop
        if monotonic() >= self.due:
            self.show(f"Growing tree {self.trees}: {self.splits:,} splits, {self.done / self.rows:.0%} of rows in leaves")
