"""From a dataset to a finished tree: grow it, choose its size, prune it and measure it.

`Trainer.validated` is the one routine behind every held-out error. `fit`, `cross_validate`, `tune`,
`compare` and the explorer all call it, so their figures agree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from math import sqrt
from operator import sub
from typing import NamedTuple

from ..arithmetic.stats import magnitude
from ..inputs.dataset import Dataset
from ..model.held_out import Scores, scores
from ..model.nodes import Fit, Node, assembled, walk
from ..model.paths import Place, trimmed
from ..model.tree import Size, Tree, is_end
from .cart.growth import Limits, Watcher
from .settings import Settings
from .size.choice import (
    LUCK,
    PROGRESS,
    SLIGHT,
    SparingLimits,
    chosen_step,
    first_floor,
    leeway_for,
    sizes,
    smoothed,
)
from .size.curve import Curve, middles
from .size.path import Grown
from .validation.drift import PATTERN, as_of_late, persistence
from .validation.errors import held_out_errors, steady_weights, tamed
from .validation.folds import ENOUGH, FOLDS, Validation
from .workers import processes, side_by_side


class Training(NamedTuple):
    """A finished `tree`, with the `data`, `limits` and `penalty` that gave it, and as `grown`.

    A penalty of None means that it was not pruned.
    """

    tree: Tree
    data: Dataset
    limits: Limits
    grown: Node
    penalty: float | None


def train(data: Dataset, settings: Settings, watcher: Watcher | None = None) -> Training:
    """Return the tree that the settings ask for. The data must be `in_order`."""
    if settings.cross_validates and len(data.targets) > 1:
        return Trainer(data, watcher).validated(settings).training()
    limits, penalty = settings.limits(data), settings.ccp_alpha or None
    if settings.is_spline:
        whole = settings.splines(data)
    else:
        whole = Grown(settings.grow(settings.search(data), limits, watcher))
    root = whole.delivered(penalty)
    return Training(settings.finished(root, data), data, limits, whole.root, penalty)


class Trainer:
    """Grows and measures trees on one dataset, with so many folds.

    A stopping rule never changes a split; it only forbids it. So where some `choices` of settings
    differ only in `max_depth`, `min_samples_split`, `min_gain` and `ccp_alpha`, one tree is grown
    and the others are cut from it.
    """

    def __init__(
        self,
        data: Dataset,
        watcher: Watcher | None,
        folds: int = FOLDS,
        choices: Sequence[Settings] = (),
    ) -> None:
        self.data = data
        self.watcher = watcher
        self.validation = cache(lambda seed: Validation(data, seed, folds))
        self.fewest = min((each.min_samples_split or 2 for each in choices), default=2)
        depths = [each.max_depth for each in choices]
        self.deepest = None if None in depths else max(filter(None, depths), default=0)
        self.shared: dict[Settings, Attempt] = {}
        self.is_sharing = len(choices) > 1

    def validated(self, settings: Settings) -> Validated:
        """Return the tree that the settings ask for, with its predictions for held-out rows."""
        if settings.cross_validates:
            attempt = min(self.attempts(settings), key=lambda each: each.least_error)
            return attempt.sized
        return self.limited(settings).pruned(settings.ccp_alpha or None)

    def tree(self, settings: Settings) -> Tree:
        """Return just the tree."""
        if settings.cross_validates:
            return self.validated(settings).tree
        return self.limited(settings).tree(settings.ccp_alpha or None)

    def limited(self, settings: Settings) -> Attempt:
        """Return the trees that grow until the settings' limits stop them."""
        validation, limits = self.validation(settings.random_state), settings.limits(self.data)
        if not self.is_sharing or settings.max_leaf_nodes or settings.is_spline:
            return Attempt(validation, self.data, settings, limits, self.watcher)
        loosest = replace(
            settings,
            max_depth=self.deepest,
            min_samples_split=self.fewest,
            min_gain=None,
            ccp_alpha=None,
            pruning=None,
        )
        if loosest not in self.shared:
            its_limits = loosest.limits(self.data)
            self.shared[loosest] = Attempt(validation, self.data, loosest, its_limits, self.watcher)
        return CutBack(self.shared[loosest], limits)

    def attempts(self, settings: Settings) -> Iterator[Attempt]:
        """Yield what a tree that sizes itself chooses among: with its time, and without."""
        datasets, schema = [self.data], self.data.schema
        if schema.time in schema.names and len(schema.names) > 1:
            datasets.append(self.data.without(schema.names.index(schema.time)))
        validation = self.validation(settings.random_state)
        for data in datasets:
            attempt = Attempt(validation, data, settings, settings.limits(data), self.watcher)
            if not settings.lowers_its_floor:
                yield attempt
            elif settings.leaf.least_evidence(data):
                yield from wary_and_then_bold(attempt)
            else:
                yield from coarse_and_then_fine(attempt)


