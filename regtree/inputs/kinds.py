"""What a column of text holds: numbers, dates or labels.

This only tells which. A column that holds quantities is then read as them, or else refused.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from ..model.schema import SECONDS, Kind
from .dates import MONTH, ORDERS, WEEKDAY, read_date
from .gaps import is_gap
from .numerals import (
    CURRENCY,
    HOUR,
    LETTER,
    MINUS,
    amount,
    is_symbol,
    read_duration,
    read_number,
    singular,
)

T = TypeVar("T")

VALUES = ("number", "date", SECONDS)

SAMPLE_SIZE = 500
"""How many cells, spread over a column, are enough to tell what it holds."""

MOST_SHAPES = 12
"""Quantities come in few shapes: one for each unit, or for each month. Addresses come in many."""

MEASURE = rf"""(?x) (?=.{{,30}}$)
    (?! .*\d[-_]\d | [\d\s.,+()]*$ )           # not a range, a serial or a telephone number
    (?! \d+(?:st|nd|rd|th)\b )                 # nor a rank
    [^\w#]*
    (?: {CURRENCY}
      | (?:{LETTER}{{1,2}}|[A-Z]{{3}})[. ]     # Rs 500 is an amount; Store 5 is a name
      | {LETTER}{{1,3}}(?=\d+[.,]\d\d)         # RM12.50 is an amount; A12 is a name
      | {LETTER}+\.[ ]                         # an abbreviation, such as approx. 5
      | {LETTER}+[-. ]*(?=(?:19|20)\d\d$)      # a part of a year, such as Spring 2020
      | (?i:{MONTH})[-. ] )?
    (?:[-(\s.]|{MINUS})* (?!0\d\d) \d              # only a code starts with zeros
"""
"""How a quantity with words or signs in it starts, whether or not it can be read."""

TIMESTAMP = rf"(?i)\d{{4}}-\d\d-\d\d(?![-\w])|\d{{4}}-\d\d-\d\dT|{WEEKDAY},? .{{,20}}\d:\d\d"
"""How text starts that is surely meant as a date, whether or not it can be read."""


def written_as(cell: str) -> str:
    """Return "number", "date", `SECONDS`, the unit of a measurement, or "" for anything else.

    >>> [written_as(cell) for cell in ("$1,200", "Jan-22", "60 bhp", "Store 12")]
    ['number', 'date', 'bhp', '']
    """
    if cell.removeprefix("-").replace(".", "", 1).isdecimal():
        return "number"  # the usual answers come before the patterns, which are slow to compile
    if not any(map(str.isdecimal, cell)):
        return ""
    if is_date(cell) or re.match(TIMESTAMP, cell):
        return "date"
    if len(re.findall(r"\d+", cell)) > 1 and read_duration(cell, HOUR) is not None:
        return SECONDS  # 5m alone may be metres
    numeral, unit = amount(cell)
    if read_number(numeral, ".", ",") is None and read_number(numeral, ",", ".") is None:
        return ""
    if is_symbol(unit):
        return "number"
    return unit if re.match(MEASURE, cell) else ""


def is_date(cell: str) -> bool:
    """Tell whether a cell is a date in any order."""
    return any(read_date(cell, order) for order in ORDERS.values())


def is_value(cell: str) -> bool:
    """Tell whether a cell is a number, a date or a duration, and could not be a label."""
    return written_as(cell) in VALUES


def spread(cells: Sequence[str]) -> Sequence[str]:
    """Return at most `SAMPLE_SIZE` cells, evenly spaced."""
    return cells[:: len(cells) // SAMPLE_SIZE + 1]


def present(cells: Sequence[str]) -> Sequence[str]:
    """Return the cells that could be values, without the spaces around them."""
    return [cell.strip() for cell in cells if not is_gap(cell)]


def sample_of(cells: Sequence[str]) -> Counter[str]:
    """Count some of a column's cells, without the missing ones."""
    filled = present(spread(cells))
    if 2 * len(filled) < SAMPLE_SIZE:  # the column is short, or mostly gaps
        filled = spread(present(cells))
    return Counter(filled)


def are_most(cells: Collection[str], sample: Counter[str]) -> bool:
    """Tell whether these are most of the different cells, or fill half of the rows.

    Either will do: a column of numbers may have one word many times, or many words once.
    """
    rows = sum(sample[cell] for cell in cells)
    return 2 * len(cells) > len(sample) or 2 * rows >= max(sample.total(), 1)


def mostly(test: Callable[[T], object], cells: Collection[T]) -> bool:
    """Tell whether more than half of the cells pass a test."""
    return 2 * len(list(filter(test, cells))) > len(cells)


def are_durations(sample: Counter[str]) -> bool:
    """Tell whether most cells are lengths of time, and some could be nothing else."""
    if not mostly(lambda cell: read_duration(cell, HOUR) is not None, sample):
        return False
    return SECONDS in map(written_as, sample)


def shape(cell: str) -> str:
    """Return what is left of a cell when its numbers are made alike.

    >>> shape("-1,200.5 kg"), shape("5 ft 11 in")
    ('0kg', '0ft0in')
    """
    unsigned = re.sub(rf"[-()\s]|{MINUS}", "", cell)
    return singular(re.sub(r"\d(?:[\d.,]|['’]\d{3})*", "0", unsigned))


def kind_of(sample: Counter[str]) -> Kind:
    """Return what a column holds. A few stray words do not make numbers a category."""
    ways = {cell: written_as(cell) for cell in sample}
    values = [cell for cell in sample if ways[cell] in VALUES]
    if are_most(values, sample):
        return "date" if mostly(lambda cell: ways[cell] == "date", values) else "number"
    if not sample or (values and are_durations(sample)):
        return "number"
    measures = {cell for cell in sample if re.match(MEASURE, cell)}.difference(values)
    quantities = [*values, *measures]
    shapes = len(set(map(shape, measures)))
    shapes_recur = shapes <= MOST_SHAPES and len(quantities) >= 2 * shapes
    return "number" if shapes_recur and are_most(quantities, sample) else "category"
