"""From JSON to a tree.

A file may be a stranger's, so nothing in it is run and all of it is checked.
"""

from datetime import MAXYEAR
from math import inf, isfinite, nan
from typing import cast, get_args

from ..errors import MAX_COLUMNS, MAX_LEVELS, MAX_NODES, MAX_REGRESSORS, RegtreeError
from ..inputs.spellings import POSIX_FIRST_YEAR
from ..model.held_out import Dealing, HeldOut, Margins, Scores
from ..model.losses import LOSSES, Loss, PinballLoss
from ..model.nodes import Fit, Part, assembled
from ..model.predictions import Constant, Equation, Offset, Slope, Term
from ..model.schema import Feature, Features, Kind, Reading, Schema
from ..model.splits import Cut, Groups, Levels, Split
from ..model.tree import Size, Tree
from .fields import LARGEST_ERROR, LARGEST_VALUE, LARGEST_WEIGHT, MOST_ROWS, TINIEST, Field, parsed
from .migration import InUnits, from_version_1, held_out_of_version_2
from .writing import VERSION, JsonObject

MOST_RATIOS = 10_000

EARLIEST_DATE = -62135596800.0
LATEST_DATE = 253402300799.0
"""The years 1 to 9999, in seconds since 1970."""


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


def read_model(model: Field) -> tuple[Tree, JsonObject]:
    """Return the tree, and the parameters that it was fitted with."""
    version = model["version"].index(VERSION + 1, start=1)
    if version == 1:
        model = from_version_1(model)
    features = tuple(map(read_feature, model["features"].items(MAX_COLUMNS, least=1)))
    if len({feature.name for feature in features}) < len(features):
        model["features"].refuse("differently named")
    loss = read_loss(model["loss"])
    schema = Schema(
        features,
        target=model["target"].of(str),
        named=model["named"].of(bool),
        weights=model["weights"].optional(str),
        exposure=model["exposure"].optional(str),
        time=model["time"].optional(str),
    )
    root, held_out = assembled(read_nodes(model["nodes"], features, loss)), model["held_out"]
    if version == 2 and held_out.value is not None:
        held_out = held_out_of_version_2(model, root, loss)
    tree = Tree(
        root=root,
        schema=schema,
        loss=loss,
        sizes=tuple(map(read_size, model["sizes"].items(MAX_NODES))),
        held_out=None if held_out.value is None else read_held_out(held_out, root.size),
    )
    return tree, model["parameters"].of(dict)


# What was measured, and by which loss


def read_size(field: Field) -> Size:
    """Return one row of the cross-validation table."""
    penalty, leaves, *errors = field.items(5, least=5)
    return Size(
        penalty.number(0),
        leaves.index(MAX_NODES, start=1),
        *(error.number(0, LARGEST_ERROR) for error in errors),
    )


def read_held_out(field: Field, nodes: int) -> HeldOut:
    """Return what was measured on held-out rows, of the whole tree and of each of its nodes."""
    figures = field["scores"]
    correlation = figures["correlation"]
    scores = Scores(
        rows=figures["rows"].index(MOST_ROWS, start=1),
        r_squared=figures["r_squared"].number(),
        correlation=nan if correlation.value is None else correlation.number(-1, 1),
        **{key: figures[key].number(0) for key in ("rss", "rmse", "mae", "largest_error", "error")},
    )
    if field["dealing"].value not in get_args(Dealing):
        field["dealing"].refuse(" or ".join(get_args(Dealing)))
    return HeldOut(
        scores,
        tuple(error.number(0) for error in field["errors"].items(nodes, least=nodes)),
        read_margins(field["margins"], nodes),
        field["never_negative"].of(bool),
        field["independent"].index(MOST_ROWS, start=1),
        cast(Dealing, field["dealing"].value),
        None if field["baseline"].value is None else field["baseline"].number(0),
        tuple(value.number() for value in field["common"].items(MOST_RATIOS)),
        None if field["exposed"].value is None else read_margins(field["exposed"], nodes),
        field["dispersion"].number(0, LARGEST_VALUE),
    )


def read_margins(field: Field, nodes: int) -> Margins:
    """Return the margins of so many nodes."""
    listed = field["own"].of(dict)
    return Margins(
        tuple(scale.number(0) for scale in field["scales"].items(nodes, least=nodes)),
        read_ratios(field["ratios"]),
        {
            node: read_ratios(field["own"][str(node)])
            for node in range(nodes)
            if str(node) in listed
        },
    )


def read_ratios(field: Field) -> tuple[float, ...]:
    """Return some quantiles."""
    ratios = [ratio.number() for ratio in field.items(MOST_RATIOS, least=2)]
    if ratios != sorted(ratios):
        field.refuse("in ascending order")
    return tuple(ratios)


def read_loss(field: Field) -> Loss:
    """Return the loss."""
    if field["name"].of(str) not in LOSSES:
        field["name"].refuse(" or ".join(LOSSES))
    kind = LOSSES[field["name"].of(str)]
    loss = PinballLoss(field["quantile"].number(0, 1)) if kind is PinballLoss else kind()
    if field["unit"].value in (None, 1):
        return loss
    return InUnits(loss, field["unit"].number(TINIEST))


# The features


def read_feature(field: Field) -> Feature:
    """Return one feature."""
    kind = field["kind"].of(str)
    if kind not in ("number", "date", "category"):
        field["kind"].refuse("number, date or category")
    most_levels = MAX_LEVELS if kind == "category" else 0
    levels = tuple(level.of(str) for level in field["levels"].items(most_levels))
    if len(set(levels)) < len(levels) or not all(level.strip(" ") for level in levels):
        field["levels"].refuse("distinct and not blank")
    coded = field["coded"].of(bool)
    if coded and not are_numbers(levels):
        field["levels"].refuse("numbers")
    name = field["name"].of(str)
    ordered = bool(field["ordered"].optional(bool))
    listed = field["counts"].items(len(levels), least=len(levels)) if field["counts"].value else []
    counts = tuple(count.index(MOST_ROWS) for count in listed)
    is_whole = bool(field["whole"].optional(bool))
    is_boolean = bool(field["boolean"].optional(bool))
    reading = read_reading(field)
    return Feature(
        name, cast(Kind, kind), levels, coded, reading, ordered, counts, is_whole, is_boolean
    )


def are_numbers(levels: tuple[str, ...]) -> bool:
    """Tell whether there are levels, and all are finite numbers."""
    try:
        return bool(levels) and all(isfinite(float(level)) for level in levels)
    except ValueError:
        return False


def read_reading(field: Field) -> Reading:
    """Return how a feature's column was read."""
    defaults: dict[str, object] = Reading()._asdict() | {"missing": []}
    if field["kind"].value == "date":
        defaults["first_year"] = POSIX_FIRST_YEAR  # format version 1 read every date so
    field = Field(defaults | field.of(dict), field.key, field.parent)
    first_year = field["first_year"]
    return Reading(
        field["spelling"].of(str),
        field["unit"].of(str),
        tuple(word.of(str) for word in field["missing"].items(MAX_LEVELS)),
        field["decimal"].of(str),
        field["coerce"].of(bool),
        None if first_year.value is None else first_year.index(MAXYEAR, 1),
    )


# The nodes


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
