"""The options that say how to read a file, and which of its columns to use."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from ...tables.text import Format


def lines(text: str) -> list[int]:
    """Read line numbers, such as 1-3,345."""
    spans = [list(map(int, part.split("-"))) for part in text.split(",")]
    return [line for span in spans for line in range(span[0], min(span[-1], span[0] + 10**6) + 1)]


def format_options(parser: ArgumentParser) -> None:
    """Add how to read files."""
    add = parser.add_argument_group(
        "reading files (found out where the file leaves no doubt)"
    ).add_argument
    add("--encoding", help="such as cp1252 or utf-16 (default: utf-8)")
    add("--separator", metavar="CHAR", help="a character, tab or space")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add(
        "--no-header",
        action="store_false",
        default=None,
        dest="header",
        help="the first row is data",
    )
    add(
        "--missing",
        action="append",
        default=[],
        metavar="WORD",
        help="one more way to write a missing value",
    )
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--date-format", metavar="FORMAT", help="as for strptime, such as %%d/%%m/%%Y")
    add(
        "--skip-lines",
        type=lines,
        default=(),
        metavar="N,N-N",
        help="lines of DATA to pass over, such as units or totals",
    )


def column_options(parser: ArgumentParser) -> None:
    """Add the part that each column plays."""
    add = parser.add_argument_group(
        "columns (by name, or by position from 0; commas between several)"
    ).add_argument
    add("--target", metavar="COL", help="what to predict (default: the last column)")
    add("--features", action="append", default=[], metavar="COLS", help="use only these")
    add("--ignore", action="append", default=[], metavar="COLS", help="leave these out")
    add(
        "--categorical",
        action="append",
        default=[],
        metavar="COLS",
        help="numbers that are codes of categories",
    )
    add("--weights", metavar="COL", help="the weight of each row")


def file_format(options: Namespace) -> Format:
    """Return how to read DATA."""
    return Format(**{field.name: getattr(options, field.name) for field in fields(Format)})


def reproduction(options: Namespace) -> list[str]:
    """Return the words of a `fit` command that reads the same table."""
    words = ["regtree", "fit", options.data]
    for name in (
        "target",
        "features",
        "ignore",
        "categorical",
        "weights",
        *(field.name for field in fields(Format)),
    ):
        flag, value = "--" + name.replace("_", "-"), getattr(options, name)
        if isinstance(value, bool):
            words.append(flag if value else "--no-header")
        elif name == "skip_lines" and value:
            words += flag, ",".join(map(str, value))
        elif value:
            for each in [value] if isinstance(value, str) else value:
                words += [f"{flag}={each}"] if each.startswith("-") else [flag, each]
    return words
