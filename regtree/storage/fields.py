"""The JSON of a saved model: parsed within limits, and each value checked as it is read."""

import json
from math import inf, isfinite
from typing import NoReturn

from ..errors import MAX_MODEL_BYTES, MAX_NODES, RegtreeError

JSON_TYPES = {
    dict: "an object",
    list: "a list",
    str: "text",
    bool: "true or false",
    int: "a whole number",
}

MOST_ROWS = 2**53  # a float cannot count further
TINIEST = 5e-324  # the least float above 0

LARGEST_VALUE = 1e75
LARGEST_WEIGHT = 1e150
LARGEST_ERROR = 1e250
"""These are past what any fit gives, and yet sums and products of such numbers stay finite."""

MOST_BRACKETS = 5 * MAX_NODES
MOST_COMMAS = 25 * MAX_NODES
"""Parsed JSON takes far more memory than its text, so its parts are counted before it is parsed."""


def parsed(text: str | bytes) -> object:
    """Return the JSON's value, unless it is too large to be a model."""
    if len(text) > MAX_MODEL_BYTES:
        raise RegtreeError(f"The model is larger than the limit of {MAX_MODEL_BYTES // 2**20} MiB.")
    try:
        text = text.decode().removeprefix("\ufeff") if isinstance(text, bytes) else text
        if text.count("{") + text.count("[") <= MOST_BRACKETS and text.count(",") <= MOST_COMMAS:
            return json.loads(text)
    except RecursionError:
        raise RegtreeError("This is not a saved regtree model: it is nested too deeply.") from None
    except ValueError as error:
        raise RegtreeError(
            f"This is not a saved regtree model, or it is cut short: {error}."
        ) from None
    raise RegtreeError(f"The model has more parts than the limit of {MAX_NODES:,} nodes allows.")


class Field:
    """A value in the file, which knows where it is."""

    __slots__ = ("key", "parent", "value")

    def __init__(
        self, value: object, key: str | int = "model", parent: Field | None = None
    ) -> None:
        self.value = value
        self.key = key
        self.parent = parent

    def __str__(self) -> str:
        if self.parent is None:
            return str(self.key)
        if isinstance(self.key, int):
            return f"{self.parent}[{self.key}]"
        return f"{self.parent}.{self.key}"

    def __getitem__(self, key: str) -> Field:
        return Field(self.of(dict).get(key), key, self)

    def refuse(self, expected: str) -> NoReturn:
        """Say what should have been here."""
        raise RegtreeError(f"{self} must be {expected}.")

    def of[T](self, kind: type[T]) -> T:
        """Return the value, which must be of this type."""
        if type(self.value) is not kind:
            self.refuse(JSON_TYPES[kind])
        return self.value

    def optional[T](self, kind: type[T]) -> T | None:
        """Return the value, which must be of this type if it is there."""
        return None if self.value is None else self.of(kind)

    def items(self, most: int, least: int = 0) -> list[Field]:
        """Return the items of a list."""
        values = self.of(list)
        if not least <= len(values) <= most:
            self.refuse(f"a list of {least:,} to {most:,} items")
        return [Field(value, place, self) for place, value in enumerate(values)]

    def number(self, least: float = -inf, most: float = inf) -> float:
        """Return a finite number."""
        value = self.value
        if type(value) is int and abs(value) < 1e308:
            value = float(value)
        if type(value) is not float or not isfinite(value) or not least <= value <= most:
            bounds = f" from {least:g} to {most:g}" if least > -inf else ""
            self.refuse(f"a finite number{bounds}")
        return value

    def index(self, stop: int, start: int = 0) -> int:
        """Return a whole number from `start` up to `stop`."""
        value = self.of(int)
        if not start <= value < stop:
            self.refuse(f"from {start} to {stop - 1}")
        return value
