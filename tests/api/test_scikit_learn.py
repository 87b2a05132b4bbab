import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import AdaBoostRegressor, BaggingRegressor, StackingRegressor
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.linear_model import RANSACRegressor, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from regtree import RegressionTree, RegtreeError, from_json, train_test_split
from tests.support import mixed_table

X = np.random.default_rng(0).uniform(size=(150, 2))
Y = 1 + 3 * (X[:, 0] > 0.5) + X[:, 1]

CONTRADICTIONS = {"check_supervised_y_2d": "y may be one column, and that deserves no warning"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("tree", [RegressionTree(pruning=None), RegressionTree()], ids=repr)
def test_only_checks_that_contradict_the_design_fail(tree):
    failed = {
        r["check_name"]: r["exception"]
        for r in check_estimator(tree, on_fail=None)
        if r["status"] == "failed"
    }
    assert failed.keys() == CONTRADICTIONS.keys(), failed


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), RegressionTree()),
        GridSearchCV(RegressionTree(), {"max_depth": [0, 3]}, n_jobs=2),
        BaggingRegressor(RegressionTree(max_depth=3), n_estimators=4, random_state=0),
        StackingRegressor([("tree", RegressionTree(leaf="linear")), ("ridge", Ridge())]),
        TransformedTargetRegressor(RegressionTree(), func=np.log, inverse_func=np.exp),
    ],
    ids=lambda model: type(model).__name__,
)
def test_it_works_inside_other_estimators(model):
    assert model.fit(X[:100], Y[:100]).score(X[100:], Y[100:]) > 0.8


def test_frames_with_text_cross_validate_and_clones_are_unfitted():
    rows, y = mixed_table(0)
    assert cross_val_score(RegressionTree(leaf="linear"), pd.DataFrame(rows), y).mean() > 0.6
    twin = clone(RegressionTree(max_depth=2, categorical=[0]).fit(X, Y))
    assert repr(twin) == "RegressionTree(max_depth=2, categorical=[0])"


FORMS = {
    "lists": X.tolist(),
    "arrays": X,
    "pandas": pd.DataFrame(X, columns=["a", "b"]),
    "polars": pl.DataFrame(X, schema=["a", "b"]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [*FORMS, "table"])
def test_stacking_and_transformed_targets_take_any_input(form):
    rows, y = FORMS.get(form), Y.tolist()
    if form == "table":
        rows, _, y, _ = train_test_split({"a": X[:, 0], "b": X[:, 1]}, y)
    for model in (
        StackingRegressor([("tree", RegressionTree(max_depth=3))]),
        TransformedTargetRegressor(RegressionTree(), func=np.log, inverse_func=np.exp),
    ):
        assert model.fit(rows, y).score(rows, y) > 0.9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
def test_features_are_chosen_by_their_importances(form):
    tree = RegressionTree(max_depth=3)
    for selector in RFE(tree, n_features_to_select=1), SelectFromModel(tree):
        assert selector.fit(FORMS[form], Y.tolist()).get_support().tolist() == [True, False]
    boosted = AdaBoostRegressor(tree, n_estimators=3, random_state=0).fit(FORMS[form], Y)
    assert boosted.feature_importances_[0] > 0.8


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("prefit", [False, True])
def test_a_selector_knows_the_names_of_what_it_chose(prefit):
    frame = FORMS["pandas"]
    selector = SelectFromModel(RegressionTree(max_depth=3).fit(frame, Y), prefit=prefit)
    assert selector.fit(frame, Y).get_feature_names_out().tolist() == ["a"]
    assert selector.set_output(transform="pandas").transform(frame).equals(frame[["a"]])


def test_a_fitted_tree_selects_with_no_further_fit():
    tree = RegressionTree(max_depth=3).fit(X, Y)
    assert SelectFromModel(tree, prefit=True).transform(X).tolist() == X[:, :1].tolist()


def test_a_trees_names_can_name_another():
    names = RegressionTree(max_depth=1).fit(FORMS["pandas"], Y).feature_names_in_
    tree = pickle.loads(pickle.dumps(RegressionTree(max_depth=1).fit(X, Y, feature_names=names)))
    assert tree.feature_names_in_ == ["a", "b"]
    assert FORMS["pandas"][names].shape == X.shape


def test_a_tree_that_the_user_made_still_gives_lists():
    tree = RegressionTree(max_depth=1).fit(X, Y)
    assert (tree.feature_importances_, type(tree.predict([[0, 0]]))) == ([1, 0], list)


def test_ransac_seeds_it_with_a_random_state():
    model = RANSACRegressor(RegressionTree(), min_samples=60, max_trials=3, random_state=0)
    assert model.fit(X, Y).score(X, Y) > 0.95
    assert from_json(model.estimator_.to_json()) == model.estimator_


def test_shap_explains_it():
    import shap

    tree = RegressionTree(max_depth=1).fit(X, Y)
    values = shap.KernelExplainer(tree.predict, X[:20]).shap_values(X[:1], silent=True)
    assert values[0] == pytest.approx([tree.predict(X[:1])[0] - tree.predict(X[:20]).mean(), 0])


def test_the_not_fitted_error_is_of_both_kinds_and_can_be_pickled():
    with pytest.raises(NotFittedError) as caught:
        RegressionTree().predict(X)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), RegtreeError)


def test_metadata_is_routed_to_it():
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), RegressionTree())
        assert cross_val_score(pipeline, X, Y, error_score="raise").min() > 0.8
        pipeline[0].set_fit_request(sample_weight=False)
        pipeline.fit(X, Y, sample_weight=X[:, 0] > 0.5)
    assert pipeline.predict(X).min() > 3


def test_an_exposure_is_routed_to_fit_and_score():
    from sklearn import config_context
    from sklearn.model_selection import cross_val_score

    years = np.tile([1.0, 2.0, 4.0], 20)
    X = np.tile([[0.0], [1.0]], (30, 1))
    tree, counts = RegressionTree(leaf="poisson", max_depth=1), years * (10 + 30 * X[:, 0])
    with config_context(enable_metadata_routing=True):
        assert min(cross_val_score(tree, X, counts, params={"exposure": years})) > 0.999


@pytest.mark.parametrize("jobs", [None, 2])
def test_a_search_that_would_score_without_the_exposure_is_stopped(jobs):
    years = np.tile([1.0, 2.0, 4.0], 50)
    counts = np.round(years * Y * 10)
    search = GridSearchCV(RegressionTree(leaf="poisson"), {"max_depth": [0, 2]}, n_jobs=jobs)
    with pytest.raises(ValueError, match="enable_metadata_routing=True"):
        search.fit(X, counts, exposure=years)
    with sklearn.config_context(enable_metadata_routing=True):
        assert search.fit(X, counts, exposure=years).best_params_ == {"max_depth": 2}
    assert clone(search.best_estimator_).fit(X, counts, exposure=years) == search.best_estimator_
