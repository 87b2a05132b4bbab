"""How numbers, names, conditions, equations and tables are written for people."""

import re
from array import array
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from math import inf, isfinite, isnan, nextafter

from ...arithmetic.stats import rounded
from ...model.nodes import Fit
from ...model.predictions import Constant, Equation, Offset, Prediction, Slope, Term
from ...model.schema import DAY, UNSEEN
from ...model.splits import Condition, Groups, Levels, Range, Split
from ...model.tree import Tree

MANY_LEVELS = 100
"""A condition that more levels than this pass is written by the ones that do not, if fewer."""

UNCLEAR_LABEL = r'^ | $|[,{}"\\]|=>| (and|or) '
UNCLEAR_NAME = r'^[ (-]| $|^$|^[\d.]+$|[,;{}\[\]"\\<>=*+]| - |(^| )(and|or|in|is|not|always)( |$)'


def exact(number: float) -> str:
    """Write a number with four decimals, or as many as it has.

    >>> exact(6.5), exact(0.00125), exact(3e-12)
    ('6.5000', '0.00125', '3e-12')
    """
    text = repr(float(number))
    if "e" in text or "." not in text:
        return text
    return text + "0" * (text.index(".") + 5 - len(text))


def plainly(number: float) -> str:
    """Write a number with just the digits that it has.

    >>> plainly(1900.0), plainly(0.25)
    ('1900', '0.25')
    """
    return repr(float(number)).removesuffix(".0")


def figure(number: float) -> str:
    """Write a measurement with four decimals, or with four digits if it is small.

    >>> figure(1.93001), figure(0.000123456)
    ('1.9300', '0.0001235')
    """
    short = round(number, 4) if abs(number) >= 0.01 else float(f"{number:.4g}")
    return exact(short + 0.0)  # adding 0 turns -0.0 into 0.0


def significant(number: float, digits: int = 4) -> str:
    """Write a measurement with the digits that matter, though never with fewer than its whole ones.

    >>> significant(314.052), significant(26612.4), significant(0.5), significant(1.23456e-7)
    ('314.1', '26,612', '0.5', '1.235e-07')
    """
    is_large = 10 ** (digits - 1) <= abs(number) < 1e15
    return f"{number:,.0f}" if is_large else f"{number + 0.0:,.{digits}g}"


def in_32_bits(number: float) -> float:
    """Return the nearest 32-bit float."""
    return array("f", [number])[0]


def shortest(single: float) -> float:
    """Return the number with the fewest digits that rounds to this 32-bit float. Nine suffice."""
    numbers = (float(f"{single:.{digits}g}") for digits in range(1, 10))
    return next(number for number in numbers if in_32_bits(number) == single) + 0.0


def as_read(threshold: float) -> tuple[float, bool]:
    """Return the number to show for a threshold, and whether that number itself goes left.

    A threshold from scikit-learn is the very place where rounding to 32 bits tips over, and has
    17 digits. Of the 32-bit numbers on its two sides, the shorter one stands for it.

    >>> as_read(2.5), as_read(2.50000011920929)
    ((2.5, False), (2.5, True))
    """
    before = nextafter(threshold, -inf)
    if round(threshold, 4) == threshold or in_32_bits(before) == in_32_bits(threshold):
        return threshold, False
    if round(before, 4) == before:
        return before, True
    left, right = shortest(in_32_bits(before)), shortest(in_32_bits(threshold))
    return (left, True) if len(repr(left)) < len(repr(right)) else (right, False)


def date_text(seconds: float) -> str:
    """Write a date, with its time unless that is midnight.

    >>> date_text(86400.0), date_text(86460.0)
    ('1970-01-02', '1970-01-02 00:01:00')
    """
    moment = datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return str(moment if seconds % DAY else moment.date())


def visible(text: str) -> str:
    r"""Write control characters as escapes, so that they cannot move a cursor or break a file.

    >>> print(visible("two\nlines"))
    two\nlines
    """
    if text.isprintable():
        return text
    harmless = "\u00a0\u200c\u200d\u3000"  # spaces, and the joiners of Persian and of emoji
    return "".join(c if c.isprintable() or c in harmless else repr(c)[1:-1] for c in text)


