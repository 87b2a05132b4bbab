"""What the page can ask for. Each question carries all the settings, so any order will do."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock

from ...api.estimator import RegressionTree
from ...api.evaluation import measured
from ...api.parameters import checked, given, training_data_for
from ...api.plots import leading
from ...errors import RegtreeError
from ...inputs.arguments import whole
from ...inputs.dataset import Dataset
from ...learning.cart.growth import Watcher
from ...learning.settings import LIMITS
from ...model.tree import Tree
from ...outputs.diagram.node_plots import NodePlots
from ...outputs.plots.plots import fit_plot
from ...outputs.report import PLOT_HEIGHT, PLOT_WIDTH, report_page
from ...outputs.report.contents import contents, programs
from ...outputs.text.rules import rules_text
from ...tables.table import Table
from ..ranges import value
from .command_line import command_line
from .controls import controls, parameters_for, problems
from .sizes import Errors, errors_by_depth, sizes_plot
from .turns import Page

Asked = Mapping[str, str]
"""The query of a request, such as {"max_depth": "3", "page": "0.81", "turn": "7"}."""

ANSWERS = (
    *("setup.json", "view.json", "sizes.svg", "fit.svg", "node.svg", "node.js", "predict.js"),
    *("tree.svg", "tree.json", "rules.txt", "report.html", "report-with-data.html"),
)
"""What the page asks for by itself, and then what it offers as downloads."""

KEPT_FITS = 8
"""So many trees are remembered, for their plots and downloads, and for the Back button."""


@dataclass
class Fitted:
    """An estimator, its training data, and its tree as `measured` on held-out rows."""

    estimator: RegressionTree
    data: Dataset
    measured: Tree

    @cached_property
    def plots(self) -> NodePlots:
        """Draws any node's rows."""
        return NodePlots(self.measured, self.data)


@dataclass
class Explorer:
    """A table, the parameters to start from, and the words of the command that reads the table."""

    table: Table
    parameters: dict[str, object]
    words: list[str]
    pages: dict[str, Page] = field(default_factory=dict)
    fits: dict[str, Fitted] = field(default_factory=dict)
    curves: dict[str, list[Errors]] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)

    def turn(self, asked: Asked) -> AbstractContextManager[Watcher]:
        """Note a request's turn, and return the context for its work. A download has no page."""
        number = whole("turn", value(asked.get("turn", "0")), 0)
        with self.lock:
            page = self.pages.setdefault(asked["page"], Page()) if "page" in asked else Page()
            page.latest = max(page.latest, number)
        return page.working_on(number)

    def fitted(self, asked: Asked) -> Fitted:
        """Return the tree that the controls ask for, which is fitted only once."""
        parameters = parameters_for(self.parameters, asked)
        turn = self.turn(asked)  # noted even if the tree is at hand, to end earlier work
        key = repr(parameters)
        if found := self.fits.get(key):
            return found
        with turn as watcher:
            found = fit(self.table, parameters, watcher)
        with self.lock:
            self.fits[key] = found
            if len(self.fits) > KEPT_FITS:
                del self.fits[next(iter(self.fits))]
        return found

    def setup(self) -> dict[str, object]:
        """Return what the page needs to build its controls."""
        return {
            "title": f"{self.table.target} in {self.words[2]}",
            "features": self.table.feature_names,
            "controls": controls(self.table, self.parameters),
        }

    def view(self, asked: Asked) -> dict[str, object]:
        """Return what the viewer shows, or else a message for each control with a bad value."""
        if found := problems(parameters_for(self.parameters, asked)):
            return {"problems": found}
        fitted = self.fitted(asked)
        parameters = fitted.estimator.get_params()
        return {
            "contents": contents(fitted.measured, given(parameters), fitted.data),
            "command": command_line(self.words[1:], parameters),
        }

    def sizes(self, asked: Asked) -> str:
        """Plot the present tree among those of each depth, which are measured only once."""
        fitted = self.fitted(asked)
        unlimited = fitted.estimator.get_params() | dict.fromkeys([*LIMITS, "pruning"])
        key = repr(unlimited)
        if key not in self.curves:
            with self.turn(asked) as watcher:
                self.curves[key] = errors_by_depth(fitted.data, checked(unlimited), watcher)
        return sizes_plot(self.curves[key], fitted.measured)

    def answer(self, name: str, asked: Asked) -> str:
        """Return the text of one of the `ANSWERS`."""
        if name == "setup.json":
            return json.dumps(self.setup())
        if name == "view.json":
            return json.dumps(self.view(asked))
        if name == "sizes.svg":
            return self.sizes(asked)
        return output(self.fitted(asked), name, asked)


def fit(table: Table, parameters: Mapping[str, object], watcher: Watcher) -> Fitted:
    """Fit a tree, and measure it on held-out rows."""
    data = training_data_for(parameters, table.X, table.y, **table.roles)
    estimator = measured(parameters, data, watcher)
    return Fitted(estimator, data, estimator.model_)


def output(fitted: Fitted, name: str, asked: Asked) -> str:
    """Return the plot, the program or the download of this name."""
    estimator, tree = fitted.estimator, fitted.measured
    match name:
        case "fit.svg":
            chosen = [asked["feature"]] if asked.get("feature") else []
            return fit_plot({"this tree": tree}, fitted.data, leading(tree, chosen)[0])
        case "node.svg":
            number = whole("node", value(asked.get("node", "")), 0)
            if number < tree.root.size:
                return fitted.plots.svg(number, PLOT_WIDTH, PLOT_HEIGHT)
        case "tree.svg":
            return estimator.to_svg(max_depth=None)
        case "tree.json":
            return estimator.to_json()
        case "rules.txt":
            return rules_text(tree)
        case "report.html":
            return report_page(tree, given(estimator.parameters_), None, None)
        case "report-with-data.html":
            return report_page(tree, given(estimator.parameters_), fitted.data, None)
        case _ if program := programs(tree).get(name):
            return program
    raise RegtreeError(f"This tree has no such {name}.")
