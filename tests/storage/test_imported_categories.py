"""The categorical splits of scikit-learn 1.10 are imported as groups."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

from regtree import RegtreeError, from_json, from_sklearn
from tests.support import NAN, rule_lines


def test_stores_are_grouped():
    X, y = np.array([[1], [2], [3], [4]]), [10, 90, 10, 90]
    tree = from_sklearn(DecisionTreeRegressor(categorical_features=[0]).fit(X, y), ["store"])
    assert tree.predict(X).tolist() == y
    assert rule_lines(tree) == ["store in {1, 3} => 10.0000", "store in {2, 4} => 90.0000"]
    assert "1, 3" in tree.to_svg()


def table(seed):
    """Text, codes that sort in another order as text, and a number, each with gaps."""
    rng = np.random.default_rng(seed)
    town, store, size = rng.integers(0, 70, 400), rng.integers(5, 15, 400), rng.normal(size=400)
    y = rng.normal(size=70)[town] + store % 3 + size
    X = pd.DataFrame({"size": size, "town": [f"town {each}" for each in town], "store": store})
    return X.mask(rng.random(X.shape) < 0.1 * (seed % 2)), y


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", [DecisionTreeRegressor, ExtraTreeRegressor])
def test_it_predicts_exactly_as_the_original(kind, seed):
    X, y = table(seed)
    model = kind(categorical_features=["town", "store"], max_depth=7, random_state=seed).fit(X, y)
    tree = from_json(from_sklearn(model).to_json())
    others, _ = table(9)
    rows = pd.concat([X, others, X.assign(town="new"), X.assign(store=99)])
    expected = model.predict(rows).tolist()
    assert tree.predict(rows).tolist() == expected
    exported = {}
    exec(tree.to_python(), exported)
    assert list(map(exported["predict"], rows.to_dict("records"))) == expected
    assert tree.to_svg(data=(X, y)).startswith("<svg")
    assert "training RMSE" in tree.to_text()


@pytest.mark.parametrize("kind", [RandomForestRegressor, ExtraTreesRegressor])
def test_a_member_of_a_forest_needs_its_labels(kind):
    X, y = table(1)
    forest = kind(1, categorical_features=["town", "store"], random_state=0).fit(X, y)
    with pytest.raises(RegtreeError, match=r"categories=\{'town'"):
        from_sklearn(forest.estimators_[0], X.columns)
    tree = from_sklearn(forest.estimators_[0], X.columns, categories=X)
    assert tree.predict(X).tolist() == forest.predict(X).tolist()


def test_a_category_that_would_be_missing_here_is_refused():
    for gap in None, "":
        X = np.array([["a"], [gap], [NAN]], dtype=object)
        model = DecisionTreeRegressor(categorical_features=[0]).fit(X, [1, 2, 3])
        with pytest.raises(RegtreeError, match="Replace it with NaN"):
            from_sklearn(model)
