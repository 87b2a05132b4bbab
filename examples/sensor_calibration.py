"""Calibrate a thermistor, from a table of measurements to a header for a microcontroller.

    python -m examples.sensor_calibration [HEADER]

A thermistor's reading is a curve of the temperature. Six straight pieces follow it closely, and
need no logarithm on the board. thermostat.c is a program that uses the header.
"""

import random
import sys
from math import exp
from pathlib import Path

from regtree import RegressionTree, train_test_split

KELVIN = 273.15
BETA = 3950  # how steeply the resistance falls with heat, from the thermistor's data sheet
FULL_SCALE = 1023  # of a 10-bit converter
SELF_HEATING = 0.05  # degrees for each squared volt of the supply


def measurements(count=600):
    """Return readings and true temperatures, as a bench with a reference thermometer would."""
    rng = random.Random(0)
    X, y = [], []
    for _ in range(count):
        celsius = rng.uniform(-10, 80)
        volts = round(rng.uniform(3.0, 5.0), 2)
        kelvin = celsius + SELF_HEATING * volts**2 + KELVIN
        # The thermistor's resistance over that of the resistor in series, which is equal at 25 °C.
        ratio = exp(BETA * (1 / kelvin - 1 / (25 + KELVIN)))
        reading = round(FULL_SCALE * ratio / (1 + ratio) + rng.gauss(0, 0.5))
        X.append({"reading": reading, "volts": volts})
        y.append(celsius)
    return X, y


def calibration(X, y):
    """Return a tree of six linear leaves."""
    return RegressionTree(leaf="linear", pruning=None, max_leaf_nodes=6).fit(X, y)


if __name__ == "__main__":
    header = Path(sys.argv[1] if len(sys.argv) > 1 else "celsius.h")
    X_train, X_test, y_train, y_test = train_test_split(*measurements())
    tree = calibration(X_train, y_train)
    tree.print_rules()
    errors = [abs(got - true) for got, true in zip(tree.predict(X_test), y_test)]
    print(f"Worst error on {len(errors)} unseen measurements: {max(errors):.2f} degrees")
    header.write_text(tree.to_c("celsius", precision="float", header=True))
    print(f"Wrote {header}")
