"""From marked files to points: a grade for each student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markovlib.classroom.problem_set import Item, ProblemSet
from markovlib.classroom.students import Student, mentions, named_in, words
from markovlib.exercises.checker import Verdict, worksheet

CREDIT = {"right": 1, "carried": 0.5}  # for a drill's cell; a grid of zeros also "carries" an error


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
    notes: dict[Student, list[str]] = {student: [] for student in work.students}
    strangers = []
    for file in files:
        student = author(work, file.path, file.name)
        named = (s for text in (str(file.path), file.name) for s in mentions(text, work.students))
        others = [*dict.fromkeys(s for fits in named if student not in fits for s in fits)]
        for other in others:
            notes[other].append(f"{file.path.name} names them too, but is in the row of {student}.")
        doubts = list(_doubts(work, file, student, others))
        if student in handed_in:
            handed_in[student].append(file)
            notes[student] += doubts
        else:
            strangers.append(_grade(student, [file], doubts))
    return [*(_grade(s, handed_in[s], notes[s]) for s in work.students), *strangers]


def share(verdict: Verdict) -> float:
    """A drill earns credit for each cell. Anything else is all or nothing."""
    if isinstance(verdict, worksheet.Marked):
        return sum(CREDIT.get(mark, 0) for mark in verdict.marks) / len(verdict.marks)
    return float(verdict.passed)


def _grade(student: Student, files: list[Marked], notes: list[str]) -> Grade:
    attempts = zip(*(_results(file) for file in files if file.items), strict=True)
    best = [max(each, key=lambda r: (r.points, not r.verdict.is_blank)) for each in attempts]
    problems = [
        f"In {file.path.name}: {problem}" if len(files) > 1 else problem
        for file in files
        for problem in file.problems
    ]
    missing = [] if files else ["No file was found for this student."]
    return Grade(student, files, best, [*missing, *notes, *problems, *_unread(best)])


def _results(file: Marked) -> Iterator[Result]:
    for item in file.items:
        verdict = file.verdicts[item.id]
        yield Result(item, verdict, file.answers.get(item.id, ""), item.points * share(verdict))


def _unread(results: list[Result]) -> Iterator[str]:
    """Answers that earned nothing for their form alone, which a person may judge otherwise."""
    for item, verdict, _, _ in results:
        if isinstance(verdict, worksheet.Marked):
            unread = "unread" in verdict.marks
        else:  # unanswered code is only a starter, perhaps with a bug to mend
            unread = not verdict.is_blank and item.question.exercise.kind != "function"
        if unread and verdict.status == "unanswered":
            yield f"Answer {item.number} could not be marked. {verdict.message}"


def _doubts(work: ProblemSet, file: Marked, owner: Student, others: list[Student]) -> Iterator[str]:
    """Reasons to check by hand that the file is in the right row."""
    if owner not in work.students:
        if others:
            yield f"This may be {' or '.join(map(str, others))}. Add their id to the file's name."
        elif work.students:
            yield "Neither the file's path nor the name in it is on the class list."
    elif others:
        yield f"{file.path.name} also names {' and '.join(map(str, others))}."
    elif {*words(file.name)} - {*words(owner.name)} and not named_in(file.name, [owner]):
        yield f"The name in {file.path.name} is {file.name}."
