"""Notes and progress, which go to standard error so that they stay out of the results."""

import sys
from time import monotonic

from ..learning.cart.growth import GrowingNode

PATIENCE = 1.0
"""How many seconds pass before progress is shown."""

PAUSE = 0.2
"""How many seconds each line of progress stays, so that it can be read."""


def note(text: str) -> None:
    """Print a line to standard error."""
    print(text, file=sys.stderr)


class Progress:
    """One line on a terminal, rewritten as work goes on and wiped at the end."""

    def __init__(self) -> None:
        self.due = monotonic() + PATIENCE if sys.stderr.isatty() else float("inf")
        self.trees = self.rows = self.done = self.splits = self.shown = 0

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self.shown:
            print("\r" + " " * self.shown, end="\r", file=sys.stderr, flush=True)

    def show(self, text: str) -> None:
        """Show the text, if it is time to."""
        if monotonic() >= self.due:
            self.due = monotonic() + PAUSE
            self.shown = max(self.shown, len(text))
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
