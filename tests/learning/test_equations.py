import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examples.quadratic_leaves import QuadraticLeaf
from regtree import LinearLeaf, RegressionTree, RegtreeError, evaluate
from tests.learning import brute_force
from tests.support import NAN, column, grown, rss, rule_lines

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(1, 6))
def test_ols_agrees_with_lstsq_whatever_the_sizes_of_the_columns(seed, width):
    rng = np.random.default_rng(seed)
    X, y, w, scales = (
        rng.normal(size=(40, width)),
        rng.normal(size=40),
        rng.uniform(0.1, 5, 40),
        10.0 ** rng.integers(-150, 150, width),
    )
    expected = np.linalg.lstsq(np.column_stack([np.ones(40), X]) * w[:, None] ** 0.5, y * w**0.5)[0]
    (rule,) = RegressionTree(leaf="ols", max_depth=0).fit(X * scales, y, w).rules()
    assert [rule.intercept, *list(rule.coefficients.values()) * scales] == pytest.approx(
        expected, abs=1e-11
    )


def test_ols_keeps_its_digits_on_nearly_collinear_columns():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 50))
    X = np.column_stack([x, x + 1e-5 * noise])
    (rule,) = RegressionTree(leaf="ols", max_depth=0).fit(X, X @ [2, -3]).rules()
    assert list(rule.coefficients.values()) == pytest.approx([2, -3], abs=1e-9)


@settings(max_examples=40)
@given(seeds, st.integers(1, 8))
def test_ols_finds_the_best_threshold(seed, least):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=40), rng.integers(0, 4, 40)])
    y, w = abs(X[:, 0]) * X[:, 1] + rng.normal(size=40), rng.choice([1, 1 + seed % 3], 40)
    tree = RegressionTree(leaf="ols", max_depth=1, min_samples_leaf=least).fit(X, y, w)
    assert rss(tree, X, y, list(w)) == pytest.approx(
        brute_force.least_error(X, y, w, brute_force.least_squares, least)
    )


def test_ols_copes_with_collinear_and_constant_columns():
    tree = RegressionTree(leaf="ols", pruning=None).fit(
        [(i, i + 2, 7) for i in range(1, 13)], [3 * i + 1 for i in range(1, 13)]
    )
    assert rule_lines(tree) == ["always => 1.0000 + 3.0000 * Feature0"]
    assert tree.predict_one((3.5, 5.5, 7)) == pytest.approx(11.5)


def test_ols_copes_with_fewer_rows_than_columns():
    X = [[1, 5, 2, 8], [2, 3, 9, 1]]
    assert RegressionTree(leaf="ols").fit(X, [1, 4]).predict(X) == pytest.approx([1, 4])


def test_ols_finds_the_corner_of_a_v():
    x = [*range(-6, 0), *range(1, 7)]
    assert rule_lines(grown(x, list(map(abs, x)), leaf="ols", max_depth=1)) == [
        "Feature0 < 0.0000 => 0.0000 - 1.0000 * Feature0",
        "Feature0 >= 0.0000 => 0.0000 + 1.0000 * Feature0",
    ]


def test_a_perfect_line_is_not_split_at_any_offset():
    for offset in 0, 1e9:
        assert grown(range(60), [offset + x * 0.1 for x in range(60)], leaf="ols").n_leaves_ == 1


def test_only_linear_leaves_are_clamped():
    x, y = range(40), [2 * x for x in range(40)]
    inside, far, missing = (
        RegressionTree(leaf="linear").fit(column(x), y).predict([[10.5], [1e6], [NAN]])
    )
    assert (inside, missing) == (pytest.approx(21, abs=0.001), pytest.approx(39, abs=0.001))
    assert 78 <= far <= 82
    assert grown(x, y, leaf="ols").predict_one([1e6]) == pytest.approx(2e6)
    assert grown(x, y, leaf=LinearLeaf(clamp=False)).predict_one([1e6]) == pytest.approx(
        2e6, rel=1e-4
    )


def sample(target, noise, seed, rows=600):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 5))
    return X, target(X) + rng.normal(0, noise, rows)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("noise", [0, 0.3])
