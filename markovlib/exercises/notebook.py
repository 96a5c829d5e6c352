"""Where the exercises stand in a notebook: a question cell, then a starter cell."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

PACKAGE = Path(__file__).parent.parent
# A wheel carries the chapters inside the package. In a checkout they lie beside it.
CHAPTERS = (PACKAGE if (PACKAGE / "chapters").is_dir() else PACKAGE.parent) / "chapters"
LISTED = re.compile(r"""^[ -]*(?:root|file): *["']?chapters/([\w/-]+)""", re.MULTILINE)

LEAD = r"Exercise|Stage|Problem \((?:easy|medium|hard)\)"
QUESTION = re.compile(rf"\*\*(?P<lead>{LEAD}): (?P<title>.+?)\.?\*\*\s*(?P<text>.*)", re.DOTALL)
DRILL = re.compile(r'drill\("(?P<id>[^"]+)", seed=\d+\)')
STARTER = re.compile(r'(?P<code>.*)^check\("(?P<id>[^"]+)", (?P<name>\w+)\)\s*', re.DOTALL | re.M)


class Posed(NamedTuple):
    """An exercise as a notebook poses it."""

    cell: int  # the question's position; the starter follows it
    id: str
    title: str
    question: str  # Markdown
    starter: str  # the code before the call to `check`
    name: str  # the variable that is checked
    lead: str = "Exercise"  # or "Stage", or a problem with its difficulty


def contents() -> dict[str, Path]:
    """The notebooks that the table of contents lists, in order, by their names."""
    names = LISTED.findall((CHAPTERS.parent / "_toc.yml").read_text(encoding="utf-8"))
    return {name: path for name in names if (path := CHAPTERS / f"{name}.ipynb").is_file()}


def posed_in(cells: Sequence[Mapping[str, Any]]) -> Iterator[Posed]:
    """The exercises among a notebook's cells, in order."""
    sources = ["".join(cell["source"]) for cell in cells]
    for i, (first, second) in enumerate(pairwise(sources)):
        if (question := QUESTION.fullmatch(first)) and (starter := STARTER.fullmatch(second)):
            code = starter["code"].rstrip() + "\n"
            title, text, lead = question.group("title", "text", "lead")
            yield Posed(i, starter["id"], title, text, code, starter["name"], lead)


def drills_in(cells: Sequence[Mapping[str, Any]]) -> list[str]:
    """The ids of the drills that a notebook shows, each in a cell of its own."""
    return [found["id"] for cell in cells if (found := DRILL.fullmatch("".join(cell["source"])))]


def cells_above(id: str) -> Iterator[str | Posed]:
    """The code that comes before an exercise in its notebook, with the earlier exercises."""
    texts = (path.read_text(encoding="utf-8") for path in contents().values())
    text = next((text for text in texts if f'"check(\\"{id}\\"' in text), '{"cells": []}')
    cells = json.loads(text)["cells"]
    starters = {posed.cell + 1: posed for posed in posed_in(cells)}
    for i, cell in enumerate(cells):
        if i in starters and starters[i].id == id:
            return
        if cell["cell_type"] == "code":
            yield starters.get(i, "".join(cell["source"]))
