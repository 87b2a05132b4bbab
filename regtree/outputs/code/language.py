"""What the writers share: the conditions, equations and statements of a plan, in any words."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf

from ...inputs.cells import missing_codes
from ...model.predictions import Constant, Offset, Term
from ...model.splits import Condition, Levels, Range
from ...model.tree import Tree
from ..text.notation import date_text
from .cells import level_keys
from .plan import Answer, Body, Choice, features_used, number_at, plan, prediction_at

INDENT = "    "

LONGEST_NAME = 40
"""A column's name can be a whole survey question. Its identifier should fit on a line."""


class Language(ABC):
    """Writes one tree in one language. The class attributes are templates for `str.format`.

    With `node`, the program gives the number of the node at which a row ends.
    """

    either = " || "
    negation = "!({})"
    is_missing = "missing({})"
    filled = "filled({}, {})"
    unless = "unless({}, {})"
    at_least = "max({}, {})"
    at_most = "min({}, {})"
    when = "({0} ? {1} : {2})"
    block_start = "if ({}) {{"
    block_end = "}"
    result = "return {};"
    reserved: frozenset[str] = frozenset()

    def __init__(self, tree: Tree, node: bool = False) -> None:
        self.tree = tree
        self.node = node
        self.features = tree.features
        self.body = plan(tree, number_at if node else prediction_at)
        self.used = sorted(features_used(self.body))
        self.names = identifiers([feature.name for feature in self.features], self.reserved)
        self.keys = [level_keys(feature) for feature in self.features]

    @abstractmethod
    def program(self) -> str:
        """Return the whole text."""

    @abstractmethod
    def text(self, label: str) -> str:
        """Return a string literal."""

    @abstractmethod
    def among(self, value: str, literals: list[str]) -> str:
        """Return the test that a value is one of the literals."""

    def texts(self, labels: Iterable[str]) -> str:
        """Return string literals with commas between them."""
        return ", ".join(map(self.text, labels))

    def number(self, value: float) -> str:
        """Return a number to calculate with."""
        return repr(float(value))

    def threshold(self, value: float) -> str:
        """Return a number to compare with, where the last bit decides the way."""
        return self.number(value)

    def date(self, seconds: float) -> str:
        """Return a date to compare with."""
        return f"{self.threshold(seconds)} /* {date_text(seconds)} */"

    def level(self, feature: int, code: float) -> list[str]:
        """Return the literals that a cell of this level can be read as."""
        return list(map(self.text, self.keys[feature][code]))

    def no_label(self, feature: int) -> str:
        """Return the literal that a missing label is read as."""
        return self.text("")

    def value(self, feature: int) -> str:
        """Return the expression for a feature's cell, once that has been read."""
        return self.names[feature]

    def without_codes(self, feature: int, number: str) -> str:
        """Return the expression for a number, which is missing where it is a code such as -999."""
        for code in missing_codes(self.features[feature]):
            number = self.unless.format(number, self.number(code))
        return number

    def filled_value(self, feature: int, fill: float) -> str:
        """Return the expression for a cell in an equation, where `fill` replaces a missing one."""
        return self.filled.format(self.value(feature), self.number(fill))

    def is_label(self, feature: int) -> bool:
        """Tell whether the program takes this feature as a label, and not as a number."""
        return self.features[feature].kind == "category" and not self.features[feature].coded

    def test(self, condition: Condition) -> str:
        """Return a condition. In every language here, a comparison with a missing value fails."""
        if isinstance(condition, Range):
            return self.either.join(self.range_tests(condition))
        test = self.either.join(self.level_tests(condition))
        return self.negation.format(test) if condition.negated else test

    def range_tests(self, condition: Range) -> Iterator[str]:
        """Yield the ways in which a value can pass one side of a cut."""
        value = self.value(condition.feature)
        write = self.date if self.features[condition.feature].kind == "date" else self.threshold
        if condition.high < inf:
            yield f"{value} < {write(condition.high)}"
        elif condition.low == -inf:
            yield self.negation.format(self.is_missing.format(value))
        elif condition.low < inf:
            yield f"{value} >= {write(condition.low)}"
        if condition.missing:
            yield self.is_missing.format(value)

    def level_tests(self, condition: Levels) -> Iterator[str]:
        """Yield the ways in which a value can be one of the levels that a condition lists."""
        feature = condition.feature
        value = self.value(feature)
        codes = sorted(condition.codes)
        lists_missing = condition.missing != condition.negated
        if self.is_label(feature):
            literals = [literal for code in codes for literal in self.level(feature, code)]
            if lists_missing:
                literals.append(self.no_label(feature))
            yield self.among(value, literals)
            return
        levels = [self.features[feature].levels[int(code)] for code in codes]
        if levels or not lists_missing:
            yield self.among(value, [self.threshold(float(level)) for level in levels])
        if lists_missing:
            yield self.is_missing.format(value)

    def formula(self, answer: Answer, indent: str) -> str:
        """Return the expression for an answer. Terms are added in the order of `predict`."""
        if isinstance(answer, int):
            return str(answer)
        if isinstance(answer, Constant):
            return self.number(answer.value)
        lines = [self.number(answer.intercept), *map(self.term, answer.terms)]
        total = f"\n{indent}{INDENT}".join(lines)
        if answer.low > -inf:
            total = self.at_least.format(total, self.number(answer.low))
        elif answer.terms:
            total = f"({total})"
        if answer.high < inf:
            total = self.at_most.format(total, self.number(answer.high))
        return total

    def term(self, term: Term) -> str:
        """Return one term of an equation, after its sign."""
        if isinstance(term, Offset):
            size = self.number(abs(term.coefficient))
            offset = self.when.format(f"({self.test(term.condition)})", size, self.number(0))
            return f"{sign(term.coefficient)} {offset}"
        value = self.filled_value(term.feature, term.fill)
        if term.centre:
            value = f"({value} {sign(-term.centre)} {self.number(abs(term.centre))})"
        return f"{sign(term.coefficient)} {self.number(abs(term.coefficient))} * {value}"

    def statements(self, body: Body, indent: str = INDENT) -> Iterator[str]:
        """Yield the lines that return the answer. The plan keeps this recursion shallow."""
        if not isinstance(body, Choice):
            yield indent + self.result.format(self.formula(body, indent))
            return
        for condition, case in body.cases:
            yield indent + self.block_start.format(self.test(condition))
            yield from self.statements(case, indent + INDENT)
            if self.block_end:
                yield indent + self.block_end
        yield from self.statements(body.otherwise, indent)


