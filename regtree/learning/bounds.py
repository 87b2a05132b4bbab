"""Branch and bound: find the best cut exactly, without scoring most of them."""

from collections.abc import Callable

from regtree.arithmetic.stats import Floats
from regtree.learning.leaf_model import Cuts, Gains


def contenders(
    cuts: Cuts,
    gains_at: Callable[[Cuts], Floats],
    ceiling: Callable[[int, int], float],
    floor: float,
    slack: float,
    block: int,
) -> Gains:
    """Return the cuts that could gain as much as `floor` and as every other cut, with their gains.

    No cut from a to b gains more than `ceiling(a, b)`. A stretch whose ceiling is below a gain
    that is already known can be skipped whole. Others are halved until they have at most `block`
    cuts. Gains within `slack` of each other tie, so both are kept.
    """
    kept: list[int] = []
    gains: list[float] = []
    stretches = [(0, len(cuts) - 1)]
    while stretches:
        first, last = stretches.pop()
        if ceiling(cuts[first], cuts[last]) < floor - slack:
            continue
        if last - first < block:
            stretch = cuts[first : last + 1]
            kept += stretch
            gains += (scores := gains_at(stretch))
        else:
            middle = (first + last) // 2
            stretches += (middle + 1, last), (first, middle)
            scores = gains_at(cuts[middle : middle + 1])
        floor = max(floor, *scores)
    return kept, gains
