"""A cell that the library reads gives its answer. Any other gives NULL, NaN or an error."""

import csv
import sqlite3
from datetime import date, datetime, timedelta
from decimal import Decimal
from textwrap import dedent

import duckdb
import numpy as np
import pandas as pd
import pytest

from regtree import RegressionTree, read_table
from regtree.outputs.code.python import HELPERS
from tests.outputs import engines
from tests.outputs.databases import DIALECTS, selected, spark_session
from tests.support import NAN, PENGUINS, grown, program, regtree, run

every_reader = pytest.mark.parametrize("engine", engines.READERS.values(), ids=engines.READERS)
every_dialect = pytest.mark.parametrize("dialect", DIALECTS)


def rows_of(cells):
    return [{"Feature0": cell} for cell in cells]


def fitted(path, target=None, **parameters):
    table = read_table(path, target)
    return RegressionTree(**parameters).fit(table.X, table.y)


def text_rows(path, tree):
    """The file's cells as they are, in the tree's columns."""
    with open(path, newline="") as file:
        rows = list(csv.DictReader(file))
    return [{feature.name: row[feature.name] for feature in tree.model_.features} for row in rows]


@pytest.fixture(scope="module")
def expected(penguins, tmp_path_factory):
    """What the command predicts for each row of the file, those with no target included."""
    model = tmp_path_factory.mktemp("model") / "tree.json"
    penguins.save(model)
    _, *answers = regtree("predict", model, PENGUINS).stdout.split()
    return pytest.approx(list(map(float, answers)), rel=1e-12)


@pytest.fixture(scope="module")
def penguins():
    return fitted(PENGUINS, "body_mass_g", leaf="linear")


@every_reader
def test_the_text_of_the_training_file_gives_the_same_answers(engine, penguins, expected, tmp_path):
    assert engine(penguins, text_rows(PENGUINS, penguins), tmp_path) == expected


def test_a_file_as_each_engine_imports_it(penguins, expected):
    query = f"SELECT {penguins.to_sql()} FROM t"
    printed = run(program("sqlite3"), ":memory:", f'.import --csv "{PENGUINS}" t', query)
    assert list(map(float, printed.split())) == expected
    rows = duckdb.read_csv(PENGUINS).select(penguins.to_sql("duckdb")).fetchall()
    assert [value for (value,) in rows] == expected
    frame = spark_session().read.csv(str(PENGUINS), header=True, inferSchema=True)
    assert [value for (value,) in frame.selectExpr(penguins.to_sql("spark")).collect()] == expected


@pytest.mark.parametrize("words", ["yes no", "t f", "T F", "True False", "Y N"])
def test_duckdb_may_take_a_files_labels_for_booleans(words, file):
    yes, no = words.split()
    path = file("garden,price\n" + f"{yes},9\n" * 2 + f"{no},1\n" * 3)
    sql = fitted(path, pruning=None).to_sql("duckdb")
    assert duckdb.sql(f"SELECT {sql} FROM '{path}'").fetchall() == [(9,), (9,), (1,), (1,), (1,)]


@every_reader
@pytest.mark.parametrize("levels", [("yes", "no", "no"), ("t", "f", "unknown"), (True, False, 0)])
def test_booleans_match_the_levels_that_they_stand_for(engine, levels, tmp_path):
    yes, no, other = levels
    tree = grown([yes, no, other, other, other], [9, 1, 1, 1, 1])
    rows = rows_of([True, False, None])
    assert engine(tree, rows, tmp_path) == tree.predict(rows) == [9, 1, 1]


@every_reader
def test_numbers_as_text(engine, tmp_path):
    tree = grown([-5, 2, 20, None], [1, 2, 3, 4])
    readable = {"9": 2, "100": 3, " 1e2 ": 3, "-5.": 1, "+.5": 2, "0": 2, "007": 2}
    missing = dict.fromkeys([None, "", " ", "NA", "nan", "NaN", "null", "?", "-", "#N/A", "\\N"], 4)
    spelled = ["12%", "1,5", "$5", "60 bhp", "30d", "abc", "0x10", "1e", "inf", "-Infinity", "1 2"]
    cases = readable | missing | dict.fromkeys(spelled)
    assert dict(zip(cases, engine(tree, rows_of(cases), tmp_path))) == cases


