import csv
import os
import pty
import random
import re
import signal
import subprocess
import sys

import pytest

from regtree import RegressionTree, __version__, cross_validate, load, read_table
from regtree.command import terminal
from regtree.command.parser import FIRST_STEPS, parser_for
from regtree.command.verbs import VERBS
from tests.support import PENGUINS, ROOT, TEN_Y, regtree

TEN = "".join(f"{x}\t{y}\n" for x, y in enumerate(TEN_Y, 1))
FIT = f"fit {PENGUINS} --target body_mass_g"


def test_ten_points_from_standard_input():
    done = regtree("fit", "-", "--max-depth", 1, input=TEN)
    assert done.stdout == "Feature0 < 6.5000 => 6.2367\nFeature0 >= 6.5000 => 8.9125\n"
    assert "not pruned" in done.stderr


def test_fit_export_predict_evaluate_and_explain_agree(command, tmp_path):
    kinds = ["json", "txt", "dot", "svg", "py", "js", "c", "sql"]
    rules, summary = command(FIT + "".join(f" -o a.{kind}" for kind in kinds))
    for words in "Dropped 2 rows", "342 rows", "species (3 levels)", "Held-out RMSE":
        assert words in summary
    command("export a.json" + "".join(f" -o b.{kind}" for kind in kinds))
    for kind in kinds:
        assert (tmp_path / f"a.{kind}").read_text() == (tmp_path / f"b.{kind}").read_text()
    assert command("export a.json").out == rules == (tmp_path / "a.txt").read_text()
    rows = list(
        csv.DictReader(
            command(f"predict a.json {PENGUINS} --keep Body_Mass_G,island").out.splitlines()
        )
    )
    assert (len(rows), list(rows[0])) == (344, ["body_mass_g", "island", "prediction"])
    known = [float(row["prediction"]) for row in rows if row["body_mass_g"] != "NA"]
    assert known == load("a.json").predict(read_table(PENGUINS, "body_mass_g").X)
    assert "342" in command(f"evaluate a.json {PENGUINS}").out
    assert (
        f"Prediction {float(rows[4]['prediction']):.4f}"
        in command(f"explain a.json {PENGUINS} --row 5").out
    )


def test_pictures_take_the_same_options_from_a_saved_model(command, tmp_path):
    options = "--with-data --highlight 5 --show-depth 2 --direction left-right --title Birds"
    options += " --font Arial --plot-features year"
    plots = "".join(
        f" --plot {kind} X{kind}.svg"
        for kind in ("fit", "partition", "pruning", "predictions", "importances")
    )
    command(f"{FIT} -o a.json -o a.svg {options} {plots.replace('X', 'a')}")
    command(f"export a.json --data {PENGUINS} -o b.svg {options} {plots.replace('X', 'b')}")
    pictures = list(tmp_path.glob("a*.svg"))
    assert len(pictures) == 6
    for path in pictures:
        assert path.read_text() == path.with_name("b" + path.name[1:]).read_text()


def test_the_teaching_verbs(command, file, tmp_path):
    file(TEN, "ten.txt"), file("1\t5.7\n7\t9\n", "test.txt")
    assert len(command("fit ten.txt --max-depth 2 --prune-on test.txt").out.splitlines()) == 3
    assert (
        "Pruned."
        in command("steps ten.txt --max-depth 2 --prune-on test.txt --prune-method merge").out
    )
    assert len(command("tune ten.txt -o curve.svg").out.splitlines()) == 102
    assert (
        "Best: min_gain="
        in command(
            "tune ten.txt --vary min_gain=0,1 --vary min-samples-leaf=1:3 --test test.txt"
        ).out
    )
    assert "straight line" in command("compare ten.txt --test test.txt -o fits.svg").out
    assert "model tree" in (tmp_path / "fits.svg").read_text()
    assert "<- chosen" in command("fit ten.txt --print sizes").out


@pytest.mark.parametrize("rows", ["9\n2\n", "9\t0\n2\t0\n", "x\n9\n2\n", "x\n9,5\n2,5\n"])
def test_a_model_without_names_takes_files_with_or_without_the_target(command, file, rows):
    file(TEN, "ten.txt"), file(rows, "new.txt")
    command("fit ten.txt --max-depth 1 -o tree.json")
    assert command("predict tree.json new.txt").out.startswith("prediction\n8.9125\n6.23666")


