"""From a problem set's file to sheets, and from the answered sheets to points and feedback."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from handing_in import CODE, FIRST, SECOND, export, notebook, solved, table, write

from markovlib.classroom import problem_set, typesetting
from markovlib.classroom.grades import share
from markovlib.classroom.questions import book_questions
from markovlib.classroom.students import ANYONE, Student
from markovlib.cli import main
from markovlib.exercises import drills
from markovlib.exercises.checker.worksheet import Marked
from markovlib.exercises.notebook import CHAPTERS

GUIDE = (CHAPTERS / "instructors.md").read_text(encoding="utf-8")
[OWN] = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
DRILL = "bigram-table"
POINTS = f"[points]\n{FIRST.id} = 1\n{DRILL} = 6\n{CODE.id} = 2.5\nafter-the = 2\nlm-counts = 1\n"
CLASS = "name,id\nAnn Lee,s1001\nBob <b>Ray,s1002\n=Cy,s1003\nDi Wu,s1004\nEd Po,s1005\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(OWN, encoding="utf-8")
    Path("class.csv").write_text(CLASS)


def set_work(settings="", points=POINTS):
    Path("hw.toml").write_text(f'questions = "mine.py"\n{settings}\n{points}')
    assert main(["sheet", "hw.toml", "--force"]) == 0
    return problem_set.read(Path("hw.toml"))


def filled_in(sheet, items, path):
    """The sheet, with the right answer to each of `items` in place of its starter."""
    document = json.loads(Path(sheet).read_bytes())
    for item in items:
        exercise, cells = item.question.exercise, document["cells"]
        start = next(
            i for i, c in enumerate(cells) if c["source"][0].startswith(f"## {item.number}.")
        )
        cell = next(c for c in cells[start + 1 :] if "import borrow" not in c["source"][0])
        answer = exercise.answer if exercise.kind == "steps" else exercise.typed
        typed = exercise.typed if exercise.kind == "function" else f"{item.variable} = {answer!r}"
        cell["source"] = [f"{typed}\n", *(s for s in cell["source"][-1:] if "check(" in s)]
    return write(Path(path), document)


def text_of(path):
    return BeautifulSoup(Path(path).read_bytes(), "html.parser").main.get_text(" ")


def test_every_exercise_and_drill_can_be_set_and_answered(capsys):
    work = set_work(
        points="[points]\n" + "".join(f"{id} = 1\n" for id in [*book_questions(), *drills()])
    )
    nbformat.validate(nbformat.read("hw/sheet.ipynb", 4))
    for page in ("hw/sheet.html", "hw/key.html"):
        soup = BeautifulSoup(Path(page).read_bytes(), "html.parser")
        assert len(soup.select("section")) == work.maximum
        assert not soup.select("a[href], script")
        assert not re.search(r"\\[a-z]{2}|&", "".join(math.text for math in soup.select("math")))
    filled_in("hw/sheet.ipynb", work.sheet(ANYONE).items, "right.ipynb")
    status, (blank, right) = table(capsys, "--set", "hw.toml", "hw/sheet.ipynb", "right.ipynb")
    assert (status, blank["points"], right["points"]) == (0, "0", right["maximum"])


def test_a_class_gets_its_own_numbers_its_points_and_its_feedback(capsys):
    work = set_work('class = "class.csv"\nexam = true')
    ann, bob, *_ = (work.sheet(student).items for student in work.students)
    assert len({work.sheet(student).items[1].question.text for student in work.students}) == 5
    filled_in("hw/students/ann-lee.ipynb", ann, "in/final.ipynb")
    filled_in("hw/students/ann-lee.ipynb", ann[1:2], "in/Bob b Ray_7/ann-lee.ipynb")
    drill = work.sheet(Student("=Cy")).items[1].question.exercise
    cells = [str(value) for row in drill.answer for value in row]
    half = {"seed": drill.seed, "cells": cells[: len(cells) // 2] + [""] * (len(cells) // 2)}
    export(Path("in/a.json"), {FIRST.id: FIRST.typed, SECOND.id: SECOND.typed}, name="cy")
    export(Path("in/s1003.json"), {}, drills={DRILL: half})
    Path("in/di_wu.pdf").write_text("")
    notebook(Path("in/who.ipynb"), solved(FIRST))
    status, rows = table(capsys, "--set", "hw.toml", "in", "--feedback", "notes")
    assert status == 1 and {row["maximum"] for row in rows} == {"12.5"}
    copied = rows.pop(1)
    assert float(copied["points"]) < 6 and "also names Ann Lee" in copied["problems"]
    assert [(row["student"], row["id"], row["points"], row["problems"][:11]) for row in rows] == [
        ("Ann Lee", "s1001", "12.5", "ann-lee.ipy"),
        ("'=Cy", "s1003", "4", ""),
        ("Di Wu", "s1004", "", "Not read: i"),
        ("Ed Po", "s1005", "0", "No file was"),
        (str(Path("in/who.ipynb")), "", "1", "Neither the"),
    ]
    assert (
        len(list(Path("notes").iterdir())) == 5
    )  # none for Ed, which might replace an earlier one
    assert "12.5 of 12.5 points" in text_of("notes/ann-lee.html")
    assert "Bob <b>Ray" in text_of("notes/bob-b-ray.html")
    assert "The first wrong cell" in text_of("notes/bob-b-ray.html")
    assert bob[1].question.exercise.hints[1] in text_of("hw/key.html")


def test_an_exam_holds_no_check_and_no_sheet_holds_an_own_answer():
    work = set_work("exam = true")
    exam = Path("hw/sheet.ipynb").read_text(encoding="utf-8")
    assert "check(" not in exam and str(work.sheet(ANYONE).items[1].seed) not in exam
    set_work()
    homework = Path("hw/sheet.ipynb").read_text(encoding="utf-8") + text_of("hw/sheet.html")
    assert homework.count("check(") == 4 and "2/3" not in homework and "three times" not in homework
    assert "2/3" in text_of("hw/key.html")


def test_a_drill_with_other_numbers_earns_nothing_and_a_changed_set_is_noticed(capsys):
    work = set_work('title = "Week 2"')
    filled_in("hw/sheet.ipynb", work.sheet(ANYONE).items[:2], "in/a.ipynb")
    drill = work.sheet(ANYONE).items[1].question.exercise
    done = {"seed": drill.seed, "cells": [str(value) for row in drill.answer for value in row]}
    export(Path("in/b.json"), {}, drills={DRILL: done})
    assert [row["points"] for row in table(capsys, "--set", "hw.toml", "in")[1]] == ["7", "6"]
    set_work('title = "Week 2"\nseed = 7')
    _, (a, b) = table(capsys, "--set", "hw.toml", "in")
    assert "not the student's sheet" in a["problems"]
    assert b["points"] == "0" and "other numbers" in b["problems"]


def test_a_students_numbers_are_the_same_in_every_release():
    work = set_work('title = "Week 2"\nclass = "class.csv"')
    assert work.sheet(Student("Ann Lee")).items[1].seed == 223871735


def test_answers_differ_in_a_class_and_a_sheet_outlives_a_change_of_the_list(capsys):
    names = [f"{letter} Lee" for letter in "ABCDEFGHIJ"]
    Path("class.csv").write_text("\n".join(names))
    work = set_work('class = "class.csv"', f"[points]\n{DRILL} = 1")
    sheets = {student: work.sheet(student) for student in work.students}
    assert len({str(s.items[0].question.exercise.answer) for s in sheets.values()}) == len(names)
    student = next(student for student in sheets if not sheets[student].code.endswith("-0"))
    filled_in(f"hw/students/{student.name[0].lower()}-lee.ipynb", sheets[student].items, "a.ipynb")
    Path("class.csv").write_text(student.name)
    status, [row] = table(capsys, "--set", "hw.toml", "a.ipynb")
    assert (status, row["points"]) == (0, "1")
    assert "--set" in table(capsys, "a.ipynb")[1][0]["problems"]


def test_a_sheet_outlives_the_coming_and_going_of_a_namesake(capsys):
    alone, both = "name,id\nWei Li,71\n", "name,id\nWei Li,72\nWei Li,71\n"
    for before, after in [(both, alone), (alone, both)]:
        Path("class.csv").write_text(before)
        work = set_work('class = "class.csv"', f"[points]\n{DRILL} = 1")
        name = "wei-li-71.ipynb" if before == both else "wei-li.ipynb"
        filled_in(f"hw/students/{name}", work.sheet(work.students[-1]).items, name)
        Path("class.csv").write_text(after)
        rows = table(capsys, "--set", "hw.toml", name)[1]
        assert rows[-1]["points"] == "1"
    assert "may be Wei Li (72) or Wei Li (71)" in rows[-1]["problems"]
    assert all("names them too" in row["problems"] for row in rows[:2])


def test_a_file_in_a_doubtful_row_says_so(capsys):
    set_work('class = "class.csv"', f"[points]\n{FIRST.id} = 1")
    export(Path("in/Ann Lee and Di Wu.json"), {})
    export(Path("in/ed-po.json"), {}, name="Ted Poe")
    export(Path("in/s1002.json"), {}, name="Bob")
    assert [row["problems"] for row in table(capsys, "--set", "hw.toml", "in")[1]] == [
        "Ann Lee and Di Wu.json also names Di Wu.",
        "",
        "No file was found for this student.",
        "No file was found for this student. | "
        "Ann Lee and Di Wu.json names them too, but is in the row of Ann Lee.",
        "The name in ed-po.json is Ted Poe.",
    ]


def test_a_slip_of_form_costs_nothing_or_is_reported(capsys):
    points = f"{DRILL} = 1\ncount-pairs = 1\nafter-the = 1\n{CODE.id} = 1\n{FIRST.id} = 1"
    sheet = set_work("exam = true", f"[points]\n{points}").sheet(ANYONE)
    rows = sheet.items[0].question.exercise.answer
    notebook(
        Path("a.ipynb"),
        f'sheet_code = "{sheet.code}"',
        f"answer_1 = {rows[:-1]!r}",
        "def count_pairs(words):\n    return at_least_0(len(words) - 1)",
        "answer3 = 2 / 3",
        f"%%time\n{CODE.typed}",
        "answer_5 = 'no idea'",
        "def at_least_0(n):\n    return max(n, 0)",
    )
    _, [row] = table(capsys, "--set", "hw.toml", "a.ipynb")
    assert float(row[DRILL]) == pytest.approx(1 - 1 / len(rows), abs=0.01)
    assert (row["count-pairs"], row[CODE.id]) == ("1", "1")
    assert [problem[:26] for problem in row["problems"].split(" | ")] == [
        "Nothing is named answer_3,",
        "Answer 5 could not be mark",
    ]


def test_a_cell_that_only_carries_an_error_earns_half():
    assert share(Marked("wrong", "", marks=("right", "wrong", "carried", "blank"))) == 1.5 / 4


def test_the_guides_problem_set_works_and_nothing_is_overwritten(capsys):
    Path("week2.toml").write_text(re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[0])
    assert main(["sheet", "week2.toml"]) == main(["sheet", "week2.toml"]) == 0
    Path("week2/key.html").write_text("my notes")
    assert main(["sheet", "week2.toml"]) == 2
    assert "--force" in capsys.readouterr().err
    assert Path("week2/key.html").read_text() == "my notes"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing is set"),
        ("title = “Week”", "straight"),
        (r'title = "C:\Users"', "single quotes"),
        (rf'title = "$\frac12$"{chr(10)}points.{DRILL} = 1', "single quotes"),
        ("titel = 'x'", "Did you mean 'title'"),
        (f"{DRILL} = 1", "go under"),
        ("exam = 'yes'", "exam = true"),
        ("[points]\nbigram-tabel = 1", "Did you mean 'bigram-table'"),
        (f"[points]\n{DRILL} = 1\ntitle = 'x'", "Move that line"),
        (f"[points]\n{DRILL} = 1\n{DRILL} = 2", "line 3"),
        *((f"[points]\n{DRILL} = {it}", "number of points") for it in ("-1", "nan", "true", "'2'")),
        (f"class = 'absent.csv'\n[points]\n{DRILL} = 1", "absent.csv"),
    ],
)
def test_a_faulty_set_is_refused_with_its_cause(text, cause, capsys):
    Path("hw.toml").write_text(f"{text}\n", encoding="utf-8-sig")
    assert main(["sheet", "hw.toml"]) == 2
    assert cause in capsys.readouterr().err and not Path("hw").exists()


@pytest.mark.parametrize(
    ("exercise", "cause"),
    [
        ("nothing", "Line 4: QUESTIONS"),
        ("7", "must define QUESTIONS"),
        (f"Number(id='{DRILL}', answer=1)", "has this id"),
        ("Number(id='x', answer='2/3')", "with no quotes"),
        ("Number(id='x', answer=1, mistakes=Mistake(2, ''))", "must be a list"),
        ("Matrix(id='x', answer=['many'])", "its own answer is not accepted"),
        ("Choice(id='x', answer='A', mistakes=[Mistake('B', '')])", "lower case"),
        ("Function(id='x', answer=f, cases=[(1,)])", "cases must be a function"),
        ("Function(id='x', answer=f, cases=lambda rng: [(None,)])", "returns nothing"),
        ("Choice(id='x', answer='a')", "other letters"),
        ("Function(id='x', answer=lambda: 1, cases=lambda rng: [()])", "with def"),
        ("Function(id='x', answer=f, cases=lambda rng: [1, 2])", "tuples of arguments"),
        ("Function(id='x', answer=f, cases=lambda rng: [(1, 2)])", "fails on every case"),
    ],
)
def test_a_faulty_exercise_is_refused_with_its_cause(exercise, cause, capsys):
    imports = "from markovlib.classroom import *\nfrom markovlib.exercises.checker import *"
    listed = f"QUESTIONS = [Question('T', 'Q', {exercise})]"
    Path("mine.py").write_text(f"{imports}\ndef f(x): return x\n{listed}")
    Path("hw.toml").write_text("questions = 'mine.py'\n[points]\nx = 1")
    assert main(["sheet", "hw.toml"]) == 2
    assert cause in capsys.readouterr().err


def test_text_stays_text_beside_maths():
    html = typesetting.blocks(r"<b>x</b> costs $5 and $P(\text{<s>} \mid a) < 1$")
    soup = BeautifulSoup(html, "html.parser")
    assert not soup.select("b, s") and soup.text.startswith("<b>x</b> costs $5 and P(<s>∣a)<1")


@pytest.mark.parametrize("tex", [r"\left(x", r"x^", r"\nosuch x", r"\text{the)"])
def test_a_formula_that_cannot_be_typeset_is_named(tex):
    with pytest.raises(ValueError, match=re.escape(tex)):
        typesetting.blocks(f"${tex}$")
