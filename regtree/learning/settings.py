"""What the parameters ask for, and the growth of one tree under them."""

from dataclasses import dataclass
from math import inf

from ..inputs.dataset import Dataset
from ..model.nodes import Node
from .best_first import grow_best_first
from .growth import Limits, Watcher, grow
from .leaf_model import LeafModel
from .leaves.linear import LinearLeaf, LinearLimits
from .monotone import Constraints, MonotoneSearch
from .search import Search
from .splitters import search_for

LIMITS = (
    "max_depth",
    "max_leaf_nodes",
    "min_samples_split",
    "min_samples_leaf",
    "min_gain",
    "ccp_alpha",
)

SELF_SIZED_DEPTH = 50
"""The depth limit of a tree that sizes itself. On data such as a long wave, each split only peels a
few rows off one end, and without a limit the time would grow with the square of the rows."""


@dataclass(frozen=True)
class Settings:
    """The estimator's parameters, once they are checked."""

    leaf: LeafModel
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    min_gain: float | None = None
    ccp_alpha: float | None = None
    pruning: str | None = "auto"
    multiway: bool = False
    random_state: int = 0
    constraints: Constraints = ()

    @property
    def tests_itself(self) -> bool:
        """Whether the leaf model's own test decides the size."""
        return self.pruning == "auto" and isinstance(self.leaf, LinearLeaf)

    @property
    def cross_validates(self) -> bool:
        """Whether cross-validation decides the size."""
        if self.pruning == "auto":
            return not self.tests_itself and all(getattr(self, name) is None for name in LIMITS)
        return self.pruning is not None

    def limits(self, data: Dataset) -> Limits:
        """Return the stopping rules for a tree on this data."""
        deepest = SELF_SIZED_DEPTH if self.cross_validates else inf
        fewest = self.leaf.min_rows(data)
        if self.cross_validates:
            fewest = max(fewest, self.leaf.sizing(len(data.targets)).min_rows)
        limits = Limits(
            max_depth=deepest if self.max_depth is None else self.max_depth,
            min_samples_split=self.min_samples_split or 2,
            min_samples_leaf=self.min_samples_leaf or fewest,
            min_gain=self.min_gain or -inf,
        )
        if isinstance(self.leaf, LinearLeaf):
            return LinearLimits(**vars(limits), tested=self.tests_itself)
        return limits

    def search(self, data: Dataset, limits: Limits) -> Search:
        """Return the search for a tree on this data."""
        sizes_itself = self.cross_validates or self.tests_itself
        leaf = self.leaf.prepared(data)
        search = search_for(data, leaf, limits.min_samples_leaf, self.multiway, sizes_itself)
        if any(direction for _, direction in self.constraints):
            return MonotoneSearch(search, self.constraints)
        return search

    def grown(self, data: Dataset, limits: Limits, watcher: Watcher | None) -> Node:
        """Return the tree before any pruning."""
        search = self.search(data, limits)
        if self.max_leaf_nodes:
            root = grow_best_first(search, limits, self.max_leaf_nodes, watcher)
        else:
            root = grow(search, limits, watcher)
        return (
            search.leaf_model.finished(root) if isinstance(search.leaf_model, LinearLeaf) else root
        )
