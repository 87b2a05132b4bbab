"""C99: a struct for the row and one function, with no allocation and no library."""

from ...errors import RegtreeError
from ..notation import date_text
from .language import Language, needed

HELPERS = {
    "missing": """\
static inline int missing(double value) { return value != value; }
""",
    "filled": """\
static inline double filled(double value, double fill) { return missing(value) ? fill : value; }
""",
    "clamped": """\
static inline double clamped(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}
""",
    "is": """\
/* Whether the text is the label. With fold, case and the spaces around it do not count. */
static inline int is(const char *text, const char *label, int fold) {
    if (!text) text = "";
    while (fold && *text == ' ') text++;
    for (; *label; text++, label++) {
        if ((fold && *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *label) return 0;
    }
    while (fold && *text == ' ') text++;
    return !*text;
}
""",
}
WORDS = """alignas alignof asm auto bool break case char complex const constexpr continue default do
double else enum errno extern false float for goto i386 if inline int linux long nullptr register
restrict return short signed sizeof static static_assert stderr stdin stdout struct switch
thread_local true typedef typeof union unix unsigned void volatile while"""


class C(Language):
    """Writes `double predict(const struct row *row)`."""

    reserved = frozenset(WORDS.split())

    def text(self, label: str) -> str:
        # Octal escapes keep out quotes, trigraphs (??/) and the marks of comments.
        def written(byte: int) -> str:
            return chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?*' else f"\\{byte:03o}"

        return '"' + "".join(map(written, label.encode(errors="surrogatepass"))) + '"'

    def date(self, seconds: float) -> str:
        return f"{self.number(seconds)} /* {date_text(seconds)} */"

    def value(self, feature: int) -> str:
        return f"row->{self.names[feature]}"

    def among(self, value: str, literals: list[str]) -> str:
        return " || ".join(f"{value} == {literal}" for literal in literals) or "0"

    def among_labels(self, value: str, labels: list[str], fold: bool) -> str:
        if any("\0" in label for label in labels):
            raise RegtreeError(
                "C cannot represent a label that has a NUL character. Rename the level."
            )
        return (
            " || ".join(f"is({value}, {self.text(label)}, {int(fold)})" for label in labels) or "0"
        )

    def program(self) -> str:
        lines = [
            "/* A regression tree. A missing number is NAN, and a missing label is NULL. */",
            "struct row {",
        ]
        for place, (feature, name) in enumerate(zip(self.features, self.names)):
            notes = [self.text(feature.name)] * (name != feature.name)
            notes += ["seconds since 1970 in UTC"] * (feature.kind == "date")
            comment = f" /* {', '.join(notes)} */" if notes else ""
            lines.append(
                f"    {'const char *' if self.is_text(place) else 'double '}{name};{comment}"
            )
        head = "\n".join([*lines, "};", "", "double predict(const struct row *row);", ""])
        unused = [] if self.used else ["    (void)row;"]
        code = "\n".join(
            ["double predict(const struct row *row) {", *unused, *self.statements(), "}", ""]
        )
        return "\n".join([head, *needed(HELPERS, code), code])
