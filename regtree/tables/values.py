"""One column of a file as numbers or dates, all in one spelling.

Most cells read the same in every spelling that reads them at all. A few, like `1,234` and
`01/02/2024`, do not. So the reader starts with all the spellings, and rules out each that fails on
some cell. If those that are left disagree, the user's option, the model or the rest of the file
must settle it. Otherwise the column is refused.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from typing import NoReturn

from ..inputs.dates import POSIX_FIRST_YEAR, SPREADSHEET_FIRST_YEAR
from ..inputs.gaps import is_padded_dash
from ..inputs.kinds import SAMPLE_SIZE, mostly, spread
from ..inputs.numerals import amount, is_currency, is_symbol
from ..model.schema import SECONDS, Feature
from .columns import Column
from .format import Format
from .layout import Layout
from .spellings import (
    DURATIONS,
    GROUPED,
    NUMBERS,
    PLAIN,
    PLAIN_COMMA,
    Reader,
    Value,
    date_readers,
    decimal_of,
    option_for,
    usual_unit,
)

Texts = dict[str, str]
"""A column's different cells, each with the text that is left to read: {"$1,200 ": "1,200"}."""

Values = dict[str, Value]
"""Those cells, each with its value in one spelling: {"$1,200 ": 1200.0}."""

WHOLE_NUMBER = r"\n-?[1-9]\d* *\n"
SURE_POINT = r"\.(?!\d\d\d\b)|\b0\.|\d{4}\."
"""A point that cannot be there to part thousands."""

DAYS_IN_ANY_MONTH = 28
"""If the first of three small numbers takes this many values, none over 31, it is the day."""


