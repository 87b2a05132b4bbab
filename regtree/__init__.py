"""Regression trees in pure Python, to read, draw and take anywhere.

>>> from regtree import RegressionTree
>>> RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [5, 5, 9, 9]).print_rules()
Feature0 < 2.5000 => 5.0000
Feature0 >= 2.5000 => 9.0000
"""

import sys

if sys.version_info < (3, 14):  # noqa: UP036
    raise ImportError("regtree needs Python 3.14 or later. Run it with a newer Python.")

TYPE_CHECKING = False  # as in `typing`, without the wait to import it
if TYPE_CHECKING:  # type checkers and PyInstaller follow these, though they never run
    from .api.estimator import RegressionTree as RegressionTree
    from .api.evaluation import cross_validate as cross_validate
    from .api.evaluation import evaluate as evaluate
    from .api.evaluation import train_test_split as train_test_split
    from .api.plots import plot_fit as plot_fit
    from .api.plots import plot_importances as plot_importances
    from .api.plots import plot_partition as plot_partition
    from .api.plots import plot_predictions as plot_predictions
    from .api.plots import plot_pruning as plot_pruning
    from .api.plots import plot_residuals as plot_residuals
    from .api.read_table import read_table as read_table
    from .api.selection import compare as compare
    from .api.selection import tune as tune
    from .api.stability import stability as stability
    from .api.steps import steps as steps
    from .api.trees import from_json as from_json
    from .api.trees import from_nodes as from_nodes
    from .api.trees import from_sklearn as from_sklearn
    from .api.trees import load as load
    from .errors import RegtreeError as RegtreeError
    from .learning.cart.leaf import LeafModel as LeafModel
    from .learning.cart.leaf import MeanLeaf as MeanLeaf
    from .learning.cart.sample import Sample as Sample
    from .learning.leaves.linear import LinearLeaf as LinearLeaf
    from .model.nodes import Branch as Branch
    from .model.nodes import Fit as Fit
    from .model.nodes import Leaf as Leaf
    from .model.predictions import Constant as Constant
    from .model.predictions import Equation as Equation
    from .model.schema import Feature as Feature
    from .model.splits import Cut as Cut
    from .model.splits import Groups as Groups
    from .outputs.text.rules import Rule as Rule

__version__ = "0.3.0"

_PUBLIC = {
    "errors": "RegtreeError",
    "api.estimator": "RegressionTree",
    "api.evaluation": "cross_validate evaluate train_test_split",
    "api.trees": "from_json from_nodes from_sklearn load",
    "api.stability": "stability",
    "api.steps": "steps",
    "api.plots": (
        "plot_fit plot_importances plot_partition plot_predictions plot_pruning plot_residuals"
    ),
    "api.read_table": "read_table",
    "api.selection": "compare tune",
    "learning.cart.leaf": "LeafModel MeanLeaf",
    "learning.leaves.linear": "LinearLeaf",
    "learning.cart.sample": "Sample",
    "model.nodes": "Branch Fit Leaf",
    "model.predictions": "Constant Equation",
    "model.schema": "Feature",
    "model.splits": "Cut Groups",
    "outputs.text.rules": "Rule",
}
"""The public names, by the module that is imported when one of them is first used."""

if not TYPE_CHECKING:  # hidden from type checkers, which would otherwise accept any name
    __all__ = " ".join(_PUBLIC.values()).split()

    def __getattr__(name: str) -> object:
        for module, names in _PUBLIC.items():
            if name in names.split():
                from importlib import import_module

                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
