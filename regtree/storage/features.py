"""The features in a saved model: what it remembers of each column."""

from datetime import MAXYEAR
from math import isfinite
from typing import cast

from ..errors import MAX_LEVELS
from ..inputs.dates import POSIX_FIRST_YEAR
from ..model.schema import Feature, Kind, Reading
from .fields import MOST_ROWS, Field


def feature_record(feature: Feature) -> dict[str, object]:
    """Return one feature as JSON holds it. The unset parts of its reading are left out."""
    record: dict[str, object] = {
        "name": feature.name,
        "kind": feature.kind,
        "levels": feature.levels,
        "coded": feature.coded,
        "spelling": feature.reading.spelling,
    }
    record |= {key: value for key, value in feature.reading._asdict().items() if value}
    facts = {"ordered": feature.ordered, "counts": feature.counts, "whole": feature.is_whole}
    facts["boolean"] = feature.is_boolean
    record |= {key: value for key, value in facts.items() if value}
    if feature.kind == "date":
        record["first_year"] = feature.reading.first_year  # null is not the same as absent
    return record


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
