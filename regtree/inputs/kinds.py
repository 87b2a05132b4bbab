"""What a column of text holds: numbers, dates or labels.

A plain number or a date speaks for itself. Other quantities have the shape of ordinary labels:
60 bhp is like 2XL, and 9:30 like 16:10. For those, the whole column must give the evidence.
A column that holds quantities is then read as them, or else refused.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from ..model.schema import SECONDS, Kind
from .spellings import (
    CURRENCY,
    LETTER,
    MINUS,
    MONTH,
    ORDERS,
    WEEKDAY,
    is_duration,
    is_symbol,
    numeral_and_unit,
    read_date,
    read_number,
    singular,
)

MISSING_LABELS = frozenset(
    "NA N/A n/a NaN nan NAN null NULL ? <NA> NaT \\N #N/A #NA #DIV/0! #VALUE! #REF! #NAME? #NUM! "
    "#NULL! #SPILL! #CALC! #NV #WERT! Err:502".split()
) | {""}
"""What means "missing" in any column of a file."""

DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")
MISSING_VALUES = {*map(str.lower, MISSING_LABELS), *DASHES, "none", "n.a.", "--", "."}
"""What, in lower case, means "missing" among numbers or dates."""

SAMPLE_SIZE = 500
"""How many cells, spread over a column, are enough to tell what it holds."""

GOLDEN_RATIO = 1.618033988749895

MOST_OUTLINES = 12
"""Quantities come in few outlines: one for each unit, or each month. Addresses come in many."""

MOST_CLASSES = 12
"""So few different cells, if they recur, can be classes: studio, 1 bed, 2 beds."""

MEASURE = rf"""(?x) (?=.{{,30}}$)
    (?! .*\d \S{{,3}} \s* (?:[-_:x]|{MINUS}|to) \s* \W? \d )  # not a range, a ratio or a size
    (?! [\d\s.,+()\[\]]*$ )                    # nor a bin, a version or a telephone number
    (?! \d+(?:st|nd|rd|th)\b )                 # nor a rank
    (?! \d+[- ]?[A-Z]\d | \d{{3,}}/\d )        # nor a period, such as 2020-W01 or 2020/21
    [-(<>~≤≥≈=\s]*
    (?: {CURRENCY}
      | [A-Z]{{3}}[ ](?=-?\d+[.,]\d)           # ZMW 5.50 is an amount; SKU 550 is a name
      | [a-z]{LETTER}+\.[- ]                   # an abbreviation, such as approx. 5
      | {LETTER}{{3,}}[-. ]+(?=(?:19|20)\d\d$) # a month in another language, such as Okt 2020
      | (?i:{MONTH})[-. ] )?
    (?:[-(\s.]|{MINUS})* (?!0\d\d) \d          # only a code starts with zeros
"""
"""How a quantity with words or signs in it starts, whether or not it can be read."""

LETTERED = r"\d+[A-H]+"
"""How seats, flats and school classes are numbered."""

TIMESTAMP = rf"""(?ix) \d{{4}}-\d\d-\d\d (?:T|(?![-\w])) | {WEEKDAY},?[ ].{{,20}}\d:\d\d
    | (?: (?:\d\d?[-/ ])? {MONTH} (?:\.?[-/ ]\d\d?)? | \d\d/0\d | 0\d/\d\d ) $  # with no year
"""
"""How text starts that is surely meant as a date, whether or not it can be read."""

SEASONS = {f"20{year:02}{mark}{year + 1:02}" for year in range(12) for mark in "-/"}
"""Each is also a month, as 2009-10 is. It takes other months beside them to show that."""


def is_gap(cell: str) -> bool:
    """Tell whether a cell means "missing" among numbers or dates."""
    return cell.strip().lower() in MISSING_VALUES


def is_plain_number(text: str) -> bool:
    """Tell whether a text is only digits, with perhaps a minus and a point."""
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def written_as(cell: str) -> str:
    """Return "number", "date", `SECONDS`, the unit of a measurement, or "" for anything else.

    >>> [written_as(cell) for cell in ("$1,200", "Jan-22", "60 bhp", "Store 12")]
    ['number', 'date', 'bhp', '']
    """
    if is_plain_number(cell):
        return "number"  # the usual answers come before the patterns, which are slow to compile
    is_name = cell[:1].isalpha() and cell[1:].isdecimal()  # such as B6
    if is_name or not any(map(str.isdecimal, cell)) or cell in SEASONS:
        return ""
    if any(read_date(cell, order) for order in ORDERS) or re.match(TIMESTAMP, cell):
        return "date"
    if len(re.findall(r"\d+", cell)) > 1 and is_duration(cell):
        return SECONDS  # 5m alone may be metres
    numeral, unit = numeral_and_unit(cell)
    if read_number(".", ",", numeral) is None and read_number(",", ".", numeral) is None:
        return ""
    if is_symbol(unit):
        return "number"
    return unit if re.match(MEASURE, cell) else ""


def spread(cells: Sequence[str], most: int = SAMPLE_SIZE) -> Sequence[str]:
    """Return at most so many cells, from all over a column.

    Even steps could meet only one of some labels that take turns. Steps of the golden ratio cannot.
    """
    if len(cells) <= most:
        return cells
    return [cells[int(step * GOLDEN_RATIO * len(cells)) % len(cells)] for step in range(most)]


def sample_of(cells: Sequence[str]) -> Counter[str]:
    """Count some of a column's cells, without the missing ones and the spaces around the rest."""
    gaps = set(filter(is_gap, set(cells)))
    return Counter(map(str.strip, spread([cell for cell in cells if cell not in gaps])))


def mostly(test: Callable[[Any], object], cells: Collection[object]) -> bool:
    """Tell whether more than half of the cells pass a test."""
    return 2 * len(list(filter(test, cells))) > len(cells)


def outline(cell: str) -> str:
    """Return what is left of a cell when its numbers are made alike.

    >>> outline("-1,200.5 kg"), outline("5 ft 11 in")
    ('0kg', '0ft0in')
    """
    unsigned = re.sub(rf"[-()\s]|{MINUS}", "", cell)
    return singular(re.sub(r"\d(?:[\d.,]|['’]\d{3})*", "0", unsigned))


def kind_of(sample: Counter[str]) -> Kind:
    """Return what a column holds. A few stray words do not make numbers a category.

    A column of numbers may have one word many times, or many words once. So it is enough that
    numbers are most of the different cells, or fill half of the rows.
    """
    are_classes = 0 < len(sample) <= min(MOST_CLASSES, sample.total() / 2)
    if are_classes and all(cell.startswith("(") for cell in sample):
        return "category"  # brackets are a minus only beside numbers that have none
    ways = {cell: written_as(cell) for cell in sample}
    values = [cell for cell in sample if ways[cell] in ("number", "date")]
    if 2 * len(values) > len(sample) or 2 * sum(sample[cell] for cell in values) >= sample.total():
        return "date" if mostly(lambda cell: ways[cell] == "date", values) else "number"
    units = {ways[cell] for cell in sample if cell != "0"}  # zero needs no unit
    if "" not in units and (len(units) == 1 or SECONDS in units):
        return "number"
    if are_classes:
        return "category"
    measures = [cell for cell in sample if ways[cell] or re.match(MEASURE, cell)]
    measures = [cell for cell in measures if not re.fullmatch(LETTERED, cell)]
    outlines_recur = len(set(map(outline, measures))) <= min(MOST_OUTLINES, len(measures) / 2)
    return "number" if outlines_recur and 2 * len(measures) > len(sample) else "category"
