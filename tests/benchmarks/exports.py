"""Time exported code beside the bare tests that one would write by hand.

python -m tests.benchmarks.exports [--rows 200000] [--engines micropython sqlite duckdb postgresql]
"""

import argparse
import tempfile
from contextlib import closing
from datetime import date, timedelta
from math import isclose
from pathlib import Path
from time import perf_counter, process_time

from regtree import RegressionTree, read_table
from regtree.model.splits import Cut
from regtree.outputs.code.dialects import DIALECTS, enclosed
from regtree.outputs.text.notation import date_text
from tests.benchmarks.measuring import table
from tests.outputs.databases import connect
from tests.support import PENGUINS, program, run

REPEATS = 15
"""Each time is the least of so many, taken in turns, which leaves out the work of others."""

MICROPYTHON_TIMER = """
import gc, time
from exported import predict
def seconds(function, rows):
    gc.collect()
    start = time.ticks_us()
    for row in rows:
        function(row)
    return time.ticks_diff(time.ticks_us(), start)
assert list(map(predict, rows)) == list(map(bare, rows))
times = [(seconds(predict, rows), seconds(bare, rows)) for _ in range(300)]
gc.disable()
before = gc.mem_alloc()
predict(rows[0])
heap = gc.mem_alloc() - before
print("%.2f, and %d bytes of heap" % (min(t[0] for t in times) / min(t[1] for t in times), heap))
"""


def penguins(*features, depth):
    birds = read_table(PENGUINS, "body_mass_g", features=features)
    complete = [i for i, row in enumerate(birds.X) if all(x and x == x for x in row.values())]
    rows, y = [birds.X[i] for i in complete], [birds.y[i] for i in complete]
    return RegressionTree(max_depth=depth).fit(rows, y), rows


def friedman(width, depth):
    X, y, _ = table(1000, width=width)
    rows = [{f"x{place}": value for place, value in enumerate(row)} for row in X]
    return RegressionTree(max_depth=depth).fit(rows, y), rows


def seasons():
    rows = [{"day": date(2020, 1, 1) + timedelta(days)} for days in range(1000)]
    return RegressionTree(max_depth=4).fit(rows, [row["day"].month for row in rows]), rows


def trees():
    yield "penguins, a number and a label", *penguins("flipper_length_mm", "sex", depth=2)
    yield "penguins, three labels", *penguins("species", "island", "sex", depth=3)
    yield "penguins, two numbers", *penguins("flipper_length_mm", "bill_depth_mm", depth=2)
    yield "five numbers, depth 4", *friedman(5, depth=4)
    yield "ten numbers, depth 8", *friedman(10, depth=8)
    yield "a date, depth 4", *seasons()


def bare_sql(node, features, number):
    if not node.split:
        return number(node.fit.value)
    feature = features[node.split.feature]
    if feature.kind == "date":
        test = f"< '{date_text(node.split.threshold)}'"
    elif isinstance(node.split, Cut):
        test = f"< {node.split.threshold!r}"
    else:
        levels = [enclosed(feature.levels[int(code)]) for code in node.split.groups[0]]
        test = f"IN ({', '.join(levels)})"
    left, right = (bare_sql(child, features, number) for child in node.children)
    return f"CASE WHEN {feature.name} {test} THEN {left} ELSE {right} END"


def bare_python(node, cells, indent="    "):
    if not node.split:
        return f"{indent}return {node.fit.value!r}\n"
    left, right = node.children
    test = f"{indent}if {cells[node.split.feature]} < {node.split.threshold!r}:\n"
    return test + bare_python(left, cells, indent + "    ") + bare_python(right, cells, indent)


def on_micropython(tree, rows):
    names = tree.feature_names_in_
    lists = [list(row.values()) for row in rows]
    for kind, given, start, cells in (
        ("lists", lists, "", [f"row[{place}]" for place in range(len(names))]),
        ("lists, against named cells", lists, f"    {', '.join(names)} = row\n", names),
        ("dicts", rows, "", [f"row[{name!r}]" for name in names]),
    ):
        bare = f"def bare(row):\n{start}{bare_python(tree.root_, cells)}"
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "exported.py").write_text(tree.to_python())
            Path(folder, "timer.py").write_text(f"rows = {given[:300]}\n{bare}{MICROPYTHON_TIMER}")
            print(
                f"  micropython, {kind}: {run(program('micropython'), 'timer.py', cwd=folder)}",
                end="",
            )


def literal(cell):
    return repr(cell) if isinstance(cell, float) else enclosed(str(cell))


def in_database(dialect, tree, rows, count):
    types = {str: "TEXT", float: "DOUBLE PRECISION", date: "DATE"}
    columns = ", ".join(f"{name} {types[type(cell)]}" for name, cell in rows[0].items())
    values = ", ".join(f"({', '.join(map(literal, row.values()))})" for row in rows)
    copies = " UNION ALL ".join(["SELECT 1"] * round((count / len(rows)) ** 0.5))
    clock = perf_counter if dialect == "postgresql" else process_time  # a server has its own
    with closing(connect(dialect)) as connection:
        if dialect == "postgresql":  # or it times the compiling of a large tree
            connection.execute("SET jit = off")
        connection.execute(f"CREATE TEMPORARY TABLE few ({columns})")
        connection.execute(f"INSERT INTO few VALUES {values}")
        connection.execute(
            f"CREATE TEMPORARY TABLE t AS SELECT few.* FROM ({copies}) p, ({copies}) q, few"
        )

        def timed(expression):
            start = clock()
            (total,) = connection.execute(f"SELECT SUM({expression}) FROM t").fetchone()
            return clock() - start, float(total)

        number = DIALECTS[dialect].number  # so that both give doubles
        expressions = tree.to_sql(dialect), bare_sql(tree.root_, tree.model_.features, number)
        turns = [list(map(timed, expressions)) for _ in range(REPEATS)]
    (exported, total), (bare, expected) = map(min, zip(*turns))
    assert isclose(total, expected)
    print(f"  {dialect}: {exported / bare:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument(
        "--engines", nargs="+", default=["micropython", "sqlite", "duckdb", "postgresql"]
    )
    options = parser.parse_args()
    for title, tree, rows in trees():
        print(f"{title}: the export's time over that of bare tests")
        for engine in options.engines:
            if engine != "micropython":
                in_database(engine, tree, rows, options.rows)
            elif tree.model_.schema.plain_width:
                on_micropython(tree, rows)


if __name__ == "__main__":
    main()
