"""Keeps a full stop or a comma on the line of the formula that it follows."""

import re

from docutils import nodes
from sphinx.application import Sphinx

CLOSING = re.compile(r"[.,;:!?)]+")


def bind(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """A browser takes a formula for a picture, after which a line may always break."""
    for formula in list(doctree.findall(nodes.math)):
        line = formula.parent
        place = line.index(formula) + 1  # `replace` would take the first equal text for this one
        after = line[place] if place < len(line) else None
        if isinstance(after, nodes.Text) and (mark := CLOSING.match(after)):
            line[place] = nodes.Text(after[mark.end() :])
            line.replace(formula, together := nodes.inline(classes=["ml-together"]))
            together.extend([formula, nodes.Text(mark[0])])
