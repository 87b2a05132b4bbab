"""Monotone constraints, and ordered categories."""

import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from regtree import RegressionTree, RegtreeError, from_json, read_table, steps
from tests.support import column, grown, outside, rule_lines

GRADES = ["Poor", "Fair", "Average", "Good", "Excellent"]
DIRECTIONS = {"up": 1, "down": -1, "grade": 1}
LINES = {"up": range(-1, 12), "down": range(-1, 12), "grade": GRADES}


def table(rng, rows=80):
    """Data that goes against the constraints about as often as with them."""
    choices = {
        "up": range(10),
        "down": range(10),
        "grade": GRADES,
        "free": range(10),
        "kind": "abc",
    }
    X = [
        {name: None if rng.random() < 0.08 else rng.choice(each) for name, each in choices.items()}
        for _ in range(rows)
    ]
    return X, [rng.randrange(9) + (row["up"] or 0) % 4 + (row["free"] or 0) % 3 for row in X]


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from(["mean", "median", "poisson"]), st.booleans())
def test_every_line_through_any_row_goes_one_way_after_any_pruning(seed, leaf, multiway):
    rng = random.Random(seed)
    X, y = table(rng)
    tree = RegressionTree(
        leaf=leaf,
        pruning=None,
        multiway=multiway,
        monotonic_cst=DIRECTIONS,
        ordered={"grade": GRADES},
    ).fit(X, y, [rng.choice([1, 1 + seed % 3]) for _ in y])
    others = table(rng)
    for each in (
        tree,
        tree.pruned(max_leaf_nodes=6),
        tree.pruned(*others),
        tree.pruned(*others, "merge"),
    ):
        for row in others[0][:12]:
            for name, direction in DIRECTIONS.items():
                line = each.predict([row | {name: value} for value in LINES[name]])
                assert line == sorted(line, reverse=direction < 0)
    assert tree.n_leaves_ > 6


