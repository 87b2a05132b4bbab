"""One column of a file as numbers or dates, all in one spelling.

A *spelling* is a way to read a column: a decimal mark, an order of day and month, or what 4:13
means. Saved models hold their names. That of a number is an example of it, such as "1.234,5".

Most cells read the same in every spelling that reads them at all. A few, like `1,234` and
`01/02/2024`, do not. So the reader tries all the spellings, and keeps those that read the most
cells. If those disagree, the user's option, the model or the rest of the file must settle it.
Otherwise the column is refused.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from math import isfinite
from typing import Any, NoReturn

from ..inputs.cells import Cells
from ..inputs.kinds import (
    DASHES,
    MISSING_VALUES,
    is_gap,
    kind_of,
    mostly,
    sample_of,
    spread,
    written_as,
)
from ..inputs.spellings import (
    MONTH,
    ORDERS,
    POSIX_FIRST_YEAR,
    SPREADSHEET_FIRST_YEAR,
    from_iso,
    is_currency,
    is_duration,
    is_symbol,
    numeral_and_unit,
    read_date,
    read_duration,
    read_number,
)
from ..model.schema import SECONDS, Feature, Reading
from .format import Format
from .layout import FileLayout
from .text import Column

type Spellings = dict[str, Callable[[str], Any]]
"""For each spelling, what gives a text's number or date, or None if the text is not so spelled."""

type Texts = dict[str, str]
"""A column's different cells, each with the text that is left to read: {"$1,200 ": "1,200"}."""

type Values = dict[str, Any]
"""Those cells, each with its number or date in one spelling: {"$1,200 ": 1200.0}."""

PLAIN = "1234.5"
PLAIN_COMMA = "1234,5"
GROUPED = {".": "1,234.5", ",": "1.234,5"}
"""The spellings that may have a mark between thousands, by their decimal marks."""

NUMBERS: Spellings = {
    PLAIN: partial(read_number, ".", ""),
    GROUPED["."]: partial(read_number, ".", ","),
    PLAIN_COMMA: partial(read_number, ",", ""),
    GROUPED[","]: partial(read_number, ",", "."),
}
DURATIONS: Spellings = {form: partial(read_duration, form) for form in ("h:mm", "m:ss")}
DATE_FORMATS = {"day first": "%d/%m/%Y", "month first": "%m/%d/%Y", "year first": "%y/%m/%d"}

GLANCE = 40
"""If this many cells are all plain numbers, the column needs no closer look."""

WHOLE_NUMBER = r"(?m)^-?[1-9]\d* *$"
SURE_POINT = r"\.(?!\d\d\d\b)|\b0\.|\d{4}\."
"""A point that cannot be there to part thousands."""

DATE_IN_DIGITS = r"""(?xm) ^(?:
      (?:18|19|20)\d\d (?:0[1-9]|1[0-2]) (?:0[1-9]|[12]\d|3[01]) (?:\d{4}|\d{6})? (?:\.0+)?
    | (?:0[1-9]|1[0-2]) \. (?:19|20)\d\d
)\s*?$"""
"""A date such as 19850101 or 01.2022. A number may look so by chance, but not most of a column."""

MONTH_AND_NUMBER = rf"(?i){MONTH}\.?[-/](0[1-9]|[12]\d|3[01])\s*"
MOST_YEARS = 20
"""Numbers after a month that range further than this are as likely to be its days."""

TIMES_OF_DAY = r"(?s)(?=.*\d\d:)(?!.*(:\d\d:|(2[5-9]|[3-9]\d|\d\d\d):))"
"""Times such as 9:30 that are on a clock: some hour has two digits, and none is past 24."""

DAYS_IN_ANY_MONTH = 28
"""If the first of three small numbers takes this many values, none over 31, it is the day."""


def described(column: Column, form: Format, reading: Reading) -> Feature:
    """Return the kind of feature that a training column is, and the unit of its numbers."""
    column = column.without(reading.missing)
    some = spread(column.cells, GLANCE)
    is_plain = floats(some) and not re.search(DATE_IN_DIGITS + "|_", "\n".join(some))
    if is_plain and not (form.date_format or all(map(is_gap, some))):
        return Feature(column.name, reading=reading)  # the usual case, found quickly
    sample = sample_of(column.cells)
    kind = kind_of(sample)
    if mostly(re.compile(DATE_IN_DIGITS).match, sample) or (
        form.date_format and mostly(partial(read_date, spelling=form.date_format), sample)
    ):
        kind = "date"
    elif kind == "date" and re.search(MONTH_AND_NUMBER, "\n".join(sample)):
        check_years(column, form)
    elif kind == "number":
        reading = reading._replace(unit=usual_unit(sample))
    return Feature(column.name, kind, reading=reading)


