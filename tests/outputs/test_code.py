"""Exported code follows the tree as `predict` does."""

import random
from datetime import date, datetime, timedelta
from functools import cache
from math import nextafter, ulp

import pytest

from regtree import (
    Branch,
    Constant,
    Equation,
    Leaf,
    RegressionTree,
    RegtreeError,
    from_nodes,
    load,
    read_table,
)
from regtree.model.nodes import Fit
from regtree.model.predictions import Slope
from regtree.model.schema import Feature, Schema
from regtree.model.splits import Cut
from regtree.model.tree import Tree
from regtree.outputs.code import JavaScript, Sql
from tests.outputs import engines
from tests.outputs.databases import DIALECTS, selected, spark_session
from tests.support import KINDS, NAN, PENGUINS, chain, grown, probing_rows, random_tree, regtree

every_engine = pytest.mark.parametrize("engine", engines.ENGINES.values(), ids=engines.ENGINES)
every_dialect = pytest.mark.parametrize("dialect", DIALECTS)
deep_chain = cache(chain)
NAMES = [
    ("size", "count", "kind", "day", "code"),
    ('order "no"', "*/ x /* ??/", "a'b`c\\", "two\nlines", "面積"),
    ("a b", "a-b", "if", "select", "NAN"),
    ("row", "label", "__proto__", "min", "int"),
    ("cell", "class", "{text}.a", "as_date", "or"),
]


@cache
def case(seed):
    tree, X, _ = random_tree(seed, names=NAMES[seed % len(NAMES)])
    return tree, probing_rows(tree, X)


def check(engine, tree, rows, folder):
    answers = engine(tree, rows, folder)
    for row, got, expected in zip(rows, answers, tree.predict(rows), strict=True):
        if got != expected:
            terms = sum(abs(term.change) for term in tree.explain(row).terms)
            last_bit = ulp(expected) if engine is engines.ENGINES["sqlite"] else 0
            assert abs(got - expected) <= 1e-12 * terms + last_bit, row


@every_engine
@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
def test_exported_code_predicts_as_the_tree_does(engine, seed, tmp_path):
    check(engine, *case(seed), tmp_path)


@every_engine
def test_a_deep_chain_compiles_and_runs(engine, tmp_path):
    check(engine, deep_chain(), [{"Feature0": x} for x in range(0, 1200, 7)], tmp_path)


@pytest.mark.parametrize("name", [name for name in engines.ENGINES if name != "micropython"])
def test_literals_are_read_to_the_bit(name, tmp_path):
    """MicroPython itself misreads one decimal in 6,000 by a bit, as the manual says."""
    rng = random.Random(0)
    cuts = [
        9.377942,
        *(round(rng.uniform(1, 99), 6) for _ in range(150)),
        *(rng.uniform(-1, 1) * 10.0 ** rng.randint(-300, 300) for _ in range(150)),
    ]
    x = [value for cut in cuts for value in (nextafter(cut, -1e309), cut)]
    tree = grown(x, [rng.random() * 10.0 ** rng.randint(-9, 20) for _ in x])
    check(engines.ENGINES[name], tree, [{"Feature0": value} for value in x], tmp_path)


@every_engine
def test_missing_values_go_the_same_way_everywhere(engine, tmp_path):
    rows = [{"Feature0": value} for value in (None, NAN, 1.0, 4.0, 7.0)]
    for x, y in (
        ([1, 2, 3, 4], [1, 1, 1, 9]),
        ([1, 2, 3, 4], [1, 9, 9, 9]),
        ([7, 7, NAN, NAN], [1, 1, 9, 9]),
    ):
        check(engine, grown(x, y), rows, tmp_path)


@every_dialect
@pytest.mark.parametrize("seed", [0, 3, 6, 7])
def test_sql_gives_the_number_of_the_node(dialect, seed, tmp_path):
    tree, rows = case(seed)
    numbers = engines.sql(dialect, tree, rows, tmp_path, node=True)
    assert numbers == tree.apply(rows)
    assert {type(number) for number in numbers} == {int}


@pytest.mark.parametrize("seed", [3, 6])
def test_javascript_gives_the_number_of_the_node(seed, tmp_path):
    tree, rows = case(seed)
    module = JavaScript(tree.model_, node=True).program()
    assert engines.in_node(module, engines.objects(rows), tmp_path) == tree.apply(rows)


@every_dialect
def test_sql_reports_an_absent_column(dialect):
    sql = grown([1, 2], [0, 5]).to_sql(dialect)
    with pytest.raises(Exception, match="Feature0"):
        selected(dialect, sql, {"other": "INTEGER"}, [[1]])


def test_sqlite_has_exact_thresholds_and_readable_values():
    sql = grown([9.377941, 9.377943], [251_485.31818181818, 0.1]).to_sql()
    assert "9377942/1e6" in sql
    assert "251485.31818181818" in sql


