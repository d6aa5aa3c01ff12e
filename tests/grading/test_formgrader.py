"""Stock Formgrader, in a real browser, on a gradebook that `classlib grade` made."""

from tests.browsing import jupyter_lab
from tests.grading.courses import Classroom, code, prose

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
OUTPUTS = f"""
from IPython.display import HTML, SVG, Javascript, Markdown
display(HTML({SCRIPT!r}), Markdown({SCRIPT!r}), Javascript('window.ran = 1'))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran = 1"/>'))
print({SCRIPT!r}, file=open('page.html', 'w'))
raise ValueError({SCRIPT!r})
"""


def press(page, row, button, outcome):
    """Press a button in a row of Formgrader's table, and return what it says."""
    page.reload()
    page.locator("tr", has_text=row).locator(f"td.{button} a").click()
    said = page.text_content(f"#{outcome}-modal")
    assert "Traceback" not in said
    return said


def test_under_classlib_lab_the_buttons_run_classlib_and_fail_in_words(tmp_path, page):
    room = Classroom.with_problem_set(tmp_path := tmp_path / "which? course")
    escaped = tmp_path / "escaped.txt"
    room.submit("ann", room.solved().add(code(f"open({str(escaped)!r}, 'w')"), below="setup"))
    room.submit("bob", {"ps.ipynb": b""})
    collected = {"timestamp.txt": b"2027-03-01 10:00:00 UTC", "submission_secret.txt": b"s"}
    room.submit("cat", {"ps.ipynb": room.solved(why="Signs cancel."), **collected})
    (exchange := tmp_path / "exchange").mkdir()
    exchange.chmod(0o777)
    room.configure(f"c.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'c'")
    room.grade()
    room.override("cat,,8.5,by hand")
    (submitted := tmp_path / "submitted/ann/ps/ps.ipynb").rename(submitted.with_stem("ps (1)"))

    page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
    with jupyter_lab(tmp_path, ["classlib", "lab", "--staff"]) as address:
        page.goto(address("lab"), wait_until="commit")
        page.goto(address("formgrader/manage_submissions/ps"))
        assert "ps: 3 handed in, 1 run now." in press(page, "ann", "autograde", "success")
        assert "ps.ipynb is empty" in press(page, "bob", "generate-feedback", "error")
        page.goto(address("formgrader/manage_assignments"))
        said = press(page, "ps", "release-feedback", "error")
        assert "cat: released" in said and "classlib export ps" in said
        [released] = exchange.glob("c/feedback/*.html")
        assert "8.5 out of 10" in released.read_text()
        (tmp_path / "source/ps/ps.ipynb").write_text("{")
        assert "ps.ipynb" in press(page, "ps", "assign", "error")
    row = room.rows()["ann"]
    assert row["auto_score"] == "7" and "ps (1).ipynb was graded as ps.ipynb" in row["notes"]
    assert not escaped.exists() and list(tmp_path.parent.iterdir()) == [tmp_path]


def test_a_mark_entered_in_formgrader_survives_a_regrade(tmp_path, page):
    room = Classroom.with_problem_set(tmp_path)
    work = room.solved(why=f"Signs cancel when $a<0$. {SCRIPT} [More](javascript:window.ran=1)")
    room.submit("ann", work.add(code(OUTPUTS), prose(SCRIPT), below="setup"))
    room.grade()
    with room.gradebook() as book:
        submission = book.find_submission_notebook("ps", "ps", "ann").id

    page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
    with jupyter_lab(tmp_path) as address:
        page.goto(address("lab"), wait_until="commit")  # to log in
        page.goto(address(f"formgrader/submissions/{submission}/"))
        page.wait_for_function("document.querySelector('input#root').placeholder == '4'")
        assert f"Signs cancel when $a<0$. {SCRIPT}" in page.text_content("#notebook").replace(
            "\u2019", "'"
        )
        for field, text in [("input#why", "2.5"), ("textarea#why-comment", "Nearly there.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None
        assert page.locator("#notebook a[href^=javascript]").count() == 0
    assert not (tmp_path / "autograded/ann/ps/page.html").exists()

    assert room.grade(only=["ann"]).batch.students == ["ann"]
    row = room.rows()["ann"]
    assert (row["status"], row["why"], row["score"]) == ("graded", "2.5", "9.5")
    assert "Nearly there." in room.page("ann")
