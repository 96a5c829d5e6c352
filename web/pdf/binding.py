"""Adds to the printed pages what Chromium cannot: running heads, bookmarks and a description."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pikepdf import Dictionary, Name, ObjectStreamMode, OutlineItem, Pdf

from web.pdf.book import Book
from web.pdf.chapter import Chapter


@dataclass
class Entry:
    """A line of the contents."""

    id: str
    title: str
    children: list["Entry"] = field(default_factory=list)


class Head(NamedTuple):
    """What stands in a page's margins. An opening page has only its number."""

    page: int
    words: str


def pages_of_anchors(pdf: Pdf) -> dict[str, int]:
    """The page of each element to which a link leads."""
    numbers = {page.obj.objgen: number for number, page in enumerate(pdf.pages, 1)}
    return {name[1:]: numbers[place[0].objgen] for name, place in pdf.Root.Dests.items()}


def running_heads(book: Book, pages: dict[str, int], count: int) -> Iterator[Head]:
    """A left-hand page names its chapter, and a right-hand page its section."""
    openings = [
        opening
        for entry in _contents(book)
        for opening in ([entry, *entry.children] if entry.id.startswith("part.") else [entry])
    ]
    for page in range(1, count + 1):
        begun = [opening for opening in openings if pages[opening.id] <= page]
        if not begun or pages[begun[-1].id] == page:
            yield Head(page, "")
            continue
        chapter = begun[-1]
        sections = [section for section in chapter.children if pages[section.id] <= page]
        yield Head(page, (sections[-1] if sections and page % 2 else chapter).title)


def bind(book: Book, pdf: Pdf, heads: Pdf) -> None:
    for page, head in zip(pdf.pages, heads.pages, strict=True):
        name = page.add_resource(pdf.copy_foreign(head.as_form_xobject()), Name.XObject, Name.Head)
        page.contents_add(f"q {name} Do Q q\n".encode(), prepend=True)
        page.contents_add(b"\nQ")
    with pdf.open_outline() as outline:
        outline.root.extend(_bookmark(pdf, entry) for entry in _contents(book))
    with pdf.open_metadata(set_pikepdf_as_editor=False) as metadata:
        metadata["dc:title"], metadata["dc:creator"] = book.title, [book.author]
    pdf.Root.Lang = book.language
    pdf.Root.PageMode = Name.UseOutlines
    pdf.Root.ViewerPreferences = Dictionary(DisplayDocTitle=True)


def save(pdf: Pdf, path: Path) -> None:
    pdf.save(path, object_stream_mode=ObjectStreamMode.generate)


def _contents(book: Book) -> list[Entry]:
    def back(kind: str) -> Entry:
        entries = [Entry(f"{kind}s.{c.id}", _named(c)) for c in book.answered(kind)]
        return Entry(f"{kind}s", f"{kind.title()}s", entries)

    return [
        Entry("contents", "Contents"),
        _entry(book.preface),
        *(Entry(part.id, part.title, list(map(_entry, part.chapters))) for part in book.parts),
        back("hint"),
        back("solution"),
    ]


def _entry(chapter: Chapter) -> Entry:
    sections = [Entry(s.id, f"{s.number} {s.title.striptags()}".strip()) for s in chapter.sections]
    return Entry(chapter.id, _named(chapter), sections)


def _named(chapter: Chapter) -> str:
    return f"{chapter.number} {chapter.title}".strip()


def _bookmark(pdf: Pdf, entry: Entry) -> OutlineItem:
    item = OutlineItem(entry.title, pdf.Root.Dests[f"/{entry.id}"])
    item.children.extend(_bookmark(pdf, child) for child in entry.children)
    item.is_closed = not entry.id.startswith("part.")
    return item
