"""What a deck keeps of the text between boxes: new terms, formulas, tables and results."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from bs4 import Tag

from web.slides.blocks import Block, Bond, blocks_in, blocks_of, has_class, lines, marked
from web.slides.sentences import Sentence, sentences, terms_in

PRINTED_LINES = range(4, 11)  # of output that reads as a table
LEAD_WORDS, REMARK_WORDS = 45, 32
MAX_TITLE = 56  # characters
PICTURES = "table, svg, .ml-tagged"
PYTHON_TALK = re.compile(r"[\[{]|\b(markovlib|library|ours|True|False)\b")

Paragraph = list[Sentence]


class Note(NamedTuple):
    blocks: list[Block]

    @property
    def title(self) -> str:
        """The terms that it defines, unless they are too many."""
        terms = ", ".join(t for b in self.blocks if "line" in b.kind for t in terms_in(b.html))
        return terms[:1].upper() + terms[1:] if len(terms) <= MAX_TITLE else ""


def notes(elements: Sequence[Tag]) -> Iterator[Note]:
    """Each thing shown has the sentences that lead to it, and those that remark on it."""
    elements = [e for e in elements if not has_class(e, "cell") or e.select(".cell_output")]
    unused = [[], *map(_paragraph, elements), []]  # so that each element has two neighbours
    for i, element in enumerate(elements):
        before, _, after, *beyond = unused[i:]
        shown = _shown(element, before)
        lead = _take_lead(before) if shown else []
        if defined := _definitions(before):
            yield Note(defined)
        if shown:
            remark = _take_remark(after, leads_on=len(beyond) > 1 and not beyond[0])
            if lead or remark or not has_class(element, "cell"):
                yield Note([*lead, *shown, *remark])
    if defined := _definitions(unused[-2]):
        yield Note(defined)


def _paragraph(element: Tag) -> Paragraph:
    """Its sentences, less any asides in brackets. Other elements have none."""
    return [s for s in sentences(element) if s.text[0] != "("] if element.name == "p" else []


def _shown(element: Tag, before: Paragraph) -> list[Block]:
    """Code is not shown, so neither is output that only makes sense beside it."""
    if not has_class(element, "cell"):
        return [] if element.name == "p" else blocks_of(element)
    printed = "".join(pre.get_text() for pre in element.select(".cell_output pre"))
    is_result = len(printed.splitlines()) in PRINTED_LINES
    is_plain = not PYTHON_TALK.search(printed) and not any(s.is_about_code for s in before)
    if element.select_one(PICTURES) or (is_result and is_plain and before):
        return blocks_in(element.select(".cell_output"))
    return []


def _take_lead(paragraph: Paragraph) -> list[Block]:
    """Remove the last few sentences, with any that they depend on."""
    start = _start_of_lead(paragraph)
    lead = paragraph[start:]
    del paragraph[start:]
    plain = set[int]()
    for i, sentence in enumerate(lead):
        leans_on_code = sentence.leans_back and i > 0 and i - 1 not in plain
        if sentence.terms or not (sentence.is_about_code or leans_on_code):
            plain.add(i)
    return lines(_with_antecedents(plain, lead))


def _start_of_lead(paragraph: Paragraph) -> int:
    start = len(paragraph) - _count_within(LEAD_WORDS, paragraph[::-1])
    while start > 0 and paragraph[start].leans_back:
        start -= 1
    return start


def _take_remark(paragraph: Paragraph, leads_on: bool) -> list[Block]:
    """Remove the first few sentences, but none that the next thing shown will need."""
    if paragraph and paragraph[0].runs_on:
        return lines([paragraph.pop(0)])
    offered = (
        paragraph[: _start_of_lead(paragraph) or len(paragraph) > 2] if leads_on else paragraph
    )
    plain = list(takewhile(lambda s: not s.is_about_code and not s.moves_on, offered))
    taken = plain[: _count_within(REMARK_WORDS, plain)]
    del paragraph[: len(taken)]
    remark = lines(taken, Bond.SENTENCE)
    return remark if any(s.terms for s in taken) else marked(remark, "spare")


def _count_within(words: int, found: Sequence[Sentence]) -> int:
    """How many of the first sentences fit in so many words. One always does."""
    fitting = (n for n in range(2, len(found) + 1) if sum(s.length for s in found[:n]) <= words)
    return max(fitting, default=min(1, len(found)))


def _definitions(paragraph: Paragraph) -> list[Block]:
    """The sentences with a term in bold, any that they depend on, and neighbours if room allows."""
    wanted = {i for i, sentence in enumerate(paragraph) if sentence.terms}
    for i in (min(wanted) - 1, max(wanted) + 1) if wanted else ():
        if 0 <= i < len(paragraph) and not (paragraph[i].is_about_code or paragraph[i].moves_on):
            longer = _with_antecedents(wanted | {i}, paragraph)
            if sum(sentence.length for sentence in longer) <= LEAD_WORDS:
                wanted.add(i)
    return lines(_with_antecedents(wanted, paragraph), Bond.NONE)


def _with_antecedents(wanted: set[int], paragraph: Paragraph) -> Paragraph:
    needed = set(wanted)
    for i in reversed(range(1, len(paragraph))):
        if i in needed and paragraph[i].leans_back:
            needed.add(i - 1)
    return [paragraph[i] for i in sorted(needed)]
