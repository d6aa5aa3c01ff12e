import csv
import io

import pytest

from classlib.errors import CourseError
from classlib.lms.model import Owner
from classlib.roster.matching import Directory
from classlib.roster.reading import read_roster
from tests.lms.making import CANVAS, MOODLE, PLAIN, write
from tests.lms.systems import Blackboard, Brightspace

NAMES = ["Simulated Alpha", "Simulated Bêta", "Simulated de la Gamma"]
SORTABLE = ["Alpha, Simulated", "Bêta, Simulated", "de la Gamma, Simulated"]
KINDS = {
    "canvas": (CANVAS, ["101", "102", "103"], SORTABLE),
    "moodle": (MOODLE, ["31", "32", "33"], NAMES),
    "blackboard": (
        Blackboard().roster().decode("utf-16").replace("\t", ",").replace("\r", ""),
        ["sim_a", "simb", "simc", "simd"],
        [*NAMES, "Simulated Delta"],
    ),
    "brightspace": (
        Brightspace().roster().decode("utf-8-sig").replace("\r", ""),
        ["0001", "0002", "0003", "0004"],
        [*NAMES, "Simulated Delta"],
    ),
    "plain": (PLAIN, ["0001", "0002", "0003"], NAMES),
}


def saved(text, change=list, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(change(list(csv.reader(io.StringIO(text)))))
    return out.getvalue()


SAVINGS = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Excel on Windows": lambda text: saved(text).encode("cp1252"),
    "Excel's Unicode text": lambda text: saved(text, delimiter="\t").encode("utf-16"),
    "semicolons": lambda text: saved(text, delimiter=";"),
    "separator line": lambda text: "sep=;\n" + saved(text, delimiter=";"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "all quoted": lambda text: saved(text, quoting=csv.QUOTE_ALL),
    "title above": lambda text: 'Statistics, spring\n"ID" list\n,,\n' + text,
    "empty rows": lambda text: text.replace("\n", "\n\n,,\n"),
    "empty columns": lambda text: saved(text, lambda rows: [["", *r, "", ""] for r in rows]),
    "capitals": lambda text: saved(text, lambda r: [[c.upper() for c in r[0]], *r[1:]]),
    "columns reversed": lambda text: saved(text, lambda rows: [r[::-1] for r in rows]),
    "padded": lambda text: saved(text, lambda rows: [[f" {c} " for c in r] for r in rows]),
    "pasted twice": lambda text: text + text,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", KINDS)
def test_rosters_as_spreadsheets_save_them(tmp_path, kind, saving):
    text, ids, names = KINDS[kind]
    roster = read_roster(write(tmp_path / "class.csv", SAVINGS[saving](text)))
    assert roster.kind == kind
    assert [(p.id, p.name) for p in roster.people] == list(zip(ids, names, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "student_id,name\n007,Simulated Alpha\n",
        "id,first_name,last_name,email\n007,Simulated,Alpha,sima@example.org\n",
        'Full Name;Student Number\nSimulated  Alpha;="007"\n',
        "Student,ID,Section\nSimulated Alpha,'007,Monday\n",
    ],
)
def test_plain_lists_under_other_titles(tmp_path, text):
    roster = read_roster(write(tmp_path / "class.csv", text))
    assert roster.kind == "plain"
    assert [(p.id, p.name) for p in roster.people] == [("007", "Simulated Alpha")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header line"),
        ("007,Simulated Alpha\n", "no header line"),
        ("id,name\n", "no students"),
        ("id,name\n1,Simulated A\n\n1,Simulated B\n", "lines 2 and 4 both have the id 1"),
        ("id,name\n,Simulated A\n", "line 2 .* no id"),
        ("id,name\n1.23457E+11,Simulated A\n", "turned the id into the number"),
        ("id,name\n../up,Simulated A\n", "cannot name a folder"),
        ("id,name\n1,Alpha, Simulated\n", "line 2: there are more cells"),
        ('id,name\n1,"Simulated A\n2,Simulated B\n', "line 2: unexpected end"),
        (b"PK\x03\x04 a workbook", "Save the class list as CSV"),
        (CANVAS.replace(",102,", ",x102,"), "line 5 .* not one of Canvas's ids"),
    ],
)
def test_a_roster_that_cannot_be_trusted_names_the_cause(tmp_path, text, cause):
    with pytest.raises(CourseError, match=f"class.csv.*{cause}"):
        read_roster(write(tmp_path / "class.csv", text))


def test_an_invisible_character_in_one_name_garbles_no_other(tmp_path):
    path = tmp_path / "class.csv"
    path.write_text("id,name\n1,Simulated Müller\n2,Simulated\u200b Li\n", encoding="utf-8")
    found = Directory(read_roster(path)).find
    for number, name in enumerate(["Simulated Müller", "Simulated Li"], 1):
        assert [person.id for person in found(Owner("plain", name))] == [str(number)]
