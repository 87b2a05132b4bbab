"""Finding a file's separator: the one that cuts its first lines into the most regular table."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from ..errors import RegtreeError
from ..inputs.kinds import written_as
from ..model.schema import UNSEEN, Features, folded
from .format import Format
from .records import LOOKAHEAD, Record, Rows, parsed

SEPARATORS = {"\t": 1.3, ";": 1.3, "|": 1.3, ",": 1.0, " ": 0.7}
"""How much each counts. A comma can also be a decimal mark, and a space part of a label."""

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}

SEPARATOR_LINE = r'"?sep=(.)"?\1*\s*'
"""A first line such as `sep=;`, by which a file tells a spreadsheet its separator."""

ARFF = r"(?i)(\s*%.*\n)*\s*@relation\s|(\s*%.*\n){50}"
"""How Weka's files start: with a declaration, perhaps after a long description."""


def split(lines: Iterator[str], form: Format, features: Features) -> tuple[str, Iterator[Record]]:
    """Return the separator, and the records that it cuts the lines into."""
    head = list(islice(lines, LOOKAHEAD))
    if re.match(ARFF, "".join(head)):
        raise RegtreeError(
            "This is a Weka ARFF file. Save it as CSV, as Weka can, or put a row of the column "
            "names in place of all the lines down to @data."
        )
    separator = SEPARATOR_NAMES.get(form.separator or "", form.separator)
    if head and (hint := re.fullmatch(SEPARATOR_LINE, head[0])):
        head[0] = "\n"
        separator = separator or hint[1]
    if not separator:
        separator = "\t" if is_lone_feature(head, features) else best_separator(head)
    if len(separator) != 1 or separator in '"\r\n':
        raise RegtreeError(f"The separator must be one character, tab or space, not {separator!r}.")
    for place, line in enumerate(head):
        if line.startswith("# ") and line.count('"') % 2:  # its quote would run on into the table
            head[place] = line.replace('"', "")
    return separator, parsed(chain(head, lines), separator)


def is_lone_feature(lines: list[str], features: Features) -> bool:
    """Tell whether a tree has one feature, and a whole line is its name or one of its values."""
    if len(features) != 1:
        return False
    feature = features[0]
    cells = [line.strip() for line in lines if line.strip()]
    way = "date" if feature.kind == "date" else feature.reading.unit
    if way and cells and written_as(cells[0]) == way:
        return True
    has_name = folded(feature.name) in map(folded, cells)
    return has_name or any(feature.code(cell) != UNSEEN for cell in cells)


def best_separator(lines: list[str]) -> str:
    """Return the separator that cuts the most lines into one same number of readable cells."""
    lines = [line for line in lines if not line.startswith("# ")] or lines
    return max(SEPARATORS, key=lambda separator: merit(separator, lines))


def merit(separator: str, lines: list[str]) -> float:
    """Return how much speaks for a separator: the number of rows that it makes equally wide."""
    rows: Rows = []
    with suppress(RegtreeError):  # the wrong separator, or a quoted cell that runs past these lines
        for _, _, cells in parsed(lines, separator):
            rows.append(cells)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or cuts_values_apart(separator, rows):
        return 0.0
    count, width = max((count, width) for width, count in widths.items())
    cells = [cell.strip() for row in rows if len(row) == width for cell in row]
    if any(map(written_as, cells[-2 * LOOKAHEAD :])):
        return SEPARATORS[separator] * count
    if separator == " ":  # with no number or date among the cells, these are just words
        return 0.0
    return SEPARATORS[separator] * count / 2


def cuts_values_apart(separator: str, rows: Rows) -> bool:
    """Tell whether the rows are one column under a lone name, with values such as 1,5 or 60 bhp."""
    if separator not in ", " or len(rows[0]) > 1:
        return False
    return all(len(row) == 1 or written_as(separator.join(row)) for row in rows[1:])
