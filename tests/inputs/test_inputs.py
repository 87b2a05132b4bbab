import copy
import pickle
import struct
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from regtree import RegressionTree, RegtreeError
from tests.support import NAN, TEN_X, TEN_Y, column, grown, mixed_table, rule_lines

X, Y = mixed_table(1)
X[0] = dict.fromkeys(X[0])
COLUMNS = {name: [row[name] for row in X] for name in X[0]}
FORMS = {
    "columns": COLUMNS,
    "pandas": pd.DataFrame(COLUMNS),
    "pandas nullable": pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas categorical": pd.DataFrame(COLUMNS).astype({"kind": "category"}),
    "polars": pl.DataFrame(COLUMNS),
    "polars categorical": pl.DataFrame(COLUMNS).cast({"kind": pl.Categorical}),
    "arrays": {name: pd.DataFrame(COLUMNS)[name].to_numpy() for name in COLUMNS},
    "records": pd.DataFrame(COLUMNS).to_records(index=False),
    "iso text": COLUMNS | {"day": [day and day.isoformat() for day in COLUMNS["day"]]},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_tree_that_rows_do(form):
    expected = RegressionTree(max_depth=5).fit(X, Y)
    tree = RegressionTree(max_depth=5).fit(FORMS[form], np.array(Y).reshape(-1, 1))
    assert tree == expected
    assert list(tree.predict(FORMS[form])) == expected.predict(X)
    assert isinstance(
        tree.predict(FORMS[form]), np.ndarray if form.startswith(("pandas", "records")) else list
    )


def test_one_row_can_be_of_any_form():
    tree, frame = RegressionTree(max_depth=5).fit(X, Y), FORMS["pandas nullable"]
    for number in range(9):
        row = X[number]
        forms = (
            row,
            list(row.values()),
            tuple(row.values()),
            frame.iloc[number],
            np.array(list(row.values())),
        )
        assert {tree.predict_one(form) for form in forms} == {tree.predict(X)[number]}


def test_numbers_of_other_types_are_read_as_floats():
    tree = grown([0.7, 0.7 + 2e-9], [0, 5])
    assert tree.predict_one([Decimal("0.8")]) == tree.predict_one([True]) == 5
    low = np.float32(0.7)  # just below 0.7, though NumPy would round the threshold to meet it
    assert tree.predict([[low]]) == [tree.predict_one([low])] == [0]


def test_a_pandas_categorical_of_numbers_is_a_category_and_a_series_names_the_target():
    tree = RegressionTree(max_depth=1).fit(
        pd.DataFrame({"m": pd.Categorical([1, 2, 10])}), pd.Series([5, 0, 5], name="price")
    )
    assert rule_lines(tree)[1] == "m in {1, 10} => 5.0000"
    assert tree.predict([[2.0], ["2.0"], [np.int64(2)]]) == [0, 0, 0]
    assert "predicted price" in tree.to_svg()


def test_named_input_is_matched_by_name():
    tree = RegressionTree(pruning=None).fit([{"a": 1, "b": 7}, {"a": 2, "b": 7}], [0, 5])
    assert (
        tree.predict([{"b": 7, "a": 1, "c": object()}])
        == [tree.predict_one({"B": 7, " A": 1})]
        == [0]
    )
    for rows in [{"b": 7}], [{"a": 1, "b": 7}, {"b": 7}]:
        with pytest.raises(RegtreeError, match="column 'a'"):
            tree.predict(rows)


def test_a_tree_without_names_matches_by_position():
    assert grown([1, 2], [0, 5]).predict(pd.DataFrame({"any": [2]})).tolist() == [5]
    assert RegressionTree().fit(TEN_X, TEN_Y, feature_names=["x"]).feature_names_in_ == ["x"]
    assert grown([1, 2], [0, 5]).predict([]) == []


def test_labels_match_in_another_case_unless_that_tells_them_apart():
    tree = grown(["Aa", "AA", "Bb", "cc", "cc", "cc", "cc"], [1, 2, 3, 9, 9, 9, 9])
    assert tree.predict(column(["Aa", "AA", " bB ", "aa"])) == [1, 2, 3, 9]


def test_dates_split_as_dates_and_are_not_regressors():
    days = [date(2012, 3, 1) + timedelta(days=i) for i in range(30)]
    tree = RegressionTree(leaf="ols", max_depth=1).fit(
        {"dteday": days}, [float(day.day >= 10) for day in days]
    )
    assert rule_lines(tree) == ["dteday < 2012-03-10 => 0.0000", "dteday >= 2012-03-10 => 1.0000"]
    eastern = datetime(2012, 3, 10, 1, tzinfo=timezone(timedelta(hours=2)))
    assert tree.predict(
        column(["2012-03-10", eastern, "2012-03-09T23:30-01:00", np.datetime64("2012-03-10", "ns")])
    ) == [1, 0, 1, 1]


@pytest.mark.parametrize("leaf", ["mean", "linear"])
def test_inputs_are_neither_changed_nor_kept(leaf):
    rows, y = copy.deepcopy(X), list(Y)
    tree = RegressionTree(leaf=leaf, max_depth=1).fit(rows, y)
    assert (rows, y) == (X, Y)
    kept = pickle.dumps(tree)
    numbers = [*Y, *filter(None, COLUMNS["size"])]
    assert sum(struct.pack(">d", number) in kept for number in numbers) <= 3  # a clamp, a median


@pytest.mark.parametrize(
    ("X", "y", "weights", "message"),
    [
        ([[1], [2]], [1, NAN], None, "Row 1: y must be a finite number"),
        ([[1], [2]], [float("inf"), 1], None, "Row 0: y must be a finite number"),
        ([[1], [2]], [1, "2"], None, "Row 1: y must be"),
        (
            [[1], [float("-inf")]],
            [1, 2],
            None,
            "Row 1, column 'Feature0': expected a finite number",
        ),
        ([[1], [10**400]], [1, 2], None, "Row 1, column 'Feature0'"),
        ([[1, 2], [3]], [1, 2], None, "Row 1 of X has 1 values"),
        ({"a": [1, 2], "b": [3]}, [1, 2], None, "Column 1 of X has 1 values"),
        ([], [], None, "no rows"),
        ([[1], [2]], [1], None, "2 rows, but y has 1"),
        ([[1], [2]], [[1, 2], [3, 4]], None, "2 columns"),
        ([[1], [2]], [1, 2], [1, -1], "Row 1: sample_weight"),
        ([[1], [2]], [1, 2], [0, 0], "Every weight is zero"),
        ([1, 2], [1, 2], None, r"\[\[x\] for x in X\]"),
        (["ab", "cd"], [1, 2], None, "Reshape"),
        ([[1], ["two"]], [1, 2], None, "Row 1, column 'Feature0': found the text 'two'"),
        ([[f"{i}.5"] for i in range(30)], range(30), None, "Convert it"),
        ([[1], [[2]]], [1, 2], None, "Row 1, column 'Feature0'"),
        ([[[2]], [1], ["a"]], [1, 2, 3], None, "Row 2, column 'Feature0'"),
        (None, [1], None, "X must be a list"),
        ([[0] * 10_001], [1], None, "limit is 10,000"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [1], None, "2 columns are named 'a'"),
    ],
)
def test_bad_training_input_is_named(X, y, weights, message):
    with pytest.raises(RegtreeError, match=message):
        RegressionTree().fit(X, y, weights)


@pytest.mark.parametrize("row", [[1, "3"], [1, float("inf")], [1, 2j], [1], [1, 2, 3], 5])
def test_bad_rows_are_refused_even_where_no_split_reads_them(row):
    tree = RegressionTree(pruning=None).fit([[1, 7], [2, 7]], [0, 5])
    for predict in tree.predict_one, lambda row: tree.predict([[1, 7], row]):
        with pytest.raises(RegtreeError):
            predict(row)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("max_depth", -1),
        ("max_depth", 2.5),
        ("max_leaf_nodes", 0),
        ("min_samples_split", 1),
        ("min_samples_leaf", True),
        ("min_gain", NAN),
        ("ccp_alpha", -1),
        ("pruning", "yes"),
        ("leaf", "liner"),
        ("multiway", "no"),
        ("categorical", [True]),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(RegtreeError, match=name):
        RegressionTree(**{name: value}).fit(TEN_X, TEN_Y)


def test_an_unfitted_tree_says_so():
    with pytest.raises(RegtreeError, match="not fitted"):
        RegressionTree().predict([[1]])
    assert not hasattr(RegressionTree(), "root_")


@pytest.mark.parametrize(("weights", "exposure"), [(None, [0, 0]), ([1, 0], [0, 1])])
def test_some_row_must_have_both_a_weight_and_an_exposure(weights, exposure):
    with pytest.raises(RegtreeError, match="Every weight is zero, or its exposure is"):
        RegressionTree(leaf="poisson").fit([[1], [2]], [0, 0], weights, exposure=exposure)
