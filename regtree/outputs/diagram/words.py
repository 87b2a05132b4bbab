"""The words of a diagram: what a box says of its node, and an edge of the rows that take it."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import ceil, inf, isnan
from typing import NamedTuple

from ...model.nodes import Fit
from ...model.paths import Path
from ...model.predictions import Constant, Equation, Offset
from ...model.schema import TRUTHS, folded
from ...model.splits import Levels, Range
from ...model.tree import Tree
from ..lettering import (
    FLOAT_DIGITS,
    SIZE,
    brief,
    listed,
    packed,
    readable,
    suffixed,
    text_width,
    wrapped,
)
from ..text.notation import Notation, counted

PARTS = ("node", "prediction", "rows", "error", "notes")
"""What a diagram can show or leave out."""

DIGITS, ERROR_DIGITS = 4, 3

WIDEST_WRAP, NOTE_WIDTH = 190, 560
"""The widths at which text is wrapped: in a box or on an edge, and around the tree."""

NARROW_WRAP = 100
"""Narrower text is harder to read. Only ends and edges get it, and only to show a tree whole."""

EDGE_LINES, MOST_TERMS, TERM_LINES = 2, 5, 4
"""How much is shown of a list of levels, and of an equation. A tooltip or the key has the whole."""


class Style(NamedTuple):
    """How a line of a box is set."""

    size: float = SIZE
    is_bold: bool = False
    is_centred: bool = True


TITLE, HEADING = Style(17, is_bold=True), Style(13, is_bold=True)
TERM, NOTE = Style(is_centred=False), Style()

type Line = tuple[str, Style]


def styled(texts: Iterable[str], style: Style = NOTE) -> list[Line]:
    """Return lines in one style."""
    return [(text, style) for text in texts]


class Words(NamedTuple):
    """The lines that are shown and, if they leave something out, the `whole` text.

    That is in the pieces between which a line may break.
    """

    lines: list[Line]
    whole: Sequence[str] = ()


class Wording:
    """Writes the parts of a tree that are to `show`, with text wrapped at the width `wrap`."""

    def __init__(
        self, tree: Tree, show: Collection[str] = PARTS, digits: int | None = None, unit: str = ""
    ) -> None:
        self.tree, self.show, self.digits, self.unit = tree, show, digits, unit
        self.wrap = WIDEST_WRAP
        self.notation = Notation(tree)
        self.weight_name = "rows"
        if any(node.fit.weight != node.fit.rows for node in tree.nodes):
            self.weight_name = "exposure" if tree.schema.exposure else "weight"

    def share(self, fit: Fit) -> float:
        """Return a node's share of the rows, or of their weight."""
        return min(fit.weight / self.tree.root.fit.weight, 1.0) if fit.rows else 0.0

    def value(self, value: float) -> str:
        """Write a prediction."""
        if self.digits:
            return self.with_unit(suffixed(value, self.digits))
        return self.with_unit(brief(value, self.notation.scale, DIGITS))

    def error(self, error: float) -> str:
        """Write a typical error. A deviance has no unit."""
        text = brief(error, self.notation.scale, min(self.digits or DIGITS, ERROR_DIGITS))
        return text if self.tree.loss.is_for_counts else self.with_unit(text)

    def with_unit(self, number: str) -> str:
        """Add the target's unit. A currency sign goes before the digits."""
        unit = self.unit
        if len(unit) == 1 and unicodedata.category(unit) == "Sc":
            return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
        return f"{number} {unit}" if unit else number

    # Boxes

    def lines(self, *pieces: str, style: Style = NOTE) -> list[Line]:
        """Return some pieces of text, on one line if there is room."""
        return styled(packed(pieces, self.wrap, style.size), style)

    def sentence(self, text: str, style: Style = NOTE) -> list[Line]:
        """Return text that may be broken between any words."""
        return styled(wrapped(text, self.wrap, style.size), style)

    def figures(self, path: Path) -> Iterator[list[str]]:
        """Yield a node's own rows and error, each in the pieces between which a line may break."""
        fit = path.node.fit
        if not fit.rows:  # it was made by hand
            return
        if "rows" in self.show:
            percent = f"{self.share(fit):.0%}" if self.share(fit) >= 0.01 else "<1%"
            if self.weight_name != "rows":
                percent += f" of {self.weight_name}"
            yield [f"{counted(fit.rows, 'row')}, ", percent]
            if fit.events is not None:
                yield ["events ", brief(fit.events, 1, DIGITS)]
                yield ["exposure ", brief(fit.weight, 1, DIGITS)]
        error = self.notation.typical_error(path.number)
        if "error" in self.show and not isnan(error):
            yield [f"{self.tree.loss.measure} ", self.error(error)]

    def fit_lines(self, path: Path, style: Style, width: float, prefix: str = "") -> list[Line]:
        """Return a node's prediction, in a style, and then its figures, wrapped at a width."""
        lines = []
        if "prediction" in self.show:
            lines.append((prefix + self.value(path.node.fit.value), style))
        for pieces in self.figures(path):
            lines += styled(packed(pieces, width))
        return lines

    def branch_words(self, path: Path, last: Path, surplus: int) -> Words:
        """Return what an open branch says: its feature, its own fit, and what is not drawn."""
        name, width = self.tree.features[last.step.feature].name, max(self.wrap, NARROW_WRAP)
        lines = styled(wrapped(name, width, HEADING.size), HEADING)
        lines += self.fit_lines(path, NOTE, width)
        if surplus > 0:
            lines += self.sentence(f"{counted(surplus, 'rarer level')} not drawn")
        if last.is_rest and self.notation.is_reachable([last.step]):
            lines += self.sentence("other levels stop here")
        return Words(lines)

    def hidden_words(self, path: Path) -> Words:
        """Return what a closed branch says: its own fit, and the range of the leaves below."""
        below = self.tree.nodes[path.number : path.number + path.node.size]
        values = [node.fit.value for node in below if not node.children]
        lines = self.fit_lines(path, HEADING, self.wrap)
        lines += self.lines(f"{len(values):,} leaves ", "hidden")
        if "prediction" in self.show:
            low, high = self.value(min(values)), self.value(max(values))
            lines += self.lines(f"{low} " if self.tree.constants else f"means {low} ", f"to {high}")
        return Words(lines)

    def leaf_words(self, path: Path) -> Words:
        """Return what a leaf says: its fit, and the start of any equation."""
        prediction = path.node.fit.prediction
        if isinstance(prediction, Constant) or "prediction" not in self.show:
            equation = Words([])
        elif isinstance(prediction, Equation):
            equation = self.equation_words(prediction)
        else:
            equation = Words(self.sentence(str(prediction), TERM))
        lines = self.fit_lines(path, HEADING, self.wrap, "mean " if equation.lines else "")
        return Words(lines + equation.lines, equation.whole)

    def equation_words(self, equation: Equation) -> Words:
        """Return an equation's first terms. A term is shown whole, or else only counted."""
        if not equation.terms:
            return Words([])
        start = f"= {readable(self.notation.constant(equation.intercept, equation))}"
        clamp = readable(self.notation.clamp(equation)).removeprefix("kept ")
        terms = list(self.terms(equation))
        lines, shown = self.lines(start, style=TERM), 0
        for pieces in terms:
            term = self.lines(*pieces, style=TERM)
            is_small = len(term) <= TERM_LINES and max(map(text_width, pieces)) <= 2 * self.wrap
            if is_small and shown < MOST_TERMS:
                lines += term
                shown += 1
        whole = []
        if shown < len(terms):
            lines += self.sentence(f"and {counted(len(terms) - shown, 'more term')}", TERM)
            whole.append(f"{start} ")
            for factor, first, *rest in terms:
                whole += [factor + first, *rest]
                whole[-1] += " "
            whole.append(clamp)
        return Words(lines + self.sentence(clamp, TERM), whole)

    def terms(self, equation: Equation) -> Iterator[list[str]]:
        """Yield each term in the pieces between which a line may break. No name is two pieces."""
        for term, (coefficient, regressor) in zip(equation.terms, self.notation.terms(equation)):
            name = self.tree.features[term.feature].name
            pieces = [regressor.replace(self.notation.names[term.feature], name, 1)]
            if isinstance(term, Offset):
                levels = self.level_names(term.condition)
                if term.condition.missing and term.condition.learnt:
                    levels.append("or missing" if levels else "missing")
                *others, last = levels or ["unseen"]
                pieces = [f"[{name}: ", *(f"{level}, " for level in others), f"{last}]"]
            yield [f"{readable(coefficient).replace('- ', '− ')} × ", *pieces]

    # Edges

    def edge_words(self, path: Path) -> Words:
        """Say which rows take the last step of a path. The branch above names the feature."""
        assert path.last
        step = path.step
        lines, whole = self.levels(step) if isinstance(step, Levels) else self.side(step)
        if path.last.missing and path.last.learnt:
            lines += styled(["or missing" if lines else "missing"])
        return Words(lines, whole)

    def side(self, condition: Range) -> Words:
        """Write one side of a cut; nothing if only missing values take it."""
        feature = self.tree.features[condition.feature]
        is_left = condition.low == -inf
        threshold = condition.high if is_left else condition.low
        if not feature.is_whole or abs(threshold) > 10**FLOAT_DIGITS:
            name = self.notation.names[condition.feature]
            test = self.notation.bounds(condition).removeprefix(name).strip().removeprefix("is ")
            text = test.replace(">=", "≥").replace("<=", "≤")
        elif feature.is_boolean:
            text = "no" if is_left else "yes"
        else:  # no whole number lies between these two
            text = f"≤ {ceil(threshold) - 1}" if is_left else f"≥ {ceil(threshold)}"
        return Words(styled([readable(text)] if text else []))

    def levels(self, condition: Levels) -> Words:
        """Write the start of a list of levels."""
        names = self.level_names(condition)
        texts = listed(names, EDGE_LINES * self.wrap)
        whole = [f"{name}, " for name in names[:-1]] + names[-1:]
        return Words(self.sentence(texts[0]) + styled(texts[1:]), whole if texts[1:] else ())

    def level_names(self, condition: Levels) -> list[str]:
        """Return the levels that pass, or those that do not, from the commonest in training."""
        feature = self.tree.features[condition.feature]
        codes, negated = self.notation.passing(condition)
        if feature.counts:
            codes.sort(key=lambda code: -feature.counts[int(code)])
        names = [feature.levels[int(code)] for code in codes]
        if len(feature.levels) == 2 and tuple(sorted(map(folded, feature.levels))) in TRUTHS:
            names = ["yes" if folded(name)[0] in "ty" else "no" for name in names]
        names = [f"“{name}”" if "," in name else name for name in names]
        if not negated:
            return names
        return [f"not in {names[0]}", *names[1:]] if names else ["not missing"]
