"""`regtree explore`: open a page with controls for the tree."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from ...tables.format import Format
from ...tables.table import ROLES
from ..explorer import serve
from ..explorer.answers import Explorer
from ..file_options import option_words
from ..tables import training
from ..tree_options import TIME_WORDS, estimator, tree_options

EXAMPLES = ["explore houses.csv --target price"]


def add_options(parser: ArgumentParser) -> None:
    """Add the options of this verb."""
    tree_options(parser)
    add = parser.add_argument_group("the page").add_argument
    add("--port", type=int, default=0, help="(default: any free one)")
    add("--no-browser", action="store_true", help="only print the address")


def run(options: Namespace) -> None:
    """Serve the page until Ctrl-C."""
    parameters = estimator(options).get_params()
    if options.n_jobs < 0:
        parameters["n_jobs"] = None  # each move of a slider would start processes, beside threads
    explorer = Explorer(training(options), parameters, reproduction(options))
    serve(explorer, options.port, open_browser=not options.no_browser)


def reproduction(options: Namespace) -> list[str]:
    """Return the words of a `fit` command that reads the same table."""
    words = ["regtree", "fit", options.data]
    columns = "target", "features", "ignore", "categorical", *ROLES
    for name in (*columns, *(field.name for field in fields(Format))):
        value = getattr(options, name)
        if name == "time" and value in TIME_WORDS:
            continue  # it is among the tree's parameters
        if value or (name == "header" and value is not None):
            words += option_words(name, value)
    return words
