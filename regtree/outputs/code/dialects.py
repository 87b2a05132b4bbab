"""The table of SQL dialects: all that differs from one engine to the next.

The strings are templates that sql.py fills. In those that read a cell, `{cell}` is the column and
`{text}` is its cell as text, without the spaces around it. `{clock}` and `{offset}` are below.
"""

from collections.abc import Callable
from typing import NamedTuple

from .literals import as_quotient, enclosed, mysql_text, postgresql_text, spark_text, with_exponent

CLOCK = "SUBSTR({text}, 1, CASE SUBSTR({text}, 17, 1) WHEN ':' THEN 19 ELSE 16 END)"
"""An ISO date and time, without the fraction of a second and the zone."""

ZONE = "RPAD(REPLACE(REGEXP_REPLACE(SUBSTR({text}, 17), '^[^-+]*', ''), ':', ''), 5, '0')"
"""Its zone, such as +0530, or zeros if it has none."""

OFFSET = f"""CAST(SUBSTR({ZONE}, 1, 3) AS DECIMAL) * 3600
      + MOD(CAST({ZONE} AS DECIMAL), 100) * 60"""
"""The seconds by which that zone is ahead of UTC. The engines' own casts would drop it."""

POSTGRESQL_NAME_BYTES = 63
"""PostgreSQL cuts a name short at this length."""


class Dialect(NamedTuple):
    """One engine's way to say each thing."""

    # Reading a cell
    as_text: str  # in a collation that tells all labels apart
    is_text: str
    as_number: str  # a double, or NULL if the cell is none
    as_seconds: str  # since 1970 in UTC, or NULL if the cell is no date

    # Naming what was read, so that the tree does not read it again at every node
    scope: str  # the tree, with one binding and one declaration for each column
    binding: str = "{reading} AS {name}"
    declaration: str = ""
    value: str = "cell.{}"  # how the tree refers to a binding

    # Words and literals
    as_word: str = "LOWER({text})"  # a cell that is no number, to see if it means missing
    quote: str = "`"
    same_name: Callable[[bytes], bytes] = bytes.lower  # equal for names that it confuses
    not_in_names: tuple[str, ...] = ()
    text: Callable[[str], str] = enclosed
    number: Callable[[float], str] = with_exponent
    threshold: Callable[[float], str] = with_exponent
    double: str = "DOUBLE"
    trimmed: str = "TRIM({})"
    at_least: str = "GREATEST({}, {})"
    at_most: str = "LEAST({}, {})"


