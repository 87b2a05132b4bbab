"""The kinds of leaf. A new one is a file in this folder and a line in `LEAF_MODELS`."""

from regtree.learning.leaf_model import LeafModel
from regtree.learning.leaves.linear import LinearLeaf
from regtree.learning.leaves.mean import MeanLeaf
from regtree.learning.leaves.median import MedianLeaf
from regtree.learning.leaves.ols import OlsLeaf

LEAF_MODELS: dict[str, LeafModel] = {
    "mean": MeanLeaf(),
    "median": MedianLeaf(),
    "ols": OlsLeaf(),
    "linear": LinearLeaf(),
}
