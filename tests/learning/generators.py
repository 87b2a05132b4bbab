"""Tables whose truth is known. Each function draws rows from one world, so fresh rows are alike."""

from datetime import date, timedelta
from math import pi
from typing import NamedTuple

import numpy as np


class Drawn(NamedTuple):
    X: object
    y: object
    groups: object = None


GENERATORS = {}
"""By name, a function of a random generator, a number of rows, and the training size."""


def generator(function):
    GENERATORS[function.__name__] = function
    return function


def uniform(rng, n, width=1):
    return rng.uniform(0, 1, (n, width))


def prices(count):
    return np.random.default_rng(0).uniform(1, 100, count).round(2)


@generator
def line(rng, n, size):
    X = uniform(rng, n)
    return Drawn(X, 100 * X[:, 0])


@generator
def noisy_line(rng, n, size):
    X = uniform(rng, n, 3)
    return Drawn(X, 10 * X[:, 0] + rng.normal(0, 1, n))


@generator
def step(rng, n, size):
    X = uniform(rng, n)
    return Drawn(X, 100.0 * (X[:, 0] > 0.5))


@generator
def noisy_steps(rng, n, size):
    X = uniform(rng, n, 3)
    return Drawn(X, 3 * np.floor(4 * X[:, 0]) + rng.normal(0, 1, n))


@generator
def bend(rng, n, size):
    X = uniform(rng, n, 2)
    return Drawn(X, 100 * abs(X[:, 0] - 0.4))


@generator
def bowl(rng, n, size):
    X = uniform(rng, n, 3)
    return Drawn(X, ((X - 0.3) ** 2).sum(axis=1))


@generator
def friedman(rng, n, size):
    X = uniform(rng, n, 7)
    y = 10 * np.sin(pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + X[:, 3:5] @ [10, 5]
    return Drawn(X, y + rng.normal(0, 1, n))


@generator
def chessboard(rng, n, size):
    X = uniform(rng, n, 2)
    return Drawn(X, 5.0 * (np.floor(2 * X).sum(axis=1) % 2) + rng.normal(0, 0.5, n))


@generator
def noise(rng, n, size):
    return Drawn(uniform(rng, n, 4), rng.normal(10, 1, n))


@generator
def faint_step(rng, n, size):
    X = uniform(rng, n, 3)
    return Drawn(X, 0.3 * (X[:, 0] > 0.5) + rng.normal(10, 1, n))


@generator
def uneven_noise(rng, n, size):
    X = uniform(rng, n, 2)
    return Drawn(X, 10 * (X[:, 0] > 0.5) + rng.normal(20, np.where(X[:, 0] > 0.5, 2.5, 0.5)))


@generator
def wave(rng, n, size):
    """A day's cycle, against an hour that runs as far as the table is long."""
    X = uniform(rng, n) * size
    return Drawn(X, 2 + np.sin(2 * pi * X[:, 0] / 24) + rng.normal(0, 0.1, n))


@generator
def price_list(rng, n, size):
    products = rng.integers(0, 40, n)
    return Drawn([[f"product {each}"] for each in products], prices(40)[products])


@generator
def numbered_products(rng, n, size):
    products = rng.integers(0, 40, n)
    return Drawn(products[:, None], prices(40)[products])


@generator
def one_hot_products(rng, n, size):
    products = rng.integers(0, 30, n)
    return Drawn(np.eye(30)[products], prices(30)[products])


@generator
def dice(rng, n, size):
    X = rng.integers(1, 13, (n, 2))
    return Drawn(X, X.prod(axis=1))


@generator
def ratings(rng, n, size):
    shops = rng.integers(0, 30, n)
    stars = np.clip(np.round(1.5 + prices(30)[shops] / 33 + rng.normal(0, 0.6, n)), 1, 5)
    return Drawn([[f"shop {each}"] for each in shops], stars)


@generator
def yes_or_no(rng, n, size):
    age = rng.integers(18, 80, n)
    return Drawn(age[:, None], 1.0 * (rng.random(n) < np.where(age > 50, 0.8, 0.15)))


@generator
def rare_spikes(rng, n, size):
    X = uniform(rng, n, 2)
    return Drawn(X, 100.0 * (X[:, 0] > 0.99) + rng.normal(5, 1, n))


@generator
def mostly_zeros(rng, n, size):
    X = uniform(rng, n, 2)
    buys = rng.random(n) < np.where(X[:, 0] > 0.75, 0.7, 0.03)
    return Drawn(X, buys * rng.gamma(4, 25, n))


@generator
def counts(rng, n, size):
    X = uniform(rng, n, 3)
    return Drawn(X, rng.poisson(np.exp(3 * X[:, 0] - 1)))


@generator
def heavy_tails(rng, n, size):
    X = uniform(rng, n, 2)
    return Drawn(X, 10 * X[:, 0] + rng.standard_t(2.5, n))


@generator
def skewed(rng, n, size):
    X = uniform(rng, n, 3)
    return Drawn(X, np.exp(2 * X[:, 0] + rng.normal(0, 0.7, n)))


@generator
def correlated(rng, n, size):
    bulk = rng.normal(0, 1, (n, 1))
    X = bulk + rng.normal(0, 0.25, (n, 15))
    return Drawn(X, np.exp(0.6 * X[:, 0]) + 0.3 * X[:, 1] + rng.normal(3, 0.15, n))


@generator
def patients(rng, n, size):
    """Four visits each. A patient has a level of their own, which a new one does not share."""
    who = np.arange(n) // 4
    X, own = uniform(rng, n, 2)[who], rng.normal(10, 1, n)[who]
    return Drawn(X, 4 * X[:, 0] + own + rng.normal(0, 0.3, n), who)


@generator
def saved_twice(rng, n, size):
    X, y, _ = noisy_line(rng, n, size)
    rows = np.arange(n) % (n - n // 2)
    return Drawn(X[rows], y[rows])


def drawn(name, size, seed, fresh=1000):
    """Return a training table of this size, and fresh rows."""
    rng = np.random.default_rng([seed, size])
    return GENERATORS[name](rng, size, size), GENERATORS[name](rng, fresh, size)


def dated(name, size, seed):
    """Return a daily table, and the tenth as many rows that come after it."""
    rng, n = np.random.default_rng([seed, size]), size + size // 10
    days, x = np.arange(n), rng.uniform(0, 1, n)
    level = {
        "random_walk": rng.normal(0, 0.3, n).cumsum(),
        "trend": 20 * days / n,
        "birth_date": np.zeros(n),
    }[name]
    if name == "birth_date":
        days = rng.integers(0, 20_000, n)
    rows = [[date(1970, 1, 1) + timedelta(int(day)), each] for day, each in zip(days, x)]
    y = level + 4 * x + rng.normal(0, 1, n)
    return Drawn(rows[:size], y[:size]), Drawn(rows[size:], y[size:])


DATED = ("random_walk", "trend", "birth_date")
