"""The verbs. Each is a module with `EXAMPLES`, `add_options(parser)` and `run(options)`.

Only the verb in hand is imported, since starting up is most of a small job's time.
"""

from typing import NamedTuple


class Verb(NamedTuple):
    """The files that follow a verb, and what it does."""

    files: str
    summary: str


VERBS = {
    "fit": Verb("DATA", "fit a tree and print its rules"),
    "predict": Verb("MODEL DATA", "write a prediction for each row, as CSV"),
    "export": Verb("MODEL", "write a saved model as a diagram, text or code"),
    "evaluate": Verb("MODEL DATA", "measure a saved model's errors on a file"),
    "explain": Verb("MODEL DATA", "show how one row gets its prediction"),
    "steps": Verb("DATA", "narrate growth and pruning, node by node"),
    "compare": Verb("DATA", "set the mean, a line and two kinds of tree side by side"),
    "tune": Verb("DATA", "show error against a parameter, or a grid of two"),
    "stability": Verb("DATA", "show how much of a tree another sample would keep"),
    "explore": Verb("DATA", "open a page with controls for the tree"),
}
