"""`predict` lines up with its input, reads as the model did, and is safe in a shell."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest

from regtree import RegressionTree
from tests.support import ROOT, regtree


@pytest.fixture
def predict(command, file):
    """Fit on one text, and predict another."""

    def predicted(training, new, options="", status=0):
        file(training), file(new, "new.csv")
        command(f"fit table.csv --pruning none -o tree.json {options}")
        return command("predict tree.json new.csv", status)

    return predicted


def shell(line):
    line = line.replace("regtree", f"{sys.executable} -m regtree")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(line, shell=True, capture_output=True, text=True, env=environment)


def test_a_blank_row_among_the_data_gives_a_blank_row(predict):
    out = predict("x,y\n1,0\n2,5\n", 'x,note\n\n1,"a\nb"\n,\n\n2,c\n\n').out
    assert out == "prediction\n\n0.0\n\n\n5.0\n"


@pytest.mark.parametrize("options", ["", "--categorical 0"])
@pytest.mark.parametrize("header", ["", "flat size\n"])
def test_a_file_of_the_one_feature_is_not_split(predict, options, header):
    training = "flat size,y\n2 rooms,1\n3 rooms,5\n"
    assert predict(training, header + "3 rooms\n2 rooms\n", options).out == "prediction\n5.0\n1.0\n"


@pytest.mark.parametrize(("a", "b"), [("red", "blue"), ("#ff0000", "#0000ff"), ("#f00", "blue")])
def test_a_known_level_is_no_header_or_remark(predict, a, b):
    assert predict(f"k,y\n{a},1\n{b},5\n", f"{a}\n{b}\n").out == "prediction\n1.0\n5.0\n"


@pytest.mark.parametrize(("option", "cell"), [("--missing -999", "-999.0"), ("--missing=--", "--")])
def test_the_model_remembers_missing_codes(predict, option, cell):
    text = f"x,y\n1,25\n2,76\n{cell},76\n"
    assert predict(text, text, option).out == "prediction\n25.0\n76.0\n76.0\n"


@pytest.mark.parametrize("rows", [5, 30_000])
def test_a_column_has_one_reading_however_long_it_is(predict, command, rows):
    training = "day,y\n25/01/2024,1\n25/12/2024,9\n"
    err = predict(training, "day\n" + "1/12/2024\n" * rows + "1/25/2024\n", status=2).err
    assert f"Line {rows + 2}" in err
    option = re.search(r"--date-format \S+", err)[0]
    assert set(command(f"predict tree.json new.csv {option}").out.split()) == {"prediction", "1.0"}


@pytest.mark.parametrize(
    "text",
    [
        "x\tz\ty\n850\t1\t1\n1.050\t2\t2\n",
        "x,z,y\n01/02/2024,1,1\n",
        "x,z,y\n15-Mar-55,1,1\n",
        "x,z,y\n4:13,1,1\n1:02:03,2,2\n",
        "my x,z,y\n1,1,1\n2,2,2\noops,3,5\n",
        "y,z,x\n1,1,1\n2,2\n",
        "k,z,y\na,5,1\nb,6,2\nAll,11,3\n",
        "oops,5\n1,2\n3,4\n",
    ],
)
def test_the_options_that_a_refusal_names_work(command, file, text):
    file(text)
    err = command("fit table.csv", status=2).err
    offers = re.findall(r"--(?:coerce|pad-rows|keep-totals|(?:no-)?header|\S+ (?:'.*?'|\S+))", err)
    assert len(offers) >= 2
    assert "=" not in err
    for offer in offers:
        if offer != "--no-header":  # then the word in the first row is a stray
            command(f"fit table.csv {offer}")


@pytest.mark.parametrize("output", ["/dev/stdout >> log.txt", "/dev/fd/3 3>> log.txt"])
def test_output_to_an_open_file_is_appended(predict, file, output):
    predict("x,y\n1,0\n2,5\n", "x\n2\n")
    log = file("earlier\n", "log.txt")
    assert shell(f"regtree predict tree.json new.csv -o {output}").returncode == 0
    assert log.read_text() == "earlier\nprediction\n5.0\n"


@pytest.mark.parametrize(
    ("line", "status", "out"),
    [
        ("predict tree.json - <&-", 2, ""),
        ("predict tree.json new.csv >&-", 2, ""),
        ("predict tree.json new.csv -o out.csv >&- <&-", 0, ""),
        ("fit table.csv --max-depth 0 2>&-", 0, "always => 2.5000\n"),
    ],
)
def test_closed_streams_give_no_traceback(predict, line, status, out):
    predict("x,y\n1,0\n2,5\n", "x\n2\n")
    done = shell(f"regtree {line}")
    assert (done.returncode, done.stdout) == (status, out)
    assert "Traceback" not in done.stderr


def test_a_poisson_interval_goes_by_the_exposure_in_the_file(tmp_path):
    rng = np.random.default_rng(0)
    kind, years = rng.integers(0, 2, 400), rng.integers(1, 100, 400)
    claims = rng.poisson(years * (1 + kind))
    tree = RegressionTree(leaf="poisson").fit({"kind": kind}, claims, exposure=years)
    tree.save(tmp_path / "tree.json")
    (tmp_path / "new.csv").write_text("kind,exposure\n1,2\n1,90\n1,\n")
    done = regtree("predict", "tree.json", "new.csv", "--interval", 0.9, cwd=tmp_path)
    found = [tuple(map(float, line.split(",")[1:])) for line in done.stdout.splitlines()[1:]]
    assert found == tree.predict_interval({"kind": [1, 1, 1]}, exposure=[2, 90, 0])
    assert found[0][0] < found[1][0] < found[1][1] < found[0][1]
