"""Calibrate a thermistor, from a CSV file of measurements to a header for a microcontroller.

    python -m examples.sensor_calibration [HEADER]

A thermistor's reading is a curve of the temperature. A few straight lines that meet follow it
closely, and need no logarithm on the board. thermostat.c is a program that uses the header.

A missing reading, NAN in C, raises no alarm. It counts as the ordinary reading that the last line
of the rules names, and gives that reading's temperature. So a board must check its sensor itself.
"""

import sys
from pathlib import Path

from regtree import RegressionTree, evaluate, read_table

MEASUREMENTS = Path(__file__).with_name("thermistor.csv")


def calibration(X, y):
    """Return the fewest lines that miss no measurement by over half a degree, and never rise."""
    return RegressionTree(leaf="spline", max_error=0.5, monotonic_cst={"reading": -1}).fit(X, y)


if __name__ == "__main__":
    header = Path(sys.argv[1] if len(sys.argv) > 1 else "celsius.h")
    table = read_table(MEASUREMENTS, target="celsius")
    tree = calibration(table.X, table.y)
    tree.print_rules()
    largest = evaluate(tree, table.X, table.y).largest_error
    print(f"Largest training error: {largest:.2f} degrees")
    print(f"A missing reading gives {tree.predict_one({'reading': None}):.1f} degrees")
    header.write_text(tree.to_c("celsius", precision="float", header=True))
    print(f"Wrote {header}")