def coarse_and_then_fine(free: Attempt) -> Iterator[Attempt]:
    """Yield an attempt with a floor on its leaves and then finer ones, as `size.choice` says."""
    data, fewest = free.data, free.limits.min_samples_leaf
    rows = len(data.targets)
    distinct = rows if data.groups else len(free.validation.bunches)  # copies count as one
    floor = round(first_floor(distinct) * rows / distinct)
    if floor <= fewest:
        yield free
        return
    attempt = free.within(Limits(min_samples_leaf=floor))
    yield attempt
    share = sqrt(distinct) * sum(steady_weights(data)) / distinct
    while attempt.is_held_back and attempt.least_error:
        share *= SLIGHT
        finer = free.within(
            SparingLimits(min_samples_leaf=fewest, slight=share * attempt.least_error)
        )
        has_progressed = finer.least_error < (1 - PROGRESS) * attempt.least_error
        # A few stretches of time measure roughly, and tiny leaves would only learn the last days.
        if has_progressed or not data.times:
            yield finer
        if not has_progressed:
            return
        attempt = finer


def wary_and_then_bold(wary: Attempt) -> Iterator[Attempt]:
    """Yield an attempt that stops at weak splits and, if it leaves a pattern, one that does not."""
    yield wary
    if wary.sized.leaves_a_pattern():
        yield wary.within(Limits(min_samples_leaf=wary.limits.min_samples_leaf))


@dataclass
class Attempt:
    """The trees that grow within some limits: one for each fold, and one on all the data."""

    validation: Validation
    data: Dataset
    settings: Settings
    limits: Limits
    watcher: Watcher | None

    def within(self, limits: Limits) -> Attempt:
        """Return an attempt on the same rows, which are sorted by now, with other limits."""
        other = replace(self, limits=limits)
        other.parts = self.parts
        return other

    @cached_property
    def parts(self) -> list[Dataset]:
        """What each fold learns from."""
        return [self.data.subset(fold.training) for fold in self.validation.folds]

    @cached_property
    def whole(self) -> Grown:
        """The tree on all the data."""
        return self.settings.grown(self.limits, self.data, self.watcher)

    @cached_property
    def folds(self) -> list[Grown]:
        """The tree of each fold. If a process would be idle, the whole tree grows beside them."""
        work = partial(self.settings.grown, self.limits)
        cells = len(self.data.targets) * len(self.data.features) * (len(self.parts) + 1)
        jobs = processes(self.settings.n_jobs, cells)
        if len(self.parts) % jobs == 0:
            return side_by_side(work, self.parts, jobs, self.watcher)
        self.whole, *folds = side_by_side(work, [self.data, *self.parts], jobs, self.watcher)
        return folds

    @cached_property
    def curve(self) -> Curve:
        """The held-out error at every penalty."""
        return Curve(self.validation, self.folds, self.settings.leaf.loss)

    @cached_property
    def least_error(self) -> float:
        """The held-out error of the best size."""
        return min(smoothed(self.curve, penalty) for penalty in self.curve.penalties)

    @property
    def is_held_back(self) -> bool:
        """Whether pruning gains no more than luck could, or there are too few rows to tell."""
        gain = self.curve.error(0.0) - self.least_error
        return gain <= LUCK * self.curve.standard_error(0.0) or self.curve.independent < ENOUGH

    def tree(self, penalty: float | None) -> Tree:
        """Return the finished tree on all the data, at a given penalty or unpruned."""
        return self.settings.finished(self.whole.delivered(penalty), self.data)

    @cached_property
    def sized(self) -> Validated:
        """The tree at the size that the folds advise."""
        settings, curve = self.settings, self.curve
        table = sizes(self.whole.path(), curve, settings.pruning)
        step = chosen_step(table, settings.pruning, leeway_for(settings.leaf, self.data))
        while step and table[step - 1].penalty <= (settings.ccp_alpha or 0.0):
            step -= 1  # the user's own penalty is a floor
        middle = middles([size.penalty for size in table])[step]
        roots = [each.pruned(middle * rate) for each, rate in zip(self.folds, curve.rates)]
        return Validated(self, table[step].penalty, roots, tuple(table))

    def pruned(self, penalty: float | None) -> Validated:
        """Return the tree at a given penalty, or unpruned."""
        roots = [each.pruned(penalty) if penalty else each.root for each in self.folds]
        return Validated(self, penalty, roots)


