"""C99 that is also C++: a struct for the row and one function, with no allocation and no library.

The tree tests labels as enum constants. A header takes them so, which keeps strings out of a
board's RAM. A source file takes text, and looks each label up before the first test.
"""

import re
import struct
from binascii import crc32
from collections.abc import Iterator
from math import isinf
from string import Template

from ...errors import RegtreeError
from ...model.predictions import Equation, Slope
from ...model.tree import Tree
from ..text.notation import in_32_bits, shortest
from .language import Language, exact_levels, identifiers, needed

HELPERS = {
    "_missing": """\
static inline int ${name}_missing($real value) { return value != value; }
""",
    "_infinite": """\
static inline int ${name}_infinite($real value) { return value > $largest || value < -$largest; }
""",
    "_unless": """\
static inline $real ${name}_unless($real value, $real code) {
    return value == code ? (value - code) / (value - code) /* NAN */ : value;
}
""",
    "_filled": """\
static inline $real ${name}_filled($real value, $real fill) {
    return ${name}_missing(value) ? fill : value;
}
""",
    "_days_since": """\
static inline $real ${name}_days_since($real start, $real end) { return (end - start) / 86400; }
""",
    "_at_least": """\
static inline $real ${name}_at_least($real value, $real low) { return value < low ? low : value; }
""",
    "_at_most": """\
static inline $real ${name}_at_most($real value, $real high) { return value > high ? high : value; }
""",
    "_is": """\
/* Whether the text is the label. With fold, case and the spaces around it do not count. */
static inline int ${name}_is(const char *text, const char *label, int fold) {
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
WORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
char16_t char32_t class co_await co_return co_yield compl complex concept const const_cast consteval
constexpr constinit continue decltype default delete do double dynamic_cast else enum errno explicit
export extern false float for friend goto i386 if inline int linux long mutable namespace new
noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
requires restrict return short signed sizeof static static_assert static_cast stderr stdin stdout
struct switch template this thread_local throw true try typedef typeid typename typeof union unix
unsigned using virtual void volatile wchar_t while xor xor_eq"""

LARGEST = {"double": "DBL_MAX", "float": "FLT_MAX"}
"""The precisions, and the name that <float.h> has for the largest number of each."""

SOURCE = """\
/* A regression tree. A missing number is NAN, and an infinite one gives NAN. */
#include <float.h>

#ifdef __cplusplus
extern "C" {{
#endif

{}
#ifdef __cplusplus
}}
#endif
"""
HEADER = "#ifndef {guard}\n#define {guard}\n\n{source}\n#endif\n"


def single(value: float) -> float:
    """Return the nearest number of single precision.

    >>> single(0.1)
    0.10000000149011612
    """
    nearest = in_32_bits(value)
    if isinf(nearest):
        raise RegtreeError(f"The tree holds {value:g}, which no float can. Use precision 'double'.")
    return nearest


def single_ceiling(value: float) -> float:
    """Return the least number of single precision that is not below this one.

    A float is below the one exactly if it is below the other, so this can stand for a threshold.

    >>> single(0.7), single_ceiling(0.7)
    (0.699999988079071, 0.7000000476837158)
    """
    nearest = single(value)
    if nearest >= value:
        return nearest
    # Read as an integer, the bits of a float count its steps away from zero.
    (bits,) = struct.unpack("I", struct.pack("f", nearest))
    bits += 1 if value > 0 else -1
    return single(struct.unpack("f", struct.pack("I", bits))[0])


def fills(tree: Tree) -> dict[int, float]:
    """Return what fills each number's gaps. Leaves share it, and filling once saves flash."""
    found = {}
    for node in tree.ends:
        if isinstance(node.fit.prediction, Equation):
            slopes = [term for term in node.fit.prediction.terms if isinstance(term, Slope)]
            found.update({slope.feature: slope.fill for slope in slopes if slope.step == 1})
    return found


class C(Language):
    """Writes `double predict(const struct row *row)`, or `name` and `struct name_row`."""

    never = "0"
    reserved = WORDS.split()

    def __init__(
        self, tree: Tree, name: str = "predict", precision: str = "double", header: bool = False
    ) -> None:
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", str(name)) or name in self.reserved:
            raise RegtreeError(
                f"A C function cannot be named {name!r}. Start with a letter, use only letters, "
                "digits and _, and avoid the keywords of C and C++."
            )
        if precision not in LARGEST:
            raise RegtreeError(f"There is no precision {precision!r}. Use 'double' or 'float'.")
        super().__init__(tree)
        self.name = name
        self.precision = precision
        self.header = header
        self.struct = "struct row" if name == "predict" else f"struct {name}_row"
        self.is_missing = name + "_missing({})"
        self.filled = name + "_filled({}, {})"
        self.unless = name + "_unless({}, {})"
        self.days_since = name + "_days_since({date}, {value})"
        self.at_least = name + "_at_least({}, {})"
        self.at_most = name + "_at_most({}, {})"
        self.constants = self.enum_constants()
        self.fills = fills(tree)

    def enum_constants(self) -> dict[int, list[str]]:
        """Return each label feature's constants: for its levels, an unseen one, and none."""
        constants = {}
        taken: list[str] = []
        for place in self.used:
            if self.kind(place) == "label":
                labels = [*self.features[place].levels, "unseen", "missing"]
                words = identifiers([f"{self.names[place]} {x}".lower() for x in labels], taken)
                constants[place] = [f"{self.name}_{word}".upper() for word in words]
                taken += words
        return constants

    def kind(self, feature: int) -> str:
        kind = super().kind(feature)
        if kind == "code" and self.precision == "float":
            # No float is 16,777,217, so a level of that name could never be passed as a number.
            if any(single(level) != level for level in map(float, self.features[feature].levels)):
                return "label"
        return kind

    def text(self, label: str) -> str:
        """Return a string. Octal escapes keep out quotes, trigraphs and the marks of comments."""
        if "\0" in label:
            raise RegtreeError(f"C cannot hold {label!r}, which has a NUL character. Rename it.")
        encoded = label.encode(errors="surrogatepass")
        escaped = re.sub(rb'[^ -~]|["\\?*]', lambda match: b"\\%03o" % ord(match[0]), encoded)
        return f'"{escaped.decode()}"'

    def number(self, value: float) -> str:
        return f"{shortest(single(value))}f" if self.precision == "float" else super().number(value)

    def threshold(self, value: float) -> str:
        return self.number(single_ceiling(value) if self.precision == "float" else value)

    def labels(self, feature: int, codes: list[float], with_missing: bool) -> list[str]:
        *known, _, missing = self.constants[feature]
        listed = [known[int(code)] for code in codes]
        return [*listed, missing] if with_missing else listed

    def value(self, feature: int) -> str:
        field = f"row->{self.names[feature]}"
        if feature not in self.constants:
            return self.without_codes(feature, field)
        return field if self.header else f"{self.names[feature]}_label"

    def filled_value(self, feature: int, fill: float) -> str:
        if fill == self.fills[feature]:
            return f"{self.names[feature]}_or_usual"
        return super().filled_value(feature, fill)

    def enum(self, place: int) -> str:
        """Return the type of a feature's labels."""
        return f"enum {self.name}_{self.names[place]}_label"

    def lookup(self, place: int) -> str:
        """Return the name of the function that finds a label's constant from its text."""
        return f"{self.name}_{self.names[place]}_of"

    def label_lines(self, place: int) -> Iterator[str]:
        """Yield a feature's enum and its lookup. Missing is 0, as a field that was not set is."""
        feature = self.features[place]
        *known, unseen, missing = self.constants[place]
        yield f"{self.enum(place)} {{"
        yield f"    {missing}, /* no label */"
        for constant, level in zip(known, feature.levels):
            yield f"    {constant}, /* {self.text(level)} */"
        yield f"    {unseen} /* any other label */\n}};\n"
        yield f"static inline {self.enum(place)} {self.lookup(place)}(const char *text) {{"
        yield f'    if ({self.name}_is(text, "", 1)) return {missing};'
        for gap in feature.reading.missing:
            yield f"    if ({self.name}_is(text, {self.text(gap)}, 0)) return {missing};"
        exact = set(exact_levels(feature))
        for constant, (level, code) in zip(known, feature.codes.items()):
            fold = 0 if level in exact else 1
            for key in self.keys[place][code]:
                yield f"    if ({self.name}_is(text, {self.text(key)}, {fold})) return {constant};"
        yield f"    return {unseen};\n}}\n"

    def field(self, place: int) -> str:
        """Return a feature's line in the struct."""
        feature = self.features[place]
        name = self.names[place]
        line = f"{self.precision} {name};"
        if place in self.constants:
            line = f"{self.enum(place)} {name};" if self.header else f"const char *{name};"
        if name != feature.name:
            line += f" /* {self.text(feature.name)} */"
        if feature.kind == "date":
            line += " /* seconds since 1970 in UTC */"
        return f"    {line}"

    def function_lines(self) -> Iterator[str]:
        """Yield the function. A header's is static, so that many files can include it."""
        signature = f"{self.precision} {self.name}(const {self.struct} *row)"
        yield f"static inline {signature} {{" if self.header else f"{signature};\n\n{signature} {{"
        if not self.used:
            yield "    (void)row;"
        for place in self.used:
            cell = f"row->{self.names[place]}"
            if self.features[place].kind != "category":
                not_a_number = f"{cell} - {cell}"  # infinity less itself needs no <math.h>
                yield f"    if ({self.name}_infinite({cell})) return {not_a_number};"
            elif place in self.constants and not self.header:
                yield f"    {self.enum(place)} {self.value(place)} = {self.lookup(place)}({cell});"
        for place, fill in self.fills.items():
            local = self.filled_value(place, fill)
            yield f"    {self.precision} {local} = {super().filled_value(place, fill)};"
        yield from self.statements(self.plan)
        yield "}\n"

    def program(self) -> str:
        lines = [line for place in self.constants for line in self.label_lines(place)]
        fields = list(map(self.field, self.used))
        if not fields:
            fields = ["    char unused; /* C has no empty struct */"]
        lines += [f"{self.struct} {{", *fields, "};\n", *self.function_lines()]
        code = "\n".join(lines)
        helpers = Template("\n".join([*needed(HELPERS, code), ""])).substitute(
            name=self.name, real=self.precision, largest=LARGEST[self.precision]
        )
        source = SOURCE.format(helpers + code)
        if not self.header:
            return source
        # With a guard by name alone, the first of two trees of one name would hide the second.
        return HEADER.format(guard=f"REGTREE_{crc32(source.encode()):08X}_H", source=source)
