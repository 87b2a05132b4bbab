"""The columns that a tree knows, and how their values are held as floats.

A number is itself, a date is seconds since 1970, and a category is the position of its label
among the levels. A missing value of any kind is NaN.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from typing import Literal, NamedTuple

type Row = Sequence[float]
"""One value for each feature, such as [39.1, 2.0, nan]."""

type Kind = Literal["number", "date", "category"]

MISSING = float("nan")
UNSEEN = -1.0
"""The code of a label that is none of the levels."""

DAY = 86_400

SECONDS = "h:mm:ss"
"""The unit of a column of durations or times of day, which are held as numbers of seconds."""

TRUTHS = [("false", "true"), ("f", "t"), ("no", "yes"), ("n", "y")]
"""Pairs of levels that a database may hold as booleans, and give back as true or as 1."""


def folded(label: str) -> str:
    """Return a label without its case and the spaces around it.

    >>> folded(" Biscoe ")
    'biscoe'
    """
    return label.strip(" ").lower()


class Reading(NamedTuple):
    """How a column of the training file was read, so that later files are read alike.

    `spelling` is how it wrote numbers or dates, such as "1.234,5" or "day first", if its cells
    showed that. `unit` is what stood beside each number. The rest are the user's options.
    """

    spelling: str = ""
    unit: str = ""
    missing: tuple[str, ...] = ()
    decimal: str = ""
    coerce: bool = False
    first_year: int | None = None


@dataclass(frozen=True)
class Feature:
    """One column.

    `coded` marks a category whose labels are all numbers, like months 1 to 12, and `ordered`
    one whose levels go from lowest to highest. The `reading` is left out of comparisons, because
    the same values make the same tree however they were written. So are the facts that only serve
    diagrams: the training rows of each level, and whether every training number was whole, or was
    given as True or False.
    """

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    coded: bool = False
    reading: Reading = field(default=Reading(), compare=False)
    ordered: bool = False
    counts: tuple[int, ...] = field(default=(), compare=False)
    is_whole: bool = field(default=False, compare=False)
    is_boolean: bool = field(default=False, compare=False)

    @cached_property
    def codes(self) -> dict[str, float]:
        """The code of each level."""
        return {label: float(code) for code, label in enumerate(self.levels)}

    @cached_property
    def folded_codes(self) -> dict[str, float]:
        """The codes of the levels that also match in another case, by their folded labels.

        Levels that differ only in case must be spelled exactly. So must those with one of the
        two letters that languages disagree on how to lower, or exported code would differ.
        """
        uses = Counter(map(folded, self.levels))
        codes = {
            folded(label): code
            for label, code in self.codes.items()
            if uses[folded(label)] == 1 and "İ" not in label and "Σ" not in label
        }
        for no, yes in TRUTHS:
            if uses.keys() >= {no, yes} or uses.keys() <= {no, yes}:
                for other, word in ("false", no), ("0", no), ("true", yes), ("1", yes):
                    if word in codes and other not in uses:
                        codes[other] = codes[word]
        return codes

    @cached_property
    def missing_codes(self) -> list[float]:
        """The numbers, such as -999, that the user has said stand for a missing value."""
        numbers = []
        for word in self.reading.missing if self.kind == "number" or self.coded else ():
            with suppress(ValueError):
                numbers.append(float(word))
        return list(filter(isfinite, numbers))

    @property
    def step(self) -> float:
        """What a coefficient is for: one day of a date, or else one unit."""
        return DAY if self.kind == "date" else 1.0

    @property
    def is_plain(self) -> bool:
        """Whether every number stands for itself."""
        return self.kind == "number" and not self.missing_codes

    def code(self, label: str) -> float:
        """Return the code of a label.

        >>> island = Feature("island", "category", ("Biscoe", "Dream"))
        >>> island.code("Dream"), island.code("dream "), island.code("Java")
        (1.0, 1.0, -1.0)
        """
        code = self.codes.get(label)
        if code is None and label.strip(" ") in self.reading.missing:
            return MISSING
        return self.folded_codes.get(folded(label), UNSEEN) if code is None else code


type Features = tuple[Feature, ...]


@dataclass(frozen=True)
class Schema:
    """What the columns are. It is all that is needed to read more rows, with or without a tree.

    `named` is whether the features' names came from the user. `weights` and `exposure` name the
    columns that held those, and `time` the one along which errors were measured forward.
    """

    features: Features
    target: str = "y"
    named: bool = True
    weights: str | None = None
    exposure: str | None = None
    time: str | None = None

    @cached_property
    def names(self) -> list[str]:
        """The names of the features."""
        return [feature.name for feature in self.features]

    @cached_property
    def plain_width(self) -> int | None:
        """The number of features, if all are numbers, so that a row needs no translating."""
        return len(self.features) if all(f.is_plain for f in self.features) else None
