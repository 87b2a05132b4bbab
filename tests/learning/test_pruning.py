import itertools
import random
from statistics import geometric_mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regtree import RegressionTree, RegtreeError, evaluate, read_table
from regtree.api.parameters import training_data_for
from regtree.learning.size.path import pruning_path
from regtree.learning.validation.folds import Validation
from tests.benchmarks.accuracy import data_sets, five_folds, peers_in
from tests.learning.brute_force import subtrees
from tests.support import TEN_X, TEN_Y, column, grown, mixed_table, outside, random_tree, rss

X, Y = range(1, 9), [0, 0, 2, 2, 10, 10, 12, 12]
targets = st.lists(st.integers(0, 30), min_size=2, max_size=11)


@pytest.mark.parametrize(("alpha", "leaves"), [(0, 4), (0.49, 4), (0.5, 2), (24.9, 2), (25, 1)])
def test_the_penalty_is_in_scikit_learns_units(alpha, leaves):
    assert grown(X, Y, ccp_alpha=alpha).n_leaves_ == leaves


def test_a_size_that_the_path_skips_can_be_had():
    assert rss(grown(X, Y).pruned(max_leaf_nodes=3), column(X), Y) == 4
    assert rss(grown(X, Y, max_leaf_nodes=3), column(X), Y) == 4


def test_a_gain_of_exactly_min_gain_is_enough():
    assert (grown(X, Y, min_gain=4).n_leaves_, grown(X, Y, min_gain=4.01).n_leaves_) == (4, 2)


@given(targets, st.integers(1, 11), st.booleans())
def test_pruning_to_a_size_keeps_the_best_subtree(y, most, multiway):
    rows = [[i, "abc"[i % 3]] for i in range(len(y))]
    tree = RegressionTree(pruning=None, multiway=multiway).fit(rows, y)
    smaller = tree.pruned(max_leaf_nodes=most)
    assert smaller.n_leaves_ <= most
    assert rss(smaller, rows, y) == pytest.approx(
        min(e for n, e in subtrees(tree.root_) if n <= most)
    )


def test_pruning_to_a_large_size_is_no_worse_than_the_path():
    rows, y = mixed_table(0, rows=900)
    tree = RegressionTree(pruning=None).fit(rows, y)
    _, leaves, error = next(step for step in pruning_path(tree.root_) if step[1] > 500)
    smaller = tree.pruned(max_leaf_nodes=leaves)
    assert (smaller.n_leaves_, rss(smaller, rows, y) / 900) == (leaves, pytest.approx(error))


@given(targets)
def test_each_step_of_the_path_is_the_cheapest_subtree_at_its_penalty(y):
    tree = grown(range(len(y)), y)
    for penalty, leaves, error in pruning_path(tree.root_):
        cheapest = min(e / len(y) + penalty * n for n, e in subtrees(tree.root_))
        assert error + penalty * leaves == pytest.approx(cheapest, abs=1e-9)
        assert not penalty or grown(range(len(y)), y, ccp_alpha=penalty).n_leaves_ == leaves


@pytest.mark.parametrize("leaf", ["mean", "median"])
def test_the_table_equals_pruning_each_fold_by_hand(leaf):
    rng = random.Random(0)
    rows = [[rng.random(), rng.random()] for _ in range(60)]
    y, weights = [9 * a * b + rng.gauss(0, 1) for a, b in rows], [rng.uniform(1, 3) for _ in rows]
    tree = RegressionTree(leaf=leaf, pruning="cv").fit(rows, y, weights)
    data, table = training_data_for(tree.get_params(), rows, y, weights), tree.cv_table_
    validation = Validation(data, seed=0)
    for before, size in itertools.pairwise(table):
        errors, heavy = [], []
        for training, held_out in (map(data.subset, fold) for fold in validation.folds):
            model = RegressionTree(leaf=leaf, ccp_alpha=(before.penalty * size.penalty) ** 0.5)
            model.fit(training.rows, training.targets, training.weights)
            errors += list(
                abs(np.array(model.predict(held_out.rows)) - held_out.targets)
                ** (2 if leaf == "mean" else 1)
            )
            heavy += held_out.weights
        assert size.cv_error == pytest.approx(np.average(errors, weights=heavy))
        assert size.standard_error == pytest.approx(
            (np.cov(errors, aweights=heavy, bias=True) / 60) ** 0.5
        )
    best = min(table, key=lambda size: size.cv_error)
    assert tree.n_leaves_ == best.leaves
    careful = RegressionTree(leaf=leaf, pruning="1se").fit(rows, y, weights)
    assert careful.n_leaves_ == min(
        s.leaves for s in table if s.cv_error <= best.cv_error + best.standard_error
    )


