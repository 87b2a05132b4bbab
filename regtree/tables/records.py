"""From a file to records: rows of text, each with its place in the file."""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from ..errors import RegtreeError
from ..files import FilePath, reported
from ..inputs.kinds import written_as
from ..model.schema import UNSEEN, Features, folded
from .format import Format

MAX_LINE = 2**24

LOOKAHEAD = 100
"""How many lines are looked at to find the separator and the header."""

SEPARATORS = {"\t": 1.3, ";": 1.3, "|": 1.3, ",": 1.0, " ": 0.7}
"""How much each counts. A comma can also be a decimal mark, and a space part of a label."""

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}

SEPARATOR_LINE = r'"?sep=(.)"?\1*\s*'
"""A first line such as `sep=;`, by which a file tells a spreadsheet its separator."""

ARFF = r"(?i)(\s*%.*\n)*\s*@relation\s|(\s*%.*\n){50}"
"""How Weka's files start: with a declaration, perhaps after a long description."""

type Record = tuple[int, int, list[str]]
"""A row of text, as (line, row, cells). A plain tuple is quicker to make than a named one.

`line` is where it starts in the file. `row` is its number in a spreadsheet, which falls behind the
line where a cell has several lines.
"""


def open_text(path: FilePath, form: Format) -> TextIO:
    """Open a text file, or standard input for "-"."""
    if path == "-" and sys.stdin is None:
        raise RegtreeError("Standard input is closed. Name a file to read.")
    try:
        with reported("read", path):
            return open(
                sys.stdin.fileno() if path == "-" else path,
                encoding=form.encoding or "utf-8",
                errors="surrogateescape",
                newline="",
                closefd=path != "-",
            )
    except LookupError:
        raise RegtreeError(f"There is no encoding {form.encoding!r}. Check its name.") from None


def checked_lines(text: TextIO, form: Format) -> Iterator[str]:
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
            yield "\n" if number in skipped else line
    except UnicodeError:
        raise RegtreeError(
            f"Line {number + 1} is not {text.encoding} text. If the file is compressed, as by gzip "
            "or zip, unpack it. If it is a workbook, save the sheet as CSV UTF-8. If it is text, "
            f"name its encoding with {form.option('encoding')} (such as utf-16, cp1252 for Western "
            "Europe, cp1251 for Cyrillic, gbk for Chinese or shift_jis for Japanese)."
        ) from None


def split(text: TextIO, form: Format, features: Features) -> tuple[str, Iterator[Record]]:
    """Return a file's separator, and the records that it cuts the lines into."""
    lines = checked_lines(text, form)
    head = [line.lstrip("\ufeff") for line in islice(lines, LOOKAHEAD)]
    if re.match(ARFF, "".join(head)):
        raise RegtreeError(
            "This is a Weka ARFF file. Save it as CSV, as Weka can, or put a row of the column "
            "names in place of all the lines down to @data."
        )
    separator = SEPARATOR_NAMES.get(form.separator or "", form.separator)
    if head and (hint := re.fullmatch(SEPARATOR_LINE, head[0])):
        head[0] = "\n"
        separator = separator or hint[1]
    separator = separator or best_separator(head, features)
    if len(separator) != 1 or separator in '"\r\n':
        raise RegtreeError(f"The separator must be one character, tab or space, not {separator!r}.")
    for place, line in enumerate(head):
        if line.startswith("# ") and line.count('"') % 2:  # its quote would run on into the table
            head[place] = line.replace('"', "")
    return separator, parsed(chain(head, lines), separator)


def best_separator(lines: list[str], features: Features) -> str:
    """Return the separator that cuts the lines into the most regular table."""
    cells = [line.strip() for line in lines if line.strip()]
    if len(features) == 1 and cells:  # a line that is all one name or value must not be cut
        (feature,) = features
        way = "date" if feature.kind == "date" else feature.reading.unit or None
        has_level = any(feature.code(cell) != UNSEEN for cell in cells)
        if has_level or written_as(cells[0]) == way or folded(feature.name) in map(folded, cells):
            return "\t"
    lines = [line for line in lines if not line.startswith("# ")] or lines
    merits = {"\t": 0.0}
    for separator, weight in SEPARATORS.items():
        if weight * sum(separator in line for line in lines) > max(merits.values()):  # it could win
            merits[separator] = merit(separator, lines)
    return max(merits, key=merits.__getitem__)


def merit(separator: str, lines: list[str]) -> float:
    """Return how much speaks for a separator: the number of rows that it makes equally wide."""
    rows = []
    with suppress(RegtreeError):  # the wrong separator, or a quoted cell that runs past these lines
        for _, _, cells in parsed(lines, separator):
            rows.append(cells)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    if separator in ", " and len(rows[0]) == 1:
        if all(len(row) == 1 or written_as(separator.join(row)) for row in rows):
            return 0  # it is one column under a lone name, with values such as 1,5 or 60 bhp
    score = SEPARATORS[separator] * max(widths.values())
    if any(written_as(cell.strip()) for row in rows if len(row) > 1 for cell in row):
        return score
    return 0 if separator == " " else score / 2  # with no number or date, these may be just words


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
