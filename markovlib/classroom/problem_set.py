"""A problem set: the short TOML file that lists exercises and drills, with their points."""

import difflib
import hashlib
import math
import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from markovlib import exercises
from markovlib.classroom import questions
from markovlib.classroom.class_list import read_class, read_text
from markovlib.classroom.questions import Question
from markovlib.classroom.students import Student
from markovlib.exercises.checker.worksheet import Worksheet
from markovlib.exercises.practice import rounded

DRAWS = "0123456789abcdefghij"  # each student has this many questions of a drill to choose from
SETTINGS = {  # each with its type, and an example
    "title": (str, 'title = "Week 2"'),
    "instructions": (str, 'instructions = "Hand in by Friday."'),
    "class": (str, 'class = "class.csv"'),
    "questions": (str, 'questions = "mine.py"'),
    "exam": (bool, "exam = true"),
    "seed": (int, "seed = 4711"),
    "points": (dict, "[points], with a line such as tied-probabilities = 2 under it"),
}
TOML_RULES = (
    'Each line is name = value, and no name comes twice. Text goes in straight "quotes", '
    "or in 'single quotes' if it holds a backslash."
)


@dataclass(frozen=True)
class Item:
    """A question as one student gets it. Outside a problem set it has no `number`."""

    question: Question
    number: int | None = None
    points: float = 1
    own_file: Path | None = None  # where it is defined, if it is not the book's

    @property
    def id(self) -> str:
        return self.question.exercise.id

    @property
    def seed(self) -> int | None:
        drill = self.question.exercise
        return drill.seed if isinstance(drill, Worksheet) else None

    @property
    def variable(self) -> str:
        """Where the answer goes. On a sheet each has its own, so that cells may be moved."""
        name = self.question.exercise.name
        return f"answer_{self.number}" if name == "answer" and self.number else name


class Sheet(NamedTuple):
    """The `code` is a digest of the questions and their answers, and then each drill's draw."""

    items: list[Item]
    code: str


@dataclass(frozen=True)
class ProblemSet:
    title: str
    instructions: str
    points: Mapping[str, float]  # by id, in the sheet's order
    students: Sequence[Student]
    own_file: Path | None
    exam: bool
    seed: str

    @property
    def maximum(self) -> float:
        return sum(self.points.values())

    @cached_property
    def drills(self) -> list[str]:
        return [id for id in self.points if id in exercises.drills()]

    @property
    def is_personal(self) -> bool:
        """Whether the students' sheets differ."""
        return bool(self.students and self.drills)

    def sheet(self, student: Student, code: str = "") -> Sheet:
        """Their own sheet or, given its `code`, the one that an earlier class list gave them."""
        draws = code.partition("-")[2]
        if len(draws) != len(self.drills):
            draws = self._draws.get(student, DRAWS[0] * len(self.drills))
        drills = {
            id: self._drill(id, student, draw) for id, draw in zip(self.drills, draws, strict=True)
        }
        own = _own(self.own_file)
        known = questions.book_questions() | own | drills
        items = [
            Item(known[id], number, points, self.own_file if id in own else None)
            for number, (id, points) in enumerate(self.points.items(), 1)
        ]
        digest = _digest(*self.points, *map(_answer, drills.values()))
        return Sheet(items, f"{digest}-{draws}".rstrip("-"))

    @cached_property
    def _draws(self) -> dict[Student, str]:
        """For each drill, a student takes the draw whose answer fewest others have."""
        chosen = dict.fromkeys(self.students, "")
        for id, taken in ((id, Counter[str]()) for id in self.drills):
            for student in self.students:
                answers = {}
                for draw in DRAWS:
                    answers[draw] = _answer(self._drill(id, student, draw))
                    if not taken[answers[draw]]:
                        break
                rarest = min(answers, key=lambda draw: taken[answers[draw]])
                chosen[student] += rarest
                taken[answers[rarest]] += 1
        return chosen

    def _drill(self, id: str, student: Student, draw: str) -> Question:
        seed = _digest(self.seed, id, student.own_name if self.students else "", draw)
        return questions.drill_question(id, int(seed, 16))


def read(path: Path) -> ProblemSet:
    """The files that it names are found from its own folder."""
    try:
        settings = tomllib.loads(read_text(path))
        _check_settings(settings)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path.name} is not valid TOML: {error}. {TOML_RULES}") from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    file = {k: path.resolve().parent / settings[k] for k in ("class", "questions") if k in settings}
    known = [*_own(file.get("questions")), *questions.book_questions(), *exercises.drills()]
    for id, points in settings["points"].items():
        if id not in known:
            advice = _nearest(id, known) or "`markovlib questions` lists them."
            advice = "Move that line above [points]." if id in SETTINGS else advice
            raise ValueError(f"{path.name}: there is no exercise or drill {id!r}. {advice}")
        if type(points) not in (int, float) or not 0 <= points < math.inf:
            raise ValueError(f"{path.name}: give {id} a number of points, as in {id} = 2.")
    title = settings.get("title", path.stem)
    return ProblemSet(
        title=title,
        instructions=settings.get("instructions", ""),
        points=settings["points"],
        students=read_class(file["class"]) if "class" in file else [],
        own_file=file.get("questions"),
        exam=settings.get("exam", False),
        seed=str(settings.get("seed", title)),
    )


def listing(name: str) -> str:
    """A chapter's exercises and drills, as lines to paste under [points]."""
    chapters = questions.chapters()
    if name not in chapters:
        advice = _nearest(name, list(chapters)) or f"They are {', '.join(chapters)}."
        raise ValueError(f"There is no chapter {name!r}. {advice}")
    title, posed, drills = chapters[name]
    described = {id: f"{q.title} ({q.exercise.kind})" for id, q in posed.items()}
    described |= {id: f"{exercises.drill(id, 1).title} (drill)" for id in drills}
    lines = (f"{f'{id} = 1':<40}  # {re.sub('[`*$]', '', it)}" for id, it in described.items())
    return "\n".join([f"# {title} ({name})", *lines])


def _check_settings(settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        if name not in SETTINGS:
            advice = _nearest(name, list(SETTINGS)) or "Exercises and drills go under [points]."
            raise ValueError(f"{name!r} is not one of {', '.join(SETTINGS)}. {advice}")
        if type(value) is not SETTINGS[name][0]:
            raise ValueError(f"write {name} in this form: {SETTINGS[name][1]}")
    if not settings.get("points"):
        raise ValueError(f"nothing is set. Add {SETTINGS['points'][1]}.")


def _answer(drill: Question) -> str:
    return str(rounded(drill.exercise.answer))


def _own(file: Path | None) -> dict[str, Question]:
    return questions.own_questions(file) if file else {}


def _nearest(name: str, known: list[str]) -> str:
    return "".join(f"Did you mean {it!r}?" for it in difflib.get_close_matches(name, known, n=1))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:7]
