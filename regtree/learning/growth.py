"""The growth loop, which every kind of tree goes through."""

from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Literal

from ..arithmetic.stats import ROUNDING
from ..inputs.dataset import Dataset
from ..model.nodes import Fit, Node, Part, assembled
from ..model.splits import Split
from .leaf_model import LeafModel
from .lineups import split_into
from .sample import Sample
from .search import Candidate, Search, best_split
from .watcher import NOBODY, Watcher

Stop = Literal[
    "pure", "max_depth", "min_samples_split", "min_samples_leaf", "no_cut", "min_gain",
    "max_leaf_nodes", "test",
]  # fmt: skip
"""Why a node stays a leaf."""


@dataclass(frozen=True)
class Limits:
    """The stopping rules. If `tested`, each split must also pass the leaf model's own test."""

    max_depth: float = inf
    max_leaf_nodes: float = inf
    min_samples_split: int = 2
    min_gain: float = -inf
    search: Search = Search()
    tested: bool = False


class Bud:
    """A node while the tree grows. Once examined, it has a `split` to make, or a reason to `stop`."""

    __slots__ = ("candidates", "children", "depth", "fit", "gain", "sample", "split", "stop")

    def __init__(self, sample: Sample, fit: Fit, depth: int) -> None:
        self.sample, self.fit, self.depth = sample, fit, depth
        self.split: Split | None = None
        self.stop: Stop | None = None
        self.gain = 0.0
        self.children: list[Bud] = []
        self.candidates: list[Candidate] | None = None


def grow(data: Dataset, leaf: LeafModel, limits: Limits, watcher: Watcher = NOBODY) -> Node:
    """Return the tree that comes of splitting every node until a rule stops it."""
    waiting: list[tuple[float, int, Bud]] = []  # a heap
    arrivals, leaves = count(), 1

    def examine(bud: Bud) -> None:
        bud.candidates = [] if watcher.curious else None
        bud.stop = stopping_rule(bud, leaf, limits) or sprout(bud, leaf, limits)
        heappush(waiting, (turn(bud, limits), next(arrivals), bud))

    everything = Sample(data)
    root = Bud(everything, leaf.fitted(everything), depth=0)
    watcher.growing(root, leaf, limits)
    examine(root)
    while waiting:
        bud = heappop(waiting)[-1]
        if not bud.stop and leaves + len(bud.children) - 1 > limits.max_leaf_nodes:
            bud.stop = "max_leaf_nodes"
        watcher.settled(bud)
        del bud.sample, bud.candidates  # a settled node needs its rows no more
        if not bud.stop:
            leaves += len(bud.children) - 1
            for child in bud.children:
                examine(child)
    return leaf.finished(as_nodes(root))


def turn(bud: Bud, limits: Limits) -> float:
    """Return a bud's place in the queue. The order changes the tree only if leaves are limited.

    Then the greatest gain goes first, rounded so that equal gains tie. Otherwise the deepest does.
    """
    return -bud.depth if limits.max_leaf_nodes == inf else -float(f"{bud.gain:.9e}")


def stopping_rule(bud: Bud, leaf: LeafModel, limits: Limits) -> Stop | None:
    """Return the first rule that forbids a search for a split, if one does."""
    if leaf.is_pure(bud.sample, bud.fit):
        return "pure"
    if bud.depth >= limits.max_depth:
        return "max_depth"
    if bud.fit.rows < limits.min_samples_split:
        return "min_samples_split"
    if bud.fit.rows < 2 * limits.search.least:
        return "min_samples_leaf"
    return None


def sprout(bud: Bud, leaf: LeafModel, limits: Limits) -> Stop | None:
    """Give the bud its best split and the children that would follow, or return why not."""
    sample, fit = bud.sample, bud.fit
    best = best_split(leaf.sweep(sample, fit), limits.search, bud.candidates)
    if best is None:
        return "no_cut"
    groups = best.groups()
    parts = [Sample(sample.data, rows) for rows in groups]
    bud.split = split_into(sample.data, best.feature, groups, parts, limits.search.multiway)
    bud.children = [Bud(part, leaf.fitted(part, fit), bud.depth + 1) for part in parts]
    bud.gain = fit.error - sum([child.fit.error for child in bud.children])
    if is_short(bud.gain, fit, limits.min_gain):
        return "min_gain"
    if limits.tested and not leaf.is_worthwhile(fit, [child.fit for child in bud.children]):
        return "test"
    if bud.depth + 1 < limits.max_depth:
        sample.hand_down(parts)
    return None


def is_short(gain: float, fit: Fit, min_gain: float) -> bool:
    """Tell whether a gain is less than `min_gain`, by more than rounding."""
    return gain < min_gain - ROUNDING * fit.error


def as_nodes(root: Bud) -> Node:
    """Return the grown buds as frozen nodes."""
    parts: list[Part] = []
    stack = [root]
    while stack:
        bud = stack.pop()
        children = [] if bud.stop else bud.children
        parts.append((bud.fit, bud.split if children else None, len(children)))
        stack += reversed(children)
    return assembled(parts)
