"""`python -m web.pdf` writes the PDF into the built site, and links it from every page."""

import argparse
import sys
from pathlib import Path

from web.pdf import FILE, CannotPrint, offer
from web.runtime import ROOT


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m web.pdf", description=__doc__)
    parser.add_argument(
        "site",
        nargs="?",
        type=Path,
        default=ROOT / "_build" / "html",
        help="the built book (default: _build/html)",
    )
    site = parser.parse_args().site.resolve()
    try:
        from web.pdf import book, press

        chromium = press.find_chromium()
        pages = press.publish(book.read(ROOT, site), site / FILE, chromium)
    except ModuleNotFoundError as problem:
        sys.exit(f"No PDF: {problem.name} is missing. Run `pip install -r requirements.txt`.")
    except CannotPrint as problem:
        sys.exit(f"No PDF: {problem}")
    offer.link_pages(site)
    print(f"Wrote {site / FILE}: {pages} pages, {(site / FILE).stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