@pytest.mark.parametrize("rows", range(1, 8))
@pytest.mark.parametrize("leaf", ["mean", "median", "ols", "linear"])
@pytest.mark.parametrize("pruning", ["auto", "cv", "1se"])
def test_tiny_tables_are_sized(rows, leaf, pruning):
    tree = RegressionTree(leaf=leaf, pruning=pruning).fit(TEN_X[:rows], TEN_Y[:rows])
    assert all(5 < value < 9.2 for value in tree.predict(TEN_X[:rows]))


def test_any_limit_turns_automatic_pruning_off():
    rng = random.Random(0)
    noise = [rng.random() for _ in range(300)]
    assert grown(range(300), noise, pruning="auto").n_leaves_ <= 3
    assert grown(range(300), noise, pruning="auto", min_samples_leaf=1).n_leaves_ == 300


def test_the_default_tree_finds_a_few_clear_rows():
    rng = random.Random(0)
    x = [*range(1, 1997), 0, 0, 0]
    tree = grown(x, [100.0 * (value == 0) + rng.random() for value in x], pruning="auto")
    assert tree.predict([[0], [2]]) == pytest.approx([100.5, 0.5], abs=0.5)


@pytest.mark.parametrize("leaf", ["mean", "linear"])
def test_a_text_column_of_noise_does_little_harm(leaf):
    table, rng = read_table(outside("suite/concrete.csv")), random.Random(0)

    def rmse(rows):
        total = 0
        for fold in range(5):
            kept = [i for i in range(1030) if i % 5 != fold]
            tree = RegressionTree(leaf=leaf).fit(
                [rows[i] for i in kept], [table.y[i] for i in kept]
            )
            total += rss(tree, rows[fold::5], table.y[fold::5])
        return total**0.5

    clean = rmse(list(table.X))
    for levels in 30, 10**9:
        assert rmse([row | {"noise": f"n{rng.randrange(levels)}"} for row in table.X]) < 1.1 * clean


@pytest.mark.parametrize("seed", range(7))
def test_reduced_error_never_raises_the_held_out_error(seed):
    tree, *_ = random_tree(seed)
    rows, y = mixed_table(seed, rows=220)
    before, held_out = tree.to_json(), (rows[160:], y[160:])
    smaller = tree.pruned(*held_out)
    assert evaluate(smaller, *held_out).rss <= evaluate(tree, *held_out).rss
    assert smaller.pruned(*held_out) == smaller
    assert tree.to_json() == before


def test_reduced_error_counts_rows_that_stop_at_a_multiway_branch():
    tree = grown("ab", [0, 10], multiway=True)
    assert tree.pruned(column("az"), [3, 100]).n_leaves_ == 1
    assert tree.pruned(column("az"), [2, 100]).n_leaves_ == 2


def test_on_a_tie_reduced_error_prunes_and_merge_does_not():
    tree = grown([1, 2], [0, 4])
    assert (tree.pruned([[1]], [1]).n_leaves_, tree.pruned([[1]], [1], "merge").n_leaves_) == (1, 2)


def test_merge_takes_the_plain_average_and_refuses_equations():
    assert grown([1, 1, 1, 2], [0, 0, 0, 4]).pruned([[1]], [2], "merge").predict_one([2]) == 2
    with pytest.raises(RegtreeError, match="reduced_error"):
        grown(X, Y, leaf="ols").pruned(column(X), Y, "merge")


def test_a_column_of_names_is_not_even_grown_on():
    tree = grown([f"name {i}" for i in range(50)], range(50), pruning="cv")
    assert [size.leaves for size in tree.cv_table_] == [1]


def test_cross_validation_counts_rows_that_stop_at_a_multiway_branch():
    tree = grown(
        ["a"] * 10 + ["b"] * 10 + ["c"], [0] * 10 + [10] * 10 + [8], multiway=True, pruning="cv"
    )
    assert tree.cv_table_[-1].cv_error == pytest.approx((8 - 5) ** 2 / 21, rel=0.3)


def test_the_seed_changes_the_folds():
    tables = [
        RegressionTree(random_state=seed, time=None).fit(*mixed_table(0)).cv_table_
        for seed in (0, 0, 1)
    ]
    assert tables[0] == tables[1] != tables[2]


def test_the_default_tree_is_about_as_accurate_as_a_grid_search_with_half_its_leaves():
    peers, errors, sizes = peers_in(outside("suite"))["sklearn_tuned"], [], []
    for path in data_sets(outside("suite")):
        ours = five_folds(path, "mean")
        their_rmse, their_leaves = peers[path.stem]
        errors.append(ours.rmse / their_rmse)
        sizes.append(ours.leaves / their_leaves)
    assert geometric_mean(errors) < 1.02 and geometric_mean(sizes) < 0.5
