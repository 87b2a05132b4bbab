"""Python: one function with no imports, which also runs on MicroPython."""

import keyword

from ...inputs.gaps import DASHES
from ..text.notation import date_text
from .cells import MISSING_WORDS, exact_levels, missing_labels, number_call
from .language import Language, needed

HELPERS = {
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
    "blank": f"""\
    def blank(cell):  # None, NaN, the NA and NaT of pandas, or a word for one of them
        return str(cell).strip().lower() in {tuple(MISSING_WORDS)}
""",
    "without": """\
    def without(words, cell):  # the tree was fitted with these words for a missing value
        return None if str(cell).strip() in words else cell
""",
    "number": f"""\
    def number(cell):
        if str(cell).endswith(" ") and str(cell).strip() in {DASHES}:
            return 0.0  # as accounts show it
        if blank(cell):
            return float("nan")
        if "_" in str(cell) or not abs(float(cell)) < float("inf"):
            raise ValueError("expected a finite number, found " + repr(cell))
        return float(cell)
""",
    "ungrouped": """\
    def ungrouped(cell):  # the training file had decimal commas, so "1.500" could be 1500
        if isinstance(cell, str) and cell.strip()[-4:-3] == "." and not blank(cell):
            raise ValueError("expected a number, found the text " + repr(cell))
        return cell
""",
    "code": """\
    def code(cell):  # what is no number is a level that the tree has not seen
        try:
            return float("nan") if blank(cell) else number(cell)
        except ValueError:
            return float("inf")
""",
    "label": """\
    def label(cell, gaps, exact):  # "" if missing, else in lower case unless its case matters
        if isinstance(cell, (bytes, dict, list, set, tuple)):
            raise ValueError("expected a label, found " + repr(cell))
        text = str(cell)
        if text.strip(" ") in gaps or (not isinstance(cell, str) and blank(cell)):
            return ""
        folded = text.strip(" ").lower()
        return text if text in exact or folded in exact else folded
""",
    "seconds": """\
    def seconds(cell):  # since 1970 in UTC, from a date or ISO text
        if blank(cell):
            return float("nan")
        error = ValueError("expected a date, found " + repr(cell))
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
BUILTINS = """abs bytes dict float hasattr int isinstance len list max min range repr set str sum
tuple zip ValueError"""

HEAD = '''\
def predict(row):
    """A regression tree. The row is a dict or a list; None is missing."""
'''
NAMING = """\
    names = [{}]
    if not hasattr(row, "keys"):
        if len(row) != len(names):
            raise ValueError("expected a value for each of " + str(names))
        row = dict(zip(names, row))"""


class Python(Language):
    """Writes `def predict(row)`."""

    either = " or "
    negation = "not ({})"
    when = "({1} if {0} else {2})"
    block_start = "if {}:"
    block_end = ""
    result = "return {}"
    reserved = frozenset([*keyword.kwlist, *HELPERS, *BUILTINS.split(), "row", "names", "predict"])

    def text(self, label: str) -> str:
        return repr(label)

    def date(self, seconds: float) -> str:
        return f"seconds({date_text(seconds)!r})"

    def among(self, value: str, literals: list[str]) -> str:
        if len(literals) == 1:
            return f"{value} == {literals[0]}"
        return f"{value} in ({', '.join(literals)})"

    def reading(self, place: int) -> str:
        """Return the expression that reads a feature's cell."""
        feature = self.features[place]
        cell = f"row[{self.text(feature.name)}]"
        if self.is_label(place):
            return f"label({cell}, {tuple(missing_labels(feature))}, {exact_levels(feature)})"
        if feature.reading.missing:
            cell = f"without([{self.texts(feature.reading.missing)}], {cell})"
        if feature.kind == "date":
            return self.without_codes(place, f"seconds({cell})")
        return self.without_codes(place, number_call(feature, cell))

    def program(self) -> str:
        lines = [NAMING.format(self.texts(feature.name for feature in self.features))]
        lines += [f"    {self.names[place]} = {self.reading(place)}" for place in self.used]
        code = "\n".join([*lines, "", *self.statements(self.body), ""])
        return "\n".join([HEAD, *needed(HELPERS, code), code])