class ValueReader:
    """Reads one column, in one piece or many. It keeps the spellings that fit what it has read.

    Those are the `possible` ones. `spelling` is the one in use, if anything has shown it, and
    `asked_for` is the one that an option names.
    `advice` ends a refusal of stray cells, where the column could also be used in another way.
    """

    def __init__(self, feature: Feature, form: Format, layout: Layout, advice: str = "") -> None:
        self.form = form
        self.layout = layout
        self.advice = advice
        self.reading = form.added_to(feature.reading)
        self.spelling = self.reading.spelling
        self.coerced = 0
        self.readers: Mapping[str, Reader]
        self.is_date = feature.kind == "date"
        if self.is_date:
            self.asked_for = form.date_format
            first_year = self.reading.first_year or POSIX_FIRST_YEAR
            self.readers = date_readers([self.asked_for, self.spelling], first_year)
        elif self.reading.unit == SECONDS:
            self.asked_for = form.time_format
            self.readers = DURATIONS
        else:
            self.asked_for = GROUPED.get(form.decimal or "")
            self.readers = NUMBERS
        self.possible = list(self.readers)

    def read(self, column: Column) -> Sequence[Value | None]:
        """Return the values of the column's next rows."""
        column = column.without(self.reading.missing)
        values = self.plain_numbers(column) or self.spelt_values(column)
        return self.without_codes(values) if self.reading.missing else values

    def without_codes(self, values: Sequence[Value | None]) -> list[Value | None]:
        """Make missing each value that one of the user's words has, as -999.0 has that of -999."""
        readers = NUMBERS[PLAIN], self.readers.get(self.spelling, NUMBERS[PLAIN])
        codes = {read(word) for read in readers for word in self.reading.missing}
        return [None if value in codes else value for value in values]

    def plain_numbers(self, column: Column) -> Sequence[Value | None] | None:
        """Return the numbers that `float` reads, unless their points may part thousands."""
        if PLAIN not in self.possible and GROUPED["."] not in self.possible:
            return None
        text = "\n".join(column.cells)
        if "_" in text:  # float("1_0") is 10.0
            return None
        if "." in text:
            is_sure = re.search(SURE_POINT, "\n".join(column.cells[:SAMPLE_SIZE]))
            if self.asked_for == GROUPED[","] or not (is_sure or self.likely(text) == PLAIN):
                return None
        numbers = column.floats()
        if numbers and "." in text:  # so the decimal mark is a point
            self.possible = [name for name in self.possible if name in (PLAIN, GROUPED["."])]
            if self.spelling not in self.possible:
                self.spelling = self.asked_for or PLAIN
        elif numbers and not self.spelling and self.suggests_comma():
            self.spelling = self.asked_for or PLAIN_COMMA  # then a later 1.500 is in doubt
        return numbers

    def spelt_values(self, column: Column) -> Sequence[Value | None]:
        """Return the values in the one spelling that reads the column."""
        texts = self.texts(column)
        self.hold_to_known_spelling(column, texts)
        readings = self.readings(texts)
        if not readings:
            texts = self.without_strays(column, texts)
            readings = self.readings(texts)
        values = self.chosen(column, readings, self.likely("\n".join(texts.values())))
        if self.is_date and not self.reading.first_year:
            self.check_century(column, values)
        return [values.get(cell) for cell in column.cells]

    def hold_to_known_spelling(self, column: Column, texts: Texts) -> None:
        """Rule out all but the user's spelling, or the model's of dates, if it reads most rows.

        So one slip cannot turn a column over, but a column that is plainly otherwise is read.
        """
        known = self.asked_for or ("" if self.readers is NUMBERS else self.spelling)
        if known in self.possible:
            some = [texts[cell] for cell in spread(column.cells) if cell in texts]
            marked = [text for text in some if not text.isdecimal()]
            if not marked or mostly(self.reads(known), marked):
                self.possible = [known]

    def texts(self, column: Column) -> Texts:
        """Return the cells to read. One that lacks the column's unit has no text, and so fails."""
        texts = {cell: cell.strip() for cell in column.present()}
        if self.readers is not NUMBERS:
            return texts
        for cell in filter(is_padded_dash, set(column.cells).difference(texts)):
            texts[cell] = "0"
        amounts = list(map(amount, texts.values()))
        if not self.reading.unit and is_symbol(usual := usual_unit(amounts)):
            self.reading = self.reading._replace(unit=usual)
        allowed = {self.reading.unit}
        if is_currency(self.reading.unit) or all(unit != self.reading.unit for _, unit in amounts):
            allowed.add("")  # 500 beside $900 is clear, but not beside 1.2k
        return {
            cell: numeral if unit in allowed or numeral == "0" else ""
            for cell, (numeral, unit) in zip(texts, amounts)
        }

    def reads(self, spelling: str) -> Callable[[str], bool]:
        """Return a test of whether a spelling reads a text."""
        return lambda text: self.readers[spelling](text) is not None

    def readings(self, texts: Texts) -> dict[str, Values]:
        """Return each cell's value in each of the possible spellings that reads them all."""
        readings = {}
        for spelling in self.possible:
            read = self.readers[spelling]
            values = {}
            for cell, text in texts.items():
                if (value := read(text)) is None:
                    break
                values[cell] = value
            else:
                readings[spelling] = values
        if "day first" in readings and "year first" in readings:
            firsts = {text[:2] for text in texts.values()}
            if len(firsts) >= DAYS_IN_ANY_MONTH:
                del readings["year first"]
        return readings

    def suggests_comma(self) -> bool:
        """Tell whether the rest of the file suggests that a comma is the decimal mark."""
        if self.layout.decimal:
            return self.layout.decimal == ","
        return self.layout.separator == ";"

    def likely(self, text: str) -> str:
        """Return the spelling to trust where the cells, a line each, could be read in several.

        The user's comes first, then the model's, and then a guess. "" means that none is trusted.
        """
        if self.asked_for:
            return self.asked_for
        if self.readers is not NUMBERS:
            return self.spelling
        remembered = self.spelling or GROUPED.get(self.reading.decimal)
        if remembered and remembered != PLAIN:
            is_contradicted = self.layout.decimal not in ("", decimal_of(remembered))
            return "" if is_contradicted and not self.reading.decimal else remembered
        if self.suggests_comma():
            return ""
        has_whole = re.search(WHOLE_NUMBER, f"\n{text}\n")
        has_points = self.layout.decimal == "."
        if "," in text:  # 1,050 is over a thousand as $1,050, or beside both 950 and 0.5
            parts_thousands = self.reading.unit in ("$", "£") or (has_points and has_whole)
            return GROUPED["."] if parts_thousands else ""
        # 1.050 is a decimal, but perhaps not beside 950, or as 1.050 kr.
        in_doubt = has_whole or (self.reading.unit not in ("", "%") and not has_points)
        return "" if in_doubt and not remembered else PLAIN

    def chosen(self, column: Column, readings: dict[str, Values], likely: str) -> Values:
        """Return the likely reading, or the one that all agree on, and rule out any other."""
        spelling = likely if likely in readings else next(iter(readings))
        values = readings[spelling]
        agreeing = [name for name in readings if readings[name] == values]
        # A slip such as 31/04/24 leaves only the year first, so the cells alone never settle that.
        if spelling != likely and (len(agreeing) < len(readings) or spelling == "year first"):
            self.refuse_doubt(column, readings)
        shows_a_mark = self.readers is NUMBERS and len(agreeing) < len(NUMBERS)
        if len(agreeing) == 1 or shows_a_mark:
            self.spelling = spelling
        self.possible = agreeing
        return values

    def refuse_doubt(self, column: Column, readings: dict[str, Values]) -> NoReturn:
        """Show the cell that spellings disagree on most, and the option for each meaning."""
        cells = next(iter(readings.values()))
        cell = max(cells, key=lambda cell: len({values[cell] for values in readings.values()}))
        meanings = {values[cell]: spelling for spelling, values in readings.items()}
        advice = [
            f"{option_for(spelling, self.form)} reads it as {value}"
            for value, spelling in meanings.items()
        ]
        choices = "; ".join(advice).replace(" 00:00:00", "")
        column.refuse(cell, f"is in doubt. Say what it means: {choices}.")

    def check_century(self, column: Column, values: Values) -> None:
        """Refuse a year of two digits that programs put in different centuries."""
        read = date_readers(self.possible, SPREADSHEET_FIRST_YEAR)[self.possible[0]]
        for cell, value in values.items():
            if isinstance(value, datetime) and value.year >= SPREADSHEET_FIRST_YEAR + 100:
                if read(cell.strip()) != value:
                    early = self.form.option("first_year", SPREADSHEET_FIRST_YEAR)
                    late = self.form.option("first_year", POSIX_FIRST_YEAR)
                    column.refuse(
                        cell,
                        "has no century. Name the earliest year that two digits may mean: "
                        f"{early} reads it as {value.year - 100}; {late} reads it as {value.year}.",
                    )

    def without_strays(self, column: Column, texts: Texts) -> Texts:
        """Return the cells that the best spelling reads. The rest are refused, unless coerced."""
        sample = list(texts.values())[:SAMPLE_SIZE]
        best = max(self.possible, key=lambda name: len(list(filter(self.reads(name), sample))))
        good = {cell: text for cell, text in texts.items() if self.reads(best)(text)}
        strays = [cell for cell in column.cells if cell in texts and cell not in good]
        if not self.reading.coerce:
            self.refuse_strays(column, strays, good)
        self.coerced += len(strays)
        return good

    def refuse_strays(self, column: Column, strays: list[str], good: Collection[str]) -> NoReturn:
        """Say how many cells cannot be read, and all that can be done about them."""
        form = self.form
        cell = strays[0]
        what = "date" if self.is_date else "finite number"
        like = f" written like {next(iter(good)).strip()!r:.60}" if good else ""
        count = "1 cell" if len(strays) == 1 else f"{len(strays):,} cells"
        advice = [f"Correct such cells, or use {form.option('coerce', True)} to make them missing."]
        for name in self.readers:
            if name not in self.possible and self.reads(name)(cell.strip()):
                option = option_for(name, form)
                advice.append(f"If the whole column is like it, use {option} instead.")
                break
        if len(strays) > len(good) and (self.is_date or self.advice):
            advice.append(f"For dates in another format, use {form.option('date_format')} instead.")
        if len(strays) == 1:
            skip = form.skipping(column.line_of(cell))
            advice.append(f"If this is a row of units or totals, use {skip} to leave it out.")
        column.refuse(
            cell, f"is not a {what}{like} ({count} in all). {' '.join(advice)}{self.advice}"
        )
