"""Numbers written as text: with a unit, with marks between the digits, or as a length of time."""

import re
from functools import cache
from math import isfinite

from ..model.schema import DAY
from .dates import day_hour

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
