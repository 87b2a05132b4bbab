"""Time every feature at two sizes. A job that grows in step with its input takes ten times as long.

python -m tests.benchmarks.scaling [SECTION ...] [--rows N]
"""

import argparse
import tempfile
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from sklearn.tree import DecisionTreeRegressor

import regtree
from regtree import RegressionTree, read_table
from regtree.learning.size.path import pruning_path
from tests.benchmarks.measuring import csv_file, python, seconds, table

DIALECTS = "sqlite", "duckdb", "postgresql", "mysql", "spark"


def fitting(X, y, weights=None, **parameters):
    return lambda: RegressionTree(**parameters).fit(X, y, weights)


def learning(rows, folder):
    X, y, _ = table(rows)
    counts = [round(abs(target) / 10) for target in y]
    levels = [[f"level {row % (rows // 10)}"] for row in range(rows)]
    yield "default tree", fitting(X, y)
    yield "linear leaves", fitting(X, y, leaf="linear")
    days = [[datetime(2000, 1, 1) + timedelta(hours=hour), *row] for hour, row in enumerate(X)]
    yield "forward folds", fitting(days, y)
    bent = [abs(row[0] - 0.4) ** 1.5 + target / 500 for row, target in zip(X, y)]
    yield "spline", fitting([row[:1] for row in X], bent, leaf="spline")
    yield "least-squares leaves, depth 1", fitting(X, y, leaf="ols", max_depth=1)
    yield "Poisson leaves, depth 6", fitting(X, counts, leaf="poisson", max_depth=6)
    yield "median leaves, depth 6", fitting(X, y, leaf="median", max_depth=6)
    yield "0.9 quantile leaves, depth 6", fitting(X, y, leaf="quantile", quantile=0.9, max_depth=6)
    yield "monotone, depth 6", fitting(X, y, monotonic_cst=[1, -1] * 5, max_depth=6)
    yield "a level for every ten rows, depth 6", fitting(levels, y, max_depth=6)


def shapes(rows, folder):
    for shape in "sorted", "periodic", "repeated":
        yield f"default tree, {shape} rows", fitting(*table(rows, shape))


def tools(rows, folder):
    X, y, _ = table(rows)
    full, small = fitting(X, y, pruning=None)(), fitting(X, y, max_depth=3)()
    large = fitting(X, y, min_samples_leaf=10)()
    theirs, grid = DecisionTreeRegressor().fit(X, y), {"min_samples_split": range(100, 1100, 100)}
    yield "read_table", partial(read_table, csv_file(folder, rows))
    yield "calibrated", partial(large.calibrated, X, y[::-1])
    yield "predict_interval", partial(large.calibrated(X, y[::-1]).predict_interval, X)
    yield "from_sklearn", partial(regtree.from_sklearn, theirs)
    yield "pruning path", partial(pruning_path, full.root_)
    yield "pruning on held-out rows", partial(full.pruned, X, y[::-1])
    yield "pruning to half the leaves", partial(full.pruned, max_leaf_nodes=rows // 2)
    yield "tune over 10 values", partial(regtree.tune, small, X, y, grid)
    yield "stability, depth 3", partial(regtree.stability, small, X, y, 4)
    yield "SVG with a width, a leaf for 13 rows", partial(large.to_svg, width=180)
    yield "steps to depth 3", partial(regtree.steps, small, X, y)
    yield "SVG with data, depth 3", partial(small.to_svg, data=(X, y))
    yield "report with data, a leaf for 13 rows", partial(large.to_html, data=(X, y))


def outputs(rows, folder):
    """The tree has a leaf for each row."""
    tree = fitting(*table(rows), pruning=None)()
    tree.save(folder / "tree.json")
    yield "rules", lambda: list(map(str, tree.rules()))
    yield "load", partial(regtree.load, folder / "tree.json")
    for name in "to_text", "to_json", "to_python", "to_javascript", "to_c":
        yield name, getattr(tree, name)
    for dialect in DIALECTS:
        yield f"to_sql, {dialect}", partial(tree.to_sql, dialect)
    for name in "to_svg", "to_dot":
        yield f"{name}, every node", partial(getattr(tree, name), max_depth=None)


def command(rows, folder):
    path, model = csv_file(folder, rows), folder / "tree.json"
    run = partial(partial, python, "-m", "regtree")
    yield "regtree fit", run("fit", path, "-o", model)
    yield "regtree predict --interval", run("predict", model, path, "--interval", 0.9)
    yield "regtree evaluate", run("evaluate", model, path)
    yield "regtree explain", run("explain", model, path)
    yield "regtree export to SQL", run("export", model, "-o", folder / "tree.sql")
    yield "regtree export a report", run("export", model, "-o", folder / "tree.html")


SECTIONS = {each.__name__: each for each in (learning, shapes, tools, outputs, command)}


def compare(section, rows, folder):
    small, large = (
        {name: seconds(job, 2) for name, job in section(size, folder)} for size in (rows, 10 * rows)
    )
    for name, first in small.items():
        print(f"{name:40} {first:7.3f} s {large[name]:7.3f} s {large[name] / first:5.1f} times")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--rows", type=int, default=5000, help="the smaller size")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.sections or SECTIONS:
            compare(SECTIONS[name], options.rows, Path(folder))
