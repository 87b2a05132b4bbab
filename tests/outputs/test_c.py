"""What is particular to C: single precision, names, headers, C++ and boards."""

import random
import re
import sys
from datetime import date

import numpy as np
import pytest

from examples.sensor_calibration import MEASUREMENTS, calibration
from regtree import RegressionTree, RegtreeError, read_table
from regtree.outputs.code import C
from tests.outputs import board, engines
from tests.support import ROOT, grown, program, run

MOST_FLASH = 1600
"""Bytes for the thermostat, with its six lines and the arithmetic of floats."""


def floats_around(value):
    nearest = np.float32(value)
    below, above = np.nextafter(nearest, np.float32([-np.inf, np.inf]))
    return [float(below), float(nearest), float(above)]


def test_a_float_goes_to_the_leaf_that_predict_gives(tmp_path):
    rng = random.Random(0)
    x = [-1e-60, 0, 1e-60, 1e-44, 16_777_216, 16_777_218, 1, 1 + 1e-12]
    x += [rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30) for _ in range(100)]
    x += [round(rng.uniform(-9, 9), 2) for _ in range(100)]
    tree = grown(x, range(len(x)))
    cuts = [node.split.threshold for node in tree.model_.nodes if node.split]
    rows = [{"Feature0": value} for cut in cuts for value in floats_around(cut)]
    assert engines.c(tree, rows, tmp_path, "float") == tree.predict(rows)


def test_single_precision_has_no_double(tmp_path):
    X = [
        {"x": x, "kind": "ab"[x % 2], "day": date(2020, 1, 1 + x % 7), "code": x % 3}
        for x in range(90)
    ]
    y = [abs(x - 40) + 9 * (x % 2) + 3 * (x % 7) + 5 * (x % 3) for x in range(90)]
    tree = RegressionTree(leaf="linear", categorical=["code"]).fit(X, y)
    assert "double" not in tree.to_c(precision="float")
    (tmp_path / "tree.c").write_text(tree.to_c(precision="float"))
    flags = ["-Wdouble-promotion", "-Wconversion", "-Wunsuffixed-float-constants"]
    run(program("gcc"), *engines.STRICT, *flags, "-c", "tree.c", cwd=tmp_path)


def test_a_level_that_no_float_holds_is_passed_as_a_label(tmp_path):
    tree = grown([1.6, 2, 2], [9, 1, 1], categorical=[0])
    assert engines.c(tree, [{"Feature0": 1.6}, {"Feature0": 2}], tmp_path, "float") == [9, 1]


def test_what_c_cannot_take_is_refused():
    tree = grown([1, 1e60], [0, 5])
    with pytest.raises(RegtreeError, match="no float can"):
        tree.to_c(precision="float")
    with pytest.raises(RegtreeError, match="no precision 'half'"):
        tree.to_c(precision="half")
    for name in "my tree", "2nd", "class", "", "f(){}", "a\n":
        with pytest.raises(RegtreeError, match="cannot be named"):
            tree.to_c(name)


def test_the_struct_holds_only_the_columns_that_are_used():
    code = RegressionTree(max_depth=1).fit({"idle": [1, 1], "age": [1, 2]}, [0, 5]).to_c()
    assert "struct row {\n    double age;\n};" in code


def answers_of(source, compiler, folder, *others):
    (folder / source).write_text("#include <stdio.h>\n" + (folder / source).read_text())
    run(program(compiler), *engines.STRICT, source, *others, cwd=folder)
    return run(folder / "a.out").split()


@pytest.mark.parametrize(("compiler", "source"), [("gcc", "main.c"), ("g++", "main.cpp")])
def test_two_trees_share_a_file(compiler, source, tmp_path):
    X = {"class": ["Other", "missing"] * 4, "new": [1, 1, 2, 2] * 2, "or": [1] * 4 + [2] * 4}
    for name, precision, scale in ("low", "float", 1), ("high", "double", 10):
        tree = RegressionTree(pruning=None).fit(X, [scale * y for y in range(8)])
        (tmp_path / f"{name}.h").write_text(tree.to_c(name, precision, header=True))
    (tmp_path / source).write_text("""#include "low.h"\n#include "high.h"\n#include "low.h"
        int main(void) {
            struct low_row a = {LOW_CLASS_2_MISSING, 2, 1};
            struct high_row b = {high_class_2_of("other"), 2, 2};
            printf("%g %g", low(&a), high(&b));
        }\n""")
    assert answers_of(source, compiler, tmp_path) == ["3", "60"]


