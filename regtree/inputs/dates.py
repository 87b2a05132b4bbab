"""Dates written as text.

Most dates can be read in only one way. Three small numbers, as in 01/02/03, can be read in three,
so there is a reader for each order.
"""

import re
from datetime import datetime, timedelta
from functools import cache

POSIX_FIRST_YEAR = 1969
SPREADSHEET_FIRST_YEAR = 1930
"""The earliest year that two digits mean. The two conventions disagree on 30 to 68."""

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}"
DATE_START = rf"(?i)\d+[^\d,]|\d{{8}}|Q\d|{MONTH}|{WEEKDAY}"
TIME = r"(?:,?[ T](?P<H>\d\d?):(?P<M>[0-5]\d)(?::(?P<S>[0-5]\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?)?"
ISO = r"""(?xa)
    (\d{4}-\d\d-\d\d)
    (?: [T ] (?!24) (\d\d:\d\d (?::\d\d)?)   # only some versions of Python would take 24:00
        (?:(?<=:\d\d:\d\d)[.,]\d+)?          # a fraction is dropped
        [ ]? (?: Z | UTC | ([+-])(\d\d):?(\d\d)? )? )?
"""

SHAPES = (
    r"(?P<y>\d{4})[-/.年년] ?(?P<m>\d\d?)[-/.月월] ?(?P<d>\d\d?)[.日일]?",  # 2012/3/10
    r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)"  # 20120310, or 20120310T083000
    r"(?:T?(?P<H>\d\d)(?P<M>[0-5]\d)(?P<S>[0-5]\d)?)?(?:\.0+)?",
    r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})",  # 10.03.2012
    rf"(?P<d>\d\d?)(?:st|nd|rd|th)?[-/ ]?(?P<m>{MONTH})[.,]?[-/ ]?(?P<y>\d{{4}}|\d\d)",  # 10-Mar-12
    rf"(?P<m>{MONTH})\.?[- ](?P<d>\d\d?)(?:st|nd|rd|th)?,?[- ](?P<y>\d{{4}})",  # March 10, 2012
    r"(?P<y>(?:19|20)\d\d)[-/年년M] ?(?P<m>\d\d?)[月월]?",  # 2012-03
    r"(?P<m>\d\d?(?=[-/])|\d\d)[-/.](?P<y>(?:19|20)\d\d)",  # 03/2012
    rf"(?P<m>{MONTH})\.?(?:[-/']| '|,? ?(?=\d{{4}}))(?P<y>\d{{4}}|\d\d)",  # Mar-12
    rf"(?P<y>\d{{4}})[-/ ](?P<m>{MONTH})(?:[-/ ](?P<d>\d\d?))?",  # 2012-Mar
    r"(?P<y>\d{4})[- ]?Q(?P<quarter>[1-4])",  # 2012Q1
    r"Q(?P<quarter>[1-4])[-/ ](?P<y>\d{4})",  # Q1 2012
)
"""The ways to write a date that leave no doubt of the order. A month stands for its first day."""

ORDERS = {
    "day first": r"(?P<d>\d\d?)[-/.](?P<m>\d\d?)[-/.](?P<y>\d{4}|\d\d)",
    "month first": r"(?P<m>\d\d?)[-/](?P<d>\d\d?)[-/](?P<y>\d{4}|\d\d)",
    "year first": r"(?P<y>\d\d)[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
}
"""The ways that depend on the order. No country writes the month first with points."""

ORDER_OF_FORMAT = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


def from_iso(text: str) -> datetime | None:
    """Return the moment that ISO 8601 text names, in UTC, or None if it is not such a date.

    >>> from_iso("2012-03-10T08:30+01:00")
    datetime.datetime(2012, 3, 10, 7, 30)
    """
    match = re.fullmatch(ISO, text.strip())
    if not match:
        return None
    day, time, sign, hours, minutes = match.groups("00")
    try:
        moment = datetime.fromisoformat(f"{day} {time}")
        if not match[3]:
            return moment
        return moment - timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
    except (ValueError, OverflowError):
        return None


def read_date(
    text: str, spelling: str = "day first", first_year: int = POSIX_FIRST_YEAR
) -> datetime | None:
    """Return the date that the text is, or None. `spelling` is one of `ORDERS`, or a format.

    >>> print(read_date("10/03/12 1:30 PM"), read_date("Mar-55", first_year=1900))
    2012-03-10 13:30:00 1955-03-01 00:00:00
    """
    if spelling not in ORDERS:
        return read_formatted(text, spelling, first_year)
    if moment := from_iso(text):
        return moment
    if not re.match(DATE_START, text):  # most other text needs none of the patterns
        return None
    for shape in (ORDERS[spelling], *SHAPES):
        if match := whole_pattern(shape).fullmatch(text):
            return from_parts(match.groupdict(""), first_year)
    return None


@cache
def whole_pattern(shape: str) -> re.Pattern[str]:
    """Return the pattern of a date of this shape, perhaps with a weekday and a time."""
    time = "" if "<H>" in shape else TIME
    return re.compile(f"(?:{WEEKDAY},? )?{shape}{time}", re.IGNORECASE | re.ASCII)


def from_parts(parts: dict[str, str], first_year: int) -> datetime | None:
    """Return the date that has these parts, if the calendar has one."""
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year = in_century(year, first_year)
    month = 3 * int(parts["quarter"]) - 2 if "quarter" in parts else month_number(parts["m"])
    hour, minute, second = (int(parts[part] or 0) for part in "HMS")
    time = timedelta(hours=day_hour(hour, parts.get("half", "")), minutes=minute, seconds=second)
    if time > timedelta(days=1):  # 24:00 is the end of a day
        return None
    try:
        return datetime(year, month, int(parts.get("d") or 1)) + time
    except (ValueError, OverflowError):
        return None


def in_century(year: int, first_year: int) -> int:
    """Return the year that ends in the same two digits, among the hundred from `first_year`."""
    return first_year + (year - first_year) % 100


def month_number(month: str) -> int:
    """Return the number of a month, given in digits or by its name."""
    return int(month) if month.isdigit() else MONTHS.index(month[:3].lower()) + 1


def day_hour(hour: float, half: str) -> float:
    """Return an hour on the 24-hour clock. `half` is "am", "pm" or nothing."""
    if not half:
        return hour
    return hour % 12 + (12 if half.lower() == "pm" else 0)


def read_formatted(text: str, pattern: str, first_year: int) -> datetime | None:
    """Return a date in a `strptime` format, or in any other way that has the format's order.

    >>> print(read_formatted("1-2-24 9:30", "%d/%m/%Y", 1969), read_formatted("1/2", "%d/%m", 1969))
    2024-02-01 09:30:00 1900-02-01 00:00:00
    """
    try:
        if not re.search("%[yYGcx]", pattern):  # versions of Python differ on what no year means
            return datetime.strptime(f"{text} 1900", f"{pattern} %Y")
        moment = datetime.strptime(text, pattern)
        if "%y" in pattern:
            return moment.replace(year=in_century(moment.year, first_year))
        return moment
    except (ValueError, re.error):
        order = ORDER_OF_FORMAT.get("".join(re.findall("%([dmyY])", pattern)).lower())
        return read_date(text, order, first_year) if order else from_iso(text)