def quoted(text: str, unclear: str) -> str:
    """Put a name or a label in quotes if it could be misread without them."""
    if text.isprintable() and not re.search(unclear, text):
        return text
    return '"' + visible(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def counted(count: int, one: str, many: str = "") -> str:
    """Write a count with its noun.

    >>> counted(1, "row"), counted(1200, "leaf", "leaves")
    ('1 row', '1,200 leaves')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


class Notation:
    """Writes the parts of one tree, with enough digits for the scale of its targets."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.features = tree.features
        self.names = [quoted(feature.name, UNCLEAR_NAME) for feature in tree.features]
        fit = tree.root.fit
        terms = fit.prediction.terms if isinstance(fit.prediction, Equation) else ()
        explained = tree.loss.typical(sum(term.credit for term in terms) / fit.weight)
        self.scale = max(tree.training_error(fit), explained) or abs(fit.value) or 1.0
        self.error_name = f"{'held-out' if tree.held_out else 'training'} {tree.loss.measure}"
        self.tolerance = min(0.0000501, self.scale / 500)

    def value(self, value: float) -> str:
        """Write a prediction."""
        if not isfinite(value):
            return str(value)
        return exact(rounded(value, min(self.tolerance, max(abs(value) / 100, self.scale * 1e-12))))

    def size(self, fit: Fit) -> str:
        """Write how many rows a node has and, if it predicts a rate, what that rests on."""
        rows = counted(fit.rows, "row")
        if fit.events is None:
            return rows
        events = f"{fit.events:,.6g} event" + ("" if f"{fit.events:.6g}" == "1" else "s")
        return f"{rows}, {events} in exposure {fit.weight:,.6g}"

    def typical_error(self, node: int) -> float:
        """Return a node's typical error: on held-out rows if that is known, or else in training."""
        tree = self.tree
        if tree.held_out:
            return tree.held_out.errors[node]
        return tree.training_error(tree.nodes[node].fit)

    def error(self, node: int) -> str:
        """Write that error, and say which rows it was measured on."""
        return f"{self.error_name} {figure(self.typical_error(node))}"

    def point(self, feature: int, value: float) -> str:
        """Write one value of a feature, exactly."""
        column = self.features[feature]
        if isnan(value):
            return "missing"
        if column.kind == "category":
            return "unseen" if value == UNSEEN else quoted(column.levels[int(value)], UNCLEAR_LABEL)
        return date_text(value) if column.kind == "date" else exact(value)

    def passing(self, condition: Levels) -> tuple[list[float], bool]:
        """Return the levels that pass, and False; or those that do not, and True.

        "Any level but these" is turned round if all the others did come this way in training. To
        list one that did not would suggest that its rows are like the rows here.
        """
        codes = condition.codes
        seen = condition.seen - codes  # an ordered split also lists levels that never reach it
        if not condition.negated:
            return sorted(codes), False
        others = len(self.features[condition.feature].levels) - len(codes)
        if others == len(seen) <= max(MANY_LEVELS, len(codes)):
            return sorted(seen), False
        return sorted(codes), True

    def condition(self, condition: Condition) -> str:
        """Write a condition, with what becomes of missing values if that was learnt."""
        name = self.names[condition.feature]
        test = self.bounds(condition) if isinstance(condition, Range) else self.levels(condition)
        if condition.missing and condition.learnt:
            return f"({test} or {name} is missing)" if test else f"{name} is missing"
        return test or f"{name} is unseen"

    def conditions(self, conditions: Iterable[Condition]) -> str:
        """Write conditions that must all hold."""
        return " and ".join(map(self.condition, conditions))

    def split(self, split: Split) -> str:
        """Name a split by the condition on its first child."""
        if isinstance(split, Groups) and split.is_multiway:
            return f"each level of {self.names[split.feature]}"
        return self.condition(split.conditions()[0])

    def is_reachable(self, conditions: Iterable[Condition]) -> bool:
        """Tell whether the conditions can be met without a level that training never saw."""
        for condition in conditions:
            if isinstance(condition, Levels) and not (condition.missing and condition.learnt):
                levels = self.features[condition.feature].levels
                if len(condition.codes) == (len(levels) if condition.negated else 0):
                    return False
        return True

    def bounds(self, condition: Range) -> str:
        """Write the test on a present number or date; nothing if none passes."""
        feature, name = condition.feature, self.names[condition.feature]
        if condition.low >= condition.high:
            return ""
        low, low_is_out = as_read(condition.low)
        high, high_is_in = as_read(condition.high)
        if high == inf:
            if low == -inf:
                return f"{name} is not missing"
            return f"{name} {'>' if low_is_out else '>='} {self.point(feature, low)}"
        below = f"{name} {'<=' if high_is_in else '<'} {self.point(feature, high)}"
        if low == -inf:
            return below
        return f"{self.point(feature, low)} {'<' if low_is_out else '<='} {below}"

    def levels(self, condition: Levels) -> str:
        """Write the test on a seen level; nothing if none passes."""
        codes, negated = self.passing(condition)
        if not codes:
            return f"{self.names[condition.feature]} is not missing" if negated else ""
        labels = ", ".join(self.point(condition.feature, code) for code in codes)
        return f"{self.names[condition.feature]} {'not in' if negated else 'in'} {{{labels}}}"

    def regressor(self, term: Term) -> str:
        """Write what a coefficient multiplies. A condition in square brackets is 1 or 0."""
        if isinstance(term, Offset):
            return f"[{self.condition(term.condition)}]"
        name = self.names[term.feature]
        if self.features[term.feature].kind == "date":
            return f"({name} in days since {date_text(term.centre)})"
        if not term.centre:
            return name
        return f"({name} {'-' if term.centre > 0 else '+'} {plainly(abs(term.centre))})"

    def terms(self, equation: Equation) -> list[tuple[str, str]]:
        """Return each term's signed coefficient and regressor. Together they round as one value."""
        written = []
        for term in equation.terms:
            sign, size = "-" if term.coefficient < 0 else "+", abs(term.coefficient)
            reach = term.reach if isinstance(term, Slope) else 1.0
            tolerance = self.tolerance / len(equation.terms) / reach
            text = plainly(size) if equation.is_rounded else exact(rounded(size, tolerance))
            written.append((f"{sign} {text}", self.regressor(term)))
        return written

    def constant(self, value: float, equation: Equation) -> str:
        """Write an equation's intercept, or one of its limits."""
        return plainly(value) if equation.is_rounded else self.value(value)

    def clamp(self, equation: Equation) -> str:
        """Write the limits of an equation; nothing if it has none."""
        if not equation.terms or equation.low == -inf:
            return ""
        low, high = self.constant(equation.low, equation), self.constant(equation.high, equation)
        return f"kept within [{low}, {high}]"

    def prediction(self, prediction: Prediction) -> str:
        """Write a leaf."""
        if isinstance(prediction, Constant):
            return self.value(prediction.value)
        if not isinstance(prediction, Equation):
            return visible(str(prediction))
        terms = [
            f"{coefficient} * {regressor}" for coefficient, regressor in self.terms(prediction)
        ]
        line = " ".join([self.constant(prediction.intercept, prediction), *terms])
        clamp = self.clamp(prediction)
        return f"{line}, {clamp}" if clamp else line

    def fills(self) -> list[tuple[str, str]]:
        """Write each feature that is in an equation, with what stands in for a missing value."""
        fills = {
            term.feature: term.fill
            for node in self.tree.ends
            if isinstance(node.fit.prediction, Equation)
            for term in node.fit.prediction.terms
            if isinstance(term, Slope)
        }
        return [
            (self.names[feature], self.point(feature, fills[feature])) for feature in sorted(fills)
        ]


def aligned(rows: Iterable[Sequence[str]], left: int = 1, indent: str = "") -> str:
    """Return rows in columns: the first `left` of them flush left, and the rest flush right.

    >>> print(aligned([("model", "RMSE"), ("mean", "1.5")]))
    model  RMSE
    mean    1.5
    """
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = []
    for row in table:
        cells = [
            cell.ljust(width) if place < left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths))
        ]
        lines.append(indent + "  ".join(cells).rstrip())
    return "\n".join(lines)


def sizes_text(tree: Tree) -> str:
    """Return the cross-validation table, with a mark at the size that was chosen."""
    rows = [("penalty", "leaves", "training error", "cross-validated error", "standard error", "")]
    for penalty, leaves, *errors in tree.sizes:
        training, held_out, standard = map(figure, errors)
        mark = "<- chosen" if leaves == len(tree.leaves) else ""
        rows.append((figure(penalty), str(leaves), training, held_out, standard, mark))
    return aligned(rows, left=0)
