"""Reading a table: to train on, by what the file holds; for a fitted tree, by the tree's own columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from ..errors import RegtreeError
from ..files import Path
from ..inputs.cells import Cells
from ..inputs.checks import column_named, columns_named, matched, position
from ..inputs.frame import Frame, check_unique
from ..model.schema import Feature, folded
from ..model.tree import Tree
from .columns import Column
from .layout import Layout
from .spellings import is_value
from .text import Format, Text, check_totals, chunks

Key = str | int
"""A column's name, or its position from 0."""

ROW_NUMBER_NAMES = r"|Unnamed: 0(\.\d)?|\.\.\.1|rownames"
COUNTER_NAMES = ("X", "index")
"""These are row numbers only as the first column, and if they count from 0 or 1."""


@dataclass(frozen=True)
class Table:
    """Features `X`, targets `y` and perhaps `weights`, with `notes` on what was left out and why."""

    X: Frame
    y: list[float] = field(repr=False)
    target: str
    weights: list[float] | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    kept: Sequence[int] | None = field(default=None, repr=False)

    def row(self, number: int) -> object:
        """Return a row by its number in the file, counting from 1 and counting dropped rows."""
        kept = self.kept or range(len(self.y))
        if number - 1 not in kept:
            raise RegtreeError(
                f"The file has no row {number} with a target. Rows count from 1 to {kept[-1] + 1}."
            )
        return self.X[kept.index(number - 1)]

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of `X`."""
        return list(self.X.names)


def training_table(
    path: Path,
    form: Format,
    target: Key | None = None,
    features: Sequence[Key] = (),
    ignore: Sequence[Key] = (),
    categorical: Sequence[Key] = (),
    weights: Key | None = None,
    on_rows: Callable[[int], None] | None = None,
) -> Table:
    """Return a file's features and targets. The target is the last column unless it is named."""
    with form.open(
        path, [key for key in (target, weights, *features) if isinstance(key, str)]
    ) as found:
        text = Text(found, on_rows)
    ignored, categories, chosen = (
        columns_named(keys, text.names) for keys in (ignore, categorical, features)
    )
    weight = None if weights is None else column_named(weights, text.names)
    free = [place for place in range(len(text.names)) if place not in (*ignored, weight)]
    aim = column_named(target, text.names) if target is not None else (free or [0])[-1]
    if aim in chosen:
        raise RegtreeError(
            f"{text.names[aim]!r} is the target, so it cannot be one of the --features too."
        )
    y, notes = text.targets(aim, form, found)
    check_totals(
        text,
        y,
        [place for place in range(len(text.names)) if place != aim and place not in categories],
    )
    cells: dict[int, Cells] = {}
    spellings, labelled = {}, set()
    for place in chosen or free:
        if place == aim or place not in free:
            continue
        column = text.column(place)
        kind = "category" if place in categories else form.kind(column)
        if (
            not chosen
            and place not in categories
            and (reason := useless(column, kind, found, place))
        ):
            notes += [f"Left out {column.name!r}: {reason}. --features can bring it back."] * bool(
                column.present()
            )
        elif kind == "category":
            cells[place] = column.labels()
            labelled.add(column.name)
            notes += case_notes(column.name, cells[place])
        else:
            cells[place], spellings[column.name] = form.values(column, kind, found)
    if not cells:
        raise RegtreeError(
            " ".join(["The table has no feature to learn from. Check the --separator.", *notes])
        )
    X = Frame(
        [text.names[place] for place in cells],
        list(cells.values()),
        found.named,
        frozenset(labelled),
        spellings,
    )
    check_unique(X.names)
    return Table(
        X,
        y,
        y.name,
        None if weight is None else weights_of(text, weight, form, found),
        tuple(notes),
        text.kept,
    )


def weights_of(text: Text, place: int, form: Format, found: Layout) -> list[float]:
    """Return the weights, each of which must be 0 or more."""
    weights = text.numbers(place, form, found, "weights")
    for row, weight in enumerate(weights):
        if weight is None or weight < 0:
            column = text.column(place)
            column.refuse(
                column.cells[row].strip(), "is not a weight. Give every row a number of 0 or more."
            )
    return [weight or 0.0 for weight in weights]


