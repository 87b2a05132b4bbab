"""Finding rows of totals by their arithmetic, since their labels may be in any language.

One number can equal the sum of a few others by chance. So the signs of a total are counted across
the whole row: sums, means, gaps, and a label of its own. Signs of an ordinary row count against.
"""

from collections.abc import Iterator, Sequence
from math import isclose

from ..inputs.cells import Cells

ROUNDING = 2e-3
"""How far, in proportion, a total may be off after its terms were rounded for display."""

ENOUGH_SIGNS = 3

MOST_TRIALS = 20
"""After this many sums that were only chance, the search for subtotals ends. Each takes a pass."""


def totals_rows(y: Sequence[float], features: list[Cells]) -> list[int]:
    """Return the rows that sum or average others."""
    columns = [y, *features]
    return subtotals(y, columns) or list(grand_totals(y, columns))[:1]


def grand_totals(y: Sequence[float], columns: list[Cells]) -> Iterator[int]:
    """Yield those of the last, the first and the largest row that sum up all the others."""
    sums = [(column, sum(filter(None, column))) for column in columns if has_numbers(column)]
    for row in dict.fromkeys([len(y) - 1, 0, y.index(max(y))]):
        is_half = any(is_near(2 * (column[row] or 0), total) for column, total in sums)
        if is_half or (row == len(y) - 1 and is_mean(y[row], y)):
            others = [[*column[:row], *column[row + 1 :]] for column in columns]
            if signs([column[row] for column in columns], others) >= ENOUGH_SIGNS:
                yield row


def subtotals(y: Sequence[float], columns: list[Cells]) -> list[int]:
    """Return the rows that each sum the run of rows above. One alone needs one more sign."""
    found: dict[int, int] = {}
    start = trials = 0
    running = 0.0
    for row, target in enumerate(y):
        if abs(target - running) < ROUNDING * abs(target) and trials < MOST_TRIALS:
            count = signs([c[row] for c in columns], [c[start:row] for c in columns])
            if count >= ENOUGH_SIGNS:
                found[row] = count
                start, running = row + 1, 0.0
                continue
            trials += 1
        running += target
    return list(found) if sum(found.values()) > ENOUGH_SIGNS else []


def signs(row: Cells, parts: Sequence[Cells]) -> int:
    """Count the signs that a row sums up some others, whose columns are `parts`."""
    count = 0
    marks = set()
    for cell, others in zip(row, parts):
        if isinstance(cell, float):
            count += arithmetic_signs(cell, others)
        elif cell not in others:
            if cell is None or isinstance(cell, str):
                marks.add(type(cell))  # a gap counts once, and so does a label of its own
        elif cell is not None and len(set(others)) > 1:
            count -= 1  # it belongs to one of several groups
    if len(parts[0]) < 2 or (len(parts[0]) == 2 and not marks):  # 1, 2, 3 is no total
        return 0
    return count + len(marks)


def arithmetic_signs(number: float, others: Cells) -> int:
    """Count the signs that a number sums up others. The more terms, the less likely is chance."""
    present = [other for other in others if other is not None]
    terms = list(filter(None, present))
    if len(terms) >= 2 and is_near(number, sum(terms)):
        if len(terms) >= 6:
            return 3
        if 2 * len(terms) > len(others):
            return 1 if len(terms) == 2 else 2
    elif present and not min(present) <= number <= max(present):
        return -1  # neither a sum nor any kind of average
    return 1 if present and is_mean(number, present) else 0


def has_numbers(column: Cells) -> bool:
    """Tell whether a column, whose values are all of one type, holds numbers."""
    return isinstance(next(filter(None, column), None), float)


def is_near(number: float, total: float) -> bool:
    """Tell whether a number is this total, which is not zero, apart from rounding."""
    return total != 0 and isclose(number, total, rel_tol=ROUNDING)


def is_mean(number: float, values: Sequence[float]) -> bool:
    """Tell whether a number is the mean of values that vary, apart from rounding."""
    return abs(number - sum(values) / len(values)) < ROUNDING * (max(values) - min(values))
