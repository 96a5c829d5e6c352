"""Chooses what a lecturer shows of a chapter, as topics. The browser deals each into slides."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from html import escape
from itertools import dropwhile, groupby
from urllib.parse import urljoin

from bs4 import Tag

from markovlib.exercises import find
from markovlib.markup import tag
from web.built import text_of
from web.slides.blocks import (
    Block,
    Bond,
    blocks_in,
    children,
    has_class,
    lines,
    marked,
    unfolding,
)
from web.slides.notes import notes
from web.slides.sentences import sentences

HOMEWORK = ("practice", "problems", "further-reading")
MAX_HEADLINE = 22  # words
TO_THE_EXPLORER = re.compile(r"(The|This|In the) explorer")  # what comes before is about the past
HOW_TO_TYPE = re.compile(
    r"Answer in the form|You (may|can) write|Give (at least \w+|\w+) "
    r"(fraction|decimal|whole|letter|number|significant)s?( [\w ]*)?(, or [\w ]*)?\.$"
)


@dataclass(frozen=True)
class Topic:
    kind: str
    blocks: list[Block]
    label: str = ""
    title: str = ""  # HTML; by default, the heading that it stands under
    id: str = ""
    anchor: str = ""  # the same place in the chapter
    section: str = ""


@dataclass(frozen=True)
class Deck:
    number: str
    title: str
    topics: list[Topic]

    @property
    def sections(self) -> dict[str, str]:
        """The id of each section's first topic, by the section's title."""
        by_section = groupby(self.topics, key=lambda topic: topic.section)
        return {section: next(topics).id for section, topics in by_section if section}


def outline(article: Tag, page: str) -> Deck:
    """The chapter's order is kept, except that proofs, which are optional, come last."""
    for furniture in article.find_all(class_=["headerlink", "ml-chapter-bar", "ml-call"]):
        furniture.decompose()
    for link in article.select("a[href]"):
        link["href"] = re.sub("^/", "../", urljoin(f"/{page}.html", str(link["href"])))
    chapter = article.find_all("section")[0]
    heading = children(chapter)[0]
    number = "".join(text_of(number.extract()) for number in heading.select(".section-number"))
    topics = [_opening(chapter), *_topics(chapter)]
    parts = [p for p in children(chapter) if p.name == "section" and p["id"] not in HOMEWORK]
    for part in parts:
        for inner in (part, *part.find_all("section")):
            topics += [replace(t, section=text_of(children(part)[0])) for t in _topics(inner)]
    boxed = {topic.title.strip().lower() for topic in topics if topic.kind == "definition"}
    topics = [topic for topic in topics if not _repeats(topic, boxed)]
    lecture = [topic for topic in topics if topic.kind != "proof"]
    proofs = [replace(topic, section="Proofs") for topic in topics if topic.kind == "proof"]
    return Deck(number.rstrip("."), text_of(heading), lecture + proofs)


def _repeats(topic: Topic, defined: set[str]) -> bool:
    """Whether it only introduces a term that has a box of its own."""
    is_text = topic.kind == "notes" and all("line" in block.kind for block in topic.blocks)
    return is_text and topic.title.lower() in defined


def _opening(chapter: Tag) -> Topic:
    """The first paragraph, with a quotation that stands before or after it."""
    _, first, second, *_ = children(chapter)
    taken = [first, second] if "blockquote" in (first.name, second.name) else [first]
    blocks = blocks_in(element.extract() for element in taken)
    return Topic("opening", blocks, title="To begin", id="opening", anchor=str(chapter["id"]))


def _topics(section: Tag) -> Iterator[Topic]:
    """Each box, figure, explorer and question is a topic, and so are the notes between them."""
    heading, *elements = (child for child in children(section) if child.name != "section")
    anchor, topics = str(section["id"]), list[Topic]()
    for make, run in groupby(elements, key=_maker):
        if make:
            topics += [topic for element in run for topic in make(element)]
        elif anchor == "summary":
            topics.append(Topic("summary", blocks_in(run)))
        else:
            topics += [Topic("notes", note.blocks, title=note.title) for note in notes(list(run))]
    for n, topic in enumerate(topics, 1):
        title = topic.title or heading.decode_contents()
        yield replace(topic, title=title, id=topic.id or f"{anchor}-{n}", anchor=topic.id or anchor)


