"""`steps`: growth and pruning, told as they happen. It watches the real code and decides nothing."""

from heapq import nlargest

from ..learning.growth import Bud, Limits
from ..learning.leaf_model import LeafModel
from ..learning.lineups import split_into
from ..learning.sample import Sample
from ..learning.search import Candidate, sample_variance_part
from ..learning.watcher import Method, Watcher
from ..model.nodes import Leaf, Node, walk
from ..model.splits import Condition, Split, narrowed
from ..model.tree import Tree
from ..outputs.notation import Notation, aligned, counted, figure, sizes_text
from .estimator import RegressionTree

ALL_CANDIDATES, BEST_CANDIDATES, LISTED_ROWS = 12, 5, 12

ORDER = (
    "Growth. At each node these are asked in turn: is it pure; is it at max_depth; has it fewer rows than\n"
    "min_samples_split; can any cut leave min_samples_leaf rows a side; does the best cut reach min_gain."
)
PRUNING: dict[Method, str] = {
    "penalty": "The cost is the summed error plus {price} a leaf (the penalty times the rows).\n"
    "A branch stays if its subtree costs less.",
    "reduced_error": "The cost is the held-out error. A branch stays only if its subtree costs less than its own fit.",
    "merge": "The cost is the held-out error. Sibling leaves are averaged if that costs less, or no row reaches them.",
}


