"""The served page, in a real browser and by the keyboard alone."""

import subprocess
import sys

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.grading.courses import Classroom, answer, cell, code, prose, written
from tests.marking.rooms import MODEL, SOURCE, points, result, served

RAN = "window.ran = 1"
HOSTILE = [
    f"<script>{RAN}</script><img src=x onerror='{RAN}'> [Go](javascript:{RAN})",
    f"</script><svg onload='{RAN}'></svg><iframe src='/'></iframe><base href='/x'>",
    '<div id="give" class="bar" style="position:fixed;inset:0">Over all</div>',
    '<b title="$x\ue0001\ue001$">a</b> $\\text{" onclick="x}$ &#xe000;9&#xe001;',
    "$" + "{" * 9000 + "x" + "}" * 9000 + f"$ $\\href{{javascript:{RAN}}}{{x}}$",
    "![](/pixel.png) <form action='/exchange'><input autofocus name=body></form>",
]
OUTPUTS = f"""
from IPython.display import HTML, SVG, Javascript, Markdown
display(*map(Markdown, {HOSTILE!r}), *map(HTML, {HOSTILE!r}), Javascript({RAN!r}))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran = 1"/>'))
"""


def violations(marker):
    return [(v["id"], v["nodes"][0]["html"]) for v in Axe().run(marker.page).response["violations"]]


def test_a_class_is_marked_by_number_keys_with_reused_comments_and_undo(room, address, visit):
    ana = visit(address, "ana").sees("#guide", "Like signs multiply").sees("#note", "Be generous")
    ana.sees("#count", "0 of 5 marked").sees("#position", "of 4").find("Since")
    assert ana.page.locator("#answer math").count() == ana.page.locator("#items math").count() == 1
    pictures = ana.page.locator("#answer img").all()
    assert [picture.evaluate("it => it.naturalWidth") for picture in pictures] == [40, 50]
    assert "dan" not in ana.page.inner_text("body")
    ana.press("i").sees("#who", "dan").press("i", "Enter").sees("#fault", "press 0 for none")
    ana.press("1", "c").type("What of $a = 0$?")
    ana.page.wait_for_selector("#preview math")
    assert violations(ana) == []
    ana.press("Enter").is_saved().sees("#count", "1 of 5")

    ana.find("I do not know").sees("#twins", "1 identical").press("a", "c").type("Oops")
    ana.press("Enter").sees("#count", "3 of 5").press("u").sees("#notices", "Undone")
    ana.is_saved().sees("#count", "1 of 5")
    assert (points(room), result(room, "bob").marks[-1].comment) == ({"dan": 2}, "")
    ana.press("0", "c").type("what").press("ArrowDown", "Enter", "Enter")

    ana.find("Signs cancel").press("1", "p")
    for bad in ("35", "two", "-1"):
        ana.press("Control+a").type(bad).press("Enter").sees("#fault", f"“{bad}” is not a number")
    ana.press("Control+a").type("2,5").press("Enter").sees("#answer", "Two minus")
    ana.press("1", "2").page.reload()  # a draft is neither lost nor saved
    ana.is_saved().sees("#most", "draft").sees("#answer", "Two minus")
    assert "fay" not in points(room)
    ana.press("Enter").sees("#list", "No written answer is waiting").is_saved()
    assert points(room) == {"ann": 2.5, "bob": 0, "cat": 0, "dan": 2, "fay": 3}
    assert result(room, "cat").marks[-1].comment == "What of $a = 0$?"
    with room.gradebook() as book:
        assert book.find_grade("why", "ps", "ps", "ann").manual_score == 2.5


def test_two_markers_on_one_answer_leave_it_to_a_person(room, address, visit):
    ana, ben = (visit(address, name).find("Signs cancel") for name in ("ana", "ben"))
    ben.sees("#notices", "ana has this answer open too")
    ana.press("1", "2", "Enter").is_saved()
    ben.sees("#notices", "ana has just marked this").press("1", "Enter").is_saved()
    assert points(room) == {} and result(room, "ann").score is None

    ana.press("t").sees("#list", "Markers disagree (1)").sees("#list", "from ana and ben")
    assert violations(ana) == []
    ana.follow("1 answer").sees("#history", "ana: 3 points").sees("#history", "ben: 2 points")
    ana.sees("#answer", "Signs cancel").press("Enter").sees("#fault", "Tick the items")
    assert violations(ana) == []
    ana.page.get_by_role("button", name="Take ben’s").press("Enter")
    ana.press("Enter").is_saved()
    assert points(room) == {"ann": 2}


