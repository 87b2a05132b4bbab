"""Each function runs a tree's exported code for real, and returns its predictions for the rows."""

import json
import os
import sqlite3
import struct
from datetime import datetime

import duckdb
import psycopg
import pytest

from tests.support import as_text, node_package, program, run

SQL_TYPES = {"number": "DOUBLE PRECISION", "date": "TIMESTAMP", "category": "TEXT"}


def python(tree, rows, folder):
    exec(tree.to_python(), scope := {})
    assert [scope["predict"](list(row.values())) for row in rows[:5]] == [
        scope["predict"](row) for row in rows[:5]
    ]
    return [scope["predict"](row) for row in rows]


def micropython(tree, rows, folder):
    def literal(
        value,
    ):  # as bytes, so that the test does not depend on how MicroPython reads floats
        return (
            f"unpack('d', {struct.pack('d', value)})[0]"
            if isinstance(value, float)
            else repr(as_text(value))
        )

    calls = (
        f"print(list(pack('d', predict([{', '.join(map(literal, row.values()))}]))))"
        for row in rows
    )
    (folder / "tree.py").write_text(
        "\n".join([tree.to_python(), "from struct import pack, unpack", *calls])
    )
    package = node_package("@micropython/micropython-webassembly-pyscript")
    script = f"""import {{loadMicroPython}} from "{package}/micropython.mjs"; import fs from "fs";
        (await loadMicroPython()).runPython(fs.readFileSync("tree.py", "utf8"));"""
    printed = run("node", "--input-type=module", "-e", script, cwd=folder)
    return [struct.unpack("d", bytes(json.loads(line)))[0] for line in printed.splitlines()]


def javascript(tree, rows, folder):
    (folder / "tree.mjs").write_text(tree.to_javascript())
    data = json.dumps([list(row.items()) for row in rows], default=as_text)
    (folder / "main.mjs").write_text(
        f'import {{predict}} from "./tree.mjs";'
        f"console.log(JSON.stringify({data}.map(Object.fromEntries).map(predict)));"
    )
    return json.loads(run(program("node"), folder / "main.mjs"), parse_int=float)


def c(tree, rows, folder):
    def literal(value, feature):
        if feature.kind == "category" and not feature.coded:
            return (
                "0"
                if value is None
                else '"' + "".join(f"\\{byte:03o}" for byte in value.encode()) + '"'
            )
        if isinstance(value, datetime):
            value = (value - datetime(1970, 1, 1)).total_seconds()
        return "NAN" if value is None or value != value else float(value).hex()

    table = ",\n".join(
        "{" + ", ".join(map(literal, row.values(), tree.model_.features)) + "}" for row in rows
    )
    (folder / "tree.c").write_text(tree.to_c())
    (folder / "main.c").write_text(f"""#include <math.h>\n#include <stdio.h>\n#include "tree.c"
        static const struct row rows[] = {{{table}}};
        int main(void) {{ for (int i = 0; i < {len(rows)}; i++) printf("%a\\n", predict(rows + i)); }}\n""")
    run(
        program("gcc"), "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "main.c", cwd=folder
    )
    return [float.fromhex(line) for line in run(folder / "a.out").split()]


def queried(connection, mark, dialect, tree, rows):
    def sql_type(feature):
        is_whole = all(row[feature.name] is None or type(row[feature.name]) is int for row in rows)
        return "INTEGER" if is_whole or feature.coded else SQL_TYPES[feature.kind]

    columns = ", ".join(
        '"' + f.name.replace('"', '""') + '" ' + sql_type(f) for f in tree.model_.features
    )
    connection.execute(f"CREATE TEMPORARY TABLE t (place INTEGER, {columns})")
    values = [(place, *map(as_text, row.values())) for place, row in enumerate(rows)]
    for start in range(0, len(values), 100):
        batch = values[start : start + 100]
        marks = ", ".join([f"({', '.join([mark] * len(values[0]))})"] * len(batch))
        connection.execute(
            f"INSERT INTO t VALUES {marks}", [value for row in batch for value in row]
        )
    return [
        value
        for (value,) in connection.execute(
            f"SELECT {tree.to_sql(dialect)} FROM t ORDER BY place"
        ).fetchall()
    ]


def sqlite(tree, rows, folder):
    return queried(sqlite3.connect(":memory:"), "?", "sqlite", tree, rows)


def duck(tree, rows, folder):
    with duckdb.connect() as connection:
        return queried(connection, "?", "duckdb", tree, rows)


def postgresql(tree, rows, folder):
    if not os.environ.get("REGTREE_POSTGRES"):
        pytest.skip("REGTREE_POSTGRES does not name a PostgreSQL server")
    with psycopg.connect(os.environ["REGTREE_POSTGRES"]) as connection:
        return queried(connection, "%s", "postgresql", tree, rows)


ENGINES = [python, micropython, javascript, c, sqlite, duck, postgresql]
