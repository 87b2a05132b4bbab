"""`stability`: what resamples say of a tree, set against what is known to be true."""

import random
import re
from collections import Counter
from datetime import date, timedelta
from functools import partial
from statistics import mean, pvariance, variance

import pytest

from regtree import (
    Constant,
    LeafModel,
    RegressionTree,
    RegtreeError,
    cross_validate,
    read_table,
    stability,
)
from tests.outputs.reading_svg import texts
from tests.support import KINDS, PENGUINS, column, outside, random_tree

STUMP = RegressionTree(max_depth=1)


def table(seed, signal, rows=150):
    rng = random.Random(seed)
    X = [[rng.random() for _ in range(3)] for _ in range(rows)]
    return X, [signal(*row) + rng.gauss(0, 1) for row in X]


@pytest.mark.parametrize("blur", [0, 1e-6, 1e-3])
@pytest.mark.parametrize("tree", [STUMP, RegressionTree()])
def test_two_near_copies_share_the_root_about_evenly(tree, blur):
    X, y = table(0, lambda a, b, c: 5 * a)
    found = stability(tree, [[a, a + blur * (b - 0.5), c] for a, b, c in X], y)
    one, twin = (found.features[name].root for name in ("Feature0", "Feature1"))
    assert one + twin == pytest.approx(1) and 0.35 <= one <= 0.65
    assert found.rivals[0].share > 0.95


def test_one_strong_step_holds_the_root_every_time():
    found = stability(RegressionTree(), *table(1, lambda a, b, c: a + 8 * (c > 0.4)))
    name, use = next(iter(found.features.items()))
    assert (name, use.root, use.used) == ("Feature2", 1, 1) and min(use.importances) > 0.9
    assert len(use.importances) == len(found.leaves) == 30 and found.rivals[0].share < 0.1


def test_a_repeated_row_is_never_held_out_from_itself_so_noise_gives_small_trees():
    found = stability(RegressionTree(), *table(2, lambda *_: 0))
    assert sorted(found.leaves)[15] <= 2  # trees that could remember rows would have about 90


class Spy(LeafModel):
    """A mean leaf that keeps the first column of each root."""

    def __init__(self):
        self.roots = []

    def fit(self, sample):
        if not sample.depth:
            self.roots.append(Counter(sample.column(0)))
        return Constant(mean(sample.targets))


@pytest.mark.parametrize("kind", ["groups", "copies"])
def test_groups_and_copies_are_drawn_whole(kind):
    X, y = table(3, lambda *_: 0, rows=20)
    groups, spy = list(range(20)) * 3, Spy()
    if kind == "groups":
        y = [target + random.Random(row).random() for row, target in enumerate(y * 3)]
        stability(RegressionTree(leaf=spy, max_depth=0), X * 3, y, 5, groups=groups)
    else:
        stability(RegressionTree(leaf=spy, max_depth=0), X * 3, y * 3, 5)
    for drawn in spy.roots[-6:-1]:  # the last is that of the search for rivals
        assert drawn.total() == 60 and len(drawn) < 20
        assert all(rows % 3 == 0 for rows in drawn.values())


@pytest.mark.parametrize("parameters", [{"max_depth": 2}, {"min_samples_leaf": 15}])
def test_a_prediction_moves_about_as_much_as_between_fresh_samples(parameters):
    draw = partial(table, signal=lambda a, b, c: 4 * a + 3 * b * c)
    trees = [RegressionTree(**parameters).fit(*draw(seed)) for seed in range(30)]
    true = mean(map(variance, zip(*(tree.predict(draw(99)[0]) for tree in trees)))) ** 0.5
    found = stability(trees[0], *draw(0))
    assert found.movement == pytest.approx(true, rel=0.25)
    assert mean(found.leaves) == pytest.approx(mean(tree.n_leaves_ for tree in trees), rel=0.1)
    assert found.held_out == cross_validate(trees[0], *draw(0))


def test_a_mean_moves_by_its_standard_error_which_follows_the_weights():
    X, y = table(4, lambda *_: 0, rows=100)
    found = stability(RegressionTree(max_depth=0), X, y, 200)
    assert found.movement == pytest.approx((variance(y) / 100) ** 0.5, rel=0.15)
    wild = [1000 * target for target in y]
    weighed = stability(
        RegressionTree(max_depth=0), X * 2, y + wild, 200, sample_weight=[1] * 100 + [1e-9] * 100
    )
    assert weighed.movement == pytest.approx(found.movement, rel=0.2)


