import os
import shlex

import pytest
from hypothesis import settings

from regtree.command import run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def file(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def written(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return written


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in a new folder, and return what it printed on each stream."""
    monkeypatch.chdir(tmp_path)

    def ran(line, status=0):
        code, printed = run(shlex.split(line)), capsys.readouterr()
        assert code == status, printed.err
        return printed

    return ran
