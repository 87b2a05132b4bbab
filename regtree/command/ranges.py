"""Parameters' values as they are typed: for `tune --vary`, and in the explorer's boxes."""

import re
from collections.abc import Iterable

from ..errors import RegtreeError


def value(text: str) -> object:
    """Return a parameter's value as Python would have it."""
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            continue
    return {"none": None, "true": True, "false": False}.get(text.lower(), text)


def grid(texts: Iterable[str]) -> dict[str, Iterable[object]]:
    """Return the values of each parameter. A range includes both ends.

    >>> grid(["max-depth=1:3", "min_gain=0,0.5"])
    {'max_depth': range(1, 4), 'min_gain': [0, 0.5]}
    """
    found: dict[str, Iterable[object]] = {}
    for text in texts:
        name, _, values = text.replace(" ", "").partition("=")
        name = name.replace("-", "_")
        if span := re.fullmatch(r"(\d{1,9}):(\d{1,9})(?::([1-9]\d{0,9}))?", values):
            found[name] = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
        elif values and ":" not in values:
            found[name] = list(map(value, values.split(",")))
        else:
            raise RegtreeError(
                f"Cannot read --vary {text!r}. Write it like max_depth=1:8 or min_gain=0,0.5,10."
            )
    return found
