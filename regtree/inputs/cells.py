"""From the user's values to floats: what kind a column is, and each cell's number.

A time with a zone is moved to UTC; one without is taken as it is.
"""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from math import isfinite, isinf
from typing import Any

from ..arithmetic.stats import Floats, all_finite
from ..errors import MAX_LEVELS, RegtreeError
from ..model.schema import DAY, MISSING, UNSEEN, Feature

EPOCH = date(1970, 1, 1).toordinal()
ISO = (
    r"(\d{4})-(\d\d)-(\d\d)"
    r"(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?)?"
)


def seconds(moment: date) -> float:
    """Return whole seconds since 1970.

    >>> seconds(date(1970, 1, 2))
    86400.0
    """
    total = (moment.toordinal() - EPOCH) * DAY
    if isinstance(moment, datetime):
        total += moment.hour * 3600 + moment.minute * 60 + moment.second
        total -= (moment.utcoffset() or timedelta()) // timedelta(seconds=1)
    return float(total)


def from_iso(text: str) -> datetime | None:
    """Return the moment that ISO 8601 text names, or None if it is not such a date.

    >>> from_iso("2012-03-10T08:30+01:00")
    datetime.datetime(2012, 3, 10, 7, 30)
    """
    if not (match := re.fullmatch(ISO, text.strip())):
        return None
    sign = match[7]
    year, month, day, hour, minute, second, _, hours, minutes = (
        0 if part in (None, "+", "-") else int(part) for part in match.groups()
    )
    try:
        offset = timedelta(hours=hours, minutes=minutes) * (-1 if sign == "-" else 1)
        return datetime(year, month, day, hour, minute, second) - offset
    except (ValueError, OverflowError):
        return None


Cells = Sequence[Any]
"""One column as the user gave it, such as [39.1, None, 40.3]."""

ABSENT = object()
"""Stands where a dict lacks a key that other rows have."""

Plain = float | int | str | date | None


def plain(value: Any) -> Plain:
    """Return a cell as a built-in number, text or date, or None if it is missing.

    >>> plain(float("nan")), plain(" "), plain(2)
    (None, None, 2)
    """
    if isinstance(value, str):
        return str.__str__(value) if value.strip(" ") else None
    kind = type(value).__name__
    if kind == "datetime64":
        value = value.astype("datetime64[us]")
    if getattr(value, "shape", None) == ():  # a NumPy scalar
        value = value.item()
    if value is None or kind in ("NAType", "NaTType"):
        return None
    if isinstance(value, (int, date)):
        return value
    if (
        hasattr(value, "__float__")
        and not isinstance(value, complex)
        and not hasattr(value, "shape")
    ):
        number = float(value)
        return number if number == number else None
    raise TypeError


def label(value: Plain) -> str:
    """Return the label of a level. The number 12.0 and the number 12 are one level.

    >>> label(12.0), label("Dream")
    ('12', 'Dream')
    """
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return str(value)


def encoded(feature: Feature, value: Any, row: int) -> float:
    """Return the float that stands for a cell of this feature."""
    try:
        cell = plain(value)
        if cell is None:
            return MISSING
        if feature.kind == "category":
            return level_code(feature, cell)
        if feature.kind == "date":
            moment = from_iso(cell) if isinstance(cell, str) else cell
            if isinstance(moment, date):
                return seconds(moment)
        elif isinstance(cell, (int, float)) and isfinite(cell):
            return float(cell)
    except (TypeError, ValueError, OverflowError):
        pass
    if value is ABSENT:
        raise RegtreeError(
            f"Row {row} has no column {feature.name!r}. Add it, with None if it is unknown."
        )
    wanted = {
        "number": "a finite number",
        "date": "a date or ISO text such as '2012-03-10'",
        "category": "text or a number",
    }
    raise RegtreeError(
        f"Row {row}, column {feature.name!r}: expected {wanted[feature.kind]}, but found "
        f"{value!r:.60}. Correct it, or use None where the value is missing."
    )


def level_code(feature: Feature, cell: Plain) -> float:
    """Return the code of a level. Where levels are numbers, any spelling of the number will do."""
    code = feature.code(label(cell))
    if code == UNSEEN and feature.coded and isinstance(cell, (str, bool)):
        try:
            return feature.code(label(float(cell)))
        except ValueError:
            pass
    return code


