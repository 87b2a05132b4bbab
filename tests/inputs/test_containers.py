"""Named input is matched by name, and each value keeps its meaning, whatever holds it."""

import sqlite3
from collections import namedtuple
from contextlib import closing
from datetime import date, datetime, time, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from regtree import RegressionTree, RegtreeError, from_json
from tests.support import ROOT, grown, node_package, run

Y = [1, 1, 1, 9, 9, 9]
NEW = {"b": [0, 0], "a": [1, 6]}
QUERY = "SELECT 0 AS b, 1 AS a UNION ALL SELECT 0, 6"
Pair = namedtuple("Pair", "b a")


def sqlite_rows():
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        return database.execute(QUERY).fetchall()


ROWS = {
    "sqlite": sqlite_rows(),
    "named tuples": [Pair(0, 1), Pair(0, 6)],
    "pandas rows": [row for _, row in pd.DataFrame(NEW).iterrows()],
    "pandas tuples": list(pd.DataFrame(NEW).itertuples()),
    "numpy records": list(pd.DataFrame(NEW).to_records(index=False)),
}
TABLES = ROWS | {"arrow": pa.table(NEW), "batch": pa.record_batch(NEW), "tuple": Pair(**NEW)}


@pytest.fixture
def tree():
    return RegressionTree(pruning=None).fit({"a": [1, 2, 3, 4, 5, 6], "b": [0] * 6}, Y)


@pytest.mark.parametrize("form", TABLES)
def test_names_are_matched_whatever_holds_them(tree, form):
    assert list(tree.predict(TABLES[form])) == [1, 9]
    assert RegressionTree().fit(TABLES[form], [1, 9]).feature_names_in_[-2:] == ["b", "a"]
    if form in ROWS:
        assert list(map(tree.predict_one, ROWS[form])) == [1, 9]


def test_a_cursor_names_its_columns(tree):
    with closing(sqlite3.connect(":memory:")) as database:
        assert tree.predict(database.execute(QUERY)) == [1, 9]


def test_monotone_constraints_in_a_series_go_by_name():
    X = {"a": [1, 2, 3, 4, 5, 6], "b": [0] * 6}
    for direction, predictions in (1, Y), (-1, [5] * 6):
        tree = RegressionTree(
            pruning=None, monotonic_cst=pd.Series({"b": -direction, "a": direction})
        )
        assert tree.fit(X, Y).predict(X) == predictions
        assert from_json(tree.to_json()).monotonic_cst == {"a": direction, "b": -direction}


def test_a_masked_value_is_missing():
    tree = grown([0, 0, 5, None], [1, 1, 1, 9])
    masked = np.ma.array([[0.0], [0.0]], mask=[[True], [False]])
    for X in masked, list(masked), [list(row) for row in masked], {"Feature0": masked[:, 0]}:
        assert list(tree.predict(X)) == [9, 1]
    assert tree.predict_one([np.ma.masked]) == 9


@pytest.mark.parametrize(
    "column", [pd.Categorical([1, 2, 10]), pa.array([1, 2, 10]).dictionary_encode()]
)
def test_a_column_of_a_category_type_is_a_category(column):
    feature = RegressionTree().fit({"m": column}, pa.array([5, 0, 5])).model_.features[0]
    assert feature.levels == ("1", "2", "10")


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        (pd.cut([1, 2, 3, 14, 15, 16], [0, 10, 20]), "category"),
        (pd.to_timedelta([1, 2, 3, 4, 5, 6], unit="h"), "number"),
        (np.arange(6).astype("timedelta64[s]").astype("timedelta64[ns]"), "number"),
        ([time(hour) for hour in range(6)], "number"),
        (pd.period_range("2021-10", periods=6, freq="M"), "date"),
    ],
)
def test_bins_durations_and_periods_are_features(column, kind):
    tree = from_json(RegressionTree(max_depth=1).fit({"x": column}, Y).to_json())
    assert tree.model_.features[0].kind == kind
    assert list(tree.predict(pd.DataFrame({"x": column}))) == Y


def holders(values):
    """The same values in a column of each library."""
    narrow = (
        [np.array(values, "float32"), pl.Series(values, dtype=pl.Float32)]
        if values == REALS
        else []
    )
    return [
        values,
        pd.Series(values),
        pd.Categorical(values),
        pl.Series(values),
        pa.array(values),
        *narrow,
    ]


