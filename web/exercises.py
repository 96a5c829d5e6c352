"""Sets each exercise of a notebook in a box, with its hints and its solution folded away."""

from collections import Counter
from html import escape

from docutils import nodes

from markovlib.exercises import find
from markovlib.exercises.notebook import QUESTION, Posed, posed_in
from web.notebook import Cells

CODE_KINDS = ("function", "table")


def present(page: str, cells: Cells) -> None:
    starters, seen = {posed.cell: posed for posed in posed_in(cells)}, Counter[str]()
    for i, cell in enumerate(cells):
        if question := QUESTION.fullmatch("".join(cell["source"])):
            kind, _, difficulty = question["lead"].partition(" ")
            seen[kind] += 1
            label = f"{kind} {seen[kind]}" + (f" · {difficulty.strip('()')}" if difficulty else "")
            if i in starters:
                cell["source"] = _box(starters[i], label)
                cells[i + 1]["metadata"]["tags"] = ["remove-cell"]
            else:
                cell["source"] = _open_problem(question["title"], question["text"], label)


def _open_problem(title: str, text: str, label: str) -> str:
    """A problem that no program can mark. Its cell already folds its model answer away."""
    id = nodes.make_id(f"problem {title}")
    frame = f'<div class="ml-exercise" id="{id}" role="group" aria-labelledby="title-{id}">'
    return "\n\n".join([frame, *_heading(id, label, title), text, "</div>"])


def _heading(id: str, label: str, title: str) -> list[str]:
    """Markdown between HTML tags, which must be parted from it by blank lines."""
    return [
        f'<div class="ml-heading"><div class="ml-title" id="title-{id}">',
        f"<span class='ml-label'>{label}</span> {title}",
        "</div></div>",
    ]


def _box(posed: Posed, label: str) -> str:
    exercise = find(posed.id)
    id = escape(posed.id)
    starter = f"```python\n{posed.starter}```"
    blocks = [
        f'<div class="ml-exercise" id="exercise-{id}" data-exercise="{id}" '
        f'data-kind="{exercise.kind}" role="group" aria-labelledby="title-{id}">',
        *_heading(id, label, posed.title),
        '<div class="ml-question">',
        posed.question,
        '</div><div class="ml-answer">',
        starter if exercise.kind in CODE_KINDS else "",
        "</div>",
        *(_fold("hint", f"Hint {n}", hint) for n, hint in enumerate(exercise.hints, 1)),
        _fold("solution", "Solution", exercise.solution),
        "</div>",
    ]
    return "\n\n".join(blocks)


def _fold(kind: str, summary: str, markdown: str) -> str:
    return f'<details class="ml-{kind}"><summary>{summary}</summary>\n\n{markdown}\n\n</details>'
