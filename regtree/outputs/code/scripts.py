"""Python and JavaScript: a function `predict(row)`, which reads its cells and then asks.

Both read a cell with helpers of the same names, and a program has only those that it calls.
"""

import json
import keyword
import re

from ...model.schema import DAY
from ...model.tree import Tree
from ..text.notation import date_text
from .language import Language, exact_levels, needed


class Script(Language):
    """A language in which a cell may be of any type."""

    def reading(self, place: int, cell: str) -> str:
        """Return the expression that reads a feature's cell: as a key, or else as a float."""
        feature = self.features[place]
        if feature.reading.missing:
            cell = f"without([{self.texts(feature.reading.missing)}], {cell})"
        if self.kind(place) == "label" and (exact := exact_levels(feature)):
            return f"spelled([{self.texts(exact)}], {cell})"
        return self.without_codes(place, f"as_{self.kind(place)}({cell})")


# Python, with no imports. It also runs on MicroPython.

PYTHON_HELPERS = {
    "unless": """\
def unless(value, code):
    return float("nan") if value == code else value
""",
    "missing": """\
def missing(value):
    return value != value
""",
    "filled": """\
def filled(value, fill):
    return fill if missing(value) else value
""",
    "days_since": """\
def days_since(start, seconds):
    return (seconds - start) / 86400
""",
    "without": """\
def without(words, cell):  # the tree was fitted with these words for a missing value
    return None if str(cell).strip(" ") in words else cell
""",
    "whole": """\
def whole(cell):  # the number 2.0 is the level 2
    return int(cell) if not isinstance(cell, str) and str(cell).endswith(".0") else cell
""",
    "as_label": """\
def as_label(cell):
    if not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT"):
        return ""
    return str(cell).strip(" ").lower()
""",
    "spelled": """\
def spelled(levels, cell):  # these levels match only as they are written
    label = as_label(cell)
    return str(cell) if label and (str(cell) in levels or label in levels) else label
""",
    "as_number": """\
def as_number(cell):
    if not as_label(cell):
        return float("nan")
    if isinstance(cell, str) or abs(cell) == float("inf"):
        raise ValueError("not a number: %r" % cell)
    return float(cell)
""",
    "as_code": """\
def as_code(cell):  # a level that is a number; any other is unseen
    if not as_label(cell):
        return float("nan")
    try:
        return float(cell) if float(cell) == float(cell) else float("inf")
    except ValueError:
        return float("inf")
""",
    "as_date": """\
def as_date(cell):  # seconds since 1970 in UTC, from a date or ISO text
    if not as_label(cell):
        return float("nan")
    error = ValueError("not a date: %r" % cell)
    text = str(cell).strip()
    zone = text[16:].lstrip("0123456789:., ")
    clock = text[: len(text) - len(zone)].strip()[:19]
    zone = "+00" if zone in ("", "Z", "UTC") else zone.replace(":", "")
    shape = "".join("0" if c.isdigit() else c for c in clock.replace("T", " "))
    if shape not in ("0000-00-00", "0000-00-00 00:00", "0000-00-00 00:00:00"):
        raise error
    if zone[0] not in "+-" or len(zone) not in (3, 5):
        raise error
    year = int(clock[:4])
    month, day, hour, minute, second = (int(clock[i : i + 2] or 0) for i in range(5, 18, 3))
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    lengths = (31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
    if not (1 <= month <= 12 and 1 <= day <= lengths[month - 1]):
        raise error
    if hour > 23 or minute > 59 or second > 59:
        raise error
    leap_days = (year - 1969) // 4 - (year - 1901) // 100 + (year - 1601) // 400
    days = (year - 1970) * 365 + leap_days + sum(lengths[: month - 1]) + day - 1
    offset = int(zone[:3]) * 3600 + int(zone[0] + (zone[3:] or "0")) * 60
    return days * 86400 + hour * 3600 + minute * 60 + second - offset
""",
}
PYTHON_WORDS = "dict getattr hasattr isinstance list max min predict row tuple"
"""What else the function `predict` mentions, and so no variable in it may be called."""

