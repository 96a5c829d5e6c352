"""Marks as text for one reader, and as a table for a class."""

import csv
import io
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from markovlib.classroom.grades import Grade, Marked
from markovlib.classroom.problem_set import ProblemSet
from markovlib.classroom.wording import number
from markovlib.exercises.checker import Verdict

STATUSES = ("solved", "wrong", "unanswered")
FORMULA = ("=", "+", "-", "@")  # a spreadsheet would run a cell that starts with one of these


def summary(marked: Marked) -> str:
    """One line of totals."""
    totals = ", ".join(f"{n} {status}" for status, n in _totals(marked).items())
    if not marked.verdicts:
        totals = "not checked" if marked.problems else "no exercises"
    return f"{marked.path}{f' ({marked.name})' if marked.name else ''}: {totals}"


def details(marked: Marked) -> str:
    """The totals, then each exercise with its diagnosis, then the problems."""
    return _listing(summary(marked), marked.verdicts, marked.problems)


def grade_details(work: ProblemSet, grade: Grade) -> str:
    points = "not marked" if grade.points is None else number(grade.points)
    total = points if grade.points is None else f"{points} of {number(work.maximum)}"
    verdicts = {result.item.id: result.verdict for result in grade.results}
    return _listing(f"{grade.student.name}: {total}", verdicts, grade.problems)


def table(files: Sequence[Marked]) -> str:
    """CSV with a row for each file and a column for each exercise."""
    ids = dict.fromkeys(id for marked in files for id in marked.verdicts)
    named = ["student"] if any(marked.name for marked in files) else []
    rows = (
        {
            "notebook": _path(marked.path),
            **_totals(marked),
            **{id: verdict.status for id, verdict in marked.verdicts.items()},
            "problems": " | ".join(marked.problems),
            "student": marked.name,
        }
        for marked in files
    )
    return _csv(["notebook", *STATUSES, *ids, "problems", *named], rows)


def points_table(work: ProblemSet, grades: Sequence[Grade]) -> str:
    """CSV with a row for each student, under the headings by which the class list knows them."""
    ids = dict.fromkeys(heading for student in work.students for heading in student.ids)
    rows = (
        {
            **grade.student.ids,
            "student": grade.student.name,
            "points": "" if grade.points is None else number(grade.points),
            "maximum": number(work.maximum),
            **{result.item.id: number(result.points) for result in grade.results},
            "files": " | ".join(_path(file.path) for file in grade.files),
            "problems": " | ".join(grade.problems),
        }
        for grade in grades
    )
    return _csv(["student", "points", "maximum", *ids, *work.points, "files", "problems"], rows)


def _listing(heading: str, verdicts: Mapping[str, Verdict], problems: Sequence[str]) -> str:
    lines = [heading]
    for id, verdict in verdicts.items():
        lines.append(f"  {verdict.status:<10}  {id}")
        if not verdict.passed and not verdict.is_blank:
            lines.append(textwrap.indent(verdict.message, " " * 14))
    return "\n".join([*lines, *(f"  {'problem':<10}  {problem}" for problem in problems)])


def _csv(columns: list[str], rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    cells = ([str(row.get(column, "")) for column in columns] for row in rows)
    for line in [columns, *cells]:
        inert = (f"'{cell}" if cell.startswith(FORMULA) else cell for cell in line)
        csv.writer(text, lineterminator="\n").writerow(inert)
    return text.getvalue()


def _path(path: Path) -> str:
    return f"./{path}" if str(path).startswith(FORMULA) else str(path)


def _totals(marked: Marked) -> dict[str, int]:
    counts: Counter[str] = Counter(verdict.status for verdict in marked.verdicts.values())
    return {status: counts[status] for status in STATUSES}
