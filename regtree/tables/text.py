"""A table as text, a column at a time, and a column as labels."""

import re
from array import array
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import compress, islice
from typing import NamedTuple, NoReturn

from ..errors import MAX_CELLS, RegtreeError
from ..inputs.cells import Cells, label
from ..inputs.kinds import MISSING_LABELS, is_gap, mostly
from ..model.schema import UNSEEN, Feature
from .layout import FileLayout

CHUNK_CELLS = 10_000
"""How many cells are handled at once: enough to be quick, and few enough to need little memory."""

BATCH_CELLS = 40_000
"""How many are read before any is predicted. The more, the likelier that one settles a doubt."""

CODE = r"-?(0|[1-9]\d{0,14})([.,]0+)?|-?(0|[1-9]\d{0,6})\.\d{0,7}[1-9]"
"""A label that loses nothing when it is written as a number."""


class Column(NamedTuple):
    """A column's name, its cells, and the line of each."""

    name: str
    cells: Sequence[str]
    lines: Sequence[int]

    def line_of(self, cell: str) -> int:
        """Return the first line that has this cell."""
        return self.lines[self.cells.index(cell)]

    def refuse(self, cell: str, problem: str) -> NoReturn:
        """Raise an error at the first line that has this cell."""
        raise RegtreeError(
            f"Line {self.line_of(cell)}, column {self.name!r}: {cell.strip()!r:.60} {problem}"
        )

    def present(self) -> list[str]:
        """Return the different cells that could be values, in order of appearance."""
        return [cell for cell in dict.fromkeys(self.cells) if not is_gap(cell)]

    def without(self, words: Collection[str]) -> Column:
        """Return the column with these words made empty."""
        if not words:
            return self
        return self._replace(cells=["" if cell.strip() in words else cell for cell in self.cells])

    def labels(self, missing: Collection[str], feature: Feature | None = None) -> Cells:
        """Return the labels: as a tree's feature spells its levels, or as a training column's."""
        cells = list(map(str.strip, self.cells))
        codes = set(map(code, missing)) - {None}
        different = {c for c in set(cells) if c not in missing and not (codes and code(c) in codes)}
        if feature and feature.levels:
            return list(map({c: level_of(c, feature) for c in different}.get, cells))
        return list(map(levels(different).get, cells))


def levels(cells: set[str]) -> Mapping[str, object]:
    """Return the level of each cell that is not missing. They are numbers if all of them can be."""
    present = [cell for cell in cells if not is_gap(cell)]
    if present and all(code(cell) is not None for cell in present):
        return {cell: code(cell) for cell in present}
    labels = cells - MISSING_LABELS
    if mostly(lambda cell: len(cell) == 2 and cell.isupper(), labels):
        labels |= cells & {"NA"}  # North America, or Namibia
    return {cell: cell for cell in labels}


def level_of(cell: str, feature: Feature) -> str | None:
    """Return a label as the feature's levels spell it, or None if it is missing."""
    if cell in feature.codes:
        return cell
    if cell in MISSING_LABELS or (feature.coded and is_gap(cell)):
        return None
    number = code(cell)
    return label(number) if number is not None and feature.code(cell) == UNSEEN else cell


def code(cell: str) -> float | None:
    """Return the number that a label is, if it is a `CODE`.

    >>> code("12.0"), code("2.5"), code("007")
    (12.0, 2.5, None)
    """
    return float(cell.replace(",", ".")) if re.fullmatch(CODE, cell) else None


def chunks(layout: FileLayout, size: int) -> Iterator[tuple[Sequence[int], list[Column]]]:
    """Yield rows, about `size` cells at a time: their spreadsheet numbers, and their columns."""
    while records := list(islice(layout.records, size // len(layout.names) + 1)):
        lines, numbers, rows = zip(*records)
        yield numbers, [Column(name, cells, lines) for name, cells in zip(layout.names, zip(*rows))]


class WholeText:
    """A whole table as text. Each column is packed into a few long strings, to spare memory.

    `kept` has the positions of the rows that have not been dropped, and `lines` their lines.
    """

    def __init__(self, layout: FileLayout, on_rows: Callable[[int], None] | None = None) -> None:
        self.layout = layout
        self.lines = array("q")
        self.packed: list[list[str]] = [[] for _ in layout.names]
        for _, columns in chunks(layout, CHUNK_CELLS):
            self.lines.extend(columns[0].lines)
            if len(self.lines) * len(columns) > MAX_CELLS:
                raise RegtreeError(
                    f"The table has more than the limit of {MAX_CELLS:,} cells. Take a sample."
                )
            if on_rows:
                on_rows(len(self.lines))
            for packed, column in zip(self.packed, columns):
                packed.append("\0".join(column.cells))
        if not self.lines:
            raise RegtreeError(
                "The file has a header but no rows. "
                f"Use {layout.form.option('header', False)} if its one line is data."
            )
        self.kept: Sequence[int] = range(len(self.lines))

    def keep(self, are_kept: list[bool]) -> None:
        """Drop some of the rows."""
        self.kept = list(compress(self.kept, are_kept))
        self.lines = array("q", compress(self.lines, are_kept))

    def column(self, place: int) -> Column:
        """Return a column, without the rows that have been dropped."""
        cells = "\0".join(self.packed[place]).split("\0")
        if len(self.kept) < len(cells):
            cells = [cells[row] for row in self.kept]
        return Column(self.layout.names[place], cells, self.lines)
