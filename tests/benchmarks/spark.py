"""Time Spark as it scores rows with a tree's SQL, and with a Python UDF that calls `predict_one`.

python -m tests.benchmarks.spark [--rows 10000000] [--cores 2]
"""

import argparse
import os
import sys
import tempfile
from math import isclose
from time import perf_counter

from pyspark.sql import functions

from regtree import RegressionTree
from tests.outputs.databases import spark_session

TRAINING_ROWS = 10_000
WARM_UP_ROWS = 200_000
NUMBERS = [f"x{i}" for i in range(5)]
TARGET = "10 * sin(3.14 * x0 * x1) + 20 * pow(x2 - 0.5, 2) + 10 * x3 + 5 * x4 + randn(9)"
"""Friedman's test function."""

CASES = [
    ("numbers, depth 6", NUMBERS, {"max_depth": 6}),
    ("numbers and a label, depth 6", [*NUMBERS, "kind"], {"max_depth": 6}),
    ("numbers and a label, linear leaves", [*NUMBERS, "kind"], {"leaf": "linear"}),
    ("numbers, default size", NUMBERS, {}),
]


def stored_table(spark, rows, path):
    """Return a data frame that is read from Parquet, as a user's would be."""
    columns = [f"rand({seed}) AS {name}" for seed, name in enumerate(NUMBERS)]
    frame = spark.range(rows).selectExpr(*columns, "CONCAT('Kind ', id % 12) AS kind")
    frame.selectExpr("*", f"{TARGET} + HASH(kind) % 5 AS y").write.parquet(path)
    return spark.read.parquet(path)


def timed_total(frame, prediction):
    start = perf_counter()
    total = frame.select(functions.sum(prediction)).first()[0]
    return total, perf_counter() - start


def compare(table, small, names, tree):
    """Return the seconds that the SQL takes, and the UDF."""
    sql = functions.expr(tree.to_sql("spark"))
    udf = functions.udf(lambda *row: tree.predict_one(row), "double")(*names)
    for prediction in sql, udf:
        timed_total(small, prediction)
    sql_total, sql_seconds = timed_total(table, sql)
    udf_total, udf_seconds = timed_total(table, udf)
    assert isclose(sql_total, udf_total)
    return sql_seconds, udf_seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    os.environ["PYSPARK_PYTHON"] = sys.executable
    spark = spark_session(options.cores)
    with tempfile.TemporaryDirectory() as folder:
        table = stored_table(spark, options.rows, f"{folder}/table")
        small = stored_table(spark, WARM_UP_ROWS, f"{folder}/small")
        training = small.head(TRAINING_ROWS)
        for title, names, parameters in CASES:
            X = {name: [row[name] for row in training] for name in names}
            tree = RegressionTree(**parameters).fit(X, [row["y"] for row in training])
            sql, udf = compare(table, small, names, tree)
            times = f"SQL {sql:.1f} s, UDF {udf:.1f} s, {udf / sql:.1f} times"
            print(f"{title}, {tree.n_leaves_} leaves: {times}", flush=True)


if __name__ == "__main__":
    main()
