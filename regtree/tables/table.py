"""Reading a table: to train on, by what the file holds; for a fitted tree, by its own columns."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from ..errors import RegtreeError
from ..files import FilePath
from ..inputs.cells import Cells
from ..inputs.checks import NamedList, Targets, column_named, columns_named, matched, position
from ..inputs.frame import Frame
from ..inputs.kinds import written_as
from ..inputs.numerals import is_symbol
from ..model.schema import SECONDS, Feature, Features, Reading, Schema, folded
from .format import Format
from .identifiers import is_identifier
from .layout import FileLayout, opened
from .text import BATCH_CELLS, Column, WholeText, chunks
from .totals import totals_rows
from .values import ValueReader, described

Key = str | int
"""A column's name, or its position from 0."""

ROLES = "weights", "exposure", "groups", "time"
"""The parts that a column can play. Each is a field of `Table` and an option of the same name."""


@dataclass(frozen=True)
class Table:
    """Features `X`, targets `y`, any columns with `ROLES`, and `notes` on what was done and why."""

    X: Frame
    y: list[float] = field(repr=False)
    target: str
    weights: list[float] | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    kept: Sequence[int] = field(default=(), repr=False)
    groups: list[str | float] | None = field(default=None, repr=False)
    exposure: list[float] | None = field(default=None, repr=False)
    lines: Sequence[int] = field(default=(), repr=False, compare=False)
    """The line of the file on which each row starts."""
    time: str | Cells | None = field(default=None, repr=False)
    """The name of the time if it is a feature, and otherwise its values."""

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
        roles = {role: getattr(self, role) for role in ROLES}
        return {"sample_weight": roles.pop("weights"), **roles}

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of `X`."""
        return list(self.X.names)


class TableReader:
    """Turns a whole file's columns into a `Table`. It starts with those that can drop rows.

    `roles` has the places of the columns with `ROLES`. `known` are a fitted tree's features.
    """

    def __init__(
        self, text: WholeText, target: int, roles: Mapping[str, int], known: Features = ()
    ) -> None:
        self.text = text
        self.form = text.layout.form
        self.target = target
        self.roles = roles
        self.known = {feature.name: feature for feature in known if feature.kind != "category"}
        options = known[0].reading._replace(spelling="", unit="") if known else Reading()
        self.reading = self.form.added_to(options)  # a tree's options are in each of its features
        self.notes: list[str] = []
        self.row_names: list[Cells] = []
        self.y = self.quantities("target", target)
        self.keep([y is not None for y in self.y], "without a target")
        if "exposure" in roles:
            self.drop_unexposed(roles["exposure"])

    def keep(self, are_kept: list[bool], the_others: str) -> None:
        """Drop some rows, with a note that says what they were."""
        if not any(are_kept):
            name = self.text.layout.names[self.target]
            raise RegtreeError(
                f"Every row is {the_others}. The target is {name!r}; "
                f"use {self.form.option('target')} to choose another."
            )
        if dropped := are_kept.count(False):
            self.text.keep(are_kept)
            self.y = list(compress(self.y, are_kept))
            rows = "row" if dropped == 1 else "rows"
            self.notes.append(f"Dropped {dropped:,} {rows} {the_others}.")

    def drop_unexposed(self, place: int) -> None:
        """Drop the rows in which nothing could happen, provided that nothing did."""
        exposures = self.quantities("exposure", place)
        lines = [
            line for line, y, each in zip(self.text.lines, self.y, exposures) if y and not each
        ]
        if lines:
            raise RegtreeError(
                f"Line {lines[0]} has a count but no exposure, so it has no rate. Such rows: "
                f"{len(lines):,}. Give each its exposure, or leave it out."
            )
        self.keep(list(map(bool, exposures)), "without an exposure or a count")

    def values(self, column: Column, feature: Feature, advice: str = "") -> tuple[Cells, Reading]:
        """Return a column's numbers or dates, and how they were read."""
        reader = ValueReader(feature, self.text.layout, advice)
        values = reader.read(column)
        self.notes += coercion_notes({column.name: reader})
        if reader.spelling == "h:mm" and not self.form.time_format:
            other = self.form.option("time_format", "m:ss")
            self.notes.append(f"Read {column.name!r} as hours and minutes. If not, use {other}.")
        return values, reader.reading._replace(spelling=reader.spelling)

    def quantities(self, role: str, place: int) -> Cells:
        """Return a column that must hold numbers or, if it is the time, dates."""
        column = self.text.column(place)
        feature = self.known.get(column.name) or described(column, self.form, self.reading)
        if feature.kind == "category" or (feature.kind == "date" and role != "time"):
            what = "a number or a date" if role == "time" else "a number"
            column.refuse(
                min(column.present(), key=lambda cell: written_as(cell.strip()) == "number"),
                f"is not {what}, so this column cannot be the {role}. "
                f"Use {self.form.option(role)} to choose another.",
            )
        return self.values(column, feature)[0]

    def features(self, places: list[int], categories: list[int], wanted: list[int]) -> Frame:
        """Return these columns to learn from, less any that only tell the rows apart.

        Those that are `wanted` stay, and so does the last if no other has.
        """
        text = self.text
        names = text.layout.names
        name, count = Counter(names[place] for place in (*places, self.target)).most_common()[0]
        if count > 1:
            raise RegtreeError(
                f"Line {text.layout.first_row - 1}: {count} columns are named {name!r}. Give each "
                f"its own name, or use {self.form.option('ignore', [name])} to leave them out."
            )
        cells: dict[str, Cells] = {}
        readings = {}
        labelled = set()
        for place in places:
            column = text.column(place)
            name = column.name
            if name == f"Feature{place}" and text.layout.header and not column.present():
                continue
            if place in categories:
                feature = Feature(name, "category")
            else:
                feature = described(column, self.form, self.reading)
            others = (text.column(other) for other in range(len(names)) if other != self.target)
            stays = place in wanted or (place == places[-1] and not cells)
            if not stays and is_identifier(text, column, feature.kind, self.y, others):
                option = self.form.option("features")
                self.notes.append(
                    f"Left out {name!r}: it only tells the rows apart. {option} can bring it back."
                )
                if feature.kind == "category":  # a total may yet show by its label
                    self.row_names.append(column.labels(()))
                continue
            cells[name], readings[name] = self.feature(column, feature)
            if feature.kind == "category":
                labelled.add(name)
        if not cells:
            raise RegtreeError(
                "The table has no feature. If it was not cut into columns, "
                f"use {self.form.option('separator')} for that."
            )
        named = bool(text.layout.header)
        return Frame(list(cells), list(cells.values()), named, frozenset(labelled), readings)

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

    def role_column(self, role: str, place: int) -> NamedList[Any]:
        """Return the column that plays one of the `ROLES`. Only the time may have gaps."""
        column = self.text.column(place)
        if role == "groups":
            values = column.labels(self.reading.missing)
            problem = "is no group. Give every row the label of its group."
        else:
            values = self.quantities(role, place)
            problem = f"is no {role.rstrip('s')}. Give every row a number of 0 or more."
        for cell, value in zip(column.cells, values):
            if role != "time" and (value is None or (role != "groups" and value < 0)):
                column.refuse(cell, problem)
        return NamedList(values, column.name)

    def table(self, X: Frame) -> Table:
        """Return the table, unless it has rows of totals."""
        text = self.text
        form = self.form
        if not form.keep_totals and (rows := totals_rows(self.y, [*X.cells, *self.row_names])):
            lines = [text.lines[row] for row in rows]
            raise RegtreeError(
                f"Line {lines[0]} adds up or averages other rows, as a row of totals does: "
                f"{form.skipping(*lines)} to leave such rows out, "
                f"or use {form.option('keep_totals', True)} if they are data."
            )
        roles: dict[str, Any] = {}
        for role, place in self.roles.items():
            name = text.layout.names[place]
            is_feature = role == "time" and name in X.names
            roles[role] = name if is_feature else self.role_column(role, place)
        notes = tuple(dict.fromkeys(self.notes))  # a column may have been read twice
        y = Targets(self.y, text.layout.names[self.target])
        y.lines = text.lines
        return Table(X, y, y.name, notes=notes, kept=text.kept, lines=text.lines, **roles)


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
    reader = TableReader(text, y_place, roles)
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


