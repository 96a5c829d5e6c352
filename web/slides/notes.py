"""What a deck keeps of the text between boxes: new terms, formulas, tables and small examples."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bs4 import Tag

from web.slides.blocks import Block, Bond, blocks_in, blocks_of, has_class, line
from web.slides.sentences import Sentence, sentences

MAX_CODE_LINES = 9
MAX_PRINTED_LINES = 10
SHORT_SENTENCE, SHORT_PARAGRAPH = 5, 45  # words
PICTURES = "table, svg, .ml-tagged"
POINTS_AHEAD = re.compile(r"\b[Hh]ere (is|are)\b")


def notes(elements: Sequence[Tag]) -> list[Block]:
    """Each thing shown comes with the sentence that leads to it, and the one that reads it."""
    parts = [(e, shown) for e in elements if (shown := _shown(e)) or e.name == "p"]
    blocks: list[Block] = []
    for i, (element, shown) in enumerate(parts):
        follows = i > 0 and bool(parts[i - 1][1])
        leads = i + 1 < len(parts) and bool(parts[i + 1][1])
        blocks += shown or _worth_showing(sentences(element), follows, leads)
    return blocks


def mark_examples(article: Tag, cells: Sequence[Mapping[str, Any]]) -> None:
    """Mark the short cells of plain Python that need only imports and other such cells."""
    elements = {c: e for e in article.select("div.cell") for c in e.get_attribute_list("class")}
    known: set[str] = set()
    for cell in cells:
        element, code = elements.get(f"tag_{cell['id']}"), cell["original"]
        if not element or not known.issuperset(cell["needs"]):
            continue
        if code.startswith(("import ", "from ")) and not _printed(element):
            known.add(cell["key"])
        elif _is_example(element, code):
            known.add(cell["key"])
            element["class"] = "cell ml-example"


def _is_example(cell: Tag, code: str) -> bool:
    """It shows either what some code prints, or some data, in which nothing is called."""
    printed = _printed(cell)
    is_short = len(code.splitlines()) <= MAX_CODE_LINES and printed <= MAX_PRINTED_LINES // 2
    is_plain = not re.search(r"\b(def |ml\.)", code) and not cell.select(f"details, {PICTURES}")
    return is_short and is_plain and bool(printed or not re.search(r"\w\(", code))


def _printed(cell: Tag) -> int:
    return sum(len(pre.get_text().splitlines()) for pre in cell.select(".cell_output pre"))


def _shown(element: Tag) -> list[Block]:
    if element.name == "p":
        return []
    if not has_class(element, "cell") or has_class(element, "ml-example"):
        return blocks_of(element)
    if element.select_one(PICTURES) or 1 < _printed(element) <= MAX_PRINTED_LINES:
        return blocks_in(element.select(".cell_output"))
    return []


def _worth_showing(found: list[Sentence], follows: bool, leads: bool) -> list[Block]:
    """A short paragraph is kept whole or not at all, since its sentences need each other."""
    found = [sentence for sentence in found if not sentence.text.startswith("(")] or found
    wanted = {i for i, sentence in enumerate(found) if "<strong>" in sentence.html}
    if leads:
        pointers = (i for i, sentence in enumerate(found) if POINTS_AHEAD.search(sentence.text))
        wanted |= {0, max(pointers, default=len(found) - 1)}
    if wanted and sum(sentence.length for sentence in found) <= SHORT_PARAGRAPH:
        wanted = set(range(len(found)))
    for i in reversed(range(1, len(found))):
        if i in wanted and found[i].leans_back:
            wanted.add(i - 1)
    kept = [line(found[i], Bond.SENTENCE if n else Bond.NONE) for n, i in enumerate(sorted(wanted))]
    if follows and 0 not in wanted and found[0].runs_on:
        kept.insert(0, line(found[0], Bond.FIRM))
    elif follows and 0 not in wanted and found[0].length > SHORT_SENTENCE:
        kept.insert(0, Block("line spare", found[0].html))
    return kept
