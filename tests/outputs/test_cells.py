"""An export takes what `predict` takes, and gives the same answer. Anything else gets none."""

import sqlite3
from collections import defaultdict, namedtuple
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pytest

from regtree import RegressionTree, RegtreeError, read_table
from tests.outputs import engines
from tests.outputs.databases import DIALECTS, REFUSALS, connect, selected, spark_session
from tests.support import NAN, grown

every_dialect = pytest.mark.parametrize("dialect", DIALECTS)

THURSDAY, FRIDAY = date(2020, 1, 2), date(2020, 1, 3)
MIDNIGHT = datetime(2020, 1, 3)
REFUSED = None

CASES = {
    "numbers": (
        [0, 2, 20],
        [
            *((-5.5, 0), (1.0, 1), (11, 2), (2**31 - 1, 2), (0, 0), (None, 9), (NAN, 9)),
            *((text, REFUSED) for text in ("2", "1e2", "NA", "nan", "#N/A", " - ", "12%", "abc")),
        ],
    ),
    "booleans": ([False, True], [(True, 1), (False, 0), (1, 1), (0.25, 0), (None, 9), (NAN, 9)]),
    "zeros and ones": ([0, 1], [(True, 1), (False, 0), (1, 1), (0.5, 1), (None, 9)]),
    "labels": (
        ["EU", "Isparta", "Köln"],
        [
            *(("Isparta", 1), (" ISPARTA ", 1), ("isparta", 1), ("KÖLN", 2), ("köln", 2)),
            *(("Koln", 0), ("NA", 0), ("null", 0), ("nan", 0), ("", 9), (" ", 9), (None, 9)),
        ],
    ),
    "labels that look missing": (["EU", "NA", "None"], [("NA", 1), ("None", 2), (None, 9)]),
    "labels that differ in case": (["b", "Aa", "AA"], [("Aa", 1), ("AA", 2), ("aa", 0)]),
    "labels with marks": (["a", "50%", "%s"], [("50%", 1), ("%s", 2), ("50", 0)]),
    "numerals among labels": (["many", "1", "02"], [("1", 1), (1, 1), (1.0, 1), (2, 0)]),
    "yes and no": (["unknown", "yes", "no"], [(True, 1), (False, 2), (1, 1), ("YES", 1)]),
    "codes": ([4, 6, 8], [(6, 1), (8.0, 2), (7, 0), (None, 9), (NAN, 9), ("6", 1), ("rotary", 0)]),
    "codes with a fraction": ([1.6, 2.2], [(2.2, 1), (float(np.float32(2.2)), 1), (2.2001, 0)]),
    "days as labels": (["never", "2020-01-03"], [(FRIDAY, 1), (str(MIDNIGHT), 1), (THURSDAY, 0)]),
    "binary codes": ([0, 1], [(True, 1), (False, 0), (1, 1), (None, 9)]),
    "dates": (
        [THURSDAY, FRIDAY],
        [
            *((THURSDAY, 0), (FRIDAY, 1), (date(1969, 1, 31), 0), (None, 9)),
            *((MIDNIGHT, 1), (MIDNIGHT - timedelta(microseconds=1), 0)),
            *(("2020-01-03", 1), ("2020-01-03T01:00+02:00", 0), ("2020-01-02T23:30-00:30", 1)),
            *(("2020-01-03 05:29:59 +0530", 0), ("2020-01-03 00:00:00 UTC", 1)),
            *((text, REFUSED) for text in ("NA", "now", "12:30", "03/01/2020", "2021-02-29")),
            *((text, REFUSED) for text in ("2020-25-03", "2020-01-03 25:00", "20200103")),
        ],
    ),
}
"""The values of a training column, and cells with their answers. The answer is the place of the
value that a cell goes with, 9 if it is missing, and 0 if it is unseen."""


def rows_of(cells):
    return [{"Feature0": cell} for cell in cells]


def library(tree, rows, folder):
    def answer(row):
        try:
            return tree.predict_one(row)
        except RegtreeError:
            return REFUSED

    return list(map(answer, rows))


