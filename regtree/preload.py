"""`import regtree.preload` loads now all that the library would load on first use.

The library puts off most imports, so that a program starts quickly. But an import opens files, and
a sandbox may forbid that once it has started. Import this module before then.
"""

# ruff: noqa: F401

import difflib  # for "Did you mean ...?"
import html  # for tables in a notebook
import random

from .front import (
    drawing,
    evaluation,
    importing,
    loading,
    narration,
    plotting,
    reading,
    selection,
)
from .learning.leaves import linear, ols, poisson, quantile
from .outputs import code, explanation, rules

random.Random("text")  # newer Pythons import a hash function when a seed is first given as text
