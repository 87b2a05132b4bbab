"""Backward elimination: drop a term, or give two levels one effect, wherever that costs least.

Both force a difference to zero: b[j] - 0, or b[j] - b[i]. With V the inverse of the Gram matrix,
and c the vector that picks the difference out of b, the other slopes can make up for it at best so:

    error added = (c.b)**2 / c'Vc        b -= Vc (c.b) / c'Vc        V -= Vc (Vc)' / c'Vc
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ....arithmetic.solver import Triangle, inverse
from ....arithmetic.stats import Floats


class Change(NamedTuple):
    """Term `j` goes: it joins the term `into`, or else its slope becomes zero."""

    cost: float
    j: int
    into: int | None


class Elimination:
    """The `slopes` of some terms, by position. Terms of one of the `features` are its levels."""

    def __init__(self, slopes: Floats, features: Sequence[int], products: Triangle) -> None:
        self.slopes = dict(enumerate(slopes))
        self.features = features
        self.members = {j: [j] for j in self.slopes}  # the terms that have been joined to each
        self.inverse = inverse(products)

    def changes(self) -> Iterator[Change]:
        """Yield each way to do with one term less."""
        b, v = self.slopes, self.inverse
        for j in b:
            yield Change(b[j] ** 2 / v[j][j], j, None)
        for i, j in combinations(b, 2):
            if self.features[i] == self.features[j]:
                yield Change((b[j] - b[i]) ** 2 / (v[j][j] - 2 * v[i][j] + v[i][i]), j, i)

    def make(self, change: Change) -> None:
        """Apply the formulas above. `pull` is Vc, `gap` is c.b and `size` is c'Vc."""
        _, j, i = change
        b, v, members = self.slopes, self.inverse, self.members.pop(j)
        if i is None:
            pull, gap, size = v[j], b[j], v[j][j]
        else:
            pull = [own - other for own, other in zip(v[j], v[i])]
            gap, size = b[j] - b[i], pull[j] - pull[i]
            self.members[i] += members
        self.slopes = {k: b[k] - pull[k] * gap / size for k in self.members}
        for k in self.slopes:
            share = pull[k] / size
            v[k] = [value - share * other for value, other in zip(v[k], pull)]

    def within(self, spare: float) -> dict[int, float]:
        """Make the cheapest changes that add no more than `spare`, and return each term's slope."""
        while change := min(self.changes(), key=lambda each: each.cost, default=None):
            spare -= change.cost
            if spare < 0:
                break
            self.make(change)
        return {j: self.slopes[k] for k, members in self.members.items() for j in members}