def in_typed_columns(engine, tree, cells):
    """Put the cells of each type in a column of that type. An error is a refusal of them all."""
    places, answers = defaultdict(list), {}
    for place, cell in enumerate(cells):
        places[type(cells[0] if cell is None else cell)].append(place)
    for group in places.values():
        try:
            answers |= zip(group, engine(tree, rows_of(cells[place] for place in group), None))
        except REFUSALS:
            answers |= dict.fromkeys(group, REFUSED)
    return [answers[place] for place in range(len(cells))]


@pytest.mark.parametrize("name", ["predict", *engines.ENGINES])
@pytest.mark.parametrize("case", CASES)
def test_every_export_answers_as_predict_does(case, name, tmp_path):
    (first, *rest), answers = CASES[case]
    categorical = [0] if "codes" in case or isinstance(first, str) else []
    y = [0] * 9 + list(range(1, 1 + len(rest))) + [9]
    tree = grown([first] * 9 + rest + [None], y, categorical=categorical)
    if name not in ("predict", *engines.SCRIPTS) and not isinstance(first, str):
        # C cannot be given text here. SQL may refuse it, but must give no other answer.
        texts = [(cell, answer) for cell, answer in answers if isinstance(cell, str)]
        answers = [pair for pair in answers if pair not in texts]
        if name in DIALECTS:
            got = in_typed_columns(engines.ENGINES[name], tree, [cell for cell, _ in texts])
            assert all(each in (answer, REFUSED) for each, (_, answer) in zip(got, texts)), got
    elif name not in ("predict", *engines.SCRIPTS, *DIALECTS):
        answers = [(cell, answer) for cell, answer in answers if isinstance(cell, str | None)]
    cells, expected = map(list, zip(*answers))
    if name in DIALECTS:
        got = in_typed_columns(engines.ENGINES[name], tree, cells)
    else:
        got = engines.ENGINES.get(name, library)(tree, rows_of(cells), tmp_path)
    assert list(zip(cells, got)) == list(zip(cells, expected))


@pytest.mark.parametrize("name", ["python", "javascript", "c"])
def test_infinity_has_no_answer(name, tmp_path):
    tree = grown([1, 2], [1, 5])
    *infinite, finite = engines.ENGINES[name](tree, rows_of([1e999, -1e999, 2.0]), tmp_path)
    assert all(answer is REFUSED or np.isnan(answer) for answer in infinite)
    assert finite == 5


@pytest.mark.parametrize("name", ["micropython", "sqlite", "duckdb", "postgresql", "spark"])
def test_where_checks_are_dear_infinity_is_beyond_every_threshold(name, tmp_path):
    tree = grown([1, 2, None], [1, 5, 9])
    assert engines.ENGINES[name](tree, rows_of([1e999, -1e999]), tmp_path) == [5, 1]


@pytest.mark.parametrize("engine", engines.ENGINES.values(), ids=engines.ENGINES)
@pytest.mark.parametrize(
    ("cells", "leaf"),
    [
        ([1, 2, -999], "mean"),
        ([1, 2, -999], "ols"),
        (["a", "b", "gone"], "mean"),
        ([datetime(2020, 1, 2), MIDNIGHT, datetime(1900, 1, 1)], "mean"),
    ],
)
def test_the_users_code_for_a_missing_value_is_remembered(engine, cells, leaf, file, tmp_path):
    lines = [f"{cell},{y}" for cell, y in zip(cells, [1, 2, 9])] * 3
    table = read_table(file("\n".join(["Feature0,y", *lines])), missing=[str(cells[-1])])
    tree = RegressionTree(leaf=leaf, pruning=None).fit(table.X, table.y)
    expected = tree.predict(table.X[:3])
    assert tree.predict(rows_of(cells)) == expected
    assert engine(tree, rows_of(cells), tmp_path) == pytest.approx(expected)


@pytest.mark.parametrize("engine", [library, *engines.SCRIPTS.values()])
def test_the_users_word_for_a_missing_number_is_remembered(engine, file, tmp_path):
    table = read_table(file("Feature0,y\n" + "1,1\n2,5\nask,9\n" * 2), missing=["ask"])
    tree = RegressionTree(pruning=None).fit(table.X, table.y)
    assert engine(tree, rows_of([2, "ask", "NA"]), tmp_path) == [5, 9, REFUSED]


# The types of each engine


def test_a_nan_with_a_sign_is_missing_in_duckdb():
    sql = grown([1, 2, None], [1, 5, 9]).to_sql("duckdb")
    assert selected("duckdb", sql, {"Feature0": "DOUBLE"}, [["-nan"]]) == [9]


