"""From JSON to a tree.

A file may be a stranger's, so nothing in it is run and all of it is checked.
"""

import json
from dataclasses import replace
from math import inf, nan

from ...errors import (
    MAX_COLUMNS,
    MAX_LEVELS,
    MAX_MODEL_BYTES,
    MAX_NODES,
    MAX_REGRESSORS,
    RegtreeError,
)
from ...model.held_out import HeldOut, Scores
from ...model.losses import LOSSES, Loss, PinballLoss, PoissonDeviance
from ...model.nodes import Fit, Part, assembled
from ...model.predictions import Constant, Equation, Offset, Slope, Term
from ...model.schema import Feature, Features
from ...model.splits import Cut, Groups, Levels, Split
from ...model.tree import Size, Tree
from .features import read_feature
from .fields import Field
from .migration import InUnits, from_version_1
from .writing import VERSION, Record

DATES = (-62135596800.0, 253402300799.0)  # the years 1 to 9999


MOST_ROWS = 2**53  # a float cannot count further
MOST_RATIOS = 10_000
TINIEST = 5e-324  # the least float above 0
LARGEST_VALUE, LARGEST_ERROR = 1e75, 1e250
"""These are past what any fit gives, and yet sums and products of such numbers stay finite."""


def document(text: str | bytes) -> Field:
    """Return the JSON of a saved model, if that is what the text is."""
    model = Field(parsed(text))
    if not isinstance(model.value, dict) or model["format"].value != "regtree":
        raise RegtreeError("This is not a saved regtree model. Make one with save(path) or fit -o.")
    version = model["version"].value
    if isinstance(version, int) and version > VERSION:
        raise RegtreeError(
            f"The model has format version {version}, which is newer than {VERSION}. "
            "Upgrade regtree."
        )
    return model


def read_model(model: Field) -> tuple[Tree, Record]:
    """Return the tree, and the parameters that it was fitted with."""
    if model["version"].index(VERSION + 1, start=1) == 1:
        model = from_version_1(model)
    features = tuple(map(read_feature, model["features"].items(MAX_COLUMNS, least=1)))
    if len({feature.name for feature in features}) < len(features):
        model["features"].refuse("differently named")
    sizes = []
    for size in model["sizes"].items(MAX_NODES):
        penalty, leaves, *errors = size.items(5, least=5)
        sizes.append(
            Size(
                penalty.number(0),
                leaves.index(MAX_NODES, 1),
                *(e.number(0, LARGEST_ERROR) for e in errors),
            )
        )
    loss = read_loss(model["loss"])
    root = assembled(read_nodes(model["nodes"], features, loss))
    target, named = model["target"].of(str), model["named"].of(bool)
    held_out = None if model["held_out"].value is None else read_held_out(model)
    weights, exposure = (model[key].optional(str) for key in ("weights", "exposure"))
    tree = Tree(root, features, target, named, loss, tuple(sizes), held_out, weights, exposure)
    return tree, model["parameters"].of(dict)


def read_held_out(model: Field) -> HeldOut:
    """Return what was measured on held-out rows, of the whole tree and of each node."""
    field, figures = model["held_out"], model["held_out"]["scores"]
    correlation = figures["correlation"]
    scores = Scores(
        rows=figures["rows"].index(MOST_ROWS, start=1),
        r_squared=figures["r_squared"].number(),
        correlation=nan if correlation.value is None else correlation.number(-1, 1),
        **{key: figures[key].number(0) for key in ("rss", "rmse", "mae", "largest_error", "error")},
    )
    pairs = [node["held_out"].items(2, least=2) for node in model["nodes"].items(MAX_NODES)]
    ratios = [ratio.number() for ratio in field["ratios"].items(MOST_RATIOS, least=2)]
    if ratios != sorted(ratios):
        field["ratios"].refuse("in ascending order")
    return HeldOut(
        scores,
        tuple(error.number(0) for error, _ in pairs),
        tuple(scale.number(0) for _, scale in pairs),
        tuple(ratios),
        field["never_negative"].of(bool),
    )


def read_loss(field: Field) -> Loss:
    """Return the loss."""
    if field["name"].of(str) not in LOSSES:
        field["name"].refuse(" or ".join(LOSSES))
    kind = LOSSES[field["name"].of(str)]
    loss = PinballLoss(field["quantile"].number(0, 1)) if kind is PinballLoss else kind()
    return (
        loss if field["unit"].value in (None, 1) else InUnits(loss, field["unit"].number(TINIEST))
    )


