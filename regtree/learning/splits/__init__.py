"""The other kinds of split, and the choice of a splitter for each feature."""

from collections.abc import Sequence

from ...errors import RegtreeError
from ...inputs.dataset import Dataset
from ...model.nodes import Fit
from ..cart.leaf import LeafModel
from ..cart.sample import Sample
from ..cart.search import Search, Splitter
from ..leaves import sweep_class_of
from ..leaves.sweep import GeneralSweep, MeanSweep
from .categories import CategorySplitter, MultiwaySplitter, OrderedSplitter, VarianceSweep
from .missing import MissingSplitter
from .monotone import (
    NEEDS_CONSTANTS,
    BoundedSample,
    MonotoneMeanSweep,
    MonotoneSplitter,
    MonotoneSweep,
)


def splitter_for(data: Dataset, feature: int, multiway: bool, discounts_luck: bool) -> Splitter:
    """Return the splitter that suits a feature."""
    if data.features[feature].ordered:
        return OrderedSplitter(data, feature)
    if data.features[feature].kind == "category":
        kind = MultiwaySplitter if multiway else CategorySplitter
        return kind(data, feature, discounts_luck)
    return Splitter(data, feature) if data.complete[feature] else MissingSplitter(data, feature)


def search_for(
    search: type[Search],
    data: Dataset,
    leaf: LeafModel,
    directions: Sequence[int],
    multiway: bool,
    discounts_luck: bool,
) -> Search:
    """Return the search for a tree on this data. Each feature has a monotone direction, or 0."""
    splitters = [splitter_for(data, j, multiway, discounts_luck) for j in range(len(directions))]
    sweep_class = sweep_class_of(leaf)
    by_variance = multiway and sweep_class.scores_every_cut
    if any(directions):
        if leaf.has_equations:
            raise RegtreeError(NEEDS_CONSTANTS)
        kind = MonotoneMeanSweep if sweep_class is MeanSweep and not multiway else MonotoneSweep
        splitters = [MonotoneSplitter(*pair, kind) for pair in zip(splitters, directions)]

    def sweep_for(leaf: LeafModel, sample: Sample, fit: Fit) -> GeneralSweep:
        sweep = sweep_class(leaf, sample, sample.free if isinstance(sample, BoundedSample) else fit)
        return VarianceSweep(sweep) if by_variance else sweep

    return search(data, leaf.prepared(data), splitters, sweep_for)
