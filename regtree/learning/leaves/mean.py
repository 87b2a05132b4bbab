"""What mean leaves need beyond `cart`: quick scores for groups of levels, and for multiway trees."""

from ...arithmetic.stats import Floats, picker
from ...inputs.dataset import Rows
from ..cart.cut import Cuts, ScoredCut, Sweep, best_cut, running_weights
from ..cart.search import runs
from .sweep import GeneralSweep, run_sums


class MeanSweep(GeneralSweep):
    """Scores every cut as `cart` does. A run of rows, such as a level, counts as one heavy row."""

    residuals, best_cut, scored = Sweep.residuals, Sweep.best_cut, Sweep.scored

    exhaustive_levels = 0  # the best subset is always a cut of the levels in order of their means

    def best_among(self, rows: Rows, cuts: Cuts, to_beat: float) -> ScoredCut | None:
        ends = [*cuts, len(rows)]
        sums, weights = run_sums(self.residuals, rows, ends), self.run_weights(rows, ends)
        best = self.best_between(sums, weights, to_beat)
        return ScoredCut(best.gain, cuts[best.left - 1]) if best else None

    def ranked(self, rows: Rows, ends: Cuts, to_beat: float) -> list[Rows]:
        sums, weights = run_sums(self.residuals, rows, ends), self.run_weights(rows, ends)
        by_mean = picker(sorted(range(len(ends)), key=lambda run: sums[run] / weights[run]))
        if not self.best_between(by_mean(sums), by_mean(weights), to_beat):
            return []
        return list(by_mean(runs(rows, ends)))

    def best_between(self, sums: Floats, weights: Floats, to_beat: float) -> ScoredCut | None:
        """Return the best cut between runs that have these sums of residuals."""
        order = range(len(sums))
        return best_cut(order, order, sums, running_weights(weights), 1, to_beat, self.tolerance)

    def errors(self, rows: Rows, ends: Cuts) -> Floats:
        """Use Welford's update: each row moves the running mean, and adds to the error."""
        data = self.sample.data
        errors, total, centre = [0.0], 0.0, 0.0
        for row in rows:
            weight = data.weights[row] if data.weights else 1.0
            step = data.targets[row] - data.targets[rows[0]] - centre
            total += weight
            centre += step * weight / total
            errors.append(errors[-1] + step * step * weight * (total - weight) / total)
        return picker(ends)(errors)
