"""What the parameters ask for: the limits, the search and the growth of one tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import exp, inf

from ..errors import RegtreeError
from ..inputs.arguments import Constraints, directions_of
from ..inputs.dataset import Dataset
from ..model.nodes import Fit, Node
from ..model.tree import Tree
from .cart.growth import Limits, Watcher, grow
from .cart.leaf import LeafModel
from .cart.search import Search
from .leaves import SplineLeaf
from .size.choice import BalancedSearch
from .size.leaf_count import grow_best_first
from .size.path import Grown
from .splits import search_for

LIMITS = (
    "max_depth",
    "max_leaf_nodes",
    "min_samples_split",
    "min_samples_leaf",
    "min_gain",
    "ccp_alpha",
    "max_error",
)

OF_ONE_SPLIT = ("min_samples_split", "min_samples_leaf", "min_gain", "multiway")
"""The parameters that mean nothing where the knots are placed together."""


@dataclass(frozen=True)
class WaryLimits(Limits):
    """One more stopping rule, which spares the work of splits that pruning would only undo."""

    least_evidence: float = 0.0

    def after_search(self, fit: Fit, children: Sequence[Fit]) -> str | None:
        error_after = fit.error - fit.gain(children)
        if self.least_evidence and error_after > fit.error * exp(-self.least_evidence / fit.rows):
            return "its best split gains no more than luck could"
        return super().after_search(fit, children)


@dataclass(frozen=True)
class Settings:
    """The estimator's parameters that say how to learn, once they are checked."""

    leaf: LeafModel
    max_depth: int | None
    max_leaf_nodes: int | None
    min_samples_split: int | None
    min_samples_leaf: int | None
    min_gain: float | None
    ccp_alpha: float | None
    max_error: float | None
    pruning: str | None
    multiway: bool
    random_state: int
    monotonic_cst: Constraints
    n_jobs: int | None

    def __post_init__(self) -> None:
        if self.max_error is not None and not self.is_spline:
            raise RegtreeError('max_error needs leaf="spline" (--leaf spline).')
        for name in OF_ONE_SPLIT:
            if self.is_spline and getattr(self, name):
                raise RegtreeError(
                    f"A spline places its knots together, so it takes no {name}. "
                    "Limit it with max_leaf_nodes or max_error."
                )

    @property
    def is_spline(self) -> bool:
        """Whether the leaves are fitted together, so that no tree is a larger one cut back."""
        return isinstance(self.leaf, SplineLeaf)

    @property
    def cross_validates(self) -> bool:
        """Whether cross-validation decides the size."""
        if self.pruning == "auto":
            return all(getattr(self, name) is None for name in LIMITS)
        return self.pruning is not None

    def limits(self, data: Dataset) -> Limits:
        """Return the stopping rules for a tree on this data."""
        is_automatic = self.cross_validates and self.pruning == "auto"
        fewest = self.leaf.floor if self.cross_validates else self.leaf.min_rows
        return WaryLimits(
            max_depth=inf if self.max_depth is None else self.max_depth,
            min_samples_split=self.min_samples_split or 2,
            min_samples_leaf=self.min_samples_leaf or fewest(data),
            min_gain=self.min_gain or -inf,
            least_evidence=self.leaf.least_evidence(data) if is_automatic else 0.0,
        )

    def search(self, data: Dataset) -> Search:
        """Return the search for a tree on this data."""
        if self.is_spline:
            raise RegtreeError(
                "A spline places its knots together, so it has no steps of growth to show. "
                'To see lines cut one step at a time, use leaf="ols" (--leaf ols).'
            )
        directions = directions_of(self.monotonic_cst, data.schema.names)
        kind = BalancedSearch if self.cross_validates and self.max_depth is None else Search
        return search_for(kind, data, self.leaf, directions, self.multiway, self.cross_validates)

    @property
    def lowers_its_floor(self) -> bool:
        """Whether a tree that sizes itself starts with large leaves, and then tries smaller."""
        return self.pruning == "auto" and not self.multiway and not self.is_spline

    @property
    def grow(self) -> Callable[[Search, Limits, Watcher | None], Node]:
        """The way to grow the tree, before any pruning."""
        return partial(grow_best_first, self.max_leaf_nodes) if self.max_leaf_nodes else grow

    def grown(self, limits: Limits, data: Dataset, watcher: Watcher | None) -> Grown:
        """Return the tree on this data, as it stands for every size that validation may choose."""
        if self.is_spline:
            return self.splines(data)
        return Grown(self.grow(self.search(data), limits, watcher))

    def splines(self, data: Dataset) -> Grown:
        """Return the splines with ever more pieces, which take the place of a grown tree."""
        from .leaves.spline_trees import splines

        most = self.max_leaf_nodes
        if self.max_depth is not None:  # the tree is balanced, and has fewer leaves than rows
            room = 2 ** min(self.max_depth, len(data.targets).bit_length())
            most = min(most or room, room)
        directions = directions_of(self.monotonic_cst, data.schema.names)
        return splines(data, directions[0], most, self.max_error)

    def finished(self, root: Node, data: Dataset) -> Tree:
        """Return the tree that has these nodes, once they are pruned."""
        return Tree(self.leaf.finished(root, data), data.schema, self.leaf.loss)
