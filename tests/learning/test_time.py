"""A table with a time is validated forward, so its errors and intervals are for later dates."""

from datetime import date, timedelta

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
    train_test_split,
    tune,
)
from regtree.api.parameters import DEFAULTS, training_data_for
from regtree.learning.validation.folds import Validation
from tests.benchmarks.accuracy import data_sets
from tests.benchmarks.dated import next_periods, pooled
from tests.benchmarks.simulation import case
from tests.learning.generators import DATED, dated
from tests.support import outside, regtree


def days(count, each=1):
    return [date(2020, 3, 5) + timedelta(day // each) for day in range(count)]


def folds_of(X, y, **roles):
    data = training_data_for(DEFAULTS, X, y, **roles)
    return [list(map(data.subset, fold)) for fold in Validation(data, seed=0).folds]


@pytest.mark.parametrize("rows_a_day", [1, 7])
def test_each_fold_learns_from_earlier_days_and_the_later_half_is_held_out(rows_a_day):
    rng = np.random.default_rng(0)
    folds = folds_of({"day": days(200, rows_a_day), "x": rng.random(200)}, rng.random(200))
    assert len(folds) == 5
    assert all(max(earlier.times) < min(later.times) for earlier, later in folds)
    assert sum(len(later.targets) for _, later in folds) == pytest.approx(100, abs=rows_a_day)


def test_with_groups_a_fold_holds_out_later_rows_of_groups_that_it_never_saw():
    rng = np.random.default_rng(0)
    X = {"day": days(400, 20), "x": rng.random(400)}
    folds = folds_of(X, rng.random(400), groups=np.arange(400) % 20)
    assert len(folds) == 5
    for earlier, later in folds:
        assert max(earlier.times) < min(later.times)
        assert not set(earlier.groups) & set(later.groups)


@pytest.mark.parametrize("name", DATED)
def test_the_simulation_finds_no_miss(name):
    assert list(case(name, 300, "mean", seeds=10).misses(300)) == []


def test_the_dated_tables_get_about_the_error_and_the_intervals_that_were_promised():
    found = pooled([next_periods(read_table(path)) for path in data_sets(outside("dated"))])
    assert found.claimed > 0.8 and found.inside > 0.8


def test_every_tool_goes_forward_and_none_does_without_a_time():
    (X, y, _), _ = dated("random_walk", 300, 0)
    errors = {}
    for time in "auto", None:
        tree = RegressionTree(time=time).fit(X, y)
        errors[time] = tree.held_out_.rmse
        assert cross_validate(tree, X, y).rmse == errors[time]
        assert tune(tree, X, y, {"pruning": ["auto"]}).best.held_out_rmse == errors[time]
        assert compare(X, y, tree).errors["regression tree"].rmse == errors[time]
        assert from_json(tree.to_json()) == tree
        for result in tune(tree, X, y, {"max_depth": [1]}), compare(X, y, tree):
            assert ("for later rows" in str(result)) == (time == "auto")
    assert errors["auto"] > 1.15 * errors[None]
    assert train_test_split(X[::-1], y[::-1])[3] == list(y[:224:-1])


def test_the_time_can_be_any_column_or_no_feature_at_all():
    rng = np.random.default_rng(0)
    year, x = np.arange(200) // 10 + 2000, rng.random(200)
    y = year + x
    named = RegressionTree(time="year").fit({"x": x, "year": year}, y)
    apart = RegressionTree().fit({"x": x}, y, time=year)
    assert (named.model_.schema.time, apart.n_features_in_) == ("year", 1)
    assert named.held_out_.rmse > 1 and apart.held_out_.rmse > 1.2 * y.std()
    with pytest.raises(RegtreeError, match="dates or numbers"):
        RegressionTree(time="kind").fit({"x": x, "kind": ["a", "b"] * 100}, y)


@pytest.mark.parametrize(
    ("dates", "others", "dealing"), [(9, 1, "rows"), (10, 1, "time"), (90, 0, "rows")]
)
def test_a_date_alone_or_a_few_dates_are_dealt_at_random(dates, others, dealing):
    rng = np.random.default_rng(0)
    X = [[day, *rng.random(others)] for day in days(90, 90 // dates)]
    assert RegressionTree().fit(X, rng.random(90)).model_.held_out.dealing == dealing


def test_the_date_is_split_on_only_if_that_helps_with_later_rows():
    rng = np.random.default_rng(0)
    x, spell = rng.random(600), np.repeat(np.resize([1.5, -1.5], 20), 30)
    importances = [
        RegressionTree().fit({"day": days(600), "x": x}, y).feature_importances_[0]
        for y in (9 * x + spell, 9 * x + np.arange(600) / 30)
    ]
    assert importances[0] == 0 and importances[1] > 0.5


@pytest.mark.parametrize("leaf", ["ols", "linear"])
def test_a_date_enters_equations_as_days_since_a_round_date(leaf):
    noise = np.random.default_rng(0).normal(size=100)
    X, y = {"day": days(100)}, abs(np.arange(100) - 50) + noise
    tree = RegressionTree(leaf=leaf).fit(X, y)
    assert tree.n_leaves_ == 2 and tree.held_out_.rmse < 1.2
    assert "(day in days since 2020-01-01)" in tree.to_text()
    errors = compare(X, np.arange(100) + noise).errors
    assert errors["straight line"].rmse < 1.2


def test_evaluate_shows_a_tree_go_stale():
    (X, y, _), _ = dated("birth_date", 600, 0)
    tree = RegressionTree().fit(X[:400], y[:400])
    fresh, stale = (evaluate(tree, X[400:], y[400:] + shift) for shift in (0, 3))
    assert abs(fresh.bias) < 0.3 and fresh.inside > 0.85
    assert stale.bias == pytest.approx(fresh.bias - 3) and stale.inside < 0.4
    assert "bias" in str(stale) and "inside the 90% intervals" in str(stale)


def test_the_summary_says_what_its_error_is_for():
    fit = "fit", outside("dated/bike_hires.csv")
    assert "The time is date, so the error is for later rows" in regtree(*fit).stderr
    assert "days within the period" in regtree(*fit, "--time", "none").stderr
