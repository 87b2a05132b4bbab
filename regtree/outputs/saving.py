"""The model format, which docs/model-format.md describes.

A file may be a stranger's, so nothing in it is run and all of it is checked.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict
from math import inf, isfinite
from typing import NoReturn, TypeVar, cast

from regtree.errors import MAX_COLUMNS, MAX_LEVELS, MAX_MODEL_BYTES, MAX_NODES, MAX_REGRESSORS, RegtreeError
from regtree.model.nodes import Branch, Fit, Node, Part, assembled
from regtree.model.predictions import Constant, Equation, Offset, Prediction, Slope, Term
from regtree.model.schema import Feature, Features, Kind
from regtree.model.splits import Cut, Groups, Levels, Split
from regtree.model.tree import Size, Tree

VERSION = 1
Record = dict[str, object]


def representable(prediction: Prediction, output: str) -> Constant | Equation:
    """Return the prediction, if it is one of the kinds that can be written out."""
    if isinstance(prediction, (Constant, Equation)):
        return prediction
    raise RegtreeError(
        f"{output} cannot represent a leaf of type {type(prediction).__name__}. Have your leaf model "
        "return a Constant or an Equation, or keep the tree with pickle."
    )


def term_record(term: Term) -> Record:
    """Return one term of an equation."""
    if isinstance(term, Slope):
        return {name: getattr(term, name) for name in Slope.__slots__}
    levels = sorted(map(int, term.condition.codes))
    return {
        "feature": term.feature,
        "coefficient": term.coefficient,
        "levels": levels,
        "missing": term.condition.missing,
        "credit": term.credit,
    }


def split_record(split: Split) -> Record:
    """Return a split. JSON has no infinity, so present against missing has the threshold null."""
    record: Record = {"feature": split.feature}
    if isinstance(split, Cut):
        record["threshold"] = None if split.threshold == inf else split.threshold
    else:
        record |= {"groups": [sorted(map(int, group)) for group in split.groups], "other": split.other}
    return record | {"missing": split.missing, "learnt": split.learnt}


def node_record(node: Node, numbers: Mapping[int, int]) -> Record:
    """Return a node, which names its children by their places in the list."""
    fit = node.fit
    record: Record = {"value": fit.value, "rows": fit.rows, "weight": fit.weight, "error": fit.error}
    if isinstance(equation := representable(fit.prediction, "JSON"), Equation):
        record["equation"] = {
            "intercept": equation.intercept,
            "terms": list(map(term_record, equation.terms)),
            "clamp": None if equation.low == -inf else [equation.low, equation.high],
        }
    if isinstance(node, Branch):
        record["split"] = split_record(node.split)
        record["children"] = [numbers[id(child)] for child in node.children]
    return record


def to_json(tree: Tree, parameters: Mapping[str, object]) -> str:
    """Return the tree as JSON, with a line for each feature and each node."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    numbers = {id(node): number for number, node in enumerate(tree.nodes)}
    head = {
        "format": "regtree",
        "version": VERSION,
        "parameters": parameters,
        "target": tree.target,
        "named": tree.named,
        "power": tree.power,
        "unit": tree.unit,
    }
    lists: dict[str, list[object]] = {
        "features": [asdict(feature) for feature in tree.features],
        "sizes": [*tree.sizes],
        "nodes": [node_record(node, numbers) for node in tree.nodes],
    }
    members = [f'"{key}": {encode(value)}' for key, value in head.items()]
    for key, items in lists.items():
        members.append(f'"{key}": [' + ",".join("\n  " + encode(item) for item in items) + "]")
    text = "{" + ",\n ".join(members) + "}\n"
    if len(numbers) > MAX_NODES or len(text.encode(errors="backslashreplace")) > MAX_MODEL_BYTES:
        raise RegtreeError(
            f"A saved model may have {MAX_NODES:,} nodes and {MAX_MODEL_BYTES // 2**20} MiB, so this one "
            "could not be loaded again. Prune it first."
        )
    return text


T = TypeVar("T")
DATES = (-62135596800.0, 253402300799.0)  # the years 1 to 9999
JSON_TYPES = {dict: "an object", list: "a list", str: "text", bool: "true or false", int: "a whole number"}


class Field:
    """A value in the file, which knows where it is."""

    __slots__ = ("key", "parent", "value")

    def __init__(self, value: object, key: str | int = "model", parent: "Field | None" = None) -> None:
        self.value, self.key, self.parent = value, key, parent

    def __str__(self) -> str:
        if self.parent is None:
            return str(self.key)
        return f"{self.parent}[{self.key}]" if isinstance(self.key, int) else f"{self.parent}.{self.key}"

    def __getitem__(self, key: str) -> "Field":
        return Field(self.of(dict).get(key), key, self)

    def refuse(self, expected: str) -> NoReturn:
        """Say what should have been here."""
        raise RegtreeError(f"The saved model is damaged: {self} must be {expected}. Save it again.")

    def of(self, kind: type[T]) -> T:
        """Return the value, which must be of this type."""
        if type(self.value) is not kind:
            self.refuse(JSON_TYPES[kind])
        return self.value

    def items(self, most: int, least: int = 0) -> list["Field"]:
        """Return the items of a list."""
        if not least <= len(values := self.of(list)) <= most:
            self.refuse(f"a list of {least:,} to {most:,} items")
        return [Field(value, place, self) for place, value in enumerate(values)]

    def number(self, least: float = -inf, most: float = inf) -> float:
        """Return a finite number."""
        value = self.value
        if type(value) is int and abs(value) < 1e308:
            value = float(value)
        if type(value) is not float or not isfinite(value) or not least <= value <= most:
            self.refuse("a finite number" + (f" from {least:g} to {most:g}" if least > -inf else ""))
        return value

    def index(self, stop: int, start: int = 0) -> int:
        """Return a whole number from `start` up to `stop`."""
        if not start <= (value := self.of(int)) < stop:
            self.refuse(f"from {start} to {stop - 1}")
        return value