PYTHON_HEAD = '''\
def predict(row):
    """A regression tree."""
    if row.__class__ is dict:
        {by_name}
    elif row.__class__ is list or row.__class__ is tuple:
        [{by_position}] = row{named_tuple}
    else:
        return predict(dict(row) if hasattr(row, "keys") else list(row))'''
NAMED_TUPLE = """
    elif isinstance(row, tuple):
        {} = {}"""
MICROPYTHON = """\
MICROPYTHON = not hasattr(float, "hex")  # its numbers need no converting, as NumPy's do
dict, list, tuple = dict, list, tuple  # it finds globals sooner than built-ins
"""


class Python(Script):
    """Writes `def predict(row)`."""

    either = " or "
    negation = "not ({})"
    never = "False"
    is_in = "{} in ({})"
    when = "({1} if {0} else {2})"
    block_start = "if {}:"
    block_end = ""
    result = "return {}"
    reserved = (*keyword.kwlist, *PYTHON_WORDS.split(), *PYTHON_HELPERS)

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.dates: dict[str, float] = {}

    def date(self, seconds: float) -> str:
        """Return the name of a constant, such as DATE_2020_01_03."""
        name = re.sub(r"\W", "_", f"DATE {date_text(seconds)}")
        self.dates[name] = seconds
        return name

    def reading(self, place: int, cell: str) -> str:
        if self.kind(place) == "label" and any(
            map(str.isdecimal, self.features[place].folded_codes)
        ):
            cell = f"whole({cell})"
        return super().reading(place, cell)

    def field(self, place: int) -> str:
        """Return a feature's cell in a named tuple."""
        name = self.features[place].name
        return f"row.{name}" if name == self.names[place] else f"getattr(row, {name!r})"

    def program(self) -> str:
        used = {place: self.names[place] for place in self.used}
        by_name = [f"{name} = row[{self.features[place].name!r}]" for place, name in used.items()]
        named_tuple = NAMED_TUPLE.format(", ".join(used.values()), ", ".join(map(self.field, used)))
        head = PYTHON_HEAD.format(
            by_name="\n        ".join(by_name) or "pass",
            by_position=", ".join(used.get(place, "_") for place in range(len(self.features))),
            # If the tree's names were made up, a tuple's own cannot match them.
            named_tuple=named_tuple if used and self.tree.schema.named else "",
        )
        readings = [f"    {name} = {self.reading(place, name)}" for place, name in used.items()]
        features = [self.features[place] for place in used]
        if used and all(each.kind == "number" and not each.reading.missing for each in features):
            # On a board, a call for each cell would take many times as long as the tree.
            any_missing = " or ".join(f"{name} is None" for name in used.values())
            readings = ["\n    ".join([f"    if not MICROPYTHON or {any_missing}:", *readings])]
            head = f"{MICROPYTHON}\n{head}"
        code = "\n".join([head, *readings, *self.statements(self.plan), ""])
        dates = [f"{name} = {seconds!r}\n" for name, seconds in sorted(self.dates.items())]
        if dates:
            code += "".join(["\n# Seconds since 1970 in UTC\n", *dates])
        return "\n".join([code, *needed(PYTHON_HELPERS, code)])


# JavaScript, as an ES module.

