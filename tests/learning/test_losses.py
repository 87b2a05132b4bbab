"""Poisson and quantile leaves."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mean_pinball_loss, mean_poisson_deviance
from sklearn.tree import DecisionTreeRegressor

from examples.insurance_pricing import generated_book, true_rate
from regtree import (
    RegressionTree,
    RegtreeError,
    compare,
    cross_validate,
    evaluate,
    from_json,
    read_table,
    steps,
    tune,
)
from tests.learning import brute_force
from tests.support import column, grown, outside

cells = st.tuples(
    st.none() | st.integers(-4, 4), st.floats(-9, 9), st.none() | st.sampled_from("abcde")
)
rows = st.tuples(cells, st.integers(0, 9), st.sampled_from([1, 1, 0.5, 7]))
tables = st.lists(rows, min_size=1, max_size=16)


def error_of_groups(tree, X, y, weights, error):
    """The error that the tree's groups of rows would have, each at its own best value."""
    ends, y, weights = np.array(tree.apply(X)), np.array(y, dtype=float), np.array(weights)
    return sum(error(None, y[ends == end], weights[ends == end]) for end in set(ends))


@given(tables, st.sampled_from([0.1, 0.5, 0.75, 0.9]), st.integers(1, 3))
def test_the_best_split_by_pinball_loss_is_found(table, share, least):
    X, y, weights = map(list, zip(*table))
    limits = {"max_depth": 1, "min_samples_leaf": least}
    tree = RegressionTree(leaf="quantile", quantile=share, **limits).fit(X, y, weights)
    actual = mean_pinball_loss(y, tree.predict(X), alpha=share, sample_weight=weights)
    expected = brute_force.least_error(X, y, weights, brute_force.pinball(share), least)
    assert actual * sum(weights) == pytest.approx(expected, abs=1e-7)
    assert evaluate(tree, X, y, weights).error == pytest.approx(actual)


@given(tables, st.integers(1, 3))
def test_the_best_split_by_poisson_deviance_is_found(table, least):
    X, counts, exposure = map(list, zip(*table))
    tree = RegressionTree(leaf="poisson", max_depth=1, min_samples_leaf=least)
    tree.fit(X, counts, exposure=exposure)
    rates = np.divide(counts, exposure)
    assert error_of_groups(tree, X, rates, exposure, brute_force.poisson) == pytest.approx(
        brute_force.least_error(X, rates, exposure, brute_force.poisson, least), abs=1e-7
    )
    assert min(tree.predict(X)) > 0


@pytest.mark.parametrize("weighted", [False, True])
def test_training_errors_agree_with_scikit_learns(weighted):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 500, (1500, 3)).astype(float)
    y = 1 + rng.poisson(5 + X[:, 0] * X[:, 1] / 5000)
    weights = rng.uniform(0.5, 2, 1500) if weighted else np.ones(1500)
    ours = RegressionTree(leaf="poisson", max_depth=4).fit(X, y, weights)
    theirs = DecisionTreeRegressor(criterion="poisson", max_depth=4).fit(X, y, weights)
    deviance = mean_poisson_deviance(y, theirs.predict(X), sample_weight=weights)
    groups = error_of_groups(ours, X, y, weights, brute_force.poisson) / weights.sum()
    assert groups == pytest.approx(deviance)
    assert evaluate(ours, X, y, weights).error == pytest.approx(deviance, rel=1e-3)
    y = y + rng.normal(size=1500)
    ours = RegressionTree(leaf="median", max_depth=1).fit(X, y, weights)
    theirs = DecisionTreeRegressor(criterion="absolute_error", max_depth=1).fit(X, y, weights)
    assert evaluate(ours, X, y, weights).mae == pytest.approx(
        np.average(abs(y - theirs.predict(X)), weights=weights)
    )


def test_the_median_is_the_quantile_of_one_half():
    x, y = range(40), [x * x % 17 for x in range(40)]
    trees = [grown(x, y, leaf=leaf, max_depth=3) for leaf in ("median", "quantile")]
    assert trees[0].predict(column(x)) == trees[1].predict(column(x))


@pytest.mark.parametrize("name", ["more/deliveries", "more/cps_wages"])
def test_a_quantile_tree_lies_above_its_share_of_new_targets(name):
    table = read_table(outside(f"{name}.csv"))
    tree = RegressionTree(leaf="quantile", quantile=0.9).fit(table.X[:1200], table.y[:1200])
    above = np.mean(np.array(tree.predict(table.X[1200:])) >= table.y[1200:])
    assert tree.n_leaves_ > 1 and 0.87 < above < 0.93


def test_a_rate_is_pulled_towards_its_parents_by_one_event():
    tree = RegressionTree(leaf="poisson", max_depth=1)
    tree.fit(column([1, 2]), [1, 9], exposure=[0.01, 99.99])
    assert tree.root_.fit.value == 0.1
    assert tree.predict(column([1, 2])) == pytest.approx([2 / 10.01, 10 / 109.99])
    assert "1 row, 1 event in exposure 0.01" in tree.to_text()
    assert "9 events in exposure 99.99" in str(tree.explain([2]))
    assert from_json(tree.to_json()) == tree


