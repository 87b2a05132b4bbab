"""What the writers share: the shape of the program, and its conditions and equations in any words."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from ...model.nodes import Branch, fold
from ...model.paths import Place, ways
from ...model.predictions import Constant, Equation, Offset
from ...model.schema import TRUTHS, folded
from ...model.splits import Condition, Levels, Range
from ...model.tree import Tree
from ..saving.writing import representable

SHALLOW = 8
"""Up to this depth, code is arranged for reading. Beyond it, for the least nesting."""


class Choice(NamedTuple):
    """The body of the first case whose condition holds, or else `otherwise`."""

    cases: list[tuple[Condition, "Body"]]
    otherwise: Constant | Equation


Body = Choice | Constant | Equation


def plan(tree: Tree) -> Body:
    """Return the tree as nested choices.

    One way out of each branch needs no test, and its cases continue the branch's own. In a shallow
    tree that is the way of missing values and unseen levels, which keeps the tests plain. Compilers
    limit nesting, so in a deep tree it is the way that nests deepest. Nesting then grows only where
    two ways tie, and never passes log2 of the leaves: a chain of any length is one flat choice.
    """
    choices = []

    def body_of(place: Place, below: list[tuple[Body, int]]) -> tuple[Body, int]:
        """Return a subtree's body, and how deeply it nests."""
        own = representable(place.node.fit.prediction, "Exported code"), 0
        if not below:
            return own
        cases = [(condition, *body) for (condition, _), body in zip(ways(place), [*below, own])]
        cases.sort(key=lambda case: (case[2] if tree.depth > SHALLOW else 0, is_open(case[0])))
        *tested, (_, rest, nesting) = cases
        if not isinstance(rest, Choice):
            rest = Choice([], rest)
            choices.append(rest)
        rest.cases.extend((condition, body) for condition, body, _ in reversed(tested))
        return rest, max(nesting, *(depth + 1 for _, _, depth in tested))

    body, _ = fold(Place(tree.root), body_of)
    for choice in choices:  # cases were gathered from the bottom up
        choice.cases.reverse()
    return body


def is_open(condition: Condition) -> bool:
    """Tell whether the condition takes whatever its siblings do not name."""
    return condition.negated if isinstance(condition, Levels) else condition.missing


def features_used(tree: Tree) -> list[int]:
    """Return the features that a prediction can depend on."""
    used = {node.split.feature for node in tree.nodes if isinstance(node, Branch)}
    for node in tree.ends:
        if isinstance(node.fit.prediction, Equation):
            used.update(term.feature for term in node.fit.prediction.terms)
    return sorted(used)


LONG_CHOICE = 16
"""Past this many cases, `else` is left out, since compilers count each one as nesting."""


