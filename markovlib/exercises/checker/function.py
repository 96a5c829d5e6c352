"""Exercises that are answered with code, which is run beside the solution on many inputs."""

import copy
import dis
import inspect
import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from markovlib.exercises.checker import guesses
from markovlib.exercises.checker.comparing import difference, show
from markovlib.exercises.checker.exercise import UNANSWERED, Exercise, Unreadable, Verdict
from markovlib.exercises.checker.running import Outcome, attempt, describe
from markovlib.exercises.checker.source import standalone_source

Case = tuple[Any, ...]  # the arguments of one call

DOING_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


class Failure(NamedTuple):
    case: Case
    got: Outcome
    wanted: Outcome


@dataclass(frozen=True, kw_only=True, repr=False)
class Function(Exercise):
    """`answer` and the mistakes are functions, and `cases(rng)` gives the arguments to try.

    Where calling is not the whole test (of a class, say), `use(answer, *case)` gives the result.
    A number may be out by the share `tolerance` of itself, or by `slack`, which lets a gradient be
    found by nudging. If the task is to mend some code, `broken` is the code that the starter shows.
    """

    kind = "function"
    cases: Callable[[random.Random], Iterable[Case]]
    use: Callable[..., Any] | None = None
    tolerance: float = 1e-6
    slack: float = 0
    broken: Callable[..., Any] | None = None

    @property
    def name(self) -> str:
        return str(self.answer.__name__)

    @property
    def typed(self) -> str:
        return standalone_source(self.answer)

    @property
    def solution(self) -> str:
        return f"{self.working}\n\n```python\n{self.typed}```"

    @property
    def inputs(self) -> list[Case]:
        """The cases, the shortest first."""
        return sorted(self.cases(random.Random(self.id)), key=lambda case: len(show(case)))

    def _judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            raise Unreadable(f"Pass {self.name} itself, without calling it.")
        if _is_blank(answer):
            return UNANSWERED
        cases = self.inputs
        got = self.outcomes(answer, used := copy.deepcopy(cases))

        def failures(function: Any) -> list[Failure]:
            each = map(Failure, cases, got, self.outcomes(function, copy.deepcopy(cases)))
            return [failure for failure in each if self._differs(failure)]

        if not (failed := failures(self.answer)):
            message = f"It is right on all {len(cases)} inputs.{self._remark(cases, used)}"
            return Verdict("solved", message, got[0].printed)
        printed, report = failed[0].got.printed, self._report(answer, failed[0])
        if self.broken and not failures(self.broken):
            return Verdict("unanswered", f"The bug is still there.\n{report}", printed)
        for mistake in self.mistakes:
            if not failures(mistake.answer):
                return Verdict("wrong", mistake.explanation, printed)
        return Verdict("wrong", f"{self._guess(failed, got)}\n{report}", printed)

    def outcomes(self, function: Any, cases: list[Case]) -> list[Outcome]:
        def outcome(case: Case) -> Outcome:
            return attempt(lambda: self.use(function, *case) if self.use else function(*case))

        return list(map(outcome, cases))

    def _differs(self, failure: Failure) -> bool:
        _, got, wanted = failure
        return type(got.error) is not type(wanted.error) or bool(self._difference(failure))

    def _difference(self, failure: Failure) -> str:
        return difference(failure.got.value, failure.wanted.value, self.tolerance, self.slack)

    def _parameters(self) -> list[str]:
        names = list(inspect.signature(self.use or self.answer).parameters)
        return names[1:] if self.use else names

    def _remark(self, cases: list[Case], used: list[Case]) -> str:
        for before, after in zip(cases, used, strict=True):
            for name, a, b in zip(self._parameters(), before, after, strict=False):
                if isinstance(a, list | dict | np.ndarray) and difference(b, a, 0):
                    return f" But it changes its argument {name}, which would surprise a caller."
        return ""

    def _report(self, answer: Any, failure: Failure) -> str:
        case, got, wanted = failure
        named = zip(self._parameters(), case, strict=False)
        lines = ["With", *(f"  {name} = {show(value)}" for name, value in named)]
        if got.error:
            files = [function.__code__.co_filename for function in _functions(answer)]
            return "\n".join([*lines, f"{self.name} raised {describe(got.error, *files[:1])}"])
        lines += [f"{self.name} gave {show(got.value)}", f"but should give {show(wanted.value)}"]
        return "\n".join([*lines, f"The first difference: {self._difference(failure)}."])

    def _guess(self, failed: list[Failure], got: list[Outcome]) -> str:
        """What all the failures have in common."""
        if all(outcome.value is None and not outcome.error for outcome in got):
            return "It gives None on every input. Is a return missing? Printing is not returning."
        found = {_about_result(f.got.value, f.wanted.value) for f in failed}
        count = f"It is right on {len(got) - len(failed)} of {len(got)} inputs."
        return f"{count} {found.pop()}" if len(found) == 1 and None not in found else count


def _about_result(got: Any, wanted: Any) -> str | None:
    if isinstance(got, Mapping) and isinstance(wanted, Mapping) and set(got) == set(wanted):
        got, wanted = [got[key] for key in wanted], list(wanted.values())
    if isinstance(got, list) and isinstance(wanted, list) and not difference(got[::-1], wanted, 0):
        return guesses.REVERSED
    try:
        given, right = (np.array([value], dtype=np.float64)[0, ...] for value in (got, wanted))
    except (TypeError, ValueError):
        return None
    if got is None or wanted is None or not right.size:
        return None
    if given.shape == right.shape and np.allclose(given, right, rtol=0.001, atol=0):
        return "It is very nearly right. Do you round, or add a tiny number, somewhere?"
    return guesses.about_table(given, right, 1e-6)


def _functions(answer: Any) -> list[Any]:
    members = vars(answer).values() if inspect.isclass(answer) else [answer]
    return [member for member in members if inspect.isfunction(member)]


def _is_blank(answer: Any) -> bool:
    """Whether the function, or a method of the class, still has only `...` for a body."""
    return any(
        all(
            step.opname in DOING_NOTHING
            and ("CONST" not in step.opname or step.argval in (None, ...))
            for step in dis.get_instructions(function)
        )
        for function in _functions(answer)
        if not function.__name__.startswith("__annotate")
    )
