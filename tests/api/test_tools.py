import re
from xml.etree import ElementTree

import numpy as np
import pytest

from regtree import (
    RegressionTree,
    RegtreeError,
    compare,
    cross_validate,
    evaluate,
    steps,
    train_test_split,
    tune,
)
from tests.support import KINDS, TEN_X, TEN_Y, column, mixed_table, random_tree

X, Y = mixed_table(0)


def test_evaluate_agrees_with_numpy():
    tree = RegressionTree(max_depth=2).fit(X[:99], Y[:99])
    actual, predicted = np.array(Y[99:]), np.array(tree.predict(X[99:]))
    errors, residuals = evaluate(tree, X[99:], Y[99:]), actual - predicted
    assert (errors.rss, errors.rmse, errors.mae) == pytest.approx(
        [residuals @ residuals, np.mean(residuals**2) ** 0.5, abs(residuals).mean()]
    )
    assert (
        errors.r_squared
        == pytest.approx(1 - np.mean(residuals**2) / actual.var())
        == tree.score(X[99:], Y[99:])
    )
    assert errors.correlation == pytest.approx(np.corrcoef(actual, predicted)[0, 1])


def test_a_split_keeps_rows_with_their_targets_and_names():
    X_train, X_test, y_train, y_test = train_test_split({"x": range(20)}, range(20), test_size=0.2)
    assert [row["x"] for row in (*X_train, *X_test)] == y_train + y_test != list(range(20))
    assert (len(y_test), sorted(y_train + y_test)) == (4, list(range(20)))


def test_cross_validation_holds_each_row_out():
    left_out = [(y - (sum(TEN_Y) - y) / 9) ** 2 for y in TEN_Y]
    assert cross_validate(RegressionTree(max_depth=0), TEN_X, TEN_Y, folds=10).rss == pytest.approx(
        sum(left_out)
    )


@pytest.mark.parametrize("leaf", ["mean", "ols"])
@pytest.mark.parametrize(
    "grid",
    [
        {"min_samples_split": [40, 2, 9]},
        {"min_gain": [0, 50], "min_samples_leaf": [9, 20]},
        {"max_leaf_nodes": [2, 5]},
    ],
)
def test_tuning_equals_fitting_each_tree(grid, leaf):
    tuning, tested = (
        tune(RegressionTree(leaf=leaf), X, Y, grid),
        tune(RegressionTree(leaf=leaf), X, Y, grid, test=(X[:9], Y[9:18])),
    )
    for trial, on_test in zip(tuning.trials, tested.trials):
        tree = RegressionTree(leaf=leaf, **trial.parameters).fit(X, Y)
        assert trial[1:4] == pytest.approx(
            (tree.n_leaves_, evaluate(tree, X, Y).rmse, cross_validate(tree, X, Y).rmse)
        )
        assert on_test.held_out_rmse == pytest.approx(evaluate(tree, X[:9], Y[9:18]).rmse)
    assert tuning.best.held_out_rmse == min(trial.held_out_rmse for trial in tuning.trials)
    assert f"Best: {tuning.best}" in str(tuning)
    assert f"best: {tuning.best}" in tuning.to_svg()


def test_a_bad_grid_is_refused():
    for grid in {"max_dept": [1]}, {"max_depth": 3}, {"max_depth": range(10**9)}, {}:
        with pytest.raises(RegtreeError):
            tune(RegressionTree(), X, Y, grid)


def test_compare_ranks_the_models_on_a_bent_line():
    x = [i / 10 for i in range(-60, 120)]
    errors = compare(column(x), list(map(abs, x))).errors
    assert sorted(errors, key=lambda name: -errors[name].rmse) == [
        "mean",
        "straight line",
        "regression tree",
        "model tree",
    ]


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ({"pruning": None}, "it is pure"),
        ({"max_depth": 1}, "max_depth=1"),
        ({"min_samples_split": 5}, "fewer rows than min_samples_split=5"),
        ({"min_samples_leaf": 3}, "min_samples_leaf=3"),
        ({"min_gain": 1}, "less than min_gain=1"),
        ({"max_leaf_nodes": 3}, "max_leaf_nodes=3"),
    ],
)
def test_steps_name_the_rule_that_stopped_each_leaf(limits, reason):
    story = steps(RegressionTree(**limits), TEN_X, TEN_Y)
    assert re.search(f"Leaf: .*{reason}", story)
    assert story.count("Leaf: ") == RegressionTree(**limits).fit(TEN_X, TEN_Y).n_leaves_


