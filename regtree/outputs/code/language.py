"""What the writers share: the conditions, equations and statements of a plan, in any words.

A program compares a label by its *key*. That is "" if it is missing, the label itself if it must
be spelled exactly, and otherwise the label `folded`.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf

from ...inputs.cells import missing_codes
from ...model.predictions import Constant, Offset, Slope, Term
from ...model.schema import Feature, folded
from ...model.splits import Condition, Cut, Levels, Range
from ...model.tree import Tree
from ..text.notation import date_text, in_32_bits
from .plan import Outcome, Plan, plan_of

INDENT = "    "

LONGEST_NAME = 40
"""A column's name can be a whole survey question. Its identifier should fit on a line."""


class Language:
    """Writes one tree in one language. The class attributes are templates for `str.format`.

    With `node`, the program gives the number of the node at which a row ends.
    """

    either = " || "
    negation = "!({})"
    never = "false"
    equals = "{} == {}"
    is_in = ""  # if there is no such test, `equals` is repeated
    is_missing = "missing({})"
    filled = "filled({}, {})"
    unless = "unless({}, {})"
    days_since = "days_since({date}, {value})"
    at_least = "max({}, {})"
    at_most = "min({}, {})"
    when = "({0} ? {1} : {2})"
    block_start = "if ({}) {{"
    block_end = "}"
    result = "return {};"
    reserved: Iterable[str] = ()
    # What may follow a level of some shape, when a value is written as text.
    endings: tuple[tuple[str, str], ...] = ((r"\d{4}-\d\d-\d\d", " 00:00:00"),)

    def __init__(self, tree: Tree, node: bool = False) -> None:
        self.tree = tree
        self.features = tree.features
        self.plan = plan_of(tree, node)
        self.used = sorted(self.plan.features())
        self.names = identifiers(tree.schema.names, self.reserved)
        self.keys = [level_keys(feature, self.endings) for feature in self.features]

    def program(self) -> str:
        """Return the whole text."""
        raise NotImplementedError

    # Literals

    def text(self, label: str) -> str:
        """Return a string."""
        return repr(label)

    def texts(self, labels: Iterable[str]) -> str:
        """Return strings with commas between them."""
        return ", ".join(map(self.text, labels))

    def number(self, value: float) -> str:
        """Return a number to calculate with."""
        return repr(float(value))

    def threshold(self, value: float) -> str:
        """Return a number to compare with, where the last bit decides the way."""
        return self.number(value)

    def date(self, seconds: float) -> str:
        """Return a date."""
        return f"{self.threshold(seconds)} /* {date_text(seconds)} */"

    def point(self, feature: int, value: float) -> str:
        """Return a value to compare a feature with."""
        return self.date(value) if self.kind(feature) == "date" else self.threshold(value)

    def levels(self, feature: int, codes: Iterable[float]) -> list[str]:
        """Return the levels that have these codes."""
        return [self.features[feature].levels[int(code)] for code in sorted(codes)]

    def labels(self, feature: int, codes: list[float], with_missing: bool) -> list[str]:
        """Return what a label is read as if it is one of these levels, or perhaps missing."""
        keys = [key for code in codes for key in self.keys[feature][code]]
        return list(map(self.text, [*keys, ""] if with_missing else keys))

    # Cells

    def kind(self, feature: int) -> str:
        """Return what a feature is taken as: a "number", a "date", a "label" or a "code"."""
        column = self.features[feature]
        if column.kind != "category":
            return column.kind
        return "code" if column.coded else "label"

    def thresholds(self, feature: int) -> set[float]:
        """Return where the tree cuts a feature, which says something of the values that it had."""
        cuts = [node.split for node in self.tree.nodes if isinstance(node.split, Cut)]
        return {cut.threshold for cut in cuts if cut.feature == feature} - {inf}

    def value(self, feature: int) -> str:
        """Return the expression for a feature's cell, once that has been read."""
        return self.names[feature]

    def without_codes(self, feature: int, value: str) -> str:
        """Return the expression for a value, which is missing where it is a code such as -999."""
        for code in missing_codes(self.features[feature]):
            value = self.unless.format(value, self.point(feature, code))
        return value

    def filled_value(self, feature: int, fill: float) -> str:
        """Return the expression for a number in an equation, with `fill` for a missing one."""
        return self.filled.format(self.value(feature), self.number(fill))

    # Conditions

    def test(self, condition: Condition) -> str:
        """Return a condition. In every language here, a comparison with a missing value fails."""
        if isinstance(condition, Range):
            return self.either.join(self.range_tests(condition))
        test = self.either.join(self.level_tests(condition)) or self.never
        return self.negation.format(test) if condition.negated else test

    def range_tests(self, condition: Range) -> Iterator[str]:
        """Yield the ways in which a value can pass one side of a cut."""
        feature = condition.feature
        value = self.value(feature)
        if condition.high < inf:
            yield f"{value} < {self.point(feature, condition.high)}"
        elif condition.low == -inf:
            yield self.negation.format(self.is_missing.format(value))
        elif condition.low < inf:
            yield f"{value} >= {self.point(feature, condition.low)}"
        if condition.missing:
            yield self.is_missing.format(value)

    def level_tests(self, condition: Levels) -> list[str]:
        """Return the ways in which a value can be one of the levels that a condition lists."""
        feature = condition.feature
        value = self.value(feature)
        codes = sorted(condition.codes)
        lists_missing = condition.missing != condition.negated
        if self.kind(feature) == "label":
            return self.among(value, self.labels(feature, codes, lists_missing))
        numbers = [each for level in self.levels(feature, codes) for each in level_numbers(level)]
        tests = self.among(value, list(map(self.threshold, numbers)))
        return [*tests, self.is_missing.format(value)] if lists_missing else tests

    def among(self, value: str, literals: list[str]) -> list[str]:
        """Return the ways in which a value can be one of the literals."""
        if self.is_in and len(literals) > 1:
            return [self.is_in.format(value, ", ".join(literals))]
        return [self.equals.format(value, literal) for literal in literals]

    # Outcomes

    def formula(self, outcome: Outcome, indent: str) -> str:
        """Return the expression for an outcome. Terms are added in the order of `predict`."""
        if isinstance(outcome, int):
            return str(outcome)
        if isinstance(outcome, Constant):
            return self.number(outcome.value)
        parts = [self.number(outcome.intercept), *map(self.term, outcome.terms)]
        is_long = len(outcome.terms) > 1
        total = (f"\n{indent}{INDENT}" if is_long else " ").join(parts)
        if outcome.low > -inf:
            total = self.at_least.format(total, self.number(outcome.low))
        elif is_long:
            total = f"({total})"
        if outcome.high < inf:
            total = self.at_most.format(total, self.number(outcome.high))
        return total

    def term(self, term: Term) -> str:
        """Return one term of an equation, after its sign."""
        size = self.number(abs(term.coefficient))
        if isinstance(term, Offset):
            offset = self.when.format(f"({self.test(term.condition)})", size, self.number(0))
            return f"{sign(term.coefficient)} {offset}"
        return f"{sign(term.coefficient)} {size} * {self.distance(term)}"

    def distance(self, slope: Slope) -> str:
        """Return how far a cell is from a slope's centre: for a date, in days."""
        feature, centre = slope.feature, slope.centre
        if self.kind(feature) == "date":
            days = self.days_since.format(date=self.date(centre), value=self.value(feature))
            return self.filled.format(days, self.number((slope.fill - centre) / slope.step))
        value = self.filled_value(feature, slope.fill)
        return f"({value} {sign(-centre)} {self.number(abs(centre))})" if centre else value

    def statements(self, plan: Plan, indent: str = INDENT) -> Iterator[str]:
        """Yield the lines that return the outcome."""
        for condition, case in plan.cases:
            yield indent + self.block_start.format(self.test(condition))
            yield from self.statements(case, indent + INDENT)
            if self.block_end:
                yield indent + self.block_end
        yield indent + self.result.format(self.formula(plan.otherwise, indent))


