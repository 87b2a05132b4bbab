"""A leaf model of your own: a parabola in the first feature."""

from dataclasses import dataclass

from regtree import LeafModel, RegressionTree, Sample
from regtree.arithmetic.solver import coefficients, factor, gram


@dataclass(frozen=True)
class Parabola:
    a: float
    b: float
    c: float

    def predict(self, row):
        return self.a + self.b * row[0] + self.c * row[0] ** 2

    def __str__(self):
        return f"{self.a:.4f} {self.b:+.4f} x {self.c:+.4f} x^2"


class QuadraticLeaf(LeafModel):
    def fit(self, sample: Sample) -> Parabola:
        x = sample.column(0)
        columns = [[1.0] * len(x), x, [value**2 for value in x], sample.targets]
        return Parabola(*coefficients(factor(gram(columns))))

    def min_rows(self, data) -> int:
        return 6


if __name__ == "__main__":
    print("Generated data: a ball that is dropped, and bounces.")
    xs = [step / 10 for step in range(40)]
    heights = [20 - 5 * x**2 if x < 1.95 else 15 * (x - 1.9) - 5 * (x - 1.9) ** 2 for x in xs]
    RegressionTree(leaf=QuadraticLeaf()).fit({"x": xs}, heights).print_rules()
