"""From the command line to a verb and its options, or to a page of help."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from functools import partial
from typing import NoReturn

from .. import __version__
from ..errors import RegtreeError
from .file_options import format_options
from .verbs import VERBS, code_of

FIRST_STEPS = [
    "fit houses.csv --target price -o tree.svg -o tree.json",
    "predict tree.json new.csv --keep id --interval 0.9",
    "export tree.json -o tree.png -o tree.c",
]

HELP_FORMAT = partial(RawDescriptionHelpFormatter, width=79)
"""Without a width, argparse would import `shutil` on every run, to measure the terminal."""


class Parser(ArgumentParser):
    """Reports a mistake in one line, like any other bad input."""

    def error(self, message: str) -> NoReturn:
        raise RegtreeError(f"{message}. See `{self.prog} --help`.")


def examples(commands: list[str]) -> str:
    """Return the end of a help page."""
    return "examples:\n" + "\n".join(f"  regtree {command}" for command in commands)


def value(text: str) -> object:
    """Return a parameter's value, as typed for `tune` or the explorer, as Python would have it."""
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            continue
    return {"none": None, "true": True, "false": False}.get(text.lower(), text)


def parser_for(chosen: str | None) -> Parser:
    """Return the parser of one verb or, if that is no verb, a parser that lists them all."""
    parser = Parser(
        "regtree",
        description="Regression trees to read, draw and take anywhere.",
        epilog=examples(FIRST_STEPS),
        formatter_class=HELP_FORMAT,
    )
    parser.add_argument("--version", action="version", version=f"regtree {__version__}")
    subparsers = parser.add_subparsers(dest="verb", metavar="VERB")
    if chosen not in VERBS:
        for name, verb in VERBS.items():
            subparsers.add_parser(name, help=verb.summary)
        return parser
    files, summary = VERBS[chosen]
    its_examples, add_options, run = code_of(chosen)
    own = subparsers.add_parser(
        chosen,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=examples(its_examples),
        formatter_class=HELP_FORMAT,
        usage=f"regtree {chosen} {files} [options]",
        prog=f"regtree {chosen}",
    )
    add_options(own)
    format_options(own)  # every verb reads files, and few users need these, so they come last
    own.set_defaults(run=run)
    return parser
