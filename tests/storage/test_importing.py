"""A tree from scikit-learn predicts exactly as it did there, and is a whole tree of ours."""

from math import inf, nextafter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import (
    BaggingRegressor,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import regtree
from regtree import RegtreeError, evaluate, from_json, from_sklearn
from tests.support import NAN, TEN_X, TEN_Y


def table(seed, gaps=0.0):
    rng = np.random.default_rng(seed)
    X = np.column_stack(
        [
            rng.normal(size=150) * 10.0 ** rng.integers(-4, 12),
            rng.integers(-3, 4, 150),
            rng.integers(0, 30, 150) / 10,
            rng.integers(2**24 - 20, 2**24 + 20, 150),
        ]
    )
    y = np.exp((X - X.mean(axis=0)) / X.std(axis=0)).sum(axis=1)
    X[rng.random(X.shape) < gaps] = NAN
    return X, y


def fitted(kind, seed):
    X, y = table(seed, gaps=0.15 if kind in ("gaps", "forest") else 0)
    if kind == "boosted":
        return GradientBoostingRegressor(n_estimators=2).fit(X, y).estimators_[1, 0], X
    if kind in ("forest", "extra"):
        forest = RandomForestRegressor if kind == "forest" else ExtraTreesRegressor
        return forest(2, max_depth=5, random_state=seed).fit(X, y).estimators_[1], X
    criterion = kind if kind in ("absolute_error", "poisson") else "squared_error"
    model = DecisionTreeRegressor(criterion=criterion, max_leaf_nodes=30, random_state=seed)
    return model.fit(X, y), X


def probes(model, X):
    """For each branch, a row that reaches it, with values all around its threshold, and NaN."""
    reached, rows = model.decision_path(X.astype(np.float32)).toarray(), []
    for node, (feature, threshold) in enumerate(zip(model.tree_.feature, model.tree_.threshold)):
        if feature < 0:
            continue
        values = [NAN]
        if threshold < inf:
            near = np.float32(threshold)
            singles = [float(np.nextafter(near, np.float32(end))) for end in (-inf, inf)]
            marks = [threshold, float(near), *singles, *((s + float(near)) / 2 for s in singles)]
            values += [nextafter(mark, end) for mark in marks for end in (-inf, mark, inf)]
        for value in values:
            rows.append(X[reached[:, node].argmax()].copy())
            rows[-1][feature] = value
    return np.vstack([X, *rows])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "kind", ["plain", "gaps", "absolute_error", "poisson", "forest", "extra", "boosted"]
)
def test_it_predicts_exactly_as_the_original(kind, seed):
    model, X = fitted(kind, seed)
    tree, rows = from_sklearn(model), probes(model, X)
    expected = model.predict(rows).tolist()
    assert tree.predict(rows).tolist() == expected
    assert from_json(tree.to_json()).predict(rows).tolist() == expected
    exported = {}
    exec(tree.to_python(), exported)
    named = [dict(zip(tree.feature_names_in_, row)) for row in rows.tolist()]
    assert list(map(exported["predict"], named)) == expected
    assert tree.feature_importances_ == pytest.approx(model.feature_importances_, abs=1e-9)
    assert tree.n_leaves_ == model.get_n_leaves() == len(tree.rules())
    assert tree.to_svg(data=(X, model.predict(X)), highlight=X[0]).startswith("<svg")


def test_it_has_the_figures_of_our_own_tree():
    for criterion, leaf in ("squared_error", "mean"), ("absolute_error", "median"):
        model = DecisionTreeRegressor(criterion=criterion, max_depth=1).fit(TEN_X, TEN_Y)
        ours = regtree.RegressionTree(leaf=leaf, max_depth=1).fit(TEN_X, TEN_Y)
        assert from_sklearn(model).to_text().split("\n")[0] == ours.to_text().split("\n")[0]


def test_a_leaf_of_one_row_has_no_error():
    tree = from_sklearn(DecisionTreeRegressor().fit(*table(0)))
    assert {rule.fit.error for rule in tree.rules()} == {0}


def test_a_poisson_tree_has_its_deviance_and_its_events():
    tree = from_sklearn(DecisionTreeRegressor(criterion="poisson", max_depth=1).fit(TEN_X, TEN_Y))
    errors = [leaf.fit.error for leaf in tree.root_.children]
    assert sum(errors) / 10 == pytest.approx(evaluate(tree, TEN_X, TEN_Y).error)
    assert "73.07 events" in tree.to_text()


def shows_true_errors(model, X, y):
    """Tell whether the imported tree shows errors. Any that it shows must be true."""
    tree = from_json(from_sklearn(model).to_json())
    assert tree.predict(X).tolist() == model.predict(X).tolist()
    if "training" not in tree.to_text():
        return False
    reached = model.decision_path(X.astype(np.float32)).toarray().T
    for node, is_here in zip(tree.model_.nodes, reached, strict=True):
        targets = y[is_here == 1].tolist()
        error = tree.model_.loss.total(targets, [node.fit.value] * len(targets))
        assert node.fit.error == pytest.approx(error, rel=0.01, abs=1e-9)
    return True


def noisy_wave(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 9, (200, 2))
    return X, 5 + X[:, 0] / 3 + 2 * np.sin(X[:, 0]) + X[:, 1] / 9 + rng.normal(0, 0.3, 200)


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error", "poisson"])
@pytest.mark.parametrize("depth", [1, 4, None])
def test_an_ordinary_tree_shows_its_errors(criterion, depth):
    X, y = noisy_wave(0)
    for rows, targets in (X, y), (X.round(), y.round(1)), (X, 1e5 * y.round()):
        model = DecisionTreeRegressor(criterion=criterion, max_depth=depth, random_state=0)
        assert shows_true_errors(model.fit(rows, targets), rows, targets)