def test_a_rubric_that_is_changed_midway_reaches_every_mark(room, address, visit):
    ana = visit(address, "ana").find("Signs cancel").press("1", "Enter")
    ana.find("Two minus").press("1", "2", "Enter").is_saved().press("e")
    assert violations(ana) == []
    ana.type("Gives no example").press("Tab").type("-9").press("Enter")
    ana.sees("#editing", "“-9” is not a number from −3 to 3").press("Control+a").type("-0,5")
    ana.page.get_by_label("Points of item 1").fill("1.5")
    ana.press("Enter").is_saved().find("Signs cancel").sees("#history", "1.5 points")
    assert points(room) == {"ann": 1.5, "fay": 2.5}
    ana.press("2", "u", "3").find("Since").sees("#drafts", "1 draft to save")
    ana.page.locator("#drafts").press("Enter")
    ana.sees("#answer", "Signs cancel").press("Enter").is_saved()

    reworded = MODEL.replace("Covers $a = 0$. (1 point)", "Covers zero, $a = 0$. (0.5 points)")
    room.author([*SOURCE[:-1], written("why", 3, reworded)])
    ana.sees("#items", "Covers zero").find("Two minus").sees("#history", "2 points")
    assert points(room) == {"ann": 1, "fay": 2}

    room.author([*SOURCE[:-1], written("why", 4, reworded)])
    room.grade(self_test=False)
    ana.press("t").sees("#list", "points have changed (2)")
    ana.page.get_by_role("button", name="Keep all").press("Enter")
    expect(ana.page.locator("#list")).not_to_contain_text("points have changed")
    ana.is_saved()
    assert points(room) == {"ann": 1, "fay": 2}


def test_work_that_is_handed_in_again_after_marking_comes_back(room, address, visit):
    ana = visit(address, "ana").find("Signs cancel").press("a", "Enter").is_saved()
    ana.find("Two minus").press("1")
    room.submit("ann", room.solved(why="They just are."))
    room.submit("fay", room.solved(why="A second thought."))
    room.grade(self_test=False)
    ana.sees("#answer", "A second thought").sees("#notices", "has just changed")
    assert ana.page.input_value("#points") == "" and points(room) == {}
    ana.find("They just are").sees("#notices", "has changed since it was given 3")
    ana.press("0", "Enter").is_saved()
    assert points(room) == {"ann": 0}


def test_what_needs_attention_is_settled_and_any_mark_adjusted(room, address, visit):
    ana = visit(address, "ana").press("t")
    for words in ("import not_here", "ModuleNotFoundError", "In ps.ipynb", "ps.pdf is not a"):
        ana.sees("#list", words)
    ana.follow("1 answer").sees("#answer", "not_here.sqrt").press("w").sees("#reading", "Doubling")
    assert violations(ana) == []
    ana.press("Escape", "3", ".", "5", "Enter").sees("#list h1", "Needs attention")

    ana.follow("eve").sees("#list", "Download:")
    with ana.page.expect_download() as download:
        ana.page.get_by_role("button", name="ps.pdf").press("Enter")
    assert download.value.path().read_bytes() == b"%PDF-1.7"
    ana.page.get_by_label("Score, of 10").fill("6,5")
    ana.press("Enter").sees(".ruling", "Give a reason").press("Tab").type("From the PDF")
    ana.press("Enter").sees("#list", "Status: graded").sees("#list", "ana: set 6.5")

    ana.press("Escape").open_student("gus").page.get_by_label("b.ipynb").press("Space")
    ana.press("Tab", "Tab").type("The later one").press("Enter").sees("#list", "classlib grade ps")
    assert violations(ana) == []

    ana.press("Escape").open_student("ann").follow("Roots").sees("#notices", "verdict: wrong")
    ana.press("4", "Enter").sees("#fault", "Give a reason").type("Regrade request").press("Enter")
    ana.is_saved().sees("#list", "ana: 4 points. “Regrade request”")
    room.grade(self_test=False)
    assert (result(room, "eve").score, result(room, "gus").files) == (6.5, ("b.ipynb",))
    assert [points(room, "root")[student] for student in ("ann", "fay")] == [4, 3.5]