def test_unseen_levels_are_counted_and_kept_text_is_no_formula(command, file):
    file("kind,y\nRed,1\nRed,1\nBlue,5\n")
    file("note,kind\n=1+1, BLUE \n-2.5,pink\n@a,red\n", "new.csv")
    command("fit table.csv --pruning none -o tree.json")
    out, err = command("predict tree.json new.csv --keep note")
    assert out == "note,prediction\n'=1+1,5.0\n-2.5,1.0\n'@a,1.0\n"
    assert "1 row of 3 had unseen levels" in err


@pytest.mark.parametrize(
    "line",
    [
        "fit absent.csv",
        "fit . ",
        "fit ten.txt --target z",
        "fit ten.txt --max-depth x",
        "fit ten.txt --max-depth -1",
        "fit ten.txt -o tree.gif",
        "fit ten.txt -o no/tree.svg",
        "fit ten.txt -o ten.txt",
        "fit ten.txt -o link.txt",
        "fit ten.txt -o a.txt -o ./a.txt",
        "predict ten.txt ten.txt",
        "fit ten.txt -o old.svg --max-depth 1 --plot pruning p.svg",
        "fit ten.txt --plot pie p.svg",
        "fit ten.txt --highlight 11",
        "grow",
        "tune ten.txt --vary x",
        "fit ten.txt --encoding klingon",
        "predict tree.json bad.txt -o old.svg",
        "export tree.json -o tree.json",
        "export tree.json --with-data",
        "explain tree.json ten.txt --row 0",
    ],
)
def test_a_mistake_gives_one_message_and_changes_no_file(command, file, tmp_path, line):
    file(TEN, "ten.txt"), file("old", "old.svg"), file("1\n" * 50_000 + "x\n", "bad.txt")
    (tmp_path / "link.txt").symlink_to("ten.txt")
    command("fit ten.txt -o tree.json")
    before = {path: path.read_text() for path in tmp_path.iterdir()}
    out, err = command(line, status=2)
    assert (out, err.count("regtree: "), err.splitlines()[-1][:9]) == ("", 1, "regtree: ")
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("verb", VERBS)
def test_help_shows_examples_that_parse(verb):
    examples = re.findall(rf"^  regtree ({verb} .*)", regtree(verb, "--help").stdout, re.M)
    assert examples
    for example in examples + [each for each in FIRST_STEPS if each.startswith(verb)]:
        assert parser_for(verb).parse_args(example.split()).verb == verb


