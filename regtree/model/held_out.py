"""What a tree knows of its errors on rows that it did not see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil, floor, hypot, sqrt, sumprod
from operator import sub
from typing import Literal

from ..arithmetic.stats import Floats, Weights, correlation, mean, r_squared, weighted
from ..errors import RegtreeError
from .losses import Loss


@dataclass(frozen=True)
class Scores:
    """The errors of some predictions. Sums and means are weighted if the rows had weights.

    `rss` is the sum of squared residuals, and `error` is the typical error by the tree's own loss.
    The correlation is NaN if the targets, or the predictions, are all the same.
    """

    rows: int
    rss: float
    rmse: float
    mae: float
    r_squared: float
    correlation: float = field(compare=False)
    largest_error: float
    error: float


def scores(loss: Loss, targets: Floats, predicted: Floats, weights: Weights = None) -> Scores:
    """Return the errors of these predictions."""
    residuals = list(map(sub, targets, predicted))
    sizes = [abs(residual) for residual in residuals]
    shares = weights or [1.0] * len(targets)
    # `hypot` adds up squares without making them, so it copes where they would overflow.
    rmse = hypot(*weighted(residuals, [sqrt(share) for share in shares])) / sqrt(sum(shares))
    return Scores(
        rows=len(targets),
        rss=sumprod(weighted(residuals, weights), residuals),
        rmse=rmse,
        mae=mean(sizes, weights),
        r_squared=r_squared(targets, predicted, weights),
        correlation=correlation(targets, predicted, weights),
        largest_error=max(sizes),
        error=loss.typical(mean(loss.errors(targets, predicted), weights)),
    )


type Interval = tuple[float, float]

Dealing = Literal["rows", "copies", "groups", "time", "given"]
"""How rows were held out: at random, with their copies or their groups, or forward in time.
"given" rows were never part of training."""


@dataclass(frozen=True)
class Margins:
    """How far from a prediction the targets lie: a node's scale times a quantile of some ratios.

    `scales` goes by node number. The ratios, of residual to scale, are evenly spaced quantiles from
    the least to the greatest. A node with rows enough has its `own`, and the rest share `ratios`.
    """

    scales: tuple[float, ...]
    ratios: tuple[float, ...]
    own: Mapping[int, tuple[float, ...]] = field(default_factory=dict, hash=False)

    def at(self, node: int, level: float) -> float:
        """Return the residual that has this share of a node's residuals below it."""
        ratios = self.own.get(node, self.ratios)
        place = level * (len(ratios) - 1)
        below, above = ratios[floor(place)], ratios[ceil(place)]
        return self.scales[node] * (below + (place - floor(place)) * (above - below))


@dataclass(frozen=True)
class HeldOut:
    """The `scores` of all the held-out rows and, by node number, the typical error of each node.

    The rows make so many `independent` bunches. `baseline` is their error under one value for all.
    `common` has the targets that many rows have exactly, such as 0. `exposed` has the margins for
    rates whose exposure is known, in units of their `rate_spread`.
    """

    scores: Scores
    errors: tuple[float, ...]
    margins: Margins
    never_negative: bool
    independent: int
    dealing: Dealing = "rows"
    baseline: float | None = None
    common: tuple[float, ...] = ()
    exposed: Margins | None = None
    dispersion: float = 0.0

    @property
    def most_coverage(self) -> float:
        """The chance that a new row falls between the least and the greatest of those seen."""
        return (self.independent - 1) / (self.independent + 1)

    @property
    def has_branches(self) -> bool:
        """Whether the branches' own predictions were measured, as format 2 did not."""
        return self.baseline is not None

    def check(self, coverage: float) -> None:
        """Refuse a coverage that the held-out rows cannot vouch for."""
        if not 0 < coverage < 1:
            raise RegtreeError(f"The coverage must be a share between 0 and 1, not {coverage:g}.")
        if coverage > self.most_coverage:
            what = "groups" if self.dealing == "groups" else "independent rows"
            raise RegtreeError(
                f"Errors were measured on only {self.independent:,} held-out {what}, which can "
                f"vouch for a coverage of {floor(self.most_coverage * 1000) / 1000} at most. "
                "Ask for less."
            )

    def reach(self, node: int, coverage: float) -> Interval:
        """Return what to add to a node's prediction, for the two ends of its interval."""
        tail = (1 - coverage) / 2
        return self.margins.at(node, tail), self.margins.at(node, 1 - tail)

    def interval(self, node: int, prediction: float, coverage: float) -> Interval:
        """Return the interval around a prediction that was made at this node.

        A bound that stops just short of a common target would miss all its rows, so it takes in
        the next one, if that is within half of the node's scale.
        """
        low, high = (prediction + reach for reach in self.reach(node, coverage))
        near = self.margins.scales[node] / 2
        low = max((value for value in self.common if low - near <= value <= low), default=low)
        high = min((value for value in self.common if high <= value <= high + near), default=high)
        return (max(low, 0.0), max(high, 0.0)) if self.never_negative else (low, high)

    def rate_interval(self, node: int, rate: float, coverage: float, exposure: float) -> Interval:
        """Return the interval of a row with this exposure. It takes in the nearest whole counts."""
        if not self.exposed or not exposure:
            return self.interval(node, rate, coverage)
        spread, tail = rate_spread(rate, exposure, self.dispersion), (1 - coverage) / 2
        low, high = (max(rate + spread * self.exposed.at(node, p), 0.0) for p in (tail, 1 - tail))
        fewest, most = round(low * exposure), round(high * exposure)
        return min(low, fewest / exposure), max(high, most / exposure)


def rate_spread(rate: float, exposure: float, dispersion: float) -> float:
    """Return the standard deviation of count / exposure.

    Luck gives it the variance rate / exposure. Rows also differ in their true rates, whose variance
    is the `dispersion` times the square of their mean.
    """
    return sqrt(rate / exposure + dispersion * rate * rate)
