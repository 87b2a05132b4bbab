"""`steps`: growth and pruning, told as they happen. It only watches the real code."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from html import escape
from math import inf
from typing import NamedTuple

from .. import TYPE_CHECKING
from ..inputs.roles import Roles, given_rows
from ..learning.cart.growth import GrowingNode, Limits
from ..learning.cart.pruning import Pruned, with_penalty
from ..learning.cart.search import Candidate, Search
from ..learning.leaves.sweep import GeneralSweep
from ..learning.size.other_rows import pruning_method
from ..learning.training import train
from ..model.nodes import Fit, HasChildren, Node, walk
from ..model.paths import Path, Place
from ..model.tree import Tree
from ..outputs.text.notation import Notation, aligned, counted, figure, sizes_text
from ..outputs.text.rules import tree_text
from .estimator import RegressionTree, checked_tree
from .parameters import checked, training_data_for

if TYPE_CHECKING:
    from typing import Unpack

MOST_LISTED = 12
"""A node's targets, and its candidates, are all listed if they are no more than this."""

BEST_LISTED = 5
"""Of more candidates, this many are shown."""

GROWTH = """\
Growth. At each node these are asked in turn: is it pure; is it at max_depth; has it fewer rows than
min_samples_split; can any cut leave min_samples_leaf rows a side; does the best cut reach \
min_gain.\
"""


PRUNING = "Pruning, from the bottom up: the left subtree, the right one, and then their parent."

RULES = {
    "penalty": "The cost is the summed error plus {price} a leaf (the penalty times the rows).\n"
    "A branch stays if its subtree costs less.",
    "reduced_error": "The cost is the held-out error. "
    "A branch stays only if its subtree costs less than its own fit.",
    "merge": "The cost is the held-out error. "
    "Sibling leaves are averaged if that costs less, or no row reaches them.",
}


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
        return f"<pre>{escape(self)}</pre>"


def counterparts[T: HasChildren](grown: Node, smaller: T) -> dict[int, T]:
    """Return what stands in each grown node's place in a smaller tree, by that node's number."""
    found = {0: smaller}
    for place in walk(Place(grown), into=lambda place: place.number in found):
        if place.number in found:
            found.update(
                zip((child.number for child in place.children), found[place.number].children)
            )
    return found


class Narrator:
    """Tells of the nodes of a grown tree, under the numbers that they have in the finished one."""

    def __init__(self, grown: Node, finished: Tree, search: Search, limits: Limits) -> None:
        self.grown = grown
        self.search = search
        self.limits = limits
        self.notation = Notation(finished)
        self.paths = [path for path in walk(Path(grown)) if not path.is_rest]
        self.names: list[str] = []
        kept = counterparts(grown, Place(finished.root))
        for number in range(grown.size):
            if number in kept:
                last_kept = number
            suffix = "" if number in kept else f".{number - last_kept}"
            self.names.append(f"{kept[last_kept].number}{suffix}")
        self.numbers: dict[GrowingNode, int] = {}
        self.nodes: list[NodeStory] = []

    def watch(self, node: GrowingNode) -> None:
        """Write down what became of a node."""
        number = self.numbers.pop(node, 0)
        children = [child.number for child in Place(self.paths[number].node, number).children]
        self.numbers.update(zip(node.children, children))
        alternatives, tried = self.alternatives(node)
        self.nodes.append(
            NodeStory(
                name=self.names[number],
                path=self.where(number),
                fit=node.fit,
                targets=sorted(node.sample.targets) if node.fit.rows <= MOST_LISTED else [],
                alternatives=alternatives,
                tried=tried,
                split=self.notation.split(node.split) if node.split and children else None,
                children=[self.names[child] for child in children],
                gain=node.gain,
                reason=node.reason,
            )
        )

    def where(self, number: int) -> str:
        """Say which rows reach a node."""
        return self.notation.conditions(self.paths[number].conditions.values()) or "all rows"

    def alternatives(self, node: GrowingNode) -> tuple[list[Alternative], int]:
        """Return a node's candidates, or the best few, and how many there are."""
        if self.limits.before_search(node.fit, node.depth):
            return [], 0
        sweep = self.search.sweep_for(self.search.leaf_model, node.sample, node.fit)
        splitters = [self.search.splitters[feature] for feature in node.sample.orderings]
        tried = [
            each
            for splitter in splitters
            for each in splitter.candidates(sweep, self.limits.min_samples_leaf)
        ]
        shown = tried
        if len(tried) > MOST_LISTED:
            shown = nlargest(BEST_LISTED, tried, key=lambda candidate: candidate.gain)
        return [self.alternative(candidate, node) for candidate in shown], len(tried)

    def alternative(self, candidate: Candidate, node: GrowingNode) -> Alternative:
        """Describe one candidate."""
        assert isinstance(candidate.sweep, GeneralSweep)
        split, score = candidate.split(), candidate.sweep.score(candidate.gain)
        values = tuple(fit.value for _, fit in candidate.children())
        return Alternative(self.notation.split(split), values, score, split == node.split)

    def decisions(self, pruned: Pruned) -> list[Decision]:
        """Return the decisions of a round of pruning, with each branch after those below it."""
        judged = [
            (number, each)
            for number, each in counterparts(self.grown, pruned).items()
            if each.children and each.as_leaf < inf
        ]
        judged.sort(key=lambda pair: (pair[0] + self.paths[pair[0]].node.size, -pair[0]))
        return [
            Decision(self.names[number], self.where(number), as_subtree, as_leaf, node.size > 1)
            for number, (node, as_leaf, as_subtree, _) in judged
        ]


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


