"""One column of a file, from text to numbers, dates or labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, isinf
from typing import NoReturn

from ..errors import RegtreeError
from ..inputs.cells import label
from ..model.schema import UNSEEN, Feature, Kind
from .spellings import (
    DATES,
    MISSING_LABELS,
    MISSING_VALUES,
    NUMBERS,
    PLAIN,
    Reader,
    Value,
    is_value,
)

WHOLE = r"(-?(?:0|[1-9]\d{0,14}))(?:[.,]0+)?"
"""A category's code, such as 12 or 12.0."""


@dataclass(frozen=True)
class Column:
    """A column's name, its cells, and the line of each."""

    name: str
    cells: Sequence[str]
    lines: Sequence[int]

    def refuse(self, cell: str, problem: str) -> NoReturn:
        """Raise an error at the first line that has this cell. `{line}` in the problem is its number."""
        line = next(line for line, each in zip(self.lines, self.cells) if each.strip() == cell)
        raise RegtreeError(
            f"Line {line}, column {self.name!r}: {cell!r:.60} {problem.replace('{line}', str(line))}"
        )

    def top(self, count: int) -> "Column":
        """Return the first rows."""
        return Column(self.name, self.cells[:count], self.lines[:count])

    def present(self) -> list[str]:
        """Return the distinct cells that could be values, in order of appearance."""
        return [
            cell
            for cell in dict.fromkeys(map(str.strip, self.cells))
            if cell.lower() not in MISSING_VALUES
        ]

    def plain_numbers(self) -> Sequence[float | None] | None:
        """Return the cells as numbers if `float` reads them, which is the usual case and the quick one."""
        if "_" in "".join(self.cells):  # float("1_0") is 10.0
            return None
        try:
            numbers = list(map(float, self.cells))
            if isfinite(sum(numbers)):
                return numbers
        except ValueError:
            pass
        try:
            gappy = [
                None if cell.strip().lower() in MISSING_VALUES else float(cell)
                for cell in self.cells
            ]
        except ValueError:
            return None
        return None if any(map(isinf, filter(None, gappy))) else gappy

    def kind(self) -> Kind:
        """Return what the column holds. A few stray words do not make numbers a category."""
        sample = Column(self.name, self.cells[:: len(self.cells) // 500 + 1], ())
        if any(sample.plain_numbers() or ()):
            return "number"
        counts = Counter(map(str.strip, sample.cells))
        present = [cell for cell in counts if cell.lower() not in MISSING_VALUES] or self.present()[
            :500
        ]
        values = [
            cell
            for cell in present
            if is_value(cell) or cell.lower().lstrip("+-") in ("inf", "infinity")
        ]
        if 2 * len(values) <= len(present) and 2 * sum(counts[c] for c in values) < max(
            sum(counts[c] for c in present), 1
        ):
            return "category" if present else "number"
        dates = sum(any(read(cell) for read in DATES.values()) for cell in values[:20])
        return "date" if 2 * dates > len(values[:20]) else "number"

    def is_identifier(self) -> bool:
        """Tell whether this is text in which nearly every value is different."""
        distinct = self.present()
        filled = sum(cell.strip().lower() not in MISSING_VALUES for cell in self.cells)
        return filled >= 10 and len(distinct) >= 0.9 * filled

    def values(
        self, readers: dict[str, Reader], likely: str, mark: str
    ) -> tuple[Sequence[Value | None], str]:
        """Return the numbers or dates, and the spelling that reads them.

        If several spellings read every cell but disagree, the `likely` one decides. Failing that, a
        point is a decimal point unless the file's decimal `mark` is a comma. A comma parts thousands
        after a dollar or pound sign, or if the mark is a point and the column has whole numbers.
        """
        text = "".join(self.cells)
        if (
            likely == "1.234,5" and mark == "." and len(readers) > 2
        ):  # the model and the file disagree
            likely, mark = "", ","
        if (likely in ("1234,5", "1.234,5") and mark != ".") or ("€" in text and len(readers) > 2):
            mark = ","
        if (
            PLAIN in readers
            and (mark != "," or "." not in text)
            and (numbers := self.plain_numbers()) is not None
        ):
            return numbers, likely or "1234,5" * (mark == ",")
        present, readings = self.present(), {}
        for spelling, read in readers.items():
            if all(read(cell) is not None for cell in present[:20]):
                reading = {cell: read(cell) for cell in present}
                if None not in reading.values():
                    readings[spelling] = reading
        if not readings:
            self.refuse_stray(readers, present)
        if "1,234.5" in readings and likely not in readings and PLAIN not in readings:
            if any(cell[0] in "$£" or (mark == "." and cell.isdecimal()) for cell in present):
                likely = "1,234.5"
        spelling = likely if likely in readings else next(iter(readings))
        if spelling != likely and (spelling != PLAIN or mark == ","):
            self.check_agreement(readings)
        known = readings[spelling]
        if spelling in DATES and all(
            re.match(r"\d{4}|.*[a-zA-Z]{3}|\d+\.", cell) for cell in present
        ):
            spelling = likely  # these dates say nothing of the order of day and month
        return [
            known.get(cell.strip()) for cell in self.cells
        ], "" if spelling == PLAIN else spelling

    def check_agreement(self, readings: dict[str, dict[str, Value | None]]) -> None:
        """Refuse a cell that two spellings read differently."""
        first, *others = readings.values()
        for other in others:
            for cell, value in first.items():
                if other[cell] == value:
                    continue
                if isinstance(value, float):
                    self.refuse(
                        cell,
                        f"could be {value:g} or {other[cell]:g}. Name the decimal mark with --decimal . or --decimal ,",
                    )
                mark, year = (
                    ("/" if "/" in cell else "-"),
                    ("%Y" if re.search(r"\d{4}", cell) else "%y"),
                )
                time = " %H:%M:%S"[: 3 * cell.count(":") + 3] * (":" in cell)
                self.refuse(
                    cell,
                    "could have the day or the month first. Say which with "
                    f"--date-format '%d{mark}%m{mark}{year}{time}' or '%m{mark}%d{mark}{year}{time}'.",
                )

    def refuse_stray(self, readers: dict[str, Reader], present: list[str]) -> NoReturn:
        """Refuse the first cell that the best of the spellings cannot read."""
        read = max(
            readers.values(), key=lambda read: sum(read(cell) is not None for cell in present[:500])
        )
        cell = next(cell for cell in present if read(cell) is None)
        what, option = (
            ("finite number", "--decimal")
            if readers.keys() <= NUMBERS.keys()
            else ("date", "--date-format")
        )
        if is_value(cell):
            self.refuse(
                cell,
                f"is not written like the other {what}s in its column. Correct it, or check {option}.",
            )
        row = (
            "of units or a second header"
            if cell == self.cells[0].strip()
            else "of totals or a note"
        )
        self.refuse(
            cell,
            f"is not a {what}. Correct it, or name it with --missing. If this is a row {row}, "
            "use --skip-lines {line}. If the column is a feature that holds labels, use --categorical.",
        )

    def labels(self) -> Sequence[str | float | None]:
        """Return a training column's labels, as numbers if all of them are."""
        distinct = set(map(str.strip, self.cells))
        levels = distinct - MISSING_LABELS
        if "NA" in distinct and 2 * sum(len(each) == 2 and each.isupper() for each in levels) > len(
            levels
        ):
            levels.add("NA")  # North America, or Namibia
        known: dict[str, str | float] = {level: level for level in levels}
        codes = {level: code(level) for level in levels if level.lower() not in MISSING_VALUES}
        if codes and None not in codes.values():
            known = {level: number for level, number in codes.items() if number is not None}
        return [known.get(cell.strip()) for cell in self.cells]

    def levels_of(self, feature: Feature) -> list[str | None]:
        """Return the labels as the feature's levels spell them."""

        def level(cell: str) -> str | None:
            if cell in feature.codes:
                return cell
            if cell in MISSING_LABELS or (feature.coded and cell.lower() in MISSING_VALUES):
                return None
            number = code(cell)
            return label(number) if number is not None and feature.code(cell) == UNSEEN else cell

        known = {cell: level(cell.strip()) for cell in set(self.cells)}
        return [known[cell] for cell in self.cells]


def code(cell: str) -> float | None:
    """Return the number that a label is, if writing it as a number loses nothing.

    >>> code("12.0"), code("2.5"), code("007")
    (12.0, 2.5, None)
    """
    if whole := re.fullmatch(WHOLE, cell):
        return float(whole[1])
    if re.fullmatch(r"-?(0|[1-9]\d{0,6})\.\d{0,7}[1-9]", cell):
        return float(cell)
    return None
