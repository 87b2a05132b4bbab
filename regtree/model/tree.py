"""A whole tree: its nodes, with what they need to be read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from itertools import repeat
from math import exp
from typing import NamedTuple

from ..arithmetic.stats import Floats
from ..errors import RegtreeError
from .held_out import HeldOut, Interval
from .losses import Loss, SquaredError
from .nodes import Fit, Node, fold, walk
from .paths import Path, Way, follow, forks
from .predictions import Constant, Equation
from .schema import UNSEEN, Features, Row, Schema
from .splits import Groups


class Size(NamedTuple):
    """One line of the cross-validation table. The errors are means over the rows."""

    penalty: float
    leaves: int
    training_error: float
    cv_error: float
    standard_error: float


def is_end(node: Node) -> bool:
    """Tell whether a row can end at a node: a leaf, or a multiway branch."""
    return not node.split or (isinstance(node.split, Groups) and node.split.is_multiway)


@dataclass(frozen=True)
class Tree:
    """The root, the columns that its splits read, and the loss in which its errors are counted.

    `sizes` is the cross-validation table and `held_out` the errors on unseen rows, if those were
    measured.
    """

    root: Node
    schema: Schema
    loss: Loss = field(default_factory=SquaredError)
    sizes: tuple[Size, ...] = ()
    held_out: HeldOut | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Tree, tuple(getattr(self, each.name) for each in fields(self))  # not the caches

    @property
    def features(self) -> Features:
        """The columns that the splits read."""
        return self.schema.features

    @property
    def predicted(self) -> str:
        """What a prediction is, in words."""
        target = self.schema.target
        return self.loss.predicted(f"rate of {target}" if self.schema.exposure else target)

    @cached_property
    def nodes(self) -> list[Node]:
        """The nodes, parents first and left to right. A node's number is its position here."""
        return list(walk(self.root))

    @cached_property
    def leaves(self) -> list[Node]:
        """The leaves, left to right."""
        return [node for node in self.nodes if not node.children]

    @cached_property
    def ends(self) -> list[Node]:
        """The nodes at which a row can end."""
        return list(filter(is_end, self.nodes))

    @cached_property
    def depth(self) -> int:
        """The number of branches on the longest path."""
        return fold(self.root, lambda node, depths: 1 + max(depths, default=-1))

    @cached_property
    def start(self) -> Way:
        """Where `follow` begins."""
        return forks(self.root)

    def predict(self, row: Row) -> float:
        """Return the prediction for one row."""
        return self.nodes[follow(self.start, row)].fit.prediction.predict(row)

    def predictions(self, rows: Sequence[Row]) -> list[float]:
        """Return the prediction for each row."""
        start, constants = self.start, self.constants
        if constants:
            return [constants[follow(start, row)] for row in rows]
        return [self.predict(row) for row in rows]

    @cached_property
    def constants(self) -> list[float] | None:
        """Each node's value, if every node predicts a constant."""
        if all(isinstance(node.fit.prediction, Constant) for node in self.nodes):
            return [node.fit.value for node in self.nodes]
        return None

    def steps(self, row: Row) -> list[Path]:
        """Return the path to each node that the row passes, from the root to where it ends."""
        end = follow(self.start, row)
        paths = [Path(self.root)]
        while paths[-1].node.children:
            before_the_end = [path for path in paths[-1].children if path.number <= end]
            paths.append(max(before_the_end, key=lambda path: path.number))
        return paths

    def intervals(
        self, rows: Sequence[Row], coverage: float, exposures: Floats | None = None
    ) -> list[Interval]:
        """Return, for each row, the bounds that this share of such rows' targets lie between."""
        if self.held_out is None:
            raise RegtreeError(
                "Intervals need errors on rows that the tree did not see. Fit it with "
                'pruning="cv" (--pruning cv), or give it such rows with calibrated(X, y) '
                "(--calibrate-on FILE)."
            )
        self.held_out.check(coverage)
        interval, intervals = cache(self.interval), []  # a constant leaf has one for all its rows
        for row, exposure in zip(rows, exposures or repeat(0.0)):
            end = follow(self.start, row)
            prediction = self.nodes[end].fit.prediction.predict(row)
            if UNSEEN in row and self.held_out.has_branches:  # its way down is only a guess
                end = self.first_to_ask(row)
                prediction = self.constants[end] if self.constants else prediction
            intervals.append(interval(end, prediction, coverage, exposure))
        return intervals

    def first_to_ask(self, row: Row) -> int:
        """Return the first node that asks about an unseen level of the row, or else its last."""
        paths = self.steps(row)
        for path in paths:
            split = path.node.split
            if split and self.features[split.feature].levels and row[split.feature] == UNSEEN:
                return path.number
        return paths[-1].number

    def interval(
        self, node: int, prediction: float, coverage: float, exposure: float = 0.0
    ) -> Interval:
        """Return the bounds around one prediction. An exposure of 0 is one that is not known."""
        assert self.held_out is not None
        fit = self.nodes[node].fit
        low, high = self.held_out.rate_interval(node, prediction, coverage, exposure)
        if fit.events is not None:
            expected = fit.value * (exposure or fit.weight / max(fit.rows, 1))
            if exp(-expected) > (1 - coverage) / 2:  # the chance of no event
                low = 0.0
        return low, high

    def with_root(self, root: Node) -> Tree:
        """Return the tree after further pruning. What was measured of the larger one is dropped."""
        return replace(self, root=root, sizes=(), held_out=None)

    def training_error(self, fit: Fit) -> float:
        """Return the typical error of a node on its own training rows, such as their RMSE."""
        return self.loss.typical(fit.error / fit.weight)

    def importances(self) -> list[float]:
        """Return each feature's share of the error that the splits and the equations remove."""
        credit = [0.0] * len(self.features)
        for node in self.nodes:
            if node.split:
                credit[node.split.feature] += max(self.error_removed(node), 0.0)
            elif isinstance(node.fit.prediction, Equation):
                for term in node.fit.prediction.terms:
                    credit[term.feature] += term.credit
        total = sum(credit)
        return [share / total for share in credit] if total else credit

    def error_removed(self, branch: Node) -> float:
        """Return how much of the error a branch's own split accounts for."""
        fits = [child.fit for child in branch.children]
        if isinstance(branch.fit.prediction, Constant):
            return branch.fit.gain(fits)
        # The branch's equation explained a part of the step between its children, and is now out
        # of use. The split has taken that part over.
        values, weights = [fit.value for fit in fits], [fit.weight for fit in fits]
        step = self.loss.total(values, [branch.fit.value] * len(fits), weights)
        return max(branch.fit.gain(fits), step)
