"""`import regtree.preload` loads now all that the library would load on first use.

The library puts off most imports, so that a program starts quickly. But an import opens files, and
a sandbox may forbid that once it has started. Import this module before then.
"""

import difflib  # noqa: F401 (for "Did you mean ...?")
import encodings.utf_16_le  # noqa: F401 (to measure text as Mermaid does)
import random
from importlib import import_module
from pkgutil import walk_packages

from . import api, learning, outputs

for layer in api, learning, outputs:
    for module in walk_packages(layer.__path__, f"{layer.__name__}."):
        import_module(module.name)

random.Random("text")  # the first seed that is text imports a hash function
