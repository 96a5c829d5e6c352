"""Gathers the built pages into parts and chapters, and makes one HTML document of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from bs4.filter import SoupStrainer
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import escape

from web.pdf import CannotPrint
from web.pdf.chapter import Chapter, Entry, anchor, fragment

ONLINE_ONLY = ".ml-review, .ml-progress"  # the browser fills these from the reader's own work
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
HERE = Path(__file__).parent
TEMPLATES = Environment(loader=FileSystemLoader(HERE), autoescape=True, undefined=StrictUndefined)


@dataclass
class Part:
    title: str
    number: str  # only a part of numbered chapters has one
    chapters: list[Chapter]

    @property
    def entry(self) -> Entry:
        chapters = [chapter.entry for chapter in self.chapters]
        return Entry(f"part.{chapters[0].id}", self.number, escape(self.title), chapters)


@dataclass
class Book:
    title: str
    author: str
    language: str
    address: str  # of the online book, or empty if that is not known
    site: Path
    preface: Chapter
    parts: list[Part]

    @property
    def chapters(self) -> list[Chapter]:
        return [self.preface, *(chapter for part in self.parts for chapter in part.chapters)]

    @property
    def back(self) -> list[Entry]:
        return [self._answers("hint"), self._answers("solution")]

    def answered(self, kind: str) -> list[Chapter]:
        """The chapters that have a "hint", or a "solution", at the back."""
        return [c for c in self.chapters if any(q.answers[kind] for q in c.questions)]

    def html(self, fonts: str) -> str:
        return TEMPLATES.get_template("book.html").render(
            book=self, fonts=fonts, here=HERE.as_uri()
        )

    def _answers(self, kind: str) -> Entry:
        chapters = [
            Entry(f"{kind}s.{c.id}", c.number, escape(c.title)) for c in self.answered(kind)
        ]
        return Entry(f"{kind}s", "", escape(f"{kind.title()}s"), chapters)


def read(project: Path, site: Path) -> Book:
    """The book that `project` describes, from its pages as they are built in `site`."""
    config, toc = (
        yaml.safe_load((project / name).read_bytes()) for name in ("_config.yml", "_toc.yml")
    )
    address = config["html"].get("baseurl", "")
    book = Book(
        title=config["title"],
        author=config["author"],
        language=config["sphinx"]["config"]["language"],
        address=address and f"{address.rstrip('/')}/",
        site=site,
        preface=Chapter(toc["root"], _article(site, toc["root"])),
        parts=list(_parts(toc["parts"], site)),
    )
    book.preface.title = "Preface"  # online, it bears the book's own title
    letters = map(chr, count(ord("A")))
    for chapter in book.chapters:
        if not chapter.number and chapter.has_numbered_items:
            chapter.number = next(letters)
        chapter.set_for_paper(book.address)
    _link(book)
    return book


def _parts(entries: list[dict[str, Any]], site: Path) -> Iterator[Part]:
    numbers = iter(ROMAN)
    for entry in entries:
        articles = {page["file"]: _article(site, page["file"]) for page in entry["chapters"]}
        chapters = [Chapter(*page) for page in articles.items() if not page[1].select(ONLINE_ONLY)]
        if chapters:
            yield Part(entry["caption"], next(numbers) if entry.get("numbered") else "", chapters)


def _article(site: Path, page: str) -> Tag:
    path = site / f"{page}.html"
    if not path.exists():
        raise CannotPrint(f"{path} is missing. Build the book first: `jupyter-book build .`")
    html = path.read_text(encoding="utf-8")
    return BeautifulSoup(html, "lxml", parse_only=SoupStrainer("article")).select("article")[0]


def _link(book: Book) -> None:
    """A link leads to a page of the PDF, or else to the online book, or else it is only text."""
    trees = [(chapter, tree) for chapter in book.chapters for tree in chapter.trees]
    titles = {chapter.title for chapter in book.chapters}
    printed = {chapter.id for chapter in book.chapters}
    printed |= {str(element["id"]) for _, tree in trees for element in tree.find_all(id=True)}
    for chapter, tree in trees:
        for link in tree.select("a:not(.ml-turn, .ml-address)"):
            address = urljoin(f"{chapter.page}.html", str(link.get("href", "")))
            url = urlsplit(address)
            target = anchor(url.path.removesuffix(".html"), unquote(url.fragment))
            if url.scheme:
                continue
            if not link.has_attr("href"):
                link.unwrap()
            elif target in printed:
                link["href"] = f"#{target}"
                link["class"] = "ml-cited" if link.get_text() in titles else ""
                link.append(
                    fragment('<span class="ml-see">&nbsp;(p.<span data-page></span>)</span>')
                )
            elif book.address:
                link["href"] = book.address + address
            else:
                link.unwrap()
