"""Dates, numbers and durations, written as text.

Most dates can be read in only one way. Three small numbers, as in 01/02/03, can be read in three,
and 1,234 and 4:13 in two. So each reader here is told which spelling to try.
"""

import re
from datetime import datetime, timedelta
from functools import cache
from math import isfinite

from ..model.schema import DAY

POSIX_FIRST_YEAR = 1969
SPREADSHEET_FIRST_YEAR = 1930
"""The earliest year that two digits mean. The two conventions disagree on 30 to 68."""

MONTHS = dict(zip("jan feb mar apr may jun jul aug sep oct nov dec".split(), range(1, 13)))
MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}"
DATE_START = rf"(?i)\d+[^\d,]|\d{{8}}|Q\d|{MONTH}|{WEEKDAY}"
TIME = r"(?:,?[ T](?P<H>\d\d?):(?P<M>[0-5]\d)(?::(?P<S>[0-5]\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?)?"
ISO = r"""(?xa)
    (\d{4}-\d\d-\d\d)
    (?: [T ] (?!24) (\d\d:\d\d (?::\d\d)?)   # only a file may have 24:00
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
    except ValueError, OverflowError:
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
    if "quarter" in parts:
        month = 3 * int(parts["quarter"]) - 2
    else:
        month = MONTHS.get(parts["m"][:3].lower()) or int(parts["m"])
    hour, minute, second = (int(parts[part] or 0) for part in "HMS")
    time = timedelta(hours=day_hour(hour, parts.get("half", "")), minutes=minute, seconds=second)
    if time > timedelta(days=1):  # 24:00 is the end of a day
        return None
    try:
        return datetime(year, month, int(parts.get("d") or 1)) + time
    except ValueError, OverflowError:
        return None


def in_century(year: int, first_year: int) -> int:
    """Return the year that ends in the same two digits, among the hundred from `first_year`."""
    return first_year + (year - first_year) % 100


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
        if not re.search("%[yYGcx]", pattern):  # Python refuses a day that has no year
            return datetime.strptime(f"{text} 1900", f"{pattern} %Y")
        moment = datetime.strptime(text, pattern)
        if "%y" in pattern:
            return moment.replace(year=in_century(moment.year, first_year))
        return moment
    except ValueError, re.error:
        order = ORDER_OF_FORMAT.get("".join(re.findall("%([dmyY])", pattern)).lower())
        return read_date(text, order, first_year) if order else from_iso(text)


# Numbers, with a unit or with marks between the digits, and lengths of time.

CURRENCY = (
    r"(?:[A-Z]{0,2}[$¢-¥֏؋৳฿៛₠-⃀﷼＄￠￡￥￦]|Rs\.?|Rp\.?|RM|kr\.?|zł|Kč"
    r"|AED|AUD|BRL|CAD|CHF|CNY|CZK|DKK|EUR|GBP|HKD|HUF|IDR|INR|JPY|KRW|MXN|NOK|NZD|PLN|SEK|SGD|USD|ZAR)"
)
"""Any other word before a number may as well be the start of a name, such as SKU 550."""

MINUS = "[\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}]"
LETTER = r"[^\W\d_]"

AMOUNT = rf"""(?x) (?=.{{1,100}}$)
    (?P<sign1> [-+(]? ) \s*
    (?P<before> {CURRENCY} | {LETTER}+\. | {LETTER}{{1,3}} | ) \s*
    (?P<sign2> [-(]? )
    (?P<digits> [.,]?\d (?:[\d.,'’\s]*\d)? (?:[eE][-+]?\d+)? )
    (?: [.,]- | \. )?                           # 12,- is a price with no cents
    (?P<sign3> \) | -(?!\w) | ) (?: \s* | - )   # the hyphen of 4-door is no minus
    (?P<after> (?: {LETTER} | {CURRENCY} | [%‰°℃℉㎡/"'+] ) [^,;|\t()]{{0,19}}? | )
    (?P<sign4> [-)]? )
"""
"""A number with a unit before or after it. Its sign may stand on either side of either."""

SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
"""Accountants put a negative number in brackets."""

ACCOUNTING_ZERO = rf"{CURRENCY}\s*-|-\s*{CURRENCY}"

THOUSANDS_GAPS = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}'’"
"""What may part thousands whatever the decimal mark is."""

CLOCK = r"""(?xia)
    (?: (?P<days>-?\d{1,9}) [ ]days?,?[ ]\+? )?
    (?P<minus>-?) (?P<parts> \d{1,9} (?::[0-5]\d){1,2} (?:[.,]\d+)? ) [ ]? (?P<half>[ap]m)?
"""
TIME_IN_WORDS = r"""(?xia) (?=\d)
    (?: (\d{1,9}) [ ]? (?:d|days?)           [ ,]* )?
    (?: (\d{1,9}) [ ]? (?:h|hrs?|hours?)     [ ,]* )?
    (?: (\d{1,9}) [ ]? (?:m|mins?|minutes?)  [ ,]* )?
    (?: (\d{1,9}) [ ]? (?:s|secs?|seconds?) )?
"""
HOUR = 3600
MINUTE = 60


def numeral_and_unit(text: str) -> tuple[str, str]:
    """Return a number that is still text, and its unit. Both are empty if the text is no number.

    >>> numeral_and_unit("($1,200)"), numeral_and_unit("60 bhp")
    (('-1,200', '$'), ('60', 'bhp'))
    """
    unit = text.rstrip("0123456789.,")
    if unit in ("", "$", "€", "£") and text[-1:].isdigit():  # the usual cases need no pattern
        return text.removeprefix(unit), unit
    if not text.isascii():
        text = re.sub(MINUS, "-", text)
    match = re.fullmatch(AMOUNT, text)
    if not match:
        return ("0", "") if re.fullmatch(ACCOUNTING_ZERO, text) else ("", "")
    sign1, before, sign2, digits, sign3, after, sign4 = match.groups()
    sign = SIGNS.get(sign1 + sign2 + sign3 + sign4)
    if sign is None:
        return "", ""
    if after == "%":
        digits += "e-2"  # 12.5% is 0.125, as in a spreadsheet
    return sign + digits, singular(before + after.rstrip())


def singular(unit: str) -> str:
    """Return a unit without its plural s, so that 1 day and 2 days agree. "ms" stays as it is."""
    return unit.removesuffix("s") if len(unit) > 2 else unit


def is_currency(unit: str) -> bool:
    """Tell whether a unit is a currency sign."""
    return re.fullmatch(CURRENCY, unit) is not None


def is_symbol(unit: str) -> bool:
    """Tell whether a unit is one that a spreadsheet adds to a number: a currency, % or none."""
    return unit in ("", "%") or is_currency(unit)


def read_number(decimal: str, thousands: str, numeral: str) -> float | None:
    """Return a number that has this decimal mark, and this mark or a space between thousands.

    >>> read_number(",", ".", "1.234,5"), read_number(".", ",", "1,23")
    (1234.5, None)
    """
    if not number_pattern(decimal, thousands).fullmatch(numeral):
        return None
    for gap in thousands + THOUSANDS_GAPS:
        if gap in numeral:
            numeral = numeral.replace(gap, "")
    number = float(numeral.replace(decimal, "."))
    return number if isfinite(number) else None


@cache
def number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """Return the pattern of a number with these marks. India writes 1,234,567 as 12,34,567."""
    gap = f"[{thousands}{THOUSANDS_GAPS}]"
    western = rf"[1-9]\d?\d?(?:{gap}\d\d\d)+"
    indian = rf"[1-9]\d?(?:{gap}\d\d)+{gap}\d\d\d"
    return re.compile(rf"-?(?=.?\d)(?:\d*|{western}|{indian})(?:[{decimal}]\d+)?(?:[eE][-+]?\d+)?")


def is_duration(text: str) -> bool:
    """Tell whether a text is a duration or a time of day, in either form."""
    return bool(re.fullmatch(CLOCK, text) or re.fullmatch(TIME_IN_WORDS, text))


def read_duration(form: str, text: str) -> float | None:
    """Return a duration, or a time of day, in seconds. `form` says what two parts such as 4:13 are.

    Only seconds have a fraction, and only hours have AM or PM. So those fit just one form.

    >>> [read_duration("m:ss", text) for text in ("4:13", "1:00:05", "2h", "4:13 PM")]
    [253.0, 3605.0, 7200.0, None]
    """
    if match := re.fullmatch(TIME_IN_WORDS, text):
        days, hours, minutes, seconds = map(float, match.groups("0"))
        return days * DAY + hours * HOUR + minutes * MINUTE + seconds
    match = re.fullmatch(CLOCK, text)
    if not match:
        return None
    parts = match["parts"].replace(",", ".").split(":")
    if len(parts) == 2:
        if form == "h:mm" and parts[1].isdigit():
            parts.append("0")
        elif form == "m:ss" and not match["half"]:
            parts.insert(0, "0")
        else:
            return None
    hours, minutes, seconds = map(float, parts)
    seconds += day_hour(hours, match["half"]) * HOUR + minutes * MINUTE
    return int(match["days"] or 0) * DAY + (-seconds if match["minus"] else seconds)
