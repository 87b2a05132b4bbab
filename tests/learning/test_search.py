import random
from math import nextafter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from regtree import RegressionTree, RegtreeError, from_json
from tests.learning import brute_force
from tests.support import KINDS, NAN, column, grown, mixed_table, random_tree, rss, rule_lines

numbers = st.none() | st.integers(-4, 4)
rows = st.tuples(numbers, st.floats(-9, 9), st.none() | st.sampled_from("abcdef"))
tables = st.lists(
    st.tuples(rows, st.integers(-20, 20), st.sampled_from([1, 1, 0.5, 7])), min_size=1, max_size=16
)


def error_of(tree):
    return sum(leaf.fit.error for leaf in tree.model_.leaves)


@pytest.mark.parametrize(
    ("leaf", "error"), [("mean", brute_force.squared), ("median", brute_force.absolute)]
)
@given(table=tables, least=st.integers(1, 4))
def test_the_best_split_is_found(leaf, error, table, least):
    X, y, weights = map(list, zip(*table))
    tree = RegressionTree(leaf=leaf, max_depth=1, min_samples_leaf=least).fit(X, y, weights)
    power = 2 if leaf == "mean" else 1
    actual = sum(w * abs(p - t) ** power for p, t, w in zip(tree.predict(X), y, weights))
    assert actual == pytest.approx(brute_force.least_error(X, y, weights, error, least), abs=1e-7)
    assert actual == pytest.approx(error_of(tree), abs=1e-7)


@pytest.mark.parametrize("seed", range(30))
def test_skipping_cuts_never_skips_the_best(seed):
    rng = np.random.default_rng(seed)
    x, weights = (
        rng.normal(size=(400, 2)).round(rng.choice([2, 9])),
        rng.choice([1, 1 + seed % 2 * 9], 400),
    )
    y = rng.standard_t(2 + seed % 5, 400) + seed % 3 * (x[:, 1] > 1)
    tree = RegressionTree(max_depth=1).fit(x, y, weights)
    assert error_of(tree) == pytest.approx(
        brute_force.least_error(x, y, weights, brute_force.squared)
    )


@pytest.mark.parametrize(
    "limits",
    [
        {"max_depth": 5},
        {"min_samples_leaf": 20},
        {"min_samples_split": 90},
        {"max_leaf_nodes": 17},
        {"ccp_alpha": 0.004},
    ],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_training_error_agrees_with_scikit_learn(limits, weighted):
    rng = np.random.default_rng(1)
    X = np.column_stack([rng.integers(0, top, 2500) for top in (3, 40, 3000, 10**6)]).astype(float)
    y = X[:, 0] * np.sin(X[:, 1] / 5) + X[:, 2] / 2000 + rng.normal(size=2500)
    weights = rng.uniform(0.1, 3, 2500) if weighted else None
    ours, theirs = (
        kind(**limits).fit(X, y, weights) for kind in (RegressionTree, DecisionTreeRegressor)
    )
    assert ours.score(X, y, weights) == pytest.approx(theirs.score(X, y, weights), rel=1e-9)
    assert ours.n_leaves_ == theirs.get_n_leaves()
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=0.01)


@pytest.mark.parametrize(
    "x",
    [
        [1700000001, 1700000002, 1700000003, 1700000004],
        [-1.7e308, -1e308, 1e308, 1.7e308],
        [0, 5e-324, 1e-323, 1.5e-323],
        [0, 1.0, nextafter(1, 2), 2],
        [0, nextafter(1, 2), nextafter(nextafter(1, 2), 2), 2],
    ],
)
def test_neighbouring_values_are_parted_at_any_size(x):
    tree = grown(x, [0, 0, 5, 5])
    assert (tree.n_leaves_, tree.predict(column(x))) == (2, [0, 0, 5, 5])


