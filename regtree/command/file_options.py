"""The options that say how to read a file, and which of its columns to use."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any

from ..tables.format import Format

MOST_LINES = 10**6
"""How many lines one span may skip, so that a slip of the finger cannot fill the memory."""


class CommandFormat(Format):
    """A format whose messages name the command's options, and not parameters."""

    def option(self, name: str, value: object = None) -> str:
        from shlex import join

        return join(option_words(name, True if value is None else value))


class SecondFormat(CommandFormat):
    """The format of a file other than DATA, to which --skip-lines does not apply."""

    def skipping(self, *lines: int) -> str:
        return f"delete line{'s' if len(lines) > 1 else ''} {', '.join(map(str, lines))}"


def option_words(name: str, value: object) -> list[str]:
    """Return the words that give an option this value.

    >>> option_words("skip_lines", [2, 9]), option_words("missing", ["-", "x"])
    (['--skip-lines', '2,9'], ['--missing=-', '--missing', 'x'])
    """
    flag = "--" + name.replace("_", "-")
    if isinstance(value, bool):
        return [flag if value else flag.replace("--", "--no-")]
    values = list(map(str, value)) if isinstance(value, list) else [str(value)]
    if name == "skip_lines":
        values = [",".join(values)]
    words = []
    for each in values:
        words += [f"{flag}={each}"] if each.startswith("-") else [flag, each]
    return words


def lines(text: str) -> list[int]:
    """Read line numbers, such as 1-3,345."""
    spans = [list(map(int, part.split("-"))) for part in text.split(",")]
    return [line for span in spans for line in range(span[0], span[-1] + 1)[:MOST_LINES]]


PARSING: dict[object, dict[str, Any]] = {
    str | None: {},
    int | None: {"type": int},
    bool: {"action": "store_true"},
    bool | None: {"action": BooleanOptionalAction},
    Collection[object]: {"action": "append", "default": []},
    Collection[int]: {"action": "extend", "default": [], "type": lines},
}
"""How the command line gives a field of `Format`, by the field's type."""


def model_option(parser: ArgumentParser) -> None:
    """Add a saved model."""
    parser.add_argument("model", metavar="MODEL", help="a model saved by `fit -o model.json`")


def target_option(parser: ArgumentParser) -> None:
    """Add the column of true values for a saved model."""
    parser.add_argument(
        "--target",
        metavar="COL",
        help="the true values (default: the column that the model was fitted to)",
    )


def data_options(parser: ArgumentParser) -> None:
    """Add a file of rows."""
    parser.add_argument(
        "data", metavar="DATA", help="a CSV or other delimited text file, or - for standard input"
    )


def format_options(parser: ArgumentParser) -> None:
    """Add how to read files."""
    group = parser.add_argument_group("awkward files (most need none of these)")
    for field in fields(Format):
        flag = "--" + field.name.replace("_", "-")
        group.add_argument(flag, **PARSING[field.type], **field.metadata)


def column_options(parser: ArgumentParser) -> None:
    """Add the part that each column plays."""
    add = parser.add_argument_group(
        "columns (by name, or by position from 0; commas between several)"
    ).add_argument
    add("--target", metavar="COL", help="what to predict (default: the last column)")
    for flag, words in (
        ("--features", "use only these"),
        ("--ignore", "leave these out"),
        ("--categorical", "labels that look like numbers"),
    ):
        add(flag, action="append", default=[], metavar="COLS", help=words)
    add("--weights", metavar="COL", help="the weight of each row")
    add("--groups", metavar="COL", help="rows with the same label here share a fold")
    add(
        "--exposure",
        metavar="COL",
        help="with --leaf poisson: the time or size that each count is for",
    )
    add(
        "--time",
        metavar="COL",
        help="the column that orders the rows, so that errors are for later ones; or none "
        "(default: the first date column)",
    )


def given_format(options: Namespace) -> dict[str, Any]:
    """Return the options that are fields of `Format`."""
    return {field.name: getattr(options, field.name) for field in fields(Format)}


def file_format(options: Namespace) -> Format:
    """Return how to read DATA."""
    return CommandFormat(**given_format(options))


def second_format(options: Namespace) -> Format:
    """Return how to read any other file."""
    return replace(SecondFormat(**given_format(options)), skip_lines=())
