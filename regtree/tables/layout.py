"""Opening a table: finding its header, if it has one, below any titles and remarks.

Both questions have one clue. The rows lower down show which columns hold *values*: numbers, dates
or durations. A row of data has values in those columns too, and a header has words.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from ..errors import RegtreeError
from ..files import FilePath
from ..inputs.frame import check_width
from ..inputs.kinds import is_gap, mostly, written_as
from ..model.schema import UNSEEN, Features, folded
from .format import Format
from .records import LOOKAHEAD, Record, open_text, split

TELLING_ROWS = 8
"""How many rows are enough to tell a column of values from one of words."""

YEAR = r"(19|20)[0-9][0-9]"

type TextRows = list[list[str]]
"""Some rows of text, such as [["Ann", "1.5"], ["Bob", "NA"]]."""


class FileLayout(NamedTuple):
    """How a file is laid out, and the rows that are still to be read.

    `header` has the names that the file gives, if any. In `names`, the rest are made up.
    `decimal` is the decimal mark that the first rows suggest, if they suggest one.
    `first_row` is the row of a spreadsheet on which the data starts.
    """

    form: Format
    header: list[str]
    names: list[str]
    decimal: str
    first_row: int
    records: Iterator[Record]


@contextmanager
def opened(
    path: FilePath, form: Format, known: Collection[str], features: Features = ()
) -> Iterator[FileLayout]:
    """Open a file. `known` are names that a header may have, and `features` a fitted tree's."""
    with open_text(path, form) as text:
        separator, records = split(text, form, features)
        ahead = first_records(records, separator)
        line, first_row, first = ahead[0]
        below = [cells for _, _, cells in ahead[1:] if not is_remark(cells)]
        named = is_header(first, below, known, features) if form.header is None else form.header
        if named is None:
            raise RegtreeError(
                f"Line {line} could be names or values. Use {form.option('header', True)} or "
                f"{form.option('header', False)} to say which, or {form.skipping(line)} if neither."
            )
        width = max(1, *map(filled_width, [first, *below]))
        check_width(width)
        header = []
        if named:
            header = header_names(first[:width], below, separator)
            width = len(header)
            first_row += 1
            del ahead[0]
        else:
            width = max(width, len(features))
            if not form.pad_rows:
                width = min(width, len(first))
        names = [name or f"Feature{place}" for place, name in zip_longest(range(width), header)]
        decimal = decimal_mark([first, *below], separator)
        rest = evened(chain(ahead, records), width, form)
        yield FileLayout(form, header, names, decimal, first_row, rest)


def is_remark(cells: list[str]) -> bool:
    """Tell whether a row is a remark, and not a value such as #ff0000 or a column named #."""
    return cells[0].startswith("#" if len(cells) == 1 else ("# ", "##"))