def test_spark_replaces_no_variable_in_a_label():
    label = "${spark.master}"
    sql = grown([label, "b", "b"], [9, 1, 1]).to_sql("spark")
    query = f"SELECT {sql} FROM (SELECT CONCAT('$', '{label[1:]}') AS Feature0)"
    assert spark_session().sql(query).first()[0] == 9
    with pytest.raises(RegtreeError, match="cannot name the column"):
        RegressionTree(max_depth=1).fit({label: [1, 2]}, [0, 5]).to_sql("spark")


@pytest.mark.parametrize(
    ("dialect", "setting"),
    [
        ("mysql", "SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'"),
        ("postgresql", "SET standard_conforming_strings = off"),
    ],
)
def test_a_backslash_is_text_under_either_setting_of_the_server(dialect, setting):
    labels = ["back\\", "it\\'s", "b", "b", "b"]
    sql = grown(labels, [9, 9, 1, 1, 1]).to_sql(dialect)
    rows = [[label] for label in labels]
    assert selected(dialect, sql, {"Feature0": "TEXT"}, rows, [setting]) == [9, 9, 1, 1, 1]


def test_an_equation_may_be_bounded_on_one_side():
    for bound, expected in ({"high": 5.0}, [-9, 5]), ({"low": 5.0}, [5, 9]):
        leaf = Leaf(Fit(Equation(0.0, (Slope(0, 1.0),), **bound), 0.0))
        sql = Sql(Tree(leaf, Schema((Feature("x"),)))).program()
        assert selected("sqlite", sql, {"x": "REAL"}, [[-9], [9]]) == expected


def test_the_command_passes_on_the_options_of_code(tmp_path):
    words = "--target body_mass_g --max-depth 2 -o t.json -o t.sql -o t.h -o t.c"
    options = "--dialect spark --node --c-name mass --c-precision float"
    done = regtree("fit", PENGUINS, *words.split(), *options.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    tree = load(tmp_path / "t.json")
    assert (tmp_path / "t.sql").read_text() == tree.to_sql("spark", node=True)
    assert (tmp_path / "t.c").read_text() == tree.to_c("mass", "float")
    assert (tmp_path / "t.h").read_text() == tree.to_c("mass", "float", header=True)
    tree.render(tmp_path / "t.h")
    assert (tmp_path / "t.h").read_text() == tree.to_c(header=True)


def test_a_shallow_tree_reads_as_plain_conditions():
    tree = RegressionTree(max_depth=1).fit({"age": [1, 2]}, [0, 5])
    assert "    if age >= 1.5:\n        return 5.0\n    return 0.0\n" in tree.to_python()
    assert "import" not in tree.to_python()


def test_a_small_tree_is_short_enough_to_review():
    table = read_table(PENGUINS, "body_mass_g", features=["flipper_length_mm", "sex"])
    tree = RegressionTree(max_depth=2).fit(table.X, table.y)
    assert tree.n_leaves_ == 4
    assert len(tree.to_python()) <= 1100
    assert len(tree.to_sql("postgresql")) <= 500
    assert len(tree.to_sql("sqlite")) <= 800


@every_engine
@pytest.mark.parametrize("leaf", ["ols", "linear"])
@pytest.mark.parametrize("step", [timedelta(days=9), timedelta(hours=31, seconds=7)])
def test_a_date_in_an_equation_counts_in_days(engine, leaf, step, tmp_path):
    start = date(2020, 2, 11) if step.seconds == 0 else datetime(2020, 2, 11)
    days = [start + step * count for count in range(80)]
    tree = grown(days, [3 * abs(count - 30) for count in range(80)], leaf=leaf, max_depth=1)
    assert all("in days since" in str(rule) for rule in tree.rules())
    later = [days[-1] + timedelta(days=400), days[40] + timedelta(microseconds=999_999)]
    check(engine, tree, [{"Feature0": day} for day in [*days, *later, None]], tmp_path)


def test_a_date_in_an_equation_is_written_as_days_since_a_date():
    new_year = 1_577_836_800.0
    line = Equation(1.0, (Slope(0, 2.0, new_year, fill=new_year, step=86_400),))
    tree = from_nodes(Leaf(Fit(line, 0.0)), [Feature("day", "date")])
    assert "1.0 + 2.0 * filled(days_since(DATE_2020_01_01, " in tree.to_python()
    for code in tree.to_javascript(), tree.to_c():
        assert "days_since(1577836800.0 /* 2020-01-01 */, " in code
    for sql in map(tree.to_sql, DIALECTS):
        assert "'2020-01-01 00:00:00" in sql
        assert "/* days */" in sql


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
    lines = Sql(Tree(node, Schema((Feature("x"),)))).program().splitlines()
    assert len({line.index("WHEN") for line in lines if "WHEN" in line}) == 1


def test_render_refuses_an_option_that_it_would_ignore(tmp_path):
    with pytest.raises(RegtreeError, match="dialect"):
        RegressionTree().fit([[1], [2]], [1, 2]).render(tmp_path / "a.sql", dialect="spark")
