"""The library where little or nothing can be installed."""

import os
import re
import shutil
import subprocess
import sys
import zipapp
import zipfile

import pytest

from regtree.command.verbs import VERBS
from regtree.learning.leaves import LEAVES
from tests.support import PENGUINS, ROOT, node_package, program, run

JOB = """
from regtree import RegressionTree

def job():
    days = ["2024-01-01", "2024-02-01"] * 30
    X = {"x": list(range(60)), "kind": ["a", "b", None] * 20, "day": days}
    y = [abs(x - 30) + 9 * (x % 3) for x in range(60)]
    for leaf in "mean", "median", "ols", "linear":
        tree = RegressionTree(leaf=leaf).fit(X, y)
        tree.print_rules()
        assert tree.score(X, y) > 0.9 and tree.to_svg(data=(X, y)).startswith("<svg")
        assert tree.predict(X) and tree.to_text() and tree.to_json() and tree.to_dot()
        assert tree.to_sql() and tree.to_c(precision="float", header=True)
    RegressionTree(max_depth=1).fit([[1], [2]], [0, 5]).print_rules()

job()
"""
RULE = "Feature0 >= 1.5000 => 5.0000\n"
SANDBOXED_JOB = (ROOT / "tests" / "project" / "sandboxed_job.py").read_text()
CACHES = shutil.ignore_patterns("__pycache__")

every_python = pytest.mark.parametrize("variable", [None, "REGTREE_OLDEST_PYTHON"])


def python_named_by(variable):
    if variable is None:
        return sys.executable
    return os.environ.get(variable) or pytest.skip(f"{variable} names no Python")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A git repository of the sources, with the wheel and the sdist that it builds."""
    folder = tmp_path_factory.mktemp("built")
    for name in "regtree", "docs", "examples":
        shutil.copytree(ROOT / name, folder / name, ignore=CACHES)
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, folder)
    for words in (
        "init -q",
        "add .",
        "-c user.name=test -c user.email=test@example.org commit -qm test",
    ):
        run(program("git"), *words.split(), cwd=folder)
    run(sys.executable, "-m", "build", "--no-isolation", cwd=folder)
    return {
        "wheel": next(folder.glob("dist/*.whl")),
        "sdist": next(folder.glob("dist/*.tar.gz")),
        "git": f"git+file://{folder}",
    }


def test_the_wheel_holds_the_source_as_it_is(built):
    with zipfile.ZipFile(built["wheel"]) as wheel:
        for path in (ROOT / "regtree").rglob("*.*"):
            if path.suffix != ".pyc":
                assert wheel.read(str(path.relative_to(ROOT))) == path.read_bytes()


def test_the_sdist_holds_what_its_readme_uses(built, tmp_path):
    run(program("tar"), "xzf", built["sdist"], "--strip-components=1", cwd=tmp_path)
    readme = (tmp_path / "README.md").read_text()
    paths = set(re.findall(r"(?:docs|examples)/[\w/-]+\.\w+", readme))
    assert "examples/penguins.csv" in paths
    assert [path for path in paths if not (tmp_path / path).exists()] == []


ADD_ON = """
import pickle
from ._vendor import trees
from ._vendor.trees import preload

def check():
    assert [getattr(trees, name) for name in trees.__all__]
    tree = trees.RegressionTree(max_depth=1).fit([[1], [2]], [0, 5])
    assert pickle.loads(pickle.dumps(tree)) == tree
    assert "</html>" in tree.to_html()  # this reads the package's own scripts and styles
"""


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_copy_works_inside_another_package_under_any_name(is_zipped, tmp_path):
    place = tmp_path / "addons"
    shutil.copytree(ROOT / "regtree", place / "myaddon" / "_vendor" / "trees", ignore=CACHES)
    (place / "myaddon" / "__init__.py").write_text(ADD_ON)
    (place / "myaddon" / "_vendor" / "__init__.py").touch()
    if is_zipped:
        place = shutil.make_archive(place, "zip", place)
    python = "env", f"PYTHONPATH={place}", sys.executable, "-S"
    job = "import myaddon; myaddon.check()\n" + JOB.replace("regtree", "myaddon._vendor.trees")
    assert run(*python, "-c", job, cwd=tmp_path).endswith(RULE)
    assert main_job(*python, "-m", "myaddon._vendor.trees", folder=tmp_path)


@every_python
def test_it_runs_straight_from_the_wheel_with_no_site_packages(built, variable):
    job = f"import sys; sys.path.insert(0, {str(built['wheel'])!r})\n{JOB}"
    assert run(python_named_by(variable), "-I", "-S", "-W", "error", "-c", job).endswith(RULE)


def test_it_runs_in_pyodide(built, tmp_path):
    shutil.copy(built["wheel"], tmp_path / "regtree.whl")
    (tmp_path / "job.py").write_text(f"import sys; sys.path.insert(0, '/regtree.whl')\n{JOB}")
    (tmp_path / "main.mjs").write_text(f"""import fs from "fs";
        import {{loadPyodide}} from "{node_package("pyodide")}/pyodide.mjs";
        const pyodide = await loadPyodide();
        pyodide.FS.writeFile("/regtree.whl", fs.readFileSync("regtree.whl"));
        pyodide.runPython(fs.readFileSync("job.py", "utf8"));""")
    assert run("node", "main.mjs", cwd=tmp_path).endswith(RULE)


def main_job(*command, folder):
    printed = run(
        *command,
        "fit",
        PENGUINS,
        "--target",
        "body_mass_g",
        "-o",
        "tree.dot",
        "-o",
        "tree.json",
        cwd=folder,
    )
    return "species in {Gentoo}" in printed and (folder / "tree.dot").read_text().startswith(
        "digraph"
    )


def test_it_runs_as_a_zipapp(tmp_path):
    shutil.copytree(ROOT / "regtree", tmp_path / "app" / "regtree", ignore=CACHES)
    zipapp.create_archive(tmp_path / "app", tmp_path / "regtree.pyz", main="regtree.__main__:main")
    assert main_job(sys.executable, "-I", "-S", "regtree.pyz", folder=tmp_path)


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_it_installs_and_runs_the_main_job(built, source, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    tools = {
        "PYTHONPATH": os.path.dirname(os.path.dirname(pytest.__file__))
    }  # lends pip and the build backend
    run(
        tmp_path / "env/bin/python",
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-index",
        "-I",
        built[source],
        env=os.environ | tools,
        cwd=tmp_path,
    )
    assert main_job(tmp_path / "env/bin/regtree", folder=tmp_path)


FROZEN = """
import sys
import regtree
from regtree.command import main

