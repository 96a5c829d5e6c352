"""Prints the book with Chromium, until the page numbers that it quotes are true."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from pikepdf import Pdf
from playwright.sync_api import Browser, Error, Page, sync_playwright

from web.pdf import CannotPrint, binding, fonts
from web.pdf.book import Book

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
ATTEMPTS = 3


def find_chromium() -> str:
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else BROWSERS
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    advice = "Install Chromium or Chrome, or set CHROMIUM to its path."
    raise CannotPrint(f"found no {' or '.join(names)}. {advice}")


def publish(book: Book, path: Path, chromium: str) -> int:
    """Write the PDF, and return its number of pages."""
    with _launch(chromium) as browser, TemporaryDirectory() as name:
        folder = Path(name)
        context = {"fonts": fonts.style_sheet(folder), "assets": Path(__file__).parent.as_uri()}

        def open_page(template: str, **more: object) -> Page:
            file = folder / template
            file.write_text(book.render(template, **context, **more), encoding="utf-8")
            page = browser.new_page()
            page.emulate_media(media="print")
            page.goto(file.as_uri(), timeout=0)
            return page

        text = open_page("book.html")
        if faults := text.evaluate("prepare()"):
            raise CannotPrint("\n  ".join(["these cannot be set on paper:", *faults]))
        pdf, pages = _print_with_true_numbers(text)
        heads = open_page("heads.html", heads=binding.running_heads(book, pages, len(pdf.pages)))
        binding.bind(book, pdf, _print(heads))
        binding.save(pdf, path)
        return len(pdf.pages)


def _print_with_true_numbers(text: Page) -> tuple[Pdf, dict[str, int]]:
    """A page number has the same room whatever it is, so the second printing should be right."""
    quoted = binding.pages_of_anchors(_print(text))
    for _ in range(ATTEMPTS):
        text.evaluate("quotePages", quoted)
        pdf = _print(text)
        if (pages := binding.pages_of_anchors(pdf)) == quoted:
            return pdf, pages
        quoted = pages
    raise CannotPrint(f"the page numbers still moved after {ATTEMPTS} printings.")


def _print(page: Page) -> Pdf:
    page.evaluate("document.fonts.ready")
    content = page.pdf(prefer_css_page_size=True, print_background=True)
    return Pdf.open(BytesIO(content))


@contextmanager
def _launch(chromium: str) -> Iterator[Browser]:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # only root cannot have the sandbox
    with sync_playwright() as playwright:
        try:
            yield playwright.chromium.launch(
                executable_path=chromium, chromium_sandbox=not is_root, args=FLAGS
            )
        except Error as problem:
            raise CannotPrint(f"{chromium} failed. {problem.message}") from None
