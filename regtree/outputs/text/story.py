"""The story of a fit: what growth and pruning did, as data and as text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...model.nodes import Fit
from ...model.tree import Tree
from .notation import Notation, aligned, counted, figure, sizes_text
from .rules import tree_text

GROWTH = """\
Growth. At each node these are asked in turn: is it pure; is it at max_depth; has it fewer rows than
min_samples_split; can any cut leave min_samples_leaf rows a side; does the best cut reach \
min_gain.\
"""


class Alternative(NamedTuple):
    """A candidate split: what each child would predict, and the score to make small."""

    condition: str
    values: tuple[float, ...]
    score: float
    is_best: bool


class NodeStory(NamedTuple):
    """What became of one node as the tree grew: a `split`, or the `reason` why it is a leaf.

    Its `name` is its number in the finished tree. A node that was pruned away has the number of the
    leaf that took its place, and a count: "3.1". `targets` are listed if they are few, and
    `alternatives` are the best of the `tried` candidates.
    """

    name: str
    path: str
    fit: Fit
    targets: Sequence[float]
    alternatives: Sequence[Alternative]
    tried: int
    split: str | None
    children: Sequence[str]
    gain: float
    reason: str | None


class Decision(NamedTuple):
    """Whether a branch was kept, and the two costs that were compared."""

    name: str
    path: str
    as_subtree: float
    as_leaf: float
    kept: bool


class Pruning(NamedTuple):
    """One round of pruning: its rule in words, and its decisions from the bottom up."""

    rule: str
    decisions: Sequence[Decision]


class Story(str):
    """Text that tells of a fit. Its `nodes`, `prunings` and `tree` hold the same as data."""

    nodes: Sequence[NodeStory]
    prunings: Sequence[Pruning]
    tree: Tree

    def _repr_html_(self) -> str:
        from html import escape

        return f"<pre>{escape(self)}</pre>"


def story(
    tree: Tree, nodes: Sequence[NodeStory], prunings: Sequence[Pruning], notes: str, score: str
) -> Story:
    """Return the story. `notes` go under its first lines, and `score` heads the last column."""
    notation = Notation(tree)
    parts = [f"{GROWTH}\n{notes}".rstrip()]
    parts += ["\n".join(node_lines(node, notation, score)) for node in nodes]
    for rule, decisions in prunings:
        order = (
            "Pruning, from the bottom up: the left subtree, the right one, and then their parent."
        )
        parts += [f"{order}\n{rule}", "\n".join(map(decision_line, decisions))]
    if tree.sizes:
        parts.append(f"The penalty was chosen by cross-validation:\n{sizes_text(tree)}")
    parts.append(f"The tree has {counted(len(tree.leaves), 'leaf', 'leaves')}:\n{tree_text(tree)}")
    told = Story("\n\n".join(parts))
    told.nodes, told.prunings, told.tree = nodes, prunings, tree
    return told


def node_lines(node: NodeStory, notation: Notation, score: str) -> Iterator[str]:
    """Yield the lines on one node."""
    fit = node.fit
    figures = f"value {notation.value(fit.value)}, error {figure(fit.error)}"
    yield f"Node {node.name} ({node.path}): {notation.size(fit)}, {figures}"
    if node.targets:
        yield f"  Targets: {', '.join(f'{target:.12g}' for target in node.targets)}"
    if node.tried > len(node.alternatives):
        yield f"  The best {len(node.alternatives)} of {node.tried:,} candidates:"
    if node.alternatives:
        table = [["cut", "left value", "right value", score, ""]]
        for each in node.alternatives:
            values = list(map(notation.value, each.values))
            if len(values) > 2:
                values = [f"{len(values)} groups", ""]
            mark = "<- best" if each.is_best else ""
            table.append([each.condition, *values, figure(each.score), mark])
        yield aligned(table, indent="    ")
    if node.split:
        children = ", ".join(node.children)
        yield f"  Split at {node.split} into nodes {children}, which gains {figure(node.gain)}."
    else:
        yield f"  Leaf: {node.reason}."


def decision_line(decision: Decision) -> str:
    """Return the line on one decision."""
    costs = f"{figure(decision.as_subtree)} as a subtree, {figure(decision.as_leaf)} as a leaf"
    verdict = "Kept" if decision.kept else "Pruned"
    return f"Node {decision.name} ({decision.path}): {costs}. {verdict}."