def useless(column: Column, kind: str, found: Layout, place: int) -> str | None:
    """Return why a column should not be a feature, if it should not."""
    name = found.names[place]
    if re.fullmatch(ROW_NUMBER_NAMES, name) or (name in COUNTER_NAMES and place == 0):
        distinct = column.present()
        if not distinct:
            return "it is empty"
        if len(distinct) == len(column.cells) and all(map(str.isdecimal, distinct)):
            counts = any(
                distinct == list(map(str, range(start, start + len(distinct)))) for start in (0, 1)
            )
            if (name not in COUNTER_NAMES and (name or place == 0)) or (
                counts and len(found.names) > 2 and len(distinct) > 20
            ):
                return "it holds row numbers"
    top = column.top(100)  # tickets such as 113803 and "PC 17599" are text, though most are numbers
    is_text = kind == "category" or (
        top.plain_numbers() is None and sum(not is_value(cell) for cell in top.present()) > 10
    )
    if is_text and column.is_identifier():
        return "nearly every value is different"
    return None


def case_notes(name: str, labels: Cells) -> list[str]:
    """Return a note if two levels differ only in case. They may well be two, as in Aa and AA."""
    first: dict[str, str] = {}
    for level in dict.fromkeys(labels):
        if isinstance(level, str) and (other := first.setdefault(folded(level), level)) != level:
            return [f"In {name!r}, {other!r} and {level!r} are different levels."]
    return []


class TreeReader:
    """Reads a file's columns as the kinds that a tree has, so that one row reads as it would among many."""

    def __init__(self, tree: Tree, form: Format, found: Layout) -> None:
        self.tree, self.form, self.found = tree, form, found
        self.spellings = {feature.name: feature.spelling for feature in tree.features}
        # Without a header, a file as wide as the one that trained the tree has the same made-up names.
        by_name = found.named or (not tree.named and len(found.names) > len(tree.features))
        self.names = [name or f"Feature{place}" for place, name in enumerate(found.names)]
        if (
            len(self.names) != len(tree.features)
            and not (found.named and tree.named)
            and not (by_name and {feature.name for feature in tree.features} <= set(self.names))
        ):
            raise RegtreeError(
                f"The file has {len(self.names)} columns, and the tree has {len(tree.features)} features. Unless both "
                "this file and the training file have a header, give just the features, in order."
            )
        self.places = matched(tree, self.names, by_name)

    def cells(self, feature: Feature, column: Column) -> Cells:
        """Return one feature's values."""
        if feature.kind == "category":
            return column.levels_of(feature)
        values, spelling = self.form.values(
            column, feature.kind, self.found, self.spellings[feature.name]
        )
        self.spellings[feature.name] = spelling or self.spellings[feature.name]
        return values

    def frame(self, columns: Sequence[Column]) -> Frame:
        """Return the tree's features, given their columns."""
        features = self.tree.features
        return Frame(
            [f.name for f in features], list(map(self.cells, features, columns)), self.tree.named
        )


def known_names(tree: Tree) -> list[str]:
    """Return the names that a file for this tree is likely to have."""
    return [tree.target, *(feature.name for feature in tree.features)]


def streamed(
    path: Path, form: Format, tree: Tree, keep: Sequence[Key] = ()
) -> Iterator[tuple[Frame, list[Column]]]:
    """Yield a few thousand rows at a time: the tree's features, and the columns to `keep` as text.

    A file without rows yields once, so that its names are known.
    """
    with form.open(path, known_names(tree), len(tree.features)) as found:
        reader = TreeReader(tree, form, found)
        kept = columns_named(keep, reader.names)
        batches = chunks(found)
        for columns in chain(
            [next(batches, [Column(name, (), ()) for name in reader.names])], batches
        ):
            yield (
                reader.frame([columns[place] for place in reader.places]),
                [columns[place] for place in kept],
            )


def row_of(path: Path, form: Format, tree: Tree, number: int) -> object:
    """Return one row of a file, counting from 1."""
    passed = 0
    for frame, _ in streamed(path, form, tree):
        if passed < number <= passed + len(frame):
            return frame[number - passed - 1]
        passed += len(frame)
    raise RegtreeError(f"The file has no row {number}. Rows count from 1 to {passed}.")


def table_for(path: Path, form: Format, tree: Tree, target: Key | None = None) -> Table:
    """Return a file's rows and targets, read as this tree reads them."""
    with form.open(path, known_names(tree)) as found:
        text, reader = Text(found), TreeReader(tree, form, found)
    aim = position(tree.target, text.names) if target is None else column_named(target, text.names)
    if aim is None and not tree.named and len(text.names) == len(tree.features) + 1:
        aim = len(tree.features)
    if aim is None or aim in reader.places:
        raise RegtreeError(
            f"The file needs a column of true values, {tree.target!r}. Name it with --target."
        )
    y, notes = text.targets(aim, form, found)
    check_totals(text, y, [place for place, name in enumerate(text.names) if place != aim])
    return Table(
        reader.frame(list(map(text.column, reader.places))),
        y,
        y.name,
        notes=tuple(notes),
        kept=text.kept,
    )
