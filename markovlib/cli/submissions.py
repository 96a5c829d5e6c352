"""What was handed in: notebooks and exported progress, loose or in folders and zips."""

import glob
import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from markovlib.cli.book import Cell, cells_of

CLUTTER = re.compile(
    r"\._.*|\.(?!.*\.(ipynb|json|zip)$).*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini"
)
PROGRESS_FORMAT, PROGRESS_VERSIONS = "markov-book-progress", (1, 2)
MAX_UNZIPPED = 2 * 10**9  # bytes
MAX_NESTING = 3  # zips in zips
SMALL = 10**6  # bytes in a file that is copied with a notebook, even if it does not name it


@dataclass
class Submission:
    """A notebook has `cells`, an export has `progress`, and any other file has a `problem`."""

    path: Path  # as it is reported, so perhaps inside a zip
    file: Path
    cells: list[Cell] | None = None
    progress: dict[str, Any] = field(default_factory=dict)
    name: str = ""
    sheet_code: str = ""
    problem: str = ""

    def names(self, neighbour: Path) -> bool:
        """Whether the notebook's code opens or imports a file or a folder of that name."""
        name, stem = re.escape(neighbour.name), re.escape(neighbour.name.removesuffix(".py"))
        mention = re.compile(rf"""["'/]{name}["'/\\]|(?:import|from|%run) +{stem}\b""")
        return any(mention.search(cell.source) for cell in self.cells or () if cell.kind == "code")

    def copy_surroundings(self, folder: Path) -> None:
        """Put in `folder` what the notebook may read from beside it."""
        for neighbour in self.file.parent.iterdir() if self.cells else ():
            with suppress(OSError):  # if it is needed, the cell that opens it will say so
                if neighbour.is_dir() and self.names(neighbour):
                    shutil.copytree(neighbour, folder / neighbour.name)
                elif neighbour.is_file() and (self.names(neighbour) or _is_small_data(neighbour)):
                    shutil.copyfile(neighbour, folder / neighbour.name)


def gather(arguments: Sequence[Path], scratch: Path) -> tuple[list[Submission], list[Path]]:
    """Everything at these paths, and apart from it the files that are only a notebook's data."""
    found: list[Submission] = []
    for argument in map(Path.expanduser, arguments):
        # Windows leaves a pattern such as *.ipynb for the program to expand.
        matches = [] if argument.exists() else sorted(glob.glob(str(argument), recursive=True))
        for path in [*map(Path, matches)] or [argument]:
            found += _found_at(path, path, scratch)
    if not found:
        raise ValueError(f"There is no notebook in {', '.join(map(str, arguments))}.")
    data = [s.path for s in found if s.problem and any(_serves(s.file, user) for user in found)]
    return [s for s in found if s.path not in data], data


def _found_at(file: Path, path: Path, scratch: Path, nesting: int = 0) -> Iterator[Submission]:
    try:
        if file.is_dir():
            for inner in sorted(file.iterdir()):
                if not CLUTTER.fullmatch(inner.name):
                    yield from _found_at(inner, path / inner.name, scratch, nesting)
        elif file.suffix.lower() == ".zip":
            folder = _unzipped(file, scratch, nesting)
            if not (inside := list(_found_at(folder, path, scratch, nesting + 1))):
                raise ValueError("The zip is empty.")
            yield from inside
        else:
            yield _read(file, path)
    except OSError as error:
        yield Submission(path, file, problem=f"The file cannot be read: {error.strerror}.")
    except ValueError as error:
        yield Submission(path, file, problem=str(error))


def _unzipped(file: Path, scratch: Path, nesting: int) -> Path:
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if nesting >= MAX_NESTING or sum(m.file_size for m in members) > MAX_UNZIPPED:
                raise ValueError("The zip is too large, or too deep in others. Unzip it yourself.")
            names = [member.filename for member in members if not member.is_dir()]
            if len(set(names)) < len(names):
                raise ValueError("The zip has two files of one name. Unzip it, and keep both.")
            archive.extractall(folder := mkdtemp(dir=scratch))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise ValueError(f"The zip is corrupt, or has a password: {error}.") from None
    return Path(folder)


def _read(file: Path, path: Path) -> Submission:
    """A file is known by its contents, whatever its name ends in."""
    try:
        document = json.loads(file.read_bytes())
        if document.get("format") == PROGRESS_FORMAT:
            return _export(file, path, document)
        cells = cells_of(document)
    except (ValueError, AttributeError, KeyError, TypeError, RecursionError):
        if file.suffix.lower() in (".ipynb", ".json"):
            raise ValueError("The file is corrupt, or not a notebook or an export.") from None
        raise ValueError("Not read: it is not a notebook, exported progress or a zip.") from None
    name, code = (_stated(variable, cells) for variable in ("student", "sheet_code"))
    return Submission(path, file, cells, name=name, sheet_code=code)


def _stated(variable: str, cells: list[Cell]) -> str:
    """The text that a sheet's first cell gives to a variable, even if its quotes are curly."""
    line = re.compile(rf"""^{variable}\s*=\s*["'“‘](.*?)["'”’]\s*(?:#.*)?$""", re.MULTILINE)
    found = (text for cell in cells if cell.kind == "code" for text in line.findall(cell.source))
    return _tidy(re.sub(r"\\(.)", r"\1", next(filter(None, found), "")))


def _export(file: Path, path: Path, document: dict[str, Any]) -> Submission:
    name = _tidy(str(document.get("name") or ""))
    if document.get("version") not in PROGRESS_VERSIONS:
        problem = "The export is damaged, or is from a newer edition than this markovlib."
        return Submission(path, file, name=name, problem=problem)
    return Submission(path, file, progress=document, name=name)


def _serves(file: Path, user: Submission) -> bool:
    home = user.file.parent
    return home in file.parents and user.names(home / file.relative_to(home).parts[0])


def _is_small_data(file: Path) -> bool:
    return file.suffix.lower() not in (".ipynb", ".zip") and file.stat().st_size <= SMALL


def _tidy(name: str) -> str:
    return " ".join(name.split())[:100]
