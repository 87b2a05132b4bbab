"""Inputs to time, and ways to time them."""

import csv
import random
import subprocess
import sys
from math import sin, tau
from time import perf_counter

SHAPES = (
    "continuous",
    "few-valued",
    "text",
    "missing",
    "weighted",
    "wide",
    "sorted",
    "periodic",
    "repeated",
)


def table(rows, shape="continuous", width=10):
    """Friedman's test function of five features, among others that are noise."""
    rng, width = random.Random(rows), 200 if shape == "wide" else width
    X = [[rng.random() for _ in range(width)] for _ in range(rows)]
    if shape in ("few-valued", "text"):
        X = [[int(value * 12) / 12 for value in row] for row in X]
    if shape == "sorted":
        X.sort()
    y = [
        10 * sin(3.14 * x[0] * x[1])
        + 20 * (x[2] - 0.5) ** 2
        + sum(map(float.__mul__, x[3:5], (10.0, 5.0)))
        + rng.gauss(0, 1)
        for x in X
    ]
    if shape == "periodic":  # a daily wave against the hour, of which each split peels off little
        X = [[float(hour), *row[1:]] for hour, row in enumerate(X)]
        y = [sin(tau * hour / 24) + rng.gauss(0, 0.1) for hour in range(rows)]
    if shape == "repeated":
        X, y = X[: rows // 5] * 5, y[: rows // 5] * 5
    if shape == "text":
        X = [[f"level {value:.2f}" for value in row] for row in X]
    if shape == "missing":
        X = [[float("nan") if rng.random() < 0.1 else value for value in row] for row in X]
    return X, y, [rng.uniform(0.5, 2) for _ in y] if shape == "weighted" else None


def mixed_table(rows=5000):
    """Fifteen numbers and ten text columns of up to 30 levels, each of which has an effect."""
    (X, y, _), rng = table(rows, width=15), random.Random(0)
    for levels in range(3, 31, 3):
        effects = [rng.gauss(0, 0.7) for _ in range(levels)]
        for place, row in enumerate(X):
            row.append(f"level {(level := rng.randrange(levels))}")
            y[place] += effects[level]
    return X, y


def csv_file(folder, rows):
    path = folder / f"{rows}.csv"
    if not path.exists():
        X, y, _ = table(rows)
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*(f"x{i}" for i in range(10)), "y"])
            writer.writerows(
                [f"{value:.6f}" for value in (*row, target)] for row, target in zip(X, y)
            )
    return path


def seconds(job, budget=1.0):
    """The best of as many runs as fit in the budget."""
    best, end = float("inf"), perf_counter() + budget
    while perf_counter() < end:
        start = perf_counter()
        job()
        best = min(best, perf_counter() - start)
    return best


def python(*words, interpreter=sys.executable, cwd=None):
    return subprocess.run(
        [interpreter, *map(str, words)], check=True, capture_output=True, text=True, cwd=cwd
    ).stdout


def peak_megabytes(*words):
    """A child starts with its parent's peak, so a small process in between does the measuring."""
    script = """import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""
    return float(python("-S", "-c", script, *words))
