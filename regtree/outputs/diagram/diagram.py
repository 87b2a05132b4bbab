"""What a tree diagram shows: its boxes, their words and their colours. Each writer reads this."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from math import ceil, inf, isnan
from typing import NamedTuple

from ...model.nodes import Fit, walk
from ...model.paths import Path
from ...model.predictions import Constant, Equation, Offset
from ...model.schema import TRUTHS, Row, folded
from ...model.splits import Levels, Range
from ...model.tree import Tree
from ..canvas.colours import COLOUR, FAINT, MUTED, RIBBON, WHITE, Palette
from ..canvas.lettering import (
    FLOAT_DIGITS,
    SIZE,
    brief,
    listed,
    packed,
    readable,
    significant,
    text_width,
    wrapped,
)
from ..plots.scales import share
from ..text.notation import Notation, counted
from .node_plots import NodePlots

PARTS = ("node", "prediction", "rows", "error", "notes")
"""What a diagram can show or leave out."""

DIGITS, ERROR_DIGITS = 4, 3

WIDEST_WRAP, NOTE_WIDTH = 190, 560
"""The widths at which text is wrapped: in a box or on an edge, and around the tree."""

NARROW_WRAP = 100
"""Narrower text is harder to read. Only ends and edges get it, and only to show a tree whole."""

EDGE_LINES, MOST_TERMS, TERM_LINES = 2, 5, 4
"""How much is shown of a list of levels, and of an equation. A tooltip or the key has the whole."""

THINNEST_EDGE, WIDEST_EDGE = 1.2, 16.2


class Style(NamedTuple):
    """How a line of a box is set."""

    size: float = SIZE
    is_bold: bool = False
    is_centred: bool = True


TITLE, HEADING = Style(17, is_bold=True), Style(13, is_bold=True)
TERM, NOTE = Style(is_centred=False), Style()

Line = tuple[str, Style]


def styled(texts: Iterable[str], style: Style = NOTE) -> list[Line]:
    """Return lines in one style."""
    return [(text, style) for text in texts]


class Words(NamedTuple):
    """The lines that are shown and, if they leave something out, the `whole` text."""

    lines: list[Line]
    whole: str = ""


@dataclass(eq=False)
class Box:
    """A node, with the words on the edge that leads to it. A closed branch has no children."""

    path: Path
    edge: Words
    words: Words = Words([])
    children: list["Box"] = field(default_factory=list)

    @property
    def kind(self) -> str:
        """Whether it is an open "branch", a "hidden" one or a "leaf"."""
        if self.children:
            return "branch"
        return "hidden" if self.path.node.children else "leaf"


@dataclass(frozen=True)
class Options:
    """How to draw a diagram. docs/diagrams.md describes the options that these come from."""

    plots: NodePlots | None = None
    highlight: Row | None = None
    is_sideways: bool = False
    title: str = ""
    font: str = ""
    digits: int | None = None
    unit: str = ""
    palette: Palette = COLOUR
    align_leaves: bool = False
    is_slide: bool = False
    show: Collection[str] = PARTS
    width: float | None = None


class Shading:
    """Colours a tree's predictions. The scale spans all of its leaves, shown or not."""

    def __init__(self, tree: Tree, palette: Palette) -> None:
        self.palette = palette
        values = [leaf.fit.value for leaf in tree.leaves]
        self.low, self.high = min(values), max(values)

    def colour(self, value: float) -> str:
        """Return the colour of a prediction."""
        return self.palette.at(share(value, self.low, self.high))


