"""The kinds of leaf. A new one is a file in this folder and a line in `LEAF_MODELS`."""

from ..leaf_model import LeafModel
from ..mean import MeanLeaf
from .linear import LinearLeaf
from .ols import OlsLeaf
from .poisson import PoissonLeaf
from .quantile import MedianLeaf, QuantileLeaf

LEAF_MODELS: dict[str, LeafModel] = {
    "mean": MeanLeaf(),
    "median": MedianLeaf(),
    "quantile": QuantileLeaf(),
    "poisson": PoissonLeaf(),
    "ols": OlsLeaf(),
    "linear": LinearLeaf(),
}
