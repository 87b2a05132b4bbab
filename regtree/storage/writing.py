"""From a tree to JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from math import inf, isnan

from ..errors import MAX_MODEL_BYTES, MAX_NODES, RegtreeError
from ..model.held_out import HeldOut
from ..model.losses import LOSSES, Loss
from ..model.nodes import Branch, walk
from ..model.paths import Place
from ..model.predictions import Constant, Equation, Prediction, Slope, Term
from ..model.schema import Feature
from ..model.splits import Cut, Split
from ..model.tree import Tree
from .migration import InUnits

VERSION = 3
type JsonObject = dict[str, object]


def representable(prediction: Prediction, output: str) -> Constant | Equation:
    """Return the prediction, if it is one of the kinds that can be written out."""
    if isinstance(prediction, (Constant, Equation)):
        return prediction
    raise RegtreeError(
        f"{output} cannot represent a leaf of type {type(prediction).__name__}. "
        "Have your leaf model return a Constant or an Equation, or keep the tree with pickle."
    )


def loss_record(loss: Loss) -> JsonObject:
    """Return the loss, if it is one that can be read again."""
    if isinstance(loss, InUnits):
        return loss_record(loss.loss) | {"unit": loss.unit}
    if type(loss) not in LOSSES.values():
        raise RegtreeError(f"JSON cannot represent the loss {type(loss).__name__}. Use pickle.")
    return {"name": loss.name, **vars(loss)}


def held_out_record(held_out: HeldOut) -> JsonObject:
    """Return what was measured on held-out rows. JSON has no NaN, so that is null."""
    record = asdict(held_out)
    record["scores"] = {k: None if isnan(value) else value for k, value in record["scores"].items()}
    return record


def feature_record(feature: Feature) -> JsonObject:
    """Return one feature as JSON holds it. What is unset is left out."""
    record: JsonObject = {
        "name": feature.name,
        "kind": feature.kind,
        "levels": feature.levels,
        "coded": feature.coded,
        "spelling": feature.reading.spelling,
    }
    optional = feature.reading._asdict() | {
        "ordered": feature.ordered,
        "counts": feature.counts,
        "whole": feature.is_whole,
        "boolean": feature.is_boolean,
    }
    record |= {key: value for key, value in optional.items() if value}
    if feature.kind == "date":
        record["first_year"] = feature.reading.first_year  # null is not the same as absent
    return record


def term_record(term: Term) -> JsonObject:
    """Return one term of an equation."""
    if isinstance(term, Slope):
        return {name: getattr(term, name) for name in Slope.__slots__ if name != "step"}
    levels = sorted(map(int, term.condition.codes))
    return {
        "feature": term.feature,
        "coefficient": term.coefficient,
        "levels": levels,
        "missing": term.condition.missing,
        "credit": term.credit,
    }


def equation_record(equation: Equation) -> JsonObject:
    """Return a leaf's equation."""
    return {
        "intercept": equation.intercept,
        "terms": list(map(term_record, equation.terms)),
        "rounded": equation.is_rounded,
        "clamp": None if equation.low == -inf else [equation.low, equation.high],
    }


def split_record(split: Split) -> JsonObject:
    """Return a split. JSON has no infinity, so present against missing has the threshold null."""
    record: JsonObject = {"feature": split.feature}
    if isinstance(split, Cut):
        record["threshold"] = None if split.threshold == inf else split.threshold
    else:
        record["groups"] = [sorted(map(int, group)) for group in split.groups]
        record["other"] = split.other
    return record | {"missing": split.missing, "learnt": split.learnt}


def node_record(place: Place) -> JsonObject:
    """Return a node, which names its children by their places in the list."""
    node = place.node
    fit = node.fit
    record: JsonObject = {
        "value": fit.value,
        "rows": fit.rows,
        "weight": fit.weight,
        "error": fit.error,
    }
    if fit.events is not None:
        record["events"] = fit.events
    prediction = representable(fit.prediction, "JSON")
    if isinstance(prediction, Equation):
        record["equation"] = equation_record(prediction)
    if isinstance(node, Branch):
        record["split"] = split_record(node.split)
        record["children"] = [child.number for child in place.children]
    return record


def to_json(tree: Tree, parameters: Mapping[str, object]) -> str:
    """Return the tree as JSON, with a line for each feature and each node."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    head = {
        "format": "regtree",
        "version": VERSION,
        "parameters": parameters,
        "target": tree.schema.target,
        "named": tree.schema.named,
        "weights": tree.schema.weights,
        "exposure": tree.schema.exposure,
        "time": tree.schema.time,
        "loss": loss_record(tree.loss),
        "held_out": tree.held_out and held_out_record(tree.held_out),
    }
    lists: dict[str, list[object]] = {
        "features": [feature_record(feature) for feature in tree.features],
        "sizes": [*tree.sizes],
        "nodes": [node_record(place) for place in walk(Place(tree.root))],
    }
    members = [f'"{key}": {encode(value)}' for key, value in head.items()]
    for key, items in lists.items():
        members.append(f'"{key}": [' + ",".join("\n  " + encode(item) for item in items) + "]")
    text = "{" + ",\n ".join(members) + "}\n"
    if tree.root.size > MAX_NODES or len(text.encode(errors="backslashreplace")) > MAX_MODEL_BYTES:
        raise RegtreeError(
            f"A saved model may have {MAX_NODES:,} nodes and {MAX_MODEL_BYTES // 2**20} MiB, "
            "so this one could not be loaded again. Prune it first."
        )
    return text