@pytest.mark.parametrize(
    ("x", "y", "rules"),
    [
        ([-1.00002, 1], [0, 5], ["Feature0 < 0.0000 => 0.0000", "Feature0 >= 0.0000 => 5.0000"]),
        (
            [1, 2, 3, 4],
            [1e-12, 1e-12, 3e-12, 3e-12],
            ["Feature0 < 2.5000 => 1e-12", "Feature0 >= 2.5000 => 3e-12"],
        ),
        (
            [1, 2],
            [1.00001, 1.00002],
            ["Feature0 < 1.5000 => 1.00001", "Feature0 >= 1.5000 => 1.00002"],
        ),
        (
            [0.0011, 0.0012, 0.0013, 0.0014],
            [0, 0, 5, 5],
            ["Feature0 < 0.00125 => 0.0000", "Feature0 >= 0.00125 => 5.0000"],
        ),
        (
            [7, 7, NAN, NAN],
            [1, 1, 9, 9],
            ["Feature0 is not missing => 1.0000", "Feature0 is missing => 9.0000"],
        ),
        ([1, 2], [4, 4], ["always => 4.0000"]),
    ],
)
def test_rules_show_the_real_numbers(x, y, rules):
    tree = grown(x, y)
    assert rule_lines(tree) == rules
    assert "inf" not in tree.to_json().lower() + tree.to_text()


def test_a_large_offset_in_the_target_does_no_harm():
    tree = grown(range(1, 7), [1e9 + step for step in (0, 0, 0, 0, 1, 1)])
    assert tree.root_.split.threshold == 4.5
    assert [node.fit.error for node in tree.model_.nodes] == [pytest.approx(4 / 3), 0, 0]


@pytest.mark.parametrize("y", [[1234.56] * 7, [0.1] * 3])
@pytest.mark.parametrize("leaf", ["mean", "median", "ols", "linear"])
def test_equal_targets_make_one_exact_leaf(y, leaf):
    tree = grown(range(len(y)), y, leaf=leaf, min_samples_leaf=1)
    assert (tree.n_leaves_, tree.predict_one([1])) == (1, y[0])


def test_a_value_at_the_threshold_goes_right():
    assert grown([2, 4], [0, 5]).predict([[3], [nextafter(3, 0)]]) == [5, 0]


def test_ties_go_to_the_first_column_and_the_lowest_threshold():
    assert (
        RegressionTree(pruning=None)
        .fit([(1, 10), (2, 20), (3, 30), (4, 40)], [0, 0, 5, 5])
        .root_.split.feature
        == 0
    )
    assert grown([1, 2, 3, 4], [0.1, 0.7, 0.7, 0.1], max_depth=1).root_.split.threshold == 1.5
    assert grown([1, 2, 3, None], [0, 5, 10, 0], max_depth=1).root_.split.threshold == 1.5
    rng = random.Random(0)
    X = [[x, -x] for x in (rng.random() for _ in range(500))]
    tree = RegressionTree(pruning=None).fit(X, [rng.random() for _ in X])
    assert tree.feature_importances_ == [1, 0]


def test_a_split_may_gain_nothing():
    X, y = [(0, 0), (0, 1), (1, 0), (1, 1)], [0, 1, 1, 0]
    assert RegressionTree(pruning=None).fit(X, y).n_leaves_ == 4
    assert RegressionTree(min_gain=0.01).fit(X, y).n_leaves_ == 1


def test_missing_values_learn_a_side_and_count_there():
    tree = grown([1, 2, 3, 4, NAN, NAN], [0, 0, 8, 8, 0, 0])
    assert rule_lines(tree) == [
        "(Feature0 < 2.5000 or Feature0 is missing) => 0.0000",
        "Feature0 >= 2.5000 => 8.0000",
    ]
    assert [leaf.fit.rows for leaf in tree.root_.children] == [4, 2]


@pytest.mark.parametrize(
    ("y", "expected"), [([1, 1, 1, 9], 1), ([1, 9, 9, 9], 9), ([1, 1, 9, 9], 1)]
)
def test_unforeseen_missing_values_go_to_the_heavier_child(y, expected):
    assert grown([1, 2, 3, 4], y).predict([[None], [NAN]]) == [expected] * 2


def test_heavier_means_by_weight():
    assert RegressionTree(pruning=None).fit(column("aab"), [1, 1, 9], [1, 1, 5]).predict(
        [["z"], [None]]
    ) == [9, 9]


def test_unseen_levels_go_to_the_heavier_child():
    assert grown("aaab", [1, 1, 1, 9]).predict(column("bza")) == [9, 1, 1]


def test_an_unseen_level_stops_at_a_multiway_branch():
    tree = grown("aabcc", [0, 0, 5, 10, 10], multiway=True)
    assert tree.predict([["c"], ["z"], [None]]) == [10, 5, 0]
    assert tree.apply([["c"], ["z"]]) == [3, 0]