def floats(cells: Sequence[str]) -> Sequence[float | None] | None:
    """Return the cells as numbers if `float` reads them, which is the usual, quick case."""
    with suppress(ValueError):
        complete = list(map(float, cells))
        if isfinite(sum(complete)):
            return complete
    try:
        numbers = [None if cell.lower() in MISSING_VALUES else float(cell) for cell in cells]
    except ValueError:
        return None
    return numbers if isfinite(sum(filter(None, numbers))) else None


def usual_unit(cells: Collection[str]) -> str:
    """Return the commonest unit. If most numbers have none, return any currency that some have."""
    if mostly(is_duration, cells) and SECONDS in map(written_as, cells):
        return SECONDS
    units = Counter(unit for numeral, unit in map(numeral_and_unit, cells) if numeral)
    return max(units, key=units.__getitem__, default="") or next(filter(is_currency, units), "")


def check_years(column: Column, form: Format) -> None:
    """Refuse dates such as Jan-22 unless the column shows that 22 is a year, and no day.

    A number that no day has shows it. So does a series that fills most of its months, unless its
    numbers start at 01 or range as widely as days do.
    """
    dates = {cell: date for cell in column.present() if (date := read_date(cell.strip()))}
    if dates and all(re.fullmatch(MONTH_AND_NUMBER, cell) for cell in dates):
        months = [12 * date.year + date.month for date in dates.values()]
        longest = min(2 * len(months), 12 * MOST_YEARS)
        if min(dates.values()).year == 2001 or max(months) - min(months) >= longest:
            cell = next(iter(dates))
            month = "%b/" if "/" in cell else "%b-"
            column.refuse(
                cell,
                "is in doubt. Say what its number means: "
                f"{form.option('date_format', month + '%y')} reads it as a year; "
                f"{form.option('date_format', month + '%d')} reads it as a day.",
            )