def as_floats(values: Cells, types: set[type]) -> Floats | None:
    """Return a column of plain numbers and gaps without a look at each cell; otherwise None."""
    if not types <= {float, int, bool, type(None)}:
        return None
    try:
        if type(None) in types:
            values = [MISSING if value is None else float(value) for value in values]
        elif types != {float}:
            values = list(map(float, values))
    except OverflowError:
        return None
    return values if isfinite(sum(values)) or not any(map(isinf, values)) else None


def encoded_column(feature: Feature, values: Cells) -> Floats:
    """Return the floats that stand for a column of this feature."""
    types = set(map(type, values))
    if feature.kind == "number" and (floats := as_floats(values, types)) is not None:
        return floats
    if not types <= {str, type(None)}:
        return [encoded(feature, value, row) for row, value in enumerate(values)]
    known: dict[str, float] = {}
    return [
        known[value] if value in known else known.setdefault(value, encoded(feature, value, row))
        for row, value in enumerate(values)
    ]


def learnt_column(
    name: str, values: Cells, categorical: bool, spelling: str = ""
) -> tuple[Feature, Floats]:
    """Return the feature that a training column is, and its floats."""
    types = set(map(type, values))
    if not categorical and (floats := as_floats(values, types)) is not None:
        return Feature(name, spelling=spelling), floats
    cells: dict[tuple[type, Plain], None] = {}  # True and 1 are equal, but are different labels
    for value in dict.fromkeys(values) if types <= {str, type(None)} else values:
        try:
            if (cell := plain(value)) is not None:
                cells[type(cell), cell] = None
        except (TypeError, ValueError, OverflowError):
            continue  # `encoded` reports it, with its row
    feature = feature_of(name, [cell for _, cell in cells], categorical, spelling)
    if feature is None:
        row, word = next(
            (row, value)
            for row, value in enumerate(values)
            if isinstance(value, str) and plain(value)
        )
        raise RegtreeError(
            f"Row {row}, column {name!r}: found the text {word!r:.60} in a column of numbers or "
            f"dates. Convert it, use None where a value is missing, or pass categorical=[{name!r}]."
        )
    return feature, encoded_column(feature, values)


def feature_of(name: str, cells: list[Plain], categorical: bool, spelling: str) -> Feature | None:
    """Return the feature that has these distinct values, or None if they mix text with others."""
    words = [cell for cell in cells if isinstance(cell, str)]
    if not categorical:
        dates = sum(isinstance(cell, date) for cell in cells)
        dates += sum(word[:1].isdigit() and from_iso(word) is not None for word in words)
        if dates > len(cells) / 2:
            return Feature(name, "date", spelling=spelling)
        if not words:
            return Feature(name, spelling=spelling)
        if len(words) < len(cells) or are_measurements(words):
            return None
    coded = all(
        isinstance(c, (int, float)) and type(c) is not bool and abs(c) < 1e308 for c in cells
    )
    levels = sorted(
        set(map(label, cells)), key=(lambda text: (float(text), text)) if coded else None
    )
    if len(levels) > MAX_LEVELS:
        raise RegtreeError(f"Column {name!r} has over {MAX_LEVELS:,} levels. Leave it out.")
    return Feature(name, "category", tuple(levels), coded and bool(levels), spelling)


def are_measurements(words: list[str]) -> bool:
    """Tell whether the text is many different decimals, as `csv` gives them before conversion."""
    decimals = sum("." in word and word.lstrip("-").replace(".", "", 1).isdigit() for word in words)
    return decimals > max(20, len(words) / 2)


def finite_column(name: str, values: Cells) -> Floats:
    """Return a column that must have a finite number in every row: the targets or the weights."""
    floats = as_floats(values, set(map(type, values)))
    if floats is not None and all_finite(floats):
        return floats
    checked = []
    for row, value in enumerate(values):
        try:
            checked.append(encoded(Feature(name), value, row))
        except RegtreeError:
            checked.append(MISSING)
        if checked[-1] != checked[-1]:
            raise RegtreeError(
                f"Row {row}: {name} must be a finite number, not text, NaN or infinity, but is "
                f"{value!r:.60}. Correct it, or drop the row."
            )
    return checked