def test_fit_imports_only_what_its_job_needs():
    job = f"from regtree.command import run; run({FIT.split()})"
    done = subprocess.run(
        [sys.executable, "-S", "-c", f"import sys; {job}; print(*sys.modules)"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    loaded = done.stdout.splitlines()[-1].split()
    assert [name for name in loaded if ".verbs." in name] == ["regtree.command.verbs.fit"]
    outputs = {name for name in loaded if name.startswith("regtree.outputs.")}
    assert outputs == {
        f"regtree.outputs.text{name}" for name in ("", ".facts", ".notation", ".rules")
    }
    assert not {"json", "html", "shutil"} & set(loaded)


def test_the_version_and_the_verbs_are_shown():
    assert regtree("--version").stdout == f"regtree {__version__}\n"
    assert all(verb in regtree("--help").stdout for verb in VERBS)


def test_output_is_the_same_under_any_hash_seed(tmp_path):
    outputs = set()
    for seed in "1", "2":
        regtree(
            *FIT.split(),
            "--leaf=linear",
            "--with-data",
            "-oa.svg",
            "-oa.json",
            "-oa.py",
            cwd=tmp_path,
            env={"PYTHONHASHSEED": seed},
            check=True,
        )
        outputs.add(tuple(path.read_text() for path in sorted(tmp_path.iterdir())))
    assert len(outputs) == 1


def test_a_console_that_is_not_utf8_gets_escapes(file):
    done = regtree(
        "fit", file("面積,y\n1,0\n2,5\n"), "--max-depth=1", env={"PYTHONIOENCODING": "ascii"}
    )
    assert done.stdout.startswith("\\u9762\\u7a4d < 1.5000")


def test_a_closed_pipe_and_ctrl_c_end_quietly(command, file, tmp_path):
    file(TEN, "ten.txt"), file("1\n" * 200_000, "long.txt")
    command("fit ten.txt -o tree.json")
    words = [
        sys.executable,
        "-m",
        "regtree",
        "predict",
        tmp_path / "tree.json",
        tmp_path / "long.txt",
    ]
    for stop, ending in (
        (lambda p: p.stdout.close(), (b"", 141)),
        (
            lambda p: (p.send_signal(signal.SIGINT), p.stdout.read()),
            (b"regtree: interrupted.\n", 130),
        ),
    ):
        heed = {
            "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        }  # background jobs ignore it
        with subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT, **heed
        ) as process:
            process.stdout.readline()
            stop(process)
            assert (process.stderr.read(), process.wait()) == ending


def test_predict_writes_before_the_file_has_ended(command, file, tmp_path):
    file(TEN, "ten.txt")
    command("fit ten.txt -o tree.json")
    words = [sys.executable, "-m", "regtree", "predict", tmp_path / "tree.json", "-"]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT
    ) as process:
        process.stdin.write(b"1\n" * 60_000)
        process.stdin.flush()
        assert process.stdout.readline() == b"prediction\n"
        process.stdin.close()
        assert len(process.stdout.readlines()) == 60_000


def test_progress_is_shown_on_a_terminal_only(command, monkeypatch):
    monkeypatch.setattr(terminal, "PATIENCE", 0)
    assert "\r" not in command(FIT).err
    screen, line = pty.openpty()
    with open(line, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        command(FIT)
        shown = os.read(screen, 9999)
    assert b"\rGrowing tree 1" in shown


def test_the_model_remembers_its_weights_and_every_verb_uses_them(command, file):
    rows = [(x, w, x // 25 * sign) for x in range(200) for w, sign in ((1, 1), (0.0001, -1))]
    file("x,w,y\n" + "".join(f"{x},{w},{y}\n" for x, w, y in rows))
    file("x,y\n1,0\n199,7\n", "bare.csv")
    command("fit table.csv --weights w --max-depth 3 -o tree.json")
    assert re.search(r"R squared +0\.99", command("evaluate tree.json table.csv").out)
    assert "no column 'w', so each row counts once" in command("evaluate tree.json bare.csv").err
    for test in "", "--test table.csv":
        tuned = command(f"tune table.csv --weights w --vary max_depth=0,3 {test}").out
        assert "Best: max_depth=3" in tuned
    pruned = command("fit table.csv --weights w --max-depth 3 --prune-on table.csv").err
    assert "8 leaves" in pruned


def test_groups_are_held_out_together(command, file):
    rng = random.Random(0)
    people = [(rng.random(), rng.gauss(0, 1)) for _ in range(60)]
    visits = [f"p{i},{x},{y + rng.gauss(0, 0.1)}\n" for i, (x, y) in list(enumerate(people)) * 5]
    file("who,x,y\n" + "".join(visits))
    assert "Tree: 1 leaf" in command("fit table.csv --groups who").err
    assert "Tree: 1 leaf" not in command("fit table.csv --ignore who").err


def test_the_summary_names_its_error_a_limit_and_a_wild_row(command, file):
    limited = command(f"{FIT} --max-depth 10").err
    assert "Training RMSE" in limited and "Add --pruning cv" in limited
    assert "variance" not in limited
    file(PENGUINS.read_text().replace(",3750,", ",375000,", 1))
    assert "Line 2, where body_mass_g is 375000, holds 100%" in (
        command("fit table.csv --target body_mass_g").err
    )


def test_predict_adds_intervals_and_nodes_and_evaluate_goes_by_leaf(command):
    command(f"{FIT} --max-depth 1 -o bare.json")
    advice = command(f"predict bare.json {PENGUINS} --interval 0.9", status=2).err
    assert "--pruning cv" in advice and "--calibrate-on" in advice
    table = read_table(PENGUINS, "body_mass_g")
    for options in "--pruning cv", f"--calibrate-on {PENGUINS}":
        assert "Held-out RMSE" in command(f"{FIT} --max-depth 1 {options} -o a.json").err
        printed = command(f"predict a.json {PENGUINS} --interval 0.8 --node").out.splitlines()
        ((low, high),) = load("a.json").predict_interval(table.X[:1], 0.8)
        assert printed[:2] == ["prediction,low,high,node", f"3710.7305936073058,{low},{high},1"]
    assert command(f"predict a.json {PENGUINS} --interval 90", status=2).out == ""
    lines = command(f"evaluate a.json {PENGUINS} --by-leaf").out.splitlines()
    assert lines[-5].split()[:5] == ["2", "123", "5,076", "5,076", "45.45"]


def test_a_terminal_gets_the_first_rules_and_the_way_to_the_rest(command, monkeypatch):
    everything = command(f"{FIT} --pruning none").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out, err = command(f"{FIT} --pruning none")
    assert (out.splitlines(), "--print rules" in err) == (everything.splitlines()[:30], True)
    assert command(f"{FIT} --pruning none --print rules").out == everything


def test_counts_quantiles_and_constraints_from_the_command(command, file):
    rows = [(size, 1 + i % 2, i % 3 + 4 * (size != "S")) for i, size in enumerate("SML" * 20)]
    file("size,years,claims\n" + "".join(f"{size},{years},{n}\n" for size, years, n in rows))
    summary = command("fit table.csv --leaf poisson --exposure years -o rate.json").err
    assert "Held-out deviance" in summary and "Numbers" not in summary
    assert "Predicts: the count for one unit of years" in summary
    assert "deviance" in command("evaluate rate.json table.csv").out
    assert "events in exposure 90" in command("export rate.json --print tree").out
    ordered = "fit table.csv --ordered size=S,L,M --max-depth 1 --ignore years"
    assert "size in {L, M} => 5.5000" in command(f"{ordered} --increasing size").out
    assert command(f"{ordered} --decreasing size").out.startswith("always")
    assert command(f"{ordered} --leaf quantile --quantile 0.9").out.endswith("=> 6.0000\n")
    assert "--leaf poisson" in command("fit table.csv --exposure years", status=2).err
    assert "--ordered" in command("fit table.csv --increasing size", status=2).err
    file("size,claims\nS,1\n", "bare.csv")
    assert "each row's exposure" in command("evaluate rate.json bare.csv", status=2).err
    file("x,claims\n1,2\n\n2,-1\n")
    assert "Line 4" in command("fit table.csv --leaf poisson", status=2).err


def test_the_summary_says_what_is_predicted_and_what_is_constrained(command):
    options = "--leaf quantile --quantile 0.9 --max-depth 1 --ordered sex=female,male"
    options += " --increasing sex,flipper_length_mm --decreasing year"
    lines = command(f"{FIT} {options}").err.splitlines()
    assert lines[2:5] == [
        "Predicts: the 0.9 quantile",
        "Never falls with: flipper_length_mm, sex",
        "Never rises with: year",
    ]
    assert lines[6].endswith("sex (2 ordered levels)")
    assert "Predicts" not in command(f"{FIT} --max-depth 1").err


def test_a_report_has_the_cross_validated_error_of_a_tree_with_a_limit(command, file):
    table = read_table(PENGUINS, "body_mass_g", groups="island")
    tree = RegressionTree(max_depth=2)
    expected = cross_validate(tree, table.X, table.y, groups=table.groups)
    limited = f"{FIT} --groups island --max-depth 2"
    rules, summary = command(f"{limited} -o a.html -o a.json")
    assert f"Held-out RMSE: {expected.rmse:,.0f}, against" in summary
    assert rules == command(limited).out
    assert load("a.json").held_out_.rmse == pytest.approx(expected.rmse)
    # The folds would not have been pruned on that file, and one row cannot be dealt into folds.
    assert "Training RMSE" in command(f"{limited} --prune-on {PENGUINS} -o a.html").err
    file("x,y\n1,2\n")
    assert "Training RMSE" in command("fit table.csv -o a.html").err
