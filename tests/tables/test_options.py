"""The options for reading a file, in the library and the command, and the column of times."""

import re
from dataclasses import fields
from datetime import date, datetime, timedelta
from errno import EINVAL, ENOSPC

import pytest

from regtree import RegressionTree, RegtreeError, load, read_table
from regtree.command.parser import parser_for
from regtree.command.verbs import VERBS
from regtree.command.verbs.explore import reproduction
from regtree.tables.format import Format

ROWS = [(1960 + row, row * 7 % 5, 3 * row + row * 7 % 5) for row in range(40)]
YEARS = "year,x,y\n" + "".join(f"{year},{x},{y}\n" for year, x, y in ROWS)
UNDATED = "x,y\n" + "".join(f"{x},{y}\n" for _, x, y in ROWS)
DAYS = "day,x,y\n" + "".join(
    f"{date(2020, 1, 1) + timedelta(row)},{x},{y}\n" for row, (_, x, y) in enumerate(ROWS)
)


@pytest.mark.parametrize("options", [{}, {"ignore": "year"}, {"features": "x"}])
@pytest.mark.parametrize("key", ["Year", 0])
def test_the_time_need_not_be_a_feature(file, key, options):
    table = read_table(file(YEARS), time=key, **options)
    assert table.feature_names == (["x"] if options else ["year", "x"])
    model = RegressionTree().fit(table.X, table.y, time=table.time).model_
    assert (model.schema.time, model.held_out.dealing) == ("year", "time")


def test_the_time_may_be_dates_with_gaps_but_not_labels(file):
    path = file("day,k,x,y\n25/01/2024,a,1,5\n,b,2,7\n")
    assert read_table(path, time="day", ignore="day").time == [datetime(2024, 1, 25), None]
    with pytest.raises(RegtreeError, match=r"column 'k'.*cannot be the time"):
        read_table(path, time="k", ignore="k")


def test_the_time_is_neither_the_default_target_nor_a_row_counter(file):
    path = file("x,y,case\n" + "".join(f"{n % 3},{n * 7 % 5},{n}\n" for n in range(1, 41)))
    assert read_table(path, "y").feature_names == ["x"]
    table = read_table(path, time="case")
    assert (table.feature_names, table.target, table.notes) == (["x", "case"], "y", ())


@pytest.mark.parametrize(
    "verb",
    ["fit --print sizes", "steps", "compare", "tune --vary max_depth=1,2", "stability --repeats 3"],
)
def test_every_verb_that_fits_goes_forward_in_a_time_that_is_no_feature(command, file, verb):
    file(YEARS, "years.csv")
    forward = command(f"{verb} years.csv --ignore year --time year").out
    assert forward != command(f"{verb} years.csv --ignore year").out
    assert forward == command(f"{verb} years.csv --features x --time 0").out


def test_other_files_need_no_time_that_is_no_feature(command, file):
    file(YEARS, "years.csv"), file(UNDATED, "new.csv")
    data = "years.csv --ignore year --time year"
    assert "The time is year" in command(f"fit {data} -o tree.json").err
    assert len(command("predict tree.json new.csv").out.splitlines()) == 41
    assert "40" in command("evaluate tree.json new.csv").out
    assert "regression tree" in command(f"compare {data} --test new.csv").out
    assert "pruned on new.csv" in command(f"fit {data} --prune-on new.csv").err


def test_time_none_deals_the_rows_at_random(command, file):
    file(DAYS, "days.csv")
    command("fit days.csv -o auto.json")
    command("fit days.csv --time none -o none.json")
    assert (load("auto.json").time, load("auto.json").model_.schema.time) == ("auto", "day")
    assert (load("none.json").time, load("none.json").model_.schema.time) == (None, None)


def test_the_explorer_repeats_the_column_of_times():
    options = parser_for("explore").parse_args(["explore", "a.csv", "--time", "Year"])
    assert reproduction(options)[-2:] == ["--time", "Year"]


@pytest.mark.parametrize("verb", VERBS)
def test_help_has_the_target_and_the_tree_first_and_awkward_files_last(verb, capsys):
    with pytest.raises(SystemExit):
        parser_for(verb).parse_args([verb, "--help"])
    flags = re.findall(r"(?m)^  (?:-\w\b.*?)?--([\w-]+)", capsys.readouterr().out)
    awkward = [field.name.replace("_", "-") for field in fields(Format)]
    assert flags[-len(awkward) :] == awkward
    if "leaf" in flags:
        columns = "target features ignore categorical weights groups exposure time".split()
        assert flags[:10] == ["help", *columns, "leaf"]


def test_a_mistyped_option_gets_the_nearest(file):
    with pytest.raises(RegtreeError, match="Did you mean 'date_format'"):
        read_table(file(DAYS), dateformat="%d/%m/%Y")


def test_only_data_is_told_to_skip_lines(command, file):
    file(UNDATED, "good.csv"), file("x,y\n1,2\n3,4\n5,6,7\n", "ragged.csv")
    assert "use --skip-lines 4 " in command("fit ragged.csv", status=2).err
    message = command("fit good.csv --skip-lines 4 --prune-on ragged.csv", status=2).err
    assert "In 'ragged.csv'" in message
    assert "delete line 4 " in message
    assert "--skip-lines" not in message


@pytest.mark.parametrize(
    ("number", "name", "status"), [(EINVAL, None, 141), (EINVAL, "a?b", 2), (ENOSPC, None, 2)]
)
def test_a_pipe_that_windows_has_closed_is_no_mistake(
    command, file, monkeypatch, number, name, status
):
    def write(text):
        raise OSError(number, "it failed", name)

    file(UNDATED)
    monkeypatch.setattr("sys.stdout.write", write)
    assert ("it failed" in command("fit table.csv", status).err) == (status == 2)


@pytest.mark.parametrize("lines", [2, "2"])
def test_lines_to_skip_must_be_a_list(lines):
    with pytest.raises(RegtreeError, match="a list of line numbers"):
        read_table("sales.csv", skip_lines=lines)


def test_a_bad_choice_of_columns_is_named():
    with pytest.raises(RegtreeError, match="A position in ignore"):
        read_table("sales.csv", ignore=[1.5])