def test_hundreds_of_levels_get_the_best_subset():
    x = [f"level {i % 600}" for i in range(3000)]
    tree = grown(x, [10.0 * (i % 600 % 7 < 3) for i in range(3000)])
    assert (tree.n_leaves_, error_of(tree)) == (2, 0)


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"pruning": None},
        {"leaf": "median", "max_depth": 3},
        {"leaf": "ols", "max_depth": 2},
        {"leaf": "linear"},
        {"max_leaf_nodes": 9},
    ],
)
def test_weights_and_units_change_no_split(parameters):
    X, y = mixed_table(3)
    weights = [i % 4 for i in range(len(y))]

    def splits(X, y, weights):
        return [
            getattr(node, "split", None)
            for node in RegressionTree(**parameters).fit(X, y, weights).model_.nodes
        ]

    kept = [i for i, weight in enumerate(weights) if weight]
    expected = splits([X[i] for i in kept], [y[i] for i in kept], [weights[i] for i in kept])
    assert len(expected) > 1
    for scale in 1, 0.37, 1e-60, 1e60:
        assert splits(X, y, [weight * scale for weight in weights]) == expected
        assert splits(X, [target * scale for target in y], weights) == expected


@pytest.mark.parametrize("leaf", ["mean", "median", "ols", "linear"])
@pytest.mark.parametrize("scale", [1e-70, 1e69])
def test_targets_and_weights_of_any_allowed_size_give_the_same_tree(leaf, scale):
    X, y = mixed_table(3)
    y, weights = [target / max(y) * 9 for target in y], [1 + i % 4 for i in range(len(y))]
    usual = RegressionTree(leaf=leaf).fit(X, y, weights)
    tree = RegressionTree(leaf=leaf).fit(X, [scale * v for v in y], [scale * w for w in weights])
    assert tree.apply(X) == usual.apply(X)
    assert [p / scale for p in tree.predict(X)] == pytest.approx(usual.predict(X), rel=0.01)
    assert from_json(tree.to_json()) == tree


@pytest.mark.parametrize("size", [1e-71, 1e71, 1e300])
def test_targets_and_weights_of_other_sizes_are_refused(size):
    with pytest.raises(RegtreeError, match=r"largest target .* power of ten"):
        grown([1, 2], [0, -size])
    with pytest.raises(RegtreeError, match="largest weight"):
        RegressionTree().fit([[1], [2]], [1, 2], [size, size])


def test_small_whole_errors_come_out_whole():
    assert grown([1, 2, 3], [5, 5, 8]).root_.fit.error == 6


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_the_order_of_the_rows_changes_no_digit(seed):
    tree, X, y = random_tree(seed)
    pairs = list(zip(X, map(round, y)))
    expected = RegressionTree(**tree.get_params()).fit(*zip(*pairs)).to_json()
    random.Random(seed).shuffle(pairs)
    assert RegressionTree(**tree.get_params()).fit(*zip(*pairs)).to_json() == expected


def test_a_full_tree_fits_distinct_rows_exactly():
    X, y = mixed_table(0, rows=1500)
    assert rss(RegressionTree(pruning=None).fit(X, y), X, y) == 0


def test_a_later_column_wins_if_it_is_only_a_little_better():
    y = [0] * 50 + [1] + [9] * 50
    X = [[x + 1.5 * (x == 50), x] for x in range(101)]
    assert RegressionTree(max_depth=1).fit(X, y).root_.split.feature == 1


def test_the_lowest_threshold_wins_whichever_side_missing_values_take():
    split = grown([1, 2, 3, None], [0, 5, 10, 5], max_depth=1).root_.split
    assert (
        split.threshold,
        grown([1, 2, None], [0, 10, 5], max_depth=1).root_.split.threshold,
    ) == (1.5, 1.5)
    assert grown([1, 2, 3, None], [0, 9, 0, 0], max_depth=1).root_.split.threshold == 1.5


def test_a_multiway_split_obeys_the_least_leaf_size():
    assert grown("aaabccc", [0, 0, 0, 5, 9, 9, 9], multiway=True, min_samples_leaf=2).n_leaves_ == 1
