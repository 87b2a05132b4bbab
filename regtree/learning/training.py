"""From a dataset to a finished tree: grow it, choose its size, and prune it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from ..inputs.dataset import Dataset
from ..model.nodes import Node, refitted, trimmed, walk
from ..model.tree import Size, Tree
from .cross_validation import chosen, size_table
from .growth import Limits, grow, is_short
from .leaf_model import LeafModel
from .pruning import gain, with_penalty
from .search import Search
from .units import in_units, restored
from .watcher import NOBODY, Watcher

LIMITS = (
    "max_depth",
    "max_leaf_nodes",
    "min_samples_split",
    "min_samples_leaf",
    "min_gain",
    "ccp_alpha",
)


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
        return self.pruning == "auto" and self.leaf.sizes_itself

    @property
    def cross_validates(self) -> bool:
        """Whether cross-validation decides the size."""
        if self.pruning == "auto":
            return not self.tests_itself and all(getattr(self, name) is None for name in LIMITS)
        return self.pruning is not None

    @property
    def is_only_grown(self) -> bool:
        """Whether each node stands as it grew, whatever became of the others."""
        return not (
            self.cross_validates or self.leaf.sizes_itself or self.ccp_alpha or self.max_leaf_nodes
        )


def train(data: Dataset, settings: Settings, watcher: Watcher = NOBODY) -> Tree:
    """Return the tree that the settings ask for."""
    data, unit, weight_unit = in_units(data.in_order())
    leaf = settings.leaf.prepared(data)
    per_unit = 1 / unit / (unit if leaf.power == 2 else 1)  # from the user's errors to ours
    least = settings.min_samples_leaf or leaf.min_rows(data)
    limits = Limits(
        max_depth=inf if settings.max_depth is None else settings.max_depth,
        max_leaf_nodes=settings.max_leaf_nodes or inf,
        min_samples_split=settings.min_samples_split or 2,
        min_gain=settings.min_gain * per_unit / weight_unit if settings.min_gain else -inf,
        search=Search(
            least, settings.multiway, wary=settings.cross_validates or settings.tests_itself
        ),
        tested=settings.tests_itself,
    )
    penalty = settings.ccp_alpha * per_unit if settings.ccp_alpha else 0.0
    sizes: list[Size] = []
    if settings.cross_validates:
        trial = best_trial(data, leaf, settings, limits, NOBODY if watcher.curious else watcher)
        root = grow(data, leaf, trial.limits, watcher) if watcher.curious else trial.root
        sizes, penalty = trial.sizes, max(penalty, trial.size.penalty)
    else:
        root = grow(data, leaf, limits, watcher)
    if penalty or sizes:
        root = with_penalty(root, penalty, watcher)
    if unit != 1:
        root = refitted(root, lambda fit: restored(fit, unit))
    return Tree(root, data.features, power=leaf.power, unit=unit, sizes=tuple(sizes))


def train_each(
    data: Dataset, choices: Sequence[Settings], watcher: Watcher = NOBODY
) -> Iterator[Tree]:
    """Yield a tree for each of the settings.

    `min_samples_split` and `min_gain` never change a split; they only stop it. So where nothing else
    differs, one tree is grown and the others are cut from it.
    """
    grown: dict[Settings, Tree] = {}
    is_extreme = in_units(data)[1:] != (1, 1)
    loosest = min(settings.min_samples_split or 2 for settings in choices)
    for settings in choices:
        if is_extreme or not settings.is_only_grown:
            yield train(data, settings, watcher)
            continue
        base = replace(settings, min_samples_split=loosest, min_gain=None)
        if base not in grown:
            grown[base] = train(data, base, watcher)
        yield replace(
            grown[base],
            root=stopped(
                grown[base].root, settings.min_samples_split or 2, settings.min_gain or -inf
            ),
        )


def stopped(root: Node, rows: int, min_gain: float) -> Node:
    """Return the tree without the splits that have too few rows or gain too little."""
    return trimmed(
        root,
        lambda branch: branch.fit.rows >= rows and not is_short(gain(branch), branch.fit, min_gain),
    )


class Trial(NamedTuple):
    """A tree grown within some limits, its cross-validation table, and the line that was chosen."""

    limits: Limits
    root: Node
    sizes: list[Size]
    size: Size

    def is_cramped(self) -> bool:
        """Tell whether over a third of the chosen tree's error lies in leaves that were too small to split."""
        pruned = with_penalty(self.root, self.size.penalty)
        fits = [node.fit for node, _ in walk(pruned) if not node.children]
        cramped = sum(fit.error for fit in fits if fit.rows < 2 * self.limits.search.least)
        return cramped > sum(fit.error for fit in fits) / 3


def best_trial(
    data: Dataset, leaf: LeafModel, settings: Settings, limits: Limits, watcher: Watcher
) -> Trial:
    """Cross-validate the size and, under "auto", the least rows in a leaf too.

    On noisy data, tiny leaves take most of the time and only chase outliers. So the first trial
    keeps leaves to about six rows, and smaller ones are tried only while the tree is cramped and the
    last step gained more than a standard error.
    """

    def tried(least: int) -> Trial:
        within = replace(limits, search=limits.search._replace(least=least))
        root = grow(data, leaf, within, watcher)
        if len(data.targets) == 1:
            return Trial(within, root, [], Size(0.0, 1, 0.0, 0.0, 0.0))

        def grown(fold: Dataset) -> Node:
            return grow(fold, settings.leaf.prepared(fold), within, watcher)

        sizes = size_table(root, data, grown, leaf.power, settings.random_state)
        return Trial(within, root, sizes, chosen(sizes, one_se=settings.pruning == "1se"))

    floor = least = limits.search.least
    if settings.pruning == "auto" and not settings.multiway:
        least = max(
            floor, round(len(data.targets) ** (1 / 3) / 2.5), min(6, len(data.targets) // 20)
        )
    best, is_promising = tried(least), True
    while least > floor and is_promising and best.is_cramped():
        finer = tried(least := max(floor, round(least / 3)))
        is_promising = finer.size.cv_error < best.size.cv_error - best.size.standard_error
        best = min(best, finer, key=lambda trial: trial.size.cv_error)
    return best