JAVASCRIPT_HELPERS = {
    "unless": """\
const unless = (value, code) => value === code ? NaN : value;
""",
    "missing": """\
const missing = (value) => Number.isNaN(value);
""",
    "filled": """\
const filled = (value, fill) => missing(value) ? fill : value;
""",
    "days_since": """\
const days_since = (start, seconds) => (seconds - start) / 86400;
""",
    "cell": """\
function cell(row, place) {
    const key = Array.isArray(row) ? place : names[place];
    if (!Object.hasOwn(row, key)) throw new Error(`The row has no ${names[place]}.`);
    return row[key];
}
""",
    "without": """\
function without(words, value) { // the tree was fitted with these words for a missing value
    return words.includes(String(value).replace(/^ +| +$/g, "")) ? null : value;
}
""",
    "as_label": """\
function as_label(value) {
    if (value == null || Number.isNaN(value)) return "";
    if (typeof value === "object") throw new Error(`Expected a plain value, found ${value}.`);
    return String(value).replace(/^ +| +$/g, "").toLowerCase();
}
""",
    "spelled": """\
function spelled(levels, value) { // these levels match only as they are written
    const label = as_label(value);
    const text = String(value);
    return label && (levels.includes(text) || levels.includes(label)) ? text : label;
}
""",
    "as_number": """\
function as_number(value) {
    if (Number.isFinite(value)) return value;
    if (!as_label(value)) return NaN;
    if (typeof value !== "string" && isFinite(Number(value))) return Number(value);
    throw new Error(`Expected a finite number, found ${JSON.stringify(String(value))}.`);
}
""",
    "as_code": """\
function as_code(value) { // a level that is a number; any other is unseen
    if (!as_label(value)) return NaN;
    return Number.isNaN(Number(value)) ? Infinity : Number(value);
}
""",
    "calendar_day": """\
function calendar_day(value) { // a Date at local midnight stands for that day in any time zone
    if (!(value instanceof Date)) return value;
    const parts = [value.getFullYear(), value.getMonth(), value.getDate()];
    return +value === +new Date(...parts) ? new Date(Date.UTC(...parts)) : value;
}
""",
    "as_date": r"""function as_date(value) { // seconds since 1970 in UTC, from a Date or ISO text
    if (value instanceof Date) value = value.toISOString();
    if (!as_label(value)) return NaN;
    const iso = /^([\d-]{10})(?:[T ]([\d:]{5,8})(?:[.,]\d+)? ?(?:Z|UTC|([-+]\d\d):?(\d\d)?)?)?$/;
    const parts = iso.exec(String(value).trim()) ?? [];
    const [, day, time = "00:00", hours = "+00", minutes = "00"] = parts;
    const moment = Date.parse(`${day}T${time}${hours}:${minutes}`);
    if (Number.isNaN(moment) || time >= "24" || !new Date(day).toJSON().startsWith(day)) {
        throw new Error(`Expected a date, found ${value}.`);
    }
    return moment / 1000;
}
""",
}
JAVASCRIPT_WORDS = """arguments await break case catch class const continue debugger default delete
do else enum eval export extends false finally for function if implements import in instanceof
interface let new null package private protected public return static super switch this throw true
try typeof undefined var void while with yield Array Error Math names predict row"""

JAVASCRIPT_HEAD = """\
const names = [{}];

/** A regression tree. The row is an object or an array; null is missing. */
export function predict(row) {{
    if (Array.isArray(row) && row.length !== names.length) {{
        throw new Error(`Expected a value for each of ${{names}}.`);
    }}"""


class JavaScript(Script):
    """Writes `export function predict(row)`."""

    equals = "{} === {}"
    is_in = "[{1}].includes({0})"
    at_least = "Math.max({}, {})"
    at_most = "Math.min({}, {})"
    reserved = (*JAVASCRIPT_WORDS.split(), *JAVASCRIPT_HELPERS)

    def text(self, label: str) -> str:
        return json.dumps(label).replace("<", "\\u003c")  # so that it is safe in a script element

    def cell(self, place: int) -> str:
        """Return a feature's cell. A date that is only ever cut at midnight is a plain day."""
        if self.kind(place) == "date" and {cut % DAY for cut in self.thresholds(place)} == {0}:
            return f"calendar_day(cell(row, {place}))"
        return f"cell(row, {place})"

    def program(self) -> str:
        lines = [JAVASCRIPT_HEAD.format(self.texts(self.tree.schema.names))]
        for place in self.used:
            lines.append(
                f"    const {self.names[place]} = {self.reading(place, self.cell(place))};"
            )
        code = "\n".join([*lines, *self.statements(self.plan), "}", ""])
        return "\n".join([code, *needed(JAVASCRIPT_HELPERS, code)])