@given(st.lists(st.integers(0, 20), min_size=2, max_size=12), st.sampled_from([1, -1]))
def test_the_best_cut_that_is_in_order_is_found(y, direction):
    errors = [
        np.var(y[:k]) * k + np.var(y[k:]) * (len(y) - k)
        for k in range(1, len(y))
        if (np.mean(y[k:]) - np.mean(y[:k])) * direction > 0
    ]
    tree = grown(range(len(y)), y, max_depth=1, monotonic_cst=[direction])
    error = sum(leaf.fit.error for leaf in tree.model_.leaves)
    assert error == pytest.approx(min(errors, default=np.var(y) * len(y)), abs=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_below_the_root_the_best_cut_within_the_bounds_is_found(seed):
    rng = np.random.default_rng(seed)
    X, w = rng.random((150, 3)).round(2), rng.uniform(0.5, 1 + seed % 2, 150)
    y = X[:, 0] - X[:, 1] + np.sin(9 * X[:, 0]) + 2 * X[:, 2] + rng.normal(size=150)
    directions = [1, -1, 0]

    def values(rows, low, high, depth):
        """Each row's prediction, by trying every cut with both sides held within the bounds."""

        def value(side):
            return np.clip(np.average(y[side], weights=w[side]), low, high)

        cuts = []
        for x, direction in zip(X.T, directions) if depth else ():
            for threshold in sorted(set(x[rows]))[1:]:
                left, right = rows & (x < threshold), rows & (x >= threshold)
                a, b = value(left), value(right)
                if a != b and (b - a) * direction >= 0:
                    error = w @ (rows * (y - np.where(left, a, b)) ** 2)
                    cuts.append((round(error, 9), left, right, (a + b) / 2, direction))
        if not cuts:
            return rows * value(rows)
        _, left, right, middle, direction = min(cuts, key=lambda cut: cut[0])
        bounds = [(low, middle), (middle, high)][::direction] if direction else [(low, high)] * 2
        return values(left, *bounds[0], depth - 1) + values(right, *bounds[1], depth - 1)

    tree = RegressionTree(max_depth=4, monotonic_cst=directions).fit(X, y, w)
    assert tree.predict(X) == pytest.approx(values(np.full(150, True), -np.inf, np.inf, 4))


@pytest.mark.parametrize("constraint", [None, {"x": 1}])
def test_steps_scores_a_multiway_tree_by_variance_with_or_without_a_constraint(constraint):
    x, kind, y = np.arange(6), np.array(list("abcabc")), np.array([1.0, 2, 4, 7, 8, 12])

    def variance(groups):
        return sum(len(y[g]) * np.var(y[g], ddof=1) for g in groups if g.sum() > 1) / len(y)

    expected = {f"x < {k - 0.5:.4f}": variance([x < k, x >= k]) for k in range(1, 6)}
    expected["each level of kind"] = variance([kind == level for level in "abc"])
    tree = RegressionTree(multiway=True, max_depth=1, monotonic_cst=constraint)
    told = steps(tree, {"x": x, "kind": kind}, y).nodes[0].alternatives
    assert {each.condition: each.score for each in told} == pytest.approx(expected)
    assert [each.condition for each in told if each.is_best] == [min(expected, key=expected.get)]


def test_a_constraint_that_the_data_obeys_changes_nothing():
    y = [x * x for x in range(30)]
    assert grown(range(30), y, monotonic_cst=[1]).predict(column(range(30))) == y


def test_missing_values_may_lie_on_either_side():
    assert grown([1, 1, None], [5, 5, 0], monotonic_cst=[1]).predict([[1], [None]]) == [5, 0]


def test_it_is_no_worse_than_scikit_learns_constrained_tree():
    data = read_table(outside("more/ames.csv"))
    X = np.array([cells for cells in data.X.cells if isinstance(cells[0], float)]).T
    y = np.array(data.y)
    directions = [int(np.corrcoef(x, y)[0, 1] > 0.4) for x in X.T]
    ratios = []
    for leaves in 10, 30, 100:
        limits = {"max_leaf_nodes": leaves, "monotonic_cst": directions}
        models = RegressionTree(**limits), DecisionTreeRegressor(**limits, random_state=0)
        ours, theirs = (1 - each.fit(X[::2], y[::2]).score(X[1::2], y[1::2]) for each in models)
        ratios.append(ours / theirs)
    assert np.prod(ratios) <= 1


def test_constraints_are_narrated_and_saved():
    X, y = table(random.Random(0))
    tree = RegressionTree(monotonic_cst=DIRECTIONS, ordered={"grade": GRADES}, max_depth=3)
    assert steps(tree, X, y).endswith(tree.fit(X, y).to_text())
    assert from_json(tree.to_json()).fit(X, y) == from_json(tree.to_json()) == tree


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"monotonic_cst": {"up": 1}, "leaf": "linear"}, "constant leaves"),
        ({"monotonic_cst": {"up": 1}, "leaf": "ols"}, "constant leaves"),
        ({"monotonic_cst": {"kind": 1}}, "'kind' have no order"),
        ({"monotonic_cst": {"upp": 1}}, "Did you mean 'up'"),
        ({"monotonic_cst": [1, 0]}, "2 values for 5 features"),
        ({"monotonic_cst": {"up": 2}}, "1, -1 or 0"),
        ({"ordered": {"grade": GRADES[1:]}}, "'Poor', which is not in its order"),
        ({"ordered": {"grade": ["a", "a"]}}, "given once"),
        ({"ordered": ["grade"]}, "must be a dict"),
    ],
)
def test_what_cannot_be_constrained_says_why(parameters, message):
    with pytest.raises(RegtreeError, match=message):
        RegressionTree(**parameters).fit(*table(random.Random(0)))


def test_an_ordered_category_is_cut_and_printed_along_its_order():
    x, y = ["Poor", "Average", "Good", "Excellent"] * 2, [0, 9, 1, 9] * 2
    expected = ["q in {Poor} => 0.0000", "q in {Fair, Average, Good, Excellent} => 6.3333"]
    frame = pd.DataFrame({"q": pd.Categorical(x, GRADES, ordered=True)})
    assert rule_lines(RegressionTree(max_depth=1).fit(frame, y)) == expected
    assert (
        rule_lines(RegressionTree(max_depth=1, ordered={"q": GRADES}).fit({"q": x}, y)) == expected
    )
    assert "{Average, Excellent}" in rule_lines(RegressionTree(max_depth=1).fit({"q": x}, y))[1]


def test_numbers_may_be_given_an_order_of_their_own():
    tree = grown([10, 11, 12, 1, 2], [0, 0, 5, 5, 5], ordered={0: [10, 11, 12, 1, 2]})
    assert rule_lines(tree)[1] == "Feature0 in {12, 1, 2} => 5.0000"
    assert tree.predict([[1.0], ["11"]]) == [5, 0]


def test_one_constraint_may_list_several_columns():
    X, y = {"a": [1, 2, 3, 4], "b": [1, 3, 2, 4]}, [9, 7, 5, 1]
    assert RegressionTree(monotonic_cst={"a,b": 1}, pruning=None).fit(X, y).n_leaves_ == 1
    with pytest.raises(RegtreeError, match="both raise and lower"):
        RegressionTree(monotonic_cst={"a,b": 1, "b": -1}).fit(X, y)
