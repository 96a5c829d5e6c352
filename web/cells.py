"""Describes a notebook's code cells to the page, which lets a reader edit and run them."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from markovlib.exercises import find
from markovlib.exercises.notebook import posed_in
from markovlib.markup import tag
from web.boxes import box_in
from web.browser.needs import steps_of
from web.figures import is_plumbing
from web.notebook import Cells


def is_lab(page: str) -> bool:
    """A lab downloads its data, which a page cannot do."""
    return "/labs/" in page


def deck_of(page: str, cells: Sequence[Mapping[str, Any]]) -> str | None:
    """The address of a page's slides. A page has them if it teaches enough to have key formulas."""
    boxes = (box_in("".join(cell["source"])) for cell in cells)
    if any(box and box.kind == "Key formulas" for box in boxes):
        return f"slides/{Path(page).name}.html"
    return None


def describe(cells: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The code cells and the exercises' starters, in order, each with the keys that it needs."""
    described = list(_keyed(cells))
    steps = steps_of({**cell, "source": cell["original"]} for cell in described)
    return [{**cell, "needs": sorted(steps[cell["key"]].needs)} for cell in described]


def _keyed(cells: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """A cell's key comes from its code, so a saved edit follows it to wherever it moves."""
    starters = {posed.cell + 1: posed for posed in posed_in(cells)}
    seen: Counter[str] = Counter()
    for i, cell in enumerate(cells):
        source = "".join(cell["source"])
        if posed := starters.get(i):
            exercise = {"name": posed.name, "kind": find(posed.id).kind}
            yield {"key": posed.id, "id": cell["id"], "original": posed.starter, **exercise}
        elif cell["cell_type"] == "code" and not is_plumbing(cell):
            seen[source] += 1
            key = f"{hashlib.sha256(source.encode()).hexdigest()[:10]}-{seen[source]}"
            yield {"key": key, "id": cell["id"], "original": source}


def present(page: str, cells: Cells) -> None:
    """Tag each cell with its id, which becomes a class, and put a bar under the title."""
    for cell in cells:
        cell["metadata"].setdefault("tags", []).append(cell["id"])
    if described := describe(cells):
        title, _, rest = "".join(cells[0]["source"]).partition("\n")
        count = sum("kind" in cell for cell in described)
        cells[0]["source"] = f"{title}\n\n{_bar(page, count, deck_of(page, cells))}\n\n{rest}"


def _bar(page: str, count: int, deck: str | None) -> str:
    root = "../" * page.count("/")
    tally = tag("span", f"{count} exercise{'s' * (count != 1)}", data_tally=page) if count else ""
    download = tag("a", "Download the notebook", href=f"{root}_sources/{page}.ipynb", download="")
    setup = tag("a", "set-up", href=f"{root}chapters/setup.html")
    lab = tag(
        "span",
        "This lab’s cells need Jupyter, because it downloads its data. Its exercises work here.",
        class_="ml-wide",
    )
    slides = [tag("a", "Slides", href=root + deck), " · "] if deck else []
    links = tag("span", *slides, download, " · ", setup)
    return tag("div", tally, links, lab if is_lab(page) else "", class_="ml-chapter-bar")
