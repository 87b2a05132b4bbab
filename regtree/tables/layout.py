"""A file's layout: its separator, where its table starts, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from ..errors import RegtreeError
from ..inputs.frame import check_width, default_names
from .records import Record, evened, filled_width, is_comment, parsed
from .spellings import MISSING_VALUES, is_value

YEAR = r"(19|20)[0-9][0-9]"
LOOKAHEAD = 100
"""How many lines are looked at to find the layout."""

SEPARATORS = {"\t": 1.3, ";": 1.3, "|": 1.3, ",": 1.0, " ": 0.7}
"""How much each counts. A comma can also be a decimal mark, and a space part of a label."""


@dataclass(frozen=True)
class Layout:
    """The column names, whether the file gave them, and the rows still to be read.

    `decimal` is the decimal mark that some number in the first rows surely has. Failing that,
    semicolons suggest a comma.
    """

    names: list[str]
    named: bool
    decimal: str
    records: Iterator[Record]


def layout(
    lines: Iterator[str],
    separator: str | None,
    header: bool | None,
    known: Collection[str],
    least_width: int = 0,
) -> Layout:
    """Return the layout. `known` are names that a header is likely to have."""
    head = list(islice(lines, LOOKAHEAD))
    if head and (hint := re.fullmatch(r'"?sep=(.)"?\1*\s*', head[0])):
        head[0], separator = "\n", separator or hint[1]
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(
        separator or "", separator
    ) or best_separator(head)
    if len(separator) != 1 or separator in '"\r\n':
        raise RegtreeError(f"The separator must be one character, tab or space, not {separator!r}.")
    # A remark may hold a stray quote, which would run on into the table.
    head = [
        line.replace('"', "") if line.startswith("# ") and line.count('"') % 2 else line
        for line in head
    ]
    records = parsed(chain(head, lines), separator)
    ahead = [(line, [cell.strip() for cell in cells]) for line, cells in islice(records, LOOKAHEAD)]
    check_width(max((filled_width(cells) for _, cells in ahead), default=0))
    if any(len(cells) > 1 for _, cells in ahead):
        ahead = [(line, cells) for line, cells in ahead if any(cells)]
    if not any(any(cells) for _, cells in ahead):
        raise RegtreeError("The file is empty. It needs a row of values for each case.")
    if separator == " ":  # NumPy writes its header as a remark
        ahead = [
            (line, [f"# {cells[1]}", *cells[2:]] if cells[0] == "#" and cells[1:] else cells)
            for line, cells in ahead
        ]
    ahead = ahead[table_start(ahead) :]
    (line, first), below = ahead[0], [cells for _, cells in ahead[1:] if not is_comment(cells[0])]
    if header is None:
        header = is_header(first, below, {name.strip().casefold() for name in known}, line)
    width = min(max(1, least_width * (not header), *map(filled_width, [first, *below])), len(first))
    names = header_names(first[:width], below, separator, line) if header else default_names(width)
    return Layout(
        names,
        header,
        decimal_mark([first, *below]) or "," * (separator == ";"),
        evened(chain(ahead[header:], records), len(names)),
    )


def decimal_mark(rows: list[list[str]]) -> str:
    """Return "," or "." if a cell is a number in which that can only be the decimal mark."""
    cells = [cell for row in rows for cell in row]
    for mark, other in ",.", ".,":
        if any(
            re.fullmatch(rf"-?([\d{other}]*\d[{mark}](\d\d?|\d{{4,}})|0[{mark}]\d+)", cell)
            for cell in cells
            if mark in cell
        ):
            return mark
    return ""


def best_separator(lines: list[str]) -> str:
    """Return the separator that cuts the most lines into one same number of readable cells."""
    lines = [line for line in lines if not is_comment(line)] or lines

    def merit(separator: str) -> float:
        rows: list[list[str]] = []
        with suppress(
            RegtreeError
        ):  # the wrong separator, or a quoted cell that runs past the lines in hand
            rows += (cells for _, cells in parsed(lines, separator))
        tally = Counter(len(row) for row in rows if len(row) > 1)
        width = max(tally, key=lambda width: (tally[width], width), default=0)
        if not width or (
            separator in ", " and len(rows[0]) == 1 and is_one_column(rows, separator)
        ):
            return 0.0
        cells = [cell.strip() for row in rows if len(row) == width for cell in row]
        readable = any(map(is_value, cells[-200:]))
        return (
            SEPARATORS[separator]
            * tally[width]
            * (1.0 if readable else 0.0 if separator == " " else 0.5)
        )

    merits = {separator: merit(separator) for separator in SEPARATORS}
    return max(merits, key=merits.__getitem__)


def is_one_column(rows: list[list[str]], separator: str) -> bool:
    """Tell whether rows under a lone name are each one number or date, such as 1,5."""
    return all(len(row) == 1 or is_value(separator.join(row)) for row in rows[1:])


def is_word(cell: str) -> bool:
    """Tell whether a cell is neither a number, a date nor missing."""
    return cell.lower() not in MISSING_VALUES and not is_value(cell)


def value_columns(rows: Sequence[list[str]], width: int) -> list[int]:
    """Return the columns that have more numbers and dates than words, in the last of these rows."""
    columns = [[row[place] for row in rows[-8:] if place < len(row)] for place in range(width)]
    return [
        place
        for place, cells in enumerate(columns)
        if sum(map(is_value, cells)) > sum(map(is_word, cells))
    ]


def table_start(records: list[Record]) -> int:
    """Return how many titles and remarks stand above the table.

    The table starts at its header: the first row, above any values, that is about as full as the
    rows below. Of two such rows, the first is a title if it is a remark or a blank line follows it.
    """
    rows = [cells for _, cells in records]
    body = [cells for cells in rows[len(rows) // 2 :] if not is_comment(cells[0])] or rows[-1:]
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    used = sum(any(cells[place : place + 1] != [""] for cells in body) for place in range(width))
    numeric = value_columns(body, width)
    start = None
    for place, cells in enumerate(rows):
        if len(cells) < max(width - 1, min(width, 2)) or filled_width(cells) > width:
            continue
        filled, values = (
            sum(map(bool, cells)),
            sum(is_value(cells[j]) for j in numeric if j < len(cells)),
        )
        is_full = 2 * filled > used or (
            not cells[0] and filled == used - 1
        )  # pandas leaves its index unnamed
        if (
            2 * values > len(numeric)
            and not is_comment(cells[0])
            and (2 * filled > used or start is not None)
        ):
            break
        after_gap = numeric and start == place - 1 and records[place][0] > records[place - 1][0] + 1
        if is_full and (start is None or is_comment(rows[start][0]) or after_gap):
            start = place
    if start is not None:
        return start
    is_title = [
        is_comment(cells[0]) or (len(cells) == 1 < width and not is_value(cells[0]))
        for cells in rows
    ]
    return is_title.index(False) if False in is_title else 0


def is_header(first: list[str], below: list[list[str]], known: set[str], line: int) -> bool:
    """Tell whether the first row names the columns: it has words above columns of values."""
    numeric = value_columns(below[:8], len(first))
    words, values = (
        sum(is_word(first[j]) for j in numeric),
        [cell for cell in first if is_value(cell)],
    )
    numbered = are_numbered(first, values, below[:8])
    if any(is_word(cell) and cell.casefold() in known for cell in first) or (
        numbered and len(first) > 2
    ):
        return True
    if numbered or 0 < words <= len(values):
        raise RegtreeError(
            f"Line {line} could be names or values. "
            f"Say what it is with --header or --no-header, or leave it out with --skip-lines {line}."
        )
    if words or values:
        return bool(words)
    return not numeric and not any(
        cell and cell in row[j : j + 1] for row in below for j, cell in enumerate(first)
    )


def are_numbered(first: list[str], values: list[str], below: list[list[str]]) -> bool:
    """Tell whether a row's values are names that count: 0, 1, 2 or years, above numbers unlike them."""
    if len(values) < 2 or len(below) < 2 or not re.fullmatch(YEAR + "|0", values[0]):
        return False
    columns = [cells for name, *cells in zip(first, *below) if name in values]
    if values != [str(int(values[0]) + step) for step in range(len(values))]:
        return False
    if values[0] != "0":
        return not any(re.fullmatch(YEAR, cell) for cells in columns for cell in cells)
    unlike = [all("." in cell or len(cell) > 1 for cell in cells) for cells in columns]
    return sum(unlike) >= max(2, len(unlike) / 2)


def header_names(names: list[str], below: list[list[str]], separator: str, line: int) -> list[str]:
    """Return the names in a header row. A column without one has the empty name."""
    names = (
        [names[0].removeprefix("# ") if " of " not in names[0] else names[0], *names[1:]]
        if names
        else names
    )
    labels = [cells[0] for cells in below]
    counts = labels == [str(number) for number in range(1, len(below) + 1)]
    if (
        below
        and all(len(cells) == len(names) + 1 for cells in below)
        and any(cells[-1] for cells in below)
    ):
        if counts or (separator != "," and len(set(labels)) == len(labels)):
            names = ["", *names]  # R's write.table puts nothing above its row names
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise RegtreeError(
                f"Line {line}: {count} columns are named {name!r}. Give each its own name."
            )
    return names
