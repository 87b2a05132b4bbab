"""Only a page's latest settings are worth any work.

Each change of settings is a turn. The page numbers them, because its requests need not arrive in
the order in which it made them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock

from ...learning.cart.growth import Watcher


class SupersededError(Exception):
    """The page has asked for something newer."""


@dataclass
class Page:
    """One open page: its latest turn, and a lock that lets it fit one thing at a time."""

    latest: int = 0
    fitting: Lock = field(default_factory=Lock)

    @contextmanager
    def working_on(self, turn: int) -> Iterator[Watcher]:
        """Wait for earlier work to end, and yield what abandons this work after a later turn.

        A dragged slider makes many turns. All but the last are then dropped before they begin.
        """

        def check(node: object = None) -> None:
            if turn < self.latest:
                raise SupersededError

        with self.fitting:
            check()
            yield check
