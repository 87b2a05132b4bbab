"""From a dataset to a finished tree: grow it, choose its size, prune it and measure it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..arithmetic.stats import picker
from ..inputs.dataset import Dataset
from ..model.nodes import Node
from ..model.paths import Place, trimmed
from ..model.tree import Tree
from .calibration import held_out_errors
from .growth import Limits, Watcher
from .pruning import with_penalty
from .settings import SelfSizedLimits, Settings
from .sizing import Curve, chosen_step, smoothed
from .validation import FOLDS, Validation

ENOUGH_ROWS = 600
"""A small table's size hangs on the luck of the folds. So they are dealt again, a few times at
most, until about this many rows have been held out."""

COARSE_LEAF, GROWTH = 5, 0.6
"""On noisy data, tiny leaves take most of the time and only chase outliers. So the first attempt
has 5 rows or more in a leaf. Like a histogram's best bin, that grows with the rows' cube root."""

HELD_BACK = 1 / 4
"""Smaller leaves are tried if this share of the error is in leaves that were too small to split."""


PRICE_RANGE = 10
"""Smaller leaves seldom make the best price of a leaf more than this many times lower."""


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
        return attempt.finished()
    limits = settings.limits(data)
    grown, penalty = settings.grown(data, limits, watcher), settings.ccp_alpha or None
    root = with_penalty(grown, penalty).node if penalty else grown
    return Training(settings.finished(root, data), limits, grown, penalty)


class Attempt:
    """A tree that was grown within some limits and pruned to the size that the folds chose."""

    def __init__(
        self, validation: Validation, settings: Settings, limits: Limits, watcher: Watcher | None
    ) -> None:
        data, loss = validation.data, settings.leaf.loss
        sizing = settings.leaf.sizing(data)
        self.grow = partial(settings.grown, limits=limits, watcher=watcher)
        self.validation = validation
        self.settings = settings
        self.limits = limits
        self.curve = Curve(self.grow(data), data, loss)
        deals = min(max(round(ENOUGH_ROWS / len(validation.bunches)), 1), sizing.most_deals)
        folds = validation.dealt(deals)
        self.fold_roots = list(validation.learnt(self.grow, folds))
        for root, fold in zip(self.fold_roots, folds):
            self.curve.add(root, fold)
        self.table = self.curve.table(len(validation.bunches))
        if settings.pruning == "auto":
            self.table = smoothed(self.table, self.curve.penalties)
        self.least_error = min(size.cv_error for size in self.table)
        self.step = chosen_step(self.table, settings.pruning, loss, len(validation.bunches), sizing)
        while self.step and self.table[self.step - 1].penalty <= (settings.ccp_alpha or 0.0):
            self.step -= 1  # the user's own penalty is a floor
        self.price = self.table[self.step].penalty * self.curve.root.fit.weight
        root = with_penalty(self.curve.root, self.table[self.step].penalty).node
        self.tree = Tree(root, data.features, loss=loss)

    def is_held_back(self) -> bool:
        """Tell whether much of the error is in leaves that were too small to split."""
        fits = [leaf.fit for leaf in self.tree.leaves]
        small = [fit for fit in fits if fit.rows < 2 * self.limits.min_samples_leaf]
        return sum(fit.error for fit in small) > HELD_BACK * sum(fit.error for fit in fits)

    def grow_other_folds(self) -> None:
        """Grow a tree for each fold of the first deal that the choice of size did not need."""
        if others := self.validation.folds[len(self.fold_roots) :]:
            self.fold_roots += self.validation.learnt(self.grow, others)

    def finished(self) -> Training:
        """Return the tree with its held-out errors, which come from the first deal of the folds."""
        validation, curve = self.validation, self.curve
        folds = validation.folds[: len(self.fold_roots)]
        trees = (
            self.tree.with_root(curve.pruned(root, fold, self.step))
            for root, fold in zip(self.fold_roots, folds)
        )
        rows = sorted(row for fold in folds for row in fold.held_out)
        predicted = picker(rows)(validation.predictions(trees))
        tree = self.settings.finished(self.tree.root, validation.data)
        held_out = held_out_errors(tree, validation.data.subset(rows), predicted)
        tree = replace(tree, sizes=tuple(self.table), held_out=held_out)
        return Training(tree, self.limits, curve.root, self.table[self.step].penalty)


def self_sized(validation: Validation, settings: Settings, watcher: Watcher | None) -> Attempt:
    """Cross-validate the penalty and, under "auto", the least rows in a leaf too."""
    fine = settings.limits(validation.data)
    assert isinstance(fine, SelfSizedLimits)
    coarse = replace(fine, min_samples_leaf=coarse_leaf(validation))
    is_free = settings.pruning == "auto" and not settings.multiway
    if not is_free or coarse.min_samples_leaf <= fine.min_samples_leaf:
        return Attempt(validation, settings, fine, watcher)
    first = Attempt(validation, settings, coarse, watcher)
    if not first.is_held_back():
        return first
    least_price = first.price / PRICE_RANGE
    second = Attempt(validation, settings, replace(fine, least_price=least_price), watcher)
    if second.price < least_price:
        second = Attempt(validation, settings, fine, watcher)
    return min(first, second, key=lambda attempt: attempt.least_error)


def coarse_leaf(validation: Validation) -> int:
    """Return the least leaf size to try first."""
    data = validation.data
    distinct = len(data.targets) if data.groups else len(validation.bunches)
    rows = max(COARSE_LEAF, round(distinct ** (1 / 3) * GROWTH))
    return round(rows * len(data.targets) / distinct)  # a row's copies count as one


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
