"""Students' files, for the tests."""

import csv
import io
import json

from markovlib.cli import main
from markovlib.exercises import catalog, find

FIRST, SECOND, THIRD = [exercise for exercise in catalog() if exercise.kind == "choice"][:3]
CODE = find("log-sum-exp")
IMPORT = "from markovlib.exercises import check"
HANG = "while True: pass"
CRASH = "import os; os._exit(1)"


def answered(exercise, answer):
    return f'answer = {answer!r}\ncheck("{exercise.id}", answer)'


def solved(exercise):
    return answered(exercise, exercise.answer)


def notebook(path, *sources, title="My work"):
    """A source that starts with ** is a Markdown cell."""
    cells = [{"cell_type": "markdown", "source": [f"# {title}\n"]}]
    cells += [
        {"cell_type": "markdown" if text[:2] == "**" else "code", "source": text.splitlines(True)}
        for text in sources
    ]
    return write(path, {"cells": cells, "nbformat": 4})


def export(path, answers, **more):
    """Every answer claims to be solved."""
    claim = {"solved": True, "verdict": {"status": "solved", "message": "", "printed": ""}}
    saved = {id: {"answer": answer, **claim} for id, answer in answers.items()}
    return write(path, {"format": "markov-book-progress", "version": 2, "exercises": saved, **more})


def write(path, document):
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_text(json.dumps(document))
    return path


def table(capsys, *arguments):
    """The exit status of `markovlib check --csv`, and its rows."""
    capsys.readouterr()
    status = main(["check", "--csv", *map(str, arguments)])
    return status, list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