def coercion_notes(readers: Mapping[str, ValueReader]) -> list[str]:
    """Return a note for each column in which cells were made missing."""
    return [
        f"In {name!r}, cells that could not be read are missing: {reader.coerced:,}."
        for name, reader in readers.items()
        if reader.coerced
    ]


class TreeReader:
    """Reads a file's columns as a tree's were read, so that a row reads the same alone or not."""

    def __init__(self, schema: Schema, form: Format, layout: FileLayout) -> None:
        self.schema = schema
        self.layout = layout
        self.readers = {f.name: ValueReader(f, layout) for f in schema.features}
        self.names = names = layout.names
        named = bool(layout.header)
        # Without a header, a file as wide as the training file has the same made-up names.
        by_name = named or (not schema.named and len(names) > len(schema.features))
        has_names = (named and schema.named) or (by_name and self.readers.keys() <= set(names))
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
                cells.append(column.labels(reader.reading.missing, feature))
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
        text = WholeText(layout)
    names = layout.names
    features = TreeReader(schema, form, layout)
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
    reader = TableReader(text, y_place, roles, schema.features)
    X = features.frame(text.column)
    reader.notes += coercion_notes(features.readers)
    if schema.weights and "weights" not in roles:
        reader.notes.append(f"There is no column {schema.weights!r}, so each row counts once.")
    return reader.table(X)
