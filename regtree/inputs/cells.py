"""From the user's values to floats: what kind a column is, and each cell's number.

A date with a zone is moved to UTC; one without is taken as it is.
"""

from array import array
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from math import isfinite, isinf, isnan
from types import NoneType
from typing import Any

from ..arithmetic.stats import Floats, all_finite
from ..errors import MAX_LEVELS, RegtreeError
from ..model.schema import DAY, MISSING, SECONDS, UNSEEN, Feature, Reading
from .kinds import kind_of, mostly, sample_of, written_as
from .spellings import from_iso

type Cells = Sequence[Any]
"""One column as the user gave it, such as [39.1, None, 40.3]."""

type Plain = float | int | str | date | timedelta | None

ABSENT = object()
"""Stands where a row lacks a name that other rows have."""

EPOCH = date(1970, 1, 1).toordinal()

MISSING_TYPES = ("NoneType", "NAType", "NaTType", "JsNull")
"""The missing values of Python, pandas and Pyodide, by name so that nothing need be imported."""

UNREADABLE = (TypeError, ValueError, OverflowError)

FEW_LABELS = 20
"""Up to this many texts like "3 rooms" may be meant as labels. More of them are measurements."""

EXPECTED = {
    "number": "a finite number",
    "date": "a date or ISO text such as '2012-03-10'",
    "category": "text or a number",
}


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


def from_numpy(values: Any) -> Any:
    """Return a NumPy array or scalar as Python's own values. What is masked becomes None."""
    if values.dtype.kind in "Mm":  # Python has no nanoseconds, and would get bare integers
        values = values.astype(f"{values.dtype.kind}8[us]")
    return values.tolist()


def plain(value: Any) -> Plain:
    """Return a cell as a built-in number, text, date or duration, or None if it is missing.

    >>> plain(float("nan")), plain(" "), plain(2)
    (None, None, 2)
    """
    if hasattr(value, "as_py"):  # an Arrow scalar
        value = value.as_py()
    elif getattr(value, "shape", None) == ():
        value = from_numpy(value)
    if isinstance(value, str):
        return str.__str__(value) if value.strip(" ") else None
    type_name = type(value).__name__
    if type_name in MISSING_TYPES:
        return None
    if isinstance(value, (int, date, timedelta)):
        return value
    if isinstance(value, time):
        return datetime.combine(date.min, value, tzinfo=None) - datetime.min
    if type_name == "Period":
        return plain(value.start_time)
    if type_name == "Interval":  # a bin of pandas.cut
        return str(value)
    if not hasattr(value, "__float__") or hasattr(value, "shape"):
        raise TypeError
    return None if isnan(value) else float(value)


def label(value: Plain) -> str:
    """Return the label of a level. A value has one label, whichever library or type held it.

    >>> label(12.0), label("Dream"), label(datetime(2012, 3, 10))
    ('12', 'Dream', '2012-03-10')
    >>> label(2.200000047683716)  # what single precision makes of 2.2
    '2.2'
    """
    if isinstance(value, float):
        short = float(f"{value:.6g}")  # single precision keeps six digits of any number
        if not value.is_integer() and array("f", [short])[0] == value:
            value = short
        return str(value + 0.0).removesuffix(".0")  # -0.0 + 0.0 is 0.0
    if isinstance(value, timedelta):
        return timedelta.__str__(value)  # pandas has words of its own
    if isinstance(value, datetime):
        if value.tzinfo:
            value = value.astimezone(UTC).replace(tzinfo=None)
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def missing_codes(feature: Feature) -> list[float]:
    """Return the values that the user has said stand for a missing one: -999, or 1900-01-01."""
    if feature.kind != "date":
        return feature.missing_codes
    return [seconds(moment) for word in feature.reading.missing if (moment := from_iso(word))]


def encoded(feature: Feature, value: Any, row: int) -> float:
    """Return the float that stands for a cell of this feature."""
    try:
        cell = plain(value)
        if cell is None or cell in feature.missing_codes:
            return MISSING
        if feature.kind == "category":
            return level_code(feature, cell)
        if isinstance(cell, str) and cell.strip() in feature.reading.missing:
            return MISSING
        if feature.kind == "date":
            moment = from_iso(cell) if isinstance(cell, str) else cell
            if isinstance(moment, date):
                number = seconds(moment)
                return MISSING if number in missing_codes(feature) else number
        elif isinstance(cell, (int, float)) and isfinite(cell):
            return float(cell)
        elif isinstance(cell, timedelta) and feature.reading.unit == SECONDS:
            return cell / timedelta(seconds=1)
    except UNREADABLE:
        pass
    if value is ABSENT:
        raise RegtreeError(
            f"Row {row} has no column {feature.name!r}. Add it, with None if it is unknown."
        )
    raise RegtreeError(
        f"Row {row}, column {feature.name!r}: expected {EXPECTED[feature.kind]}, but found "
        f"{value!r:.60}. Correct it, or use None where the value is missing."
    )


