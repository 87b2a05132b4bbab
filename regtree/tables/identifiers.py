"""Columns that only tell the rows apart, such as names and row numbers.

A tree can fit its training rows perfectly by such a column, and learn nothing about new ones.
"""

import re

from ..model.schema import Feature
from .columns import Column
from .layout import Layout

ROW_NUMBER_NAMES = r"Unnamed: 0(\.\d)?|\.\.\.1|rownames"
"""What pandas and R call row numbers that they have written and then read again."""

COUNTER_NAMES = ("", "X", "index")
LEAST_COUNTER_ROWS = 20
"""A column with such a name holds row numbers only if it counts, and further than this."""

LEAST_IDENTIFIERS = 10
IDENTIFIER_SHARE = 0.9
"""Text with this many values, this share of them different, names rows and does not group them."""


def reason_to_leave_out(column: Column, feature: Feature, layout: Layout, place: int) -> str | None:
    """Return why a column should not be a feature, if it should not."""
    if feature.kind == "category":
        return "nearly every value is different" if names_rows(column) else None
    name = layout.names[place]
    is_doubtful = not name or (name in COUNTER_NAMES and place == 0)
    if not (is_doubtful or re.fullmatch(ROW_NUMBER_NAMES, name)):
        return None
    numbers = [cell.strip() for cell in column.present()]
    if not numbers:
        return "it is empty"
    if len(numbers) < len(column.cells) or not all(map(str.isdecimal, numbers)):
        return None  # row numbers are whole and all different
    is_unnamed_index = not name and place == 0
    is_counter = counts_up(numbers) and len(layout.names) > 2  # else it is the only feature
    if is_unnamed_index or is_counter or not is_doubtful:
        return "it holds row numbers"
    return None


def names_rows(column: Column) -> bool:
    """Tell whether nearly every row has a label of its own."""
    labels = set(column.present())
    rows = sum(cell in labels for cell in column.cells)
    return rows >= LEAST_IDENTIFIERS and len(labels) >= IDENTIFIER_SHARE * rows


def counts_up(numbers: list[str]) -> bool:
    """Tell whether numbers count from 0 or 1, for longer than a toy example would."""
    if len(numbers) <= LEAST_COUNTER_ROWS or numbers[0] not in ("0", "1"):
        return False
    return all(number == str(count) for count, number in enumerate(numbers, int(numbers[0])))
