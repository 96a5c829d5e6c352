"""The book as one PDF, printed by Chromium from the built pages. See docs/pdf.md."""

FILE = "markov-models-for-language.pdf"  # at the top of the site, and a lasting address


class CannotPrint(Exception):
    """Something that the PDF needs is missing or wrong. The message says what to do."""
