from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import toplabel_torch as tl

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def need_nli_model():
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(tl.load_settings().nli_model, "config.json")
    except OSError:
        pytest.skip("The NLI model is not cached and cannot be downloaded.")


def test_notebooks_are_stored_without_outputs():
    assert NOTEBOOKS
    for path in NOTEBOOKS:
        assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells), path.name


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_runs_shows_its_plots_and_leaves_no_files(path, tmp_path):
    notebook = nbformat.read(path, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if any("neural=True" in cell.source for cell in cells):
        need_nli_model()
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    for cell in cells:
        images = sum("image/png" in output.get("data", {}) for output in cell.outputs)
        assert images == (".plot." in cell.source or "plots." in cell.source), cell.source
    assert not any(tmp_path.iterdir())
