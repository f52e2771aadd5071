from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "examples" / "tour.ipynb"


def test_the_notebook_is_stored_bare_and_runs(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    drawn = {kind for cell in code for output in cell.outputs for kind in output.get("data", ())}
    assert {"text/html", "image/svg+xml", "image/png"} <= drawn
    assert (tmp_path / "out" / "report.html").is_file()