@pytest.mark.parametrize("name", [name for name in engines.ENGINES if name != "mysql"])
def test_infinity_has_no_answer(name, tmp_path):
    tree = grown([1, 2], [1, 5])
    *infinite, finite = engines.ENGINES[name](tree, rows_of([1e999, -1e999, 2.0]), tmp_path)
    assert all(answer is None or np.isnan(answer) for answer in infinite)
    assert finite == 5


def test_a_nan_with_a_sign_is_missing_in_duckdb():
    sql = grown([1, 2, None], [1, 5, 9]).to_sql("duckdb")
    assert selected("duckdb", sql, {"Feature0": "DOUBLE"}, [["-nan"]]) == [9]


def test_percentages_in_sqlite_are_null(file):
    path = file("share,y\n" + "".join(f"{x}%,{x}\n" for x in range(100)))
    tree = fitted(path, max_depth=3)
    assert engines.sql("sqlite", tree, text_rows(path, tree), None) == [None] * 100


@every_reader
def test_a_point_between_thousands_is_not_taken_for_a_decimal_one(engine, file, tmp_path):
    tree = fitted(file("size;y\n900;1\n1.200,50;5\n1.500;5\n"), pruning=None)
    rows = [{"size": cell} for cell in ("900", "1.500", "1.200,50", "1200.5")]
    assert engine(tree, rows, tmp_path) == [1, None, None, 5]
    assert engine(tree, [{"size": 1.125}, {"size": 1500.0}], tmp_path) == [1, 5]


@every_reader
def test_codes_may_be_text_and_a_word_among_them_is_unseen(engine, tmp_path):
    tree = grown([4, 4, 4, 6, None], [1, 1, 1, 5, 9], categorical=[0])
    assert engine(tree, rows_of(["6", "6.0", "rotary", "NA"]), tmp_path) == [5, 5, 1, 9]


@every_reader
def test_a_word_for_missing_is_a_label_only_if_it_is_a_level(engine, tmp_path):
    tree = grown(["EU"] * 3 + ["NA", "2", None], [1, 1, 1, 5, 7, 9], categorical=[0])
    rows = rows_of(["NA", "N/A", " null ", "", None, "none", "2.0"])
    assert engine(tree, rows, tmp_path) == [5, 9, 9, 9, 9, 1, 7]


@every_reader
def test_dates_as_text(engine, tmp_path):
    tree = grown([date(2020, 1, 2), date(2020, 1, 3), None], [1, 5, 9])
    readable = [
        *("2020-01-03", " 2020-01-02 ", "1969-01-31", "2020-02-29", "2020-01-03 00:00"),
        *("2020-01-05 00:00:00+00", "2020-01-03T01:00:00+02:00", "2020-01-03T01:00+02:00"),
        *("2020-01-03 05:29:59 +0530", "2020-01-03 05:30:00+0530", "2020-01-02T23:30-00:30"),
        *("2020-01-02 20:29:59.5-03:30", "2020-01-02 19:00:00-05", "2020-01-03 00:00:00 UTC"),
        *("2020-01-02T23:59:59.999999Z", "2020-01-02 23:59:59,9", "", None),
    ]
    unreadable = [
        "03/01/2020",
        "20200103",
        "now",
        "12:30",
        "2020-01-03 1:00 PM",
        "2020-01-03 25:00",
    ]
    expected = [*tree.predict(rows_of(readable)), 9, *[None] * len(unreadable)]
    assert engine(tree, rows_of([*readable, "NA", *unreadable]), tmp_path) == expected


