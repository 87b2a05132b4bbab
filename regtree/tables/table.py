"""Reading a table: to train on, by what the file holds; for a fitted tree, by its own columns."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from ..errors import RegtreeError
from ..files import FilePath
from ..inputs.cells import Cells
from ..inputs.checks import NamedList, column_named, columns_named, matched, position
from ..inputs.frame import Frame
from ..inputs.kinds import written_as
from ..inputs.spellings import is_symbol
from ..model.schema import SECONDS, Feature, Reading, Schema, folded
from .clutter import is_identifier, totals_rows
from .format import Format
from .layout import FileLayout, opened
from .text import BATCH_CELLS, Column, WholeText, chunks
from .values import ValueReader, described

type Key = str | int
"""A column's name, or its position from 0."""

ROLES = "weights", "exposure", "groups", "time"
"""The parts that a column can play. Each is a field of `Table` and an option of the same name."""


@dataclass(frozen=True, repr=False)
class Table:
    """Features `X`, targets `y`, any columns with `ROLES`, and `notes` on what was done and why.

    `kept` has each row's position among those of the file, and `lines` the line that it starts on.
    `time` is a name if the time is a feature, and otherwise it has the values.
    """

    X: Frame
    y: list[float]
    target: str
    notes: tuple[str, ...]
    kept: Sequence[int]
    lines: Sequence[int] = field(compare=False)
    weights: list[float] | None = None
    exposure: list[float] | None = None
    groups: Cells | None = None
    time: str | Cells | None = None

    def __repr__(self) -> str:
        return f"Table(X={self.X!r}, target={self.target!r}, notes={self.notes!r})"

    def row(self, number: int) -> object:
        """Return a row by its number in the file, counting from 1 and counting dropped rows."""
        if number - 1 not in self.kept:
            raise RegtreeError(
                f"The file has no row {number} with a target. "
                f"Rows count from 1 to {self.kept[-1] + 1}."
            )
        return self.X[self.kept.index(number - 1)]

    @property
    def roles(self) -> dict[str, Any]:
        """The arguments that go with `X` and `y`, for whatever learns from them."""
        roles = {role: getattr(self, role) for role in ROLES}
        return {"sample_weight": roles.pop("weights"), **roles}

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of `X`."""
        return list(self.X.names)


class TableReader:
    """Turns a whole file's columns into a `Table`. It starts with those that can drop rows.

    `roles` has the places of the columns with `ROLES`, and `reading` a fitted tree's options.
    """

    def __init__(self, text: WholeText, target: int, roles: dict[str, int], reading: Reading):
        self.text = text
        self.form = text.layout.form
        self.names = text.layout.names
        self.target = target
        self.roles = roles
        self.reading = self.form.added_to(reading)
        self.notes: list[str] = []
        self.row_names: list[Cells] = []
        self.y = self.role_values("target", target)
        self.keep([y is not None for y in self.y], "without a target")
        if "exposure" in roles:
            self.drop_unexposed(self.role_values("exposure", roles["exposure"]))

    def keep(self, are_kept: list[bool], the_others: str) -> None:
        """Drop some rows, with a note that says what they were."""
        if not any(are_kept):
            raise RegtreeError(
                f"Every row is {the_others}. The target is {self.names[self.target]!r}; "
                f"use {self.form.option('target')} to choose another."
            )
        if dropped := are_kept.count(False):
            self.text.keep(are_kept)
            self.y = list(compress(self.y, are_kept))
            rows = "row" if dropped == 1 else "rows"
            self.notes.append(f"Dropped {dropped:,} {rows} {the_others}.")

    def drop_unexposed(self, exposures: Cells) -> None:
        """Drop the rows in which nothing could happen, provided that nothing did."""
        rows = zip(self.text.lines, self.y, exposures)
        if lines := [line for line, count, exposure in rows if count and not exposure]:
            raise RegtreeError(
                f"Line {lines[0]} has a count but no exposure, so it has no rate. Such rows: "
                f"{len(lines):,}. Give each its exposure, or leave it out."
            )
        self.keep(list(map(bool, exposures)), "without an exposure or a count")

    def read(self, column: Column, feature: Feature, advice: str = "") -> tuple[Cells, Feature]:
        """Return a column's labels, numbers or dates, and its feature with how they were read."""
        reader = ValueReader(feature, self.text.layout, advice)
        values = reader.read(column)
        self.notes += coercion_notes([reader])
        if feature.kind == "category":
            self.notes += case_notes(column.name, values)
        if reader.spelling == "h:mm" and not self.form.time_format:
            other = self.form.option("time_format", "m:ss")
            self.notes.append(f"Read {column.name!r} as hours and minutes. If not, use {other}.")
        return values, replace(feature, reading=reader.reading._replace(spelling=reader.spelling))

    def role_values(self, role: str, place: int) -> Cells:
        """Return the labels of groups, or else numbers. The time may also be dates."""
        column = self.text.column(place)
        if role == "groups":
            return column.labels(self.reading.missing)
        feature = described(column, self.form, self.reading)
        if feature.kind == "category" or (feature.kind == "date" and role != "time"):
            column.refuse(
                min(column.present(), key=lambda cell: written_as(cell.strip()) == "number"),
                f"is not a number{' or a date' if role == 'time' else ''}, so this column "
                f"cannot be the {role}. Use {self.form.option(role)} to choose another.",
            )
        return self.read(column, feature)[0]

    def role_column(self, role: str, place: int) -> NamedList:
        """Return the column that plays one of the `ROLES`. Only the time may have gaps."""
        column, values = self.text.column(place), self.role_values(role, place)
        for cell, value in zip(column.cells, values):
            if role == "groups" and value is None:
                column.refuse(cell, "is no group. Give every row the label of its group.")
            if role in ("weights", "exposure") and (value is None or value < 0):
                column.refuse(cell, f"is no {role.rstrip('s')}. Give every row 0 or more.")
        return NamedList(values, column.name)

    def features(self, places: list[int], categories: list[int], wanted: list[int]) -> Frame:
        """Return these columns to learn from, less any that only tell the rows apart.

        Those that are `wanted` stay, and so does the last if no other has.
        """
        text, option = self.text, self.form.option
        name, count = Counter(self.names[at] for at in (*places, self.target)).most_common()[0]
        if count > 1:
            raise RegtreeError(
                f"Line {text.layout.first_row - 1}: {count} columns are named {name!r}. Give each "
                f"its own name, or use {option('ignore', [name])} to leave them out."
            )
        cells: dict[str, Cells] = {}
        known = {}
        for place in places:
            column = text.column(place)
            name = column.name
            if name == f"Feature{place}" and text.layout.header and not column.present():
                continue
            if place in categories:
                feature = Feature(name, "category", reading=self.reading)
            else:
                feature = described(column, self.form, self.reading)
            others = (text.column(at).cells for at in range(len(self.names)) if at != self.target)
            stays = place in wanted or (place == places[-1] and not cells)
            if not stays and is_identifier(text, column, feature.kind, self.y, others):
                self.notes.append(
                    f"Left out {name!r}: it only tells the rows apart. "
                    f"{option('features')} can bring it back."
                )
                if feature.kind == "category":  # a total may yet show by its label
                    self.row_names.append(column.labels(()))
            else:
                cells[name], known[name] = self.feature(column, feature)
        if not cells:
            raise RegtreeError(
                "The table has no feature. If it was not cut into columns, "
                f"use {option('separator')} for that."
            )
        return Frame(list(cells), list(cells.values()), bool(text.layout.header), known)

    def feature(self, column: Column, feature: Feature) -> tuple[Cells, Feature]:
        """Read a column to learn from. Unlike those with a role, it could be used in other ways."""
        as_labels = self.form.option("categorical", [column.name])
        ignored = self.form.option("ignore", [column.name])
        advice = f" Add {as_labels} if the column holds labels, or {ignored} if it is no feature."
        unit = feature.reading.unit
        if unit.isalpha() or not is_symbol(unit):  # RM1 may be a room, and not a sum of money
            what = "seconds" if unit == SECONDS else f"numbers, without the unit {unit!r}"
            self.notes.append(f"Read {column.name!r} as {what}. {as_labels} keeps it as labels.")
        return self.read(column, feature, advice)

    def table(self, X: Frame) -> Table:
        """Return the table, unless it has rows of totals."""
        form, lines = self.form, self.text.lines
        if not form.keep_totals and (rows := totals_rows(self.y, [*X.cells, *self.row_names])):
            raise RegtreeError(
                f"Line {lines[rows[0]]} adds up or averages other rows, as a row of totals does: "
                f"{form.skipping(*(lines[row] for row in rows))} to leave such rows out, "
                f"or use {form.option('keep_totals', True)} if they are data."
            )
        roles: dict[str, Any] = {}
        for role, place in self.roles.items():
            is_feature = role == "time" and self.names[place] in X.names
            roles[role] = self.names[place] if is_feature else self.role_column(role, place)
        notes = tuple(dict.fromkeys(self.notes))  # the exposure was read twice
        y = NamedList(self.y, self.names[self.target], lines)
        return Table(X, y, y.name, notes, self.text.kept, lines, **roles)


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

    `keys` name the columns that have `ROLES`. Of those, only the time is a feature too.
    """
    known = [key for key in (target, *keys.values(), *features) if isinstance(key, str)]
    with opened(path, form, known) as layout:
        text = WholeText(layout, on_rows)
    names = layout.names
    chosen = columns_named(features, names)
    categories = columns_named(categorical, names)
    roles = role_places(names, keys)
    taken = {*columns_named(ignore, names), *(roles[role] for role in roles if role != "time")}
    free = [place for place in range(len(names)) if place not in taken]
    if target is None:
        y_place = max(set(free).difference(roles.values()), default=0)
    else:
        y_place = column_named(target, names)
    if y_place in chosen:
        raise RegtreeError(f"{names[y_place]!r} is the target, so it cannot be a feature too.")
    reader = TableReader(text, y_place, roles, Reading())
    places = [place for place in chosen or free if place != y_place and place not in taken]
    return reader.table(
        reader.features(places, categories, [*chosen, *categories, *roles.values()])
    )


def case_notes(name: str, labels: Cells) -> list[str]:
    """Return a note if two levels differ only in case. They may well be two, as in Aa and AA."""
    first: dict[str, str] = {}
    for level in dict.fromkeys(labels):
        if isinstance(level, str) and (other := first.setdefault(folded(level), level)) != level:
            return [f"In {name!r}, {other!r} and {level!r} are different levels."]
    return []


def coercion_notes(readers: Iterable[ValueReader]) -> list[str]:
    """Return a note for each column in which cells were made missing."""
    return [
        f"In {reader.feature.name!r}, cells that could not be read are missing: {reader.coerced:,}."
        for reader in readers
        if reader.coerced
    ]


class TreeReader:
    """Reads a file's columns as a tree's were read, so that a row reads the same alone or not."""

    def __init__(self, schema: Schema, layout: FileLayout) -> None:
        self.schema = schema
        self.layout = layout
        self.options = schema.features[0].reading._replace(spelling="", unit="")  # all have them
        self.readers = [ValueReader(feature, layout) for feature in schema.features]
        self.names = names = layout.names
        named = bool(layout.header)
        # Without a header, a file as wide as the training file has the same made-up names.
        by_name = named or (not schema.named and len(names) > len(schema.names))
        has_names = (named and schema.named) or (by_name and set(schema.names) <= set(names))
        if len(names) != len(schema.names) and not has_names:
            raise RegtreeError(
                f"The file has {len(names)} columns, and the tree has {len(schema.names)} "
                "features. Unless both this file and the training file have a header, give just "
                "the features, in order."
            )
        self.places = matched(schema, names, by_name)

    def frame(self, column_at: Callable[[int], Column]) -> Frame:
        """Return the tree's features, given the way to get a column of the file."""
        cells = [reader.read(column_at(place)) for reader, place in zip(self.readers, self.places)]
        return Frame(self.schema.names, cells, self.schema.named)

    def exposures(self, column_at: Callable[[int], Column]) -> list[float] | None:
        """Return each row's exposure, or 0 where it is not known, if tree and file have any."""
        name = self.schema.exposure
        if name is None or (place := position(name, self.names)) is None:
            return None
        reader = ValueReader(Feature(name, reading=self.options), self.layout)
        values = reader.read(column_at(place))
        return [each if isinstance(each, float) and each > 0 else 0.0 for each in values]


