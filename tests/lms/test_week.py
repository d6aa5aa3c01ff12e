"""docs/teaching-fellows.md, followed from top to bottom with the page's own commands."""

import re
import shlex
import zipfile

from tests.browsing import jupyter_lab
from tests.lms.homework import ROUNDED, UPSIDE_DOWN, command, hand_in, table
from tests.lms.making import write, zipped

GRADEBOOK = """\
Student,ID,SIS Login ID,Section,Homework 1 (71)
    Points Possible,,,,20.00
"One, Simulated",1001,sim001,Monday,
"Two, Simulated",1002,sim002,Monday,
"Three, Simulated",1003,sim003,Monday,
"Four, Simulated",1004,sim004,Monday,
"Five, Simulated",1005,sim005,Monday,
"Six, Simulated",1006,sim006,Monday,
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def mark_in_formgrader(room, page, count):
    """Give each of `count` submissions 2 points and a comment, moving on with Next."""
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), lambda outside: outside.abort())
    with jupyter_lab(room.root, ("classlib", "lab", "--staff")) as address:
        page.goto(address("formgrader/gradebook"))
        page.get_by_role("link", name="hw1").click()
        page.wait_for_url("**/gradebook/hw1*")
        page.locator("#main-table").get_by_role("link", name="hw1").click()
        page.get_by_role("link", name="Submission #1").click()
        for number in range(count):
            page.wait_for_function(
                "window.formgrader?.grades?.loaded && formgrader.comments.loaded"
            )
            for box, text in (("#why", "2"), ("#why-comment", "Say what is bounded.")):
                with page.expect_response(lambda reply: reply.request.method == "PUT"):
                    page.locator(box).fill(text)
                    page.locator(box).blur()
            if number < count - 1:
                with page.expect_navigation():
                    page.get_by_role("link", name="Next").click()


def test_a_new_teaching_fellow_gets_through_the_week(root, room, page, capsys):
    guide = root / "docs" / "teaching-fellows.md"
    lines = (line for block in blocks(guide, "sh") for line in block.splitlines())

    def follow():
        program, *words = shlex.split(next(lines))
        assert program == "classlib"
        command(room, *words)
        return capsys.readouterr().out

    def column(title):
        return {student: row[title] for student, row in room.rows().items() if row[title]}

    download = {
        "onesimulated_1001_51_hw1.ipynb": hand_in(room, ROUNDED),
        "twosimulated_LATE_1002_52_hw1-1.ipynb": hand_in(room, UPSIDE_DOWN),
        "foursimulated_1004_54_hw1.pdf": b"%PDF-1.7",
        "fivesimulated_1005_55_hw1.ipynb": hand_in(room, ROUNDED),
    }
    zipped(room.root / "submissions.zip", download)
    write(room.root / "gradebook.csv", GRADEBOOK)
    grades = room.root / "grades" / "hw1"

    assert "hw1.pdf is not a notebook" in follow()
    assert column("auto_score") == {"1001": "1", "1002": "1", "1005": "1"}
    assert "Check the key" in (grades / "report.html").read_text(encoding="utf-8")
    write(grades / "overrides.csv", blocks(guide, "csv")[0])

    source = room.root / "solutions" / "hw1" / "hw1.ipynb"
    source.write_text(source.read_text().replace("rtol=1e-9", "atol=0.001"))
    follow()
    moved = re.findall(r"(\d+): 1 -> 7 \(\+6\)", follow())
    assert moved == ["1001", "1005"]

    assert next(lines) == "classlib mark hw1"
    follow()
    for marker in ("ana", "ben"):
        page.goto((grades / "marking" / f"{marker}.html").as_uri())
        while page.is_visible("#card"):
            page.keyboard.type("1\n")
        with page.expect_download() as saved:
            page.click("#save-file")
        saved.value.save_as(room.root / saved.value.suggested_filename)
    follow()
    assert column("why") == {"1001": "1", "1002": "1", "1005": "1"}

    assert next(lines) == "make staff"
    assert "classlib lab --staff" in (root / "Makefile").read_text()
    mark_in_formgrader(room, page, count=3)

    write(room.root / "late.ipynb", hand_in(room))
    assert "1 run now" in follow()
    room.mark("1003", "why", 3)
    write(
        room.root / "deadlines.toml", blocks(root / "docs" / "lms.md", "toml")[0].split("1007")[0]
    )
    follow()

    said = follow()
    assert next(lines, None) is None
    # Out of 20: 1002's lateness is Canvas's to count, and 1003 loses a tenth for one day.
    marks = {row[1]: row[3] for row in table(grades / "canvas.csv")[2:]}
    assert marks == {"1001": "18", "1002": "6", "1003": "18", "1004": "4", "1005": "18"}
    assert "nothing handed in:\n  1006" in said
    assert "send_by_hand/1003.html" in said
    with zipfile.ZipFile(grades / "canvas_feedback.zip") as returned:
        assert returned.namelist() == [name for name in download if name.endswith(".ipynb")]
        assert b"Say what is bounded." in returned.read(returned.namelist()[0])