@pytest.mark.parametrize("name", engines.READERS)
@pytest.mark.parametrize("day", ["2020-25-03", "2021-02-29"])
def test_a_day_that_does_not_exist_has_no_answer(name, day, tmp_path):
    tree = grown([date(2020, 1, 2), date(2020, 1, 3)], [1, 5])
    if name == "postgresql":
        with pytest.raises(Exception, match="out of range"):
            engines.READERS[name](tree, rows_of([day]), tmp_path)
    else:
        assert engines.READERS[name](tree, rows_of([day]), tmp_path) == [None]


@pytest.mark.parametrize("dialect", ["duckdb", "postgresql"])
def test_a_timestamp_with_a_zone_is_the_same_moment_in_any_session(dialect):
    sql = grown([date(2020, 1, 2), date(2020, 1, 3)], [1, 5]).to_sql(dialect)
    rows = [["2020-01-02 23:59:59+00"], ["2020-01-03 00:00:00+00"]]
    for zone in "Asia/Kolkata", "America/St_Johns":
        setup = [f"SET TimeZone = '{zone}'"]
        assert selected(dialect, sql, {"Feature0": "TIMESTAMPTZ"}, rows, setup) == [1, 5]


@every_dialect
def test_columns_of_dates_and_decimals(dialect):
    X = {"day": [date(2020, 1, 2), date(2020, 1, 3)] * 2, "price": [0.1, 0.1, 0.2, 0.2]}
    sql = RegressionTree(pruning=None).fit(X, [1, 2, 3, 4]).to_sql(dialect)
    columns = {"day": "DATE", "price": "DECIMAL(9, 2)"}
    rows = [["2020-01-02", "0.14"], ["2020-01-03", "0.15"]]
    assert selected(dialect, sql, columns, rows) == [1, 4]


