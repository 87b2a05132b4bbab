"""SQL: one expression, which reads each cell once and then follows the tree."""

from collections.abc import Iterator

from ...errors import RegtreeError, suggestion
from ...model.schema import folded
from ...model.tree import Tree
from .cells import (
    DATE_PATTERN,
    MISSING_WORDS,
    NUMBER_PATTERN,
    exact_levels,
    has_decimal_comma,
    missing_labels,
    zero_dashes,
)
from .dialects import CLOCK, DIALECTS, OFFSET
from .language import Language
from .literals import enclosed
from .plan import Body, Choice

ALIASES = {"postgres": "postgresql", "mariadb": "mysql"}

UNREADABLE = "1e308"
"""What a cell is read as if it is neither a value nor missing. NULL is taken, by the missing ones,
and MySQL has no infinity. A row with a value of this size or more has no answer.
"""

NUMBER = """COALESCE(
    {number},
    CASE {word} WHEN 'true' THEN 1 WHEN 'false' THEN 0 END,
    CASE WHEN {word} NOT IN ({gaps}) THEN {unreadable}{padded_dash} END)"""
PADDED_DASH = """
      WHEN {word} IN ({dashes}) AND {untrimmed} LIKE '% ' THEN 0"""
DATE = """COALESCE(
    {seconds},
    CASE WHEN LOWER({text}) NOT IN ({gaps}) THEN {unreadable} END)"""
UNGROUPED = "CASE WHEN NOT ({is_text}) OR {text} NOT LIKE '%.___' THEN {number} END"


