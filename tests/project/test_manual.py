"""Every example in the manual runs and prints what it shows, and every link leads somewhere."""

import doctest
import os
import re
import subprocess
import sys

import pytest

from docs.pictures import pictures
from tests.support import ROOT, program, run

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S)


def shell(command):
    path = {
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
        "PYTHONUNBUFFERED": "1",
    }
    done = subprocess.run(
        command,
        shell=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | path,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


@every_page
def test_examples_print_what_they_show(page, tmp_path, monkeypatch):
    if page.name == "spark.md":
        program("java")
    for folder in "examples", "regtree":
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    session = "\n".join(text for language, text in blocks(page) if language == "pycon")
    assert (
        not doctest.DocTestRunner()
        .run(doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0))
        .failed
    )
    for language, text in blocks(page):
        assert language in ("pycon", "console", "sh")
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            assert shell(command) == shown
        for line in text.splitlines() if language == "sh" else ():  # these take minutes
            if line.startswith("python -m tests.benchmarks."):
                assert "usage" in run(sys.executable, *line.split()[1:], "--help", cwd=ROOT)
            else:
                assert line in (ROOT / ".ci" / "run").read_text()


@every_page
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
        ], link
    for names, link in re.findall(
        r"((?:`[\w.]+`(?:, | and )?)+) in \[[^]]+\]\(([^)]+\.py)\)", page.read_text()
    ):
        for name in re.findall(r"(\w+)`", names):
            assert re.search(rf"(def|class) {name}\b", (page.parent / link).read_text()), name


def test_the_gallery_is_up_to_date():
    assert {path.stem: path.read_text() for path in (ROOT / "docs" / "gallery").iterdir()} == dict(
        pictures()
    )


@pytest.mark.parametrize("release", ["a21007c", "4aa27bf"], ids=["0.1.0", "0.2.0"])
def test_the_programs_of_a_released_manual_still_run(release, tmp_path, monkeypatch):
    listing = subprocess.run(
        [program("git"), "ls-tree", "-r", "--name-only", release], cwd=ROOT, capture_output=True
    )
    if listing.returncode:
        pytest.skip("this copy has no history")
    for folder in "examples", "regtree":
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    for name in listing.stdout.decode().split():
        if name.endswith(".md") and name != "docs/spark.md":  # a second Spark would take a minute
            (page := tmp_path / "page.md").write_text(
                run("git", "show", f"{release}:{name}", cwd=ROOT)
            )
            scope = {}
            for language, text in blocks(page):
                for example in doctest.DocTestParser().get_examples(
                    text if language == "pycon" else ""
                ):
                    exec(example.source, scope)
                for command in re.findall(r"^\$ (.*)", text, re.M):
                    shell(command)
        elif name.startswith("examples/") and name.endswith(".py"):
            source = run("git", "show", f"{release}:{name}", cwd=ROOT)
            assert run(sys.executable, "-c", source)
