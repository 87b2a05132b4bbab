"""The other kinds of split, and the choice of a splitter for each feature."""

from ...inputs.dataset import Dataset
from ..leaf_model import LeafModel
from ..mean import MeanSweep
from ..screening import ScreeningSearch
from ..search import Search, Splitter
from ..sweep import Sweep
from .categories import CategorySplitter
from .few_values import FewValuesSplitter, has_few_values
from .missing import MissingSplitter
from .multiway import MultiwaySearch, MultiwaySplitter
from .ordered import OrderedSplitter


def search_for(
    data: Dataset, leaf: LeafModel, min_rows: int, multiway: bool, discounts_luck: bool
) -> Search:
    """Return the search for a tree on this data."""
    splitters: list[Splitter] = []
    for feature, column in enumerate(data.columns):
        if data.features[feature].ordered:
            splitters.append(OrderedSplitter(data, feature, min_rows))
        elif data.features[feature].kind == "category":
            kind = MultiwaySplitter if multiway else CategorySplitter
            splitters.append(kind(data, feature, min_rows, discounts_luck))
        elif not data.complete[feature]:
            splitters.append(MissingSplitter(data, feature, min_rows))
        elif has_few_values(column):
            splitters.append(FewValuesSplitter(data, feature, min_rows))
        else:
            splitters.append(Splitter(data, feature, min_rows))
    if multiway and leaf.sweep_class.worth_scoring is Sweep.worth_scoring:  # it scores every cut
        return MultiwaySearch(data, leaf, splitters)
    if leaf.sweep_class is MeanSweep:
        return ScreeningSearch(data, leaf, splitters)
    return Search(data, leaf, splitters)
