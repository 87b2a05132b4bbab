"""What the page shows for one setting of its controls."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from regtree.data.table import Table
from regtree.errors import RegtreeError
from regtree.front.command.ranges import value
from regtree.front.estimator import RegressionTree
from regtree.front.evaluation import cross_validate, evaluate
from regtree.front.parameters import DEFAULTS, checked
from regtree.front.plotting import plot_fit
from regtree.learning.growth import Bud
from regtree.learning.leaves import LEAF_MODELS
from regtree.learning.watcher import Watcher
from regtree.outputs.notation import figure
from regtree.outputs.rules import rules_text

CONTROLS = ("leaf", "pruning", "max_depth", "min_samples_leaf", "min_gain")


class SupersededError(Exception):
    """The page has asked for something newer."""


@dataclass
class Request(Watcher):
    """Abandons a fit once its page has made a later request."""

    latest: dict[str, "Request"]
    page: str

    def settled(self, bud: Bud) -> None:
        if self.latest[self.page] is not self:
            raise SupersededError


@dataclass
class Explorer:
    """A table, the parameters to start from, and the words of the command that reads the table."""

    table: Table
    parameters: dict[str, object]
    command: list[str]
    latest: dict[str, Request] = field(default_factory=dict)

    def setup(self) -> dict[str, object]:
        """Return what the page needs to build its controls."""
        stump = RegressionTree(max_depth=0).fit(self.table.X, self.table.y, self.table.weights).root_.fit
        return {
            "title": f"{self.table.target} in {self.command[2]}",
            "features": self.table.feature_names,
            "leaves": list(LEAF_MODELS),
            "rows": stump.rows,
            "error": stump.error,
            "controls": {name: self.parameters[name] for name in CONTROLS},
        }

    def view(self, asked: Mapping[str, str]) -> dict[str, object]:
        """Fit the tree that the controls ask for. A bad value gets a message under its control's name."""
        page = asked.get("page", "")
        self.latest[page] = request = Request(self.latest, page)
        given = {name: value(asked.get(name, "").strip() or "none") for name in CONTROLS}
        problems = {}
        for name in CONTROLS:
            try:
                checked(DEFAULTS | {name: given[name]})
            except RegtreeError as error:
                problems[name] = str(error)
        if problems:
            return {"problems": problems}
        X, y, weights = self.table.X, self.table.y, self.table.weights
        tree = RegressionTree().set_params(**self.parameters | given).fit(X, y, weights, watcher=request)
        model = tree.model_
        sizes = [size for size in model.sizes if size.leaves == tree.n_leaves_]
        if sizes and model.power == 2 and weights is None:  # choosing the size has measured it already
            held_out = model.unit * sizes[0].cv_error ** 0.5
        else:
            held_out = cross_validate(tree, X, y, weights, watcher=request).rmse
        return {
            "problems": {},
            "leaves": tree.n_leaves_,
            "training": figure(evaluate(tree, X, y).rmse),
            "held_out": figure(held_out),
            "fit": plot_fit(tree, X, y, asked.get("feature") or None),
            "diagram": tree.to_svg(),
            "rules": rules_text(model),
            "model": tree.to_json(),
            "command": shlex.join([*self.command, *flags(tree.get_params())]),
        }


def flags(parameters: Mapping[str, object]) -> list[str]:
    """Return the command's options for these parameters.

    >>> flags({"max_depth": 3, "pruning": None, "leaf": "mean"})
    ['--max-depth', '3', '--pruning', 'none']
    """
    words = []
    for name, given in parameters.items():
        if given != DEFAULTS[name]:
            words += ["--" + name.replace("_", "-"), *([] if given is True else [str(given).lower()])]
    return words
