"""Linear leaves on ordinary input, and the equations that they print."""

import numpy as np
import pytest

from regtree import RegressionTree, evaluate
from regtree.api.parameters import training_data_for
from regtree.arithmetic.stats import deviations
from regtree.learning.cart.sample import Sample
from regtree.learning.leaves.linear.design import Design, moments, root_weights
from regtree.learning.leaves.linear.terms import Elimination
from tests.support import column, rule_lines


def linear(X, y, weights=None, **parameters):
    return RegressionTree(leaf="linear", **parameters).fit(X, y, weights)


@pytest.mark.parametrize("seed", range(4))
def test_uneven_weights_on_one_plane_give_one_leaf(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(1000, 3))
    truth = X @ [3, -2, 1]
    tree = linear(X, truth + rng.normal(size=1000), rng.lognormal(0, 1.5, 1000))
    assert tree.n_leaves_ == 1
    assert np.std(tree.predict(X) - truth) < 0.3


def test_one_heavy_row_does_not_hide_the_slopes():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 2))
    tree = linear(X, X @ [3, -1] + rng.normal(0, 0.1, 300), [1000] + [1] * 299)
    assert np.std(tree.predict(X) - X @ [3, -1]) < 0.1


@pytest.mark.parametrize("seed", range(3))
def test_many_columns_of_noise_give_a_constant_or_nearly(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(60, 500)), rng.normal(size=60)
    tree = linear(X, y)
    assert sum(len(rule.coefficients) for rule in tree.rules()) <= 2
    assert tree.score(X, y) < 0.4


@pytest.mark.parametrize("seed", range(3))
def test_a_far_value_is_fitted_as_it_is_predicted(seed):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(0, 2, 500)
    y = 5 * np.log(x) + rng.normal(size=500)
    tree = linear(column(x), y)
    assert tree.predict_one([x.max()]) == pytest.approx(y[x.argmax()], abs=4)
    stored = sum(leaf.fit.error for leaf in tree.model_.leaves) / 500
    assert stored == pytest.approx(evaluate(tree, column(x), y).rmse ** 2)


def test_two_exact_bends_take_three_leaves():
    y = [x + max(x - 50, 0) + 2 * max(x - 120, 0) for x in range(200)]
    tree = linear(column(range(200)), y)
    assert [rule.coefficients for rule in tree.rules()] == [{"Feature0": b} for b in (1, 2, 4)]
    assert [rule.intercept for rule in tree.rules()] == [0, -50, -290]
    assert tree.predict(column(range(200))) == y


def test_a_small_v_is_cut_at_its_corner():
    x = [*range(-6, 0), *range(1, 7)]
    tree = linear(column(x), list(map(abs, x)))
    assert (tree.n_leaves_, tree.root_.split.threshold) == (2, 0)


def test_counts_are_never_predicted_below_zero():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3))
    tree = linear(X, rng.poisson(np.exp(X @ [0.6, 0.4, 0])))
    assert min(tree.predict(rng.normal(0, 5, (400, 3)))) == 0


def test_a_small_exact_table_gets_the_leaves_that_it_asks_for():
    celsius = np.linspace(-20, 100, 25)
    counts = 1023 / (1 + np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15)))
    tree = linear(column(counts), celsius, max_leaf_nodes=8)
    assert tree.n_leaves_ == 8
    assert tree.predict(column(counts)) == pytest.approx(celsius, abs=1.1)


def shop_sales(effects, rows=700):
    rng = np.random.default_rng(0)
    days = list(effects)
    X = [
        {"day": days[i % 7], "heat": rng.uniform(0, 30), "wind": rng.normal()} for i in range(rows)
    ]
    y = [2000 + effects[r["day"]] + 41.2345 * r["heat"] - 50 * r["wind"] for r in X]
    return X, y + rng.normal(0, 100, rows)


WEEK = dict.fromkeys(["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"], 0)


@pytest.mark.parametrize("special", [["Sun"], ["Mon"], ["Sat", "Sun"]])
def test_levels_are_measured_from_the_common_case_and_merged(special):
    (line,) = rule_lines(linear(*shop_sales(WEEK | dict.fromkeys(special, -400))))
    assert line.count("[day") == 1
    assert f"[day in {{{', '.join(special)}}}]" in line


def test_terms_come_in_order_of_effect_and_have_the_digits_that_matter():
    (rule,) = linear(*shop_sales(WEEK)).rules()
    assert list(rule.coefficients) == ["heat", "wind"]
    assert rule.coefficients["heat"] in (40, 41, 42)
    assert rule.coefficients["wind"] in range(-60, -39)


@pytest.mark.parametrize("seed", range(5))
def test_elimination_leaves_the_least_squares_fit_of_the_terms_that_remain(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 5))
    y = X @ [2, 2, -1, 0, 3] + rng.normal(size=200)
    products = [list(row[: i + 1]) for i, row in enumerate(X.T @ X)]
    left = Elimination(np.linalg.lstsq(X, y)[0], [0, 0, 0, 1, 2], products).within(20)
    joined, third, last = np.linalg.lstsq(np.c_[X[:, 0] + X[:, 1], X[:, 2], X[:, 4]], y)[0]
    assert left == pytest.approx({0: joined, 1: joined, 2: third, 4: last})


def test_an_exact_leaf_keeps_a_tiny_slope_beside_a_noisy_leaf():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.arange(400) % 2, rng.uniform(0, 1, 400)])
    y = np.where(X[:, 0], 1000 + rng.normal(0, 50, 400), 0.01 * X[:, 1])
    tree = RegressionTree(leaf="linear", max_depth=1).fit(X, y)
    assert tree.rules()[0].coefficients == {"Feature1": 0.01}


@pytest.mark.parametrize("weighted", [False, True])
def test_the_products_of_indicators_are_those_of_their_columns(weighted):
    rng = np.random.default_rng(0)
    X = [
        [rng.choice(["a", "b", "c", None]), rng.normal(), rng.choice(list("xyz"))]
        for _ in range(90)
    ]
    weights = rng.uniform(0.5, 2, 90) if weighted else None
    data = training_data_for(RegressionTree().get_params(), X, rng.normal(size=90), weights)
    design, sample = Design(data), Sample(data, range(0, 90, 2))
    residuals = deviations(sample.targets, sample.weights)
    found = list(design.products(residuals, sample))
    assert len(found) == 6
    for each, products in zip(design.columns, found):
        _, ((square,), (product, _)) = moments([each.values[::2], residuals], root_weights(sample))
        assert products == pytest.approx((square, product))