def test_linear_data_stays_one_leaf_with_the_terms_that_matter(seed, noise):
    tree = RegressionTree(leaf="linear").fit(*sample(lambda X: X[:, :2] @ [3, -1], noise, seed))
    (rule,) = tree.rules()
    assert [rule.coefficients[name] for name in ("Feature0", "Feature1")] == pytest.approx(
        [3, -1], abs=0.1
    )
    assert len(rule.coefficients) <= (4 if noise else 2)
    assert tree.feature_importances_[:2] == pytest.approx([0.9, 0.1], abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_pure_noise_stays_close_to_the_mean(seed):
    X, y = sample(lambda X: 0, 1, seed)
    assert RegressionTree(leaf="linear").fit(X, y).predict(X).std() < 0.15


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("noise", [0, 0.1])
def test_steps_are_fitted_as_well_as_by_a_constant_tree(seed, noise):
    def steps(X):
        return 5.0 * (X[:, 0] > 0.3) + 2.0 * (X[:, 1] > -0.2) + 3.0 * (X[:, 0] > -0.6)

    training, test = sample(steps, noise, seed), sample(steps, 0.1, 99, rows=4000)
    linear, constant = (
        evaluate(RegressionTree(leaf=leaf).fit(*training), *test).rmse
        for leaf in ("linear", "mean")
    )
    assert linear < 1.1 * constant


@pytest.mark.parametrize("absurd", [1e4, -1e12, 1e300])
def test_one_absurd_value_does_not_spoil_the_other_rows(absurd):
    (X, y), test = (sample(lambda X: X[:, :2] @ [3, -1], 0.1, seed) for seed in (0, 1))
    X[7, 0] = absurd
    tree = RegressionTree(leaf="linear").fit(X, y)
    assert evaluate(tree, *test).rmse < 0.12
    assert -5 < tree.predict(X)[7] < 5


def test_the_effects_of_many_levels_are_learnt():
    rng = random.Random(0)
    effects = [[rng.gauss(0, 1) for _ in range(25)] for _ in range(4)]
    codes = [[rng.randrange(25) for _ in effects] for _ in range(3000)]
    X = [[f"l{code}" for code in row] for row in codes]
    y = [sum(each[code] for each, code in zip(effects, row)) + rng.gauss(0, 0.5) for row in codes]
    assert (
        evaluate(RegressionTree(leaf="linear").fit(X[:2000], y[:2000]), X[2000:], y[2000:]).rmse
        < 0.58
    )


def test_weights_steer_a_linear_leaf():
    x = [*range(30), *range(30)]
    tree = RegressionTree(leaf="linear").fit(
        column(x), [*range(30), *range(0, 90, 3)], [1e-6] * 30 + [1] * 30
    )
    assert tree.predict_one([10]) == pytest.approx(30, abs=0.01)


def test_limits_and_cross_validation_apply_to_linear_leaves():
    data = sample(lambda X: np.sin(6 * X[:, 0]), 0.05, 0)
    assert RegressionTree(leaf="linear", max_leaf_nodes=3).fit(*data).n_leaves_ == 3
    assert (
        min(
            leaf.fit.rows
            for leaf in RegressionTree(leaf="linear", min_samples_leaf=90).fit(*data).model_.leaves
        )
        >= 90
    )
    tree = RegressionTree(leaf="linear", pruning="cv").fit(*data)
    assert tree.n_leaves_ == min(tree.cv_table_, key=lambda size: size.cv_error).leaves > 3


@pytest.mark.parametrize("leaf", ["ols", "linear"])
def test_a_reader_with_a_calculator_gets_the_prediction(leaf, capsys):
    rng = random.Random(0)
    X = [
        {
            "stamp": rng.uniform(1.7e9, 1.7001e9),
            "year": rng.randint(2000, 2020),
            "dose": rng.random() / 1e4,
            "shop": rng.choice("abc"),
        }
        for _ in range(400)
    ]
    y = [
        r["stamp"] / 3e4
        + 1.7 * abs(r["year"] - 2011)
        + 9e4 * r["dose"]
        + 4 * (r["shop"] == "b")
        + rng.gauss(0, 0.2)
        for r in X
    ]
    tree = RegressionTree(leaf=leaf, max_depth=2).fit(X, y)
    tree.print_rules()
    *lines, footnote = capsys.readouterr().out.splitlines()
    fills = {name: float(value) for name, value in re.findall(r"(\w+) = ([^,]+)", footnote)}
    for row in [*X[:50], X[0] | {"dose": None}, X[1] | {"dose": 1.0} if leaf == "linear" else X[1]]:
        (line,) = (line for line, rule in zip(lines, tree.rules()) if rule.matches(row))
        formula, _, clamp = line.split(" => ")[1].partition(", kept within ")
        formula = re.sub(r"\[shop in \{(.*?)\}\]", r'(shop in "\1")', formula)
        low, high = eval(clamp or "-1e99, 1e99")
        value = eval(
            formula, fills | {name: cell for name, cell in row.items() if cell is not None}
        )
        assert min(max(value, low), high) == pytest.approx(tree.predict_one(row), abs=1.1e-4)


def test_a_users_leaf_model_grows_and_outputs_say_what_they_cannot_hold():
    x = [i / 4 for i in range(-20, 21)]
    y = [v * v if v < 0 else 30 - 2 * v * v for v in x]
    tree = RegressionTree(leaf=QuadraticLeaf()).fit(column(x), y)
    assert (tree.n_leaves_, tree.predict([[-2.1], [2.1]])) == (2, pytest.approx([4.41, 21.18]))
    assert "x^2" in rule_lines(tree)[0]
    assert "x^2" in tree.to_svg()
    for output in tree.to_json, tree.to_python, tree.to_sql, tree.to_c, tree.to_javascript:
        with pytest.raises(RegtreeError, match="cannot represent a leaf of type Parabola"):
            output()


def test_above_ten_levels_median_leaves_order_them_by_median():
    x = [level for level in "abcdefghijkl" for _ in range(5)]
    y = [
        (1e6 if level == "a" and i % 5 == 0 else 10.0 * (level > "f")) for i, level in enumerate(x)
    ]
    assert grown(x, y, leaf="median", max_depth=1).predict(column("afgl")) == [0, 0, 10, 10]


def linear(X, y, **parameters):
    return RegressionTree(leaf="linear", **parameters).fit(X, y)


@pytest.mark.parametrize("seed", range(6))
def test_far_values_that_fit_are_kept(seed):
    X = np.random.default_rng(seed).lognormal(0, 2, (200, 3))
    tree = linear(X, y := X @ [10, 2, 3])
    assert (tree.n_leaves_, tree.predict(X)) == (1, pytest.approx(y, abs=1e-4))


def test_several_absurd_values_with_odd_targets_are_set_aside():
    tree = linear(column([*range(200), 1e12, 1e9, 1e9, 99999]), [*range(200), 400, 90, 110, 100])
    assert np.median(abs(np.array(tree.predict(column(range(200)))) - range(200))) < 2


def test_a_few_regressors_are_found_among_more_columns_than_rows():
    X = np.random.default_rng(0).normal(size=(60, 200))
    (rule,) = linear(X, 5 * X[:, 0] - 2 * X[:, 7]).rules()
    assert rule.coefficients == pytest.approx({"Feature0": 5, "Feature7": -2})


def test_a_staircase_is_not_taken_for_a_line():
    y = [x // 20 for x in range(100)]
    assert linear(column(range(100)), y).predict(column(range(100))) == pytest.approx(y, abs=1e-6)


def test_a_clean_hinge_takes_two_leaves():
    tree = linear(column(range(100)), y := [abs(x - 50) for x in range(100)])
    assert (tree.n_leaves_, tree.predict(column(range(100)))) == (2, pytest.approx(y, abs=1e-3))


def test_a_leaf_extrapolates_as_far_as_any_target_went():
    tree = linear(column(range(200)), [x + 500 * (x < 40) for x in range(200)], max_depth=1)
    assert tree.predict(column([250, 1000])) == [250, 540]


def test_when_a_term_is_dropped_its_twin_makes_up_for_it():
    X, y = sample(lambda X: 4 * X[:, 0], 0.5, 0)
    (rule,) = linear(X[:, [0, 0]], y, max_depth=0).rules()
    assert list(rule.coefficients.values()) == [pytest.approx(4, abs=0.15)]


def test_ols_finds_a_corner_in_a_column_with_a_large_offset():
    x = [1.7e9 + step for step in range(60)]
    tree = grown(x, [abs(step - 20.5) for step in range(60)], leaf="ols", max_depth=1)
    assert tree.root_.split.threshold == 1.7e9 + 20.5


@pytest.mark.parametrize("leaf", ["ols", "linear"])
def test_a_slope_that_no_float_can_hold_is_refused(leaf):
    with pytest.raises(RegtreeError, match="too large"):
        RegressionTree(leaf=leaf).fit(
            column(i * 1e-300 for i in range(8)), [i * 1e10 for i in range(8)]
        )
