"""Students, and how they are named in a file's path."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

# Letters whose accent Unicode does not set apart.
PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
BY_CHANCE = re.compile(r".{,3}|\d{4}")  # such an id is found in many paths, perhaps as a year


@dataclass(frozen=True)
class Student:
    """`name` is unique in the class. `ids` are the list's other columns that identify them."""

    name: str
    ids: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return self.name

    @property
    def own_name(self) -> str:
        """Without the id that is added to tell namesakes apart."""
        return re.sub(r" \(.*\)$", "", self.name)

    @cached_property
    def codes(self) -> set[str]:
        """Their ids, as they would stand in a file's name."""
        return {"".join(words(id.partition("@")[0])) for id in self.ids.values()}

    @cached_property
    def spellings(self) -> set[str]:
        """Ways to write them in a file's name, without case, accents or punctuation."""
        name = words(self.own_name)
        turned = [name[i:] + name[:i] for i in range(len(name))]  # either name may come first
        telling = {code for code in self.codes if not BY_CHANCE.fullmatch(code)}
        return {*map("".join, [words(self.name), *turned]), *telling}


ANYONE = Student("")


def words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = re.sub("[\u0300-\u036f]", "", letters).translate(PLAIN)  # without Latin accents
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()


def named_in(text: str, students: Sequence[Student]) -> Student | None:
    """The student who is named first, as a course system puts its own name for a file first."""
    return next((fits[0] for fits in mentions(text, students) if len(fits) == 1), None)


def mentions(text: str, students: Sequence[Student]) -> Iterator[list[Student]]:
    """For each name or id in the text, the students whom it fits. Longer names are preferred."""
    owners = defaultdict(list)
    for student in students:
        for spelling in student.spellings:
            owners[spelling].append(student)
    parts, start = words(text), 0
    phrases = [words(phrase) for phrase in re.split(r"[\d_/\\.()]", text)]
    beside_others = {word for phrase in phrases if len(phrase) > 1 for word in phrase}
    while start < len(parts):
        for stop in range(len(parts), start, -1):
            fits = owners.get(spelling := "".join(parts[start:stop]), [])
            if stop - start == 1 and spelling in beside_others:  # Lina Khan is not Li Na
                fits = [s for s in fits if spelling in {*s.codes, *words(s.name)}]
            if fits:
                yield [s for s in fits if s.codes & set(parts)] or fits
                break
        start = stop  # which is the next word, if no name begins here
