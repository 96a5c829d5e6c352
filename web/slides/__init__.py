"""Writes a deck of slides for each chapter, from the page that Sphinx has just built."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from sphinx.application import Sphinx

from web import cells, page, runtime
from web.built import article_of
from web.notebook import cells_on
from web.slides.outline import outline

HERE = Path(__file__).parent
SHARED_SHEETS = ("book.css", "live.css", "chat.css")
REVEAL = ("dist/reveal.mjs", "dist/reveal.css", "LICENSE")


def write_decks(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format != "html" or error:
        return
    static, python = Path(app.outdir, "_static", page.FOLDER), page.book["python"]
    # Without npm there is no reveal.js, and a deck is one page that scrolls.
    reveal = [runtime.NODE_MODULES / "reveal.js" / file for file in REVEAL if python]
    own = runtime.publish(static, "slides", runtime.read(HERE / "slides.css", *reveal))
    patterns = (f"{own}/reveal.css", "fonts-*/*.css", *(f"page-*/{s}" for s in SHARED_SHEETS))
    sheets = [path for pattern in (*patterns, f"{own}/slides.css") for path in static.glob(pattern)]
    templates = Environment(loader=FileSystemLoader(HERE), autoescape=True)
    templates.filters["address"] = lambda path: f"../{path.relative_to(app.outdir).as_posix()}"
    templates.globals |= {
        "config": app.config,
        "sheets": sheets,
        "script": next(static.glob("page-*/slides.mjs")),
        "book": {"python": python, "reveal": f"{own}/reveal.mjs"},
    }

    def write(template: str, address: str, **context: object) -> None:
        path = Path(app.outdir, address)
        path.parent.mkdir(exist_ok=True)
        path.write_text(templates.get_template(template).render(context), "utf-8")

    decks = {}
    for name in app.env.collect_relations():  # in reading order
        if address := cells.deck_of(name, cells_on(app.env, name)):
            decks[address] = outline(article_of(app, name), name)
            write("deck.html", address, deck=decks[address], page=name)
    write("index.html", "slides/index.html", decks=decks)
