"""Time Spark as it scores rows with a tree's SQL, and with a Python UDF that calls `predict_one`.

python -m tests.benchmarks.spark [--rows 3000000] [--cores 2]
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

TREES = {
    "depth 4": {"max_depth": 4},
    "depth 6": {"max_depth": 6},
    "default size": {},
    "linear leaves": {"leaf": "linear"},
}
FEATURES = [*NUMBERS, "kind"]

METHOD_LIMIT = "spark.sql.codegen.hugeMethodLimit"
COMPILED_BYTES = 8000
"""Java compiles no longer method than this. Told so, Spark cuts its generated code into pieces."""


def stored_table(spark, rows, path):
    """Return a data frame that is read from Parquet, as a user's would be."""
    columns = [f"rand({seed}) AS {name}" for seed, name in enumerate(NUMBERS)]
    frame = spark.range(rows).selectExpr(*columns, "CONCAT('Kind ', id % 12) AS kind")
    frame.selectExpr("*", f"{TARGET} + HASH(kind) % 5 AS y").write.parquet(path)
    return spark.read.parquet(path)


def timed_total(table, small, prediction):
    """Return the sum of the predictions, and the seconds that it takes after a short warm-up."""
    small.select(functions.sum(prediction)).first()
    start = perf_counter()
    total = table.select(functions.sum(prediction)).first()[0]
    return total, perf_counter() - start


def compare(spark, table, small, tree):
    """Print the seconds that the UDF takes, and the SQL under each of two settings."""
    udf = functions.udf(lambda *row: tree.predict_one(row), "double")(*FEATURES)
    expected, udf_seconds = timed_total(table, small, udf)
    print(f"  UDF: {udf_seconds:.1f} s", flush=True)
    sql = functions.expr(tree.to_sql("spark"))
    for limit in COMPILED_BYTES, spark.conf.get(METHOD_LIMIT):
        spark.conf.set(METHOD_LIMIT, limit)
        total, seconds = timed_total(table, small, sql)
        assert isclose(total, expected)
        ratio = udf_seconds / seconds
        print(f"  SQL, limit {limit}: {seconds:.1f} s, {ratio:.1f} times faster", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    os.environ["PYSPARK_PYTHON"] = sys.executable
    spark = spark_session(options.cores)
    with tempfile.TemporaryDirectory() as folder:
        table = stored_table(spark, options.rows, f"{folder}/table")
        small = stored_table(spark, WARM_UP_ROWS, f"{folder}/small")
        training = small.head(TRAINING_ROWS)
        X = {name: [row[name] for row in training] for name in FEATURES}
        for title, parameters in TREES.items():
            tree = RegressionTree(**parameters).fit(X, [row["y"] for row in training])
            print(f"{title}, {tree.n_leaves_} leaves")
            compare(spark, table, small, tree)


if __name__ == "__main__":
    main()
