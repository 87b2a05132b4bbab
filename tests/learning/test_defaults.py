"""The default tree is right on tables whose truth is known. The benchmark sweeps many more."""

from collections import Counter

import numpy as np
import pytest

from regtree import (
    Branch,
    Cut,
    Fit,
    Leaf,
    MeanLeaf,
    RegressionTree,
    RegtreeError,
    compare,
    cross_validate,
    evaluate,
    from_nodes,
    read_table,
    tune,
)
from tests.benchmarks.simulation import case
from tests.learning.generators import GENERATORS, drawn
from tests.support import PENGUINS, column, grown, regtree

BIRDS = read_table(PENGUINS, "body_mass_g")
RARE = {"step", "rare_spikes", "price_list", "numbered_products", "one_hot_products"}
"""A handful of rows make most of the error, so a few seeds say little of its mean."""


def fresh_error(name, size, seed=0, **parameters):
    table, fresh = drawn(name, size, seed)
    tree = RegressionTree(**parameters).fit(table.X, table.y)
    return evaluate(tree, fresh.X, fresh.y).rmse


def share_inside(tree, X, y, coverage, **exposure):
    low, high = np.array(tree.predict_interval(X, coverage, **exposure)).T
    return ((low <= y) & (y <= high)).mean()


@pytest.mark.parametrize("name", sorted(GENERATORS.keys() - RARE))
def test_the_simulation_finds_no_miss(name):
    assert list(case(name, 200, "mean", seeds=8).misses(200)) == []


@pytest.mark.parametrize("name", ["price_list", "numbered_products", "one_hot_products", "dice"])
def test_rows_that_are_equal_by_chance_are_learnt(name):
    assert fresh_error(name, 700) < 0.05 * np.std(drawn(name, 700, 0)[0].y)


@pytest.mark.parametrize("seed", range(5))
def test_a_yes_or_no_is_learnt_from_age_and_tune_agrees(seed):
    table, _ = drawn("yes_or_no", 300, seed)
    assert RegressionTree().fit(table.X, table.y).n_leaves_ > 1
    best = tune(RegressionTree(), table.X, table.y, {"max_depth": [0, 1]}).best
    assert best.parameters == {"max_depth": 1}


def test_the_summary_says_when_copies_were_kept_together(tmp_path):
    header, *lines = PENGUINS.read_text().splitlines()
    (tmp_path / "twice.csv").write_text("\n".join([header, *lines, *lines]))
    said = [
        "copies" in regtree("fit", path, "--target", "body_mass_g").stderr
        for path in (PENGUINS, tmp_path / "twice.csv")
    ]
    assert said == [False, True]


