"""What a fitted tree can say about itself: its attributes, text, pictures, JSON and code.

Each output is imported when it is first asked for, which keeps `import regtree` quick.
"""

import os
import sys
from typing import TYPE_CHECKING, Literal, TypedDict

from ..errors import RegtreeError, suggestion
from ..inputs.checks import held_out_data, prediction_row
from ..model.nodes import Node
from ..model.tree import Size, Tree

if TYPE_CHECKING:
    import graphviz
    from typing_extensions import Unpack

    from ..outputs.pictures.diagram import Diagram
    from ..outputs.pictures.svg import Svg
    from ..outputs.rules import Explanation, Rule


class DiagramOptions(TypedDict, total=False):
    """The options of every method that draws. docs/diagrams.md describes them."""

    data: tuple[object, object] | None
    highlight: object
    max_depth: int | Literal["auto"] | None
    direction: str
    title: str | None
    font: str | None


class NotFittedError(RegtreeError, AttributeError):
    """The tree was used before `fit`."""


class FittedTree:
    """The half of `RegressionTree` that only reads the model."""

    model_: Tree
    parameters_: dict[str, object]

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            if name != "model_" and not (name.endswith("_") and hasattr(FittedTree, name)):
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            kind = NotFittedError
            if sklearn := sys.modules.get("sklearn.exceptions"):  # its tools catch their own class
                kind = type("NotFittedError", (kind, sklearn.NotFittedError), {})
            raise kind("This tree is not fitted yet. Call fit(X, y) first.")

    @property
    def root_(self) -> Node:
        """The top node."""
        return self.model_.root

    @property
    def n_leaves_(self) -> int:
        """The number of leaves."""
        return len(self.model_.leaves)

    @property
    def n_nodes_(self) -> int:
        """The number of branches and leaves."""
        return len(self.model_.nodes)

    @property
    def depth_(self) -> int:
        """The number of branches on the longest path."""
        return self.model_.depth

    @property
    def feature_names_in_(self) -> list[str]:
        """The names of the features, in order."""
        return [feature.name for feature in self.model_.features]

    @property
    def n_features_in_(self) -> int:
        """The number of features."""
        return len(self.model_.features)

    @property
    def feature_importances_(self) -> list[float]:
        """Each feature's share of the training error that the tree removes."""
        return self.model_.importances()

    @property
    def cv_table_(self) -> list[Size]:
        """The sizes that cross-validation chose among, smallest first; empty if it was not used."""
        return list(self.model_.sizes)

    def rules(self) -> list["Rule"]:
        """Return a rule for each leaf, left to right.

        >>> from regtree import RegressionTree
        >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
        >>> tree.rules()
        [<Rule Feature0 < 2.5000 => 5.0000>, <Rule Feature0 >= 2.5000 => 9.0000>]
        """
        from ..outputs.rules import rules

        return rules(self.model_)

    def print_rules(self) -> None:
        """Print the rules, one to a line."""
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(self._text("txt").encode(encoding, "backslashreplace").decode(encoding), end="")

    def to_text(self) -> str:
        """Return the tree with a line for each node.

        >>> from regtree import RegressionTree
        >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
        >>> print(tree.to_text())
        all rows: 7.0000 (4 rows, spread 2.1213)
        |-- Feature0 < 2.5000 => 5.0000 (2 rows, spread 1.0000)
        `-- Feature0 >= 2.5000 => 9.0000 (2 rows, spread 0.0000)
        """
        from ..outputs.rules import tree_text

        return tree_text(self.model_).rstrip("\n")

    def explain(self, row: object) -> "Explanation":
        """Return one row's path, with what each step does to its prediction.

        >>> from regtree import RegressionTree
        >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
        >>> tree.explain([1]).steps
        (Step(text='Feature0 < 2.5000', value='1.0000', change=-2.0),)
        """
        from ..outputs.rules import explanation

        return explanation(self.model_, prediction_row(self.model_, row))

    def _diagram(self, options: DiagramOptions) -> "Diagram":
        from ..outputs.pictures.diagram import Diagram, Options

        tree, data, row = self.model_, options.get("data"), options.get("highlight")
        for name in options.keys() - DiagramOptions.__annotations__.keys():
            raise RegtreeError(
                f"There is no option {name!r}. {suggestion(name, DiagramOptions.__annotations__)}"
            )
        if data is not None and not (isinstance(data, (tuple, list)) and len(data) == 2):
            raise RegtreeError("data must be the pair (X, y).")
        return Diagram(
            tree,
            Options(
                None if data is None else held_out_data(tree, *data),
                None if row is None else prediction_row(tree, row),
                options.get("max_depth", "auto"),
                options.get("direction", "top-down"),
                options.get("title"),
                options.get("font"),
            ),
        )

    def to_svg(self, **options: "Unpack[DiagramOptions]") -> "Svg":
        """Return the diagram as SVG. With `data=(X, y)`, each box has a plot of its rows.

        >>> from regtree import RegressionTree
        >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
        >>> "≥ 2.5" in tree.to_svg(direction="left-right")
        True
        """
        from ..outputs.pictures.tree_svg import to_svg

        return to_svg(self._diagram(options))

    def _repr_svg_(self) -> str | None:
        return str(self.to_svg()) if hasattr(self, "model_") else None

    def to_dot(self, **options: "Unpack[DiagramOptions]") -> str:
        """Return the diagram in Graphviz's language."""
        from ..outputs.pictures.tree_dot import to_dot

        return to_dot(self._diagram(options))

    def to_graphviz(self, **options: "Unpack[DiagramOptions]") -> "graphviz.Source":
        """Return the diagram as an object of the optional `graphviz` package."""
        from ..outputs.pictures.tree_dot import to_graphviz

        return to_graphviz(self.to_dot(**options))

    def to_json(self) -> str:
        """Return the model as JSON, which `from_json` reads."""
        from ..outputs.saving.writing import to_json

        return to_json(self.model_, self.parameters_)

    def to_python(self) -> str:
        """Return a Python function that predicts as this tree does, with no imports.

        >>> from regtree import RegressionTree
        >>> tree = RegressionTree(max_depth=1).fit([[1], [2], [3], [4]], [4, 6, 9, 9])
        >>> exec(tree.to_python(), scope := {})
        >>> scope["predict"]([4])
        9.0
        """
        return self._text("py")

    def to_javascript(self) -> str:
        """Return an ES module that exports `predict`."""
        return self._text("js")

    def to_c(self) -> str:
        """Return a C99 file that defines `struct row` and `predict`."""
        return self._text("c")

    def to_sql(self, dialect: str = "sqlite") -> str:
        """Return one SQL expression, for "sqlite", "duckdb" or "postgresql"."""
        from ..outputs.code.sql import Sql

        return Sql(self.model_, dialect).program()

    def _text(self, extension: str, **options: "Unpack[DiagramOptions]") -> str:
        """Return the text that belongs in a file with this extension."""
        if extension == "txt":
            from ..outputs.rules import rules_text

            return rules_text(self.model_)
        if extension == "json":
            return self.to_json()
        if extension in ("svg", "dot"):
            return self.to_svg(**options) if extension == "svg" else self.to_dot(**options)
        from ..outputs.code import LANGUAGES

        return LANGUAGES[checked_extension(f"tree.{extension}")](self.model_).program()

    def content(
        self, path: "str | os.PathLike[str]", **options: "Unpack[DiagramOptions]"
    ) -> str | bytes:
        """Return what `render` would write to this path."""
        if (extension := checked_extension(path)) not in ("png", "pdf"):
            return self._text(extension, **options)
        from ..outputs.pictures.tree_dot import rendered

        return rendered(self.to_dot(**options), extension)

    def render(self, path: "str | os.PathLike[str]", **options: "Unpack[DiagramOptions]") -> None:
        """Write the file that the extension asks for. Only .png and .pdf need Graphviz."""
        from ..files import write

        write(path, self.content(path, **options))

    def save(self, path: "str | os.PathLike[str]") -> None:
        """Write the model as JSON, which `load` reads. A failure leaves an older file whole."""
        from ..files import write

        write(path, self.to_json())


def checked_extension(path: "str | os.PathLike[str]") -> str:
    """Return a path's extension, which must be one that a tree can be written as."""
    extension, known = (
        os.path.splitext(path)[1][1:].lower(),
        ["json", "txt", "dot", "svg", "png", "pdf"],
    )
    if extension not in known:
        from ..outputs.code import LANGUAGES

        if extension not in LANGUAGES:
            raise RegtreeError(
                f"Cannot tell what to write to {os.fspath(path)!r}. "
                f"End its name in .{', .'.join([*known, *LANGUAGES])}."
            )
    return extension
