"""SQL: one expression, for SQLite, DuckDB or PostgreSQL."""

from collections.abc import Iterator

from ...errors import RegtreeError, suggestion
from ...model.tree import Tree
from ..notation import date_text
from .language import Body, Choice, Language, as_quotient, plan

DIALECTS = ("sqlite", "duckdb", "postgresql")


class Sql(Language):
    """Writes a CASE expression over columns that are named as the features are."""

    either = " OR "
    negation = "({}) IS NOT TRUE"
    is_missing = "{} IS NULL"
    filled = "COALESCE({}, {})"
    when = "CASE WHEN {0} THEN {1} ELSE 0 END"

    def __init__(self, tree: Tree, dialect: str = "sqlite") -> None:
        super().__init__(tree)
        self.dialect = {"postgres": "postgresql"}.get(dialect := str(dialect).lower(), dialect)
        if self.dialect not in DIALECTS:
            raise RegtreeError(
                f"There is no SQL dialect {dialect!r}. {suggestion(dialect, DIALECTS)}"
            )
        self.sqlite = self.dialect == "sqlite"
        self.clamped = "MIN(MAX({}, {}), {})" if self.sqlite else "LEAST(GREATEST({}, {}), {})"
        # What the engine makes of each name: PostgreSQL cuts it short, and the others ignore case.
        names = [feature.name.encode(errors="replace") for feature in self.features]
        keys = [name[:63] if self.dialect == "postgresql" else name.lower() for name in names]
        for place in self.used:
            if keys.count(keys[place]) > 1 or not keys[place]:
                raise RegtreeError(
                    f"{self.dialect} cannot tell the column {self.features[place].name!r} from "
                    "another, or from none. Rename it."
                )

    def enclosed(self, text: str, mark: str) -> str:
        """Return text between quotation marks, with those inside it doubled."""
        if "\0" in text:
            raise RegtreeError(
                f"SQL cannot represent {text!r}, which has a NUL character. Rename it."
            )
        return mark + text.replace(mark, mark * 2) + mark

    def text(self, label: str) -> str:
        if self.dialect == "postgresql" and "\\" in label:  # right whatever the server's settings
            return "E" + self.enclosed(label.replace("\\", "\\\\"), "'")
        return self.enclosed(label, "'")

    def number(self, value: float) -> str:
        if not self.sqlite:  # with an exponent, DuckDB reads a DOUBLE and not a DECIMAL
            return repr(value) + (
                "e0" if self.dialect == "duckdb" and "e" not in repr(value) else ""
            )
        # SQLite misreads some decimal literals by one bit, but it divides correctly.
        if quotient := as_quotient(value):
            return quotient
        numerator, denominator = value.as_integer_ratio()
        factors = ""
        while denominator > 1:
            step = min(denominator, 2**62)
            factors, denominator = f"{factors}/{step}", denominator // step
        while abs(numerator) >= 2**62:
            step = min(numerator & -numerator, 2**62)
            factors, numerator = f"{factors}*{step}", numerator // step
        return f"({numerator}*1.0{factors} /* {value:.6g} */)"

    def date(self, seconds: float) -> str:
        return f"{'DATETIME' if self.sqlite else 'TIMESTAMP '}" + (
            "('{}')" if self.sqlite else "'{}'"
        ).format(date_text(seconds))

    def value(self, feature: int) -> str:
        # In SQLite, a mistyped name in double quotes would quietly become a string.
        name = self.enclosed(self.features[feature].name, "`" if self.sqlite else '"')
        if self.is_text(feature):
            return f"CAST({name} AS TEXT)"
        if self.features[feature].kind == "date":
            return f"DATETIME({name})" if self.sqlite else f"CAST({name} AS TIMESTAMP)"
        if self.sqlite:  # its import of a CSV file makes every column text
            return f"CAST(NULLIF({name}, '') AS REAL)"
        return f"NULLIF(CAST({name} AS DOUBLE PRECISION), 'NaN')"

    def among(self, value: str, literals: list[str]) -> str:
        return f"{value} IN ({', '.join(literals)})" if literals else "FALSE"

    def among_labels(self, value: str, labels: list[str], fold: bool) -> str:
        if fold:
            value = f"LOWER(TRIM({value}, ' '))"
        return self.among(
            f"COALESCE({value}, '')" if "" in labels else value, list(map(self.text, labels))
        )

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

    def program(self) -> str:
        expression = "\n".join(self.lines(plan(self.tree), "", ""))
        return f"{expression}\n" if self.sqlite else f"CAST({expression} AS DOUBLE PRECISION)\n"
