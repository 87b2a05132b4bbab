"""Reading the nodes of a saved model, with their splits and equations."""

from math import inf

from ..errors import MAX_LEVELS, MAX_NODES, MAX_REGRESSORS
from ..model.losses import Loss
from ..model.nodes import Fit, Part
from ..model.predictions import Constant, Equation, Offset, Slope, Term
from ..model.schema import Feature, Features
from ..model.splits import Cut, Groups, Levels, Split
from .fields import LARGEST_ERROR, LARGEST_VALUE, LARGEST_WEIGHT, MOST_ROWS, TINIEST, Field

EARLIEST_DATE = -62135596800.0
LATEST_DATE = 253402300799.0
"""The years 1 to 9999, in seconds since 1970."""


def read_nodes(field: Field, features: Features, loss: Loss) -> list[Part]:
    """Return the nodes. Each must be the next in a walk, which rules out cycles and strays."""
    nodes = field.items(MAX_NODES, least=1)
    parts: list[Part] = []
    expected = [0]  # a stack of the children that were named and have not come yet
    for number, node in enumerate(nodes):
        if not expected or expected.pop() != number:
            node.refuse("the next child of an earlier node, parents first and left to right")
        fit = read_fit(node, features, loss)
        if node["split"].value is None and node["children"].value is None:
            parts.append((fit, None, 0))
            continue
        listed = node["children"].items(MAX_NODES, least=2)
        children = [child.index(len(nodes), start=number + 1) for child in listed]
        split = read_split(node["split"], features, len(children))
        parts.append((fit, split, len(children)))
        expected += reversed(children)
    if expected:
        field.refuse("a tree, in which every node has one parent")
    return parts


def read_fit(node: Field, features: Features, loss: Loss) -> Fit:
    """Return what a node predicts, and the summary of its training rows."""
    largest = LARGEST_VALUE * loss.unit
    is_rate = loss.is_for_counts
    value = node["value"].number(TINIEST if is_rate else -largest, largest)
    is_constant = is_rate or node["equation"].value is None
    return Fit(
        Constant(value) if is_constant else read_equation(node["equation"], features),
        value,
        rows=node["rows"].index(MOST_ROWS),
        weight=node["weight"].number(TINIEST, LARGEST_WEIGHT),
        error=node["error"].number(0, LARGEST_ERROR),
        events=node["events"].number(0) if is_rate else None,
    )


def read_split(field: Field, features: Features, children: int) -> Split:
    """Return a split with so many children."""
    place = field["feature"].index(len(features))
    feature = features[place]
    missing = field["missing"].index(children)
    learnt = field["learnt"].of(bool)
    if feature.kind == "category":
        listed = field["groups"].items(children, least=children)
        groups = tuple(read_codes(group, feature) for group in listed)
        if len(frozenset().union(*groups)) < sum(map(len, groups)):
            field["groups"].refuse("groups that share no level")
        other = None if field["other"].value is None else field["other"].index(children)
        return Groups(place, groups, other, missing, learnt)
    if children != 2:
        field.refuse("a split with two children")
    if field.of(dict).get("threshold", 0) is None and missing == 1 and learnt:
        return Cut(place, inf, missing, learnt)  # it parts present values from missing ones
    return Cut(place, read_point(field["threshold"], feature), missing, learnt)


def read_point(field: Field, feature: Feature) -> float:
    """Return a value of a number or a date, such as a threshold."""
    if feature.kind != "date":
        return field.number()
    seconds = field.number(EARLIEST_DATE, LATEST_DATE)
    if not seconds.is_integer():
        field.refuse("a whole number of seconds")
    return seconds


def read_codes(field: Field, feature: Feature) -> frozenset[float]:
    """Return a set of level codes."""
    return frozenset(float(code.index(len(feature.levels))) for code in field.items(MAX_LEVELS))


def read_equation(field: Field, features: Features) -> Equation:
    """Return an equation."""
    terms = tuple(read_term(term, features) for term in field["terms"].items(MAX_REGRESSORS))
    intercept = field["intercept"].number()
    is_rounded = bool(field["rounded"].optional(bool))
    if field["clamp"].value is None:
        return Equation(intercept, terms, is_rounded=is_rounded)
    low, high = field["clamp"].items(2, least=2)
    return Equation(intercept, terms, low.number(), high.number(least=low.number()), is_rounded)


def read_term(field: Field, features: Features) -> Term:
    """Return one term of an equation."""
    place = field["feature"].index(len(features))
    coefficient = field["coefficient"].number()
    credit = field["credit"].number(0, LARGEST_ERROR)
    if features[place].kind == "category":
        codes = read_codes(field["levels"], features[place])
        missing = field["missing"].of(bool)
        return Offset(Levels(place, codes, missing=missing, learnt=missing), coefficient, credit)
    centre = read_point(field["centre"], features[place])
    fill = read_point(field["fill"], features[place])
    reach = field["reach"].number(TINIEST)
    return Slope(place, coefficient, centre, fill, reach, credit, features[place].step)
