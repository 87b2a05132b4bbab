"""Reading a table: to train on, by what the file holds; for a fitted tree, by its own columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import RegtreeError
from ..files import FilePath
from ..inputs.cells import Cells
from ..inputs.checks import NamedList, Targets, column_named, columns_named, matched, position
from ..inputs.frame import Frame, check_unique
from ..inputs.kinds import written_as
from ..inputs.numerals import is_symbol
from ..model.schema import SECONDS, Feature, Reading, Schema, folded
from .columns import Column
from .format import Format
from .identifiers import reason_to_leave_out
from .layout import Layout, opened
from .text import BATCH_CELLS, Text, chunks, column_names, described
from .totals import totals_rows
from .values import ValueReader

Key = str | int
"""A column's name, or its position from 0."""


class Role(NamedTuple):
    """A part that a column can play beside the features and the target."""

    is_number: bool
    allows: Callable[[Any], bool]
    problem: str


ROLES = {
    "weights": Role(True, lambda w: w >= 0, "is no weight. Give every row a number of 0 or more."),
    "exposure": Role(True, lambda e: e > 0, "is no exposure. Give every row a number over 0."),
    "groups": Role(False, lambda _: True, "is no group. Give every row the label of its group."),
}
"""Each is a field of `Table` and an option of the same name. No row may lack its value."""


@dataclass(frozen=True)
class Table:
    """Features `X`, targets `y`, any columns with `ROLES`, and `notes` on what was done and why."""

    X: Frame
    y: list[float] = field(repr=False)
    target: str
    weights: list[float] | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    kept: Sequence[int] | None = field(default=None, repr=False)
    groups: list[str | float] | None = field(default=None, repr=False)
    exposure: list[float] | None = field(default=None, repr=False)
    lines: Sequence[int] = field(default=(), repr=False, compare=False)
    """The line of the file on which each row starts."""

    def row(self, number: int) -> object:
        """Return a row by its number in the file, counting from 1 and counting dropped rows."""
        kept = self.kept or range(len(self.y))
        if number - 1 not in kept:
            raise RegtreeError(
                f"The file has no row {number} with a target. Rows count from 1 to {kept[-1] + 1}."
            )
        return self.X[kept.index(number - 1)]

    @property
    def roles(self) -> dict[str, Any]:
        """The arguments that go with `X` and `y`, for whatever learns from them."""
        return {"sample_weight": self.weights, "groups": self.groups, "exposure": self.exposure}

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of `X`."""
        return list(self.X.names)


class TableReader:
    """Turns a whole file's columns into a `Table`. It starts with the target, which drops rows.

    `reading` has the options that a fitted tree remembers.
    """

    def __init__(self, text: Text, target: int, reading: Reading) -> None:
        self.text = text
        self.form = text.form
        self.reading = self.form.added_to(reading)
        self.notes: list[str] = []
        self.row_names: list[Cells] = []
        values = self.numbers(text.column(target), "target")
        self.y = Targets([value for value in values if value is not None], text.names[target])
        if not self.y:
            raise RegtreeError(
                f"No row has a value in the column {self.y.name!r}. "
                f"Use {self.form.option('target')} to choose another."
            )
        if dropped := len(values) - len(self.y):
            text.keep([row for row, value in enumerate(values) if value is not None])
            rows = "row" if dropped == 1 else "rows"
            self.notes.insert(0, f"Dropped {dropped:,} {rows} without a target.")

    def values(self, column: Column, feature: Feature, advice: str = "") -> tuple[Cells, Reading]:
        """Return a column's numbers or dates, and how they were read."""
        reader = ValueReader(feature, self.form, self.text.layout, advice)
        values = reader.read(column)
        self.notes += coercion_notes({column.name: reader})
        return values, reader.reading._replace(spelling=reader.spelling)

    def numbers(self, column: Column, role: str) -> Cells:
        """Return a column that must hold numbers."""
        feature = described(column, self.form, self.reading)
        if feature.kind != "number":
            column.refuse(
                min(column.present(), key=lambda cell: written_as(cell.strip()) == "number"),
                f"is not a number, so this column cannot be the {role}. "
                f"Use {self.form.option(role)} to choose another.",
            )
        return self.values(column, feature)[0]

    def features(self, places: list[int], categories: list[int], wanted: set[int]) -> Frame:
        """Return these columns to learn from, less any that are useless and not `wanted`."""
        text = self.text
        names = []
        cells = []
        readings = {}
        labelled = set()
        for place in places:
            column = text.column(place)
            if place in categories:
                feature = Feature(column.name, "category")
            else:
                feature = described(column, self.form, self.reading)
            if place not in wanted:
                if reason := reason_to_leave_out(column, feature, text.layout, place):
                    self.leave_out(column, feature, reason)
                    continue
            values, readings[column.name] = self.feature(column, feature)
            names.append(column.name)
            cells.append(values)
            if feature.kind == "category":
                labelled.add(column.name)
        if not names:
            advice = (
                f"If it was not cut into columns, use {self.form.option('separator')} for that."
            )
            raise RegtreeError(" ".join(["The table has no feature.", *self.notes, advice]))
        check_unique(names)
        return Frame(names, cells, text.layout.named, frozenset(labelled), readings)

    def leave_out(self, column: Column, feature: Feature, reason: str) -> None:
        """Note that a column is no feature. If it names the rows, it may yet show a total."""
        if column.present():
            option = self.form.option("features")
            self.notes.append(f"Left out {column.name!r}: {reason}. {option} can bring it back.")
        if feature.kind == "category":
            self.row_names.append(column.labels(()))

    def feature(self, column: Column, feature: Feature) -> tuple[Cells, Reading]:
        """Return the cells of a column to learn from, and how they were read."""
        if feature.kind == "category":
            labels = column.labels(self.reading.missing)
            self.notes += case_notes(column.name, labels)
            return labels, self.reading
        as_labels = self.form.option("categorical", [column.name])
        ignored = self.form.option("ignore", [column.name])
        advice = f" Add {as_labels} if the column holds labels, or {ignored} if it is no feature."
        if not is_symbol(unit := feature.reading.unit):
            what = "seconds" if unit == SECONDS else f"numbers, without the unit {unit!r}"
            self.notes.append(f"Read {column.name!r} as {what}. {as_labels} keeps it as labels.")
        return self.values(column, feature, advice)

    def role_column(self, name: str, place: int) -> NamedList[Any]:
        """Return the column that plays one of the `ROLES`."""
        column = self.text.column(place)
        role = ROLES[name]
        if role.is_number:
            values = self.numbers(column, name)
        else:
            values = column.labels(self.reading.missing)
        for cell, value in zip(column.cells, values):
            if value is None or not role.allows(value):
                column.refuse(cell, role.problem)
        return NamedList(values, column.name)

    def table(self, X: Frame, roles: Mapping[str, int]) -> Table:
        """Return the table, unless it has rows of totals."""
        text = self.text
        form = self.form
        if not form.keep_totals and (rows := totals_rows(self.y, [*X.cells, *self.row_names])):
            lines = [text.lines[row] for row in rows]
            raise RegtreeError(
                f"Line {lines[0]} adds up or averages other rows, as a row of totals does. Use "
                f"{form.skipping(*lines)} to leave such rows out, "
                f"or {form.option('keep_totals', True)} if they are data."
            )
        columns: dict[str, Any] = {name: self.role_column(name, roles[name]) for name in roles}
        notes = tuple(self.notes)
        self.y.lines = text.lines
        return Table(
            X, self.y, self.y.name, notes=notes, kept=text.kept, lines=text.lines, **columns
        )