def level_code(feature: Feature, cell: Plain) -> float:
    """Return the code of a level. Where levels are numbers or dates, any spelling will do."""
    code = feature.code(label(cell))
    if code != UNSEEN:
        return code
    if feature.coded and isinstance(cell, (str, bool)):
        with suppress(ValueError):
            return feature.code(label(float(cell)))
    if isinstance(cell, str):
        cell = from_iso(cell) or cell
    # Levels that were given as text, or saved by regtree 0.2.0, are as their library wrote them.
    return max(map(feature.code, (label(cell), str(cell), f"{cell} 00:00:00")))


def as_floats(values: Cells) -> Floats | None:
    """Return a column of plain numbers and gaps without a look at each cell; otherwise None."""
    if values and type(values[0]) is str:  # no need to look further
        return None
    types = set(map(type, values))
    if not types <= {float, int, bool, NoneType}:
        return None
    try:
        if NoneType in types:
            values = [MISSING if value is None else float(value) for value in values]
        elif types != {float}:
            values = list(map(float, values))
    except OverflowError:
        return None
    return values if isfinite(sum(values)) or not any(map(isinf, values)) else None


def different_texts(values: Cells) -> list[str | None] | None:
    """Return each cell once, so as to read it once, if a column has only text and gaps."""
    return list(dict.fromkeys(values)) if set(map(type, values)) <= {str, NoneType} else None


def encoded_column(feature: Feature, values: Cells) -> Floats:
    """Return the floats that stand for a column of this feature."""
    if feature.is_plain and (floats := as_floats(values)) is not None:
        return floats
    texts = different_texts(values)
    if texts is None:
        return [encoded(feature, value, row) for row, value in enumerate(values)]
    known, row = {}, 0
    for value in texts:
        row = values.index(value, row)  # its first, which an error would name
        known[value] = encoded(feature, value, row)
    return [known[value] for value in values]


def distinct_cells(values: Cells) -> list[Plain]:
    """Return a column's different values, without the missing ones."""
    cells: dict[tuple[type, Plain], None] = {}  # True and 1 are equal, but are different labels
    for value in different_texts(values) or values:
        try:
            cell = plain(value)
        except UNREADABLE:
            continue  # `encoded` reports it, with its row
        cells[type(cell), cell] = None
    return [cell for _, cell in cells if cell is not None]


def learnt_column(name: str, values: Cells, reading: Reading) -> tuple[Feature, Floats]:
    """Return the feature that a training column is, by what it holds, and its floats."""
    if (floats := as_floats(values)) is not None:
        return Feature(name, reading=reading), floats
    cells = distinct_cells(values)
    words = [cell for cell in cells if isinstance(cell, str)]
    if mostly(is_moment, cells):
        feature = Feature(name, "date", reading=reading)
    elif not words:
        if any(isinstance(cell, timedelta) for cell in cells):
            reading = Reading(unit=SECONDS)
        feature = Feature(name, reading=reading)
    elif len(words) == len(cells) and not are_quantities(values):
        return learnt_category(name, values, reading)
    else:
        row = next(row for row, v in enumerate(values) if isinstance(v, str) and v.strip(" "))
        raise RegtreeError(
            f"Row {row}, column {name!r}: found the text {str(values[row])!r:.60} in a column of "
            "numbers or dates. Convert it, as with float(), and use None where a value is missing; "
            f"read_table does that for a file. If these are labels, pass categorical=[{name!r}]."
        )
    return feature, encoded_column(feature, values)


def is_moment(cell: Plain) -> bool:
    """Tell whether a cell is a date, or ISO text for one."""
    if isinstance(cell, str):
        return cell[0].isdigit() and from_iso(cell) is not None
    return isinstance(cell, date)


def are_quantities(values: Cells) -> bool:
    """Tell whether a column of text has numbers or dates that have not been converted."""
    sample = sample_of([value for value in values if isinstance(value, str)])
    are_bare = mostly(lambda cell: written_as(cell) in ("number", "date", SECONDS), sample)
    return (are_bare or len(sample) > FEW_LABELS) and kind_of(sample) != "category"


def learnt_category(name: str, values: Cells, reading: Reading) -> tuple[Feature, Floats]:
    """Return the category that has a training column's labels as its levels, and its floats."""
    cells = distinct_cells(values)
    levels = sorted(set(map(label, cells)))
    if len(levels) > MAX_LEVELS:
        raise RegtreeError(f"Column {name!r} has over {MAX_LEVELS:,} levels. Leave it out.")
    coded = bool(cells) and bool not in map(type, cells) and as_floats(cells) is not None
    if coded:
        levels.sort(key=float)
    feature = Feature(name, "category", tuple(levels), coded, reading)
    return feature, encoded_column(feature, values)


def finite_column(name: str, values: Cells) -> Floats:
    """Return a column that must have a finite number in every row: the targets or the weights."""
    floats = as_floats(values)
    if floats is not None and all_finite(floats):
        return floats
    checked = []
    for row, value in enumerate(values):
        with suppress(RegtreeError):
            if isfinite(number := encoded(Feature(name), value, row)):
                checked.append(number)
                continue
        raise RegtreeError(
            f"Row {row}: {name} must be a finite number, not text, NaN or infinity, but is "
            f"{value!r:.60}. Convert or correct it, or drop the row."
        )
    return checked
