"""Reads a class list, as a lecturer types it or a course system exports it."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from markovlib.classroom.students import Student, words

HEADINGS = {
    "name": r"((student|full|display) ?)?names?|students?",
    "first": r"(first|given|fore) ?names?|first",
    "last": r"(last|family|sur) ?name|last",
    "id": r"(sis )?((student|candidate|user|login) ?)?(id( number)?|e ?mail( address)?)"
    r"|(student|candidate) ?(number|no)|user ?name|login",
}
NOT_STUDENTS = ({"points", "possible"}, {"test", "student"})  # rows that Canvas adds


def read_text(path: Path) -> str:
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"])
    return unicodedata.normalize("NFC", decoded.unicode_markup or "")


def read_class(path: Path) -> list[Student]:
    """A table with headings, as a course system exports it, or else a name on each line."""
    if "\0" in (text := read_text(path)):
        raise ValueError(f"{path.name} is not text. Save the class list as CSV.")
    listed = list(_listed(text.splitlines(), path.name))
    if not listed:
        raise ValueError(f"{path.name} lists no students.")
    shared = Counter(tuple(words(student.name)) for student in listed)
    students = [_with_id(s) if shared[tuple(words(s.name))] > 1 else s for s in listed]
    [(commonest, count)] = Counter(tuple(words(s.name)) for s in students).most_common(1)
    if count > 1:
        twice = next(s.name for s in students if tuple(words(s.name)) == commonest)
        advice = "If they are two people, give them different entries in a column headed id."
        raise ValueError(f"{path.name} lists {twice} twice. {advice}")
    return students


def _listed(lines: list[str], file: str) -> Iterator[Student]:
    tables = ([_cells(line, delimiter) for line in lines] for delimiter in ",;\t")
    headers = [(rows, i) for rows in tables for i, row in enumerate(rows) if _roles(row)]
    if not headers:
        yield from _plain_names(lines, file)
        return
    rows, top = max(headers, key=lambda header: len(_roles(header[0][header[1]])))
    headings, roles = rows[top], _roles(rows[top])
    for number, row in enumerate(rows[top + 1 :], top + 2):
        if any(row[len(headings) :]):
            advice = "Put a name that holds a comma in double quotes."
            raise ValueError(f"{file}, line {number}: more cells than headings. {advice}")
        cells = {i: row[i] if i < len(row) else "" for i in roles}
        ids = {headings[i]: cells[i] for i in roles if roles[i] == "id"}
        part = {roles[i]: cells[i] for i in reversed(roles)}
        name = _full_name(part) or next(filter(None, ids.values()), "")
        if name and row != headings and set(words(name)) not in NOT_STUDENTS:
            yield Student(name, ids)


def _full_name(part: Mapping[str, str]) -> str:
    """A column headed Name may hold all of it, or whichever half has no column of its own."""
    first, name, last = (part.get(role, "") for role in ("first", "name", "last"))
    first, last = ("" if set(words(it)) <= set(words(name)) else it for it in (first, last))
    return " ".join(filter(None, [first, name, last]))


def _plain_names(lines: list[str], file: str) -> Iterator[Student]:
    for number, line in enumerate(lines, 1):
        if words(name := line.strip(' \t,;"')):
            if re.search(r"[;\t]|,.*[,@\d]|[@\d].*,", name):
                advice = "Add a row of headings, such as name,id,email."
                raise ValueError(f"{file}, line {number}: this is more than a name. {advice}")
            yield Student(" ".join(name.split()))


def _roles(headings: list[str]) -> dict[int, str]:
    """What each column holds, for those whose heading is known."""
    return {
        i: role
        for i, heading in enumerate(headings)
        for role, pattern in HEADINGS.items()
        if re.fullmatch(pattern, " ".join(words(heading)))
    }


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [" ".join(cell.split()) for cell in cells]


def _with_id(student: Student) -> Student:
    id = next(filter(None, student.ids.values()), "")
    return Student(f"{student.name} ({id})", student.ids) if id else student
