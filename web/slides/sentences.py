"""Cuts a paragraph of HTML into its sentences."""

import re
from html import escape
from typing import NamedTuple

from bs4 import Tag

END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\be\.g)(?<!\bi\.e)(?<!\bal)[.?!][”’)]?$")
LEANS_BACK = re.compile(
    r"(This|That|These|Those|Such|It|Its|He|She|They|Their|In each|The (other|second|rest))\b"
    r"|(So|But|Yet|Instead|And|Then|Both|For example)\b"
    r"|.*\b(this|these|such an?|call (it|them)|does so)\b"
)
MOVES_ON = re.compile(r"(Here|Next|Now (we|for)|Let us|Think|Try|We (can|shall) )")
ABOUT_CODE = re.compile(
    r"\b(library|markovlib|Python|NumPy|code|Jupyter|[Oo]ur function|algorithms\.html)\b"
    r"|<code[^>]*><span[^>]*>[^A-Z]"  # but not a tag, such as B-city
)
WORD = "X"  # stands for a formula, code or quoted words, whose full stops end nothing


class Sentence(NamedTuple):
    html: str
    text: str

    @property
    def length(self) -> int:
        return len(self.text.split())

    @property
    def runs_on(self) -> bool:
        """Whether it finishes a sentence that a formula has interrupted."""
        return self.text[0].islower()

    @property
    def leans_back(self) -> bool:
        """Whether it makes no sense without the sentence before."""
        return bool(LEANS_BACK.match(self.text))

    @property
    def moves_on(self) -> bool:
        """Whether it announces what the chapter does next."""
        return bool(MOVES_ON.match(self.text))

    @property
    def is_about_code(self) -> bool:
        return bool(ABOUT_CODE.search(self.html))

    @property
    def terms(self) -> list[str]:
        return terms_in(self.html)


def terms_in(html: str) -> list[str]:
    """The book sets a term in bold where it defines it."""
    return re.findall(r"<strong>(.+?)</strong>", html)


def sentences(paragraph: Tag) -> list[Sentence]:
    """A bold lead, such as "Step 1.", stays with the sentence that it introduces."""
    found, html, text = [], "", ""
    for markup, words in _pieces(paragraph):
        if text.endswith(" ") and _is_complete(text.rstrip()) and not words[0].islower():
            found.append(Sentence(html.strip(), text.strip()))
            html = text = ""
        html, text = html + markup, text + words
    return [*found, Sentence(html.strip(), text.strip())] if text.strip() else found


def _pieces(paragraph: Tag) -> list[tuple[str, str]]:
    """Each word, space and inline element, as its markup and as the text that it counts for."""
    pieces = []
    for child in paragraph.children:
        if not isinstance(child, Tag):
            words = re.findall(r"\S+| ", re.sub(r"\s+", " ", child.get_text()))
            pieces += [(escape(word, quote=False), word) for word in words]
        elif "ml-together" in child.get_attribute_list("class"):  # a formula and its punctuation
            pieces.append((str(child), WORD + child.contents[-1].get_text()))
        else:
            pieces.append((str(child), WORD))
    return pieces


def _is_complete(text: str) -> bool:
    is_inside = text.count("(") > text.count(")") or text.count("“") > text.count("”")
    return bool(END.search(text)) and not is_inside
