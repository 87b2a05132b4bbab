"""The kinds of leaf. A new one is a file in this folder and a line in `LEAF_MODELS`."""

from functools import cache
from importlib import import_module
from typing import Any

from ..leaf_model import LeafModel

LEAF_MODELS = {
    "mean": ("..mean", "MeanLeaf"),
    "median": (".quantile", "MedianLeaf"),
    "quantile": (".quantile", "QuantileLeaf"),
    "poisson": (".poisson", "PoissonLeaf"),
    "ols": (".ols", "OlsLeaf"),
    "linear": (".linear", "LinearLeaf"),
}
"""The module and the class of each. A program starts sooner if it imports only the one it uses."""


def leaf_class(name: str) -> Any:
    """Return the class of the leaf model with this name."""
    module, class_name = LEAF_MODELS[name]
    return getattr(import_module(module, __name__), class_name)


@cache
def named_leaf(name: str, quantile: float) -> LeafModel:
    """Return the leaf model with this name. It is made once, so settings that name it are equal."""
    leaf: LeafModel = leaf_class(name)(quantile) if name == "quantile" else leaf_class(name)()
    return leaf
