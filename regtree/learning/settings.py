"""What the parameters ask for, and the growth of one tree under them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, inf

from ..inputs.constraints import Constraints, directions_of
from ..inputs.dataset import Dataset
from ..model.nodes import Fit, Node
from ..model.schema import Schema
from ..model.tree import Tree
from .cart.growth import Limits, Watcher, grow
from .cart.leaf import LeafModel
from .cart.search import Search
from .size.leaf_count import grow_best_first
from .splits import search_for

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
class SelfSizedLimits(Limits):
    """Two more stopping rules, which spare the work of splits that pruning would only undo.

    One is for when a leaf will cost `least_price` or more. `Sizing` explains `least_evidence`.
    """

    least_price: float = 0.0
    least_evidence: float = 0.0

    def before_search(self, fit: Fit, depth: int) -> str | None:
        if 0 < fit.error <= self.least_price:
            return "it has less error than another leaf would cost"
        return super().before_search(fit, depth)

    def after_search(self, fit: Fit, children: Sequence[Fit]) -> str | None:
        error_after = fit.error - fit.gain(children)
        if self.least_evidence and error_after > fit.error * exp(-self.least_evidence / fit.rows):
            return "its best split gains no more than luck could"
        return super().after_search(fit, children)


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
    def cross_validates(self) -> bool:
        """Whether cross-validation decides the size."""
        if self.pruning == "auto":
            return all(getattr(self, name) is None for name in LIMITS)
        return self.pruning is not None

    def limits(self, data: Dataset) -> Limits:
        """Return the stopping rules for a tree on this data."""
        limits = Limits(
            max_depth=inf if self.max_depth is None else self.max_depth,
            min_samples_split=self.min_samples_split or 2,
            min_samples_leaf=self.min_samples_leaf or self.leaf.min_rows(data),
            min_gain=self.min_gain or -inf,
        )
        if not self.cross_validates:
            return limits
        sizing = self.leaf.sizing(data)
        return SelfSizedLimits(
            max_depth=SELF_SIZED_DEPTH if self.max_depth is None else self.max_depth,
            min_samples_split=limits.min_samples_split,
            min_samples_leaf=self.min_samples_leaf or max(limits.min_samples_leaf, sizing.min_rows),
            min_gain=limits.min_gain,
            least_evidence=sizing.least_evidence if self.pruning == "auto" else 0.0,
        )

    def search(self, data: Dataset, limits: Limits) -> Search:
        """Return the search for a tree on this data."""
        directions = directions_of(self.constraints, [feature.name for feature in data.features])
        return search_for(data, self.leaf, directions, self.multiway, self.cross_validates)

    def grown(self, data: Dataset, limits: Limits, watcher: Watcher | None) -> Node:
        """Return the tree before any pruning."""
        search = self.search(data, limits)
        if self.max_leaf_nodes:
            return grow_best_first(search, limits, self.max_leaf_nodes, watcher)
        return grow(search, limits, watcher)

    def finished(self, root: Node, data: Dataset) -> Tree:
        """Return the tree that has these nodes, once they are pruned."""
        return Tree(self.leaf.finished(root, data), Schema(data.features), loss=self.leaf.loss)
