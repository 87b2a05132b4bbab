"""How a tree chooses its own size.

Leaves start with a floor of the cube root of the rows, since tiny ones are slow to grow and chase
outliers. If pruning then does not help on held-out rows, it was the floor that stopped the tree and
not the noise, so the floor's square root is tried, and so on. The best of these attempts is pruned
to the smallest size whose held-out error, smoothed over nearby penalties, is nearly the least.
"""

from collections.abc import Iterator, Sequence
from math import isqrt

from ...arithmetic.stats import ROUNDING, mean
from ...model.nodes import Fit
from ...model.tree import Size
from ..cart.sample import Sample
from ..cart.search import Candidate, Search
from .curve import Curve, middles
from .path import Subtree

FLOOR = 1 / 3
"""The first floor is the number of rows to this power, as the best bin of a histogram is."""

NEIGHBOURS = (0.5, 0.7, 1.0, 1.4, 2.0)
"""A narrow dip in the curve is luck. So errors are averaged over these multiples of a penalty."""

LEEWAY = 0.025
"""Near the best size, many leaves add almost nothing. So the error may be over the least by this
share of it, times the share that the tree removes: where there is little to learn, little is lost."""

LUCK = 0.03
"""It may also be over by this many standard errors, which is what keeps noise to one leaf."""

DEEP, SIDE = 20, 4
"""On a long wave, each split only peels a few rows off one end, and the time would grow with the
square of the rows. So from this depth on, a cut should leave a quarter of the rows on each side."""


def smoothed(curve: Curve, penalty: float) -> float:
    """Return the held-out error around a penalty."""
    return mean([curve.error(penalty * times) for times in NEIGHBOURS])


def least_error(curve: Curve) -> float:
    """Return the held-out error of the best size."""
    return min(smoothed(curve, penalty) for penalty in curve.penalties)


def is_held_back(curve: Curve) -> bool:
    """Tell whether the folds' trees are about as good unpruned as at any smaller size."""
    return curve.error(0.0) <= (1 + LEEWAY) * least_error(curve)


def floors(rows: int) -> Iterator[int]:
    """Yield the floors to try in turn.

    >>> list(floors(1000))
    [10, 3, 1]
    """
    floor = round(rows**FLOOR)
    while floor > 1:
        yield floor
        floor = isqrt(floor)
    yield 1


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


def chosen_step(table: Sequence[Size], pruning: str | None, has_equations: bool) -> int:
    """Return the step with the smallest tree that this way of pruning finds as good as any."""
    best, most = min(table, key=lambda size: size.cv_error), table[0].cv_error
    allowed = best.cv_error + ROUNDING * most
    if pruning == "1se":
        allowed += best.standard_error
    elif pruning == "auto":
        allowed += LUCK * best.standard_error
        if most and not has_equations:  # model trees are small already
            allowed += LEEWAY * best.cv_error * (1 - best.cv_error / most)
    return next(step for step, size in enumerate(table) if size.cv_error <= allowed)


class BalancedSearch(Search):
    """Keeps a tree shallow. Each feature adds to `DEEP`, as a yes or no can only be asked once."""

    def best_split(self, sample: Sample, fit: Fit, min_rows: int) -> Candidate | None:
        if sample.depth >= DEEP + len(self.splitters) and fit.rows // SIDE > min_rows:
            if best := super().best_split(sample, fit, fit.rows // SIDE):
                return best
        return super().best_split(sample, fit, min_rows)
