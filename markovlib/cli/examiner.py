"""The marker's side of a student's kernel. `kernel.call` writes the calls to these functions."""

import builtins
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from markovlib import exercises
from markovlib.classroom.questions import own_questions
from markovlib.exercises import verdicts
from markovlib.exercises.checker import Verdict

OTHER_NUMBERS = Verdict("unanswered", "This drill was done with other numbers than the sheet's.")


def prepare() -> None:
    exercises.catalog()  # so that loading it is not part of a student's time
    # IPython's own exit ends the kernel a moment later, during some other cell.
    _variables().update(exit=sys.exit, quit=sys.exit)
    # An answer is not lost with the cell that should have imported these.
    vars(builtins).update({name: getattr(exercises, name) for name in exercises.__all__})


def check_variable(name: str, id: str, seed: int | None, own_file: str | None) -> None:
    """Stand in for a call to `check` that the notebook does not have."""
    if name not in _variables() or getattr(answer := _variables()[name], "borrowed", False):
        return
    if own_file:
        verdicts[id] = own_questions(Path(own_file))[id].exercise.check(answer)
    elif seed is not None:
        verdicts[id] = exercises.drill(id, seed).check(answer)
    else:
        exercises.check(id, answer)


def check_typed(id: str, source: str, all_typed: dict[str, str]) -> None:
    """As on the page, code may call the student's own earlier functions."""
    verdict = exercises.check_source(id, source, all_typed)
    verdicts.clear()  # of whatever that code checked
    verdicts[id] = verdict


def check_drill(id: str, seed: int, own_seed: object, cells: list[Any]) -> None:
    verdicts[id] = exercises.drill(id, seed).check(cells) if own_seed == seed else OTHER_NUMBERS


def forget(names: list[str]) -> None:
    """An answer that failed must not be marked on the variable's last value."""
    for name in names:
        _variables().pop(name, None)


def new_verdicts() -> str:
    """Those given since the last call, as JSON."""
    given = json.dumps({id: asdict(verdict) for id, verdict in verdicts.items()})
    verdicts.clear()
    return given


def _variables() -> dict[str, Any]:
    return vars(sys.modules["__main__"])
