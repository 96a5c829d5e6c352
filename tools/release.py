"""Add today's product to the record of what is released: `python -m tools.release`.

The record only grows. tests/release/ holds every later version to it.
"""

import argparse
import dis
import inspect
import json
import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

import markovlib
from markovlib import cli
from markovlib.classroom import questions
from markovlib.cli.book import cells_of
from markovlib.exercises import catalog, drills
from markovlib.exercises.notebook import contents

ROOT = Path(markovlib.__file__).parent.parent
RECORD = Path(__file__).parent.parent / "tests" / "release" / "record.json"
EDITIONS = Path(__file__).parent.parent / "markovlib" / "cli" / "editions.json"
MENTIONS = {  # a name as the book writes it, and the module that holds it
    r"\bmarkovlib\.(\w+(?:\.[A-Za-z]\w*)+)": "markovlib",
    r"\bml\.(datasets\.\w+)": "markovlib",
    r"\blimits\.([A-Z_]+)": "markovlib.limits",
    r"\{textbook\} (\w+)": "markovlib.textbook",
}
OWN_DUNDERS = {"__getitem__", "__iter__", "__len__", "__contains__", "__array__", "__bool__"}


def calls() -> dict[str, list[str] | None]:
    """Each public name, by its import path, with its parameters if it can be called."""
    found = {}
    for name in sorted(_public_names()):
        value = pkgutil.resolve_name(name)
        found[name] = _parameters(value)
        if inspect.isclass(value):
            found |= {f"{name}.{m}": _parameters(getattr(value, m, None)) for m in _members(value)}
    return found


def describe(name: str) -> list[str] | None:
    """What `calls` would say of one name today. It raises if the name is gone."""
    try:
        return _parameters(pkgutil.resolve_name(name))
    except AttributeError:
        owner, _, member = name.rpartition(".")
        if inspect.isclass(cls := pkgutil.resolve_name(owner)) and member in _members(cls):
            return None
        raise


def commands() -> dict[str, list[str]]:
    """The flags of each command, and its positional arguments in order."""
    main = cli._parser()
    [group] = (a for a in main._actions if isinstance(a, argparse._SubParsersAction))
    return {
        name: [
            f"{flag} nargs={action.nargs}"
            for action in parser._actions
            for flag in action.option_strings or [action.metavar]
            if flag
        ]
        for name, parser in {"": main, **group.choices}.items()
    }


def answers() -> dict[str, str]:
    """An answer that each exercise accepts, as it is typed on the page."""
    return {exercise.id: exercise.typed for exercise in catalog()}


def pages() -> list[str]:
    """The address of each page of the table of contents, without `.html`."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    return [toc["root"], *(page["file"] for part in toc["parts"] for page in part["chapters"])]


def chapters() -> dict[str, list[str]]:
    """The exercises under each notebook's title."""
    return {f"# {it.title}": list(it.questions) for it in questions.chapters().values()}


def extend(record: Path, parts: dict[str, dict[str, Any]]) -> None:
    """Under each key, the record lists every different value that was ever released."""
    known = json.loads(record.read_bytes()) if record.exists() else {}
    for part, entries in parts.items():
        for key, value in entries.items():
            if value not in (values := known.setdefault(part, {}).setdefault(key, [])):
                values.append(value)
    lines = (
        f"{json.dumps(part)}: {{\n"
        + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(entries.items()))
        + "\n}"
        for part, entries in known.items()
    )
    record.write_text("{" + ",\n".join(lines) + "}\n", encoding="utf-8", newline="\n")


def _public_names() -> Iterator[str]:
    """Every module, what it exports, and whatever the book or the docs name."""
    modules = [found.name for found in pkgutil.walk_packages(markovlib.__path__, "markovlib.")]
    for module in {"markovlib", *modules} - {"markovlib.__main__"}:
        yield module
        yield from (f"{module}.{name}" for name in getattr(import_module(module), "__all__", ()))
    for text in _writing():
        for pattern, module in MENTIONS.items():
            yield from (f"{module}.{name}" for name in re.findall(pattern, text))
        for module, names in re.findall(r"from (markovlib[\w.]*) import (\([^)]*|[\w, ]+)", text):
            yield from (f"{module}.{name}" for name in re.findall(r"(\w+)(?: as \w+)?", names))


def _writing() -> Iterator[str]:
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("chapters/*.md")]:
        yield path.read_text(encoding="utf-8")
    for path in contents().values():
        yield "\n".join(cell.source for cell in cells_of(json.loads(path.read_bytes())))


def _members(cls: type) -> list[str]:
    """The public methods and attributes of a class, including those that `__init__` sets."""
    names: set[str] = set()
    for base in (base for base in cls.__mro__ if base.__module__.startswith("markovlib")):
        names |= {*vars(base), *inspect.get_annotations(base)}
        if inspect.isfunction(init := vars(base).get("__init__")):
            code = dis.get_instructions(inspect.unwrap(init))
            names |= {op.argval for op in code if op.opname == "STORE_ATTR"}
    return sorted(name for name in names if not name.startswith("_") or name in OWN_DUNDERS)


def _parameters(value: object) -> list[str] | None:
    """Such as ["words", "end=True", "*steps=1000"], where * marks a keyword-only parameter."""
    if not (inspect.isclass(value) or inspect.isroutine(value)):
        return None
    marks = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "...", "VAR_KEYWORD": "**"}
    return [
        marks.get(p.kind.name, "")
        + p.name
        + ("" if p.default is p.empty else f"={getattr(p.default, '__name__', repr(p.default))}")
        for p in inspect.signature(value).parameters.values()
    ]


if __name__ == "__main__":
    addresses = {page: f"{page}.html" for page in pages()}
    extend(
        RECORD,
        {
            "calls": calls(),
            "commands": commands(),
            "answers": answers(),
            "drills": {id: id for id in drills()},
            "pages": addresses,
        },
    )
    extend(EDITIONS, {"exercises": chapters()})
