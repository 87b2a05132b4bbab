"""From JSON to a tree.

A file may be a stranger's, so nothing in it is run and all of it is checked.
"""

import json
from math import nan
from typing import cast, get_args

from ..errors import MAX_COLUMNS, MAX_MODEL_BYTES, MAX_NODES, RegtreeError
from ..model.held_out import Dealing, HeldOut, Margins, Scores
from ..model.losses import LOSSES, Loss, PinballLoss
from ..model.nodes import assembled
from ..model.schema import Schema
from ..model.tree import Size, Tree
from .features import read_feature
from .fields import LARGEST_ERROR, LARGEST_VALUE, MOST_ROWS, TINIEST, Field
from .migration import InUnits, from_version_1, held_out_of_version_2
from .nodes import read_nodes
from .writing import VERSION, JsonObject

MOST_RATIOS = 10_000

MOST_BRACKETS = 5 * MAX_NODES
MOST_COMMAS = 25 * MAX_NODES
"""Parsed JSON takes far more memory than its text, so its parts are counted before it is parsed."""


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


def parsed(text: str | bytes) -> object:
    """Return the JSON's value, unless it is too large to be a model."""
    if len(text) > MAX_MODEL_BYTES:
        raise RegtreeError(f"The model is larger than the limit of {MAX_MODEL_BYTES // 2**20} MiB.")
    try:
        text = text.decode().removeprefix("\ufeff") if isinstance(text, bytes) else text
        if text.count("{") + text.count("[") <= MOST_BRACKETS and text.count(",") <= MOST_COMMAS:
            return json.loads(text)
    except RecursionError:
        raise RegtreeError("This is not a saved regtree model: it is nested too deeply.") from None
    except ValueError as error:
        raise RegtreeError(
            f"This is not a saved regtree model, or it is cut short: {error}."
        ) from None
    raise RegtreeError(f"The model has more parts than the limit of {MAX_NODES:,} nodes allows.")
