"""SQL: one CASE on the columns themselves. It has no subquery, so it can be a generated column."""

from collections.abc import Iterator

from ...errors import RegtreeError, suggestion
from ...model.splits import Levels
from ...model.tree import Tree
from ..text.notation import date_text
from .dialects import DIALECTS, enclosed
from .language import Language, exact_levels
from .plan import Plan

ALIASES = {"postgres": "postgresql", "mariadb": "mysql"}


class Sql(Language):
    """Writes an expression over columns that are named as the features are."""

    either = " OR "
    negation = "({}) IS NOT TRUE"
    never = "FALSE"
    equals = "{} = {}"
    is_in = "{} IN ({})"
    is_missing = "{} IS NULL"
    filled = "COALESCE({}, {})"
    unless = "NULLIF({}, {})"
    when = "CASE WHEN {0} THEN {1} ELSE {2} END"
    endings = (*Language.endings, (r"\d+", ".0"))  # as a column of floats writes 2

    def __init__(self, tree: Tree, dialect: str = "sqlite", node: bool = False) -> None:
        super().__init__(tree, node)
        engine = str(dialect).lower()
        engine = ALIASES.get(engine, engine)
        if engine not in DIALECTS:
            hint = suggestion(engine, DIALECTS)
            raise RegtreeError(f"There is no SQL dialect {engine!r}. {hint}")
        self.dialect = DIALECTS[engine]
        self.days_since = self.dialect.days_since
        self.at_least = self.dialect.at_least
        self.at_most = self.dialect.at_most
        self.check_names(engine)
        self.names = [enclosed(name, self.dialect.quote) for name in tree.schema.names]
        self.cells = {place: self.cell(place) for place in self.used}

    def check_names(self, engine: str) -> None:
        """Refuse a column that the engine cannot name, or would take for another."""
        length = self.dialect.name_bytes
        spellings = [name.encode(errors="replace") for name in self.tree.schema.names]
        keys = [name[:length] if length else name.lower() for name in spellings]
        for place in self.used:
            name = self.features[place].name
            if not name or "\0" in name or self.dialect.not_in_names in name:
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

    def date(self, seconds: float) -> str:
        day, _, time = date_text(seconds).partition(" ")
        return self.dialect.date.format(f"{day} {time or '00:00:00'}")

    def cell(self, place: int) -> str:
        """Return the expression for a column's value: a number, a date or exact text."""
        kind = self.kind(place)
        template = self.dialect.values[kind]
        if self.may_be_boolean(place):
            template = self.dialect.values.get(f"boolean {kind}", template)
        return self.without_codes(place, template.format(self.names[place]))

    def may_be_boolean(self, place: int) -> bool:
        """Tell whether a feature had two values, which a database may hold as true and false."""
        feature = self.features[place]
        if feature.kind == "category":
            return "true" in feature.folded_codes or feature.levels == ("0", "1")
        return feature.is_boolean or (feature.is_whole and self.thresholds(place) == {0.5})

    def value(self, feature: int) -> str:
        cell = self.cells[feature]
        if self.kind(feature) != "label":
            return cell
        trimmed = self.dialect.trimmed.format(cell)
        key = f"LOWER({trimmed})"
        if levels := self.texts(exact_levels(self.features[feature])):
            exact = self.dialect.exact.format
            is_exact = f"{exact(cell)} IN ({levels}) OR {key} IN ({levels})"
            key = exact(self.when.format(is_exact, cell, key))
        if words := self.texts(self.features[feature].reading.missing):
            key = self.when.format(f"{trimmed} IN ({words})", "''", key)
        return key

    def level_tests(self, condition: Levels) -> list[str]:
        """Folding a label takes longer than all the rest, so a level as it is spelled skips it."""
        feature = condition.feature
        tests = super().level_tests(condition)
        if self.kind(feature) != "label" or not tests:
            return tests
        sides = condition.codes, condition.seen - condition.codes
        if all(sides):
            spelled = [list(map(self.text, self.levels(feature, side))) for side in sides]
            [passes], [fails] = (self.among(self.cells[feature], side) for side in spelled)
            tests = [self.dialect.shortcut.format(passes, fails, *tests)]
        if condition.missing != condition.negated:
            tests.append(self.is_missing.format(self.names[feature]))
        return tests

    def guards(self) -> Iterator[str]:
        """Yield the cases that give NULL, because a cell is not of its column's kind."""
        for place in self.used:
            if guard := self.dialect.guards.get(self.kind(place)):
                yield f"  WHEN {guard.format(self.names[place])} THEN NULL"

    def lines(self, plan: Plan, lead: str, indent: str) -> Iterator[str]:
        """Yield the lines of a plan, which follows `lead`. The outermost has the guards."""
        guards = [] if indent else list(self.guards())
        if not plan.cases and not guards:
            yield indent + lead + self.formula(plan.otherwise, indent)
            return
        yield f"{indent}{lead}CASE"
        yield from guards
        for condition, case in plan.cases:
            yield from self.lines(case, f"WHEN {self.test(condition)} THEN ", indent + "  ")
        yield f"{indent}  ELSE {self.formula(plan.otherwise, indent + '  ')}"
        yield f"{indent}END"

    def program(self) -> str:
        return "\n".join([*self.lines(self.plan, "", ""), ""])
