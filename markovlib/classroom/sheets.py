"""A problem set's files: the sheet as a notebook and to print, and the answer key."""

import json
import re
from collections.abc import Iterator
from typing import Any

from markovlib.classroom import pages, wording
from markovlib.classroom.problem_set import Item, ProblemSet, Sheet
from markovlib.classroom.students import ANYONE, Student, words
from markovlib.exercises.checker import Stage

HOW_TO_ANSWER = (
    "Put each answer in place of its `...`, or between its quotes, and keep the names that the "
    "cells give them. The notebook is run from the top when it is marked. Save it, and hand in the "
    "`.ipynb` file."
)
HOW_TO_CHECK = (
    "Run a cell to check its answer, and `hint(id)` for a hint on one of the book's exercises. "
    "For that you need `markovlib`: see the book's set-up page."
)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def files(work: ProblemSet) -> dict[str, str]:
    """Their contents, by their paths."""
    sheets = {s: work.sheet(s) for s in (work.students if work.is_personal else [ANYONE])}
    found = {"sheet.html": pages.sheets(work, sheets), "key.html": pages.key(work, sheets)}
    if not work.is_personal:
        return {"sheet.ipynb": notebook(work, ANYONE, sheets[ANYONE]), **found}
    for student, sheet in sheets.items():
        stem = f"students/{'-'.join(words(student.name))}"
        found[f"{stem}.ipynb"] = notebook(work, student, sheet)
        found[f"{stem}.html"] = pages.sheets(work, {student: sheet})
    return found


def notebook(work: ProblemSet, student: Student, sheet: Sheet) -> str:
    cells = [{**cell, "id": f"cell-{i}"} for i, cell in enumerate(_cells(work, student, sheet), 1)]
    metadata = {"kernelspec": KERNEL}
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1, ensure_ascii=False)


def _cells(work: ProblemSet, student: Student, sheet: Sheet) -> Iterator[dict[str, Any]]:
    how = HOW_TO_ANSWER if work.exam else f"{HOW_TO_ANSWER}\n\n{HOW_TO_CHECK}"
    total = f"{wording.points(work.maximum)} in all."
    yield _markdown(f"# {work.title}", work.instructions, f"{total} {how}")
    name = json.dumps(student.name, ensure_ascii=False)
    asked = "" if student.name else "  # your full name, in the quotes"
    # These are in a cell because Colab does not keep all of a notebook's metadata.
    yield _code(f'student = {name}{asked}\nsheet_code = "{sheet.code}"  # leave this as it is')
    if not work.exam:
        yield _code("from markovlib.exercises import check, drill, hint")
    given: set[str] = set()
    for item in sheet.items:
        exercise = item.question.exercise
        heading = f"## {item.number}. {item.question.title}"
        yield _markdown(heading, f"*{wording.byline(item)}*", wording.text(item))
        earlier = exercise.earlier if isinstance(exercise, Stage) else []
        if lent := [stage for stage in earlier if stage.id not in given]:
            lines = (f'{stage.name} = borrow("{stage.id}")' for stage in lent)
            about = "# The book's functions for the earlier stages, which yours may call."
            yield _code("from markovlib.exercises import borrow", "\n".join([about, *lines]))
        given |= {item.id, *(stage.id for stage in lent)}
        starter = re.sub(r"^answer\b", item.variable, item.question.code, flags=re.MULTILINE)
        yield _code(starter, "" if work.exam else _check(item))


def _check(item: Item) -> str:
    if item.own_file:  # its answer stays with the instructor
        return "# This one is checked when you hand it in."
    if item.seed is not None:
        return f'drill("{item.id}", seed={item.seed}).check({item.variable})'
    return f'check("{item.id}", {item.variable})'


def _markdown(*paragraphs: str) -> dict[str, Any]:
    source = "\n\n".join(filter(None, paragraphs)).splitlines(keepends=True)
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(*paragraphs: str) -> dict[str, Any]:
    return _markdown(*paragraphs) | {"cell_type": "code", "execution_count": None, "outputs": []}