REALS = [0.1, 2.2, 1234.56]
DAYS = [date(2020, 1, day) for day in (1, 2, 3)]
MIDNIGHTS = [datetime(2020, 1, day) for day in (1, 2, 3)]


@pytest.mark.parametrize(
    "columns",
    [
        holders(REALS),
        [*holders([1, 2, 10]), *holders([1.0, 2.0, 10.0])],
        [*holders(DAYS), *holders(MIDNIGHTS), np.array(DAYS, "M8[ns]"), list(map(str, DAYS))],
        holders([datetime(2020, 1, 1, hour, 30) for hour in (1, 2, 3)]),
        holders([timedelta(hours=hours) for hours in (1, 2, 30)]),
        holders([True, False, None]),
    ],
    ids=["reals", "whole", "days", "moments", "durations", "truths"],
)
def test_the_same_value_is_the_same_level_from_any_library(columns):
    for fitted in columns:
        tree = RegressionTree(categorical="x", pruning=None).fit({"x": fitted}, [1, 5, 9])
        for asked in columns:
            assert tree.predict({"x": asked}) == [1, 5, 9]


SIZES = ["S", "M", "L"]
IN_ORDER = pd.DataFrame({"x": pd.Categorical(["L", "S", "M"], SIZES, ordered=True)})


@pytest.mark.parametrize(
    "X",
    [
        IN_ORDER,
        pa.Table.from_pandas(IN_ORDER),
        pa.RecordBatch.from_pandas(IN_ORDER),
        pl.DataFrame({"x": pl.Series(["L", "S", "M"], dtype=pl.Enum(SIZES))}),
    ],
    ids=["pandas", "arrow table", "arrow batch", "polars"],
)
def test_an_ordered_type_keeps_its_order(X):
    for names in None, ["size"]:
        (feature,) = RegressionTree().fit(X, [9, 1, 5], feature_names=names).model_.features
        assert (feature.ordered, list(feature.levels)) == (True, SIZES)


def test_a_duration_is_refused_where_the_tree_learnt_bare_numbers():
    with pytest.raises(RegtreeError, match="expected a finite number"):
        grown([1, 2], [0, 5]).predict([[timedelta(days=1)]])


def test_a_lazy_frame_is_told_to_collect(tree):
    with pytest.raises(RegtreeError, match=r"X\.collect\(\)"):
        tree.predict(pl.LazyFrame(NEW))


@pytest.mark.parametrize(
    "cells",
    [
        ["1500", "1750", "2000"],
        np.array(["1", "2", "3"]),
        ["1.5", "NA", ""],
        ["$1,200", "$900", "$5"],
        ["1/25/2024", "2/1/2024", "3/1/2024"],
        [f"{n} bhp" for n in range(30)],
    ],
)
def test_numbers_held_as_text_are_refused(cells):
    y = range(len(cells))
    with pytest.raises(RegtreeError, match=r"Row 0, column 'x'.*float\(\).*categorical=\['x'\]"):
        RegressionTree().fit({"x": cells}, y)
    assert RegressionTree(categorical=["x"]).fit({"x": cells}, y).model_.features[0].levels


def test_errors_count_rows_of_weight_zero_and_such_rows_teach_nothing():
    with pytest.raises(RegtreeError, match="Row 3, column"):
        RegressionTree().fit([["x"], [1], [2], [float("inf")]], [1, 2, 3, 4], [0, 0, 1, 1])
    tree = RegressionTree().fit([["a"], ["b"], ["c"]], [1, 2, 3], [0, 1, 1])
    assert tree.model_.features[0].levels == ("b", "c")


def test_javascript_null_is_missing(tmp_path):
    (tmp_path / "main.mjs").write_text(f"""
        import {{loadPyodide}} from "{node_package("pyodide")}/pyodide.mjs";
        const pyodide = await loadPyodide();
        pyodide.mountNodeFS("/source", "{ROOT}");
        pyodide.globals.set("rows", [{{x: 0}}, {{x: 1}}, {{x: null}}]);
        pyodide.runPython(`
            import sys; sys.path.insert(0, "/source"); sys.dont_write_bytecode = True
            from regtree import RegressionTree
            tree = RegressionTree(pruning=None).fit(rows, [1, 1, 9])
            print(tree.predict(rows.to_py()), tree.predict_one(rows[2]))`);""")
    assert run("node", "main.mjs", cwd=tmp_path) == "[1.0, 1.0, 9.0] 9.0\n"
