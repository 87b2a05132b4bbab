"""Results that are tables and sentences: as text for a terminal, and as HTML for a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .notation import aligned


class Grid(NamedTuple):
    """Rows of text, with so many columns flush `left`. The first row may be a header."""

    rows: Sequence[Sequence[str]]
    left: int = 1
    has_header: bool = True


type Section = Grid | str


class Tabular(ABC):
    """A result that shows itself."""

    @abstractmethod
    def parts(self) -> Iterator[Section]:
        """Yield the tables and the sentences."""

    def __repr__(self) -> str:
        return "\n\n".join(
            part if isinstance(part, str) else aligned(part.rows, part.left)
            for part in self.parts()
        )

    def _repr_html_(self) -> str:
        return "\n".join(map(as_html, self.parts()))


def as_html(part: Section) -> str:
    """Return a table or a paragraph. The class keeps a notebook from reading $ as mathematics."""
    from html import escape

    if isinstance(part, str):
        return f'<p class="tex2jax_ignore">{escape(part)}</p>'
    lines = []
    for number, row in enumerate(part.rows):
        tag = "th" if part.has_header and number == 0 else "td"
        sides = ["left"] * part.left + ["right"] * len(row)
        cells = (f'<{tag} style="text-align: {s}">{escape(c)}</{tag}>' for s, c in zip(sides, row))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f'<table class="tex2jax_ignore">{"".join(lines)}</table>'
