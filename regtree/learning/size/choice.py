"""How a tree chooses its own size.

Leaves start with a floor of the logarithm of the rows, since tiny ones are slow to grow and chase
outliers. If pruning then gains little on held-out rows, or those are few, the floor may have
stopped the tree, and not the noise. So it is grown again with no floor, sparing the nodes whose
error is slight, and ever fewer while the held-out error falls fast. The best attempt is pruned to
the smallest size whose held-out error, smoothed over nearby penalties, is nearly the least.

`coarse_and_then_fine` in `training` makes the attempts, and `chosen_step` here picks the size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2

from ...arithmetic.stats import ROUNDING
from ...inputs.dataset import Dataset
from ...model.nodes import Fit
from ...model.tree import Size
from ..cart.growth import Limits
from ..cart.leaf import LeafModel
from ..cart.sample import Sample
from ..cart.search import Candidate, Search
from .curve import Curve, middles
from .path import Subtree

SLIGHT = 1 / 16
"""A split seldom pays for its leaf in a node that holds less error than this many rows do, times
the square root of the table's rows. Each further attempt multiplies by it once more."""

PROGRESS = 1 / 6
"""An attempt is worth following with a finer one if it has lowered the error by this share."""

NEIGHBOURS = (2 / 3, 1.0, 3 / 2)
"""A narrow dip in the curve is luck. So errors are averaged over these multiples of a penalty. Any
wider, and the steep rise where leaves start to fit noise would count against the best size."""

LEEWAY = 0.04
"""Near the best size, many leaves add almost nothing. So the error may be over the least by this
share of it, times the square of the share that the tree removes, so that faint effects are kept."""

LUCK = 1 / 4
"""Two sizes are measured on the same rows, so luck parts them by about this share of a standard
error. On many rows, a useless split gains less: the square of the relative standard error."""

DEEP, SIDE = 20, 4
"""On a long wave, each split only peels a few rows off one end, and the time would grow with the
square of the rows. So from this depth on, a cut should leave a quarter of the rows on each side."""


def first_floor(rows: int) -> int:
    """Return the fewest rows in a leaf at first. The luckiest of n cuts gains by about log n."""
    return round(log2(rows))


def smoothed(curve: Curve, penalty: float) -> float:
    """Return the held-out error around a penalty."""
    return sum(curve.error(penalty * times) for times in NEIGHBOURS) / len(NEIGHBOURS)


def sizes(path: Sequence[Subtree], curve: Curve, pruning: str | None) -> list[Size]:
    """Return each subtree with the error of the folds' trees, in the middle of its penalties."""
    return [
        Size(
            *subtree,
            smoothed(curve, penalty) if pruning == "auto" else curve.error(penalty),
            curve.standard_error(penalty),
        )
        for subtree, penalty in zip(path, middles([each.penalty for each in path]))
    ]


def leeway_for(leaf: LeafModel, data: Dataset) -> float:
    """Return the leeway. A model tree is small already, and drift would inflate a forecast's."""
    return 0.0 if leaf.has_equations or data.times else LEEWAY


def chosen_step(table: Sequence[Size], pruning: str | None, leeway: float) -> int:
    """Return the step with the smallest tree that this way of pruning finds as good as any."""
    best, most = min(table, key=lambda size: size.cv_error), table[0].cv_error
    allowed = best.cv_error + ROUNDING * most
    if pruning == "1se":
        allowed += best.standard_error
    elif pruning == "auto" and best.cv_error:
        left, uncertainty = best.cv_error / most, best.standard_error / best.cv_error
        allowed += left * min(uncertainty**2, LUCK * uncertainty) * best.cv_error
        allowed += (1 - left) ** 2 * leeway * best.cv_error
    return next(step for step, size in enumerate(table) if size.cv_error <= allowed)


@dataclass(frozen=True)
class SparingLimits(Limits):
    """One more stopping rule, which spares the work on nodes with a `slight` error."""

    slight: float = 0.0

    def before_search(self, fit: Fit, depth: int) -> str | None:
        if 0 < fit.error < self.slight:
            return "it holds too little error to pay for another leaf"
        return super().before_search(fit, depth)


class BalancedSearch(Search):
    """Keeps a tree shallow. Each feature adds to `DEEP`, as a yes or no can only be asked once."""

    def best_split(self, sample: Sample, fit: Fit, min_rows: int) -> Candidate | None:
        if sample.depth >= DEEP + len(self.splitters) and fit.rows // SIDE > min_rows:
            if best := super().best_split(sample, fit, fit.rows // SIDE):
                return best
        return super().best_split(sample, fit, min_rows)
