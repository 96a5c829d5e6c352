"""A page's cells: as they are stored, and as Sphinx is about to read them."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from markovlib.exercises.notebook import Posed, drills_in, posed_in

Cells = list[dict[str, Any]]


def cells_on(env: BuildEnvironment, page: str) -> Cells:
    """A page's cells as they are stored, or none if it is not a notebook."""
    path = Path(env.doc2path(page))
    return json.loads(path.read_bytes())["cells"] if path.suffix == ".ipynb" else []


def posed_on(env: BuildEnvironment, page: str) -> list[Posed]:
    return list(posed_in(cells_on(env, page)))


def drills_on(env: BuildEnvironment, page: str) -> list[str]:
    return drills_in(cells_on(env, page))


def edit_as_read(app: Sphinx, *edits: Callable[[str, Cells], None]) -> None:
    """Let each edit in turn change a notebook's cells, given its page. The file is not touched."""

    def rewrite(app: Sphinx, page: str, source: list[str]) -> None:
        if Path(app.env.doc2path(page)).suffix == ".ipynb":
            notebook = json.loads(source[0])
            for edit in edits:
                edit(page, notebook["cells"])
            source[0] = json.dumps(notebook)

    app.connect("source-read", rewrite)
