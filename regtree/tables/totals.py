"""Finding rows of totals by their arithmetic, since their labels may be in any language.

One number can equal the sum of a few others by chance. So the signs of a total are counted across
the whole row: sums, means, gaps, and a label of its own. Signs of an ordinary row count against.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isclose

from ..inputs.cells import Cells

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
