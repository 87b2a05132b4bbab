"""Measure the report of a tree with 5,000 leaves: its size, and the time that Chromium takes to
open it.

python -m tests.benchmarks.report
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from regtree import RegressionTree
from tests.pages.browsing import chromium

ROWS, FEATURES, TRIALS = 5000, 8, 5


def seconds_to_open(browser, path):
    page = browser.new_page()
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector("[data-state=ready] #node-0")
    taken = time.perf_counter() - start
    page.close()
    return taken


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    rng = random.Random(0)
    X = [[rng.random() for _ in range(FEATURES)] for _ in range(ROWS)]
    y = [5 * row[0] + row[1] * row[2] + rng.gauss(0, 0.3) for row in X]
    tree = RegressionTree(pruning=None).fit(X, y)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "report.html"
        for name, data in ("without data", None), ("with data", (X, y)):
            tree.render(path, data=data)
            best = min(seconds_to_open(browser, path) for _ in range(TRIALS))
            print(f"{tree.n_leaves_:,} leaves {name}: {path.stat().st_size:,} bytes, {best:.2f} s")
