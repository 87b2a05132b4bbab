"""The kinds of leaf. A new one is a file in this folder and a line in `LEAF_MODELS`."""

from ..leaf_model import LeafModel
from ..mean import MeanLeaf
from .linear import LinearLeaf
from .median import MedianLeaf
from .ols import OlsLeaf

LEAF_MODELS: dict[str, LeafModel] = {
    "mean": MeanLeaf(),
    "median": MedianLeaf(),
    "ols": OlsLeaf(),
    "linear": LinearLeaf(),
}