def test_two_trees_of_one_name_do_not_compile(tmp_path):
    for name, y in ("a", [0, 5]), ("b", [5, 0]):
        (tmp_path / f"{name}.h").write_text(grown([1, 2], y).to_c(header=True))
    (tmp_path / "main.c").write_text('#include "a.h"\n#include "b.h"\n')
    with pytest.raises(AssertionError, match="redefinition"):
        run(program("gcc"), "-c", "main.c", cwd=tmp_path)


def test_compiled_as_cpp_it_links_with_c(tmp_path):
    (tmp_path / "tree.cpp").write_text(grown(["a", "b"], [0, 5]).to_c())
    run(program("g++"), *engines.STRICT, "-c", "tree.cpp", cwd=tmp_path)
    (tmp_path / "main.c").write_text("""struct row { const char *Feature0; };
        double predict(const struct row *row);
        int main(void) { struct row row = {"B"}; printf("%g", predict(&row)); }\n""")
    assert answers_of("main.c", "gcc", tmp_path, "tree.o") == ["5"]


@pytest.mark.parametrize("compiler", ["avr-gcc", "avr-g++"])
def test_many_labels_take_no_ram_on_a_board(compiler, tmp_path):
    labels = [f"weather station number {number}" for number in range(150)]
    tree = grown(labels, [number % 4 for number in range(150)])
    writer = C(tree.model_, "rain", "float", header=True)
    rows = [f"{{RAIN_FEATURE0_WEATHER_STATION_NUMBER_{number}}}" for number in range(150)]
    rows += ["{RAIN_FEATURE0_UNSEEN}", "{RAIN_FEATURE0_MISSING}"]
    answers, ram = board.simulated(writer, rows, tmp_path, compiler)
    assert answers == tree.predict([[label] for label in [*labels, "new", None]])
    assert ram < 2 * len("0123456789abcdef")  # the one string of the test's own program


def test_the_calibration_runs_on_a_board_as_predict_does(tmp_path):
    table = read_table(MEASUREMENTS)
    tree = calibration(table.X, table.y)
    rows = [{"reading": x} for x in (*range(0, 1024, 3), None)]
    writer = C(tree.model_, "celsius", "float", header=True)
    answers, _ = board.simulated(writer, engines.c_rows(writer, rows), tmp_path)
    assert answers == pytest.approx(tree.predict(rows), abs=2e-5)  # 7 digits of 100 degrees


EVERY_READING = """#include <avr/interrupt.h>
#include <avr/sleep.h>
#define main thermostat
#include "%s"
#undef main

static void send(char character) {
    while (!(UCSR0A & (1 << UDRE0))) {}
    UDR0 = character;
}

int main(void) {
    UCSR0B = 1 << TXEN0;
    for (int reading = 0; reading < 1024; reading++) {
        send(needs_heat(reading) ? '#' : '_');
        if (reading %% 64 == 63) send('\\n');
    }
    cli();
    sleep_mode();
}
"""


def test_the_thermostat_is_small_and_heats_only_a_cold_room(tmp_path):
    header = tmp_path / "celsius.h"
    said = run(sys.executable, "-S", "-m", "examples.sensor_calibration", header, cwd=ROOT)
    assert "A missing reading gives 17.3 degrees" in said  # as examples/README.md says
    flash, ram = board.built(ROOT / "examples" / "thermostat.c", tmp_path)
    assert flash <= MOST_FLASH
    assert ram == 0
    (tmp_path / "main.c").write_text(EVERY_READING % (ROOT / "examples" / "thermostat.c"))
    board.built("main.c", tmp_path)
    heater = "".join(re.findall("[#_]{64}", board.output(tmp_path)))
    off, on, unplugged = map(len, re.fullmatch("(_+)(#+)(_+)", heater).groups())
    assert off == pytest.approx(557.5, abs=5)  # the thermistor's true reading at 21 degrees
    assert (off + on, unplugged) == (936, 88)
