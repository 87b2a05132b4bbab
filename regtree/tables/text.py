"""A table as text: how to open it, and its columns before anything is made of them."""

import re
from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from math import isclose
from typing import NoReturn

from ..errors import MAX_CELLS, RegtreeError
from ..files import Path
from ..inputs.checks import Targets
from ..model.schema import Kind
from .columns import Column
from .layout import Layout, layout
from .records import open_lines
from .spellings import DATES, NUMBERS, Reader, Value, format_reader

CHUNK_CELLS = 40_000


@dataclass(frozen=True)
class Format:
    """What a file cannot always say about itself. Each is found out if it is left as `None`."""

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    decimal: str | None = None
    date_format: str | None = None
    skip_lines: Collection[int] = ()
    missing: Collection[str] = ()

    @contextmanager
    def open(self, path: Path, known: Collection[str], least_width: int = 0) -> Iterator[Layout]:
        """Open a file in this format."""
        if self.decimal not in (None, ".", ","):
            raise RegtreeError(f"The decimal mark must be . or , and not {self.decimal!r}.")
        with open_lines(path, self.encoding) as lines:
            if skipped := set(self.skip_lines):
                lines = (
                    "\n" if number in skipped else line for number, line in enumerate(lines, 1)
                )
            found = layout(lines, self.separator, self.header, known, least_width)
            if words := {self.missing} if isinstance(self.missing, str) else set(self.missing):
                records = (
                    (n, ["" if c.strip() in words else c for c in cells])
                    for n, cells in found.records
                )
                found = replace(found, records=records)
            yield found

    def values(
        self, column: Column, kind: Kind, found: Layout, likely: str = ""
    ) -> tuple[Sequence[Value | None], str]:
        """Return a column of numbers or dates, and its spelling."""
        readers: dict[str, Reader] = DATES
        if kind == "number":
            readers = {
                name: read for name, read in NUMBERS.items() if self.decimal in (None, name[-2])
            }
        elif self.date_format or "%" in likely:
            pattern = self.date_format or likely
            readers = {pattern: format_reader(pattern)} | ({} if self.date_format else DATES)
        return column.values(readers, likely, self.decimal or found.decimal)

    def kind(self, column: Column) -> Kind:
        """Return what a column holds. If it has dates in the given format, they come before numbers."""
        if self.date_format and (present := column.present()[:20]):
            read = format_reader(self.date_format)
            if 2 * sum(read(cell) is not None for cell in present) > len(present):
                return "date"
        return column.kind()


