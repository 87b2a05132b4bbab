"""From a file to records: rows of text, each with its place in the file."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..errors import RegtreeError
from ..files import FilePath, reported
from .format import Format

MAX_LINE = 2**24

LOOKAHEAD = 100
"""How many lines are looked at to find the separator and the header."""

Rows = list[list[str]]

Record = tuple[int, int, list[str]]
"""A row of text, as (line, row, cells). A plain tuple is quicker to make than a named one.

`line` is where it starts in the file. `row` is its number in a spreadsheet, which falls behind the
line where a cell has several lines.
"""


@contextmanager
def open_lines(path: FilePath, form: Format) -> Iterator[Iterator[str]]:
    """Open a text file, or standard input for "-"."""
    if path == "-" and sys.stdin is None:
        raise RegtreeError("Standard input is closed. Name a file to read.")
    with reported("read", path):
        binary = open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
    with binary:
        try:
            text = io.TextIOWrapper(binary, form.encoding or "utf-8", "surrogateescape", newline="")
        except LookupError:
            raise RegtreeError(f"There is no encoding {form.encoding!r}. Check its name.") from None
        yield checked_lines(text, form)


def checked_lines(text: io.TextIOWrapper, form: Format) -> Iterator[str]:
    """Yield the lines, unless they are not text in this encoding. A skipped line is blank."""
    skipped = set(form.skip_lines)
    number = 0
    try:
        while line := text.readline(MAX_LINE):
            if "\0" in line or (not line.isascii() and re.search("[\udc80-\udcff]", line)):
                raise UnicodeError
            number += 1
            if len(line) == MAX_LINE:
                raise RegtreeError(f"Line {number} is over the limit of {MAX_LINE:,} characters.")
            if number == 1:
                line = line.lstrip("\ufeff")
            yield "\n" if number in skipped else line
    except UnicodeError:
        raise RegtreeError(
            f"Line {number + 1} is not {text.encoding} text. If the file is compressed, as by gzip "
            "or zip, unpack it. If it is a workbook, save the sheet as CSV UTF-8. If it is text, "
            f"name its encoding with {form.option('encoding')} (such as utf-16, cp1252 for Western "
            "Europe, cp1251 for Cyrillic, gbk for Chinese or shift_jis for Japanese)."
        ) from None


def parsed(lines: Iterable[str], separator: str) -> Iterator[Record]:
    """Yield the records that are not blank. `""` alone is how pandas writes one missing value."""
    start = 1  # the line on which the next record starts

    def tidied() -> Iterator[str]:
        """Yield the lines without the padding that `csv` would trip over."""
        for number, line in enumerate(lines, 1):
            if separator == " ":
                yield line.replace("\t", " ").strip() + "\n"
            elif '" ' not in line:
                yield line
            elif number == start:
                yield unpadded(line, separator)
            else:  # this line goes on with a quoted cell
                yield unpadded('"' + line, separator).removeprefix('"')

    reader = csv.reader(tidied(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row, cells in enumerate(reader, 1):
            end = reader.line_num
            if end > start and has_ditto_marks(cells, separator):
                raise csv.Error("a lone quote joins this row to the next")
            if separator == "|":  # spaces only line up such columns
                cells = list(map(str.strip, cells))
            if any(map(str.strip, cells)) or cells == [""]:
                yield start, row, cells
            start = end + 1
    except csv.Error as error:
        raise RegtreeError(
            f'Line {start}: {error}. If the quote (") is a ditto mark, write out the value. '
            "Otherwise close the quote, and double any quote inside a quoted cell."
        ) from None


def unpadded(line: str, separator: str) -> str:
    """Remove spaces after quoted cells. Strict `csv` finds unclosed quotes, but forbids those."""
    mark = re.escape(separator)
    quoted_cell = rf'(?:^|{mark}) *"[^"]*(?:""[^"]*)*"?'
    return re.sub(rf"({quoted_cell})(?: +(?={mark}|\r?$))?", r"\1", line)


def has_ditto_marks(cells: list[str], separator: str) -> bool:
    """Tell whether two quotes that each stand alone have made one cell of a whole row's worth."""
    return any(
        re.search(f"^ *{re.escape(separator)}|{re.escape(separator)} *$", cell)
        for cell in cells
        if re.search("[\r\n]", cell) and cell.count(separator) >= len(cells) - 1
    )


def is_remark(cells: list[str]) -> bool:
    """Tell whether a row is a remark, and not a value such as #ff0000 or a column named #."""
    if len(cells) == 1:
        return cells[0].startswith("#")
    return cells[0].startswith(("# ", "##"))


def filled_width(cells: list[str]) -> int:
    """Return the number of cells up to the last one that is not empty."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def evened(records: Iterable[Record], width: int, form: Format) -> Iterator[Record]:
    """Yield records of this many cells. A row may have empty cells to spare."""
    for record in records:
        line, _, cells = record
        if len(cells) != width:
            fits = filled_width(cells) <= width
            if cells == [""] or (is_remark(cells) and not (fits and len(cells) > width)):
                continue
            if not fits or (len(cells) < width and not form.pad_rows):
                raise RegtreeError(
                    f"Line {line} has {len(cells)} cells, but the table has {width} columns. "
                    + uneven_row_advice(line, fits, form)
                )
            cells[:] = (cells + [""] * width)[:width]
        yield record


def uneven_row_advice(line: int, is_short: bool, form: Format) -> str:
    """Return what to do about a row with too few or too many cells."""
    if is_short:
        first = f"Use {form.option('pad_rows', True)} if rows leave out their last empty cells"
    else:
        first = (
            f"Put quotes around a cell that holds the separator, check {form.option('separator')}"
        )
    return f"{first}, or use {form.skipping(line)} to leave the line out."
