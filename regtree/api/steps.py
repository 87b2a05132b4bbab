"""`steps`: growth and pruning, told as they happen. It only watches the real code."""

from heapq import nlargest
from math import inf

from .. import TYPE_CHECKING
from ..inputs.roles import Roles, given_rows
from ..learning.cart.growth import GrowingNode, Limits
from ..learning.cart.pruning import Pruned, with_penalty
from ..learning.cart.search import Candidate, Search
from ..learning.leaves.sweep import GeneralSweep
from ..learning.size.other_rows import pruning_method
from ..learning.training import train
from ..model.nodes import Node, T, walk
from ..model.paths import Path, Place
from ..model.splits import Groups, Split
from ..model.tree import Tree
from ..outputs.text.notation import Notation, counted, figure
from ..outputs.text.story import Alternative, Decision, NodeStory, Pruning, Story, story
from .estimator import RegressionTree, checked_tree
from .parameters import checked, training_data_for

if TYPE_CHECKING:
    from typing_extensions import Unpack

MOST_LISTED = 12
"""A node's targets, and its candidates, are all listed if they are no more than this."""

BEST_LISTED = 5
"""Of more candidates, this many are shown."""

RULES = {
    "penalty": "The cost is the summed error plus {price} a leaf (the penalty times the rows).\n"
    "A branch stays if its subtree costs less.",
    "reduced_error": "The cost is the held-out error. "
    "A branch stays only if its subtree costs less than its own fit.",
    "merge": "The cost is the held-out error. "
    "Sibling leaves are averaged if that costs less, or no row reaches them.",
}


def counterparts(grown: Node, smaller: T) -> dict[int, T]:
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
                split=self.named(node.split) if node.split and children else None,
                children=[self.names[child] for child in children],
                gain=node.gain,
                reason=node.reason,
            )
        )

    def where(self, number: int) -> str:
        """Say which rows reach a node."""
        return self.notation.conditions(self.paths[number].conditions.values()) or "all rows"

    def named(self, split: Split) -> str:
        """Name a split by the condition on its first child."""
        if isinstance(split, Groups) and split.is_multiway:
            return f"each level of {self.notation.names[split.feature]}"
        return self.notation.condition(split.conditions()[0])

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
        return Alternative(self.named(split), values, score, split == node.split)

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


def steps(
    tree: RegressionTree,
    X: object,
    y: object,
    sample_weight: object = None,
    *,
    prune_on: object = None,
    method: str = "reduced_error",
    **roles: "Unpack[Roles]",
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
    settings.grow(
        narrator.search, limits, narrator.watch
    )  # again, now that the nodes' numbers are known
    prunings = [Pruning(rule, narrator.decisions(each)) for rule, each in rounds if each.children]
    notes = ""
    if settings.cross_validates:
        least = counted(limits.min_samples_leaf, "row")
        notes = f"This tree chooses its own size. Leaves have at least {least}."
        if any(feature.kind == "category" for feature in data.features):
            notes += " A category's error includes what its levels could gain by chance."
    score = "weighted variance" if settings.multiway else "error"
    return story(model, narrator.nodes, prunings, notes, score)
