"""The spellings of numbers, durations and dates, each with a reader and an option.

A *spelling* is a way to read a column: a decimal mark, an order of day and month, or what 4:13
means. Saved models hold these names. That of a number is an example of it, such as "1.234,5".
"""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial

from ..inputs.dates import ORDERS, read_date, read_formatted
from ..inputs.numerals import HOUR, MINUTE, is_currency, read_duration, read_number
from .format import Format

Value = float | datetime

Reader = Callable[[str], Value | None]
"""Gives the value of a text in one spelling, or None if the text is not so spelled."""

PLAIN = "1234.5"
PLAIN_COMMA = "1234,5"
GROUPED = {".": "1,234.5", ",": "1.234,5"}
"""The spellings that may have a mark between thousands, by their decimal marks."""

NUMBERS: dict[str, Reader] = {
    PLAIN: lambda text: read_number(text, ".", ""),
    GROUPED["."]: lambda text: read_number(text, ".", ","),
    PLAIN_COMMA: lambda text: read_number(text, ",", ""),
    GROUPED[","]: lambda text: read_number(text, ",", "."),
}
DURATIONS: dict[str, Reader] = {
    "h:mm": partial(read_duration, step=HOUR),
    "m:ss": partial(read_duration, step=MINUTE),
}
DATE_FORMATS = {"day first": "%d/%m/%Y", "month first": "%m/%d/%Y", "year first": "%y/%m/%d"}


def date_readers(formats: Iterable[str | None], first_year: int) -> dict[str, Reader]:
    """Return a reader for each of these `strptime` formats, and for each order of day and month."""
    readers: dict[str, Reader] = {}
    for pattern in formats:
        if pattern and pattern not in ORDERS:
            readers[pattern] = partial(read_formatted, pattern=pattern, first_year=first_year)
    for name, order in ORDERS.items():
        readers[name] = partial(read_date, order=order, first_year=first_year)
    return readers


def decimal_of(spelling: str) -> str:
    """Return the decimal mark in a spelling of numbers.

    >>> decimal_of("1.234,5")
    ','
    """
    return spelling[-2:-1]


def option_for(spelling: str, form: Format) -> str:
    """Return the option that asks for a spelling.

    >>> option_for("day first", Format())
    "date_format='%d/%m/%Y'"
    """
    if spelling in NUMBERS:
        return form.option("decimal", decimal_of(spelling))
    if spelling in DURATIONS:
        return form.option("time_format", spelling)
    return form.option("date_format", DATE_FORMATS.get(spelling, spelling))


def usual_unit(amounts: Iterable[tuple[str, str]]) -> str:
    """Return the commonest unit. If most numbers have none, return any currency that some have."""
    units = Counter(unit for numeral, unit in amounts if numeral)
    ranked = [unit for unit, _ in units.most_common()]
    if ranked and ranked[0]:
        return ranked[0]
    return next(filter(is_currency, filter(None, ranked)), "")
