"""Boxes and captions: plain Markdown cells that the site styles, numbers and gives an anchor."""

import re
from collections import Counter
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from web.notebook import Cells

NUMBERED = ("Definition", "Algorithm", "Worked example", "Pitfall", "Proof")
KINDS = (*NUMBERED, "Before you start", "Key formulas")
LEAD = re.compile(
    rf"> \*\*(?P<kind>{'|'.join(KINDS)})(?:: (?P<title>.+?))?\.?\*\*(?P<body>.*)", re.S
)
CAPTION = "**Figure.**"
FENCE = ":" * 6


class Box(NamedTuple):
    kind: str
    title: str  # Markdown, like the body
    body: str

    @property
    def anchor(self) -> str:
        """Such as definition-markov-chain. It is a lasting address, so it holds no number."""
        return nodes.make_id(re.sub("['’]", "", f"{self.kind} {self.title}"))


def box_in(markdown: str) -> Box | None:
    """The box that a cell holds: a block quotation with a bold lead, or a figure's caption."""
    if markdown.startswith(CAPTION):
        return Box("Figure", "", markdown.removeprefix(CAPTION).strip())
    if lead := LEAD.fullmatch(markdown):
        body = re.sub(r"^> ?", "", lead["body"], flags=re.MULTILINE)
        return Box(lead["kind"], lead["title"] or "", body.strip())
    return None


def present(page: str, cells: Cells) -> None:
    """Turn each such cell into a `box` directive."""
    for cell in cells:
        if cell["cell_type"] == "markdown" and (box := box_in("".join(cell["source"]))):
            cell["source"] = f"{FENCE}{{box}} {box.kind}: {box.title}\n\n{box.body}\n{FENCE}"


class BoxDirective(SphinxDirective):
    required_arguments, final_argument_whitespace, has_content = 1, True, True

    def run(self) -> list[nodes.Node]:
        kind, _, title = map(str.strip, self.arguments[0].partition(":"))
        box = nodes.container(classes=["ml-box", nodes.make_id(f"ml-box {kind}")], box_kind=kind)
        self.state.nested_parse(self.content, self.content_offset, box)
        label = nodes.inline(text=kind, classes=["ml-label"])
        if kind == "Figure":
            box.next_node(nodes.paragraph)[:0] = [label, nodes.Text(" ")]
            return [box]
        anchor = Box(kind, title, "").anchor
        box["ids"], box["box_title"] = [anchor], title or kind
        words, _ = self.state.inline_text(title, self.lineno)
        link = nodes.reference("", "", label, refid=anchor)
        heading = nodes.paragraph("", "", link, nodes.Text(" "), *words, classes=["ml-box-title"])
        if kind == "Proof":  # optional, so folded
            link.replace_self(label)
            box[:0] = [_html("<details><summary>"), heading, _html("</summary>")]
            box.append(_html("</details>"))
        else:
            box.insert(0, heading)
        return [box]


def offer_anchors(app: Sphinx, doctree: nodes.document) -> None:
    """Let a Markdown link name a box as it names a heading: [](page.ipynb#definition-bigram)."""
    slugs = app.env.metadata[app.env.docname].setdefault("myst_slugs", {})
    for box in _boxes(doctree):
        slugs.update({anchor: (0, anchor, box["box_title"]) for anchor in box["ids"]})


def number(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Definition 3.2 is the second definition of chapter 3."""
    chapter = app.env.toc_secnumbers.get(page, {}).get("", ())
    seen: Counter[str] = Counter()
    for box in _boxes(doctree):
        if (kind := box["box_kind"]) in (*NUMBERED, "Figure"):
            seen[kind] += 1
            label = box.next_node(nodes.inline)
            label += nodes.Text(f" {'.'.join(map(str, (*chapter, seen[kind])))}")
            box["ids"] = box["ids"] or [f"figure-{seen[kind]}"]


def _boxes(doctree: nodes.document) -> list[nodes.container]:
    return [box for box in doctree.findall(nodes.container) if "box_kind" in box]


def _html(text: str) -> nodes.raw:
    return nodes.raw(text=text, format="html")
