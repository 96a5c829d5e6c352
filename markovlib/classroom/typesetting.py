"""Markdown with maths, as an HTML page that needs no script and no other file."""

import re
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from markovlib.markup import Markup, tag


def page(title: str, *content: object) -> str:
    style = Markup(Path(__file__).with_name("page.css").read_text(encoding="utf-8"))
    meta = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    head = tag("head", Markup(meta), tag("title", title), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, tag('body', tag('main', *content)), lang='en')}\n"


@cache
def blocks(markdown: str) -> Markup:
    return Markup(_parser().render(markdown))


def line(markdown: str) -> Markup:
    return Markup(_parser().renderInline(markdown))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, renderer=_mathml, allow_space=False, double_inline=True)


def _mathml(tex: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert_to_element

    display = "block" if options["display_mode"] else "inline"
    try:
        known = re.sub(r"\\(arg|Pr)(?![A-Za-z])", r"\\operatorname{\1}", tex)
        formula = convert_to_element(known.replace("{aligned}", "{split}"), display=display)
    except Exception:  # its errors have no base class of their own
        raise ValueError(f"This formula cannot be typeset: {tex}") from None
    for element in formula.iter():  # it leaves entities in its text, and "<" too
        element.text = element.text and unescape(element.text)
        if element.tag == "mi" and len(element.text or "") > 1:  # such as log
            element.set("class", "word")
        if re.fullmatch(r"\\[A-Za-z]+", element.text or ""):
            raise ValueError(f"{element.text} is not known, in the formula {tex}")
    return ElementTree.tostring(formula, encoding="unicode")
