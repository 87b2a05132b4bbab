"""The options for reading a file, and how a message names them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import MAXYEAR

from ..errors import RegtreeError
from ..model.schema import Reading


@dataclass(frozen=True)
class Format:
    """What a file cannot always say about itself. Each is found out if it is left as `None`."""

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    decimal: str | None = None
    date_format: str | None = None
    skip_lines: Collection[int] = ()
    missing: Collection[object] = ()
    time_format: str | None = None
    first_year: int | None = None
    coerce: bool = False
    pad_rows: bool = False
    keep_totals: bool = False

    def __post_init__(self) -> None:
        for name, choices in ("decimal", (".", ",")), ("time_format", ("h:mm", "m:ss")):
            if getattr(self, name) not in (None, *choices):
                raise RegtreeError(
                    f"{self.option(name)} must be {' or '.join(map(repr, choices))}."
                )
        if self.first_year is not None and self.first_year not in range(1000, MAXYEAR):
            raise RegtreeError(f"{self.option('first_year')} must be a year, such as 1930.")

    def option(self, name: str, value: object = None) -> str:
        """Return an option as its user would type it. The command has its own way.

        >>> Format().option("decimal", ","), Format().option("target")
        ("decimal=','", 'target=...')
        """
        return f"{name}=..." if value is None else f"{name}={value!r}"

    def skipping(self, *lines: int) -> str:
        """Return the option that passes over these lines as well."""
        return self.option("skip_lines", sorted({*self.skip_lines, *lines}))

    def added_to(self, reading: Reading) -> Reading:
        """Return a column's reading with those of the options that a model remembers."""
        words = [self.missing] if isinstance(self.missing, (str, int, float)) else self.missing
        return reading._replace(
            missing=tuple(sorted({*reading.missing, *(str(word).strip() for word in words)})),
            decimal=self.decimal or reading.decimal,
            coerce=bool(self.coerce or reading.coerce),
            first_year=int(self.first_year) if self.first_year else reading.first_year,
        )
