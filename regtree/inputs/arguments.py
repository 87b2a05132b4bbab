"""Checks of single arguments, such as a count or a share."""

from collections.abc import Collection
from math import isfinite
from operator import index
from typing import Any

from ..errors import MAX_COLUMNS, RegtreeError, suggestion
from .frame import as_list


def whole(name: str, value: Any, least: int) -> int:
    """Return a whole number of at least `least`."""
    try:
        if not isinstance(value, bool) and index(value) >= least:
            return index(value)
    except TypeError:
        pass
    raise RegtreeError(f"{name} must be a whole number of {least} or more, not {value!r:.60}.")


def amount(name: str, value: Any) -> float:
    """Return a finite number that is not negative."""
    try:
        if not isinstance(value, (bool, str)) and isfinite(value) and value >= 0:
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise RegtreeError(f"{name} must be a finite number of 0 or more, not {value!r:.60}.")


def one_of(name: str, value: str, choices: Collection[str]) -> str:
    """Return the value, which must be one of the choices."""
    if value not in list(choices):
        raise RegtreeError(f"There is no {name} {value!r}. {suggestion(str(value), choices)}")
    return value


def column_keys(categorical: Any) -> list[str | int]:
    """Return the names and positions of columns."""
    if isinstance(categorical, (set, frozenset)):
        categorical = sorted(categorical, key=str)
    elif isinstance(categorical, (str, int)):
        categorical = [categorical]
    keys = [] if categorical is None else as_list(categorical, "categorical")
    return [
        key if isinstance(key, str) else whole("A position in categorical", key, -MAX_COLUMNS)
        for key in keys
    ]
