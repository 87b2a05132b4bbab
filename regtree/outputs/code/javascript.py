"""JavaScript: an ES module that exports `predict`."""

import json

from ...inputs.gaps import DASHES
from ...model.schema import DAY
from ...model.splits import Cut
from .cells import (
    DATE_PATTERN,
    MISSING_WORDS,
    NUMBER_PATTERN,
    exact_levels,
    missing_labels,
    number_call,
)
from .language import Language, needed


def quoted(value: str | list[str]) -> str:
    """Return a string or an array of them, written so that it is safe inside a script element."""
    return json.dumps(value).replace("<", "\\u003c")


HELPERS = {
    "unless": """\
const unless = (value, code) => value === code ? NaN : value;
""",
    "missing": """\
const missing = (value) => Number.isNaN(value);
""",
    "filled": """\
const filled = (value, fill) => missing(value) ? fill : value;
""",
    "cell": """\
function cell(row, place) {
    const key = Array.isArray(row) ? place : names[place];
    if (!Object.hasOwn(row, key)) throw new Error(`The row has no ${names[place]}.`);
    return row[key];
}
""",
    "blank": f"""\
function blank(value) {{
    const words = {quoted(MISSING_WORDS)};
    if (typeof value === "string") return words.includes(value.trim().toLowerCase());
    return value == null || Number.isNaN(value);
}}
""",
    "without": """\
function without(words, value) { // the tree was fitted with these words for a missing value
    return words.includes(String(value).trim()) ? null : value;
}
""",
    "number": f"""\
function number(value) {{
    const isPadded = typeof value === "string" && value.endsWith(" ");
    if (isPadded && {quoted(list(DASHES))}.includes(value.trim())) return 0; // as accounts show it
    if (blank(value)) return NaN;
    const numeral = /{NUMBER_PATTERN}/;
    const typed = typeof value === "number" || typeof value === "boolean";
    if ((typed || numeral.test(String(value).trim())) && isFinite(Number(value))) {{
        return Number(value);
    }}
    throw new Error(`Expected a finite number, found ${{value}}.`);
}}
""",
    "ungrouped": """\
function ungrouped(value) { // the training file had decimal commas, so "1.500" could be 1500
    if (typeof value !== "string" || !/[.][0-9]{3}$/.test(value.trim())) return value;
    throw new Error(`Expected a number, found the text ${value}.`);
}
""",
    "code": """\
function code(value) { // what is no number is a level that the tree has not seen
    try {
        return blank(value) ? NaN : number(value);
    } catch {
        return Infinity;
    }
}
""",
    "label": """\
function label(value, gaps, exact) { // "" if missing, else in lower case unless its case matters
    if (value == null || Number.isNaN(value)) return "";
    if (typeof value === "object") throw new Error(`Expected a label, found ${value}.`);
    const text = String(value);
    const trimmed = text.replace(/^ +| +$/g, "");
    if (gaps.includes(trimmed)) return "";
    const folded = trimmed.toLowerCase();
    return exact.includes(text) || exact.includes(folded) ? text : folded;
}
""",
    "calendarDay": """\
function calendarDay(value) { // a Date at local midnight stands for that day in any time zone
    if (!(value instanceof Date)) return value;
    const parts = [value.getFullYear(), value.getMonth(), value.getDate()];
    return +value === +new Date(...parts) ? new Date(Date.UTC(...parts)) : value;
}
""",
    "seconds": f"""\
function seconds(value) {{ // since 1970 in UTC, from a Date or ISO text
    if (blank(value)) return NaN;
    const iso = /{DATE_PATTERN}/;
    const text = value instanceof Date ? value.toISOString() : String(value).trim();
    const day = text.slice(0, 10);
    if (!iso.test(text) || !new Date(day).toJSON()?.startsWith(day)) {{
        throw new Error(`Expected a date, found ${{value}}.`);
    }}
    const time = text.slice(11, text[16] === ":" ? 19 : 16) || "00:00";
    const [, hours = "+00", minutes = "00"] = /([-+]..):?(..)?$/.exec(text.slice(16)) ?? [];
    const moment = Date.parse(`${{day}}T${{time}}${{hours}}:${{minutes}}`);
    if (Number.isNaN(moment)) throw new Error(`Expected a time zone in ${{value}}.`);
    return moment / 1000;
}}
""",
}
WORDS = """arguments await break case catch class const continue debugger default delete do else
enum eval export extends false finally for function if implements import in instanceof interface let
new null package private protected public return static super switch this throw true try typeof
undefined var void while with yield Infinity Math NaN names predict row"""

HEAD = """\
const names = [{}];

/** A regression tree. The row is an object or an array; null is missing. */
export function predict(row) {{"""


class JavaScript(Language):
    """Writes `export function predict(row)`."""

    at_least = "Math.max({}, {})"
    at_most = "Math.min({}, {})"
    reserved = frozenset([*WORDS.split(), *HELPERS])

    def text(self, label: str) -> str:
        return quoted(label)

    def among(self, value: str, literals: list[str]) -> str:
        if len(literals) == 1:
            return f"{value} === {literals[0]}"
        return f"[{', '.join(literals)}].includes({value})"

    def is_cut_by_day(self, place: int) -> bool:
        """Tell whether the tree cuts a date only at midnight, as it does plain dates."""
        for node in self.tree.nodes:
            split = node.split
            if isinstance(split, Cut) and split.feature == place and split.threshold % DAY > 0:
                return False
        return True

    def reading(self, place: int) -> str:
        """Return the expression that reads a feature's cell."""
        feature = self.features[place]
        cell = f"cell(row, {place})"
        if self.is_label(place):
            gaps = quoted(missing_labels(feature))
            return f"label({cell}, {gaps}, {quoted(exact_levels(feature))})"
        if feature.reading.missing:
            cell = f"without([{self.texts(feature.reading.missing)}], {cell})"
        if feature.kind == "date":
            if self.is_cut_by_day(place):
                cell = f"calendarDay({cell})"
            return self.without_codes(place, f"seconds({cell})")
        return self.without_codes(place, number_call(feature, cell))

    def program(self) -> str:
        lines = [HEAD.format(self.texts(feature.name for feature in self.features))]
        lines += [f"    const {self.names[place]} = {self.reading(place)};" for place in self.used]
        code = "\n".join([*lines, *self.statements(self.body), "}", ""])
        return "\n".join([code, *needed(HELPERS, code)])
