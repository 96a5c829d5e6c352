"""Reads the pages that Sphinx has written, from which search and the slides are made."""

import re
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString
from sphinx.application import Sphinx

SHAPES = re.compile(r"(<svg[^>]*>)(.*?)(?=</svg>)", re.DOTALL)


def article_of(app: Sphinx, page: str) -> Tag:
    """A page without the theme's frame. Drawings are most of it, so their shapes stay unparsed."""
    html = Path(app.outdir, f"{page}.html").read_text("utf-8")
    html = html[html.index("<article") : html.rindex("</article>")]
    [article] = BeautifulSoup(SHAPES.sub(r"\1", html), "html.parser").find_all("article")
    for drawing, (_, shapes) in zip(article.find_all("svg"), SHAPES.findall(html), strict=True):
        drawing.append(PreformattedString(shapes))
    return article


def text_of(element: Tag) -> str:
    return " ".join(element.get_text().split())
