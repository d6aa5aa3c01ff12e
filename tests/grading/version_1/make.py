"""How course.zip was made. Run it in a checkout of commit 9be9e77: ``python make.py ZIP``.

A simulated class is graded, marked, overridden and exported by that commit's own commands.
"""

import shutil
import sys
import tempfile
from pathlib import Path

ROSTER = "Student,ID,Section,ps (71)\n    Points Possible,,,20.00\n" + "".join(
    f'"S{number}, Simulated",{number},Monday,{{m{number}}}\n' for number in range(101, 111)
)
DEADLINES = 'timezone = "UTC"\npercent_per_day = 10\n[ps]\ndue = 2026-03-05 23:59:00\n'


def make(root):
    from tests.grading.lms.homework import command

    from tests.grading.courses import WRONG, Classroom, code, zipped

    def roster(**marks):
        empty = {f"m{number}": "" for number in range(101, 111)}
        (root / "gradebook.csv").write_text(ROSTER.format(**empty | marks))
        return "--roster", "gradebook.csv"

    def download(files):
        (root / "submissions.zip").write_bytes(zipped(files))
        return "--from", "submissions.zip"

    room = Classroom.with_problem_set(root, Path("nbgrader_config.py").read_text() + FOLDERS)
    (root / "deadlines.toml").write_text(DEADLINES)
    helper_below = room.solved(root_answer="def root(x):\n    return helper(x)")
    first = {
        "s101simulated_101_1_ps.ipynb": room.solved(why="Signs cancel."),
        "s102simulated_102_2_ps.ipynb": room.solved(why="A first try."),
        "s103simulated_103_3_ps.pdf": b"%PDF-1.7",
        "s104simulated_LATE_104_4_ps.ipynb": room.solved(why="A fine proof."),
        "s105simulated_105_5_ps.ipynb": room.solved(**WRONG),
        "s107simulated_107_7_ps.ipynb": room.solved(**WRONG),
        "s107simulated_107_8_ps (1).ipynb": room.solved(),
        "s109simulated_109_9_ps.ipynb": helper_below.add(code("helper = math.sqrt"), below="root"),
        "s110simulated_110_10_ps.ipynb": room.solved(why="Not yet marked."),
        "whose.ipynb": room.blank(),
    }
    command(room, "grade", "ps", *download(first), *roster())
    (root / "late.ipynb").write_bytes(bytes(room.solved(root_answer=WRONG["root_answer"])))
    command(room, "grade", "ps", "--from", "late.ipynb", "--student", "106")
    (root / "submitted/106/ps/timestamp.txt").write_text("2026-03-06 09:30:00 UTC")
    room.mark("101", "why", 2.5, comment="Say why they cancel.")
    room.mark("102", "why", 1)
    room.mark("106", "root", 1.5)
    room.override("103,,6.5,Marked from the PDF", "105,,5,A ruling", "107,ps (1).ipynb,,The later")
    for _ in range(2):  # the second time confirms a mark that is above the points
        room.mark("104", "why", 4)
        command(room, "grade", "ps")
    with room.gradebook() as book:
        book.find_grade("double", "ps", "ps", "101").extra_credit = 0.25
        book.db.commit()
    command(room, "export", "ps", "--to", "canvas")
    again = {
        "s102simulated_102_20_ps-1.ipynb": room.solved(why="A second try."),
        "s105simulated_105_21_ps-1.ipynb": room.solved(),
    }
    uploaded = {"m101": "19.5", "m102": "16", "m104": "22", "m105": "10", "m106": "7", "m107": "14"}
    command(room, "grade", "ps", *download(again))
    command(room, "export", "ps", "--to", "canvas", *roster(**uploaded, m103="15"))  # 13 went up


FOLDERS = """
c.CourseDirectory.source_directory = "source"
c.CourseDirectory.release_directory = "release"
"""

if __name__ == "__main__":
    sys.path.insert(0, ".")
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder))
        shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", folder)