@pytest.mark.parametrize("rows", range(6, 42))
def test_a_small_step_is_found_and_a_small_line_is_followed(rows):
    step = [100 * (x >= rows // 2) for x in range(rows)]
    assert grown(range(rows), step, pruning="auto").predict(column(range(rows))) == step
    assert grown(range(rows), range(rows), pruning="auto").n_leaves_ >= rows / 3


@pytest.mark.parametrize("leaf", ["mean", "median"])
@pytest.mark.parametrize("rows", [30, 54, 69, 100])
def test_an_exact_bend_never_keeps_a_few_large_leaves(rows, leaf):
    for seed in range(12):
        table, _ = drawn("bend", rows, seed)
        assert RegressionTree(leaf=leaf).fit(table.X, table.y).n_leaves_ > rows / 5


@pytest.mark.parametrize(("rows", "leaf"), [(53, "mean"), (40, "median")])
def test_a_few_sales_of_numbered_products_are_learnt(rows, leaf):
    found = case("numbered_products", rows, leaf, seeds=20)
    assert found.error < 1.15 * found.unlimited


def test_linear_leaves_know_the_price_of_a_product_that_was_sold_once():
    table, _ = drawn("price_list", 200, 2)
    assert 1 in Counter(product for (product,) in table.X).values()
    tree = RegressionTree(leaf="linear").fit(table.X, table.y)
    assert tree.predict(table.X) == pytest.approx(table.y, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_noise_with_few_targets_and_few_kinds_of_row_is_not_learnt(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 8, (8000, 3)), rng.integers(0, 2, 8000)
    assert RegressionTree().fit(X, y).n_leaves_ <= 3


@pytest.mark.parametrize(
    ("rows", "leaf", "most"), [(2000, "mean", 0.25), (12_000, "mean", 0.25), (600, "linear", 0.6)]
)
def test_a_long_wave_is_followed(rows, leaf, most):
    assert fresh_error("wave", rows, leaf=leaf) < most


def test_a_long_wave_does_not_make_a_chain():
    table, _ = drawn("wave", 5000, 0)
    tree = RegressionTree().fit(table.X, table.y)
    assert tree.depth_ < 60 and tree.held_out_.rmse < 0.3


@pytest.mark.parametrize("seed", range(4))
def test_a_small_linear_leaf_does_not_run_wild(seed):
    table, fresh = drawn("correlated", 127, seed)
    tree = RegressionTree(leaf="linear", min_samples_leaf=15).fit(table.X, table.y)
    usual = np.abs(fresh.X).max(axis=1) < 2  # within the bulk of the training rows
    misses = abs(tree.predict(fresh.X) - fresh.y)[usual]
    assert misses.max() < 5 * cross_validate(tree, table.X, table.y).rmse


def test_every_node_has_the_error_and_the_interval_of_its_own_prediction():
    model, y = RegressionTree().fit(BIRDS.X, BIRDS.y).model_, np.array(BIRDS.y)
    low, high = model.interval(0, model.root.fit.value, 0.9)
    assert ((low <= y) & (y <= high)).mean() == pytest.approx(0.9, abs=0.03)
    assert model.held_out.errors[0] == pytest.approx(y.std(), rel=0.01)


@pytest.mark.parametrize("multiway", [False, True])
def test_an_unseen_level_gets_the_wide_interval_of_its_branch(multiway):
    rng = np.random.default_rng(0)
    kinds = rng.integers(0, 4, 400)
    y = 10.0 * kinds + rng.normal(size=400)
    tree = RegressionTree(multiway=multiway).fit([[f"kind {kind}"] for kind in kinds], y)
    assert share_inside(tree, [["new"]] * 400, y, 0.9) > 0.85


def test_an_interval_takes_in_the_few_values_that_a_target_has():
    rng = np.random.default_rng(0)
    X, y = rng.uniform(size=(600, 2)), rng.choice([2, 3, 4], 600, p=[0.2, 0.6, 0.2])
    ((low, high),) = RegressionTree(leaf="median").fit(X, y).predict_interval(X[:1])
    assert 1.999 < low <= 2 and 4 <= high < 4.001


def test_a_large_leaf_speaks_for_itself():
    table, fresh = drawn("mostly_zeros", 2000, 0, fresh=4000)
    tree, buyers = RegressionTree().fit(table.X, table.y), fresh.X[:, 0] > 0.75
    assert share_inside(tree, fresh.X[buyers], fresh.y[buyers], 0.8) > 0.75


def test_a_quiet_leaf_beside_loud_ones_has_its_own_error():
    rng = np.random.default_rng(0)
    kinds = rng.integers(0, 3, 900)
    tree = RegressionTree().fit(kinds[:, None], 50 * kinds + rng.normal(0, 1 + 2 * kinds))
    errors = [tree.explain([kind]).error for kind in range(3)]
    assert errors == pytest.approx([1, 3, 5], rel=0.12)


def test_a_poisson_interval_holds_small_towns_and_large_ones():
    rng = np.random.default_rng(0)
    X, people = rng.uniform(size=(4000, 2)), rng.lognormal(7, 1.5, 4000)
    counts = rng.poisson(people * np.where(X[:, 0] > 0.5, 0.02, 0.01))
    tree = RegressionTree(leaf="poisson").fit(X[:1000], counts[:1000], exposure=people[:1000])
    X, people, rates = X[1000:], people[1000:], counts[1000:] / people[1000:]
    assert share_inside(tree, X, rates, 0.9) == pytest.approx(0.9, abs=0.04)
    for rows in people < 400, people > 3000:
        assert 0.85 < share_inside(tree, X[rows], rates[rows], 0.9, exposure=people[rows]) < 0.99


def test_the_most_coverage_counts_groups():
    rng, groups = np.random.default_rng(0), np.arange(200) // 20
    X, y = rng.uniform(size=(200, 2)), rng.normal(size=10)[groups] + rng.normal(0, 0.3, 200)
    tree = RegressionTree().fit(X, y, groups=groups)
    with pytest.raises(RegtreeError, match=r"10 held-out groups.*0\.818"):
        tree.predict_interval(X, 0.99)


@pytest.mark.parametrize("leaf", ["mean", "linear"])
def test_a_large_table_holds_out_the_same_share_in_every_tool(leaf):
    table, _ = drawn("bend", 6000, 0)
    X, y = table.X, table.y + np.random.default_rng(0).normal(0, 20, 6000)
    tree = RegressionTree(leaf=leaf).fit(X, y)
    assert 1250 < tree.held_out_.rows < 6000
    assert tree.held_out_.rmse == pytest.approx(20, rel=0.05)
    assert cross_validate(tree, X, y) == tree.held_out_
    assert tune(tree, X, y, {"pruning": ["auto"]}).best.held_out_rmse == tree.held_out_.rmse


def test_the_held_out_error_is_that_of_finished_trees():
    class Spoilt(MeanLeaf):
        def finished(self, root, data):
            return grown([0], [0]).root_  # predicts 0

    tree = RegressionTree(leaf=Spoilt()).fit(column(range(40)), [100 + x % 2 for x in range(40)])
    assert tree.held_out_.rmse == pytest.approx(100.5, abs=0.01)


def test_tune_takes_the_seed_and_names_a_negative_count():
    errors = {
        tune(RegressionTree(random_state=seed), BIRDS.X, BIRDS.y, {"max_depth": [4]}).best[-1]
        for seed in (0, 1)
    }
    assert len(errors) == 2
    with pytest.raises(RegtreeError, match="a count is 0 or more"):
        tune(RegressionTree(), column(range(9)), range(-1, 8), {"leaf": ["mean", "poisson"]})


def test_compare_knows_a_mean_leaf_and_takes_any_width():
    trees = compare(BIRDS.X, BIRDS.y, RegressionTree(leaf=MeanLeaf(), max_depth=1)).trees
    assert not trees["regression tree"].rules()[0].coefficients
    assert trees["model tree"].leaf == "linear"
    X = np.random.default_rng(0).normal(size=(30, 201))
    errors = compare(X, 5 * X[:, 0], RegressionTree(max_depth=1)).errors
    assert errors["straight line"].rmse < errors["mean"].rmse / 2


def test_a_hand_made_tree_keeps_its_leaves_when_there_is_room():
    root = Branch(Fit.of(0.5), Cut(0, 1.0), (Leaf(Fit.of(0.0)), Leaf(Fit.of(1.0))))
    assert from_nodes(root, ["x"]).pruned(max_leaf_nodes=10).n_leaves_ == 2


def test_the_summary_says_why_a_limit_was_not_reached():
    fit = "fit", PENGUINS, "--target", "body_mass_g", "--leaf", "linear", "--max-leaf-nodes"
    assert "was not reached" not in regtree(*fit, 4).stderr
    assert "two sides of min_samples_leaf=15" in regtree(*fit, 32).stderr


def test_the_summary_says_what_sized_a_spline(tmp_path):
    (tmp_path / "bend.csv").write_text("x,y\n" + "".join(f"{x},{abs(x - 9)}\n" for x in range(30)))
    fit = "fit", tmp_path / "bend.csv", "--leaf", "spline"
    assert "The lines fit exactly" in regtree(*fit, "--max-leaf-nodes", 5).stderr
    assert "2 leaves, depth 1, sized by --max-error" in regtree(*fit, "--max-error", 0.1).stderr
