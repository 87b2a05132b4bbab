"""The two kinds of node, and ways to walk them.

A tree can be deeper than Python's limit on recursion, so every walk keeps its own stack.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .predictions import Prediction
from .splits import Condition, Groups, Split


@dataclass(frozen=True, slots=True)
class Fit:
    """What a node learnt from its training rows.

    `value` sums up the prediction in one number: the constant, or an equation's average.
    `error` is summed over the rows, and `weight` is their number unless they had weights.
    """

    prediction: Prediction
    value: float
    rows: int = 1
    weight: float = 1.0
    error: float = 0.0


@dataclass(frozen=True, slots=True)
class Leaf:
    """A node that predicts."""

    fit: Fit

    @property
    def children(self) -> tuple["Node", ...]:
        """A leaf has none."""
        return ()


@dataclass(frozen=True, slots=True)
class Branch:
    """A node that asks. It keeps its own fit, which is what it would predict if it were pruned."""

    fit: Fit
    split: Split
    children: tuple["Node", ...]

    @property
    def is_multiway(self) -> bool:
        """Whether a level that no child takes ends here."""
        return isinstance(self.split, Groups) and self.split.other is None

    def ways(self) -> list[tuple[Condition, "Node"]]:
        """Return each condition with the node that it leads to. Every row passes exactly one.

        A multiway branch has one more way than children: to its own fit, for any other level.
        """
        ways = list(zip(self.split.conditions(), self.children))
        if isinstance(self.split, Groups) and self.is_multiway:
            ways.append((self.split.rest(), Leaf(self.fit)))
        return ways

    # The methods that a dataclass writes for itself would recurse.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Branch) and flattened(self) == flattened(other)

    def __hash__(self) -> int:
        return hash((self.split, self.fit.rows))

    def __repr__(self) -> str:
        return f"Branch({self.fit}, {self.split}, <{len(self.children)} children>)"

    def __reduce__(self) -> tuple[object, ...]:
        return assembled, (flattened(self),)


Node = Leaf | Branch

Part = tuple[Fit, Split | None, int]
"""A node without its subtree: its fit, its split, and how many children it has."""


def walk(root: Node, into: Callable[[Branch], bool] | None = None) -> Iterator[tuple[Node, int]]:
    """Yield each node and its depth, parents first and left to right.

    With `into`, go below only the branches that it accepts.
    """
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        if isinstance(node, Branch) and (into is None or into(node)):
            stack += [(child, depth + 1) for child in reversed(node.children)]


def bottom_up(root: Node) -> list[Node]:
    """Return the nodes as a recursive visit would finish them: left, right, then the parent."""
    order, stack = [], [root]
    while stack:
        order.append(stack.pop())
        stack += order[-1].children
    return order[::-1]


def flattened(root: Node, keep: Callable[[Branch], bool] = lambda branch: True) -> list[Part]:
    """Return the parts in the order of `walk`. A branch that is not kept becomes a leaf."""
    return [
        (node.fit, node.split, len(node.children))
        if isinstance(node, Branch) and keep(node)
        else (node.fit, None, 0)
        for node, _ in walk(root, keep)
    ]


def assembled(parts: Sequence[Part]) -> Node:
    """Return the tree that `flattened` took apart. Read backwards, children come before parents."""
    done: list[Node] = []
    for fit, split, count in reversed(parts):
        if split is None:
            done.append(Leaf(fit))
        else:
            done.append(Branch(fit, split, tuple([done.pop() for _ in range(count)])))
    return done[0]


def trimmed(root: Node, keep: Callable[[Branch], bool]) -> Node:
    """Return the tree with each branch that is not kept turned into a leaf."""
    return assembled(flattened(root, keep))


def refitted(root: Node, change: Callable[[Fit], Fit]) -> Node:
    """Return the tree with every node's fit changed."""
    return assembled([(change(fit), split, count) for fit, split, count in flattened(root)])