def _maker(element: Tag) -> Callable[[Tag], Iterator[Topic]] | None:
    """What makes topics of an element, unless it is a part of the running text."""
    for after in element.find_next_siblings(True, limit=1):
        if has_class(after, "ml-box-figure"):
            return _figure
        if element.name == "p" and after.find(class_="ml-explorer"):
            return _prompt
    if has_class(element, "ml-box"):
        return _box
    if has_class(element, "ml-exercise"):
        return _question
    return _explorer if element.find(class_="ml-explorer") else None


def _box(box: Tag) -> Iterator[Topic]:
    [kind] = re.findall(r"ml-box-(\S+)", " ".join(box.get_attribute_list("class")))
    if kind != "figure":  # a caption goes with its picture
        label, title = _take_heading(box.select(".ml-box-title")[0])
        blocks = blocks_in(part for part in children(box.details or box) if part.name != "summary")
        blocks = unfolding(blocks) if kind in ("worked-example", "proof") else blocks
        yield Topic(kind, blocks, label if title else "", title or label, str(box["id"]))


def _figure(cell: Tag) -> Iterator[Topic]:
    """The first sentence of a caption is the title, unless it is too long."""
    [caption] = cell.find_next_siblings(True, limit=1)
    label = text_of(caption.select(".ml-label")[0].extract())
    picture = Block("exhibit", "".join(map(str, cell.select(".cell_output"))))
    title, rest = "", blocks_in(children(caption))
    if sentences(children(caption)[0])[0].length <= MAX_HEADLINE:
        title = re.sub(r"\.(?=(</span>)?$)", "", rest.pop(0).html)
    yield Topic("figure", [picture, *rest], label, title, str(caption["id"]))


def _prompt(paragraph: Tag) -> Iterator[Topic]:
    """What the chapter asks a reader to try, which a room can predict first."""
    [explorer] = paragraph.find_all_next(class_="ml-explorer", limit=1)
    found = sentences(paragraph)
    advice = list(dropwhile(lambda s: not TO_THE_EXPLORER.match(s.text), found)) or found
    yield Topic("prompt", lines(advice), "What to try", _title(explorer))


def _explorer(cell: Tag) -> Iterator[Topic]:
    [explorer] = cell.select(".ml-explorer")
    yield Topic("explorer", [Block("exhibit", str(explorer))], "Explore", _title(explorer))


def _question(box: Tag) -> Iterator[Topic]:
    """An exercise that a room can answer, which is one that asks for no function."""
    if box.get("data-kind", "function") == "function":
        return
    label, title = _take_heading(box.select(".ml-title p")[0])
    asked = blocks_in(children(box.select(".ml-question")[0]))
    result = tag("strong", _written(find(str(box["data-exercise"])).answer))
    _summary, *working = children(box.select(".ml-solution")[0])
    blocks = _posed(asked, Block("line", f"Answer: {result}"), blocks_in(working))
    yield Topic("question", blocks, label, title, str(box["id"]))


def _written(answer: object) -> str:
    """A number, a label, or a list or table of them."""
    if isinstance(answer, str) or not isinstance(answer, Iterable):
        text = f"{answer:.4g}" if isinstance(answer, float) else str(answer)
        if re.fullmatch(r"-?\d+/\d{3,}", text):  # nobody knows the size of 2250/3581
            text += f" ≈ {float(Fraction(text)):.3g}"
        return re.sub(r"(?<!\S)-", "−", text)
    parts = [_written(part) for part in answer]
    return ("; " if any(", " in part for part in parts) else ", ").join(parts)


def _posed(asked: list[Block], answer: Block, working: list[Block]) -> list[Block]:
    """A question holds together. Its answer waits for a key, and the working may go overleaf."""
    question = [replace(b, bond=Bond.FIRM) for b in asked if not HOW_TO_TYPE.match(b.html)]
    return [
        *question,
        *marked([replace(answer, bond=Bond.SENTENCE, pause=True), *working], "answer"),
    ]


def _take_heading(heading: Tag) -> tuple[str, str]:
    """Remove a heading, and return its label and its title."""
    label = text_of(heading.extract().select(".ml-label")[0].extract())
    return label, heading.decode_contents() if text_of(heading) else ""


def _title(widget: Tag) -> str:
    return escape(str(widget["data-title"]))