def filled_width(cells: list[str]) -> int:
    """Return the number of cells up to the last one that is not empty."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def first_records(records: Iterator[Record], separator: str) -> list[Record]:
    """Return the first records of the table, without any titles and remarks above it."""
    ahead = list(islice(records, LOOKAHEAD))
    if not ahead:
        raise RegtreeError("The file is empty. It needs a row of values for each case.")
    if any(len(cells) > 1 for _, _, cells in ahead):
        ahead = [record for record in ahead if record[2] != [""]]
    for _, _, cells in ahead:
        if separator == " " and cells[0] == "#":  # NumPy writes its header as a remark
            cells[:2] = [" ".join(cells[:2])]
    return ahead[table_start(ahead) :]


def value_columns(rows: TextRows) -> dict[int, str]:
    """Return how each column is written, for those that have more values than words.

    >>> value_columns([["Ann", "1.5", "60 bhp"], ["Bob", "NA", "75 bhp"]])
    {1: 'number', 2: 'bhp'}
    """
    columns = {}
    for place, cells in enumerate(zip_longest(*rows[:TELLING_ROWS], fillvalue="")):
        ways = [written_as(cell.strip()) for cell in cells if not is_gap(cell)]
        if mostly(bool, ways):
            columns[place] = max(filter(None, ways), key=ways.count)
    return columns


def table_start(records: list[Record]) -> int:
    """Return how many titles and remarks stand above the table.

    The table starts at its header: the first row, above any values, that is about as full as the
    rows below. Of two such rows, the first is a title if it starts with # or a blank line follows.
    """
    rows = [[cell.strip() for cell in cells] for _, _, cells in records]
    lower_half = rows[len(rows) // 2 :]
    body = [cells for cells in lower_half if not is_remark(cells)] or lower_half
    widths = sorted(map(len, body))
    used = sum(map(any, zip_longest(*body)))  # the columns that are not empty
    columns = value_columns(body[-TELLING_ROWS:])

    def fits(cells: list[str]) -> bool:
        """Tell whether a row is about as wide and as full. R and pandas leave a first name out."""
        filled = 1 + sum(map(bool, cells[1:]))
        return used / 2 < filled <= widths[-1] and len(cells) >= widths[0] - 1

    def is_data(cells: list[str]) -> bool:
        """Tell whether a row has values in most of the columns of values that it fills."""
        if len(cells) < widths[0] or (is_remark(cells) and not is_remark(body[0])):
            return False
        filled = [cell for place, cell in enumerate(cells) if place in columns and not is_gap(cell)]
        return mostly(written_as, filled)

    places = [place for place, cells in enumerate(rows) if fits(cells)] or [0]
    start = places[0]
    for lower in places[1:]:
        is_marked = rows[start][0].startswith("#" if columns else "# ")  # #ff0000 may be a label
        is_set_apart = columns and records[start + 1][1] > records[start][1] + 1
        if not (is_marked or is_set_apart) or is_data(rows[start]) or is_data(rows[lower]):
            break
        start = lower
    if is_data(rows[start]):  # there is no header, and rows above may be data with many gaps
        return next(place for place, cells in enumerate(rows) if is_data(cells))
    return start


def is_header(
    first: list[str], below: TextRows, known: Collection[str], features: Features
) -> bool | None:
    """Tell whether the first row names the columns, or return None if that is in doubt."""
    first = [cell.strip() for cell in first]
    if not all(map(written_as, set(map(folded, first)) & set(map(folded, known)))):
        return True
    columns = value_columns(below)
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


def are_numbered(first: list[str], values: list[str], below: TextRows) -> bool:
    """Tell whether a row's values are names that count, from 0 or a year, above unlike numbers."""
    if len(values) < 2 or len(below) < 2 or not re.fullmatch(YEAR + "|0", values[0]):
        return False
    if values != [str(int(values[0]) + step) for step in range(len(values))]:
        return False
    like = re.compile(rf"\s*{'.?' if values[0] == '0' else YEAR}\s*").fullmatch
    columns = [cells for name, *cells in zip(first, *below) if name in values]
    return sum(not any(map(like, cells)) for cells in columns) >= max(2, len(columns) / 2)


def header_names(names: list[str], below: TextRows, separator: str) -> list[str]:
    """Return the names in a header row. A column without one has the empty name.

    R's write.table starts each row with a name of its own, and leaves that column out of the
    header. But where commas part the cells, one more in each row may be a decimal comma.
    """
    names = [name.strip() for name in names]
    names[0] = re.sub("^# (?!of )", "", names[0])  # but "# of rooms" is a name
    if set(map(len, below)) == {len(names) + 1} and any(cells[-1] for cells in below):
        row_names = [cells[0] for cells in below]
        are_counted = row_names == [str(row + 1) for row in range(len(below))]
        if are_counted or (separator != "," and len(set(row_names)) == len(below)):
            return ["", *names]
    return names


def decimal_mark(rows: TextRows, separator: str) -> str:
    """Return "," or "." if a cell is a number in which that can only be the decimal mark.

    A mark between thousands has exactly three digits after it, and no lone 0 before it. Failing
    such a cell, semicolons suggest that the comma is taken.

    >>> decimal_mark([["1,234", "2,5"]], "|"), decimal_mark([["1,234", "0.125"]], ";")
    (',', '.')
    """
    cells = "\n".join(chain(*rows))
    for mark, other in ",.", ".,":
        sure = rf"(?m)^-?([\d{other}]*\d[{mark}](\d\d?|\d{{4,}})|0[{mark}]\d+) *$"
        if mark in cells and re.search(sure, cells):
            return mark
    return "," if separator == ";" else ""


def evened(records: Iterable[Record], width: int, form: Format) -> Iterator[Record]:
    """Yield records of this many cells. A row may have empty cells to spare."""
    for record in records:
        line, _, cells = record
        if len(cells) != width:
            fits = filled_width(cells) <= width
            if cells == [""] or (is_remark(cells) and not (fits and len(cells) > width)):
                continue
            if not fits or (len(cells) < width and not form.pad_rows):
                advice = (
                    f"Use {form.option('pad_rows', True)} if rows leave out their last empty cells"
                    if fits
                    else f"Quote a cell that holds the separator, check {form.option('separator')}"
                )
                raise RegtreeError(
                    f"Line {line} has {len(cells)} cells, but the table has {width} columns. "
                    f"{advice}, or {form.skipping(line)} to leave the line out."
                )
            cells[:] = (cells + [""] * width)[:width]
        yield record