class Diagram:
    """The boxes of the root and of the nodes whose parents are `opened`.

    Text is wrapped at the width `wrap`, and a multiway branch shows only the `most_children` that
    have the most rows. After a change to any of the three, `describe` brings the boxes up to date.
    """

    def __init__(self, tree: Tree, options: Options, opened: set[int]) -> None:
        self.tree, self.options, self.opened = tree, options, opened
        self.wrap, self.most_children = WIDEST_WRAP, len(tree.nodes)
        self.notation = Notation(tree)
        self.shading = Shading(tree, options.palette)
        steps = [] if options.highlight is None else tree.steps(options.highlight)
        self.on_path = {path.number for path in steps}
        self.weight_name = "rows"
        if any(node.fit.weight != node.fit.rows for node in tree.nodes):
            self.weight_name = "exposure" if tree.schema.exposure else "weight"
        self.root = Box(Path(tree.root), Words([]))
        self.describe(self.root)

    @property
    def boxes(self) -> list[Box]:
        """All the boxes, parents first and left to right."""
        return list(walk(self.root))

    @property
    def ends(self) -> list[Box]:
        """The leaves and the closed branches."""
        return [box for box in self.boxes if not box.children]

    @property
    def edges(self) -> list[tuple[Box, Box]]:
        """Each parent with each of its children."""
        return [(parent, child) for parent in self.boxes for child in parent.children]

    @property
    def depth(self) -> int:
        """The depth of the deepest box."""
        return max(box.path.depth for box in self.boxes)

    def describe(self, top: Box) -> None:
        """Give a box its words and its children, and likewise all the boxes below it."""
        for box in walk(top):
            box.children = []
            if not box.path.node.children:
                box.words = self.leaf_words(box.path)
            elif box.path.number in self.opened:
                ways = box.path.children
                box.children = [Box(path, self.edge_words(path)) for path in self.drawn(ways)]
                box.words = self.branch_words(box.path, ways[-1])
            else:
                box.words = self.hidden_words(box.path)

    def drawn(self, ways: list[Path]) -> list[Path]:
        """Return the children for which there is room: the highlighted one, and the commonest."""
        paths = [path for path in ways if not path.is_rest]
        paths.sort(key=lambda path: (path.number not in self.on_path, -path.node.fit.weight))
        return sorted(paths[: self.most_children], key=lambda path: path.number)

    def open_while(self, fits: Callable[[], bool]) -> None:
        """Open each branch with which the diagram still fits, from the one that gains the most."""
        waiting = self.ends
        while waiting := [box for box in waiting if box.kind == "hidden"]:
            box = max(waiting, key=lambda box: self.tree.error_removed(box.path.node))
            waiting.remove(box)
            self.opened.add(box.path.number)
            self.describe(box)
            if not fits():
                self.opened.remove(box.path.number)
                self.describe(box)
            waiting += box.children

    # Colours and numbers

    def share(self, fit: Fit) -> float:
        """Return a node's share of the rows, or of their weight."""
        return min(fit.weight / self.tree.root.fit.weight, 1.0) if fit.rows else 0.0

    def fill(self, box: Box) -> str:
        """Return the colour of a box."""
        return WHITE if box.children else self.shading.colour(box.path.node.fit.value)

    def border(self, box: Box) -> tuple[str, float]:
        """Return the colour and the width of the line around a box."""
        if box.path.number in self.on_path:
            return self.options.palette.accent, 2.5
        return FAINT if box.children else MUTED, 1.0

    def ribbon(self, box: Box) -> tuple[str, float]:
        """Return the colour and the width of the edge that leads to a box."""
        colour = self.options.palette.path if box.path.number in self.on_path else RIBBON
        return colour, THINNEST_EDGE + (WIDEST_EDGE - THINNEST_EDGE) * self.share(box.path.node.fit)

    def number(self, box: Box) -> list[Line]:
        """Return a box's number, if that is asked for or the key refers to it."""
        is_shown = "node" in self.options.show or any(self.key(box))
        return styled([f"#{box.path.number}"] if is_shown else [])

    def value(self, value: float) -> str:
        """Write a prediction."""
        if self.options.digits:
            return self.with_unit(significant(value, self.options.digits))
        return self.with_unit(brief(value, self.notation.scale, DIGITS))

    def with_unit(self, number: str) -> str:
        """Add the target's unit. A currency sign goes before the digits."""
        unit = self.options.unit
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
        tree, fit = self.tree, path.node.fit
        if not fit.rows:  # it was made by hand
            return
        if "rows" in self.options.show:
            percent = f"{self.share(fit):.0%}" if self.share(fit) >= 0.01 else "<1%"
            if self.weight_name != "rows":
                percent += f" of {self.weight_name}"
            yield [f"{counted(fit.rows, 'row')}, ", percent]
            if fit.events is not None:
                yield ["events ", brief(fit.events, 1, DIGITS)]
                yield ["exposure ", brief(fit.weight, 1, DIGITS)]
        error = tree.held_out.errors[path.number] if tree.held_out else tree.training_error(fit)
        if "error" in self.options.show and not isnan(error):
            digits = min(self.options.digits or DIGITS, ERROR_DIGITS)
            figure = brief(error, self.notation.scale, digits)
            has_unit = fit.events is None  # a deviance has none
            yield [f"{tree.loss.measure} ", self.with_unit(figure) if has_unit else figure]

    def fit_lines(self, path: Path, style: Style, width: float, prefix: str = "") -> list[Line]:
        """Return a node's prediction, in a style, and then its figures, wrapped at a width."""
        lines = []
        if "prediction" in self.options.show:
            lines.append((prefix + self.value(path.node.fit.value), style))
        for pieces in self.figures(path):
            lines += styled(packed(pieces, width))
        return lines

    def branch_words(self, path: Path, last: Path) -> Words:
        """Return what an open branch says: its feature, its own fit, and where its `last` way ends."""
        name = self.tree.features[last.step.feature].name
        width = max(self.wrap, NARROW_WRAP)
        lines = styled(wrapped(name, width, HEADING.size), HEADING) + self.fit_lines(
            path, NOTE, width
        )
        surplus = len(path.node.children) - self.most_children
        if surplus > 0:
            lines += self.sentence(f"{counted(surplus, 'rarer level')} not drawn")
        if last.is_rest and self.notation.is_reachable([last.step]):
            lines += self.sentence("other levels stop here")
        return Words(lines)

    def hidden_words(self, path: Path) -> Words:
        """Return what a closed branch says: its own fit, and the range of the leaves below."""
        below = self.tree.nodes[path.number : path.number + path.node.size]
        values = [node.fit.value for node in below if not node.children]
        lines = self.fit_lines(path, HEADING, self.wrap) + self.lines(
            f"{len(values):,} leaves ", "hidden"
        )
        if "prediction" in self.options.show:
            low, high = self.value(min(values)), self.value(max(values))
            lines += self.lines(f"{low} " if self.tree.constants else f"means {low} ", f"to {high}")
        return Words(lines)

    def leaf_words(self, path: Path) -> Words:
        """Return what a leaf says: its fit, and the start of any equation."""
        prediction = path.node.fit.prediction
        if isinstance(prediction, Constant) or "prediction" not in self.options.show:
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
        whole = ""
        if shown < len(terms):
            lines += self.sentence(f"and {counted(len(terms) - shown, 'more term')}", TERM)
            whole = " ".join([start, *map("".join, terms), clamp])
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
        return Words(
            self.sentence(texts[0]) + styled(texts[1:]), ", ".join(names) if texts[1:] else ""
        )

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

    # Around the tree

    def legend(self) -> tuple[str, str, str]:
        """Return the title of the colour scale, and the words at its two ends."""
        return self.tree.predicted, self.value(self.shading.low), self.value(self.shading.high)

    def key(self, box: Box) -> Iterator[str]:
        """Yield in full what a box and its edge leave out. That is for paper, with no tooltips."""
        if self.options.width and "notes" in self.options.show:
            if box.edge.whole:
                name = self.tree.features[box.path.step.feature].name
                yield f"To #{box.path.number}, {name}: {box.edge.whole}"
            if box.words.whole:
                yield f"#{box.path.number} {box.words.whole}"

    def notes(self) -> list[str]:
        """Return the sentences that go under the diagram. Which error it shows is always said."""
        tree, notes = self.tree, []
        if tree.root.fit.rows and "error" in self.options.show:
            kind = "held-out error" if tree.held_out else "training error: expect more on new rows"
            notes.append(f"{tree.loss.measure} is {kind}.")
        if "notes" not in self.options.show:
            return notes
        if tree.root.fit.rows:
            notes.append(f"An edge is as wide as its share of the {self.weight_name}.")
        hidden = len(tree.leaves) - [box.kind for box in self.boxes].count("leaf")
        if hidden:
            notes.append(f"{hidden:,} of {len(tree.leaves):,} leaves are hidden.")
        if self.options.highlight is not None:
            predicted = self.value(tree.predict(self.options.highlight))
            notes.append(f"The highlighted row is predicted as {predicted}.")
        fills = [f"{name} = {readable(fill)}" for name, fill in self.notation.fills(tree)]
        if fills:
            shown = " ".join(listed(fills, inf if self.options.width else NOTE_WIDTH))
            notes.append(f"In an equation, a missing value counts as: {shown}")
        return notes + [entry for box in self.boxes for entry in self.key(box)]


def best_branches(tree: Tree, ends: int, required: set[int]) -> set[int]:
    """Return the branches to open for at most so many ends, besides those that are required."""
    diagram = Diagram(tree, Options(), set(required))
    diagram.open_while(lambda: len(diagram.ends) <= ends)
    return diagram.opened
