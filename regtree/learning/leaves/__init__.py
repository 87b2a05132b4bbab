"""The kinds of leaf. A new one is a file in this folder and a line in `LEAF_MODELS`."""

from importlib import import_module
from typing import Any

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
