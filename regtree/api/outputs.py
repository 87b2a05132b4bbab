"""The methods that turn a fitted tree into text, pictures and code.

Each output is imported when it is first asked for, which keeps a program's start quick.
"""

import sys
from typing import TYPE_CHECKING

from ..errors import RegtreeError
from ..inputs.checks import prediction_row
from ..model.tree import Tree

if TYPE_CHECKING:
    from typing import Unpack

    import graphviz

    from ..outputs.canvas import Svg
    from ..outputs.diagram.diagram import DiagramOptions
    from ..outputs.text.explanation import Explanation
    from ..outputs.text.rules import Rule


class Outputs:
    """The part of `RegressionTree` that only reads its `model_`."""

    model_: Tree

    # Text

    def rules(self) -> list[Rule]:
        """Return a rule for each leaf, left to right."""
        from ..outputs.text.rules import rules

        return rules(self.model_)

    def print_rules(self) -> None:
        """Print the rules, one to a line."""
        from ..outputs.text.rules import rules_text

        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(rules_text(self.model_).encode(encoding, "backslashreplace").decode(encoding), end="")

    def to_text(self) -> str:
        """Return the tree with a line for each node."""
        from ..outputs.text.rules import tree_text

        return tree_text(self.model_)

    def explain(self, row: object) -> Explanation:
        """Return one row's path, with what each step does to its prediction."""
        from ..outputs.text.explanation import explanation

        return explanation(self.model_, prediction_row(self.model_.schema, row))

    # Pictures

    def to_svg(self, **options: Unpack[DiagramOptions]) -> Svg:
        """Return the diagram as SVG. With `data=(X, y)`, each box has a plot of its rows."""
        from ..outputs.diagram.layout import diagram_of
        from ..outputs.diagram.tree_svg import to_svg

        return to_svg(diagram_of(self.model_, options))

    def to_dot(self, **options: Unpack[DiagramOptions]) -> str:
        """Return the diagram in Graphviz's language."""
        from ..outputs.diagram.flowcharts import to_dot
        from ..outputs.diagram.layout import diagram_of

        return to_dot(diagram_of(self.model_, options))

    def to_mermaid(self, **options: Unpack[DiagramOptions]) -> str:
        """Return the diagram in Mermaid's language, for a Markdown page."""
        from ..outputs.diagram.flowcharts import to_mermaid
        from ..outputs.diagram.layout import diagram_of

        return to_mermaid(diagram_of(self.model_, options))

    def to_graphviz(self, **options: Unpack[DiagramOptions]) -> graphviz.Source:
        """Return the diagram as an object of the optional `graphviz` package."""
        try:
            import graphviz
        except ImportError:
            raise RegtreeError(
                "This needs the graphviz package: run `pip install graphviz`."
            ) from None
        return graphviz.Source(self.to_dot(**options))

    def _repr_svg_(self) -> str | None:
        return str(self.to_svg()) if hasattr(self, "model_") else None

    # Code

    def to_python(self) -> str:
        """Return a Python function that predicts as this tree does, with no imports."""
        from ..outputs.code import Python

        return Python(self.model_).program()

    def to_javascript(self) -> str:
        """Return an ES module that exports `predict`."""
        from ..outputs.code import JavaScript

        return JavaScript(self.model_).program()

    def to_c(self, name: str = "predict", precision: str = "double", header: bool = False) -> str:
        """Return a C function of this name, in "double" or "float". A header also suits C++."""
        from ..outputs.code import C

        return C(self.model_, name, precision, header).program()

    def to_sql(self, dialect: str = "sqlite", *, node: bool = False) -> str:
        """Return one SQL expression: the prediction or, with `node`, the node's number."""
        from ..outputs.code import Sql

        return Sql(self.model_, dialect, node).program()
