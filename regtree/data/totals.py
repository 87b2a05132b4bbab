"""Rows that add up other rows. One would pass for a case with a huge target."""

import re
from collections.abc import Sequence
from math import isclose
from typing import NoReturn

from regtree.data.columns import Column
from regtree.data.text import Text
from regtree.errors import RegtreeError

TOTAL = r"(?i)\b(grand total|(sub-?)?totals?|sum|summe|gesamt)\b:?"


def is_sum(total: float | None, parts: Sequence[float | None]) -> bool:
    """Tell whether a number is the sum of at least two others, up to rounding for display."""
    terms = list(filter(None, parts))
    return bool(total) and len(terms) > 1 and isclose(total or 0.0, sum(terms), rel_tol=1e-4)


def check_totals(text: Text, y: Sequence[float], places: list[int]) -> None:
    """Refuse a totals row, by its label in one of these columns or by its sums.

    "Total" can be a real label, so it counts only if it sums the targets above it, or stands alone
    in the last row.
    """
    last = len(y) - 1
    for place in places:
        lowered = map(str.lower, text.packed[place])
        if any("total" in part or "sum" in part or "gesamt" in part for part in lowered):
            column = text.column(place)
            named = {cell for cell in set(column.cells) if re.search(TOTAL, cell)}
            row = next((row for row, cell in enumerate(column.cells) if cell in named), 0)
            if is_sum(y[row], y[:row]) or (row == last > 0 and re.fullmatch(TOTAL, column.cells[row].strip())):
                refuse(column, row, " If the label is real, use --categorical.")
    if last > 3 and places and is_sum(y[last], y[:last]):
        columns = list(map(text.column, places))
        if all(map(ends_like_a_total, columns)):
            refuse(columns[0], last)


def ends_like_a_total(column: Column) -> bool:
    """Tell whether a column's last cell is empty, a label of its own, or the sum of the others."""
    *above, last = column.plain_numbers() or [None]
    if last is None:
        return not column.cells[-1].strip() or column.cells.count(column.cells[-1]) == 1
    return is_sum(last, above)


def refuse(column: Column, row: int, hint: str = "") -> NoReturn:
    """Raise the error for a totals row."""
    line = column.lines[row]
    raise RegtreeError(
        f"Line {line}, column {column.name!r}: this looks like a totals row. Leave it out with --skip-lines {line}.{hint}"
    )
