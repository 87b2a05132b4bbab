"""The one exception that bad input raises, and the limits past which input is refused."""

from collections.abc import Iterable

MAX_COLUMNS = 10_000
MAX_LEVELS = 1_000_000
MAX_NODES = 1_000_000
MAX_REGRESSORS = 200
MAX_MODEL_BYTES = 256 * 2**20
MAX_CELLS = 200_000_000

MOST_CHOICES_SHOWN = 12


class RegtreeError(ValueError):
    """Bad input. The message names the place and the remedy."""


def suggestion(name: str, choices: Iterable[str]) -> str:
    """Return a sentence that points from a mistyped name to the right one.

    >>> suggestion("hieght", ["width", "height"])
    "Did you mean 'height'?"
    """
    from difflib import get_close_matches

    spellings = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(name.casefold(), spellings, n=1):
        return f"Did you mean {spellings[nearest[0]]!r}?"
    shown = [repr(choice) for choice in spellings.values()]
    if len(shown) > MOST_CHOICES_SHOWN:
        return f"Choose from {', '.join(shown[:MOST_CHOICES_SHOWN])}, ..."
    return f"Choose from {', '.join(shown)}."
