import copy
import pickle
from xml.etree import ElementTree

import pytest

from regtree import RegressionTree, from_json, steps
from tests.support import TEN_X, TEN_Y, chain, column


@pytest.fixture(scope="module")
def deep():
    return chain()


def test_a_chain_predicts_prunes_and_explains(deep):
    X, y = column(range(1200)), [x % 2 for x in range(1200)]
    assert deep.depth_ == 1199
    assert deep.predict(X) == y
    assert deep.pruned(X, y).n_leaves_ == deep.pruned(X, y, "merge").n_leaves_ == 1200
    assert deep.pruned(max_leaf_nodes=500).n_leaves_ in (499, 500)
    assert len(deep.explain([1199]).steps) == 1199
    assert "1,200 leaves" in steps(RegressionTree(pruning=None), X, y)


def test_a_chain_is_compared_copied_and_saved(deep):
    for twin in copy.deepcopy(deep), pickle.loads(pickle.dumps(deep)), from_json(deep.to_json()):
        assert twin == deep
        assert twin.root_ == deep.root_
        assert hash(twin.root_) == hash(deep.root_)
    assert deep != deep.pruned(max_leaf_nodes=1199)
    assert "depth 1199" in repr(deep)
    assert repr(deep.root_).startswith("Branch(")


def test_a_chain_is_printed_and_drawn(deep):
    assert len(deep.rules()) == 1200
    assert len(deep.to_text().splitlines()) == deep.to_dot(max_depth=None).count("->") + 1 == 2399
    boxes = ElementTree.fromstring(deep.to_svg(max_depth=None)).findall(".//*[@class='node leaf']")
    assert len(boxes) == 1200


def test_nodes_are_frozen():
    with pytest.raises(AttributeError):
        RegressionTree(max_depth=1).fit(TEN_X, TEN_Y).root_.children = ()
