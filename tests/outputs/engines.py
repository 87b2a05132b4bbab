"""Each engine runs a tree's exported code for real, and returns its answers for the rows.

A row is a dict of cells. Where the code raises an error, the answer is None.
"""

import json
import os
import struct
from datetime import date, datetime
from functools import partial

from regtree.inputs.cells import seconds
from regtree.outputs.code import C
from tests.outputs.databases import DIALECTS, selected
from tests.support import as_text, program, run

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


def python(tree, rows, folder):
    scope = {}
    exec(tree.to_python(), scope)

    def answer(row):
        try:
            return scope["predict"](row)
        except ValueError:
            return None

    assert [answer(list(row.values())) for row in rows[:5]] == list(map(answer, rows[:5]))
    return list(map(answer, rows))


MICROPYTHON_MAIN = """
from struct import pack, unpack
def show(*row):
    try:
        print(list(pack('d', predict(row))))
    except (TypeError, ValueError):
        print('null')
"""


def on_micropython(source, folder):
    (folder / "main.py").write_text(source)
    return run(program("micropython"), "-X", "heapsize=32M", folder / "main.py")


def micropython(tree, rows, folder):
    def literal(value):
        if isinstance(value, float):  # as bytes, whatever MicroPython makes of decimals
            return f"unpack('d', {struct.pack('d', value)})[0]"
        return repr(as_text(value))

    calls = [f"show({', '.join(map(literal, row.values()))})" for row in rows]
    printed = on_micropython("\n".join([tree.to_python(), MICROPYTHON_MAIN, *calls]), folder)
    answers = map(json.loads, printed.splitlines())
    return [answer and struct.unpack("d", bytes(answer))[0] for answer in answers]


def in_node(module, rows, folder, zone="UTC"):
    """Return the answers of a module for rows that are written in JavaScript."""
    (folder / "tree.mjs").write_text(module)
    (folder / "main.mjs").write_text(f"""import {{predict}} from "./tree.mjs";
        function answer(row) {{ try {{ return predict(row); }} catch {{ return null; }} }}
        console.log(JSON.stringify({rows}.map(answer)));""")
    printed = run(program("node"), folder / "main.mjs", env=os.environ | {"TZ": zone})
    return json.loads(printed, parse_int=float)


def objects(rows):
    """Return the rows in JavaScript. In an object's literal, __proto__ would not be a key."""
    pairs = json.dumps([list(row.items()) for row in rows], default=as_text)
    return f"{pairs}.map(Object.fromEntries)"


def javascript(tree, rows, folder):
    return in_node(tree.to_javascript(), objects(rows), folder)


def c_rows(writer, rows):
    """Return the initialiser of each row's struct."""

    def literal(row, place):
        value = row[writer.features[place].name]
        if writer.kind(place) == "label":
            text = "0"
            if value is not None:
                text = '"' + "".join(f"\\{byte:03o}" for byte in str(value).encode()) + '"'
            return f"{writer.lookup(place)}({text})" if writer.header else text
        if isinstance(value, date):
            value = seconds(value)
        if value is None or value != value:
            return "NAN"
        number = repr(float(value)).replace("inf", "INFINITY")
        return f"({writer.precision}){number}"

    fields = [", ".join(literal(row, place) for place in writer.used) for row in rows]
    return [f"{{{each or 0}}}" for each in fields]


def compiled(writer, compiler, rows, folder):
    (folder / "tree.inc").write_text(writer.program())
    (folder / "main.c").write_text(f"""#include <math.h>\n#include <stdio.h>\n#include "tree.inc"
        int main(void) {{
            const struct row rows[] = {{{", ".join(c_rows(writer, rows))}}};
            for (int i = 0; i < {len(rows)}; i++) printf("%a\\n", (double)predict(rows + i));
        }}\n""")
    run(program(compiler[0]), *compiler[1:], *STRICT, "-Wdouble-promotion", "main.c", cwd=folder)
    return [float.fromhex(line) for line in run(folder / "a.out").split()]


def c(tree, rows, folder, precision="double"):
    return compiled(C(tree.model_, precision=precision), ["gcc", "-std=c99"], rows, folder)


def cpp_header(tree, rows, folder):
    return compiled(C(tree.model_, header=True), ["g++", "-std=c++11"], rows, folder)


def sql_type(cells):
    """Return the type of column that a user would keep these cells in."""
    types = {type(cell) for cell in cells if cell is not None}
    if str in types or not types:
        return "TEXT"
    if datetime in types:
        return "TIMESTAMP"
    if date in types:
        return "DATE"
    if float in types:
        return "DOUBLE PRECISION"
    return "BOOLEAN" if bool in types else "INTEGER"


def sql(dialect, tree, rows, folder, node=False):
    columns = {name: sql_type([row[name] for row in rows]) for name in rows[0]}
    return selected(dialect, tree.to_sql(dialect, node=node), columns, map(dict.values, rows))


DATABASES = {dialect: partial(sql, dialect) for dialect in DIALECTS}
SCRIPTS = {"python": python, "micropython": micropython, "javascript": javascript}
ENGINES = SCRIPTS | DATABASES | {"c": c, "cpp_header": cpp_header}
