"""Trees grow side by side only when asked, come out the same, and leave no process behind."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
import zipapp
from contextlib import suppress

import pytest

from regtree import MeanLeaf, RegressionTree, RegtreeError, compare, stability, tune
from regtree.learning.workers import WORTH_A_PROCESS, processes
from tests.support import PENGUINS, ROOT, mixed_table, regtree, run

X, Y = mixed_table(0)


def children_seen(**parameters):
    seen, others = set(), set(multiprocessing.active_children())  # scikit-learn's tests leave some
    RegressionTree(**parameters).fit(
        X, Y, watcher=lambda node: seen.update(multiprocessing.active_children())
    )
    assert set(multiprocessing.active_children()) <= others
    return len(seen - others)


def test_no_process_starts_unless_it_is_asked_for_and_none_is_left():
    assert children_seen() == children_seen(n_jobs=1) == children_seen(n_jobs=-1) == 0
    assert children_seen(n_jobs=2) > 0
    assert processes(-1, WORTH_A_PROCESS) == len(os.sched_getaffinity(0))


@pytest.mark.parametrize("leaf", ["mean", "linear"])
def test_the_tree_and_its_file_are_the_same_for_any_number_of_jobs(leaf):
    files = {RegressionTree(leaf=leaf, n_jobs=jobs).fit(X, Y).to_json() for jobs in (None, 2, 4)}
    assert len(files) == 1


def test_the_tools_give_the_same_too():
    def results(tree):
        tuning = tune(tree, X, Y, {"max_depth": [1, 3]})
        return list(map(str, [tuning, compare(X, Y, tree), stability(tree, X, Y, repeats=4)]))

    assert results(RegressionTree(n_jobs=2).fit(X, Y)) == results(RegressionTree().fit(X, Y))


@pytest.mark.parametrize("jobs", [0, 1.5, "2", True])
def test_a_bad_number_of_jobs_is_refused(jobs):
    with pytest.raises(RegtreeError, match="n_jobs"):
        RegressionTree(n_jobs=jobs).fit(X, Y)


def test_a_leaf_model_that_cannot_be_sent_says_what_to_do():
    class Local(MeanLeaf):
        pass

    with pytest.raises(RegtreeError, match="top level"):
        RegressionTree(leaf=Local(), n_jobs=2).fit(X, Y)


SPAWNED = """
import multiprocessing
from vendor.regtree import RegressionTree
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    X, y = [[x] for x in range(99)], [x * x % 17 + x for x in range(99)]
    print(RegressionTree(n_jobs=2).fit(X, y) == RegressionTree().fit(X, y))
"""


def test_it_works_under_spawn_from_a_vendored_copy_and_from_a_zipapp(tmp_path):
    shutil.copytree(ROOT / "regtree", tmp_path / "app" / "vendor" / "regtree")
    (tmp_path / "app" / "vendor" / "__init__.py").touch()
    (tmp_path / "app" / "__main__.py").write_text(SPAWNED)
    zipapp.create_archive(tmp_path / "app", tmp_path / "app.pyz")
    for program in "app/__main__.py", "app.pyz":
        assert run(sys.executable, "-E", "-S", program, cwd=tmp_path) == "True\n"


def test_the_command_gives_the_same_tree():
    rules = [regtree("fit", PENGUINS, "--target", "body_mass_g", "--jobs", n) for n in (1, 2)]
    assert rules[0].stdout == rules[1].stdout != ""


ENDLESS = """
import multiprocessing, os, sys, time
from regtree import MeanLeaf, RegressionTree, RegtreeError

class Slow(MeanLeaf):
    def fit(self, sample):
        if multiprocessing.parent_process():
            print(os.getpid(), flush=True)
            time.sleep(600)
        return super().fit(sample)

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    try:
        RegressionTree(leaf=Slow(), n_jobs=2).fit([[x] for x in range(30)], range(30))
    except (RegtreeError, KeyboardInterrupt) as error:
        print(repr(error))
"""


@pytest.mark.parametrize("start", ["fork", "forkserver", "spawn"])
@pytest.mark.parametrize(
    ("event", "said"),
    [("ctrl-c", "KeyboardInterrupt"), ("dead worker", "has died"), ("dead parent", "")],
)
def test_any_end_is_prompt_and_leaves_no_process(tmp_path, start, event, said):
    (tmp_path / "endless.py").write_text(ENDLESS)
    with subprocess.Popen(
        [sys.executable, tmp_path / "endless.py", start],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        try:
            worker = int(program.stdout.readline())
            time.sleep(0.2)
            if event == "ctrl-c":
                os.killpg(program.pid, signal.SIGINT)
            else:
                os.kill(worker if event == "dead worker" else program.pid, signal.SIGKILL)
            out, err = program.communicate(timeout=60)  # ends when no process has the pipes open
        finally:
            with suppress(ProcessLookupError):
                os.killpg(program.pid, signal.SIGKILL)
    assert said in out and "Traceback" not in err
