"""A file's layout: its separator, where its table starts, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice

from ..errors import RegtreeError
from ..files import Path
from ..inputs.frame import check_width, default_names
from ..inputs.gaps import is_gap
from ..inputs.kinds import written_as
from ..model.schema import UNSEEN, Features, folded
from .format import Format
from .records import Record, evened, filled_width, is_remark, open_lines, parsed

Rows = list[list[str]]

LOOKAHEAD = 100
"""How many lines are looked at to find the layout."""

TELLING_ROWS = 8
"""How many rows are enough to tell a column of values from one of words."""

SEPARATORS = {"\t": 1.3, ";": 1.3, "|": 1.3, ",": 1.0, " ": 0.7}
"""How much each counts. A comma can also be a decimal mark, and a space part of a label."""

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
ARFF = r"(?i)(\s*%.*\n)*\s*@relation\s|(\s*%.*\n){50}"
"""How Weka's files start: with a declaration, perhaps after a long description."""

YEAR = r"(19|20)[0-9][0-9]"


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
    path: Path, form: Format, known: Collection[str], features: Features = ()
) -> Iterator[Layout]:
    """Open a file. `known` are names that a header may have, and `features` a fitted tree's."""
    with open_lines(path, form) as lines:
        separator, records = split(lines, form, features)
        ahead = first_records(records, separator)
        line, row, first = ahead[0]
        below = [cells for _, _, cells in ahead[1:] if not is_remark(cells)]
        header = is_header(first, below, known, features) if form.header is None else form.header
        if header is None:
            raise RegtreeError(
                f"Line {line} could be names or values. Use {form.option('header', True)} or "
                f"{form.option('header', False)} to say which, or {form.skipping(line)} if neither."
            )
        width = max(1, *map(filled_width, [first, *below]))
        if not header:
            width = max(width, len(features))
        if header or not form.pad_rows:
            width = min(width, len(first))
        names = default_names(width)
        decimal = decimal_mark([first, *below])
        if header:
            names = header_names(first[:width], below, separator, line)
            row += 1
            del ahead[0]
        rest = evened(chain(ahead, records), len(names), form)
        yield Layout(names, header, separator, decimal, row, rest)


def split(lines: Iterator[str], form: Format, features: Features) -> tuple[str, Iterator[Record]]:
    """Return the separator, and the records that it cuts the lines into."""
    head = list(islice(lines, LOOKAHEAD))
    if re.match(ARFF, "".join(head)):
        raise RegtreeError(
            "This is a Weka ARFF file. Save it as CSV, as Weka can, or put a row of the column "
            "names in place of all the lines down to @data."
        )
    separator = SEPARATOR_NAMES.get(form.separator or "", form.separator)
    if head and (hint := re.fullmatch(r'"?sep=(.)"?\1*\s*', head[0])):
        head[0] = "\n"
        separator = separator or hint[1]
    if not separator:
        separator = "\t" if is_lone_feature(head, features) else best_separator(head)
    if len(separator) != 1 or separator in '"\r\n':
        raise RegtreeError(f"The separator must be one character, tab or space, not {separator!r}.")
    for place, line in enumerate(head):
        if line.startswith("# ") and line.count('"') % 2:  # it would run on into the table
            head[place] = line.replace('"', "")
    return separator, parsed(chain(head, lines), separator)


def is_lone_feature(lines: list[str], features: Features) -> bool:
    """Tell whether a tree has one feature, and a whole line is its name or one of its values."""
    if len(features) != 1:
        return False
    feature = features[0]
    cells = list(filter(None, map(str.strip, lines)))
    way = "date" if feature.kind == "date" else feature.reading.unit
    if way and cells and written_as(cells[0]) == way:
        return True
    return any(folded(c) == folded(feature.name) or feature.code(c) != UNSEEN for c in cells)


def best_separator(lines: list[str]) -> str:
    """Return the separator that cuts the most lines into one same number of readable cells."""
    lines = [line for line in lines if not line.startswith("# ")] or lines
    return max(SEPARATORS, key=lambda separator: merit(separator, lines))


def merit(separator: str, lines: list[str]) -> float:
    """Return how much speaks for a separator."""
    rows: Rows = []
    with suppress(RegtreeError):  # the wrong separator, or a quoted cell that runs past these lines
        rows += (cells for _, _, cells in parsed(lines, separator))
    tally = Counter(len(row) for row in rows if len(row) > 1)
    if not tally:
        return 0.0
    if separator in ", " and len(rows[0]) == 1:  # under a lone name, 1,5 may be one number
        if all(len(row) == 1 or written_as(separator.join(row)) for row in rows[1:]):
            return 0.0
    count, width = max((count, width) for width, count in tally.items())
    cells = [cell.strip() for row in rows if len(row) == width for cell in row]
    if any(map(written_as, cells[-2 * LOOKAHEAD :])):
        return SEPARATORS[separator] * count
    return 0.0 if separator == " " else SEPARATORS[separator] * count / 2


def first_records(records: Iterator[Record], separator: str) -> list[Record]:
    """Return the first records of the table, without any titles and remarks above it."""
    ahead = list(islice(records, LOOKAHEAD))
    if not any("".join(cells).strip() for _, _, cells in ahead):
        raise RegtreeError("The file is empty. It needs a row of values for each case.")
    check_width(max(filled_width(cells) for _, _, cells in ahead))
    if any(len(cells) > 1 for _, _, cells in ahead):
        ahead = [(line, row, cells) for line, row, cells in ahead if cells != [""]]
    for _, _, cells in ahead:
        if separator == " " and cells[0] == "#":  # NumPy writes its header as a remark
            cells[:2] = [" ".join(cells[:2])]
    return ahead[table_start(ahead) :]


