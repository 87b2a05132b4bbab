"""From a dataset to a finished tree: grow it, choose its size, prune it and measure it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..inputs.dataset import Dataset
from ..model.nodes import Node
from ..model.paths import Place, trimmed
from ..model.tree import Tree
from .cart.growth import Limits, Watcher
from .cart.pruning import with_penalty
from .settings import Settings
from .size.choice import self_sized
from .validation.folds import FOLDS, Validation


class Training(NamedTuple):
    """A finished `tree`, the `limits` that it grew under, and the tree as it was `grown`.

    A `penalty` of None means that it was not pruned.
    """

    tree: Tree
    limits: Limits
    grown: Node
    penalty: float | None


def train(
    data: Dataset, settings: Settings, watcher: Watcher | None = None, folds: int | None = None
) -> Training:
    """Return the tree that the settings ask for. The data must be `in_order`.

    A tree that sizes itself may not need every fold. Given a number of `folds`, it is measured on
    all of them even so, which lets it be compared with other trees.
    """
    if settings.cross_validates and len(data.targets) > 1:
        validation = Validation(data, settings.random_state, folds or FOLDS)
        attempt = self_sized(validation, settings, watcher)
        if folds:
            attempt.grow_other_folds()
        return Training(attempt.finished(), attempt.limits, attempt.curve.root, attempt.penalty)
    limits = settings.limits(data)
    grown, penalty = settings.grown(data, limits, watcher), settings.ccp_alpha or None
    root = with_penalty(grown, penalty).node if penalty else grown
    return Training(settings.finished(root, data), limits, grown, penalty)


class Trainer:
    """Trains trees on one dataset, for any of some `choices` of settings.

    A stopping rule never changes a split; it only forbids it. So where settings differ only in
    `min_samples_split` and `min_gain`, one tree is grown and the others are cut from it.
    """

    def __init__(
        self, data: Dataset, choices: Sequence[Settings], folds: int, watcher: Watcher | None
    ) -> None:
        self.data = data
        self.watcher = watcher
        self.train = partial(train, data, watcher=watcher, folds=folds)
        self.fewest = min(settings.min_samples_split or 2 for settings in choices)
        self.grown: dict[Settings, Node] = {}

    def tree(self, settings: Settings) -> Tree:
        """Return the tree that the settings ask for."""
        is_pruned = settings.cross_validates or settings.ccp_alpha or settings.max_leaf_nodes
        if is_pruned:
            return self.train(settings).tree
        loosest = replace(settings, min_samples_split=self.fewest, min_gain=None)
        if loosest not in self.grown:
            self.grown[loosest] = loosest.grown(self.data, loosest.limits(self.data), self.watcher)
        limits = settings.limits(self.data)

        def may_split(place: Place) -> bool:
            fit, children = place.node.fit, [child.fit for child in place.node.children]
            return not (
                limits.before_search(fit, place.depth) or limits.after_search(fit, children)
            )

        return settings.finished(trimmed(self.grown[loosest], may_split), self.data)