@contextmanager
def opened_for(path: FilePath, form: Format, schema: Schema) -> Iterator[TreeReader]:
    """Open a file of rows for a fitted tree."""
    with opened(path, form, [schema.target, *schema.names], schema.features) as layout:
        yield TreeReader(schema, layout)


def row_of(path: FilePath, form: Format, schema: Schema, number: int) -> object:
    """Return one row of a file, counting from 1."""
    passed = 0
    with opened_for(path, form, schema) as reader:
        for _, columns in chunks(reader.layout, BATCH_CELLS):
            frame = reader.frame(columns.__getitem__)
            if passed < number <= passed + len(frame):
                return frame[number - passed - 1]
            passed += len(frame)
    raise RegtreeError(f"The file has no row {number}. Rows count from 1 to {passed}.")


def table_for(
    path: FilePath, form: Format, schema: Schema, target: Key | None = None, **keys: Key | None
) -> Table:
    """Return a file's rows and targets, read as this tree reads them, with the roles it knows."""
    with opened_for(path, form, schema) as features:
        text = WholeText(features.layout)
    names = features.names
    y_place = position(schema.target, names) if target is None else column_named(target, names)
    if y_place is None and not schema.named and len(names) == len(schema.features) + 1:
        y_place = len(schema.features)
    if y_place is None or y_place in features.places:
        raise RegtreeError(
            f"The file needs a column of true values, {schema.target!r}. "
            f"Use {form.option('target')} to name it."
        )
    roles = role_places(names, keys)
    for role, name in ("exposure", schema.exposure), ("weights", schema.weights):
        if name and (place := position(name, names)) is not None:
            roles.setdefault(role, place)
    if schema.exposure and "exposure" not in roles:
        raise RegtreeError(
            f"The file needs a column {schema.exposure!r}, with each row's exposure. "
            "The tree predicts rates, which cannot be set beside counts without it."
        )
    reader = TableReader(text, y_place, roles, features.options)
    X = features.frame(text.column)
    reader.notes += coercion_notes(features.readers)
    if schema.weights and "weights" not in roles:
        reader.notes.append(f"There is no column {schema.weights!r}, so each row counts once.")
    return reader.table(X)
