"""Notebooks on disk: the book's own, and readers' copies."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from markovlib.exercises import notebook


class Cell(NamedTuple):
    kind: str  # "code", "markdown" or "raw"
    source: str


def cells_of(document: Mapping[str, Any]) -> list[Cell]:
    """A notebook's cells, without their outputs."""
    return [Cell(cell["cell_type"], "".join(cell["source"])) for cell in document["cells"]]


def write_notebooks(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the book's notebooks to `folder`. Returns the files written, and those left alone."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the notebooks.")
    written, kept = [], []
    for name, original in notebook.contents().items():
        copy, contents = folder / f"{name}.ipynb", original.read_bytes()
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            with copy.open("xb") as file:
                file.write(contents)
            written.append(copy)
        except FileExistsError:
            kept.append(copy)
    return written, kept
