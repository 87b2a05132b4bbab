"""Finding rows of totals by their arithmetic, since their labels may be in any language.

One number can equal the sum of a few others by chance. So the signs of a total are counted across
the whole row: sums, means, gaps, and a label of its own. Signs of an ordinary row count against.
"""

from collections.abc import Iterator, Sequence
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
    for row, left_out in suspects(y, columns):
        others = [without(column, left_out) for column in columns]
        if signs([column[row] for column in columns], others) >= ENOUGH_SIGNS:
            return [row]
    return []


def subtotals(y: Sequence[float], columns: list[Cells]) -> list[int]:
    """Return the rows that each sum the run of rows above. One alone needs one more sign."""
    signs_by_row: dict[int, int] = {}
    start = 0
    trials = 0
    running = 0.0
    for row, target in enumerate(y):
        if abs(target - running) < ROUNDING * abs(target) and trials < MOST_TRIALS:
            run = [column[start:row] for column in columns]
            count = signs([column[row] for column in columns], run)
            if count >= ENOUGH_SIGNS:
                signs_by_row[row] = count
                start = row + 1
                running = 0.0
                continue
            trials += 1
        running += target
    return list(signs_by_row) if sum(signs_by_row.values()) > ENOUGH_SIGNS else []


def suspects(y: Sequence[float], columns: list[Cells]) -> Iterator[tuple[int, range]]:
    """Yield each row that is worth a count of its signs, with the rows that it would not sum up.

    A grand total is at the foot of the table, or at its head, or wherever sorting put the largest.
    """
    rows = range(len(y))
    footers = [rows[-length:] for length in range(1, LONGEST_FOOTER + 1) if length < len(y) / 2]
    places = [(row, range(row, row + 1)) for row in (rows[-1], 0, y.index(max(y)))]
    places += [(row, footer) for footer in footers for row in footer]
    sums = [(column, sum(filter(None, column))) for column in columns if has_numbers(column)]
    for row, left_out in dict.fromkeys(places):
        for column, total in sums:
            rest = total - sum(column[other] or 0 for other in left_out)
            if is_near(column[row] or 0, rest):
                yield row, left_out
                break
    if is_mean(y[-1], y):
        yield rows[-1], rows[-1:]


def signs(row: Cells, columns: Sequence[Cells]) -> int:
    """Count the signs that a row sums up some other rows, which have these columns."""
    by_cell = []
    marks = set()  # a gap counts once, and so does a label of its own
    for cell, others in zip(row, columns):
        if isinstance(cell, float):
            by_cell.append(number_signs(cell, others))
        elif cell in others:
            is_in_a_group = cell is not None and len(set(others)) > 1
            by_cell.append(-1 if is_in_a_group else 0)
        elif cell is None or isinstance(cell, str):
            marks.add(type(cell))
    other_rows = len(columns[0])
    if other_rows < 2 or (other_rows == 2 and not marks):  # 1, 2, 3 is no total
        return 0
    if max(by_cell) == 1 and 2 * by_cell.count(1) < len(by_cell):
        return 0  # among many columns, a few show a weak sign by chance
    count = sum(by_cell) + len(marks)
    if other_rows > 2 and marks and min(by_cell) > 0:
        count += 1  # nothing in the row is ordinary
    return count


def number_signs(number: float, others: Cells) -> int:
    """Count the signs that a number sums up others. The more terms, the less likely is chance."""
    present = [other for other in others if other is not None]
    if not present or number in present:
        return 0
    terms = [other for other in present if other != 0]
    is_sum = len(terms) >= 2 and is_near(number, sum(terms))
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


def without(column: Cells, rows: range) -> Cells:
    """Return a column without a run of its rows."""
    return [*column[: rows.start], *column[rows.stop :]]


def has_numbers(column: Cells) -> bool:
    """Tell whether a column, whose values are all of one type, holds numbers."""
    return isinstance(next(filter(None, column), None), float)


def is_near(number: float, total: float) -> bool:
    """Tell whether a number is this total, which is not zero, apart from rounding."""
    return total != 0 and isclose(number, total, rel_tol=ROUNDING)


def is_mean(number: float, values: Sequence[float]) -> bool:
    """Tell whether a number is the mean of values that vary, apart from rounding."""
    mean = sum(values) / len(values)
    typical_distance = sum(abs(value - mean) for value in values) / len(values)
    return abs(number - mean) < NEAR_THE_MEAN * typical_distance
