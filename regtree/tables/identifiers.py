"""Columns that only tell the rows apart, such as names, serial numbers and row numbers.

A tree can fit its training rows perfectly by such a column, and learn nothing about new ones.
That every value differs is enough to know a label. But areas and prices differ too, so a number
must also be named as an identifier, or count the rows without measuring anything.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, pairwise
from math import sqrt

from ..arithmetic.stats import deviations
from ..inputs.kinds import is_gap
from ..model.schema import Kind
from .text import Column, WholeText

ROW_NUMBER_NAMES = r"Unnamed: 0(\.\d)?|\.\.\.1|rownames"
"""What pandas and R call row numbers that they have written, without a name, and read again."""

IDENTIFIER_NAMES = r"""(?x)
    .*[a-z](Id|ID|No|Nr|Key)                                                 # PassengerId
  | (?i: (.*[\W_])? (id|uid|pk|key|code|no|nr|ref|serial) \.? | id[\W_].*    # house_id, Sr. No.
       | .*\# | (customer|employee|item|order|patient|product|student|user)id
       | (account|case|invoice|obs|order|patient|phone|policy|record|row|serial|subject|ticket)
         [\W_]? (num|number)? )
"""

COUNTER_NAMES = "X|(?i:index|number|rank)"
"""A column with such a name is an identifier if it counts the rows."""

AXIS_NAMES = r"""(?ix) [xt]\d? | (.*[\W_])?
    (time|instant|period|step|trend|age|second|minute|hour|day|week|month|quarter|year)s? ([\W_].*)?
"""
"""A column with such a name measures something even if it counts the rows."""

LEAST_LABELS = 10
LEAST_COUNTED = 21
"""In fewer rows than these, labels may differ, and numbers may count, by chance."""

NEARLY_ALL = 0.9

LEAST_IN_A_GROUP = 10
"""Smaller groups, such as the weeks of a count of days, are too short to show a trend."""


def is_identifier(
    text: WholeText, column: Column, kind: Kind, y: Sequence[float], others: Iterable[Sequence[str]]
) -> bool:
    """Tell whether a column only tells the rows apart. `others` are all but the target, `y`."""
    name = column.name
    if kind == "category":
        return len(column.present()) >= NEARLY_ALL * LEAST_LABELS and nearly_all_differ(column)
    is_unnamed = name == "Feature0" and text.layout.header[:1] == [""]
    if is_unnamed or re.fullmatch(ROW_NUMBER_NAMES, name):
        return are_whole(column.cells)
    first = column.cells[:LEAST_COUNTED]  # most columns show at once that they are no identifier
    if kind == "date" or 2 * len(set(first)) <= len(first) or not are_whole(first):
        return False
    if re.fullmatch(AXIS_NAMES, name):
        return False
    if re.fullmatch(IDENTIFIER_NAMES, name):
        return are_whole(column.cells) and nearly_all_differ(column)
    if not counts_rows(column, text.kept):
        return False
    if re.fullmatch(COUNTER_NAMES, name):
        return True
    # The target follows a measurement, and does so even within groups that the table is sorted by.
    groupings = filter(is_sorted_into_groups, others)
    return not all(follows_row_order(y, groups) for groups in chain([[""] * len(y)], groupings))


def nearly_all_differ(column: Column) -> bool:
    """Tell whether nearly every row that has a value has one of its own."""
    values = set(column.present())
    return len(values) >= NEARLY_ALL * sum(cell in values for cell in column.cells)


def are_whole(cells: Iterable[str]) -> bool:
    """Tell whether these cells are only whole numbers and gaps."""
    return all(cell.strip().removesuffix(".0").isdecimal() or is_gap(cell) for cell in cells)


def counts_rows(column: Column, rows: Sequence[int]) -> bool:
    """Tell whether a column has the number of each of these rows, counting from 0 or from 1."""
    return len(rows) >= LEAST_COUNTED and any(
        all(cell.strip() == str(start + row) for cell, row in zip(column.cells, rows))
        for start in (0, 1)
    )


def follows_row_order(y: Sequence[float], groups: Sequence[str]) -> bool:
    """Tell whether neighbouring rows have more alike targets than their group and chance explain.

    In no order, their correlation is about 0, give or take 1 / sqrt(n).
    """
    residuals: list[float] = []
    for size in Counter(groups).values():
        residuals += deviations(y[len(residuals) : len(residuals) + size], None)
    together = sum(a * b for a, b in pairwise(residuals))
    return together > 2 / sqrt(len(y)) * sum(each * each for each in residuals)


def is_sorted_into_groups(cells: Sequence[str]) -> bool:
    """Tell whether a column has a few values, each of which fills one run of rows."""
    return len(list(groupby(cells))) == len(set(cells)) <= len(cells) / LEAST_IN_A_GROUP
