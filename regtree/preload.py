"""`import regtree.preload` loads now all that the library would load on first use.

The library puts off most imports, so that a program starts quickly. But an import opens files, and
a sandbox may forbid that once it has started. Import this module before then.
"""

# ruff: noqa: F401

import difflib  # for "Did you mean ...?"
import html  # for tables in a notebook
import random

from .api import evaluation, plots, read_table, selection, steps, trees
from .learning.leaves import linear, ols, poisson, quantile
from .outputs import code
from .outputs.diagram import options
from .outputs.text import explanation, rules

random.Random("text")  # newer Pythons import a hash function when a seed is first given as text
