"""Monotone constraints: a prediction that can only rise, or only fall, as a feature rises.

A split on such a feature must put its children's values in order. That alone is not enough, since a
leaf on the left could still pass one on the right. So the midpoint of the two values becomes a
bound: everything below the lower child stays under it, and everything below the other stays over.
Every node keeps within its bounds, branches too, so the order survives any pruning.
"""

from collections.abc import Iterator
from math import inf

from ...errors import RegtreeError
from ...inputs.constraints import Constraints, directions_of
from ...model.nodes import Fit
from ...model.predictions import Constant
from ..mean import MeanSweep
from ..sample import Sample
from ..search import Candidate, Search, Splitter
from ..sweep import Sweep
from .bounds import BoundedSample, MonotoneSweep
from .means import MonotoneMeanSweep


class MonotoneSplitter(Splitter):
    """Has another splitter search with a `MonotoneSweep`."""

    def __init__(self, inner: Splitter, direction: int) -> None:
        super().__init__(inner.data, inner.feature, inner.min_rows)
        self.inner, self.direction = inner, direction

    def best(self, sweep: Sweep, to_beat: float) -> Candidate | None:
        kind = MonotoneMeanSweep if isinstance(sweep, MeanSweep) else MonotoneSweep
        return self.inner.best(kind(sweep, self.values, self.direction), to_beat)

    def candidates(self, sweep: Sweep) -> Iterator[Candidate]:
        scored = self.inner.candidates(MonotoneSweep(sweep, self.values, self.direction))
        return (candidate for candidate in scored if candidate.gain > -inf)


class MonotoneSearch(Search):
    """Searches as the `inner` search does, with a direction for each feature."""

    def __init__(self, inner: Search, constraints: Constraints) -> None:
        directions = directions_of(constraints, [feature.name for feature in inner.data.features])
        for feature, direction in zip(inner.data.features, directions):
            if direction and feature.kind == "category" and not feature.ordered:
                raise RegtreeError(
                    f"The levels of {feature.name!r} have no order for a prediction to follow. "
                    "Give them one with `ordered` (--ordered), or take the constraint off."
                )
        if not isinstance(inner.leaf_model.fit(Sample.whole(inner.data)), Constant):
            raise RegtreeError(
                "A monotone constraint needs constant leaves. Two equations that each rise can "
                "still drop at the threshold between them, so no guarantee would hold."
            )
        splitters = list(map(MonotoneSplitter, inner.splitters, directions))
        super().__init__(inner.data, inner.leaf_model, splitters)
        self.inner = inner

    def sweep(self, sample: Sample, fit: Fit) -> Sweep:
        return self.inner.sweep(sample, sample.free if isinstance(sample, BoundedSample) else fit)

    def best_split(self, sample: Sample, fit: Fit) -> Candidate | None:
        if isinstance(sample, BoundedSample) and sample.free.error == 0:
            return None  # all its error comes from a bound
        return super().best_split(sample, fit)
