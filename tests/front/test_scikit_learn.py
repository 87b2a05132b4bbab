import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import BaggingRegressor, StackingRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from regtree import RegressionTree
from tests.support import mixed_table

X = np.random.default_rng(0).uniform(size=(150, 2))
Y = 1 + 3 * (X[:, 0] > 0.5) + X[:, 1]

CONTRADICTIONS = {"check_supervised_y_2d": "y may be one column, and that deserves no warning"}
WITH_FOLDS = {
    "check_sample_weight_equivalence_on_dense_data": "folds and least leaf sizes count rows, not weight"
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("tree", "more"), [(RegressionTree(pruning=None), {}), (RegressionTree(), WITH_FOLDS)], ids=repr
)
def test_only_checks_that_contradict_the_design_fail(tree, more):
    failed = {
        r["check_name"]: r["exception"]
        for r in check_estimator(tree, on_fail=None)
        if r["status"] == "failed"
    }
    assert failed.keys() == (CONTRADICTIONS | more).keys(), failed


@pytest.mark.parametrize("model", [
    make_pipeline(StandardScaler(), RegressionTree()),
    GridSearchCV(RegressionTree(), {"max_depth": [0, 3]}, n_jobs=2),
    BaggingRegressor(RegressionTree(max_depth=3), n_estimators=4, random_state=0),
    StackingRegressor([("tree", RegressionTree(leaf="linear")), ("ridge", Ridge())]),
    TransformedTargetRegressor(RegressionTree(), func=np.log, inverse_func=np.exp),
], ids=lambda model: type(model).__name__)  # fmt: skip
def test_it_works_inside_other_estimators(model):
    assert model.fit(X[:100], Y[:100]).score(X[100:], Y[100:]) > 0.8


def test_frames_with_text_cross_validate_and_clones_are_unfitted():
    rows, y = mixed_table(0)
    assert cross_val_score(RegressionTree(leaf="linear"), pd.DataFrame(rows), y).mean() > 0.4
    twin = clone(RegressionTree(max_depth=2, categorical=[0]).fit(X, Y))
    assert repr(twin) == "RegressionTree(max_depth=2, categorical=[0])"