def role_places(names: Sequence[str], keys: Mapping[str, Key | None]) -> dict[str, int]:
    """Return the places of the columns that were given a role."""
    return {role: column_named(key, names) for role, key in keys.items() if key is not None}


def training_table(
    path: FilePath,
    form: Format,
    target: Key | None = None,
    features: Sequence[Key] = (),
    ignore: Sequence[Key] = (),
    categorical: Sequence[Key] = (),
    on_rows: Callable[[int], None] | None = None,
    **keys: Key | None,
) -> Table:
    """Return a file's features and targets. The target is the last column unless it is named.

    `keys` name the columns that have `ROLES`.
    """
    known = [key for key in (target, *keys.values(), *features) if isinstance(key, str)]
    with opened(path, form, known) as layout:
        text = Text(layout, form, on_rows)
    chosen = columns_named(features, text.names)
    categories = columns_named(categorical, text.names)
    roles = role_places(text.names, keys)
    taken = {*columns_named(ignore, text.names), *roles.values()}
    free = [place for place in range(len(text.names)) if place not in taken]
    y_place = max(free, default=0) if target is None else column_named(target, text.names)
    if y_place in chosen:
        raise RegtreeError(f"{text.names[y_place]!r} is the target, so it cannot be a feature too.")
    reader = TableReader(text, y_place, Reading())
    places = [place for place in chosen or free if place != y_place and place not in taken]
    X = reader.features(places, categories, wanted={*chosen, *categories})
    return reader.table(X, roles)


