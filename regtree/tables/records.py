"""From a file to records: rows of text, each with its line number."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..errors import RegtreeError
from ..files import Path, reported

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

MAX_LINE = 2**24
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextmanager
def open_lines(path: Path, encoding: str | None) -> Iterator[Iterator[str]]:
    """Open a text file, or standard input for "-"."""
    with reported("read", path):
        binary = open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
    with binary:
        if binary.peek(4)[:4] in WORKBOOKS:
            raise RegtreeError(
                f"{os.fspath(path)!r} is a workbook or an archive, not text. Save the sheet as CSV."
            )
        try:
            text = io.TextIOWrapper(binary, encoding or "utf-8", "surrogateescape", newline="")
        except LookupError:
            raise RegtreeError(
                f"There is no encoding {encoding!r}. Try --encoding cp1252 or utf-16."
            ) from None
        yield checked_lines(text)


def checked_lines(text: io.TextIOWrapper) -> Iterator[str]:
    """Yield the lines, unless they show that the file is in another encoding or is not a table."""
    number, readline = 0, text.readline
    try:
        while line := readline(MAX_LINE):
            number += 1
            if "\0" in line or (not line.isascii() and re.search("[\udc80-\udcff]", line)):
                break
            if len(line) == MAX_LINE:
                raise RegtreeError(
                    f"Line {number} is longer than the limit of {MAX_LINE:,} characters."
                )
            yield line.lstrip("\ufeff") if number == 1 else line
        else:
            return
    except UnicodeError:
        number += 1
    raise RegtreeError(
        f"Line {number} is not {text.encoding} text. Name the file's encoding, such as --encoding cp1252 "
        "or --encoding utf-16, or save it as CSV UTF-8."
    )


def parsed(lines: Iterable[str], separator: str) -> Iterator[Record]:
    """Yield the records that are not blank. `""` alone is how pandas writes one missing value."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    else:  # strict quoting finds a quote that is never closed, but allows no space after one
        padding = rf'" +(?={re.escape(separator)}|\r?$)'
        lines = (re.sub(padding, '"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if (cells and cells[0].strip()) or "".join(cells).strip() or cells == [""]:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise RegtreeError(
            f'Line {line}: {error}. Close the quote ("), and double any quote inside a quoted cell.'
        ) from None


def is_comment(text: str) -> bool:
    """Tell whether a line starts a remark, and not a column named `#` or a spreadsheet's error."""
    return re.match(r"#(?![,;\t|]|[A-Z/0]+[!?]|N/A)", text) is not None


def filled_width(cells: list[str]) -> int:
    """Return the number of cells up to the last one that is not empty."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def evened(records: Iterable[Record], width: int) -> Iterator[Record]:
    """Yield records of this many cells. A row may have empty cells to spare, but none too few."""
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < width or filled_width(cells) > width:
                if is_comment(cells[0]) or cells == [""]:
                    continue
                raise RegtreeError(
                    f"Line {line} has {len(cells)} cells, but the table has {width} columns. Put quotes around "
                    f"a cell that holds the separator, name the --separator, or use --skip-lines {line}."
                )
            del cells[width:]
        yield line, cells