LOOSE_COLLATIONS = {
    "sqlite": "TEXT COLLATE NOCASE",
    "duckdb": "TEXT COLLATE NOCASE.NOACCENT",
    "postgresql": "TEXT COLLATE pg_temp.loose",
    "mysql": "VARCHAR(9) COLLATE utf8mb4_general_ci",
    "spark": "STRING",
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


@pytest.mark.parametrize("dialect", ["duckdb", "mysql"])
def test_an_enum_is_read_by_its_label_and_not_its_position(dialect):
    sql = grown([4, 8], [1, 5]).to_sql(dialect)
    assert selected(dialect, sql, {"Feature0": "ENUM('8', '4')"}, [["4"], ["8"]]) == [1, 5]


def test_sql_can_be_grouped_by_and_stored():
    tree = grown([1, 2, 20], [0, 0, 5])
    connection = sqlite3.connect(":memory:")
    connection.executescript(f"""
        CREATE TABLE cell (Feature0, prediction); INSERT INTO cell VALUES (1, 0), (9, 0), (99, 0);
        UPDATE cell SET prediction = {tree.to_sql()};
        CREATE VIEW leaves AS SELECT {tree.to_sql(node=True)}, SUM(prediction) FROM cell GROUP BY 1;
    """)
    assert connection.execute("SELECT * FROM leaves").fetchall() == [(1, 0), (2, 5)]


@pytest.mark.parametrize(
    ("training", "present"),
    [
        ([1, 2], [Decimal(2), np.float32(2), np.int64(1), np.True_]),
        (["1", "nan"], [1, 1.0, np.str_("nan")]),
        ([date(2020, 1, 2), date(2020, 1, 3)], [pd.Timestamp("2020-01-03", tz="Asia/Tokyo")]),
        ([date(2020, 1, 2), date(2020, 1, 3)], [np.datetime64("2020-01-03T00:00:00.000000001")]),
    ],
)
def test_python_takes_the_values_of_pandas_and_numpy(training, present, tmp_path):
    tree = grown([*training, None], [1, 5, 9], categorical=[0] if "1" in training else [])
    rows = rows_of([*present, pd.NA, pd.NaT, " ", NAN, None])
    assert engines.python(tree, rows, tmp_path) == tree.predict(rows)


def test_python_counts_days_as_the_calendar_does():
    helpers = {}
    exec(dedent(HELPERS["blank"] + HELPERS["seconds"]), helpers)
    for step in range(3200):
        day = datetime(1599, 1, 1) + timedelta(days=97 * step, seconds=step)
        assert helpers["seconds"](day) == (day - datetime(1970, 1, 1)).total_seconds()


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/New_York", "Pacific/Auckland"])
def test_a_javascript_date_at_local_midnight_is_that_day(zone, tmp_path):
    module = grown([date(2020, 1, 2), date(2020, 1, 3)], [1, 5]).to_javascript()
    dates = ["2020, 0, 2", "2020, 0, 3", '"2020-01-02"', '"2020-01-03"', '"no date"']
    rows = f"[{', '.join(f'[new Date({each})]' for each in dates)}]"
    assert engines.in_node(module, rows, tmp_path, zone) == [1, 5, 1, 5, None]


def test_a_javascript_date_is_a_moment_where_the_tree_cuts_within_days(tmp_path):
    module = grown([datetime(2020, 1, 2, 23), datetime(2020, 1, 2, 23, 59)], [1, 5]).to_javascript()
    assert engines.in_node(module, "[[new Date(2020, 0, 3)]]", tmp_path, "Europe/Berlin") == [1]


@pytest.mark.parametrize("engine", engines.ENGINES.values(), ids=engines.ENGINES)
@pytest.mark.parametrize(
    ("cells", "leaf"), [([1, 2, -999], "mean"), ([1, 2, -999], "ols"), (["a", "b", "gone"], "mean")]
)
def test_a_code_for_missing_values_is_remembered(engine, cells, leaf, tmp_path):
    lines = [f"{cell},{y}" for cell, y in zip(cells, [1, 2, 9])] * 3
    (path := tmp_path / "rows.csv").write_text("\n".join(["Feature0,y", *lines]))
    table = read_table(path, missing=["-999", "gone"])
    tree = RegressionTree(leaf=leaf, pruning=None).fit(table.X, table.y)
    expected = tree.predict(table.X[:3])
    assert tree.predict(rows_of(cells)) == [tree.predict_one([cell]) for cell in cells] == expected
    assert engine(tree, rows_of(cells), tmp_path) == pytest.approx(expected)


def from_file(file, cells, **options):
    """A tree with a leaf for each value among the cells, and what it predicts for their file."""
    path = file("Feature0,y\n" + "".join(f"{cell},{y}\n" for y, cell in enumerate(cells * 2)))
    table = read_table(path, keep_totals=True, **options)
    tree = RegressionTree(pruning=None, categorical=options.get("categorical", ()))
    tree.fit(table.X, table.y)
    return tree, tree.predict(table.X[: len(cells)])


@every_reader
@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["-5", "10", " - ", "\N{EN DASH}  ", "-"], {}),
        (["0", "10", " - "], {"missing": ["-"]}),
        (["0", "0", "0", "10", " - ", "NA"], {"categorical": [0]}),
        (["1", "2", "ask"], {"missing": ["ask"]}),
        (["1", "1", "2", "ask"], {"missing": ["ask"], "categorical": [0]}),
        (["2020-01-02", "2020-01-03", "never", " - "], {"missing": ["never"]}),
    ],
)
def test_dashes_and_the_users_words_mean_what_they_did_in_the_file(
    engine, cells, options, file, tmp_path
):
    tree, expected = from_file(file, cells, **options)
    assert engine(tree, rows_of(cells), tmp_path) == expected


@pytest.mark.parametrize("engine", engines.ENGINES.values(), ids=engines.ENGINES)
def test_a_date_that_stands_for_a_missing_one_is_remembered(engine, file, tmp_path):
    cells = ["2020-01-02", "2020-01-03", "1900-01-01"]
    tree, expected = from_file(file, cells, missing=["1900-01-01"])
    rows = rows_of(map(datetime.fromisoformat, cells))
    assert engine(tree, rows, tmp_path) == tree.predict(rows) == expected


def test_the_library_takes_the_users_word_for_a_missing_number(file):
    tree, expected = from_file(file, ["1", "2", "ask"], missing=["ask"])
    assert tree.predict([[1], [2], ["ask"]]) == expected
