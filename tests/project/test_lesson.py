"""The lesson notebook runs in a real kernel, and shows its pictures."""

import nbformat
from nbclient import NotebookClient

from tests.support import ROOT


def test_the_lesson_runs_and_shows_its_pictures(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    lesson = nbformat.read(ROOT / "examples" / "lesson.ipynb", as_version=4)
    nbformat.validate(lesson)
    NotebookClient(lesson).execute(cwd=ROOT / "examples")
    cells = [cell for cell in lesson.cells if cell.cell_type == "code"]
    assert all(cell.outputs for cell in cells[1:])
    drawing = [cell for cell in cells if "to_svg(" in cell.source or "plot_" in cell.source]
    assert all("image/svg+xml" in cell.outputs[-1].data for cell in drawing[1:])