def test_steps_give_pruning_decisions_in_the_order_taken():
    story = steps(RegressionTree(max_depth=2), TEN_X, TEN_Y, prune_on=([[1], [7]], [5.7, 9]))
    assert [line for line in story.splitlines() if "as a leaf" in line] == [
        "Node 1 (Feature0 < 6.5000): 0.0005444 as a subtree, 0.2880 as a leaf. Kept.",
        "Node 4 (Feature0 >= 6.5000): 0.0400 as a subtree, 0.007656 as a leaf. Pruned.",
        "Node 0 (all rows): 0.008201 as a subtree, 5.4487 as a leaf. Kept.",
    ]


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_watching_changes_nothing(seed):
    tree, rows, y = random_tree(seed)
    for each in tree, RegressionTree(leaf=tree.leaf, pruning="cv", max_depth=2).fit(rows, y):
        assert steps(each, rows, y).endswith(each.to_text())
        assert steps(each, rows, y, prune_on=(rows[:40], y[:40])).endswith(
            each.pruned(rows[:40], y[:40]).to_text()
        )


def test_compare_says_that_the_data_comes_first():
    with pytest.raises(RegtreeError, match=r"compare\(X, y, tree\)"):
        compare(RegressionTree(), X, Y)


def test_the_story_is_also_data_and_numbers_nodes_as_apply_does():
    tree = RegressionTree(max_depth=2, ccp_alpha=0.01)
    story = steps(tree, TEN_X, TEN_Y)
    assert [node.name for node in story.nodes] == ["0", "1", "2", "3", "4", "4.1", "4.2"]
    assert tree.fit(TEN_X, TEN_Y).apply([[1], [5], [10]]) == [2, 3, 4]
    assert [rule.node for rule in tree.rules()] == [2, 3, 4]
    assert [(each.name, each.kept) for each in story.prunings[0].decisions] == [
        ("1", True),
        ("4", False),
        ("0", True),
    ]
    (best,) = (each for each in story.nodes[0].alternatives if each.is_best)
    assert (*best.values, best.score) == pytest.approx((6.2367, 8.9125, 1.93), abs=1e-4)


def test_results_show_as_tables_in_a_notebook_with_labels_as_text():
    x, y = column(["<b>", "a"] * 5), [0, 9] * 5
    tree = RegressionTree(max_depth=1).fit(x, y)
    for result in (
        evaluate(tree, x, y, by_leaf=True),
        tune(tree, x, y, {"max_depth": [0, 1]}),
        compare(x, y),
        steps(tree, x, y),
    ):
        page = ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")
        assert " ".join(page.itertext()).split() == str(result).split()


def test_quantiles_and_rates_are_judged_by_what_they_aim_at():
    x = column(range(4))
    high = RegressionTree(leaf="quantile", quantile=0.9, max_depth=0).fit(x, [5] * 4)
    errors = evaluate(high, x, [4, 5, 6, 7], [1, 2, 3, 4])
    assert errors.checks == {"share at or under the prediction": pytest.approx(0.3)}
    assert list(errors.figures()) == ["pinball loss", "share at or under the prediction"]
    rate = RegressionTree(leaf="poisson", max_depth=0).fit(x, [1] * 4, exposure=[2] * 4)
    errors = evaluate(rate, x, [0, 1, 0, 2], exposure=[1, 2, 3, 4])
    assert errors.checks == pytest.approx({"actual events": 3, "predicted events": 5})
    assert list(errors.figures()) == ["deviance", "actual events", "predicted events"]


@pytest.mark.parametrize("kind", [{}, {"leaf": "quantile", "quantile": 0.9}])
def test_tuning_a_stopping_rule_grows_only_one_tree_for_each_fold(kind):
    X, y, depths = [[x] for x in range(60)], [x * x % 17 for x in range(60)], []
    grid = {"min_samples_split": [5, 10, 20]}
    tune(RegressionTree(**kind), X, y, grid, watcher=lambda node: depths.append(node.depth))
    assert depths.count(0) == 1 + 5
