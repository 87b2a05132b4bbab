"""JavaScript: an ES module that exports `predict`."""

import json

from ..notation import date_text
from .language import Language, needed

HELPERS = {
    "missing": """\
const missing = (value) => value == null || value !== value || /^ *$/.test(value);
""",
    "cell": """\
function cell(row, place) {
    const key = Array.isArray(row) ? place : names[place];
    if (!Object.hasOwn(row, key)) throw new Error(`The row has no ${names[place]}.`);
    return row[key];
}
""",
    "number": """\
function number(value) {
    if (missing(value)) return NaN;
    if (!Number.isFinite(Number(value))) throw new Error(`Expected a number, found ${value}.`);
    return Number(value);
}
""",
    "seconds": """\
function seconds(date) { // since 1970 in UTC, from a Date or ISO text
    if (date instanceof Date) return date / 1000;
    if (missing(date)) return NaN;
    const iso = /^(\\d{4}-\\d\\d-\\d\\d)(?:[T ]([\\d:]+)[.,\\d]* ?(?:Z|UTC|([+-]\\d\\d):?(\\d\\d)?)?)?$/;
    const [, day, time = "00:00", hours = "+00", minutes = "00"] = iso.exec(String(date).trim()) ?? [];
    if (!day) throw new Error(`Expected a date, found ${date}.`);
    return Date.parse(`${day}T${time}${hours}:${minutes}`) / 1000;
}
""",
    "label": """\
const label = (value) => missing(value) ? "" : String(value).replace(/^ +| +$/g, "").toLowerCase();
""",
    "filled": """\
const filled = (value, fill) => missing(value) ? fill : value;
""",
}
WORDS = """arguments await break case catch class const continue debugger default delete do else enum
eval export extends false finally for function if implements import in instanceof interface let new
null package private protected public return static super switch this throw true try typeof undefined
var void while with yield Infinity Math NaN names predict row"""


class JavaScript(Language):
    """Writes `export function predict(row)`."""

    clamped = "Math.min(Math.max({}, {}), {})"
    reserved = frozenset([*WORDS.split(), *HELPERS])

    def text(self, label: str) -> str:
        return json.dumps(label).replace("<", "\\u003c")  # safe inside a <script> element

    def date(self, seconds: float) -> str:
        return f"{seconds:.0f} /* {date_text(seconds)} */"

    def among(self, value: str, literals: list[str]) -> str:
        return (
            f"{value} === {literals[0]}"
            if len(literals) == 1
            else f"[{', '.join(literals)}].includes({value})"
        )

    def program(self) -> str:
        lines = [
            f"const names = [{', '.join(self.text(feature.name) for feature in self.features)}];",
            "",
            "/** A regression tree. The row is an object or an array; null is missing. */",
            "export function predict(row) {",
        ]
        for place in self.used:
            lines.append(
                f"    const {self.names[place]} = {self.read(place, f'cell(row, {place})')};"
            )
        code = "\n".join([*lines, *self.statements(), "}"]) + "\n"
        return "\n".join([code, *needed(HELPERS, code)])
