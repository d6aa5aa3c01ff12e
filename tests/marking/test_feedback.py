"""What marking gives a student to read, and what the report says of the markers."""

import base64
import io
import json

import nbformat
from axe_playwright_python.sync_playwright import Axe
from nbclient import NotebookClient
from PIL import Image

from classlib.grading.results import Tick
from classlib.marking.session import MarkingSession
from classlib.reports.class_report.markers import rubric_use
from classlib.reports.feedback import Feedback
from classlib.reports.pictures import picture_uris
from tests.grading.courses import PS, Classroom, Notebook, autotest, written, zipped
from tests.marking.rooms import MODEL, PICTURE, SOURCE, give, png, result
from tests.reports import classes


def rows(page, room, student):
    page.goto((room.root / f"feedback/{student}/ps/ps.html").as_uri())
    return [" ".join(row.split()) for row in page.locator(".marks tr").all_inner_texts()]


def test_the_rows_teach_and_add_up_on_a_phone(room, page):
    session = MarkingSession(room.course, "ps")
    comment = "**Close.** What if $a = 0$?"
    marks = [give(session, "ann", 1, adjustment=0.5, comment=comment), give(session, "dan", 2)]
    session.save([*marks, give(session, "ann", question="root", points=4, why="A secret")])
    room.override("dan,,9,private")
    session.publish()
    page.set_viewport_size({"width": 360, "height": 700})
    assert rows(page, room, "dan")[-2:] == ["Adjustment by staff +1", "Total 9 / 10"]
    assert page.locator(".answer img").count() == 2 and "private" not in room.page("dan")
    *_, root, why, total = rows(page, room, "ann")
    assert (root, total) == ("Question 3: Roots 4 / 4 Marked by staff.", "Total 9.5 / 10")
    assert "Earned: Says that signs cancel. 2 / 2 Missed: Covers" in why
    assert "0 / 1 Adjustment +0.5 Comment from staff: Close. What if" in why
    assert page.locator(".marks .comment :is(math, p strong)").count() == 2
    assert page.locator(".marks td:has(.ticks)").bounding_box()["width"] > 300
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert Axe().run(page).response["violations"] == []
    [notebook] = Feedback(room.course, session.records.assignment).notebooks(result(room, "ann"))
    top = json.loads(notebook)["cells"][1]["source"]
    assert f"> {comment}" in top and "**Missed (0 / 1):** Covers $a = 0$." in top
    for text in (room.page("ann"), top):
        for kept_back in ("Like signs", "generous", "A secret", "AssertionError", "ana:"):
            assert kept_back not in text
    assert "signs cancel" not in room.page("bob")  # whose answer has no mark yet

    page.goto((room.root / "grades/ps/report.html").as_uri())
    assert "Says that signs cancel. +2 50%" in " ".join(page.inner_text(".use").split())
    assert Axe().run(page).response["violations"] == []
    assert page.get_by_role("link", name="eve").get_attribute("href") == "../../submitted/eve/ps"
    page.get_by_role("link", name="bob").first.click()
    assert page.title() == "Feedback on ps for bob"

    released = written("why", 3, MODEL)
    released["metadata"]["tags"] = ["show-model-answer"]
    room.author([*SOURCE[:-1], released])
    session.publish()
    assert "Like signs" in room.page("ann") and "generous" not in room.page("ann")
    assert "Like signs" not in room.page("bob")


def test_their_own_figures_are_shown_and_a_byte_order_mark_is_not(tmp_path):
    room = Classroom.with_problem_set(tmp_path)
    draw = "from PIL import Image\ndisplay(Image.new('RGB', (double({}), 7)))"
    room.author([*PS[:4], autotest("double", 1, draw.format(3), draw.format(50)), PS[-1]])
    pasted = f"![](data:image/png;base64,{PICTURE}{'A' * 60_000})"
    work = room.blank().write(double_answer="def double(x):\n    return 2 * x", why=pasted)
    ran = nbformat.from_dict(work.document)
    NotebookClient(ran, resources={"metadata": {"path": room.course.source("ps")}}).execute()
    files = {"w/ps.ipynb": b"\xef\xbb\xbf" + bytes(Notebook(ran)), "w/sketch.PNG": png((11, 11))}
    room.submit("ann", {"w.zip": zipped(files)})
    room.grade()
    encoded = [part.partition('"')[0] for part in room.page("ann").split(";base64,")[1:]]
    sizes = [Image.open(io.BytesIO(base64.b64decode(picture))).size for picture in encoded]
    assert sizes == [(6, 7), (40, 30), (11, 11)]
    assert "byte-order" in room.rows()["ann"]["notes"] and "byte-order" not in room.page("ann")


def test_a_photograph_is_turned_upright_and_made_light(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # held upright
    Image.effect_noise((2000, 1000), 30).save(path := tmp_path / "page.jpg", exif=exif)
    [uri] = picture_uris({path: path}).values()
    assert Image.open(io.BytesIO(base64.b64decode(uri.partition(",")[2]))).size == (800, 1600)


def test_a_marker_stands_out_only_beyond_chance():
    def marked(marker, first, second):
        for number in range(40):
            ticks = (Tick("First", 3, number < first), Tick("Second", 2, number < second))
            fields = {"by_hand": True, "marker": marker, "ticks": ticks}
            yield classes.student(number, classes.mark("why", "written", 1, **fields))

    # 30 against 24 of 40 is 1.4 standard errors apart, and 32 against 12 is 4.5.
    [use] = rubric_use(classes.results(*marked("ana", 30, 32), *marked("ben", 24, 12)))
    rates = [[(rate.proportion, rate.stands_out) for rate in item.rates] for item in use.items]
    assert rates == [[(0.75, False), (0.6, False)], [(0.8, True), (0.3, True)]]
