"""Regression trees in pure Python, to read, draw and take anywhere.

>>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [5, 5, 9, 9])
>>> tree.print_rules()
Feature0 < 2.5000 => 5.0000
Feature0 >= 2.5000 => 9.0000
"""

from importlib import import_module
from typing import TYPE_CHECKING

from regtree.errors import RegtreeError
from regtree.front.estimator import RegressionTree, from_json, load
from regtree.learning.leaf_model import LeafModel
from regtree.learning.leaves.linear import LinearLeaf
from regtree.learning.sample import Sample
from regtree.model.nodes import Branch, Leaf
from regtree.model.predictions import Constant, Equation

if TYPE_CHECKING:
    from regtree.front.evaluation import cross_validate, evaluate, train_test_split
    from regtree.front.narration import steps
    from regtree.front.plotting import plot_fit, plot_importances, plot_partition, plot_predictions, plot_pruning
    from regtree.front.reading import read_table
    from regtree.front.selection import compare, tune
    from regtree.outputs.rules import Rule

__version__ = "0.1.0"
__all__ = [
    "Branch", "Constant", "Equation", "Leaf", "LeafModel", "LinearLeaf", "RegressionTree",
    "RegtreeError", "Rule", "Sample", "compare", "cross_validate", "evaluate", "from_json", "load",
    "plot_fit", "plot_importances", "plot_partition", "plot_predictions", "plot_pruning",
    "read_table", "steps", "train_test_split", "tune",
]  # fmt: skip

_ON_FIRST_USE = {
    "front.evaluation": "cross_validate evaluate train_test_split",
    "front.narration": "steps",
    "front.plotting": "plot_fit plot_importances plot_partition plot_predictions plot_pruning",
    "front.reading": "read_table",
    "front.selection": "compare tune",
    "outputs.rules": "Rule",
}

if not TYPE_CHECKING:  # hidden from type checkers, which would otherwise accept any name

    def __getattr__(name: str) -> object:
        for module, names in _ON_FIRST_USE.items():
            if name in names.split():
                return getattr(import_module(f"regtree.{module}"), name)
        raise AttributeError(f"module 'regtree' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
