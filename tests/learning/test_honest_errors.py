"""Errors that are shown as what to expect were measured on rows that the tree did not see."""

import pickle
import random

import numpy as np
import pytest

from regtree import (
    RegressionTree,
    RegtreeError,
    compare,
    cross_validate,
    evaluate,
    from_json,
    read_table,
    steps,
    train_test_split,
    tune,
)
from tests.support import PENGUINS, TEN_X, TEN_Y, column, grown, mixed_table, outside

BIRDS = read_table(PENGUINS, "body_mass_g")


def uneven(rows, seed=0):
    """A step in the mean, and five times as much noise above it as below."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 3))
    return X, 10 * (X[:, 0] > 0) + X[:, 1] + rng.normal(0, np.where(X[:, 0] > 0, 2.5, 0.5))


@pytest.mark.parametrize("copies", [2, 5, 6, 10])
def test_a_table_that_is_given_several_times_gives_what_it_gives_once(copies):
    once = RegressionTree().fit(BIRDS.X, BIRDS.y)
    tree = RegressionTree().fit(list(BIRDS.X) * copies, BIRDS.y * copies)
    assert tree.predict(BIRDS.X) == pytest.approx(once.predict(BIRDS.X))
    assert tree.held_out_.rmse == pytest.approx(once.held_out_.rmse)


def test_noise_that_is_given_twice_is_still_noise():
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(300, 4)), (2, 1)), np.tile(rng.normal(size=300), 2)
    assert RegressionTree().fit(X, y).n_leaves_ == 1
    assert abs(cross_validate(RegressionTree(), X, y).r_squared) < 0.02
    assert cross_validate(RegressionTree(pruning=None), X, y).r_squared < 0
    X_train, X_test, _, _ = train_test_split(X, y)
    assert not {row["Feature0"] for row in X_train} & {row["Feature0"] for row in X_test}


@pytest.mark.parametrize(("values", "copies"), [(3, 200), (3, 3), (40, 15)])
def test_a_few_cases_that_keep_coming_are_learnt(values, copies):
    x, y = [f"case {i}" for i in range(values)], [i * i % 7 + i / 100 for i in range(values)]
    tree = RegressionTree().fit(column(x * copies), y * copies)
    assert tree.predict(column(x)) == y


def patients(count, seed):
    rng = np.random.default_rng(seed)
    X = np.repeat(rng.normal(size=(count, 3)), 5, axis=0)
    y = np.repeat(rng.normal(0, 0.95, count), 5) + rng.normal(0, 0.3, 5 * count)
    return X, y, np.repeat([f"p{i}" for i in range(count)], 5)


def test_with_groups_every_tool_gives_the_error_on_new_patients():
    X, y, groups = patients(60, 0)
    assert RegressionTree().fit(X, y).held_out_.rmse < 0.6 * y.std()
    tuning = tune(RegressionTree(), X, y, {"max_depth": [0, 20]}, groups=groups)
    errors = [
        RegressionTree().fit(X, y, groups=groups).held_out_.rmse,
        cross_validate(RegressionTree(), X, y, groups=groups).rmse,
        tuning.best.held_out_rmse,
        compare(X, y, groups=groups).errors["regression tree"].rmse,
    ]
    assert errors == pytest.approx([y.std()] * 4, rel=0.05)
    X_train, X_test, _, y_test = train_test_split(X, y, groups=groups)
    assert not {row["Feature0"] for row in X_train} & {row["Feature0"] for row in X_test}
    assert len(y_test) == 75


def test_groups_go_by_their_labels_whatever_the_order_and_the_dropped_rows():
    X, y, groups = patients(30, 1)
    y, weights, order = y.round(), np.arange(150) % 3, np.random.default_rng(0).permutation(150)
    tree = RegressionTree().fit(X, y, weights, groups=groups)
    assert RegressionTree().fit(X[order], y[order], weights[order], groups=groups[order]) == tree


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("a" * 10, "must be a list"),
        (["a"] * 10, "two groups"),
        ([1, 2], "groups has 2"),
        ([1, None] * 5, "Row 1"),
    ],
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(RegtreeError, match=message):
        RegressionTree().fit(TEN_X, TEN_Y, groups=groups)


def test_weights_count_in_every_tool():
    rng = np.random.default_rng(0)
    X, weights = rng.uniform(size=(600, 1)), np.tile([1, 1e-4], 300)
    y = np.where(weights == 1, 1, -1) * np.floor(X[:, 0] * 8)
    grid, tree = {"max_depth": [0, 3]}, RegressionTree(max_depth=3).fit(X, y, weights)
    residuals = y - tree.predict(X)
    errors = evaluate(tree, X, y, weights)
    assert errors.rmse == pytest.approx(np.average(residuals**2, weights=weights) ** 0.5)
    assert errors.mae == pytest.approx(np.average(abs(residuals), weights=weights))
    covariance = np.cov(y, tree.predict(X), aweights=weights)
    assert errors.correlation == pytest.approx(
        covariance[0, 1] / np.prod(np.diag(covariance)) ** 0.5
    )
    assert cross_validate(tree, X, y, weights).rmse < 0.3
    for test in None, (X, y, weights):
        tuning = tune(tree, X, y, grid, sample_weight=weights, test=test)
        assert tuning.best.parameters == {"max_depth": 3}
        assert compare(X, y, sample_weight=weights, test=test).errors["regression tree"].rmse < 0.3
    assert tree.pruned(X, y, sample_weight=weights).n_leaves_ == 8 > tree.pruned(X, y).n_leaves_
    assert len(steps(tree, X, y, weights, prune_on=(X, y, weights)).tree.leaves) == 8


def test_a_self_sized_tree_has_one_held_out_error_in_every_tool():
    tree = RegressionTree().fit(BIRDS.X, BIRDS.y)
    assert tree.held_out_ == cross_validate(tree, BIRDS.X, BIRDS.y)
    assert tree.held_out_ == compare(BIRDS.X, BIRDS.y).errors["regression tree"]
    tuning = tune(tree, BIRDS.X, BIRDS.y, {"pruning": ["auto"]})
    assert tuning.best.held_out_rmse == tree.held_out_.rmse


@pytest.mark.parametrize("heavy", range(0, 342, 20))
def test_one_heavy_row_does_not_decide_the_size(heavy):
    weights = [1000 if row == heavy else 1 for row in range(342)]
    tree = RegressionTree().fit(BIRDS.X, BIRDS.y, weights)
    assert evaluate(tree, BIRDS.X, BIRDS.y).rmse < 370


def test_the_default_gives_up_a_little_error_for_a_smaller_tree():
    tree, best = (RegressionTree(pruning=way).fit(*uneven(2000)) for way in ("auto", "cv"))
    errors = [evaluate(each, *uneven(5000, seed=1)).rmse for each in (tree, best)]
    assert tree.n_leaves_ < best.n_leaves_ and errors[0] < 1.06 * errors[1]


def test_a_tree_with_tiny_leaves_gives_the_error_to_expect():
    table = read_table(outside("suite/airfoil.csv"))
    tree = RegressionTree().fit(table.X, table.y)
    errors = [tree.explain(row).error for row in table.X[:100]]
    assert 2.2 < np.median(errors) < 3.2 and min(errors) > 1
    assert "held-out RMSE" in tree.to_text() and "training RMSE" not in tree.to_text()


def test_a_tree_that_was_not_validated_says_so():
    sized = RegressionTree().fit(BIRDS.X, BIRDS.y)
    for tree in grown(range(10), TEN_Y), sized.pruned(max_leaf_nodes=2):
        assert tree.held_out_ is None
        assert "training RMSE" in tree.to_text() and "held-out" not in tree.to_text()
    with pytest.raises(RegtreeError, match=r'pruning="cv".*calibrated\(X, y\)'):
        grown(range(10), TEN_Y).predict_interval([[1]])


@pytest.mark.parametrize("leaf", ["mean", "median", "ols", "linear"])
@pytest.mark.parametrize("calibrate", [False, True])
def test_intervals_cover_as_many_rows_as_they_say_where_noise_is_small_and_large(leaf, calibrate):
    tree = RegressionTree(leaf=leaf, pruning="cv", max_depth=2).fit(*uneven(900))
    if calibrate:
        before = tree.set_params(pruning=None, max_depth=1).fit(*uneven(900))
        tree = before.calibrated(*uneven(900, seed=2))
        assert (tree.rules(), before.held_out_) == (before.rules(), None)
        assert tree.held_out_.rmse == evaluate(tree, *uneven(900, seed=2)).rmse
    X, y = uneven(6000, seed=1)
    for coverage in 0.5, 0.9:
        low, high = np.array(tree.predict_interval(X, coverage)).T
        for rows in X[:, 0] > 0, X[:, 0] < 0:
            assert ((low <= y) & (y <= high))[rows].mean() == pytest.approx(coverage, abs=0.08)
    assert tree.explain([0.5, 0, 0]).error > 2.5 * tree.explain([-0.5, 0, 0]).error


def test_intervals_are_saved_without_the_rows():
    X, y = uneven(5000)
    tree = RegressionTree().fit(X, y)
    assert len(tree.to_json()) - len(str(tree.model_.sizes)) < 6000
    for twin in from_json(tree.to_json()), pickle.loads(pickle.dumps(tree)):
        assert twin.predict_interval(X[:50], 0.8) == tree.predict_interval(X[:50], 0.8)
        assert twin.held_out_ == tree.held_out_


def test_no_interval_goes_below_a_zero_that_no_target_does():
    rng = random.Random(0)
    y = [max(0.0, x / 50 - 2 + rng.gauss(0, 1)) for x in range(300)]
    assert (
        min(
            low
            for low, _ in RegressionTree()
            .fit(column(range(300)), y)
            .predict_interval(column(range(300)))
        )
        == 0
    )


def test_a_coverage_that_the_rows_cannot_vouch_for_is_refused():
    tree = RegressionTree().fit(TEN_X, TEN_Y)
    with pytest.raises(RegtreeError, match=r"0\.818 at most"):
        tree.predict_interval([[1]])
    ((low, high),) = tree.predict_interval([[1]], 0.818)
    assert low < tree.predict_one([1]) < high
    for coverage in 0, 1, 90, "0.9":
        with pytest.raises(RegtreeError, match="coverage"):
            tree.predict_interval([[1]], coverage)


def test_each_leaf_is_scored_and_unseen_levels_are_counted():
    tree = grown("aabbc", [1, 1, 5, 5, 9], multiway=True)
    errors = evaluate(tree, column("aaaz"), [1, 2, 6, 0], by_leaf=True)
    first, second, _, rest = errors.leaves
    assert first[:6] == pytest.approx((1, 3, 1, 3, (7 / 3) ** 0.5, (26 / 3) ** 0.5))
    assert (second.rows, rest.node, rest.rows) == (0, 0, 1)
    assert (errors.largest_error, errors.unseen) == (5, {"Feature0": 1})
    assert "unseen levels in Feature0 (1 row)" in str(errors)
    assert "2.944\n" in str(errors) and "1     Feature0 in {a}" in str(errors)


def test_leaves_rules_and_explanations_share_the_numbers_of_apply():
    X, y = mixed_table(0)
    tree = RegressionTree(max_depth=3).fit(X, y)
    numbers = tree.apply(X)
    assert [tree.explain(row).node for row in X] == numbers
    leaves = evaluate(tree, X, y, by_leaf=True).leaves
    assert [(leaf.node, leaf.rows) for leaf in leaves] == [
        (rule.node, numbers.count(rule.node)) for rule in tree.rules()
    ]