class CutBack(Attempt):
    """The same trees, cut from those of an attempt with looser limits."""

    def __init__(self, looser: Attempt, limits: Limits) -> None:
        super().__init__(looser.validation, looser.data, looser.settings, limits, None)
        self.looser = looser

    @cached_property
    def parts(self) -> list[Dataset]:
        return self.looser.parts

    @cached_property
    def whole(self) -> Grown:
        return Grown(trimmed(self.looser.whole.root, self.may_split))

    @cached_property
    def folds(self) -> list[Grown]:
        return [Grown(trimmed(each.root, self.may_split)) for each in self.looser.folds]

    def may_split(self, place: Place) -> bool:
        """Tell whether the limits allow a branch."""
        fit, children = place.node.fit, [child.fit for child in place.node.children]
        return not (
            self.limits.before_search(fit, place.depth) or self.limits.after_search(fit, children)
        )


class Validated:
    """An attempt's `tree` at some penalty, and what the folds `predicted` for `unseen` rows."""

    def __init__(
        self,
        attempt: Attempt,
        penalty: float | None,
        fold_roots: Sequence[Node],
        sizes: tuple[Size, ...] = (),
    ) -> None:
        self.attempt, self.penalty = attempt, penalty
        validation, finished = attempt.validation, attempt.settings.finished
        self.tree = replace(attempt.tree(penalty), sizes=sizes)
        self.unseen = validation.data.subset(validation.held_out)
        predicted: list[float] = []
        for fold, part, root in zip(validation.folds, attempt.parts, fold_roots):
            rows = validation.data.subset(fold.held_out).rows
            predicted += finished(bare_branches(root), part).predictions(rows)
        self.predicted = tamed(predicted, magnitude(self.unseen.targets))
        if self.unseen.times:
            self.unseen = as_of_late(self.unseen, self.predicted, validation.folds, self.tree.loss)

    def scores(self) -> Scores:
        """Return the errors of those predictions."""
        return scores(self.tree.loss, self.unseen.targets, self.predicted, self.unseen.weights)

    def leaves_a_pattern(self) -> bool:
        """Tell whether neighbours along some feature may be missed alike, as on a wave.

        A correlation of n rows can be off by 3 / sqrt(n), so a few rows never rule a pattern out.
        The time does not count, since no split on it can reach later rows.
        """
        schema, misses = self.unseen.schema, list(map(sub, self.unseen.targets, self.predicted))
        return any(
            name != schema.time and persistence(misses, column) + 3 / sqrt(len(misses)) > PATTERN
            for name, column in zip(schema.names, self.unseen.sortable)
        )

    def training(self) -> Training:
        """Return the tree with the held-out error and the intervals of each node."""
        attempt, validation = self.attempt, self.attempt.validation
        guessed: list[float] = []
        for fold, each in zip(validation.folds, attempt.folds):
            guessed += [each.root.fit.value] * len(fold.held_out)
        held_out = held_out_errors(
            self.tree,
            self.unseen,
            self.predicted,
            guessed,
            validation.independent,
            validation.dealing,
        )
        tree = replace(self.tree, held_out=held_out)
        return Training(tree, attempt.data, attempt.limits, attempt.whole.root, self.penalty)


def bare_branches(root: Node) -> Node:
    """Return a tree that predicts the same, but has no equations to finish where no row ends."""
    return assembled(
        [
            (node.fit if is_end(node) else Fit.of(node.fit.value), node.split, len(node.children))
            for node in walk(root)
        ]
    )
