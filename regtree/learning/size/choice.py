"""A tree that sizes itself: it is grown once more for each fold, and pruned as the folds advise."""

from dataclasses import replace
from functools import partial

from ...arithmetic.stats import picker
from ...model.nodes import Node
from ...model.schema import Schema
from ...model.tree import Tree
from ..cart.growth import Limits, Watcher
from ..cart.pruning import with_penalty
from ..settings import SelfSizedLimits, Settings
from ..validation.errors import held_out_errors
from ..validation.folds import Validation
from .curve import Curve, chosen_step, smoothed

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


class Attempt:
    """A tree that was grown within some limits and pruned to the size that the folds chose."""

    def __init__(
        self, validation: Validation, settings: Settings, limits: Limits, watcher: Watcher | None
    ) -> None:
        data, loss = validation.data, settings.leaf.loss
        self.validation = validation
        self.settings = settings
        self.limits = limits
        self.sizing = settings.leaf.sizing(data)
        self.grow = partial(settings.grown, limits=limits, watcher=watcher)
        self.curve = Curve(self.grow(data), data, loss)

        folds = validation.dealt(self.deals())
        self.fold_roots = list(validation.learnt(self.grow, folds))
        for root, fold in zip(self.fold_roots, folds):
            self.curve.add(root, fold)
        self.table = self.curve.table(len(validation.bunches))
        if settings.pruning == "auto":
            self.table = smoothed(self.table, self.curve.penalties)

        self.step = self.chosen()
        self.penalty = self.table[self.step].penalty
        self.tree = Tree(
            with_penalty(self.curve.root, self.penalty).node, Schema(data.features), loss=loss
        )

    def deals(self) -> float:
        """Return how many times to deal the folds. Only "auto" may stop short of a whole deal."""
        wanted = round(ENOUGH_ROWS / len(self.validation.bunches))
        deals = min(max(wanted, 1), self.sizing.most_deals)
        return deals if self.settings.pruning == "auto" else max(deals, 1)

    def chosen(self) -> int:
        """Return the step of the pruning path to take."""
        settings, rows = self.settings, len(self.validation.bunches)
        step = chosen_step(self.table, settings.pruning, settings.leaf.loss, rows, self.sizing)
        while step and self.table[step - 1].penalty <= (settings.ccp_alpha or 0.0):
            step -= 1  # the user's own penalty is a floor
        return step

    @property
    def price(self) -> float:
        """What a leaf costs in summed error, at the chosen size."""
        return self.penalty * self.curve.root.fit.weight

    @property
    def least_error(self) -> float:
        """The cross-validated error of the best size."""
        return min(size.cv_error for size in self.table)

    def is_held_back(self) -> bool:
        """Tell whether much of the error is in leaves that were too small to split."""
        fits = [leaf.fit for leaf in self.tree.leaves]
        small = [fit for fit in fits if fit.rows < 2 * self.limits.min_samples_leaf]
        return sum(fit.error for fit in small) > HELD_BACK * sum(fit.error for fit in fits)

    def is_as_good_as(self, limits: Limits) -> bool:
        """Tell whether other limits are no clear gain on the first fold, if it has rows enough."""
        validation, fold = self.validation, self.validation.folds[0]
        if len(validation.bunches) < ENOUGH_ROWS * validation.count:
            return False

        def least_error(root: Node) -> float:
            curve = Curve(root, validation.data, self.tree.loss)
            curve.add(root, fold)
            sizes = smoothed(curve.table(len(validation.bunches)), curve.penalties)
            return curve.loss.typical(min(size.cv_error for size in sizes))

        (rival,) = validation.learnt(partial(self.grow, limits=limits), [fold])
        return least_error(self.fold_roots[0]) <= (1 + self.sizing.leeway) * least_error(rival)

    def grow_other_folds(self) -> None:
        """Grow a tree for each fold of the first deal that the choice of size did not need."""
        if others := self.validation.folds[len(self.fold_roots) :]:
            self.fold_roots += self.validation.learnt(self.grow, others)

    def finished(self) -> Tree:
        """Return the tree with its held-out errors, which come from the first deal of the folds."""
        validation = self.validation
        folds = validation.folds[: len(self.fold_roots)]
        trees = (
            self.tree.with_root(self.curve.pruned(root, fold, self.step))
            for root, fold in zip(self.fold_roots, folds)
        )
        rows = sorted(row for fold in folds for row in fold.held_out)
        predicted = picker(rows)(validation.predictions(trees))
        tree = self.settings.finished(self.tree.root, validation.data)
        held_out = held_out_errors(tree, validation.data.subset(rows), predicted)
        return replace(tree, sizes=tuple(self.table), held_out=held_out)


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
    priced = replace(fine, least_price=least_price)
    if first.is_as_good_as(priced):
        return first
    second = Attempt(validation, settings, priced, watcher)
    if second.price < least_price:
        second = Attempt(validation, settings, fine, watcher)
    return min(first, second, key=lambda attempt: attempt.least_error)


def coarse_leaf(validation: Validation) -> int:
    """Return the least leaf size to try first."""
    data = validation.data
    distinct = len(data.targets) if data.groups else len(validation.bunches)
    rows = max(COARSE_LEAF, round(distinct ** (1 / 3) * GROWTH))
    return round(rows * len(data.targets) / distinct)  # a row's copies count as one
