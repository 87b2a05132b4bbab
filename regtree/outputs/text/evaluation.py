"""How good some predictions are, over all their rows and leaf by leaf."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan, nan
from operator import sub
from typing import NamedTuple

from ...arithmetic.stats import ROUNDING, mean, picker
from ...inputs.dataset import Dataset
from ...model.held_out import Scores, scores
from ...model.paths import Place, Traffic
from ...model.schema import UNSEEN
from ...model.tree import Tree
from .explanation import COVERAGE
from .notation import Notation, counted, significant, visible
from .rules import Rule, rules
from .tabular import Grid, Section, Tabular


class LeafScores(NamedTuple):
    """The rows that end at one node, and how they compare with what it predicts.

    `actual` is the mean target, with its `standard_error`, or else the quantile that the tree aims
    at. `error` is the typical error by the tree's own loss. A figure that is not known is NaN.
    """

    node: int
    rows: int
    prediction: float
    actual: float
    standard_error: float
    error: float
    rule: Rule


@dataclass(frozen=True, repr=False)
class Evaluation(Tabular, Scores):
    """Scores that print as a table. `measure` is the name of `error`, such as "RMSE".

    `unseen` counts, by column, the rows with a level that training never saw. `leaves` has the
    scores of each leaf, if those were asked for. `checks` shows whether a quantile or a Poisson
    tree aims too high or too low on the whole, and for any other `bias` does: it is the mean of
    prediction - target. `baseline` is the error of one value for all rows, and `inside` is the
    share of the rows that lie within their 90% intervals. A figure that is not known is None.
    """

    measure: str
    aim: str
    baseline: float | None = None
    bias: float | None = None
    inside: float | None = None
    unseen: Mapping[str, int] = field(default_factory=dict)
    leaves: Sequence[LeafScores] = ()
    checks: Mapping[str, float] = field(default_factory=dict)

    def figures(self) -> dict[str, str]:
        """Return each measure as text, by name."""
        measures = {
            "RSS": self.rss,
            "RMSE": self.rmse,
            "MAE": self.mae,
            "largest error": self.largest_error,
            "R squared": self.r_squared,
            "correlation": self.correlation,
            "bias": self.bias,
        }
        if self.measure not in measures:  # those would judge the tree by what it does not aim at
            measures = {self.measure: self.error, **self.checks}
        return {name: written(value) for name, value in measures.items() if value is not None}

    def parts(self) -> Iterator[Section]:
        lines = {"rows": f"{self.rows:,}"} | self.figures()
        if self.baseline is not None:
            lines[f"{self.measure} of guessing {self.aim}"] = written(self.baseline)
        if self.inside is not None:
            lines[f"inside the {COVERAGE:.0%} intervals"] = f"{self.inside:.1%}"
        yield Grid(list(lines.items()), has_header=False)
        if self.unseen:
            columns = (f"{name} ({counted(rows, 'row')})" for name, rows in self.unseen.items())
            yield visible(f"There were unseen levels in {', '.join(columns)}.")
        if self.leaves:
            table = [["node", "rows", "prediction", "actual", "standard error", self.measure]]
            where = [["node", "rule"]]
            for node, rows, *figures, rule in self.leaves:
                table.append([str(node), str(rows), *map(written, figures)])
                where.append([str(node), rule.notation.conditions(rule.conditions) or "always"])
            yield Grid(table, left=0)
            yield Grid(where, left=2)


def written(value: float) -> str:
    """Write a figure that may not exist."""
    return "none" if isnan(value) else significant(value)


def held_out_evaluation(tree: Tree) -> Evaluation:
    """Return the errors that a tree has from held-out rows."""
    assert tree.held_out is not None
    found, baseline, loss = tree.held_out.scores, tree.held_out.baseline, tree.loss
    return Evaluation(**vars(found), measure=loss.measure, aim=loss.aim, baseline=baseline)


def evaluation(tree: Tree, data: Dataset) -> Evaluation:
    """Return a tree's errors on these rows."""
    loss, targets, weights = tree.loss, data.targets, data.weights
    predicted = tree.predictions(data.rows)
    found = scores(loss, targets, predicted, weights)
    bias = mean(list(map(sub, predicted, targets)), weights)
    guessed = [tree.root.fit.value] * len(targets)
    unseen = {
        feature.name: column.count(UNSEEN)
        for feature, column in zip(tree.features, data.columns)
        if feature.kind == "category" and UNSEEN in column
    }
    return Evaluation(
        **vars(found),
        measure=loss.measure,
        aim=loss.aim,
        baseline=scores(loss, targets, guessed, weights).error,
        bias=bias if abs(bias) > ROUNDING * found.rmse else 0.0,
        inside=share_inside(tree, data),
        unseen=unseen,
        checks=loss.checks(targets, predicted, weights),
    )


def share_inside(tree: Tree, data: Dataset) -> float | None:
    """Return the share of the rows that lie within their intervals, if the tree has any."""
    if not tree.held_out or tree.held_out.most_coverage < COVERAGE:
        return None
    intervals = tree.intervals(data.rows, COVERAGE, data.exposures)
    is_inside = [float(low <= y <= high) for y, (low, high) in zip(data.targets, intervals)]
    return mean(is_inside, data.row_weights)


def leaf_scores(tree: Tree, data: Dataset) -> list[LeafScores]:
    """Return the scores of each rule. One that only unseen levels reach is there if some did."""
    traffic = Traffic(tree.root, data.rows)
    notation = Notation(tree)
    found = []
    for rule in rules(tree):
        rows = traffic.ending_at(Place(tree.nodes[rule.node], rule.node))
        if not rows:
            if notation.is_reachable(rule.conditions):
                found.append(LeafScores(rule.node, 0, rule.fit.value, nan, nan, nan, rule))
            continue
        pick = picker(rows)
        targets, weights = pick(data.targets), data.weights and pick(data.weights)
        predicted = tree.predictions(pick(data.rows))
        actual, uncertainty = tree.loss.actual(targets, weights)
        found.append(
            LeafScores(
                node=rule.node,
                rows=len(rows),
                prediction=mean(predicted, weights),
                actual=actual,
                standard_error=uncertainty,
                error=tree.loss.typical(mean(tree.loss.errors(targets, predicted), weights)),
                rule=rule,
            )
        )
    return found