if sys.argv[1:]:
    main()
assert [getattr(regtree, name) for name in regtree.__all__]
for leaf in {leaves}:
    tree = regtree.RegressionTree(leaf=leaf).fit([[x] for x in range(40)], list(range(40)))
    tree.render(leaf + ".html")
tree.render("tree.png")
"""


def test_a_program_frozen_by_pyinstaller_has_every_leaf_output_and_verb(built, tmp_path):
    python = python_named_by("REGTREE_OLDEST_PYTHON")
    pip = python, "-m", "pip", "install", "--no-index", "--target", tmp_path / "site"
    run(*pip, built["wheel"])
    (tmp_path / "app.py").write_text(FROZEN.format(leaves=LEAVES))
    places = {"PYTHONPATH": str(tmp_path / "site"), "PYINSTALLER_CONFIG_DIR": str(tmp_path)}
    run(python, "-m", "PyInstaller", "app.py", cwd=tmp_path, env=os.environ | places)
    shutil.rmtree(tmp_path / "site")
    folder = tmp_path / "dist" / "app"
    assert not list(folder.rglob("numpy")) + list(folder.rglob("sklearn"))

    def app(*words):
        return run(folder / "app", *words, cwd=tmp_path, env={})

    app()
    assert all("</html>" in (tmp_path / f"{leaf}.html").read_text() for leaf in LEAVES)
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")
    assert main_job(folder / "app", folder=tmp_path)
    small = PENGUINS, "--target", "body_mass_g", "--max-depth", 1
    jobs = {
        "predict": ("tree.json", PENGUINS),
        "evaluate": ("tree.json", PENGUINS),
        "explain": ("tree.json", PENGUINS),
        "export": ("tree.json", "-o", "tree.c", "-o", "tree.svg", "--print", "rules"),
        "tune": (*small, "--vary", "min_samples_leaf=1,9"),
        "explore": ("--help",),
    }
    for verb in VERBS:
        assert app(verb, *jobs.get(verb, small)), verb
    page = ROOT / "regtree" / "command" / "explorer" / "page.html"
    assert (folder / "_internal" / page.relative_to(ROOT)).exists()


@pytest.mark.parametrize("words", [("-c", "import regtree"), ("-m", "regtree", "--help")])
def test_a_python_that_is_too_old_is_told_so(words):
    python = python_named_by("REGTREE_TOO_OLD_PYTHON")
    done = subprocess.run([python, *words], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("needs Python 3.14 or later. Run it with a newer Python.\n")


def test_without_preloading_a_sandbox_stops_the_job():
    with pytest.raises(AssertionError, match="The sandbox forbids"):
        run(sys.executable, "-S", "-c", "import regtree\n" + SANDBOXED_JOB, cwd=ROOT)


@every_python
def test_once_preloaded_it_touches_nothing_outside_itself(variable):
    job = "import regtree.preload\n" + SANDBOXED_JOB
    assert run(python_named_by(variable), "-S", "-c", job, cwd=ROOT).endswith("Forbidden: []\n")


def test_importing_loads_no_output_and_no_other_package():
    loaded = run(
        sys.executable,
        "-S",
        "-c",
        "import sys; from regtree import RegressionTree; print(*sys.modules)",
        cwd=ROOT,
    ).split()
    assert {name.split(".")[0] for name in loaded} <= {
        *sys.stdlib_module_names,
        "regtree",
        "__main__",
    }
    assert not [name for name in loaded if name.startswith(("regtree.outputs", "regtree.command"))]
