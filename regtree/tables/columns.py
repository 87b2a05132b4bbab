"""One column of a file as text, and as labels."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from math import isfinite
from typing import NamedTuple, NoReturn

from ..errors import RegtreeError
from ..inputs.cells import label
from ..inputs.gaps import MISSING_LABELS, MISSING_VALUES, is_gap
from ..inputs.kinds import mostly
from ..model.schema import UNSEEN, Feature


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

    def without(self, words: Collection[str]) -> "Column":
        """Return the column with these words made empty."""
        if not words:
            return self
        return self._replace(cells=["" if cell.strip() in words else cell for cell in self.cells])

    def floats(self) -> Sequence[float | None] | None:
        """Return the cells as numbers if `float` reads them, which is the usual, quick case."""
        with suppress(ValueError):
            complete = list(map(float, self.cells))
            if isfinite(sum(complete)):
                return complete
        try:
            numbers = [None if c.lower() in MISSING_VALUES else float(c) for c in self.cells]
        except ValueError:
            return None
        return numbers if isfinite(sum(filter(None, numbers))) else None

    def labels(self, missing: Collection[str]) -> Sequence[str | float | None]:
        """Return a training column's labels, as numbers if all of them are."""
        distinct = set(map(str.strip, self.cells))
        levels = distinct - MISSING_LABELS
        if mostly(lambda level: len(level) == 2 and level.isupper(), levels):
            levels.add("NA")  # North America, or Namibia
        levels -= matching(missing, levels)
        known: dict[str, str | float | None] = {level: level for level in levels}
        present = [level for level in levels & distinct if not is_gap(level)]
        if present and all(code(level) is not None for level in present):
            known = {level: code(level) for level in present}
        return [known.get(cell.strip()) for cell in self.cells]

    def levels_of(self, feature: Feature, missing: Collection[str]) -> list[str | None]:
        """Return the labels as the feature's levels spell them."""
        distinct = set(map(str.strip, self.cells))
        known = {cell: level_of(cell, feature) for cell in distinct - matching(missing, distinct)}
        return [known.get(cell.strip()) for cell in self.cells]


def level_of(cell: str, feature: Feature) -> str | None:
    """Return a label as the feature's levels spell it, or None if it is missing."""
    if cell in feature.codes:
        return cell
    if cell in MISSING_LABELS or (feature.coded and is_gap(cell)):
        return None
    number = code(cell)
    return label(number) if number is not None and feature.code(cell) == UNSEEN else cell


def matching(words: Collection[str], labels: set[str]) -> set[str]:
    """Return the labels that are one of these words, or the same number as one."""
    numbers = set(map(code, words)) - {None}
    return {each for each in labels if each in words or (numbers and code(each) in numbers)}


def code(cell: str) -> float | None:
    """Return the number that a label is, if writing it as a number loses nothing.

    >>> code("12.0"), code("2.5"), code("007")
    (12.0, 2.5, None)
    """
    if whole := re.fullmatch(r"(-?(?:0|[1-9]\d{0,14}))(?:[.,]0+)?", cell):
        return float(whole[1])
    if re.fullmatch(r"-?(0|[1-9]\d{0,6})\.\d{0,7}[1-9]", cell):
        return float(cell)
    return None
