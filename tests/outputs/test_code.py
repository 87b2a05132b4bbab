import random
import sqlite3
from datetime import datetime
from functools import cache
from math import nextafter

import pytest

from regtree import Branch, Constant, Leaf, RegressionTree, RegtreeError
from regtree.model.nodes import Fit
from regtree.model.schema import Feature
from regtree.model.splits import Cut
from regtree.model.tree import Tree
from regtree.outputs.code.sql import Sql
from tests.outputs import engines
from tests.support import NAN, chain, grown, probing_rows, random_tree

every_engine = pytest.mark.parametrize("engine", engines.ENGINES)
NAMES = [
    ("size", "count", "kind", "day", "code"),
    ('order "no"', "*/ x /* ??/", "a'b`c\\", "two\nlines", "面積"),
    ("a b", "a-b", "if", "select", "NAN"),
    ("row", "label", "__proto__", "min", "int"),
]


@cache
def case(seed):
    tree, X, _ = random_tree(seed, names=NAMES[(seed + seed // 8) % 4])
    return tree, probing_rows(tree, X)


def check(engine, tree, rows, folder):
    for row, got, expected in zip(
        rows, engine(tree, rows, folder), tree.predict(rows), strict=True
    ):
        if got != expected:
            assert abs(got - expected) <= 1e-12 * sum(
                abs(term.change) for term in tree.explain(row).terms
            ), row


@every_engine
@pytest.mark.parametrize("seed", range(16))
def test_exported_code_predicts_as_the_tree_does(engine, seed, tmp_path):
    check(engine, *case(seed), tmp_path)


@every_engine
def test_a_deep_chain_compiles_and_runs(engine, tmp_path):
    check(engine, cache(chain)(), [{"Feature0": x} for x in range(0, 1200, 7)], tmp_path)


@every_engine
def test_literals_are_read_to_the_bit(engine, tmp_path):
    rng = random.Random(0)
    cuts = [
        9.377942,
        *(round(rng.uniform(1, 99), 6) for _ in range(150)),
        *(rng.uniform(-1, 1) * 10.0 ** rng.randint(-300, 300) for _ in range(150)),
    ]
    x = [value for cut in cuts for value in (nextafter(cut, -1e309), cut)]
    tree = grown(x, [rng.random() * 10.0 ** rng.randint(-9, 20) for _ in x])
    check(engine, tree, [{"Feature0": value} for value in x], tmp_path)


@every_engine
def test_missing_values_go_the_same_way_everywhere(engine, tmp_path):
    rows = [{"Feature0": value} for value in (None, NAN, 1.0, 4.0, 7.0)]
    for x, y in (
        ([1, 2, 3, 4], [1, 1, 1, 9]),
        ([1, 2, 3, 4], [1, 9, 9, 9]),
        ([7, 7, NAN, NAN], [1, 1, 9, 9]),
    ):
        check(engine, grown(x, y), rows, tmp_path)


@pytest.mark.parametrize("engine", [engines.python, engines.javascript, engines.sqlite])
def test_dates_may_have_zones(engine, tmp_path):
    tree = grown([datetime(2012, 3, 9), datetime(2012, 3, 10)], [0, 5])
    days = [
        "2012-03-10",
        "2012-03-10T01:00+02:00",
        "2012-03-09 23:30:00-01:00",
        "2012-03-09T23:59:59.5Z",
        "1969-01-31",
    ]
    check(engine, tree, [{"Feature0": day} for day in days], tmp_path)


def test_sqlite_reads_text_columns_as_numbers_and_reports_an_absent_column():
    sql, connection = grown([1, 2, 20], [0, 0, 5]).to_sql(), sqlite3.connect(":memory:")
    connection.executescript(
        "CREATE TABLE t (Feature0 TEXT); INSERT INTO t VALUES ('9'), ('100'), ('')"
    )
    assert connection.execute(f"SELECT {sql} FROM t").fetchall() == [(0,), (5,), (0,)]
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        connection.execute(f"SELECT {sql}")


def test_a_shallow_tree_reads_as_plain_conditions():
    tree = RegressionTree(max_depth=1).fit({"age": [1, 2]}, [0, 5])
    assert (
        "    if age >= 1.5:\n        return 5.0\n    else:\n        return 0.0\n"
        in tree.to_python()
    )
    assert "import" not in tree.to_python()


def test_what_a_language_cannot_hold_is_refused():
    with pytest.raises(RegtreeError, match="cannot tell the column 'a'"):
        RegressionTree(max_depth=1).fit({"a": [1, 2], "A": [1, 1]}, [0, 5]).to_sql()
    with pytest.raises(RegtreeError, match="Did you mean 'duckdb'"):
        grown([1], [1]).to_sql("duck")
    for export in "to_c", "to_sql":
        with pytest.raises(RegtreeError, match="NUL"):
            getattr(grown(["a\0", "b", "b"], [0, 5, 5]), export)()


@every_engine
def test_equations_are_clamped_and_booleans_may_be_digits(engine, tmp_path):
    X = {"x": list(range(40)), "on": ["TRUE", "FALSE"] * 20}
    tree = RegressionTree(leaf="linear").fit(X, [x + 9 * (x % 2) for x in range(40)])
    check(
        engine,
        tree,
        [{"x": x, "on": on} for x in (-1e6, 5.0, 1e6) for on in ("true", "1", "0")],
        tmp_path,
    )


@every_engine
def test_a_chain_of_categories_tests_for_the_levels_that_are_not_listed(engine, tmp_path):
    """The unlisted side of the first split is a leaf, so that is the side that deep code tests."""
    for light, heavy, new in ("a", "b", "z"), (1, 2, 3):
        X = [{"kind": light, "x": x} for x in range(150)] + [{"kind": heavy, "x": 0}] * 200
        tree = RegressionTree(pruning=None, categorical=[0]).fit(
            X, [x % 2 for x in range(150)] + [99] * 200
        )
        check(
            engine, tree, [{"kind": kind, "x": 7} for kind in (light, heavy, new, None)], tmp_path
        )


def test_a_chain_stays_flat_when_missing_values_leave_it_at_every_step():
    node = Leaf(fit := Fit(Constant(0.0), 0.0))
    for x in range(200):
        node = Branch(fit, Cut(0, float(x), missing=1), (node, Leaf(fit)))
    assert Sql(Tree(node, (Feature("x"),))).program().count("CASE") == 1
