"""Run each submission from the top, in a folder of its own, and collect its verdicts."""

import textwrap
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from markovlib.classroom.grades import Marked, author
from markovlib.classroom.problem_set import Item, ProblemSet
from markovlib.cli import kernel, scripts
from markovlib.cli.scripts import Part, Statement
from markovlib.cli.submissions import Submission
from markovlib.exercises.checker import Verdict
from markovlib.exercises.checker.exercise import UNANSWERED

INTERRUPTED = "Not marked, because the marking was interrupted."
WRONG_SHEET = (
    "This is not the student's sheet for this problem set. It may be a friend's copy, "
    "other homework, or from before the set was changed."
)

Lost = dict[tuple[str, str], str]  # why a statement hung or crashed, by its place and its code


def mark_all(
    submissions: Sequence[Submission],
    work: ProblemSet | None,
    timeout: float,
    jobs: int,
    stop: Event,
) -> Iterator[Marked]:
    """In order, and `jobs` at a time. Once `stop` is set, the unfinished ones say so."""

    def mark(it: Submission) -> Marked:
        if it.problem:
            return Marked(it.path, it.name, problems=[it.problem])
        if stop.is_set():
            return Marked(it.path, it.name, problems=[INTERRUPTED])
        try:
            return _mark_against(work, it, timeout, stop)
        except kernel.Stopped:
            problem = INTERRUPTED
        except Exception as error:  # whatever is odd about one file, the others are still marked
            problem = f"Not marked, because of {type(error).__name__}: {error}"
        return Marked(it.path, it.name, problems=[problem])

    with ThreadPoolExecutor(jobs) as pool:
        yield from pool.map(mark, submissions)


def _mark_against(work: ProblemSet | None, it: Submission, timeout: float, stop: Event) -> Marked:
    if not work:
        items = scripts.expected(it)
        marked = _mark(it, items, scripts.parts(it, items), timeout, stop)
        if it.sheet_code:
            marked.problems.append("This is a problem set's sheet. For its points, add --set.")
        return marked
    sheet = work.sheet(author(work, it.path, it.name), it.sheet_code)
    parts = scripts.parts(it, sheet.items)
    marked = _mark(it, sheet.items, parts, timeout, stop)
    marked.verdicts = {id: marked.verdicts[id] for id in work.points}
    if it.sheet_code not in ("", sheet.code):
        marked.problems.append(WRONG_SHEET)
    elif it.sheet_code:
        marked.problems += scripts.misplaced(parts, sheet.items)
    return marked


def _mark(
    submission: Submission, items: list[Item], parts: list[Part], timeout: float, stop: Event
) -> Marked:
    """A statement that hangs or crashes ends a run, and the next run leaves it out."""
    lost: Lost = {}
    while not stop.is_set():
        marked = Marked(submission.path, submission.name, items)
        marked.verdicts = {item.id: UNANSWERED for item in items}
        marked.problems += scripts.unknown(submission)
        with suppress(kernel.Lost), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            submission.copy_surroundings(Path(folder))
            with kernel.started(Path(folder), stop) as python:
                run = _Run(python, marked, lost, timeout)
                for part in parts:
                    run.part(part)
                run.try_again(parts)
            return marked
    raise kernel.Stopped


class _Run:
    """One pass through a submission, which fills in `marked`."""

    def __init__(self, python: kernel.Kernel, marked: Marked, lost: Lost, timeout: float) -> None:
        self.python, self.marked, self.lost, self.timeout = python, marked, lost, timeout
        self.confirmed: set[str] = set()  # solved by the student's own last call to check

    def part(self, part: Part) -> None:
        given: dict[str, Verdict] = {}
        failures = [self._execute(part, statement, given) for statement in part.statements]
        self.confirmed -= {id for id in given if given[id].status == "wrong"}
        self.confirmed |= {id for id in given if given[id].passed}
        hung = {id for s in part.statements if (part.place, s.code) in self.lost for id in s.checks}
        for id, check in part.answers.items():
            if id not in {*given, *self.confirmed, *hung}:
                failures.append(self._execute(part, check, given))
        if cause := next(filter(None, failures), None):
            problem = f"{part.place} {textwrap.shorten(cause, 300, placeholder=' …')}"
            self.marked.problems.append(problem)
            for id in {*part.answers, *(id for s in part.statements for id in s.checks)}:
                if id in self.marked.verdicts and self.marked.verdicts[id].status == "unanswered":
                    given.setdefault(id, Verdict("wrong", problem))
        for id, verdict in given.items():
            if _outweighs(verdict, self.marked.verdicts.get(id)):
                self.marked.verdicts[id], self.marked.answers[id] = verdict, part.source

    def try_again(self, parts: Sequence[Part]) -> None:
        """A function on a sheet may call a helper that is defined further down."""
        for item in self.marked.items:
            early = "NameError" in self.marked.verdicts[item.id].message
            if early and item.number and item.question.exercise.kind == "function":
                for part in [part for part in parts if item.id in part.answers][-1:]:
                    self.part(
                        part._replace(statements=[], answers={item.id: part.answers[item.id]})
                    )

    def _execute(self, part: Part, statement: Statement, given: dict[str, Verdict]) -> str | None:
        """Run a statement, and add its verdicts to `given`. Returns how it failed, if it did."""
        key = part.place, statement.code
        try:
            failure = self.lost.get(key)
            if not failure and (error := self.python.run(statement.code, self.timeout)):
                failure = f"raised {error}"
            if failure:
                self.python.run(kernel.call("forget", statement.sets))
            new = self.python.new_verdicts()
        except kernel.Lost as cause:
            if key in self.lost:
                raise OSError(f"the kernel is lost at {part.place.lower()} on every run.") from None
            self.lost[key] = f"{cause}."
            raise
        given |= {id: verdict for id, verdict in new.items() if _outweighs(verdict, given.get(id))}
        return failure


def _outweighs(new: Verdict, old: Verdict | None) -> bool:
    """The last attempt counts, and a blank or an unreadable answer does not replace one."""

    def weight(verdict: Verdict) -> int:
        return (not verdict.is_blank) + (verdict.status != "unanswered")

    return old is None or weight(new) >= weight(old)
