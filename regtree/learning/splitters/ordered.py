"""An ordered category, such as S, M, L. It is cut like a number, along its levels' codes."""

from math import inf

from ...inputs.dataset import Rows
from ...model.splits import Cut, Groups
from .missing import MissingSplitter


class OrderedSplitter(MissingSplitter):
    """Gives each level its side by the order, even if no row of the node has it."""

    def split(self, groups: list[Rows]) -> Groups:
        cut = super().split(groups)
        assert isinstance(cut, Cut)
        codes = frozenset(self.data.features[self.feature].codes.values())
        lower = frozenset(code for code in codes if code < cut.threshold)
        other = 0 if cut.threshold == inf else self.heaviest(groups)
        return Groups(self.feature, (lower, codes - lower), other, cut.missing, cut.learnt)