def test_each_rival_is_the_best_cut_of_another_feature_by_brute_force():
    X, y = table(5, lambda a, b, c: 4 * a + 3 * b, rows=40)
    tree = RegressionTree(max_leaf_nodes=6).fit(X, y)
    found, ends = stability(tree, X, y, 2), tree.apply(X)

    def gain(rows, j):
        ys = [y[row] for row in sorted(rows, key=lambda row: X[row][j])]
        errors = (
            k * pvariance(ys[:k]) + len(ys[k:]) * pvariance(ys[k:]) for k in range(1, len(ys))
        )
        return len(ys) * pvariance(ys) - min(errors)

    assert len(found.rivals) == 5
    for number, feature, split, share in found.rivals:
        below = range(number, number + tree.model_.nodes[number].size)
        rows = [row for row, end in enumerate(ends) if end in below]
        gains = {f"Feature{j}": gain(rows, j) for j in range(3)}
        winner = gains.pop(feature)
        assert share == pytest.approx(max(gains.values()) / winner)
        assert gains[split.split()[0]] == pytest.approx(max(gains.values()))


def test_the_rival_of_the_ames_root_is_that_of_rpart():
    ames = read_table(outside("more/ames.csv"))
    (rival,) = stability(STUMP, ames.X, ames.y, 2).rivals
    assert rival.feature == "garage_cars" and rival.split.startswith("neighborhood in")
    assert rival.share == pytest.approx(0.3773699 / 0.3814099)  # its two figures for `improve`


def test_a_branch_may_have_no_rival():
    found = stability(STUMP, {"x": range(9), "flat": [1] * 9}, range(9), 2)
    assert found.rivals == [(0, "x", "none", 0)]
    assert stability(STUMP, column(range(9)), range(9), 2).rivals == []


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_every_kind_of_tree_has_a_rival_line_for_each_of_its_branches(seed):
    tree, X, y = random_tree(seed, rows=80)
    found, model = stability(tree, X, y, 2), tree.model_
    branches = [(i, node.split.feature) for i, node in enumerate(model.nodes) if node.split]
    assert [each[:2] for each in found.rivals] == [(i, model.schema.names[j]) for i, j in branches]
    assert all(0 <= each.share <= 1 for each in found.rivals) and not found.remark
    importances = [found.features[name].importance for name in tree.feature_names_in_]
    assert importances == tree.feature_importances_
    assert set(found.features) <= set(texts(found.to_svg()))


def test_a_tree_that_was_pruned_after_its_fit_is_not_mistaken_for_the_one_described():
    X, y = table(6, lambda a, b, c: 5 * a)
    small = RegressionTree(max_depth=3).fit(X, y).pruned(max_leaf_nodes=2)
    assert "another tree" in str(stability(small, X, y, 2))


def test_times_and_exposures_are_those_of_a_fit():
    rng = random.Random(7)
    days = [date(2020, 1, 1) + timedelta(days) for days in range(200)]
    X = {"day": days, "risky": [rng.random() < 0.5 for _ in days]}
    years = [rng.randint(1, 9) for _ in days]
    counts = [each * (1 + 2 * risky) for each, risky in zip(years, X["risky"])]
    tree = RegressionTree(leaf="poisson")
    found = stability(tree, X, counts, 6, exposure=years)
    assert found.features["risky"].root == 1 and found.movement < 0.01  # the rates are exact
    assert found.held_out == tree.fit(X, counts, exposure=years).held_out_
    assert found.held_out.rows == 100 and "held-out deviance" in str(found)


def test_a_resample_of_a_few_groups_that_leaves_no_later_rows_is_drawn_again():
    X, y = table(9, lambda a, b, c: a, rows=15)
    found = stability(RegressionTree(), X, y, groups=list("abc") * 5, time=range(15))
    assert len(found.leaves) == 30


def test_only_the_seed_changes_the_result():
    X, y = table(8, lambda a, b, c: a + b)
    found = stability(STUMP, X, y)
    assert found == stability(STUMP, X[::-1], y[::-1])
    assert found == stability(RegressionTree(max_depth=1, n_jobs=2), X, y)
    assert found.movement != stability(RegressionTree(max_depth=1, random_state=1), X, y).movement


def test_the_fewest_rows_work_and_fewer_are_refused():
    assert len(stability(RegressionTree(), column([1, 2, 3]), [1, 5, 9]).leaves) == 30
    with pytest.raises(RegtreeError, match="at least three groups"):
        stability(STUMP, column(range(4)), range(4), groups=list("aabb"))
    with pytest.raises(RegtreeError, match="repeats must be"):
        stability(STUMP, column(range(4)), range(4), 1)


def test_the_verb_prints_all_three_findings_and_plots(command, tmp_path):
    options = "--target body_mass_g --max-depth 2 --repeats 8 -o plot.svg"
    printed = command(f"stability {PENGUINS} {options}").out
    assert re.match(r"8 resamples gave \d structures?, with 4 leaves\.", printed)
    assert re.search(r"\nsex +0% +\d+% +2\d% ", printed) and "held-out RMSE" in printed
    assert re.search(r"\n0 +species +97% +flipper_length_mm < 206\.5", printed)
    assert "sex" in texts((tmp_path / "plot.svg").read_text())
