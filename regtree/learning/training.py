"""From a dataset to a finished tree: grow it, choose its size, and prune it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import NamedTuple

from ..errors import RegtreeError
from ..inputs.dataset import Dataset
from ..model.nodes import Node
from ..model.paths import Place, trimmed
from ..model.tree import Size, Tree
from .best_first import grow_best_first
from .growth import Limits, Watcher, grow
from .leaf_model import LeafModel
from .leaves.linear import LinearLeaf, LinearLimits
from .pruning import with_penalty
from .search import Search
from .sizing import chosen, size_table
from .splitters import search_for

LIMITS = (
    "max_depth",
    "max_leaf_nodes",
    "min_samples_split",
    "min_samples_leaf",
    "min_gain",
    "ccp_alpha",
)

SMALLEST, LARGEST = 1e-70, 1e70
"""The sizes of target and weight for which a gain, the square of their product, fits in a float."""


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
        limits = Limits(
            max_depth=inf if self.max_depth is None else self.max_depth,
            min_samples_split=self.min_samples_split or 2,
            min_samples_leaf=self.min_samples_leaf or self.leaf.min_rows(data),
            min_gain=self.min_gain or -inf,
        )
        if isinstance(self.leaf, LinearLeaf):
            return LinearLimits(**vars(limits), tested=self.tests_itself)
        return limits

    def search(self, data: Dataset, limits: Limits) -> Search:
        """Return the search for a tree on this data."""
        sizes_itself = self.cross_validates or self.tests_itself
        leaf = self.leaf.prepared(data)
        return search_for(data, leaf, limits.min_samples_leaf, self.multiway, sizes_itself)

    def grown(self, data: Dataset, limits: Limits, watcher: Watcher | None) -> Node:
        """Return the tree before any pruning."""
        search = self.search(data, limits)
        if self.max_leaf_nodes:
            root = grow_best_first(search, limits, self.max_leaf_nodes, watcher)
        else:
            root = grow(search, limits, watcher)
        return search.leaf.finished(root) if isinstance(search.leaf, LinearLeaf) else root


class Training(NamedTuple):
    """A finished `tree`, and how it came about. A `penalty` of None means that it was not pruned."""

    tree: Tree
    limits: Limits
    grown: Node
    penalty: float | None


def train(data: Dataset, settings: Settings, watcher: Watcher | None = None) -> Training:
    """Return the tree that the settings ask for. The data must be `in_order`."""
    check_sizes(data)
    if settings.cross_validates and len(data.targets) > 1:
        return best_training(data, settings, watcher)
    limits = settings.limits(data)
    grown, penalty = settings.grown(data, limits, watcher), settings.ccp_alpha or None
    root = with_penalty(grown, penalty).node if penalty else grown
    return Training(Tree(root, data.features, loss=settings.leaf.loss), limits, grown, penalty)


def check_sizes(data: Dataset) -> None:
    """Refuse targets or weights so large or so small that their errors would not fit in a float."""
    for name, values in ("target", data.targets), ("weight", data.weights or [1.0]):
        largest = max(max(values), -min(values))
        if largest and not SMALLEST <= largest <= LARGEST:
            raise RegtreeError(
                f"The largest {name} has the size {largest:.3g}, and it must be from {SMALLEST:g} "
                f"to {LARGEST:g}. Multiply or divide every {name} by one power of ten."
            )


def train_each(
    data: Dataset, choices: Sequence[Settings], watcher: Watcher | None = None
) -> Iterator[Tree]:
    """Yield a tree for each of the settings.

    A stopping rule never changes a split; it only forbids it. So where the settings differ only in
    `min_samples_split` and `min_gain`, one tree is grown and the others are cut from it.
    """
    grown: dict[Settings, Tree] = {}
    fewest = min(settings.min_samples_split or 2 for settings in choices)
    for settings in choices:
        is_linear = isinstance(settings.leaf, LinearLeaf)
        if settings.cross_validates or settings.ccp_alpha or settings.max_leaf_nodes or is_linear:
            yield train(data, settings, watcher).tree
            continue
        loosest = replace(settings, min_samples_split=fewest, min_gain=None)
        if loosest not in grown:
            grown[loosest] = train(data, loosest, watcher).tree
        yield replace(grown[loosest], root=stopped(grown[loosest].root, settings.limits(data)))


def stopped(root: Node, limits: Limits) -> Node:
    """Return the tree without the splits that the stopping rules forbid."""

    def may_split(place: Place) -> bool:
        fit, children = place.node.fit, [child.fit for child in place.node.children]
        return not (limits.before_search(fit, place.depth) or limits.after_search(fit, children))

    return trimmed(root, may_split)


def best_training(data: Dataset, settings: Settings, watcher: Watcher | None) -> Training:
    """Cross-validate the size and, under "auto", the least rows in a leaf too."""

    def tried(min_rows: int) -> tuple[Training, Size]:
        limits = replace(settings.limits(data), min_samples_leaf=min_rows)
        grown_on = partial(settings.grown, limits=limits, watcher=watcher)
        grown, loss = grown_on(data), settings.leaf.loss
        sizes = size_table(grown, data, grown_on, loss, settings.random_state)
        size = chosen(sizes, one_se=settings.pruning == "1se")
        penalty = max(size.penalty, settings.ccp_alpha or 0.0)
        tree = Tree(with_penalty(grown, penalty).node, data.features, loss=loss, sizes=tuple(sizes))
        return Training(tree, limits, grown, penalty), size

    def is_held_back(training: Training) -> bool:
        fits = [leaf.fit for leaf in training.tree.leaves]
        small = sum(fit.error for fit in fits if fit.rows < 2 * training.limits.min_samples_leaf)
        return small > sum(fit.error for fit in fits) / 3

    floor = least = settings.limits(data).min_samples_leaf
    if settings.pruning == "auto" and not settings.multiway:
        least = max(
            floor, round(len(data.targets) ** (1 / 3) / 2.5), min(6, len(data.targets) // 20)
        )
    best, is_promising = tried(least), True
    while least > floor and is_promising and is_held_back(best[0]):
        finer = tried(least := max(floor, round(least / 3)))
        is_promising = finer[1].cv_error < best[1].cv_error - best[1].standard_error
        best = min(best, finer, key=lambda trial: trial[1].cv_error)
    return best[0]