class Sql(Language):
    """Writes an expression over columns that are named as the features are."""

    either = " OR "
    negation = "({}) IS NOT TRUE"
    is_missing = "{} IS NULL"
    filled = "COALESCE({}, {})"
    unless = "NULLIF({}, {})"
    when = "CASE WHEN {0} THEN {1} ELSE {2} END"

    def __init__(self, tree: Tree, dialect: str = "sqlite", node: bool = False) -> None:
        super().__init__(tree, node)
        name = str(dialect).lower()
        name = ALIASES.get(name, name)
        if name not in DIALECTS:
            raise RegtreeError(f"There is no SQL dialect {name!r}. {suggestion(name, DIALECTS)}")
        self.dialect = DIALECTS[name]
        self.at_least = self.dialect.at_least
        self.at_most = self.dialect.at_most
        self.names = [enclosed(feature.name, self.dialect.quote) for feature in self.features]
        self.check_names(name)

    def check_names(self, engine: str) -> None:
        """Refuse a column that the engine cannot name, or would take for another."""
        names = [feature.name for feature in self.features]
        keys = [self.dialect.same_name(name.encode(errors="replace")) for name in names]
        for place in self.used:
            name = names[place]
            if not name or any(mark in name for mark in ("\0", *self.dialect.not_in_names)):
                raise RegtreeError(f"{engine} cannot name the column {name!r}. Rename it.")
            if keys.count(keys[place]) > 1:
                raise RegtreeError(
                    f"{engine} cannot tell the column {name!r} from another. Rename it."
                )

    def text(self, label: str) -> str:
        if "\0" in label:
            raise RegtreeError(f"SQL cannot hold {label!r}, which has a NUL character. Rename it.")
        return self.dialect.text(label)

    def number(self, value: float) -> str:
        return self.dialect.number(float(value))

    def threshold(self, value: float) -> str:
        return self.dialect.threshold(float(value))

    def value(self, feature: int) -> str:
        return self.dialect.value.format(self.names[feature])

    def among(self, value: str, literals: list[str]) -> str:
        return f"{value} IN ({', '.join(literals)})" if literals else "FALSE"

    def label_reading(self, place: int) -> str:
        """Return the expression for the key of a cell that is a label."""
        feature = self.features[place]
        label = self.dialect.as_text.format(cell=self.names[place])
        text = self.dialect.trimmed.format(label)
        cases = [f"WHEN COALESCE({text}, '') IN ({self.texts(missing_labels(feature))}) THEN ''"]
        if exact := self.texts(exact_levels(feature)):
            cases.append(f"WHEN {label} IN ({exact}) OR LOWER({text}) IN ({exact}) THEN {label}")
        return "\n    ".join(["CASE", *cases, f"ELSE LOWER({text}) END"])

    def template_parts(self, place: int) -> dict[str, str]:
        """Return what fills the templates that read a number or a date."""
        cell = self.names[place]
        untrimmed = self.dialect.as_text.format(cell=cell)
        text = self.dialect.trimmed.format(untrimmed)
        own_words = map(folded, self.features[place].reading.missing)
        return {
            "cell": cell,
            "untrimmed": untrimmed,
            "text": text,
            "is_text": self.dialect.is_text.format(cell=cell),
            "clock": CLOCK.format(text=text),
            "offset": OFFSET.format(text=text),
            "number_pattern": NUMBER_PATTERN,
            "date_pattern": DATE_PATTERN,
            "gaps": self.texts([*MISSING_WORDS, *own_words]),
            "unreadable": UNREADABLE,
        }

    def date_reading(self, place: int) -> str:
        """Return the expression for a cell that is a date."""
        parts = self.template_parts(place)
        return DATE.format(seconds=self.dialect.as_seconds.format(**parts), **parts)

    def number_reading(self, place: int) -> str:
        """Return the expression for a cell that is a number."""
        feature = self.features[place]
        parts = self.template_parts(place)
        parts["word"] = self.dialect.as_word.format(**parts)
        number = self.dialect.as_number.format(**parts)
        if has_decimal_comma(feature):
            number = UNGROUPED.format(number=number, **parts)
        dashes = self.texts(zero_dashes(feature))
        padded_dash = PADDED_DASH.format(dashes=dashes, **parts) if dashes else ""
        return NUMBER.format(number=number, padded_dash=padded_dash, **parts)

    def reading(self, place: int) -> str:
        """Return the expression that reads a feature's cell."""
        if self.is_label(place):
            return self.label_reading(place)
        if self.features[place].kind == "date":
            return self.without_codes(place, self.date_reading(place))
        return self.without_codes(place, self.number_reading(place))

    def lines(self, body: Body, lead: str, indent: str) -> Iterator[str]:
        """Yield the lines of a body, which follows `lead`."""
        if not isinstance(body, Choice):
            yield indent + lead + self.formula(body, indent)
            return
        yield f"{indent}{lead}CASE"
        for condition, case in body.cases:
            yield from self.lines(case, f"WHEN {self.test(condition)} THEN ", indent + "  ")
        yield from self.lines(body.otherwise, "ELSE ", indent + "  ")
        yield f"{indent}END"

    def guarded_tree(self) -> str:
        """Return the tree over the cells as read. An unreadable level is just unseen."""
        guards = [
            f"  WHEN ABS({self.value(place)}) >= {UNREADABLE} THEN NULL /* unreadable */"
            for place in self.used
            if self.features[place].kind != "category"
        ]
        if not guards:
            return "\n".join(self.lines(self.body, "", ""))
        return "\n".join(["CASE", *guards, *self.lines(self.body, "ELSE ", "  "), "END"])

    def with_cells(self, tree: str) -> str:
        """Return the tree in a scope in which `cell` has what was read from each column."""
        bindings = []
        declarations = []
        for position, place in enumerate(self.used):
            parts = {
                "name": self.names[place],
                "reading": self.reading(place),
                "type": "BLOB"
                if self.is_label(place)
                else "DOUBLE",  # as text, "a " would equal "a"
                "position": position,
            }
            bindings.append("  " + self.dialect.binding.format(**parts))
            declarations.append("  " + self.dialect.declaration.format(**parts))
        return self.dialect.scope.format(
            tree=tree, bindings=",\n".join(bindings), declarations=",\n".join(declarations)
        )

    def program(self) -> str:
        expression = self.guarded_tree()
        if self.used:
            expression = self.with_cells(expression)
        if self.node:
            return f"{expression}\n"
        return f"CAST({expression} AS {self.dialect.double})\n"
