"""What every exercise has, and the verdict that it gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

from markovlib.markup import NO_MATH, tag

Status: TypeAlias = Literal["solved", "wrong", "unanswered"]

HEADINGS = {"solved": "✓ Correct.", "wrong": "✗ Not yet.", "unanswered": "○"}
COLOURS = {"solved": "#00795a", "wrong": "#c25400", "unanswered": "#888888"}


class Mistake(NamedTuple):
    """A wrong answer that learners really give, and what to tell them (in plain text)."""

    answer: Any
    explanation: str


@dataclass(frozen=True, repr=False)
class Verdict:
    """The checker's reply. `printed` is what the reader's own code printed."""

    status: Status
    message: str
    printed: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "solved"

    @property
    def is_blank(self) -> bool:
        """Whether there was nothing at all to judge."""
        return self == UNANSWERED

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        printed = f"\nYour code printed:\n{self.printed}" if self.printed else ""
        return f"{HEADINGS[self.status]} {self.message}{printed}"

    def _repr_html_(self) -> str:
        printed = [tag("div", "Your code printed:"), tag("pre", self.printed)]
        return str(
            tag(
                "div",
                tag("strong", HEADINGS[self.status]),
                f" {self.message}",
                *(printed if self.printed else []),
                class_=f"ml-verdict ml-{self.status} {NO_MATH}",
                style=f"border-left:4px solid {COLOURS[self.status]};"
                "padding:.4em .8em;white-space:pre-wrap",
            )
        )


UNANSWERED = Verdict("unanswered", "This exercise is not answered yet.")


class Unreadable(ValueError):
    """An answer that is not of the form asked for. It is not marked, and so not wrong."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Exercise(ABC):
    """A right answer with its help. The question is in the notebook.

    `hints` and `working`, the reasoning of the solution, are Markdown.
    """

    kind: ClassVar[str]

    id: str
    answer: Any
    hints: tuple[str, ...] = ()
    working: str = ""
    mistakes: Sequence[Mistake] = ()

    def __repr__(self) -> str:
        return f"<{self.kind} exercise {self.id!r}>"

    @property
    def name(self) -> str:
        """The variable in which the starter cell expects the answer."""
        return "answer"

    @property
    def typed(self) -> str:
        """The right answer as a reader would type it on the page."""
        return str(self.answer)

    @property
    def solution(self) -> str:
        """The worked solution, in Markdown."""
        return self.working

    def check(self, answer: Any) -> Verdict:
        if answer is ... or answer is None or (isinstance(answer, str) and not answer.strip()):
            return UNANSWERED
        try:
            return self._judge(answer)
        except Unreadable as problem:
            return Verdict("unanswered", str(problem))

    @abstractmethod
    def _judge(self, answer: Any) -> Verdict: ...