class ValueReader:
    """Reads one column, in one piece or many. It keeps the spellings that fit what it has read.

    Those are the `possible` ones. `spelling` is the one in use, if anything has shown it, and
    `asked_for` is the one that an option names.
    `advice` ends a refusal, where the column could also be used in another way.
    """

    def __init__(self, feature: Feature, layout: FileLayout, advice: str = "") -> None:
        self.feature = feature
        self.form = form = layout.form
        self.decimal = layout.decimal
        self.advice = advice
        self.reading = form.added_to(feature.reading)
        self.spelling = self.reading.spelling
        self.coerced = 0
        self.is_date = feature.kind == "date"
        self.spellings: Spellings
        if self.is_date:
            self.asked_for = form.date_format
            first_year = self.reading.first_year or POSIX_FIRST_YEAR
            self.spellings = {
                name: partial(read_date, spelling=name, first_year=first_year)
                for name in (form.date_format, self.spelling, *ORDERS)
                if name
            }
        elif self.reading.unit == SECONDS:
            self.asked_for = form.time_format
            self.spellings = DURATIONS
        else:
            self.asked_for = GROUPED.get(form.decimal or "")
            self.spellings = NUMBERS
        self.possible = list(self.spellings)

    def read(self, column: Column) -> Cells:
        """Return the labels, numbers or dates of the column's next rows."""
        if self.feature.kind == "category":
            return column.labels(self.reading.missing, self.feature)
        column = column.without(self.reading.missing)
        values = self.plain_numbers(column) or self.iso_dates(column) or self.spelt_values(column)
        # A missing code goes by its value, so -999 also matches -9.99e2 or $-999.
        readers = NUMBERS[PLAIN], self.spellings.get(self.spelling, NUMBERS[PLAIN])
        codes = {read(word) for read in readers for word in self.reading.missing}
        return [None if value in codes else value for value in values] if codes else values

    def plain_numbers(self, column: Column) -> Cells | None:
        """Return the numbers that `float` reads, unless their points may part thousands."""
        if PLAIN not in self.possible or self.asked_for == GROUPED[","]:
            return None
        text = "\n".join(column.cells)
        numbers = None if "_" in text else floats(column.cells)  # float("1_0") is 10.0
        if numbers and "." in text:
            if not re.search(SURE_POINT, text) and self.likely(text) != PLAIN:
                return None
            self.possible = [name for name in self.possible if name in (PLAIN, GROUPED["."])]
            if self.spelling not in self.possible:
                self.spelling = self.asked_for or PLAIN
        elif numbers and not self.spelling and self.decimal == ",":
            self.spelling = self.asked_for or PLAIN_COMMA  # then a later 1.500 is in doubt
        return numbers

    def iso_dates(self, column: Column) -> Cells | None:
        """Return the dates if all are ISO 8601, which every order of day and month reads alike."""
        if self.possible[0] not in ORDERS:
            return None
        dates = list(takewhile(bool, map(from_iso, column.cells)))
        return dates if len(dates) == len(column.cells) else None

    def spelt_values(self, column: Column) -> Cells:
        """Return the values in the one spelling that reads the column."""
        texts = self.texts(column)
        self.narrow({cell: texts[cell] for cell in spread(column.cells) if cell in texts})
        readings = self.best_readings(texts)
        read = readings[self.possible[0]]
        if strays := [cell for cell in column.cells if cell in texts and cell not in read]:
            if not self.reading.coerce:
                self.refuse_strays(column, strays, read)
            self.coerced += len(strays)
        values = self.chosen(column, readings, self.likely("\n".join(texts.values())))
        if self.is_date and not self.reading.first_year:
            self.check_century(column, values)
        return list(map(values.get, column.cells))

    def narrow(self, some: Texts) -> None:
        """Rule out spellings by a sample of the cells.

        The user's spelling, or the model's of dates, holds if it reads most of them. So one slip
        cannot turn a column over, but a column that is plainly otherwise is read.
        """
        known = self.asked_for or ("" if self.spellings is NUMBERS else self.spelling)
        marked = {cell: text for cell, text in some.items() if not text.isdecimal()}
        if known in self.possible and 2 * len(self.values(known, marked)) >= len(marked):
            self.possible = [known]
        self.best_readings(some)

    def texts(self, column: Column) -> Texts:
        """Return the cells to read. One that lacks the column's unit has no text, and so fails."""
        texts = {cell: cell.strip() for cell in column.present()}
        if self.spellings is not NUMBERS:
            return texts
        if not self.reading.unit and is_symbol(usual := usual_unit(spread([*texts.values()]))):
            self.reading = self.reading._replace(unit=usual)
        amounts = {cell: numeral_and_unit(text) for cell, text in texts.items()}
        allowed = {self.reading.unit}
        if is_currency(self.reading.unit):
            allowed.add("")  # 500 beside $900 is clear, but not beside 1.2k
            for cell in set(column.cells):
                if cell.endswith(" ") and cell.strip() in DASHES:  # how accounts show a zero
                    amounts[cell] = "0", ""
        elif all(unit != self.reading.unit for _, unit in amounts.values()):
            allowed.add("")
        return {
            cell: numeral if unit in allowed or numeral == "0" else ""
            for cell, (numeral, unit) in amounts.items()
        }

    def values(self, spelling: str, texts: Texts) -> Values:
        """Return the value of each cell that a spelling reads."""
        read = self.spellings[spelling]
        return {cell: value for cell, text in texts.items() if (value := read(text)) is not None}

    def best_readings(self, texts: Texts) -> dict[str, Values]:
        """Return the values in each spelling that reads the most cells, and rule out the others."""
        readings = {spelling: self.values(spelling, texts) for spelling in self.possible}
        if len({cell[:2] for cell in readings.get("day first", ())}) >= DAYS_IN_ANY_MONTH:
            readings["year first"] = {}
        best = max(readings.values(), key=len)
        self.possible = [name for name in self.possible if readings[name].keys() == best.keys()]
        return {spelling: readings[spelling] for spelling in self.possible}

    def likely(self, text: str) -> str:
        """Return the spelling to trust where the cells, a line each, could be read in several.

        The user's comes first, then the model's, and then a guess. "" means that none is trusted.
        """
        if self.asked_for:
            return self.asked_for
        if self.spellings is not NUMBERS:
            return self.spelling or ("h:mm" if re.match(TIMES_OF_DAY, text) else "")
        remembered = self.spelling or GROUPED.get(self.reading.decimal)
        if remembered and remembered != PLAIN:
            is_contradicted = self.decimal not in ("", remembered[-2:-1])
            return "" if is_contradicted and not self.reading.decimal else remembered
        if self.decimal == ",":
            return ""
        has_whole = re.search(WHOLE_NUMBER, text)
        if "," in text:  # 1,050 is over a thousand as $1,050, or beside both 950 and 0.5
            parts_thousands = self.reading.unit in ("$", "£") or (self.decimal and has_whole)
            return GROUPED["."] if parts_thousands else ""
        # 1.050 is a decimal, but perhaps not beside 950, or as 1.050 kr.
        in_doubt = has_whole or (self.reading.unit not in ("", "%") and not self.decimal)
        return "" if in_doubt and not remembered else PLAIN

    def chosen(self, column: Column, readings: dict[str, Values], likely: str) -> Values:
        """Return the likely reading, or the one that all agree on, and rule out any other."""
        spelling = likely if likely in readings else next(iter(readings))
        values = readings[spelling]
        agreeing = [name for name in readings if readings[name] == values]
        # A slip such as 31/04/24 leaves only the year first, so the cells alone never settle that.
        if spelling != likely and (len(agreeing) < len(readings) or spelling == "year first"):
            self.refuse_doubt(column, readings)
        shows_a_mark = self.spellings is NUMBERS and len(agreeing) < len(NUMBERS)
        if len(agreeing) == 1 or shows_a_mark:
            self.spelling = spelling
        self.possible = agreeing
        return values

    def option_for(self, spelling: str) -> str:
        """Return the option that asks for a spelling."""
        if self.is_date:
            return self.form.option("date_format", DATE_FORMATS.get(spelling, spelling))
        if spelling in DURATIONS:
            return self.form.option("time_format", spelling)
        return self.form.option("decimal", spelling[-2])

    def refuse_doubt(self, column: Column, readings: dict[str, Values]) -> NoReturn:
        """Show the cell that spellings disagree on most, and the option for each meaning."""
        cells = next(iter(readings.values()))
        cell = max(cells, key=lambda cell: len({values[cell] for values in readings.values()}))
        meanings = {values[cell]: spelling for spelling, values in readings.items()}
        choices = "; ".join(
            f"{self.option_for(spelling)} reads it as {value}".removesuffix(" 00:00:00")
            for value, spelling in meanings.items()
        )
        column.refuse(cell, f"is in doubt. Say what it means: {choices}.{self.advice}")

    def check_century(self, column: Column, dates: Values) -> None:
        """Refuse a year of two digits that programs put in different centuries."""
        for cell, date in dates.items():
            if date.year >= SPREADSHEET_FIRST_YEAR + 100 and str(date.year) not in cell:
                early = self.form.option("first_year", SPREADSHEET_FIRST_YEAR)
                late = self.form.option("first_year", POSIX_FIRST_YEAR)
                column.refuse(
                    cell,
                    "has no century. Name the earliest year that two digits may mean: "
                    f"{early} reads it as {date.year - 100}; {late} reads it as {date.year}."
                    f"{self.advice}",
                )

    def refuse_strays(self, column: Column, strays: list[str], good: Values) -> NoReturn:
        """Say how many cells cannot be read, and all that can be done about them."""
        form = self.form
        cell = strays[0]
        what = "date" if self.is_date else "finite number"
        like = f" written like {next(iter(good)).strip()!r:.60}" if good else ""
        count = "1 cell" if len(strays) == 1 else f"{len(strays):,} cells"
        if len(strays) <= sum(cell in good for cell in column.cells):
            advice = (
                f"Correct such cells, or use {form.option('coerce', True)} to make them missing."
            )
        else:
            advice = f"Correct them, or use {form.option('date_format')} if they are dates."
        others = [name for name, read in self.spellings.items() if read(cell.strip())]
        if others and others[0] not in self.possible:  # earlier batches may have ruled it out
            advice += f" If the whole column is like it, use {self.option_for(others[0])} instead."
        if len(strays) == 1:
            skip = form.skipping(column.line_of(cell))
            advice += f" If this is a row of units or totals, {skip} to leave it out."
        column.refuse(cell, f"is not a {what}{like} ({count} in all). {advice}{self.advice}")
