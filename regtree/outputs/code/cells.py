"""What exported code must know to read a cell as the library does.

A program reads each cell once, before it tests any. A number or a date becomes a float. A label
becomes its *key*: "" if it is missing, itself if it must be spelled exactly, and otherwise the
label `folded`. A test then asks whether the key is among those of some levels.
"""

import re

from ...inputs.gaps import DASHES, MISSING_LABELS, MISSING_VALUES
from ...model.schema import Feature, folded

MISSING_WORDS = sorted(MISSING_VALUES)
"""What, in lower case, is missing among numbers or dates."""

# These have no backslash, so that they mean the same in every language and inside any quotes.
NUMBER_PATTERN = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"
DATE_PATTERN = (
    "^[0-9]{4}-[0-9]{2}-[0-9]{2}"
    "([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.,][0-9]+)?)?"
    " ?(Z|UTC|[-+][0-9]{2}(:?[0-9]{2})?)?)?$"
)


def has_decimal_comma(feature: Feature) -> bool:
    """Tell whether the training file wrote 1,5, so that the text 1.500 may mean 1500."""
    return feature.reading.spelling.endswith(",5") or feature.reading.decimal == ","


def zero_dashes(feature: Feature) -> list[str]:
    """Return the dashes that mean 0 in this column if spaces follow them, as in accounts."""
    if feature.kind != "number":
        return []
    return [dash for dash in DASHES if dash not in feature.reading.missing]


def number_call(feature: Feature, cell: str) -> str:
    """Return the call that reads a number, from helpers that Python and JavaScript name alike."""
    if feature.coded:
        return f"code({cell})"
    return f"number(ungrouped({cell}))" if has_decimal_comma(feature) else f"number({cell})"


def missing_labels(feature: Feature) -> list[str]:
    """Return the labels that stand for a missing value, as they do in a file."""
    return sorted({*MISSING_LABELS, *feature.reading.missing} - feature.codes.keys())


def exact_levels(feature: Feature) -> list[str]:
    """Return the levels that match only as they are spelled, such as Aa beside AA."""
    return [level for level in feature.levels if folded(level) not in feature.folded_codes]


def level_keys(feature: Feature) -> dict[float, list[str]]:
    """Return the keys of each level, by its code.

    >>> level_keys(Feature("rooms", "category", ("1", "Aa", "AA", "Köln")))
    {1.0: ['Aa'], 2.0: ['AA'], 0.0: ['1', '1.0'], 3.0: ['köln', 'kÖln']}
    """
    keys = {feature.codes[level]: [level] for level in exact_levels(feature)}
    for key, code in feature.folded_codes.items():
        level = feature.levels[int(code)]
        keys.setdefault(code, [])
        keys[code] += spellings(level) if key == folded(level) else [key]
        if key.isdecimal() and f"{key}.0" not in feature.folded_codes:
            keys[code].append(f"{key}.0")  # as a column of floats writes it
    return keys


def spellings(label: str) -> list[str]:
    """Return what a level's common spellings fold to, even where only A to Z can be lowered."""
    cases = [label.lower(), label, label.upper(), label.title()]
    same = [case.strip(" ") for case in cases if folded(case) == folded(label)]
    lowered = [re.sub("[A-Z]", lambda match: match[0].lower(), case) for case in same]
    return list(dict.fromkeys(lowered))