class Narrator(Watcher):
    """Writes down what it is shown. Nodes are numbered as they are made."""

    curious = True

    def __init__(self) -> None:
        self.lines: list[str] = [ORDER]
        self.numbers: dict[int, int] = {}  # by the id of a bud, and later of a node
        self.paths: list[dict[int, Condition]] = [{}]
        self.children: dict[int, range] = {}

    def growing(self, root: Bud, leaf: LeafModel, limits: Limits) -> None:
        self.leaf, self.limits, self.numbers[id(root)] = leaf, limits, 0
        self.notation = Notation(Tree(Leaf(root.fit), root.sample.data.features, power=leaf.power))
        if limits.search.wary:
            self.lines.append(
                f"This tree chooses its own size. Leaves have at least {counted(limits.search.least, 'row')}, and a "
                "category's error includes a charge for what its levels could gain by chance."
            )

    def heading(self, number: int) -> str:
        """Name a node by its number and its path."""
        path = " and ".join(map(self.notation.condition, self.paths[number].values()))
        return f"Node {number + 1} ({path or 'all rows'})"

    def settled(self, bud: Bud) -> None:
        number, fit, value = self.numbers[id(bud)], bud.fit, self.notation.value
        self.lines += (
            "",
            f"{self.heading(number)}: {counted(fit.rows, 'row')}, value {value(fit.value)}, error {figure(fit.error)}",
        )
        if fit.rows <= LISTED_ROWS:
            self.lines.append(
                f"  Targets: {', '.join(f'{target:.12g}' for target in bud.sample.targets)}"
            )
        if bud.candidates:
            self.lines += self.candidates(bud, bud.candidates)
        if bud.stop or bud.split is None:
            self.lines.append(f"  Leaf: {self.reason(bud)}.")
            return
        self.children[number] = made = range(len(self.paths), len(self.paths) + len(bud.children))
        for child, condition, new in zip(bud.children, bud.split.conditions(), made):
            self.numbers[id(child)] = new
            self.paths.append(narrowed(self.paths[number], condition))
        into = ", ".join(str(new + 1) for new in made)
        self.lines.append(
            f"  Split at {self.named(bud.split)} into nodes {into}, which gains {figure(bud.gain)}."
        )

    def named(self, split: Split) -> str:
        """Name a split by the condition on its first child."""
        conditions = split.conditions()
        if getattr(split, "other", 0) is None:
            return f"each level of {self.notation.names[split.feature]}"
        return self.notation.condition(conditions[0])

    def candidates(self, bud: Bud, seen: list[Candidate]) -> list[str]:
        """Return the table of candidates: all in the order tried, or the best few."""
        fit, data, multiway = bud.fit, bud.sample.data, self.limits.search.multiway
        shown = (
            seen
            if len(seen) <= ALL_CANDIDATES
            else nlargest(BEST_CANDIDATES, seen, key=lambda each: each.score)
        )
        rows = [
            ("cut", "left value", "right value", "weighted variance" if multiway else "error", "")
        ]
        for candidate in shown:
            parts = [Sample(data, group) for group in candidate.groups()]
            split = split_into(data, candidate.feature, candidate.groups(), parts, multiway)
            left, *_, right = (
                self.notation.value(self.leaf.fitted(part, fit).value) for part in parts
            )
            error = fit.error - candidate.score
            if multiway:
                error = (sample_variance_part(fit.error, fit.rows) - candidate.score) / fit.weight
            error = error if error * (fit.weight if multiway else 1) > 1e-10 * fit.error else 0.0
            values = (left, right) if len(parts) == 2 else (f"{len(parts)} groups", "")
            rows.append(
                (self.named(split), *values, figure(error), "<- best" * (split == bud.split))
            )
        return [f"  The best {len(shown)} of {len(seen):,} candidates:"] * (shown is not seen) + [
            aligned(rows, indent="    ")
        ]

    def reason(self, bud: Bud) -> str:
        """Say which rule stopped a node."""
        limits, rows, least = self.limits, counted(bud.fit.rows, "row"), self.limits.search.least
        return {
            "pure": "it is pure, with no error left to remove",
            "max_depth": f"it is at max_depth={limits.max_depth}",
            "min_samples_split": f"it has {rows}, fewer than min_samples_split={limits.min_samples_split}",
            "min_samples_leaf": f"{rows} cannot make two sides of min_samples_leaf={least}",
            "no_cut": "no feature has a cut "
            + (
                "that parts its rows"
                if least == 1
                else f"with min_samples_leaf={least} rows a side"
            )
            + " and can beat chance" * limits.search.wary,
            "min_gain": f"the best cut gains {figure(bud.gain)}, less than min_gain={limits.min_gain:.12g}",
            "max_leaf_nodes": f"its gain of {figure(bud.gain)} found no room in max_leaf_nodes={limits.max_leaf_nodes}",
            "test": f"the best cut gains {figure(bud.gain)}, which is no more than luck could",
        }[str(bud.stop)]

    def pruning(self, root: Node, method: Method, penalty: float = 0.0) -> None:
        self.numbers = {id(root): 0}
        for node, _ in walk(root):
            self.numbers |= zip(
                map(id, node.children), self.children.get(self.numbers[id(node)], ())
            )
        if root.children:
            rule = PRUNING[method].format(price=figure(penalty * root.fit.weight))
            self.lines += (
                "",
                "Pruning, from the bottom up: the left subtree, the right one, and then their parent.",
                rule,
                "",
            )

    def decided(self, branch: Node, as_leaf: float, as_subtree: float, stays: bool) -> None:
        costs = f"{figure(as_subtree)} as a subtree, {figure(as_leaf)} as a leaf"
        self.lines.append(
            f"{self.heading(self.numbers[id(branch)])}: {costs}. {'Kept' if stays else 'Pruned'}."
        )

    def story(self, tree: RegressionTree) -> str:
        """Return all that was seen, and the tree that came of it."""
        table = (
            ["", "The penalty was chosen by cross-validation:", sizes_text(tree.model_)]
            if tree.cv_table_
            else []
        )
        return "\n".join(
            [
                *self.lines,
                *table,
                "",
                f"The tree has {counted(tree.n_leaves_, 'leaf', 'leaves')}:",
                tree.to_text(),
            ]
        )


def steps(
    tree: RegressionTree,
    X: object,
    y: object,
    sample_weight: object = None,
    *,
    prune_on: tuple[object, object] | None = None,
    method: str = "reduced_error",
) -> str:
    """Return the story of fitting a tree with these parameters, and of pruning it on a pair (X, y).

    >>> story = steps(RegressionTree(max_depth=1), [[1], [2], [3], [4]], [4, 6, 9, 9])
    >>> print(*(line for line in story.splitlines() if "Split" in line))
      Split at Feature0 < 2.5000 into nodes 2, 3, which gains 16.0000.
    """
    narrator = Narrator()
    fitted = (
        RegressionTree().set_params(**tree.get_params()).fit(X, y, sample_weight, watcher=narrator)
    )
    return narrator.story(
        fitted.pruned(*prune_on, method, watcher=narrator) if prune_on else fitted
    )
