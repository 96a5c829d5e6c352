"""The blocks that slides are filled with: lines, formulas and exhibits."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from enum import IntEnum
from math import ceil

from bs4 import Tag

from web.slides.formulas import widened
from web.slides.sentences import Sentence, sentences

MAX_ROWS = 11  # of a table's body, on one slide
EQUATION = re.compile(r"\\\([^<]*(=|\\approx)")


class Bond(IntEnum):
    """How firmly a block holds to the one before it. Its value is the cost of parting them."""

    NONE = 0
    PARAGRAPH = 1
    SENTENCE = 3
    FIRM = 30


@dataclass(frozen=True)
class Block:
    """What no slide divides. Each word of `kind` becomes a class, such as is-line."""

    kind: str
    html: str
    bond: Bond = Bond.FIRM
    pause: bool = False  # whether it waits for a key, with the blocks after it


def lines(found: Iterable[Sentence], first: Bond = Bond.PARAGRAPH) -> list[Block]:
    """A sentence to a line."""
    return [
        Block("line rest", sentence.html)
        if sentence.runs_on
        else Block("line", sentence.html, Bond.SENTENCE if i else first)
        for i, sentence in enumerate(found)
    ]


def blocks_in(elements: Iterable[Tag]) -> list[Block]:
    return [block for element in elements for block in blocks_of(element)]


def blocks_of(element: Tag) -> list[Block]:
    if element.name == "p":
        return _lines(element)
    if element.name in ("ol", "ul"):
        return list(_items(element))
    if element.name == "blockquote":
        return [Block("line quotation", p.decode_contents()) for p in element.select("p")]
    if has_class(element, "math"):
        return [Block("formula", widened(str(element)))]
    return [Block("exhibit", part) for part in _parts(element)]


def marked(blocks: Iterable[Block], kind: str) -> list[Block]:
    return [replace(block, kind=f"{block.kind} {kind}") for block in blocks]


def unfolding(blocks: Iterable[Block]) -> list[Block]:
    """Each paragraph and each result waits for a key."""
    return [
        replace(block, pause=True)
        if block.bond < Bond.SENTENCE or "line" not in block.kind or EQUATION.search(block.html)
        else block
        for block in blocks
    ]


def children(element: Tag) -> list[Tag]:
    return [child for child in element.children if isinstance(child, Tag)]


def has_class(element: Tag, name: str) -> bool:
    return name in element.get_attribute_list("class")


def _lines(paragraph: Tag) -> list[Block]:
    """A bold lead begins a step, where a new slide is most welcome."""
    is_step = paragraph.decode_contents().startswith("<strong>")
    return lines(sentences(paragraph), Bond.NONE if is_step else Bond.PARAGRAPH)


def _items(items: Tag) -> Iterator[Block]:
    for number, item in enumerate(children(items), int(str(items.get("start", "1")))):
        first, *rest = blocks_in(children(item)) if item.p else _lines(item)
        marker = f'<span class="ml-marker">{number}.</span> ' * (items.name == "ol")
        yield Block("line item", marker + first.html, Bond.SENTENCE)
        yield from (replace(block, bond=Bond.FIRM) for block in marked(rest, "item rest"))


def _parts(element: Tag) -> Iterator[str]:
    """A long table is dealt into even parts, each under the same head."""
    rows = len(element.select("tbody tr"))
    if rows <= MAX_ROWS or len(element.select("table, svg")) > 1:
        yield str(element)
        return
    size = ceil(rows / ceil(rows / MAX_ROWS))
    for start in range(0, rows, size):
        part = copy(element)
        for i, row in enumerate(part.select("tbody tr")):
            if not start <= i < start + size:
                row.decompose()
        yield str(part)
