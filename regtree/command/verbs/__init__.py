"""The verbs. Each has some examples, a function that adds its options, and one that runs it.

Only the verb in hand is imported, since starting up is most of a small job's time.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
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


def code_of(
    verb: str,
) -> tuple[list[str], Callable[[ArgumentParser], None], Callable[[Namespace], None]]:
    """Import a verb, by a plain statement that a tool such as PyInstaller can follow."""
    match verb:
        case "fit":
            from .fit import EXAMPLES, add_options, run
        case "predict":
            from .predict import EXAMPLES, add_options, run
        case "explore":
            from .explore import EXAMPLES, add_options, run
        case "export" | "evaluate" | "explain":
            from .saved import CODE, EXAMPLES

            add_options, run = CODE[verb]
        case _:
            from .studies import CODE, EXAMPLES

            add_options, run = CODE[verb]
    return [each for each in EXAMPLES if each.startswith(verb)], add_options, run
