"""What a tree knows of its errors on rows that it did not see."""

from dataclasses import dataclass, field
from math import ceil, floor, hypot, sqrt
from operator import sub

from ..arithmetic.stats import Floats, Weights, correlation, dot, mean, r_squared, weighted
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
        rss=dot(weighted(residuals, weights), residuals),
        rmse=rmse,
        mae=mean(sizes, weights),
        r_squared=r_squared(targets, predicted, weights),
        correlation=correlation(targets, predicted, weights),
        largest_error=max(sizes),
        error=loss.typical(mean(loss.errors(targets, predicted), weights)),
    )


@dataclass(frozen=True)
class HeldOut:
    """The `scores` of all the held-out rows and, by node number, the typical `errors` of each node.

    An interval is the prediction plus the node's scale, among `scales`, times two of the `ratios`.
    Those are evenly spaced quantiles, from the least to the greatest, of residual / scale. No
    interval goes below 0 if the targets are `never_negative`.
    """

    scores: Scores
    errors: tuple[float, ...]
    scales: tuple[float, ...]
    ratios: tuple[float, ...]
    never_negative: bool

    @property
    def most_coverage(self) -> float:
        """The chance that a new row falls between the least and the greatest of those seen."""
        return (self.scores.rows - 1) / (self.scores.rows + 1)

    def bounding_ratios(self, coverage: float) -> tuple[float, float]:
        """Return the two ratios that have this share of new rows between them."""
        if not 0 < coverage < 1:
            raise RegtreeError(f"The coverage must be a share between 0 and 1, not {coverage:g}.")
        if coverage > self.most_coverage:
            raise RegtreeError(
                f"Errors were measured on only {self.scores.rows:,} held-out rows, which can vouch "
                f"for a coverage of {floor(self.most_coverage * 1000) / 1000} at most. "
                "Ask for less."
            )
        return self.ratio((1 - coverage) / 2), self.ratio((1 + coverage) / 2)

    def ratio(self, level: float) -> float:
        """Return the quantile at a level from 0 up to 1, on the line between two that are kept."""
        place = level * (len(self.ratios) - 1)
        below, above = self.ratios[floor(place)], self.ratios[ceil(place)]
        return below + (place - floor(place)) * (above - below)

    def interval(
        self, prediction: float, node: int, ratios: tuple[float, float]
    ) -> tuple[float, float]:
        """Return the interval around a prediction that was made at this node."""
        low, high = (prediction + self.scales[node] * ratio for ratio in ratios)
        return (max(low, 0.0), max(high, 0.0)) if self.never_negative else (low, high)