@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error", "poisson"])
def test_a_clipped_leaf_shows_no_error(criterion):
    X, y = noisy_wave(0)
    model = DecisionTreeRegressor(
        criterion=criterion, monotonic_cst=np.array([1, 0]), random_state=0
    )
    assert not shows_true_errors(model.fit(X, y), X, y)


@pytest.mark.parametrize("loss", ["squared_error", "absolute_error", "quantile", "huber"])
def test_a_booster_shows_no_error_of_its_gradients(loss):
    steps = np.array([[1.0], [2], [3], [4]]), np.array([0.0, 2, 8, 10])
    for X, y in noisy_wave(0), steps:
        model = GradientBoostingRegressor(loss=loss, n_estimators=1, max_depth=1).fit(X, y)
        is_shown = shows_true_errors(model.estimators_[0, 0], X, y - model.init_.predict(X))
        assert is_shown or loss != "squared_error"


def test_huge_targets_make_no_error_false():
    shown = []
    for seed in range(20):
        X, y = noisy_wave(seed)
        model = DecisionTreeRegressor(max_depth=4, random_state=0)
        assert not shows_true_errors(model.fit(X, y + 1e9), X, y + 1e9)
        y[0] = 1e9
        shown.append(shows_true_errors(model.fit(X, y), X, y))
    assert any(shown)


def test_a_rate_of_0_can_be_saved_and_evaluated():
    """Rounding leaves such a leaf in about one full tree of 300."""
    X, y = [[1], [2], [3]], [0.0, 0.0, 4.0]
    model = DecisionTreeRegressor(criterion="poisson").fit(X, y, sample_weight=[1, 1, 0])
    tree = from_json(from_sklearn(model).to_json())
    assert tree.predict(X) == [0, 0, 0]
    assert evaluate(tree, X, y).rmse == pytest.approx((16 / 3) ** 0.5)
    assert "training" not in tree.to_text()


@pytest.mark.parametrize("options", [{"bootstrap_features": True}, {"max_features": 3}])
def test_a_member_of_a_bag_takes_the_whole_row(options):
    X, y = table(0)
    bag = BaggingRegressor(n_estimators=4, random_state=0, **options).fit(X, y)
    frame = pd.DataFrame(X, columns=list("abcd"))
    members = zip(bag.estimators_, bag.estimators_features_)
    trees = [from_sklearn(member, frame.columns, columns=places) for member, places in members]
    assert np.mean([tree.predict(frame) for tree in trees], 0) == pytest.approx(bag.predict(X))
    with pytest.raises(RegtreeError, match="columns"):
        from_sklearn(bag.estimators_[0], ["a"], columns=bag.estimators_features_[0])


def test_a_structure_that_is_not_known_is_refused():
    model = DecisionTreeRegressor().fit(TEN_X, TEN_Y)
    model.tree_.threshold[0] = -inf
    with pytest.raises(RegtreeError, match="a split of a kind that regtree does not know"):
        from_sklearn(model)
    nodes = model.tree_.__getstate__()["nodes"]
    wider = np.zeros(len(nodes), [(name, float) for name in (*nodes.dtype.names, "slant")])
    model.tree_ = SimpleNamespace(__getstate__=lambda: {"nodes": wider})
    with pytest.raises(RegtreeError, match="nodes of a kind that regtree does not know"):
        from_sklearn(model)


def test_missing_values_are_mentioned_where_they_went_their_own_way():
    X = [[1], [2], [3], [4], [5], [NAN]]
    tree = from_sklearn(DecisionTreeRegressor().fit(X, [0, 8, 8, 8, 8, 0]), ["x"])
    assert ["is missing" in str(rule) for rule in tree.rules()] == [True, False]
    assert "missing" not in from_sklearn(DecisionTreeRegressor().fit(TEN_X, TEN_Y)).to_text()


def test_names_come_from_the_frame_or_the_caller():
    model = DecisionTreeRegressor().fit(pd.DataFrame({"a": [1, 2], "b": [7, 7]}), [0, 5])
    assert from_sklearn(model).predict([{"b": 7, "a": 2}]) == [5]
    tree = from_sklearn(model, ["c", "d"], target="price")
    assert tree.feature_names_in_ == ["c", "d"]
    assert "predicted price" in tree.to_svg()
    with pytest.raises(RegtreeError, match="2 features, but feature_names has 1"):
        from_sklearn(model, ["c"])
    with pytest.raises(RegtreeError, match="'c'"):
        from_sklearn(model, ["c", "c"])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (DecisionTreeClassifier().fit([[1], [2]], [0, 1]), "is a classifier"),
        (DecisionTreeRegressor().fit([[1], [2]], [[0, 1], [2, 3]]), "has 2 targets"),
        (DecisionTreeRegressor(), "not fitted yet"),
        (RandomForestRegressor(2).fit([[1], [2]], [0, 1]), r"estimators_\[0\]"),
        (None, "not NoneType"),
    ],
)
def test_what_cannot_be_imported_is_told_why(model, message):
    with pytest.raises(RegtreeError, match=message):
        from_sklearn(model)


@pytest.mark.parametrize("name", ["fit", "partition", "predictions", "importances", "pruning"])
def test_a_plot_of_a_tree_that_was_not_imported_says_how_to(name):
    model = DecisionTreeRegressor().fit(TEN_X, TEN_Y)
    data = () if name in ("importances", "pruning") else (TEN_X, TEN_Y)
    with pytest.raises(RegtreeError, match="from_sklearn"):
        getattr(regtree, f"plot_{name}")(model, *data)