def test_the_units_of_exposure_and_of_weight_change_no_split():
    X, claims, years = generated_book(3000, seed=1)
    tree = RegressionTree(leaf="poisson", max_depth=3)
    rates = np.array(tree.fit(X, claims, exposure=years).predict(X))
    by_day = tree.fit(X, claims, exposure=[365 * each for each in years]).predict(X)
    assert by_day == pytest.approx(rates / 365)
    assert tree.fit(X, claims, [1e-6] * 3000, exposure=years).predict(X) == pytest.approx(
        rates, rel=0.1
    )


def test_rows_without_events_are_not_split_and_no_rate_is_zero():
    assert grown(range(9), [0] * 9, leaf="poisson").predict([[1]]) == [0.5 / 9]
    assert grown(range(9), [0] * 8 + [4], leaf="poisson").n_leaves_ == 2
    assert RegressionTree(leaf="poisson").fit(column(range(9)), [0] * 8 + [4]).held_out_.error < 9


@pytest.mark.parametrize("seed", [0, 1])
def test_the_three_effects_in_a_book_of_policies_are_found(seed):
    X, claims, years = generated_book(20_000, seed)
    tree = RegressionTree(leaf="poisson").fit(X, claims, exposure=years)
    shares = dict(zip(tree.feature_names_in_, tree.feature_importances_))
    assert min(shares[name] for name in ("age", "area", "power")) > 0.05 > shares["colour"]
    ratios = np.divide(tree.predict(X), list(map(true_rate, X)))
    assert np.mean(abs(ratios - 1)) < 0.12 and ratios.max() < 2.5
    assert all(low == 0 for low, _ in tree.predict_interval(X[:50]))


def test_every_tool_takes_the_exposure_and_goes_by_the_deviance():
    X, claims, years = generated_book(1500, seed=0)
    tree = RegressionTree(leaf="poisson", max_depth=1).fit(X, claims, exposure=years)
    errors = evaluate(tree, X, claims, exposure=years)
    expected = mean_poisson_deviance(np.divide(claims, years), tree.predict(X), sample_weight=years)
    assert errors.error == pytest.approx(expected) and "deviance" in str(errors)
    held_out = cross_validate(tree, X, claims, exposure=years).error
    tuning = tune(tree, X, claims, {"max_depth": [1]}, exposure=years)
    assert tuning.best.held_out_error == held_out and "deviance" in str(tuning)
    assert compare(X, claims, tree, exposure=years).errors["regression tree"].error == held_out
    assert steps(tree, X, claims, exposure=years, prune_on=(X, claims, None, years)).prunings
    assert tree.calibrated(X, claims, exposure=years).held_out_.error == errors.error
    with pytest.raises(RegtreeError, match="fitted with an exposure"):
        evaluate(tree, X, claims)


@pytest.mark.parametrize(
    ("parameters", "y", "exposure", "message"),
    [
        ({"leaf": "poisson"}, [1, -1], None, "Row 1: y is -1"),
        (
            {"leaf": "poisson"},
            [1, 1],
            [1, 0],
            "a count but no exposure: 1, of which the first is row 1",
        ),
        ({"leaf": "poisson"}, [1, 1], [None, 1], "Row 0: exposure"),
        ({}, [1, 1], [1, 1], 'leaf="poisson"'),
        ({"quantile": 0.9}, [1, 1], None, 'leaf="quantile"'),
        ({"leaf": "quantile", "quantile": 90}, [1, 1], None, "between 0 and 1"),
    ],
)
def test_what_a_loss_cannot_take_is_refused(parameters, y, exposure, message):
    with pytest.raises(RegtreeError, match=message):
        RegressionTree(**parameters).fit([[1], [2]], y, exposure=exposure)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("parameters", "error"),
    [
        ({"leaf": "poisson"}, brute_force.poisson),
        ({"leaf": "median"}, brute_force.absolute),
        ({"leaf": "quantile", "quantile": 0.9}, brute_force.pinball(0.9)),
    ],
)
def test_every_branch_of_a_larger_tree_has_the_best_split_of_its_rows(parameters, error, seed):
    rng = np.random.default_rng(seed)
    X = rng.random((120, 3))
    X[:, 2] = X[:, 2].round(1)
    y = rng.poisson(np.exp(seed / 2 - 1 + X[:, 0] + np.sin(6 * X[:, 1]) + X[:, 2]))
    X = np.where(rng.random(X.shape) < 0.05 * (seed % 2), None, X)
    weights = rng.uniform(0.1, 3, 120) if seed % 3 == 0 else np.ones(120)
    tree = RegressionTree(max_depth=3, **parameters).fit(X.tolist(), y, weights)
    ends = np.array(tree.apply(X.tolist()))
    assert tree.depth_ == 3
    for number, node in enumerate(tree.model_.nodes):
        if node.children:
            rows = (number <= ends) & (ends < number + node.size)
            left = rows & (ends <= number + node.children[0].size)
            found = sum(error(None, y[side], weights[side]) for side in (left, rows & ~left))
            best = brute_force.least_error(X[rows], y[rows], weights[rows], error)
            assert found == pytest.approx(best, abs=1e-7)


def test_a_quantile_leaf_is_compared_with_the_quantile_of_its_rows():
    X, y = [[0]] * 101, list(range(101))
    tree = RegressionTree(leaf="quantile", quantile=0.9, max_depth=0).fit(X, y)
    (leaf,) = evaluate(tree, X, y, by_leaf=True).leaves
    assert (leaf.prediction, leaf.actual) == (90, 90)
    assert tree.model_.predicted == "0.9 quantile of y"
