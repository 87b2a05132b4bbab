"""Opening a table: its column names, and the rows that are still to be read."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice

from ..errors import RegtreeError
from ..files import FilePath
from ..inputs.frame import check_width, default_names
from ..model.schema import Features
from .format import Format
from .header import header_names, is_header, table_start
from .records import LOOKAHEAD, Record, Rows, evened, filled_width, is_remark, open_lines
from .separator import split


@dataclass(frozen=True)
class Layout:
    """The column names, whether the file gave them, and the rows still to be read.

    `decimal` is the decimal mark that some number in the first rows surely has, if one has.
    `first_row` is the row of a spreadsheet on which the data starts.
    """

    names: list[str]
    named: bool
    separator: str
    decimal: str
    first_row: int
    records: Iterator[Record]


@contextmanager
def opened(
    path: FilePath, form: Format, known: Collection[str], features: Features = ()
) -> Iterator[Layout]:
    """Open a file. `known` are names that a header may have, and `features` a fitted tree's."""
    with open_lines(path, form) as lines:
        separator, records = split(lines, form, features)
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
        if named:
            names = header_names(first[:width], below, separator, line)
            first_row += 1
            del ahead[0]
        else:
            width = max(width, len(features))
            names = default_names(width if form.pad_rows else min(width, len(first)))
        rest = evened(chain(ahead, records), len(names), form)
        yield Layout(names, named, separator, decimal_mark([first, *below]), first_row, rest)


def first_records(records: Iterator[Record], separator: str) -> list[Record]:
    """Return the first records of the table, without any titles and remarks above it."""
    ahead = list(islice(records, LOOKAHEAD))
    width = max((filled_width(cells) for _, _, cells in ahead), default=0)
    if not width:
        raise RegtreeError("The file is empty. It needs a row of values for each case.")
    check_width(width)
    if any(len(cells) > 1 for _, _, cells in ahead):
        ahead = [(line, row, cells) for line, row, cells in ahead if cells != [""]]
    for _, _, cells in ahead:
        if separator == " " and cells[0] == "#":  # NumPy writes its header as a remark
            cells[:2] = [" ".join(cells[:2])]
    return ahead[table_start(ahead) :]


def decimal_mark(rows: Rows) -> str:
    """Return "," or "." if a cell is a number in which that can only be the decimal mark.

    A mark between thousands has exactly three digits after it, and no lone 0 before it.

    >>> decimal_mark([["1,234", "2,5"]]), decimal_mark([["1,234", "0.125"]])
    (',', '.')
    """
    cells = "\n".join(chain(*rows))
    for mark, other in ",.", ".,":
        sure = rf"(?m)^-?([\d{other}]*\d[{mark}](\d\d?|\d{{4,}})|0[{mark}]\d+) *$"
        if mark in cells and re.search(sure, cells):
            return mark
    return ""
