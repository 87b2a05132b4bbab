import random
import sys

import pytest

from examples import cart
from regtree import Branch, Cut, Fit, Leaf, RegressionTree, from_nodes
from tests.support import PENGUINS, ROOT, outside, rule_lines, run


def example(name, *arguments):
    return run(sys.executable, "-S", "-m", f"examples.{name}", *arguments, cwd=ROOT)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ten_points", "3.5000 <= Feature0 < 6.5000 => 6.7500"),
        ("bike_sharing", "6730.0000  <- best"),
        ("insurance_pricing", "events in exposure"),
        ("cart", "threshold=205.0"),
        ("chapter_9", "Generated data"),
        ("quadratic_leaves", "x < 1.9500 => 20.0000"),
    ],
)
def test_each_example_runs_with_nothing_installed(name, expected):
    assert expected in example(name)


def test_the_examples_take_the_original_files():
    assert "74 leaves, test RMSE 1495.6" in example("bike_sharing", outside("textbook/day.csv"))
    assert "merge: 281 nodes" in example("chapter_9", outside("textbook"))
    assert "344 rows" in example("ten_points", PENGUINS)


@pytest.mark.parametrize("seed", range(20))
def test_the_one_page_tree_has_the_librarys_rules(seed):
    rng = random.Random(seed)
    X = [[rng.randrange(40), rng.randrange(4), rng.randrange(900) / 4] for _ in range(120)]
    y = [a * b + rng.gauss(0, 20) for a, b, _ in X]

    def as_nodes(node):
        if isinstance(node, cart.Leaf):
            return Leaf(Fit.of(node.value))
        children = as_nodes(node.left), as_nodes(node.right)
        return Branch(Fit.of(0), Cut(node.feature, node.threshold), children)

    plain, tree = cart.grow(list(zip(X, y)), max_depth=3), RegressionTree(max_depth=3).fit(X, y)
    assert rule_lines(from_nodes(as_nodes(plain), tree.feature_names_in_)) == rule_lines(tree)
    assert [cart.predict(plain, x) for x in X] == tree.predict(X)
