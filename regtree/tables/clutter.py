"""What a table holds beside its data: columns of identifiers, and rows of totals.

A tree can fit its training rows perfectly by a name, a serial number or a row number, and learn
nothing about new ones. That every value differs is enough to know a label. But areas and prices
differ too, so a number must also be named as an identifier, or count the rows without measuring
anything.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from math import isclose, sqrt

from ..arithmetic.stats import deviations
from ..inputs.cells import Cells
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


# A row of totals is found by its arithmetic, since its label may be in any language. One number can
# equal the sum of a few others by chance. So the signs of a total are counted across the whole row:
# sums, means, gaps, and a label of its own. Signs of an ordinary row count against.

ROUNDING = 2e-3
"""How far, in proportion, a total may be off after its terms were rounded for display."""

NEAR_THE_MEAN = 0.01
"""How far an average may be off, as a share of a typical value's distance from the mean."""

ENOUGH_SIGNS = 3

MANY_TERMS = 6
"""A sum of this many terms is so unlikely to be chance that it needs no other sign."""

LONGEST_FOOTER = 5
"""A table may end in several rows of figures, such as a count, an average and a total."""

MOST_TRIALS = 20
"""After this many sums that were only chance, the search for subtotals ends. Each takes a pass."""


def totals_rows(y: Sequence[float], features: list[Cells]) -> list[int]:
    """Return rows that sum or average others: all the subtotals, or else one grand total."""
    columns = [y, *features]
    if rows := subtotals(y, columns):
        return rows
    for row, left_out in dict.fromkeys(suspects(y, columns)):
        others = [other for other in range(len(y)) if other not in left_out]
        if signs(columns, row, others) >= ENOUGH_SIGNS:
            return [row]
    return []


def subtotals(y: Sequence[float], columns: list[Cells]) -> list[int]:
    """Return the rows that each sum the run of rows above. One alone needs one more sign."""
    signs_by_row = {}
    start = trials = 0
    running = 0.0
    for row, target in enumerate(y):
        if abs(target - running) < ROUNDING * abs(target) and trials < MOST_TRIALS:
            if (count := signs(columns, row, range(start, row))) >= ENOUGH_SIGNS:
                signs_by_row[row] = count
                start = row + 1
                running = 0.0
                continue
            trials += 1
        running += target
    return list(signs_by_row) if sum(signs_by_row.values()) > ENOUGH_SIGNS else []


def suspects(y: Sequence[float], columns: list[Cells]) -> Iterator[tuple[int, Sequence[int]]]:
    """Yield each row that is worth a count of its signs, with the rows that it would not sum up.

    A grand total is at the foot of the table, or at its head, or wherever sorting put the largest.
    """
    rows = range(len(y))
    footers = [rows[-length:] for length in range(2, LONGEST_FOOTER + 1) if length < len(y) / 2]
    numbers = [column for column in columns if isinstance(next(filter(None, column), None), float)]
    totals = [sum(filter(None, column)) for column in numbers]
    for left_out in rows[-1:], (0,), (y.index(max(y)),), *footers:
        for column, total in zip(numbers, totals):
            rest = total - sum(column[row] or 0 for row in left_out)
            for row in left_out:
                if is_near(column[row] or 0, rest):
                    yield row, left_out
    if is_mean(y[-1], y):
        yield rows[-1], rows[-1:]


def signs(columns: list[Cells], row: int, rows: Sequence[int]) -> int:
    """Count the signs that a row sums up some other rows."""
    by_cell = []
    marks = set()  # a gap counts once, and so does a label of its own
    for column in columns:
        cell = column[row]
        others = [column[other] for other in rows]
        if isinstance(cell, float):
            by_cell.append(number_signs(cell, others))
        elif cell in others:
            is_in_a_group = cell is not None and len(set(others)) > 1
            by_cell.append(-1 if is_in_a_group else 0)
        elif cell is None or isinstance(cell, str):
            marks.add(type(cell))
    if len(rows) < (2 if marks else 3):  # 1, 2, 3 is no total
        return 0
    if max(by_cell) == 1 and 2 * by_cell.count(1) < len(by_cell):
        return 0  # among many columns, a few show a weak sign by chance
    count = sum(by_cell) + len(marks)
    if len(rows) > 2 and marks and min(by_cell) > 0:
        count += 1  # nothing in the row is ordinary
    return count


def number_signs(number: float, others: Cells) -> int:
    """Count the signs that a number sums up others. The more terms, the less likely is chance."""
    present = [other for other in others if other is not None]
    if not present or number in present:
        return 0
    terms = [other for other in present if other != 0]
    is_sum = len(terms) >= 2 and is_near(number, sum(terms)) and not doubles([*terms, number])
    if min(present) <= number <= max(present):  # so it could well be one more like them
        return 1 if is_sum or is_mean(number, present) else 0
    if not is_sum:
        return -1  # it cannot be any kind of average either
    if min(terms) < 0 < max(terms) and abs(number) < 2 * max(map(abs, terms)):
        return 1  # terms that cancel leave a sum that is much like one of them
    if len(terms) >= MANY_TERMS:
        return ENOUGH_SIGNS
    if 2 * len(terms) <= len(others):  # a few small counts among zeros often add up by chance
        return 0
    return 1 if len(terms) == 2 else 2


def doubles(numbers: list[float]) -> bool:
    """Tell whether numbers keep doubling, as 1, 2, 4, 8 do. Then each is about the sum so far."""
    largest = sorted(set(map(abs, numbers)))[-MANY_TERMS:]
    return len(largest) == MANY_TERMS and all(1.5 < b / a < 2.5 for a, b in pairwise(largest))


def is_near(number: float, total: float) -> bool:
    """Tell whether a number is this total, which is not zero, apart from rounding."""
    return total != 0 and isclose(number, total, rel_tol=ROUNDING)


def is_mean(number: float, values: Sequence[float]) -> bool:
    """Tell whether a number is the mean of values that vary, apart from rounding."""
    mean = sum(values) / len(values)
    typical_distance = sum(abs(value - mean) for value in values) / len(values)
    return abs(number - mean) < NEAR_THE_MEAN * typical_distance