class Language(ABC):
    """Writes one tree in one language. The class attributes are templates for `str.format`."""

    either = " || "
    negation = "!({})"
    is_missing = "missing({})"
    filled = "filled({}, {})"
    clamped = "clamped({}, {}, {})"
    when = "({0} ? {1} : 0.0)"
    blocks = ("if ({}) {{", "}} else if ({}) {{", "} else {", "}")
    result = "return {};"
    reserved: frozenset[str] = frozenset()

    def __init__(self, tree: Tree) -> None:
        self.tree, self.features, self.used = tree, tree.features, features_used(tree)
        self.names = identifiers([feature.name for feature in tree.features], self.reserved)

    @abstractmethod
    def program(self) -> str:
        """Return the whole text."""

    @abstractmethod
    def text(self, label: str) -> str:
        """Return a string literal."""

    @abstractmethod
    def among(self, value: str, literals: list[str]) -> str:
        """Return the test that a value is one of the literals."""

    def among_labels(self, value: str, labels: list[str], fold: bool) -> str:
        """Return the test that text, `folded` or as it is, is one of the labels."""
        return self.among(f"label({value})" if fold else value, list(map(self.text, labels)))

    def number(self, value: float) -> str:
        """Return a literal that the language reads as exactly this float."""
        return repr(float(value))

    def date(self, seconds: float) -> str:
        """Return an expression to compare a date feature with."""
        return self.number(seconds)

    def value(self, feature: int) -> str:
        """Return the expression for a feature's value."""
        return self.names[feature]

    def read(self, feature: int, cell: str) -> str:
        """Return the expression that makes a cell ready to compare, where the language has the helpers."""
        if self.is_text(feature):
            return cell
        return f"{'seconds' if self.features[feature].kind == 'date' else 'number'}({cell})"

    def is_text(self, feature: int) -> bool:
        """Tell whether the program takes this feature as text."""
        return self.features[feature].kind == "category" and not self.features[feature].coded

    def test(self, condition: Condition) -> str:
        """Return a condition. In every language here, a comparison with a missing value fails."""
        if isinstance(condition, Levels):
            test = self.either.join(self.level_tests(condition))
            return self.negation.format(test) if condition.negated else test
        return self.either.join(self.range_tests(condition))

    def range_tests(self, condition: Range) -> Iterator[str]:
        """Yield the ways in which a value can pass one side of a cut."""
        value = self.value(condition.feature)
        write = self.date if self.features[condition.feature].kind == "date" else self.number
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
        feature, value = self.features[condition.feature], self.value(condition.feature)
        labels = [feature.levels[int(code)] for code in sorted(condition.codes)]
        missing = condition.missing != condition.negated
        if feature.coded:
            if labels or not missing:
                yield self.among(value, [self.number(float(label)) for label in labels])
            if missing:
                yield self.is_missing.format(value)
            return
        strict = [label for label in labels if folded(label) not in feature.folded_codes]
        loose = [
            each
            for label in labels
            if folded(label) in feature.folded_codes
            for each in spellings(label)
        ]
        if len(feature.folded_codes) > len(feature.levels):
            loose += [TRUTHS[word] for word in loose]
        if loose or missing or not strict:
            yield self.among_labels(value, loose + [""] * missing, fold=True)
        if strict:
            yield self.among_labels(value, strict, fold=False)

    def formula(self, prediction: Constant | Equation, indent: str) -> str:
        """Return a leaf's value, adding the terms in the order that `predict` does."""
        if isinstance(prediction, Constant):
            return self.number(prediction.value)
        lines = [self.number(prediction.intercept)]
        for term in prediction.terms:
            sign, size = "-" if term.coefficient < 0 else "+", self.number(abs(term.coefficient))
            if isinstance(term, Offset):
                lines.append(f"{sign} {self.when.format(f'({self.test(term.condition)})', size)}")
                continue
            value = self.filled.format(self.value(term.feature), self.number(term.fill))
            if term.centre:
                value = (
                    f"({value} {'-' if term.centre > 0 else '+'} {self.number(abs(term.centre))})"
                )
            lines.append(f"{sign} {size} * {value}")
        total = f"\n{indent}    ".join(lines)
        if prediction.low == -inf:
            return f"({total})" if prediction.terms else total
        return self.clamped.format(total, self.number(prediction.low), self.number(prediction.high))

    def statements(self, body: Body | None = None, indent: str = "    ") -> Iterator[str]:
        """Yield the lines that return the prediction. The plan bounds the depth of this recursion."""
        body = body or plan(self.tree)
        if not isinstance(body, Choice):
            yield indent + self.result.format(self.formula(body, indent))
            return
        first, then, otherwise, end = self.blocks
        flat, closing = len(body.cases) > LONG_CHOICE, [indent + end] if end else []
        for place, (condition, case) in enumerate(body.cases):
            yield indent + (first if flat or not place else then).format(self.test(condition))
            yield from self.statements(case, indent + "    ")
            yield from closing if flat else ()
        yield from () if flat else [indent + otherwise]
        yield from self.statements(body.otherwise, indent if flat else indent + "    ")
        yield from () if flat else closing


def needed(helpers: dict[str, str], code: str) -> list[str]:
    """Return the helper functions that the code calls, or that later helpers in the dict do."""
    chosen: list[str] = []
    for name, helper in reversed(helpers.items()):
        if any(f"{name}(" in text for text in (code, *chosen)):
            chosen.insert(0, helper)
    return chosen


def spellings(label: str) -> list[str]:
    """Return what a level's common spellings fold to, even where only A to Z can be lowered.

    >>> spellings("Dream"), spellings("Köln")
    (['dream'], ['köln', 'kÖln'])
    """
    cases = (label.lower(), label, label.upper(), label.title())
    same = (case for case in cases if folded(case) == folded(label))
    return list(
        dict.fromkeys(re.sub("[A-Z]", lambda m: m[0].lower(), case.strip(" ")) for case in same)
    )


def identifiers(names: list[str], reserved: frozenset[str]) -> list[str]:
    """Return a distinct, plain identifier that is close to each name.

    >>> identifiers(["bill length", "bill-length", "if", "2nd", "面積"], frozenset({"if"}))
    ['bill_length', 'bill_length_2', 'if_2', 'x_2nd', 'x']
    """
    taken, counts, found = set(reserved), dict[str, int](), []
    for name in names:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall("[A-Za-z0-9]+", letters))[:40]
        stem = stem.lower() if stem.isupper() else stem  # capitals could be one of C's macros
        identifier = stem = stem if stem[:1].isalpha() else f"x_{stem}".rstrip("_")
        while identifier in taken:
            counts[stem] = counts.get(stem, 1) + 1
            identifier = f"{stem}_{counts[stem]}"
        taken.add(identifier)
        found.append(identifier)
    return found


def as_quotient(value: float) -> str | None:
    """Return a short decimal as a division that is exact even where its literal would be misread.

    Both whole numbers are floats exactly, and a division is rounded correctly.

    >>> as_quotient(9.377942), as_quotient(6.5), as_quotient(0.1 + 0.2)
    ('9377942/1e6', '6.5', None)
    """
    whole, _, decimals = repr(value).partition(".")
    if "e" in repr(value) or abs(digits := int(whole + decimals)) > 2**53:
        return None
    return repr(value) if digits % 5 ** len(decimals) == 0 else f"{digits}/1e{len(decimals)}"
