"""A submission as statements to run, with the exercises that each part of it answers."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from markovlib.classroom import questions
from markovlib.classroom.problem_set import Item
from markovlib.cli.book import Cell
from markovlib.cli.kernel import call
from markovlib.cli.submissions import Submission
from markovlib.exercises.context import changed

CHECK = re.compile(r"""^[^#\n]*?\bcheck\(\s*(?:id\s*=\s*)?["']([^"']+)["']""", re.MULTILINE)
ASSIGNED = re.compile(r"^(?:def +|class +)?(\w+)\s*[=(:]", re.MULTILINE)
INSTALLS = re.compile(r"^([ \t]*)[%!].*\b(?:pip3?|conda|mamba|apt|apt-get)\b.*install.*", re.M)
WATCHES = re.compile(r"\A\s*%%(?:time|timeit|capture|prun)\b.*")  # these only watch a cell run


class Statement(NamedTuple):
    code: str
    checks: Sequence[str] = ()  # the ids for which it should give a verdict
    sets: Sequence[str] = ()  # the answers' variables that it assigns; an import is no answer


class Part(NamedTuple):
    """A notebook's cell, or an export's answer."""

    place: str
    source: str
    statements: list[Statement]
    answers: Mapping[str, Statement] = {}  # for each id, the check to run if the part has none


def expected(submission: Submission) -> list[Item]:
    """With no problem set, the exercises that a file has. A copy of a chapter has all of its own.

    Editions differ in their exercises, so it is taken for the edition that it is most like.
    """
    cells, known, ids = submission.cells or [], questions.book_questions(), []
    checked = [id for c in cells if c.kind == "code" for id in CHECK.findall(c.source)]
    for line in (line for c in cells if c.kind == "markdown" for line in c.source.splitlines()):
        ids += min(_editions().get(line.strip(), [[]]), key=lambda e: len(set(e) ^ set(checked)))
    saved = [id for id in known if id in _section(submission.progress, "exercises")]
    return [Item(known[id]) for id in dict.fromkeys([*ids, *checked, *saved]) if id in known]


def parts(submission: Submission, items: Sequence[Item]) -> list[Part]:
    if submission.cells is None:
        return list(_exported(submission.progress, items))
    return list(_cells(submission.cells, items))


def unknown(submission: Submission) -> Iterator[str]:
    """What an export holds that cannot be marked."""
    if not isinstance(submission.progress.get("exercises", {}), dict):
        yield "The export's answers are damaged."
    for id in _section(submission.progress, "exercises"):
        if id not in questions.book_questions():
            yield f"The export answers {id[:60]!r}, which this markovlib does not have."


def misplaced(sheet: Sequence[Part], items: Sequence[Item]) -> Iterator[str]:
    """The questions whose variable is gone, so that an answer under another name would be lost."""
    seen = {id for part in sheet for id in part.answers}
    seen |= {id for part in sheet for statement in part.statements for id in statement.checks}
    for item in items:
        if item.id not in seen:
            yield f"Nothing is named {item.variable}, so answer {item.number} was not found."


def _cells(cells: Sequence[Cell], items: Sequence[Item]) -> Iterator[Part]:
    # A sheet has its own variables, but the same question may be answered in its chapter.
    places = [(i, name) for i in items for name in {i.variable, i.question.exercise.name}]
    uses, posed = Counter(name for _, name in places), ""
    for number, (kind, source) in enumerate(cells, 1):
        if kind == "markdown":
            posed = _posed_by(source, items, posed)
        elif kind == "code":
            statements = list(_statements(source, set(uses)))
            checked = {id for statement in statements for id in statement.checks}
            assigned = {name for statement in statements for name in statement.sets}
            meant = checked or {posed}
            answers = {
                item.id: Statement(call("check_variable", name, *_origin(item)), [item.id])
                for item, name in places
                if name in assigned and (item.id in meant or (uses[name] == 1 and name != "answer"))
            }
            yield Part(f"Cell {number}", source, statements, answers)


def _posed_by(markdown: str, items: Sequence[Item], current: str) -> str:
    """The id of the question that is open after this cell."""
    lead = re.match(r"\*\*(?:Exercise|Stage|Problem)[^:]*: (.+?)\.?\*\*|## \d+\. (.+)", markdown)
    titles = {item.question.title: item.id for item in items}
    return titles.get(lead[1] or lead[2], "") if lead else current


def _statements(source: str, variables: set[str]) -> Iterator[Statement]:
    """Each runs by itself, so that one which fails does not take the rest of its cell with it."""
    from IPython.core.inputtransformer2 import TransformerManager

    source = INSTALLS.sub(r"\1pass", re.sub(r"\r\n?", "\n", source))  # it would alter our Python
    try:
        python = TransformerManager().transform_cell(WATCHES.sub("", source))
        nodes = ast.parse(python).body
    except (SyntaxError, ValueError):
        yield Statement(source, CHECK.findall(source), [*variables & {*ASSIGNED.findall(source)}])
        return
    for node in nodes:
        decorators = (f"@{ast.unparse(d)}\n" for d in getattr(node, "decorator_list", ()))
        code = "".join(decorators) + str(ast.get_source_segment(python, node))
        own = set() if isinstance(node, ast.Import | ast.ImportFrom) else changed(node)
        yield Statement(code, CHECK.findall(code), [*variables & own])


def _exported(progress: Mapping[str, Any], items: Sequence[Item]) -> Iterator[Part]:
    """Only what was typed is read. The verdicts in the file count for nothing."""
    saved = {**_section(progress, "exercises"), **_section(progress, "drills")}
    answers = {id: entry.get("answer") for id, entry in saved.items() if isinstance(entry, dict)}
    typed = {id: answer for id, answer in answers.items() if answer and isinstance(answer, str)}
    for item in items:
        match saved.get(item.id), item.seed:
            case None, _:
                continue
            case {"answer": str(source)}, None:
                code = call("check_typed", item.id, source, typed)
            case {"seed": seed, "cells": list(cells)}, int():
                source = ", ".join(map(str, cells))
                code = call("check_drill", item.id, item.seed, seed, cells)
            case _:
                source, code = "", "raise ValueError('its entry in the export is damaged.')"
        yield Part(f"The answer to {item.id}", source, [Statement(code, [item.id])])


def _section(progress: Mapping[str, Any], name: str) -> dict[str, Any]:
    return section if isinstance(section := progress.get(name), dict) else {}


def _origin(item: Item) -> tuple[str, int | None, str | None]:
    return item.id, item.seed, str(item.own_file) if item.own_file else None


@cache
def _editions() -> dict[str, list[list[str]]]:
    """Under each chapter's heading, its exercises today and then in each released edition."""
    released = json.loads(Path(__file__).with_name("editions.json").read_bytes())["exercises"]
    today = {f"# {c.title}": [list(c.questions)] for c in questions.chapters().values()}
    return {title: today.get(title, []) + released.get(title, []) for title in today | released}