def pruning_lines(pruning: Pruning) -> Iterator[str]:
    """Yield the lines on one round of pruning."""
    yield f"{PRUNING}\n{pruning.rule}\n"
    for name, path, as_subtree, as_leaf, kept in pruning.decisions:
        costs = f"{figure(as_subtree)} as a subtree, {figure(as_leaf)} as a leaf"
        yield f"Node {name} ({path}): {costs}. {'Kept' if kept else 'Pruned'}."


def steps(
    tree: RegressionTree,
    X: object,
    y: object,
    sample_weight: object = None,
    *,
    prune_on: object = None,
    method: str = "reduced_error",
    **roles: Unpack[Roles],
) -> Story:
    """Return the story of fitting a tree with these parameters, and of pruning it on a pair (X, y).

    >>> told = steps(RegressionTree(max_depth=1), [[1], [2], [3], [4]], [4, 6, 9, 9])
    >>> print(*(line for line in told.splitlines() if "Split" in line))
      Split at Feature0 < 2.5000 into nodes 1, 2, which gains 16.0000.
    >>> [round(each.score, 2) for each in told.nodes[0].alternatives]
    [6.0, 2.0, 12.67]
    """
    parameters = checked_tree(tree).get_params()
    settings = checked(parameters)
    data = training_data_for(parameters, X, y, sample_weight, **roles)
    model, data, limits, grown, penalty = train(data, settings)
    rounds = []
    if penalty is not None:
        rule = RULES["penalty"].format(price=figure(penalty * grown.fit.weight))
        rounds.append((rule, with_penalty(grown, penalty)))
    if prune_on is not None:
        pruned = pruning_method(method, model)(model, given_rows(model, prune_on, "prune_on"))
        rounds.append((RULES[method], pruned))
        model = model.with_root(pruned.node)

    narrator = Narrator(grown, model, settings.search(data), limits)
    settings.grow(narrator.search, limits, narrator.watch)  # again, now that nodes have numbers
    prunings = [Pruning(rule, narrator.decisions(each)) for rule, each in rounds if each.children]

    parts = [GROWTH]
    if settings.cross_validates:
        least = counted(limits.min_samples_leaf, "row")
        parts[0] += f"\nThis tree chooses its own size. Leaves have at least {least}."
        if any(feature.kind == "category" for feature in data.features):
            parts[0] += " A category's error includes what its levels could gain by chance."
    score = "weighted variance" if settings.multiway else "error"
    parts += ["\n".join(node_lines(node, narrator.notation, score)) for node in narrator.nodes]
    parts += ["\n".join(pruning_lines(pruning)) for pruning in prunings]
    if model.sizes:
        parts.append(f"The penalty was chosen by cross-validation:\n{sizes_text(model)}")
    leaves = counted(len(model.leaves), "leaf", "leaves")
    story = Story("\n\n".join([*parts, f"The tree has {leaves}:\n{tree_text(model)}"]))
    story.nodes, story.prunings, story.tree = narrator.nodes, prunings, model
    return story
