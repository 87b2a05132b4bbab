"""What held-out errors say of later dates, when the world drifts as time goes on.

Rows that were held out at random miss independently. Those of one stretch of time miss together,
and the next stretch may miss by more, or on the other side.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, sumprod
from random import Random

from ...arithmetic.stats import Floats, mean, picker, weighted
from ...inputs.dataset import Dataset
from ...model.held_out import Margins
from ...model.losses import Loss
from .folds import Fold

FADING = 1 / 3
"""Where errors have been growing, a stretch counts for this much of the one after it."""

PATTERN = 1 / 2
"""Misses that persist by more than this are more pattern than noise."""


def as_of_late(unseen: Dataset, predicted: Floats, folds: Sequence[Fold], loss: Loss) -> Dataset:
    """Return the held-out rows, with more weight on the latest if those were missed by more.

    So a worsening counts at once, while a good spell is not trusted to last.
    """
    errors = loss.errors(unseen.targets, predicted)
    fading = [FADING**age for age, fold in enumerate(folds) for _ in fold.held_out]
    usual = mean(fading, unseen.weights)
    weights = weighted([each / usual for each in fading], unseen.weights)
    is_worse = mean(errors, weights) > mean(errors, unseen.weights)
    return replace(unseen, weights=weights) if is_worse else unseen


def persistence(misses: Floats, column: Floats) -> float:
    """Return the correlation of each miss with the next, in the order of a column."""
    rows = list(range(len(misses)))
    Random(0).shuffle(rows)  # or rows with one value would go by their targets
    in_turn = picker(sorted(rows, key=column.__getitem__))(misses)
    return sumprod(in_turn[:-1], in_turn[1:]) / (sumprod(in_turn, in_turn) or 1.0)


def independent_misses(misses: Floats, times: Floats) -> int:
    """Return how many independent rows would tell as much: n (1 - r) / (1 + r), by persistence."""
    r = max(persistence(misses, times), 0.0)
    return ceil(len(misses) * (1 - r) / (1 + r))


def either_way(margins: Margins, loss: Loss) -> Margins:
    """Return margins that also hold if the targets drift as far to the other side."""

    def widened(ratios: tuple[float, ...]) -> tuple[float, ...]:
        drift, _ = loss.actual(ratios, None)
        lower, upper = ratios[: len(ratios) // 2], ratios[len(ratios) // 2 :]
        down, up = min(-2 * drift, 0.0), max(-2 * drift, 0.0)
        return (*(each + down for each in lower), *(each + up for each in upper))

    own = {node: widened(ratios) for node, ratios in margins.own.items()}
    return Margins(margins.scales, widened(margins.ratios), own)
