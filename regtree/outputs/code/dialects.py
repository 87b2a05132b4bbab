"""The table of SQL dialects: all that differs from one engine to the next."""

from collections.abc import Callable
from math import frexp
from typing import NamedTuple

DOUBLE_BITS = 53
"""A double is a whole number of so many bits, times a power of two."""

INTEGER_BITS = 62
"""SQLite holds the powers of two up to this one as integers."""

POSTGRESQL_NAME_BYTES = 63
"""PostgreSQL cuts a name short at this length."""


def with_exponent(value: float) -> str:
    """Return a number that SQL reads as a double. With no exponent, it would be a decimal."""
    return repr(value) if "e" in repr(value) else f"{value!r}e0"


def as_quotient(value: float) -> str:
    """Return a number for SQLite, which misreads some decimals by one bit but divides correctly.

    >>> as_quotient(6.5), as_quotient(9.377942), as_quotient(0.1 + 0.2)
    ('6.5', '9377942/1e6', '(5404319552844596*1.0/18014398509481984 /* 0.3 */)')
    """
    whole, _, decimals = repr(value).partition(".")
    if decimals.isdecimal() and abs(digits := int(whole + decimals)) <= 2**DOUBLE_BITS:
        is_exact = digits % 5 ** len(decimals) == 0
        return repr(value) if is_exact else f"{digits}/1e{len(decimals)}"
    # Too many digits to divide by a power of ten, so write the bits themselves.
    fraction, exponent = frexp(value)
    steps, rest = divmod(abs(exponent - DOUBLE_BITS), INTEGER_BITS)
    operator = "*" if exponent > DOUBLE_BITS else "/"
    powers = f"{operator}{2**INTEGER_BITS}" * steps + f"{operator}{2**rest}"
    return f"({int(fraction * 2**DOUBLE_BITS)}*1.0{powers} /* {value:.6g} */)"


def enclosed(text: str, mark: str = "'") -> str:
    """Return text between quotation marks, with those inside it doubled."""
    return mark + text.replace(mark, mark * 2) + mark


# A server may or may not take a backslash as an escape, and Python's drivers take % for the place
# of a parameter. The next two functions leave neither in doubt.


def postgresql_text(text: str) -> str:
    """Return a string of PostgreSQL."""
    escaped = text.replace("\\", "\\\\").replace("%", "\\x25")
    return enclosed(text) if escaped == text else f"E{enclosed(escaped)}"


def mysql_text(text: str) -> str:
    """Return a string of MySQL."""
    if "\\" in text or "%" in text:
        return f"_utf8mb4 X'{text.encode(errors='surrogatepass').hex()}'"
    return enclosed(text)


