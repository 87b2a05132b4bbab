"""How files spell numbers, dates and missing values.

A *spelling* is a way to read a column: a decimal mark for numbers, or an order for dates. Most
cells read the same in every spelling that reads them at all. A few, like `1,234` and `01/02/2024`,
do not, and need another cell of their column to settle it.
"""

import re
from collections.abc import Callable
from datetime import datetime
from math import isfinite

from ..inputs.cells import from_iso

Value = float | datetime
Reader = Callable[[str], Value | None]

MISSING_LABELS = frozenset(
    "NA N/A n/a NaN nan NAN null NULL ? <NA> NaT \\N #N/A #NA #DIV/0! #VALUE! #REF! #NAME? #NUM! "
    "#NULL! #SPILL! #CALC! #NV #WERT! Err:502".split()
) | {""}
"""What means "missing" in any column."""

MISSING_VALUES = frozenset(label.lower() for label in MISSING_LABELS) | {
    "none",
    "n.a.",
    "-",
    "--",
    ".",
}
"""What, in lower case, means "missing" among numbers or dates."""

CURRENCY = r"(?:[$€£¥₹]|EUR|USD|GBP|CHF)"
MONTHS = (
    "january february march april may june july august september october november december".split()
)
TIME = r"(?:,?[ T](\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)?)?"


def number_reader(decimal: str, thousands: str) -> Reader:
    """Return a reader of numbers with this decimal mark, and any of these marks between thousands.

    >>> number_reader(",", ".")("1.234,5"), number_reader(".", ",")("1,23")
    (1234.5, None)
    """
    mark = re.escape(decimal)
    group = f"[{thousands} \u00a0\u202f'\u2019]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    pattern = rf"([-+\u2212]?)(?:{CURRENCY}\s?)?(-?)({whole})?(?:{mark}(\d*))?([eE][-+]?\d+)?(?:\s?{CURRENCY})?"

    def read(cell: str) -> float | None:
        match = re.fullmatch(pattern, cell)
        if not match or not (match[3] or match[4]) or (match[1] and match[2]):
            return None
        sign = "-" if match[2] or match[1] not in ("", "+") else ""
        digits = "".join(filter(str.isdigit, match[3] or "0"))
        number = float(f"{sign}{digits}.{match[4] or 0}{match[5] or ''}")
        return number if isfinite(number) else None

    return read


def date_reader(day_first: bool) -> Reader:
    """Return a reader of ISO dates and the common spreadsheet ones.

    >>> date_reader(day_first=True)("10/03/2012 1:30 PM"), date_reader(False)("10-Mar-12")
    (datetime.datetime(2012, 3, 10, 13, 30), datetime.datetime(2012, 3, 10, 0, 0))
    """
    shapes = {
        r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)": "ymd",
        r"(\d\d?)\.(\d\d?)\.(\d{4}|\d\d)": "dmy",
        r"(\d\d?)[-/](\d\d?)[-/](\d{4}|\d\d)": "dmy" if day_first else "mdy",
        r"(\d\d?)[- ]([a-z]{3,9})\.?[- ](\d{4}|\d\d)": "dmy",
        r"([a-z]{3,9})\.? (\d\d?),? (\d{4})": "mdy",
    }

    def read(cell: str) -> datetime | None:
        dashed = re.sub(r"^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)", r"\1-\2-\3T\4:\5:\6", cell)
        if iso := from_iso(dashed + "-01" if re.fullmatch(r"(19|20)\d\d-\d\d", cell) else dashed):
            return iso
        for shape, order in shapes.items():
            if match := re.fullmatch(shape + TIME, cell, re.IGNORECASE | re.ASCII):
                return moment(dict(zip(order, match.groups())), *match.groups()[3:])
        return None

    return read


def moment(
    parts: dict[str, str],
    hour: str | None,
    minute: str | None,
    second: str | None,
    half: str | None,
) -> datetime | None:
    """Return the date with these parts, if there is one. Years 69 to 99 are 1969 to 1999."""
    year, month, hours = int(parts["y"]), parts["m"].lower(), int(hour or 0)
    if len(parts["y"]) == 2:
        year += 1900 if year >= 69 else 2000
    if half:
        hours = hours % 12 + 12 * (half.lower() == "pm")
    named = (number for number, name in enumerate(MONTHS, 1) if name.startswith(month))
    try:
        return datetime(
            year,
            int(month) if month.isdigit() else next(named, 0),
            int(parts["d"]),
            hours,
            int(minute or 0),
            int(second or 0),
        )
    except ValueError:
        return None


def format_reader(date_format: str) -> Reader:
    """Return a reader of dates in a `strptime` format, and of ISO dates."""

    def read(cell: str) -> datetime | None:
        try:
            return datetime.strptime(cell, date_format)
        except (ValueError, re.error):
            return from_iso(cell)

    return read


def percent_reader(read: Reader) -> Reader:
    """Return a reader that also takes 12.5% as 0.125, as a spreadsheet does."""

    def read_percent(cell: str) -> Value | None:
        value = read(cell.removesuffix("%").rstrip())
        return (
            float(f"{value / 100:.15g}")
            if isinstance(value, float) and cell.endswith("%")
            else value
        )

    return read_percent


NUMBERS: dict[str, Reader] = {
    "1234.5": percent_reader(number_reader(".", "")),
    "1,234.5": percent_reader(number_reader(".", ",")),
    "1234,5": percent_reader(number_reader(",", "")),
    "1.234,5": percent_reader(number_reader(",", ".")),
}
DATES: dict[str, Reader] = {
    "day first": date_reader(day_first=True),
    "month first": date_reader(day_first=False),
}
PLAIN = "1234.5"


def is_value(cell: str) -> bool:
    """Tell whether a cell is a number or a date in any spelling."""
    if cell.replace(".", "", 1).lstrip("-").isdecimal() and len(cell) < 99 and "--" not in cell:
        return True  # the usual answers come before the patterns, which are slow to compile
    if cell.isidentifier():
        return False
    return any(map(str.isdigit, cell)) and any(
        read(cell) is not None for read in (*NUMBERS.values(), *DATES.values())
    )
