"""A Sphinx extension: each `<a data-pdf>` of the site becomes a link once the PDF exists."""

import re
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from web.pdf import FILE

PLACEHOLDER = re.compile(rb"<a data-pdf(?: hidden)?(?=[ >])")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("build-finished", lambda app, _: link_pages(Path(app.outdir)))
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def link_pages(site: Path) -> None:
    if not (site / FILE).exists():
        return
    for page in site.rglob("*.html"):
        address = "../" * (len(page.relative_to(site).parts) - 1) + FILE
        html, count = PLACEHOLDER.subn(f'<a href="{address}"'.encode(), page.read_bytes())
        if count:
            page.write_bytes(html)