def chunks(found: Layout) -> Iterator[list[Column]]:
    """Yield the columns of a few thousand rows at a time."""
    names = [name or f"Feature{place}" for place, name in enumerate(found.names)]
    while records := list(islice(found.records, CHUNK_CELLS // len(names) + 1)):
        lines, rows = zip(*records)
        yield [Column(name, column, lines) for name, column in zip(names, zip(*rows))]


class Text:
    """A whole table as text. Each column is packed into a few long strings, to spare memory."""

    def __init__(self, found: Layout, on_rows: Callable[[int], None] | None = None) -> None:
        self.names: list[str] = []
        self.lines = array("q")
        self.packed: list[list[str]] = [[] for _ in found.names]
        self.kept: Sequence[int] | None = None
        for columns in chunks(found):
            self.names = [column.name for column in columns]
            self.lines.extend(columns[0].lines)
            if len(self.lines) * len(columns) > MAX_CELLS:
                raise RegtreeError(
                    f"The table has more than the limit of {MAX_CELLS:,} cells. Take a sample of it."
                )
            if on_rows:
                on_rows(len(self.lines))
            for packed, column in zip(self.packed, columns):
                packed.append("\0".join(column.cells))
        if not self.lines:
            raise RegtreeError(
                "The file has a header but no rows. If its one line is data, use --no-header."
            )

    def column(self, place: int) -> Column:
        """Return a column, without the rows that have been dropped."""
        cells = "\0".join(self.packed[place]).split("\0")
        if self.kept is None:
            return Column(self.names[place], cells, self.lines)
        return Column(
            self.names[place],
            [cells[row] for row in self.kept],
            [self.lines[row] for row in self.kept],
        )

    def numbers(self, place: int, form: Format, found: Layout, role: str) -> Sequence[float | None]:
        """Return the column that holds the targets or the weights."""
        column = self.column(place)
        if form.kind(column) != "number":
            word = next(
                cell
                for cell in column.present()
                if not any(read(cell) is not None for read in NUMBERS.values()) or form.date_format
            )
            column.refuse(
                word,
                f"is not a number, so this column cannot be the {role}. Take out any unit, or choose another --{role}.",
            )
        return [
            value if isinstance(value, float) else None
            for value in form.values(column, "number", found)[0]
        ]

    def targets(self, place: int, form: Format, found: Layout) -> tuple[Targets, list[str]]:
        """Return the targets, and drop the rows that have none."""
        values = self.numbers(place, form, found, "target")
        y = Targets(value for value in values if value is not None)
        y.name = self.names[place]
        if not y:
            raise RegtreeError(
                f"No row has a value in the column {y.name!r}. Choose another --target."
            )
        if not (dropped := len(values) - len(y)):
            return y, []
        self.kept = [row for row, value in enumerate(values) if value is not None]
        return y, [f"Dropped {dropped:,} row{'s' * (dropped > 1)} without a target."]


AVERAGE = r"(?i) *(mean|average|avg|mittelwert):? *"
TOTAL = r"(?i)\b(grand total|(sub-?)?totals?|sum|summe|gesamt)\b:?"


def is_sum(total: float | None, parts: Sequence[float | None]) -> bool:
    """Tell whether a number is the sum of at least two others, up to rounding for display."""
    terms = list(filter(None, parts))
    return bool(total) and len(terms) > 1 and isclose(total or 0.0, sum(terms), rel_tol=1e-4)


def check_totals(text: Text, y: Sequence[float], places: list[int]) -> None:
    """Refuse a totals row, by its label in one of these columns or by its sums.

    "Total" can be a real label, so it counts only if it sums the targets above it, or stands alone
    in the last row.
    """
    last = len(y) - 1
    for place in places:
        lowered = map(str.lower, text.packed[place])
        if any("total" in part or "sum" in part or "gesamt" in part for part in lowered):
            column = text.column(place)
            named = {cell for cell in set(column.cells) if re.search(TOTAL, cell)}
            row = next((row for row, cell in enumerate(column.cells) if cell in named), 0)
            if is_sum(y[row], y[:row]) or (
                row == last > 0 and re.fullmatch(TOTAL, column.cells[row].strip())
            ):
                refuse(column, row, " If the label is real, use --categorical.")
    if last > 1 and places and is_sum(y[last], y[:last]):
        columns = list(map(text.column, places))
        has_sum = [(column.plain_numbers() or [None])[-1] is not None for column in columns]
        if all(map(ends_like_a_total, columns)) and (
            last > 3 or any(has_sum) != all(has_sum)
        ):  # 1, 2, 3 is no total
            refuse(columns[0], last)
    if last > 1 and isclose(y[last], sum(y[:last]) / last, rel_tol=1e-3):
        for column in map(text.column, places):
            if [cell for cell in column.cells if re.fullmatch(AVERAGE, cell)] == [column.cells[-1]]:
                refuse(column, last, " If the label is real, use --categorical.")


def ends_like_a_total(column: Column) -> bool:
    """Tell whether a column's last cell is empty, a label of its own, or the sum of the others."""
    *above, last = column.plain_numbers() or [None]
    if last is None:
        return not column.cells[-1].strip() or column.cells.count(column.cells[-1]) == 1
    return is_sum(last, above)


def refuse(column: Column, row: int, hint: str = "") -> NoReturn:
    """Raise the error for a totals row."""
    line = column.lines[row]
    raise RegtreeError(
        f"Line {line}, column {column.name!r}: this looks like a totals row. "
        f"Leave it out with --skip-lines {line}.{hint}"
    )
