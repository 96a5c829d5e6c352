"""The words that a sheet has in all its forms."""

import re

from markovlib.classroom import questions
from markovlib.classroom.problem_set import Item

BOOK_LINK = re.compile(r"\[([^]]+)\]\((?:[\w./-]+\.(?:ipynb|md)|(?=#))(?:#[\w-]+)?\)")


def number(points: float) -> str:
    return f"{round(points, 2):g}"


def points(n: float) -> str:
    return f"{number(n)} point{'s' * (n != 1)}"


def byline(item: Item) -> str:
    """Its points and, as an exercise may use its chapter's examples, where it comes from."""
    homes = (c.title for c in questions.chapters().values() if item.id in c.questions)
    return " · ".join([points(item.points), *(f"from “{title}”" for title in homes)])


def text(item: Item) -> str:
    """The question, without links into the book, which lead nowhere from a sheet."""
    return BOOK_LINK.sub(r"\1", item.question.text)
