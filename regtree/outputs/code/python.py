"""Python: one function with no imports, which also runs on MicroPython."""

import keyword

from ..notation import date_text
from .language import Language, needed

HELPERS = {
    "missing": """\
    def missing(value):
        return value is None or value != value or value == ""
""",
    "number": """\
    def number(value):
        return float("nan" if missing(value) else value)
""",
    "label": """\
    def label(value):
        return "" if missing(value) else str(value).strip(" ").lower()
""",
    "filled": """\
    def filled(value, fill):
        return fill if missing(value) else value
""",
    "seconds": """\
    def seconds(date):  # since 1970 in UTC, from a date or ISO text
        if missing(date):
            return float("nan")
        text = str(date).strip().rstrip("ZUTC ")
        year, month, day = int(text[:4]), int(text[5:7]), int(text[8:10])
        year, month = year - (month < 3), (month + 9) % 12
        days = year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5
        time, zone = (text[11:].replace("-", "+") + "+").split("+")[:2]
        time, zone = time.replace(":", "").strip() + "000000", zone.replace(":", "") + "0000"
        shift = (int(zone[:2]) * 60 + int(zone[2:4])) * (60 if "-" in text[11:] else -60)
        clock = int(time[:2]) * 3600 + int(time[2:4]) * 60 + int(time[4:6])
        return (days + day - 719469) * 86400 + clock + shift
""",
}
BUILTINS = "dict float hasattr int len max min str zip ValueError"


class Python(Language):
    """Writes `def predict(row)`."""

    either = " or "
    negation = "not ({})"
    clamped = "min(max({}, {}), {})"
    when = "({1} if {0} else 0.0)"
    blocks = ("if {}:", "elif {}:", "else:", "")
    result = "return {}"
    reserved = frozenset([*keyword.kwlist, *HELPERS, *BUILTINS.split(), "row", "names", "predict"])

    def text(self, label: str) -> str:
        return repr(label)

    def date(self, seconds: float) -> str:
        return f"seconds({date_text(seconds)!r})"

    def among(self, value: str, literals: list[str]) -> str:
        return (
            f"{value} == {literals[0]}"
            if len(literals) == 1
            else f"{value} in ({', '.join(literals)})"
        )

    def program(self) -> str:
        lines = [
            f"    names = [{', '.join(self.text(feature.name) for feature in self.features)}]",
            '    if not hasattr(row, "keys"):',
            "        if len(row) != len(names):",
            '            raise ValueError("expected a value for each of " + str(names))',
            "        row = dict(zip(names, row))",
        ]
        for place in self.used:
            cell = f"row[{self.text(self.features[place].name)}]"
            lines.append(f"    {self.names[place]} = {self.read(place, cell)}")
        code = "\n".join([*lines, "", *self.statements()]) + "\n"
        head = 'def predict(row):\n    """A regression tree. The row is a dict or a list; None is missing."""\n'
        return "\n".join([head, *needed(HELPERS, code), code])
