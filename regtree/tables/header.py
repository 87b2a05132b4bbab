"""Finding a table's header, if it has one, below any titles and remarks.

Both questions have one clue. The rows lower down show which columns hold *values*: numbers, dates
or durations. A row of data has values in those columns too, and a header has words.
"""

import re
from collections import Counter
from collections.abc import Collection
from itertools import chain

from ..errors import RegtreeError
from ..inputs.gaps import is_gap
from ..inputs.kinds import written_as
from ..model.schema import UNSEEN, Features, folded
from .records import Record, Rows, filled_width, is_remark

TELLING_ROWS = 8
"""How many rows are enough to tell a column of values from one of words."""

YEAR = r"(19|20)[0-9][0-9]"


def value_columns(rows: Rows) -> dict[int, str]:
    """Return how each column is written, for those that have more values than words.

    >>> value_columns([["Ann", "1.5", "60 bhp"], ["Bob", "NA", "75 bhp"]])
    {1: 'number', 2: 'bhp'}
    """
    ways: dict[int, Counter[str]] = {}
    for cells in rows:
        for place, cell in enumerate(cells):
            if not is_gap(cell):
                ways.setdefault(place, Counter())[written_as(cell.strip())] += 1
    columns = {}
    for place, counts in ways.items():
        words = counts.pop("", 0)
        if counts.total() > words:
            columns[place] = counts.most_common(1)[0][0]
    return columns


class Body:
    """What a table's rows look like, judged by the lower half of the first ones."""

    def __init__(self, rows: Rows) -> None:
        lower_half = rows[len(rows) // 2 :]
        body = [cells for cells in lower_half if not is_remark(cells)] or lower_half
        self.width = Counter(map(len, reversed(body))).most_common(1)[0][0]
        self.widest = max(map(len, body))
        used = {place for cells in body for place, cell in enumerate(cells[: self.width]) if cell}
        self.used_columns = len(used)
        self.value_columns = value_columns(body[-TELLING_ROWS:])
        self.looks_like_remarks = is_remark(body[0])

    def is_as_wide(self, cells: list[str]) -> bool:
        """Tell whether a row is about as wide. R leaves one name out of its header."""
        narrowest = self.width - 1 if self.width > 2 else self.width
        return len(cells) >= narrowest and filled_width(cells) <= self.widest

    def is_full(self, cells: list[str]) -> bool:
        """Tell whether a row fills most of the columns that are in use."""
        return 2 * filled(cells) > self.used_columns

    def could_be_header(self, cells: list[str]) -> bool:
        """Tell whether a row has enough cells for a header. pandas leaves its index unnamed."""
        lacks_only_index = not cells[0] and filled(cells) == self.used_columns - 1
        return self.is_full(cells) or lacks_only_index

    def is_data(self, cells: list[str]) -> bool:
        """Tell whether a row has values in most of the columns of values."""
        if is_remark(cells) and not self.looks_like_remarks:
            return False
        values = [cell for place, cell in enumerate(cells) if place in self.value_columns]
        return 2 * len(list(filter(written_as, values))) > len(self.value_columns)

    def is_title(self, cells: list[str]) -> bool:
        """Tell whether a row is a remark, or one cell of words above a wider table."""
        return is_remark(cells) or (len(cells) == 1 < self.width and not written_as(cells[0]))


def filled(cells: list[str]) -> int:
    """Return the number of cells that are not empty."""
    return len(cells) - cells.count("")


def table_start(records: list[Record]) -> int:
    """Return how many titles and remarks stand above the table.

    The table starts at its header: the first row, above any values, that is about as full as the
    rows below. Of two such rows, the first is a title if it starts with # or a blank line follows.
    """
    rows = [[cell.strip() for cell in cells] for _, _, cells in records]
    lines = [line for line, _, _ in records]
    body = Body(rows)
    remark_mark = "#" if body.value_columns else "# "  # with no values, #ff0000 may be a label

    def gives_way(upper: int, lower: int) -> bool:
        """Tell whether the upper of two possible headers is only a title."""
        if rows[upper][0].startswith(remark_mark):
            return True
        is_blank_between = lower == upper + 1 and lines[lower] > lines[upper] + 1
        return is_blank_between and bool(body.value_columns)

    header = None
    for place, cells in enumerate(rows):
        if not body.is_as_wide(cells):
            continue
        if body.is_data(cells):
            if header is not None:
                return header
            if body.is_full(cells):
                if cells[0].startswith("#"):  # a label such as #ff0000, and no remark
                    return place
                break
        if body.could_be_header(cells) and (header is None or gives_way(header, place)):
            header = place
    if header is not None:
        return header
    return next((place for place, cells in enumerate(rows) if not body.is_title(cells)), 0)


def is_header(
    first: list[str], below: Rows, known: Collection[str], features: Features
) -> bool | None:
    """Tell whether the first row names the columns, or return None if that is in doubt."""
    first = [cell.strip() for cell in first]
    known_names = set(map(folded, first)) & set(map(folded, known))
    if any(not written_as(name) for name in known_names):
        return True
    columns = value_columns(below[:TELLING_ROWS])
    values = []  # the first row's cells that are like those below
    words = []  # and those that are not
    for place, cell in enumerate(first):
        if written_as(cell) == columns.get(place, "number"):
            values.append(cell)
        elif place in columns and not is_gap(cell):
            words.append(cell)
    if are_numbered(first, values, below[:TELLING_ROWS]):
        return True if len(first) > 2 else None
    if words:
        return True if len(words) > len(values) else None
    if values or columns:
        return False
    # The table has only labels, so its first row is data if one of them is known or comes again.
    has_level = any(feature.code(cell) != UNSEEN for feature, cell in zip(features, first))
    recurs = any(name and name == cell.strip() for row in below for name, cell in zip(first, row))
    return not (has_level or recurs)


def are_numbered(first: list[str], values: list[str], below: Rows) -> bool:
    """Tell whether a row's values are names that count, from 0 or a year, above unlike numbers."""
    if len(values) < 2 or len(below) < 2 or not re.fullmatch(YEAR + "|0", values[0]):
        return False
    if values != [str(int(values[0]) + step) for step in range(len(values))]:
        return False
    columns = [list(map(str.strip, cells)) for name, *cells in zip(first, *below) if name in values]
    if values[0] != "0":
        return not any(re.fullmatch(YEAR, cell) for cell in chain(*columns))
    without_single_digits = [cells for cells in columns if min(map(len, cells)) > 1]
    return len(without_single_digits) >= max(2, len(columns) / 2)


def header_names(names: list[str], below: Rows, separator: str, line: int) -> list[str]:
    """Return the names in a header row. A column without one has the empty name."""
    names = [name.strip() for name in names]
    names[0] = re.sub("^# (?!of )", "", names[0])  # but "# of rooms" is a name
    if have_row_names(below, len(names), separator):
        names = ["", *names]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise RegtreeError(
                f"Line {line}: {count} columns are named {name!r}. Give each its own name."
            )
    return names


def have_row_names(rows: Rows, width: int, separator: str) -> bool:
    """Tell whether each row has a name before its `width` cells, as R's write.table writes."""
    if {len(cells) for cells in rows} != {width + 1} or not any(cells[-1] for cells in rows):
        return False
    names = [cells[0] for cells in rows]
    if names == [str(number) for number in range(1, len(rows) + 1)]:
        return True
    return separator != "," and len(set(names)) == len(names)  # an extra comma may be a decimal one
