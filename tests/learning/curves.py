"""Curves of one feature, for the tests and the benchmark of splines."""

import random
from itertools import pairwise
from math import exp, log, sin, sqrt

KELVIN = 273.15

CURVES = {
    "sine": lambda x: sin(6.28 * x) / 2,
    "root": sqrt,
    "growth": lambda x: exp(5 * x - 5),
    "logarithm": lambda x: log(x + 0.01) / 4.6,
    "logistic": lambda x: 1 / (1 + exp(10 - 20 * x)),
    "peak": lambda x: 1 / (1 + 100 * (x - 0.5) ** 2),
    "ringing": lambda x: exp(-3 * x) * sin(15 * x),
    "zigzag": lambda x: abs(4 * x % 2 - 1),
    "cubic": lambda x: 10 * x * (x - 0.4) * (x - 0.9),
    "step": lambda x: x / 2 + (x > 0.6) / 2,
}
"""Each rises or falls by about 1, as x goes from 0 to 1."""


def sampled(name, rows=200, noise=0.02):
    rng = random.Random(name)
    xs = [rng.random() for _ in range(rows)]
    return xs, [CURVES[name](x) + rng.gauss(0, noise) for x in xs]


def counts(celsius):
    """What a 12-bit converter reads from a thermistor of 10 kilohms, in series with as much."""
    ohms = 10_000 * exp(3950 * (1 / (celsius + KELVIN) - 1 / 298.15))
    return 4095 * ohms / (ohms + 10_000)


def evenly(count, low=-20, high=100):
    return [low + (high - low) * step / (count - 1) for step in range(count)]


def bench(temperatures, seed):
    """Return noisy readings, as rows, and what a noisy thermometer showed."""
    rng = random.Random(seed)
    X = [[counts(celsius) + rng.gauss(0, 1.5)] for celsius in temperatures]
    return X, [celsius + rng.gauss(0, 0.05) for celsius in temperatures]


def against_the_truth(tree):
    """Return a thermistor tree's largest error, and at how many steps it runs backwards."""
    truth = evenly(2401)
    predicted = tree.predict([[counts(celsius)] for celsius in truth])
    largest = max(abs(got - true) for got, true in zip(predicted, truth))
    return largest, sum(after < before for before, after in pairwise(predicted))
