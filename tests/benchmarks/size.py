"""Count the package's name, operator and number tokens, so that layout and prose cost nothing.

python -m tests.benchmarks.size [FOLDER]
"""

import argparse
import tokenize
from collections import Counter
from pathlib import Path

COUNTED = (tokenize.NAME, tokenize.OP, tokenize.NUMBER)


def tokens(path):
    with path.open("rb") as file:
        return sum(token.type in COUNTED for token in tokenize.tokenize(file.readline))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("regtree"))
    counts = Counter()
    for path in sorted(parser.parse_args().folder.rglob("*.py")):
        counts[path.parent] += tokens(path)
    for folder, count in [*counts.items(), ("all", counts.total())]:
        print(f"{count:7,}  {folder}")
