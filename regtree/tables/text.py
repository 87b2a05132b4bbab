"""A table as text, and what its columns hold when no model says so."""

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ..errors import MAX_CELLS, RegtreeError
from ..inputs.dates import read_formatted
from ..inputs.kinds import are_durations, is_date, kind_of, mostly, sample_of, spread
from ..inputs.numerals import amount
from ..model.schema import SECONDS, Feature, Reading
from .columns import Column
from .format import Format
from .layout import Layout
from .spellings import usual_unit

CHUNK_CELLS = 10_000
"""How many cells are handled at once: enough to be quick, and few enough to need little memory."""

BATCH_CELLS = 40_000
"""How many are read before any is predicted. The more, the likelier that one settles a doubt."""


def column_names(layout: Layout) -> list[str]:
    """Return a name for every column, made up where the file has none."""
    return [name or f"Feature{place}" for place, name in enumerate(layout.names)]


def chunks(layout: Layout, size: int) -> Iterator[tuple[Sequence[int], list[Column]]]:
    """Yield rows, about `size` cells at a time: their spreadsheet numbers, and their columns."""
    names = column_names(layout)
    while records := list(islice(layout.records, size // len(names) + 1)):
        lines, numbers, rows = zip(*records)
        yield numbers, [Column(name, cells, lines) for name, cells in zip(names, zip(*rows))]


class Text:
    """A whole table as text. Each column is packed into a few long strings, to spare memory."""

    def __init__(
        self, layout: Layout, form: Format, on_rows: Callable[[int], None] | None = None
    ) -> None:
        self.layout = layout
        self.form = form
        self.names = column_names(layout)
        lines = array("q")
        self.lines: Sequence[int] = lines
        self.packed: list[list[str]] = [[] for _ in self.names]
        self.kept: Sequence[int] | None = None
        for _, columns in chunks(layout, CHUNK_CELLS):
            lines.extend(columns[0].lines)
            if len(lines) * len(columns) > MAX_CELLS:
                raise RegtreeError(
                    f"The table has more than the limit of {MAX_CELLS:,} cells. Take a sample."
                )
            if on_rows:
                on_rows(len(lines))
            for packed, column in zip(self.packed, columns):
                packed.append("\0".join(column.cells))
        if not lines:
            raise RegtreeError(
                "The file has a header but no rows. "
                f"Use {form.option('header', False)} if its one line is data."
            )

    def keep(self, rows: Sequence[int]) -> None:
        """Drop all but these rows."""
        self.kept = rows
        self.lines = [self.lines[row] for row in rows]

    def column(self, place: int) -> Column:
        """Return a column, without the rows that have been dropped."""
        cells = "\0".join(self.packed[place]).split("\0")
        if self.kept is not None:
            cells = [cells[row] for row in self.kept]
        return Column(self.names[place], cells, self.lines)


def described(column: Column, form: Format, reading: Reading) -> Feature:
    """Return the kind of feature that a column is, and the unit of its numbers."""
    reading = form.added_to(reading)
    column = column.without(reading.missing)
    some = column._replace(cells=spread(column.cells))
    if has_dotted_months(some):
        return Feature(column.name, "date", reading=reading)
    pattern = form.date_format
    if not pattern and "_" not in "".join(some.cells) and any(some.floats() or ()):
        return Feature(column.name, reading=reading)  # the usual case, found quickly
    sample = sample_of(column.cells)
    if pattern and mostly(lambda cell: read_formatted(cell, pattern), sample):
        return Feature(column.name, "date", reading=reading)
    kind = kind_of(sample)
    if kind == "number" and are_durations(sample):
        # 9:30 is in hours. But beside 1:02:10 it may be in minutes, so then it is left in doubt.
        is_clock = {cell.count(":") for cell in sample} <= {0, 1}
        reading = reading._replace(unit=SECONDS, spelling="h:mm" if is_clock else "")
    elif kind == "number":
        reading = reading._replace(unit=usual_unit(map(amount, sample)))
    return Feature(column.name, kind, reading=reading)


def has_dotted_months(column: Column) -> bool:
    """Tell whether a column has months such as 01.2022, which `float` would take for numbers."""
    has_zero = re.search(r"\n0\d\.", "\n".join(["", *column.cells])) is not None
    return has_zero and mostly(is_date, column.present())