def parsed(text: str | bytes) -> object:
    """Return the JSON's value, unless it is too large to be a model."""
    if len(text) > MAX_MODEL_BYTES:
        raise RegtreeError(f"The model is larger than the limit of {MAX_MODEL_BYTES // 2**20} MiB.")
    try:
        text = text.decode().removeprefix("\ufeff") if isinstance(text, bytes) else text
        if text.count("{") + text.count("[") <= 5 * MAX_NODES and text.count(",") <= 25 * MAX_NODES:
            return json.loads(text)
    except RecursionError:
        raise RegtreeError("This is not a saved regtree model: it is nested too deeply.") from None
    except ValueError as error:
        raise RegtreeError(
            f"This is not a saved regtree model, or it is cut short: {error}."
        ) from None
    raise RegtreeError(f"The model has more parts than the limit of {MAX_NODES:,} nodes allows.")


def read_nodes(field: Field, features: Features, loss: Loss) -> list[Part]:
    """Return the nodes. Each must be the next in a walk, which rules out cycles and strays."""
    parts: list[Part] = []
    owed = [0]
    unit = loss.unit if isinstance(loss, InUnits) else 1.0
    for number, node in enumerate(nodes := field.items(MAX_NODES, least=1)):
        if not owed or owed.pop() != number:
            node.refuse("the next child of an earlier node, parents first and left to right")
        value, equation = (
            node["value"].number(-LARGEST_VALUE * unit, LARGEST_VALUE * unit),
            node["equation"],
        )
        prediction = (
            Constant(value) if equation.value is None else read_equation(equation, features)
        )
        rows, weight = node["rows"].index(MOST_ROWS), node["weight"].number(TINIEST, 1e150)
        fit = Fit(prediction, value, rows, weight, node["error"].number(0, LARGEST_ERROR))
        if isinstance(loss, PoissonDeviance):
            rate = node["value"].number(TINIEST)
            fit = replace(fit, prediction=Constant(rate), events=node["events"].number(0))
        if node["split"].value is None and node["children"].value is None:
            parts.append((fit, None, 0))
            continue
        children = [
            child.index(len(nodes), number + 1)
            for child in node["children"].items(MAX_NODES, least=2)
        ]
        parts.append((fit, read_split(node["split"], features, len(children)), len(children)))
        owed += reversed(children)
    if owed:
        field.refuse("a tree, in which every node has one parent")
    return parts


def read_codes(field: Field, feature: Feature) -> frozenset[float]:
    """Return a set of level codes."""
    return frozenset(float(code.index(len(feature.levels))) for code in field.items(MAX_LEVELS))


def read_split(field: Field, features: Features, children: int) -> Split:
    """Return a split with so many children."""
    place = field["feature"].index(len(features))
    feature, missing, learnt = (
        features[place],
        field["missing"].index(children),
        field["learnt"].of(bool),
    )
    if feature.kind == "category":
        groups = tuple(
            read_codes(group, feature) for group in field["groups"].items(children, children)
        )
        if len(frozenset().union(*groups)) < sum(map(len, groups)):
            field["groups"].refuse("groups that share no level")
        other = None if field["other"].value is None else field["other"].index(children)
        return Groups(place, groups, other, missing, learnt)
    if children != 2:
        field.refuse("a split with two children")
    if field.of(dict).get("threshold", 0) is None and missing == 1 and learnt:
        return Cut(place, inf, missing, learnt)
    threshold = field["threshold"].number(*(DATES if feature.kind == "date" else ()))
    if feature.kind == "date" and not threshold.is_integer():
        field["threshold"].refuse("a whole number of seconds")
    return Cut(place, threshold, missing, learnt)


def read_equation(field: Field, features: Features) -> Equation:
    """Return an equation."""
    terms = tuple(read_term(term, features) for term in field["terms"].items(MAX_REGRESSORS))
    intercept, is_rounded = field["intercept"].number(), bool(field["rounded"].optional(bool))
    if field["clamp"].value is None:
        return Equation(intercept, terms, is_rounded=is_rounded)
    low, high = field["clamp"].items(2, least=2)
    return Equation(intercept, terms, low.number(), high.number(low.number()), is_rounded)


def read_term(field: Field, features: Features) -> Term:
    """Return one term of an equation."""
    place = field["feature"].index(len(features))
    coefficient, credit = field["coefficient"].number(), field["credit"].number(0, LARGEST_ERROR)
    if features[place].kind == "date":
        field["feature"].refuse("a number or a category")
    if features[place].kind == "category":
        codes, missing = read_codes(field["levels"], features[place]), field["missing"].of(bool)
        return Offset(Levels(place, codes, missing=missing, learnt=missing), coefficient, credit)
    centre, fill, reach = (
        field["centre"].number(),
        field["fill"].number(),
        field["reach"].number(TINIEST),
    )
    return Slope(place, coefficient, centre, fill, reach, credit)
