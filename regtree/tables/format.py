"""The options for reading a file, and how a message names them.

Each field of `Format` is a parameter of `read_table` and an option of the command.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import MAXYEAR
from typing import Any

from ..errors import RegtreeError
from ..model.schema import Reading

OTHER_DIRECTIVE = "%[^aAbBcdfGHIjmMpSuUVwWxXyYzZ%]"
"""A part of a `strptime` format that is not taken: all but the plain C directives."""


def about(default: object, **words: str) -> Any:
    """Return a field with its default, and the words that `--help` has for it."""
    return field(default=default, metadata=words)


@dataclass(frozen=True)
class Format:
    """What a file cannot always say about itself. Each is found out if it is left as `None`."""

    encoding: str | None = about(None, help="such as cp1252 or utf-16 (default: utf-8)")
    separator: str | None = about(None, metavar="CHAR", help="a character, tab or space")
    header: bool | None = about(None, help="whether the first row names the columns")
    missing: Collection[object] = about((), metavar="WORD", help="one more word for missing")
    decimal: str | None = about(None, metavar="MARK", help="the decimal mark: . or ,")
    date_format: str | None = about(None, metavar="FORMAT", help="for strptime: %%d/%%m/%%Y, say")
    first_year: int | None = about(None, metavar="YEAR", help="the earliest that two digits mean")
    time_format: str | None = about(None, metavar="{h:mm,m:ss}", help="what 4:13 means")
    coerce: bool = about(False, help="stray cells among numbers or dates are missing")
    pad_rows: bool = about(False, help="rows may leave out their last empty cells")
    keep_totals: bool = about(False, help="rows that add up others are data")
    skip_lines: Collection[int] = about((), metavar="N,N-N", help="lines of DATA to pass over")

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise RegtreeError(f"{self.option('decimal')} must be '.' or ','.")
        if self.time_format not in (None, "h:mm", "m:ss"):
            raise RegtreeError(f"{self.option('time_format')} must be 'h:mm' or 'm:ss'.")
        if self.first_year is not None and self.first_year not in range(1000, MAXYEAR):
            raise RegtreeError(f"{self.option('first_year')} must be a year, such as 1930.")
        if isinstance(self.skip_lines, (int, str)):
            raise RegtreeError("skip_lines must be a list of line numbers, such as [1, 2].")
        if self.date_format and (other := re.search(OTHER_DIRECTIVE, self.date_format)):
            raise RegtreeError(f"A date format cannot have {other[0]}. Write it like %d/%m/%Y.")

    def option(self, name: str, value: object = None) -> str:
        """Return an option as its user would type it. The command has its own way.

        >>> Format().option("decimal", ","), Format().option("target")
        ("decimal=','", 'target=...')
        """
        return f"{name}=..." if value is None else f"{name}={value!r}"

    def skipping(self, *lines: int) -> str:
        """Return what the user can do to pass over these lines as well."""
        return f"use {self.option('skip_lines', sorted({*self.skip_lines, *lines}))}"

    def added_to(self, reading: Reading) -> Reading:
        """Return a column's reading with those of the options that a model remembers."""
        words = [self.missing] if isinstance(self.missing, (str, int, float)) else self.missing
        return reading._replace(
            missing=tuple(sorted({*reading.missing, *(str(word).strip() for word in words)})),
            decimal=self.decimal or reading.decimal,
            coerce=bool(self.coerce or reading.coerce),
            first_year=int(self.first_year) if self.first_year else reading.first_year,
        )