def test_a_groups_work_is_chosen_marked_once_and_found_under_any_member(room, address, visit):
    (room.root / "grades/ps/groups.csv").write_text("group,student_id\nA,ann\nA,dan\n")
    ana = visit(address, "ana").press("t").sees("#list", "more than one piece of work (2)")
    ana.follow("dan").page.get_by_role("button", name="Count this").press("Enter")
    ana.sees("#list", "ana: chose the work of dan").press("]").sees("#count", "0 of 4 marked")
    ana.find("Since").press("1", "Enter").is_saved()
    assert [partner.score for partner in result(room, "dan").partners] == [9]

    ana.open_student("ann").sees("#list", "ana: 2 points").sees("#list", "this member alone")
    assert violations(ana) == []
    ana.page.get_by_label("Score, of 10").fill("5")
    ana.press("Tab").type("Absent").press("Enter").sees("#list", "5 / 10").is_saved()
    dan = result(room, "dan")
    assert (dan.score, dan.partners[0].score) == (9, 5)
    room.submit("ann", room.solved(why="Nobody has seen this."))
    assert [hold.cause for hold in result(room, "dan").holds] == ["group_differs"]


def test_a_server_that_is_killed_in_mid_save_loses_nothing(room, visit):
    # It dies at its second mark, after the store has it and before the gradebook or the page does.
    dying = """if True:
        import os, sys
        from classlib import cli
        from classlib.grading.store import Store
        save = Store.save
        def save_and_die(store):
            save(store)
            if any(type(e).__name__ == "ManualMark" for e in store.about("fay")):
                os.kill(os.getpid(), 9)
        Store.save = save_and_die
        cli.main(sys.argv[1:])"""

    def start(*program):
        words = [sys.executable, *program, "mark", "ps"]
        return subprocess.Popen(words, cwd=room.root, stdout=subprocess.PIPE, text=True)

    with start("-c", dying) as server:
        try:
            ana = visit(server.stdout.readline().split()[-1], "ana").find("Signs cancel")
            ana.press("1", "Enter").is_saved().find("I do not").find("Two minus")
            ana.press("2", "Enter").sees("#saved", "1 not saved").sees("#count", "1 of 5")
        finally:
            server.kill()
    ana.find("I do not").press("0", "Enter").sees("#saved", "3 not saved")
    ana.find("Two minus").sees("#history", "not saved yet").sees("#trouble", "does not answer")
    address = ana.page.url
    ana.page.close()  # the browser keeps them
    with start("-m", "classlib") as server:
        try:
            assert address.startswith(server.stdout.readline().split()[-1])
            ana.page = ana.context.new_page()
            ana.page.goto(address)
            ana.is_saved().sees("#count", "4 of 5").find("Two minus")
            assert ana.page.locator("#history li").count() == 1
            server.send_signal(2)
            assert server.wait(60) == 0
        finally:
            server.kill()
    marked = {student: row["why"] for student, row in room.rows().items() if row["why"]}
    assert marked == {"ann": "2", "bob": "0", "cat": "0", "fay": "1"}


def test_hostile_work_in_any_nbgrader_course_stays_inert(tmp_path, visit):
    room = Classroom(tmp_path)
    scheme = "Do it.\n=== BEGIN MARK SCHEME ===\n- Untidy (-1 point)\n=== END MARK SCHEME ==="
    by_hand = answer("plot", "### BEGIN SOLUTION\n1\n### END SOLUTION")
    by_hand["metadata"]["nbgrader"] |= {"grade": True, "points": 12}
    task = cell("markdown", scheme, "task", task=True, locked=True, points=2)
    room.author([prose("Say why."), written("why", 2, "Because."), by_hand, task])
    work = room.blank().write(why="\n\n".join(HOSTILE), plot=OUTPUTS).add(code("print('Done')"))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="top.{RAN}"/>'.encode()
    room.submit(f"<img src=x onerror='{RAN}'>", {"ps.ipynb": work, "<b>.svg": svg})
    room.grade()
    with served(room) as (address, _):
        ana, asked = visit(address, "ana"), []
        ana.page.on("request", lambda request: asked.append(request.url))
        live = "script, iframe, svg, form, base, [id], [onerror], [onclick], [href], div[style]"
        for words, keys in [("Over all", "1"), ("IPython", "10"), ("Done", "1")]:
            ana.sees("#answer", words).press("i")
            assert ana.page.locator(f"#answer :is({live})").count() == 0
            ana.press(*keys, "Enter").is_saved().press("]" if words == "Done" else "Enter")
        ana.press("s", "Enter").sees("#list h1", "<img src=x").sees("#list", "<b>.svg")
        assert ana.page.evaluate("window.ran") is None
    assert not [url for url in asked if "pixel" in url or url.endswith("/x")]
    [row] = room.grade().results.students
    assert [mark.points for mark in row.marks] == [1, 10, 1]