@pytest.mark.parametrize("words", ["yes no", "t f", "T F", "True False", "Y N"])
def test_duckdb_may_take_a_files_labels_for_booleans(words, file):
    yes, no = words.split()
    path = file("garden,price\n" + f"{yes},9\n" * 2 + f"{no},1\n" * 3)
    table = read_table(path)
    sql = RegressionTree(pruning=None).fit(table.X, table.y).to_sql("duckdb")
    assert duckdb.sql(f"SELECT {sql} FROM '{path}'").fetchall() == [(9,), (9,), (1,), (1,), (1,)]


@every_dialect
def test_a_column_of_single_precision_keeps_its_digits(dialect):
    single = {"Feature0": "FLOAT" if dialect == "mysql" else "REAL"}
    latitudes = [47.6123, 47.61234]
    sql = grown(latitudes, [1, 5]).to_sql(dialect)
    assert selected(dialect, sql, single, [[x] for x in latitudes]) == [1, 5]
    sql = grown([1.6, 1.6, 2.2], [1, 1, 5], categorical=[0]).to_sql(dialect)
    assert selected(dialect, sql, single, [[1.6], [2.2]]) == [1, 5]


@pytest.mark.parametrize("levels", [(False, True), (0, 1), ("no", "yes")])
def test_a_bit_is_a_boolean_in_mysql(levels):
    sql = grown([*levels, None], [1, 5, 9]).to_sql("mysql")
    assert selected("mysql", sql, {"Feature0": "BIT(1)"}, [[0], [1], [None]]) == [1, 5, 9]


@every_dialect
def test_a_column_of_decimals(dialect):
    sql = grown([0.1, 0.2], [1, 5]).to_sql(dialect)
    assert selected(dialect, sql, {"Feature0": "DECIMAL(9, 2)"}, [["0.14"], ["0.15"]]) == [1, 5]


@pytest.mark.parametrize("dialect", ["duckdb", "mysql"])
def test_an_enum_is_read_by_its_label_and_not_its_position(dialect):
    sql = grown([4, 4, 8], [1, 1, 5], categorical=[0]).to_sql(dialect)
    assert selected(dialect, sql, {"Feature0": "ENUM('8', '4')"}, [["4"], ["8"]]) == [1, 5]


@pytest.mark.parametrize("dialect", ["duckdb", "postgresql"])
@pytest.mark.parametrize("leaf", ["mean", "ols"])
def test_a_time_is_the_same_in_any_session(dialect, leaf):
    days = [date(2020, month, 3) for month in range(1, 13)]
    tree = grown(days, range(12), leaf=leaf, max_depth=0 if leaf == "ols" else 4)
    moments = [datetime(2020, 7, 2, 23, 59), *(datetime(2020, 6, day) for day in range(1, 31))]
    columns = {
        "TIMESTAMP": moments,
        "TIMESTAMPTZ": [moment.replace(tzinfo=UTC) for moment in moments],
        "DATE": days,
    }
    for zone in "Asia/Kolkata", "America/St_Johns":
        for kind, cells in columns.items():
            rows, setup = [[cell] for cell in cells], [f"SET TimeZone = '{zone}'"]
            answers = selected(dialect, tree.to_sql(dialect), {"Feature0": kind}, rows, setup)
            assert answers == tree.predict(rows)


LOOSE_COLLATIONS = {
    "sqlite": "TEXT COLLATE NOCASE",
    "duckdb": "TEXT COLLATE NOCASE.NOACCENT",
    "postgresql": "TEXT COLLATE pg_temp.loose",
    "mysql": "VARCHAR(9) COLLATE utf8mb4_general_ci",
}
CREATE_COLLATION = """CREATE COLLATION pg_temp.loose
    (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"""


@every_dialect
def test_a_columns_collation_merges_no_levels(dialect):
    levels = ["Aa", "AA", "aa", "Köln", "Koln", "b", "b "]
    tree = grown([*levels, *["z"] * 9], [*range(1, 8), *[0] * 9])
    rows = [[cell] for cell in [*levels, "aA", "KOLN"] * 2]
    sql = tree.to_sql(dialect)
    if dialect == "spark":  # a cast cannot give a collation
        frame = spark_session().createDataFrame(rows, "Feature0 STRING COLLATE UNICODE_CI_AI")
        answers = [value for (value,) in frame.selectExpr(sql).collect()]
    else:
        setup = [CREATE_COLLATION] if dialect == "postgresql" else []
        answers = selected(dialect, sql, {"Feature0": LOOSE_COLLATIONS[dialect]}, rows, setup)
    assert answers == tree.predict(rows) == [1, 2, 3, 4, 5, 6, 7, 0, 5] * 2


