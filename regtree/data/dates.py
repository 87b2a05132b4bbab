"""Dates as seconds since 1970. A time with a zone is moved to UTC; one without is taken as it is."""

import re
from datetime import date, datetime, timedelta

from regtree.model.schema import DAY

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
