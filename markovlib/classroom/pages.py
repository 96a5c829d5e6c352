"""The pages to print: a sheet, its answer key, and a student's feedback."""

from collections.abc import Iterator, Mapping, Sequence

from markovlib.classroom import wording
from markovlib.classroom.grades import Grade
from markovlib.classroom.problem_set import Item, ProblemSet, Sheet
from markovlib.classroom.students import Student
from markovlib.classroom.typesetting import blocks, line, page
from markovlib.exercises.checker import Function, Verdict
from markovlib.exercises.checker.worksheet import Marked, Worksheet
from markovlib.markup import Markup, tag

Sheets = Mapping[Student, Sheet]

RESULTS = {"solved": "✓ Right.", "wrong": "✗ Wrong.", "unanswered": "○ Not answered."}
SIGNS = {
    "right": "✓",
    "wrong": "✗",
    "carried": "carried forward",
    "unread": "not read",
    "blank": "blank",
}


def sheets(work: ProblemSet, each: Sheets) -> str:
    """Each student's sheet begins on a new page."""
    return page(work.title, *(_sheet(work, student, sheet) for student, sheet in each.items()))


def key(work: ProblemSet, each: Sheets) -> str:
    """What all the sheets share comes first, and then each student's own drills."""
    first = next(iter(each.values())).items
    shared = [item for item in first if item.seed is None or not work.is_personal]
    parts = [
        tag("h1", line(work.title), tag("small", "Answer key")),
        *(_question(item, _answer(item), _working(item)) for item in shared),
    ]
    for student, (items, _) in each.items() if work.is_personal else ():
        drills = (
            _question(item, _answer(item), _folded(item), worded=False)
            for item in items
            if item.seed is not None
        )
        parts.append(tag("div", tag("h2", student.name, class_="student"), *drills, class_="own"))
    return page(f"{work.title}: answer key", *parts)


def feedback(work: ProblemSet, grade: Grade) -> str:
    """The student's answers with the checker's replies. It gives no solution away."""
    total = "Not marked"
    if grade.points is not None:
        total = f"{wording.number(grade.points)} of {wording.points(work.maximum)}"
    notes = [tag("h2", "Notes on your file"), tag("ul", *(tag("li", p) for p in grade.problems))]
    return page(
        f"{work.title}: {grade.student.name}",
        tag("h1", line(work.title), tag("small", "Feedback")),
        tag("p", tag("span", grade.student.name), tag("strong", total), class_="name"),
        *(notes if grade.problems else ()),
        *(
            _question(item, *_reply(item, verdict, typed), earned=earned)
            for item, verdict, typed, earned in grade.results
        ),
    )


def _sheet(work: ProblemSet, student: Student, sheet: Sheet) -> Markup:
    name = tag("span", "Name: ", student.name or tag("span", class_="rule"))
    return tag(
        "article",
        tag("h1", line(work.title)),
        tag("p", name, tag("strong", wording.points(work.maximum)), class_="name"),
        blocks(work.instructions),
        *(_question(item, *_room(item), whose=student.name) for item in sheet.items),
    )


def _question(
    item: Item, *content: object, worded: bool = True, earned: float | None = None, whose: str = ""
) -> Markup:
    exercise, byline = item.question.exercise, wording.byline(item)
    heading = tag("h2" if worded else "h3", f"{item.number}. ", line(item.question.title))
    text = exercise.statement if isinstance(exercise, Worksheet) else wording.text(item)
    byline = byline if earned is None else f"{wording.number(earned)} of {byline}"
    name = tag("span", f"{whose} · ", class_="whose") if whose else ""  # for a page that strays
    header = tag("header", heading, tag("p", name, byline))
    return tag("section", header, blocks(text) if worded else "", *content)


def _room(item: Item) -> Iterator[Markup]:
    """Somewhere to write."""
    exercise = item.question.exercise
    if isinstance(exercise, Worksheet):
        yield _grid(exercise, [""] * len(exercise.places))
        yield tag("div", class_="room")
    elif isinstance(exercise, Function):
        yield tag("pre", item.question.code, class_="" if exercise.broken else "starter")
    elif exercise.kind == "table" and "#" in item.question.code:  # its comments give the order
        yield tag("pre", item.question.code)
        yield tag("div", class_="room")
    else:
        if exercise.kind != "choice":
            yield tag("div", class_="room")
        yield tag("p", "Answer: ", tag("span", class_="rule"))


def _answer(item: Item) -> Markup:
    exercise = item.question.exercise
    if isinstance(exercise, Worksheet):
        return _grid(exercise, [value for row in exercise.answer for value in row])
    if isinstance(exercise, Function):
        return tag("pre", exercise.typed, class_="answer")
    shown = f"{exercise.answer:.6g}" if isinstance(exercise.answer, float) else exercise.typed
    return tag("p", tag("strong", "Answer: "), shown.removeprefix("answer = "), class_="answer")


def _working(item: Item) -> Markup:
    return tag("div", blocks(item.question.exercise.working), class_="working")


def _folded(item: Item) -> Markup:
    exercise = item.question.exercise
    assert isinstance(exercise, Worksheet)
    summary = tag("summary", "The question and its working")
    return tag("details", summary, blocks(exercise.statement), _working(item))


def _reply(item: Item, verdict: Verdict, typed: str) -> Iterator[Markup]:
    exercise = item.question.exercise
    if typed and not verdict.is_blank:
        yield tag("pre", typed)
    if isinstance(exercise, Worksheet) and isinstance(verdict, Marked) and not verdict.passed:
        yield _grid(exercise, [SIGNS[mark] for mark in verdict.marks])
    begun = isinstance(verdict, Marked) and verdict.status == "unanswered"
    result = tag("strong", "○ Not finished." if begun else RESULTS[verdict.status])
    message = "" if verdict.passed or verdict.is_blank else f" {verdict.message}"
    yield tag("p", result, message, class_=f"verdict {verdict.status}")


def _grid(drill: Worksheet, entries: Sequence[object]) -> Markup:
    return tag("div", drill.grid(entries, elsewhere="—"), class_="grid")