@pytest.mark.parametrize(
    ("dialect", "turkish"),
    [("postgresql", 'TEXT COLLATE "tr-x-icu"'), ("mysql", "TEXT COLLATE utf8mb4_turkish_ci")],
)
def test_a_turkish_column_lowers_i_as_predict_does(dialect, turkish):
    sql = grown(["Isparta", "İzmir", "Van", "Van"], [1, 2, 0, 0]).to_sql(dialect)
    rows = [["Isparta"], ["ISPARTA"], ["İzmir"]]
    assert selected(dialect, sql, {"Feature0": turkish}, rows) == [1, 1, 2]


# Uses of the expression


def tree_of_every_kind(leaf):
    X = [
        {"x": x, "kind": ["50%", "b"][x % 2], "day": date(2020, 1, 1 + x % 7), "code": x % 3}
        | {"flag": x % 5 == 0}
        for x in range(210)
    ]
    y = [x / 9 + 9 * (x % 2) + 3 * (x % 7) + 9 * (x % 3) + 9 * (x % 5 == 0) for x in range(210)]
    depth = 1 if leaf == "linear" else 6
    return RegressionTree(leaf=leaf, max_depth=depth, categorical=["code"]).fit(X, y), X


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb", "postgresql", "mysql"])
@pytest.mark.parametrize("leaf", ["mean", "linear"])
def test_sql_can_be_a_generated_column(dialect, leaf):
    tree, X = tree_of_every_kind(leaf)
    assert all(tree.feature_importances_)
    stored = "VIRTUAL" if dialect == "duckdb" else "STORED"
    values = ", ".join("({x}, '{kind}', '{day}', {code}, {flag})".format(**row) for row in X)
    with closing(connect(dialect)) as connection:
        cursor = connection.cursor()
        cursor.execute(f"""CREATE TEMPORARY TABLE t (
            x INTEGER, kind TEXT, day DATE, code INTEGER, flag BOOLEAN,
            y DOUBLE PRECISION GENERATED ALWAYS AS ({tree.to_sql(dialect)}) {stored})""")
        cursor.execute(f"INSERT INTO t (x, kind, day, code, flag) VALUES {values}")
        cursor.execute("SELECT y FROM t ORDER BY x")
        assert [y for (y,) in cursor.fetchall()] == pytest.approx(tree.predict(X), rel=1e-12)


@pytest.mark.parametrize("dialect", ["postgresql", "mysql"])
def test_sql_can_be_in_a_query_with_parameters(dialect):
    sql = grown(["50%", "%s", "b", "b"], [1, 2, 0, 0]).to_sql(dialect)
    quoted = '"Feature0"' if dialect == "postgresql" else "Feature0"
    with closing(connect(dialect)) as connection:
        cursor = connection.cursor()
        cursor.execute(f"SELECT {sql} FROM (SELECT %s AS {quoted}) t", ["50%"])
        assert cursor.fetchone() == (1,)
    assert "%" not in tree_of_every_kind("linear")[0].to_sql(dialect)


def test_sql_can_be_grouped_by_and_stored():
    tree = grown([1, 2, 20], [0, 0, 5])
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(f"""
            CREATE TABLE t (Feature0, prediction); INSERT INTO t VALUES (1, 0), (9, 0), (99, 0);
            UPDATE t SET prediction = {tree.to_sql()};
            CREATE VIEW leaves AS SELECT {tree.to_sql(node=True)}, SUM(prediction) FROM t GROUP BY 1
        """)
        assert connection.execute("SELECT * FROM leaves").fetchall() == [(1, 0), (2, 5)]


# The rows and values of Python and JavaScript


def exported(tree):
    scope = {}
    exec(tree.to_python(), scope)
    return scope


def by_age(name="age"):
    return RegressionTree(max_depth=1).fit({name: [1, 2], "idle": [7, 7]}, [0, 5])


