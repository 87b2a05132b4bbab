"""Run an SQL expression over a table, on the real engine of each dialect."""

import json
import os
import sqlite3
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import duckdb
import psycopg
import pymysql
import pytest
from pyspark.errors import PySparkException

from tests.support import as_text, program

DIALECTS = ["sqlite", "duckdb", "postgresql", "mysql", "spark"]

REFUSALS = duckdb.Error, psycopg.Error, pymysql.Error, PySparkException

OWN_TYPES = {
    "mysql": {"TIMESTAMP": "DATETIME(6)", "TEXT": "TEXT CHARACTER SET utf8mb4"},
    "spark": {"DOUBLE PRECISION": "DOUBLE", "TEXT": "STRING"},
}
BATCH = 100
"""Rows to one INSERT, which keeps within every engine's limit on parameters."""


def server(variable):
    return os.environ.get(variable) or pytest.skip(f"{variable} names no server")


def connect(dialect):
    if dialect == "sqlite":
        return sqlite3.connect(":memory:")
    if dialect == "duckdb":
        return duckdb.connect(config={"threads": 1})
    if dialect == "postgresql":
        return psycopg.connect(server("REGTREE_POSTGRES"))
    settings = dict(word.split("=") for word in server("REGTREE_MYSQL").split())
    return pymysql.connect(**settings | {"port": int(settings.get("port", 3306))})


@cache
def spark_session(cores=1):
    """A session that ends with this process, and listens only on this machine."""
    program("java")
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkSession.builder.master(f"local[{cores}]").config(map=settings).getOrCreate()


def selected(dialect, expression, columns, rows, setup=()):
    """Return the expression's value in each row. `columns` has each column's SQL type, by name."""
    types = [OWN_TYPES.get(dialect, {}).get(name, name) for name in columns.values()]
    rows = [[as_text(cell) for cell in row] for row in rows]
    if dialect == "spark":
        return selected_by_spark(expression, list(columns), types, rows)
    if dialect == "mysql":  # it has no NaN
        rows = [[cell if cell == cell else None for cell in row] for row in rows]
    quote = "`" if dialect == "mysql" else '"'
    mark = "?" if dialect in ("sqlite", "duckdb") else "%s"
    names = [quote + name.replace(quote, quote * 2) + quote for name in columns]
    definitions = ", ".join(f"{name} {kind}" for name, kind in zip(names, types))
    row_marks = f"({', '.join([mark] * (1 + len(columns)))})"
    numbered = [[place, *row] for place, row in enumerate(rows)]
    with closing(connect(dialect)) as connection:
        cursor = connection.cursor()
        for statement in setup:
            cursor.execute(statement)
        cursor.execute(f"CREATE TEMPORARY TABLE t (row_place INTEGER, {definitions})")
        for start in range(0, len(rows), BATCH):
            batch = numbered[start : start + BATCH]
            cells = [cell for row in batch for cell in row]
            cursor.execute(f"INSERT INTO t VALUES {', '.join([row_marks] * len(batch))}", cells)
        cursor.execute(f"SELECT {expression} FROM t ORDER BY row_place")
        return [value for (value,) in cursor.fetchall()]


def selected_by_spark(expression, names, types, rows):
    """The rows go by way of a file, which is quicker than starting Python workers."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.json"
        with path.open("w") as file:
            for row in rows:
                cells = {f"c{i}": str(cell) for i, cell in enumerate(row) if cell is not None}
                print(json.dumps(cells), file=file)
        schema = ", ".join(f"c{i} STRING" for i in range(len(names)))
        texts = spark_session().read.schema(schema).json(str(path))
        frame = texts.selectExpr(*(f"CAST(c{i} AS {kind})" for i, kind in enumerate(types)))
        return [value for (value,) in frame.toDF(*names).selectExpr(expression).collect()]
