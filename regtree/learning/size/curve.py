"""How the error on held-out rows depends on the penalty, and the choice of a size from that."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf, sqrt

from ...arithmetic.stats import ROUNDING, dot, mean, picker, weighted
from ...inputs.dataset import Dataset, Rows
from ...model.losses import Loss
from ...model.nodes import Leaf, Node, fold
from ...model.paths import Place
from ...model.routing import Traffic
from ...model.tree import Size
from ..cart.leaf import Sizing
from ..cart.pruning import with_penalty
from ..validation.errors import steady_weights
from ..validation.folds import Fold
from .other_rows import row_errors
from .path import collapse_penalties, pruning_path

Sums = tuple[float, float]
"""Some rows' errors, and the squares of those, each summed with the rows' shares of the weight."""

MOST_GIVEN_UP, LUCKY_ROWS = 0.1, 5
"""Where the noise is great, all that a tree can learn may be within the leeway. So no more than a
tenth of what the best tree removes is given up, unless luck alone could explain it: a gain as
large as the error of about five rows."""

NEIGHBOURS = (0.5, 0.7, 1.0, 1.4, 2.0)
"""The multiples of a penalty whose errors are averaged to smooth the curve."""


class Curve:
    """The pruning path of a tree, with the held-out error of each step from the folds `add`ed.

    A subtree is the best over a stretch of penalties. The folds' trees are pruned at the geometric
    middle of that stretch, which `penalties` holds.
    """

    def __init__(self, root: Node, data: Dataset, loss: Loss) -> None:
        self.root = root
        self.data = data
        self.loss = loss
        self.path = pruning_path(root)
        self.penalties = [inf] + [sqrt(a.penalty) * sqrt(b.penalty) for a, b in pairwise(self.path)]
        weights = steady_weights(data)
        total = sum(weights)
        self.shares = [weight / total for weight in weights]
        self.share_held_out = 0.0  # it reaches 1 with each whole deal of the folds
        self.changes: list[Sums] = [(0.0, 0.0)] * len(self.path)  # from the step before

    def rate(self, root: Node, rows: Fold) -> float:
        """Return what to multiply a penalty by, for a fold's tree to pay its share for a leaf.

        That is 1, unless a few very heavy rows make the fold weigh more or less than its share.
        """
        share = sum(picker(rows.training)(self.shares))
        return share * self.root.fit.weight / root.fit.weight

    def add(self, root: Node, rows: Fold) -> None:
        """Count the errors of a fold's tree on its held-out rows, for all the steps in one pass.

        The root's own errors count from the first step. From the step at which a branch is no
        longer pruned, its children's errors take the place of its own.
        """
        collapse, rate = collapse_penalties(root), self.rate(root, rows)
        rising = [-penalty * rate for penalty in self.penalties]  # negated, for `bisect`
        traffic = Traffic(root, picker(rows.held_out)(self.data.rows))

        def sums(node: Node, positions: Rows) -> Sums:
            held_out = picker(positions)(rows.held_out)
            errors = row_errors(node.fit, self.loss, self.data, held_out)
            shared = weighted(errors, picker(held_out)(self.shares))
            return sum(shared), dot(shared, errors)

        def own_sums(place: Place, below: list[Sums]) -> Sums:
            node, positions = place.node, traffic.through(place)
            if not positions:
                return 0.0, 0.0
            own = sums(node, positions)
            if below and (step := bisect_right(rising, -collapse[place.number])) < len(rising):
                if stopping := traffic.ending_at(place):  # levels that no child takes
                    below.append(sums(node, stopping))
                self.change(step, [*below, (-own[0], -own[1])])
            return own

        self.change(0, [fold(Place(root), own_sums)])
        self.share_held_out += sum(picker(rows.held_out)(self.shares))

    def change(self, step: int, parts: list[Sums]) -> None:
        """Add some sums to this step and all later ones."""
        errors, squares = zip(self.changes[step], *parts)
        self.changes[step] = sum(errors), sum(squares)

    def table(self, independent_rows: int) -> list[Size]:
        """Return each step of the path with its cross-validated error, smallest first."""
        errors, squares = (accumulate(changes) for changes in zip(*self.changes))
        measured_rows = independent_rows * min(self.share_held_out, 1.0)
        table = []
        for subtree, error, square in zip(self.path, errors, squares):
            average = max(error, 0.0) / self.share_held_out
            variance = max(square / self.share_held_out - average * average, 0.0)
            table.append(Size(*subtree, average, sqrt(variance / measured_rows)))
        return table

    def pruned(self, root: Node, rows: Fold, step: int) -> Node:
        """Return a fold's tree as it was measured for this step."""
        if step == 0:
            return Leaf(root.fit)
        return with_penalty(root, self.penalties[step] * self.rate(root, rows)).node


def smoothed(table: Sequence[Size], penalties: Sequence[float]) -> list[Size]:
    """Return the table with each error averaged over nearby penalties.

    A narrow dip in the curve is the luck of a few rows, and should not decide the size.
    """

    def error_at(penalty: float) -> float:
        return table[bisect_left(table, -penalty, key=lambda size: -size.penalty)].cv_error

    return [
        size._replace(cv_error=mean([error_at(penalty * times) for times in NEIGHBOURS]))
        for size, penalty in zip(table, penalties)
    ]


def chosen_step(
    table: Sequence[Size], pruning: str | None, loss: Loss, rows: int, sizing: Sizing
) -> int:
    """Return the step with the smallest tree that this way of pruning finds as good as any."""
    best = min(table, key=lambda size: size.cv_error)
    allowed = best.cv_error + ROUNDING * table[0].cv_error
    if pruning == "1se":
        allowed += best.standard_error
    elif pruning == "auto":
        allowed += sizing.standard_errors * best.standard_error
    limit = loss.typical(allowed)
    if pruning == "auto":
        removed = loss.typical(table[0].cv_error) - limit
        limit += min(sizing.leeway * limit, max(MOST_GIVEN_UP * removed, LUCKY_ROWS / rows * limit))
    return next(step for step, size in enumerate(table) if loss.typical(size.cv_error) <= limit)