def case_notes(name: str, labels: Cells) -> list[str]:
    """Return a note if two levels differ only in case. They may well be two, as in Aa and AA."""
    first: dict[str, str] = {}
    for level in dict.fromkeys(labels):
        if isinstance(level, str) and (other := first.setdefault(folded(level), level)) != level:
            return [f"In {name!r}, {other!r} and {level!r} are different levels."]
    return []


def coercion_notes(readers: Mapping[str, ValueReader]) -> list[str]:
    """Return a note for each column in which cells were made missing."""
    return [
        f"In {name!r}, cells that could not be read are missing: {reader.coerced:,}."
        for name, reader in readers.items()
        if reader.coerced
    ]


class TreeReader:
    """Reads a file's columns as a tree's were read, so that a row reads the same alone or not."""

    def __init__(self, schema: Schema, form: Format, layout: Layout) -> None:
        self.schema = schema
        self.layout = layout
        self.readers = {f.name: ValueReader(f, form, layout) for f in schema.features}
        names = column_names(layout)
        self.names = names
        # Without a header, a file as wide as the training file has the same made-up names.
        by_name = layout.named or (not schema.named and len(names) > len(schema.features))
        has_names = (layout.named and schema.named) or (
            by_name and self.readers.keys() <= set(names)
        )
        if len(names) != len(schema.features) and not has_names:
            raise RegtreeError(
                f"The file has {len(names)} columns, and the tree has {len(schema.features)} "
                "features. Unless both this file and the training file have a header, give just "
                "the features, in order."
            )
        self.places = matched(schema, names, by_name)

    def frame(self, column_at: Callable[[int], Column]) -> Frame:
        """Return the tree's features, given the way to get a column of the file."""
        cells: list[Cells] = []
        for feature, column in zip(self.schema.features, map(column_at, self.places)):
            reader = self.readers[feature.name]
            if feature.kind == "category":
                cells.append(column.levels_of(feature, reader.reading.missing))
            else:
                cells.append(reader.read(column))
        return Frame(list(self.readers), cells, self.schema.named)


def known_names(schema: Schema) -> list[str]:
    """Return the names that a file for this tree is likely to have."""
    return [schema.target, *(feature.name for feature in schema.features)]


def row_of(path: FilePath, form: Format, schema: Schema, number: int) -> object:
    """Return one row of a file, counting from 1."""
    passed = 0
    with opened(path, form, known_names(schema), schema.features) as layout:
        reader = TreeReader(schema, form, layout)
        for _, columns in chunks(layout, BATCH_CELLS):
            frame = reader.frame(columns.__getitem__)
            if passed < number <= passed + len(frame):
                return frame[number - passed - 1]
            passed += len(frame)
    raise RegtreeError(f"The file has no row {number}. Rows count from 1 to {passed}.")


def table_for(
    path: FilePath,
    form: Format,
    schema: Schema,
    target: Key | None = None,
    **keys: Key | None,
) -> Table:
    """Return a file's rows and targets, read as this tree reads them, with the roles it knows."""
    with opened(path, form, known_names(schema), schema.features) as layout:
        text = Text(layout, form)
    features = TreeReader(schema, form, layout)
    if target is None:
        y_place = position(schema.target, text.names)
    else:
        y_place = column_named(target, text.names)
    if y_place is None and not schema.named and len(text.names) == len(schema.features) + 1:
        y_place = len(schema.features)
    if y_place is None or y_place in features.places:
        raise RegtreeError(
            f"The file needs a column of true values, {schema.target!r}. "
            f"Use {form.option('target')} to name it."
        )
    options = schema.features[0].reading._replace(spelling="", unit="")  # the same in every feature
    reader = TableReader(text, y_place, options)
    X = features.frame(text.column)
    reader.notes += coercion_notes(features.readers)
    if schema.exposure and keys.get("exposure") is None:
        if position(schema.exposure, text.names) is None:
            raise RegtreeError(
                f"The file needs a column {schema.exposure!r}, with each row's exposure. "
                "The tree predicts rates, which cannot be set beside counts without it."
            )
        keys["exposure"] = schema.exposure
    if schema.weights and keys.get("weights") is None:
        if position(schema.weights, text.names) is None:
            reader.notes.append(f"There is no column {schema.weights!r}, so each row counts once.")
        else:
            keys["weights"] = schema.weights
    return reader.table(X, role_places(text.names, keys))
