"""The tree as rules, and as indented text."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from regtree.data.inputs import prediction_row
from regtree.model.conditions import Condition, Levels, narrowed
from regtree.model.nodes import Branch, Fit, Node
from regtree.model.predictions import Constant, Equation, Slope
from regtree.model.tree import Tree
from regtree.outputs.notation import Notation, counted, figure


@dataclass(frozen=True, repr=False)
class Rule:
    """One path to a leaf: its `conditions`, one for each feature on it, and the leaf's `fit`."""

    conditions: tuple[Condition, ...]
    fit: Fit
    tree: Tree = field(compare=False)
    notation: Notation = field(compare=False)

    def __str__(self) -> str:
        tests = " and ".join(map(self.notation.condition, self.conditions)) or "always"
        return f"{tests} => {self.notation.prediction(self.fit.prediction)}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"

    def matches(self, row: object) -> bool:
        """Tell whether this is the rule for a row. Every row matches exactly one of a tree's rules."""
        values = prediction_row(self.tree, row)
        return all(condition.holds(values) for condition in self.conditions)

    @property
    def intercept(self) -> float:
        """The prediction where every feature is 0 and no level has a term, before any clamp."""
        prediction = self.fit.prediction
        if not isinstance(prediction, Equation):
            return self.fit.value
        slopes = [term for term in prediction.terms if isinstance(term, Slope)]
        return prediction.intercept - sum(term.coefficient * term.centre for term in slopes)

    @property
    def coefficients(self) -> dict[str, float]:
        """Each term's coefficient, by its feature's name or, for levels, by its condition."""
        prediction, features = self.fit.prediction, self.tree.features
        return {
            features[term.feature].name if isinstance(term, Slope) else self.notation.condition(term.condition): term.coefficient
            for term in (prediction.terms if isinstance(prediction, Equation) else ())
        }


def rules(tree: Tree) -> list[Rule]:
    """Return the rules, left to right."""
    notation, found = Notation(tree), []
    stack: list[tuple[Node, dict[int, Condition]]] = [(tree.root, {})]
    while stack:
        node, path = stack.pop()
        if isinstance(node, Branch):
            stack += [(child, narrowed(path, condition)) for condition, child in reversed(node.ways())]
        else:
            found.append(Rule(tuple(path.values()), node.fit, tree, notation))
    return found


def is_for_unseen(condition: Condition, notation: Notation) -> bool:
    """Tell whether only levels that training never saw can pass. Print leaves such ways out."""
    if not isinstance(condition, Levels) or (condition.missing and condition.learnt):
        return False
    levels = notation.features[condition.feature].levels
    return len(condition.codes) == (len(levels) if condition.negated else 0)


def footnote(tree: Tree, notation: Notation) -> Iterator[str]:
    """Yield the line on missing values in equations, if there are equations."""
    if fills := notation.fills(tree):
        yield f"In an equation, a missing value counts as: {', '.join(fills)}"


def rules_text(tree: Tree) -> str:
    """Return a line for each rule."""
    notation = Notation(tree)
    lines = [
        str(rule) for rule in rules(tree)
        if not any(is_for_unseen(condition, notation) for condition in rule.conditions)
    ]
    return "\n".join([*lines, *footnote(tree, notation)]) + "\n"


def tree_text(tree: Tree) -> str:
    """Return a line for each node, indented under its parent."""
    notation, lines = Notation(tree), []
    stack: list[tuple[Node, dict[int, Condition], str, str]] = [(tree.root, {}, "all rows", "")]
    while stack:
        node, path, heading, indent = stack.pop()
        fit = node.fit
        shown = Constant(fit.value) if node.children else fit.prediction
        size = f"{counted(fit.rows, 'row')}, spread {figure(tree.spread(fit))}"
        lines.append(f"{heading}{':' if node.children else ' =>'} {notation.prediction(shown)} ({size})")
        last = True
        for condition, child in reversed(node.ways() if isinstance(node, Branch) else []):
            below = narrowed(path, condition)
            shown_as = below[condition.feature] if isinstance(condition, Levels) else condition
            if not is_for_unseen(shown_as, notation):
                twig, bough = ("`-- ", "    ") if last else ("|-- ", "|   ")
                stack.append((child, below, indent + twig + notation.condition(shown_as), indent + bough))
                last = False
    return "\n".join([*lines, *footnote(tree, notation)]) + "\n"
