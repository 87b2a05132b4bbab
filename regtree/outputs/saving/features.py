"""The features in a saved model: what it remembers of each column."""

from dataclasses import asdict
from math import isfinite
from typing import cast

from ...errors import MAX_LEVELS
from ...model.schema import Feature, Kind
from .fields import Field


def feature_record(feature: Feature) -> dict[str, object]:
    """Return one feature as JSON holds it."""
    return asdict(feature)


def read_feature(field: Field) -> Feature:
    """Return one feature."""
    if (kind := field["kind"].of(str)) not in ("number", "date", "category"):
        field["kind"].refuse("number, date or category")
    levels = tuple(
        level.of(str) for level in field["levels"].items(MAX_LEVELS if kind == "category" else 0)
    )
    if len(set(levels)) < len(levels) or not all(level.strip(" ") for level in levels):
        field["levels"].refuse("distinct and not blank")
    if coded := field["coded"].of(bool):
        try:
            numbers = list(map(float, levels))
        except ValueError:
            numbers = []
        if not numbers or not all(map(isfinite, numbers)):
            field["levels"].refuse("numbers")
    return Feature(
        field["name"].of(str), cast(Kind, kind), levels, coded, field["spelling"].of(str)
    )
