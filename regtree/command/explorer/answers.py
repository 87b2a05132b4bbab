"""What the page can ask for. Each question carries all the settings, so any order will do.

Only a page's latest settings are worth any work. Each change of them is a *turn*. The page numbers
its turns, because its requests need not arrive in the order in which it made them.
"""

import json
from collections.abc import Mapping
from math import inf, log10
from threading import Lock

from ...api.estimator import RegressionTree
from ...api.evaluation import measured
from ...api.parameters import checked, given, training_data_for
from ...api.plots import leading
from ...api.rendering import content
from ...api.selection import Trial, tune
from ...errors import RegtreeError
from ...inputs.arguments import whole
from ...learning.cart.growth import Watcher
from ...learning.leaves import LEAVES
from ...learning.settings import LIMITS
from ...model.tree import Tree
from ...outputs.canvas import INK, haloed, label
from ...outputs.lettering import abbreviated
from ...outputs.plots.figure import Figure
from ...outputs.plots.plots import fit_plot
from ...outputs.plots.scales import axis_over
from ...outputs.report.contents import NAME_WIDTH, Report
from ...outputs.report.overview import overview
from ...outputs.text.notation import counted
from ...tables.table import Table
from ..parser import value
from .controls import command_line, parameters_for, problems

type Asked = Mapping[str, str]
"""The query of a request, such as {"max_depth": "3", "page": "0.81", "turn": "7"}."""

ANSWERS = """setup.json view.json sizes.svg fit.svg node.svg node.js predict.js
tree.svg tree.json rules.txt report.html report-with-data.html""".split()
"""What the page asks for by itself, and then what it offers as downloads."""

KEPT_FITS = 8
"""So many trees are remembered, for their plots and downloads, and for the Back button."""

DEEPEST, DEEPEST_EQUATIONS = 15, 6
"""By this depth nearly any tree has overfitted. Equations do so sooner, and take longer to fit."""

HIGHEST = 2
"""The curve's scale ends at this many times one leaf's error: equations can miss by any amount."""

DEPTH_ROOM = 20
"""The pixels from a dot to its depth's number, and between two such numbers."""


class SupersededError(Exception):
    """The page has asked for something newer."""


