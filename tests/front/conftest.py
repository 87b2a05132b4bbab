import shlex

import pytest

from regtree.front.command import run
from tests.front.browsing import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in a new folder, and return what it printed on each stream."""
    monkeypatch.chdir(tmp_path)

    def ran(line, status=0):
        code, printed = run(shlex.split(line)), capsys.readouterr()
        assert code == status, printed.err
        return printed

    return ran