@pytest.mark.parametrize("name", ["age", "Âge", "AGE"])
def test_python_takes_a_row_by_name_if_it_has_names(name):
    tree = by_age(name)
    predict = exported(tree)["predict"]
    cells = {"idle": 7, name: 1}
    named = cells, namedtuple("Row", cells)(**cells), pd.Series(cells)
    for row in *named, [1, 7], (1, 7), np.array([1, 7]):
        assert predict(row) == tree.predict_one(row) == 0
    for row in [1], [1, 7, 7], {"idle": 7}, namedtuple("Row", "a b")(1, 7):
        with pytest.raises((ValueError, KeyError, AttributeError)):
            predict(row)


def test_a_tree_with_no_names_takes_a_named_tuple_by_position():
    tree, row = grown([1, 2], [0, 5]), namedtuple("Row", "a")(2)
    assert exported(tree)["predict"](row) == tree.predict_one(row) == 5


def test_micropython_takes_a_named_tuple_by_name_and_a_list_with_no_heap(tmp_path):
    job = """import collections, micropython
row = collections.namedtuple("Row", "idle age")(7, 1)
rows = [2.5, 7], (2.5, 7), {"age": 2.5}
a = b = c = None
micropython.heap_lock()
a, b, c = predict(rows[0]), predict(rows[1]), predict(rows[2])
micropython.heap_unlock()
print(predict(row), a, b, c)"""
    assert engines.on_micropython(by_age().to_python() + job, tmp_path) == "0.0 5.0 5.0 5.0\n"


def test_javascript_refuses_a_row_of_the_wrong_shape(tmp_path):
    rows = "[[2, 7], {age: 2}, [2], [2, 7, 7], {idle: 7}, [[2], 7], [2n, 7]]"
    answers = engines.in_node(by_age().to_javascript(), rows, tmp_path)
    assert answers == [5, 5, REFUSED, REFUSED, REFUSED, REFUSED, 5]


@pytest.mark.parametrize(
    ("training", "present"),
    [
        ([1, 2], [Decimal(2), np.float32(2), np.int64(1), np.True_]),
        ([0.69999999, 0.7], [np.float32(0.7)]),
        (["1", "nan"], [1, 1.0, np.float32(1), "1.0", np.str_("nan")]),
        (["1", "2020-01-03"], [MIDNIGHT, pd.Timestamp(MIDNIGHT)]),
        ([THURSDAY, FRIDAY], [pd.Timestamp("2020-01-03", tz="Asia/Tokyo")]),
        ([THURSDAY, FRIDAY], [np.datetime64("2020-01-03T00:00:00.000000001")]),
    ],
)
def test_python_takes_the_values_of_pandas_and_numpy(training, present, tmp_path):
    tree = grown([*training, None], [1, 5, 9], categorical=[0] if "1" in training else [])
    rows = rows_of([*present, pd.NA, pd.NaT, " ", NAN, None])
    assert engines.python(tree, rows, tmp_path) == tree.predict(rows)


def test_python_counts_days_as_the_calendar_does():
    as_date = exported(grown([THURSDAY, FRIDAY], [1, 5]))["as_date"]
    for step in range(3200):
        day = datetime(1599, 1, 1) + timedelta(days=97 * step, seconds=step)
        assert as_date(day) == (day - datetime(1970, 1, 1)).total_seconds()


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/New_York", "Pacific/Auckland"])
def test_a_javascript_date_at_local_midnight_is_that_day(zone, tmp_path):
    module = grown([THURSDAY, FRIDAY], [1, 5]).to_javascript()
    dates = ["2020, 0, 2", "2020, 0, 3", '"2020-01-02"', '"2020-01-03"', '"no date"']
    rows = f"[{', '.join(f'[new Date({each})]' for each in dates)}]"
    assert engines.in_node(module, rows, tmp_path, zone) == [1, 5, 1, 5, REFUSED]


def test_a_javascript_date_is_a_moment_where_the_tree_cuts_within_days(tmp_path):
    module = grown([datetime(2020, 1, 2, 23), datetime(2020, 1, 2, 23, 59)], [1, 5]).to_javascript()
    assert engines.in_node(module, "[[new Date(2020, 0, 3)]]", tmp_path, "Europe/Berlin") == [1]
