"""From marked files to points: a grade for each student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markovlib.classroom.problem_set import Item, ProblemSet
from markovlib.classroom.students import Student, named_in
from markovlib.exercises.checker import Verdict, worksheet


@dataclass
class Marked:
    """One file's verdicts and answers by exercise id, and whatever went wrong in marking it."""

    path: Path
    name: str = ""  # the student's, as the file gives it
    items: list[Item] = field(default_factory=list)  # what it was marked on
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


class Result(NamedTuple):
    item: Item
    verdict: Verdict
    answer: str
    points: float


class Grade(NamedTuple):
    student: Student
    files: list[Marked]
    results: list[Result]  # none if nothing could be marked
    problems: list[str]

    @property
    def points(self) -> float | None:
        """None, and not 0, if there is work that the instructor has still to look at."""
        return sum(r.points for r in self.results) if self.results or not self.files else None


def author(work: ProblemSet, path: Path, name: str) -> Student:
    """Whose file it is. Its path counts for more than the name inside, which may be copied."""
    listed = named_in(str(path), work.students) or named_in(name, work.students)
    return listed or Student(name or str(path))


def grades(work: ProblemSet, files: Sequence[Marked]) -> list[Grade]:
    """One for each student on the class list, and one for each file that is no such student's."""
    handed_in: dict[Student, list[Marked]] = {student: [] for student in work.students}
    others = []
    for marked in files:
        if (student := author(work, marked.path, marked.name)) in handed_in:
            handed_in[student].append(marked)
        else:
            others.append((student, [marked]))
    return [_grade(work, student, own) for student, own in [*handed_in.items(), *others]]


def share(verdict: Verdict) -> float:
    """A drill earns the share of its cells that are right. Anything else is all or nothing."""
    if isinstance(verdict, worksheet.Marked):
        return verdict.marks.count("right") / len(verdict.marks)
    return float(verdict.passed)


def _grade(work: ProblemSet, student: Student, files: list[Marked]) -> Grade:
    attempts = zip(*(_results(file) for file in files if file.items), strict=True)
    best = [max(each, key=lambda r: (r.points, not r.verdict.is_blank)) for each in attempts]
    return Grade(student, files, best, list(_problems(work, student, files)))


def _results(file: Marked) -> Iterator[Result]:
    for item in file.items:
        verdict = file.verdicts[item.id]
        yield Result(item, verdict, file.answers.get(item.id, ""), item.points * share(verdict))


def _problems(work: ProblemSet, student: Student, files: list[Marked]) -> Iterator[str]:
    if not files:
        yield "No file was found for this student."
    elif work.students and student not in work.students:
        yield "Neither the file's path nor the name in it is on the class list."
    for file in files:
        problems = list(file.problems)
        if named_in(file.name, work.students) not in (None, student):
            problems.append("The name in the file is another student's.")
        yield from (f"In {file.path.name}: {p}" if len(files) > 1 else p for p in problems)
