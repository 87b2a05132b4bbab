"""What plugs into the plain path: leaf models, losses and stopping rules."""

from dataclasses import dataclass

import pytest

from regtree import (
    Constant,
    LeafModel,
    LinearLeaf,
    MeanLeaf,
    RegressionTree,
    RegtreeError,
    from_json,
)
from regtree.api.parameters import training_data_for
from regtree.learning.cart.growth import Limits, grow
from regtree.learning.cart.search import Search, Splitter
from regtree.model.losses import AbsoluteError
from tests.support import TEN_X, TEN_Y, column, grown


class Largest(MeanLeaf):
    def fit(self, sample):
        return Constant(max(sample.targets))


class MeanJudgedBySize(MeanLeaf):
    loss = AbsoluteError()


def test_a_subclass_of_a_built_in_leaf_decides_the_values_and_the_cuts():
    x, y = range(6), [0, 0, 0, 4, 5, 9]
    assert grown(x, y, max_depth=1).predict(column(x)) == [0, 0, 0, 6, 6, 6]
    assert grown(x, y, leaf=Largest(), max_depth=1).predict(column(x)) == [0, 0, 0, 9, 9, 9]
    y = [9, 0, 0, 0, 6, 6, 6, 6, 6, 6]
    assert grown(range(10), y, max_depth=1).root_.split.threshold == 3.5
    assert grown(range(10), y, leaf=Largest(), max_depth=1).root_.split.threshold == 0.5
    assert grown("abc", [0, 0, 9], leaf=MeanJudgedBySize(), max_depth=0).root_.fit.error == 12


def test_a_subclass_of_the_linear_leaf_is_the_one_that_grows_the_tree():
    class Roomy(LinearLeaf):
        def min_rows(self, data):
            return 30

    tree = RegressionTree(leaf=Roomy()).fit(column(range(100)), [abs(x - 15) for x in range(100)])
    assert min(leaf.fit.rows for leaf in tree.model_.leaves) >= 30


def plain_search():
    data = training_data_for(RegressionTree().get_params(), TEN_X, TEN_Y)
    return Search(data, MeanLeaf(), [Splitter(data, feature=0)])


def test_a_stopping_rule_is_one_more_if():
    @dataclass(frozen=True)
    class GoodEnough(Limits):
        def before_search(self, fit, depth):
            return "it is good enough" if fit.error < 2 else super().before_search(fit, depth)

    assert grow(plain_search(), GoodEnough()) == grown(range(1, 11), TEN_Y, max_depth=1).root_


def test_a_leaf_model_that_returns_a_bare_number_is_told_what_to_return():
    class Bare(LeafModel):
        def fit(self, sample):
            return max(sample.targets)

    with pytest.raises(RegtreeError, match=r"Bare.fit returned 9.05. Return Constant\(value\)"):
        RegressionTree(leaf=Bare(), max_depth=1).fit(TEN_X, TEN_Y)


@pytest.mark.parametrize("kind", [Largest, LinearLeaf])
def test_a_class_in_place_of_a_leaf_model_is_told_to_add_brackets(kind):
    with pytest.raises(RegtreeError, match=rf"Write leaf={kind.__name__}\(\)"):
        RegressionTree(leaf=kind).fit(TEN_X, TEN_Y)


def test_an_unclamped_leaf_stays_so_when_a_loaded_tree_is_fitted_again():
    x, y = column(range(40)), range(0, 80, 2)
    tree = from_json(RegressionTree(leaf=LinearLeaf(clamp=False)).fit(x, y).to_json())
    assert tree.fit(x, y).predict_one([1000]) == pytest.approx(2000, rel=1e-3)


def test_categorical_may_be_a_generator():
    tree = RegressionTree(categorical=(key for key in [0]), max_depth=1)
    for _ in range(2):
        assert tree.fit(TEN_X, TEN_Y).model_.features[0].kind == "category"
        assert from_json(tree.to_json()).categorical == (0,)
