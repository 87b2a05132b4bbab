"""What `fit` says about the tree that it made."""

from dataclasses import dataclass

from ...model.schema import Feature
from ...model.tree import Tree
from ...outputs.notation import counted, figure, visible
from ..estimator import RegressionTree
from ..parameters import checked

LISTED_FEATURES = 40
"""More names of one kind than this would push the rest of the summary off the screen."""

HEADINGS = {"number": "Numbers", "date": "Dates", "category": "Categories"}


@dataclass(frozen=True)
class Summary:
    """A model, and how its size came about."""

    model: Tree
    sizing: str

    def __str__(self) -> str:
        model = self.model
        lines = [f"Target: {model.target}, from {counted(model.root.fit.rows, 'row')}"]
        for kind, heading in HEADINGS.items():
            if names := [described(feature) for feature in model.features if feature.kind == kind]:
                lines.append(f"{heading}: {', '.join(names[:LISTED_FEATURES])}")
            if len(names) > LISTED_FEATURES:
                lines[-1] += f" and {len(names) - LISTED_FEATURES} more"
        leaves = counted(len(model.leaves), "leaf", "leaves")
        lines.append(f"Tree: {leaves}, depth {model.depth}, {self.sizing}")
        return "\n".join(map(visible, lines))


def described(feature: Feature) -> str:
    """Name a feature, with the number of its levels."""
    if feature.levels:
        return f"{feature.name} ({counted(len(feature.levels), 'level')})"
    return feature.name


def summary(tree: RegressionTree, pruned_on: str | None) -> Summary:
    """Return the summary of a fitted tree."""
    model, settings = tree.model_, checked(tree.get_params())
    if pruned_on:
        sizing = f"pruned on {pruned_on}"
    elif model.held_out:
        error = f"{model.loss.measure} {figure(model.held_out.scores.error)}"
        sizing = f"sized by cross-validation; cross-validated {error}"
    elif settings.tests_itself:
        sizing = "sized by its own test; `compare` gives its cross-validated error"
    else:
        sizing = "pruned by --ccp-alpha" if settings.ccp_alpha else "not pruned"
    return Summary(model, sizing)