DIALECTS = {
    "sqlite": Dialect(
        as_text="CAST({cell} AS TEXT) COLLATE BINARY",
        is_text="TYPEOF({cell}) = 'text'",
        # A cast takes any text as far as it can. A comparison converts only what is all number.
        as_number="CASE WHEN CAST({cell} AS NUMERIC) = {cell} THEN CAST({cell} AS REAL) END",
        # Its own functions take 30 February, and of zones only the form +05:30.
        as_seconds="""(SELECT CAST(STRFTIME('%s', clock || CASE WHEN zone IN ('', 'Z', 'UTC')
        THEN '' ELSE SUBSTR(zone, 1, 3) || ':' || SUBSTR(zone || '00', 4, 2) END) AS REAL)
      FROM (SELECT {clock} AS clock,
        REPLACE(LTRIM(SUBSTR({text}, 17), '0123456789:., '), ':', '') AS zone)
      WHERE DATE(SUBSTR(clock, 1, 10), '+0 days') = SUBSTR(clock, 1, 10))""",
        scope="(SELECT {tree}\nFROM (SELECT\n{bindings}\n) AS cell)",
        quote="`",  # in double quotes, the name of an absent column would become a string
        number=repr,
        threshold=as_quotient,
        double="REAL",
        at_least="MAX({}, {})",
        at_most="MIN({}, {})",
    ),
    "duckdb": Dialect(
        as_text='CAST({cell} AS TEXT) COLLATE "C"',
        is_text="TYPEOF({cell}) = 'VARCHAR'",
        as_number="NULLIF(TRY_CAST({cell} AS DOUBLE), 'NaN')",
        as_seconds="""CASE WHEN REGEXP_MATCHES({text}, '{date_pattern}')
      THEN EPOCH(TRY_CAST({clock} AS TIMESTAMP))
      - ({offset}) END""",
        scope="[{tree}\nFOR cell IN [STRUCT_PACK(\n{bindings}\n)]][1]",
        binding="{name} := {reading}",
        value="(cell).{}",  # without brackets, a table or column named cell would come first
        # Unless told when, it would make every number into text beforehand.
        as_word="""CASE WHEN {is_text} OR TRY_CAST({cell} AS DOUBLE) IS NULL
      THEN LOWER({text}) END""",
        quote='"',
        trimmed="TRIM({}, ' ')",  # it would also take no-break spaces
    ),
    "postgresql": Dialect(
        as_text='CAST({cell} AS TEXT) COLLATE "default"',
        is_text="CAST(PG_TYPEOF({cell}) AS TEXT) ~ 'text|char'",
        # By way of text, because a cast from boolean is refused even where it is not reached.
        # The pattern is slow, and the usual types do without it.
        as_number="""CASE WHEN PG_TYPEOF({cell}) IN ('float8', 'numeric', 'int4', 'int8')
      OR {text} ~ '{number_pattern}'
      THEN NULLIF(CAST(CAST({cell} AS TEXT) AS DOUBLE PRECISION), 'NaN') END""",
        as_seconds="""CASE WHEN {text} ~ '{date_pattern}'
      THEN CAST(EXTRACT(EPOCH FROM CAST({clock} AS TIMESTAMP)) AS DOUBLE PRECISION)
      - ({offset}) END""",
        # Without the offset, the planner would copy each reading into every test.
        scope="(SELECT {tree}\nFROM (SELECT\n{bindings}\nOFFSET 0) AS cell)",
        quote='"',
        same_name=lambda name: name[:POSTGRESQL_NAME_BYTES],
        text=postgresql_text,
        number=repr,
        threshold=repr,
        double="DOUBLE PRECISION",
    ),
    "mysql": Dialect(
        as_text="CONVERT({cell} USING utf8mb4) COLLATE utf8mb4_bin",
        is_text="CHARSET({cell}) <> 'binary'",
        # By way of text, because an ENUM would be cast to its position.
        as_number="""CASE WHEN {text} REGEXP '{number_pattern}'
      THEN CAST({text} AS DOUBLE) END""",
        as_seconds="""CASE WHEN {text} REGEXP '{date_pattern}'
      THEN TIMESTAMPDIFF(SECOND, '1970-01-01', CAST({clock} AS DATETIME))
      - ({offset}) END""",
        # In MariaDB, only this kind of table can see the columns of the query around it.
        # Without RAND, it would reuse the answer for Aa as that for AA.
        scope="(SELECT {tree}\nFROM JSON_TABLE(JSON_ARRAY(\n{bindings}\n"
        "), '$' COLUMNS (\n{declarations}\n)) AS cell WHERE RAND() < 1 /* do not cache */)",
        binding="{reading}",
        declaration="{name} {type} PATH '$[{position}]'",
        text=mysql_text,
    ),
    "spark": Dialect(
        as_text="CAST({cell} AS STRING)",
        # The planner knows the type, so a column of numbers or dates is never made into text.
        is_text="STARTSWITH(TYPEOF({cell}), 'string')",
        # Its cast alone would read 30d as 30.
        as_number="""CASE WHEN NOT {is_text} OR {text} RLIKE '{number_pattern}'
      THEN NANVL(TRY_CAST({cell} AS DOUBLE), NULL) END""",
        as_seconds="""CASE WHEN NOT {is_text}
      THEN TIMESTAMPDIFF(SECOND, TIMESTAMP_NTZ '1970-01-01', CAST({cell} AS TIMESTAMP_NTZ))
      WHEN {text} RLIKE '{date_pattern}'
      THEN TIMESTAMPDIFF(SECOND, TIMESTAMP_NTZ '1970-01-01', TRY_CAST({clock} AS TIMESTAMP_NTZ))
      - ({offset}) END""",
        scope="TRANSFORM(ARRAY(STRUCT(\n{bindings}\n)), cell -> {tree})[0]",
        as_word="CASE WHEN {is_text} THEN LOWER({text}) END",
        not_in_names=("${",),  # the start of a variable, even between backticks
        text=spark_text,
    ),
}