def sign(value: float) -> str:
    """Return the operator that adds this value when its size follows."""
    return "-" if value < 0 else "+"


def exact_levels(feature: Feature) -> list[str]:
    """Return the levels that match only as they are spelled, such as Aa beside AA."""
    return [level for level in feature.levels if folded(level) not in feature.folded_codes]


def level_keys(feature: Feature, endings: Iterable[tuple[str, str]] = ()) -> dict[float, list[str]]:
    """Return the keys of each level, by its code.

    >>> level_keys(Feature("place", "category", ("Aa", "AA", "Köln")))
    {0.0: ['Aa'], 1.0: ['AA'], 2.0: ['köln', 'kÖln']}
    """
    keys = {feature.codes[level]: [level] for level in exact_levels(feature)}
    for key, code in feature.folded_codes.items():
        level = feature.levels[int(code)].strip(" ")
        # Many engines lower only A to Z, and so make other keys of the level's usual cases.
        cases = [case for case in (key, level, key.upper(), key.title()) if case.lower() == key]
        lowered = [re.sub("[A-Z]", lambda match: match[0].lower(), case) for case in cases]
        for shape, ending in endings:
            if re.fullmatch(shape, key) and key + ending not in feature.codes:
                lowered.append(key + ending)
        keys.setdefault(code, []).extend(dict.fromkeys(lowered))
    return keys


def level_numbers(level: str) -> list[float]:
    """Return the numbers that are a level. Single precision keeps six digits of a fraction.

    >>> level_numbers("2.5"), level_numbers("2.2")
    ([2.5], [2.2, 2.200000047683716])
    """
    number = float(level)
    if number.is_integer() or number != float(f"{number:.6g}"):
        return [number]
    return sorted({number, in_32_bits(number)})


def needed(helpers: dict[str, str], code: str) -> list[str]:
    """Return the helper functions that the code calls, or that later helpers in the dict do."""
    chosen: list[str] = []
    for name, helper in reversed(helpers.items()):
        if f"{name}(" in "".join([code, *chosen]):
            chosen.insert(0, helper)
    return chosen


def identifiers(names: list[str], reserved: Iterable[str]) -> list[str]:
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
        if stem.isupper():  # it could be a macro or a constant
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