class Explorer:
    """A table, the parameters to start from, and the words of the command that reads the table."""

    def __init__(self, table: Table, parameters: Mapping[str, object], words: list[str]) -> None:
        self.table, self.parameters, self.words = table, parameters, words
        self.latest_turns: dict[str, int] = {}
        self.fits: dict[str, tuple[RegressionTree, Report]] = {}
        self.curves: dict[str, list[Trial]] = {}
        self.lock = Lock()

    def turn(self, asked: Asked) -> Watcher:
        """Note a request's turn, and return what abandons its work after a later one."""
        page, number = asked.get("page", ""), whole("turn", value(asked.get("turn", "0")), 0)
        with self.lock:
            self.latest_turns[page] = max(self.latest_turns.get(page, 0), number)

        def check(node: object) -> None:
            if number < self.latest_turns[page]:
                raise SupersededError

        check(None)
        return check

    def fitted(self, asked: Asked) -> tuple[RegressionTree, Report]:
        """Return the tree that the controls ask for, with held-out errors. It is fitted once."""
        parameters, table = parameters_for(self.parameters, asked), self.table
        watcher, key = self.turn(asked), repr(parameters)
        if found := self.fits.get(key):
            return found
        try:
            data = training_data_for(parameters, table.X, table.y, **table.roles)
        except RegtreeError as error:
            problem = f"{parameters['leaf']} leaves cannot predict {table.target}"
            raise RegtreeError(f"With these settings, {problem}. {error}") from None
        tree = measured(parameters, data, watcher)
        found = tree, Report(tree.model_, given(parameters), {"data": table})
        self.fits = dict([*self.fits.items(), (key, found)][-KEPT_FITS:])
        return found

    def view(self, asked: Asked) -> dict[str, object]:
        """Return what the viewer shows, or else a message for each control with a bad value."""
        if found := dict(problems(parameters_for(self.parameters, asked))):
            return {"problems": found}
        tree, report = self.fitted(asked)
        return {
            "overview": overview(report),
            "contents": report.contents(),
            "command": command_line(self.words[1:], tree.parameters_),
            "rootError": tree.root_.fit.error,
        }

    def curve(self, parameters: dict[str, object], watcher: Watcher) -> list[Trial]:
        """Return the errors of the tree of each depth, with no other limit. It is measured once."""
        unlimited, table = parameters | dict.fromkeys([*LIMITS, "pruning"]), self.table
        key = repr(unlimited)
        if key not in self.curves:
            deepest = DEEPEST_EQUATIONS if checked(unlimited).leaf.has_equations else DEEPEST
            tree, grid = RegressionTree().set_params(**unlimited), {"max_depth": range(deepest + 1)}
            tuning = tune(tree, table.X, table.y, grid, watcher=watcher, **table.roles)
            self.curves[key] = tuning.trials
        return self.curves[key]

    def answer(self, name: str, asked: Asked) -> str:
        """Return the text of one of the `ANSWERS`."""
        if name == "setup.json":
            names = self.table.feature_names
            setup = {
                "title": f"{self.table.target} in {self.words[2]}",
                "features": list(zip(abbreviated(names, NAME_WIDTH), names)),
                "leaves": ["poisson"] if self.table.exposure else LEAVES,  # no other takes one
                "start": self.parameters,
            }
            return json.dumps(setup)
        if name == "view.json":
            return json.dumps(self.view(asked))
        tree, report = self.fitted(asked)
        assert report.plots
        match name:
            case "sizes.svg":
                return sizes_plot(self.curve(tree.get_params(), self.turn(asked)), report.tree)
            case "fit.svg":
                feature = leading(report.tree, filter(None, [asked.get("feature")]))[0]
                return fit_plot({"this tree": report.tree}, report.plots.data, feature)
            case "node.svg":
                number = whole("node", value(asked.get("node", "")), 0)
                if number < tree.n_nodes_:
                    return report.plots.svg(number)
            case "report-with-data.html":
                return tree.to_html(self.table)
            case "report.html":
                return tree.to_html()
            case "tree.svg" | "tree.json" | "rules.txt":
                return str(content(tree, name, {"max_depth": None}))
            case _ if name in report.programs:
                return report.programs[name]
        raise RegtreeError(f"This tree has no such {name}.")


def sizes_plot(curve: list[Trial], tree: Tree) -> str:
    """Return the errors of each depth against the number of leaves, with a mark for this tree."""
    assert tree.held_out
    held_out = [(log10(trial.leaves), trial.held_out_error) for trial in curve]
    training = [(log10(trial.leaves), trial.training_error) for trial in curve]
    leaves = len(tree.leaves)
    present = log10(leaves), tree.held_out.scores.error
    tame = [(size, min(error, HIGHEST * curve[0].held_out_error)) for size, error in held_out]
    sizes, errors = zip(*tame, *training, present)
    names = "leaves", tree.loss.measure
    figure = Figure(axis_over(sizes, is_log=True), axis_over(errors), names, "Error against size")
    figure.curves({"held-out": held_out, "training": training})
    figure.dots(held_out, INK)
    free = -inf
    for depth, point in enumerate(held_out):
        x, y = figure.place(*point)
        if x > free:  # deep trees are of much the same size
            figure.parts.append(haloed(label(str(depth), x, y + DEPTH_ROOM, class_="depth")))
            free = x + DEPTH_ROOM
    figure.mark(present, f"this tree: {counted(leaves, 'leaf', 'leaves')}")
    figure.notes.append("Each number is the depth of an unpruned tree.")
    return figure.svg()