def sign(value: float) -> str:
    """Return the operator that adds this value when its size follows."""
    return "-" if value < 0 else "+"


def needed(helpers: dict[str, str], code: str) -> list[str]:
    """Return the helper functions that the code calls, or that later helpers in the dict do."""
    chosen: list[str] = []
    for name, helper in reversed(helpers.items()):
        if any(f"{name}(" in text for text in (code, *chosen)):
            chosen.insert(0, helper)
    return chosen


def identifiers(names: list[str], reserved: Iterable[str] = ()) -> list[str]:
    """Return a distinct, plain identifier that is close to each name.

    >>> identifiers(["bill length", "bill-length", "if", "2nd", "面積"], reserved=["if"])
    ['bill_length', 'bill_length_2', 'if_2', 'x_2nd', 'x']
    """
    taken = set(reserved)
    repeats: Counter[str] = Counter()
    found = []
    for name in names:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall("[A-Za-z0-9]+", letters))[:LONGEST_NAME]
        if stem.isupper():  # it could be one of C's macros
            stem = stem.lower()
        if not stem[:1].isalpha():
            stem = f"x_{stem}".rstrip("_")
        identifier = stem
        while identifier in taken:
            repeats[stem] += 1
            identifier = f"{stem}_{repeats[stem] + 1}"
        taken.add(identifier)
        found.append(identifier)
    return found