def decimal_mark(rows: Rows) -> str:
    """Return "," or "." if a cell is a number in which that can only be the decimal mark."""
    cells = "\n".join(chain(*rows))
    for mark, other in ",.", ".,":
        sure = rf"(?m)^-?([\d{other}]*\d[{mark}](\d\d?|\d{{4,}})|0[{mark}]\d+) *$"
        if mark in cells and re.search(sure, cells):
            return mark
    return ""


def value_columns(rows: Rows) -> dict[int, str]:
    """Return how each column is written, for those that have more values than words."""
    ways: dict[int, Counter[str]] = {}
    for cells in rows:
        for place, cell in enumerate(map(str.strip, cells)):
            if not is_gap(cell):
                ways.setdefault(place, Counter())[written_as(cell)] += 1
    return {
        place: max(filter(None, counts), key=counts.__getitem__)
        for place, counts in ways.items()
        if 2 * counts[""] < counts.total()
    }


def table_start(records: list[Record]) -> int:
    """Return how many titles and remarks stand above the table.

    The table starts at its header: the first row, above any values, that is about as full as the
    rows below. Of two such rows, the first is a title if it starts with # or a blank line follows.
    """
    rows = [list(map(str.strip, cells)) for _, _, cells in records]
    lower_half = rows[len(rows) // 2 :]
    body = [cells for cells in lower_half if not is_remark(cells)] or lower_half
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    used = len({place for cells in body for place, cell in enumerate(cells[:width]) if cell})
    columns = value_columns(body[-TELLING_ROWS:])
    remark_mark = "#" if columns else "# "  # with no values to go by, #ff0000 may be a label
    start = None
    for place, cells in enumerate(rows):
        if len(cells) < max(width - 1, min(width, 2)) or filled_width(cells) > max(map(len, body)):
            continue
        filled = len(list(filter(None, cells)))
        values = [j for j, cell in enumerate(cells) if j in columns and written_as(cell)]
        is_data = 2 * len(values) > len(columns) and (is_remark(body[0]) or not is_remark(cells))
        if is_data and (2 * filled > used or start is not None):
            if start is None and cells[0].startswith("#"):
                start = place
            break
        lacks_only_index = not cells[0] and filled == used - 1  # pandas leaves that unnamed
        after_gap = columns and start == place - 1 and records[place][0] > records[start][0] + 1
        if 2 * filled > used or lacks_only_index:
            if start is None or rows[start][0].startswith(remark_mark) or after_gap:
                start = place
    if start is not None:
        return start
    return next((place for place, cells in enumerate(rows) if not is_title(cells, width)), 0)


def is_title(cells: list[str], width: int) -> bool:
    """Tell whether a row above a table of this width is a remark, or one cell of words."""
    return is_remark(cells) or (len(cells) == 1 < width and not written_as(cells[0]))


def is_header(
    first: list[str], below: Rows, known: Collection[str], features: Features
) -> bool | None:
    """Tell whether the first row is unlike the values below it, and so names them, or else None."""
    first = list(map(str.strip, first))
    columns = value_columns(below[:TELLING_ROWS])
    values, words = [], []
    for place, cell in enumerate(first):
        if written_as(cell) == columns.get(place, "number"):
            values.append(cell)
        elif place in columns and not is_gap(cell):
            words.append(cell)
    if any(not written_as(cell) for cell in {*map(folded, first)} & {*map(folded, known)}):
        return True
    if are_numbered(first, values, below[:TELLING_ROWS]):
        return True if len(first) > 2 else None
    if 0 < len(words) <= len(values):
        return None
    if words or values:
        return bool(words)
    has_level = any(feature.code(cell) != UNSEEN for feature, cell in zip(features, first))
    recurs = any(name and name == cell.strip() for row in below for name, cell in zip(first, row))
    return not (columns or has_level or recurs)


def are_numbered(first: list[str], values: list[str], below: Rows) -> bool:
    """Tell whether a row's values are names that count, from 0 or a year, above unlike numbers."""
    if len(values) < 2 or len(below) < 2 or not re.fullmatch(YEAR + "|0", values[0]):
        return False
    columns = [list(map(str.strip, cells)) for name, *cells in zip(first, *below) if name in values]
    if values != [str(int(values[0]) + step) for step in range(len(values))]:
        return False
    if values[0] != "0":
        return not any(re.fullmatch(YEAR, cell) for cell in chain(*columns))
    unlike = [cells for cells in columns if min(map(len, cells)) > 1]
    return len(unlike) >= max(2, len(columns) / 2)


def header_names(names: list[str], below: Rows, separator: str, line: int) -> list[str]:
    """Return the names in a header row. A column without one has the empty name."""
    names = list(map(str.strip, names))
    names[0] = re.sub("^# (?!of )", "", names[0])
    if {len(cells) for cells in below} == {len(names) + 1} and any(row[-1] for row in below):
        labels = [cells[0] for cells in below]
        counts = labels == [str(number) for number in range(1, len(below) + 1)]
        if counts or (separator != "," and len(set(labels)) == len(labels)):
            names = ["", *names]  # R's write.table puts nothing above its row names
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise RegtreeError(
                f"Line {line}: {count} columns are named {name!r}. Give each its own name."
            )
    return names