def from_json(text: str | bytes) -> tuple[Tree, Record]:
    """Return the tree, and the parameters that it was fitted with."""
    model = Field(parsed(text))
    if not isinstance(model.value, dict) or model["format"].value != "regtree":
        raise RegtreeError("This is not a saved regtree model. Make one with `fit DATA -o model.json`.")
    if (version := model["version"].index(2**31, start=1)) > VERSION:
        raise RegtreeError(f"The model has format version {version}, which is newer than {VERSION}. Upgrade regtree.")
    features = tuple(map(read_feature, model["features"].items(MAX_COLUMNS, least=1)))
    if len({feature.name for feature in features}) < len(features):
        model["features"].refuse("differently named")
    sizes = []
    for size in model["sizes"].items(MAX_NODES):
        penalty, leaves, *errors = size.items(5, least=5)
        sizes.append(Size(penalty.number(0), leaves.index(MAX_NODES, 1), *(e.number(0, 1e250) for e in errors)))
    root = assembled(read_nodes(model["nodes"], features, unit := model["unit"].number(5e-324)))
    target, named, power = model["target"].of(str), model["named"].of(bool), model["power"].index(3, start=1)
    tree = Tree(root, features, target, named, power, unit, tuple(sizes))
    return tree, model["parameters"].of(dict)


def parsed(text: str | bytes) -> object:
    """Return the JSON's value, unless it is too large to be a model."""
    if len(text) > MAX_MODEL_BYTES:
        raise RegtreeError(f"The model is larger than the limit of {MAX_MODEL_BYTES // 2**20} MiB.")
    try:
        text = text.decode("utf-8-sig") if isinstance(text, bytes) else text
        if text.count("{") + text.count("[") <= 5 * MAX_NODES and text.count(",") <= 25 * MAX_NODES:
            return json.loads(text)
    except RecursionError:
        raise RegtreeError("This is not a saved regtree model: it is nested too deeply.") from None
    except ValueError as error:
        raise RegtreeError(f"This is not a saved regtree model, or it is cut short: {error}.") from None
    raise RegtreeError(f"The model has more parts than the limit of {MAX_NODES:,} nodes allows.")


def read_feature(field: Field) -> Feature:
    """Return one feature."""
    if (kind := field["kind"].of(str)) not in ("number", "date", "category"):
        field["kind"].refuse("number, date or category")
    levels = tuple(level.of(str) for level in field["levels"].items(MAX_LEVELS if kind == "category" else 0))
    if len(set(levels)) < len(levels) or not all(level.strip(" ") for level in levels):
        field["levels"].refuse("distinct and not blank")
    if coded := field["coded"].of(bool):
        try:
            numbers = list(map(float, levels))
        except ValueError:
            numbers = []
        if not numbers or not all(map(isfinite, numbers)):
            field["levels"].refuse("numbers")
    return Feature(field["name"].of(str), cast(Kind, kind), levels, coded, field["spelling"].of(str))


def read_nodes(field: Field, features: Features, unit: float) -> list[Part]:
    """Return the nodes. Each must be the next that a walk is owed, which rules out cycles and strays."""
    parts: list[Part] = []
    owed = [0]
    for number, node in enumerate(nodes := field.items(MAX_NODES, least=1)):
        if not owed or owed.pop() != number:
            node.refuse("the next child of an earlier node, parents first and left to right")
        value, equation = node["value"].number(-1e60 * unit, 1e60 * unit), node["equation"]
        prediction = Constant(value) if equation.value is None else read_equation(equation, features)
        rows, weight = node["rows"].index(2**53, start=1), node["weight"].number(1e-150, 1e150)
        fit = Fit(prediction, value, rows, weight, node["error"].number(0, 1e150))
        if node["split"].value is None and node["children"].value is None:
            parts.append((fit, None, 0))
            continue
        children = [child.index(len(nodes), number + 1) for child in node["children"].items(MAX_NODES, least=2)]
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
    feature, missing, learnt = features[place], field["missing"].index(children), field["learnt"].of(bool)
    if feature.kind == "category":
        groups = tuple(read_codes(group, feature) for group in field["groups"].items(children, children))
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
    if field["clamp"].value is None:
        return Equation(field["intercept"].number(), terms)
    low, high = field["clamp"].items(2, least=2)
    return Equation(field["intercept"].number(), terms, low.number(), high.number(low.number()))


def read_term(field: Field, features: Features) -> Term:
    """Return one term of an equation."""
    place = field["feature"].index(len(features))
    coefficient, credit = field["coefficient"].number(), field["credit"].number(0, 1e150)
    if features[place].kind == "date":
        field["feature"].refuse("a number or a category")
    if features[place].kind == "category":
        codes, missing = read_codes(field["levels"], features[place]), field["missing"].of(bool)
        return Offset(Levels(place, codes, missing=missing, learnt=missing), coefficient, credit)
    centre, fill, reach = field["centre"].number(), field["fill"].number(), field["reach"].number(5e-324)
    return Slope(place, coefficient, centre, fill, reach, credit)
