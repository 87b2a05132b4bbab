"""Price a generated book of motor policies with a Poisson tree.

    python -m examples.insurance_pricing
    python -m examples.insurance_pricing book.csv    # only writes the book, for the command

Each policy was in force for some part of a year, its exposure, and had some claims. The book is
made up, so the true rates are known, and the tree's can be set beside them.
"""

import csv
import random
import sys

from regtree import RegressionTree, evaluate

COST_OF_A_CLAIM = 2500


def true_rate(policy):
    """Return the claims to expect in a year. Colour has no effect."""
    young = 2.0 if policy["age"] < 26 else 1.0
    city = 1.7 if policy["area"] == "city" else 1.0
    fast = 1.6 if policy["power"] >= 130 else 1.0
    return 0.07 * young * city * fast


def claims_in(years, rate, rng):
    """Return the number of claims, which come at random times."""
    claims = 0
    time = rng.expovariate(rate)
    while time < years:
        claims += 1
        time += rng.expovariate(rate)
    return claims


def generated_book(policies, seed):
    """Return the policies, their claims and their exposures."""
    rng = random.Random(seed)
    X = [
        {
            "age": rng.randrange(18, 70),
            "area": rng.choice(["city", "town", "country"]),
            "power": rng.randrange(50, 180),
            "colour": rng.choice(["red", "blue", "grey", "white"]),
        }
        for _ in range(policies)
    ]
    years = [min(rng.uniform(0.01, 1.6), 1.0) for _ in X]
    return X, [claims_in(time, true_rate(row), rng) for row, time in zip(X, years)], years


def write_book(path, X, claims, years):
    """Write a line for each policy."""
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*X[0], "years", "claims"])
        for policy, time, count in zip(X, years, claims):
            writer.writerow([*policy.values(), round(time, 3), count])


def price_book(X, claims, years):
    """Print the tree, its premiums, and how it does on another year's book."""
    # More power may never make a policy cheaper, whatever the luck of the book.
    tree = RegressionTree(leaf="poisson", monotonic_cst={"power": 1})
    tree.fit(X, claims, exposure=years)
    print("Claims a year, from generated data:", tree.to_text(), sep="\n", end="\n\n")

    print("premium  true premium  policies like")
    one_from_each_leaf = dict(zip(tree.apply(X), X))
    for policy in sorted(one_from_each_leaf.values(), key=tree.predict_one):
        ours = COST_OF_A_CLAIM * tree.predict_one(policy)
        true = COST_OF_A_CLAIM * true_rate(policy)
        print(f"{ours:7.0f}  {true:12.0f}  {policy}")

    X, claims, years = generated_book(20_000, seed=1)
    print("\nNext year's book:", evaluate(tree, X, claims, exposure=years, by_leaf=True), sep="\n")


if __name__ == "__main__":
    book = generated_book(20_000, seed=0)
    if len(sys.argv) > 1:
        write_book(sys.argv[1], *book)
    else:
        price_book(*book)
