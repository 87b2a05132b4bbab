"""The two kinds of node, and the two ways to visit a tree: `walk` down it, or `fold` it up.

A tree can be deeper than Python's limit on recursion, so these two keep a stack of their own.
Everything else that would recurse calls one of them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from .predictions import Constant, Prediction
from .splits import Split


@dataclass(frozen=True, slots=True)
class Fit:
    """What a node learnt from its training rows. A node that was made by hand may have none.

    `value` sums up the prediction in one number: the constant, or an equation's average.
    `error` is summed over the rows, and `weight` is their number unless they had weights. A node
    that predicts a rate has `events`, and its weight is their exposure.
    """

    prediction: Prediction
    value: float
    rows: int = 0
    weight: float = 1.0
    error: float = 0.0
    events: float | None = None

    @classmethod
    def of(cls, value: float) -> Fit:
        """Return the fit that predicts this value, for a tree that is made by hand."""
        return cls(Constant(value), value)

    def gain(self, parts: Sequence[Fit]) -> float:
        """Return the drop in error from this fit to separate fits of its parts."""
        return self.error - sum([part.error for part in parts])


@dataclass(frozen=True, slots=True)
class Leaf:
    """A node that predicts."""

    fit: Fit
    split: ClassVar[None] = None
    children: ClassVar[tuple[Node, ...]] = ()
    size: ClassVar[int] = 1


@dataclass(frozen=True, slots=True)
class Branch:
    """A node that asks. It keeps its own fit, which is what it would predict if it were pruned.

    Its `size` counts itself and all the nodes below it.
    """

    fit: Fit
    split: Split
    children: tuple[Node, ...]
    size: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", 1 + sum([child.size for child in self.children]))

    # The methods that a dataclass writes for itself would recurse.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Branch) and flattened(self) == flattened(other)

    def __hash__(self) -> int:
        return hash((self.split, self.size))

    def __repr__(self) -> str:
        return f"Branch({self.fit}, {self.split}, <{len(self.children)} children>)"

    def __reduce__(self) -> tuple[object, ...]:
        return assembled, (flattened(self),)


type Node = Leaf | Branch


def node_of(fit: Fit, split: Split | None, children: Sequence[Node]) -> Node:
    """Return a branch if there are children, and otherwise a leaf."""
    return Branch(fit, split, tuple(children)) if split and children else Leaf(fit)


class HasChildren(Protocol):
    """A node, or anything else that is shaped like a tree."""

    @property
    def children(self) -> Sequence[Any]:
        """What is directly below, left to right: more of the same kind."""


def walk[T: HasChildren](root: T, into: Callable[[T], bool] | None = None) -> Iterator[T]:
    """Yield each node, parents first and left to right. Go only below those that `into` accepts.

    A node's children are looked up only after it was yielded, so a tree may grow as it is walked.
    """
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        if into is None or into(node):
            waiting += reversed(node.children)


def fold[T: HasChildren, Result](root: T, combine: Callable[[T, list[Result]], Result]) -> Result:
    """Return `combine(root, [fold(child, combine) for child in root.children])`.

    >>> leaf = Leaf(Fit.of(5.0))
    >>> fold(leaf, lambda node, depths: 1 + max(depths, default=-1))
    0
    """
    # Each entry stands for a call that is under way. It has a node, its children that are still to
    # be visited, the results of the others, and the list to which its own result goes.
    answer: list[Result] = []
    calls = [(root, iter(root.children), list[Result](), answer)]
    while calls:
        node, unvisited, below, above = calls[-1]
        child = next(unvisited, None)
        if child is not None:
            calls.append((child, iter(child.children), [], below))
        else:
            calls.pop()
            above.append(combine(node, below))
    return answer[0]


type Part = tuple[Fit, Split | None, int]
"""A node without its subtree: its fit, its split, and how many children it has."""


def flattened(root: Node) -> list[Part]:
    """Return the parts of a tree, in the order of `walk`."""
    return [(node.fit, node.split, len(node.children)) for node in walk(root)]


def assembled(parts: Sequence[Part]) -> Node:
    """Return the tree that `flattened` took apart."""
    nodes: list[Node] = []
    for fit, split, count in reversed(parts):
        nodes.append(node_of(fit, split, [nodes.pop() for _ in range(count)]))
    return nodes[0]
