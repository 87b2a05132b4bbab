"""Growth: split the root, then each of its children, and so on until a rule stops every node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf

from ...arithmetic.stats import ROUNDING
from ...model.nodes import Fit, Node, fold, node_of, walk
from ...model.splits import Split
from .sample import Sample
from .search import Search


@dataclass(frozen=True)
class Limits:
    """The stopping rules. Each method returns why a node must stay a leaf, or None.

    A fit's `rows` is a count, and its `error` is the sum over those rows.
    """

    max_depth: float = inf
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float = -inf

    def before_search(self, fit: Fit, depth: int) -> str | None:
        """Apply the rules that need only the node."""
        if fit.error == 0:
            return "it is pure, with no error left to remove"
        if depth >= self.max_depth:
            return f"it is at max_depth={self.max_depth}"
        if fit.rows < self.min_samples_split:
            return f"it has fewer rows than min_samples_split={self.min_samples_split}"
        if fit.rows < 2 * self.min_samples_leaf:
            return f"it cannot make two sides of min_samples_leaf={self.min_samples_leaf}"
        return None

    def after_search(self, fit: Fit, children: Sequence[Fit]) -> str | None:
        """Apply the rules that judge the node's best split."""
        if fit.gain(children) < self.min_gain - ROUNDING * fit.error:
            return f"its best split gains less than min_gain={self.min_gain:.12g}"
        return None


class GrowingNode:
    """A node that may yet be split. In the end it has children, or a `reason` to have none."""

    def __init__(self, sample: Sample, fit: Fit, limits: Limits) -> None:
        self.sample = sample
        self.fit = fit
        self.depth = sample.depth
        self.reason = limits.before_search(fit, sample.depth)
        self.split: Split | None = None
        self.children: list[GrowingNode] = []

    @property
    def gain(self) -> float:
        """How much the node's split lowers the error."""
        return self.fit.gain([child.fit for child in self.children]) if self.children else 0.0


type Watcher = Callable[[GrowingNode], None]
"""A function that is shown each node once it is settled, to report progress or tell the story."""


def grow(search: Search, limits: Limits, watcher: Watcher | None = None) -> Node:
    """Return the tree that comes of splitting every node that can be split."""
    root = planted(search, limits)
    for node in walk(root):  # the walk goes on into the children that the node is given here
        if not node.reason:
            divide(node, search, limits)
        if watcher:
            watcher(node)
        del node.sample  # the rows of every node together could fill the memory
    return frozen(root)


def planted(search: Search, limits: Limits) -> GrowingNode:
    """Return a root with all the rows."""
    sample = Sample.whole(search.data)
    return GrowingNode(sample, search.leaf_model.fitted(sample), limits)


def divide(node: GrowingNode, search: Search, limits: Limits) -> None:
    """Give the node its best split and its children, or else a reason to stay a leaf."""
    best = search.best_split(node.sample, node.fit, limits.min_samples_leaf)
    if best is None:
        node.reason = "no feature has a cut that is allowed"
        return
    children = [GrowingNode(sample, fit, limits) for sample, fit in best.children()]
    node.reason = limits.after_search(node.fit, [child.fit for child in children])
    if node.reason:
        return
    node.split = best.split()
    node.children = children
    if not all(child.reason for child in children):  # only a search needs the orderings
        search.hand_down(node.sample, [child.sample for child in children])


def frozen(root: GrowingNode) -> Node:
    """Return the grown tree as nodes that cannot change."""
    return fold(root, lambda node, children: node_of(node.fit, node.split, children))