def spark_text(text: str) -> str:
    """Return a string in which Spark finds no `${variable}` to replace."""
    escaped = text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{")
    return f"'{escaped}'"


class Dialect(NamedTuple):
    """One engine's way to say each thing. The strings are templates for `str.format`.

    `values` has a column's value, by its `Language.kind`: NULL for NaN, and a label as text in a
    collation that tells all labels apart. An engine may need another for a column of booleans.
    `guards` find a cell that the engine would take for some other value, and not refuse.
    The `shortcut` joins three tests: for the levels that pass, those that fail, and other labels.
    """

    values: dict[str, str]
    guards: dict[str, str]
    date: str
    days_since: str
    shortcut: str = "{0} OR NOT {1} AND {2}"
    trimmed: str = "TRIM({})"
    exact: str = "{}"  # text in which even the spaces at the end count
    quote: str = "`"
    name_bytes: int | None = None  # None if a name has any length, and its case does not count
    not_in_names: str = "\0"
    text: Callable[[str], str] = enclosed
    number: Callable[[float], str] = with_exponent
    threshold: Callable[[float], str] = with_exponent
    at_least: str = "GREATEST({}, {})"
    at_most: str = "LEAST({}, {})"


NUMERAL = "'^-?[0-9]+([.][0-9]+)?$'"
DAYS_BETWEEN = "FLOOR(TIMESTAMPDIFF(MICROSECOND, {date}, {value}) / 1e6) / 86400e0 /* days */"
# A cast from boolean is refused even where it is not reached, except one to text.
POSTGRESQL_BOOLEAN = (
    "CASE {0} WHEN '0' THEN 0 WHEN '1' THEN 1 ELSE NULLIF({0}::text::float8, 'NaN') END"
)
MYSQL_IS_TEXT = "CHARSET({0}) <> 'binary'"
SPARK_IS_TEXT = "STARTSWITH(TYPEOF({0}), 'string')"
SPARK_NUMBER = "NANVL(CAST({0} AS DOUBLE), NULL)"

DIALECTS = {
    # A column may hold anything here, and a date is text.
    "sqlite": Dialect(
        values={
            "number": "{0}",
            "code": "CAST({0} AS REAL)",
            "date": "DATETIME(REPLACE({0}, '.9', '.0'))",  # or it might round up to the next second
            "label": "+{0} COLLATE BINARY",
        },
        guards={
            "number": "+{0} >= '' /* text */",  # which sorts after numbers; + forbids converting
            "code": "CAST({0} AS NUMERIC) <> {0}",
            # Its functions also take "now", 12:30, any number, and 30 February.
            "date": "DATE(SUBSTR({0}, 1, 10), '+0 days') IS NOT SUBSTR({0}, 1, 10)"
            " OR (DATETIME({0}) IS NULL AND {0} IS NOT NULL)",
        },
        date="'{}'",
        days_since="ROUND((JULIANDAY({value}) - JULIANDAY({date})) * 86400) / 86400 /* days */",
        quote="`",  # in double quotes, the name of an absent column would become a string
        number=repr,
        threshold=as_quotient,
        at_least="MAX({}, {})",
        at_most="MIN({}, {})",
    ),
    "duckdb": Dialect(
        values={
            "number": "NULLIF({0}::DOUBLE, 'NaN')",
            "code": "NULLIF({0}::DOUBLE, 'NaN')",
            "date": "EPOCH({0})",
            "label": '{0}::TEXT COLLATE "C"',
        },
        guards={"number": "TYPEOF({0}) = 'VARCHAR'"},
        date="EPOCH(TIMESTAMP '{}')",
        days_since="FLOOR({value} - {date}) / 86400 /* days */",
        # It may try the parts of an OR in any order, but not those of a CASE.
        shortcut="CASE WHEN {0} THEN TRUE WHEN {1} THEN FALSE ELSE {2} END",
        trimmed="TRIM({}, ' ')",  # it would also take no-break spaces
        quote='"',
    ),
    "postgresql": Dialect(
        values={
            "number": "NULLIF({0}, 'NaN'::float8)",
            "code": "NULLIF({0}::float8, 'NaN')",
            "boolean number": POSTGRESQL_BOOLEAN,
            "boolean code": POSTGRESQL_BOOLEAN,
            # A date becomes a timestamp, and a timestamp keeps its zone or its lack of one.
            "date": "COALESCE({0}, NULL::timestamp)",
            "label": '{0}::text COLLATE "C"',
        },
        guards={},
        date="'{}+00'",  # the zone counts only against a column that has one
        days_since="FLOOR(DATE_PART('epoch', {value} - {date})) / 86400 /* days */",
        quote='"',
        name_bytes=POSTGRESQL_NAME_BYTES,
        text=postgresql_text,
        number="{!r}::float8".format,
        threshold=repr,
    ),
    "mysql": Dialect(
        values={
            "number": "({0} + 0e0)",
            # An ENUM would count as its position.
            "code": f"IF({MYSQL_IS_TEXT}, CONCAT({{0}}) + 0e0, {{0}} + 0e0)",
            "date": "{0}",
            "label": "CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin",
            # As text, a BIT(1) is a byte and not a digit.
            "boolean label": f"CONVERT(IF({MYSQL_IS_TEXT}, {{0}}, {{0}} + 0) USING utf8mb4)"
            " COLLATE utf8mb4_bin",
        },
        guards={
            "number": MYSQL_IS_TEXT,
            "code": f"{MYSQL_IS_TEXT} AND CONVERT({{0}} USING utf8mb4) NOT REGEXP {NUMERAL}",
            "date": MYSQL_IS_TEXT,
        },
        date="TIMESTAMP '{}'",
        days_since=DAYS_BETWEEN,
        shortcut="{2}",  # its comparisons overlook spaces at the end
        exact="CAST({} AS BINARY)",
        text=mysql_text,
    ),
    "spark": Dialect(
        values={
            "number": SPARK_NUMBER,
            "code": SPARK_NUMBER,
            "date": "CAST({0} AS TIMESTAMP_NTZ)",
            "label": "CAST({0} AS STRING)",
        },
        guards={
            "number": SPARK_IS_TEXT,
            "code": f"{SPARK_IS_TEXT} AND CAST({{0}} AS STRING) NOT RLIKE {NUMERAL}",
            "date": SPARK_IS_TEXT,
        },
        date="TIMESTAMP_NTZ '{}'",
        days_since=DAYS_BETWEEN,
        shortcut="{2}",  # longer code costs it more than folding does
        not_in_names="${",  # the start of a variable, even between backticks
        text=spark_text,
    ),
}
