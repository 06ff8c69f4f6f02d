from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_alone_from_a_clean_kernel_and_shows_what_was_committed(path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    def kinds_of_output(notebook):
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        return [
            {kind for one in cell.outputs for kind in one.get("data", [one.get("name")])} - {"stderr"}
            for cell in cells
        ]

    committed = kinds_of_output(nbformat.read(path, 4))
    notebook = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": NOTEBOOKS}}).execute()
    assert kinds_of_output(notebook) == committed
    assert all(committed)
    assert any("image/jpeg" in kinds for kinds in committed)
