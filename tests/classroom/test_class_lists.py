import pytest

from markovlib.classroom.class_list import read_class
from markovlib.classroom.students import Student, named_in

NAMES = ["Zoë O'Neil", "David Li"]


@pytest.fixture
def listed(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "class.csv").write_bytes(text.encode(encoding))
        return read_class(tmp_path / "class.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Zoë O'Neil\nDavid Li",
        "\r\n Zoë  O'Neil \r\n\r\nDavid Li,\r\n",
        "Name\nZoë O'Neil\nDavid Li\n",
        "Name,Surname\nZoë,O'Neil\nDavid,Li\n",
        "First name,Name\nZoë,O'Neil\nDavid,Li\n",
        "Name,Surname\nZoë O'Neil,O'Neil\nDavid Li,Li\n",
        'Student,ID\n   Points Possible,\nZoë O\'Neil,1\nDavid Li,2\n"Student, Test",3',
        "id,name\n1,Zoë O'Neil\n,\n2,David Li\n",
        "Class of 2027;;\n\nFirst name;Surname;Group\nZoë;O'Neil;A, B\nDavid;Li\n",
        "Last Name\tFirst Name\tUsername\nO'Neil\tZoë\tzo\nLi\tDavid\tdl\n",
        '"Student","SIS User ID"\r"Zoë O\'Neil","7"\r"David Li","8"',
    ],
)
def test_a_list_is_read_as_people_save_it(listed, text, encoding):
    assert [student.name for student in listed(text, encoding)] == NAMES


def test_ids_are_kept_under_their_own_headings(listed):
    [student] = listed("First name,Last name,ID number,Email address,Town\nA,B,007,a@b.test,Pune")
    assert student.ids == {"ID number": "007", "Email address": "a@b.test"}


def test_namesakes_are_told_apart_by_their_ids(listed):
    students = listed("name,id\nWei Li,s1001\nWei Li,s1002\nAnn,s1003")
    assert [s.name for s in students] == ["Wei Li (s1001)", "Wei Li (s1002)", "Ann"]
    assert named_in("Wei Li_77_file/wei-li-s1002.ipynb", students) == students[1]
    assert named_in("Wei Li", students) is None
    students = listed("name,id\nWei Li,71\nWei Li,72")
    assert named_in("liwei_72_5501_hw.ipynb", students) == students[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no students"),
        ("name,id\n", "no students"),
        ("Ann Lee\nann lee", "Ann Lee twice"),
        ("Ann Lee,s1001", "line 1: this is more than a name"),
        ("name\nAnn\nLee, Bob", "line 3: more cells"),
        ("PK\3\4\0\0", "Save the class list as CSV"),
    ],
)
def test_an_unclear_list_is_refused(listed, text, cause):
    with pytest.raises(ValueError, match=cause):
        listed(text)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("week2/Zoë O'Neil_4711_assignsubmission_file/ann-lee.ipynb", "Zoë O'Neil"),
        ("oneilzoe_12_34_hw.ipynb", "Zoë O'Neil"),
        ("Week 2_zo4421_attempt_2027.ipynb", "Zoë O'Neil"),
        ("markov-progress-Ann-Lee-Smith.json", "Ann Lee Smith"),
        ("LEE, Ann (1).ipynb", "Ann Lee"),
        ("அருண்.ipynb", "அருண்"),
        ("week 2/joann-lee.ipynb", None),
        ("hw_2026_AnnLee.ipynb", "Ann Lee"),
        ("zo4421 final.ipynb", "Zoë O'Neil"),
        ("Lukasz Sorensen.ipynb", "Łukasz Sørensen"),
        ("Lina Khan_77_file/hw.ipynb", None),
        ("lina-khan.ipynb", None),
        ("lina_77_hw.ipynb", "Li Na"),
    ],
)
def test_a_path_names_its_student(path, name):
    students = [
        Student("Zoë O'Neil", {"email": "zo4421@uni.test"}),
        Student("Ann Lee", {"id": "2"}),
    ]
    students += [Student("Ann Lee Smith"), Student("அருண்"), Student("Łukasz Sørensen")]
    students += [Student("Li Na", {"id": "2026"})]
    assert named_in(path, students) == (name and Student(name))
