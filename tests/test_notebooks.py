from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_from_a_clean_kernel_and_each_cell_shows_something(path):
    notebook = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": NOTEBOOKS}}).execute()
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")
